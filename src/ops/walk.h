// A walk: one space of positions, and where each of several tensors is at every position.
#ifndef GALVAN_OPS_WALK_H
#define GALVAN_OPS_WALK_H

#include "galvan/ops.h"

enum { GV_WALK_OPERANDS = 2 + GALVAN_MAX_RANK };

typedef struct gv_axis_t {
  uint64_t size;
  int64_t strides[GV_WALK_OPERANDS];
} gv_axis_t;

typedef struct gv_walk_t {
  uint32_t rank;
  gv_axis_t axes[GALVAN_MAX_RANK];  // The outermost first.
  int64_t starts[GV_WALK_OPERANDS];
} gv_walk_t;

// A walk in which no operand moves yet.
void gv_walk_init(gv_walk_t* walk, uint32_t rank, const uint64_t* shape);

uint64_t gv_walk_count(const gv_walk_t* walk);

// Makes `tensor` an operand, broadcast to the `rank` axes from `first` on.
galvan_status_t gv_walk_broadcast(gv_walk_t* walk, size_t operand, uint32_t first, uint32_t rank,
                                  const galvan_tensor_t* tensor, const char* name);

// Orders the axes so that `operand` is walked in memory order.
void gv_walk_sort(gv_walk_t* walk, size_t operand);

// Drops axes of size 1 and merges those that every operand crosses in one stride. One axis stays.
void gv_walk_simplify(gv_walk_t* walk);

typedef galvan_status_t gv_walk_visit_t(void* context, const gv_walk_t* part);

// Cuts a walk that is not empty into parts of at most `limit` positions and `rank_limit` axes.
galvan_status_t gv_walk_split(const gv_walk_t* walk, uint64_t limit, uint32_t rank_limit,
                              gv_walk_visit_t* visit, void* context);

#endif  // GALVAN_OPS_WALK_H
