// The scalar types of reflection, and their values on the host.
#include "facts/scalar.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/status.h"

static const galvan_scalar_info_t scalars[] = {
    [GALVAN_SCALAR_BOOL] = {"bool", "bool", 1, GALVAN_NUMBER_BOOL, 1},
    [GALVAN_SCALAR_INT8] = {"char", "int8", 1, GALVAN_NUMBER_SIGNED, 7},
    [GALVAN_SCALAR_UINT8] = {"uchar", "uint8", 1, GALVAN_NUMBER_UNSIGNED, 8},
    [GALVAN_SCALAR_INT16] = {"short", "int16", 2, GALVAN_NUMBER_SIGNED, 15},
    [GALVAN_SCALAR_UINT16] = {"ushort", "uint16", 2, GALVAN_NUMBER_UNSIGNED, 16},
    [GALVAN_SCALAR_INT32] = {"int", "int32", 4, GALVAN_NUMBER_SIGNED, 31},
    [GALVAN_SCALAR_UINT32] = {"uint", "uint32", 4, GALVAN_NUMBER_UNSIGNED, 32},
    [GALVAN_SCALAR_INT64] = {"long", "int64", 8, GALVAN_NUMBER_SIGNED, 63},
    [GALVAN_SCALAR_UINT64] = {"ulong", "uint64", 8, GALVAN_NUMBER_UNSIGNED, 64},
    [GALVAN_SCALAR_FLOAT16] = {"half", "float16", 2, GALVAN_NUMBER_FLOAT, 11},
    [GALVAN_SCALAR_BFLOAT16] = {"bfloat", "bfloat16", 2, GALVAN_NUMBER_FLOAT, 8},
    [GALVAN_SCALAR_FLOAT32] = {"float", "float32", 4, GALVAN_NUMBER_FLOAT, 24},
};

const galvan_scalar_info_t* galvan_scalar_info(galvan_scalar_t scalar) {
  return &scalars[(size_t)scalar < GV_COUNT(scalars) ? scalar : GALVAN_SCALAR_NONE];
}

const char* galvan_scalar_name(galvan_scalar_t scalar) { return galvan_scalar_info(scalar)->name; }

size_t galvan_scalar_size(galvan_scalar_t scalar) { return galvan_scalar_info(scalar)->size; }

static int fraction_bits(const galvan_scalar_info_t* info) { return (int)info->digits - 1; }

// The biased exponent of infinities and NaNs.
static int top_exponent(const galvan_scalar_info_t* info) {
  return (1 << (8 * info->size - 1 - fraction_bits(info))) - 1;
}

static double decode_float(const galvan_scalar_info_t* info, uint64_t bits) {
  int top = top_exponent(info);
  int exponent = (int)(bits >> fraction_bits(info)) & top;
  uint64_t one = UINT64_C(1) << fraction_bits(info);
  uint64_t significand = (bits & (one - 1)) | (exponent ? one : 0);
  double magnitude = exponent == top ? (significand == one ? INFINITY : NAN)
                                     : ldexp((double)significand,
                                             GV_MAX(exponent, 1) - top / 2 - fraction_bits(info));
  return bits >> (8 * info->size - 1) ? -magnitude : magnitude;
}

// Unlike nearbyint, this does not depend on the rounding mode that the host has set.
static uint64_t round_to_even(double magnitude) {
  uint64_t whole = (uint64_t)magnitude;
  double rest = magnitude - (double)whole;
  return whole + (rest > 0.5 || (rest == 0.5 && whole % 2));
}

static uint64_t encode_float(const galvan_scalar_info_t* info, double value) {
  int top = top_exponent(info);
  uint64_t sign = (uint64_t)(signbit(value) != 0) << (8 * info->size - 1);
  uint64_t infinity = (uint64_t)top << fraction_bits(info);
  if (isnan(value)) return sign | infinity | UINT64_C(1) << (fraction_bits(info) - 1);
  if (isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity);
  int exponent = GV_MAX(ilogb(value) + top / 2, 1);
  double scaled = ldexp(fabs(value), fraction_bits(info) + top / 2 - exponent);
  // Adding the significand whole lets its leading bit, and a carry, step the exponent.
  uint64_t bits = ((uint64_t)(exponent - 1) << fraction_bits(info)) + round_to_even(scaled);
  return sign | GV_MIN(bits, infinity);
}

// Every platform that Galvan runs on is little-endian, so a value's bytes come first.
double galvan_scalar_load(galvan_scalar_t scalar, const void* data) {
  const galvan_scalar_info_t* info = galvan_scalar_info(scalar);
  if (!info->size || !data) return NAN;
  if (scalar == GALVAN_SCALAR_FLOAT32) {
    float number;
    memcpy(&number, data, sizeof number);
    if (isnormal(number)) return number;  // The processor may be set to flush the others.
  }
  uint64_t bits = 0;
  memcpy(&bits, data, info->size);
  if (info->kind == GALVAN_NUMBER_FLOAT) return decode_float(info, bits);
  if (scalar == GALVAN_SCALAR_BOOL) return bits != 0;
  bool is_negative = bits > gv_scalar_maximum(info);
  return is_negative ? (double)(int64_t)(bits | ~gv_scalar_maximum(info)) : (double)bits;
}

galvan_status_t galvan_scalar_store(galvan_scalar_t scalar, double value, void* data) {
  const galvan_scalar_info_t* info = galvan_scalar_info(scalar);
  GV_REQUIRE(data);
  if (!info->size) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%d is not a scalar type", (int)scalar);
  }
  if (scalar == GALVAN_SCALAR_FLOAT32 && isnormal((float)value) && (float)value == value) {
    memcpy(data, &(float){(float)value}, sizeof(float));
    return NULL;
  }
  // An integer's limit is a power of two, so this is exact where `maximum + 1.0` would round.
  uint64_t half_limit = (gv_scalar_maximum(info) >> 1) + 1;
  uint64_t bits;
  if (info->kind == GALVAN_NUMBER_FLOAT) {
    bits = encode_float(info, value);
  } else if (value == trunc(value) && value >= (double)gv_scalar_minimum(info) &&
             value < 2 * (double)half_limit) {
    bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
  } else {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "%.17g does not fit in '%s'", value,
                                info->name);
  }
  memcpy(data, &bits, info->size);
  return NULL;
}
