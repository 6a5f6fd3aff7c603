// The caching allocator, and allocation in queue order.
#include "conformance/suite.h"

#define MEGABYTE (UINT64_C(1) << 20)

static galvan_buffer_t* new_transient(galvan_queue_t* queue, uint64_t size,
                                      const galvan_order_t* order) {
  galvan_buffer_t* buffer = NULL;
  assert_ok(galvan_queue_allocate(queue, size, order, &buffer));
  return keep_buffer(buffer);
}

CASE(released_memory_is_reused_until_it_is_trimmed) {
  galvan_device_t* device = new_device(NULL);
  galvan_buffer_t* buffer = new_buffer(device, MEGABYTE, NULL);
  uint64_t held = statistics_of(device).used_bytes;
  assert_in_range(held, MEGABYTE + 1, MEGABYTE * 5 / 4);
  release_now(buffer);
  assert_int_equal(statistics_of(device).used_bytes, 0);
  assert_int_equal(statistics_of(device).cached_bytes, held);

  release_now(new_buffer(device, MEGABYTE + 100, NULL));
  galvan_device_trim(device);
  galvan_memory_statistics_t statistics = statistics_of(device);
  assert_int_equal(statistics.allocation_count, 2);
  assert_int_equal(statistics.reuse_count, 1);
  assert_int_equal(statistics.cached_bytes, 0);
  assert_int_equal(statistics.peak_bytes, held);
}

CASE(ever_growing_sizes_do_not_fill_the_cache) {
  galvan_device_t* device = new_device(NULL);
  for (uint64_t size = 8 * MEGABYTE; size <= 40 * MEGABYTE; size += 2 * MEGABYTE) {
    release_now(new_buffer(device, size, NULL));
  }
  assert_true(statistics_of(device).peak_bytes < 160 * MEGABYTE);
}

CASE(the_budget_bounds_used_and_cached_memory_together) {
  galvan_device_t* device = new_device("memory_budget=4194304");
  galvan_buffer_t* first = new_buffer(device, 3 * MEGABYTE, NULL);
  galvan_buffer_t* second = NULL;
  assert_error(galvan_buffer_create(device, 2 * MEGABYTE, NULL, &second), GALVAN_RESOURCE_EXHAUSTED,
               "memory_budget of 4194304");
  assert_error(galvan_queue_allocate(galvan_device_queue(device), 2 * MEGABYTE, NULL, &second),
               GALVAN_RESOURCE_EXHAUSTED, "memory_budget");
  release_now(first);
  release_now(new_buffer(device, 2 * MEGABYTE, NULL));
  new_buffer(device, 4 * MEGABYTE - 4096, NULL);
  assert_int_equal(statistics_of(device).peak_bytes, 4 * MEGABYTE);
}

CASE(an_allocation_waits_for_memory_that_running_work_will_release) {
  galvan_device_t* device = new_device("memory_budget=4194304");
  galvan_command_buffer_t* commands = new_fill(device, galvan_slot(0, 0, GALVAN_WHOLE), 1);
  for (int i = 0; i < 10; i++) {
    galvan_buffer_t* buffer = new_buffer(device, 3 * MEGABYTE, NULL);
    assert_ok(
        SUBMIT(galvan_device_queue(device), .commands = commands, BINDINGS(galvan_whole(buffer))));
    release_now(buffer);
  }
}

CASE(a_transient_can_be_recorded_before_its_allocation_is_due) {
  galvan_semaphore_t* line = new_semaphore(0);
  galvan_buffer_t* result = new_words(8, 0, 0);
  galvan_buffer_t* transient =
      new_transient(the.queue, 32, ORDER(WAITS({line, 1}), SIGNALS({line, 2})));
  assert_int_equal(galvan_buffer_size(transient), 32);
  galvan_range_t fixed = galvan_whole(transient);
  galvan_range_t slot = galvan_slot(0, 0, GALVAN_WHOLE);
  galvan_command_buffer_t* commands = new_fill(the.device, fixed, 4);
  assert_ok(galvan_command_buffer_update(commands, fixed, (uint32_t[]){4}, 4));
  assert_ok(galvan_command_buffer_dispatch(commands, AFFINE(8, slot, fixed, 2, 1)));
  assert_ok(galvan_command_buffer_copy(commands, slot, galvan_whole(result)));
  assert_ok(SUBMIT(new_queue(the.device), WAITS({line, 2}), .commands = commands, BINDINGS(fixed),
                   SIGNALS({line, 3})));
  assert_ok(galvan_queue_free(the.queue, transient, ORDER(WAITS({line, 3}), SIGNALS({line, 4}))));
  assert_stays_below(line, 2);
  assert_ok(galvan_semaphore_signal(line, 1));
  assert_reaches(line, 4);
  assert_words(result, 9, 0);
}

