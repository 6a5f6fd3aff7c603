// Types from Metal's reflection. Metal gives offsets and strides, but no names for structs, no
// sizes for members, and the same code for a packed vector as for a plain one. So each type is
// built to fit the room that its container leaves it.
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "drivers/metal/reflection.h"
#include "drivers/metal/texture.h"
#include "facts/parameters.h"

// Each scalar's MTLDataType is followed by those of its vectors of 2, 3 and 4. Matrices run from
// 2x2, 2x3 and 2x4 to 4x4.
static const struct {
  uint64_t vectors;
  uint64_t matrices;
} data_types[] = {
    [GALVAN_SCALAR_BOOL] = {GV_MTLDataTypeBool},
    [GALVAN_SCALAR_INT8] = {GV_MTLDataTypeChar},
    [GALVAN_SCALAR_UINT8] = {GV_MTLDataTypeUChar},
    [GALVAN_SCALAR_INT16] = {GV_MTLDataTypeShort},
    [GALVAN_SCALAR_UINT16] = {GV_MTLDataTypeUShort},
    [GALVAN_SCALAR_INT32] = {GV_MTLDataTypeInt},
    [GALVAN_SCALAR_UINT32] = {GV_MTLDataTypeUInt},
    [GALVAN_SCALAR_INT64] = {GV_MTLDataTypeLong},
    [GALVAN_SCALAR_UINT64] = {GV_MTLDataTypeULong},
    [GALVAN_SCALAR_FLOAT16] = {GV_MTLDataTypeHalf, GV_MTLDataTypeHalf2x2},
    [GALVAN_SCALAR_BFLOAT16] = {GV_MTLDataTypeBFloat},
    [GALVAN_SCALAR_FLOAT32] = {GV_MTLDataTypeFloat, GV_MTLDataTypeFloat2x2},
};

uint64_t gv_metal_data_type(galvan_scalar_t scalar, uint32_t count) {
  return data_types[scalar].vectors + count - 1;
}

bool gv_metal_vector_of(uint64_t data_type, galvan_scalar_t* out_scalar, uint32_t* out_count) {
  for (size_t scalar = GALVAN_SCALAR_BOOL; scalar < GV_COUNT(data_types); ++scalar) {
    uint64_t place = data_type - data_types[scalar].vectors;
    if (place >= 4) continue;
    *out_scalar = (galvan_scalar_t)scalar;
    *out_count = (uint32_t)place + 1;
    return true;
  }
  return false;
}

// A type as Metal describes it, and where it must fit.
typedef struct description_t {
  uint64_t data_type;
  gv_id_t structure;   // Its MTLStructType, if it is a struct,
  gv_id_t array;       // or its MTLArrayType.
  uint64_t room;       // The most bytes that it can take.
  bool fills_room;     // It takes all of them.
  uint64_t alignment;  // The most that its place allows.
} description_t;

static const galvan_type_t* build_type(gv_arena_t* arena, description_t description);

static const galvan_type_t* keep(gv_arena_t* arena, galvan_type_t type) {
  galvan_type_t* copy = gv_arena_allocate(arena, sizeof *copy);
  if (!copy || !(type.name = gv_arena_string(arena, type.name))) return NULL;
  *copy = type;
  return copy;
}

// The alignment of a place `offset` bytes after one that is aligned to `alignment`.
static uint64_t alignment_at(uint64_t alignment, uint64_t offset) {
  uint64_t both = alignment | offset;
  return both & -both;
}

const galvan_type_t* gv_metal_opaque_type(gv_arena_t* arena, uint64_t size, uint64_t alignment) {
  return keep(arena, (galvan_type_t){.name = size ? "opaque" : "void",
                                     .size = size,
                                     .alignment = (uint32_t)GV_MAX(alignment, 1)});
}

