// Making a library from each kind of source.
#include "hal/kernels/library.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/thread.h"
#include "base/trace.h"
#include "facts/versions.h"
#include "hal/devices/driver.h"
#include "hal/kernels/air.h"
#include "hal/kernels/generated.h"
#include "hal/kernels/kernel.h"
#include "spirv/module.h"

// A bundle or a .metallib can be far larger than any source.
#define MAX_FILE_SIZE ((size_t)768 << 20)

static bool compiles_libraries(const galvan_device_t* device) {
  return device && gv_driver_backend(galvan_device_driver(device))->library_load;
}

galvan_status_t gv_library_allocate_units(galvan_library_t* library, size_t count) {
  library->units = gv_arena_allocate_array(&library->arena, count, sizeof *library->units);
  if (!library->units) return gv_out_of_memory();
  library->unit_count = count;
  return NULL;
}

static galvan_status_t parse_msl(const galvan_library_t* library, gv_arena_t* arena,
                                 gv_unit_t* unit, const gv_preprocess_input_t* input) {
  GALVAN_TRY(gv_generated_read_notes(unit, arena, input));
  galvan_status_t status = gv_unit_parse(unit, input);
  if (!compiles_libraries(library->device)) return status;
  if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) return status;
  // The backend's own compiler is the judge: a limit of our parser must not stop a kernel there.
  galvan_status_free(status);
  return NULL;
}

// A file of helpers is compiled only as a part of those that need it.
static galvan_status_t hand_over(const galvan_library_t* library, gv_unit_t* unit,
                                 const gv_preprocess_input_t* input) {
  if (!compiles_libraries(library->device)) return NULL;
  if (library->unit_count > 1 && unit->module && !gv_module_entry_at(unit->module, 0)) return NULL;
  galvan_blob_t text;
  GALVAN_TRY(unit->partner_count ? gv_unit_inline(unit, &text)
                                 : gv_msl_inline_includes(input, &text));
  galvan_backend_source_t source = {
      .data = text.data, .size = text.size, .math = unit->math, .std = unit->std};
  galvan_status_t status = gv_unit_load(unit, library->device, &source);
  galvan_blob_free(&text);
  return status;
}

galvan_status_t gv_library_read_msl(const galvan_library_t* library, gv_arena_t* arena,
                                    gv_unit_t* unit, const gv_preprocess_input_t* input) {
  GALVAN_TRY(parse_msl(library, arena, unit, input));
  return hand_over(library, unit, input);
}

// The defaults cannot be told from options that were left out, so they suit every bundle.
static galvan_status_t check_built_with(const galvan_library_options_t* built,
                                        const galvan_library_options_t* wanted) {
  if (wanted->math != GALVAN_MATH_FAST && wanted->math != built->math) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a bundle keeps the math mode that it was built with; build it "
                                "again in the mode that you need");
  }
  if (wanted->std && wanted->std != (built->std ? built->std : GALVAN_STD_METAL_3_2)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a bundle keeps the language version that it was built with; build "
                                "it again in the version that you need");
  }
  if (!wanted->debug || built->debug) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "the bundle was not built for a debugger; use its source instead");
}

static galvan_status_t read_bundle(galvan_library_t* library, const char* data, size_t size,
                                   const galvan_library_options_t* options) {
  if (options->define_count > 0) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a bundle keeps the defines that it was built with; '%s' cannot be "
                                "added",
                                options->defines[0]);
  }
  GALVAN_TRY(gv_bundle_read(&library->arena, data, size, &library->bundle));
  GALVAN_TRY(gv_library_allocate_units(library, library->bundle.source_count));
  for (size_t i = 0; i < library->unit_count; i++) {
    const gv_preprocess_input_t* source = &library->bundle.sources[i];
    GALVAN_TRY(check_built_with(source->options, options));
    GALVAN_TRY(parse_msl(library, &library->arena, &library->units[i], source));
  }
  GALVAN_TRY(gv_library_link_units(library));
  for (size_t i = 0; i < library->unit_count; i++) {
    GALVAN_TRY(hand_over(library, &library->units[i], &library->bundle.sources[i]));
  }
  return NULL;
}

static galvan_status_t read_metal_library(galvan_library_t* library,
                                          const galvan_backend_source_t* source) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a new error for success.
  if (!compiles_libraries(library->device)) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "only a metal device can import a library");
  }
  GALVAN_TRY(gv_library_allocate_units(library, 1));
  return gv_unit_load(library->units, library->device, source);
}

