// Indirect command buffers, which the host encodes. A range is read when its command buffer is
// sent, so the host can still change it between encoding and committing.
#include "metal/encoders.h"

MTLIndirectCommandBuffer* mtl_new_indirect(MTLIndirectCommandBufferDescriptor* descriptor,
                                           NSUInteger count, MTLResourceOptions options) {
  const MTLIndirectCommandType dispatches =
      MTLIndirectCommandTypeConcurrentDispatch | MTLIndirectCommandTypeConcurrentDispatchThreads;
  SDK_REQUIRE(descriptor && count,
              "newIndirectCommandBuffer: the descriptor is nil, or the count is zero");
  SDK_REQUIRE(descriptor->command_types && !(descriptor->command_types & ~dispatches),
              "Galvan has only indirect commands that dispatch");
  mtl_command_t** commands = calloc(count, sizeof(void*));
  if (!commands) return nil;
  MTLIndirectCommandBuffer* self = RT_NEW(MTLIndirectCommandBuffer);
  self->resource.resource_options = options;
  self->descriptor = rt_copy(descriptor);
  self->size = count;
  self->commands = commands;
  return self;
}

static void check_range(const MTLIndirectCommandBuffer* self, NSRange range) {
  SDK_REQUIRE(self, "an indirect command buffer is nil");
  SDK_REQUIRE(sdk_fits(range.location, range.length, self->size),
              "%lu commands from index %lu are beyond the indirect command buffer's size of %lu",
              range.length, range.location, self->size);
}

static void forget_recording(MTLIndirectCommandBuffer* self) {
  pthread_mutex_lock(&self->mutex);
  galvan_command_buffer_t* recorded = self->recorded;
  self->recorded = NULL;
  pthread_mutex_unlock(&self->mutex);
  galvan_command_buffer_release(recorded);
}

void mtl_indirect_reset(MTLIndirectCommandBuffer* self, NSRange range) {
  check_range(self, range);
  forget_recording(self);
  for (mtl_command_t** place = self->commands + range.location; range.length--; place++) {
    if (!*place) continue;
    objc_release((*place)->dispatch.pipeline);
    mtl_bindings_clear(&(*place)->bindings);
    free(*place);
    *place = NULL;
  }
}

void mtl_indirect_destroy(MTLIndirectCommandBuffer* self) {
  mtl_indirect_reset(self, NSMakeRange(0, self->size));
  free(self->commands);
  objc_release(self->descriptor);
}

// Setting commands --------------------------------------------------------------------------------

MTLIndirectComputeCommand* mtl_indirect_command(MTLIndirectCommandBuffer* self, NSUInteger index) {
  check_range(self, NSMakeRange(index, 1));
  MTLIndirectComputeCommand* command = ns_temporary(&MTLIndirectComputeCommand_class);
  command->owner = objc_retain(self);
  command->index = index;
  return command;
}

mtl_command_t* mtl_edit(MTLIndirectComputeCommand* self) {
  forget_recording(self->owner);
  mtl_command_t** place = &self->owner->commands[self->index];
  if (!*place) *place = sdk_allocate(sizeof **place);
  return *place;
}

void mtl_edit_pipeline(MTLIndirectComputeCommand* self, MTLComputePipelineState* pipeline) {
  SDK_REQUIRE(
      pipeline && pipeline->support_indirect_command_buffers,
      "an indirect command's pipeline needs supportIndirectCommandBuffers in its descriptor");
  SDK_REQUIRE(!self->owner->descriptor->inherit_pipeline_state,
              "an indirect command that inherits its pipeline cannot set one");
  rt_replace(&mtl_edit(self)->dispatch.pipeline, objc_retain(pipeline));
}

void mtl_edit_buffer(MTLIndirectComputeCommand* self, MTLBuffer* buffer, NSUInteger offset,
                     NSUInteger index) {
  const MTLIndirectCommandBufferDescriptor* descriptor = self->owner->descriptor;
  SDK_REQUIRE(!descriptor->inherit_buffers,
              "setKernelBuffer: an indirect command that inherits its buffers cannot set one");
  SDK_REQUIRE(index < descriptor->max_kernel_buffer_bind_count,
              "setKernelBuffer: the index %lu is not below maxKernelBufferBindCount", index);
  mtl_bind_buffer(&mtl_edit(self)->bindings, buffer, offset, index);
}

