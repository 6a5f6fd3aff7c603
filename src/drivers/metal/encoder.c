#include "drivers/metal/encoder.h"

#include "base/memory.h"
#include "drivers/metal/library.h"
#include "drivers/metal/texture.h"

// Encoders ----------------------------------------------------------------------------------------

void gv_metal_encoder_end(gv_metal_encoder_t* encoder) {
  if (!encoder->compute && !encoder->blit) return;
  if (encoder->compute) gv_send_compute_update(encoder->compute, encoder->fence);
  if (encoder->blit) gv_send_blit_update(encoder->blit, encoder->fence);
  gv_send_end_encoding(encoder->compute ? encoder->compute : encoder->blit);
  encoder->compute = encoder->blit = NULL;
  encoder->must_wait = true;
}

static galvan_status_t no_encoder(void) {
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "Metal could not make a command encoder");
}

static galvan_status_t open_compute(gv_metal_encoder_t* encoder) {
  bool needs_barrier = encoder->needs_barrier;
  encoder->needs_barrier = false;
  if (encoder->compute) {
    if (needs_barrier && encoder->is_concurrent) {
      gv_send_memory_barrier(encoder->compute,
                             GV_MTLBarrierScopeBuffers | GV_MTLBarrierScopeTextures);
    }
    return NULL;
  }
  gv_metal_encoder_end(encoder);
  encoder->compute = gv_send_compute_encoder(
      encoder->command_buffer,
      encoder->is_concurrent ? GV_MTLDispatchTypeConcurrent : GV_MTLDispatchTypeSerial);
  if (!encoder->compute) return no_encoder();
  if (encoder->must_wait) gv_send_compute_wait(encoder->compute, encoder->fence);
  encoder->bound = (gv_metal_bound_t){0};
  return NULL;
}

// A blit encoder has no barrier, so commands that must not overlap get one each.
galvan_status_t gv_metal_encoder_open_blit(gv_metal_encoder_t* encoder) {
  bool needs_barrier = encoder->needs_barrier;
  encoder->needs_barrier = false;
  if (encoder->blit && !needs_barrier) return NULL;
  gv_metal_encoder_end(encoder);
  encoder->blit = gv_send_blit_encoder(encoder->command_buffer);
  if (!encoder->blit) return no_encoder();
  if (encoder->must_wait) gv_send_blit_wait(encoder->blit, encoder->fence);
  return NULL;
}

// Arguments ---------------------------------------------------------------------------------------

// Returns the slot's bit if it has changed.
static uint32_t note_buffer(gv_metal_encoder_t* encoder,
                            const galvan_backend_argument_t* argument) {
  galvan_backend_span_t span = galvan_backend_resolve(encoder->work, argument->span);
  gv_metal_bound_t* bound = &encoder->bound;
  uint32_t index = argument->index;
  if (!span.memory) {
    // Always sent, because a slot that holds inline bytes is noted as nil too.
    bound->buffers[index] = NULL;
    bound->offsets[index] = 0;
    return UINT32_C(1) << index;
  }
  const gv_metal_memory_t* memory = gv_metal_span_memory(span);
  // An empty range can lie at the very end, where Metal allows no offset.
  uint64_t offset = span.offset < memory->length ? span.offset : 0;
  if (bound->buffers[index] == memory->buffer && bound->offsets[index] == offset) return 0;
  bound->buffers[index] = memory->buffer;
  bound->offsets[index] = offset;
  return UINT32_C(1) << index;
}

// One message for each run of neighbouring slots.
static void send_buffers(gv_metal_encoder_t* encoder, uint32_t changed) {
  while (changed) {
    uint32_t first = (uint32_t)__builtin_ctz(changed);
    uint32_t count = (uint32_t)__builtin_ctz(~(changed >> first));
    gv_send_set_buffers(encoder->compute, &encoder->bound.buffers[first],
                        &encoder->bound.offsets[first], (gv_ns_range_t){first, count});
    changed &= ~(((UINT32_C(1) << count) - 1) << first);
  }
}

