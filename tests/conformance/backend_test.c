// What the runtime asks of an asynchronous backend, and what it does when one misbehaves.
#include "conformance/fixture.h"
#include "conformance/heap.h"
#include "conformance/mock.h"

static galvan_status_t submit_fill(galvan_queue_t* queue, galvan_semaphore_t* done) {
  galvan_device_t* device = galvan_queue_device(queue);
  galvan_command_buffer_t* commands =
      new_fill(device, galvan_whole(new_buffer(device, 4, NULL)), 1);
  return SUBMIT(queue, .commands = commands, SIGNALS({done, 1}));
}

CASE(ready_work_is_issued_before_submit_returns_and_parked_work_is_not) {
  galvan_command_buffer_t* commands = new_fill(the.device, galvan_whole(new_words(1, 0, 0)), 1);
  galvan_semaphore_t* gate = new_semaphore(0);
  size_t issued = mock_issued_count();
  mock_hold(true);
  assert_ok(SUBMIT(the.queue, .commands = commands));
  assert_ok(SUBMIT(the.queue, WAITS({gate, 0}), .commands = commands));
  assert_ok(SUBMIT(the.queue, WAITS({gate, 1}), .commands = commands));
  assert_ok(SUBMIT(the.queue, .commands = commands));
  assert_int_equal(mock_issued_count(), issued + 2);
  assert_error(galvan_queue_finish(the.queue, MOMENT), GALVAN_DEADLINE_EXCEEDED, "4 submissions");
  mock_hold(false);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_ok(galvan_queue_finish(the.queue, GALVAN_FOREVER));
  size_t awaits = mock_await_count();
  sleep_ns(4 * MOMENT);
  assert_int_equal(mock_await_count(), awaits);
}

// Two gathers in one recording, of which run 7 upsets the first and run 33 the second.
CASE(runs_that_check_indices_do_not_wait_for_each_other) {
  enum { RUNS = 40 };
  galvan_ops_t* ops = NULL;
  galvan_command_buffer_t* commands = new_commands(the.device);
  galvan_tensor_t source =
      galvan_tensor(galvan_whole(new_words(4, 0, 1)), GALVAN_SCALAR_INT32, 1, (uint64_t[]){4});
  galvan_tensor_t result =
      galvan_tensor(galvan_whole(new_words(1, 0, 0)), GALVAN_SCALAR_INT32, 0, NULL);
  assert_ok(galvan_ops_create(the.device, NULL, &ops));
  for (uint64_t offset = 0; offset < 8; offset += 4) {
    galvan_tensor_t index = galvan_tensor(galvan_slot(0, offset, 4), GALVAN_SCALAR_INT32, 0, NULL);
    assert_ok(
        galvan_ops_gather(ops, commands, &source, (const galvan_tensor_t*[]){&index}, 1, &result));
  }
  galvan_ops_release(ops);
  for (int round = 0; round < 2; round++) {
    galvan_semaphore_t* done[RUNS];
    size_t issued = mock_issued_count();
    mock_hold(true);
    for (int i = 0; i < RUNS; i++) {
      int32_t indices[] = {i == 7 ? 70 : 1, i == 33 ? 330 : 2};
      done[i] = new_semaphore(0);
      assert_ok(SUBMIT(the.queue, .commands = commands, SIGNALS({done[i], 1}),
                       BINDINGS(galvan_whole(new_buffer(the.device, 8, indices)))));
    }
    size_t running = mock_issued_count() - issued;
    mock_hold(false);
    assert_int_equal(running, RUNS);
    for (int i = 0; i < RUNS; i++) {
      const char* error = i == 7 ? "index 70 " : i == 33 ? "index 330 " : "";
      assert_error(galvan_semaphore_wait(done[i], 1, PATIENCE),
                   *error ? GALVAN_OUT_OF_RANGE : GALVAN_OK, error);
    }
  }
}

