// Submissions against timelines: order, parking, callbacks, failure and lifetimes.
#include "conformance/suite.h"

static galvan_status_t submit_step(galvan_queue_t* queue, galvan_timepoint_t wait,
                                   galvan_buffer_t* words, uint32_t digit,
                                   galvan_timepoint_t signal) {
  galvan_range_t all = galvan_whole(words);
  return SUBMIT(queue, WAITS(wait), .dispatch = AFFINE(4, all, all, 10, digit), SIGNALS(signal));
}

static galvan_timepoint_t at(galvan_semaphore_t* semaphore, uint64_t value) {
  return (galvan_timepoint_t){semaphore, value};
}

CASE(a_submission_without_work_waits_for_all_and_signals_all) {
  galvan_semaphore_t* a = new_semaphore(0);
  galvan_semaphore_t* b = new_semaphore(0);
  galvan_semaphore_t* c = new_semaphore(0);
  assert_ok(galvan_queue_submit(the.queue, NULL));
  assert_ok(SUBMIT(the.queue, WAITS({a, 1}, {b, 2}), SIGNALS({c, 5}, {a, 9})));
  assert_ok(galvan_semaphore_signal(a, 1));
  assert_ok(galvan_semaphore_signal(b, 1));
  assert_stays_below(c, 5);
  assert_error(galvan_queue_finish(the.queue, MOMENT), GALVAN_DEADLINE_EXCEEDED, "a semaphore");
  assert_ok(galvan_semaphore_signal(b, 3));
  assert_ok(galvan_semaphore_wait_all((galvan_timepoint_t[]){{c, 5}, {a, 9}}, 2, PATIENCE));
}

CASE(consumers_can_be_queued_before_their_producers) {
  galvan_buffer_t* words = new_words(4, 0, 0);
  galvan_semaphore_t* line = new_semaphore(0);
  for (uint32_t step = 4; step > 0; step--) {
    assert_ok(submit_step(new_queue(the.device), at(line, step), words, step, at(line, step + 1)));
  }
  assert_stays_below(line, 1);
  assert_ok(galvan_semaphore_signal(line, 1));
  assert_ok(galvan_semaphore_wait(line, 5, GALVAN_FOREVER));
  assert_words(words, 1234, 0);
}

static galvan_status_t dawdle(void* unused) {
  (void)unused;
  sleep_ns(10 * MOMENT);
  return NULL;
}

CASE(a_read_waits_for_other_queues_work_on_its_bytes) {
  galvan_buffer_t* words = new_words(4, 0, 0);
  galvan_semaphore_t* line = new_semaphore(0);
  galvan_queue_t* second = new_queue(the.device);
  assert_ok(SUBMIT(new_queue(the.device), .callback = {dawdle}, SIGNALS({line, 1})));
  assert_ok(submit_step(second, at(line, 1), words, 1, at(line, 2)));
  assert_ok(submit_step(second, at(line, 3), words, 2, at(line, 4)));  // It waits for the host.
  assert_words(words, 1, 0);
  assert_ok(galvan_semaphore_signal(line, 3));
  assert_words(words, 12, 0);
}

static galvan_status_t read_word(void* words) {
  return galvan_buffer_read(words, 0, &(uint32_t){0}, 4);
}

CASE(a_callback_can_read_what_later_work_of_its_queue_uses) {
  galvan_buffer_t* words = new_words(4, 0, 0);
  galvan_semaphore_t* line = new_semaphore(0);
  galvan_queue_t* queue = new_queue(the.device);
  assert_ok(SUBMIT(queue, WAITS({line, 1}), .callback = {read_word, NULL, words}));
  assert_ok(submit_step(queue, at(line, 1), words, 1, at(line, 2)));
  assert_ok(galvan_semaphore_signal(line, 1));
  assert_ok(galvan_queue_finish(queue, PATIENCE));
}

