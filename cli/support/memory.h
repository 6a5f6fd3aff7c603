// The program's memory.
#ifndef GALVAN_CLI_SUPPORT_MEMORY_H
#define GALVAN_CLI_SUPPORT_MEMORY_H

#include "galvan/status.h"

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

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

#endif  // GALVAN_CLI_SUPPORT_MEMORY_H
