// The names that MLX gives every custom kernel, for a machine where MLX is not installed.
#pragma once
#include <metal_stdlib>
using namespace metal;

typedef half float16_t;
typedef bfloat bfloat16_t;

// Metal's math functions take no bfloat, so these go through float.
#define GALVAN_UNARY(name) \
  inline bfloat name(bfloat x) { return bfloat(name(float(x))); }
#define GALVAN_BINARY(name) \
  inline bfloat name(bfloat x, bfloat y) { return bfloat(name(float(x), float(y))); }
// clang-format off
#define GALVAN_BFLOAT_MATH \
  GALVAN_UNARY(abs) GALVAN_UNARY(fabs) GALVAN_UNARY(ceil) GALVAN_UNARY(floor) GALVAN_UNARY(rint) \
  GALVAN_UNARY(round) GALVAN_UNARY(trunc) GALVAN_UNARY(exp) GALVAN_UNARY(exp2) GALVAN_UNARY(log) \
  GALVAN_UNARY(log2) GALVAN_UNARY(log10) GALVAN_UNARY(sqrt) GALVAN_UNARY(rsqrt) GALVAN_UNARY(sin) \
  GALVAN_UNARY(cos) GALVAN_UNARY(tan) GALVAN_UNARY(tanh) GALVAN_BINARY(min) GALVAN_BINARY(max) \
  GALVAN_BINARY(fmin) GALVAN_BINARY(fmax) GALVAN_BINARY(fmod) GALVAN_BINARY(pow)

namespace metal {
GALVAN_BFLOAT_MATH
namespace fast { GALVAN_BFLOAT_MATH }
namespace precise { GALVAN_BFLOAT_MATH }
GALVAN_UNARY(simd_sum) GALVAN_UNARY(simd_min) GALVAN_UNARY(simd_max)
}  // namespace metal
// clang-format on

struct complex64_t {
  float real;
  float imag;

  constexpr complex64_t(float re = 0, float im = 0) : real(re), imag(im) {}
};

inline complex64_t operator-(complex64_t a) { return {-a.real, -a.imag}; }
inline complex64_t operator+(complex64_t a, complex64_t b) {
  return {a.real + b.real, a.imag + b.imag};
}
inline complex64_t operator-(complex64_t a, complex64_t b) { return a + -b; }
inline complex64_t operator*(complex64_t a, complex64_t b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}
inline complex64_t operator/(complex64_t a, complex64_t b) {
  complex64_t scaled = a * complex64_t(b.real, -b.imag);
  float norm = b.real * b.real + b.imag * b.imag;
  return {scaled.real / norm, scaled.imag / norm};
}
inline bool operator==(complex64_t a, complex64_t b) {
  return a.real == b.real && a.imag == b.imag;
}

// `min` and `max` are the identities of a reduction: for a float, the infinities.
template <typename T>
struct Limits {
  typedef numeric_limits<T> Numbers;
  static constexpr constant T finite_max = Numbers::max();
  static constexpr constant T finite_min = Numbers::lowest();
  static constexpr constant T max = Numbers::has_infinity ? Numbers::infinity() : Numbers::max();
  static constexpr constant T min =
      Numbers::has_infinity ? T(-Numbers::infinity()) : Numbers::lowest();
};

template <typename T, typename U>
inline T ceildiv(T count, U step) {
  return (count + step - 1) / step;
}

// The rounding error of 1 + x cancels in the ratio of its logarithm to its distance from 1.
inline float log1p(float x) {
  float sum = 1.0f + x;
  return sum == 1.0f || sum == INFINITY ? x : x * (log(sum) / (sum - 1.0f));
}
inline bfloat log1p(bfloat x) { return bfloat(log1p(float(x))); }

// Where the element at a row-major position lies, in an array with these strides.
template <typename Index = int64_t>
inline Index elem_to_loc(Index position, constant const int* shape, constant const int64_t* strides,
                         int rank) {
  Index offset = 0;
  for (int axis = rank; axis-- > 0; position /= shape[axis]) {
    offset += Index(position % shape[axis]) * Index(strides[axis]);
  }
  return offset;
}

// Here and below, x is the last axis. z runs over all axes before the last two.
template <typename Index = int64_t>
inline Index elem_to_loc(uint3 position, constant const int* shape, constant const int64_t* strides,
                         int rank) {
  return elem_to_loc<Index>(Index(position.z), shape, strides, rank - 2) +
         Index(strides[rank - 2]) * position.y + Index(strides[rank - 1]) * position.x;
}

template <typename Index = int64_t>
inline Index elem_to_loc_1(uint position, constant const int64_t& stride) {
  return Index(stride) * position;
}

template <typename Index = int64_t>
inline Index elem_to_loc_2(uint2 position, constant const int64_t* strides) {
  return Index(strides[0]) * position.y + Index(strides[1]) * position.x;
}

template <typename Index = int64_t>
inline Index elem_to_loc_3(uint3 position, constant const int64_t* strides) {
  return Index(strides[0]) * position.z + elem_to_loc_2<Index>(position.xy, strides + 1);
}

// Metal shuffles none of these types, so each travels as the bits of one that it does.
#define GALVAN_SHUFFLES(name)                                                               \
  inline int64_t name(int64_t x, ushort lane) {                                             \
    return as_type<int64_t>(metal::name(as_type<uint2>(x), lane));                          \
  }                                                                                         \
  inline uint64_t name(uint64_t x, ushort lane) { return name(int64_t(x), lane); }          \
  inline bool name(bool x, ushort lane) { return metal::name(uint(x), lane) != 0; }         \
  inline bfloat name(bfloat x, ushort lane) { return bfloat(metal::name(float(x), lane)); } \
  inline complex64_t name(complex64_t x, ushort lane) {                                     \
    return {metal::name(x.real, lane), metal::name(x.imag, lane)};                          \
  }
GALVAN_SHUFFLES(simd_shuffle)
GALVAN_SHUFFLES(simd_shuffle_up)
GALVAN_SHUFFLES(simd_shuffle_down)

#undef GALVAN_UNARY
#undef GALVAN_BINARY
#undef GALVAN_BFLOAT_MATH
#undef GALVAN_SHUFFLES
