// What the commands that read a FILE share.
#ifndef GALVAN_CLI_LAUNCH_SOURCE_H
#define GALVAN_CLI_LAUNCH_SOURCE_H

#include "options/options.h"

// Reads the FILE `path` with the command line's options, and shows its warnings. `device` can be
// NULL. It fails if an output would replace an included file.
galvan_status_t cli_load_library(const cli_options_t* options, const char* path,
                                 galvan_device_t* device, galvan_library_t** out_library);

// How many FILEs have been read without an error.
size_t cli_count_loaded(void);

// Makes the built-in driver `target`, which needs no device to compile.
galvan_status_t cli_create_driver(const char* target, galvan_driver_t** out_driver);

// The target whose compiler knows `arch`.
const char* cli_target_of_arch(const char* arch);

#endif  // GALVAN_CLI_LAUNCH_SOURCE_H
