// The commands that copy texels and generate mipmaps.
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "hal/commands/command_buffer.h"

#define INVALID(...) galvan_status_create(GALVAN_INVALID_ARGUMENT, __VA_ARGS__)

static const char* role_of(bool is_target) {
  return is_target ? "the copy's target" : "the copy's source";
}

static galvan_access_t access_of(bool is_target) {
  return is_target ? GALVAN_ACCESS_WRITE : GALVAN_ACCESS_READ;
}

// The bytes from a side's first texel to past its last.
static uint64_t length_of(const galvan_backend_texel_copy_t* copy,
                          const galvan_backend_texels_t* side) {
  return (copy->size.z - 1) * side->plane_pitch + (copy->size.y - 1) * side->row_pitch +
         (uint64_t)copy->size.x * copy->texel_size;
}

static galvan_status_t add_region(gv_recorder_t recorder, gv_command_t* command,
                                  galvan_region_t region, bool is_target) {
  galvan_backend_texel_copy_t* copy = (galvan_backend_texel_copy_t*)command->base.texels;
  galvan_backend_texels_t* side = is_target ? &copy->target : &copy->source;
  galvan_backend_span_t* span = is_target ? &command->base.target : &command->base.source;
  const galvan_texture_t* texture = region.texture;
  if (texture->device != recorder.device)
    return INVALID("%s is a texture of another device", role_of(is_target));
  *side = (galvan_backend_texels_t){&texture->base, region.level, region.origin};
  gv_operand_t operand = {texture->range, access_of(is_target), role_of(is_target)};
  if (recorder.device->backend->has_plain_textures) {
    operand.range.offset += gv_texture_locate(texture, side);
    operand.range.length = length_of(copy, side);
  }
  GALVAN_TRY(gv_command_add_operand(recorder, command, operand, span));
  if (!texture->base.span.memory) *span = (galvan_backend_span_t){0};
  return NULL;
}

static galvan_status_t add_rows(gv_recorder_t recorder, gv_command_t* command, galvan_range_t range,
                                uint64_t row_pitch, bool is_target) {
  galvan_backend_texel_copy_t* copy = (galvan_backend_texel_copy_t*)command->base.texels;
  gv_operand_t operand = {range, access_of(is_target), role_of(is_target),
                          .texel_size = copy->texel_size};
  GALVAN_TRY(gv_rows_check(copy->size, copy->texel_size, &row_pitch, &operand.minimum_length));
  *(is_target ? &copy->target : &copy->source) =
      (galvan_backend_texels_t){.row_pitch = row_pitch, .plane_pitch = row_pitch * copy->size.y};
  GALVAN_TRY(gv_command_add_operand(recorder, command, operand,
                                    is_target ? &command->base.target : &command->base.source));
  gv_operand_t* added = &command->operands[command->operand_count - 1];
  if (!range.slot || range.length == GALVAN_WHOLE) added->range.length = operand.minimum_length;
  return NULL;
}

// Checks `region`, which gives the command its size.
static galvan_status_t begin(gv_recorder_t recorder, galvan_backend_command_kind_t kind,
                             galvan_region_t* region, gv_command_t** out_command) {
  GALVAN_TRY(gv_region_check(region));
  GALVAN_TRY(gv_command_create(recorder, kind, 2, out_command));
  galvan_backend_texel_copy_t copy = {.size = region->size,
                                      .texel_size = region->texture->format->size};
  (*out_command)->base.texels = (void*)gv_arena_copy(recorder.arena, &copy, sizeof copy);
  return (*out_command)->base.texels ? NULL : gv_out_of_memory();
}

static galvan_status_t check_writable(const galvan_texture_t* texture) {
  return texture && texture->base.info.read_only ? INVALID("cannot write a read-only texture")
                                                 : NULL;
}

galvan_status_t gv_texel_copy_check(const gv_command_t* command, const galvan_range_t ranges[2]) {
  const galvan_backend_texel_copy_t* copy = command->base.texels;
  const galvan_backend_texture_t *a = copy->source.texture, *b = copy->target.texture;
  bool overlaps = gv_ranges_meet(ranges[0], ranges[1], NULL, &(int64_t){0});
  if (overlaps && a && b && (a->parent ? a->parent : a) == (b->parent ? b->parent : b)) {
    galvan_size_t from = copy->source.origin, to = copy->target.origin, size = copy->size;
    from.z += a->first_slice;
    to.z += b->first_slice;
    overlaps = a->first_level + copy->source.level == b->first_level + copy->target.level &&
               from.x < to.x + size.x && to.x < from.x + size.x && from.y < to.y + size.y &&
               to.y < from.y + size.y && from.z < to.z + size.z && to.z < from.z + size.z;
  }
  return overlaps ? INVALID("the copy's source and target overlap") : NULL;
}

static galvan_status_t finish(galvan_command_buffer_t* commands, gv_command_t* command) {
  galvan_range_t ranges[] = {command->operands[0].range, command->operands[1].range};
  if (!command->has_slots) GALVAN_TRY(gv_texel_copy_check(command, ranges));
  return gv_command_buffer_append(commands, command);
}