const galvan_type_t* gv_metal_resource_type(gv_arena_t* arena, gv_id_t binding) {
  if (!binding)
    return keep(arena, (galvan_type_t){GALVAN_TYPE_SAMPLER, GALVAN_SCALAR_NONE, "sampler", 8, 8});
  char name[64];
  uint64_t access = gv_send_binding_access(binding);
  galvan_type_t type = {
      GALVAN_TYPE_TEXTURE,
      GALVAN_SCALAR_NONE,
      name,
      8,
      8,
      .texture_type = gv_metal_texture_type(gv_send_binding_texture_type(binding)),
      .is_depth = gv_send_binding_is_depth(binding),
      .is_read = access != GV_MTLBindingAccessWriteOnly,
      .is_written = access != GV_MTLBindingAccessReadOnly};
  bool is_known =
      gv_metal_vector_of(gv_send_binding_data_type(binding), &type.scalar, &(uint32_t){0});
  const char* base = gv_texture_type_name(type.texture_type, type.is_depth);
  snprintf(name, sizeof name, "%s<%s%s>", base ? base : "texture",
           is_known ? galvan_scalar_name(type.scalar) : "?",
           !type.is_written ? ""
           : type.is_read   ? ", access::read_write"
                            : ", access::write");
  return keep(arena, type);
}

static const galvan_type_t* build_vector(gv_arena_t* arena, galvan_scalar_t scalar, uint32_t count,
                                         uint64_t room, uint64_t alignment) {
  uint32_t width = (uint32_t)galvan_scalar_size(scalar);
  const galvan_type_t* element = keep(
      arena,
      (galvan_type_t){GALVAN_TYPE_SCALAR, scalar, galvan_scalar_name(scalar), width, width, 1});
  if (!element || count == 1) return element;
  uint32_t size = width * (count == 3 ? 4 : count);
  bool is_packed = room < size || alignment < size;
  char name[32];
  snprintf(name, sizeof name, "%s%s%u", is_packed ? "packed_" : "", element->name, count);
  return keep(arena,
              (galvan_type_t){GALVAN_TYPE_VECTOR, scalar, name, is_packed ? width * count : size,
                              is_packed ? width : size, count, element});
}

static const galvan_type_t* build_matrix(gv_arena_t* arena, galvan_scalar_t scalar,
                                         uint32_t place) {
  uint32_t columns = 2 + place / 3, rows = 2 + place % 3;
  const galvan_type_t* column = build_vector(arena, scalar, rows, UINT64_MAX, UINT64_MAX);
  if (!column) return NULL;
  char name[32];
  snprintf(name, sizeof name, "%s%ux%u", galvan_scalar_name(scalar), columns, rows);
  return keep(arena, (galvan_type_t){GALVAN_TYPE_MATRIX, scalar, name, columns * column->size,
                                     column->alignment, columns, column});
}

static const galvan_type_t* build_array(gv_arena_t* arena, description_t description) {
  gv_id_t array = description.array;
  uint64_t stride = gv_send_array_stride(array), count = gv_send_array_length(array);
  const galvan_type_t* element =
      build_type(arena, (description_t){gv_send_element_type(array), gv_send_element_struct(array),
                                        gv_send_element_array(array), stride, true,
                                        alignment_at(description.alignment, stride)});
  if (!element) return NULL;
  char name[96];
  int base = (int)strcspn(element->name, "[");
  snprintf(name, sizeof name, "%.*s[%u]%s", base, element->name, (uint32_t)count,
           element->name + base);
  return keep(arena, (galvan_type_t){GALVAN_TYPE_ARRAY, GALVAN_SCALAR_NONE, name, stride * count,
                                     element->alignment, (uint32_t)count, element});
}

