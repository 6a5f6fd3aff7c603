// Making buffers, and reaching them from the host.
#include "conformance/suite.h"

enum { PAGES = 1 << 16 };  // A whole number of pages everywhere.

static galvan_buffer_t* new_stored(galvan_storage_t storage, uint64_t size) {
  galvan_buffer_t* buffer = NULL;
  assert_ok(galvan_buffer_create(
      the.device, size, GALVAN_OPTIONS(galvan_buffer_options_t, .storage = storage), &buffer));
  return keep_buffer(buffer);
}

CASE(every_storage_round_trips_ranges) {
  for (int storage = GALVAN_STORAGE_DEVICE; storage <= GALVAN_STORAGE_MANAGED; storage++) {
    galvan_buffer_t* buffer = new_stored((galvan_storage_t)storage, 13);
    char text[14] = "";
    assert_int_equal(galvan_buffer_size(buffer), 13);
    assert_ptr_equal(galvan_buffer_device(buffer), the.device);
    assert_ok(galvan_buffer_write(buffer, 0, "abcdefghijklm", 13));
    assert_ok(galvan_buffer_write(buffer, 3, "XYZ", 3));
    assert_ok(galvan_buffer_write(buffer, 13, NULL, 0));
    assert_ok(galvan_buffer_read(buffer, 0, text, 13));
    assert_string_equal(text, "abcXYZghijklm");
    assert_ok(galvan_buffer_read(buffer, 5, text, 2));
    assert_string_equal(text, "ZgcXYZghijklm");
  }
}

CASE(host_and_kernels_share_mapped_memory) {
  for (int storage = GALVAN_STORAGE_SHARED; storage <= GALVAN_STORAGE_MANAGED; storage++) {
    galvan_buffer_t* buffer = new_stored((galvan_storage_t)storage, 32);
    uint32_t* words = galvan_buffer_contents(buffer);
    assert_non_null(words);
    assert_int_equal((uintptr_t)words % 256, 0);
    for (uint32_t i = 0; i < 8; i++) words[i] = i;
    galvan_range_t all = galvan_whole(buffer);
    assert_ok(galvan_queue_dispatch(the.queue, AFFINE(8, all, all, 3, 1)));
    assert_ok(galvan_queue_finish(the.queue, PATIENCE));
    for (uint32_t i = 0; i < 8; i++) assert_int_equal(words[i], 3 * i + 1);
  }
}

CASE(large_transfers_round_trip) {
  galvan_buffer_t* buffer = new_words(5 << 20, 7, 3);
  assert_words(buffer, 7, 3);
}

CASE(an_empty_buffer_is_legal) {
  galvan_buffer_t* wrapped = NULL;
  assert_ok(galvan_buffer_wrap(the.device, NULL, 0, NULL, &wrapped));
  galvan_buffer_t* buffers[] = {new_buffer(the.device, 0, NULL), keep_buffer(wrapped)};
  for (size_t i = 0; i < COUNT(buffers); i++) {
    assert_int_equal(galvan_buffer_size(buffers[i]), 0);
    assert_ok(galvan_buffer_read(buffers[i], 0, NULL, 0));
    run(new_fill(the.device, galvan_whole(buffers[i]), 1));
  }
}

CASE(wrapped_memory_is_used_in_place_and_released_after_its_work) {
  static atomic_int releases;
  uint32_t* words = new_memory(PAGES);
  galvan_buffer_t* buffer = NULL;
  galvan_semaphore_t* gate = new_semaphore(0);
  assert_ok(galvan_buffer_wrap(
      the.device, words, PAGES,
      GALVAN_OPTIONS(galvan_buffer_options_t, .release = count_release, .user_data = &releases),
      &buffer));
  assert_ptr_equal(galvan_buffer_contents(buffer), words);
  words[5] = 20;
  galvan_range_t all = galvan_whole(buffer);
  assert_ok(SUBMIT(the.queue, WAITS({gate, 1}), .dispatch = AFFINE(8, all, all, 2, 2)));
  galvan_buffer_release(buffer);
  assert_int_equal(releases, 0);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_ok(galvan_queue_finish(the.queue, PATIENCE));
  assert_int_equal(releases, 1);
  assert_int_equal(words[5], 42);

  assert_ok(galvan_buffer_wrap(the.device, words, PAGES, NULL, &buffer));
  galvan_buffer_release(buffer);
  assert_int_equal(words[5], 42);
}

