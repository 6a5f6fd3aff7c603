// One pass over the instructions. A module declares names and decorations first, and each type or
// constant before its uses, so nothing here recurses. What is malformed reads as zeros, and is left
// for the validator to refuse.
#include "spirv/module.h"

#include <string.h>

#include "base/map.h"
#include "base/memory.h"

enum { MAGIC = 0x07230203 };
enum { HEADER_WORDS = 5 };
#define SIZE_CAP ((uint64_t)1 << 31)  // Keeps products from wrapping.

// clang-format off
enum {
  OP_NAME = 5, OP_MEMBER_NAME = 6, OP_EXTENSION = 10, OP_ENTRY_POINT = 15, OP_EXECUTION_MODE = 16,
  OP_CAPABILITY = 17, OP_TYPE_BOOL = 20, OP_TYPE_INT = 21, OP_TYPE_FLOAT = 22, OP_TYPE_VECTOR = 23,
  OP_TYPE_MATRIX = 24, OP_TYPE_IMAGE = 25, OP_TYPE_SAMPLER = 26, OP_TYPE_SAMPLED_IMAGE = 27,
  OP_TYPE_ARRAY = 28, OP_TYPE_RUNTIME_ARRAY = 29, OP_TYPE_STRUCT = 30, OP_TYPE_POINTER = 32,
  OP_CONSTANT = 43, OP_CONSTANT_COMPOSITE = 44, OP_SPEC_CONSTANT_TRUE = 48,
  OP_SPEC_CONSTANT_FALSE = 49, OP_SPEC_CONSTANT = 50, OP_SPEC_CONSTANT_COMPOSITE = 51,
  OP_VARIABLE = 59, OP_IMAGE_TEXEL_POINTER = 60, OP_DECORATE = 71,
  OP_DECORATION_GROUP = 73, OP_EXECUTION_MODE_ID = 331,
};
enum { DECORATION_SPEC_ID = 1, DECORATION_BUILT_IN = 11, DECORATION_BINDING = 33, DECORATION_SET = 34 };
enum {
  STORAGE_UNIFORM_CONSTANT = 0, STORAGE_UNIFORM = 2, STORAGE_WORKGROUP = 4,
  STORAGE_PUSH_CONSTANT = 9, STORAGE_BUFFER = 12,
};
enum { DIMENSION_BUFFER = 5 };
enum { BUILT_IN_WORKGROUP_SIZE = 25, MODE_LOCAL_SIZE = 17, MODE_LOCAL_SIZE_ID = 38, MODEL_COMPUTE = 5 };
// clang-format on

typedef struct instruction_t {
  const uint32_t* words;  // The opcode, then the operands.
  uint32_t count;
} instruction_t;

// All that is known of one id.
typedef struct fact_t {
  uint32_t id;
  const char* name;
  const char* first_member_name;
  uint32_t set, binding, spec_id;
  bool has_spec_id, is_workgroup_size, is_number;
  galvan_scalar_t scalar;
  uint64_t size;   // Of a type, without padding. Specialised lengths count as 0.
  uint32_t value;  // Of a constant; or an array's length, or a struct's member count.
  uint32_t inner;  // What a pointer points to, or an array holds.
  bool is_array;
  bool is_image, is_sampler, is_multisampled, is_texel_buffer;
  instruction_t size_mode;  // Of an entry point's function.
} fact_t;

typedef struct reader_t {
  gv_arena_t* arena;
  const galvan_target_env_t* env;
  const char* owner;
  gv_map_t facts;
  fact_t spare;  // Stands in when memory has run out.
  bool is_out_of_memory;
  gv_spirv_module_t module;
  gv_spirv_entry_t** next_entry;
  gv_spirv_resource_t** next_resource;
  gv_spirv_constant_t** next_constant;
  instruction_t workgroup_size;  // The built-in constant, which overrides every entry point's mode.
  uint64_t shared_total, shared_largest;
} reader_t;

