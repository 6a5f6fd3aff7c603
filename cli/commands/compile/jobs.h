// Compiles many kernels in parallel, and reports failures and progress on standard error.
#ifndef GALVAN_CLI_COMMANDS_COMPILE_JOBS_H
#define GALVAN_CLI_COMMANDS_COMPILE_JOBS_H

#include "galvan/galvan.h"

// One entry point for one target, arch and set of constants, or a file that could not be read.
typedef struct cli_job_t {
  const char* file;
  const char* kernel;  // NULL for a file that could not be read, which starts with an `error`.
  bool is_check;       // It checks the whole file, and has no kernel either.
  const char* target;
  galvan_library_t* library;
  galvan_compile_options_t settings;

  galvan_binary_t* binary;
  galvan_findings_t* warnings;  // Of a check.
  galvan_status_t error;
  double seconds;
} cli_job_t;

// Gives each job a binary or an error. `thread_count` 0 means one for each core.
void cli_jobs_run(cli_job_t* jobs, size_t count, size_t thread_count);

#endif  // GALVAN_CLI_COMMANDS_COMPILE_JOBS_H
