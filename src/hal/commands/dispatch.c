// Turns a caller's dispatch into a command: matches arguments to parameters, and checks both
// against the kernel's reflection and the device's limits.
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/strings.h"
#include "base/text.h"
#include "facts/parameters.h"
#include "hal/commands/grid.h"
#include "hal/commands/resources.h"
#include "hal/kernels/generated.h"
#include "hal/kernels/kernel.h"

// The kind of an argument that nothing has been bound to yet.
#define UNBOUND ((galvan_argument_kind_t)0x7f)

typedef struct builder_t {
  gv_recorder_t recorder;
  const galvan_limits_t* limits;
  const galvan_kernel_info_t* info;
  gv_command_t* command;
  galvan_backend_argument_t* arguments;
  uint64_t threadgroup_memory;
  size_t texture_use_count;
} builder_t;

GALVAN_PRINTF(3, 4)
static galvan_status_t refuse(const builder_t* builder, galvan_code_t code, const char* format,
                              ...) {
  gv_text_t text = {0};
  gv_text_format(&text, "kernel '%s': ", builder->info->name);
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  return gv_text_to_error(&text, code);
}

static const char* declared_type(const galvan_parameter_t* parameter) {
  return parameter->declared_type ? parameter->declared_type : "?";
}

static galvan_space_t table_of(const galvan_argument_t* argument) {
  switch (argument->kind) {
    case GALVAN_ARGUMENT_THREADGROUP: return GALVAN_SPACE_THREADGROUP;
    case GALVAN_ARGUMENT_TEXTURE: return GALVAN_SPACE_TEXTURE;
    case GALVAN_ARGUMENT_SAMPLER: return GALVAN_SPACE_SAMPLER;
    default: return GALVAN_SPACE_DEVICE;
  }
}

// Whether data of `scalar` can be what `type` is made of.
static bool holds(const galvan_type_t* type, galvan_scalar_t scalar) {
  if (!type) return true;
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR:
    case GALVAN_TYPE_VECTOR:
    case GALVAN_TYPE_MATRIX: return type->scalar == scalar;
    case GALVAN_TYPE_ARRAY: return holds(type->element, scalar);
    case GALVAN_TYPE_TEXTURE:
    case GALVAN_TYPE_SAMPLER:
    case GALVAN_TYPE_POINTER: return scalar == GALVAN_SCALAR_UINT64;
    case GALVAN_TYPE_STRUCT:
      for (uint32_t i = 0; i < type->count; i++) {
        if (holds(type->members[i]->type, scalar)) return true;
      }
      return type->count == 0;
    default: return true;
  }
}

static galvan_status_t check_kind(const builder_t* builder, const galvan_parameter_t* parameter,
                                  const galvan_argument_t* argument) {
  static const char* const wanted[] = {
      [GALVAN_SPACE_DEVICE] = "give it a buffer",
      [GALVAN_SPACE_THREADGROUP] = "give it a size of threadgroup memory",
      [GALVAN_SPACE_TEXTURE] = "give it a texture",
      [GALVAN_SPACE_SAMPLER] = "give it a sampler"};
  galvan_space_t table = gv_table_of(parameter->space);
  bool is_writable = parameter->space == GALVAN_SPACE_DEVICE && !parameter->is_const;
  const char* advice = NULL;
  if (table != table_of(argument)) {
    advice = wanted[table];
  } else if (argument->kind == GALVAN_ARGUMENT_BYTES && is_writable) {
    advice = "the kernel can write it, so give it a buffer, not bytes";
  } else if (argument->kind == GALVAN_ARGUMENT_NULL && parameter->is_reference) {
    advice = "a reference cannot be null";
  }
  if (advice) {
    return refuse(builder, GALVAN_INVALID_ARGUMENT, "argument '%s' is '%s'; %s", parameter->name,
                  declared_type(parameter), advice);
  }
  if (!argument->scalar || holds(parameter->type, argument->scalar)) return NULL;
  const char* given = galvan_scalar_name(argument->scalar);
  return refuse(builder, GALVAN_INVALID_ARGUMENT, "argument '%s' is '%s' but the data holds %s",
                parameter->name, declared_type(parameter), given ? given : "an unknown type");
}

static uint64_t type_size(const galvan_parameter_t* parameter) {
  return parameter && parameter->type ? parameter->type->size : 0;
}