// Metal checks the length against the parameter's type with its padding, and refuses none at all.
static void send_bytes(gv_metal_encoder_t* encoder, const galvan_backend_argument_t* argument) {
  static const char zeros[16];
  gv_send_set_bytes(encoder->compute, argument->size ? argument->bytes : zeros,
                    GV_MAX(gv_align_up(argument->size, 16), sizeof zeros), argument->index);
  encoder->bound.buffers[argument->index] = NULL;
}

static void send_threadgroup_length(gv_metal_encoder_t* encoder, uint32_t index, uint32_t length) {
  gv_metal_bound_t* bound = &encoder->bound;
  if (bound->threadgroup_lengths[index] == length) return;
  gv_send_set_threadgroup_memory(encoder->compute, length, index);
  bound->threadgroup_total = bound->threadgroup_total - bound->threadgroup_lengths[index] + length;
  bound->threadgroup_lengths[index] = length;
}

// Lengths that earlier dispatches left in other slots can count against the limit.
static void drop_stale_lengths(gv_metal_encoder_t* encoder, uint32_t static_memory, uint32_t kept) {
  uint32_t limit = encoder->device->gpu->limits.max_threadgroup_memory;
  if (encoder->bound.threadgroup_total + static_memory <= limit) return;
  for (uint32_t index = 0; index < GV_METAL_SLOTS; ++index) {
    if (!(kept >> index & 1)) send_threadgroup_length(encoder, index, 0);
  }
}

static galvan_status_t send_arguments(gv_metal_encoder_t* encoder,
                                      const galvan_backend_dispatch_t* dispatch) {
  const galvan_kernel_info_t* info = &((const gv_metal_kernel_t*)dispatch->kernel)->info;
  uint32_t changed_buffers = 0, threadgroup_slots = 0;
  for (size_t i = 0; i < dispatch->argument_count; ++i) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    if (i < info->parameter_count && info->parameters[i]->is_absent) continue;
    if (argument->index >= GV_METAL_SLOTS && argument->kind != GALVAN_ARGUMENT_TEXTURE) {
      return galvan_status_create(GALVAN_OUT_OF_RANGE, "kernel '%s': index %u is not below %d",
                                  info->name, argument->index, GV_METAL_SLOTS);
    }
    switch (argument->kind) {
      case GALVAN_ARGUMENT_NULL:
      case GALVAN_ARGUMENT_BUFFER: changed_buffers |= note_buffer(encoder, argument); break;
      case GALVAN_ARGUMENT_BYTES: send_bytes(encoder, argument); break;
      case GALVAN_ARGUMENT_THREADGROUP:
        send_threadgroup_length(encoder, argument->index, (uint32_t)argument->size);
        threadgroup_slots |= UINT32_C(1) << argument->index;
        break;
      case GALVAN_ARGUMENT_TEXTURE: {
        const galvan_backend_texture_t* texture = argument->bytes;
        gv_send_set_texture(encoder->compute, texture ? texture->state : NULL, argument->index);
        break;
      }
      case GALVAN_ARGUMENT_SAMPLER:
        gv_send_set_sampler(encoder->compute,
                            ((const galvan_backend_sampler_t*)argument->bytes)->state,
                            argument->index);
        break;
    }
  }
  send_buffers(encoder, changed_buffers);
  drop_stale_lengths(encoder, info->static_threadgroup_memory, threadgroup_slots);
  return NULL;
}

// Makes resident the buffers that the kernel reaches through pointers, and only reads or not.
static void send_uses(gv_metal_encoder_t* encoder, const galvan_backend_dispatch_t* dispatch,
                      bool is_read_only) {
  uint64_t usage = GV_MTLResourceUsageRead | (is_read_only ? 0 : GV_MTLResourceUsageWrite);
  gv_id_t batch[64];
  size_t count = 0;
  for (size_t i = 0; i < dispatch->use_count; ++i) {
    galvan_backend_span_t span = galvan_backend_resolve(encoder->work, dispatch->uses[i]);
    if (span.memory && (span.access == GALVAN_ACCESS_READ) == is_read_only) {
      batch[count++] = gv_metal_span_memory(span)->buffer;
    }
    if (count == GV_COUNT(batch) || (count && i + 1 == dispatch->use_count)) {
      gv_send_use_resources(encoder->compute, batch, count, usage);
      count = 0;
    }
  }
}

