// Packing of normalised values. The first component takes the lowest bits.
#pragma once

namespace __galvan {

// Width... are the fields' widths in bits.
template <bool Signed, int... Width, class V>
__GALVAN_INLINE unsigned pack_fields(V v) {
  constexpr int widths[] = {Width...};
  unsigned packed = 0;
  for (int i = 0, shift = 0; i < V::__width; shift += widths[i++]) {
    const float x = v[i], scale = float((1 << (widths[i] - Signed)) - 1);
    const float limited = x != x ? 0 : math_clamp<false>(x, Signed ? -1 : 0, 1);
    packed |= (unsigned(int(math_rint<false>(limited * scale))) & ((1u << widths[i]) - 1)) << shift;
  }
  return packed;
}

template <bool Signed, int... Width>
__GALVAN_INLINE metal::vec<float, sizeof...(Width)> unpack_fields(unsigned packed) {
  constexpr int widths[] = {Width...};
  metal::vec<float, sizeof...(Width)> v;
  for (int i = 0, shift = 0; i < v.__width; shift += widths[i++]) {
    const unsigned raised = packed << (32 - shift - widths[i]);
    const int field = Signed ? int(raised) >> (32 - widths[i]) : int(raised >> (32 - widths[i]));
    const float x = math_divide<false>(float(field), float((1 << (widths[i] - Signed)) - 1));
    v[i] = x < -1 ? -1 : x;
  }
  return v;
}

// Alpha is linear in both.
inline float4 linear_to_srgb(float4 v) {
  for (int i = 0; i < 3; ++i) {
    v[i] = v[i] > 0.0031308f ? 1.055f * math_pow<false>(v[i], 1 / 2.4f) - 0.055f : 12.92f * v[i];
  }
  return v;
}
inline float4 srgb_to_linear(float4 v) {
  for (int i = 0; i < 3; ++i) {
    const float curved = math_pow<false>(math_divide<false>(v[i] + 0.055f, 1.055f), 2.4f);
    v[i] = v[i] <= 0.04045f ? v[i] / 12.92f : v[i] < 1 ? curved : 1;
  }
  return v;
}

}  // namespace __galvan

#define __GALVAN_PACKING_OF(T, format, Packed, N, ...)                \
  __GALVAN_INLINE Packed pack_##T##_to_##format(vec<T, N> v) {        \
    return Packed(__galvan::pack_fields<__VA_ARGS__>(v));             \
  }                                                                   \
  __GALVAN_INLINE vec<T, N> unpack_##format##_to_##T(Packed packed) { \
    return vec<T, N>(__galvan::unpack_fields<__VA_ARGS__>(packed));   \
  }
#define __GALVAN_PACKING(...)             \
  __GALVAN_PACKING_OF(float, __VA_ARGS__) \
  __GALVAN_PACKING_OF(half, __VA_ARGS__)

#define __GALVAN_SRGB_PACKING(T)                                                  \
  inline unsigned pack_##T##_to_srgb_unorm4x8(vec<T, 4> v) {                      \
    return pack_float_to_unorm4x8(__galvan::linear_to_srgb(float4(v)));           \
  }                                                                               \
  inline vec<T, 4> unpack_unorm4x8_srgb_to_##T(unsigned packed) {                 \
    return vec<T, 4>(__galvan::srgb_to_linear(unpack_unorm4x8_to_float(packed))); \
  }

namespace metal {

__GALVAN_PACKING(unorm4x8, unsigned, 4, false, 8, 8, 8, 8)
__GALVAN_PACKING(snorm4x8, unsigned, 4, true, 8, 8, 8, 8)
__GALVAN_PACKING(unorm2x16, unsigned, 2, false, 16, 16)
__GALVAN_PACKING(snorm2x16, unsigned, 2, true, 16, 16)
__GALVAN_PACKING(unorm10a2, unsigned, 4, false, 10, 10, 10, 2)
__GALVAN_PACKING(unorm565, ushort, 3, false, 5, 6, 5)
__GALVAN_SRGB_PACKING(float)
__GALVAN_SRGB_PACKING(half)

}  // namespace metal
