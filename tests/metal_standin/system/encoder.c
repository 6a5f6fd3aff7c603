// Compute and blit encoders, which check each command as Metal's validation layer would.
#include "metal_standin/system/gpu.h"

static void destroy_encoder(object_t* object) {
  encoder_t* encoder = object->data;
  release(encoder->retained);
  release(encoder->untracked);
  free(encoder->commands);
  free(encoder->residents);
}

static void new_encoder(message_t* message, const char* owner, bool is_concurrent) {
  object_t* object = message->result.object = create(owner, sizeof(encoder_t), destroy_encoder);
  *(encoder_t*)object->data =
      (encoder_t){message->self, is_concurrent, .retained = new_array(), .untracked = new_array()};
  ((encoder_t*)object->data)->has_waited = follows_event(message->self);
  open_encoder(message->self, object);
}

static void new_compute_encoder(message_t* message) {
  new_encoder(message, "MTLComputeCommandEncoder",
              message->arguments[0].number == constant("MTLDispatchTypeConcurrent"));
}

static void new_blit_encoder(message_t* message) {
  new_encoder(message, "MTLBlitCommandEncoder", true);
}

static encoder_t* encoder_of(const message_t* message) {
  encoder_t* encoder = message->self->data;
  require(encoder->command_buffer, "%s: the encoder has ended", message->selector);
  return encoder;
}

static object_t* device_of(const encoder_t* encoder) {
  return get(encoder->command_buffer, "device").object;
}

static object_t* use(encoder_t* encoder, object_t* object, const char* owner) {
  if (!object) return NULL;
  check_object(object, owner, "encoding");
  require(get(object, "device").object == device_of(encoder), "the %s is of another device", owner);
  append(encoder->retained, retain(object));
  if (strcmp(owner, "MTLBuffer") == 0 && buffer_of(object)->is_untracked) {
    append(encoder->untracked, retain(object));
  }
  return object;
}

static void add_command(encoder_t* encoder, command_t command) {
  command.follows_barrier = encoder->has_barrier || !encoder->is_concurrent;
  encoder->has_barrier = false;
  encoder->commands = grow(encoder->commands, encoder->command_count, sizeof command);
  encoder->commands[encoder->command_count++] = command;
}

// Ordering ----------------------------------------------------------------------------------------

static void end_encoding(message_t* message) {
  encoder_t* encoder = encoder_of(message);
  for (size_t i = 0; i < count_of(encoder->untracked); ++i) {
    require(encoder->has_waited || !buffer_of(item_at(encoder->untracked, i))->unfinished_encoders,
            "nothing orders this encoder after an earlier one that uses the same untracked buffer");
  }
  for (size_t i = 0; i < count_of(encoder->untracked); ++i) {
    ++buffer_of(item_at(encoder->untracked, i))->unfinished_encoders;
  }
  close_encoder(encoder->command_buffer);
  encoder->command_buffer = NULL;
}

static void update_fence(message_t* message) {
  put_number(use(encoder_of(message), message->arguments[0].object, "MTLFence"), "is updated",
             true);
}

static void wait_for_fence(message_t* message) {
  encoder_t* encoder = encoder_of(message);
  const object_t* fence = use(encoder, message->arguments[0].object, "MTLFence");
  require(get(fence, "is updated").number, "no earlier encoder updates this fence");
  require(encoder->command_count == 0, "the wait comes after commands of the same encoder");
  encoder->has_waited = true;
}

static void memory_barrier(message_t* message) {
  uint64_t all = constant("MTLBarrierScopeBuffers") | constant("MTLBarrierScopeTextures");
  if ((message->arguments[0].number & all) == all) encoder_of(message)->has_barrier = true;
}

// Bindings ----------------------------------------------------------------------------------------

static size_t slot(uint64_t index) {
  require(index < SLOTS, "index %llu is not below %d", (unsigned long long)index, SLOTS);
  return index;
}

static void set_pipeline(message_t* message) {
  encoder_t* encoder = encoder_of(message);
  encoder->bindings.pipeline =
      use(encoder, message->arguments[0].object, "MTLComputePipelineState");
}

static void bind(encoder_t* encoder, object_t* buffer, uint64_t offset, uint64_t index) {
  encoder->bindings.buffers[slot(index)] =
      (binding_t){use(encoder, buffer, "MTLBuffer"), offset, !buffer};
  require(!buffer || offset < buffer_of(buffer)->length, "the offset is not inside the buffer");
}

