// Reads the records that msl/layout_record.h describes. A binary can come from a damaged file, so
// every count and position is checked.
#include "msl/layout.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "msl/layout_record.h"

enum { WORD = 8, MAGIC_SIZE = 2 * WORD, TYPE_SIZE = 6 * WORD, MAX_DEPTH = 256, SIMD_WIDTH = 32 };

typedef struct span_t {
  const unsigned char* data;
  size_t size;
} span_t;

typedef struct reader_t {
  gv_arena_t* arena;
  const char** strings;
  size_t string_count;
  galvan_features_t features;  // That the parameters' types need.
  bool is_malformed;
  bool lacks_memory;
} reader_t;

static bool is_broken(const reader_t* reader) {
  return reader->is_malformed || reader->lacks_memory;
}

static span_t take(reader_t* reader, span_t* span, uint64_t size) {
  if (size > span->size) {
    reader->is_malformed = true;
    size = 0;
  }
  span_t taken = {span->data, size};
  *span = (span_t){span->data + size, span->size - size};
  return taken;
}

static uint64_t read_word(reader_t* reader, span_t* span, uint64_t greatest) {
  uint64_t word = 0;
  span_t bytes = take(reader, span, WORD);
  memcpy(&word, bytes.data, bytes.size);
  reader->is_malformed |= word > greatest;
  return word > greatest ? 0 : word;
}

static uint32_t read_number(reader_t* reader, span_t* span) {
  return (uint32_t)read_word(reader, span, UINT32_MAX);
}

static const char* string_at(reader_t* reader, uint64_t number) {
  reader->is_malformed |= number >= reader->string_count;
  return number < reader->string_count ? reader->strings[number] : "";
}

static const char* read_string(reader_t* reader, span_t* span) {
  return string_at(reader, read_number(reader, span));
}

static void* allocate(reader_t* reader, size_t count, size_t size) {
  void* memory = gv_arena_allocate_array(reader->arena, count + 1, size);
  reader->lacks_memory |= !memory;
  return memory;
}

// The rest of the binary after the next record's magic, or no data.
static span_t find_record(span_t binary, uint64_t kind) {
  const uint64_t magic[] = {GV_LAYOUT_MAGIC, kind};
  const unsigned char* found =
      binary.size ? memmem(binary.data, binary.size, magic, MAGIC_SIZE) : NULL;
  if (!found) return (span_t){NULL, 0};
  return (span_t){found + MAGIC_SIZE, binary.size - (size_t)(found - binary.data) - MAGIC_SIZE};
}

static void read_strings(reader_t* reader, span_t text) {
  size_t count = 0;
  for (size_t i = 0; i < text.size; i++) count += text.data[i] == '\0';
  const char* copy = gv_arena_copy(reader->arena, text.data, text.size);
  reader->strings = allocate(reader, count, sizeof(char*));
  reader->lacks_memory |= !copy;
  for (; !reader->lacks_memory && reader->string_count < count; copy += strlen(copy) + 1) {
    reader->strings[reader->string_count++] = copy;
  }
}

static const char* name_type(reader_t* reader, const galvan_type_t* type, uint64_t name) {
  char text[256];
  const char* scalar = galvan_scalar_name(type->scalar);
  reader->is_malformed |=
      !scalar && type->kind >= GALVAN_TYPE_SCALAR && type->kind <= GALVAN_TYPE_MATRIX;
  if (is_broken(reader)) return "";
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR:
      snprintf(text, sizeof(text), "%s%s", name == GV_LAYOUT_ATOMIC ? "atomic_" : "", scalar);
      break;
    case GALVAN_TYPE_VECTOR:
      snprintf(text, sizeof(text), "%s%s%u", name == GV_LAYOUT_PACKED ? "packed_" : "", scalar,
               type->count);
      break;
    case GALVAN_TYPE_MATRIX:
      snprintf(text, sizeof(text), "%s%ux%u", scalar, type->count, type->element->count);
      break;
    case GALVAN_TYPE_ARRAY: {
      const char* element = type->element->name;
      int length = (int)strcspn(element, "[");
      snprintf(text, sizeof(text), "%.*s[%u]%s", length, element, type->count, element + length);
      break;
    }
    case GALVAN_TYPE_POINTER:
      snprintf(text, sizeof(text), "%s%s*", name ? "const " : "", scalar ? scalar : "void");
      break;
    default: return name < UINT32_MAX ? string_at(reader, name) : type->size ? "opaque" : "void";
  }
  const char* copy = gv_arena_string(reader->arena, text);
  reader->lacks_memory |= !copy;
  return copy;
}

