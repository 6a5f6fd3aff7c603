#include "drivers/metal/library.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "drivers/metal/reflection.h"
#include "facts/versions.h"

// How many libraries that nobody holds stay cached, with their pipeline states.
enum { IDLE_LIBRARY_LIMIT = 32 };

// Compiling ---------------------------------------------------------------------------------------

static const int64_t math_modes[] = {
    [GALVAN_MATH_FAST] = GV_MTLMathModeFast,
    [GALVAN_MATH_RELAXED] = GV_MTLMathModeRelaxed,
    [GALVAN_MATH_SAFE] = GV_MTLMathModeSafe,
};

enum { FIRST_MACOS_WITH_4_1 = 27 };

// An MTLLanguageVersion has the major version in its upper half.
static uint64_t language_of(const gv_metal_device_t* device, galvan_std_t std) {
  return std ? (uint64_t)std / 100 << 16 | (uint64_t)std / 10 % 10 : device->gpu->language_version;
}

static galvan_status_t check_language(const gv_metal_device_t* device, galvan_std_t std) {
  uint64_t newest = device->gpu->language_version;
  if (newest == GV_MTLLanguageVersion4_0 && gv_objc.version.major >= FIRST_MACOS_WITH_4_1) newest++;
  if (language_of(device, std) <= newest) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED,
                              "%s is too new for this GPU and macOS, which have metal%d.%d",
                              gv_std_name(std), (int)(newest >> 16), (int)(newest & 0xffff));
}

static gv_id_t new_options(const gv_metal_device_t* device, const galvan_backend_source_t* source,
                           bool logs) {
  galvan_math_t math = source->math;
  gv_id_t options = gv_objc_new("MTLCompileOptions");
  gv_send_set_language_version(options, language_of(device, source->std));
  if (gv_objc_can(options, GV_METHOD_set_math_mode)) {
    gv_send_set_math_mode(options, math_modes[math]);
    gv_send_set_math_functions(options, math == GALVAN_MATH_SAFE
                                            ? GV_MTLMathFloatingPointFunctionsPrecise
                                            : GV_MTLMathFloatingPointFunctionsFast);
  } else {
    // Before macOS 15 there is no relaxed mode, and only the safe one keeps its promises.
    gv_send_set_fast_math(options, (gv_bool_t)(math == GALVAN_MATH_FAST));
  }
  if (logs) gv_send_set_enable_logging(options, true);
  return options;
}

// Metal takes only UTF-8. Other encodings turn up in comments, where a question mark does as well.
static gv_id_t new_source_string(const galvan_backend_source_t* source) {
  gv_id_t string = gv_objc_new_string(source->data, source->size);
  char* ascii = string ? NULL : gv_allocate(source->size + 1);
  if (!ascii) return string;
  memcpy(ascii, source->data, source->size);
  for (size_t i = 0; i < source->size; ++i) {
    if ((unsigned char)ascii[i] >= 0x80) ascii[i] = '?';
  }
  string = gv_objc_new_string(ascii, source->size);
  gv_free(ascii);
  return string;
}

static galvan_status_t compile_source(const gv_metal_device_t* device,
                                      const galvan_backend_source_t* source,
                                      gv_metal_library_t* library) {
  GALVAN_TRY(check_language(device, source->std));
  gv_id_t text = new_source_string(source);
  if (!text) return gv_out_of_memory();
  // Logging slows every kernel of the library, so it is on only where the source asks for it.
  library->logs = gv_metal_log_is_open(&device->log) && gv_metal_source_logs(source);
  gv_id_t options = new_options(device, source, library->logs);
  gv_id_t error = NULL;  // It holds warnings too, so only a nil library means failure.
  library->handle = gv_send_new_library_of_source(device->gpu->handle, text, options, &error);
  gv_objc_release(options);
  gv_objc_release(text);
  if (library->handle) return NULL;
  return galvan_status_create(GALVAN_COMPILE_ERROR, "%s", gv_objc_error_text(error));
}

static galvan_status_t read_metallib(const gv_metal_device_t* device,
                                     const galvan_backend_source_t* source,
                                     gv_metal_library_t* library) {
  gv_id_t data = gv_objc.dispatch_data_create(source->data, source->size, NULL, NULL);
  if (!data) return gv_out_of_memory();
  gv_id_t error = NULL;
  library->handle = gv_send_new_library_of_data(device->gpu->handle, data, &error);
  gv_objc.dispatch_release(data);
  if (library->handle) return NULL;
  bool is_unsupported = gv_send_error_code(error) == GV_MTLLibraryErrorUnsupported;
  return galvan_status_create(is_unsupported ? GALVAN_UNSUPPORTED : GALVAN_DATA_LOSS,
                              "Metal refused the .metallib: %s", gv_objc_error_text(error));
}

static galvan_status_t obtain(const gv_metal_device_t* device,
                              const galvan_backend_source_t* source, gv_metal_library_t* library) {
  if (!source->native.kind) {
    return (source->is_metallib ? read_metallib : compile_source)(device, source, library);
  }
  GALVAN_TRY(gv_metal_check_native(device, source->native, GALVAN_NATIVE_METAL_LIBRARY));
  library->handle = gv_objc_retain(source->native.handle);
  return NULL;
}

// Listing -----------------------------------------------------------------------------------------

static int compare_names(const void* left, const void* right) {
  return strcmp(*(const char* const*)left, *(const char* const*)right);
}

