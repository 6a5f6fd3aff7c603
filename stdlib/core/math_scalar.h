// The math functions on float that every target derives in the same way from its primitives.
#pragma once

#define __GALVAN_DERIVED(name, ...) \
  template <bool Fast>              \
  __GALVAN_INLINE float math_##name(__VA_ARGS__)

namespace __galvan {

__GALVAN_DERIVED(round, float x) {
  // The float just below one half: one half itself would carry 0.49999997 up to 1.
  return math_trunc<Fast>(x + math_copysign<Fast>(0x1.fffffep-2f, x));
}
__GALVAN_DERIVED(fdim, float x, float y) { return x <= y ? 0 : x - y; }
__GALVAN_DERIVED(tanpi, float x) {
  return math_divide<Fast>(math_sinpi<Fast>(x), math_cospi<Fast>(x) + 0.0f);
}

__GALVAN_INLINE float fraction_below(float x, float limit) {
  const float fraction = x - math_floor<false>(x);
  return fraction > limit ? limit : fraction;
}
__GALVAN_DERIVED(fract, float x) { return fraction_below(x, 0x1.fffffep-1f); }

__GALVAN_DERIVED(fmax3, float x, float y, float z) {
  return math_fmax<Fast>(math_fmax<Fast>(x, y), z);
}
__GALVAN_DERIVED(fmin3, float x, float y, float z) {
  return math_fmin<Fast>(math_fmin<Fast>(x, y), z);
}
// A NaN is missing data, so the result is then one of the other arguments.
__GALVAN_DERIVED(fmedian3, float x, float y, float z) {
  return math_fmax<Fast>(math_fmin<Fast>(x, y), math_fmin<Fast>(math_fmax<Fast>(x, y), z));
}
__GALVAN_DERIVED(clamp, float x, float low, float high) {
  return math_fmin<Fast>(math_fmax<Fast>(x, low), high);
}
__GALVAN_DERIVED(saturate, float x) { return math_clamp<Fast>(x, 0, 1); }

__GALVAN_DERIVED(pow, float x, float y) {
  const float base = math_fabs<Fast>(x), power = math_power<Fast>(base, y);
  const float magnitude = (y == 0) | (base == 1) ? 1 : power;
  const bool is_whole = math_trunc<Fast>(y) == y;
  const bool is_odd = is_whole & (math_trunc<Fast>(y * 0.5f) * 2 != y);
  const float result = math_copysign<Fast>(magnitude, is_odd ? x : 1);
  const bool has_no_root = (x < 0) & !is_whole & (base != __builtin_inff());
  return has_no_root ? __builtin_nanf("") : result;
}
__GALVAN_DERIVED(powr, float x, float y) {
  const float power = math_power<Fast>(math_fabs<Fast>(x), y);
  if constexpr (Fast) {
    return x < 0 ? __builtin_nanf("") : power;
  } else {
    const bool is_undefined = !(x >= 0) | ((y == 0) & ((x == 0) | (x == __builtin_inff()))) |
                              ((x == 1) & !(math_fabs<Fast>(y) < __builtin_inff()));
    return is_undefined ? __builtin_nanf("") : power;
  }
}

__GALVAN_INLINE float split_whole(float x, float& whole) {
  whole = math_trunc<false>(x);
  return math_copysign<false>(whole == x ? 0 : x - whole, x);
}

// These work on bits, so they hold for subnormals even where arithmetic flushes them.
__GALVAN_INLINE float split_exponent(float x, int& exponent) {
  const unsigned bits = bits_of_float(x), magnitude = bits & 0x7fffffff;
  exponent = 0;
  if (magnitude == 0 || magnitude >= 0x7f800000) return x;
  const int shift = magnitude < 0x800000 ? count_leading_zeros(magnitude) - 8 : 0;
  exponent = int(magnitude << shift >> 23) - shift - 126;
  return float_of_bits((bits & 0x80000000) | 0x3f000000 | (magnitude << shift & 0x7fffff));
}
__GALVAN_INLINE int unbiased_exponent(float x) {
  const unsigned magnitude = bits_of_float(x) & 0x7fffffff;
  if (magnitude == 0x7f800000) return greatest_integer<int>;
  if (magnitude == 0 || magnitude > 0x7f800000) return least_integer<int>;
  int exponent;
  split_exponent(x, exponent);
  return exponent - 1;
}

template <class T>
__GALVAN_INLINE T next_toward(T x, T y) {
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
__GALVAN_DERIVED(nextafter, float x, float y) { return next_toward(x, y); }

}  // namespace __galvan
