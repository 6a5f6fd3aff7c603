#include "ops/plan.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "hal/commands/built_in.h"
#include "ops/aliasing.h"
#include "ops/tensor.h"

#define LARGEST_WALK (UINT64_C(1) << 44)

// These three mirror indexing.metal, which explains them.
typedef struct dimension_t {
  uint32_t size, magic, shift, unused;
  int64_t from_stride, to_stride;
} dimension_t;

typedef struct index_t {
  int64_t start, extent, stride;
  int64_t steps[GALVAN_MAX_RANK];
  uint32_t scalar, number;
} index_t;

typedef struct plan_t {
  uint32_t count, rank, index_count, indexes_target, from_scalar, to_scalar, row_length;
  uint32_t item_count, has_index_per_item, unused;
  int64_t from_start, to_start;
  dimension_t dimensions[GALVAN_MAX_RANK];
} plan_t;

// Reports -----------------------------------------------------------------------------------------

typedef struct report_t {
  uint32_t is_claimed;
  uint32_t number;
  uint64_t index;
} report_t;

_Static_assert(sizeof(report_t) == GV_REPORT_SIZE, "a report has the size that the hal gives it");

typedef struct checker_t {
  const char* operation;
  struct {
    uint32_t dimension;
    uint64_t extent;
    bool is_unsigned;
  } indices[GALVAN_MAX_RANK];
} checker_t;

static galvan_status_t read_report(const void* user_data, const void* bytes) {
  const checker_t* checker = user_data;
  report_t report;
  memcpy(&report, bytes, sizeof report);
  if (!report.is_claimed) return NULL;
  uint32_t number = report.number % GALVAN_MAX_RANK;
  bool is_negative = !checker->indices[number].is_unsigned && report.index > INT64_MAX;
  return galvan_status_create(
      GALVAN_OUT_OF_RANGE,
      "%s: index %s%" PRIu64 " is out of range for dimension %u, whose size is %" PRIu64,
      checker->operation, is_negative ? "-" : "", is_negative ? -report.index : report.index,
      checker->indices[number].dimension, checker->indices[number].extent);
}

static const galvan_tensor_t* indexed_tensor(const gv_transfer_t* transfer) {
  return transfer->indexes_target ? transfer->to : transfer->from;
}

static galvan_status_t add_report(galvan_command_buffer_t* commands,
                                  const gv_transfer_t* transfer) {
  checker_t checker = {.operation = transfer->operation};
  for (uint32_t i = 0; i < transfer->index_count; i++) {
    const gv_index_t* index = &transfer->indices[i];
    checker.indices[i].dimension = index->dimension;
    checker.indices[i].extent = indexed_tensor(transfer)->shape[index->dimension];
    checker.indices[i].is_unsigned = index->tensor->scalar == GALVAN_SCALAR_UINT64;
  }
  return gv_command_buffer_add_report(commands, read_report, &checker, sizeof checker);
}

// Dispatches --------------------------------------------------------------------------------------

enum { PLAN_ARGUMENT = 2, REPORT_ARGUMENT = 3, INDEX_ARGUMENTS = 4 };
enum { RUN_THREADS = 32, RUN_BYTES = 16 << 10 };

typedef struct recorder_t {
  galvan_command_buffer_t* commands;
  const gv_transfer_t* transfer;
  galvan_kernel_t* kernel;
  galvan_argument_t arguments[INDEX_ARGUMENTS + 2 * GALVAN_MAX_RANK];
  size_t argument_count;
  bool moves_runs;
} recorder_t;

static bool converts(const gv_transfer_t* transfer) {
  return transfer->from->scalar != transfer->to->scalar;
}

// For 0 <= n < 2^31, n / size is (mulhi(n, magic) + n) >> shift.
static dimension_t make_dimension(const gv_axis_t* axis) {
  dimension_t dimension = {.size = (uint32_t)axis->size};
  while ((UINT64_C(1) << dimension.shift) < axis->size) dimension.shift++;
  uint64_t excess = (UINT64_C(1) << dimension.shift) - axis->size;
  dimension.magic = (uint32_t)((excess << 32) / axis->size + 1);
  dimension.from_stride = axis->strides[GV_FROM];
  dimension.to_stride = axis->strides[GV_TO];
  return dimension;
}

static bool is_plain_row(const gv_transfer_t* transfer, const gv_axis_t* axis) {
  static const int64_t contiguous[GV_WALK_OPERANDS] = {[GV_FROM] = 1, [GV_TO] = 1};
  return !transfer->accumulates && !converts(transfer) &&
         memcmp(axis->strides, contiguous, sizeof contiguous) == 0;
}

