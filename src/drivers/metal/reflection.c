// Parameters and function constants from Metal's reflection. Metal is the authority on indices and
// types. It does not say how a parameter was spelled, in which address space or in which order, so
// those come from Galvan's own parse where there is one.
#include "drivers/metal/reflection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "base/text.h"
#include "facts/parameters.h"

// Function constants ------------------------------------------------------------------------------

static galvan_status_t add_constant(gv_metal_constant_set_t* set, gv_id_t source) {
  const char* name = gv_objc_text(gv_send_constant_name(source));
  if (gv_map_get(&set->by_name, name, strlen(name))) return NULL;
  galvan_constant_info_t* constant = gv_arena_allocate(set->arena, sizeof *constant);
  if (!constant || !(constant->name = gv_arena_string(set->arena, name))) return gv_out_of_memory();
  constant->index = (uint32_t)gv_send_constant_index(source);
  constant->is_optional = !gv_send_constant_required(source);
  if (!gv_metal_vector_of(gv_send_constant_type(source), &constant->scalar, &constant->count)) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "function constant '%s' is neither a scalar nor a vector", name);
  }
  bool is_added = gv_map_put(&set->by_name, constant->name, strlen(name), constant);
  return is_added ? NULL : gv_out_of_memory();
}

galvan_status_t gv_metal_constants_add(gv_metal_constant_set_t* set, gv_id_t function) {
  gv_id_t constants = gv_send_all_values(gv_send_function_constants(function));
  size_t count = gv_send_count(constants);
  for (size_t i = 0; i < count; ++i) GALVAN_TRY(add_constant(set, gv_send_object_at(constants, i)));
  return NULL;
}

static int compare_constants(const void* left, const void* right) {
  uint32_t a = (*(const galvan_constant_info_t* const*)left)->index;
  uint32_t b = (*(const galvan_constant_info_t* const*)right)->index;
  return (a > b) - (a < b);
}

galvan_status_t gv_metal_constants_finish(gv_metal_constant_set_t* set, galvan_status_t status,
                                          const galvan_constant_info_t* const** out_constants,
                                          size_t* out_count) {
  const galvan_constant_info_t** constants =
      status ? NULL : gv_arena_allocate_array(set->arena, set->by_name.count + 1, sizeof(void*));
  if (constants) {
    size_t count = 0;
    for (size_t i = 0; i < set->by_name.capacity; ++i) {
      if (set->by_name.entries[i].key) constants[count++] = set->by_name.entries[i].value;
    }
    qsort(constants, count, sizeof(void*), compare_constants);
    *out_constants = constants;
    *out_count = count;
  }
  gv_map_free(&set->by_name);
  return status || constants ? status : gv_out_of_memory();
}

// Parameters --------------------------------------------------------------------------------------

typedef struct binding_t {
  galvan_parameter_t parameter;
  bool is_used;
  bool is_listed;
} binding_t;

typedef struct reflector_t {
  gv_arena_t* arena;
  const galvan_limits_t* limits;
  galvan_kernel_info_t* info;
  binding_t* bindings;
  size_t binding_count, capacity;
  const galvan_kernel_info_t* declared;
  const galvan_parameter_t** parameters;
} reflector_t;

static galvan_status_t spell_type(gv_arena_t* arena, galvan_parameter_t* parameter) {
  static const char* const spaces[] = {"device", "constant", "threadgroup"};
  gv_text_t text = {0};
  gv_text_format(&text, "%s %s%s*", spaces[parameter->space],
                 parameter->is_const && parameter->space == GALVAN_SPACE_DEVICE ? "const " : "",
                 parameter->type->name);
  parameter->declared_type = text.failed ? NULL : gv_arena_string(arena, text.data);
  gv_text_free(&text);
  return parameter->declared_type ? NULL : gv_out_of_memory();
}

