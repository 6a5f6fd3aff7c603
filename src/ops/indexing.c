// Copy, gather and index-put: NumPy's rules for shapes, turned into a walk.
#include <string.h>

#include "base/memory.h"
#include "base/status.h"
#include "ops/plan.h"
#include "ops/tensor.h"

static galvan_status_t check_index(const galvan_tensor_t* index, size_t dimension) {
  GALVAN_TRY(gv_tensor_check(index, "an index array", false));
  if (index->scalar >= GALVAN_SCALAR_INT32 && index->scalar <= GALVAN_SCALAR_UINT64) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "the indices of dimension %zu hold %s, not 32- or 64-bit integers",
                              dimension, galvan_scalar_name(index->scalar));
}

static galvan_status_t collect_indices(gv_transfer_t* transfer, const galvan_tensor_t* indexed,
                                       const galvan_tensor_t* const* indices, size_t count) {
  if (count) GV_REQUIRE(indices);
  if (count > indexed->rank) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%zu indices for a tensor of shape %s",
                                count, gv_shape_text(indexed->rank, indexed->shape).text);
  }
  for (uint32_t i = 0; i < count; i++) {
    if (!indices[i]) continue;
    GALVAN_TRY(check_index(indices[i], i));
    transfer->indices[transfer->index_count++] = (gv_index_t){indices[i], i};
  }
  return NULL;
}

// The shape to which the index arrays broadcast, if they do. Returns its rank.
static uint32_t common_shape(const gv_transfer_t* transfer, uint64_t out_shape[GALVAN_MAX_RANK]) {
  uint32_t rank = 0;
  for (uint32_t i = 0; i < transfer->index_count; i++) {
    rank = GV_MAX(rank, transfer->indices[i].tensor->rank);
  }
  for (uint32_t i = 0; i < rank; i++) out_shape[i] = 1;
  for (uint32_t i = 0; i < transfer->index_count; i++) {
    const galvan_tensor_t* index = transfer->indices[i].tensor;
    uint64_t* aligned = out_shape + rank - index->rank;
    for (uint32_t j = 0; j < index->rank; j++) {
      if (aligned[j] == 1) aligned[j] = index->shape[j];
    }
  }
  return rank;
}

// The indices' dimensions replace those that they index if those are adjacent, and otherwise lead.
static uint32_t common_position(const gv_transfer_t* transfer) {
  if (transfer->index_count == 0) return 0;
  uint32_t first = transfer->indices[0].dimension;
  uint32_t last = transfer->indices[transfer->index_count - 1].dimension;
  return last - first + 1 == transfer->index_count ? first : 0;
}

// Starts the walk over indexed[indices], with all operands but the tensor on the other side.
static galvan_status_t walk_indexed(gv_transfer_t* transfer, const galvan_tensor_t* indexed,
                                    const galvan_tensor_t* const* indices, size_t count) {
  GALVAN_TRY(collect_indices(transfer, indexed, indices, count));
  uint64_t common[GALVAN_MAX_RANK];
  uint32_t common_rank = common_shape(transfer, common);
  uint32_t position = common_position(transfer);
  size_t operand = transfer->indexes_target ? GV_TO : GV_FROM;
  gv_walk_t* walk = &transfer->walk;
  walk->rank = indexed->rank - transfer->index_count + common_rank;
  if (walk->rank > GALVAN_MAX_RANK) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "indexing gives %u dimensions; the limit is %d", walk->rank,
                                GALVAN_MAX_RANK);
  }
  for (uint32_t i = 0; i < common_rank; i++) walk->axes[position + i].size = common[i];
  for (uint32_t i = 0, kept = 0; i < indexed->rank; i++) {
    if (i < count && indices[i]) continue;
    gv_axis_t* axis = &walk->axes[kept < position ? kept : kept + common_rank];
    axis->size = indexed->shape[i];
    axis->strides[operand] = axis->size > 1 ? indexed->strides[i] : 0;
    kept++;
  }
  walk->starts[operand] = (int64_t)indexed->start;
  for (uint32_t i = 0; i < transfer->index_count; i++) {
    GALVAN_TRY(gv_walk_broadcast(walk, GV_FIRST_INDEX + i, position, common_rank,
                                 transfer->indices[i].tensor, "an index array"));
  }
  return NULL;
}

static galvan_tensor_t result_of(const gv_walk_t* walk, galvan_scalar_t scalar) {
  uint64_t shape[GALVAN_MAX_RANK] = {0};
  for (uint32_t i = 0; i < walk->rank; i++) shape[i] = walk->axes[i].size;
  return galvan_tensor(galvan_whole(NULL), scalar, walk->rank, shape);
}

