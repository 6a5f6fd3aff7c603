// A texture and a sampler, as the rest of the hal sees them.
#ifndef GALVAN_HAL_TEXTURES_TEXTURE_H
#define GALVAN_HAL_TEXTURES_TEXTURE_H

#include "facts/format.h"
#include "hal/memory/buffer.h"

struct galvan_texture_t {
  galvan_backend_texture_t base;
  gv_refcount_t references;
  galvan_device_t* device;
  const galvan_format_info_t* format;
  galvan_texture_t* parent;  // Of a view.
  bool has_state;
  // The bytes that order the work on it. Where the backend keeps the texels itself, this is a
  // buffer without memory.
  galvan_range_t range;
  gv_texture_layout_t layout;  // If the backend has plain textures, as the next two are.

  _Atomic(galvan_buffer_t*) stored_layout;  // What its id points to, once that was asked for.
  _Atomic(galvan_kernel_t*) mipmapper;
};

struct galvan_sampler_t {
  galvan_backend_sampler_t base;
  gv_refcount_t references;
  galvan_device_t* device;
};

// UNSUPPORTED for a backend that has none.
galvan_status_t gv_device_check_textures(const galvan_device_t* device);

// All of galvan_texture_create but copying the contents.
galvan_status_t gv_texture_create(galvan_device_t* device, const galvan_texture_options_t* options,
                                  galvan_texture_t** out_texture);

// The kernel of mipmaps.metal for this texture, borrowed.
galvan_status_t gv_texture_mipmapper(galvan_texture_t* texture, galvan_kernel_t** out_kernel);

// shape.c: each checks what it is given, and fills in what was left zero.
galvan_status_t gv_texture_check_shape(galvan_texture_info_t* info);
galvan_status_t gv_texture_check_view(const galvan_texture_t* texture, galvan_view_options_t* view,
                                      galvan_texture_info_t* out_info);
galvan_status_t gv_region_check(galvan_region_t* region);
// Also gives the bytes from the first texel to past the last.
galvan_status_t gv_rows_check(galvan_size_t size, uint32_t texel_size, uint64_t* row_pitch,
                              uint64_t* out_length);

// layout.c: where a plain texture's texels lie.

// Fills in all of the layout but `texels` and `units`, and gives the bytes that it spans.
uint64_t gv_texture_lay_out(galvan_texture_t* texture);

// The offset of a texel in the texture's range, and the pitches of its level.
uint64_t gv_texture_locate(const galvan_texture_t* texture, galvan_backend_texels_t* texels);

#endif  // GALVAN_HAL_TEXTURES_TEXTURE_H
