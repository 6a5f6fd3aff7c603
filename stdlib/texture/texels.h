// Finding texels, and the operations on one: read, write and the atomics.
#pragma once

namespace __galvan::textures {

typedef const constant gv_texture_layout_t* texture_handle;

// The handle, or for a null one a layout of zeros.
texture_handle layout_of(texture_handle) __asm("metal.texture_layout");
float4 ask_unit(ulong unit, float x, float y) __asm("metal.texture_unit");
void report_misfit(bool happens, ulong texels) __asm("metal.texture_misfit");

inline uint dimensions_of(uint use) {
  const uint type = use & GV_USE_TYPE;
  return type == GV_TYPE_3D ? 3 : type <= GV_TYPE_1D_ARRAY || type == GV_TYPE_BUFFER ? 1 : 2;
}

inline bool is_cube(uint use) {
  return (use & GV_USE_TYPE) == GV_TYPE_CUBE || (use & GV_USE_TYPE) == GV_TYPE_CUBE_ARRAY;
}

inline bool can_ask_units(pixel_format format, uint use) {
  return format.part(GV_TRAIT_HAS_UNITS, 1) && (use & GV_USE_TYPE) == GV_TYPE_2D &&
         (use & GV_USE_READ_ONLY);
}

// The host checks the textures that are a kernel's arguments, but cannot see those in buffers.
inline void check_fit(texture_handle layout, pixel_format format, uint use) {
  if (!(use & GV_USE_CHECKED) || !format.traits) return;
  report_misfit(format.part(GV_TRAIT_TYPE, 4) != (use & GV_USE_TYPE) ||
                    ((use & GV_USE_DEPTH) && !format.part(GV_TRAIT_IS_DEPTH, 1)) ||
                    (format.encoding() == GV_ENCODING_UINT) != bool(use & GV_USE_UINT) ||
                    (format.encoding() == GV_ENCODING_SINT) != bool(use & GV_USE_SINT),
                layout->texels);
}

// One mip level of a texture.
struct texture_level {
  device uchar* texels;
  ulong slice_pitch;
  uint row_pitch;
  uint3 size;
  uint texel_size;

  // The masks change nothing, but show the compiler how texels are aligned.
  texture_level(texture_handle layout, pixel_format format, uint level) {
    texel_size = format.size();
    const ulong aligned = -ulong(texel_size);
    texels = (device uchar*)(layout->texels & aligned);
    slice_pitch = layout->slice_pitch & aligned;
    row_pitch = layout->row_pitch & uint(aligned);
    size = {layout->width, layout->height, layout->depth};
    if (!format.part(GV_TRAIT_HAS_LEVELS, 1)) return;
    texels += ulong(layout->level_offsets[level]) * GV_LEVEL_ALIGNMENT;
    size = max(size >> level, uint3(1));
    row_pitch = gv_row_pitch(size.x * texel_size);
  }

  // A place is x, y, z and a slice.
  device uchar* address(uint4 at) const {
    return texels + at.w * slice_pitch + ulong(at.z * size.y + at.y) * row_pitch +
           at.x * texel_size;
  }
};

// Sets the texel's address, unless the texture has no such texel.
inline bool find_texel(texture_handle layout, pixel_format format, uint use, uint level, uint4 at,
                       device uchar* thread& out_texel) {
  const uint level_count = format.part(GV_TRAIT_HAS_LEVELS, 1) ? layout->level_count : 1;
  const texture_level found(layout, format, min(level, level_count - 1));
  const uint dimensions = dimensions_of(use);
  out_texel = found.address(at);
  return bool(format.traits) & (level < level_count) & (at.x < found.size.x) &
         (dimensions < 2 | at.y < found.size.y) & (dimensions < 3 | at.z < found.size.z) &
         (at.w == 0 | at.w < layout->slice_count);
}

// The pass `lower-textures` makes a copy of each `metal.texture.` function for the constants among
// its second, third and fourth arguments.

inline color_bits read_texel(texture_handle, ulong, uint, uint, uint4) __asm("metal.texture.read");
inline color_bits read_texel(texture_handle layout, ulong traits, uint use, uint level, uint4 at) {
  const pixel_format format = {traits};
  check_fit(layout, format, use);
  if (can_ask_units(format, use) && level == 0) {
    const float4 values = ask_unit(layout->units[GV_UNIT_READ], at.x, at.y);
    return channels_of(format, as_type<uint4>(values));
  }
  device uchar* texel;
  if (!find_texel(layout, format, use, level, at, texel)) return channels_of(format, 0);
  return color_of(format, decode(format, load_fields(format, texel)));
}

inline void write_texel(texture_handle, ulong, uint, uint, uint4,
                        color_bits) __asm("metal.texture.write");
inline void write_texel(texture_handle layout, ulong traits, uint use, uint level, uint4 at,
                        color_bits color) {
  const pixel_format format = {traits};
  check_fit(layout, format, use);
  device uchar* texel;
  if (!find_texel(layout, format, use, level, at, texel)) return;
  store_fields(format, texel, encode(format, fields_of(format, color)));
}

// The address of a texel of `size` bytes, or 0.
inline ulong locate_texel(texture_handle, ulong, uint, uint, uint4) __asm("metal.texture.locate");
inline ulong locate_texel(texture_handle layout, ulong traits, uint use, uint size, uint4 at) {
  const pixel_format format = {traits};
  check_fit(layout, format, use);
  const bool fits = format.size() == size && format.widths().x == 32;
  if (use & GV_USE_CHECKED) {
    report_misfit(traits && !fits, layout->texels);
  } else if (traits && !fits) {
    fail_assertion("metal_texture", __LINE__,
                   "an atomic function has a texture of r32Uint, r32Sint or, for ulong, rg32Uint");
  }
  device uchar* texel;
  return fits && find_texel(layout, format, use, 0, at, texel) ? ulong(texel) : 0;
}

}  // namespace __galvan::textures
