// What checking whole files adds to the results of compiling their kernels.
#ifndef GALVAN_CLI_COMMANDS_COMPILE_CHECKS_H
#define GALVAN_CLI_COMMANDS_COMPILE_CHECKS_H

#include "commands/compile/jobs.h"

// Shows the checks' warnings, and writes them as SARIF unless `sarif` is NULL.
galvan_status_t cli_checks_warn(const cli_job_t* jobs, size_t count, const char* sarif);

// Reports the errors that only a file's check has found. Such a check stays as a failed job, and
// the others are taken out. Returns how many jobs are left.
size_t cli_checks_settle(cli_job_t* jobs, size_t count);

#endif  // GALVAN_CLI_COMMANDS_COMPILE_CHECKS_H
