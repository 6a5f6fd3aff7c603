// Semaphores on the host alone.
#include "base/thread.h"
#include "conformance/suite.h"

static galvan_status_t error(const char* message) {
  return galvan_status_create(GALVAN_DATA_LOSS, "%s", message);
}

CASE(the_value_only_rises) {
  galvan_semaphore_t* semaphore = new_semaphore(2);
  uint64_t value = 0;
  assert_ok(galvan_semaphore_signal(semaphore, 40));
  assert_error(galvan_semaphore_signal(semaphore, 40), GALVAN_FAILED_PRECONDITION, "already at 40");
  assert_error(galvan_semaphore_signal(semaphore, 3), GALVAN_FAILED_PRECONDITION, "already at 40");
  assert_ok(galvan_semaphore_query(semaphore, &value));
  assert_int_equal(value, 40);
  assert_ok(galvan_semaphore_signal(semaphore, UINT64_MAX));
  assert_ok(galvan_semaphore_wait(semaphore, UINT64_MAX, 0));
}

CASE(waits_that_are_met_return_at_once_and_consume_nothing) {
  galvan_timepoint_t points[] = {{new_semaphore(1), 2}, {new_semaphore(5), 4}};
  size_t index = 0;
  assert_ok(galvan_semaphore_wait_all(NULL, 0, GALVAN_FOREVER));
  assert_ok(galvan_semaphore_wait_any(NULL, 0, GALVAN_FOREVER, NULL));
  for (int i = 0; i < 2; i++) assert_ok(galvan_semaphore_wait(points[1].semaphore, 5, 0));
  assert_ok(galvan_semaphore_wait_any(points, 2, 0, &index));
  assert_int_equal(index, 1);
  assert_error(galvan_semaphore_wait_all(points, 2, 0), GALVAN_DEADLINE_EXCEEDED,
               "at 1 to reach 2");
  assert_ok(galvan_semaphore_signal(points[0].semaphore, 2));
  assert_ok(galvan_semaphore_wait_all(points, 2, 0));
  points[1].semaphore = NULL;
  assert_error(galvan_semaphore_wait_all(points, 2, 0), GALVAN_INVALID_ARGUMENT, "wait 1");
}

CASE(a_wait_lasts_until_its_deadline) {
  galvan_timepoint_t points[20];
  for (size_t i = 0; i < COUNT(points); i++) points[i] = (galvan_timepoint_t){new_semaphore(0), 1};
  uint64_t start = gv_now_ns();
  assert_stays_below(points[0].semaphore, 1);
  assert_error(galvan_semaphore_wait_any(points, COUNT(points), MOMENT, NULL),
               GALVAN_DEADLINE_EXCEEDED, "timed out");
  assert_true(gv_now_ns() - start >= 2 * MOMENT);
}

CASE(the_first_failure_stays_and_spares_what_was_reached) {
  galvan_semaphore_t* semaphore = new_semaphore(3);
  uint64_t value = 0;
  galvan_semaphore_fail(semaphore, error("first"));
  galvan_semaphore_fail(semaphore, galvan_status_create(GALVAN_INTERNAL, "second"));
  assert_error(galvan_semaphore_query(semaphore, &value), GALVAN_DATA_LOSS, "first");
  assert_error(galvan_semaphore_wait(semaphore, 4, GALVAN_FOREVER), GALVAN_DATA_LOSS, "first");
  assert_error(galvan_semaphore_signal(semaphore, 9), GALVAN_DATA_LOSS, "first");
  assert_ok(galvan_semaphore_wait(semaphore, 3, 0));
}

CASE(one_signal_wakes_every_waiter_that_it_passes) {
  galvan_semaphore_t* a = new_semaphore(0);
  galvan_semaphore_t* b = new_semaphore(0);
  waiter_t waiters[] = {{{{a, 1}}}, {{{a, 1}}}, {{{a, 7}}}, {{{a, 2}, {b, 1}}}, {{{b, 1}, {a, 3}}}};
  for (size_t i = 0; i < COUNT(waiters); i++) waiter_start(&waiters[i]);
  sleep_ns(MOMENT);
  assert_ok(galvan_semaphore_signal(a, 10));
  for (size_t i = 0; i < 3; i++) assert_ok(waiter_join(&waiters[i]));
  assert_ok(galvan_semaphore_signal(b, 1));
  for (size_t i = 3; i < COUNT(waiters); i++) assert_ok(waiter_join(&waiters[i]));
}

CASE(a_failure_wakes_blocked_waiters) {
  galvan_semaphore_t* failing = new_semaphore(0);
  waiter_t waiters[] = {{{{failing, 1}}}, {{{new_semaphore(0), 1}, {failing, 2}}}};
  for (size_t i = 0; i < COUNT(waiters); i++) waiter_start(&waiters[i]);
  sleep_ns(MOMENT);
  galvan_semaphore_fail(failing, error("broken"));
  for (size_t i = 0; i < COUNT(waiters); i++) {
    assert_error(waiter_join(&waiters[i]), GALVAN_DATA_LOSS, "broken");
  }
}

// Answers each odd value with the next.
static void* return_the_ball(void* semaphore) {
  galvan_status_t status = NULL;
  for (uint64_t value = 1; value < 200 && !status; value += 2) {
    status = galvan_semaphore_wait(semaphore, value, PATIENCE);
    if (!status) status = galvan_semaphore_signal(semaphore, value + 1);
  }
  return status;
}

CASE(two_threads_alternate_through_a_wait_for_any) {
  galvan_timepoint_t points[] = {{new_semaphore(0), 1}, {new_semaphore(0), 0}};
  pthread_t partner;
  assert_int_equal(pthread_create(&partner, NULL, return_the_ball, points[1].semaphore), 0);
  for (uint64_t value = 1; value < 200; value += 2) {
    size_t index = 0;
    points[1].value = value + 1;
    assert_ok(galvan_semaphore_signal(points[1].semaphore, value));
    assert_ok(galvan_semaphore_wait_any(points, 2, PATIENCE, &index));
    assert_int_equal(index, 1);
  }
  void* status = NULL;
  pthread_join(partner, &status);
  assert_ok(status);
}

int run_semaphore_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(the_value_only_rises),
      ENTRY(waits_that_are_met_return_at_once_and_consume_nothing),
      ENTRY(a_wait_lasts_until_its_deadline),
      ENTRY(the_first_failure_stays_and_spares_what_was_reached),
      ENTRY(one_signal_wakes_every_waiter_that_it_passes),
      ENTRY(a_failure_wakes_blocked_waiters),
      ENTRY(two_threads_alternate_through_a_wait_for_any),
  };
  return cmocka_run_group_tests_name("semaphore", cases, NULL, NULL);
}
