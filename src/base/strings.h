// Small questions about strings.
#ifndef GALVAN_BASE_STRINGS_H
#define GALVAN_BASE_STRINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool gv_starts_with(const char* text, const char* prefix);
bool gv_ends_with(const char* text, const char* suffix);

// The value of a decimal or hexadecimal digit; 16 for any other character.
unsigned gv_digit_value(char character);

// The length of the well-formed UTF-8 sequence of two or more bytes at `at`, or 0.
size_t gv_utf8_length(const unsigned char* at);

// Parse all of `text`, whatever the locale: decimal or "0x" digits, and a C floating constant.
bool gv_parse_unsigned(const char* text, uint64_t* out_value);
bool gv_parse_double(const char* text, double* out_value);

// The environment variable's value, or NULL if it is unset or empty.
const char* gv_environment(const char* name);

// Writes the first character of `text` as a JSON string holds it, and returns the bytes that it
// took. JSON must be Unicode, so a byte that is not UTF-8 is read as Latin-1.
enum { GV_JSON_CHARACTER_SIZE = 7 };
size_t gv_json_character(const char* text, char out[GV_JSON_CHARACTER_SIZE]);

enum { GV_EDIT_DISTANCE = 2 };  // Of one edit. A change of case costs half.

// Finds the name that a user most likely meant: start from `{.wanted = name}` and offer each.
typedef struct gv_nearest_t {
  const char* wanted;
  const char* best;  // NULL until something was offered.
  size_t distance;
} gv_nearest_t;

void gv_nearest_offer(gv_nearest_t* nearest, const char* candidate);

#endif  // GALVAN_BASE_STRINGS_H
