// Matrix products: by the vendor's library where the backend accepts them, or else by blocks.metal
// or matmul.metal.
#include <string.h>

#include "base/memory.h"
#include "base/status.h"
#include "hal/commands/built_in.h"
#include "ops/aliasing.h"
#include "ops/ops.h"
#include "ops/tensor.h"
#include "ops/walk.h"

enum { A, B, C, MATRICES };
enum { BLOCK_HEIGHT = 128, NARROW_BLOCK = 64, WIDE_BLOCK = 256, BLOCK_THREADS = 256 };
enum { FEWEST_LINES_OF_A_BLOCK = 8 };
enum { LARGEST_BATCH = 65535, LARGEST_PART_COUNT = 1 << 20 };

static const char* const names[MATRICES] = {"'a'", "'b'", "'c'"};

// These two mirror product.metal.
typedef struct layout_t {
  int64_t start, batch_stride, row_stride, column_stride;
} layout_t;

typedef struct product_t {
  uint32_t m, n, k, unused;
  float alpha, beta;
  layout_t layouts[MATRICES];
} product_t;

typedef struct recorder_t {
  galvan_ops_t* ops;
  galvan_command_buffer_t* commands;
  galvan_scalar_t scalar;
  galvan_range_t ranges[MATRICES];
  product_t product;
} recorder_t;

// Checking ----------------------------------------------------------------------------------------

static uint64_t rows_of(const galvan_tensor_t* matrix) { return matrix->shape[matrix->rank - 2]; }

static uint64_t columns_of(const galvan_tensor_t* matrix) {
  return matrix->shape[matrix->rank - 1];
}

static galvan_status_t check_matrix(const galvan_tensor_t* const* matrices, size_t which) {
  const galvan_tensor_t* matrix = matrices[which];
  GALVAN_TRY(gv_tensor_check(matrix, names[which], which == C));
  GALVAN_TRY(gv_tensor_check_type(matrix, names[which], matrices[A], names[A]));
  if (matrix->scalar < GALVAN_SCALAR_FLOAT16) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "%s holds %s, not float, half or bfloat",
                                names[which], galvan_scalar_name(matrix->scalar));
  }
  if (matrix->rank < 2) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%s, of shape %s, is not a matrix",
                                names[which], gv_shape_text(matrix->rank, matrix->shape).text);
  }
  if (rows_of(matrix) <= INT32_MAX && columns_of(matrix) <= INT32_MAX) return NULL;
  return galvan_status_create(GALVAN_OUT_OF_RANGE, "%s has 2^31 or more rows or columns",
                              names[which]);
}

static galvan_status_t check_shapes(const galvan_tensor_t* const* matrices) {
  for (size_t i = 0; i < MATRICES; i++) GALVAN_TRY(check_matrix(matrices, i));
  const galvan_tensor_t* a = matrices[A];
  const galvan_tensor_t* b = matrices[B];
  const galvan_tensor_t* c = matrices[C];
  if (columns_of(a) == rows_of(b) && rows_of(a) == rows_of(c) && columns_of(b) == columns_of(c)) {
    return NULL;
  }
  return galvan_status_create(GALVAN_INVALID_ARGUMENT, "cannot multiply %s by %s into %s",
                              gv_shape_text(a->rank, a->shape).text,
                              gv_shape_text(b->rank, b->shape).text,
                              gv_shape_text(c->rank, c->shape).text);
}

static galvan_status_t walk_batches(const galvan_tensor_t* const* matrices, gv_walk_t* walk) {
  static const char* const batches[MATRICES] = {"the batch of 'a'", "the batch of 'b'",
                                                "the batch of 'c'"};
  gv_walk_init(walk, matrices[C]->rank - 2, matrices[C]->shape);
  for (size_t i = 0; i < MATRICES; i++) {
    galvan_tensor_t batch = *matrices[i];
    batch.rank -= 2;
    GALVAN_TRY(gv_walk_broadcast(walk, i, 0, walk->rank, &batch, batches[i]));
  }
  return NULL;
}

// The vendor's library ----------------------------------------------------------------------------