static const galvan_member_t* build_member(gv_arena_t* arena, gv_id_t members, size_t index,
                                           description_t container) {
  gv_id_t source = gv_send_object_at(members, index);
  galvan_member_t* member = gv_arena_allocate(arena, sizeof *member);
  if (!member) return NULL;
  member->offset = gv_send_member_offset(source);
  uint64_t end = index + 1 < gv_send_count(members)
                     ? gv_send_member_offset(gv_send_object_at(members, index + 1))
                     : container.room;
  if (end <= member->offset) end = GV_MAX(container.room, member->offset);  // In a union.
  member->name = gv_arena_string(arena, gv_objc_text(gv_send_member_name(source)));
  member->type =
      build_type(arena, (description_t){gv_send_member_type(source), gv_send_member_struct(source),
                                        gv_send_member_array(source), end - member->offset, false,
                                        alignment_at(container.alignment, member->offset)});
  return member->name && member->type ? member : NULL;
}

// Metal's library makes atomics and `array` from structs of one member.
static bool is_wrapper(const galvan_member_t* const* members, size_t count) {
  return count == 1 &&
         (strcmp(members[0]->name, "__s") == 0 || strcmp(members[0]->name, "__elems") == 0);
}

static const galvan_type_t* build_struct(gv_arena_t* arena, description_t description) {
  gv_id_t sources = gv_send_members(description.structure);
  size_t count = gv_send_count(sources);
  const galvan_member_t** members = gv_arena_allocate_array(arena, count + 1, sizeof(void*));
  if (!members) return NULL;
  galvan_type_t type = {.kind = GALVAN_TYPE_STRUCT,
                        .name = "struct",
                        .alignment = 1,
                        .count = (uint32_t)count,
                        .members = members};
  for (size_t i = 0; i < count; ++i) {
    if (!(members[i] = build_member(arena, sources, i, description))) return NULL;
    type.alignment = GV_MAX(type.alignment, members[i]->type->alignment);
    type.size = GV_MAX(type.size, members[i]->offset + members[i]->type->size);
  }
  if (is_wrapper(members, count)) return members[0]->type;
  type.size = description.fills_room
                  ? description.room
                  : GV_MIN(gv_align_up(type.size, type.alignment), description.room);
  return keep(arena, type);
}

static const galvan_type_t* build_type(gv_arena_t* arena, description_t description) {
  uint64_t data_type = description.data_type;
  galvan_scalar_t scalar;
  uint32_t count;
  if (gv_metal_vector_of(data_type, &scalar, &count)) {
    return build_vector(arena, scalar, count, description.room, description.alignment);
  }
  for (size_t i = 0; i < GV_COUNT(data_types); ++i) {
    if (!data_types[i].matrices || data_type - data_types[i].matrices >= 9) continue;
    return build_matrix(arena, (galvan_scalar_t)i, (uint32_t)(data_type - data_types[i].matrices));
  }
  if (data_type == GV_MTLDataTypeStruct && description.structure) {
    return build_struct(arena, description);
  }
  if (data_type == GV_MTLDataTypeArray && description.array) return build_array(arena, description);
  if (data_type == GV_MTLDataTypeSampler) return gv_metal_resource_type(arena, NULL);
  if (data_type == GV_MTLDataTypeTexture) {
    return keep(arena, (galvan_type_t){GALVAN_TYPE_TEXTURE, GALVAN_SCALAR_NONE, "texture", 8, 8});
  }
  if (data_type == GV_MTLDataTypePointer) {
    return keep(arena, (galvan_type_t){GALVAN_TYPE_POINTER, GALVAN_SCALAR_NONE, "pointer", 8, 8});
  }
  return gv_metal_opaque_type(arena, description.room, 1);
}

const galvan_type_t* gv_metal_buffer_type(gv_arena_t* arena, gv_id_t binding) {
  uint64_t alignment = GV_MAX(gv_send_buffer_alignment(binding), 1);
  description_t description = {gv_send_buffer_data_type(binding),
                               gv_send_buffer_struct(binding),
                               gv_send_pointee_array(gv_send_buffer_pointer(binding)),
                               gv_send_buffer_data_size(binding),
                               true,
                               alignment};
  const galvan_type_t* type = build_type(arena, description);
  if (!type || type->alignment >= alignment) return type;
  galvan_type_t aligned = *type;
  aligned.alignment = (uint32_t)alignment;
  return keep(arena, aligned);
}
