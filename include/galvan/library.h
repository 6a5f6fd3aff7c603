// Libraries: the entry points of one source file or bundle. All functions are thread-safe.
#ifndef GALVAN_LIBRARY_H
#define GALVAN_LIBRARY_H

#include "galvan/native.h"
#include "galvan/reflection.h"

typedef enum galvan_math_t {
  GALVAN_MATH_FAST = 0,  // Metal's default. Infinities and NaNs survive it off Apple hardware.
  GALVAN_MATH_RELAXED = 1,
  GALVAN_MATH_SAFE = 2,
} galvan_math_t;

// A version of the language, as `__METAL_VERSION__` gives it.
typedef enum galvan_std_t {
  GALVAN_STD_DEFAULT = 0,  // 3.2, and on a metal device the newest up to 4.0 that it has.
  GALVAN_STD_METAL_3_0 = 300,
  GALVAN_STD_METAL_3_1 = 310,
  GALVAN_STD_METAL_3_2 = 320,
  GALVAN_STD_METAL_4_0 = 400,
  GALVAN_STD_METAL_4_1 = 410,
} galvan_std_t;

// Finds a version by the name that Apple's `-std` takes, such as "metal4.0".
GALVAN_API galvan_status_t galvan_std_find(const char* name, galvan_std_t* out_std);

// A header held in memory. `#include "name"` and `#include <name>` find it before any file.
typedef struct galvan_header_t {
  const char* name;
  const char* text;
} galvan_header_t;

typedef struct galvan_library_options_t {
  size_t struct_size;
  // The source's path, for diagnostics and for finding the files that it includes in quotes.
  const char* path;
  const char* const* include_directories;
  size_t include_directory_count;
  const char* const* defines;  // "NAME" or "NAME=VALUE".
  size_t define_count;
  const galvan_header_t* headers;
  size_t header_count;
  galvan_math_t math;
  const char* profile;  // A family's name: kernels that it could not run are refused.
  bool debug;           // Build so that a debugger steps through the source's own lines.
  // Called with the path of each included file before it is read from disk, perhaps more than once,
  // on the thread that makes the library and before that call returns, even if it then fails.
  void (*on_include)(void* user_data, const char* path);
  void* on_include_user_data;
  galvan_std_t std;
} galvan_library_options_t;

// A `size` that stands for the length of a NUL-terminated string.
#define GALVAN_TEXT SIZE_MAX

// Reads MSL, SPIR-V, a bundle, a .metallib or an .air file, told apart by content. It compiles no
// kernel, so an error inside one appears when that kernel is made.
//
// With a NULL `device` the library can be listed and compiled (galvan/compiler.h), but not run.
GALVAN_API galvan_status_t galvan_library_create(galvan_device_t* device, const void* source,
                                                 size_t size,
                                                 const galvan_library_options_t* options,
                                                 galvan_library_t** out_library);

// As galvan_library_create, from the file at `path`.
GALVAN_API galvan_status_t galvan_library_load(galvan_device_t* device, const char* path,
                                               const galvan_library_options_t* options,
                                               galvan_library_t** out_library);

// Makes a library of a Metal library.
GALVAN_API galvan_status_t galvan_library_import(galvan_device_t* device, galvan_native_t native,
                                                 galvan_library_t** out_library);

// Makes one library of the sources of several, whose functions and constants then link by C++'s
// rules. The parts need no device. ALREADY_EXISTS if two have an entry point of the same name.
GALVAN_API galvan_status_t galvan_library_link(galvan_device_t* device,
                                               galvan_library_t* const* libraries, size_t count,
                                               galvan_library_t** out_library);

GALVAN_API void galvan_library_retain(galvan_library_t* library);
GALVAN_API void galvan_library_release(galvan_library_t* library);

GALVAN_API galvan_device_t* galvan_library_device(const galvan_library_t* library);

// The warnings from reading the source, one to a line; empty if there are none.
GALVAN_API const char* galvan_library_warnings(const galvan_library_t* library);

GALVAN_API size_t galvan_library_entry_count(const galvan_library_t* library);

// What is known of the entry point at `index` without compiling it, or NULL past the last.
GALVAN_API const galvan_kernel_info_t* galvan_library_entry_at(const galvan_library_t* library,
                                                               size_t index);

// Returns NOT_FOUND, suggesting the nearest name, if there is no such entry point.
GALVAN_API galvan_status_t galvan_library_find_entry(const galvan_library_t* library,
                                                     const char* name, size_t* out_index);

// The function constant at `index` among all that the library declares, or NULL past the last.
GALVAN_API const galvan_constant_info_t* galvan_library_constant_at(const galvan_library_t* library,
                                                                    size_t index);

#endif  // GALVAN_LIBRARY_H