// A reference needs its whole type, and a pointer one element or nothing at all.
static galvan_status_t check_size(const builder_t* builder, const galvan_parameter_t* parameter,
                                  size_t size) {
  if (size >= type_size(parameter) || (size == 0 && !parameter->is_reference)) return NULL;
  return refuse(builder, GALVAN_OUT_OF_RANGE, "argument '%s' has %zu bytes but '%s' needs %" PRIu64,
                parameter->name, size, declared_type(parameter), type_size(parameter));
}

// Whether a wider integer keeps its value, as signed or as unsigned, in its first `size` bytes.
static bool fits_narrower(const galvan_argument_t* argument, size_t size, bool is_bool) {
  if (argument->size != 2 && argument->size != 4 && argument->size != 8) return false;
  const unsigned char* bytes = argument->bytes;
  unsigned char extension = bytes[size] == 0xff && bytes[size - 1] >= 0x80 ? 0xff : 0;
  for (size_t i = size; i < argument->size; i++) {
    if (bytes[i] != extension) return false;
  }
  return !is_bool || bytes[0] <= 1;
}

// More bytes than a number, vector or matrix has are those of a wider type, such as double, unless
// the caller names their type. A struct can be the start of a larger one.
static galvan_status_t check_width(const builder_t* builder, const galvan_parameter_t* parameter,
                                   const galvan_argument_t* argument) {
  const galvan_type_t* type = parameter && parameter->is_reference ? parameter->type : NULL;
  if (!type || !type->scalar || argument->size <= type->size || argument->scalar) return NULL;
  bool is_integer = type->kind == GALVAN_TYPE_SCALAR && type->scalar < GALVAN_SCALAR_FLOAT16;
  if (is_integer && fits_narrower(argument, type->size, type->scalar == GALVAN_SCALAR_BOOL)) {
    return NULL;
  }
  return refuse(builder, GALVAN_INVALID_ARGUMENT,
                "argument '%s' has %zu bytes but '%s' has %" PRIu64 "; convert the value to %s",
                parameter->name, argument->size, declared_type(parameter), type->size, type->name);
}

static galvan_status_t bind_buffer(builder_t* builder, const galvan_parameter_t* parameter,
                                   const galvan_argument_t* argument,
                                   galvan_backend_argument_t* bound) {
  gv_operand_t operand = {.range = argument->range,
                          .access = argument->access,
                          .role = "an argument",
                          .parameter = parameter,
                          .minimum_length = type_size(parameter)};
  if (parameter) {
    operand.may_be_empty = !parameter->is_reference;
    operand.alignment = parameter->type ? parameter->type->alignment : 0;
    if (parameter->space == GALVAN_SPACE_CONSTANT) {
      operand.offset_alignment = builder->limits->constant_offset_alignment;
    }
  }
  return gv_command_add_operand(builder->recorder, builder->command, operand, &bound->span);
}

static galvan_status_t bind_bytes(builder_t* builder, const galvan_parameter_t* parameter,
                                  const galvan_argument_t* argument,
                                  galvan_backend_argument_t* bound) {
  const char* name = parameter ? parameter->name : "?";
  uint32_t limit = builder->limits->max_inline_bytes ? builder->limits->max_inline_bytes : 4096;
  if (argument->size > limit) {
    return refuse(builder, GALVAN_OUT_OF_RANGE,
                  "argument '%s' of %zu bytes exceeds the limit of %u by value; put it in a buffer",
                  name, argument->size, limit);
  }
  if (argument->size && !argument->bytes) {
    return refuse(builder, GALVAN_INVALID_ARGUMENT, "the bytes of argument '%s' are NULL", name);
  }
  GALVAN_TRY(check_size(builder, parameter, argument->size));
  GALVAN_TRY(check_width(builder, parameter, argument));
  return gv_argument_set_bytes(builder->recorder, bound, argument->bytes, argument->size);
}

static galvan_status_t bind_threadgroup(builder_t* builder, const galvan_parameter_t* parameter,
                                        const galvan_argument_t* argument,
                                        galvan_backend_argument_t* bound) {
  GALVAN_TRY(check_size(builder, parameter, argument->size));
  // The cap keeps the sum from wrapping, and is far past every device's limit.
  bound->size = (size_t)gv_align_up(GV_MIN(argument->size, UINT64_C(1) << 48), 16);
  builder->threadgroup_memory += bound->size;
  return NULL;
}