static void read_buffer(const reflector_t* reflector, gv_id_t source,
                        galvan_parameter_t* parameter) {
  parameter->type = gv_metal_buffer_type(reflector->arena, source);
  parameter->is_const = gv_send_binding_access(source) == GV_MTLBindingAccessReadOnly;
  // A read-only buffer may be in either space. Where `constant` has the stricter rule for offsets,
  // assuming it turns a wrong result into a refusal.
  bool is_strict = reflector->limits->constant_offset_alignment > 4;
  parameter->space = parameter->is_const && is_strict ? GALVAN_SPACE_CONSTANT : GALVAN_SPACE_DEVICE;
}

// How many elements the source gives an array of this name. Metal tells that only of textures.
static uint64_t declared_length(const reflector_t* reflector, const char* name) {
  uint64_t count = 0;
  for (size_t i = 0; reflector->declared && i < reflector->declared->parameter_count; ++i) {
    const char* declared = reflector->declared->parameters[i]->name;
    count += gv_starts_with(declared, name) && declared[strlen(name)] == '[';
  }
  return count;
}

// A texture, a sampler, or an array of them.
static galvan_status_t read_resources(reflector_t* reflector, gv_id_t source, const char* name) {
  bool is_texture = gv_send_binding_type(source) == GV_MTLBindingTypeTexture;
  const galvan_type_t* type = gv_metal_resource_type(reflector->arena, is_texture ? source : NULL);
  if (!type) return gv_out_of_memory();
  if (is_texture && !type->texture_type) {
    return galvan_status_create(
        GALVAN_UNSUPPORTED, "kernel '%s': parameter '%s': multisampled textures are not supported",
        reflector->info->name, name);
  }
  uint64_t declared = declared_length(reflector, name);
  uint64_t count = GV_MAX(is_texture ? gv_send_binding_array_length(source) : declared, 1);
  for (uint32_t i = 0; i < count && reflector->binding_count < reflector->capacity; ++i) {
    char element[256];
    snprintf(element, sizeof element, "%.240s[%u]", name, i);
    binding_t* binding = &reflector->bindings[reflector->binding_count++];
    *binding =
        (binding_t){{gv_arena_string(reflector->arena, count > 1 || declared ? element : name),
                     type->name, type, is_texture ? GALVAN_SPACE_TEXTURE : GALVAN_SPACE_SAMPLER,
                     (uint32_t)gv_send_binding_index(source) + i},
                    gv_send_binding_is_used(source)};
    if (!binding->parameter.name) return gv_out_of_memory();
  }
  return NULL;
}

static galvan_status_t read_binding(reflector_t* reflector, gv_id_t source) {
  int64_t type = gv_send_binding_type(source);
  uint64_t index = gv_send_binding_index(source);
  bool is_used = gv_send_binding_is_used(source);
  const char* name = gv_objc_text(gv_send_binding_name(source));
  // Of what is declared outside the parameter list, only buffers with an index are the caller's.
  if (!gv_send_binding_is_argument(source) &&
      (type != GV_MTLBindingTypeBuffer || index >= GV_METAL_SLOTS)) {
    return NULL;
  }
  if (type == GV_MTLBindingTypeTexture || type == GV_MTLBindingTypeSampler)
    return read_resources(reflector, source, name);
  if (type != GV_MTLBindingTypeBuffer && type != GV_MTLBindingTypeThreadgroupMemory) {
    if (!is_used) return NULL;
    return galvan_status_create(
        GALVAN_UNSUPPORTED,
        "kernel '%s': parameter '%s' is an imageblock, a tensor or the like; Galvan binds only "
        "buffers, textures, samplers and threadgroup memory",
        reflector->info->name, name);
  }
  if (reflector->binding_count == reflector->capacity) return gv_out_of_memory();
  binding_t* binding = &reflector->bindings[reflector->binding_count++];
  galvan_parameter_t* parameter = &binding->parameter;
  binding->is_used = is_used;
  parameter->name = gv_arena_string(reflector->arena, name);
  parameter->index = (uint32_t)index;
  if (type == GV_MTLBindingTypeBuffer) {
    read_buffer(reflector, source, parameter);
  } else {
    parameter->space = GALVAN_SPACE_THREADGROUP;
    parameter->type = gv_metal_opaque_type(reflector->arena, gv_send_threadgroup_data_size(source),
                                           gv_send_threadgroup_alignment(source));
  }
  if (!parameter->name || !parameter->type) return gv_out_of_memory();
  return spell_type(reflector->arena, parameter);
}

