// --trace. The events gather in a file without a name until the command ends, because only then is
// it known which files the command read.
#ifndef GALVAN_CLI_LAUNCH_TRACE_H
#define GALVAN_CLI_LAUNCH_TRACE_H

#include "options/options.h"

// Takes GALVAN_TRACE out of the environment, so that it gets the same care. NULL if it is unset.
const char* cli_trace_take_variable(void);

// Both do nothing without `options->trace`.
galvan_status_t cli_trace_begin(const cli_options_t* options);
galvan_status_t cli_trace_end(const cli_options_t* options);

#endif  // GALVAN_CLI_LAUNCH_TRACE_H
