// Matrix products, by the vendor's library and by our own kernels, against sums in double.
#include <math.h>

#include "conformance/ops_array.h"
#include "ops/ops.h"

static shape_t with(shape_t batch, uint64_t rows, uint64_t columns) {
  batch.sizes[batch.rank++] = rows;
  batch.sizes[batch.rank++] = columns;
  return batch;
}

static uint64_t pick_extent(void) {
  const uint64_t extents[] = {0, 1, 1, 1, 2, 3, 4, 7, 8, 9, 16, 17, 33, 40, 1, 5};
  return extents[pick(COUNT(extents))];
}

static array_t* pick_matrix(galvan_scalar_t scalar, shape_t batch, uint64_t rows,
                            uint64_t columns) {
  bool is_transposed = pick(3) == 0;
  array_t* array = new_array(
      scalar, is_transposed ? with(batch, columns, rows) : with(batch, rows, columns), pick(2));
  galvan_tensor_t* tensor = &array->tensor;
  if (is_transposed) {
    int64_t stride = tensor->strides[batch.rank];
    tensor->strides[batch.rank] = tensor->strides[batch.rank + 1];
    tensor->strides[batch.rank + 1] = stride;
    tensor->shape[batch.rank] = rows;
    tensor->shape[batch.rank + 1] = columns;
  }
  shape_t shape = shape_of(array);
  for (uint64_t i = 0; i < count_of(shape); i++) {
    double value = (double)pick(1 << 24) / 0x1p23 - 1;
    assert_ok(galvan_scalar_store(scalar, value, element_at(array, position_of(shape, i))));
  }
  return array;
}

static shape_t pick_broadcast(shape_t batch) {
  if (pick(4) == 0) return (shape_t){0};
  for (uint32_t i = 0; i < batch.rank; i++) batch.sizes[i] = pick(4) ? batch.sizes[i] : 1;
  return batch;
}

static double load(const array_t* array, shape_t position, uint64_t row, uint64_t column) {
  position.rank -= 2;
  return galvan_scalar_load(array->tensor.scalar, element_at(array, with(position, row, column)));
}

typedef struct product_t {
  float alpha, beta;
  array_t *a, *b, *c;
} product_t;

// Checks the element at `position` of `actual`, and copies it into the host's `c`.
static void check_element(const product_t* product, const array_t* actual, shape_t position) {
  uint64_t row = position.sizes[position.rank - 2];
  uint64_t column = position.sizes[position.rank - 1];
  double sum = product->beta != 0 ? product->beta * load(product->c, position, row, column) : 0;
  double magnitude = fabs(sum);
  for (uint64_t k = 0; k < product->a->tensor.shape[product->a->tensor.rank - 1]; k++) {
    double term =
        product->alpha * load(product->a, position, row, k) * load(product->b, position, k, column);
    sum += term;
    magnitude += fabs(term);
  }
  // Summing in float, and then rounding once to the result's type.
  galvan_scalar_t scalar = actual->tensor.scalar;
  double tolerance = 0x1p-20 * magnitude;
  if (scalar == GALVAN_SCALAR_FLOAT16) tolerance += 0x1p-11 * fabs(sum) + 0x1p-25;
  if (scalar == GALVAN_SCALAR_BFLOAT16) tolerance += 0x1p-8 * fabs(sum);
  double value = load(actual, position, row, column);
  if (!(fabs(value - sum) <= tolerance)) {
    fail_msg("a %s product gave %.9g, not %.9g", galvan_scalar_name(scalar), value, sum);
  }
  assert_ok(galvan_scalar_store(scalar, value, element_at(product->c, position)));
}

