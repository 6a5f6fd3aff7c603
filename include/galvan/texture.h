// Textures: images that kernels read, write and sample. All functions are thread-safe.
//
// A slice is one element of an array, or one face of a cube, in the order +x, -x, +y, -y, +z, -z.
#ifndef GALVAN_TEXTURE_H
#define GALVAN_TEXTURE_H

#include "galvan/buffer.h"
#include "galvan/format.h"

// The greatest width and height. A 3D texture has up to 2,048 texels on each side, an array up to
// 2,048 slices, and the type BUFFER up to 2^28 texels and 2 GiB.
#define GALVAN_MAX_TEXTURE_SIZE 16384

// Of a texture over a buffer. Macs without Apple silicon can need more.
#define GALVAN_TEXTURE_ALIGNMENT 16

// A number of mip levels: all, down to one texel.
#define GALVAN_ALL_LEVELS UINT32_MAX

typedef struct galvan_texture_options_t {
  size_t struct_size;
  galvan_texture_type_t type;  // NONE is 2D.
  galvan_format_t format;
  // The z of any type but 3D is its number of slices. For a y or a z, 0 is the least that there can
  // be: 1, or a cube's 6.
  galvan_size_t size;
  uint32_t level_count;  // 0 is 1.
  const void* contents;  // Copied into level 0; without it the texels are arbitrary.
  // If it has a buffer, the texture is those bytes and has no memory of its own. It must be 2D with
  // one level, or of the type BUFFER. Its address and row pitch must be multiples of
  // GALVAN_TEXTURE_ALIGNMENT.
  galvan_range_t range;
  uint64_t row_pitch;  // The bytes between rows in `contents` or `range`; 0 leaves no gap.
  bool read_only;      // Commands that write the texture are refused.
} galvan_texture_options_t;

GALVAN_API galvan_status_t galvan_texture_create(galvan_device_t* device,
                                                 const galvan_texture_options_t* options,
                                                 galvan_texture_t** out_texture);

// Zero in any member means what the texture has, or all of it that is left.
typedef struct galvan_view_options_t {
  size_t struct_size;
  // 1D textures and their arrays can be seen as each other, and so can 2D textures, cubes and their
  // arrays.
  galvan_texture_type_t type;
  galvan_format_t format;  // Of the same size.
  uint32_t first_level, level_count;
  uint32_t first_slice, slice_count;
  // What each channel reads, as four of "rgba01". Kernels cannot write a view that has one.
  const char* swizzle;
} galvan_view_options_t;

// Makes a texture that shares some of another's texels.
GALVAN_API galvan_status_t galvan_texture_create_view(galvan_texture_t* texture,
                                                      const galvan_view_options_t* options,
                                                      galvan_texture_t** out_view);

// Makes a texture of a Metal texture.
GALVAN_API galvan_status_t galvan_texture_import(galvan_device_t* device, galvan_native_t native,
                                                 galvan_texture_t** out_texture);

GALVAN_API void galvan_texture_retain(galvan_texture_t* texture);
GALVAN_API void galvan_texture_release(galvan_texture_t* texture);

typedef struct galvan_texture_info_t {
  galvan_texture_type_t type;
  galvan_format_t format;
  galvan_size_t size;  // As in the options, with no zeros.
  uint32_t level_count;
  bool read_only;
} galvan_texture_info_t;

GALVAN_API galvan_device_t* galvan_texture_device(const galvan_texture_t* texture);
GALVAN_API const galvan_texture_info_t* galvan_texture_info(const galvan_texture_t* texture);

// The size of one mip level, or zeros past the last.
GALVAN_API galvan_size_t galvan_texture_level_size(const galvan_texture_t* texture, uint32_t level);

// The 8 bytes of a texture in an argument buffer. List the texture in the dispatch's
// `texture_uses`. Returns UNSUPPORTED without GALVAN_FEATURE_DEVICE_ADDRESSES.
GALVAN_API galvan_status_t galvan_texture_id(galvan_texture_t* texture, uint64_t* out_id);

// A box of texels in one level. Its z counts slices, unless the texture is 3D.
typedef struct galvan_region_t {
  galvan_texture_t* texture;
  uint32_t level;
  galvan_size_t origin;
  galvan_size_t size;  // 0 reaches to the edge.
} galvan_region_t;

static inline galvan_region_t galvan_level(galvan_texture_t* texture, uint32_t level) {
  galvan_region_t region = {texture, level, {0, 0, 0}, {0, 0, 0}};
  return region;
}

// Each waits for the work that uses the texture, as galvan_buffer_wait does, then copies and
// returns when the copy is complete. The rows of `data` are `row_pitch` bytes apart, from one slice
// to the next too. A pitch of 0 leaves no gap.
GALVAN_API galvan_status_t galvan_texture_read(galvan_region_t region, void* data,
                                               uint64_t row_pitch);
GALVAN_API galvan_status_t galvan_texture_write(galvan_region_t region, const void* data,
                                                uint64_t row_pitch);

#endif  // GALVAN_TEXTURE_H