// Makes each item some bytes of the innermost axis, if that pays. Returns the row's length.
static uint32_t widen_rows(const gv_transfer_t* transfer, gv_axis_t* axis, bool moves_runs) {
  uint64_t lanes = (moves_runs ? RUN_BYTES : 16) / galvan_scalar_size(transfer->to->scalar);
  uint64_t length = axis->size;
  if (!moves_runs && (!is_plain_row(transfer, axis) || (length % lanes && length < 16 * lanes)))
    return 0;
  axis->size = (length + lanes - 1) / lanes;
  axis->strides[GV_FROM] = axis->strides[GV_TO] = (int64_t)lanes;
  return (uint32_t)length;
}

// Lets each thread take up to four items of the innermost axis, if it is long enough.
static void spread_items(const gv_transfer_t* transfer, gv_axis_t* axis, plan_t* plan) {
  bool moves_an_index = false;
  for (uint32_t i = 0; i < transfer->index_count; i++) {
    moves_an_index |= axis->strides[GV_FIRST_INDEX + i] != 0;
  }
  plan->item_count = (uint32_t)axis->size;
  if (converts(transfer) || axis->size < 32 || (moves_an_index && transfer->index_count > 1))
    return;
  plan->has_index_per_item = moves_an_index;
  axis->size = gv_align_up((axis->size + 3) / 4, 8);
}

static plan_t make_plan(const gv_transfer_t* transfer, gv_walk_t walk, bool moves_runs) {
  plan_t plan = {
      .rank = walk.rank,
      .index_count = transfer->index_count,
      .indexes_target = transfer->indexes_target,
      .from_scalar = transfer->from->scalar,
      .to_scalar = transfer->to->scalar,
      .from_start = walk.starts[GV_FROM],
      .to_start = walk.starts[GV_TO],
  };
  plan.row_length = widen_rows(transfer, &walk.axes[walk.rank - 1], moves_runs);
  if (!moves_runs) spread_items(transfer, &walk.axes[walk.rank - 1], &plan);
  plan.count = (uint32_t)gv_walk_count(&walk);
  for (uint32_t i = 0; i < walk.rank; i++) {
    plan.dimensions[i] = make_dimension(&walk.axes[walk.rank - 1 - i]);
  }
  return plan;
}

static index_t make_index(const gv_transfer_t* transfer, const gv_walk_t* walk, uint32_t number) {
  const galvan_tensor_t* indexed = indexed_tensor(transfer);
  const gv_index_t* given = &transfer->indices[number];
  index_t index = {
      .start = walk->starts[GV_FIRST_INDEX + number],
      .extent = (int64_t)indexed->shape[given->dimension],
      .stride = indexed->strides[given->dimension],
      .scalar = given->tensor->scalar,
      .number = number,
  };
  for (uint32_t i = 0; i < walk->rank; i++) {
    index.steps[i] = walk->axes[walk->rank - 1 - i].strides[GV_FIRST_INDEX + number];
  }
  return index;
}

static galvan_status_t record_part(void* context, const gv_walk_t* part) {
  recorder_t* recorder = context;
  plan_t plan = make_plan(recorder->transfer, *part, recorder->moves_runs);
  uint32_t group = recorder->moves_runs ? RUN_THREADS : gv_ops_group_size(recorder->kernel, 256);
  uint32_t group_count = recorder->moves_runs ? plan.count : (plan.count + group - 1) / group;
  recorder->arguments[PLAN_ARGUMENT] = galvan_bytes_argument("plan", &plan, sizeof plan);
  index_t indices[GALVAN_MAX_RANK] = {{0}};
  for (uint32_t i = 0; i < GALVAN_MAX_RANK; i++) {
    uint32_t at = INDEX_ARGUMENTS + 2 * i + 1;
    if (i < plan.index_count) indices[i] = make_index(recorder->transfer, part, i);
    recorder->arguments[at] =
        galvan_argument_at(at, galvan_bytes_argument(NULL, &indices[i], sizeof indices[i]));
  }
  GALVAN_TRY(galvan_command_buffer_dispatch(
      recorder->commands,
      GALVAN_OPTIONS(galvan_dispatch_t, .kernel = recorder->kernel,
                     .arguments = recorder->arguments, .argument_count = recorder->argument_count,
                     .grid = galvan_groups(group_count, 1, 1), .group_size = {group, 1, 1})));
  if (plan.index_count) gv_command_buffer_bind_report(recorder->commands, REPORT_ARGUMENT);
  return NULL;
}

