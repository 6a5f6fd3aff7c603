// MTLLibrary. What the SDK's `metal` command writes as a .metallib is a Galvan bundle.
#include "metal/libraries.h"

static MTLLibrary* adopt(galvan_status_t status, galvan_library_t* library, id* out_error) {
  NSInteger code = galvan_status_code(status) == GALVAN_COMPILE_ERROR
                       ? MTLLibraryErrorCompileFailure
                       : MTLLibraryErrorUnsupported;
  if (out_error) *out_error = nil;
  if (!mtl_succeeded(status, MTLLibraryErrorDomain, code, out_error)) {
    galvan_library_release(library);
    return nil;
  }
  MTLLibrary* self = RT_NEW(MTLLibrary);
  self->library = library;
  return self;
}

// Without a compiler, the kernels may still be in the cache.
static galvan_status_t check(galvan_library_t* library) {
  galvan_status_t status = galvan_library_check(library);
  if (galvan_status_code(status) != GALVAN_UNAVAILABLE) return status;
  galvan_status_free(status);
  return NULL;
}

static galvan_math_t math_of(const MTLCompileOptions* options) {
  if (options->math_mode == MTLMathModeSafe ||
      options->math_floating_point_functions == MTLMathFloatingPointFunctionsPrecise) {
    return GALVAN_MATH_SAFE;
  }
  return options->math_mode == MTLMathModeRelaxed ? GALVAN_MATH_RELAXED : GALVAN_MATH_FAST;
}

// The versions before 3.0 are parts of it.
static galvan_std_t std_of(const MTLCompileOptions* options) {
  MTLLanguageVersion version = options ? options->language_version : MTLLanguageVersion3_2;
  if (version < MTLLanguageVersion3_0) return GALVAN_STD_METAL_3_0;
  return (galvan_std_t)(100 * (version >> 16) + 10 * (version & UINT16_MAX));
}

MTLLibrary* mtl_new_library(NSString* source, MTLCompileOptions* options, id* out_error) {
  SDK_REQUIRE(source, "newLibraryWithSource: the source is nil");
  if (options &&
      (options->library_type != MTLLibraryTypeExecutable || ns_count(options->libraries))) {
    return ns_fail(out_error, MTLLibraryErrorDomain, MTLLibraryErrorUnsupported,
                   "Galvan does not have dynamic libraries");
  }
  NSDictionary* macros = options ? options->preprocessor_macros : nil;
  SDK_LIST(const char*) defines = {0};
  for (size_t i = 0; i < ns_count(macros); i++) {
    NSString* value = ns_describe(macros->entries.items[i].value);
    SDK_APPEND(defines, ns_text(ns_string_taking(sdk_format(
                            "%s=%s", ns_text(macros->objects.items[i]), ns_text(value)))));
  }
  galvan_library_t* library;
  galvan_status_t status = galvan_library_create(
      mtl_device->device, ns_text(source), ns_text_size(source),
      GALVAN_OPTIONS(galvan_library_options_t, .path = "program_source", .defines = defines.items,
                     .define_count = defines.count,
                     .math = options ? math_of(options) : GALVAN_MATH_FAST, .std = std_of(options)),
      &library);
  free((void*)defines.items);
  return adopt(status ? status : check(library), library, out_error);
}

static MTLLibrary* read_bytes(const char* bytes, size_t size, const char* path, id* out_error) {
  // compiler_service.c puts a bundle between the words with which Apple's files begin and end.
  static const char opening[] = "MTLB\x89";
  if (size > 8 && memcmp(bytes, opening, strlen(opening)) == 0) {
    bytes += 4;
    size -= 8;
  }
  galvan_library_t* library;
  galvan_status_t status =
      galvan_library_create(mtl_device->device, size ? bytes : "", size,
                            GALVAN_OPTIONS(galvan_library_options_t, .path = path), &library);
  // Galvan would take source here, and a Mac would not.
  if (!status && !(size && (*bytes == '\x89' || *bytes == 'M'))) {
    status = galvan_status_create(GALVAN_UNSUPPORTED,
                                  "%s is not a compiled library; make one with `xcrun metal`",
                                  path ? path : "the data");
  }
  return adopt(status, library, out_error);
}

MTLLibrary* mtl_read_library(NSData* data, id* out_error) {
  SDK_REQUIRE(data, "newLibraryWithData: the data is nil");
  return read_bytes(data->bytes, data->length, NULL, out_error);
}

// Such a file can be large, and Galvan reads only the functions that are used.
static bool is_apples(const char* path) {
  char start[5] = {0};
  FILE* file = fopen(path, "rbe");
  if (!file) return false;
  size_t size = fread(start, 1, sizeof start, file);
  fclose(file);
  return size == sizeof start && memcmp(start, "MTLB", 4) == 0 && start[4] != '\x89';
}

MTLLibrary* mtl_load_library(NSString* path, id* out_error) {
  SDK_REQUIRE(path, "newLibrary: the path or URL is nil");
  galvan_library_t* library;
  if (is_apples(ns_text(path))) {
    galvan_status_t status = galvan_library_load(mtl_device->device, ns_text(path), NULL, &library);
    return adopt(status, library, out_error);
  }
  id error = nil;
  NSData* data = ns_file_read(path, &error);
  if (!data)
    return ns_fail(out_error, MTLLibraryErrorDomain, MTLLibraryErrorFileNotFound, "%s",
                   ns_text(ns_error_text(error)));
  return read_bytes(data->bytes, data->length, ns_text(path), out_error);
}

MTLLibrary* mtl_load_default_library(NSBundle* bundle, id* out_error) {
  SDK_REQUIRE(bundle, "newDefaultLibrary: the bundle is nil");
  return mtl_load_library(ns_path_append(bundle->bundle_path, ns_string("default.metallib")),
                          out_error);
}

NSArray* mtl_function_names(MTLLibrary* self) {
  NSArray* names = ns_array();
  const galvan_kernel_info_t* entry;
  for (size_t i = 0; (entry = galvan_library_entry_at(self->library, i)); i++) {
    ns_array_add(names, &(id){ns_string(entry->name)}, 1);
  }
  return names;
}