CASE(bad_sizes_and_ranges_are_refused) {
  galvan_buffer_t* buffer = new_words(4, 0, 1);
  galvan_buffer_t* made = buffer;
  char data[32];
  assert_error(galvan_buffer_read(buffer, 8, data, 9), GALVAN_OUT_OF_RANGE, "9 bytes at offset 8");
  assert_error(galvan_buffer_read(buffer, 17, data, 0), GALVAN_OUT_OF_RANGE, "offset 17");
  assert_error(galvan_buffer_read(buffer, 0, data, GALVAN_WHOLE), GALVAN_OUT_OF_RANGE, "size");
  assert_error(galvan_buffer_write(buffer, UINT64_MAX - 1, "abc", 3), GALVAN_OUT_OF_RANGE, "");
  assert_error(galvan_buffer_write(buffer, 0, NULL, 4), GALVAN_INVALID_ARGUMENT, "'data' is NULL");
  assert_error(galvan_buffer_create(the.device, UINT64_MAX, NULL, &made), GALVAN_RESOURCE_EXHAUSTED,
               "exceeds the limit");
  assert_null(made);
  assert_error(galvan_buffer_create(the.device, 4,
                                    GALVAN_OPTIONS(galvan_buffer_options_t, .storage = 9), &made),
               GALVAN_INVALID_ARGUMENT, "storage");
  assert_error(galvan_buffer_wrap(the.device, NULL, 4, NULL, &made), GALVAN_INVALID_ARGUMENT,
               "data");
  galvan_native_t stream = {GALVAN_NATIVE_CUDA_STREAM, data};
  assert_error(galvan_buffer_import(the.device, stream, 4, NULL, &made), GALVAN_INVALID_ARGUMENT,
               "can become a buffer");
}

CASE(a_read_only_buffer_is_read_but_not_written) {
  galvan_buffer_t* buffer = NULL;
  const uint32_t words[] = {1, 2, 3, 4};
  assert_ok(galvan_buffer_create(
      the.device, sizeof words,
      GALVAN_OPTIONS(galvan_buffer_options_t, .contents = words, .read_only = true), &buffer));
  galvan_range_t fixed = galvan_whole(keep_buffer(buffer));
  galvan_range_t other = galvan_whole(new_words(4, 0, 0));
  galvan_command_buffer_t* commands = new_commands(the.device);
  const galvan_code_t code = GALVAN_INVALID_ARGUMENT;
  assert_error(galvan_buffer_write(buffer, 0, words, 4), code, "read-only");
  assert_error(galvan_command_buffer_fill(commands, fixed, words, 4), code, "read-only");
  assert_error(galvan_command_buffer_copy(commands, other, fixed), code, "read-only");
  assert_error(galvan_command_buffer_update(commands, fixed, words, 4), code, "read-only");
  assert_error(galvan_command_buffer_dispatch(commands, AFFINE(4, other, fixed, 1, 0)), code,
               "argument 'y' is written, but its buffer is read-only");
  assert_error(
      SUBMIT(the.queue, .commands = new_fill(the.device, galvan_slot(0, 0, 4), 0), BINDINGS(fixed)),
      code, "(slot 0) is written");
  assert_ok(galvan_queue_dispatch(the.queue, AFFINE(4, fixed, other, 2, 0)));
  assert_words(other.buffer, 2, 2);
}

CASE(small_over_reads_are_harmless) {
  galvan_buffer_t* x = new_words(1, 5, 0);
  galvan_buffer_t* y = new_words(1024, 1, 0);
  assert_ok(galvan_queue_dispatch(the.queue, AFFINE(1024, galvan_whole(x), galvan_whole(y), 0, 9)));
  assert_words(y, 9, 0);
}

int run_buffer_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(every_storage_round_trips_ranges),
      ENTRY(host_and_kernels_share_mapped_memory),
      ENTRY(large_transfers_round_trip),
      ENTRY(an_empty_buffer_is_legal),
      ENTRY(wrapped_memory_is_used_in_place_and_released_after_its_work),
      ENTRY(bad_sizes_and_ranges_are_refused),
      ENTRY(a_read_only_buffer_is_read_but_not_written),
      ENTRY(small_over_reads_are_harmless),
  };
  return cmocka_run_group_tests_name("buffer", cases, NULL, NULL);
}