static const galvan_type_t* read_type(reader_t* reader, span_t* span, int depth);

static void read_members(reader_t* reader, span_t* span, galvan_type_t* type, int depth) {
  reader->is_malformed |= type->count > span->size / TYPE_SIZE;
  if (is_broken(reader)) return;
  const galvan_member_t** members = allocate(reader, type->count, sizeof(void*));
  galvan_member_t* storage = allocate(reader, type->count, sizeof(*storage));
  type->members = members;
  for (uint32_t i = 0; i < type->count && !is_broken(reader); i++) {
    galvan_member_t* member = &storage[i];
    members[i] = member;
    member->name = read_string(reader, span);
    member->offset = read_word(reader, span, type->size);
    member->type = read_type(reader, span, depth + 1);
    reader->is_malformed |= member->type && member->type->size > type->size - member->offset;
  }
}

static bool has_consistent_size(const galvan_type_t* type) {
  if (type->alignment == 0 || (type->alignment & (type->alignment - 1))) return false;
  if (type->kind == GALVAN_TYPE_SCALAR) return type->size == galvan_scalar_size(type->scalar);
  if (type->kind == GALVAN_TYPE_POINTER) return type->size == WORD;
  return !type->element || !type->count || type->element->size <= type->size / type->count;
}

static void note_features(reader_t* reader, const galvan_type_t* type, uint64_t name) {
  if (type->kind == GALVAN_TYPE_POINTER) reader->features |= GALVAN_FEATURE_DEVICE_ADDRESSES;
  if (type->kind != GALVAN_TYPE_SCALAR || name != GV_LAYOUT_ATOMIC) return;
  if (type->scalar == GALVAN_SCALAR_FLOAT32) reader->features |= GALVAN_FEATURE_FLOAT_ATOMICS;
  if (type->size == WORD) reader->features |= GALVAN_FEATURE_INT64_ATOMICS;
}

// NULL only if the reader is broken.
static const galvan_type_t* read_type(reader_t* reader, span_t* span, int depth) {
  reader->is_malformed |= depth > MAX_DEPTH;
  galvan_type_t* type = is_broken(reader) ? NULL : allocate(reader, 0, sizeof(*type));
  if (!type) return NULL;
  type->kind = (galvan_type_kind_t)read_word(reader, span, GALVAN_TYPE_POINTER);
  type->scalar = (galvan_scalar_t)read_word(reader, span, GALVAN_SCALAR_FLOAT32);
  uint64_t name = read_number(reader, span);
  type->size = read_word(reader, span, UINT64_MAX);
  type->alignment = read_number(reader, span);
  type->count = read_number(reader, span);
  if (type->kind == GALVAN_TYPE_STRUCT) {
    read_members(reader, span, type, depth);
  } else if (type->kind >= GALVAN_TYPE_VECTOR && type->kind <= GALVAN_TYPE_ARRAY) {
    type->element = read_type(reader, span, depth + 1);
    if (!type->element) return NULL;
  }
  type->name = name_type(reader, type, name);
  reader->is_malformed |= !has_consistent_size(type);
  note_features(reader, type, name);
  return is_broken(reader) ? NULL : type;
}

// Keeps the variables that have records. One that two instances of a template share takes the room
// of the larger.
static void read_variables(reader_t* reader, span_t binary, span_t* facts, size_t count,
                           gv_layout_t* layout) {
  gv_threadgroup_variable_t* variables = allocate(reader, count, sizeof(*variables));
  if (!variables) return;
  for (uint32_t i = 0; i < count; i++) {
    variables[i] = (gv_threadgroup_variable_t){read_string(reader, facts), i};
  }
  while (count && (binary = find_record(binary, GV_LAYOUT_VARIABLE)).data) {
    gv_threadgroup_variable_t* variable = &variables[read_word(reader, &binary, count - 1)];
    uint64_t size = read_word(reader, &binary, UINT64_MAX);
    uint32_t alignment = read_number(reader, &binary);
    reader->is_malformed |= alignment == 0 || (alignment & (alignment - 1));
    variable->size = (uint32_t)GV_MAX(variable->size, GV_MIN(size, UINT32_MAX));
    variable->alignment = GV_MAX(variable->alignment, alignment);
  }
  uint64_t total = 0;
  layout->variables = variables;
  for (size_t i = 0; i < count; i++) {
    if (variables[i].alignment == 0) continue;
    total = gv_align_up(total, variables[i].alignment) + variables[i].size;
    variables[layout->variable_count++] = variables[i];
  }
  layout->info.static_threadgroup_memory = (uint32_t)GV_MIN(total, UINT32_MAX);
}

