#include "library/formats/report.h"

#include <stdio.h>
#include <string.h>

#include "support/check.h"

// Items, spelled as a kernel writes them.
#define STRING(text) "s" text "\0"
#define SMALL(byte) "i" byte "\0\0\0\0\0\0\0"
#define MINUS_TWO "i\xfe\xff\xff\xff\xff\xff\xff\xff"
#define ONE_AND_A_HALF "f\0\0\xc0\x3f\0\0\0\0"

#define assert_logs(record, expected) check_log("L" record, sizeof("L" record) - 1, expected)

enum { MESSAGE_SIZE = 1024 };

static void keep_message(void* user_data, const char* kernel, const char* message) {
  assert_string_equal(kernel, "k");
  (void)snprintf(user_data, MESSAGE_SIZE, "%s", message);
}

static void check_log(const char* record, size_t size, const char* expected) {
  char message[MESSAGE_SIZE] = "(nothing)";
  assert_ok(gv_report_deliver(record, size, "k", keep_message, message));
  assert_string_equal(message, expected);
}

static void conversions_follow_printf(void** state) {
  (void)state;
  assert_logs(STRING("%d%% %5.2f|%-4s|%c") MINUS_TWO ONE_AND_A_HALF STRING("ab") SMALL("x"),
              "-2%  1.50|ab  |x");
  assert_logs(STRING("%hhu %hx %u %lx") MINUS_TWO MINUS_TWO MINUS_TWO MINUS_TWO,
              "254 fffe 4294967294 fffffffffffffffe");
  assert_logs(STRING("%+03d %{public}s") SMALL("\7") STRING("%n"), "+07 %n");
  assert_logs(STRING("[%.1v2hlf] %d") ONE_AND_A_HALF ONE_AND_A_HALF SMALL("\3"), "[1.5,1.5] 3");
}

static void wrong_arguments_are_marked(void** state) {
  (void)state;
  assert_logs(STRING("%s %f %n %d %") SMALL("\1") SMALL("\1") SMALL("\1"), "<?> <?> <?> <?> ");
}

static void huge_fields_are_capped(void** state) {
  (void)state;
  char expected[MESSAGE_SIZE];
  (void)snprintf(expected, sizeof expected, "%256d", 1);
  assert_logs(STRING("%99999999999999999999d") SMALL("\1"), expected);
}

static void a_record_may_end_anywhere(void** state) {
  (void)state;
  static const char record[] = "L" STRING("%d") SMALL("\5");
  for (size_t size = 0; size < sizeof record - 1; ++size) {
    check_log(record, size, size == 0 ? "(nothing)" : size < 5 ? "" : "<?>");
  }
}

static void an_assertion_is_a_fault(void** state) {
  (void)state;
  static const char record[] =
      "A" SMALL("\x0c") SMALL("\3") SMALL("\2") SMALL("\1") STRING("a.metal") STRING("n % 2 == 0");
  assert_error(
      gv_report_deliver(record, sizeof record - 1, "k", NULL, NULL), GALVAN_KERNEL_FAULT,
      "a.metal:12: assertion failed in kernel 'k': n % 2 == 0\n  in thread (3,2,1) of the grid");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(conversions_follow_printf), cmocka_unit_test(wrong_arguments_are_marked),
      cmocka_unit_test(huge_fields_are_capped),    cmocka_unit_test(a_record_may_end_anywhere),
      cmocka_unit_test(an_assertion_is_a_fault),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