static void send_texture_uses(gv_metal_encoder_t* encoder,
                              const galvan_backend_dispatch_t* dispatch) {
  for (size_t i = 0; i < dispatch->texture_count; ++i) {
    const galvan_backend_texture_use_t* use = &dispatch->textures[i];
    if (!use->id) continue;
    bool is_read_only = use->access == GALVAN_ACCESS_READ || use->texture->kernels_only_read;
    gv_send_use_resources(encoder->compute, &(gv_id_t){use->texture->state}, 1,
                          GV_MTLResourceUsageRead | (is_read_only ? 0 : GV_MTLResourceUsageWrite));
  }
}

// Commands ----------------------------------------------------------------------------------------

static gv_mtl_size_t to_metal(galvan_size_t size) {
  return (gv_mtl_size_t){size.x, size.y, size.z};
}

static void send_grid(gv_metal_encoder_t* encoder, const galvan_backend_dispatch_t* dispatch) {
  gv_mtl_size_t group_size = to_metal(dispatch->group_size);
  if (dispatch->grid_kind == GALVAN_GRID_INDIRECT) {
    galvan_backend_span_t counts = galvan_backend_resolve(encoder->work, dispatch->counts);
    gv_send_dispatch_indirect(encoder->compute, gv_metal_span_memory(counts)->buffer, counts.offset,
                              group_size);
  } else if (dispatch->grid_kind == GALVAN_GRID_THREADS) {
    gv_send_dispatch_threads(encoder->compute, to_metal(dispatch->threads), group_size);
  } else {
    gv_send_dispatch_groups(encoder->compute, to_metal(dispatch->groups), group_size);
  }
}

galvan_status_t gv_metal_encode_dispatch(gv_metal_encoder_t* encoder,
                                         const galvan_backend_dispatch_t* dispatch) {
  const gv_metal_kernel_t* kernel = dispatch->kernel;
  GALVAN_TRY(open_compute(encoder));
  if (encoder->bound.pipeline != kernel->pipeline) {
    gv_send_set_pipeline(encoder->compute, kernel->pipeline);
    encoder->bound.pipeline = kernel->pipeline;
  }
  GALVAN_TRY(send_arguments(encoder, dispatch));
  send_uses(encoder, dispatch, true);
  send_uses(encoder, dispatch, false);
  send_texture_uses(encoder, dispatch);
  send_grid(encoder, dispatch);
  return NULL;
}

galvan_status_t gv_metal_encode(gv_metal_encoder_t* encoder,
                                const galvan_backend_command_t* command) {
  if (!command->may_overlap) encoder->needs_barrier = true;
  switch (command->kind) {
    case GALVAN_COMMAND_NOTHING: return NULL;
    case GALVAN_COMMAND_DISPATCH: return gv_metal_encode_dispatch(encoder, command->dispatch);
    case GALVAN_COMMAND_MATMUL: return gv_metal_encode_matmul(encoder, command->matmul);
    case GALVAN_COMMAND_COPY_TEXELS:
    case GALVAN_COMMAND_GENERATE_MIPMAPS: return gv_metal_encode_texels(encoder, command);
    case GALVAN_COMMAND_FILL:
    case GALVAN_COMMAND_COPY:
    case GALVAN_COMMAND_UPDATE: return gv_metal_encode_transfer(encoder, command);
  }
  return galvan_status_create(GALVAN_INTERNAL, "unknown command %d", (int)command->kind);
}

galvan_status_t gv_metal_encode_synchronize(gv_metal_encoder_t* encoder,
                                            const gv_metal_managed_set_t* set) {
  encoder->needs_barrier = true;
  for (size_t i = 0; i < set->count; ++i) {
    if (!set->uses[i].is_written) continue;
    GALVAN_TRY(gv_metal_encoder_open_blit(encoder));
    gv_send_synchronize(encoder->blit, set->uses[i].memory->buffer);
  }
  return NULL;
}
