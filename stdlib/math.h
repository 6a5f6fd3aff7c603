// <metal_math> and <metal_common>. `fast` and `precise` have these functions for float only. Those
// for half are computed in float and rounded once. bfloat has none: it converts to float.
#pragma once

#define __GALVAN_CALL(function, count) function(__GALVAN_ARGUMENTS_##count())

// The overloads for float, in all three namespaces.
#define __GALVAN_FLOAT_MATH(name, count, precise_form, fast_form)                      \
  namespace precise {                                                                  \
  __GALVAN_OVERLOADS(float, name, count, __GALVAN_CALL(__galvan::precise_form, count)) \
  }                                                                                    \
  namespace fast {                                                                     \
  __GALVAN_OVERLOADS(float, name, count, __GALVAN_CALL(__galvan::fast_form, count))    \
  }                                                                                    \
  __GALVAN_OVERLOADS(float, name, count,                                               \
                     __metal_fast_math() ? __GALVAN_CALL(fast::name, count)            \
                                         : __GALVAN_CALL(precise::name, count))

// MLX builds its bfloat functions on Apple's private builtins, whose last argument is the mode.
#define __GALVAN_MATH_BUILTIN(name, count)                                                \
  inline float __metal_##name(__GALVAN_PARAMETERS_##count(float), bool is_fast = false) { \
    return is_fast ? __GALVAN_CALL(metal::fast::name, count)                              \
                   : __GALVAN_CALL(metal::precise::name, count);                          \
  }

#define __GALVAN_MATH(name, count, precise_form, fast_form, half_form)             \
  namespace metal {                                                                \
  __GALVAN_FLOAT_MATH(name, count, precise_form, fast_form)                        \
  __GALVAN_OVERLOADS(half, name, count, __GALVAN_CALL(__galvan::half_form, count)) \
  }                                                                                \
  __GALVAN_MATH_BUILTIN(name, count)

// One form serves for all three.
#define __GALVAN_PLAIN_MATH(name, count, form) __GALVAN_MATH(name, count, form, form, form)

namespace __galvan {

// The product is exact. Rounding the sum to odd leaves the rounding to half as the only one that
// counts.
inline half half_fma(half, half, half) __asm("metal.fma.f16");
inline half half_fma(half x, half y, half z) {
  const float product = float(x) * float(y), addend = z;
  const wide sum =
      fabs(product) > fabs(addend) ? wide_sum(product, addend) : wide_sum(addend, product);
  const bool is_inexact = fabs(sum.low) > 0, went_outward = (sum.low < 0) != (sum.high < 0);
  return half(is_inexact ? float_of((bits_of(sum.high) - went_outward) | 1) : sum.high);
}
inline float half_fract(float x) { return fraction_below(x, 0x1.ffcp-1f); }

}  // namespace __galvan

// Halves take the fast form where its error is far below one unit of theirs.
__GALVAN_MATH(cos, 1, cos, fast_cos, cos)
__GALVAN_MATH(divide, 2, divide, fast_divide, divide)
__GALVAN_MATH(exp, 1, exp, fast_exp, fast_exp)
__GALVAN_MATH(exp10, 1, exp10, fast_exp10, fast_exp10)
__GALVAN_MATH(exp2, 1, exp2, fast_exp2, fast_exp2)
__GALVAN_MATH(fma, 3, fma, fma, half_fma)
__GALVAN_MATH(fract, 1, fract, fract, half_fract)
__GALVAN_MATH(log, 1, log, fast_log, log)
__GALVAN_MATH(log10, 1, log10, fast_log10, log10)
__GALVAN_MATH(log2, 1, log2, fast_log2, log2)
__GALVAN_MATH(nextafter, 2, nextafter, nextafter, next_toward)
__GALVAN_MATH(pow, 2, pow, fast_pow, pow)
__GALVAN_MATH(powr, 2, powr, fast_powr, powr)
__GALVAN_MATH(rsqrt, 1, rsqrt, fast_rsqrt, rsqrt)
__GALVAN_MATH(sin, 1, sin, fast_sin, sin)
__GALVAN_MATH(sqrt, 1, sqrt, fast_sqrt, sqrt)
__GALVAN_MATH(tan, 1, tan, fast_tan, tan)
__GALVAN_MATH(tanh, 1, tanh, fast_tanh, tanh)

