// Host memory, through the replaceable allocator. Nothing in the library calls malloc directly.
#ifndef GALVAN_BASE_MEMORY_H
#define GALVAN_BASE_MEMORY_H

#include "galvan/allocator.h"

#define GV_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GV_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GV_MAX(a, b) ((a) > (b) ? (a) : (b))

// `alignment` is a power of two.
static inline uint64_t gv_align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

// These return NULL without memory; report that with gv_out_of_memory.
void* gv_allocate(size_t size);                      // Zeroed.
void* gv_allocate_array(size_t count, size_t size);  // Zeroed; NULL if the product overflows.
void* gv_reallocate(void* pointer, size_t size);
char* gv_string_copy(const char* text);
void gv_free(const void* pointer);

// Makes room for `needed` elements in the heap array at `*array`, doubling `*capacity`.
bool gv_reserve(void* array, size_t* capacity, size_t needed, size_t element_size);

// A RESOURCE_EXHAUSTED error that itself needs no memory.
galvan_status_t gv_out_of_memory(void) __attribute__((returns_nonnull));

#endif  // GALVAN_BASE_MEMORY_H