static galvan_status_t begin_resources(const builder_t* builder) {
  return gv_resources_begin(builder->recorder, builder->command,
                            builder->command->dispatch.argument_count + builder->texture_use_count);
}

// `parameter` is NULL for a kernel without reflection.
static galvan_status_t bind(builder_t* builder, const galvan_parameter_t* parameter,
                            const galvan_argument_t* argument, galvan_backend_argument_t* bound) {
  if (parameter) GALVAN_TRY(check_kind(builder, parameter, argument));
  bound->kind = argument->kind;
  switch (argument->kind) {
    case GALVAN_ARGUMENT_BUFFER: return bind_buffer(builder, parameter, argument, bound);
    case GALVAN_ARGUMENT_BYTES: return bind_bytes(builder, parameter, argument, bound);
    case GALVAN_ARGUMENT_THREADGROUP: return bind_threadgroup(builder, parameter, argument, bound);
    case GALVAN_ARGUMENT_NULL: bound->kind = GALVAN_ARGUMENT_BUFFER; return NULL;
    case GALVAN_ARGUMENT_TEXTURE:
    case GALVAN_ARGUMENT_SAMPLER:
      GALVAN_TRY(begin_resources(builder));
      return gv_resources_bind(builder->recorder, builder->command, parameter,
                               (size_t)(bound - builder->arguments), argument);
    default:
      return refuse(builder, GALVAN_INVALID_ARGUMENT, "an argument has the unknown kind %d",
                    (int)argument->kind);
  }
}

static galvan_status_t unknown_name(const builder_t* builder, const char* name) {
  gv_nearest_t nearest = {.wanted = name};
  for (uint32_t i = 0; i < builder->info->parameter_count; i++) {
    gv_nearest_offer(&nearest, builder->info->parameters[i]->name);
  }
  if (!nearest.best) return refuse(builder, GALVAN_NOT_FOUND, "no parameter named '%s'", name);
  return refuse(builder, GALVAN_NOT_FOUND, "no parameter named '%s'; did you mean '%s'?", name,
                nearest.best);
}

static bool matches(const galvan_parameter_t* parameter, const galvan_argument_t* argument) {
  if (argument->name) return strcmp(parameter->name, argument->name) == 0;
  return !parameter->is_absent && parameter->index == argument->index &&
         gv_table_of(parameter->space) == table_of(argument);
}

// Callers mostly list arguments in order, so the search starts at the argument's own `position`.
static galvan_status_t place(builder_t* builder, const galvan_argument_t* argument,
                             size_t position) {
  size_t count = builder->info->parameter_count;
  for (size_t tried = 0, i = position; tried < count; tried++, i++) {
    if (i >= count) i = 0;
    const galvan_parameter_t* parameter = builder->info->parameters[i];
    if (!matches(parameter, argument)) continue;
    if (parameter->is_absent) return NULL;
    if (builder->arguments[i].kind != UNBOUND) {
      return refuse(builder, GALVAN_INVALID_ARGUMENT, "argument '%s' is given twice",
                    parameter->name);
    }
    return bind(builder, parameter, argument, &builder->arguments[i]);
  }
  return argument->name ? unknown_name(builder, argument->name) : NULL;
}

// SPIR-V that asks for the length of an array reads it from a table of the buffers' lengths.
static galvan_status_t bind_lengths(builder_t* builder, const galvan_dispatch_t* dispatch,
                                    uint32_t position) {
  uint32_t lengths[GV_LENGTHS_INDEX] = {0};
  for (uint32_t i = 0; i < builder->info->parameter_count; i++) {
    const galvan_parameter_t* parameter = builder->info->parameters[i];
    for (size_t j = 0; parameter->index < GV_COUNT(lengths) && j < dispatch->argument_count; j++) {
      const galvan_argument_t* given = &dispatch->arguments[j];
      if (!matches(parameter, given) || table_of(given) != GALVAN_SPACE_DEVICE) continue;
      uint64_t length =
          given->kind == GALVAN_ARGUMENT_BYTES ? given->size : builder->arguments[i].span.length;
      if (length > UINT32_MAX) {
        return refuse(
            builder, GALVAN_OUT_OF_RANGE,
            "it reads the lengths of arrays, so argument '%s' needs an explicit length below 4 GiB",
            parameter->name);
      }
      lengths[parameter->index] = (uint32_t)length;
    }
  }
  galvan_argument_t argument = galvan_bytes_argument(NULL, lengths, sizeof lengths);
  return bind(builder, builder->info->parameters[position], &argument,
              &builder->arguments[position]);
}