CASE(a_failed_work_fails_its_own_submission_alone) {
  void (*const injections[])(galvan_code_t) = {mock_fail_next, mock_refuse_next};
  for (size_t i = 0; i < COUNT(injections); i++) {
    galvan_semaphore_t* done[] = {new_semaphore(0), new_semaphore(0), new_semaphore(0)};
    mock_hold(true);
    assert_ok(submit_fill(the.queue, done[0]));
    injections[i](GALVAN_KERNEL_FAULT);
    assert_ok(submit_fill(the.queue, done[1]));
    assert_ok(submit_fill(the.queue, done[2]));
    mock_hold(false);
    assert_reaches(done[2], 1);
    assert_error(galvan_semaphore_wait(done[1], 1, 0), GALVAN_KERNEL_FAULT, "the mock");
    assert_ok(galvan_semaphore_wait(done[0], 1, 0));
  }
}

static void assert_is_lost(galvan_device_t* device, const char* text) {
  galvan_queue_t* queue = galvan_device_queue(device);
  galvan_buffer_t* buffer = NULL;
  for (int i = 0; i < 2; i++) {
    assert_error(galvan_queue_finish(queue, GALVAN_FOREVER), GALVAN_DEVICE_LOST, text);
  }
  assert_error(galvan_queue_submit(queue, NULL), GALVAN_DEVICE_LOST, text);
  assert_error(galvan_buffer_create(device, 4, NULL, &buffer), GALVAN_DEVICE_LOST, text);
}

CASE(a_lost_device_wakes_every_waiter) {
  galvan_device_t* device = new_device(NULL);
  galvan_queue_t* queue = galvan_device_queue(device);
  galvan_semaphore_t* earlier = new_semaphore(0);
  waiter_t waiters[4];
  for (size_t i = 0; i < COUNT(waiters); i++) waiters[i] = (waiter_t){{{new_semaphore(0), 1}}};
  mock_hold(true);
  assert_ok(submit_fill(queue, earlier));
  mock_fail_next(GALVAN_DEVICE_LOST);
  assert_ok(submit_fill(queue, waiters[0].points[0].semaphore));
  assert_ok(submit_fill(queue, waiters[1].points[0].semaphore));
  assert_ok(SUBMIT(new_queue(device), WAITS({new_semaphore(0), 1}), SIGNALS(waiters[2].points[0])));
  assert_ok(SUBMIT(the.queue, WAITS(waiters[2].points[0]), SIGNALS(waiters[3].points[0])));
  for (size_t i = 0; i < COUNT(waiters); i++) waiter_start(&waiters[i]);
  sleep_ns(MOMENT);
  mock_hold(false);
  for (size_t i = 0; i < COUNT(waiters); i++) {
    assert_error(waiter_join(&waiters[i]), GALVAN_DEVICE_LOST, "the mock");
  }
  assert_reaches(earlier, 1);
  assert_is_lost(device, "the mock");
  run(new_fill(the.device, galvan_whole(new_words(1, 0, 0)), 1));
}

CASE(a_timeout_loses_the_device_but_keeps_what_its_work_uses) {
  static atomic_int releases;
  galvan_device_t* device = new_device("timeout=0.05");
  galvan_buffer_t* buffer = NULL;
  galvan_semaphore_t* done = new_semaphore(0);
  galvan_semaphore_t* parked = new_semaphore(0);
  assert_ok(galvan_buffer_wrap(
      device, new_memory(4096), 4096,
      GALVAN_OPTIONS(galvan_buffer_options_t, .release = count_release, .user_data = &releases),
      &buffer));
  mock_hold(true);
  assert_ok(SUBMIT(new_queue(device), WAITS({new_semaphore(0), 1}), SIGNALS({parked, 1})));
  assert_ok(SUBMIT(galvan_device_queue(device),
                   .commands = new_fill(device, galvan_slot(0, 0, 4), 1),
                   BINDINGS(galvan_whole(buffer)), SIGNALS({done, 1})));
  galvan_buffer_release(buffer);
  // Nobody waits for the work itself, so its queue's own thread has to notice.
  assert_error(galvan_semaphore_wait(parked, 1, PATIENCE), GALVAN_DEVICE_LOST,
               "'fill' ran longer than the timeout of 0.05 s");
  assert_error(galvan_semaphore_wait(done, 1, 0), GALVAN_DEVICE_LOST, "timeout");
  assert_is_lost(device, "timeout");
  sleep_ns(MOMENT);
  assert_int_equal(releases, 0);
  mock_hold(false);
  await_count(&releases, 1);
}