static void set_buffer(message_t* message) {
  const value_t* arguments = message->arguments;
  bind(encoder_of(message), arguments[0].object, arguments[1].number, arguments[2].number);
}

static void set_buffers(message_t* message) {
  object_t* const* buffers = message->arguments[0].pointer;
  const uint64_t* offsets = message->arguments[1].pointer;
  const uint64_t* range = message->arguments[2].words;
  for (size_t i = 0; i < range[1]; ++i)
    bind(encoder_of(message), buffers[i], offsets[i], range[0] + i);
}

static void set_bytes(message_t* message) {
  encoder_t* encoder = encoder_of(message);
  const value_t* arguments = message->arguments;
  require(arguments[0].pointer && arguments[1].number > 0 && arguments[1].number <= 4096,
          "setBytes: takes from 1 to 4096 bytes");
  object_t* bytes = new_bytes("NSData", arguments[0].pointer, arguments[1].number);
  append(encoder->retained, bytes);
  encoder->bindings.buffers[slot(arguments[2].number)] = (binding_t){bytes, 0};
}

static void set_threadgroup_memory(message_t* message) {
  uint64_t length = message->arguments[0].number;
  require(length % 16 == 0, "a threadgroup memory length must be a multiple of 16");
  encoder_of(message)->bindings.threadgroup_lengths[slot(message->arguments[1].number)] = length;
}

static void set_texture(message_t* message) {
  encoder_t* encoder = encoder_of(message);
  object_t* texture = use(encoder, message->arguments[0].object, "MTLTexture");
  require(message->arguments[1].number < TEXTURE_SLOTS, "the texture's index is too large");
  encoder->bindings.textures[message->arguments[1].number] = (binding_t){texture, 0, !texture};
}

static void set_sampler(message_t* message) {
  encoder_t* encoder = encoder_of(message);
  require(message->arguments[1].number < SAMPLER_SLOTS, "the sampler's index is too large");
  encoder->bindings.samplers[message->arguments[1].number] =
      use(encoder, message->arguments[0].object, "MTLSamplerState");
}

static object_t* use_either(encoder_t* encoder, object_t* resource) {
  if (resource) check_object(resource, "MTLResource", "encoding");
  return use(encoder, resource, resource && is_buffer(resource) ? "MTLBuffer" : "MTLTexture");
}

static void add_resident(encoder_t* encoder, object_t* resource, uint64_t usage) {
  require(resource, "a resource cannot be nil");
  encoder->residents = grow(encoder->residents, encoder->resident_count, sizeof(resident_t));
  encoder->residents[encoder->resident_count++] =
      (resident_t){use_either(encoder, resource), usage & constant("MTLResourceUsageWrite")};
}

static void use_resource(message_t* message) {
  add_resident(encoder_of(message), message->arguments[0].object, message->arguments[1].number);
}

static void use_resources(message_t* message) {
  object_t* const* buffers = message->arguments[0].pointer;
  for (size_t i = 0; i < message->arguments[1].number; ++i) {
    add_resident(encoder_of(message), buffers[i], message->arguments[2].number);
  }
}

// Dispatches --------------------------------------------------------------------------------------

static void check_binding(const encoder_t* encoder, const galvan_parameter_t* parameter) {
  binding_t binding = encoder->bindings.buffers[parameter->index];
  if (binding.is_nil && !parameter->is_reference) return;
  require(binding.object, "nothing is bound for '%s'", parameter->name);
  uint64_t alignment = parameter->type->alignment;
  uint64_t constant_alignment = get(device_of(encoder), "constant alignment").number;
  if (parameter->space == GALVAN_SPACE_CONSTANT && alignment < constant_alignment) {
    alignment = constant_alignment;
  }
  require(!alignment || binding.offset % alignment == 0,
          "the offset for '%s' is not a multiple of %llu", parameter->name,
          (unsigned long long)alignment);
  uint64_t length = is_buffer(binding.object) ? buffer_of(binding.object)->length
                                              : get(binding.object, "size").number;
  require(!parameter->is_reference || length - binding.offset >= parameter->type->size,
          "what is bound for '%s' is shorter than its type", parameter->name);
}

