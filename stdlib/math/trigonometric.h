// Trigonometric functions and their inverses, within the precise bounds.
#pragma once

namespace __galvan {

inline wide wide_half_pi() { return {0x1.921fb6p0f, -0x1.777a5cp-25f}; }

// An angle of quarters * pi / 2 + rest, with |rest| about pi / 4 at most.
struct angle {
  uint quarters;
  float rest;
};

inline float sine(angle a) {
  const float square = a.rest * a.rest;
  const float odd = polynomial(square, -0.16666654f, 0.008332098f, -0.00019506023f);
  const float even = polynomial(square, 1, -0.5f, 0.041666646f, -0.0013887291f, 2.4428646e-5f);
  return flip_sign(a.quarters & 1 ? even : a.rest * mad(square, odd, 1), a.quarters << 30);
}
inline float cosine(angle a) { return sine({a.quarters + 1, a.rest}); }

// Subtracts pi / 2 in three parts. That is exact enough for |x| < 2^17, and degrades slowly.
inline angle reduce_moderate(float x) {
  const whole_number n = nearest_whole(x * M_2_PI_F);
  const float rest = fma(n.value, 0x1.777a5cp-25f, fma(n.value, -0x1.921fb6p0f, x));
  return {uint(n.integer), x == 0 ? x : fma(n.value, 0x1.ee59dap-50f, rest)};
}

// 2 / pi, from 32 bits before the point.
constant uint two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                               0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
inline ulong two_over_pi_at(uint bit) {
  return (ulong(two_over_pi[bit / 32]) << 32 | two_over_pi[bit / 32 + 1]) << bit % 32 >> 32;
}

// Payne and Hanek's reduction, for a finite |x| >= 1. It multiplies the significand by those 96
// bits of 2 / pi that give neither whole turns nor negligible parts.
inline angle reduce_large(float x) {
  const uint first = (bits_of(x) >> 23 & 0xff) - 120;
  const ulong significand = (bits_of(x) & 0x7fffff) | 0x800000;
  const ulong magnitude = (significand * two_over_pi_at(first) << 32) +
                          significand * two_over_pi_at(first + 32) +
                          (significand * two_over_pi_at(first + 64) >> 32);
  const ulong turns = x < 0 ? -magnitude : magnitude;  // In units of 2^-64.
  const float rest = float(long(turns << 2)) * 0x1p-64f;
  return {uint((turns + (1ul << 61)) >> 62), rounded(wide_product(rest, wide_half_pi()))};
}

inline angle reduce(float x) {
  if (__builtin_expect((fabs(x) >= 0x1p17f) & is_finite(x), false)) return reduce_large(x);
  return reduce_moderate(x);
}

inline float sin(float x) { return sine(reduce(x)); }
inline float cos(float x) { return cosine(reduce(x)); }
inline float tan(float x) {
  const angle a = reduce(x);
  return sine(a) / cosine(a);
}

// The angle x * pi. Every step before the last product is exact.
inline angle reduce_half_turns(float x) {
  const float quarters = 2 * mad(rint(x * 0.5f), -2, x);
  const whole_number n = nearest_whole(quarters);
  return {uint(n.integer), rounded(wide_product(quarters - n.value, wide_half_pi()))};
}

// A zero has the sign that IEEE 754 gives it.
inline float sinpi(float x) {
  const float value = sine(reduce_half_turns(x));
  return value == 0 ? x * 0 : value;
}
inline float cospi(float x) { return cosine(reduce_half_turns(x)) + 0.0f; }
inline float tanpi(float x) { return sinpi(x) / cospi(x); }

// quarters * pi / 2 - x.
inline float subtract_from_quarters(float quarters, float x) {
  return mad(quarters, wide_half_pi().high, mad(quarters, wide_half_pi().low, -x));
}

// asin(|x|) up to one half, and beyond it acos(|x|), which is 2 asin(sqrt((1 - |x|) / 2)).
inline float folded_asin(float x) {
  const bool is_small = fabs(x) <= 0.5f;
  const float square = is_small ? x * x : mad(fabs(x), -0.5f, 0.5f);
  const float root = is_small ? fabs(x) : 2 * sqrt(square);
  const float tail =
      polynomial(square, 0.16666754f, 0.07495252f, 0.04547604f, 0.024152093f, 0.042211797f);
  return mad(root, square * tail, root);
}
inline float asin(float x) {
  const float folded = folded_asin(x);
  return copysign(fabs(x) <= 0.5f ? folded : subtract_from_quarters(1, folded), x);
}
inline float acos(float x) {
  const float folded = folded_asin(x);
  if (fabs(x) <= 0.5f) return subtract_from_quarters(1, copysign(folded, x));
  return x < 0 ? subtract_from_quarters(2, folded) : folded;
}

// The angle of a point in the first quadrant.
inline float quadrant_angle(float y, float x) {
  const bool is_steep = y > x;
  const float quotient = (is_steep ? x : y) / (is_steep ? y : x);
  const float t = x != y ? quotient : x == 0 ? 0 : 1, square = t * t;
  const float tail = polynomial(square, -0.33333167f, 0.19994147f, -0.14214285f, 0.10679223f,
                                -0.07581154f, 0.04356009f, -0.016585084f, 0.002975537f);
  const float shallow = mad(t, square * tail, t);
  return is_steep ? subtract_from_quarters(1, shallow) : shallow;
}
inline float atan(float x) { return copysign(quadrant_angle(fabs(x), 1), x); }
inline float atan2(float y, float x) {
  const float right = quadrant_angle(fabs(y), fabs(x));
  return copysign(int(bits_of(x)) < 0 ? subtract_from_quarters(2, right) : right, y);
}

}  // namespace __galvan
