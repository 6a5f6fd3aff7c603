// A growing string of bytes. Running out of memory is remembered and reported once, at the end.
#ifndef GALVAN_BASE_TEXT_H
#define GALVAN_BASE_TEXT_H

#include <stdarg.h>

#include "galvan/status.h"

// All zeros is empty.
typedef struct gv_text_t {
  char* data;  // NUL-terminated once anything was appended.
  size_t size;
  size_t capacity;
  bool failed;
} gv_text_t;

void gv_text_append(gv_text_t* text, const void* data, size_t size);
void gv_text_string(gv_text_t* text, const char* string);
void gv_text_char(gv_text_t* text, char character);
void gv_text_format(gv_text_t* text, const char* format, ...) GALVAN_PRINTF(2, 3);
void gv_text_vformat(gv_text_t* text, const char* format, va_list arguments) GALVAN_PRINTF(2, 0);

// Append `string` in double quotes, escaped so that it stays text whatever it holds.
void gv_text_c_literal(gv_text_t* text, const char* string);
void gv_text_json_string(gv_text_t* text, const char* string);

// The contents so far; never NULL.
const char* gv_text_get(const gv_text_t* text);

// Out of memory if any append failed.
galvan_status_t gv_text_status(const gv_text_t* text);

// Moves the contents into a blob, or frees them and reports the failure.
galvan_status_t gv_text_finish(gv_text_t* text, galvan_blob_t* out_blob);

// Frees the contents and returns an error that has them as its message.
galvan_status_t gv_text_to_error(gv_text_t* text, galvan_code_t code)
    __attribute__((returns_nonnull));

void gv_text_free(gv_text_t* text);

#endif  // GALVAN_BASE_TEXT_H
