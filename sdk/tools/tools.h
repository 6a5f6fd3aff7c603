// The commands in the SDK's bin/, which are one program. Its memory lasts until it ends.
#ifndef GALVAN_SDK_TOOLS_TOOLS_H
#define GALVAN_SDK_TOOLS_TOOLS_H

#include <stdio.h>

#include "runtime/support.h"

typedef SDK_LIST(const char*) tool_words_t;

// The SDK's folder.
extern const char* tool_root;

// Writes the message, and exits with 1.
_Noreturn void tool_fail(const char* format, ...) SDK_PRINTF(1);

void tool_add(tool_words_t* words, const char* const* more);  // Up to a NULL.
#define TOOL_ADD(words, ...) tool_add(words, (const char*[]){__VA_ARGS__, NULL})

// Whether `word` is one of `choices`, which spaces separate. A final '*' stands for any rest.
bool tool_is(const char* word, const char* choices);

bool tool_has_suffix(const char* word, const char* suffix);

// The word after `**next`, to which it moves.
const char* tool_value(char*** next);

// All of a file, with a final NUL. "-" is standard input.
char* tool_read(const char* path, size_t* out_size);

// Replaces this program with another, or waits for that and returns its exit status.
_Noreturn void tool_become(tool_words_t words);
int tool_run(tool_words_t words);

// The newest clang on the PATH, or what GALVAN_SDK_CLANG names.
const char* tool_find_clang(void);

// What clang needs to compile for the SDK, and to link with it.
void tool_add_compile_flags(tool_words_t* words);
void tool_add_link_flags(tool_words_t* words);

// Returns the name of a copy for ELF, or NULL if the assembly is not Mach-O's.
const char* tool_translate_assembly(const char* path);

int tool_compile(char** arguments, bool is_cxx);
int tool_metal(char** arguments);

#endif  // GALVAN_SDK_TOOLS_TOOLS_H
