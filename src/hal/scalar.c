// The scalar types of reflection, and their values on the host.
#include "hal/scalar.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/status.h"

static const gv_scalar_facts_t scalars[] = {
    [GALVAN_SCALAR_BOOL] = {"bool", 1, 0, 1},
    [GALVAN_SCALAR_INT8] = {"char", 1, INT8_MIN, INT8_MAX},
    [GALVAN_SCALAR_UINT8] = {"uchar", 1, 0, UINT8_MAX},
    [GALVAN_SCALAR_INT16] = {"short", 2, INT16_MIN, INT16_MAX},
    [GALVAN_SCALAR_UINT16] = {"ushort", 2, 0, UINT16_MAX},
    [GALVAN_SCALAR_INT32] = {"int", 4, INT32_MIN, INT32_MAX},
    [GALVAN_SCALAR_UINT32] = {"uint", 4, 0, UINT32_MAX},
    [GALVAN_SCALAR_INT64] = {"long", 8, INT64_MIN, INT64_MAX},
    [GALVAN_SCALAR_UINT64] = {"ulong", 8, 0, UINT64_MAX},
    [GALVAN_SCALAR_FLOAT16] = {"half", 2, .fraction_bits = 10},
    [GALVAN_SCALAR_BFLOAT16] = {"bfloat", 2, .fraction_bits = 7},
    [GALVAN_SCALAR_FLOAT32] = {"float", 4, .fraction_bits = 23},
};

const gv_scalar_facts_t* gv_scalar_facts(galvan_scalar_t scalar) {
  return &scalars[(size_t)scalar < GV_COUNT(scalars) ? scalar : GALVAN_SCALAR_NONE];
}

const char* galvan_scalar_name(galvan_scalar_t scalar) { return gv_scalar_facts(scalar)->name; }

size_t galvan_scalar_size(galvan_scalar_t scalar) { return gv_scalar_facts(scalar)->size; }

// The biased exponent of infinities and NaNs.
static int top_exponent(const gv_scalar_facts_t* facts) {
  return (1 << (8 * facts->size - 1 - facts->fraction_bits)) - 1;
}

static double decode_float(const gv_scalar_facts_t* facts, uint64_t bits) {
  int top = top_exponent(facts);
  int exponent = (int)(bits >> facts->fraction_bits) & top;
  uint64_t one = UINT64_C(1) << facts->fraction_bits;
  uint64_t significand = (bits & (one - 1)) | (exponent ? one : 0);
  double magnitude = exponent == top ? (significand == one ? INFINITY : NAN)
                                     : ldexp((double)significand,
                                             GV_MAX(exponent, 1) - top / 2 - facts->fraction_bits);
  return bits >> (8 * facts->size - 1) ? -magnitude : magnitude;
}

// Unlike nearbyint, this does not depend on the rounding mode that the host has set.
static uint64_t round_to_even(double magnitude) {
  uint64_t whole = (uint64_t)magnitude;
  double rest = magnitude - (double)whole;
  return whole + (rest > 0.5 || (rest == 0.5 && whole % 2));
}

static uint64_t encode_float(const gv_scalar_facts_t* facts, double value) {
  int top = top_exponent(facts);
  uint64_t sign = (uint64_t)(signbit(value) != 0) << (8 * facts->size - 1);
  uint64_t infinity = (uint64_t)top << facts->fraction_bits;
  if (isnan(value)) return sign | infinity | UINT64_C(1) << (facts->fraction_bits - 1);
  if (isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity);
  int exponent = GV_MAX(ilogb(value) + top / 2, 1);
  double scaled = ldexp(fabs(value), facts->fraction_bits + top / 2 - exponent);
  // Adding the significand whole lets its leading bit, and a carry, step the exponent.
  uint64_t bits = ((uint64_t)(exponent - 1) << facts->fraction_bits) + round_to_even(scaled);
  return sign | GV_MIN(bits, infinity);
}

// Every platform that Galvan runs on is little-endian, so a value's bytes come first.
double galvan_scalar_load(galvan_scalar_t scalar, const void* data) {
  const gv_scalar_facts_t* facts = gv_scalar_facts(scalar);
  if (!facts->size || !data) return NAN;
  uint64_t bits = 0;
  memcpy(&bits, data, facts->size);
  if (facts->fraction_bits) return decode_float(facts, bits);
  if (scalar == GALVAN_SCALAR_BOOL) return bits != 0;
  bool is_negative = bits > facts->maximum;
  return is_negative ? (double)(int64_t)(bits | ~facts->maximum) : (double)bits;
}

galvan_status_t galvan_scalar_store(galvan_scalar_t scalar, double value, void* data) {
  const gv_scalar_facts_t* facts = gv_scalar_facts(scalar);
  GV_REQUIRE(data);
  if (!facts->size) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%d is not a scalar type", (int)scalar);
  }
  // An integer's limit is a power of two, so this is exact where `maximum + 1.0` would round.
  uint64_t half_limit = (facts->maximum >> 1) + 1;
  uint64_t bits;
  if (facts->fraction_bits) {
    bits = encode_float(facts, value);
  } else if (value == trunc(value) && value >= (double)facts->minimum &&
             value < 2 * (double)half_limit) {
    bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
  } else {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "%.17g does not fit in '%s'", value,
                                facts->name);
  }
  memcpy(data, &bits, facts->size);
  return NULL;
}
