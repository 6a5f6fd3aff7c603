// The second level of reflection. Every translation defines constant records that the C++ compiler
// fills with types, offsets and sizes; this finds them in its output, whatever the file format.
#ifndef GALVAN_MSL_LAYOUT_H
#define GALVAN_MSL_LAYOUT_H

#include "base/arena.h"
#include "galvan/reflection.h"

// A `threadgroup` variable.
typedef struct gv_threadgroup_variable_t {
  const char* name;
  uint32_t ordinal;  // As given to `__galvan::threadgroup_storage`.
  uint32_t size;
  uint32_t alignment;
} gv_threadgroup_variable_t;

typedef struct gv_layout_t {
  // Complete, so a binary needs no source. `max_threads_per_threadgroup` is the kernel's attribute
  // or 1,024, and `simd_width` is 32.
  galvan_kernel_info_t info;
  uint32_t uses;  // GV_USES_ bits.
  const gv_threadgroup_variable_t* variables;
  size_t variable_count;
} gv_layout_t;

// The result lives in `arena`. Returns DATA_LOSS if the records are missing or malformed.
galvan_status_t gv_layout_read(gv_arena_t* arena, const void* binary, size_t size,
                               gv_layout_t* out_layout);

#endif  // GALVAN_MSL_LAYOUT_H
