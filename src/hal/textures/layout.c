// Laying a plain texture out in memory, as stdlib/texture/layout.h describes.
#include <string.h>

#include "base/memory.h"
#include "hal/textures/texture.h"

_Static_assert((int)GV_TYPE_BUFFER == GALVAN_TEXTURE_BUFFER && (int)GV_TYPE_2D == GALVAN_TEXTURE_2D,
               "kernels number the types as the interface does");

static uint64_t traits_of(const galvan_texture_t* texture) {
  const galvan_texture_info_t* info = &texture->base.info;
  uint64_t traits = gv_format_traits(texture->format) | (uint64_t)info->type << GV_TRAIT_TYPE |
                    (uint64_t)(info->level_count > 1) << GV_TRAIT_HAS_LEVELS;
  for (size_t i = 0; i < 4; i++) {
    char wanted = texture->base.swizzle[i];
    const char* field = strchr(texture->format->channels, wanted);
    uint64_t source = field ? (uint64_t)(field - texture->format->channels)
                      : wanted == '1' || wanted == 'a' ? GV_SOURCE_ONE
                                                       : GV_SOURCE_ZERO;
    traits |= source << (GV_TRAIT_SOURCES + 3 * i);
  }
  return traits;
}

// A texture over a buffer has the caller's pitch, and so do its views.
static uint32_t row_pitch_of(const galvan_texture_t* texture, uint32_t level) {
  if (texture->base.row_pitch) return (uint32_t)texture->base.row_pitch;
  return gv_row_pitch(galvan_texture_level_size(texture, level).x * texture->format->size);
}

uint64_t gv_texture_lay_out(galvan_texture_t* texture) {
  const galvan_texture_info_t* info = &texture->base.info;
  bool is_3d = info->type == GALVAN_TEXTURE_3D;
  gv_texture_layout_t* layout = &texture->layout;
  *layout = (gv_texture_layout_t){.traits = traits_of(texture),
                                  .row_pitch = row_pitch_of(texture, 0),
                                  .width = info->size.x,
                                  .height = info->size.y,
                                  .depth = is_3d ? info->size.z : 1,
                                  .slice_count = is_3d ? 1 : info->size.z,
                                  .level_count = info->level_count};
  uint64_t end = 0, next = 0;
  for (uint32_t level = 0; level < info->level_count; level++) {
    galvan_size_t size = galvan_texture_level_size(texture, level);
    uint64_t rows = (uint64_t)size.y * (is_3d ? size.z : 1), pitch = row_pitch_of(texture, level);
    layout->level_offsets[level] = (uint32_t)(next / GV_LEVEL_ALIGNMENT);
    end = next + (rows - 1) * pitch + (uint64_t)size.x * texture->format->size;
    next = gv_align_up(next + rows * pitch, GV_LEVEL_ALIGNMENT);
  }
  layout->slice_pitch = texture->parent ? texture->parent->layout.slice_pitch : next;
  return (layout->slice_count - 1) * layout->slice_pitch + end;
}

uint64_t gv_texture_locate(const galvan_texture_t* texture, galvan_backend_texels_t* texels) {
  const gv_texture_layout_t* layout = &texture->layout;
  texels->row_pitch = row_pitch_of(texture, texels->level);
  texels->plane_pitch =
      texture->base.info.type == GALVAN_TEXTURE_3D
          ? texels->row_pitch * galvan_texture_level_size(texture, texels->level).y
          : layout->slice_pitch;
  return (uint64_t)layout->level_offsets[texels->level] * GV_LEVEL_ALIGNMENT +
         texels->origin.z * texels->plane_pitch + texels->origin.y * texels->row_pitch +
         (uint64_t)texels->origin.x * texture->format->size;
}
