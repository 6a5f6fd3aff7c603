// Pixel formats. Everything here is immutable.
#ifndef GALVAN_FORMAT_H
#define GALVAN_FORMAT_H

#include "galvan/reflection.h"

// Each has the value of its MTLPixelFormat. Channels are named from a texel's lowest bits on.
typedef enum galvan_format_t {
  GALVAN_FORMAT_NONE = 0,
  GALVAN_FORMAT_A8_UNORM = 1,
  GALVAN_FORMAT_R8_UNORM = 10,
  GALVAN_FORMAT_R8_UNORM_SRGB = 11,
  GALVAN_FORMAT_R8_SNORM = 12,
  GALVAN_FORMAT_R8_UINT = 13,
  GALVAN_FORMAT_R8_SINT = 14,
  GALVAN_FORMAT_R16_UNORM = 20,
  GALVAN_FORMAT_R16_SNORM = 22,
  GALVAN_FORMAT_R16_UINT = 23,
  GALVAN_FORMAT_R16_SINT = 24,
  GALVAN_FORMAT_R16_FLOAT = 25,
  GALVAN_FORMAT_RG8_UNORM = 30,
  GALVAN_FORMAT_RG8_UNORM_SRGB = 31,
  GALVAN_FORMAT_RG8_SNORM = 32,
  GALVAN_FORMAT_RG8_UINT = 33,
  GALVAN_FORMAT_RG8_SINT = 34,
  GALVAN_FORMAT_B5G6R5_UNORM = 40,
  GALVAN_FORMAT_A1BGR5_UNORM = 41,
  GALVAN_FORMAT_ABGR4_UNORM = 42,
  GALVAN_FORMAT_BGR5A1_UNORM = 43,
  GALVAN_FORMAT_R32_UINT = 53,
  GALVAN_FORMAT_R32_SINT = 54,
  GALVAN_FORMAT_R32_FLOAT = 55,
  GALVAN_FORMAT_RG16_UNORM = 60,
  GALVAN_FORMAT_RG16_SNORM = 62,
  GALVAN_FORMAT_RG16_UINT = 63,
  GALVAN_FORMAT_RG16_SINT = 64,
  GALVAN_FORMAT_RG16_FLOAT = 65,
  GALVAN_FORMAT_RGBA8_UNORM = 70,
  GALVAN_FORMAT_RGBA8_UNORM_SRGB = 71,
  GALVAN_FORMAT_RGBA8_SNORM = 72,
  GALVAN_FORMAT_RGBA8_UINT = 73,
  GALVAN_FORMAT_RGBA8_SINT = 74,
  GALVAN_FORMAT_BGRA8_UNORM = 80,
  GALVAN_FORMAT_BGRA8_UNORM_SRGB = 81,
  GALVAN_FORMAT_RGB10A2_UNORM = 90,
  GALVAN_FORMAT_RGB10A2_UINT = 91,
  GALVAN_FORMAT_RG11B10_FLOAT = 92,
  GALVAN_FORMAT_RGB9E5_FLOAT = 93,
  GALVAN_FORMAT_BGR10A2_UNORM = 94,
  GALVAN_FORMAT_RG32_UINT = 103,
  GALVAN_FORMAT_RG32_SINT = 104,
  GALVAN_FORMAT_RG32_FLOAT = 105,
  GALVAN_FORMAT_RGBA16_UNORM = 110,
  GALVAN_FORMAT_RGBA16_SNORM = 112,
  GALVAN_FORMAT_RGBA16_UINT = 113,
  GALVAN_FORMAT_RGBA16_SINT = 114,
  GALVAN_FORMAT_RGBA16_FLOAT = 115,
  GALVAN_FORMAT_RGBA32_UINT = 123,
  GALVAN_FORMAT_RGBA32_SINT = 124,
  GALVAN_FORMAT_RGBA32_FLOAT = 125,
  GALVAN_FORMAT_DEPTH32_FLOAT = 252,
  GALVAN_FORMAT_BGRA10_XR = 552,
  GALVAN_FORMAT_BGRA10_XR_SRGB = 553,
  GALVAN_FORMAT_BGR10_XR = 554,
  GALVAN_FORMAT_BGR10_XR_SRGB = 555,
} galvan_format_t;

typedef struct galvan_format_info_t {
  galvan_format_t format;
  const char* name;      // As Swift spells it: "rgba8Unorm_srgb".
  const char* channels;  // In the order in which they are stored: "bgra".
  uint32_t size;         // The bytes of one texel.
  // A texel as an array holds it. If its channels share bytes, it is one unsigned integer.
  galvan_scalar_t stored;
  uint32_t stored_count;
  galvan_number_kind_t kind;  // What kernels read and write: FLOAT, SIGNED or UNSIGNED.
  bool is_depth;
} galvan_format_info_t;

// NULL for what is not a format, and past the last.
GALVAN_API const galvan_format_info_t* galvan_format_info(galvan_format_t format);
GALVAN_API const galvan_format_info_t* galvan_format_at(size_t index);

// Finds a name, in any case. Returns UNSUPPORTED for Metal's compressed, video and stencil formats.
GALVAN_API galvan_status_t galvan_format_find(const char* name, galvan_format_t* out_format);

// The usual format for texels of `count` scalars, such as rgba8Unorm for four bytes that a kernel
// reads as FLOAT. With NONE for `kind`, it is FLOAT where that can be. Gives NONE if there is none.
GALVAN_API galvan_format_t galvan_format_choose(galvan_scalar_t stored, uint32_t count,
                                                galvan_number_kind_t kind);

#endif  // GALVAN_FORMAT_H
