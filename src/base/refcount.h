// Thread-safe reference counts.
#ifndef GALVAN_BASE_REFCOUNT_H
#define GALVAN_BASE_REFCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct gv_refcount_t {
  atomic_size_t count;
} gv_refcount_t;

static inline void gv_refcount_init(gv_refcount_t* references) {
  atomic_init(&references->count, 1);
}

static inline void gv_refcount_retain(gv_refcount_t* references) {
  atomic_fetch_add_explicit(&references->count, 1, memory_order_relaxed);
}

// Returns true if that was the last reference.
static inline bool gv_refcount_release(gv_refcount_t* references) {
  return atomic_fetch_sub_explicit(&references->count, 1, memory_order_acq_rel) == 1;
}

#endif  // GALVAN_BASE_REFCOUNT_H
