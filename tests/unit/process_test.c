#include "base/process.h"

#include "support/check.h"

#define SECOND UINT64_C(1000000000)

static void arguments_arrive_as_written(void** state) {
  (void)state;
  gv_process_result_t result;
  const char* arguments[] = {"/bin/sh", "-c", "printf %s \"$0\"; echo e >&2; exit 3", "a 'b' $c;",
                             NULL};
  assert_ok(gv_process_run(arguments, 60 * SECOND, &result));
  assert_string_equal(result.output.data, "a 'b' $c;e\n");
  assert_int_equal(result.exit_code, 3);
  galvan_blob_free(&result.output);
}

static void a_hanging_program_is_stopped(void** state) {
  (void)state;
  gv_process_result_t result;
  const char* arguments[] = {"/bin/sh", "-c", "sleep 1000 & exec >&- 2>&-; wait", NULL};
  assert_error(gv_process_run(arguments, SECOND / 10, &result), GALVAN_DEADLINE_EXCEEDED,
               "timed out");
}

static void a_lingering_child_is_not_waited_for(void** state) {
  (void)state;
  gv_process_result_t result;
  const char* arguments[] = {"/bin/sh", "-c", "while echo; do sleep 1; done & exit 0", NULL};
  assert_ok(gv_process_run(arguments, 60 * SECOND, &result));
  assert_int_equal(result.exit_code, 0);
  galvan_blob_free(&result.output);
}

static void programs_are_found_on_the_path(void** state) {
  (void)state;
  galvan_blob_t path;
  assert_ok(gv_process_find("sh", &path));
  assert_contains(path.data, "bin/sh");
  galvan_blob_free(&path);
  assert_error(gv_process_find("no-such-program", &path), GALVAN_NOT_FOUND, "no-such-program");
  assert_error(gv_process_find("/bin", &path), GALVAN_NOT_FOUND, "not a program");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_arrive_as_written),
      cmocka_unit_test(a_hanging_program_is_stopped),
      cmocka_unit_test(a_lingering_child_is_not_waited_for),
      cmocka_unit_test(programs_are_found_on_the_path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
