// Math functions on an NVIDIA GPU. The fast forms are the approximate instructions, where there is
// one; the precise forms are CUDA's library, whose error bounds are all within Metal's.
#pragma once

#define __GALVAN_CUDA_MATH(name, ...) \
  template <bool Fast>                \
  __GALVAN_INLINE float math_##name(__VA_ARGS__)

#define __GALVAN_CUDA_CHOICE(name, fast, precise) \
  __GALVAN_CUDA_MATH(name, float x) {             \
    if constexpr (Fast) {                         \
      return fast(x);                             \
    } else {                                      \
      return precise(x);                          \
    }                                             \
  }

#define __GALVAN_CUDA_LIBRARY(name) \
  __GALVAN_CUDA_MATH(name, float x) { return ::name##f(x); }

namespace __galvan {

__GALVAN_CUDA_LIBRARY(fabs)
__GALVAN_CUDA_LIBRARY(floor)
__GALVAN_CUDA_LIBRARY(ceil)
__GALVAN_CUDA_LIBRARY(trunc)
__GALVAN_CUDA_LIBRARY(rint)
__GALVAN_CUDA_LIBRARY(acos)
__GALVAN_CUDA_LIBRARY(acosh)
__GALVAN_CUDA_LIBRARY(asin)
__GALVAN_CUDA_LIBRARY(asinh)
__GALVAN_CUDA_LIBRARY(atan)
__GALVAN_CUDA_LIBRARY(atanh)
__GALVAN_CUDA_LIBRARY(cosh)
__GALVAN_CUDA_LIBRARY(sinh)
__GALVAN_CUDA_LIBRARY(cospi)
__GALVAN_CUDA_LIBRARY(sinpi)
__GALVAN_CUDA_LIBRARY(exp2)

__GALVAN_CUDA_MATH(copysign, float x, float y) { return ::copysignf(x, y); }
__GALVAN_CUDA_MATH(fmax, float x, float y) { return ::fmaxf(x, y); }
__GALVAN_CUDA_MATH(fmin, float x, float y) { return ::fminf(x, y); }
__GALVAN_CUDA_MATH(fma, float x, float y, float z) { return ::__fmaf_rn(x, y, z); }
__GALVAN_CUDA_MATH(atan2, float y, float x) { return ::atan2f(y, x); }
__GALVAN_CUDA_MATH(fmod, float x, float y) { return ::fmodf(x, y); }
__GALVAN_CUDA_MATH(ldexp, float x, int n) { return ::ldexpf(x, n); }
__GALVAN_CUDA_MATH(divide, float x, float y) { return Fast ? x / y : ::__fdiv_rn(x, y); }

__GALVAN_INLINE float approximate_sqrt(float x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// tanh.approx has only 11 bits. Near zero, where the exponential cancels, the series takes over.
__GALVAN_INLINE float approximate_tanh(float x) {
  const float square = x * x, far = 1 - ::__fdividef(2, ::exp2f(x * 2.88539008f) + 1);
  return square < 0.015f ? x * (1 + square * (square * (2.0f / 15) - 1.0f / 3)) : far;
}

__GALVAN_CUDA_CHOICE(sqrt, approximate_sqrt, ::__fsqrt_rn)
__GALVAN_CUDA_CHOICE(rsqrt, ::rsqrtf, ::__frsqrt_rn)
__GALVAN_CUDA_CHOICE(exp, ::__expf, ::expf)
__GALVAN_CUDA_CHOICE(exp10, ::__exp10f, ::exp10f)
__GALVAN_CUDA_CHOICE(log, ::__logf, ::logf)
// The approximate instruction is off by up to 2.5 units, and the specification allows 2.
__GALVAN_CUDA_CHOICE(log2, ::log2f, ::log2f)
__GALVAN_CUDA_CHOICE(log10, ::__log10f, ::log10f)
__GALVAN_CUDA_CHOICE(sin, ::__sinf, ::sinf)
__GALVAN_CUDA_CHOICE(cos, ::__cosf, ::cosf)
__GALVAN_CUDA_CHOICE(tan, ::__tanf, ::tanf)
__GALVAN_CUDA_CHOICE(tanh, approximate_tanh, ::tanhf)

// x^y for x >= 0. The caller deals with y == 0 and x == 1.
__GALVAN_CUDA_MATH(power, float x, float y) {
  if constexpr (Fast) {
    return ::__powf(x, y);
  } else {
    return ::powf(x, y);
  }
}

}  // namespace __galvan
