// The host's side of indexing.metal: records the dispatches that carry out a walk.
#ifndef GALVAN_OPS_PLAN_H
#define GALVAN_OPS_PLAN_H

#include "ops/ops.h"
#include "ops/walk.h"

// The operands of an indexing walk.
enum { GV_FROM, GV_TO, GV_FIRST_INDEX };

typedef struct gv_index_t {
  const galvan_tensor_t* tensor;
  uint32_t dimension;  // Of the indexed tensor.
} gv_index_t;

// Moves, converts or adds elements of `from` into `to`. All tensors have been checked.
typedef struct gv_transfer_t {
  const char* operation;  // These three are literals, for messages.
  const char* from_name;
  const char* to_name;
  const galvan_tensor_t* from;
  const galvan_tensor_t* to;
  bool indexes_target;
  bool accumulates;
  uint32_t index_count;
  gv_index_t indices[GALVAN_MAX_RANK];
  gv_walk_t walk;
} gv_transfer_t;

// With NULL `commands`, only compiles.
galvan_status_t gv_transfer_record(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                   gv_transfer_t* transfer);

#endif  // GALVAN_OPS_PLAN_H