static void check_product(galvan_ops_t* multiplier) {
  const galvan_scalar_t scalars[] = {GALVAN_SCALAR_FLOAT32, GALVAN_SCALAR_FLOAT16,
                                     GALVAN_SCALAR_BFLOAT16};
  galvan_scalar_t scalar = scalars[pick(the.is_full ? 3 : 2)];
  shape_t batch = {pick(3), {1 + pick(3), 1 + pick(3)}};
  uint64_t m = pick_extent();
  uint64_t n = pick_extent();
  uint64_t k = pick_extent();
  if ((m < 4 || n < 4) && pick(4) == 0) {  // A long vector has kernels of its own.
    k = 60 + pick(90);
    if (m < n) n = 1 + pick(300);
  }
  product_t product = {pick(2) ? 1 : -0.75F, pick(2) ? 0 : 1.5F};
  product.a = pick_matrix(scalar, pick_broadcast(batch), m, k);
  product.b = pick_matrix(scalar, pick_broadcast(batch), k, n);
  product.c = pick_matrix(scalar, batch, m, n);
  shape_t shape = shape_of(product.c);
  for (uint64_t i = 0; product.beta == 0 && i < count_of(shape); i++) {
    assert_ok(galvan_scalar_store(scalar, NAN, element_at(product.c, position_of(shape, i))));
  }
  galvan_command_buffer_t* commands = new_commands(the.device);
  assert_ok(galvan_ops_matmul(multiplier, commands, product.alpha, upload(product.a),
                              upload(product.b), product.beta, upload(product.c)));
  run(commands);
  array_t actual = *product.c;
  actual.bytes = new_memory(actual.size);
  assert_ok(galvan_buffer_read(actual.tensor.range.buffer, 0, actual.bytes, actual.size));
  for (uint64_t i = 0; i < count_of(shape); i++)
    check_element(&product, &actual, position_of(shape, i));
  assert_matches(product.c);
}

static void check_products(galvan_ops_t* multiplier) {
  for (uint64_t round = 0; round < (the.is_full ? 3000 : 300); round++) {
    ops_seed = round;
    check_product(multiplier);
    fixture_end_case(NULL);
  }
}

CASE(products_by_the_vendors_library_where_it_accepts_them) {
  // A product for which no kernel gets compiled went to the library.
  galvan_tensor_t square =
      galvan_tensor(galvan_whole(NULL), GALVAN_SCALAR_FLOAT32, 2, (uint64_t[]){8, 8});
  size_t kernel_count = ops->kernels.count;
  assert_ok(galvan_ops_matmul(ops, NULL, 1, &square, &square, 0, &square));
  if (ops->kernels.count != kernel_count) {
    print_message("this device has no vendor library here\n");
    skip();
  }
  check_products(ops);
}

CASE(products_by_our_own_kernels) {
  galvan_ops_t* own = NULL;
  assert_ok(galvan_ops_create(
      the.device, GALVAN_OPTIONS(galvan_ops_options_t, .no_vendor_library = true), &own));
  check_products(own);
  galvan_ops_release(own);
}

static galvan_tensor_t matrix_of(galvan_range_t range, shape_t shape) {
  return galvan_tensor(range, GALVAN_SCALAR_FLOAT32, shape.rank, shape.sizes);
}

// Each replay takes two steps along the Fibonacci numbers, between other commands.
CASE(a_product_orders_and_replays_like_any_command) {
  const shape_t square = SHAPE(2, 2);
  galvan_tensor_t step = matrix_of(galvan_whole(new_words(4, 0, 0)), square);
  galvan_tensor_t middle = matrix_of(galvan_whole(new_words(4, 0, 0)), square);
  galvan_tensor_t state = matrix_of(galvan_slot(0, 0, GALVAN_WHOLE), square);
  galvan_command_buffer_t* commands = new_commands(the.device);
  assert_ok(galvan_command_buffer_update(commands, step.range, (float[]){1, 1, 1, 0}, 16));
  assert_ok(galvan_ops_matmul(ops, commands, 1, &state, &step, 0, &middle));
  assert_ok(galvan_ops_matmul(ops, commands, 1, &middle, &step, 0, &state));
  assert_ok(galvan_command_buffer_fill(commands, step.range, "", 1));
  galvan_buffer_t* states[] = {new_buffer(the.device, 16, (float[]){1, 0, 0, 1}),
                               new_buffer(the.device, 16, (float[]){2, 0, 0, 2})};
  for (size_t i = 0; i < 10; i++) {
    assert_ok(SUBMIT(the.queue, .commands = commands, BINDINGS(galvan_whole(states[i % 2]))));
  }
  float values[4];
  assert_ok(galvan_buffer_read(states[0], 0, values, 16));
  assert_memory_equal(values, ((float[]){89, 55, 55, 34}), 16);
  assert_ok(galvan_buffer_read(states[1], 0, values, 16));
  assert_memory_equal(values, ((float[]){178, 110, 110, 68}), 16);
  assert_error(SUBMIT(the.queue, .commands = commands, BINDINGS(galvan_range(states[0], 0, 12))),
               GALVAN_OUT_OF_RANGE, "(slot 0)");
}

