#include "ops/walk.h"

#include <stdlib.h>

#include "base/memory.h"
#include "ops/tensor.h"

void gv_walk_init(gv_walk_t* walk, uint32_t rank, const uint64_t* shape) {
  *walk = (gv_walk_t){.rank = rank};
  for (uint32_t i = 0; i < rank; i++) walk->axes[i].size = shape[i];
}

static void get_shape(const gv_walk_t* walk, uint64_t out_shape[GALVAN_MAX_RANK]) {
  for (uint32_t i = 0; i < walk->rank; i++) out_shape[i] = walk->axes[i].size;
}

uint64_t gv_walk_count(const gv_walk_t* walk) {
  uint64_t shape[GALVAN_MAX_RANK] = {0};
  get_shape(walk, shape);
  return gv_shape_count(walk->rank, shape);
}

galvan_status_t gv_walk_broadcast(gv_walk_t* walk, size_t operand, uint32_t first, uint32_t rank,
                                  const galvan_tensor_t* tensor, const char* name) {
  walk->starts[operand] = (int64_t)tensor->start;
  for (uint32_t i = 0; i < tensor->rank; i++) {
    uint32_t from_end = tensor->rank - i;
    if (tensor->shape[i] == 1) continue;
    if (from_end > rank || tensor->shape[i] != walk->axes[first + rank - from_end].size) {
      uint64_t shape[GALVAN_MAX_RANK] = {0};
      get_shape(walk, shape);
      return galvan_status_create(GALVAN_INVALID_ARGUMENT, "cannot broadcast %s from %s to %s",
                                  name, gv_shape_text(tensor->rank, tensor->shape).text,
                                  gv_shape_text(rank, shape + first).text);
    }
    if (tensor->shape[i]) walk->axes[first + rank - from_end].strides[operand] = tensor->strides[i];
  }
  return NULL;
}

void gv_walk_sort(gv_walk_t* walk, size_t operand) {
  for (uint32_t i = 1; i < walk->rank; i++) {
    gv_axis_t axis = walk->axes[i];
    uint32_t j = i;
    for (; j > 0 && llabs(walk->axes[j - 1].strides[operand]) < llabs(axis.strides[operand]); j--) {
      walk->axes[j] = walk->axes[j - 1];
    }
    walk->axes[j] = axis;
  }
}

static bool can_merge(const gv_axis_t* outer, const gv_axis_t* inner) {
  for (size_t i = 0; i < GV_WALK_OPERANDS; i++) {
    if (outer->strides[i] != inner->strides[i] * (int64_t)inner->size) return false;
  }
  return true;
}

void gv_walk_simplify(gv_walk_t* walk) {
  uint32_t rank = 0;
  for (uint32_t i = 0; i < walk->rank; i++) {
    gv_axis_t axis = walk->axes[i];
    if (axis.size == 1) continue;
    if (rank && can_merge(&walk->axes[rank - 1], &axis)) axis.size *= walk->axes[--rank].size;
    walk->axes[rank++] = axis;
  }
  if (rank == 0) walk->axes[rank++] = (gv_axis_t){.size = 1};
  walk->rank = rank;
}

// The part of the walk from `first` along its outermost axis, `count` long.
static gv_walk_t slice(const gv_walk_t* walk, uint64_t first, uint64_t count) {
  gv_walk_t part = *walk;
  for (size_t i = 0; i < GV_WALK_OPERANDS; i++) {
    part.starts[i] += (int64_t)first * walk->axes[0].strides[i];
  }
  part.axes[0].size = count;
  gv_walk_simplify(&part);
  return part;
}

galvan_status_t gv_walk_split(const gv_walk_t* walk, uint64_t limit, uint32_t rank_limit,
                              gv_walk_visit_t* visit, void* context) {
  uint64_t count = gv_walk_count(walk);
  if (count <= limit && walk->rank <= rank_limit) return visit(context, walk);
  uint64_t size = walk->axes[0].size;
  uint64_t step = walk->rank > rank_limit ? 1 : GV_MAX(limit / (count / size), 1);
  for (uint64_t first = 0; first < size; first += step) {
    gv_walk_t part = slice(walk, first, GV_MIN(step, size - first));
    GALVAN_TRY(gv_walk_split(&part, limit, rank_limit, visit, context));
  }
  return NULL;
}
