// Metal's rules on the sizes of textures, of views and of regions.
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "hal/textures/texture.h"

#define INVALID(...) galvan_status_create(GALVAN_INVALID_ARGUMENT, __VA_ARGS__)
#define OUT_OF_RANGE(...) galvan_status_create(GALVAN_OUT_OF_RANGE, __VA_ARGS__)

enum { SIDE = GALVAN_MAX_TEXTURE_SIZE, DEPTH = 2048, BUFFER_TEXELS = 1 << 28 };

static const struct {
  galvan_size_t most;
  uint32_t faces;
  galvan_texture_type_t family;  // Types of one family can be views of each other.
} types[] = {
    [GALVAN_TEXTURE_1D] = {{SIDE, 1, 1}, 1, GALVAN_TEXTURE_1D},
    [GALVAN_TEXTURE_1D_ARRAY] = {{SIDE, 1, DEPTH}, 1, GALVAN_TEXTURE_1D},
    [GALVAN_TEXTURE_2D] = {{SIDE, SIDE, 1}, 1, GALVAN_TEXTURE_2D},
    [GALVAN_TEXTURE_2D_ARRAY] = {{SIDE, SIDE, DEPTH}, 1, GALVAN_TEXTURE_2D},
    [GALVAN_TEXTURE_CUBE] = {{SIDE, SIDE, 6}, 6, GALVAN_TEXTURE_2D},
    [GALVAN_TEXTURE_CUBE_ARRAY] = {{SIDE, SIDE, DEPTH / 6 * 6}, 6, GALVAN_TEXTURE_2D},
    [GALVAN_TEXTURE_3D] = {{DEPTH, DEPTH, DEPTH}, 1, GALVAN_TEXTURE_3D},
    [GALVAN_TEXTURE_BUFFER] = {{BUFFER_TEXELS, 1, 1}, 1, GALVAN_TEXTURE_BUFFER},
};

static uint32_t all_levels(const galvan_texture_info_t* info) {
  if (types[info->type].most.y == 1) return 1;
  uint32_t depth = info->type == GALVAN_TEXTURE_3D ? info->size.z : 1;
  return 32 - (uint32_t)__builtin_clz(info->size.x | info->size.y | depth);
}

static galvan_status_t check_size(galvan_texture_info_t* info, const galvan_format_info_t* format) {
  const char* name = galvan_texture_type_name(info->type);
  galvan_size_t *size = &info->size, most = types[info->type].most;
  uint32_t faces = types[info->type].faces;
  most.x = GV_MIN(most.x, (UINT32_C(1) << 31) / format->size);
  if (!size->x) return INVALID("a texture needs a width");
  if (!size->y) size->y = 1;
  if (!size->z) size->z = faces;
  if (size->x > most.x || size->y > most.y || size->z > most.z) {
    return OUT_OF_RANGE("a %s of %u x %u x %u exceeds the limit of %u x %u x %u", name, size->x,
                        size->y, size->z, most.x, most.y, most.z);
  }
  if (faces == 1 || (size->x == size->y && size->z % faces == 0)) return NULL;
  return INVALID("a %s needs square faces in sixes, not %u of %u x %u", name, size->z, size->x,
                 size->y);
}

galvan_status_t gv_texture_check_shape(galvan_texture_info_t* info) {
  const galvan_format_info_t* format = galvan_format_info(info->format);
  if (!info->type) info->type = GALVAN_TEXTURE_2D;
  const char* name = galvan_texture_type_name(info->type);
  if (!name) return INVALID("unknown type of texture %d", (int)info->type);
  if (!info->format) return INVALID("a texture needs a format");
  if (!format) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "the pixel format %d is not supported: it is compressed, "
                                "subsampled, has a stencil or is unknown",
                                (int)info->format);
  }
  if (format->is_depth && types[info->type].family != GALVAN_TEXTURE_2D) {
    return INVALID("a %s cannot hold depths; use r32Float", name);
  }
  GALVAN_TRY(check_size(info, format));
  uint32_t most = all_levels(info);
  info->level_count = info->level_count == GALVAN_ALL_LEVELS ? most : GV_MAX(info->level_count, 1);
  if (info->level_count <= most) return NULL;
  return OUT_OF_RANGE("a %s of %u x %u has at most %u mip levels, not %u", name, info->size.x,
                      info->size.y, most, info->level_count);
}