static uint32_t operand(instruction_t instruction, uint32_t index) {
  return index + 1 < instruction.count ? instruction.words[index + 1] : 0;
}

static const char* string_operand(instruction_t instruction, uint32_t index) {
  if (index + 1 >= instruction.count) return "";
  const char* text = (const char*)&instruction.words[index + 1];
  return memchr(text, 0, 4 * (size_t)(instruction.count - index - 1)) ? text : "";
}

static fact_t* fact_of(reader_t* reader, uint32_t id) {
  fact_t* fact = gv_map_get(&reader->facts, &id, sizeof id);
  if (fact) return fact;
  fact = gv_arena_allocate(reader->arena, sizeof *fact);
  if (fact) fact->id = id;
  if (fact && gv_map_put(&reader->facts, &fact->id, sizeof id, fact)) return fact;
  reader->is_out_of_memory = true;
  return &reader->spare;
}

// The environment ---------------------------------------------------------------------------------

static bool is_listed(const char* const* names, const char* name) {
  while (*names && strcmp(*names, name) != 0) ++names;
  return *names != NULL;
}

static galvan_status_t check_capability(const reader_t* reader, uint32_t capability) {
  const char* name = gv_spirv_capability_name(capability);
  if (!name) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "the module needs capability %u, which %s lacks", capability,
                                reader->owner);
  }
  // Shader implies Matrix.
  if (strcmp(name, "Matrix") == 0 || is_listed(reader->env->capabilities, name)) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED,
                              "the module needs the capability %s, which %s lacks", name,
                              reader->owner);
}

static galvan_status_t check_extension(const reader_t* reader, const char* name) {
  if (is_listed(reader->env->extensions, name)) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED,
                              "the module needs the extension %.200s, which %s lacks", name,
                              reader->owner);
}

// Declarations ------------------------------------------------------------------------------------

static galvan_status_t add_entry(reader_t* reader, instruction_t instruction) {
  gv_spirv_entry_t* entry = gv_arena_allocate(reader->arena, sizeof *entry);
  if (!entry) return gv_out_of_memory();
  *entry = (gv_spirv_entry_t){NULL, string_operand(instruction, 2), operand(instruction, 0),
                              operand(instruction, 1)};
  if (entry->model != MODEL_COMPUTE) {
    const char* model = gv_spirv_model_name(entry->model);
    return galvan_status_create(
        GALVAN_UNSUPPORTED,
        "the entry point '%.200s' is of the %s stage; Galvan runs only GLCompute", entry->name,
        model ? model : "unknown");
  }
  *reader->next_entry = entry;
  reader->next_entry = &entry->next;
  ++reader->module.entry_count;
  return NULL;
}

static void decorate(fact_t* fact, uint32_t decoration, uint32_t value) {
  if (decoration == DECORATION_SET) fact->set = value;
  if (decoration == DECORATION_BINDING) fact->binding = value;
  if (decoration == DECORATION_BUILT_IN) fact->is_workgroup_size = value == BUILT_IN_WORKGROUP_SIZE;
  if (decoration != DECORATION_SPEC_ID) return;
  fact->spec_id = value;
  fact->has_spec_id = true;
}

static galvan_scalar_t scalar_of(uint32_t opcode, uint32_t bits, bool is_signed) {
  if (opcode == OP_TYPE_FLOAT) return bits == 16 ? GALVAN_SCALAR_FLOAT16 : GALVAN_SCALAR_FLOAT32;
  switch (bits) {
    case 8: return is_signed ? GALVAN_SCALAR_INT8 : GALVAN_SCALAR_UINT8;
    case 16: return is_signed ? GALVAN_SCALAR_INT16 : GALVAN_SCALAR_UINT16;
    case 32: return is_signed ? GALVAN_SCALAR_INT32 : GALVAN_SCALAR_UINT32;
    case 64: return is_signed ? GALVAN_SCALAR_INT64 : GALVAN_SCALAR_UINT64;
    default: return GALVAN_SCALAR_BOOL;
  }
}