static galvan_status_t bind_tensors(const galvan_ops_t* ops, recorder_t* recorder) {
  const gv_transfer_t* transfer = recorder->transfer;
  galvan_argument_t* arguments = recorder->arguments;
  galvan_range_t range;
  GALVAN_TRY(gv_tensor_range(transfer->from, transfer->from_name, &range));
  arguments[GV_FROM] = gv_ops_argument("from", range, GALVAN_ACCESS_READ);
  GALVAN_TRY(gv_tensor_range(transfer->to, transfer->to_name, &range));
  arguments[GV_TO] = gv_ops_argument("to", range, GALVAN_ACCESS_READ_WRITE);
  arguments[REPORT_ARGUMENT] =
      gv_ops_argument("report", galvan_whole(ops->empty), GALVAN_ACCESS_READ_WRITE);
  for (uint32_t i = 0; i < GALVAN_MAX_RANK; i++) {
    range = galvan_whole(ops->empty);
    if (i < transfer->index_count) {
      GALVAN_TRY(gv_tensor_range(transfer->indices[i].tensor, "an index array", &range));
    }
    uint32_t at = INDEX_ARGUMENTS + 2 * i;
    arguments[at] = galvan_argument_at(at, gv_ops_argument(NULL, range, GALVAN_ACCESS_READ));
  }
  recorder->argument_count = converts(transfer) ? PLAN_ARGUMENT + 1 : GV_COUNT(recorder->arguments);
  return NULL;
}

static galvan_status_t find_kernel(galvan_ops_t* ops, recorder_t* recorder) {
  const gv_transfer_t* transfer = recorder->transfer;
  const gv_axis_t* row = &transfer->walk.axes[transfer->walk.rank - 1];
  galvan_kernel_t** out_kernel = &recorder->kernel;
  recorder->moves_runs = strcmp(galvan_device_info(ops->device)->driver, "cpu") == 0 &&
                         is_plain_row(transfer, row) && row->size >= RUN_THREADS;
  size_t from_size = galvan_scalar_size(transfer->from->scalar);
  size_t to_size = galvan_scalar_size(transfer->to->scalar);
  if (converts(transfer)) {
    return gv_ops_kernel(ops, GV_OPS_INDEXING, out_kernel, "convert_%zu_%zu", from_size, to_size);
  }
  return gv_ops_kernel(ops, GV_OPS_INDEXING, out_kernel, "%s_%zu",
                       transfer->accumulates  ? "accumulate"
                       : recorder->moves_runs ? "move_runs"
                                              : "move",
                       to_size);
}

static size_t list_pairs(const gv_transfer_t* transfer, gv_pair_t* out_pairs) {
  bool is_elementwise = transfer->index_count == 0;
  out_pairs[0] = (gv_pair_t){transfer->from_name, transfer->to_name, *transfer->from, *transfer->to,
                             is_elementwise};
  for (uint32_t i = 0; i < transfer->index_count; i++) {
    out_pairs[1 + i] = (gv_pair_t){"an index array", transfer->to_name,
                                   *transfer->indices[i].tensor, *transfer->to};
  }
  return 1 + transfer->index_count;
}

galvan_status_t gv_transfer_record(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                   gv_transfer_t* transfer) {
  recorder_t recorder = {commands, transfer};
  uint64_t count = gv_walk_count(&transfer->walk);
  if (count > LARGEST_WALK) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "the operation covers more than 2^44 elements");
  }
  GALVAN_TRY(gv_ops_check_commands(ops, commands));
  if (commands) GALVAN_TRY(bind_tensors(ops, &recorder));
  if (commands && count == 0) return NULL;
  if (!transfer->indexes_target) gv_walk_sort(&transfer->walk, GV_TO);
  gv_walk_simplify(&transfer->walk);
  GALVAN_TRY(find_kernel(ops, &recorder));
  if (!commands) return NULL;
  gv_pair_t pairs[1 + GALVAN_MAX_RANK];
  size_t pair_count = list_pairs(transfer, pairs);
  GALVAN_TRY(gv_aliasing_check(pairs, pair_count));
  if (transfer->index_count) GALVAN_TRY(add_report(commands, transfer));
  GALVAN_TRY(
      gv_walk_split(&transfer->walk, ops->dispatch_limit, GALVAN_MAX_RANK, record_part, &recorder));
  return gv_aliasing_check_slots(commands, pairs, pair_count);
}
