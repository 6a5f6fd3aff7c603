// The names of <simd/simd.h>, for headers that kernels share with host code.
#pragma once

#define __GALVAN_VECTOR_ALIAS(T, N) typedef T##N vector_##T##N;
#define __GALVAN_VECTOR_ALIASES(T, unused) __GALVAN_EACH_WIDTH(__GALVAN_VECTOR_ALIAS, T)
__GALVAN_EACH_INTEGER(__GALVAN_VECTOR_ALIASES, 0)
__GALVAN_VECTOR_ALIASES(bool, 0)
__GALVAN_VECTOR_ALIASES(half, 0)
__GALVAN_VECTOR_ALIASES(bfloat, 0)
__GALVAN_VECTOR_ALIASES(float, 0)

// That header opens this namespace. Without it these names are free.
namespace __simd_header {

#define __GALVAN_SIMD_VECTOR(name) \
  typedef name simd_##name;        \
  typedef packed_##name simd_packed_##name;
#define __GALVAN_SIMD_VECTORS(T) \
  typedef T simd_##T##1;         \
  __GALVAN_SIMD_VECTOR(T##2) __GALVAN_SIMD_VECTOR(T##3) __GALVAN_SIMD_VECTOR(T##4)

__GALVAN_SIMD_VECTORS(char)
__GALVAN_SIMD_VECTORS(uchar)
__GALVAN_SIMD_VECTORS(short)
__GALVAN_SIMD_VECTORS(ushort)
__GALVAN_SIMD_VECTORS(int)
__GALVAN_SIMD_VECTORS(uint)
__GALVAN_SIMD_VECTORS(long)
__GALVAN_SIMD_VECTORS(ulong)
__GALVAN_SIMD_VECTORS(half)
__GALVAN_SIMD_VECTORS(float)

#define __GALVAN_SIMD_MATRIX(name) \
  typedef metal::name simd_##name; \
  typedef metal::name matrix_##name;
#define __GALVAN_SIMD_MATRICES(name) \
  __GALVAN_SIMD_MATRIX(name##x2) __GALVAN_SIMD_MATRIX(name##x3) __GALVAN_SIMD_MATRIX(name##x4)

__GALVAN_SIMD_MATRICES(half2)
__GALVAN_SIMD_MATRICES(half3)
__GALVAN_SIMD_MATRICES(half4)
__GALVAN_SIMD_MATRICES(float2)
__GALVAN_SIMD_MATRICES(float3)
__GALVAN_SIMD_MATRICES(float4)

}  // namespace __simd_header
