// Dispatches that must be refused, each with a message that names the thing and the limit.
#include "conformance/suite.h"

// A valid dispatch of `affine`, for a case to spoil.
typedef struct sample_t {
  galvan_argument_t arguments[4];
  galvan_dispatch_t dispatch;
} sample_t;

enum { X, Y, LINE, EXTRA };

static sample_t* new_sample(void) {
  static const uint32_t line[] = {1, 1};
  sample_t* sample = new_memory(sizeof *sample);
  sample->arguments[X] = galvan_buffer_argument("x", new_words(8, 0, 0));
  sample->arguments[Y] = galvan_buffer_argument("y", new_words(8, 0, 0));
  sample->arguments[LINE] = galvan_bytes_argument("line", line, sizeof line);
  sample->dispatch = *DISPATCH(.kernel = the_kernel("affine"), .arguments = sample->arguments,
                               .argument_count = 3, .grid = galvan_threads(4, 1, 1));
  return sample;
}

#define assert_refused(dispatch, code, text) check_refused(dispatch, code, text, __LINE__)

static void check_refused(const galvan_dispatch_t* dispatch, galvan_code_t code, const char* text,
                          int line) {
  galvan_command_buffer_t* commands = new_commands(the.device);
  check_status(galvan_queue_dispatch(the.queue, dispatch), code, text, __FILE__, line);
  check_status(galvan_command_buffer_dispatch(commands, dispatch), code, text, __FILE__, line);
  assert_int_equal(galvan_command_buffer_count(commands), 0);
}

static const galvan_dispatch_t* with(int position, galvan_argument_t argument) {
  sample_t* sample = new_sample();
  sample->arguments[position] = argument;
  sample->dispatch.argument_count += position == EXTRA;
  return &sample->dispatch;
}

static const galvan_dispatch_t* over(galvan_grid_t grid, uint32_t x, uint32_t y, uint32_t z) {
  sample_t* sample = new_sample();
  sample->dispatch.grid = grid;
  sample->dispatch.group_size = (galvan_size_t){x, y, z};
  return &sample->dispatch;
}

static const galvan_code_t invalid = GALVAN_INVALID_ARGUMENT;

CASE(missing_repeated_and_unknown_arguments) {
  galvan_argument_t some = galvan_buffer_argument("x", new_words(8, 0, 0));
  assert_refused(with(Y, galvan_argument_at(9, some)), invalid,
                 "kernel 'affine': argument 'y' ('device uint*', buffer 1) is missing");
  assert_refused(with(EXTRA, some), invalid, "argument 'x' is given twice");
  assert_refused(with(EXTRA, galvan_argument_at(1, some)), invalid, "argument 'y' is given twice");
  assert_refused(with(LINE, galvan_bytes_argument("lien", "12345678", 8)), GALVAN_NOT_FOUND,
                 "no parameter named 'lien'; did you mean 'line'?");
  assert_refused(with(X, galvan_buffer_argument("x", NULL)), invalid, "'x' has no buffer");
  assert_refused(DISPATCH(.grid = galvan_threads(1, 1, 1)), invalid, "no kernel");
  assert_refused(DISPATCH(.kernel = the_kernel("affine"), .argument_count = 3), invalid, "NULL");
}

static const galvan_dispatch_t* with_number(const char* kernel, const void* bytes, size_t size) {
  static const char source[] =
      "kernel void real(constant float& a) {}\n"
      "kernel void pair(constant int2& a) {}\n"
      "kernel void whole(constant int& a) {}\n";
  galvan_library_t* library = NULL;
  sample_t* sample = new_sample();
  assert_ok(galvan_library_create(the.device, source, GALVAN_TEXT, NULL, &library));
  assert_ok(galvan_kernel_create(keep_library(library), kernel, NULL, &sample->dispatch.kernel));
  keep_kernel(sample->dispatch.kernel);
  sample->arguments[0] = galvan_bytes_argument("a", bytes, size);
  sample->dispatch.argument_count = 1;
  return &sample->dispatch;
}

