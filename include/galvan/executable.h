// Executables as ahead-of-time compilers such as IREE ship them: MSL whose kernels take their
// buffers in argument buffers, and a table that describes them. docs/spirv.md has the details.
#ifndef GALVAN_EXECUTABLE_H
#define GALVAN_EXECUTABLE_H

#include "galvan/library.h"

// The index at which a kernel of an executable, or of SPIR-V, takes its push constants.
#define GALVAN_PUSH_CONSTANT_INDEX 29

typedef struct galvan_executable_entry_t {
  size_t struct_size;
  const char* source;  // MSL. Several entries can share one.
  const char* name;    // Of a kernel in it.
  galvan_size_t group_size;
  // How many bindings each descriptor set has. Set N is the argument buffer at [[buffer(N)]], and
  // its binding M is the member with [[id(M)]].
  const uint32_t* binding_counts;
  size_t set_count;
  // The [[buffer]] index of the push constants, if the kernel has any. IREE's is 3.
  uint32_t push_constant_slot;
} galvan_executable_entry_t;

// Makes a library of the entries. Their kernels take plain buffers, numbered through the sets in
// order and named "binding0" or "set1_binding0", and build the argument buffers themselves. The
// push constants are "push_constants". `device` can be NULL. Thread-safe.
GALVAN_API galvan_status_t galvan_library_create_executable(
    galvan_device_t* device, const galvan_executable_entry_t* const* entries, size_t entry_count,
    const galvan_library_options_t* options, galvan_library_t** out_library);

#endif  // GALVAN_EXECUTABLE_H