static void read_constants(reader_t* reader, span_t* facts, galvan_kernel_info_t* info) {
  const galvan_constant_info_t** constants = allocate(reader, info->constant_count, sizeof(void*));
  galvan_constant_info_t* storage = allocate(reader, info->constant_count, sizeof(*storage));
  info->constants = constants;
  for (uint32_t i = 0; i < info->constant_count && !is_broken(reader); i++) {
    constants[i] = &storage[i];
    storage[i].name = read_string(reader, facts);
    storage[i].index = read_number(reader, facts);
    storage[i].scalar = (galvan_scalar_t)read_word(reader, facts, GALVAN_SCALAR_FLOAT32);
    storage[i].count = (uint32_t)read_word(reader, facts, 4);
    storage[i].is_optional = read_word(reader, facts, 1);
    reader->is_malformed |= storage[i].scalar == GALVAN_SCALAR_NONE || storage[i].count == 0;
  }
}

static void read_parameters(reader_t* reader, span_t* facts, span_t types,
                            galvan_kernel_info_t* info) {
  const galvan_parameter_t** parameters = allocate(reader, info->parameter_count, sizeof(void*));
  galvan_parameter_t* storage = allocate(reader, info->parameter_count, sizeof(*storage));
  info->parameters = parameters;
  take(reader, &types, WORD);
  for (uint32_t i = 0; i < info->parameter_count && !is_broken(reader); i++) {
    galvan_parameter_t* parameter = &storage[i];
    parameters[i] = parameter;
    parameter->name = read_string(reader, facts);
    parameter->declared_type = read_string(reader, facts);
    parameter->space = (galvan_space_t)read_word(reader, facts, GALVAN_SPACE_THREADGROUP);
    parameter->index = (uint32_t)read_word(reader, facts, 30);
    parameter->is_reference = read_word(reader, facts, 1);
    parameter->is_const = read_word(reader, facts, 1);
    parameter->is_conditional = read_word(reader, facts, 1);
    parameter->is_absent = read_word(reader, facts, 1);
    parameter->type = read_type(reader, &types, 0);
  }
}

static void read_kernel(reader_t* reader, span_t binary, span_t record, gv_layout_t* layout) {
  uint64_t sizes[3];
  for (size_t i = 0; i < GV_COUNT(sizes); i++) sizes[i] = read_word(reader, &record, UINT64_MAX);
  span_t facts = take(reader, &record, sizes[0]);
  span_t types = take(reader, &record, sizes[1]);
  read_strings(reader, take(reader, &record, sizes[2]));

  galvan_kernel_info_t* info = &layout->info;
  info->name = read_string(reader, &facts);
  info->file = read_string(reader, &facts);
  info->line = read_number(reader, &facts);
  layout->uses = read_number(reader, &facts);
  info->features = read_word(reader, &facts, UINT64_MAX);
  info->max_threads_per_threadgroup = read_number(reader, &facts);
  info->required_group_size.x = read_number(reader, &facts);
  info->required_group_size.y = read_number(reader, &facts);
  info->required_group_size.z = read_number(reader, &facts);
  info->simd_width = SIMD_WIDTH;
  size_t variable_count = read_word(reader, &facts, facts.size / WORD);
  info->constant_count = (uint32_t)read_word(reader, &facts, facts.size / WORD);
  info->parameter_count = (uint32_t)read_word(reader, &facts, facts.size / WORD);
  read_variables(reader, binary, &facts, variable_count, layout);
  read_constants(reader, &facts, info);
  read_parameters(reader, &facts, types, info);
  info->features |= reader->features;
}

galvan_status_t gv_layout_read(gv_arena_t* arena, const void* binary, size_t size,
                               gv_layout_t* out_layout) {
  *out_layout = (gv_layout_t){0};
  span_t whole = {binary, size};
  span_t record = find_record(whole, GV_LAYOUT_KERNEL);
  if (!record.data) {
    return galvan_status_create(GALVAN_DATA_LOSS, "the kernel's binary has no layout record");
  }
  reader_t reader = {arena};
  read_kernel(&reader, whole, record, out_layout);
  if (reader.lacks_memory) return gv_out_of_memory();
  if (reader.is_malformed) {
    return galvan_status_create(GALVAN_DATA_LOSS, "the kernel's layout record is malformed");
  }
  return NULL;
}
