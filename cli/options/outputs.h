// The files that a command writes. None may replace a file that the command reads, or another
// output, by whatever path or link. Devices and pipes hold nothing to lose, and can be shared.
#ifndef GALVAN_CLI_OPTIONS_OUTPUTS_H
#define GALVAN_CLI_OPTIONS_OUTPUTS_H

#include "options/options.h"

// Lists the outputs, and checks them against each other and the inputs that the options name.
galvan_status_t cli_outputs_plan(const cli_options_t* options);

// Checks the outputs against an input that showed later, such as an included file.
galvan_status_t cli_outputs_check_input(const char* input);

// Checks a --save against the file of another parameter, which only the kernel can tell apart.
galvan_status_t cli_outputs_check_save(const char* path, const char* input);

// Whether a check has failed. That is wrong usage, and nothing more may be written.
bool cli_outputs_clash(void);

// Writes `head` and then `body`. A failure or a signal leaves an existing file as it was.
galvan_status_t cli_outputs_write(const char* path, const void* head, size_t head_size,
                                  const void* body, size_t body_size);

#endif  // GALVAN_CLI_OPTIONS_OUTPUTS_H
