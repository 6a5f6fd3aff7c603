// A binary is the magic, a list of types, the kernel's reflection and the code. Each type is
// written once, after those that it holds, and is then known by its place in the list, from 1. So
// the size is linear in the source, however deeply its structs share their members.
#include "library/formats/binary.h"

#include <string.h>

#include "base/map.h"
#include "base/memory.h"
#include "facts/parameters.h"

#define MAGIC "\x89GVKERN\n"
enum { MAGIC_SIZE = 8 };

// Writing -----------------------------------------------------------------------------------------

typedef struct types_t {
  gv_text_t text;
  gv_arena_t arena;
  gv_map_t written;  // From a type's address to its written_t.
} types_t;

typedef struct written_t {
  const galvan_type_t* type;
  size_t number;
} written_t;

static void write_type(types_t* types, const galvan_type_t* type);

// Writes the type if it is new. No type is 0.
static size_t number_type(types_t* types, const galvan_type_t* type) {
  if (!type || types->text.failed) return 0;
  written_t* written = gv_map_get(&types->written, &type, sizeof(void*));
  if (written) return written->number;
  write_type(types, type);
  written = gv_arena_allocate(&types->arena, sizeof *written);
  if (written) *written = (written_t){type, types->written.count + 1};
  types->text.failed |=
      !written || !gv_map_put(&types->written, &written->type, sizeof(void*), written);
  return types->written.count;
}

static void write_type(types_t* types, const galvan_type_t* type) {
  uint32_t member_count = type->kind == GALVAN_TYPE_STRUCT ? type->count : 0;
  size_t element = number_type(types, type->element);
  for (uint32_t i = 0; i < member_count; i++) number_type(types, type->members[i]->type);
  gv_text_t* out = &types->text;
  gv_write_number(out, type->kind);
  gv_write_number(out, type->scalar);
  gv_write_string(out, type->name);
  gv_write_number(out, type->size);
  gv_write_number(out, type->alignment);
  gv_write_number(out, element);
  if (type->kind == GALVAN_TYPE_TEXTURE) {
    gv_write_number(out, type->texture_type);
    gv_write_number(out, type->is_depth);
    gv_write_number(out, type->is_read);
    gv_write_number(out, type->is_written);
  }
  gv_write_number(out, type->count);
  for (uint32_t i = 0; i < member_count; i++) {
    const galvan_member_t* member = type->members[i];
    gv_write_string(out, member->name);
    gv_write_number(out, member->offset);
    gv_write_number(out, member->id);
    gv_write_number(out, number_type(types, member->type));
  }
}

void gv_write_constant_info(gv_text_t* out, const galvan_constant_info_t* constant) {
  gv_write_string(out, constant->name);
  gv_write_number(out, constant->index);
  gv_write_number(out, constant->scalar);
  gv_write_number(out, constant->count);
  gv_write_number(out, constant->is_optional);
}

static void write_parameter(gv_text_t* out, types_t* types, const galvan_parameter_t* parameter) {
  gv_write_string(out, parameter->name);
  gv_write_string(out, parameter->declared_type);
  gv_write_number(out, number_type(types, parameter->type));
  gv_write_number(out, parameter->space);
  gv_write_number(out, parameter->index);
  gv_write_number(out, parameter->is_reference);
  gv_write_number(out, parameter->is_const);
  gv_write_number(out, parameter->is_conditional);
  gv_write_number(out, parameter->is_absent);
  gv_write_number(out, parameter->is_unused);
}

static void write_info(gv_text_t* out, types_t* types, const galvan_kernel_info_t* info) {
  gv_write_string(out, info->name);
  gv_write_string(out, info->file);
  gv_write_number(out, info->line);
  gv_write_number(out, info->max_threads_per_threadgroup);
  gv_write_number(out, info->static_threadgroup_memory);
  gv_write_number(out, info->simd_width);
  gv_write_number(out, info->required_group_size.x);
  gv_write_number(out, info->required_group_size.y);
  gv_write_number(out, info->required_group_size.z);
  gv_write_number(out, info->features);
  gv_write_number(out, info->constant_count);
  for (uint32_t i = 0; i < info->constant_count; i++) {
    gv_write_constant_info(out, info->constants[i]);
  }
  gv_write_number(out, info->parameter_count);
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    write_parameter(out, types, info->parameters[i]);
  }
}

galvan_status_t gv_binary_write(const gv_compiled_t* compiled, galvan_blob_t* out_binary) {
  types_t types = {0};
  for (uint32_t i = 0; i < compiled->info.parameter_count; i++) {
    number_type(&types, compiled->info.parameters[i]->type);
  }
  gv_text_t out = {0};
  gv_text_append(&out, MAGIC, MAGIC_SIZE);
  gv_write_number(&out, types.written.count);
  gv_text_append(&out, gv_text_get(&types.text), types.text.size);
  write_info(&out, &types, &compiled->info);
  gv_write_bytes(&out, compiled->code, compiled->code_size);
  out.failed |= types.text.failed;
  gv_text_free(&types.text);
  gv_map_free(&types.written);
  gv_arena_free(&types.arena);
  return gv_text_finish(&out, out_binary);
}

// Reading -----------------------------------------------------------------------------------------

// Those that have been read so far.
typedef struct known_t {
  const galvan_type_t* items;
  size_t count;
} known_t;

static uint32_t read_small(gv_reader_t* reader) {
  return (uint32_t)gv_read_number(reader, UINT32_MAX);
}

static const galvan_type_t* read_known(gv_reader_t* reader, known_t known, bool is_needed) {
  size_t number = gv_read_number(reader, known.count);
  reader->is_malformed |= is_needed && number == 0;
  return number ? &known.items[number - 1] : NULL;
}