// Describes a matrix as row-major, if it is that. The stride of a single row or column is free.
static bool describe_rows(uint32_t rows, uint32_t columns, int64_t row_stride,
                          int64_t column_stride, uint64_t* out_row_stride) {
  if (rows == 1) row_stride = columns;
  *out_row_stride = (uint64_t)row_stride;
  return (columns == 1 || column_stride == 1) && row_stride >= columns && row_stride <= INT32_MAX;
}

static bool describe(uint32_t rows, uint32_t columns, layout_t layout,
                     galvan_backend_matrix_t* out_matrix) {
  out_matrix->batch_stride = (uint64_t)layout.batch_stride;
  uint64_t* stride = &out_matrix->row_stride;
  if (layout.batch_stride < 0) return false;
  if (describe_rows(rows, columns, layout.row_stride, layout.column_stride, stride)) return true;
  out_matrix->is_transposed = true;
  // NOLINTNEXTLINE(readability-suspicious-call-argument): swapping them is the point.
  return describe_rows(columns, rows, layout.column_stride, layout.row_stride, stride);
}

// Whether `c` is row-major, and each of the others is that or column-major.
static bool describe_all(const recorder_t* recorder, uint32_t batch_count,
                         galvan_backend_matmul_t* out_matmul) {
  const product_t* product = &recorder->product;
  *out_matmul =
      (galvan_backend_matmul_t){recorder->scalar, product->m,     product->n,   product->k,
                                batch_count,      product->alpha, product->beta};
  return product->k && describe(product->m, product->k, product->layouts[A], &out_matmul->a) &&
         describe(product->k, product->n, product->layouts[B], &out_matmul->b) &&
         describe(product->m, product->n, product->layouts[C], &out_matmul->c) &&
         !out_matmul->c.is_transposed;
}

static galvan_status_t record_vendor(const recorder_t* recorder,
                                     const galvan_backend_matmul_t* matmul) {
  if (!recorder->commands) return NULL;
  galvan_range_t ranges[MATRICES];
  for (size_t i = 0; i < MATRICES; i++) {
    uint64_t skipped =
        (uint64_t)recorder->product.layouts[i].start * galvan_scalar_size(recorder->scalar);
    ranges[i] = recorder->ranges[i];
    ranges[i].length -= skipped;
    if (__builtin_add_overflow(ranges[i].offset, skipped, &ranges[i].offset)) {
      return galvan_status_create(GALVAN_OUT_OF_RANGE, "the offset of %s overflows", names[i]);
    }
  }
  return gv_command_buffer_matmul(recorder->commands, matmul, ranges);
}

// Our own kernels ---------------------------------------------------------------------------------

