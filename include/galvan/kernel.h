// Kernels: one entry point with its function constants, compiled for a device. All functions are
// thread-safe.
#ifndef GALVAN_KERNEL_H
#define GALVAN_KERNEL_H

#include "galvan/library.h"

// A function constant's value.
typedef struct galvan_constant_t {
  const char* name;  // Its name, or its index in decimal.
  // "true", "-3", "0xff" or "1.5", and "1,2,3" for a vector. A value that the constant's type
  // cannot hold is an error.
  const char* value;
} galvan_constant_t;

typedef struct galvan_kernel_options_t {
  size_t struct_size;
  const galvan_constant_t* constants;
  size_t constant_count;
} galvan_kernel_options_t;

// Makes the kernel for the entry point `name`. The first request for it compiles it, unless the
// disk cache or the bundle has it. Different kernels compile in parallel; threads that ask for the
// same one share one compilation.
//
// Returns NOT_FOUND for an unknown name, COMPILE_ERROR with the source's file and line, and
// UNSUPPORTED for a kernel that needs what the device lacks.
GALVAN_API galvan_status_t galvan_kernel_create(galvan_library_t* library, const char* name,
                                                const galvan_kernel_options_t* options,
                                                galvan_kernel_t** out_kernel);

// As galvan_kernel_create, for the entry point at `index`.
GALVAN_API galvan_status_t galvan_kernel_create_at(galvan_library_t* library, size_t index,
                                                   const galvan_kernel_options_t* options,
                                                   galvan_kernel_t** out_kernel);

// Makes a kernel of a Metal function or pipeline state. A pipeline state has no reflection, so its
// arguments bind by index and are not checked against parameters.
GALVAN_API galvan_status_t galvan_kernel_import(galvan_device_t* device, galvan_native_t native,
                                                galvan_kernel_t** out_kernel);

GALVAN_API void galvan_kernel_retain(galvan_kernel_t* kernel);
GALVAN_API void galvan_kernel_release(galvan_kernel_t* kernel);

GALVAN_API galvan_device_t* galvan_kernel_device(const galvan_kernel_t* kernel);
GALVAN_API const galvan_kernel_info_t* galvan_kernel_info(const galvan_kernel_t* kernel);

#endif  // GALVAN_KERNEL_H