galvan_size_t galvan_texture_level_size(const galvan_texture_t* texture, uint32_t level) {
  if (!texture || level >= texture->base.info.level_count) return (galvan_size_t){0, 0, 0};
  galvan_size_t size = texture->base.info.size;
  if (texture->base.info.type == GALVAN_TEXTURE_3D) size.z = GV_MAX(size.z >> level, 1);
  return (galvan_size_t){GV_MAX(size.x >> level, 1), GV_MAX(size.y >> level, 1), size.z};
}

// Replaces a `*count` of 0 by what is left of `total`.
static galvan_status_t fit(const char* noun, uint32_t first, uint32_t* count, uint32_t total) {
  if (first < total && (!*count || *count == GALVAN_ALL_LEVELS)) *count = total - first;
  if (first < total && *count <= total - first) return NULL;
  return OUT_OF_RANGE("%u %s from %u on reach past the texture's %u", GV_MAX(*count, 1), noun,
                      first, total);
}

galvan_status_t gv_texture_check_view(const galvan_texture_t* texture, galvan_view_options_t* view,
                                      galvan_texture_info_t* out_info) {
  const galvan_texture_info_t* whole = &texture->base.info;
  bool is_3d = whole->type == GALVAN_TEXTURE_3D;
  if (!view->type) view->type = whole->type;
  if (!view->format) view->format = whole->format;
  if (!view->swizzle) view->swizzle = "rgba";
  if (strlen(view->swizzle) != 4 || strspn(view->swizzle, "rgba01") != 4) {
    return INVALID("a swizzle is four of \"rgba01\", not \"%.16s\"", view->swizzle);
  }
  if (!galvan_texture_type_name(view->type) ||
      types[view->type].family != types[whole->type].family) {
    return INVALID("a %s has no view of that type", galvan_texture_type_name(whole->type));
  }
  if (!view->slice_count && types[view->type].most.z <= 6)
    view->slice_count = types[view->type].most.z;
  GALVAN_TRY(fit("levels", view->first_level, &view->level_count, whole->level_count));
  GALVAN_TRY(fit("slices", view->first_slice, &view->slice_count, is_3d ? 1 : whole->size.z));
  *out_info = (galvan_texture_info_t){view->type, view->format,
                                      galvan_texture_level_size(texture, view->first_level),
                                      view->level_count, whole->read_only};
  if (!is_3d) out_info->size.z = view->slice_count;
  GALVAN_TRY(gv_texture_check_shape(out_info));
  const galvan_format_info_t* format = galvan_format_info(view->format);
  if (format->size == texture->format->size && format->is_depth == texture->format->is_depth)
    return NULL;
  return INVALID(
      "a texture of %s cannot be seen as %s; a view's texels must have the same size, "
      "and be depths only if the texture's are",
      texture->format->name, format->name);
}

galvan_status_t gv_region_check(galvan_region_t* region) {
  if (!region->texture) return INVALID("the region has no texture");
  GALVAN_TRY(fit("level", region->level, &(uint32_t){1}, region->texture->base.info.level_count));
  galvan_size_t size = galvan_texture_level_size(region->texture, region->level);
  GALVAN_TRY(fit("columns", region->origin.x, &region->size.x, size.x));
  GALVAN_TRY(fit("rows", region->origin.y, &region->size.y, size.y));
  return fit("slices", region->origin.z, &region->size.z, size.z);
}

galvan_status_t gv_rows_check(galvan_size_t size, uint32_t texel_size, uint64_t* row_pitch,
                              uint64_t* out_length) {
  uint64_t row_size = (uint64_t)size.x * texel_size;
  if (!*row_pitch) *row_pitch = row_size;
  *out_length = ((uint64_t)size.y * size.z - 1) * *row_pitch + row_size;
  if (*row_pitch >= row_size && *row_pitch <= UINT32_MAX && *row_pitch % texel_size == 0)
    return NULL;
  return INVALID("a row pitch of %" PRIu64 " does not suit rows of %" PRIu64
                 " bytes; it must be at least that, below 4 GiB and a multiple of %u",
                 *row_pitch, row_size, texel_size);
}
