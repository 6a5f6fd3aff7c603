// Exponentials, logarithms, powers and hyperbolic functions, within the precise bounds.
#pragma once

namespace __galvan {

inline wide wide_ln2() { return {0x1.62e43p-1f, -0x1.05c61p-29f}; }

// (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2.
inline float exp_tail(float r) {
  return polynomial(r, 0.5f, 0.16666545f, 0.041666403f, 0.008366403f, 0.0013940652f);
}
inline float small_expm1(float r) { return mad(r * r, exp_tail(r), r); }

// x * 2^n for an n of at most 250 either way.
inline float scale(float x, int n) { return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1)); }

// x - n ln(2). The first part of ln(2) is short enough for its product to be exact.
inline float subtract_ln2(float x, float n) {
  return mad(n, -0x1.7f7d1cp-20f, mad(n, -0x1.62e4p-1f, x));
}

// e^x * 2^shift.
inline float shifted_exp(float x, int shift) {
  x = limit(x, -128, 128);
  const whole_number n = nearest_whole(x * M_LOG2E_F);
  return scale(1 + small_expm1(subtract_ln2(x, n.value)), uint(n.integer) + shift);
}
inline float exp(float x) { return shifted_exp(x, 0); }
inline float exp2(float x) {
  x = limit(x, -200, 200);
  const whole_number n = nearest_whole(x);
  return scale(1 + small_expm1((x - n.value) * M_LN2_F), n.integer);
}

// Accurate enough that exact powers come out exact.
inline float wide_exp(wide x) {
  const float high = limit(x.high, -128, 128), low = high == x.high ? x.low : 0;
  const whole_number n = nearest_whole(high * M_LOG2E_F);
  const wide r = wide_sum(mad(n.value, -0x1.62e4p-1f, high), mad(n.value, -0x1.7f7d1cp-20f, low));
  const wide head = wide_sum(1, r.high);
  const float tail = mad(r.high * r.high, exp_tail(r.high), mad(r.low, head.high, head.low));
  return scale(head.high + tail, n.integer);
}
inline float exp10(float x) { return wide_exp(wide_product(x, {0x1.26bb1cp1f, -0x1.12aabap-25f})); }

// x = (1 + fraction) * 2^exponent, with 1 + fraction within a factor sqrt(2) of 1. Where x is not
// positive, normal and finite, `exponent` is its logarithm.
struct logarithm_parts {
  float fraction, exponent;
};
inline logarithm_parts split_for_logarithm(float x) {
  const uint bits = bits_of(x);
  const int exponent = int(bits - 0x3f3504f3) >> 23;
  const float special = fabs(x) < FLT_MIN ? -INFINITY : x < 0 ? NAN : x;
  const bool is_ordinary = bits - 0x800000 < 0x7f000000;
  return {float_of(bits - (uint(exponent) << 23)) - 1, is_ordinary ? float(exponent) : special};
}

// ln(1 + f) for such a fraction.
inline float small_log1p(float f) {
  const float tail = polynomial(f, -0.49999988f, 0.33333322f, -0.25001547f, 0.20002466f,
                                -0.1661075f, 0.14170781f, -0.13215962f, 0.12971582f, -0.07775876f);
  return mad(f * f, tail, f);
}

inline float log(float x) {
  const logarithm_parts parts = split_for_logarithm(x);
  const float low = mad(parts.exponent, 0x1.7f7d1cp-20f, small_log1p(parts.fraction));
  return mad(parts.exponent, 0x1.62e4p-1f, low);
}
inline float log2(float x) {
  const logarithm_parts parts = split_for_logarithm(x);
  return mad(small_log1p(parts.fraction), M_LOG2E_F, parts.exponent);
}