static galvan_status_t bind_reflected(builder_t* builder, const galvan_dispatch_t* dispatch) {
  const galvan_kernel_info_t* info = builder->info;
  for (uint32_t i = 0; i < info->parameter_count; i++) builder->arguments[i].kind = UNBOUND;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    GALVAN_TRY(place(builder, &dispatch->arguments[i], i));
  }
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    const galvan_parameter_t* parameter = info->parameters[i];
    galvan_backend_argument_t* bound = &builder->arguments[i];
    bool is_threadgroup = parameter->space == GALVAN_SPACE_THREADGROUP;
    bound->index = parameter->index;
    if (bound->kind == UNBOUND && gv_generated_is_lengths(parameter)) {
      GALVAN_TRY(bind_lengths(builder, dispatch, i));
    }
    if (bound->kind != UNBOUND) continue;
    if (!parameter->is_absent) {
      return refuse(builder, GALVAN_INVALID_ARGUMENT, "argument '%s' ('%s', %s %u) is missing",
                    parameter->name, declared_type(parameter),
                    galvan_space_attribute(parameter->space), parameter->index);
    }
    bound->kind = is_threadgroup ? GALVAN_ARGUMENT_THREADGROUP : GALVAN_ARGUMENT_BUFFER;
    // Each has bytes on a device whose kernels may load them before they test the constant.
    if (parameter->space >= GALVAN_SPACE_TEXTURE &&
        builder->recorder.device->backend->has_plain_textures) {
      static const gv_texture_layout_t zeros;
      GALVAN_TRY(gv_argument_set_bytes(
          builder->recorder, bound, &zeros,
          parameter->space == GALVAN_SPACE_TEXTURE ? sizeof zeros : sizeof(uint64_t)));
    }
  }
  return NULL;
}

static galvan_status_t bind_unreflected(builder_t* builder, const galvan_dispatch_t* dispatch) {
  uint32_t buffer_slots =
      builder->limits->buffer_slots ? GV_MIN(builder->limits->buffer_slots, 64) : 31;
  gv_indices_t taken = {0};
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_argument_t* argument = &dispatch->arguments[i];
    if (argument->name) {
      return refuse(builder, GALVAN_INVALID_ARGUMENT,
                    "it has no reflection, so bind argument '%s' by index", argument->name);
    }
    galvan_space_t table = table_of(argument);
    uint32_t slots = table < GALVAN_SPACE_TEXTURE ? buffer_slots : gv_index_count(table);
    if (argument->index >= slots) {
      return refuse(builder, GALVAN_OUT_OF_RANGE, "index %u is past the limit of %u arguments",
                    argument->index, slots);
    }
    if (taken.is_taken[table][argument->index]) {
      return refuse(builder, GALVAN_INVALID_ARGUMENT, "index %u is given twice", argument->index);
    }
    taken.is_taken[table][argument->index] = true;
    builder->arguments[i].index = argument->index;
    GALVAN_TRY(bind(builder, NULL, argument, &builder->arguments[i]));
  }
  return NULL;
}

static galvan_status_t bind_arguments(builder_t* builder, const galvan_dispatch_t* dispatch) {
  bool is_reflected = gv_kernel_is_reflected(dispatch->kernel);
  size_t count = is_reflected ? builder->info->parameter_count : dispatch->argument_count;
  builder->arguments = gv_arena_allocate_array(builder->recorder.arena, GV_MAX(count, 1),
                                               sizeof *builder->arguments);
  if (!builder->arguments) return gv_out_of_memory();
  builder->command->dispatch.arguments = builder->arguments;
  builder->command->dispatch.argument_count = count;
  return is_reflected ? bind_reflected(builder, dispatch) : bind_unreflected(builder, dispatch);
}

static galvan_status_t check_threadgroup_memory(const builder_t* builder) {
  uint32_t fixed = builder->info->static_threadgroup_memory;
  uint32_t limit = builder->limits->max_threadgroup_memory;
  uint64_t total = builder->threadgroup_memory + fixed;
  if (limit == 0 || total <= limit) return NULL;
  return refuse(builder, GALVAN_OUT_OF_RANGE,
                "%" PRIu64
                " bytes of threadgroup memory (%u of them in variables) exceed the "
                "limit of %u",
                total, fixed, limit);
}

