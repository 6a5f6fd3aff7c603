// What every Galvan header needs: the version, linkage, and the conventions for options and blobs.
//
// Conventions that hold for the whole interface:
//  - Objects are opaque and reference-counted. A function with an `out_` object hands the caller
//    one reference, and sets it to NULL on failure. `_retain` and `_release` accept NULL and are
//    thread-safe. An object keeps alive whatever it was made from.
//  - A pointer that is a function's return value is borrowed, as is a `const` one in an `out_`: it
//    lives as long as the object that was asked. Retain a borrowed object to keep it longer.
//  - Input strings, arrays and options are read during the call and never kept.
//  - Enumerations can gain values. Structs that begin with `struct_size`, and those that Galvan
//    returns a pointer to, can gain members at their end, so never make or copy one of the latter
//    to hand it back. No other struct ever changes. docs/compatibility.md has the whole promise.
#ifndef GALVAN_BASE_H
#define GALVAN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GALVAN_VERSION_MAJOR 0
#define GALVAN_VERSION_MINOR 2
#define GALVAN_VERSION_PATCH 0

// These two are for Galvan's own declarations, and are no part of the interface.
#ifdef __cplusplus
#define GALVAN_API extern "C" __attribute__((visibility("default")))
#else
#define GALVAN_API __attribute__((visibility("default")))
#endif
#define GALVAN_PRINTF(format_index, first_index) \
  __attribute__((format(printf, format_index, first_index)))

// A pointer to a temporary options struct: `GALVAN_OPTIONS(galvan_dispatch_t, .kernel = k)`. In C
// it lives to the end of the block. In C++20 it lives to the end of the statement, and the members
// must be named in their order.
//
// Options begin with their size, so that they can grow, and zero is every member's default. A NULL
// options pointer means all defaults. A `struct_size` of zero stands for the struct as it was first
// released, whose later members are then ignored.
#ifdef __cplusplus
#define GALVAN_OPTIONS(type, ...) \
  (&static_cast<const type&>(type{.struct_size = sizeof(type), __VA_ARGS__}))
#else
#define GALVAN_OPTIONS(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
#endif

// A timeout that never expires.
#define GALVAN_FOREVER UINT64_MAX

typedef struct galvan_registry_t galvan_registry_t;
typedef struct galvan_driver_t galvan_driver_t;
typedef struct galvan_device_t galvan_device_t;
typedef struct galvan_buffer_t galvan_buffer_t;
typedef struct galvan_texture_t galvan_texture_t;
typedef struct galvan_sampler_t galvan_sampler_t;
typedef struct galvan_library_t galvan_library_t;
typedef struct galvan_kernel_t galvan_kernel_t;
typedef struct galvan_command_buffer_t galvan_command_buffer_t;
typedef struct galvan_queue_t galvan_queue_t;
typedef struct galvan_semaphore_t galvan_semaphore_t;

// An extent in three dimensions. Unused dimensions are 1.
typedef struct galvan_size_t {
  uint32_t x, y, z;
} galvan_size_t;

// Bytes that the caller owns and frees with galvan_blob_free. A NUL follows the last byte, so text
// can be used as a C string.
typedef struct galvan_blob_t {
  char* data;
  size_t size;
} galvan_blob_t;

// Frees the bytes and empties `blob`.
GALVAN_API void galvan_blob_free(galvan_blob_t* blob);

// The version of the library in use, as "MAJOR.MINOR.PATCH".
GALVAN_API const char* galvan_version(void);

#endif  // GALVAN_BASE_H