CASE(numbers_of_a_wider_type) {
  assert_refused(
      with_number("real", &(double){2}, 8), invalid,
      "argument 'a' has 8 bytes but 'constant float&' has 4; convert the value to float");
  assert_refused(with_number("real", &(int64_t){2}, 8), invalid, "has 8 bytes");
  assert_refused(with_number("pair", (int64_t[]){1, 2}, 16), invalid, "has 16 bytes");
  assert_refused(with_number("whole", &(double){2}, 8), invalid, "has 8 bytes");
  assert_refused(with_number("whole", &(int64_t){INT64_C(1) << 32}, 8), invalid, "has 8 bytes");
  assert_refused(with_number("whole", &(int64_t){INT32_MIN - INT64_C(1)}, 8), invalid, "8 bytes");
  assert_ok(galvan_queue_dispatch(the.queue, with_number("whole", &(int64_t){-1}, 8)));
  assert_ok(galvan_queue_dispatch(the.queue, with_number("whole", &(uint64_t){UINT32_MAX}, 8)));
  assert_ok(galvan_queue_finish(the.queue, PATIENCE));
}

CASE(short_and_misaligned_arguments) {
  galvan_buffer_t* words = new_words(128, 0, 0);
  assert_refused(with(LINE, galvan_bytes_argument("line", "1234", 4)), GALVAN_OUT_OF_RANGE,
                 "argument 'line' has 4 bytes but 'constant Line&' needs 8");
  assert_refused(with(LINE, galvan_range_argument("line", galvan_range(words, 0, 0))),
                 GALVAN_OUT_OF_RANGE, "has 0 bytes");
  assert_refused(with(X, galvan_range_argument("x", galvan_range(words, 0, 3))),
                 GALVAN_OUT_OF_RANGE, "has 3 bytes");
  assert_refused(with(X, galvan_range_argument("x", galvan_range(words, 508, 8))),
                 GALVAN_OUT_OF_RANGE, "argument 'x': 8 bytes at offset 508");
  assert_refused(with(X, galvan_range_argument("x", galvan_range(words, 2, 16))), invalid,
                 "argument 'x' is misaligned at offset 2; its address must be a multiple of 4");
  const galvan_dispatch_t* shifted =
      with(LINE, galvan_range_argument("line", galvan_range(words, 4, 8)));
  if (the.limits->constant_offset_alignment > 4) {
    assert_refused(shifted, invalid, "a constant's offset");
  } else {
    assert_ok(galvan_queue_dispatch(the.queue, shifted));
  }
}

CASE(arguments_of_the_wrong_kind_type_or_device) {
  galvan_argument_t floats = galvan_buffer_argument("x", new_words(8, 0, 0));
  floats.scalar = GALVAN_SCALAR_FLOAT32;
  assert_refused(with(X, floats), invalid,
                 "argument 'x' is 'device const uint*' but the data holds float");
  floats.name = "line";
  assert_refused(with(LINE, floats), invalid, "holds float");
  assert_refused(with(Y, galvan_bytes_argument("y", "1234", 4)), invalid, "a buffer, not bytes");
  assert_refused(with(Y, galvan_threadgroup_argument("y", 16)), invalid, "give it a buffer");
  assert_refused(with(X, galvan_bytes_argument("x", NULL, 4)), invalid, "are NULL");
  size_t too_many = the.limits->max_inline_bytes + 4;
  assert_refused(with(X, galvan_bytes_argument("x", new_memory(too_many), too_many)),
                 GALVAN_OUT_OF_RANGE, "put it in a buffer");

  galvan_device_t* other = new_device(NULL);
  assert_refused(with(X, galvan_buffer_argument("x", new_buffer(other, 32, NULL))), invalid,
                 "argument 'x' is a buffer of another device");
  assert_error(galvan_queue_dispatch(galvan_device_queue(other), &new_sample()->dispatch), invalid,
               "made for another device");
}

