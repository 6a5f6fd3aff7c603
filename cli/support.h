// Memory, files and messages for the whole program.
#ifndef GALVAN_CLI_SUPPORT_H
#define GALVAN_CLI_SUPPORT_H

#include <stdio.h>

#include "galvan/galvan.h"

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// An error in what the user gave.
#define cli_invalid(...) galvan_status_create(GALVAN_INVALID_ARGUMENT, __VA_ARGS__)

// Memory is zeroed and lasts until cli_free or cli_free_all. Only the main thread uses it.
// cli_allocate is for bookkeeping, and ends the program if there is no memory; sizes that the user
// chooses go through cli_try_allocate.
void* cli_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
galvan_status_t cli_try_allocate(uint64_t count, uint64_t size, unsigned char** out_bytes);
void cli_free(void* memory);
void cli_free_all(void);

// Returns `items`, an array grown only by this function, with room for one more than `count`.
void* cli_grow(void* items, size_t count, size_t size);

char* cli_format(const char* format, ...) GALVAN_PRINTF(1, 2);
char* cli_copy_text(const char* text, size_t length);

// Whether `path` ends with `extension`, in any case.
bool cli_has_extension(const char* path, const char* extension);

// Says that `verb` failed on the file, and gives errno's reason.
galvan_status_t cli_file_error(const char* verb, const char* path);

// Reads a whole file, or standard input for "-". A NUL follows the bytes.
galvan_status_t cli_read_file(const char* path, unsigned char** out_bytes, size_t* out_size);
galvan_status_t cli_read_stream(FILE* file, const char* path, unsigned char** out_bytes,
                                size_t* out_size);

// Writes `text` to standard error, and ends its last line.
void cli_note(const char* text);

// Writes an error to standard error, without freeing it.
void cli_report(galvan_status_t status);

// Whether two words are close enough for one to be a slip for the other.
bool cli_is_near(const char* typed, const char* word);

// The URI that opens this device in any run.
const char* cli_uri_of(const galvan_device_info_t* info);

// Seconds on the monotonic clock.
double cli_now(void);

#endif  // GALVAN_CLI_SUPPORT_H
