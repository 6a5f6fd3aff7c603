#include "hal/commands/command.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "hal/commands/built_in.h"
#include "hal/commands/resources.h"

galvan_status_t gv_command_create(gv_recorder_t recorder, galvan_backend_command_kind_t kind,
                                  size_t operand_capacity, gv_command_t** out_command) {
  gv_command_t* command = gv_arena_allocate(recorder.arena, sizeof *command);
  if (!command) return gv_out_of_memory();
  command->operands =
      gv_arena_allocate_array(recorder.arena, GV_MAX(operand_capacity, 1), sizeof(gv_operand_t));
  if (!command->operands) return gv_out_of_memory();
  command->base.kind = kind;
  *out_command = command;
  return NULL;
}

const char* gv_command_name(const gv_command_t* command) {
  static const char* const names[] = {
      [GALVAN_COMMAND_NOTHING] = "nothing",
      [GALVAN_COMMAND_DISPATCH] = "dispatch",
      [GALVAN_COMMAND_FILL] = "fill",
      [GALVAN_COMMAND_COPY] = "copy",
      [GALVAN_COMMAND_UPDATE] = "update",
      [GALVAN_COMMAND_MATMUL] = "matmul",
      [GALVAN_COMMAND_COPY_TEXELS] = "copy texels",
      [GALVAN_COMMAND_GENERATE_MIPMAPS] = "generate mipmaps",
  };
  return command->kernel ? galvan_kernel_info(command->kernel)->name : names[command->base.kind];
}

// An error whose message is the operand's name, and then `format`.
GALVAN_PRINTF(4, 5)
static galvan_status_t refuse(const gv_command_t* command, const gv_operand_t* operand,
                              galvan_code_t code, const char* format, ...) {
  gv_text_t text = {0};
  if (command->kernel) gv_text_format(&text, "kernel '%s': ", gv_command_name(command));
  if (operand->parameter) {
    gv_text_format(&text, "argument '%s'", operand->parameter->name);
  } else {
    gv_text_string(&text, operand->role);
  }
  if (operand->range.slot) gv_text_format(&text, " (slot %" PRIu32 ")", operand->range.slot - 1);
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  return gv_text_to_error(&text, code);
}

// Checks that the operand lies within `size` bytes, and gives its length.
static galvan_status_t check_bounds(const gv_command_t* command, const gv_operand_t* operand,
                                    uint64_t size, uint64_t* out_length) {
  *out_length = operand->range.length;
  galvan_status_t cause = gv_range_fit(size, operand->range.offset, out_length);
  if (!cause) return NULL;
  galvan_status_t status =
      refuse(command, operand, galvan_status_code(cause), ": %s", galvan_status_message(cause));
  galvan_status_free(cause);
  return status;
}

static galvan_status_t check_length(const gv_command_t* command, const gv_operand_t* operand,
                                    uint64_t length) {
  if (length < operand->minimum_length && !(length == 0 && operand->may_be_empty)) {
    const char* type = operand->parameter ? operand->parameter->declared_type : NULL;
    return refuse(command, operand, GALVAN_OUT_OF_RANGE,
                  " has %" PRIu64 " bytes but %s%s%s needs %" PRIu64, length, type ? "'" : "",
                  type ? type : "it", type ? "'" : "", operand->minimum_length);
  }
  if (operand->length_multiple > 1 && length % operand->length_multiple) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " has %" PRIu64 " bytes, which is no multiple of %" PRIu32, length,
                  operand->length_multiple);
  }
  return NULL;
}

static bool is_aligned(uint64_t value, uint32_t alignment) {
  return alignment == 0 || (value & (alignment - 1)) == 0;
}

// Checks the operand against the bytes that it turned out to be.
static galvan_status_t check_range(const gv_command_t* command, const gv_operand_t* operand,
                                   galvan_range_t range) {
  GALVAN_TRY(check_length(command, operand, range.length));
  if (range.buffer->is_read_only && (operand->access & GALVAN_ACCESS_WRITE)) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " is written, but its buffer is read-only");
  }
  if (range.length && !is_aligned(range.buffer->origin + range.offset, operand->alignment)) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " is misaligned at offset %" PRIu64
                  "; its address must be a multiple of %" PRIu32,
                  range.offset, operand->alignment);
  }
  if (!is_aligned(range.offset, operand->texel_size)) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " is misaligned at offset %" PRIu64
                  "; that must be a multiple of a texel's %" PRIu32 " bytes",
                  range.offset, operand->texel_size);
  }
  if (!is_aligned(range.offset, operand->offset_alignment)) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " is misaligned at offset %" PRIu64
                  "; on this device a constant's offset must be a multiple of %" PRIu32,
                  range.offset, operand->offset_alignment);
  }
  return NULL;
}

