#include "hal/commands/resources.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "hal/kernels/kernel.h"

// An error whose message names the argument, and goes on with `format`.
GALVAN_PRINTF(3, 4)
static galvan_status_t refuse(const gv_command_t* command, const galvan_parameter_t* parameter,
                              const char* format, ...) {
  gv_text_t text = {0};
  gv_text_format(&text, "kernel '%s': ", gv_command_name(command));
  if (parameter) gv_text_format(&text, "argument '%s' ", parameter->name);
  if (!parameter) gv_text_string(&text, "a texture or a sampler ");
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  return gv_text_to_error(&text, GALVAN_INVALID_ARGUMENT);
}

// A new array of `capacity` items that starts with `count` old ones.
static void* grown(gv_arena_t* arena, const void* old, size_t count, size_t capacity, size_t size) {
  void* items = gv_arena_allocate_array(arena, GV_MAX(capacity, 1), size);
  if (items && old) memcpy(items, old, count * size);
  return items;
}

// Gives the command resources of its own, which start as `old`, but with no slots.
static galvan_status_t renew(gv_arena_t* arena, gv_command_t* command, gv_resources_t old) {
  gv_resources_t* resources = command->resources = (void*)gv_arena_copy(arena, &old, sizeof old);
  if (!resources) return gv_out_of_memory();
  size_t room = old.capacity;
  resources->slot_count = 0;
  resources->slots = grown(arena, NULL, 0, room, sizeof *old.slots);
  resources->samplers = grown(arena, old.samplers, old.sampler_count, room, sizeof(void*));
  resources->traits = grown(arena, old.traits, old.traits ? room : 0, room, sizeof *old.traits);
  command->dispatch.textures = resources->textures =
      grown(arena, old.textures, command->dispatch.texture_count, room, sizeof *old.textures);
  bool is_whole =
      resources->slots && resources->samplers && resources->traits && resources->textures;
  return is_whole ? NULL : gv_out_of_memory();
}

galvan_status_t gv_resources_begin(gv_recorder_t recorder, gv_command_t* command, size_t capacity) {
  if (command->resources) return NULL;
  GALVAN_TRY(gv_device_check_textures(recorder.device));
  return renew(recorder.arena, command, (gv_resources_t){.capacity = capacity});
}

// Checks ------------------------------------------------------------------------------------------

static galvan_status_t check_type(const gv_command_t* command, const galvan_parameter_t* parameter,
                                  const galvan_texture_t* texture) {
  static const char* const advice[] = {
      [GALVAN_NUMBER_FLOAT] = "a Unorm, Snorm or Float format",
      [GALVAN_NUMBER_SIGNED] = "a Sint format",
      [GALVAN_NUMBER_UNSIGNED] = "a Uint format",
  };
  const galvan_type_t* type = parameter ? parameter->type : NULL;
  if (!type || type->kind != GALVAN_TYPE_TEXTURE) return NULL;
  const galvan_format_info_t* format = texture->format;
  galvan_number_kind_t kind = galvan_scalar_info(type->scalar)->kind;
  if (type->texture_type != texture->base.info.type) {
    return refuse(command, parameter,
                  "is '%s' but the texture is a %s; give it a %s, or a view that is one",
                  type->name, galvan_texture_type_name(texture->base.info.type),
                  galvan_texture_type_name(type->texture_type));
  }
  const char* wanted =
      type->is_depth && !format->is_depth ? "depth32Float"
      : type->scalar == GALVAN_SCALAR_UINT64 && format->format != GALVAN_FORMAT_RG32_UINT
          ? "rg32Uint"
      : kind && kind != format->kind ? advice[kind]
                                     : NULL;
  if (!wanted) return NULL;
  return refuse(command, parameter, "is '%s' but the texture holds %s; give it %s", type->name,
                format->name, wanted);
}

// What the kernel can do to the texture. Its type cannot be cast, so that needs no declaration.
static galvan_access_t access_of(const galvan_parameter_t* parameter, galvan_access_t declared) {
  const galvan_type_t* type = parameter ? parameter->type : NULL;
  if (!type || type->kind != GALVAN_TYPE_TEXTURE) return declared;
  if (!type->is_written) return GALVAN_ACCESS_READ;
  if (!type->is_read) return GALVAN_ACCESS_WRITE;
  return declared ? declared : GALVAN_ACCESS_READ_WRITE;
}

static galvan_status_t add_texture(gv_recorder_t recorder, gv_command_t* command,
                                   const galvan_parameter_t* parameter, galvan_texture_t* texture,
                                   galvan_access_t declared) {
  galvan_access_t access = access_of(parameter, declared);
  if (texture->device != recorder.device) return refuse(command, parameter, "is of another device");
  GALVAN_TRY(check_type(command, parameter, texture));
  const char* obstacle = declared == GALVAN_ACCESS_READ ? "is declared to be only read"
                         : texture->base.info.read_only ? "is read-only"
                         : texture->base.kernels_only_read
                             ? "was not made for that, or has a format that this device only reads"
                         : texture->format->is_depth                  ? "holds depths"
                         : strcmp(texture->base.swizzle, "rgba") != 0 ? "is a view with a swizzle"
                                                                      : NULL;
  if (obstacle && (access & GALVAN_ACCESS_WRITE)) {
    return refuse(command, parameter,
                  "is written, but its texture %s; give it one that can be written", obstacle);
  }
  gv_operand_t operand = {texture->range, access, "a texture", parameter};
  GALVAN_TRY(gv_command_add_operand(recorder, command, operand, &(galvan_backend_span_t){0}));
  command->resources->textures[command->dispatch.texture_count++] =
      (galvan_backend_texture_use_t){&texture->base, parameter, .access = access};
  return NULL;
}