static void declare_type(reader_t* reader, uint32_t opcode, instruction_t instruction) {
  fact_t* type = fact_of(reader, operand(instruction, 0));
  uint32_t first = operand(instruction, 1), second = operand(instruction, 2);
  uint64_t size = 0;
  if (opcode <= OP_TYPE_FLOAT) {
    type->scalar = scalar_of(opcode, first, second);
    size = galvan_scalar_size(type->scalar);
  } else if (opcode <= OP_TYPE_MATRIX) {
    size = fact_of(reader, first)->size * second;
  } else if (opcode <= OP_TYPE_RUNTIME_ARRAY) {
    const fact_t* length = fact_of(reader, second);
    type->is_array = true;
    type->inner = first;
    type->value = length->is_number && !length->has_spec_id ? length->value : 0;
    size = fact_of(reader, first)->size * type->value;
  } else if (opcode == OP_TYPE_STRUCT) {
    type->value = instruction.count - 2;
    for (uint32_t i = 2; i < instruction.count; ++i)
      size += fact_of(reader, instruction.words[i])->size;
  } else {
    type->inner = second;
  }
  type->size = GV_MIN(size, SIZE_CAP);
}

static void declare_opaque(reader_t* reader, uint32_t opcode, instruction_t instruction) {
  fact_t* type = fact_of(reader, operand(instruction, 0));
  type->is_image = opcode != OP_TYPE_SAMPLER;
  type->is_sampler = opcode != OP_TYPE_IMAGE;
  if (opcode == OP_TYPE_IMAGE) {
    type->is_texel_buffer = operand(instruction, 2) == DIMENSION_BUFFER;
    type->is_multisampled = operand(instruction, 5);
  } else if (opcode == OP_TYPE_SAMPLED_IMAGE) {
    const fact_t* image = fact_of(reader, operand(instruction, 1));
    type->is_sampler = !image->is_texel_buffer;
    type->is_multisampled = image->is_multisampled;
  }
}

static galvan_status_t declare_constant(reader_t* reader, instruction_t instruction) {
  fact_t* fact = fact_of(reader, operand(instruction, 1));
  fact->is_number = true;
  fact->value = operand(instruction, 2);
  if (!fact->has_spec_id) return NULL;
  gv_spirv_constant_t* constant = gv_arena_allocate(reader->arena, sizeof *constant);
  if (!constant) return gv_out_of_memory();
  *constant = (gv_spirv_constant_t){NULL, fact->spec_id,
                                    fact_of(reader, operand(instruction, 0))->scalar, fact->name};
  *reader->next_constant = constant;
  reader->next_constant = &constant->next;
  return NULL;
}

static galvan_status_t add_resource(reader_t* reader, const fact_t* variable, const fact_t* type,
                                    bool is_push_constants) {
  gv_spirv_resource_t* resource = gv_arena_allocate(reader->arena, sizeof *resource);
  if (!resource) return gv_out_of_memory();
  const fact_t* block = type->is_array ? fact_of(reader, type->inner) : type;
  bool is_named = variable->name && *variable->name;
  *resource = (gv_spirv_resource_t){
      .id = variable->id,
      .is_push_constants = is_push_constants,
      .has = {!block->is_image && !block->is_sampler, block->is_image, block->is_sampler},
      .set = variable->set,
      .binding = variable->binding,
      .count = type->is_array ? type->value : 1,
      .name = is_named || block->value != 1 ? variable->name : block->first_member_name};
  if (block->is_multisampled) {
    return galvan_status_create(
        GALVAN_UNSUPPORTED,
        "the image at set %u, binding %u needs multisampling, which Galvan lacks", resource->set,
        resource->binding);
  }
  if (resource->count == 0) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "the array at set %u, binding %u needs a fixed length",
                                resource->set, resource->binding);
  }
  *reader->next_resource = resource;
  reader->next_resource = &resource->next;
  return NULL;
}

