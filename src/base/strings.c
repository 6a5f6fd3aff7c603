#include "base/strings.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/memory.h"

// Longer names are compared by their beginnings.
enum { MAX_COMPARED_LENGTH = 255 };

bool gv_starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gv_ends_with(const char* text, const char* suffix) {
  size_t length = strlen(text);
  size_t suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

unsigned gv_digit_value(char character) {
  if (character >= '0' && character <= '9') return (unsigned)(character - '0');
  if (character >= 'a' && character <= 'f') return (unsigned)(character - 'a' + 10);
  if (character >= 'A' && character <= 'F') return (unsigned)(character - 'A' + 10);
  return 16;
}

size_t gv_utf8_length(const unsigned char* at) {
  if (at[0] < 0xC2 || at[0] > 0xF4) return 0;
  size_t length = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
  uint32_t code = at[0] & (0x7Fu >> length);
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (at[i] & 0x3Fu);
  }
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < smallest[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

size_t gv_json_character(const char* text, char out[GV_JSON_CHARACTER_SIZE]) {
  unsigned char first = (unsigned char)*text;
  size_t length = gv_utf8_length((const unsigned char*)text);
  if (first == '"' || first == '\\' || first == '\n') {
    snprintf(out, GV_JSON_CHARACTER_SIZE, "\\%c", first == '\n' ? 'n' : first);
  } else if (length == 0 && (first < ' ' || first > '~')) {
    snprintf(out, GV_JSON_CHARACTER_SIZE, "\\u%04x", first);
  } else {
    memcpy(out, text, GV_MAX(length, 1));
    out[GV_MAX(length, 1)] = '\0';
  }
  return GV_MAX(length, 1);
}

bool gv_parse_unsigned(const char* text, uint64_t* out_value) {
  unsigned base = 10;
  if (text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
    base = 16;
    text += 2;
  }
  if (!*text) return false;
  uint64_t value = 0;
  for (; *text; text++) {
    unsigned digit = gv_digit_value(*text);
    if (digit >= base || value > (UINT64_MAX - digit) / base) return false;
    value = value * base + digit;
  }
  *out_value = value;
  return true;
}

bool gv_parse_double(const char* text, double* out_value) {
  if (!*text || isspace((unsigned char)*text)) return false;
  locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!locale) return false;
  locale_t previous = uselocale(locale);
  char* end;
  *out_value = strtod(text, &end);
  uselocale(previous);
  freelocale(locale);
  return *end == '\0';
}

const char* gv_environment(const char* name) {
  const char* value = getenv(name);
  return value && *value ? value : NULL;
}

// Levenshtein distance, in which a change of case costs half as much as any other edit.
static size_t edit_distance(const char* a, const char* b) {
  size_t a_length = strnlen(a, MAX_COMPARED_LENGTH);
  size_t b_length = strnlen(b, MAX_COMPARED_LENGTH);
  size_t row[MAX_COMPARED_LENGTH + 1];
  for (size_t j = 0; j <= b_length; j++) row[j] = 2 * j;
  for (size_t i = 0; i < a_length; i++) {
    size_t diagonal = row[0];
    row[0] = 2 * (i + 1);
    for (size_t j = 0; j < b_length; j++) {
      bool is_same_letter = tolower((unsigned char)a[i]) == tolower((unsigned char)b[j]);
      size_t replaced = diagonal + (a[i] == b[j] ? 0 : is_same_letter ? 1 : 2);
      diagonal = row[j + 1];
      row[j + 1] = GV_MIN(replaced, GV_MIN(row[j], row[j + 1]) + 2);
    }
  }
  return row[b_length];
}

void gv_nearest_offer(gv_nearest_t* nearest, const char* candidate) {
  size_t distance = edit_distance(nearest->wanted, candidate);
  if (nearest->best && distance >= nearest->distance) return;
  nearest->best = candidate;
  nearest->distance = distance;
}
