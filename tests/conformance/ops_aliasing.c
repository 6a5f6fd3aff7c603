// Operations that write what they read, against a list of the bytes that each tensor touches.
#include "conformance/ops_array.h"

#define INT32 GALVAN_SCALAR_INT32
#define FLOAT GALVAN_SCALAR_FLOAT32

enum { BYTES = 1024 };

static const galvan_code_t invalid = GALVAN_INVALID_ARGUMENT;

static galvan_tensor_t pick_tensor(galvan_range_t range, galvan_scalar_t scalar, shape_t shape) {
  galvan_tensor_t tensor = galvan_tensor(range, scalar, shape.rank, shape.sizes);
  uint64_t size = galvan_scalar_size(scalar);
  tensor.range.offset = 4 * (uint64_t)pick(3);
  tensor.start = (BYTES / 2 - 64 + pick(128)) / size;
  for (uint32_t i = 0; i < shape.rank; i++) tensor.strides[i] = (int64_t)pick(25) - 12;
  return tensor;
}

static size_t offset_of(const galvan_tensor_t* tensor, shape_t position) {
  int64_t element = (int64_t)tensor->start;
  for (uint32_t i = 0; i < tensor->rank; i++) {
    element += (int64_t)position.sizes[i] * tensor->strides[i];
  }
  return tensor->range.offset + (size_t)element * galvan_scalar_size(tensor->scalar);
}

// Whether the copy writes a byte twice, or writes one that it reads for another position.
static bool clashes(const galvan_tensor_t* source, const galvan_tensor_t* target, shape_t shape) {
  bool is_written[BYTES] = {false};
  bool repeats = false;
  bool meets = false;
  bool is_in_place = source->scalar == target->scalar;
  for (uint64_t n = 0; n < count_of(shape); n++) {
    size_t at = offset_of(target, position_of(shape, n));
    repeats |= is_written[at];
    for (size_t i = 0; i < galvan_scalar_size(target->scalar); i++) is_written[at + i] = true;
    is_in_place &= at == offset_of(source, position_of(shape, n));
  }
  for (uint64_t n = 0; n < count_of(shape); n++) {
    size_t at = offset_of(source, position_of(shape, n));
    for (size_t i = 0; i < galvan_scalar_size(source->scalar); i++) meets |= is_written[at + i];
  }
  return repeats || (meets && !is_in_place);
}

CASE(a_copy_is_refused_exactly_when_it_clashes) {
  galvan_range_t memory = galvan_whole(new_buffer(the.device, BYTES, NULL));
  size_t refusals = 0;
  for (int run = 0; run < 2000; run++) {
    shape_t shape = {pick(4), {1 + pick(3), 1 + pick(3), 1 + pick(3)}};
    galvan_tensor_t source = pick_tensor(memory, pick(2) ? INT32 : GALVAN_SCALAR_INT16, shape);
    galvan_tensor_t target = pick_tensor(memory, INT32, shape);
    if (run % 50 == 0) source = target;
    galvan_command_buffer_t* commands = new_commands(the.device);
    bool is_refused = clashes(&source, &target, shape);
    assert_error(galvan_ops_copy(ops, commands, &source, &target), is_refused ? invalid : GALVAN_OK,
                 is_refused ? "overlaps" : "");
    assert_int_equal(galvan_command_buffer_count(commands), !is_refused);
    refusals += is_refused;
    release_now(commands);
  }
  assert_in_range(refusals, 200, 1800);
}

// A block of a matrix of 8 by 8.
static galvan_tensor_t block(galvan_range_t range, uint64_t row, uint64_t column) {
  return (galvan_tensor_t){range, FLOAT, 2, {4, 4}, {8, 1}, 8 * row + column};
}

CASE(a_product_can_write_another_block_but_not_a_factor) {
  galvan_range_t memory = galvan_whole(new_words(64, 0, 0));
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_tensor_t a = block(memory, 4, 0);
  galvan_tensor_t b = block(memory, 0, 4);
  galvan_tensor_t c = block(memory, 4, 4);
  galvan_tensor_t shifted = block(memory, 4, 3);
  assert_error(galvan_ops_matmul(ops, commands, 1, &a, &b, 0, &b), invalid, "'b' overlaps 'c'");
  assert_error(galvan_ops_matmul(ops, commands, 1, &a, &b, 0, &shifted), invalid, "'a' overlaps");
  assert_ok(galvan_ops_matmul(ops, commands, 1, &a, &b, 1, &c));
}

CASE(indexing_writes_neither_its_source_nor_its_indices) {
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_tensor_t x = galvan_tensor(galvan_whole(new_words(4, 0, 1)), INT32, 1, (uint64_t[]){4});
  galvan_tensor_t at = galvan_tensor(galvan_whole(new_words(4, 0, 1)), INT32, 1, (uint64_t[]){4});
  const galvan_tensor_t* indices[] = {&at};
  assert_error(galvan_ops_gather(ops, commands, &x, indices, 1, &x), invalid, "source overlaps");
  assert_error(galvan_ops_gather(ops, commands, &x, indices, 1, &at), invalid, "index array overl");
  assert_error(galvan_ops_index_put(ops, commands, &x, indices, 1, &x, true), invalid, "values ov");
  assert_error(galvan_ops_index_put(ops, commands, &at, indices, 1, &x, false), invalid, "index");
}

CASE(slots_are_checked_for_overlap_at_each_submission) {
  galvan_buffer_t* words = new_words(12, 0, 1);
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_tensor_t source =
      galvan_tensor(galvan_slot(0, 0, GALVAN_WHOLE), INT32, 1, (uint64_t[]){4});
  galvan_tensor_t target = galvan_tensor(galvan_range(words, 16, 16), INT32, 1, (uint64_t[]){4});
  galvan_tensor_t beside = source;
  beside.start = 1;
  assert_error(galvan_ops_copy(ops, commands, &source, &beside), invalid, "overlaps");
  assert_ok(galvan_ops_copy(ops, commands, &source, &target));
  for (uint64_t offset = 0; offset <= 32; offset += 4) {
    bool is_refused = offset % 16 != 0;
    assert_error(SUBMIT(the.queue, .commands = commands, BINDINGS(galvan_range(words, offset, 16))),
                 is_refused ? invalid : GALVAN_OK, is_refused ? "overlaps" : "");
  }
  assert_ok(galvan_queue_finish(the.queue, PATIENCE));
}

int run_aliasing_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(a_copy_is_refused_exactly_when_it_clashes),
      ENTRY(a_product_can_write_another_block_but_not_a_factor),
      ENTRY(indexing_writes_neither_its_source_nor_its_indices),
      ENTRY(slots_are_checked_for_overlap_at_each_submission),
  };
  return cmocka_run_group_tests_name("aliasing", cases, NULL, NULL);
}
