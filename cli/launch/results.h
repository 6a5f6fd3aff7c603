// What --print, --save and --expect do with a buffer or a texture.
#ifndef GALVAN_CLI_LAUNCH_RESULTS_H
#define GALVAN_CLI_LAUNCH_RESULTS_H

#include "galvan/sanitizer.h"
#include "values/value.h"

// Writes the scalars to standard output, as one line.
void cli_value_print(const cli_value_t* value);

// Writes the bytes to a path that ends in .bin, a picture to one in .png, and an array to any
// other.
galvan_status_t cli_value_save(const cli_value_t* value, const char* path);

// Returns an error that lists the first differences, if there are any.
galvan_status_t cli_value_compare(const cli_value_t* actual, const cli_value_t* expected,
                                  double tolerance);

// Does nothing if `path` is NULL.
galvan_status_t cli_write_sarif(const char* path, galvan_findings_t* const* lists, size_t count);

#endif  // GALVAN_CLI_LAUNCH_RESULTS_H