static bool is_same_slot(const galvan_parameter_t* a, const galvan_parameter_t* b) {
  return a->index == b->index && gv_table_of(a->space) == gv_table_of(b->space);
}

static binding_t* find_binding(const reflector_t* reflector, const galvan_parameter_t* declared) {
  for (size_t i = 0; i < reflector->binding_count; ++i) {
    binding_t* binding = &reflector->bindings[i];
    bool is_match = *declared->name && *binding->parameter.name
                        ? strcmp(declared->name, binding->parameter.name) == 0
                        : is_same_slot(declared, &binding->parameter);
    if (is_match && !binding->is_listed) return binding;
  }
  return NULL;
}

static bool is_slot_taken(const reflector_t* reflector, const galvan_parameter_t* declared) {
  for (size_t i = 0; i < reflector->binding_count; ++i) {
    if (is_same_slot(declared, &reflector->bindings[i].parameter)) return true;
  }
  return false;
}

// Metal may leave out a parameter that the kernel does not use, but callers still bind it by name.
static galvan_status_t list_declared(reflector_t* reflector, const galvan_parameter_t* declared) {
  gv_arena_t* arena = reflector->arena;
  galvan_parameter_t* parameter = gv_arena_allocate(arena, sizeof *parameter);
  if (!parameter) return gv_out_of_memory();
  *parameter = *declared;
  parameter->name = gv_arena_string(arena, declared->name);
  parameter->declared_type = gv_arena_string(arena, declared->declared_type);
  binding_t* binding = find_binding(reflector, declared);
  if (binding) {
    binding->is_listed = true;
    parameter->index = binding->parameter.index;
    parameter->type = binding->parameter.type;
    parameter->is_absent = declared->is_conditional && !binding->is_used;
  } else {
    parameter->type = gv_metal_opaque_type(arena, 0, 1);
    parameter->is_absent = declared->is_conditional || is_slot_taken(reflector, declared);
  }
  parameter->is_unused = !binding || !binding->is_used;
  reflector->parameters[reflector->info->parameter_count++] = parameter;
  return parameter->name && parameter->declared_type && parameter->type ? NULL : gv_out_of_memory();
}

galvan_status_t gv_metal_reflect_parameters(gv_id_t reflection,
                                            const galvan_kernel_info_t* declared,
                                            const galvan_limits_t* limits, gv_arena_t* arena,
                                            galvan_kernel_info_t* info) {
  gv_id_t sources = gv_send_bindings(reflection);
  size_t count = gv_send_count(sources);
  size_t declared_count = declared ? declared->parameter_count : 0;
  size_t capacity =
      count + gv_index_count(GALVAN_SPACE_TEXTURE) + gv_index_count(GALVAN_SPACE_SAMPLER);
  reflector_t reflector = {
      .capacity = capacity,
      .declared = declared,
      .arena = arena,
      .limits = limits,
      .info = info,
      .bindings = gv_arena_allocate_array(arena, capacity, sizeof(binding_t)),
      .parameters = gv_arena_allocate_array(arena, capacity + declared_count, sizeof(void*))};
  if (!reflector.bindings || !reflector.parameters) return gv_out_of_memory();
  info->parameters = reflector.parameters;
  for (size_t i = 0; i < count; ++i) {
    GALVAN_TRY(read_binding(&reflector, gv_send_object_at(sources, i)));
  }
  for (size_t i = 0; i < declared_count; ++i) {
    GALVAN_TRY(list_declared(&reflector, declared->parameters[i]));
  }
  for (size_t i = 0; i < reflector.binding_count; ++i) {
    if (reflector.bindings[i].is_listed) continue;
    reflector.parameters[info->parameter_count++] = &reflector.bindings[i].parameter;
  }
  if (!declared || !declared->file) return NULL;
  info->line = declared->line;
  info->file = gv_arena_string(arena, declared->file);
  return info->file ? NULL : gv_out_of_memory();
}