galvan_status_t gv_command_buffer_upload(galvan_command_buffer_t* commands, galvan_range_t source,
                                         uint64_t row_pitch, galvan_region_t target) {
  gv_recorder_t recorder;
  gv_command_t* command;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(begin(recorder, GALVAN_COMMAND_COPY_TEXELS, &target, &command));
  GALVAN_TRY(add_rows(recorder, command, source, row_pitch, false));
  GALVAN_TRY(add_region(recorder, command, target, true));
  return finish(commands, command);
}

galvan_status_t galvan_command_buffer_copy_to_texture(galvan_command_buffer_t* commands,
                                                      galvan_range_t source, uint64_t row_pitch,
                                                      galvan_region_t target) {
  GALVAN_TRY(check_writable(target.texture));
  return gv_command_buffer_upload(commands, source, row_pitch, target);
}

galvan_status_t galvan_command_buffer_copy_from_texture(galvan_command_buffer_t* commands,
                                                        galvan_region_t source,
                                                        galvan_range_t target, uint64_t row_pitch) {
  gv_recorder_t recorder;
  gv_command_t* command;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(begin(recorder, GALVAN_COMMAND_COPY_TEXELS, &source, &command));
  GALVAN_TRY(add_region(recorder, command, source, false));
  GALVAN_TRY(add_rows(recorder, command, target, row_pitch, true));
  return finish(commands, command);
}

galvan_status_t galvan_command_buffer_copy_texture(galvan_command_buffer_t* commands,
                                                   galvan_region_t source, galvan_region_t target) {
  gv_recorder_t recorder;
  gv_command_t* command;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(begin(recorder, GALVAN_COMMAND_COPY_TEXELS, &source, &command));
  GALVAN_TRY(gv_region_check(&target));
  if (source.size.x > target.size.x || source.size.y > target.size.y ||
      source.size.z > target.size.z) {
    return galvan_status_create(
        GALVAN_OUT_OF_RANGE, "cannot copy %u x %u x %u texels into %u x %u x %u", source.size.x,
        source.size.y, source.size.z, target.size.x, target.size.y, target.size.z);
  }
  if (source.texture->format != target.texture->format) {
    return INVALID("cannot copy %s to %s; copy from a view that has the target's format",
                   source.texture->format->name, target.texture->format->name);
  }
  GALVAN_TRY(check_writable(target.texture));
  GALVAN_TRY(add_region(recorder, command, source, false));
  GALVAN_TRY(add_region(recorder, command, target, true));
  return finish(commands, command);
}

// Mipmaps -----------------------------------------------------------------------------------------

static galvan_status_t dispatch_levels(galvan_command_buffer_t* commands, galvan_kernel_t* kernel,
                                       galvan_texture_t* view) {
  for (uint32_t level = 1; level < view->base.info.level_count; level++) {
    galvan_size_t size = galvan_texture_level_size(view, level);
    galvan_argument_t arguments[] = {galvan_texture_argument("from", view),
                                     galvan_texture_argument("to", view),
                                     galvan_bytes_argument("lod", &level, sizeof level)};
    GALVAN_TRY(galvan_command_buffer_dispatch(
        commands, GALVAN_OPTIONS(galvan_dispatch_t, .kernel = kernel, .arguments = arguments,
                                 .argument_count = GV_COUNT(arguments),
                                 .grid = galvan_threads(size.x, size.y, size.z))));
  }
  return NULL;
}

static galvan_status_t generate_by_kernel(galvan_command_buffer_t* commands,
                                          galvan_texture_t* texture) {
  bool is_3d = texture->base.info.type == GALVAN_TEXTURE_3D;
  galvan_kernel_t* kernel;
  galvan_texture_t* view;
  GALVAN_TRY(gv_texture_mipmapper(texture, &kernel));
  GALVAN_TRY(galvan_texture_create_view(
      texture,
      GALVAN_OPTIONS(galvan_view_options_t,
                     .type = is_3d ? GALVAN_TEXTURE_3D : GALVAN_TEXTURE_2D_ARRAY),
      &view));
  galvan_status_t status = dispatch_levels(commands, kernel, view);
  galvan_texture_release(view);
  return status;
}

galvan_status_t galvan_command_buffer_generate_mipmaps(galvan_command_buffer_t* commands,
                                                       galvan_texture_t* texture) {
  gv_recorder_t recorder;
  gv_command_t* command;
  galvan_region_t region = galvan_level(texture, 0);
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(begin(recorder, GALVAN_COMMAND_GENERATE_MIPMAPS, &region, &command));
  GALVAN_TRY(check_writable(texture));
  if (texture->format->kind != GALVAN_NUMBER_FLOAT || texture->format->is_depth) {
    return INVALID("cannot generate mipmaps of %s, which cannot be filtered; write each level",
                   texture->format->name);
  }
  if (texture->base.info.level_count == 1) return NULL;
  if (recorder.device->backend->has_plain_textures) return generate_by_kernel(commands, texture);
  GALVAN_TRY(add_region(recorder, command, region, true));
  return gv_command_buffer_append(commands, command);
}
