#include "values/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/messages.h"

enum { MAX_NUMBER_LENGTH = 400 };
#define SIGN_BIT (UINT64_C(1) << 63)

bool cli_parse_count(const char* text, size_t length, uint64_t* out_count) {
  *out_count = 0;
  for (size_t i = 0; i < length; ++i) {
    if (!isdigit((unsigned char)text[i]) || __builtin_mul_overflow(*out_count, 10, out_count) ||
        __builtin_add_overflow(*out_count, (uint64_t)(text[i] - '0'), out_count)) {
      return false;
    }
  }
  return length > 0;
}

static int digits_of(galvan_scalar_t scalar) { return (int)galvan_scalar_info(scalar)->digits; }

static bool is_float(galvan_scalar_t scalar) {
  return galvan_scalar_info(scalar)->kind == GALVAN_NUMBER_FLOAT;
}

static bool has_sign(galvan_scalar_t scalar) {
  return galvan_scalar_info(scalar)->kind == GALVAN_NUMBER_SIGNED;
}

static uint64_t low_bits(int count) { return UINT64_MAX >> (64 - count); }

static void store_integer(galvan_scalar_t scalar, uint64_t bits, void* data) {
  if (scalar == GALVAN_SCALAR_BOOL) bits &= 1;
  memcpy(data, &bits, galvan_scalar_size(scalar));
}

// The integer, extended to 64 bits as its type is.
static uint64_t load_integer(galvan_scalar_t scalar, const void* data) {
  uint64_t bits = 0;
  memcpy(&bits, data, galvan_scalar_size(scalar));
  bool is_negative = has_sign(scalar) && (bits >> digits_of(scalar));
  return is_negative ? bits | ~low_bits(digits_of(scalar)) : bits;
}

static void store_float(galvan_scalar_t scalar, double value, void* data) {
  galvan_status_free(galvan_scalar_store(scalar, value, data));  // Only integers can fail.
}

static galvan_status_t out_of_range(galvan_scalar_t scalar, const char* text) {
  return galvan_status_create(GALVAN_OUT_OF_RANGE, "%s does not fit in type '%s'", text,
                              galvan_scalar_name(scalar));
}

static galvan_status_t parse_float(galvan_scalar_t scalar, const char* text, void* data) {
  char* end;
  errno = 0;
  // Going through a double would round twice.
  double value = scalar == GALVAN_SCALAR_FLOAT32 ? strtof(text, &end) : strtod(text, &end);
  if (end == text || *end) return cli_invalid("'%s' is not a number", text);
  bool is_finite = isfinite(value) || errno == ERANGE;
  store_float(scalar, value, data);
  return is_finite && isinf(galvan_scalar_load(scalar, data)) ? out_of_range(scalar, text) : NULL;
}

// Reads an integer that is spelled as a float, such as 1e6 or 2.0.
static galvan_status_t parse_whole_float(galvan_scalar_t scalar, const char* text, void* data) {
  char* end;
  double value = strtod(text, &end);
  if (end == text || *end) return cli_invalid("'%s' is not a number", text);
  if (!isfinite(value) || value != floor(value)) {
    return cli_invalid("%s is not an integer, as type '%s' needs", text,
                       galvan_scalar_name(scalar));
  }
  galvan_status_t status = galvan_scalar_store(scalar, value, data);
  if (status) {
    galvan_status_free(status);
    return out_of_range(scalar, text);
  }
  return fabs(value) < 0x1p53 ? NULL
                              : cli_invalid("%s may have been rounded; give every digit", text);
}

static galvan_status_t parse_integer(galvan_scalar_t scalar, const char* text, void* data) {
  bool is_negative = text[0] == '-';
  const char* digits = text + (is_negative || text[0] == '+');
  bool is_hex = strncasecmp(digits, "0x", 2) == 0;
  char* end;
  errno = 0;
  uint64_t magnitude = strtoull(digits, &end, is_hex ? 16 : 10);
  if (!isdigit((unsigned char)*digits) || *end) return parse_whole_float(scalar, text, data);
  int bits = digits_of(scalar);
  bool is_signed = has_sign(scalar);
  uint64_t limit = low_bits(bits + (is_hex && is_signed));
  if (is_negative) limit = is_signed ? low_bits(bits) + 1 : 0;
  if (errno == ERANGE || magnitude > limit) return out_of_range(scalar, text);
  store_integer(scalar, is_negative ? 0 - magnitude : magnitude, data);
  return NULL;
}

galvan_status_t cli_scalar_parse(galvan_scalar_t scalar, const char* text, size_t length,
                                 void* data) {
  char word[MAX_NUMBER_LENGTH + 1];
  if (length == 0) return cli_invalid("a number is missing");
  if (length > MAX_NUMBER_LENGTH) return cli_invalid("'%.20s...' is too long for a number", text);
  memcpy(word, text, length);
  word[length] = '\0';
  const char* number = !strcasecmp(word, "true") ? "1" : !strcasecmp(word, "false") ? "0" : word;
  if (is_float(scalar)) return parse_float(scalar, number, data);
  return parse_integer(scalar, number, data);
}

void cli_scalar_store_count(galvan_scalar_t scalar, uint64_t number, void* data) {
  if (is_float(scalar)) {
    store_float(scalar, (double)number, data);
  } else {
    store_integer(scalar, number, data);
  }
}

void cli_scalar_store_random(galvan_scalar_t scalar, uint64_t bits, void* data) {
  if (is_float(scalar)) {
    uint64_t mask = low_bits(digits_of(scalar));  // More bits could round up to 1.
    store_float(scalar, (double)(bits & mask) / (double)(mask + 1), data);
  } else {
    store_integer(scalar, bits, data);
  }
}

// Every half and bfloat is a float too, and gets a float's digits: they are right in either type.
static void format_float(float value, char text[CLI_SCALAR_TEXT]) {
  if (isnan(value)) {
    snprintf(text, CLI_SCALAR_TEXT, "nan");
  } else if (fabsf(value) < 1e10F && value == floorf(value)) {
    snprintf(text, CLI_SCALAR_TEXT, "%.0f", (double)value);
  } else {
    for (int digits = 6; digits <= 9; ++digits) {
      snprintf(text, CLI_SCALAR_TEXT, "%.*g", digits, (double)value);
      if (strtof(text, NULL) == value) break;
    }
  }
}

const char* cli_scalar_format(galvan_scalar_t scalar, const void* data,
                              char text[CLI_SCALAR_TEXT]) {
  if (is_float(scalar)) {
    format_float((float)galvan_scalar_load(scalar, data), text);
  } else if (has_sign(scalar)) {
    snprintf(text, CLI_SCALAR_TEXT, "%" PRId64, (int64_t)load_integer(scalar, data));
  } else {
    snprintf(text, CLI_SCALAR_TEXT, "%" PRIu64, load_integer(scalar, data));
  }
  return text;
}

bool cli_scalar_matches(galvan_scalar_t scalar, const void* actual, const void* expected,
                        double tolerance) {
  if (!is_float(scalar)) {
    uint64_t bias = has_sign(scalar) ? SIGN_BIT : 0;  // Orders them as unsigned.
    uint64_t a = load_integer(scalar, actual) ^ bias, b = load_integer(scalar, expected) ^ bias;
    return (double)(a > b ? a - b : b - a) <= tolerance;
  }
  double a = galvan_scalar_load(scalar, actual), b = galvan_scalar_load(scalar, expected);
  if (!isfinite(a) || !isfinite(b)) return a == b || (isnan(a) && isnan(b));
  return fabs(a - b) <= tolerance * fmax(1, fabs(b));
}
