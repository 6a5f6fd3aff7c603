// conformance_faults [URI [PATTERN]]: kernels that fault, trap or never end, and waits that would
// never end.
//
// A fault can end a GPU's context for the whole process, so each case has a process of its own.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/fixture.h"

enum { BEHAVE, STRAY, TRAP, SPIN };

typedef struct rig_t {
  galvan_device_t* device;
  galvan_queue_t* queue;
  galvan_kernel_t* kernel;
  galvan_buffer_t* words;
} rig_t;

static rig_t new_rig_on(galvan_device_t* device, const char* name) {
  rig_t rig = {device};
  galvan_library_t* library = NULL;
  rig.queue = new_queue(rig.device);
  assert_ok(galvan_library_load(rig.device, "tests/conformance/faults.metal", NULL, &library));
  assert_ok(galvan_kernel_create(keep_library(library), name, NULL, &rig.kernel));
  keep_kernel(rig.kernel);
  assert_ok(
      galvan_buffer_create(rig.device, 8,
                           GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED,
                                          .contents = (uint32_t[]){0, 1}),
                           &rig.words));
  keep_buffer(rig.words);
  return rig;
}

static rig_t new_rig(const char* query, const char* name) {
  return new_rig_on(new_device(query), name);
}

// `done` can be NULL.
static galvan_status_t launch(rig_t rig, uint32_t mode, galvan_semaphore_t* done) {
  return SUBMIT(rig.queue, .signals = &(galvan_timepoint_t){done, 1}, .signal_count = done != NULL,
                .dispatch = DISPATCH(.kernel = rig.kernel, .grid = galvan_threads(1, 1, 1),
                                     ARGUMENTS(galvan_buffer_argument("words", rig.words),
                                               galvan_bytes_argument("mode", &mode, 4))));
}

// The failure names the kernel and reaches its dependents. Then the device works, or says that it
// is lost. Returns whether it is.
static bool assert_survives(rig_t rig, uint32_t mode, galvan_code_t code) {
  galvan_semaphore_t* done = new_semaphore(0);
  galvan_semaphore_t* dependent = new_semaphore(0);
  const char* name = galvan_kernel_info(rig.kernel)->name;
  assert_ok(SUBMIT(galvan_device_queue(rig.device), WAITS({done, 1}), SIGNALS({dependent, 1})));
  assert_ok(launch(rig, mode, done));
  galvan_status_t status = galvan_semaphore_wait(done, 1, GALVAN_FOREVER);
  bool is_lost = galvan_status_code(status) == GALVAN_DEVICE_LOST;
  if (is_lost) code = GALVAN_DEVICE_LOST;
  assert_error(status, code, name);
  assert_error(galvan_semaphore_wait(dependent, 1, PATIENCE), code, name);

  done = new_semaphore(0);
  if (is_lost) {
    assert_string_not_equal(galvan_device_info(rig.device)->driver, "cpu");
    assert_error(launch(rig, BEHAVE, done), GALVAN_DEVICE_LOST, name);
    return true;
  }
  assert_ok(launch(rig, BEHAVE, done));
  assert_reaches(done, 1);
  assert_int_equal(*(uint32_t*)galvan_buffer_contents(rig.words), 7);
  return false;
}

CASE(a_stray_store_fails_its_submission) {
  assert_survives(new_rig(NULL, "misbehave"), STRAY, GALVAN_KERNEL_FAULT);
}

CASE(a_trap_fails_its_submission) {
  assert_survives(new_rig(NULL, "misbehave"), TRAP, GALVAN_KERNEL_FAULT);
}

CASE(a_stack_overflow_fails_its_submission) {
  assert_survives(new_rig(NULL, "overflow"), 1, GALVAN_KERNEL_FAULT);
}

CASE(an_endless_kernel_is_stopped_or_reported) {
  rig_t rig = new_rig("timeout=0.5", "misbehave");
  if (!assert_survives(rig, SPIN, GALVAN_DEADLINE_EXCEEDED)) return;
  // A GPU still runs it: let it end, so that the process can.
  ((volatile uint32_t*)galvan_buffer_contents(rig.words))[1] = 0;
  sleep_ns(200 * MILLISECOND);
}

static galvan_status_t interrupt_once_begun(void* words) {
  bool has_begun = ((volatile uint32_t*)galvan_buffer_contents(words))[0] == SPIN;
  return has_begun ? galvan_status_create(GALVAN_IO_ERROR, "Ctrl-C") : NULL;
}

static rig_t new_interrupted_rig(void) {
  rig_t rig = new_rig(NULL, "misbehave");
  if (strcmp(galvan_device_info(rig.device)->driver, "cpu") != 0) skip();
  galvan_interrupt_set(interrupt_once_begun, rig.words);
  return rig;
}

static void assert_still_works(rig_t rig) {
  galvan_interrupt_set(NULL, NULL);
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(launch(rig, BEHAVE, done));
  assert_reaches(done, 1);
  assert_int_equal(*(uint32_t*)galvan_buffer_contents(rig.words), 7);
  assert_ok(galvan_queue_finish(rig.queue, PATIENCE));
}

CASE(an_interrupt_ends_endless_kernels) {
  rig_t rig = new_interrupted_rig();
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(launch(rig, SPIN, NULL));
  assert_ok(launch(rig, SPIN, done));
  assert_error(galvan_queue_finish(rig.queue, GALVAN_FOREVER), GALVAN_IO_ERROR, "Ctrl-C");
  assert_error(galvan_semaphore_wait(done, 1, PATIENCE), GALVAN_CANCELLED, "interrupt");
  assert_still_works(rig);
}