static void check_texture(const encoder_t* encoder, const galvan_parameter_t* parameter) {
  binding_t binding = encoder->bindings.textures[parameter->index];
  require(binding.object || binding.is_nil, "nothing is bound for '%s'", parameter->name);
  require(binding.is_nil || !parameter->type->is_written ||
              (get(binding.object, "usage").number & constant("MTLTextureUsageShaderWrite")),
          "'%s' needs MTLTextureUsageShaderWrite", parameter->name);
}

static void check_bindings(const encoder_t* encoder) {
  const galvan_kernel_info_t* info = galvan_kernel_info(kernel_of(encoder->bindings.pipeline));
  for (size_t i = 0; i < info->parameter_count; ++i) {
    const galvan_parameter_t* parameter = info->parameters[i];
    if (!is_used(parameter)) continue;
    if (parameter->space <= GALVAN_SPACE_CONSTANT) check_binding(encoder, parameter);
    if (parameter->space == GALVAN_SPACE_TEXTURE) check_texture(encoder, parameter);
    require(
        parameter->space != GALVAN_SPACE_SAMPLER || encoder->bindings.samplers[parameter->index],
        "nothing is bound for '%s'", parameter->name);
  }
  uint64_t total = info->static_threadgroup_memory;
  for (size_t i = 0; i < SLOTS; ++i) total += encoder->bindings.threadgroup_lengths[i];
  require(total <= get(device_of(encoder), "maxThreadgroupMemoryLength").number,
          "%llu bytes of threadgroup memory are too many", (unsigned long long)total);
}

static galvan_size_t read_size(value_t size) {
  for (size_t i = 0; i < 3; ++i) {
    require(size.words[i] > 0 && size.words[i] <= UINT32_MAX, "a size of %llu is not allowed",
            (unsigned long long)size.words[i]);
  }
  return (galvan_size_t){(uint32_t)size.words[0], (uint32_t)size.words[1], (uint32_t)size.words[2]};
}

static void add_dispatch(encoder_t* encoder, galvan_grid_t grid, value_t group_size,
                         binding_t counts) {
  const object_t* pipeline = encoder->bindings.pipeline;
  require(pipeline, "a dispatch needs a pipeline state");
  galvan_size_t size = read_size(group_size);
  require((double)size.x * size.y * size.z <=
              (double)get(pipeline, "maxTotalThreadsPerThreadgroup").number,
          "the threadgroup exceeds the pipeline state's limit");
  check_bindings(encoder);
  add_command(encoder, (command_t){COMMAND_DISPATCH, .bindings = encoder->bindings,
                                   .resident_count = encoder->resident_count, .grid = grid,
                                   .group_size = size, .source = counts});
}

static void dispatch_groups(message_t* message) {
  add_dispatch(encoder_of(message),
               (galvan_grid_t){GALVAN_GRID_GROUPS, read_size(message->arguments[0])},
               message->arguments[1], (binding_t){0});
}

static void dispatch_threads(message_t* message) {
  require(get(device_of(encoder_of(message)), "has nonuniform threadgroups").number,
          "dispatchThreads: needs non-uniform threadgroups");
  add_dispatch(encoder_of(message),
               (galvan_grid_t){GALVAN_GRID_THREADS, read_size(message->arguments[0])},
               message->arguments[1], (binding_t){0});
}

// Offsets and lengths of blits, and of an indirect grid's counts, are multiples of 4.
static binding_t read_range(encoder_t* encoder, object_t* buffer, uint64_t offset,
                            uint64_t length) {
  uint64_t size = buffer_of(use(encoder, buffer, "MTLBuffer"))->length;
  require((offset | length) % 4 == 0, "the offset and the length must be multiples of 4");
  require(length > 0 && offset <= size && length <= size - offset,
          "the range is empty or too long");
  require(length <= UINT32_MAX, "Metal keeps only 32 bits of a blit's length");
  return (binding_t){buffer, offset};
}

static void dispatch_indirect(message_t* message) {
  const value_t* arguments = message->arguments;
  add_dispatch(encoder_of(message), (galvan_grid_t){GALVAN_GRID_GROUPS}, arguments[2],
               read_range(encoder_of(message), arguments[0].object, arguments[1].number, 12));
}

// Blits -------------------------------------------------------------------------------------------

