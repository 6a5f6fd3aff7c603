// The text that Clang reads. It never opens a file: the library has recorded every inclusion.
#ifndef GALVAN_COMPILER_FRONTEND_LANGUAGE_SOURCES_H
#define GALVAN_COMPILER_FRONTEND_LANGUAGE_SOURCES_H

#include "galvan/library.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GV_LIBRARY_FOLDER "stdlib/"

struct gv_preprocess_input_t;

typedef struct gv_frontend_file_t {
  const char* path;  // NULL if there is no such file.
  const char* text;
  size_t size;
} gv_frontend_file_t;

gv_frontend_file_t gv_frontend_main_file(const struct gv_preprocess_input_t* input);
const galvan_library_options_t* gv_frontend_options(const struct gv_preprocess_input_t* input);

// What the file at `includer` got for `name`, which has its quotes or brackets.
gv_frontend_file_t gv_frontend_included_file(const struct gv_preprocess_input_t* input,
                                             const char* includer, const char* name);

// A source of the compiler's own, in safe math.
const struct gv_preprocess_input_t* gv_frontend_own_source(const char* text, size_t size);

gv_frontend_file_t gv_frontend_library_file(const char* path);

// "file:line:column: level: message", then the line with a caret if `file` has its text.
galvan_blob_t gv_frontend_format(gv_frontend_file_t file, uint32_t line, uint32_t column,
                                 const char* level, const char* message);

// Parses the standard library, and writes the result to `path`.
galvan_status_t gv_frontend_precompile(const char* path);

#ifdef __cplusplus
}
#endif

#endif  // GALVAN_COMPILER_FRONTEND_LANGUAGE_SOURCES_H
