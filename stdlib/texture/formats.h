// Pixel formats: between a texel's bytes, its fields, and the colour that a kernel sees.
//
// It is all written for any format. The compiler folds it down to one where it knows the traits.
#pragma once

namespace __galvan::textures {

#include "layout.h"

// The enclosing namespace has some of these names, for scalars only.
using metal::abs, metal::any, metal::ceil, metal::clamp, metal::copysign, metal::fabs, metal::floor,
    metal::fmax, metal::fmin, metal::length, metal::log2, metal::max, metal::max3, metal::min,
    metal::rint, metal::saturate, metal::select;

inline float4 mad(float4 x, float4 y, float4 z) {
#pragma clang fp contract(on)
  return x * y + z;
}

// Colours travel as their bits, whether they are floats or integers.
typedef uint4 color_bits;

struct pixel_format {
  ulong traits;

  uint part(uint first, uint width) const { return uint(traits >> first) & ((1u << width) - 1); }
  uint4 parts(uint first, uint width) const {
    return uint4(uint(traits >> first)) >> (uint4(0, 1, 2, 3) * width) & ((1u << width) - 1);
  }

  uint size() const { return 1u << part(GV_TRAIT_SIZE, 3); }
  uint encoding() const { return part(GV_TRAIT_ENCODING, 4); }
  bool is_integer() const { return encoding() >= GV_ENCODING_UINT; }
  bool is_signed() const {
    return encoding() == GV_ENCODING_SNORM || encoding() == GV_ENCODING_SINT;
  }
  bool is_normalized() const { return encoding() <= GV_ENCODING_SNORM; }
  uint4 widths() const { return parts(GV_TRAIT_WIDTHS, 6); }
  uint4 masks() const { return select(~0u >> (32 - widths()), uint4(0), widths() == 0); }
  uint4 greatest() const { return masks() >> uint(is_signed()); }

  // Where each field starts in its word.
  uint4 starts() const {
    const uint4 w = widths();
    return uint4(0, w.x, w.x + w.y, w.x + w.y + w.z) % 32;
  }

