// cmocka, with assertions about statuses.
#ifndef GALVAN_TESTS_SUPPORT_CHECK_H
#define GALVAN_TESTS_SUPPORT_CHECK_H

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include "galvan/galvan.h"

// The exit status of a test program that could run nothing here.
#define EXIT_SKIPPED 77

// Both consume the status. `text` must occur in the error's message.
#define assert_ok(status) check_status(status, GALVAN_OK, "", __FILE__, __LINE__)
#define assert_error(status, code, text) check_status(status, code, text, __FILE__, __LINE__)

// `text` must occur in `string`.
#define assert_contains(string, text) check_contains(string, text, __FILE__, __LINE__)

void check_status(galvan_status_t status, galvan_code_t code, const char* text, const char* file,
                  int line);
void check_contains(const char* string, const char* text, const char* file, int line);

#endif  // GALVAN_TESTS_SUPPORT_CHECK_H