CASE(finishing_a_device_reports_the_failures_that_nothing_returned) {
  galvan_device_t* device = new_device(NULL);
  galvan_queue_t* released = new_queue(device);
  galvan_semaphore_t* ignored = new_semaphore(0);
  galvan_semaphore_t* heeded = new_semaphore(0);
  galvan_queue_t* queue = galvan_device_queue(device);
  assert_ok(SUBMIT(new_queue(device), WAITS({new_semaphore(0), 1})));
  assert_ok(SUBMIT(queue, .callback = {fail_call}, SIGNALS({heeded, 1})));
  assert_error(galvan_semaphore_wait(heeded, 1, PATIENCE), GALVAN_IO_ERROR, "injected");
  assert_ok(galvan_device_finish(device, PATIENCE));

  assert_ok(SUBMIT(queue, .callback = {fail_call}, SIGNALS({ignored, 1})));
  assert_ok(SUBMIT(released, .callback = {dawdle}));
  assert_ok(SUBMIT(released, .callback = {fail_call}));
  release_now(released);
  release_now(ignored);
  assert_error(galvan_device_finish(device, PATIENCE), GALVAN_IO_ERROR, "injected");
  assert_error(galvan_device_finish(device, 0), GALVAN_IO_ERROR, "injected");
  assert_ok(galvan_device_finish(device, PATIENCE));
}

CASE(a_chain_on_one_queue_runs_in_order) {
  galvan_buffer_t* words = new_words(4, 0, 0);
  galvan_semaphore_t* line = new_semaphore(0);
  for (uint32_t step = 0; step < 5; step++) {
    assert_ok(submit_step(the.queue, at(line, step), words, step + 1, at(line, step + 1)));
  }
  assert_words(words, 12345, 0);
}

CASE(one_jump_frees_the_queues_that_it_passes) {
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_semaphore_t* done[3];
  for (size_t i = 0; i < COUNT(done); i++) {
    done[i] = new_semaphore(0);
    assert_ok(submit_step(new_queue(the.device), at(gate, 10 * (i + 1)), new_words(4, 0, 0), 1,
                          at(done[i], 1)));
  }
  assert_ok(SUBMIT(the.queue, SIGNALS({gate, 25})));
  assert_reaches(done[0], 1);
  assert_reaches(done[1], 1);
  assert_stays_below(done[2], 1);
  assert_ok(galvan_semaphore_signal(gate, 30));
  assert_reaches(done[2], 1);
}

CASE(host_waits_mix_host_and_device_signals) {
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_timepoint_t points[] = {{new_semaphore(0), 1}, {new_semaphore(0), 1}};
  galvan_buffer_t* words = new_words(4, 0, 0);
  size_t index = 0;
  assert_ok(submit_step(the.queue, at(gate, 0), words, 1, points[1]));
  assert_ok(galvan_semaphore_wait_any(points, 2, GALVAN_FOREVER, &index));
  assert_int_equal(index, 1);

  points[1].value = 2;
  assert_ok(submit_step(the.queue, at(gate, 1), words, 2, points[1]));
  assert_ok(galvan_semaphore_signal(points[0].semaphore, 1));
  assert_ok(galvan_semaphore_wait_any(points, 2, GALVAN_FOREVER, &index));
  assert_int_equal(index, 0);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_ok(galvan_semaphore_wait_all(points, 2, GALVAN_FOREVER));
  assert_words(words, 12, 0);
}

CASE(parked_work_holds_up_its_own_queue_and_no_other) {
  galvan_queue_t* parked = new_queue(the.device);
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_semaphore_t* behind = new_semaphore(0);
  galvan_buffer_t* words = new_words(4, 0, 0);
  assert_ok(SUBMIT(parked, WAITS({gate, 1})));
  assert_ok(submit_step(parked, at(gate, 0), words, 2, at(behind, 1)));
  run(new_fill(the.device, galvan_whole(words), 1));
  assert_stays_below(behind, 1);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_reaches(behind, 1);
  assert_words(words, 12, 0);
}

CASE(a_semaphore_orders_work_across_devices) {
  galvan_device_t* other = new_device(NULL);
  galvan_buffer_t* words = new_buffer(other, 16, NULL);
  galvan_semaphore_t* line = new_semaphore(0);
  assert_ok(SUBMIT(galvan_device_queue(other), WAITS({line, 1}),
                   .commands = new_fill(other, galvan_whole(words), 8), SIGNALS({line, 2})));
  assert_ok(submit_step(the.queue, at(line, 0), new_words(4, 0, 0), 1, at(line, 1)));
  assert_words(words, 8, 0);
}

