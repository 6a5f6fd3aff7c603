// os_log: when it is turned on, and that its messages arrive.
#include <stdio.h>

#include "metal_standin/harness.h"

#define NEW_LOG "newLogStateWithDescriptor:error:"
#define KERNEL(body) "kernel void speak(device float* o) { " body " o[0] = 7; }\n"
#define LOGGING "#include <metal_logging>\nusing namespace metal;\n"
#define SPEAKS LOGGING KERNEL("os_log_default.log(\"%d\", 42);")

static char logged[64];
static galvan_semaphore_t* progress;

static void remember_log(void* user_data, const char* kernel, const char* message) {
  (void)user_data;
  uint64_t value;  // Looking at the work's progress must not wait for this very call.
  if (progress) galvan_status_free(galvan_semaphore_query(progress, &value));
  snprintf(logged, sizeof logged, "%s: %s", kernel, message);
}

static int open_listening(void** state) {
  (void)state;
  assert_ok(galvan_device_open("metal", &(galvan_device_options_t){.log = remember_log}, &device));
  return 0;
}

// Runs the kernel `speak`, and gives the number of logs that were made for it.
static uint64_t run(const char* source) {
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  uint64_t logs_before = standin()->sent(NEW_LOG);
  logged[0] = '\0';
  assert_ok(galvan_library_create(device, source, GALVAN_TEXT, NULL, &library));
  assert_ok(galvan_kernel_create(library, "speak", NULL, &kernel));
  galvan_buffer_t* out = make_buffer(GALVAN_STORAGE_SHARED, NULL, sizeof(float));
  galvan_argument_t argument = galvan_buffer_argument(NULL, out);
  galvan_dispatch_t dispatch = {.kernel = kernel,
                                .arguments = &argument,
                                .argument_count = 1,
                                .grid = galvan_threads(1, 1, 1)};
  assert_ok(galvan_semaphore_create(0, &progress));
  galvan_timepoint_t done = {progress, 1};
  assert_ok(galvan_queue_submit(
      galvan_device_queue(device),
      &(galvan_submission_t){.dispatch = &dispatch, .signals = &done, .signal_count = 1}));
  finish();
  check_buffer(out, &(float){7}, sizeof(float));
  galvan_semaphore_release(progress);
  progress = NULL;
  galvan_kernel_release(kernel);
  galvan_library_release(library);
  return standin()->sent(NEW_LOG) - logs_before;
}

static void messages_have_arrived_when_their_work_has_ended(void** state) {
  (void)state;
  static const char* const sources[] = {
      SPEAKS,
      LOGGING "constant os_log logger(\"a\", \"b\");\n" KERNEL("logger.log_debug(\"42\");"),
      LOGGING "#define SAY(level) os_log_default.log_##level(\"42\")\n" KERNEL("SAY(info);"),
  };
  for (size_t i = 0; i < COUNT(sources); ++i) {
    assert_int_equal(run(sources[i]), is_machine("m4"));
    assert_string_equal(logged, is_machine("m4") ? "speak: 42" : "");
  }
}

static void only_a_call_turns_logging_on(void** state) {
  (void)state;
  static const char* const sources[] = {
      LOGGING "namespace mlx { using os_log = metal::os_log; }\n" KERNEL(""),
      LOGGING KERNEL("/* os_log_default.log(\"%d\", 1); */"),
      LOGGING KERNEL("\n#ifdef DEBUG\nos_log_default.log(\"%d\", 1);\n#endif\n"),
      LOGGING "#define SAY() os_log_default.log(\"%d\", 1)\n" KERNEL(""),
      LOGGING "struct os_logarithm { float log(float x) { return x; } };\n" KERNEL(
          "os_logarithm m; o[0] = m.log(o[0]);"),
  };
  for (size_t i = 0; i < COUNT(sources); ++i) assert_int_equal(run(sources[i]), 0);
}

static void source_that_only_apple_can_preprocess_is_searched_as_written(void** state) {
  (void)state;
#define UNREADABLE "#include <apples_own>\n// standin-fixture:speak\n"
  assert_int_equal(run(UNREADABLE "using os_log = int; // a.log_info(\"\");\n"), 0);
  assert_int_equal(run(UNREADABLE SPEAKS), is_machine("m4"));
}

static void a_kernel_runs_without_the_log_that_metal_refuses(void** state) {
  (void)state;
  if (is_machine("m4")) standin()->refuse_next(NEW_LOG);
  run(SPEAKS);
  assert_string_equal(logged, "");
}

static void messages_after_the_device_has_closed_are_dropped(void** state) {
  open_listening(state);
  run(SPEAKS);
  standin()->log_late("late");
  close_device(state);
  standin()->log_late("too late");
  assert_string_equal(logged, is_machine("m4") ? "speak: late" : "");
}

static void a_language_without_logging_refuses_it(void** state) {
  (void)state;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  assert_ok(galvan_library_create(device, SPEAKS, GALVAN_TEXT, NULL, &library));
  galvan_status_t status = galvan_kernel_create(library, "speak", NULL, &kernel);
  assert_int_equal(galvan_status_code(status), GALVAN_COMPILE_ERROR);
  galvan_status_free(status);
  galvan_library_release(library);
}

#define LOG_TEST(test) cmocka_unit_test_setup_teardown(test, open_listening, close_device)

int main(void) {
  const struct CMUnitTest tests[] = {
      LOG_TEST(messages_have_arrived_when_their_work_has_ended),
      LOG_TEST(only_a_call_turns_logging_on),
      LOG_TEST(source_that_only_apple_can_preprocess_is_searched_as_written),
      LOG_TEST(a_kernel_runs_without_the_log_that_metal_refuses),
      cmocka_unit_test(messages_after_the_device_has_closed_are_dropped),
  };
  const struct CMUnitTest before_macos_15[] = {LOG_TEST(a_language_without_logging_refuses_it)};
  if (is_machine("m1") || is_machine("intel"))
    return cmocka_run_group_tests(before_macos_15, NULL, NULL);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