void mtl_edit_grid(MTLIndirectComputeCommand* self, galvan_grid_kind_t kind, MTLSize size,
                   MTLSize group_size) {
  mtl_dispatch_t* dispatch = &mtl_edit(self)->dispatch;
  dispatch->grid = (galvan_grid_t){mtl_is_empty(size) ? GALVAN_GRID_NONE : kind, mtl_size(size)};
  dispatch->group_size = mtl_size(group_size);
}

static void copy_commands(mtl_step_t* step) {
  MTLIndirectCommandBuffer *source = step->objects[0], *target = step->objects[1];
  uint64_t from = step->numbers[0], to = step->numbers[1], count = step->numbers[2];
  mtl_indirect_reset(target, NSMakeRange(to, count));
  for (size_t i = 0; source && i < count; i++) {
    const mtl_command_t* command = source->commands[from + i];
    if (!command) continue;
    mtl_command_t* copy = target->commands[to + i] = sdk_allocate(sizeof *copy);
    *copy = (mtl_command_t){command->dispatch, command->has_barrier};
    objc_retain(copy->dispatch.pipeline);
    mtl_bindings_copy(&copy->bindings, &command->bindings);
  }
}

void mtl_encode_indirect_copy(id encoder, MTLIndirectCommandBuffer* source, NSRange range,
                              MTLIndirectCommandBuffer* target, NSUInteger index) {
  if (source) check_range(source, range);
  check_range(target, NSMakeRange(index, range.length));
  SDK_REQUIRE(
      source != target || MAX(index, range.location) - MIN(index, range.location) >= range.length,
      "copyIndirectCommandBuffer: the ranges overlap");
  mtl_add_step(mtl_owner(encoder), (mtl_step_t){copy_commands, .objects = {source, target},
                                                .numbers = {range.location, index, range.length}});
}

// Running them ------------------------------------------------------------------------------------

// Returns whether the list would be the same for any encoder.
static bool record(const MTLIndirectCommandBuffer* self, NSRange range, MTLIndirectContext* context,
                   galvan_command_buffer_t* commands) {
  const MTLIndirectCommandBufferDescriptor* descriptor = self->descriptor;
  bool is_reusable = !descriptor->inherit_buffers && !descriptor->inherit_pipeline_state,
       has_barrier = true;
  for (size_t i = range.location; i < NSMaxRange(range); i++) {
    const mtl_command_t* command = self->commands[i];
    has_barrier |= command && command->has_barrier;
    if (!command || !command->dispatch.grid.kind) continue;
    mtl_dispatch_t dispatch = command->dispatch;
    if (descriptor->inherit_pipeline_state) dispatch.pipeline = context->pipeline;
    dispatch.is_concurrent = !has_barrier;
    memcpy(context->bindings.threadgroup_memory, command->bindings.threadgroup_memory,
           sizeof command->bindings.threadgroup_memory);
    mtl_record(commands, &dispatch,
               descriptor->inherit_buffers ? &context->bindings : &command->bindings,
               &context->uses);
    is_reusable &= !mtl_follows_addresses(dispatch.pipeline);
    has_barrier = false;
  }
  return is_reusable;
}

static void take_commands(mtl_step_t* step) {
  MTLIndirectCommandBuffer* self = step->objects[0];
  NSRange range = {step->numbers[0], step->numbers[1]};
  pthread_mutex_lock(&self->mutex);
  if (self->recorded && memcmp(&range, &self->recorded_range, sizeof range) == 0) {
    galvan_command_buffer_retain(step->commands = self->recorded);
  } else {
    mtl_check(galvan_command_buffer_create(mtl_device->device, &step->commands),
              "executeCommandsInBuffer");
    if (record(self, range, step->objects[1], step->commands)) {
      galvan_command_buffer_release(self->recorded);
      galvan_command_buffer_retain(self->recorded = step->commands);
      self->recorded_range = range;
    }
  }
  pthread_mutex_unlock(&self->mutex);
}

void mtl_encode_indirect(MTLComputeCommandEncoder* encoder, MTLIndirectCommandBuffer* buffer,
                         NSRange range) {
  check_range(buffer, range);
  MTLIndirectContext* context = RT_NEW(MTLIndirectContext);
  context->pipeline = objc_retain(encoder->pipeline);
  if (buffer->descriptor->inherit_buffers)
    mtl_bindings_copy(&context->bindings, &encoder->bindings);
  mtl_gather_uses(encoder, &context->uses);
  mtl_add_step(mtl_owner(encoder), (mtl_step_t){take_commands, .objects = {buffer, context},
                                                .numbers = {range.location, range.length}});
  objc_release(context);
}
