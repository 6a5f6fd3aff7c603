// What the math functions on float are built from.
//
// Everything under math/ is computed in float alone, with selections in place of branches, so that
// 32 lanes run it as vector code. A subnormal argument or result may count as zero. The
// polynomials are minimax fits whose coefficients were rounded to float one at a time.
#pragma once

namespace __galvan {

inline uint bits_of(float x) { return __builtin_bit_cast(uint, x); }
inline float float_of(uint bits) { return __builtin_bit_cast(float, bits); }

inline float fabs(float x) { return __builtin_fabsf(x); }
inline float copysign(float x, float y) { return __builtin_copysignf(x, y); }
inline float floor(float x) { return __builtin_floorf(x); }
inline float ceil(float x) { return __builtin_ceilf(x); }
inline float trunc(float x) { return __builtin_truncf(x); }
inline float rint(float x) { return __builtin_rintf(x); }
inline float fmax(float x, float y) { return __builtin_fmaxf(x, y); }
inline float fmin(float x, float y) { return __builtin_fminf(x, y); }
inline float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline float sqrt(float x) { return __builtin_sqrtf(x); }
inline float divide(float x, float y) { return x / y; }

// x * y + z, fused or not as the target prefers.
inline float mad(float x, float y, float z) {
#pragma clang fp contract(on)
  return x * y + z;
}

// The coefficients start with the constant term.
template <class... Rest>
float polynomial(float x, float first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return mad(x, polynomial(x, rest...), first);
  }
}

// Unlike clamp, this lets NaN through.
inline float limit(float x, float low, float high) {
  const float below = x > high ? high : x;
  return below < low ? low : below;
}

inline bool is_finite(float x) { return fabs(x) < INFINITY; }
inline float flip_sign(float x, uint sign) { return float_of(bits_of(x) ^ (sign & 0x80000000)); }

// For n from -127, which gives 0, to 128, which gives infinity.
inline float power_of_two(int n) { return float_of(uint(n + 127) << 23); }

// The whole number nearest to an x below 2^22, which an addition leaves in a float's last bits.
struct whole_number {
  float value;
  int integer;  // Anything, for NaN.
};
inline whole_number nearest_whole(float x) {
  const float shifted = x + 0x1.8p23f;
  return {shifted - 0x1.8p23f, int(bits_of(shifted) - bits_of(0x1.8p23f))};
}

// A number held as an unevaluated sum, which has about twice the precision of a float.
struct wide {
  float high, low;
};
// Exact if `large` is zero or at least as large as `small`.
inline wide wide_sum(float large, float small) {
  const float high = large + small;
  return {high, large - high + small};
}
inline wide wide_sum(wide large, wide small) {
  const wide sum = wide_sum(large.high, small.high);
  return wide_sum(sum.high, sum.low + (large.low + small.low));
}
inline wide wide_product(float x, wide y) {
  const float high = x * y.high;
  return {high, mad(x, y.low, fma(x, y.high, -high))};
}
inline wide wide_product(wide x, wide y) {
  const wide product = wide_product(x.high, y);
  return {product.high, mad(x.low, y.high, product.low)};
}
inline float rounded(wide x) { return x.high + x.low; }

inline float round(float x) {
  // The float just below one half: one half itself would carry 0.49999997 up to 1.
  return trunc(x + copysign(0x1.fffffep-2f, x));
}
inline float fdim(float x, float y) { return x <= y ? 0 : x - y; }
inline float fraction_below(float x, float bound) {
  const float fraction = x - floor(x);
  return fraction > bound ? bound : fraction;
}
inline float fract(float x) { return fraction_below(x, 0x1.fffffep-1f); }

inline float fmax3(float x, float y, float z) { return fmax(fmax(x, y), z); }
inline float fmin3(float x, float y, float z) { return fmin(fmin(x, y), z); }
// A NaN is missing data, so the result is then one of the other arguments.
inline float fmedian3(float x, float y, float z) { return fmax(fmin(x, y), fmin(fmax(x, y), z)); }
inline float clamp(float x, float low, float high) { return fmin(fmax(x, low), high); }
inline float saturate(float x) { return clamp(x, 0, 1); }

// Correctly rounded, by one step of Halley's method on the exact residual.
inline float rsqrt(float x) {
  const float y = 1 / sqrt(x);
  const wide root = wide_product(x, {y, 0});
  const float residual = mad(-root.low, y, fma(-root.high, y, 1));
  const float better = fma(y * residual, mad(residual, 0.375f, 0.5f), y);
  return better == better ? better : y;
}

// Exact. Each round takes up to 22 bits off the quotient, so most arguments need one.
inline float fmod(float x, float y) {
  const float divisor = fabs(y);
  const bool is_defined = is_finite(x) & (divisor >= FLT_MIN);
  float rest = is_defined ? fabs(x) : NAN;
  while (rest >= divisor) {
    const int excess = (int(bits_of(rest) - bits_of(divisor)) >> 23) - 22;
    const float step = float_of(bits_of(divisor) + (excess > 0 ? excess << 23 : 0));
    const float quotient = trunc(rest / step), first = fma(-quotient, step, rest);
    // The division may have rounded up to a whole number.
    rest = int(bits_of(first)) < 0 ? fma(1 - quotient, step, rest) : first;
  }
  return copysign(rest, x);
}

inline float modf(float x, thread float& whole) {
  whole = trunc(x);
  return copysign(whole == x ? 0 : x - whole, x);
}

inline float ldexp(float x, int n) {
  n = n > 300 ? 300 : n < -300 ? -300 : n;
  const int third = n / 3;
  return x * power_of_two(third) * power_of_two(third) * power_of_two(n - 2 * third);
}

// The rest work on bits, so they hold for subnormals too.
inline float frexp(float x, thread int& exponent) {
  const uint bits = bits_of(x), magnitude = bits & 0x7fffffff;
  const bool is_ordinary = magnitude - 1 < 0x7f7fffff;
  const int shift = magnitude < 0x800000 ? __builtin_clzg(magnitude, 32) - 8 : 0;
  const uint normal = magnitude << shift;
  exponent = is_ordinary ? int(normal >> 23) - shift - 126 : 0;
  return is_ordinary ? float_of((bits & 0x80000000) | 0x3f000000 | (normal & 0x7fffff)) : x;
}

inline int ilogb(float x) {
  const uint magnitude = bits_of(x) & 0x7fffffff;
  int exponent;
  frexp(x, exponent);
  if (magnitude == 0x7f800000) return INT_MAX;
  return magnitude - 1 < 0x7f7fffff ? exponent - 1 : INT_MIN;
}

template <class T>
T next_toward(T x, T y) {
  using Bits = unsigned_of_size<sizeof(T)>;
  constexpr Bits sign = Bits(1) << (8 * sizeof(T) - 1);
  const Bits from = __builtin_bit_cast(Bits, x), to = __builtin_bit_cast(Bits, y);
  const Bits from_magnitude = from & ~sign, to_magnitude = to & ~sign;
  if (x != x) return x;
  if (y != y || from == to || (from_magnitude | to_magnitude) == 0) return y;
  if (from_magnitude == 0) return __builtin_bit_cast(T, Bits((to & sign) | 1));
  const bool grows = ((from ^ to) & sign) == 0 && to_magnitude > from_magnitude;
  return __builtin_bit_cast(T, Bits(grows ? from + 1 : from - 1));
}
inline float nextafter(float x, float y) { return next_toward(x, y); }

}  // namespace __galvan