static galvan_status_t check_both(const gv_transfer_t* transfer) {
  GALVAN_TRY(gv_tensor_check(transfer->from, transfer->from_name, false));
  return gv_tensor_check(transfer->to, transfer->to_name, true);
}

static galvan_status_t check_same_type(const gv_transfer_t* transfer) {
  return gv_tensor_check_type(transfer->from, transfer->from_name, transfer->to, transfer->to_name);
}

// Makes the tensor that is not indexed an operand, over the whole walk.
static galvan_status_t walk_plain(gv_transfer_t* transfer, size_t operand) {
  bool is_from = operand == GV_FROM;
  return gv_walk_broadcast(&transfer->walk, operand, 0, transfer->walk.rank,
                           is_from ? transfer->from : transfer->to,
                           is_from ? transfer->from_name : transfer->to_name);
}

static galvan_status_t plan_copy(gv_transfer_t* transfer) {
  GALVAN_TRY(check_both(transfer));
  gv_walk_init(&transfer->walk, transfer->to->rank, transfer->to->shape);
  GALVAN_TRY(walk_plain(transfer, GV_TO));
  return walk_plain(transfer, GV_FROM);
}

static galvan_status_t plan_gather(gv_transfer_t* transfer, const galvan_tensor_t* const* indices,
                                   size_t count) {
  GALVAN_TRY(check_both(transfer));
  GALVAN_TRY(check_same_type(transfer));
  GALVAN_TRY(walk_indexed(transfer, transfer->from, indices, count));
  const galvan_tensor_t* given = transfer->to;
  galvan_tensor_t wanted = result_of(&transfer->walk, given->scalar);
  if (given->rank != wanted.rank ||
      memcmp(given->shape, wanted.shape, given->rank * sizeof *given->shape) != 0) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "the result has shape %s but the indices give %s",
                                gv_shape_text(given->rank, given->shape).text,
                                gv_shape_text(wanted.rank, wanted.shape).text);
  }
  return walk_plain(transfer, GV_TO);
}

static galvan_status_t plan_put(gv_transfer_t* transfer, const galvan_tensor_t* const* indices,
                                size_t count) {
  GALVAN_TRY(check_both(transfer));
  GALVAN_TRY(check_same_type(transfer));
  GALVAN_TRY(walk_indexed(transfer, transfer->to, indices, count));
  return walk_plain(transfer, GV_FROM);
}

// Consumes `planning`, the outcome of filling in `transfer`.
static galvan_status_t record(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                              gv_transfer_t* transfer, galvan_status_t planning) {
  galvan_status_t status = planning ? planning : gv_transfer_record(ops, commands, transfer);
  return galvan_status_annotate(status, "in the operation '%s'", transfer->operation);
}

galvan_status_t galvan_ops_copy(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                const galvan_tensor_t* source, const galvan_tensor_t* target) {
  GV_REQUIRE(ops);
  gv_transfer_t transfer = {"copy", "the source", "the target", source, target};
  return record(ops, commands, &transfer, plan_copy(&transfer));
}

galvan_status_t galvan_ops_gather_result(const galvan_tensor_t* source,
                                         const galvan_tensor_t* const* indices, size_t index_count,
                                         galvan_tensor_t* out_result) {
  GV_REQUIRE(out_result);
  gv_transfer_t transfer = {0};
  GALVAN_TRY(gv_tensor_check(source, "the source", false));
  GALVAN_TRY(walk_indexed(&transfer, source, indices, index_count));
  *out_result = result_of(&transfer.walk, source->scalar);
  return gv_tensor_check(out_result, "the result", false);
}

galvan_status_t galvan_ops_gather(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                  const galvan_tensor_t* source,
                                  const galvan_tensor_t* const* indices, size_t index_count,
                                  const galvan_tensor_t* result) {
  GV_REQUIRE(ops);
  gv_transfer_t transfer = {"gather", "the source", "the result", source, result};
  return record(ops, commands, &transfer, plan_gather(&transfer, indices, index_count));
}

galvan_status_t galvan_ops_index_put(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                     const galvan_tensor_t* target,
                                     const galvan_tensor_t* const* indices, size_t index_count,
                                     const galvan_tensor_t* values, bool accumulate) {
  GV_REQUIRE(ops);
  gv_transfer_t transfer = {"index_put",
                            "the array of values",
                            "the target",
                            values,
                            target,
                            .indexes_target = true,
                            .accumulates = accumulate};
  return record(ops, commands, &transfer, plan_put(&transfer, indices, index_count));
}
