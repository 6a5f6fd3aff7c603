// The vector and matrix types that hosts share with their kernels, with the kernels' layouts.
#ifndef GALVAN_SDK_SIMD_H
#define GALVAN_SDK_SIMD_H

#include <math.h>
#include <stdint.h>

#ifdef __cplusplus
#define GALVAN_SIMD_SHORT_NAME(name) \
  namespace simd {                   \
  typedef ::simd_##name name;        \
  }
#else
#define GALVAN_SIMD_SHORT_NAME(name)
#endif

#define GALVAN_SIMD_VECTOR(scalar, name, count, parameters, ...)             \
  typedef scalar simd_##name##count __attribute__((ext_vector_type(count))); \
  typedef scalar simd_packed_##name##count                                   \
      __attribute__((ext_vector_type(count), aligned(sizeof(scalar))));      \
  typedef simd_##name##count vector_##name##count;                           \
  GALVAN_SIMD_SHORT_NAME(name##count)                                        \
  static inline simd_##name##count simd_make_##name##count parameters {      \
    simd_##name##count vector = {__VA_ARGS__};                               \
    return vector;                                                           \
  }

#define GALVAN_SIMD_VECTORS(scalar, name)                                      \
  GALVAN_SIMD_VECTOR(scalar, name, 2, (scalar x, scalar y), x, y)              \
  GALVAN_SIMD_VECTOR(scalar, name, 3, (scalar x, scalar y, scalar z), x, y, z) \
  GALVAN_SIMD_VECTOR(scalar, name, 4, (scalar x, scalar y, scalar z, scalar w), x, y, z, w)

GALVAN_SIMD_VECTORS(signed char, char)
GALVAN_SIMD_VECTORS(unsigned char, uchar)
GALVAN_SIMD_VECTORS(short, short)
GALVAN_SIMD_VECTORS(unsigned short, ushort)
GALVAN_SIMD_VECTORS(int, int)
GALVAN_SIMD_VECTORS(unsigned, uint)
GALVAN_SIMD_VECTORS(long, long)
GALVAN_SIMD_VECTORS(unsigned long, ulong)
GALVAN_SIMD_VECTORS(float, float)
GALVAN_SIMD_VECTORS(double, double)
#ifdef __FLT16_MAX__
GALVAN_SIMD_VECTORS(_Float16, half)
#endif

#define GALVAN_SIMD_MATRIX(width, height)                         \
  typedef struct {                                                \
    simd_float##height columns[width];                            \
  } simd_float##width##x##height, matrix_float##width##x##height; \
  GALVAN_SIMD_SHORT_NAME(float##width##x##height)

#define GALVAN_SIMD_MATRICES(width) \
  GALVAN_SIMD_MATRIX(width, 2) GALVAN_SIMD_MATRIX(width, 3) GALVAN_SIMD_MATRIX(width, 4)

GALVAN_SIMD_MATRICES(2)
GALVAN_SIMD_MATRICES(3)
GALVAN_SIMD_MATRICES(4)

static const simd_float2x2 matrix_identity_float2x2 = {{{1, 0}, {0, 1}}};
static const simd_float3x3 matrix_identity_float3x3 = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
static const simd_float4x4 matrix_identity_float4x4 = {
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

#endif  // GALVAN_SDK_SIMD_H