CASE(time_spent_parked_or_idle_does_not_count_towards_the_timeout) {
  galvan_queue_t* queue = galvan_device_queue(new_device("timeout=0.5"));
  galvan_semaphore_t* gate = new_semaphore(0);
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(submit_fill(queue, new_semaphore(0)));
  assert_ok(SUBMIT(queue, WAITS({gate, 1})));
  assert_ok(submit_fill(queue, done));
  sleep_ns(600 * MILLISECOND);
  mock_hold(true);
  assert_ok(galvan_semaphore_signal(gate, 1));
  assert_stays_below(done, 1);
  mock_hold(false);
  assert_reaches(done, 1);
}

CASE(a_device_released_with_work_in_flight_goes_when_the_work_ends) {
  // Earlier cases can leave a device that is still on its way out, which only lowers the count.
  size_t before = heap_live_bytes();
  galvan_device_t* device = new_device(NULL);
  galvan_queue_t* queue = new_queue(device);
  galvan_buffer_t* buffer = new_buffer(device, 16, NULL);
  galvan_command_buffer_t* commands = new_fill(device, galvan_slot(0, 0, 8), 1);
  mock_hold(true);
  assert_ok(SUBMIT(queue, .commands = commands, BINDINGS(galvan_range(buffer, 0, 8))));
  assert_ok(SUBMIT(galvan_device_queue(device), .commands = commands,
                   BINDINGS(galvan_range(buffer, 8, 8))));
  void* held[] = {device, queue, buffer, commands};
  for (size_t i = 0; i < COUNT(held); i++) release_now(held[i]);
  assert_true(heap_live_bytes() > before);
  mock_hold(false);
  for (int i = 0; i < 60000 && heap_live_bytes() > before; i++) sleep_ns(MILLISECOND);
  assert_in_range(heap_live_bytes(), 0, before);
}

static struct {
  galvan_queue_t* queue;
  int refusals_until_idle;
} full_device;

// Refuses for want of room, unless the device's memory has all been given back.
static galvan_status_t refuse_while_full(void) {
  galvan_memory_statistics_t held = statistics_of(galvan_queue_device(full_device.queue));
  if (full_device.refusals_until_idle <= 0 && held.cached_bytes == 0) return NULL;
  if (--full_device.refusals_until_idle == 0) {
    mock_hold(false);
    GALVAN_TRY(galvan_queue_finish(full_device.queue, PATIENCE));
  }
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "the mock is full");
}

// The device is asked twice before anything is waited for. After the second refusal there is then
// no work left to wait for, but there is room.
CASE(an_allocation_gets_memory_that_was_released_while_it_was_being_refused) {
  for (int refusals = 1; refusals <= 2; refusals++) {
    galvan_device_t* device = new_device(NULL);
    galvan_buffer_t* buffer = new_buffer(device, 1 << 20, NULL);
    full_device.queue = galvan_device_queue(device);
    full_device.refusals_until_idle = refusals;
    mock_hold(true);
    assert_ok(SUBMIT(full_device.queue, BINDINGS(galvan_whole(buffer)),
                     .commands = new_fill(device, galvan_slot(0, 0, 4), 1)));
    release_now(buffer);
    mock_before_allocating(refuse_while_full);
    galvan_status_t status = galvan_buffer_create(device, 1 << 20, NULL, &buffer);
    mock_before_allocating(NULL);
    assert_ok(status);
    keep_buffer(buffer);
    assert_int_equal(full_device.refusals_until_idle, 0);
  }
}

static void add_fill(galvan_command_buffer_t* commands, galvan_range_t target) {
  assert_ok(galvan_command_buffer_fill(commands, target, "a", 1));
}

