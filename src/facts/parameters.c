#include "facts/parameters.h"

#include <string.h>

#include "base/memory.h"

static const struct {
  const char* attribute;
  uint32_t size;
} tables[GV_SPACE_COUNT] = {
    [GALVAN_SPACE_DEVICE] = {"buffer", 31},
    [GALVAN_SPACE_CONSTANT] = {"buffer", 31},
    [GALVAN_SPACE_THREADGROUP] = {"threadgroup", 31},
    [GALVAN_SPACE_TEXTURE] = {"texture", GV_MOST_INDICES},
    [GALVAN_SPACE_SAMPLER] = {"sampler", 16},
};

// For colours, and for depths.
static const char* const texture_names[][2] = {
    [GALVAN_TEXTURE_1D] = {"texture1d"},
    [GALVAN_TEXTURE_1D_ARRAY] = {"texture1d_array"},
    [GALVAN_TEXTURE_2D] = {"texture2d", "depth2d"},
    [GALVAN_TEXTURE_2D_ARRAY] = {"texture2d_array", "depth2d_array"},
    [GALVAN_TEXTURE_CUBE] = {"texturecube", "depthcube"},
    [GALVAN_TEXTURE_CUBE_ARRAY] = {"texturecube_array", "depthcube_array"},
    [GALVAN_TEXTURE_3D] = {"texture3d"},
    [GALVAN_TEXTURE_BUFFER] = {"texture_buffer"},
};

const char* galvan_space_attribute(galvan_space_t space) {
  return (unsigned)space < GV_SPACE_COUNT ? tables[space].attribute : NULL;
}

uint32_t gv_index_count(galvan_space_t space) { return tables[space].size; }

bool gv_indices_take(gv_indices_t* indices, galvan_space_t space, uint32_t first, uint32_t count) {
  bool* is_taken = indices->is_taken[gv_table_of(space)];
  if ((uint64_t)first + count > tables[space].size) return false;
  bool were_free = !memchr(is_taken + first, true, count);
  memset(is_taken + first, true, count);
  return were_free;
}

uint32_t gv_indices_find(const gv_indices_t* indices, galvan_space_t space, uint32_t count) {
  const bool* is_taken = indices->is_taken[gv_table_of(space)];
  for (uint32_t first = 0; (uint64_t)first + count <= tables[space].size; first++) {
    if (!memchr(is_taken + first, true, count)) return first;
  }
  return tables[space].size;
}

const char* gv_texture_type_name(galvan_texture_type_t type, bool is_depth) {
  return (unsigned)type < GV_COUNT(texture_names) ? texture_names[type][is_depth] : NULL;
}

const char* galvan_texture_type_name(galvan_texture_type_t type) {
  return gv_texture_type_name(type, false);
}

galvan_texture_type_t gv_texture_type_named(const char* name, bool* out_is_depth) {
  *out_is_depth = name[0] == 'd';
  for (size_t type = 0; type < GV_COUNT(texture_names); type++) {
    const char* known = texture_names[type][*out_is_depth];
    if (known && strcmp(known, name) == 0) return (galvan_texture_type_t)type;
  }
  return GALVAN_TEXTURE_NONE;
}