static galvan_status_t declare_variable(reader_t* reader, instruction_t instruction) {
  const fact_t* type = fact_of(reader, fact_of(reader, operand(instruction, 0))->inner);
  const fact_t* variable = fact_of(reader, operand(instruction, 1));
  switch (operand(instruction, 2)) {
    case STORAGE_UNIFORM_CONSTANT:
    case STORAGE_UNIFORM:
    case STORAGE_BUFFER: return add_resource(reader, variable, type, false);
    case STORAGE_PUSH_CONSTANT: return add_resource(reader, variable, type, true);
    case STORAGE_WORKGROUP:
      reader->shared_total += type->size;
      reader->shared_largest = GV_MAX(reader->shared_largest, type->size);
      return NULL;
    default: return NULL;
  }
}

static galvan_status_t read_instruction(reader_t* reader, instruction_t instruction) {
  uint32_t opcode = instruction.words[0] & 0xffff;
  uint32_t first = operand(instruction, 0), second = operand(instruction, 1);
  switch (opcode) {
    case OP_CAPABILITY: return check_capability(reader, first);
    case OP_EXTENSION: return check_extension(reader, string_operand(instruction, 0));
    case OP_ENTRY_POINT: return add_entry(reader, instruction);
    case OP_EXECUTION_MODE:
    case OP_EXECUTION_MODE_ID:
      if (second == MODE_LOCAL_SIZE || second == MODE_LOCAL_SIZE_ID)
        fact_of(reader, first)->size_mode = instruction;
      return NULL;
    case OP_NAME: fact_of(reader, first)->name = string_operand(instruction, 1); return NULL;
    case OP_MEMBER_NAME:
      if (second == 0) fact_of(reader, first)->first_member_name = string_operand(instruction, 2);
      return NULL;
    case OP_DECORATE:
      decorate(fact_of(reader, first), second, operand(instruction, 2));
      return NULL;
    case OP_DECORATION_GROUP:
      return galvan_status_create(
          GALVAN_UNSUPPORTED,
          "the module has decoration groups; run spirv-opt --flatten-decorations");
    case OP_IMAGE_TEXEL_POINTER:  // SPIRV-Cross would move them to a buffer of their own.
      return galvan_status_create(GALVAN_UNSUPPORTED,
                                  "the module has atomics on an image, which Galvan runs only from "
                                  "MSL; use a storage buffer");
    case OP_TYPE_BOOL:
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX:
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
    case OP_TYPE_STRUCT:
    case OP_TYPE_POINTER: declare_type(reader, opcode, instruction); return NULL;
    case OP_TYPE_IMAGE:
    case OP_TYPE_SAMPLER:
    case OP_TYPE_SAMPLED_IMAGE: declare_opaque(reader, opcode, instruction); return NULL;
    case OP_CONSTANT:
    case OP_SPEC_CONSTANT:
    case OP_SPEC_CONSTANT_TRUE:
    case OP_SPEC_CONSTANT_FALSE: return declare_constant(reader, instruction);
    case OP_CONSTANT_COMPOSITE:
    case OP_SPEC_CONSTANT_COMPOSITE:
      if (fact_of(reader, second)->is_workgroup_size) reader->workgroup_size = instruction;
      return NULL;
    case OP_VARIABLE: return declare_variable(reader, instruction);
    default: return NULL;
  }
}

// Limits ------------------------------------------------------------------------------------------

static galvan_status_t read_group_size(reader_t* reader, gv_spirv_entry_t* entry) {
  bool is_built_in = reader->workgroup_size.count > 0;
  instruction_t source =
      is_built_in ? reader->workgroup_size : fact_of(reader, entry->function)->size_mode;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    entry->group_size[axis].size = operand(source, 2 + axis);
    if (!is_built_in && operand(source, 1) != MODE_LOCAL_SIZE_ID) continue;
    const fact_t* fact = fact_of(reader, operand(source, 2 + axis));
    if (!fact->is_number) {
      return galvan_status_create(
          GALVAN_UNSUPPORTED,
          "the workgroup size of '%.200s' is an expression; it must be made of constants "
          "and specialization constants",
          entry->name);
    }
    entry->group_size[axis] = (gv_noted_axis_t){fact->value, fact->has_spec_id, fact->spec_id};
  }
  return NULL;
}