CASE(a_failure_reaches_every_dependent_and_nothing_else) {
  galvan_queue_t* other = new_queue(the.device);
  galvan_semaphore_t* source = new_semaphore(0);
  galvan_semaphore_t* middle = new_semaphore(0);
  galvan_semaphore_t* end = new_semaphore(0);
  galvan_semaphore_t* apart = new_semaphore(0);
  galvan_buffer_t* words = new_words(4, 0, 0);
  assert_ok(submit_step(other, at(middle, 1), words, 2, at(end, 1)));
  assert_ok(SUBMIT(the.queue, WAITS({new_semaphore(0), 1}, {source, 1}),
                   .commands = new_fill(the.device, galvan_whole(words), 1), SIGNALS({middle, 1})));
  assert_ok(submit_step(the.queue, at(apart, 0), words, 3, at(apart, 1)));
  galvan_semaphore_fail(source, fail_call(NULL));
  assert_error(galvan_semaphore_wait(end, 1, PATIENCE), GALVAN_IO_ERROR, "injected");
  assert_reaches(apart, 1);
  assert_words(words, 3, 0);
}

CASE(finish_reports_once_the_first_failure_that_nothing_carried) {
  galvan_semaphore_t* failed = new_semaphore(0);
  galvan_semaphore_fail(failed, galvan_status_create(GALVAN_INTERNAL, "later"));
  assert_ok(SUBMIT(the.queue, .callback = {fail_call}));
  assert_ok(SUBMIT(the.queue, WAITS({failed, 1})));
  assert_error(galvan_queue_finish(the.queue, PATIENCE), GALVAN_IO_ERROR, "injected");
  assert_ok(galvan_queue_finish(the.queue, PATIENCE));
}

CASE(a_bad_submission_queues_and_signals_nothing) {
  static atomic_int calls;
  galvan_semaphore_t* done = new_semaphore(1);
  galvan_range_t all = galvan_whole(new_words(4, 0, 0));
  galvan_callback_t callback = {count_call, count_release, &calls};
  assert_error(SUBMIT(the.queue, .callback = callback, SIGNALS({done, 2}, {done, 1})),
               GALVAN_FAILED_PRECONDITION, "already at 1");
  assert_error(SUBMIT(the.queue, WAITS({NULL, 1}), SIGNALS({done, 2})), GALVAN_INVALID_ARGUMENT,
               "wait 0 has no semaphore");
  assert_error(SUBMIT(the.queue, .commands = new_commands(the.device),
                      .dispatch = AFFINE(4, all, all, 1, 1), SIGNALS({done, 2})),
               GALVAN_INVALID_ARGUMENT, "not both");
  assert_error(SUBMIT(the.queue, .commands = new_commands(new_device(NULL))),
               GALVAN_INVALID_ARGUMENT, "another device");
  assert_stays_below(done, 2);
  assert_int_equal(calls, 0);
}

CASE(callbacks_and_dependents_run_though_nobody_waits) {
  static atomic_int calls;
  galvan_semaphore_t* line = new_semaphore(0);
  assert_ok(
      SUBMIT(new_queue(the.device), WAITS({line, 2}), .callback = {count_call, NULL, &calls}));
  assert_ok(submit_step(the.queue, at(line, 1), new_words(4, 0, 0), 1, at(line, 2)));
  sleep_ns(MOMENT);
  assert_int_equal(calls, 0);
  assert_ok(galvan_semaphore_signal(line, 1));
  await_count(&calls, 1);
}

static galvan_status_t append_digit(void* pointer) {
  sleep_ns(MOMENT);
  for (uint32_t* word = pointer; word < (uint32_t*)pointer + 4; word++) *word = *word * 10 + 2;
  return NULL;
}

CASE(a_callback_runs_between_its_work_and_the_next) {
  galvan_buffer_t* words = NULL;
  assert_ok(galvan_buffer_create(
      the.device, 16, GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED),
      &words));
  galvan_range_t all = galvan_whole(keep_buffer(words));
  assert_ok(SUBMIT(the.queue, .commands = new_fill(the.device, all, 1),
                   .callback = {append_digit, NULL, galvan_buffer_contents(words)}));
  assert_ok(galvan_queue_dispatch(the.queue, AFFINE(4, all, all, 10, 3)));
  assert_words(words, 123, 0);
}

CASE(a_failed_callback_fails_its_signals_and_skips_dependent_callbacks) {
  static atomic_int releases;
  galvan_semaphore_t* first = new_semaphore(0);
  galvan_semaphore_t* second = new_semaphore(0);
  assert_ok(SUBMIT(the.queue, .callback = {fail_call}, SIGNALS({first, 1})));
  assert_ok(SUBMIT(the.queue, WAITS({first, 1}), .callback = {count_call, count_release, &releases},
                   SIGNALS({second, 1})));
  assert_error(galvan_semaphore_wait(second, 1, GALVAN_FOREVER), GALVAN_IO_ERROR, "injected");
  assert_int_equal(releases, 1);
}

