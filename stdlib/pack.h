// <metal_pack>. The first component takes the lowest bits.
#pragma once

namespace __galvan {

// Width and Rest are the fields' widths in bits, from component I on.
template <int I, bool Signed, int Width, int... Rest, class V>
uint pack_fields(V v) {
  const float x = v[I], limited = x != x ? 0 : clamp(x, Signed ? -1 : 0, 1);
  uint packed = int(rint(limited * ((1 << (Width - Signed)) - 1))) & ((1 << Width) - 1);
  if constexpr (sizeof...(Rest) > 0) packed |= pack_fields<I + 1, Signed, Rest...>(v) << Width;
  return packed;
}

template <int I, bool Signed, int Width, int... Rest, class V>
V unpack_fields(uint packed, V v) {
  const choose<Signed, int, uint> raised = packed << (32 - Width);
  v[I] = element_of<V>(fmax(float(raised >> (32 - Width)) / ((1 << (Width - Signed)) - 1), -1));
  if constexpr (sizeof...(Rest) > 0) v = unpack_fields<I + 1, Signed, Rest...>(packed >> Width, v);
  return v;
}

inline float to_srgb(float x) {
  return x > 0.0031308f ? 1.055f * powr(x, 1 / 2.4f) - 0.055f : 12.92f * x;
}
inline float from_srgb(float x) {
  return x <= 0.04045f ? x / 12.92f : x < 1 ? powr((x + 0.055f) / 1.055f, 2.4f) : 1;
}

}  // namespace __galvan

#define __GALVAN_PACKING_OF(T, format, Packed, N, ...)              \
  inline Packed pack_##T##_to_##format(T##N v) {                    \
    return Packed(__galvan::pack_fields<0, __VA_ARGS__>(v));        \
  }                                                                 \
  inline T##N unpack_##format##_to_##T(Packed packed) {             \
    return __galvan::unpack_fields<0, __VA_ARGS__>(packed, T##N()); \
  }
#define __GALVAN_PACKING(...)             \
  __GALVAN_PACKING_OF(float, __VA_ARGS__) \
  __GALVAN_PACKING_OF(half, __VA_ARGS__)

// Alpha is linear.
#define __GALVAN_SRGB_PACKING(T)                                                          \
  inline uint pack_##T##_to_srgb_unorm4x8(T##4 v) {                                       \
    using __galvan::to_srgb;                                                              \
    return pack_float_to_unorm4x8(float4{to_srgb(v.x), to_srgb(v.y), to_srgb(v.z), v.w}); \
  }                                                                                       \
  inline T##4 unpack_unorm4x8_srgb_to_##T(uint packed) {                                  \
    using __galvan::from_srgb;                                                            \
    const float4 v = unpack_unorm4x8_to_float(packed);                                    \
    return {T(from_srgb(v.x)), T(from_srgb(v.y)), T(from_srgb(v.z)), T(v.w)};             \
  }

namespace metal {

__GALVAN_PACKING(unorm4x8, uint, 4, false, 8, 8, 8, 8)
__GALVAN_PACKING(snorm4x8, uint, 4, true, 8, 8, 8, 8)
__GALVAN_PACKING(unorm2x16, uint, 2, false, 16, 16)
__GALVAN_PACKING(snorm2x16, uint, 2, true, 16, 16)
__GALVAN_PACKING(unorm10a2, uint, 4, false, 10, 10, 10, 2)
__GALVAN_PACKING(unorm565, ushort, 3, false, 5, 6, 5)
__GALVAN_SRGB_PACKING(float)
__GALVAN_SRGB_PACKING(half)

}  // namespace metal
