// Math and common functions. `fast` and `precise` have them for float only. Those for half are
// computed in float and rounded once, and bfloat has none: it converts to float.
#pragma once

#define __GALVAN_SINGLE_FORMS(space, is_fast, name, count, primitive)                   \
  namespace space {                                                                     \
  __GALVAN_SCALAR_FORM(float, name, count,                                              \
                       __galvan::math_##primitive<is_fast>(__GALVAN_ARGUMENTS_##count)) \
  __GALVAN_VECTOR_FORMS_##count(name, category_float)                                   \
  }

// Every scalar overload but that for half, and the vector forms in `fast` and `precise`.
#define __GALVAN_FLOAT_FORMS(name, count, primitive)                                    \
  __GALVAN_SCALAR_FORM(                                                                 \
      float, name, count,                                                               \
      __galvan::math_##primitive<__galvan::fast_functions>(__GALVAN_ARGUMENTS_##count)) \
  __GALVAN_SINGLE_FORMS(fast, true, name, count, primitive)                             \
  __GALVAN_SINGLE_FORMS(precise, false, name, count, primitive)

// `fast_suffices` says that the fast form's error is far below one unit of a half.
#define __GALVAN_REAL_SCALAR_FORMS(name, count, primitive, fast_suffices) \
  __GALVAN_FLOAT_FORMS(name, count, primitive)                            \
  __GALVAN_SCALAR_FORM(half, name, count,                                 \
                       __galvan::math_##primitive<fast_suffices>(__GALVAN_ARGUMENTS_##count))

// MLX builds its bfloat functions on Apple's private builtins, whose last argument is the mode.
#define __GALVAN_MATH_BUILTIN(name, count)                                                         \
  __GALVAN_INLINE float __metal_##name(__GALVAN_PARAMETERS_##count(float), bool is_fast = false) { \
    return is_fast ? __galvan::math_##name<true>(__GALVAN_ARGUMENTS_##count)                       \
                   : __galvan::math_##name<false>(__GALVAN_ARGUMENTS_##count);                     \
  }

#define __GALVAN_MATH(name, count, fast_suffices)              \
  namespace metal {                                            \
  __GALVAN_REAL_SCALAR_FORMS(name, count, name, fast_suffices) \
  __GALVAN_VECTOR_FORMS_##count(name, real_categories)         \
  }                                                            \
  __GALVAN_MATH_BUILTIN(name, count)

__GALVAN_MATH(acos, 1, false)
__GALVAN_MATH(acosh, 1, false)
__GALVAN_MATH(asin, 1, false)
__GALVAN_MATH(asinh, 1, false)
__GALVAN_MATH(atan, 1, false)
__GALVAN_MATH(atan2, 2, false)
__GALVAN_MATH(atanh, 1, false)
__GALVAN_MATH(ceil, 1, false)
__GALVAN_MATH(copysign, 2, false)
__GALVAN_MATH(cos, 1, false)
__GALVAN_MATH(cosh, 1, false)
__GALVAN_MATH(cospi, 1, false)
__GALVAN_MATH(divide, 2, false)
__GALVAN_MATH(exp, 1, true)
__GALVAN_MATH(exp10, 1, true)
__GALVAN_MATH(exp2, 1, true)
__GALVAN_MATH(fabs, 1, false)
__GALVAN_MATH(fdim, 2, false)
__GALVAN_MATH(floor, 1, false)
__GALVAN_MATH(fmax, 2, false)
__GALVAN_MATH(fmax3, 3, false)
__GALVAN_MATH(fmedian3, 3, false)
__GALVAN_MATH(fmin, 2, false)
__GALVAN_MATH(fmin3, 3, false)
__GALVAN_MATH(fmod, 2, false)
__GALVAN_MATH(log, 1, false)
__GALVAN_MATH(log10, 1, false)
__GALVAN_MATH(log2, 1, false)
__GALVAN_MATH(pow, 2, false)
__GALVAN_MATH(powr, 2, false)
__GALVAN_MATH(rint, 1, false)
__GALVAN_MATH(round, 1, false)
__GALVAN_MATH(rsqrt, 1, false)
__GALVAN_MATH(saturate, 1, false)
__GALVAN_MATH(sin, 1, false)
__GALVAN_MATH(sinh, 1, false)
__GALVAN_MATH(sinpi, 1, false)
__GALVAN_MATH(sqrt, 1, false)
__GALVAN_MATH(tan, 1, false)
__GALVAN_MATH(tanh, 1, true)
__GALVAN_MATH(tanpi, 1, false)
__GALVAN_MATH(trunc, 1, false)

__GALVAN_MATH_BUILTIN(fma, 3)
__GALVAN_MATH_BUILTIN(fract, 1)
__GALVAN_MATH_BUILTIN(nextafter, 2)
__GALVAN_INLINE float __metal_frexp(float x, int* exponent) {
  return __galvan::split_exponent(x, *exponent);
}
__GALVAN_INLINE float __metal_ldexp(float x, int exponent, bool = false) {
  return __galvan::math_ldexp<false>(x, exponent);
}

// A function whose second result goes through a reference. `body` sets the float or int `second`.
#define __GALVAN_TWO_RESULTS(T, name, Second, Wide, body) \
  __GALVAN_INLINE T name(T x, Second& result) {           \
    Wide second;                                          \
    const float first = body;                             \
    result = Second(second);                              \
    return T(first);                                      \
  }
#define __GALVAN_VECTOR_TWO_RESULTS(name, Second)                                    \
  __GALVAN_VECTOR_TEMPLATE(real_categories)                                          \
  __GALVAN_INLINE vec<T, N> name(__vector::vec<T[N], P> x, vec<Second, N>& result) { \
    for (int i = 0; i < N; ++i) x[i] = (name)(x[i], result[i]);                      \
    return x;                                                                        \
  }

#define __GALVAN_SCALAR_EXPONENT_FUNCTIONS(T, is_fast)                                            \
  __GALVAN_TWO_RESULTS(T, frexp, int, int, __galvan::split_exponent(x, second))                   \
  __GALVAN_TWO_RESULTS(T, modf, T, float, __galvan::split_whole(x, second))                       \
  __GALVAN_TWO_RESULTS(T, sincos, T, float,                                                       \
                       (second = __galvan::math_cos<is_fast>(x), __galvan::math_sin<is_fast>(x))) \
  __GALVAN_INLINE int ilogb(T x) { return __galvan::unbiased_exponent(x); }                       \
  __GALVAN_INLINE T ldexp(T x, int exponent) { return T(__galvan::math_ldexp<false>(x, exponent)); }

#define __GALVAN_EXPONENT_FUNCTIONS(is_fast)                                \
  __GALVAN_SCALAR_EXPONENT_FUNCTIONS(float, is_fast)                        \
  __GALVAN_VECTOR_TWO_RESULTS(frexp, int)                                   \
  __GALVAN_VECTOR_TWO_RESULTS(modf, T)                                      \
  __GALVAN_VECTOR_TWO_RESULTS(sincos, T)                                    \
  __GALVAN_VECTOR_FORMS_1(ilogb, real_categories)                           \
  template <class T, int N, bool P, class Exponent>                         \
  __GALVAN_INLINE auto ldexp(__vector::vec<T[N], P> x, Exponent exponent) { \
    return __GALVAN_MAP(ldexp, x, vec<int, N>(exponent));                   \
  }

namespace metal {

__GALVAN_SCALAR_EXPONENT_FUNCTIONS(half, false)
__GALVAN_EXPONENT_FUNCTIONS(__galvan::fast_functions)
namespace fast {
__GALVAN_EXPONENT_FUNCTIONS(true)
}
namespace precise {
__GALVAN_EXPONENT_FUNCTIONS(false)
}

__GALVAN_FLOAT_FORMS(fract, 1, fract)
__GALVAN_SCALAR_FORM(half, fract, 1, __galvan::fraction_below(x, 0x1.ffcp-1f))
__GALVAN_VECTOR_FORMS_1(fract, real_categories)

__GALVAN_FLOAT_FORMS(nextafter, 2, nextafter)
__GALVAN_SCALAR_FORM(half, nextafter, 2, __galvan::next_toward(x, y))
__GALVAN_VECTOR_FORMS_2(nextafter, real_categories)

__GALVAN_FLOAT_FORMS(fma, 3, fma)
__GALVAN_INLINE half fma(half x, half y, half z) {
  return half(__galvan::from_bits(), __galvan::half_fma(x.__bits, y.__bits, z.__bits));
}
__GALVAN_VECTOR_TEMPLATE(real_categories)
__GALVAN_INLINE vec<T, N> fma(__vector::vec<T[N], P> a, __vector::vec<T[N], P> b,
                              __vector::vec<T[N], P> c) {
  if constexpr (__vector::is_paired<vec<T, N>>) {
    return __vector::paired_arithmetic<'f', vec<T, N>>(a, b, c);
  } else {
    return __GALVAN_MAP(fma, a, b, c);
  }
}
__GALVAN_MIXED_FORM(fma, 3, real_categories)

// These exist for integers too; core/integer.h has those overloads.
#define __GALVAN_NUMBER_FUNCTION(name, count, primitive)    \
  __GALVAN_REAL_SCALAR_FORMS(name, count, primitive, false) \
  __GALVAN_VECTOR_FORMS_##count(name, number_categories)

__GALVAN_NUMBER_FUNCTION(abs, 1, fabs)
__GALVAN_NUMBER_FUNCTION(clamp, 3, clamp)
__GALVAN_NUMBER_FUNCTION(max, 2, fmax)
__GALVAN_NUMBER_FUNCTION(max3, 3, fmax3)
__GALVAN_NUMBER_FUNCTION(median3, 3, fmedian3)
__GALVAN_NUMBER_FUNCTION(min, 2, fmin)
__GALVAN_NUMBER_FUNCTION(min3, 3, fmin3)

}  // namespace metal

namespace __galvan {

__GALVAN_INLINE float interpolate(float x, float y, float amount) { return x + (y - x) * amount; }
__GALVAN_INLINE float sign_of(float x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }
__GALVAN_INLINE float step_at(float edge, float x) { return x < edge ? 0 : 1; }
__GALVAN_INLINE float smooth_step_between(float low, float high, float x) {
  const float t = math_saturate<false>((x - low) / (high - low));
  return t * t * (3 - 2 * t);
}

}  // namespace __galvan

#define __GALVAN_COMMON_FUNCTION(name, count, function)                                    \
  __GALVAN_SCALAR_FORM(float, name, count, __galvan::function(__GALVAN_ARGUMENTS_##count)) \
  __GALVAN_SCALAR_FORM(half, name, count, __galvan::function(__GALVAN_ARGUMENTS_##count))  \
  __GALVAN_VECTOR_FORMS_##count(name, real_categories)

namespace metal {

__GALVAN_COMMON_FUNCTION(mix, 3, interpolate)
__GALVAN_COMMON_FUNCTION(sign, 1, sign_of)
__GALVAN_COMMON_FUNCTION(smoothstep, 3, smooth_step_between)
__GALVAN_COMMON_FUNCTION(step, 2, step_at)

}  // namespace metal
