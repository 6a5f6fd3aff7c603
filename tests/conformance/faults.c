// conformance_faults [URI [PATTERN]]: kernels that fault, trap or never end.
//
// A fault can end a GPU's context for the whole process, so each case has a process of its own.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/fixture.h"

enum { kBehave, kStray, kTrap, kSpin };

typedef struct rig_t {
  galvan_device_t* device;
  galvan_queue_t* queue;
  galvan_kernel_t* kernel;
  galvan_buffer_t* words;
} rig_t;

static rig_t new_rig(const char* query, const char* name) {
  rig_t rig = {new_device(query)};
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

static galvan_status_t launch(rig_t rig, uint32_t mode, galvan_semaphore_t* done) {
  return SUBMIT(rig.queue, SIGNALS({done, 1}),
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
    assert_error(launch(rig, kBehave, done), GALVAN_DEVICE_LOST, name);
    return true;
  }
  assert_ok(launch(rig, kBehave, done));
  assert_reaches(done, 1);
  assert_int_equal(*(uint32_t*)galvan_buffer_contents(rig.words), 7);
  return false;
}

CASE(a_stray_store_fails_its_submission) {
  assert_survives(new_rig(NULL, "misbehave"), kStray, GALVAN_KERNEL_FAULT);
}

CASE(a_trap_fails_its_submission) {
  assert_survives(new_rig(NULL, "misbehave"), kTrap, GALVAN_KERNEL_FAULT);
}

CASE(a_stack_overflow_fails_its_submission) {
  assert_survives(new_rig(NULL, "overflow"), 1, GALVAN_KERNEL_FAULT);
}

CASE(an_endless_kernel_is_stopped_or_reported) {
  rig_t rig = new_rig("timeout=0.5", "misbehave");
  if (!assert_survives(rig, kSpin, GALVAN_DEADLINE_EXCEEDED)) return;
  // A GPU still runs it: let it end, so that the process can.
  ((volatile uint32_t*)galvan_buffer_contents(rig.words))[1] = 0;
  sleep_ns(200 * MILLISECOND);
}

static volatile sig_atomic_t handled_count;

static void handle(int number) {
  (void)number;
  handled_count++;
}

CASE(the_hosts_own_handlers_still_work) {
  signal(SIGSEGV, handle);
  assert_survives(new_rig(NULL, "misbehave"), kStray, GALVAN_KERNEL_FAULT);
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
      ENTRY(a_stray_store_fails_its_submission),    ENTRY(a_trap_fails_its_submission),
      ENTRY(a_stack_overflow_fails_its_submission), ENTRY(an_endless_kernel_is_stopped_or_reported),
      ENTRY(the_hosts_own_handlers_still_work),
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
