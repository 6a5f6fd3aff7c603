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

// Writes the number's digits so that they end at `end`, and gives their start.
static char* write_digits(uint64_t number, char* end) {
  do *--end = (char)('0' + number % 10);
  while (number /= 10);
  return end;
}

// The fewest digits, from 6 on, that read back as `value`, and the power of ten of the last one.
// The margin is wider than the error of the arithmetic, and nine digits are always within it.
static uint64_t find_digits(float value, int* out_power) {
  const double margin = 0x1p-46;
  double scale = 1e6;
  for (*out_power = -6; value * scale >= 1e6; scale /= 10) ++*out_power;
  for (; value * scale < 1e5; scale *= 10) --*out_power;
  for (;; scale *= 10, --*out_power) {
    int64_t digits = (int64_t)(value * scale + 0.5);
    double back = (double)digits / scale;
    if ((float)(back * (1 - margin)) == value && (float)(back * (1 + margin)) == value) {
      return (uint64_t)digits;
    }
  }
}

// As printf's "%g" does, which takes ten times as long to find how many digits are needed.
static char* write_fraction(float value, char* end) {
  int power;
  uint64_t digits = find_digits(value, &power);
  for (; digits % 10 == 0; digits /= 10) ++power;
  int exponent = power;
  for (uint64_t rest = digits; rest >= 10; rest /= 10) ++exponent;
  int places = -power;
  if (exponent < -4 || power >= 0) {
    end = write_digits((uint64_t)abs(exponent), end);
    if (abs(exponent) < 10) *--end = '0';
    *--end = exponent < 0 ? '-' : '+';
    *--end = 'e';
    places = exponent - power;
  }
  for (int i = 0; i < places; ++i, digits /= 10) *--end = (char)('0' + digits % 10);
  if (places) *--end = '.';
  return write_digits(digits, end);
}

// Every half and bfloat is a float too, and gets a float's digits: they are right in either type.
const char* cli_scalar_format(galvan_scalar_t scalar, const void* data,
                              char text[CLI_SCALAR_TEXT]) {
  char *end = text + CLI_SCALAR_TEXT - 1, *start;
  *end = '\0';
  bool is_negative;
  if (is_float(scalar)) {
    float value = (float)galvan_scalar_load(scalar, data), size = fabsf(value);
    if (!isfinite(value)) return isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
    is_negative = signbit(value);
    start = size < 1e10F && size == floorf(size) ? write_digits((uint64_t)size, end)
                                                 : write_fraction(size, end);
  } else {
    uint64_t bits = load_integer(scalar, data);
    is_negative = has_sign(scalar) && bits & SIGN_BIT;
    start = write_digits(is_negative ? 0 - bits : bits, end);
  }
  if (is_negative) *--start = '-';
  return start;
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