// Keeps the kernels, and gathers the function constants that they use.
static galvan_status_t list_functions(gv_metal_library_t* library,
                                      gv_metal_constant_set_t* constants) {
  gv_id_t names = gv_send_function_names(library->handle);
  size_t count = gv_send_count(names);
  const char** entries = gv_arena_allocate_array(&library->arena, count + 1, sizeof *entries);
  if (!entries) return gv_out_of_memory();
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    gv_id_t name = gv_send_object_at(names, i);
    gv_id_t function = gv_send_new_function(library->handle, name);
    galvan_status_t status = NULL;
    if (gv_send_function_type(function) == GV_MTLFunctionTypeKernel) {
      entries[kept] = gv_arena_string(&library->arena, gv_objc_text(name));
      status = entries[kept++] ? gv_metal_constants_add(constants, function) : gv_out_of_memory();
    }
    gv_objc_release(function);
    GALVAN_TRY(status);
  }
  qsort(entries, kept, sizeof *entries, compare_names);  // Metal's order varies.
  library->contents = (galvan_backend_library_t){library, entries, kept};
  return NULL;
}

static galvan_status_t list_contents(gv_metal_library_t* library) {
  gv_metal_constant_set_t constants = {.arena = &library->arena};
  galvan_status_t status = list_functions(library, &constants);
  return gv_metal_constants_finish(&constants, status, &library->contents.constants,
                                   &library->contents.constant_count);
}

static galvan_status_t build(const gv_metal_device_t* device, const galvan_backend_source_t* source,
                             gv_metal_library_t* library) {
  void* pool = gv_objc_push();
  galvan_status_t status = obtain(device, source, library);
  if (!status) status = list_contents(library);
  if (status) {
    gv_objc_release(library->handle);
    library->handle = NULL;
    gv_arena_free(&library->arena);
  }
  gv_objc_pop(pool);
  return status;
}

// The cache ---------------------------------------------------------------------------------------

static gv_digest_t key_of(const galvan_backend_source_t* source) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_number(&hash, source->native.kind);
  gv_hash_number(&hash, (uintptr_t)source->native.handle);
  gv_hash_number(&hash, source->is_metallib);
  gv_hash_number(&hash, source->math);
  gv_hash_number(&hash, source->std);
  if (source->size) gv_hash_bytes(&hash, source->data, source->size);
  return gv_hash_end(&hash);
}

static void free_libraries(gv_metal_library_t* library) {
  while (library) {
    void* pool = gv_objc_push();
    for (size_t i = 0; i < library->kernels.capacity; ++i) {
      if (library->kernels.entries[i].key) gv_metal_kernel_free(library->kernels.entries[i].value);
    }
    gv_objc_release(library->handle);
    gv_objc_pop(pool);
    gv_map_free(&library->kernels);
    gv_arena_free(&library->arena);
    pthread_mutex_destroy(&library->mutex);
    gv_metal_library_t* next = library->next;
    gv_free(library);
    library = next;
  }
}

// The entry for `source`, perhaps not built yet, or NULL without memory.
static gv_metal_library_t* acquire(gv_metal_device_t* device,
                                   const galvan_backend_source_t* source) {
  gv_digest_t key = key_of(source);
  pthread_mutex_lock(&device->mutex);
  gv_metal_library_t** link = &device->libraries;
  while (*link && memcmp(&(*link)->key, &key, sizeof key) != 0) link = &(*link)->next;
  gv_metal_library_t* library = *link;
  if (library) {
    *link = library->next;
  } else if ((library = gv_allocate(sizeof *library))) {
    library->key = key;
    library->is_imported = source->native.kind != GALVAN_NATIVE_NONE;
    pthread_mutex_init(&library->mutex, NULL);
  }
  if (library) {
    ++library->user_count;
    library->next = device->libraries;
    device->libraries = library;
  }
  pthread_mutex_unlock(&device->mutex);
  return library;
}

// Unlinks and returns the idle libraries that are not worth keeping.
static gv_metal_library_t* evict(gv_metal_device_t* device) {
  gv_metal_library_t* evicted = NULL;
  size_t idle_count = 0;
  for (gv_metal_library_t** link = &device->libraries; *link;) {
    gv_metal_library_t* library = *link;
    if (library->user_count ||
        (library->handle && !library->is_imported && ++idle_count <= IDLE_LIBRARY_LIMIT)) {
      link = &library->next;
      continue;
    }
    *link = library->next;
    library->next = evicted;
    evicted = library;
  }
  return evicted;
}

galvan_status_t gv_metal_library_load(void* state, const galvan_backend_source_t* source,
                                      galvan_backend_library_t* out_library) {
  gv_metal_library_t* library = acquire(state, source);
  if (!library) return gv_out_of_memory();
  pthread_mutex_lock(&library->mutex);
  galvan_status_t status = library->handle ? NULL : build(state, source, library);
  pthread_mutex_unlock(&library->mutex);
  if (status) {
    gv_metal_library_destroy(state, library);
    return status;
  }
  *out_library = library->contents;
  return NULL;
}

void gv_metal_library_destroy(void* state, void* library) {
  gv_metal_device_t* device = state;
  pthread_mutex_lock(&device->mutex);
  bool is_idle = --((gv_metal_library_t*)library)->user_count == 0;
  gv_metal_library_t* evicted = is_idle ? evict(device) : NULL;
  pthread_mutex_unlock(&device->mutex);
  free_libraries(evicted);
}

void gv_metal_libraries_free(gv_metal_device_t* device) {
  free_libraries(device->libraries);
  device->libraries = NULL;
}