  // Filtering works on whole numbers where it can, which is exact. This is their 1.
  float4 unit() const { return is_normalized() ? float4(int4(greatest())) : 1; }
};

// Fields ------------------------------------------------------------------------------------------

// A signed field is extended to 32 bits.
inline uint4 load_fields(pixel_format format, const device uchar* texel) {
  const uint4 widths = format.widths();
  uint4 words;
  switch (format.size()) {
    case 1: words = *texel; break;
    case 2: words = *(const device ushort*)texel; break;
    case 4: words = *(const device uint*)texel; break;
    case 8: {
      const uint2 pair = *(const device uint2*)texel;
      words = widths.x == 32 ? pair.xyyy : pair.xxyy;
      break;
    }
    default: words = *(const device uint4*)texel;
  }
  const uint4 raised = words << (32 - widths - format.starts());
  return format.is_signed() ? uint4(int4(raised) >> int4(32 - widths)) : raised >> (32 - widths);
}

inline void store_fields(pixel_format format, device uchar* texel, uint4 fields) {
  const uint4 placed = (fields & format.masks()) << format.starts();
  const uint2 pair = placed.xz | placed.yw;
  switch (format.size()) {
    case 1: *texel = uchar(pair.x); break;
    case 2: *(device ushort*)texel = ushort(pair.x | pair.y); break;
    case 4: *(device uint*)texel = pair.x | pair.y; break;
    case 8: *(device uint2*)texel = format.widths().x == 32 ? placed.xy : pair; break;
    default: *(device uint4*)texel = placed;
  }
}

// Channels ----------------------------------------------------------------------------------------

inline uint pick(uint4 values, uint index) {
  return index == 0 ? values.x : index == 1 ? values.y : index == 2 ? values.z : values.w;
}

inline uint4 pick(uint4 values, uint4 indices) {
  return {pick(values, indices.x), pick(values, indices.y), pick(values, indices.z),
          pick(values, indices.w)};
}

// A channel that the format lacks is 0, or 1 if it is alpha.
inline color_bits channels_of(pixel_format format, uint4 fields) {
  const uint4 sources = format.parts(GV_TRAIT_SOURCES, 3);
  const uint one = format.is_integer() ? 1 : as_type<uint>(1.0f);
  return select(pick(fields, sources), uint4(sources == GV_SOURCE_ONE) * one,
                sources >= GV_SOURCE_ZERO);
}

inline uint4 fields_of(pixel_format format, color_bits color) {
  return pick(color, format.parts(GV_TRAIT_CHANNELS, 2));
}

// Reading -----------------------------------------------------------------------------------------

// x / (2^n - 1), correctly rounded for a field's values. The first product is exact, and the second
// too small for its error to matter.
inline float4 over_unit(pixel_format format, float4 x) {
  if (!format.is_normalized()) return x;
  const float4 unit = format.unit();
  if (format.widths().x > 8) return x / unit;
  const float4 power = unit + 1, high = (power + 1) / (power * power);
  return mad(x, high, x * (1 / (unit * power * power)));
}

// A filter converts each tap, so these are cheaper than the functions of pack.h. Their powers are
// polynomials in a root of x, within 2e-6 up to 1.7 in linear light and 1.26 in sRGB.
inline float srgb_of(float x) {
  const float power = polynomial(fast_sqrt(fast_sqrt(fmin(fmax(x, 0.003f), 1.7f))), -0.002621745f,
                                 0.1065799f, 1.4578143f, -1.3688558f, 1.7654797f, -1.7183205f,
                                 1.1073916f, -0.4160955f, 0.06862864f);
  return x > 0.0031308f ? 1.055f * power - 0.055f : 12.92f * x;
}
inline float linear_of(float x) {
  const float base = (x + 0.055f) * (1 / 1.055f);
  const float power = polynomial(fast_sqrt(base), 0.026003601f, 1.4596276f, -1.4528146f, 2.6308892f,
                                 -3.6529672f, 3.5041587f, -2.171513f, 0.7794389f, -0.122823134f);
  return x <= 0.04045f ? x * (1 / 12.92f) : x == 1 ? 1 : base * base * power;
}

inline float4 linear_of(float4 c) { return {linear_of(c.x), linear_of(c.y), linear_of(c.z), c.w}; }

// The extended formats store 0 as 384 and 1 as 894, in the top 10 bits of a field.
inline float4 decode_extended(pixel_format format, uint4 fields) {
  float4 c = float4(int4(fields >> (format.widths().x - 10)) - 384) / 510;
  if (format.encoding() == GV_ENCODING_EXTENDED_SRGB) c = copysign(linear_of(fabs(c)), c);
  return {c.x, c.y, c.z, saturate(c.w)};
}

// The fields' values, in the format's `unit`. An integer keeps its bits.
inline float4 decode(pixel_format format, uint4 fields) {
  const uint4 widths = format.widths();
  const float4 numbers = float4(int4(fields));
  switch (format.encoding()) {
    case GV_ENCODING_UNORM: return numbers;
    case GV_ENCODING_SNORM: return float4(max(int4(fields), -int4(format.greatest())));
    case GV_ENCODING_SRGB: return linear_of(numbers * (1.0f / 255));
    case GV_ENCODING_EXTENDED:
    case GV_ENCODING_EXTENDED_SRGB: return decode_extended(format, fields);
    case GV_ENCODING_SHARED_EXPONENT: return numbers * as_type<float>((fields.w + 127 - 24) << 23);
    case GV_ENCODING_FLOAT:
      if (widths.x == 32) break;
      // Floats of 10 and 11 bits are halves without a sign and the last bits.
      return float4(as_type<half4>(ushort4(widths.x == 16 ? fields : fields << (15 - widths))));
    default: break;
  }
  return as_type<float4>(fields);
}

inline color_bits color_of(pixel_format format, float4 decoded) {
  return channels_of(format, as_type<uint4>(over_unit(format, decoded)));
}

// Writing -----------------------------------------------------------------------------------------

// NaN gives `least`.
inline float4 limit(float4 x, float4 least, float4 most) { return fmin(fmax(x, least), most); }

// The nearest integer, with ties to even, for numbers that a field can hold.
inline uint4 nearest(float4 x) { return as_type<uint4>(x + 0x1.8p23f) - as_type<uint>(0x1.8p23f); }

inline float4 srgb_of(float4 c) { return {srgb_of(c.x), srgb_of(c.y), srgb_of(c.z), c.w}; }

inline uint4 encode_extended(pixel_format format, float4 c) {
  c = select(c, float4(0), c != c);
  if (format.encoding() == GV_ENCODING_EXTENDED_SRGB) c = copysign(srgb_of(fabs(c)), c);
  const uint4 fields = nearest(limit(c * 510 + 384, {0, 0, 0, 384}, {1023, 1023, 1023, 894}));
  return fields << (format.widths().x - 10);
}

// Adding a large power of two drops the bits that the field lacks, so only one rounding happens.
inline uint4 encode_small_floats(uint4 widths, float4 c) {
  const uint4 dropped = 15 - widths;
  const float4 most = float4(as_type<half4>(ushort4(0x7bffu >> dropped << dropped)));
  const float4 x = limit(c, 0, most);
  const uint4 exponent = max(as_type<uint4>(x) >> 23, uint4(127 - 14));
  const float4 large = as_type<float4>((exponent + 13 + dropped) << 23);
  const float4 rounded = select(x + large - large, c, c != c || c == INFINITY);
  return uint4(as_type<ushort4>(half4(rounded))) >> dropped;
}

inline uint4 encode_shared_exponent(float4 c) {
  c = limit(c, 0, 65408);
  const float largest = max3(c.x, c.y, c.z);
  uint exponent = max(as_type<uint>(largest) >> 23, 127u - 16) - (127 - 16);
  float scale = as_type<float>((127 + 24 - exponent) << 23);
  if (largest * scale >= 511.5f) exponent++, scale /= 2;
  // Doubling first keeps the added half from being rounded.
  return uint4((uint3(c.xyz * scale * 2) + 1) / 2, exponent);
}

inline uint4 encode(pixel_format format, uint4 values) {
  const float4 c = as_type<float4>(values);
  const uint4 greatest = format.greatest();
  switch (format.encoding()) {
    case GV_ENCODING_UNORM: return nearest(limit(c, 0, 1) * format.unit());
    case GV_ENCODING_SNORM:
      return nearest(limit(select(c, float4(0), c != c), -1, 1) * format.unit());
    case GV_ENCODING_SRGB: return nearest(srgb_of(limit(c, 0, 1)) * 255);
    case GV_ENCODING_EXTENDED:
    case GV_ENCODING_EXTENDED_SRGB: return encode_extended(format, c);
    case GV_ENCODING_SHARED_EXPONENT: return encode_shared_exponent(c);
    case GV_ENCODING_UINT: return min(values, greatest);
    case GV_ENCODING_SINT: return uint4(clamp(int4(values), ~int4(greatest), int4(greatest)));
    default: break;
  }
  if (format.widths().x == 32) return values;
  if (format.widths().x == 16) return uint4(as_type<ushort4>(half4(c)));
  return encode_small_floats(format.widths(), c);
}

}  // namespace __galvan::textures