// ln(1 + f) = 2 atanh(s) = 2s + s^3 (2/3 + 2/5 s^2 + ...) for s = f / (2 + f).
inline wide wide_log(float x) {
  const logarithm_parts parts = split_for_logarithm(x);
  const wide divisor = wide_sum(2, parts.fraction);
  const float inverse = 1 / divisor.high, high = parts.fraction * inverse;
  const wide s = {high,
                  mad(-high, divisor.low, fma(-high, divisor.high, parts.fraction)) * inverse};
  const wide square = wide_product(s, s);
  const float tail = polynomial(square.high, 2.f / 5, 2.f / 7, 2.f / 9, 2.f / 11, 2.f / 13);
  const wide series = wide_sum(0x1.555556p-1f, mad(square.high, tail, -0x1.555556p-26f));
  const wide log1p =
      wide_sum({2 * s.high, 2 * s.low}, wide_product(wide_product(square, s), series));
  const wide sum = wide_sum(wide_product(parts.exponent, wide_ln2()), log1p);
  return {is_finite(parts.exponent) ? sum.high : parts.exponent, sum.low};
}
inline float log10(float x) {
  const wide natural = wide_log(x);
  const float result = rounded(wide_product(natural, {0x1.bcb7b2p-2f, -0x1.5b235ep-27f}));
  return is_finite(natural.high) ? result : natural.high;
}

// pow's signs and special cases, around `power`, which is e^(y ln|x|).
inline float finish_pow(float x, float y, float power) {
  const float magnitude = (y == 0) | (fabs(x) == 1) ? 1 : power;
  const bool is_whole = trunc(y) == y, is_odd = is_whole & (trunc(y * 0.5f) * 2 != y);
  const bool has_no_root = (x < 0) & !is_whole & is_finite(x);
  return has_no_root ? NAN : is_odd ? copysign(magnitude, x) : magnitude;
}
inline float powr(float x, float y) { return wide_exp(wide_product(y, wide_log(x))); }
inline float pow(float x, float y) { return finish_pow(x, y, powr(fabs(x), y)); }

// ln(1 + x). The quotient puts back what rounding the sum lost.
inline float log1p(float x) {
  const float sum = 1 + x;
  return log(sum) + ((sum > 0) & (sum < 0x1p24f) ? (x - (sum - 1)) / sum : 0);
}

inline float cosh(float x) {
  const float half_exp = shifted_exp(fabs(x), -1);
  return half_exp + 0.25f / half_exp;
}
inline float sinh(float x) {
  const float half_exp = shifted_exp(fabs(x), -1), square = x * x;
  const float series =
      polynomial(square, 1.f / 6, 1.f / 120, 1.f / 5040, 1.f / 362880, 1.f / 39916800);
  return copysign(square < 1 ? mad(x, square * series, x) : half_exp - 0.25f / half_exp, x);
}
inline float tanh(float x) {
  const float magnitude = fabs(x), doubled = 2 * (magnitude > 10 ? 10 : magnitude);
  const whole_number n = nearest_whole(doubled * M_LOG2E_F);
  const float power = power_of_two(n.integer);
  const float expm1 = mad(power, small_expm1(subtract_ln2(doubled, n.value)), power - 1);
  return copysign(expm1 / (expm1 + 2), x);
}

// From 2^24 on, both are ln(2x), and the square could overflow.
inline float asinh(float x) {
  const float a = fabs(x), excess = a + a * a / (1 + sqrt(mad(a, a, 1)));
  const bool is_large = a > 0x1p24f;
  return copysign(log1p(is_large ? a : excess) + (is_large ? M_LN2_F : 0), x);
}
inline float acosh(float x) {
  const float t = x - 1, excess = t + sqrt(mad(t, t, 2 * t));
  const bool is_large = x > 0x1p24f;
  return x < 1 ? NAN : log1p(is_large ? x : excess) + (is_large ? M_LN2_F : 0);
}
inline float atanh(float x) {
  const float a = fabs(x);
  return copysign(0.5f * log1p(2 * a / (1 - a)), x);
}

}  // namespace __galvan
