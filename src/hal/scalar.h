// Facts about the scalar types.
#ifndef GALVAN_HAL_SCALAR_H
#define GALVAN_HAL_SCALAR_H

#include "galvan/reflection.h"

typedef struct gv_scalar_facts_t {
  const char* name;
  size_t size;
  int64_t minimum;  // Of an integer or bool.
  uint64_t maximum;
  uint8_t fraction_bits;  // Of a float; 0 for the others.
} gv_scalar_facts_t;

// All zeros for anything that is not a scalar.
const gv_scalar_facts_t* gv_scalar_facts(galvan_scalar_t scalar);

#endif  // GALVAN_HAL_SCALAR_H