// With no slots, a driver can lower the products too. The first two may overlap.
CASE(products_of_fixed_buffers_replay) {
  const shape_t square = SHAPE(2, 2);
  galvan_tensor_t step =
      matrix_of(galvan_whole(new_buffer(the.device, 16, (float[]){1, 1, 1, 0})), square);
  galvan_tensor_t state =
      matrix_of(galvan_whole(new_buffer(the.device, 16, (float[]){1, 0, 0, 1})), square);
  galvan_tensor_t next = matrix_of(galvan_whole(new_words(4, 0, 0)), square);
  galvan_tensor_t total = matrix_of(galvan_whole(new_words(4, 0, 0)), square);
  galvan_command_buffer_t* commands = new_fill(the.device, next.range, 0);
  assert_ok(galvan_ops_matmul(ops, commands, 1, &state, &step, 1, &next));
  assert_ok(galvan_ops_matmul(ops, commands, 1, &state, &step, 1, &total));
  assert_ok(galvan_command_buffer_copy(commands, next.range, state.range));
  for (size_t i = 0; i < 5; i++) assert_ok(SUBMIT(the.queue, .commands = commands));
  float values[4];
  assert_ok(galvan_buffer_read(total.range.buffer, 0, values, 16));
  assert_memory_equal(values, ((float[]){19, 12, 12, 7}), 16);
}

CASE(mismatched_products_are_refused) {
  galvan_range_t all = galvan_whole(new_words(64, 0, 0));
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_tensor_t wide = matrix_of(all, SHAPE(2, 3));
  galvan_tensor_t square = matrix_of(all, SHAPE(2, 2));
  galvan_tensor_t other = matrix_of(all, SHAPE(3, 2, 2));
  const galvan_code_t invalid = GALVAN_INVALID_ARGUMENT;
  assert_error(galvan_ops_matmul(ops, commands, 1, &wide, &wide, 0, &wide), invalid,
               "cannot multiply (2, 3) by (2, 3) into (2, 3)");
  assert_error(galvan_ops_matmul(ops, commands, 1, &other, &square, 0, &square), invalid,
               "cannot broadcast the batch of 'a' from (3) to ()");
  other.rank = 1;
  assert_error(galvan_ops_matmul(ops, commands, 1, &other, &square, 0, &square), invalid,
               "is not a matrix");
  other = square;
  other.scalar = GALVAN_SCALAR_FLOAT16;
  assert_error(galvan_ops_matmul(ops, commands, 1, &square, &other, 0, &square), invalid,
               "'b' holds half but 'a' holds float");
  other.scalar = GALVAN_SCALAR_INT32;
  assert_error(galvan_ops_matmul(ops, commands, 1, &other, &other, 0, &other), GALVAN_UNSUPPORTED,
               "not float, half or bfloat");
  assert_int_equal(galvan_command_buffer_count(commands), 0);
}

int run_matmul_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(products_by_the_vendors_library_where_it_accepts_them),
      ENTRY(products_by_our_own_kernels),
      ENTRY(a_product_orders_and_replays_like_any_command),
      ENTRY(products_of_fixed_buffers_replay),
      ENTRY(mismatched_products_are_refused),
  };
  return cmocka_run_group_tests_name("matmul", cases, NULL, NULL);
}