CASE(arguments_that_no_function_makes) {
  galvan_argument_t odd = galvan_buffer_argument("x", new_words(8, 0, 0));
  odd.access = (galvan_access_t)4;
  assert_refused(with(X, odd), invalid, "unknown access 4");
  odd.access = GALVAN_ACCESS_READ;
  odd.range.slot = 1;
  assert_refused(with(X, odd), invalid, "both a buffer and a slot");
  odd.range = galvan_slot(1 << 16, 0, GALVAN_WHOLE);
  assert_refused(with(X, odd), GALVAN_OUT_OF_RANGE, "limit of 65536 slots");
  odd.kind = (galvan_argument_kind_t)99;
  assert_refused(with(X, odd), invalid, "unknown kind 99");
  assert_error(SUBMIT(the.queue, .binding_count = 2), invalid, "the table of 2 bindings is NULL");
}

CASE(grids_and_threadgroups_past_the_limits) {
  galvan_grid_t one = galvan_groups(1, 1, 1);
  galvan_buffer_t* counts = new_words(4, 1, 0);
  assert_refused(over(one, 64, 32, 1), GALVAN_OUT_OF_RANGE,
                 "kernel 'affine': a threadgroup of 2048 threads exceeds the limit of ");
  assert_refused(over(one, 1 << 16, 1 << 16, 1), GALVAN_OUT_OF_RANGE, "4294967296 threads");
  assert_refused(over(one, 4, 0, 0), invalid, "unused dimensions are 1");
  assert_refused(over(one, 0, 0, 0), invalid, "needs a threadgroup size");
  assert_refused(over((galvan_grid_t){0}, 1, 1, 1), invalid, "no grid");
  assert_refused(over(galvan_groups(1 << 30, 1, 1), 4, 1, 1), GALVAN_OUT_OF_RANGE, "one dimension");
  assert_refused(over(galvan_groups(1 << 30, 1 << 30, 1 << 30), 1, 1, 1), GALVAN_OUT_OF_RANGE,
                 "2^62");
  assert_refused(over(galvan_indirect(galvan_range(counts, 8, 8)), 1, 1, 1), GALVAN_OUT_OF_RANGE,
                 "the indirect grid has 8 bytes but it needs 12");
  assert_refused(over(galvan_indirect(galvan_range(counts, 2, 12)), 1, 1, 1), invalid,
                 "misaligned");
}

CASE(a_kernels_own_limits) {
  galvan_buffer_t* words = new_words(128, 0, 0);
  galvan_argument_t arguments[] = {galvan_buffer_argument("words", words),
                                   galvan_threadgroup_argument("scratch", 512)};
  galvan_dispatch_t* dispatch =
      DISPATCH(.kernel = the_kernel("reverse"), .arguments = arguments, .argument_count = 2,
               .grid = galvan_groups(1, 1, 1), .group_size = {128, 1, 1});
  assert_refused(dispatch, GALVAN_OUT_OF_RANGE, "exceeds this kernel's limit of 64");
  dispatch->group_size.x = 64;
  arguments[1].size = the.limits->max_threadgroup_memory - 256;
  assert_ok(galvan_queue_dispatch(the.queue, dispatch));
  arguments[1].size++;
  assert_refused(dispatch, GALVAN_OUT_OF_RANGE, "(256 of them in variables) exceed the limit");
  arguments[1].size = SIZE_MAX;
  assert_refused(dispatch, GALVAN_OUT_OF_RANGE, "exceed the limit");
  arguments[1] = galvan_buffer_argument("scratch", words);
  assert_refused(dispatch, invalid, "a size of threadgroup memory");
  dispatch->argument_count = 1;
  assert_refused(dispatch, invalid, "threadgroup 0) is missing");
}