static galvan_status_t check_slot(const gv_command_t* command, const gv_operand_t* operand) {
  if (operand->range.buffer) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT, " has both a buffer and a slot");
  }
  if (operand->range.slot > GV_SLOT_LIMIT) {
    return refuse(command, operand, GALVAN_OUT_OF_RANGE, " is past the limit of %d slots",
                  GV_SLOT_LIMIT);
  }
  if (operand->range.length == GALVAN_WHOLE) return NULL;
  return check_length(command, operand, operand->range.length);
}

// Also makes the operand's length explicit.
static galvan_status_t check_buffer(const galvan_device_t* device, const gv_command_t* command,
                                    gv_operand_t* operand) {
  const galvan_buffer_t* buffer = operand->range.buffer;
  if (!buffer) return refuse(command, operand, GALVAN_INVALID_ARGUMENT, " has no buffer");
  if (buffer->device != device) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " is a buffer of another device (%s://%s)", buffer->device->info->driver,
                  buffer->device->info->path);
  }
  GALVAN_TRY(check_bounds(command, operand, buffer->size, &operand->range.length));
  return check_range(command, operand, operand->range);
}

galvan_status_t gv_command_add_operand(gv_recorder_t recorder, gv_command_t* command,
                                       gv_operand_t operand, galvan_backend_span_t* out_span) {
  if ((unsigned)operand.access > GALVAN_ACCESS_READ_WRITE) {
    return refuse(command, &operand, GALVAN_INVALID_ARGUMENT, " has the unknown access %d",
                  (int)operand.access);
  }
  const galvan_range_t* range = &operand.range;
  GALVAN_TRY(range->slot ? check_slot(command, &operand)
                         : check_buffer(recorder.device, command, &operand));
  command->operands[command->operand_count++] = operand;
  command->has_slots |= range->slot != 0;
  *out_span = (galvan_backend_span_t){
      range->buffer ? &range->buffer->memory : NULL, range->offset, range->length,
      range->slot ? GV_REPORTS_SLOT + range->slot : 0, operand.access};
  // The sanitizer reports a kernel that writes it all the same.
  if (range->buffer && range->buffer->is_read_only) out_span->access = GALVAN_ACCESS_READ;
  return NULL;
}

static galvan_range_t resolve(galvan_range_t range, const galvan_range_t* bindings) {
  if (!range.slot || !bindings) return range;
  galvan_range_t bound = bindings[range.slot - 1];
  uint64_t length = GV_MIN(range.length, bound.length - range.offset);
  return galvan_range(bound.buffer, bound.offset + range.offset, length);
}

static bool can_alias(const galvan_buffer_t* a, const galvan_buffer_t* b) {
  // Origins compare only within one address space: the host's, or the device's.
  bool are_comparable = a->origin && b->origin && !a->memory.contents == !b->memory.contents;
  // Two allocated buffers share memory only when one was freed, which is another error.
  return a == b || (are_comparable && (a->is_foreign || b->is_foreign));
}

bool gv_ranges_meet(galvan_range_t a, galvan_range_t b, const galvan_range_t* bindings,
                    int64_t* out_distance) {
  a = resolve(a, bindings);
  b = resolve(b, bindings);
  if (a.slot != b.slot || !a.length || !b.length) return false;
  if (!a.slot && !can_alias(a.buffer, b.buffer)) return false;
  uint64_t distance = a.offset - b.offset + (a.slot ? 0 : a.buffer->origin - b.buffer->origin);
  *out_distance = (int64_t)distance;
  return distance < b.length || -distance < a.length;
}

static galvan_status_t check_copy(galvan_range_t source, galvan_range_t target) {
  if (source.length > target.length) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "cannot copy %" PRIu64 " bytes into %" PRIu64 " bytes",
                                source.length, target.length);
  }
  target.length = source.length;
  if (!gv_ranges_meet(source, target, NULL, &(int64_t){0})) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the copy's source and target overlap");
}

