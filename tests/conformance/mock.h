// A driver of the tests' own: the cpu backend behind asynchronous queues that a test can hold up,
// fail and lose. It runs commands that may overlap in reverse, so that a wrong flag changes
// results.
#ifndef GALVAN_TESTS_CONFORMANCE_MOCK_H
#define GALVAN_TESTS_CONFORMANCE_MOCK_H

#include "galvan/backend.h"

// Register it under the identifier "mock". The controls below act on all of its devices.
const galvan_backend_t* mock_backend(void);

// While held, no work starts.
void mock_hold(bool is_held);

// The next work fails with `code`: as it runs, or else as it is handed over.
void mock_fail_next(galvan_code_t code);
void mock_refuse_next(galvan_code_t code);

// While set, it runs before each allocation from the device, which fails with any error it gives.
void mock_before_allocating(galvan_status_t (*hook)(void));

// How many works the queues have been given, and how many times they were awaited.
size_t mock_issued_count(void);
size_t mock_await_count(void);

// One character for each command of the last work given: '+' if it may overlap, or else '|'.
const char* mock_last_overlaps(void);

#endif  // GALVAN_TESTS_CONFORMANCE_MOCK_H
