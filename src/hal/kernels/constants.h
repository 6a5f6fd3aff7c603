// Function constants: from the caller's names and texts to typed values.
#ifndef GALVAN_HAL_KERNELS_CONSTANTS_H
#define GALVAN_HAL_KERNELS_CONSTANTS_H

#include "hal/kernels/library.h"

// Values in the order of the unit's declarations, so that equal sets are equal lists.
typedef struct gv_constants_t {
  galvan_backend_constant_t* items;
  size_t count;
} gv_constants_t;

// Gives the values of those of `given` that `unit` declares. A name that none of the library's
// units declares is an error.
galvan_status_t gv_constants_parse(const galvan_library_t* library, const gv_unit_t* unit,
                                   const galvan_constant_t* given, size_t given_count,
                                   gv_arena_t* arena, gv_constants_t* out_constants);

// Keeps the values of the constants that `info` reaches. With `placeholders`, one that is needed
// and unset becomes 1.
galvan_status_t gv_constants_narrow(gv_constants_t* constants, const galvan_kernel_info_t* info,
                                    bool placeholders, gv_arena_t* arena);

void gv_constants_hash(const gv_constants_t* constants, gv_hash_t* hash);

#endif  // GALVAN_HAL_KERNELS_CONSTANTS_H