// Checks the operand against the table, and gives the bytes that it stands for.
static galvan_status_t bind(const gv_command_t* command, const gv_operand_t* operand,
                            gv_bindings_t bindings, galvan_range_t* out_range) {
  *out_range = operand->range;
  uint32_t slot = operand->range.slot;
  if (slot == 0) return NULL;
  if (slot > bindings.count || !bindings.ranges[slot - 1].buffer) {
    return refuse(command, operand, GALVAN_INVALID_ARGUMENT,
                  " is not bound by the submission's table of %zu entries", bindings.count);
  }
  galvan_range_t bound = bindings.ranges[slot - 1];
  uint64_t length = 0;
  GALVAN_TRY(check_bounds(command, operand, bound.length, &length));
  *out_range = galvan_range(bound.buffer, bound.offset + operand->range.offset, length);
  return check_range(command, operand, *out_range);
}

galvan_status_t gv_command_check_bindings(const gv_command_t* command, gv_bindings_t bindings) {
  galvan_range_t ranges[2];
  if (command->base.kind == GALVAN_COMMAND_COPY ||
      command->base.kind == GALVAN_COMMAND_COPY_TEXELS) {
    GALVAN_TRY(bind(command, &command->operands[0], bindings, &ranges[0]));
    GALVAN_TRY(bind(command, &command->operands[1], bindings, &ranges[1]));
    return command->base.texels ? gv_texel_copy_check(command, ranges)
                                : check_copy(ranges[0], ranges[1]);
  }
  for (size_t i = 0; i < command->operand_count; i++) {
    GALVAN_TRY(bind(command, &command->operands[i], bindings, &ranges[0]));
  }
  return NULL;
}

static galvan_status_t set_data(gv_recorder_t recorder, gv_command_t* command, const void* data,
                                size_t size) {
  command->base.data = gv_arena_copy(recorder.arena, data, size);
  command->base.data_size = size;
  return command->base.data ? NULL : gv_out_of_memory();
}

galvan_status_t gv_argument_set_bytes(gv_recorder_t recorder, galvan_backend_argument_t* argument,
                                      const void* bytes, size_t size) {
  void* copy =
      gv_arena_allocate_aligned(recorder.arena, (size_t)gv_align_up(GV_MAX(size, 1), 32), 32);
  if (!copy) return gv_out_of_memory();
  if (size) memcpy(copy, bytes, size);
  argument->kind = GALVAN_ARGUMENT_BYTES;
  argument->bytes = copy;
  argument->size = size;
  return NULL;
}

galvan_status_t gv_command_fill(gv_recorder_t recorder, galvan_range_t target, const void* pattern,
                                size_t pattern_size, gv_command_t** out_command) {
  if (pattern_size != 1 && pattern_size != 2 && pattern_size != 4) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a fill's pattern has 1, 2 or 4 bytes, not %zu", pattern_size);
  }
  GALVAN_TRY(gv_command_create(recorder, GALVAN_COMMAND_FILL, 1, out_command));
  gv_command_t* command = *out_command;
  gv_operand_t operand = {.range = target,
                          .access = GALVAN_ACCESS_WRITE,
                          .role = "the fill's target",
                          .length_multiple = (uint32_t)pattern_size};
  GALVAN_TRY(gv_command_add_operand(recorder, command, operand, &command->base.target));
  if (command->base.target.length == 0) command->base.kind = GALVAN_COMMAND_NOTHING;
  return set_data(recorder, command, pattern, pattern_size);
}

// Narrows the last operand, which is the target, to the bytes that are written.
static void narrow_target(gv_command_t* command, uint64_t length) {
  gv_operand_t* target = &command->operands[command->operand_count - 1];
  bool is_unchecked = target->range.slot && target->range.length != GALVAN_WHOLE;
  if (!is_unchecked) target->range.length = length;
  command->base.target.length = length;
  if (length == 0) command->base.kind = GALVAN_COMMAND_NOTHING;
}