static void read_members(gv_reader_t* reader, known_t known, galvan_type_t* type) {
  size_t count;
  galvan_member_t* storage = gv_read_list(reader, &count, sizeof *storage);
  const galvan_member_t** members = gv_reader_allocate(reader, &count, sizeof(void*));
  for (size_t i = 0; i < count; i++) {
    galvan_member_t* member = &storage[i];
    members[i] = member;
    member->name = gv_read_string(reader);
    member->offset = gv_read_number(reader, type->size);
    member->id = (uint32_t)gv_read_number(reader, UINT32_MAX);
    member->type = read_known(reader, known, true);
    reader->is_malformed |= member->type && member->type->size > type->size - member->offset;
  }
  type->members = members;
  type->count = (uint32_t)count;
}

static void read_type(gv_reader_t* reader, known_t known, galvan_type_t* type) {
  type->kind = (galvan_type_kind_t)gv_read_number(reader, GALVAN_TYPE_SAMPLER);
  type->scalar = (galvan_scalar_t)gv_read_number(reader, GALVAN_SCALAR_FLOAT32);
  type->name = gv_read_string(reader);
  type->size = gv_read_number(reader, UINT64_MAX);
  type->alignment = read_small(reader);
  bool has_elements = type->kind >= GALVAN_TYPE_VECTOR && type->kind <= GALVAN_TYPE_ARRAY;
  type->element = read_known(reader, known, has_elements);
  if (type->kind == GALVAN_TYPE_TEXTURE) {
    type->texture_type = (galvan_texture_type_t)gv_read_number(reader, GALVAN_TEXTURE_BUFFER);
    type->is_depth = gv_read_number(reader, 1);
    type->is_read = gv_read_number(reader, 1);
    type->is_written = gv_read_number(reader, 1);
  }
  if (type->kind == GALVAN_TYPE_STRUCT) {
    read_members(reader, known, type);
    return;
  }
  type->count = read_small(reader);
  if (has_elements && type->element && type->count) {
    reader->is_malformed |= type->element->size > type->size / type->count;
  }
}

const galvan_constant_info_t* gv_read_constant_info(gv_reader_t* reader) {
  galvan_constant_info_t* constant = gv_reader_allocate(reader, &(size_t){1}, sizeof *constant);
  if (!constant) return NULL;
  constant->name = gv_read_string(reader);
  constant->index = read_small(reader);
  constant->scalar = (galvan_scalar_t)gv_read_number(reader, GALVAN_SCALAR_FLOAT32);
  constant->count = (uint32_t)gv_read_number(reader, 4);
  constant->is_optional = gv_read_number(reader, 1);
  reader->is_malformed |= constant->scalar == GALVAN_SCALAR_NONE || constant->count == 0;
  return constant;
}

static const galvan_parameter_t* read_parameter(gv_reader_t* reader, known_t known) {
  galvan_parameter_t* parameter = gv_reader_allocate(reader, &(size_t){1}, sizeof *parameter);
  if (!parameter) return NULL;
  parameter->name = gv_read_string(reader);
  parameter->declared_type = gv_read_string(reader);
  parameter->type = read_known(reader, known, true);
  parameter->space = (galvan_space_t)gv_read_number(reader, GALVAN_SPACE_SAMPLER);
  parameter->index = (uint32_t)gv_read_number(reader, gv_index_count(parameter->space) - 1);
  parameter->is_reference = gv_read_number(reader, 1);
  parameter->is_const = gv_read_number(reader, 1);
  parameter->is_conditional = gv_read_number(reader, 1);
  parameter->is_absent = gv_read_number(reader, 1);
  parameter->is_unused = gv_read_number(reader, 1);
  return parameter;
}

static void read_info(gv_reader_t* reader, known_t known, galvan_kernel_info_t* info) {
  info->name = gv_read_string(reader);
  info->file = gv_read_string(reader);
  if (!*info->file) info->file = NULL;
  info->line = read_small(reader);
  info->max_threads_per_threadgroup = read_small(reader);
  info->static_threadgroup_memory = read_small(reader);
  info->simd_width = read_small(reader);
  info->required_group_size.x = read_small(reader);
  info->required_group_size.y = read_small(reader);
  info->required_group_size.z = read_small(reader);
  info->features = gv_read_number(reader, UINT64_MAX);

  size_t count;
  const galvan_constant_info_t** constants = gv_read_list(reader, &count, sizeof(void*));
  for (size_t i = 0; i < count; i++) constants[i] = gv_read_constant_info(reader);
  info->constants = constants;
  info->constant_count = (uint32_t)count;

  const galvan_parameter_t** parameters = gv_read_list(reader, &count, sizeof(void*));
  for (size_t i = 0; i < count; i++) parameters[i] = read_parameter(reader, known);
  info->parameters = parameters;
  info->parameter_count = (uint32_t)count;
}

galvan_status_t gv_binary_read(gv_arena_t* arena, const char* data, size_t size,
                               gv_compiled_t* out_compiled) {
  *out_compiled = (gv_compiled_t){0};
  if (size < MAGIC_SIZE || memcmp(data, MAGIC, MAGIC_SIZE) != 0) {
    return galvan_status_create(GALVAN_DATA_LOSS, "the kernel's binary is not one of Galvan's");
  }
  gv_reader_t reader = {arena, data + MAGIC_SIZE, size - MAGIC_SIZE};
  size_t count;
  galvan_type_t* types = gv_read_list(&reader, &count, sizeof *types);
  for (size_t i = 0; i < count; i++) read_type(&reader, (known_t){types, i}, &types[i]);
  read_info(&reader, (known_t){types, count}, &out_compiled->info);
  out_compiled->code = gv_read_view(&reader, &out_compiled->code_size);
  return gv_reader_finish(&reader, "the kernel's binary");
}