// What depends on specialization constants, or on which variables an entry point uses, is checked
// when its kernel is made.
static galvan_status_t check_limits(reader_t* reader) {
  for (gv_spirv_entry_t* entry = reader->module.entries; entry; entry = entry->next) {
    GALVAN_TRY(read_group_size(reader, entry));
    double invocations = 1;
    for (const gv_noted_axis_t* axis = entry->group_size; axis < entry->group_size + 3; ++axis) {
      if (!axis->is_constant) invocations *= axis->size;
    }
    if (invocations <= reader->env->max_invocations) continue;
    return galvan_status_create(
        GALVAN_OUT_OF_RANGE,
        "the workgroup of '%.200s' has %.0f invocations, but the limit on %s is %u", entry->name,
        invocations, reader->owner, reader->env->max_invocations);
  }
  uint64_t shared = reader->module.entry_count == 1 ? reader->shared_total : reader->shared_largest;
  if (shared <= reader->env->max_shared_memory) return NULL;
  return galvan_status_create(
      GALVAN_OUT_OF_RANGE, "the module needs %ju bytes of shared memory, but the limit on %s is %u",
      (uintmax_t)shared, reader->owner, reader->env->max_shared_memory);
}

static galvan_status_t read_instructions(reader_t* reader) {
  const gv_spirv_module_t* module = &reader->module;
  uint32_t major = module->words[1] >> 16 & 0xff, minor = module->words[1] >> 8 & 0xff;
  if (major != reader->env->version_major || minor > reader->env->version_minor) {
    return galvan_status_create(
        GALVAN_UNSUPPORTED,
        "the module is SPIR-V %u.%u, but %s takes up to %u.%u; compile it for Vulkan 1.1", major,
        minor, reader->owner, reader->env->version_major, reader->env->version_minor);
  }
  for (size_t at = HEADER_WORDS; at < module->word_count;) {
    instruction_t instruction = {&module->words[at], module->words[at] >> 16};
    if (instruction.count == 0 || instruction.count > module->word_count - at) {
      return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                  "the SPIR-V module is truncated or damaged at word %zu", at);
    }
    GALVAN_TRY(read_instruction(reader, instruction));
    at += instruction.count;
  }
  return check_limits(reader);
}

bool gv_spirv_is_module(const void* data, size_t size) {
  uint32_t magic = 0;
  if (size >= sizeof magic) memcpy(&magic, data, sizeof magic);
  return magic == MAGIC || magic == __builtin_bswap32(MAGIC);
}

galvan_status_t gv_spirv_read(gv_arena_t* arena, const void* data, size_t size,
                              const galvan_target_env_t* env, const char* owner,
                              gv_spirv_module_t* out_module) {
  if (size % 4 || size / 4 < HEADER_WORDS) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "the SPIR-V module is truncated at %zu bytes", size);
  }
  uint32_t* words = gv_arena_allocate(arena, size);
  if (!words) return gv_out_of_memory();
  memcpy(words, data, size);
  if (words[0] != MAGIC) {
    for (size_t i = 0; i < size / 4; ++i) words[i] = __builtin_bswap32(words[i]);
  }
  reader_t reader = {arena, env, owner, .module = {words, size / 4}};
  reader.next_entry = &reader.module.entries;
  reader.next_resource = &reader.module.resources;
  reader.next_constant = &reader.module.constants;
  galvan_status_t status = read_instructions(&reader);
  gv_map_free(&reader.facts);
  *out_module = reader.module;
  if (!reader.is_out_of_memory) return status;
  galvan_status_free(status);
  return gv_out_of_memory();
}