CASE(commands_overlap_only_where_declared_accesses_allow) {
  galvan_range_t a = galvan_whole(new_words(8, 0, 0));
  galvan_range_t b = galvan_whole(new_words(8, 0, 0));
  galvan_range_t c = galvan_whole(new_words(8, 0, 0));
  galvan_command_buffer_t* commands = new_commands(the.device);
  add_fill(commands, galvan_range(a.buffer, 0, 16));
  add_fill(commands, galvan_range(a.buffer, 16, 16));
  assert_ok(galvan_command_buffer_copy(commands, a, b));                       // Reads a write.
  assert_ok(galvan_command_buffer_dispatch(commands, AFFINE(8, a, c, 1, 0)));  // Reads a read.
  add_fill(commands, galvan_range(a.buffer, 31, 1));                           // Writes a read.
  galvan_dispatch_t* undeclared = AFFINE(8, b, c, 1, 0);
  ((galvan_argument_t*)undeclared->arguments)[0].access = GALVAN_ACCESS_UNDECLARED;
  assert_ok(galvan_command_buffer_dispatch(commands, undeclared));
  add_fill(commands, a);
  run(commands);
  assert_string_equal(mock_last_overlaps(), "|+|+|||");
}

CASE(slots_overlap_unless_the_table_makes_them_meet) {
  galvan_buffer_t* words = new_words(12, 0, 0);
  galvan_command_buffer_t* commands = new_commands(the.device);
  add_fill(commands, galvan_slot(0, 0, GALVAN_WHOLE));
  add_fill(commands, galvan_slot(1, 0, GALVAN_WHOLE));
  add_fill(commands, galvan_range(words, 32, 16));
  const struct {
    uint64_t offset;
    const char* overlaps;
  } tables[] = {{16, "|++"}, {15, "|||"}, {17, "|||"}, {16, "|++"}};
  for (size_t i = 0; i < COUNT(tables); i++) {
    assert_ok(
        SUBMIT(the.queue, .commands = commands,
               BINDINGS(galvan_range(words, 0, 16), galvan_range(words, tables[i].offset, 16))));
    assert_string_equal(mock_last_overlaps(), tables[i].overlaps);
  }
}

CASE(two_wrappings_of_the_same_memory_are_known_to_meet) {
  char* memory = new_memory(8192);
  galvan_buffer_t* whole = NULL;
  galvan_buffer_t* half = NULL;
  assert_ok(galvan_buffer_wrap(the.device, memory, 8192, NULL, &whole));
  assert_ok(galvan_buffer_wrap(the.device, memory + 4096, 4096, NULL, &half));
  galvan_command_buffer_t* commands = new_fill(the.device, galvan_whole(keep_buffer(whole)), 1);
  add_fill(commands, galvan_whole(keep_buffer(half)));
  assert_error(
      galvan_command_buffer_copy(commands, galvan_whole(half), galvan_range(whole, 8, 4096)),
      GALVAN_INVALID_ARGUMENT, "overlap");
  run(commands);
  assert_string_equal(mock_last_overlaps(), "||");
}

int main(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(ready_work_is_issued_before_submit_returns_and_parked_work_is_not),
      ENTRY(runs_that_check_indices_do_not_wait_for_each_other),
      ENTRY(a_failed_work_fails_its_own_submission_alone),
      ENTRY(a_lost_device_wakes_every_waiter),
      ENTRY(a_timeout_loses_the_device_but_keeps_what_its_work_uses),
      ENTRY(time_spent_parked_or_idle_does_not_count_towards_the_timeout),
      ENTRY(a_device_released_with_work_in_flight_goes_when_the_work_ends),
      ENTRY(an_allocation_gets_memory_that_was_released_while_it_was_being_refused),
      ENTRY(commands_overlap_only_where_declared_accesses_allow),
      ENTRY(slots_overlap_unless_the_table_makes_them_meet),
      ENTRY(two_wrappings_of_the_same_memory_are_known_to_meet),
  };
  heap_install();
  fixture_open("mock");
  int failures = cmocka_run_group_tests(cases, NULL, NULL);
  fixture_close();
  return failures;
}
