// Scalars held as plain bits, so that one kernel serves every type of a size, and so that bfloat
// works on devices that lack it.
#pragma once

#include <metal_stdlib>
using namespace metal;

// As galvan_scalar_t.
enum Scalar : uint {
  kBool = 1,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBfloat,
  kFloat,
};

inline bool is_floating(uint scalar) { return scalar >= kHalf; }

inline bool is_signed_integer(uint scalar) { return scalar <= kInt64 && scalar % 2 == 0; }

inline float widen_bfloat(ushort bits) { return as_type<float>(uint(bits) << 16); }

inline ushort round_to_bfloat(float value) {
  uint bits = as_type<uint>(value);
  if ((bits & 0x7fffffff) > 0x7f800000) return ushort(bits >> 16 | 0x40);
  return ushort((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

inline float float_from_bits(uint bits, uint scalar) {
  if (scalar == kHalf) return float(as_type<half>(ushort(bits)));
  return scalar == kBfloat ? widen_bfloat(ushort(bits)) : as_type<float>(bits);
}

inline uint bits_from_float(float value, uint scalar) {
  if (scalar == kHalf) return as_type<ushort>(half(value));
  return scalar == kBfloat ? uint(round_to_bfloat(value)) : as_type<uint>(value);
}