CASE(an_interrupt_ends_the_kernel_that_work_is_parked_on) {
  rig_t rig = new_interrupted_rig();
  galvan_semaphore_t* done = new_semaphore(0);
  galvan_semaphore_t* dependent = new_semaphore(0);
  assert_ok(launch(rig, SPIN, done));
  assert_ok(SUBMIT(the.queue, WAITS({done, 1}), SIGNALS({dependent, 1})));
  assert_error(galvan_semaphore_wait(dependent, 1, GALVAN_FOREVER), GALVAN_IO_ERROR, "Ctrl-C");
  assert_still_works(rig);
}

static void* launch_endless(void* rig) { return launch(*(rig_t*)rig, SPIN, NULL); }

CASE(another_threads_cancelled_work_is_reported) {
  rig_t rig = new_interrupted_rig();
  pthread_t thread;
  void* status = NULL;
  assert_int_equal(pthread_create(&thread, NULL, launch_endless, &rig), 0);
  pthread_join(thread, &status);
  assert_ok(status);
  assert_error(galvan_queue_finish(rig.queue, GALVAN_FOREVER), GALVAN_IO_ERROR, "Ctrl-C");
  assert_error(galvan_queue_finish(rig.queue, PATIENCE), GALVAN_CANCELLED, "interrupt");
  assert_still_works(rig);
}

typedef struct logger_t {
  rig_t rig;
  galvan_semaphore_t* done;
  galvan_semaphore_t* dependent;
  galvan_status_t statuses[4];
} logger_t;

static void wait_in_log(void* user_data, const char* kernel, const char* message) {
  (void)kernel, (void)message;
  logger_t* logger = user_data;
  logger->statuses[0] = galvan_buffer_read(logger->rig.words, 0, &(uint32_t){0}, 4);
  logger->statuses[1] = galvan_queue_finish(logger->rig.queue, GALVAN_FOREVER);
  logger->statuses[2] = galvan_semaphore_wait(logger->done, 1, GALVAN_FOREVER);
  logger->statuses[3] = galvan_semaphore_wait(logger->dependent, 1, GALVAN_FOREVER);
}

CASE(a_log_callback_that_waits_gets_an_error) {
  logger_t logger = {.done = new_semaphore(0), .dependent = new_semaphore(0)};
  galvan_device_t* device = NULL;
  assert_ok(galvan_device_open(
      the.uri,
      GALVAN_OPTIONS(galvan_device_options_t, .log = wait_in_log, .log_user_data = &logger),
      &device));
  logger.rig = new_rig_on(device, "speak");
  galvan_device_release(device);
  assert_ok(SUBMIT(the.queue, WAITS({logger.done, 1}), SIGNALS({logger.dependent, 1})));
  assert_ok(launch(logger.rig, BEHAVE, logger.done));
  assert_reaches(logger.dependent, 1);
  for (size_t i = 0; i < COUNT(logger.statuses); i++) {
    assert_error(logger.statuses[i], GALVAN_FAILED_PRECONDITION, "log callback");
  }
}

static galvan_status_t wait_in_callback(void* done) {
  return galvan_semaphore_wait(done, 1, GALVAN_FOREVER);
}

CASE(a_callback_that_waits_for_its_own_signal_gets_an_error) {
  galvan_semaphore_t* done = new_semaphore(0);
  assert_ok(SUBMIT(the.queue, .callback = {wait_in_callback, NULL, done}, SIGNALS({done, 1})));
  assert_error(galvan_semaphore_wait(done, 1, PATIENCE), GALVAN_FAILED_PRECONDITION, "own queue");
}

static volatile sig_atomic_t handled_count;

static void handle(int number) {
  (void)number;
  handled_count++;
}

CASE(the_hosts_own_handlers_still_work) {
  signal(SIGSEGV, handle);
  assert_survives(new_rig(NULL, "misbehave"), STRAY, GALVAN_KERNEL_FAULT);
  assert_int_equal(handled_count, 0);
  raise(SIGSEGV);
  assert_int_equal(handled_count, 1);
}

static int run_in_child(const char* uri, struct CMUnitTest test) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    fixture_open(uri);
    const struct CMUnitTest alone[] = {test};
    int failures = cmocka_run_group_tests_name("faults", alone, NULL, NULL);
    fixture_close();
    exit(failures);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return EXIT_FAILURE;
  if (WIFSIGNALED(status)) printf("%s: killed by signal %d\n", test.name, WTERMSIG(status));
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

int main(int argc, char** argv) {
  const struct CMUnitTest cases[] = {
      ENTRY(a_stray_store_fails_its_submission),
      ENTRY(a_trap_fails_its_submission),
      ENTRY(a_stack_overflow_fails_its_submission),
      ENTRY(an_endless_kernel_is_stopped_or_reported),
      ENTRY(the_hosts_own_handlers_still_work),
      ENTRY(an_interrupt_ends_endless_kernels),
      ENTRY(an_interrupt_ends_the_kernel_that_work_is_parked_on),
      ENTRY(another_threads_cancelled_work_is_reported),
      ENTRY(a_log_callback_that_waits_gets_an_error),
      ENTRY(a_callback_that_waits_for_its_own_signal_gets_an_error),
  };
  if (argc > 2) cmocka_set_test_filter(argv[2]);
  int result = EXIT_SUCCESS;
  for (size_t i = 0; i < COUNT(cases); i++) {
    int status = run_in_child(argc > 1 ? argv[1] : "cpu", cases[i]);
    if (status == EXIT_SKIPPED) return status;
    if (status) result = EXIT_FAILURE;
  }
  return result;
}
