#include "sanitizer/textures.h"

#include <string.h>

#include "base/memory.h"
#include "stdlib/texture/layout.h"

static uint32_t texel_size(const galvan_backend_texture_t* texture) {
  return 1u << (((const gv_texture_layout_t*)texture->layout)->traits >> GV_TRAIT_SIZE & 7);
}

galvan_status_t gv_texel_marks_create(galvan_backend_texture_t* texture) {
  if (texture->parent || texture->row_pitch) return NULL;
  texture->state = gv_allocate(texture->span.length / texel_size(texture));
  return texture->state ? NULL : gv_out_of_memory();
}

void gv_texel_marks_destroy(const galvan_backend_texture_t* texture) { gv_free(texture->state); }

unsigned char* gv_texel_mark(const galvan_backend_texture_t* texture, uintptr_t address) {
  if (texture && texture->parent) texture = texture->parent;
  if (!texture || !texture->state) return NULL;
  uint64_t offset = address - ((const gv_texture_layout_t*)texture->layout)->texels;
  return (unsigned char*)texture->state + offset / texel_size(texture);
}

void gv_texel_marks_copy(const galvan_backend_texel_copy_t* copy, const char* source,
                         const char* target) {
  const unsigned char* from = gv_texel_mark(copy->source.texture, (uintptr_t)source);
  unsigned char* to = gv_texel_mark(copy->target.texture, (uintptr_t)target);
  if (to && from) memcpy(to, from, copy->size.x);
  if (to && !from) memset(to, true, copy->size.x);
}

void gv_texel_describe(gv_text_t* text, const galvan_backend_texture_t* texture,
                       uintptr_t address) {
  const gv_texture_layout_t* layout = texture->layout;
  uint64_t offset = address - layout->texels, slice = offset / layout->slice_pitch;
  offset %= layout->slice_pitch;
  uint32_t level = layout->level_count - 1;
  while ((uint64_t)layout->level_offsets[level] * GV_LEVEL_ALIGNMENT > offset) level--;
  offset -= (uint64_t)layout->level_offsets[level] * GV_LEVEL_ALIGNMENT;
  uint32_t pitch = level ? gv_row_pitch(GV_MAX(layout->width >> level, 1) * texel_size(texture))
                         : layout->row_pitch;
  uint32_t row = (uint32_t)(offset / pitch), height = GV_MAX(layout->height >> level, 1);
  gv_text_format(text, "pixel (%u, %u", (uint32_t)(offset % pitch / texel_size(texture)),
                 row % height);
  if (layout->depth > 1) gv_text_format(text, ", %u", row / height);
  gv_text_char(text, ')');
  if (layout->slice_count > 1) gv_text_format(text, " in slice %u", (uint32_t)slice);
  if (layout->level_count > 1) gv_text_format(text, " of level %u", level);
}