static galvan_status_t submit_more(void* semaphore) {
  return SUBMIT(the.queue, SIGNALS({semaphore, 1}));
}

static galvan_status_t finish_own_queue(void* queue) {
  return galvan_queue_finish(queue, GALVAN_FOREVER);
}

CASE(a_callback_can_submit_to_its_queue_but_not_wait_for_it) {
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(SUBMIT(the.queue, .callback = {submit_more, NULL, done}));
  assert_reaches(done, 1);
  assert_ok(SUBMIT(the.queue, .callback = {finish_own_queue, NULL, the.queue}));
  assert_error(galvan_queue_finish(the.queue, PATIENCE), GALVAN_FAILED_PRECONDITION, "own queue");
}

CASE(parked_work_outlives_everything_that_the_caller_held) {
  galvan_device_t* device = new_device(NULL);
  galvan_queue_t* queue = new_queue(device);
  galvan_buffer_t* words = new_buffer(device, 16, NULL);
  galvan_command_buffer_t* commands = new_fill(device, galvan_slot(0, 0, GALVAN_WHOLE), 1);
  galvan_semaphore_t* line = new_semaphore(0);
  assert_ok(SUBMIT(queue, WAITS({line, 1}), .commands = commands, BINDINGS(galvan_whole(words)),
                   SIGNALS({line, 2})));
  void* held[] = {device, queue, words, commands};
  for (size_t i = 0; i < COUNT(held); i++) release_now(held[i]);
  assert_ok(galvan_semaphore_signal(line, 1));
  assert_ok(galvan_semaphore_wait(line, 2, GALVAN_FOREVER));
}

CASE(work_is_cancelled_when_nothing_can_signal_its_wait) {
  galvan_semaphore_t* forgotten = new_semaphore(0);
  assert_ok(SUBMIT(the.queue, WAITS({forgotten, 1})));
  release_now(forgotten);
  assert_error(galvan_queue_finish(the.queue, PATIENCE), GALVAN_CANCELLED, "was released");

  galvan_semaphore_t* circular = new_semaphore(0);
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(SUBMIT(the.queue, WAITS({circular, 1}), SIGNALS({circular, 2}, {done, 1})));
  release_now(circular);
  assert_error(galvan_semaphore_wait(done, 1, PATIENCE), GALVAN_CANCELLED, "was released");
}

CASE(a_released_semaphore_still_carries_a_promised_signal) {
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_semaphore_t* link = new_semaphore(0);
  assert_ok(SUBMIT(the.queue, WAITS({link, 1})));
  assert_ok(SUBMIT(new_queue(the.device), WAITS({gate, 1}), SIGNALS({link, 1})));
  release_now(link);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_ok(galvan_queue_finish(the.queue, PATIENCE));
}

int run_queue_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(a_submission_without_work_waits_for_all_and_signals_all),
      ENTRY(consumers_can_be_queued_before_their_producers),
      ENTRY(a_read_waits_for_other_queues_work_on_its_bytes),
      ENTRY(a_callback_can_read_what_later_work_of_its_queue_uses),
      ENTRY(finishing_a_device_reports_the_failures_that_nothing_returned),
      ENTRY(a_chain_on_one_queue_runs_in_order),
      ENTRY(one_jump_frees_the_queues_that_it_passes),
      ENTRY(host_waits_mix_host_and_device_signals),
      ENTRY(parked_work_holds_up_its_own_queue_and_no_other),
      ENTRY(a_semaphore_orders_work_across_devices),
      ENTRY(a_failure_reaches_every_dependent_and_nothing_else),
      ENTRY(finish_reports_once_the_first_failure_that_nothing_carried),
      ENTRY(a_bad_submission_queues_and_signals_nothing),
      ENTRY(callbacks_and_dependents_run_though_nobody_waits),
      ENTRY(a_callback_runs_between_its_work_and_the_next),
      ENTRY(a_failed_callback_fails_its_signals_and_skips_dependent_callbacks),
      ENTRY(a_callback_can_submit_to_its_queue_but_not_wait_for_it),
      ENTRY(parked_work_outlives_everything_that_the_caller_held),
      ENTRY(work_is_cancelled_when_nothing_can_signal_its_wait),
      ENTRY(a_released_semaphore_still_carries_a_promised_signal),
  };
  return cmocka_run_group_tests_name("queue", cases, NULL, NULL);
}
