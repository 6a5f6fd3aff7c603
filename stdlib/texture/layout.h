// What the host tells a kernel of a texture or a sampler. It is both C and MSL, so in C
// <stdint.h> must come first.
#pragma once

// A texture's traits are all that decides which code reads and writes it. Each of these is the
// first bit of one part. A null texture has no bit set.
//
// A texel is up to four fields, from its lowest bits on. No field spans two 32-bit words.
enum {
  GV_TRAIT_WIDTHS = 0,       // Each field's bits, in 6 bits.
  GV_TRAIT_ENCODING = 24,    // A GV_ENCODING_, in 4 bits.
  GV_TRAIT_SIZE = 28,        // The logarithm of a texel's bytes, in 3 bits.
  GV_TRAIT_HAS_LEVELS = 31,  // It has more than one.
  GV_TRAIT_SOURCES = 32,     // Each channel's field or GV_SOURCE_, in 3 bits.
  GV_TRAIT_CHANNELS = 44,    // The channel that is written to each field, in 2 bits.
  GV_TRAIT_TYPE = 52,        // A GV_TYPE_, in 4 bits.
  GV_TRAIT_IS_DEPTH = 56,
  GV_TRAIT_HAS_UNITS = 57,  // The device's texture units can read it.
};

enum {
  GV_ENCODING_UNORM = 1,
  GV_ENCODING_SNORM,
  GV_ENCODING_SRGB,
  GV_ENCODING_EXTENDED,
  GV_ENCODING_EXTENDED_SRGB,
  GV_ENCODING_FLOAT,
  GV_ENCODING_SHARED_EXPONENT,
  GV_ENCODING_UINT,
  GV_ENCODING_SINT,
};

enum { GV_SOURCE_ZERO = 4, GV_SOURCE_ONE = 5 };

// As galvan_texture_type_t has them.
enum {
  GV_TYPE_1D = 1,
  GV_TYPE_1D_ARRAY,
  GV_TYPE_2D,
  GV_TYPE_2D_ARRAY,
  GV_TYPE_CUBE,
  GV_TYPE_CUBE_ARRAY,
  GV_TYPE_3D,
  GV_TYPE_BUFFER,
};

// The ways in which texture units are asked. All take coordinates in texels.
enum {
  GV_UNIT_READ,
  GV_UNIT_READ_TO_EDGE,
  GV_UNIT_FILTER_TO_EDGE,
  GV_UNIT_FILTER_TO_ZERO,
  GV_UNIT_COUNT
};

enum { GV_MAX_LEVELS = 15, GV_LEVEL_ALIGNMENT = 512 };

// A slice is one element of an array, or one face of a cube. It holds its levels, a level holds its
// planes, and a plane its rows. A texture in a kernel is the address of one of these.
typedef struct gv_texture_layout_t {
  uint64_t traits;
  uint64_t texels;
  uint64_t slice_pitch;
  uint64_t units[GV_UNIT_COUNT];
  uint32_t row_pitch;  // Of level 0.
  uint32_t width, height, depth, slice_count, level_count;
  uint32_t level_offsets[GV_MAX_LEVELS];  // In units of GV_LEVEL_ALIGNMENT.
} gv_texture_layout_t;

// The bytes between rows, unless the caller chose them. Rows start on cache lines, and are never a
// multiple of 1 KB apart, which would put a column into a few of the cache's sets.
static inline uint32_t gv_row_pitch(uint32_t row_size) {
  const uint32_t pitch = (row_size + 63) & ~63u;
  return pitch % 1024 ? pitch : pitch + 64;
}

// A sampler is one 64-bit word, with these parts. Their values are those of galvan/sampler.h, and
// all zeros is the default sampler. The low half is its traits.
enum {
  GV_SAMPLER_ADDRESSES = 0,  // For each axis, in 3 bits.
  GV_SAMPLER_MAG_FILTER = 9,
  GV_SAMPLER_MIN_FILTER = 11,
  GV_SAMPLER_MIP_FILTER = 13,
  GV_SAMPLER_IS_PIXEL = 15,
  GV_SAMPLER_COMPARE = 16,
  GV_SAMPLER_BORDER = 19,
  GV_SAMPLER_REDUCTION = 21,
  GV_SAMPLER_ANISOTROPY = 23,  // One less than it, in 4 bits.
  GV_SAMPLER_LOD_MIN = 32,     // In 256ths.
  GV_SAMPLER_LOD_MAX = 48,     // The complement of that.
};

// A kernel says what it takes a texture for in a constant: a GV_TYPE_, and these.
enum {
  GV_USE_TYPE = 15,
  GV_USE_DEPTH = 1 << 4,
  GV_USE_UINT = 1 << 5,
  GV_USE_SINT = 1 << 6,
  GV_USE_READ_ONLY = 1 << 7,
  GV_USE_COMPARE = 1 << 8,
  GV_USE_GRADIENTS = 1 << 9,
  GV_USE_GATHER = 1 << 10,
  GV_USE_CHECKED = 1 << 11,  // The compiler adds this for the sanitizer.
};
