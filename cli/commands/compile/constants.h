// The sets of function constants that `galvan compile` builds.
#ifndef GALVAN_CLI_COMMANDS_COMPILE_CONSTANTS_H
#define GALVAN_CLI_COMMANDS_COMPILE_CONSTANTS_H

#include "commands/compile/jobs.h"
#include "options/options.h"

typedef struct cli_constant_sets_t {
  cli_pairs_t* items;
  size_t count;
} cli_constant_sets_t;

// Gives each --constant-set with every combination of the values of --constant, and so at least one
// set. They hold only the constants that `library` declares.
galvan_status_t cli_constant_sets(const cli_options_t* options, const galvan_library_t* library,
                                  cli_constant_sets_t* out_sets);

// Refuses a constant that none of the libraries declares.
galvan_status_t cli_constants_check_declared(const cli_options_t* options,
                                             galvan_library_t* const* libraries, size_t count);

// The names of the constants that the job's binary got a placeholder for.
cli_words_t cli_constants_unset(const cli_job_t* job);

#endif  // GALVAN_CLI_COMMANDS_COMPILE_CONSTANTS_H