CASE(slots_are_checked_at_each_submission) {
  galvan_buffer_t* words = new_words(16, 0, 0);
  galvan_range_t all = galvan_whole(words);
  galvan_command_buffer_t* commands = new_fill(the.device, all, 1);
  assert_ok(galvan_command_buffer_dispatch(
      commands, AFFINE(4, galvan_slot(0, 0, GALVAN_WHOLE), galvan_slot(1, 16, 16), 1, 0)));
  galvan_range_t foreign = galvan_whole(new_buffer(new_device(NULL), 64, NULL));
  const struct {
    galvan_range_t table[2];
    galvan_code_t code;
    const char* text;
  } tables[] = {
      {{all, {0}}, invalid, "argument 'y' (slot 1) is not bound"},
      {{all, galvan_range(words, 0, 28)}, GALVAN_OUT_OF_RANGE, "in command 1"},
      {{galvan_range(words, 1, 16), all}, invalid, "'x' (slot 0) is misaligned"},
      {{galvan_range(words, 0, 2), all}, GALVAN_OUT_OF_RANGE, "has 2 bytes"},
      {{galvan_range(words, 60, 8), all}, GALVAN_OUT_OF_RANGE, "in entry 0"},
      {{all, foreign}, invalid, "another device"},
      {{all, galvan_slot(0, 0, 64)}, invalid, "cannot itself be a slot"},
  };
  for (size_t i = 0; i < COUNT(tables); i++) {
    assert_error(
        SUBMIT(the.queue, .commands = commands, .bindings = tables[i].table, .binding_count = 2),
        tables[i].code, tables[i].text);
  }
  assert_error(SUBMIT(the.queue, .commands = commands), invalid, "table of 0 entries");
  assert_error(galvan_queue_dispatch(the.queue, AFFINE(4, galvan_slot(0, 0, 16), all, 1, 0)),
               invalid, "not bound");
  assert_words(words, 0, 0);
}

CASE(transfers_through_slots_are_checked_at_each_submission) {
  galvan_buffer_t* words = new_words(16, 0, 0);
  galvan_range_t first = galvan_slot(0, 0, GALVAN_WHOLE);
  galvan_command_buffer_t* copy = new_commands(the.device);
  assert_ok(galvan_command_buffer_copy(copy, first, galvan_slot(1, 0, GALVAN_WHOLE)));
  galvan_command_buffer_t* update = new_commands(the.device);
  assert_ok(galvan_command_buffer_update(update, first, "12345678", 8));
  galvan_range_t low = galvan_range(words, 0, 32);
  galvan_range_t six = galvan_range(words, 32, 6);
  assert_error(SUBMIT(the.queue, .commands = copy, BINDINGS(low, galvan_range(words, 31, 32))),
               invalid, "overlap");
  assert_error(SUBMIT(the.queue, .commands = copy, BINDINGS(low, six)), GALVAN_OUT_OF_RANGE,
               "cannot copy 32 bytes into 6");
  assert_error(SUBMIT(the.queue, .commands = update, BINDINGS(six)), GALVAN_OUT_OF_RANGE,
               "8 bytes");
  assert_error(SUBMIT(the.queue, .commands = new_fill(the.device, first, 1), BINDINGS(six)),
               invalid, "no multiple of 4");
}

int run_refusal_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(missing_repeated_and_unknown_arguments),
      ENTRY(numbers_of_a_wider_type),
      ENTRY(short_and_misaligned_arguments),
      ENTRY(arguments_of_the_wrong_kind_type_or_device),
      ENTRY(arguments_that_no_function_makes),
      ENTRY(grids_and_threadgroups_past_the_limits),
      ENTRY(a_kernels_own_limits),
      ENTRY(slots_are_checked_at_each_submission),
      ENTRY(transfers_through_slots_are_checked_at_each_submission),
  };
  return cmocka_run_group_tests_name("refusal", cases, NULL, NULL);
}