// Binding -----------------------------------------------------------------------------------------

// Passes the backend's own object, or else the bytes that a kernel of Galvan's compiler reads.
static galvan_status_t pass(gv_recorder_t recorder, galvan_backend_argument_t* bound,
                            const void* object, const void* bytes, size_t size) {
  if (recorder.device->backend->has_plain_textures)
    return gv_argument_set_bytes(recorder, bound, bytes, size);
  bound->bytes = object;
  return NULL;
}

galvan_status_t gv_resources_bind(gv_recorder_t recorder, gv_command_t* command,
                                  const galvan_parameter_t* parameter, size_t position,
                                  const galvan_argument_t* argument) {
  gv_resources_t* resources = command->resources;
  galvan_backend_argument_t* bound =
      (galvan_backend_argument_t*)&command->dispatch.arguments[position];
  bound->kind = argument->kind;
  if (argument->range.slot) {
    resources->slots[resources->slot_count++] =
        (gv_resource_slot_t){parameter, position, *argument};
    return argument->bytes ? refuse(command, parameter, "has both an object and a slot") : NULL;
  }
  if (argument->kind == GALVAN_ARGUMENT_SAMPLER) {
    galvan_sampler_t* sampler = (galvan_sampler_t*)argument->bytes;
    if (!sampler)
      return refuse(command, parameter, "is NULL; make a sampler with galvan_sampler_create");
    if (sampler->device != recorder.device)
      return refuse(command, parameter, "is of another device");
    resources->samplers[resources->sampler_count++] = sampler;
    resources->traits[position] = (uint32_t)sampler->base.id;
    return pass(recorder, bound, &sampler->base, &sampler->base.id, sizeof sampler->base.id);
  }
  static const gv_texture_layout_t null_layout;
  galvan_texture_t* texture = (galvan_texture_t*)argument->bytes;
  if (!texture) return pass(recorder, bound, NULL, &null_layout, sizeof null_layout);
  GALVAN_TRY(add_texture(recorder, command, parameter, texture, argument->access));
  resources->traits[position] = texture->layout.traits;
  return pass(recorder, bound, &texture->base, &texture->layout, sizeof texture->layout);
}

galvan_status_t gv_resources_use(gv_recorder_t recorder, gv_command_t* command,
                                 const galvan_texture_use_t* use) {
  if (!use->texture) return refuse(command, NULL, "among its uses is NULL");
  GALVAN_TRY(add_texture(recorder, command, NULL, use->texture, use->access));
  return galvan_texture_id(use->texture,
                           &command->resources->textures[command->dispatch.texture_count - 1].id);
}

galvan_status_t gv_command_select_variant(gv_command_t* command) {
  if (command->base.kind == GALVAN_COMMAND_NOTHING || gv_has_resource_slots(command)) return NULL;
  return gv_kernel_select(command->kernel, command->resources ? command->resources->traits : NULL,
                          &command->dispatch);
}

// Slots -------------------------------------------------------------------------------------------

static galvan_status_t fill_slot(gv_recorder_t recorder, gv_command_t* command,
                                 gv_resource_slot_t slot, const gv_resource_tables_t* tables) {
  bool is_texture = slot.argument.kind == GALVAN_ARGUMENT_TEXTURE;
  uint32_t index = slot.argument.range.slot - 1;
  size_t count = is_texture ? tables->texture_count : tables->sampler_count;
  if (index >= count) {
    return refuse(command, slot.parameter, "(slot %u) is not bound by the submission's %zu %s",
                  index, count, is_texture ? "textures" : "samplers");
  }
  slot.argument.range.slot = 0;
  slot.argument.bytes =
      is_texture ? (void*)tables->textures[index] : (void*)tables->samplers[index];
  return gv_resources_bind(recorder, command, slot.parameter, slot.position, &slot.argument);
}

// `command` is a shallow copy, and gets arrays of its own.
static galvan_status_t fill_command(gv_recorder_t recorder, gv_command_t* command,
                                    const gv_resource_tables_t* tables) {
  const gv_resources_t* old = command->resources;
  galvan_backend_dispatch_t* dispatch = &command->dispatch;
  command->base.dispatch = dispatch;
  dispatch->arguments = grown(recorder.arena, dispatch->arguments, dispatch->argument_count,
                              dispatch->argument_count, sizeof *dispatch->arguments);
  command->operands = grown(recorder.arena, command->operands, command->operand_count,
                            command->operand_count + old->slot_count, sizeof *command->operands);
  if (!dispatch->arguments || !command->operands) return gv_out_of_memory();
  GALVAN_TRY(renew(recorder.arena, command, *old));
  for (size_t i = 0; i < old->slot_count; i++)
    GALVAN_TRY(fill_slot(recorder, command, old->slots[i], tables));
  return gv_command_select_variant(command);
}

galvan_status_t gv_resources_fill_slots(gv_recorder_t recorder, const gv_command_t* first,
                                        const gv_resource_tables_t* tables,
                                        gv_command_t** out_first) {
  gv_command_t* last = NULL;
  size_t index = 0;
  for (const gv_command_t* it = first; it; it = gv_command_next(it), index++) {
    gv_command_t* copy = (void*)gv_arena_copy(recorder.arena, it, sizeof *it);
    if (!copy) return gv_out_of_memory();
    if (last) last->base.next = &copy->base;
    if (!last) *out_first = copy;
    last = copy;
    galvan_status_t status =
        gv_has_resource_slots(it) ? fill_command(recorder, copy, tables) : NULL;
    if (status)
      return first->base.next ? galvan_status_annotate(status, "in command %zu", index) : status;
  }
  return NULL;
}
