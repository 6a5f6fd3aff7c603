// Which bytes of a new buffer nothing has written.
//
// The host can write a buffer unseen, so its bytes themselves are the record: they start as a
// pattern that is a NaN as a float, a half and a bfloat.
#ifndef GALVAN_SANITIZER_FRESH_H
#define GALVAN_SANITIZER_FRESH_H

#include <stdatomic.h>

#include "galvan/backend.h"

#define GV_FRESH_HALF UINT16_C(0xffd5)
#define GV_FRESH_WORD UINT32_C(0xffd5ffd5)

// The `state` of memory that a cpu device has allocated starts with this. The pattern is found
// only between the two offsets.
typedef struct gv_fresh_t {
  atomic_size_t first, end;
} gv_fresh_t;

void gv_fresh_begin(const galvan_backend_memory_t* memory, size_t size);

// NULL once all has been written.
gv_fresh_t* gv_fresh_find(const galvan_backend_memory_t* memory);

// For when a kernel has stored the pattern as a good value.
static inline void gv_fresh_retire(gv_fresh_t* fresh) { atomic_store(&fresh->end, 0); }

#endif  // GALVAN_SANITIZER_FRESH_H
