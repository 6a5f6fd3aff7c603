// The commands. Each `check` finds usage errors before any work starts; the other does the work.
#ifndef GALVAN_CLI_COMMANDS_COMMANDS_H
#define GALVAN_CLI_COMMANDS_COMMANDS_H

#include "options/options.h"
#include "support/messages.h"

// Whether a kernel may still be running after this failure. Freeing its memory, or running a GPU
// driver's exit handlers, would wait for it, so the program then ends at once.
static inline bool cli_leaves_work_running(galvan_status_t status) {
  galvan_code_t code = galvan_status_code(status);
  return code == GALVAN_DEADLINE_EXCEEDED || code == GALVAN_DEVICE_LOST;
}

galvan_status_t cli_devices(const cli_options_t* options);
galvan_status_t cli_reflect(const cli_options_t* options);
galvan_status_t cli_compile_check(const cli_options_t* options);
galvan_status_t cli_compile(const cli_options_t* options);
galvan_status_t cli_translate_check(const cli_options_t* options);
galvan_status_t cli_translate(const cli_options_t* options);
galvan_status_t cli_run_check(const cli_options_t* options);
galvan_status_t cli_run(const cli_options_t* options);
galvan_status_t cli_bench(const cli_options_t* options);
galvan_status_t cli_target_env_check(const cli_options_t* options);
galvan_status_t cli_target_env(const cli_options_t* options);
galvan_status_t cli_sdk_check(const cli_options_t* options);
galvan_status_t cli_sdk(const cli_options_t* options);
galvan_status_t cli_cache_check(const cli_options_t* options);
galvan_status_t cli_cache(const cli_options_t* options);

#endif  // GALVAN_CLI_COMMANDS_COMMANDS_H
