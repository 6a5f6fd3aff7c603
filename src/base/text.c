#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"

// Makes room for `extra` more bytes and a NUL.
static bool make_room(gv_text_t* text, size_t extra) {
  if (text->failed) return false;
  if (extra < text->capacity - text->size) return true;
  text->failed = extra > PTRDIFF_MAX ||
                 !gv_reserve(&text->data, &text->capacity, GV_MAX(text->size + extra + 1, 128), 1);
  return !text->failed;
}

void gv_text_append(gv_text_t* text, const void* data, size_t size) {
  if (!make_room(text, size)) return;
  if (size) memcpy(text->data + text->size, data, size);
  text->size += size;
  text->data[text->size] = '\0';
}

void gv_text_string(gv_text_t* text, const char* string) {
  gv_text_append(text, string, strlen(string));
}

void gv_text_char(gv_text_t* text, char character) { gv_text_append(text, &character, 1); }

void gv_text_vformat(gv_text_t* text, const char* format, va_list arguments) {
  if (!make_room(text, 0)) return;
  va_list again;
  va_copy(again, arguments);
  size_t room = text->capacity - text->size;
  int length = vsnprintf(text->data + text->size, room, format, arguments);
  if (length < 0) text->failed = true;
  if (length >= 0 && (size_t)length >= room && make_room(text, (size_t)length)) {
    vsnprintf(text->data + text->size, (size_t)length + 1, format, again);
  }
  va_end(again);
  if (!text->failed) text->size += (size_t)length;
  text->data[text->size] = '\0';
}

void gv_text_format(gv_text_t* text, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(text, format, arguments);
  va_end(arguments);
}

void gv_text_c_literal(gv_text_t* text, const char* string) {
  gv_text_char(text, '"');
  for (const unsigned char* at = (const unsigned char*)string; *at; at++) {
    // A question mark could start a trigraph.
    if (*at < ' ' || *at > '~' || strchr("\"\\?", *at)) {
      gv_text_format(text, "\\%03o", *at);
    } else {
      gv_text_char(text, (char)*at);
    }
  }
  gv_text_char(text, '"');
}

void gv_text_json_string(gv_text_t* text, const char* string) {
  gv_text_char(text, '"');
  for (char character[GV_JSON_CHARACTER_SIZE]; *string;) {
    string += gv_json_character(string, character);
    gv_text_string(text, character);
  }
  gv_text_char(text, '"');
}

const char* gv_text_get(const gv_text_t* text) { return text->size ? text->data : ""; }

galvan_status_t gv_text_status(const gv_text_t* text) {
  return text->failed ? gv_out_of_memory() : NULL;
}

galvan_status_t gv_text_finish(gv_text_t* text, galvan_blob_t* out_blob) {
  *out_blob = (galvan_blob_t){0};
  gv_text_append(text, "", 0);
  if (text->failed) {
    gv_text_free(text);
    return gv_out_of_memory();
  }
  *out_blob = (galvan_blob_t){text->data, text->size};
  *text = (gv_text_t){0};
  return NULL;
}

void gv_text_free(gv_text_t* text) {
  gv_free(text->data);
  *text = (gv_text_t){0};
}
