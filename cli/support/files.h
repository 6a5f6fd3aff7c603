// Reading the files that the user names.
#ifndef GALVAN_CLI_SUPPORT_FILES_H
#define GALVAN_CLI_SUPPORT_FILES_H

#include <stdio.h>

#include "galvan/status.h"

// Whether `path` ends with `extension`, in any case.
bool cli_has_extension(const char* path, const char* extension);

// Says that `verb` failed on the file, and gives errno's reason.
galvan_status_t cli_file_error(const char* verb, const char* path);

// Reads a whole file, or standard input for "-". A NUL follows the bytes.
galvan_status_t cli_read_file(const char* path, unsigned char** out_bytes, size_t* out_size);
galvan_status_t cli_read_stream(FILE* file, const char* path, unsigned char** out_bytes,
                                size_t* out_size);

// Whether something has been read that cannot be read again.
bool cli_has_read_pipe(void);

#endif  // GALVAN_CLI_SUPPORT_FILES_H
