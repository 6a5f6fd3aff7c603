// Compiling ahead of time, with no device: translations, binaries and bundles. All functions are
// thread-safe.
#ifndef GALVAN_COMPILER_H
#define GALVAN_COMPILER_H

#include "galvan/kernel.h"
#include "galvan/sanitizer.h"

// One entry point compiled for one target.
typedef struct galvan_binary_t galvan_binary_t;

typedef struct galvan_compile_options_t {
  size_t struct_size;
  galvan_driver_t* driver;  // Required: whose devices to compile for.
  const char* arch;         // "sm_90", "x86-64-v3", ...; NULL lets the driver choose.
  const galvan_constant_t* constants;
  size_t constant_count;
  // Give function constants that are needed but unset a placeholder value, in order to check that
  // the kernel compiles. A bundle never runs such a binary for other values.
  bool placeholders;
} galvan_compile_options_t;

// Returns a COMPILE_ERROR with what Apple's compiler would refuse in the library's whole source,
// functions that no kernel calls included, or UNAVAILABLE without Galvan's compiler. A source that
// passes is remembered in the disk cache.
GALVAN_API galvan_status_t galvan_library_check(galvan_library_t* library);

// Checks in the same way, and gives warnings of the faults that need no run: variables that are
// used before they are set, missing returns, and constant indices out of range. They name no
// kernel.
GALVAN_API galvan_status_t galvan_library_find_faults(galvan_library_t* library,
                                                      galvan_findings_t** out_findings);

// Gives the text that the target's code generator would get for the entry point `name`: LLVM IR for
// cpu, PTX for cuda and MSL for metal.
GALVAN_API galvan_status_t galvan_library_translate(galvan_library_t* library, const char* name,
                                                    const galvan_compile_options_t* options,
                                                    galvan_blob_t* out_text);

// Compiles the entry point `name`, through the disk cache.
GALVAN_API galvan_status_t galvan_library_compile(galvan_library_t* library, const char* name,
                                                  const galvan_compile_options_t* options,
                                                  galvan_binary_t** out_binary);

GALVAN_API void galvan_binary_retain(galvan_binary_t* binary);
GALVAN_API void galvan_binary_release(galvan_binary_t* binary);

GALVAN_API const galvan_kernel_info_t* galvan_binary_info(const galvan_binary_t* binary);

// Writes the libraries' sources, and binaries compiled from them, as one bundle (docs/bundles.md)
// for galvan_library_create. Returns ALREADY_EXISTS if two libraries share an entry point's name.
GALVAN_API galvan_status_t galvan_bundle_write(galvan_library_t* const* libraries,
                                               size_t library_count,
                                               galvan_binary_t* const* binaries,
                                               size_t binary_count, galvan_blob_t* out_bundle);

#endif  // GALVAN_COMPILER_H
