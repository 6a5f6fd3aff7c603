#include "drivers/metal/objc.h"

#include <pthread.h>

#include "base/dynamic_library.h"
#include "base/memory.h"
#include "base/strings.h"
#include "base/text.h"

gv_objc_t gv_objc;

#define DESCRIBE_FUNCTION(library, symbol, is_optional, ...) \
  {library, {#symbol, offsetof(gv_objc_t, symbol), is_optional}},

typedef struct import_t {
  const char* path;
  gv_symbol_t symbol;
} import_t;

static const import_t mps_imports[] = {GV_MPS_FUNCTIONS(DESCRIBE_FUNCTION)};
static const import_t imports[] = {
    GV_METAL_FUNCTIONS(DESCRIBE_FUNCTION)  //
    {GV_SYSTEM_PATH, {"_NSConcreteStackBlock", offsetof(gv_objc_t, stack_block_class), false}},
};

#define DESCRIBE_METHOD(name, owner, selector, macos, ...) {selector, macos},

static const struct {
  const char* selector;
  uint32_t macos;
} methods[] = {GV_METAL_METHODS(DESCRIBE_METHOD)};

galvan_status_t gv_objc_system_path(const char* path, galvan_blob_t* out_path) {
  const char* root = gv_environment("GALVAN_METAL_ROOT");
  gv_text_t text = {0};
  gv_text_format(&text, "%s%s", root ? root : "", path);
  return gv_text_finish(&text, out_path);
}

// System libraries live in the shared cache, so there is no file to look for first.
static galvan_status_t open_library(const char* path, void** out_library) {
  galvan_blob_t full_path;
  GALVAN_TRY(gv_objc_system_path(path, &full_path));
  galvan_status_t status =
      gv_dynamic_library_open((const char* const[]){full_path.data, NULL}, out_library);
  galvan_blob_free(&full_path);
  return status;
}

static galvan_status_t open_frameworks(void) {
  void* library;
  galvan_status_t status = open_library(GV_METAL_PATH, &library);
  if (galvan_status_code(status) == GALVAN_UNAVAILABLE && !gv_environment("GALVAN_METAL_ROOT")) {
    galvan_status_free(status);
    return galvan_status_create(GALVAN_UNAVAILABLE, "Metal.framework is not on this system");
  }
  GALVAN_TRY(status);
  GALVAN_TRY(open_library(GV_FOUNDATION_PATH, &library));
  // Without CoreGraphics in the process there is no system default device.
  return open_library(GV_GRAPHICS_PATH, &library);
}

static galvan_status_t bind(const import_t* list, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    void* library;
    GALVAN_TRY(open_library(list[i].path, &library));
    GALVAN_TRY(gv_dynamic_library_bind(library, &list[i].symbol, 1, &gv_objc));
  }
  return NULL;
}

static galvan_status_t load_metal(void) {
  GALVAN_TRY(open_frameworks());
  GALVAN_TRY(bind(imports, GV_COUNT(imports)));
  for (size_t i = 0; i < GV_COUNT(methods); ++i) {
    gv_objc.selectors[i] = gv_objc.sel_registerName(methods[i].selector);
  }
  return gv_objc_read_version(&gv_objc.version);
}

static galvan_status_t load_mps(void) {
  GALVAN_TRY(bind(mps_imports, GV_COUNT(mps_imports)));
  gv_objc.matrix_descriptor_class = gv_objc.objc_getClass("MPSMatrixDescriptor");
  gv_objc.matrix_class = gv_objc.objc_getClass("MPSMatrix");
  gv_objc.product_class = gv_objc.objc_getClass("MPSMatrixMultiplication");
  return NULL;
}

static galvan_status_t load_once(galvan_status_t (*load)(void), bool* is_loaded) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  galvan_status_t status = *is_loaded ? NULL : load();
  *is_loaded = !status;
  pthread_mutex_unlock(&mutex);
  return status;
}

galvan_status_t gv_objc_load(void) {
  static bool is_loaded;
  return load_once(load_metal, &is_loaded);
}

galvan_status_t gv_objc_load_mps(void) {
  static bool is_loaded;
  return load_once(load_mps, &is_loaded);
}

bool gv_objc_can(gv_id_t object, gv_method_t method) {
  return gv_objc.version.major >= methods[method].macos &&
         gv_send_responds(object, gv_objc.selectors[method]);
}

gv_id_t gv_objc_new(const char* class_name) {
  return gv_send_new(gv_objc.objc_getClass(class_name));
}

gv_id_t gv_objc_new_string(const char* text, size_t size) {
  gv_id_t string = gv_send_alloc(gv_objc.objc_getClass("NSString"));
  return gv_send_init_string(string, text, size, GV_NSUTF8StringEncoding);
}

const char* gv_objc_text(gv_id_t string) {
  const char* text = gv_send_utf8(string);
  return text ? text : "";
}

const char* gv_objc_error_text(gv_id_t error) {
  return error ? gv_objc_text(gv_send_error_description(error)) : "Metal gave no reason";
}

gv_objc_block_t gv_objc_block(void (*invoke)(void), const gv_objc_block_descriptor_t* descriptor) {
  return (gv_objc_block_t){gv_objc.stack_block_class, GV_BLOCK_HAS_SIGNATURE, 0, invoke,
                           descriptor};
}