static uint32_t divide_up(uint32_t value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

static galvan_status_t record_dispatch(const recorder_t* recorder, galvan_kernel_t* kernel,
                                       galvan_grid_t grid, galvan_size_t group) {
  if (!recorder->commands) return NULL;
  const galvan_argument_t arguments[] = {
      gv_ops_argument("a", recorder->ranges[A], GALVAN_ACCESS_READ),
      gv_ops_argument("b", recorder->ranges[B], GALVAN_ACCESS_READ),
      gv_ops_argument("c", recorder->ranges[C], GALVAN_ACCESS_READ_WRITE),
      galvan_bytes_argument("product", &recorder->product, sizeof recorder->product),
  };
  return galvan_command_buffer_dispatch(
      recorder->commands,
      GALVAN_OPTIONS(galvan_dispatch_t, .kernel = kernel, .arguments = arguments,
                     .argument_count = GV_COUNT(arguments), .grid = grid, .group_size = group));
}

static bool has_our_compiler(const recorder_t* recorder) {
  const char* driver = galvan_device_info(recorder->ops->device)->driver;
  return strcmp(driver, "cpu") == 0 || strcmp(driver, "cuda") == 0;
}

// Apple's own matmul2d needs macOS 26, and Metal Performance Shaders serve there already.
static bool suits_blocks(const recorder_t* recorder) {
  const product_t* product = &recorder->product;
  const galvan_device_t* device = recorder->ops->device;
  return has_our_compiler(recorder) &&
         galvan_device_info(device)->limits->max_threads_per_threadgroup >= BLOCK_THREADS &&
         GV_MIN(product->m, product->n) >= FEWEST_LINES_OF_A_BLOCK;
}

// A GPU has no registers for wide blocks of floats, and needs many blocks to be busy.
static galvan_status_t record_blocks(const recorder_t* recorder,
                                     const galvan_backend_matmul_t* matmul) {
  const galvan_device_info_t* info = galvan_device_info(recorder->ops->device);
  uint32_t down = divide_up(matmul->m, BLOCK_HEIGHT);
  uint64_t wide_blocks = (uint64_t)down * divide_up(matmul->n, WIDE_BLOCK) * matmul->batch_count;
  bool is_wide = matmul->n > WIDE_BLOCK / 2 && wide_blocks >= info->compute_units &&
                 (recorder->scalar != GALVAN_SCALAR_FLOAT32 || strcmp(info->driver, "cpu") == 0);
  uint32_t width = is_wide ? WIDE_BLOCK : NARROW_BLOCK;
  galvan_kernel_t* kernel = NULL;
  GALVAN_TRY(gv_ops_kernel(recorder->ops, GV_OPS_BLOCKS, &kernel, "blocks_%s_%u_%c%c",
                           galvan_scalar_name(recorder->scalar), width,
                           "nt"[matmul->a.is_transposed], "nt"[matmul->b.is_transposed]));
  return record_dispatch(recorder, kernel,
                         galvan_groups(divide_up(matmul->n, width), down, matmul->batch_count),
                         (galvan_size_t){BLOCK_THREADS, 1, 1});
}

static galvan_status_t record_own(const recorder_t* recorder, uint32_t batch_count) {
  const product_t* product = &recorder->product;
  // A tile would mostly repeat itself for so few rows or columns.
  bool uses_dots = GV_MIN(product->m, product->n) < 4 && product->layouts[A].column_stride == 1 &&
                   product->layouts[B].row_stride == 1;
  bool uses_strips = product->m < 4 && product->n >= 32 && product->layouts[B].column_stride == 1;
  galvan_kernel_t* kernel = NULL;
  if (has_our_compiler(recorder) && (uses_dots ? product->k >= 64 : uses_strips)) {
    GALVAN_TRY(gv_ops_kernel(recorder->ops, GV_OPS_MATMUL, &kernel, "%s_%s",
                             uses_dots ? "long_dots" : "strips",
                             galvan_scalar_name(recorder->scalar)));
    galvan_grid_t grid =
        galvan_groups(divide_up(product->n, uses_dots ? 1 : 256), product->m, batch_count);
    return record_dispatch(recorder, kernel, grid, (galvan_size_t){32, 1, 1});
  }
  GALVAN_TRY(gv_ops_kernel(recorder->ops, GV_OPS_MATMUL, &kernel, "%s_%s",
                           uses_dots ? "dots" : "tiles", galvan_scalar_name(recorder->scalar)));
  uint32_t across = divide_up(product->n, uses_dots ? 1 : 8);
  uint32_t down = divide_up(product->m, uses_dots ? 1 : 4);
  galvan_size_t group = {gv_ops_group_size(kernel, 64), 1, 1};
  while (group.y < down && (group.x > 8 || group.x / 2 >= across)) {
    group = (galvan_size_t){group.x / 2, group.y * 2, 1};
  }
  galvan_grid_t grid =
      galvan_groups(divide_up(across, group.x), divide_up(down, group.y), batch_count);
  return record_dispatch(recorder, kernel, grid, group);
}

// Recording ---------------------------------------------------------------------------------------

static galvan_status_t record_batch(void* context, const gv_walk_t* part) {
  recorder_t* recorder = context;
  for (size_t i = 0; i < MATRICES; i++) {
    recorder->product.layouts[i].start = part->starts[i];
    recorder->product.layouts[i].batch_stride = part->axes[0].strides[i];
  }
  uint32_t batch_count = (uint32_t)part->axes[0].size;
  galvan_backend_matmul_t matmul;
  if (!describe_all(recorder, batch_count, &matmul)) return record_own(recorder, batch_count);
  if (recorder->ops->uses_vendor_library &&
      gv_device_accepts_matmul(recorder->ops->device, &matmul)) {
    return record_vendor(recorder, &matmul);
  }
  return suits_blocks(recorder) ? record_blocks(recorder, &matmul)
                                : record_own(recorder, batch_count);
}

static layout_t transposed(layout_t layout) {
  return (layout_t){.row_stride = layout.column_stride, .column_stride = layout.row_stride};
}

// Turns a product into a column-major `c` into that of the transposes, whose result is row-major.
static void transpose_product(recorder_t* recorder, gv_walk_t* walk) {
  recorder_t old = *recorder;
  gv_walk_t old_walk = *walk;
  recorder->product.m = old.product.n;
  recorder->product.n = old.product.m;
  for (size_t i = 0; i < MATRICES; i++) {
    size_t other = i == C ? C : A + B - i;
    recorder->product.layouts[i] = transposed(old.product.layouts[other]);
    recorder->ranges[i] = old.ranges[other];
    walk->starts[i] = old_walk.starts[other];
    for (uint32_t j = 0; j < walk->rank; j++) {
      walk->axes[j].strides[i] = old_walk.axes[j].strides[other];
    }
  }
}

static galvan_status_t record(recorder_t* recorder, const galvan_tensor_t* const* matrices) {
  gv_walk_t walk;
  GALVAN_TRY(gv_ops_check_commands(recorder->ops, recorder->commands));
  GALVAN_TRY(check_shapes(matrices));
  GALVAN_TRY(walk_batches(matrices, &walk));
  for (size_t i = 0; i < MATRICES; i++) {
    const int64_t* strides = matrices[i]->strides + matrices[i]->rank - 2;
    recorder->product.layouts[i] =
        (layout_t){.row_stride = strides[0], .column_stride = strides[1]};
    if (recorder->commands)
      GALVAN_TRY(gv_tensor_range(matrices[i], names[i], &recorder->ranges[i]));
  }
  uint64_t count = gv_shape_count(matrices[C]->rank, matrices[C]->shape);
  if (count == 0) return NULL;
  if (count == UINT64_MAX) return galvan_status_create(GALVAN_OUT_OF_RANGE, "'c' is too large");
  product_t* product = &recorder->product;
  recorder->scalar = matrices[C]->scalar;
  product->m = (uint32_t)rows_of(matrices[C]);
  product->n = (uint32_t)columns_of(matrices[C]);
  product->k = (uint32_t)columns_of(matrices[A]);
  if (product->n > 1 && product->layouts[C].column_stride != 1) transpose_product(recorder, &walk);
  gv_walk_simplify(&walk);
  if (gv_walk_count(&walk) / GV_MIN(walk.axes[walk.rank - 1].size, LARGEST_BATCH) >
      LARGEST_PART_COUNT) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "the batch needs more than 2^20 commands; make it contiguous");
  }
  const gv_pair_t pairs[] = {{names[A], names[C], *matrices[A], *matrices[C]},
                             {names[B], names[C], *matrices[B], *matrices[C]}};
  size_t pair_count = recorder->commands ? GV_COUNT(pairs) : 0;
  GALVAN_TRY(gv_aliasing_check(pairs, pair_count));
  GALVAN_TRY(gv_walk_split(&walk, LARGEST_BATCH, 1, record_batch, recorder));
  return gv_aliasing_check_slots(recorder->commands, pairs, pair_count);
}

galvan_status_t galvan_ops_matmul(galvan_ops_t* ops, galvan_command_buffer_t* commands, float alpha,
                                  const galvan_tensor_t* a, const galvan_tensor_t* b, float beta,
                                  const galvan_tensor_t* c) {
  GV_REQUIRE(ops);
  const galvan_tensor_t* matrices[MATRICES] = {a, b, c};
  recorder_t recorder = {ops, commands, .product = {.alpha = alpha, .beta = beta}};
  return galvan_status_annotate(record(&recorder, matrices), "in the operation 'matmul'");
}
