// The part of MSL that the front end itself relies on: its scalars and vectors.
#pragma once

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef __bf16 bfloat;

// The front end replaces these calls. The first is false under safe math.
bool __metal_fast_math() __asm("metal.fast_math");
bool __metal_is_defined(const constant void* function_constant) __asm("metal.is_defined");
#define is_function_constant_defined(name) __metal_is_defined(&(name))

// The front end calls this wherever a kernel's own body returns.
void __metal_exit() __asm("metal.exit");

namespace metal {

using ::bfloat;
using ::ptrdiff_t;
using ::size_t;
using ::uchar;
using ::uint;
using ::ulong;
using ::ushort;

template <class T, int N>
using vec __attribute__((ext_vector_type(N))) = T;

// The storage of a vector with no padding. The front end gives it a vector's constructors,
// operators and swizzles.
template <class T, int N>
struct packed_vec {
  T __elements[N];

  packed_vec() = default;
  constexpr packed_vec(vec<T, N> value) : __elements{} {
    __elements[0] = value[0];
    __elements[1] = value[1];
    if constexpr (N > 2) __elements[2] = value[2];
    if constexpr (N > 3) __elements[3] = value[3];
  }

  // These let overload resolution accept a list in braces.
  constexpr packed_vec(T x, T y) : __elements{x, y} {}
  constexpr packed_vec(T x, T y, T z) : __elements{x, y, z} {}
  constexpr packed_vec(T x, T y, T z, T w) : __elements{x, y, z, w} {}

#define __METAL_UNPACK(qualifiers)                                         \
  constexpr operator vec<T, N>() qualifiers {                              \
    if constexpr (N == 2) {                                                \
      return {__elements[0], __elements[1]};                               \
    } else if constexpr (N == 3) {                                         \
      return {__elements[0], __elements[1], __elements[2]};                \
    } else {                                                               \
      return {__elements[0], __elements[1], __elements[2], __elements[3]}; \
    }                                                                      \
  }
  __METAL_UNPACK(const thread)
  __METAL_UNPACK(const device)
  __METAL_UNPACK(const threadgroup)
  __METAL_UNPACK(const volatile device)
  __METAL_UNPACK(const volatile threadgroup)
  __METAL_UNPACK(constant)
#undef __METAL_UNPACK
};

}  // namespace metal

#define __METAL_VECTOR(T, N)                     \
  typedef metal::vec<T, N> T##N;                 \
  typedef metal::packed_vec<T, N> packed_##T##N; \
  namespace metal {                              \
  using ::packed_##T##N;                         \
  using ::T##N;                                  \
  }
#define __METAL_VECTORS(T) __METAL_VECTOR(T, 2) __METAL_VECTOR(T, 3) __METAL_VECTOR(T, 4)
__METAL_VECTORS(bool)
__METAL_VECTORS(char)
__METAL_VECTORS(uchar)
__METAL_VECTORS(short)
__METAL_VECTORS(ushort)
__METAL_VECTORS(int)
__METAL_VECTORS(uint)
__METAL_VECTORS(long)
__METAL_VECTORS(ulong)
__METAL_VECTORS(half)
__METAL_VECTORS(bfloat)
__METAL_VECTORS(float)
#undef __METAL_VECTORS
#undef __METAL_VECTOR
