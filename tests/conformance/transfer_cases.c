// Fills, copies and updates. Each is checked against the same steps on the host, over a whole
// buffer, so that a byte touched outside the range shows.
#include <string.h>

#include "conformance/suite.h"

static const size_t offsets[] = {0, 1, 2, 3, 4, 7, 16, 255};
static const size_t lengths[] = {0, 1, 2, 3, 4, 5, 8, 15, 16, 17, 64, 1000, 4097};

enum { CELL = 20480, CELLS = COUNT(offsets) * COUNT(lengths), SIZE = CELL * CELLS };

static unsigned char* new_noise(size_t size, uint64_t seed) {
  unsigned char* bytes = new_memory(size);
  for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)random_below(&seed, 256);
  return bytes;
}

// Every pair of an offset and a length has a cell of the buffer to itself.
static size_t offset_of(size_t cell) { return cell * CELL + offsets[cell % COUNT(offsets)]; }
static size_t length_of(size_t cell) { return lengths[cell / COUNT(offsets)]; }

static void assert_holds(galvan_buffer_t* buffer, const void* expected) {
  size_t size = galvan_buffer_size(buffer);
  void* actual = new_memory(size);
  assert_ok(galvan_buffer_read(buffer, 0, actual, size));
  assert_true(memcmp(actual, expected, size) == 0);
}

CASE(fills_of_every_pattern_offset_and_length) {
  const unsigned char pattern[] = {0x11, 0x22, 0x33, 0x44};
  for (size_t width = 1; width <= 4; width *= 2) {
    unsigned char* model = new_noise(SIZE, width);
    galvan_buffer_t* buffer = new_buffer(the.device, SIZE, model);
    galvan_command_buffer_t* commands = new_commands(the.device);
    for (size_t cell = 0; cell < CELLS; cell++) {
      galvan_range_t range = galvan_range(buffer, offset_of(cell), length_of(cell) * width);
      assert_ok(galvan_command_buffer_fill(commands, range, pattern, width));
      for (size_t i = 0; i < range.length; i++) model[range.offset + i] = pattern[i % width];
    }
    run(commands);
    assert_holds(buffer, model);
  }
}

CASE(copies_of_every_offset_and_length) {
  unsigned char* source = new_noise(CELL, 1);
  unsigned char* model = new_noise(SIZE, 2);
  galvan_buffer_t* from = new_buffer(the.device, CELL, source);
  galvan_buffer_t* to = new_buffer(the.device, SIZE, model);
  galvan_command_buffer_t* commands = new_commands(the.device);
  for (size_t cell = 0; cell < CELLS; cell++) {
    size_t start = cell % 5;
    assert_ok(galvan_command_buffer_copy(commands, galvan_range(from, start, length_of(cell)),
                                         galvan_range(to, offset_of(cell), GALVAN_WHOLE)));
    memcpy(model + offset_of(cell), source + start, length_of(cell));
  }
  run(commands);
  assert_holds(to, model);
}

CASE(updates_of_every_offset_and_length_capture_their_source) {
  unsigned char* source = new_noise(CELL, 3);
  unsigned char* model = new_noise(SIZE, 4);
  galvan_buffer_t* buffer = new_buffer(the.device, SIZE, model);
  galvan_command_buffer_t* commands = new_commands(the.device);
  for (size_t cell = 0; cell < CELLS; cell++) {
    galvan_range_t range = galvan_range(buffer, offset_of(cell), GALVAN_WHOLE);
    assert_ok(galvan_command_buffer_update(commands, range, source + cell, length_of(cell)));
    memcpy(model + range.offset, source + cell, length_of(cell));
  }
  memset(source, 0, CELL);
  run(commands);
  assert_holds(buffer, model);
}

CASE(large_transfers_chain_in_recorded_order) {
  const size_t size = 6 << 20;
  unsigned char* model = new_noise(size, 5);
  galvan_buffer_t* a = new_buffer(the.device, size, NULL);
  galvan_buffer_t* b = new_buffer(the.device, size, NULL);
  galvan_command_buffer_t* commands = new_commands(the.device);
  assert_ok(galvan_command_buffer_update(commands, galvan_whole(a), model, size));
  assert_ok(galvan_command_buffer_fill(commands, galvan_range(a, 1, size / 2), "x", 1));
  assert_ok(galvan_command_buffer_copy(commands, galvan_whole(a), galvan_whole(b)));
  assert_ok(galvan_command_buffer_fill(commands, galvan_whole(a), "\0\0\0", 4));
  assert_ok(galvan_command_buffer_copy(commands, galvan_range(b, size - 9, 9), galvan_whole(b)));
  run(commands);
  memset(model + 1, 'x', size / 2);
  memcpy(model, model + size - 9, 9);
  assert_holds(b, model);
  assert_words(a, 0, 0);
}