galvan_status_t gv_command_copy(gv_recorder_t recorder, galvan_range_t source,
                                galvan_range_t target, gv_command_t** out_command) {
  GALVAN_TRY(gv_command_create(recorder, GALVAN_COMMAND_COPY, 2, out_command));
  gv_command_t* command = *out_command;
  gv_operand_t from = {.range = source, .access = GALVAN_ACCESS_READ, .role = "the copy's source"};
  gv_operand_t to = {.range = target, .access = GALVAN_ACCESS_WRITE, .role = "the copy's target"};
  GALVAN_TRY(gv_command_add_operand(recorder, command, from, &command->base.source));
  uint64_t length = command->base.source.length;
  if (length != GALVAN_WHOLE) to.minimum_length = length;
  GALVAN_TRY(gv_command_add_operand(recorder, command, to, &command->base.target));
  if (length != GALVAN_WHOLE) narrow_target(command, length);
  if (command->has_slots) return NULL;
  return check_copy(command->operands[0].range, command->operands[1].range);
}

galvan_status_t gv_command_update(gv_recorder_t recorder, galvan_range_t target, const void* data,
                                  size_t size, gv_command_t** out_command) {
  GALVAN_TRY(gv_command_create(recorder, GALVAN_COMMAND_UPDATE, 1, out_command));
  gv_command_t* command = *out_command;
  gv_operand_t operand = {.range = target,
                          .access = GALVAN_ACCESS_WRITE,
                          .role = "the update's target",
                          .minimum_length = size};
  GALVAN_TRY(gv_command_add_operand(recorder, command, operand, &command->base.target));
  narrow_target(command, size);
  return size ? set_data(recorder, command, data, size) : NULL;
}

bool gv_device_accepts_matmul(const galvan_device_t* device,
                              const galvan_backend_matmul_t* matmul) {
  return device->backend->matmul_accepts && device->backend->matmul_accepts(device->state, matmul);
}

galvan_status_t gv_command_matmul(gv_recorder_t recorder, const galvan_backend_matmul_t* matmul,
                                  const galvan_range_t ranges[3], gv_command_t** out_command) {
  static const char* const roles[] = {"matrix 'a'", "matrix 'b'", "matrix 'c'"};
  GALVAN_TRY(gv_command_create(recorder, GALVAN_COMMAND_MATMUL, 3, out_command));
  galvan_backend_matmul_t* copy = gv_arena_allocate(recorder.arena, sizeof *copy);
  if (!copy) return gv_out_of_memory();
  *copy = *matmul;
  (*out_command)->base.matmul = copy;
  galvan_backend_span_t* spans[] = {&copy->a.span, &copy->b.span, &copy->c.span};
  for (size_t i = 0; i < GV_COUNT(spans); i++) {
    gv_operand_t operand = {.range = ranges[i],
                            .access = i < 2 ? GALVAN_ACCESS_READ : GALVAN_ACCESS_READ_WRITE,
                            .role = roles[i],
                            .alignment = (uint32_t)galvan_scalar_size(matmul->scalar)};
    GALVAN_TRY(gv_command_add_operand(recorder, *out_command, operand, spans[i]));
  }
  return NULL;
}

// The backend's part comes first in a texture.
static void visit_resources(const gv_command_t* command, void (*on_texture)(galvan_texture_t*),
                            void (*on_sampler)(galvan_sampler_t*)) {
  if (command->base.texels) {
    on_texture((galvan_texture_t*)command->base.texels->source.texture);
    on_texture((galvan_texture_t*)command->base.texels->target.texture);
  }
  const gv_resources_t* resources = command->resources;
  if (!resources) return;
  for (size_t i = 0; i < command->dispatch.texture_count; i++)
    on_texture((galvan_texture_t*)resources->textures[i].texture);
  for (size_t i = 0; i < resources->sampler_count; i++) on_sampler(resources->samplers[i]);
}

void gv_command_retain(const gv_command_t* command) {
  visit_resources(command, galvan_texture_retain, galvan_sampler_retain);
  galvan_kernel_retain(command->kernel);
  for (size_t i = 0; i < command->operand_count; i++) {
    galvan_buffer_retain(command->operands[i].range.buffer);
  }
}

void gv_command_release(const gv_command_t* command) {
  visit_resources(command, galvan_texture_release, galvan_sampler_release);
  for (size_t i = 0; i < command->operand_count; i++) {
    galvan_buffer_release(command->operands[i].range.buffer);
  }
  galvan_kernel_release(command->kernel);
}

galvan_status_t gv_command_check_memory(const gv_command_t* command) {
  for (size_t i = 0; i < command->operand_count; i++) {
    const galvan_buffer_t* buffer = command->operands[i].range.buffer;
    if (buffer) GALVAN_TRY(gv_buffer_check_memory(buffer));
  }
  return NULL;
}