static galvan_status_t bind_uses(builder_t* builder, const galvan_dispatch_t* dispatch) {
  for (size_t i = 0; i < dispatch->texture_use_count; i++) {
    GALVAN_TRY(begin_resources(builder));
    GALVAN_TRY(gv_resources_use(builder->recorder, builder->command, &dispatch->texture_uses[i]));
  }
  if (dispatch->use_count == 0) return NULL;
  galvan_backend_span_t* spans =
      gv_arena_allocate_array(builder->recorder.arena, dispatch->use_count, sizeof *spans);
  if (!spans) return gv_out_of_memory();
  for (size_t i = 0; i < dispatch->use_count; i++) {
    const galvan_use_t* use = &dispatch->uses[i];
    gv_operand_t operand = {.range = use->range, .access = use->access, .role = "a used range"};
    GALVAN_TRY(gv_command_add_operand(builder->recorder, builder->command, operand, &spans[i]));
  }
  builder->command->dispatch.uses = spans;
  builder->command->dispatch.use_count = dispatch->use_count;
  return NULL;
}

static galvan_status_t bind_grid(builder_t* builder, const galvan_dispatch_t* dispatch) {
  gv_command_t* command = builder->command;
  GALVAN_TRY(
      gv_grid_resolve(builder->limits, &dispatch->grid, dispatch->group_size, &command->dispatch));
  if (dispatch->grid.kind != GALVAN_GRID_INDIRECT) {
    if (gv_size_is_empty(dispatch->grid.size)) command->base.kind = GALVAN_COMMAND_NOTHING;
    return NULL;
  }
  gv_operand_t operand = {.range = dispatch->grid.counts,
                          .access = GALVAN_ACCESS_READ,
                          .role = "the indirect grid",
                          .minimum_length = 3 * sizeof(uint32_t),
                          .alignment = sizeof(uint32_t)};
  return gv_command_add_operand(builder->recorder, builder->command, operand,
                                &command->dispatch.counts);
}

static galvan_status_t check_request(const builder_t* builder, const galvan_dispatch_t* dispatch) {
  if (galvan_kernel_device(dispatch->kernel) != builder->recorder.device) {
    return refuse(builder, GALVAN_INVALID_ARGUMENT, "it was made for another device");
  }
  if ((dispatch->argument_count && !dispatch->arguments) ||
      (dispatch->use_count && !dispatch->uses) ||
      (dispatch->texture_use_count && !dispatch->texture_uses)) {
    return refuse(builder, GALVAN_INVALID_ARGUMENT, "the dispatch has a count but a NULL array");
  }
  if ((dispatch->argument_count | dispatch->use_count | dispatch->texture_use_count) <= UINT32_MAX)
    return NULL;
  return refuse(builder, GALVAN_OUT_OF_RANGE, "the dispatch has too many arguments or uses");
}

galvan_status_t gv_command_dispatch(gv_recorder_t recorder, const galvan_dispatch_t* dispatch,
                                    gv_command_t** out_command) {
  galvan_dispatch_t request;
  GALVAN_TRY(GV_OPTIONS_READ(dispatch, &request));
  if (!request.kernel) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the dispatch has no kernel");
  }
  builder_t builder = {recorder, recorder.device->info->limits,
                       gv_kernel_dispatch_info(request.kernel),
                       .texture_use_count = request.texture_use_count};
  GALVAN_TRY(check_request(&builder, &request));
  size_t operand_count = request.argument_count + request.use_count + request.texture_use_count +
                         (request.grid.kind == GALVAN_GRID_INDIRECT);
  GALVAN_TRY(gv_command_create(recorder, GALVAN_COMMAND_DISPATCH, operand_count, out_command));
  gv_command_t* command = builder.command = *out_command;
  command->kernel = request.kernel;
  command->base.dispatch = &command->dispatch;
  command->base.is_concurrent = request.is_concurrent;
  command->dispatch.info = builder.info;
  GALVAN_TRY(bind_arguments(&builder, &request));
  GALVAN_TRY(check_threadgroup_memory(&builder));
  GALVAN_TRY(bind_uses(&builder, &request));
  GALVAN_TRY(bind_grid(&builder, &request));
  return gv_command_select_variant(command);
}
