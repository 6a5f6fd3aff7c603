// The allocator behind Galvan's own host memory. Buffers come from their device instead.
#ifndef GALVAN_ALLOCATOR_H
#define GALVAN_ALLOCATOR_H

#include "galvan/status.h"

// Both functions are called from any thread.
typedef struct galvan_allocator_t {
  size_t struct_size;
  // As realloc: `pointer` may be NULL, `size` is never 0, and NULL means failure.
  void* (*reallocate)(void* user_data, void* pointer, size_t size);
  // `pointer` is never NULL.
  void (*deallocate)(void* user_data, void* pointer);
  void* user_data;
} galvan_allocator_t;

// Replaces the host allocator for the rest of the process. Call it before anything else in Galvan.
//
// Returns FAILED_PRECONDITION once Galvan has allocated memory. Not thread-safe.
GALVAN_API galvan_status_t galvan_allocator_install(const galvan_allocator_t* allocator);

// Copies `size` bytes into a new blob. Drivers return their results this way.
GALVAN_API galvan_status_t galvan_blob_copy(const void* data, size_t size, galvan_blob_t* out_blob);

#endif  // GALVAN_ALLOCATOR_H
