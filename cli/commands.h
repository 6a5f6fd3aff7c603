// The commands. Each `check` finds usage errors before any work starts; the other does the work.
#ifndef GALVAN_CLI_COMMANDS_H
#define GALVAN_CLI_COMMANDS_H

#include "options.h"

// A command that has explained its own failure returns this, which only sets the exit status.
#define cli_already_reported() galvan_status_create(GALVAN_CANCELLED, "%s", "")

galvan_status_t cli_devices(const cli_options_t* options);
galvan_status_t cli_reflect(const cli_options_t* options);
galvan_status_t cli_compile_check(const cli_options_t* options);
galvan_status_t cli_compile(const cli_options_t* options);
galvan_status_t cli_translate_check(const cli_options_t* options);
galvan_status_t cli_translate(const cli_options_t* options);
galvan_status_t cli_run_check(const cli_options_t* options);
galvan_status_t cli_run(const cli_options_t* options);
galvan_status_t cli_bench(const cli_options_t* options);
galvan_status_t cli_cache_check(const cli_options_t* options);
galvan_status_t cli_cache(const cli_options_t* options);

#endif  // GALVAN_CLI_COMMANDS_H