static galvan_status_t read_source(galvan_library_t* library, const char* data, size_t size,
                                   const galvan_library_options_t* options) {
  if (gv_bundle_is_one(data, size)) {
    galvan_status_t status = read_bundle(library, data, size, options);
    if (!options->path) return status;
    return galvan_status_annotate(status, "while reading the bundle '%s'", options->path);
  }
  bool is_metallib = gv_metallib_is_one(data, size);
  if ((is_metallib || gv_air_is_one(data, size)) && !compiles_libraries(library->device)) {
    return gv_air_read(library, (gv_metallib_t){data, .size = size}, options);
  }
  if (gv_air_is_one(data, size)) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "Metal takes no .air file; link it into a .metallib first");
  }
  if (is_metallib) {
    return read_metal_library(
        library, &(galvan_backend_source_t){.data = data, .size = size, .is_metallib = true});
  }
  if (gv_spirv_is_module(data, size)) return gv_generated_read_spirv(library, data, size, options);
  GALVAN_TRY(gv_library_allocate_units(library, 1));
  return gv_library_read_msl(library, &library->arena, library->units,
                             &(gv_preprocess_input_t){data, size, options});
}

static galvan_status_t check_options(const galvan_library_options_t* options) {
  if (options->include_directory_count) GV_REQUIRE(options->include_directories);
  if (options->define_count) GV_REQUIRE(options->defines);
  if (options->header_count) GV_REQUIRE(options->headers);
  for (size_t i = 0; i < options->include_directory_count; i++) {
    GV_REQUIRE(options->include_directories[i]);
  }
  for (size_t i = 0; i < options->define_count; i++) GV_REQUIRE(options->defines[i]);
  for (size_t i = 0; i < options->header_count; i++) {
    GV_REQUIRE(options->headers[i].name);
    GV_REQUIRE(options->headers[i].text);
  }
  if (options->std && !gv_std_name(options->std)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%d is not a language version",
                                (int)options->std);
  }
  if ((unsigned)options->math <= GALVAN_MATH_SAFE) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%d is not a math mode", (int)options->math);
}

static galvan_status_t find_profile(const char* name, const galvan_family_t** out_family) {
  if (!name) return NULL;
  GALVAN_TRY(galvan_family_find(name, out_family));
  if ((*out_family)->limits->max_threads_per_threadgroup) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "Apple publishes no limits for '%s', so it cannot be a profile",
                              name);
}

galvan_status_t gv_library_create_empty(galvan_device_t* device, galvan_library_t** out_library) {
  galvan_library_t* library = gv_allocate(sizeof *library);
  if (!library) return gv_out_of_memory();
  gv_refcount_init(&library->references);
  pthread_mutex_init(&library->mutex, NULL);
  gv_condition_init(&library->kernel_built);
  library->arena.block_size = 4096;
  library->device = device;
  galvan_device_retain(device);
  *out_library = library;
  return NULL;
}

// Checks the options, and makes an empty library with their profile.
static galvan_status_t begin(galvan_device_t* device, const galvan_library_options_t* options,
                             galvan_library_options_t* out_options,
                             galvan_library_t** out_library) {
  GALVAN_TRY(GV_OPTIONS_READ(options, out_options));
  GALVAN_TRY(check_options(out_options));
  const galvan_family_t* profile = NULL;
  GALVAN_TRY(find_profile(out_options->profile, &profile));
  GALVAN_TRY(gv_library_create_empty(device, out_library));
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a new error for success.
  (*out_library)->profile = profile;
  return NULL;
}

// Hands out `library` if reading it succeeded.
static galvan_status_t finish(galvan_library_t* library, galvan_status_t status,
                              galvan_library_t** out_library) {
  if (!status) status = gv_library_index(library);
  if (status) galvan_library_release(library);
  *out_library = status ? NULL : library;
  return status;
}

galvan_status_t galvan_library_create(galvan_device_t* device, const void* source, size_t size,
                                      const galvan_library_options_t* options,
                                      galvan_library_t** out_library) {
  GV_REQUIRE(out_library);
  *out_library = NULL;
  GV_REQUIRE(source);
  galvan_library_options_t given;
  galvan_library_t* library = NULL;
  GALVAN_TRY(begin(device, options, &given, &library));
  gv_zone_t zone = gv_zone_begin("library_create");
  galvan_status_t status =
      read_source(library, source, size == GALVAN_TEXT ? strlen(source) : size, &given);
  status = finish(library, status, out_library);
  gv_zone_end(zone, given.path);
  return status;
}

// Takes `file` over. Only its list is read until a kernel is asked for.
static galvan_status_t open_metallib(galvan_device_t* device, gv_metallib_t file,
                                     const galvan_library_options_t* options,
                                     galvan_library_t** out_library) {
  galvan_library_options_t given;
  galvan_library_t* library = NULL;
  galvan_status_t status = begin(device, options, &given, &library);
  if (status) close(file.descriptor);
  return status ? status : finish(library, gv_air_read(library, file, &given), out_library);
}