CASE(a_pipeline_of_transients_shares_one_block_before_any_of_it_runs) {
  galvan_device_t* device = new_device("memory_budget=2000000");
  galvan_queue_t* queue = galvan_device_queue(device);
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_buffer_t* log = new_buffer(device, 80, NULL);
  assert_ok(SUBMIT(queue, WAITS({gate, 1})));
  for (uint32_t i = 0; i < 20; i++) {
    galvan_buffer_t* transient = new_transient(queue, MEGABYTE, NULL);
    galvan_command_buffer_t* commands = new_fill(device, galvan_whole(transient), i);
    assert_ok(galvan_command_buffer_copy(commands, galvan_range(transient, 400, 4),
                                         galvan_range(log, sizeof i * i, 4)));
    assert_ok(SUBMIT(queue, .commands = commands));
    assert_ok(galvan_queue_free(queue, transient, NULL));
  }
  assert_int_equal(statistics_of(device).reuse_count, 19);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_words(log, 0, 1);
  assert_true(statistics_of(device).used_bytes < MEGABYTE);
}

CASE(another_queue_does_not_get_a_block_that_is_still_in_use) {
  galvan_device_t* device = new_device(NULL);
  galvan_queue_t* parked = new_queue(device);
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_buffer_t* first = new_transient(parked, MEGABYTE, ORDER(WAITS({gate, 1})));
  assert_ok(galvan_queue_free(parked, first, NULL));
  release_now(first);
  release_now(new_transient(parked, MEGABYTE, NULL));
  new_transient(galvan_device_queue(device), MEGABYTE, NULL);
  new_buffer(device, MEGABYTE, NULL);
  assert_int_equal(statistics_of(device).reuse_count, 1);
  assert_ok(galvan_semaphore_signal(gate, 1));
}

CASE(a_freed_buffer_fails_whatever_uses_it) {
  galvan_buffer_t* buffer = new_transient(the.queue, 16, NULL);
  galvan_range_t all = galvan_whole(buffer);
  galvan_command_buffer_t* fixed = new_fill(the.device, all, 1);
  galvan_command_buffer_t* slotted = new_fill(the.device, galvan_slot(0, 0, 4), 1);
  const galvan_code_t code = GALVAN_FAILED_PRECONDITION;
  uint32_t word = 0;
  run(fixed);
  assert_ok(galvan_queue_free(the.queue, buffer, NULL));
  assert_error(galvan_queue_free(the.queue, buffer, NULL), code, "already been freed");
  assert_ok(SUBMIT(the.queue, .commands = fixed));
  assert_error(galvan_queue_finish(the.queue, PATIENCE), code, "after galvan_queue_free");
  assert_ok(SUBMIT(the.queue, .commands = slotted, BINDINGS(all)));
  assert_error(galvan_queue_finish(the.queue, PATIENCE), code, "after galvan_queue_free");
  assert_ok(galvan_queue_dispatch(the.queue, AFFINE(4, all, all, 1, 1)));
  assert_error(galvan_queue_finish(the.queue, PATIENCE), code, "after galvan_queue_free");
  assert_error(galvan_buffer_read(buffer, 0, &word, 4), code, "after galvan_queue_free");
  assert_null(galvan_buffer_contents(buffer));
}

CASE(a_failed_wait_keeps_the_memory) {
  galvan_buffer_t* buffer = new_words(4, 5, 1);
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(galvan_queue_free(the.queue, buffer, ORDER(WAITS({gate, 1}), SIGNALS({done, 1}))));
  galvan_semaphore_fail(gate, fail_call(NULL));
  assert_error(galvan_semaphore_wait(done, 1, PATIENCE), GALVAN_IO_ERROR, "injected");
  assert_words(buffer, 5, 1);
  assert_ok(galvan_queue_free(the.queue, buffer, NULL));
}

CASE(only_the_devices_own_allocations_can_be_freed) {
  galvan_buffer_t* wrapped = NULL;
  assert_ok(galvan_buffer_wrap(the.device, new_memory(1 << 16), 1 << 16, NULL, &wrapped));
  assert_error(galvan_queue_free(the.queue, keep_buffer(wrapped), NULL), GALVAN_INVALID_ARGUMENT,
               "release it");
  assert_error(galvan_queue_free(the.queue, new_buffer(new_device(NULL), 4, NULL), NULL),
               GALVAN_INVALID_ARGUMENT, "another device");
}

int run_allocation_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(released_memory_is_reused_until_it_is_trimmed),
      ENTRY(ever_growing_sizes_do_not_fill_the_cache),
      ENTRY(the_budget_bounds_used_and_cached_memory_together),
      ENTRY(an_allocation_waits_for_memory_that_running_work_will_release),
      ENTRY(a_transient_can_be_recorded_before_its_allocation_is_due),
      ENTRY(a_pipeline_of_transients_shares_one_block_before_any_of_it_runs),
      ENTRY(another_queue_does_not_get_a_block_that_is_still_in_use),
      ENTRY(a_freed_buffer_fails_whatever_uses_it),
      ENTRY(a_failed_wait_keeps_the_memory),
      ENTRY(only_the_devices_own_allocations_can_be_freed),
  };
  return cmocka_run_group_tests_name("allocation", cases, NULL, NULL);
}