static void fill(message_t* message) {
  const value_t* arguments = message->arguments;
  uint64_t length = arguments[1].words[1];
  binding_t target =
      read_range(encoder_of(message), arguments[0].object, arguments[1].words[0], length);
  add_command(encoder_of(message), (command_t){COMMAND_FILL, .target = target, .length = length,
                                               .value = (uint8_t)arguments[2].number});
}

static void copy(message_t* message) {
  const value_t* arguments = message->arguments;
  uint64_t length = arguments[4].number;
  binding_t source =
      read_range(encoder_of(message), arguments[0].object, arguments[1].number, length);
  binding_t target =
      read_range(encoder_of(message), arguments[2].object, arguments[3].number, length);
  require(source.object != target.object || source.offset + length <= target.offset ||
              target.offset + length <= source.offset,
          "the ranges of a copy overlap");
  add_command(encoder_of(message),
              (command_t){COMMAND_COPY, .source = source, .target = target, .length = length});
}

static void synchronize(message_t* message) {
  object_t* buffer = use(encoder_of(message), message->arguments[0].object, "MTLBuffer");
  require(buffer_of(buffer)->host_copy, "synchronizeResource: is only for managed buffers");
  add_command(encoder_of(message), (command_t){COMMAND_SYNCHRONIZE, .target = {buffer}});
}

void add_texel_command(const message_t* message, command_t command) {
  use_either(encoder_of(message), command.source.object);
  use_either(encoder_of(message), command.target.object);
  add_command(encoder_of(message), command);
}

void encode_product(object_t* command_buffer, object_t* product) {
  message_t message = {command_buffer, "a matrix product"};
  new_encoder(&message, "MTLComputeCommandEncoder", false);
  message.self = message.result.object;
  encoder_t* encoder = encoder_of(&message);
  for (size_t i = 1; i < count_of(product); ++i)
    use(encoder, get(item_at(product, i), "data").object, "MTLBuffer");
  append(encoder->retained, product);
  add_command(encoder, (command_t){COMMAND_PRODUCT, .product = product});
  end_encoding(&message);
  release(message.self);
}

const handler_t encoder_handlers[] = {
    {"MTLCommandBuffer", "computeCommandEncoderWithDispatchType:", new_compute_encoder},
    {"MTLCommandBuffer", "blitCommandEncoder", new_blit_encoder},
    {"MTLCommandEncoder", "endEncoding", end_encoding},
    {"MTLComputeCommandEncoder", "updateFence:", update_fence},
    {"MTLComputeCommandEncoder", "waitForFence:", wait_for_fence},
    {"MTLComputeCommandEncoder", "memoryBarrierWithScope:", memory_barrier},
    {"MTLComputeCommandEncoder", "setComputePipelineState:", set_pipeline},
    {"MTLComputeCommandEncoder", "setBuffer:offset:atIndex:", set_buffer},
    {"MTLComputeCommandEncoder", "setBuffers:offsets:withRange:", set_buffers},
    {"MTLComputeCommandEncoder", "setBytes:length:atIndex:", set_bytes},
    {"MTLComputeCommandEncoder", "setThreadgroupMemoryLength:atIndex:", set_threadgroup_memory},
    {"MTLComputeCommandEncoder", "setTexture:atIndex:", set_texture},
    {"MTLComputeCommandEncoder", "setSamplerState:atIndex:", set_sampler},
    {"MTLComputeCommandEncoder", "useResource:usage:", use_resource},
    {"MTLComputeCommandEncoder", "useResources:count:usage:", use_resources},
    {"MTLComputeCommandEncoder", "dispatchThreadgroups:threadsPerThreadgroup:", dispatch_groups},
    {"MTLComputeCommandEncoder", "dispatchThreads:threadsPerThreadgroup:", dispatch_threads},
    {"MTLComputeCommandEncoder",
     "dispatchThreadgroupsWithIndirectBuffer:indirectBufferOffset:threadsPerThreadgroup:",
     dispatch_indirect},
    {"MTLBlitCommandEncoder", "updateFence:", update_fence},
    {"MTLBlitCommandEncoder", "waitForFence:", wait_for_fence},
    {"MTLBlitCommandEncoder", "fillBuffer:range:value:", fill},
    {"MTLBlitCommandEncoder", "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", copy},
    {"MTLBlitCommandEncoder", "synchronizeResource:", synchronize},
    {0},
};