galvan_status_t galvan_library_load(galvan_device_t* device, const char* path,
                                    const galvan_library_options_t* options,
                                    galvan_library_t** out_library) {
  GV_REQUIRE(out_library);
  *out_library = NULL;
  GV_REQUIRE(path);
  galvan_library_options_t given;
  GALVAN_TRY(GV_OPTIONS_READ(options, &given));
  given.struct_size = sizeof given;
  if (!given.path) given.path = path;
  struct stat info;
  if (stat(path, &info) != 0) info.st_mode = 0;
  if (S_ISDIR(info.st_mode)) {
    GALVAN_TRY(check_options(&given));
    return gv_library_load_folder(device, path, &given, out_library);
  }
  char start[4];
  int descriptor =
      S_ISREG(info.st_mode) && !compiles_libraries(device) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor >= 0 && read(descriptor, start, sizeof start) == sizeof start &&
      gv_metallib_is_one(start, sizeof start)) {
    return open_metallib(device, (gv_metallib_t){NULL, descriptor, (uint64_t)info.st_size}, &given,
                         out_library);
  }
  if (descriptor >= 0) close(descriptor);
  galvan_blob_t contents;
  GALVAN_TRY(gv_file_read(path, MAX_FILE_SIZE, &contents));
  bool is_compiled = gv_ends_with(path, ".metallib") || gv_ends_with(path, ".air");
  galvan_status_t status =
      is_compiled && !contents.size
          ? galvan_status_create(GALVAN_INVALID_ARGUMENT, "the library '%s' is empty", path)
          : galvan_library_create(device, contents.data, contents.size, &given, out_library);
  galvan_blob_free(&contents);
  return status;
}

galvan_status_t galvan_library_create_executable(galvan_device_t* device,
                                                 const galvan_executable_entry_t* const* entries,
                                                 size_t entry_count,
                                                 const galvan_library_options_t* options,
                                                 galvan_library_t** out_library) {
  GV_REQUIRE(out_library);
  *out_library = NULL;
  if (entry_count) GV_REQUIRE(entries);
  galvan_library_options_t given;
  galvan_library_t* library = NULL;
  GALVAN_TRY(begin(device, options, &given, &library));
  return finish(library, gv_generated_read_executable(library, entries, entry_count, &given),
                out_library);
}

galvan_status_t galvan_library_import(galvan_device_t* device, galvan_native_t native,
                                      galvan_library_t** out_library) {
  GV_REQUIRE(out_library);
  *out_library = NULL;
  GV_REQUIRE(device);
  GV_REQUIRE(native.handle);
  if (native.kind != GALVAN_NATIVE_METAL_LIBRARY) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the handle is not a Metal library's");
  }
  galvan_library_t* library = NULL;
  GALVAN_TRY(gv_library_create_empty(device, &library));
  galvan_backend_source_t source = {.native = native};
  return finish(library, read_metal_library(library, &source), out_library);
}

void galvan_library_retain(galvan_library_t* library) {
  if (library) gv_refcount_retain(&library->references);
}

void galvan_library_release(galvan_library_t* library) {
  if (!library || !gv_refcount_release(&library->references)) return;
  for (size_t i = 0; i < library->kernels.capacity; i++) {
    if (library->kernels.entries[i].key) gv_kernel_destroy(library->kernels.entries[i].value);
  }
  for (size_t i = 0; i < library->unit_count; i++) {
    gv_unit_destroy(&library->units[i], library->device);
  }
  gv_air_close(library);
  gv_generated_free_specializations(library);
  galvan_device_release(library->device);
  gv_map_free(&library->kernels);
  gv_map_free(&library->entries_by_name);
  gv_text_free(&library->warnings);
  gv_arena_free(&library->arena);
  pthread_cond_destroy(&library->kernel_built);
  pthread_mutex_destroy(&library->mutex);
  gv_free(library);
}

galvan_device_t* galvan_library_device(const galvan_library_t* library) {
  return library ? library->device : NULL;
}

galvan_status_t galvan_library_native(galvan_library_t* library, galvan_native_kind_t kind,
                                      void** out_handle) {
  GV_REQUIRE(library);
  GV_REQUIRE(out_handle);
  *out_handle = NULL;
  if (kind == GALVAN_NATIVE_METAL_LIBRARY && library->unit_count == 1 &&
      library->units->is_loaded) {
    const galvan_backend_t* backend = gv_driver_backend(galvan_device_driver(library->device));
    void* state = library->units->loaded.state;
    if (backend->native_handle && backend->native_handle(state, kind, out_handle)) return NULL;
  }
  return galvan_status_create(GALVAN_UNSUPPORTED, "the library has no native handle of that kind");
}
