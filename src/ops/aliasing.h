// Refuses an operation whose result would depend on the order of its threads: one that writes an
// element twice, or writes what it reads. Tensors that only interleave, such as two columns of a
// matrix, are apart.
#ifndef GALVAN_OPS_ALIASING_H
#define GALVAN_OPS_ALIASING_H

#include "galvan/ops.h"

// Refuses a tensor with two positions at one element. All else about it has been checked.
galvan_status_t gv_aliasing_check_target(const galvan_tensor_t* target, const char* name);

// A tensor that an operation reads, and the one that it writes. The names are literals.
typedef struct gv_pair_t {
  const char* source_name;
  const char* target_name;
  galvan_tensor_t source;
  galvan_tensor_t target;
  bool is_elementwise;  // Each position is read and then written, so the two can be the very same.
} gv_pair_t;

// Refuses pairs that overlap, as far as is known without a binding table.
galvan_status_t gv_aliasing_check(const gv_pair_t* pairs, size_t count);

// Has each submission check the rest. The commands must hold the tensors' buffers by now.
galvan_status_t gv_aliasing_check_slots(galvan_command_buffer_t* commands, const gv_pair_t* pairs,
                                        size_t count);

#endif  // GALVAN_OPS_ALIASING_H
