// The ranges of the integer types, and of bool.
#ifndef GALVAN_FACTS_SCALAR_H
#define GALVAN_FACTS_SCALAR_H

#include "galvan/reflection.h"

static inline uint64_t gv_scalar_maximum(const galvan_scalar_info_t* info) {
  return UINT64_MAX >> (64 - info->digits);
}

static inline int64_t gv_scalar_minimum(const galvan_scalar_info_t* info) {
  return info->kind == GALVAN_NUMBER_SIGNED ? -(int64_t)gv_scalar_maximum(info) - 1 : 0;
}

#endif  // GALVAN_FACTS_SCALAR_H