__GALVAN_PLAIN_MATH(abs, 1, fabs)
__GALVAN_PLAIN_MATH(acos, 1, acos)
__GALVAN_PLAIN_MATH(acosh, 1, acosh)
__GALVAN_PLAIN_MATH(asin, 1, asin)
__GALVAN_PLAIN_MATH(asinh, 1, asinh)
__GALVAN_PLAIN_MATH(atan, 1, atan)
__GALVAN_PLAIN_MATH(atan2, 2, atan2)
__GALVAN_PLAIN_MATH(atanh, 1, atanh)
__GALVAN_PLAIN_MATH(ceil, 1, ceil)
__GALVAN_PLAIN_MATH(clamp, 3, clamp)
__GALVAN_PLAIN_MATH(copysign, 2, copysign)
__GALVAN_PLAIN_MATH(cosh, 1, cosh)
__GALVAN_PLAIN_MATH(cospi, 1, cospi)
__GALVAN_PLAIN_MATH(fabs, 1, fabs)
__GALVAN_PLAIN_MATH(fdim, 2, fdim)
__GALVAN_PLAIN_MATH(floor, 1, floor)
__GALVAN_PLAIN_MATH(fmax, 2, fmax)
__GALVAN_PLAIN_MATH(fmax3, 3, fmax3)
__GALVAN_PLAIN_MATH(fmedian3, 3, fmedian3)
__GALVAN_PLAIN_MATH(fmin, 2, fmin)
__GALVAN_PLAIN_MATH(fmin3, 3, fmin3)
__GALVAN_PLAIN_MATH(fmod, 2, fmod)
__GALVAN_PLAIN_MATH(max, 2, fmax)
__GALVAN_PLAIN_MATH(max3, 3, fmax3)
__GALVAN_PLAIN_MATH(median3, 3, fmedian3)
__GALVAN_PLAIN_MATH(min, 2, fmin)
__GALVAN_PLAIN_MATH(min3, 3, fmin3)
__GALVAN_PLAIN_MATH(rint, 1, rint)
__GALVAN_PLAIN_MATH(round, 1, round)
__GALVAN_PLAIN_MATH(saturate, 1, saturate)
__GALVAN_PLAIN_MATH(sinh, 1, sinh)
__GALVAN_PLAIN_MATH(sinpi, 1, sinpi)
__GALVAN_PLAIN_MATH(tanpi, 1, tanpi)
__GALVAN_PLAIN_MATH(trunc, 1, trunc)

// A function whose second result goes through a reference. The rest is the first result, and sets
// `second`, which is a Wide.
#define __GALVAN_TWO_RESULTS(T, name, Second, Wide, ...) \
  inline T name(T x, thread Second& result) {            \
    Wide second;                                         \
    const float first = (__VA_ARGS__);                   \
    result = Second(second);                             \
    return T(first);                                     \
  }                                                      \
  __GALVAN_TWO_VECTOR_RESULTS(T, name, Second, 2)        \
  __GALVAN_TWO_VECTOR_RESULTS(T, name, Second, 3)        \
  __GALVAN_TWO_VECTOR_RESULTS(T, name, Second, 4)
#define __GALVAN_TWO_VECTOR_RESULTS(T, name, Second, N) \
  inline T##N name(T##N x, thread Second##N& result) {  \
    for (int i = 0; i < N; ++i) {                       \
      Second second;                                    \
      x[i] = name(x[i], second);                        \
      result[i] = second;                               \
    }                                                   \
    return x;                                           \
  }

#define __GALVAN_LDEXP_PARAMETERS(T) T x, __galvan::with_element<T, int> y

// The functions whose parameters or results differ in type.
#define __GALVAN_IRREGULAR_MATH(T)                                                \
  __GALVAN_TWO_RESULTS(T, frexp, int, int, __galvan::frexp(x, second))            \
  __GALVAN_TWO_RESULTS(T, modf, T, float, __galvan::modf(x, second))              \
  __GALVAN_TWO_RESULTS(T, sincos, T, float, second = cos(x), sin(x))              \
  __GALVAN_MAPPING(T, int, ilogb, 1, __galvan::ilogb(x))                          \
  __GALVAN_FUNCTION(T, ldexp, T, __GALVAN_LDEXP_PARAMETERS, __GALVAN_ARGUMENTS_2, \
                    __galvan::ldexp(x, y))

#define __GALVAN_COMMON(name, count)                                          \
  __GALVAN_OVERLOADS(half, name, count, __GALVAN_CALL(__galvan::name, count)) \
  __GALVAN_OVERLOADS(float, name, count, __GALVAN_CALL(__galvan::name, count))

namespace __galvan {

inline float mix(float x, float y, float amount) { return mad(y - x, amount, x); }
inline float sign(float x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? copysign(0, x) : 0; }
inline float step(float edge, float x) { return x < edge ? 0 : 1; }
inline float smoothstep(float low, float high, float x) {
  const float t = saturate((x - low) / (high - low));
  return t * t * mad(t, -2, 3);
}

}  // namespace __galvan

namespace metal {

__GALVAN_IRREGULAR_MATH(half)
__GALVAN_IRREGULAR_MATH(float)
namespace fast {
__GALVAN_IRREGULAR_MATH(float)
}
namespace precise {
__GALVAN_IRREGULAR_MATH(float)
}

__GALVAN_COMMON(mix, 3)
__GALVAN_COMMON(sign, 1)
__GALVAN_COMMON(smoothstep, 3)
__GALVAN_COMMON(step, 2)

}  // namespace metal

inline float __metal_frexp(float x, thread int* exponent) { return __galvan::frexp(x, *exponent); }
inline float __metal_ldexp(float x, int exponent, bool = false) {
  return __galvan::ldexp(x, exponent);
}