CASE(an_empty_command_buffer_completes) {
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_semaphore_t* done = new_semaphore(0);
  assert_int_equal(galvan_command_buffer_count(commands), 0);
  assert_ok(SUBMIT(the.queue, .commands = commands, SIGNALS({done, 1})));
  assert_reaches(done, 1);
}

CASE(a_long_recording_spans_arena_blocks) {
  enum { WORDS = 2000 };
  galvan_device_t* device = new_device("arena_block_size=4096");
  galvan_buffer_t* buffer = new_buffer(device, sizeof(uint32_t) * WORDS, NULL);
  galvan_command_buffer_t* commands = new_commands(device);
  for (uint32_t i = 0; i < WORDS; i++) {
    assert_ok(galvan_command_buffer_fill(commands, galvan_range(buffer, sizeof i * i, 4), &i, 4));
  }
  assert_int_equal(galvan_command_buffer_count(commands), WORDS);
  run(commands);
  assert_words(buffer, 0, 1);
}

CASE(a_burst_of_submissions_keeps_its_order) {
  galvan_buffer_t* cell = new_words(1, 0, 0);
  galvan_buffer_t* log = new_words(200, 0, 0);
  for (uint32_t i = 0; i < 200; i++) {
    galvan_command_buffer_t* commands = new_fill(the.device, galvan_whole(cell), i + 1);
    galvan_range_t entry = galvan_range(log, sizeof i * i, 4);
    assert_ok(galvan_command_buffer_copy(commands, galvan_whole(cell), entry));
    assert_ok(SUBMIT(the.queue, .commands = commands));
    release_now(commands);
  }
  assert_words(log, 1, 1);
}

CASE(a_refused_transfer_leaves_the_list_as_it_was) {
  galvan_buffer_t* buffer = new_words(4, 0, 1);
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_range_t all = galvan_whole(buffer);
  const galvan_code_t invalid = GALVAN_INVALID_ARGUMENT;
  assert_error(galvan_command_buffer_fill(commands, all, "abc", 3), invalid, "1, 2 or 4");
  assert_error(galvan_command_buffer_fill(commands, galvan_range(buffer, 0, 6), "abc", 4), invalid,
               "no multiple of 4");
  assert_error(galvan_command_buffer_fill(commands, galvan_range(buffer, 12, 8), "a", 1),
               GALVAN_OUT_OF_RANGE, "8 bytes at offset 12");
  assert_error(galvan_command_buffer_fill(commands, galvan_whole(NULL), "a", 1), invalid,
               "has no buffer");
  assert_error(
      galvan_command_buffer_copy(commands, galvan_range(buffer, 0, 8), galvan_range(buffer, 7, 8)),
      invalid, "overlap");
  assert_error(galvan_command_buffer_copy(commands, all, galvan_whole(new_words(3, 0, 0))),
               GALVAN_OUT_OF_RANGE, "has 12 bytes but it needs 16");
  assert_error(galvan_command_buffer_update(commands, galvan_range(buffer, 0, 2), "abc", 3),
               GALVAN_OUT_OF_RANGE, "needs 3");
  galvan_buffer_t* foreign = new_buffer(new_device(NULL), 16, NULL);
  assert_error(galvan_command_buffer_copy(commands, galvan_whole(foreign), all), invalid,
               "another device");
  assert_int_equal(galvan_command_buffer_count(commands), 0);
  run(commands);
  assert_words(buffer, 0, 1);
  assert_error(galvan_command_buffer_fill(commands, all, "a", 1), GALVAN_FAILED_PRECONDITION,
               "ended its recording");
}

int run_transfer_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(fills_of_every_pattern_offset_and_length),
      ENTRY(copies_of_every_offset_and_length),
      ENTRY(updates_of_every_offset_and_length_capture_their_source),
      ENTRY(large_transfers_chain_in_recorded_order),
      ENTRY(an_empty_command_buffer_completes),
      ENTRY(a_long_recording_spans_arena_blocks),
      ENTRY(a_burst_of_submissions_keeps_its_order),
      ENTRY(a_refused_transfer_leaves_the_list_as_it_was),
  };
  return cmocka_run_group_tests_name("transfer", cases, NULL, NULL);
}
