// Running other programs, with an argument vector and never a shell.
#ifndef GALVAN_BASE_PROCESS_H
#define GALVAN_BASE_PROCESS_H

#include "galvan/status.h"

// Resolves `name` as a shell would, through PATH unless it holds a slash. NOT_FOUND if it cannot.
galvan_status_t gv_process_find(const char* name, galvan_blob_t* out_path);

typedef struct gv_process_result_t {
  int exit_code;         // 128 plus the signal's number if one killed it.
  galvan_blob_t output;  // Standard output and error together, cut at 16 MiB.
} gv_process_result_t;

// Runs the program at `arguments[0]` in the C locale, with no input; `arguments` ends with NULL.
// After `timeout_ns` it is killed with its children, and the result is DEADLINE_EXCEEDED. They
// are also killed if the caller interrupts, and on Linux if this process dies.
galvan_status_t gv_process_run(const char* const* arguments, uint64_t timeout_ns,
                               gv_process_result_t* out_result);

// How long one run of a compiler may take: GALVAN_COMPILE_TIMEOUT seconds, or 5 minutes.
uint64_t gv_compile_timeout_ns(void);

// Refuses a malformed GALVAN_COMPILE_TIMEOUT.
galvan_status_t gv_compile_timeout_check(void);

#endif  // GALVAN_BASE_PROCESS_H
