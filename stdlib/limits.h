// numeric_limits.
#pragma once

namespace __galvan {

template <class T>
struct integer_limits {
  static constexpr constant bool is_specialized = true, is_integer = true, is_exact = true;
  static constexpr constant bool is_signed = __is_signed(T);
  static constexpr constant bool has_infinity = false, has_quiet_NaN = false;
  static constexpr constant int radix = 2,
                                digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr constant int digits10 = digits * 301 / 1000;

  static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
  static constexpr T lowest() { return min(); }
  static constexpr T max() { return T(~0ul >> (64 - digits)); }
  static constexpr T epsilon() { return 0; }
  static constexpr T round_error() { return 0; }
  static constexpr T infinity() { return 0; }
  static constexpr T quiet_NaN() { return 0; }
  static constexpr T denorm_min() { return 0; }
};

// Everything follows from the width of the fraction and the greatest exponent.
template <class T, int Fraction, int Bias>
struct floating_limits {
  static constexpr constant bool is_specialized = true, is_integer = false, is_exact = false;
  static constexpr constant bool is_signed = true, has_infinity = true, has_quiet_NaN = true;
  static constexpr constant int radix = 2, digits = Fraction + 1;
  static constexpr constant int digits10 = Fraction * 301 / 1000,
                                max_digits10 = digits * 301 / 1000 + 2;
  static constexpr constant int min_exponent = 2 - Bias, max_exponent = Bias + 1;
  static constexpr constant int min_exponent10 = (1 - Bias) * 301 / 1000;
  static constexpr constant int max_exponent10 = max_exponent * 301 / 1000;

  static constexpr T __encode(uint exponent, int fraction) {
    return __builtin_bit_cast(T, unsigned_of_size<sizeof(T)>((exponent << Fraction) + fraction));
  }
  static constexpr T min() { return __encode(1, 0); }
  static constexpr T max() { return __encode(2 * Bias + 1, -1); }
  static constexpr T lowest() { return __encode(4 * Bias + 3, -1); }
  static constexpr T epsilon() { return __encode(Bias - Fraction, 0); }
  static constexpr T round_error() { return __encode(Bias - 1, 0); }
  static constexpr T infinity() { return __encode(2 * Bias + 1, 0); }
  static constexpr T quiet_NaN() { return __encode(2 * Bias + 1, 1 << (Fraction - 1)); }
  static constexpr T denorm_min() { return __encode(0, 1); }
};

template <class T>
struct absent_limits {
  static constexpr constant bool is_specialized = false, is_integer = false, is_exact = false;
  static constexpr constant bool is_signed = false, has_infinity = false, has_quiet_NaN = false;
  static constexpr T min() { return T(); }
  static constexpr T max() { return T(); }
  static constexpr T lowest() { return T(); }
  static constexpr T infinity() { return T(); }
  static constexpr T quiet_NaN() { return T(); }
};

// A vector has the limits of its element.
template <class V, class Element>
struct vector_limits : Element {
  static constexpr V min() { return V(Element::min()); }
  static constexpr V max() { return V(Element::max()); }
  static constexpr V lowest() { return V(Element::lowest()); }
  static constexpr V epsilon() { return V(Element::epsilon()); }
  static constexpr V infinity() { return V(Element::infinity()); }
  static constexpr V quiet_NaN() { return V(Element::quiet_NaN()); }
};

}  // namespace __galvan

namespace metal {

// Apple's private names, through which candle and MLX give limits to their own types.
template <class T, class = void>
struct _numeric_limits_impl
    : __galvan::choose<__is_integral(T), __galvan::integer_limits<T>, __galvan::absent_limits<T>> {
};
struct _fp_numeric_limits_impl_base {
  static constexpr constant bool is_specialized = true, is_integer = false, is_exact = false;
  static constexpr constant bool is_signed = true, has_infinity = true, has_quiet_NaN = true;
};

template <class T>
struct numeric_limits : _numeric_limits_impl<T> {};
template <class T>
struct numeric_limits<const T> : numeric_limits<T> {};
template <class T>
struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T>
struct numeric_limits<const volatile T> : numeric_limits<T> {};
template <class T, int N>
struct numeric_limits<vec<T, N>> : __galvan::vector_limits<vec<T, N>, numeric_limits<T>> {};
template <class T, int N>
struct numeric_limits<packed_vec<T, N>>
    : __galvan::vector_limits<packed_vec<T, N>, numeric_limits<T>> {};
template <>
struct numeric_limits<float> : __galvan::floating_limits<float, 23, 127> {};
template <>
struct numeric_limits<half> : __galvan::floating_limits<half, 10, 15> {};
template <>
struct numeric_limits<bfloat> : __galvan::floating_limits<bfloat, 7, 127> {};

}  // namespace metal
