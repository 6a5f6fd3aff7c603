// What is bound to each index, and how a dispatch's arguments are taken from that.
#include "metal/encoders.h"

enum { RESOURCE_SLOTS = MTL_TEXTURE_SLOTS + MTL_SAMPLER_SLOTS };

static mtl_slot_t* slot_at(mtl_bindings_t* bindings, NSUInteger index) {
  SDK_REQUIRE(index < MTL_BUFFER_SLOTS, "the buffer index %lu is not below %d", index,
              MTL_BUFFER_SLOTS);
  return &bindings->buffers[index];
}

static void replace(mtl_bindings_t* bindings, void* place, id object) {
  id old;
  memcpy(&old, place, sizeof old);
  if (old == object) return;
  memcpy(place, &(id){objc_retain(object)}, sizeof object);
  if (old && bindings->keeper) {
    SDK_APPEND(bindings->keeper->objects, old);
  } else {
    objc_release(old);
  }
}

void mtl_bind_buffer(mtl_bindings_t* bindings, MTLBuffer* buffer, NSUInteger offset,
                     NSUInteger index) {
  mtl_slot_t* slot = slot_at(bindings, index);
  if (buffer && offset > buffer->length) mtl_buffer_check(buffer, offset, 0, "setBuffer");
  replace(bindings, &slot->buffer, buffer);
  slot->offset = offset;
  slot->is_set = true;
  slot->has_bytes = false;
}

void mtl_bind_offset(mtl_bindings_t* bindings, NSUInteger offset, NSUInteger index) {
  MTLBuffer* buffer = slot_at(bindings, index)->buffer;
  SDK_REQUIRE(buffer, "setBufferOffset: no buffer is bound at index %lu", index);
  mtl_bind_buffer(bindings, buffer, offset, index);
}

void mtl_bind_bytes(mtl_bindings_t* bindings, const void* bytes, NSUInteger size,
                    NSUInteger index) {
  mtl_slot_t* slot = slot_at(bindings, index);
  SDK_REQUIRE(size <= MTL_MAX_BYTES, "setBytes: %lu bytes are more than %d; put them in a buffer",
              size, MTL_MAX_BYTES);
  SDK_REQUIRE(bytes || !size, "setBytes: the bytes are NULL");
  replace(bindings, &slot->buffer, nil);
  if (size > slot->capacity) {
    slot->capacity = (uint32_t)size;
    slot->bytes = sdk_resize(slot->bytes, size, 1);
  }
  if (size) memcpy(slot->bytes, bytes, size);
  slot->size = (uint32_t)size;
  slot->has_bytes = true;
}

void mtl_bind_threadgroup(mtl_bindings_t* bindings, NSUInteger size, NSUInteger index) {
  uint32_t limit = mtl_device->info->limits->max_threadgroup_memory;
  SDK_REQUIRE(index < MTL_BUFFER_SLOTS, "setThreadgroupMemoryLength: the index %lu is not below %d",
              index, MTL_BUFFER_SLOTS);
  SDK_REQUIRE(size % 16 == 0 && size <= limit,
              "setThreadgroupMemoryLength: %lu is not a multiple of 16 up to %u", size, limit);
  bindings->threadgroup_memory[index] = (uint32_t)size;
  bindings->threadgroup_indices |= 1U << index;
}

static size_t first_slot(galvan_space_t space) {
  return space == GALVAN_SPACE_TEXTURE ? 0 : MTL_TEXTURE_SLOTS;
}

void mtl_bind_resources(mtl_bindings_t* bindings, galvan_space_t space, const id* objects,
                        NSRange range) {
  int limit = space == GALVAN_SPACE_TEXTURE ? MTL_TEXTURE_SLOTS : MTL_SAMPLER_SLOTS;
  SDK_REQUIRE(sdk_fits(range.location, range.length, limit), "the %s index %lu is not below %d",
              galvan_space_attribute(space), NSMaxRange(range) - 1, limit);
  if (!bindings->resources) bindings->resources = sdk_allocate(RESOURCE_SLOTS * sizeof(id));
  for (size_t i = 0; i < range.length; i++)
    replace(bindings, &bindings->resources[first_slot(space) + range.location + i], objects[i]);
}

void mtl_bind_clamped(mtl_bindings_t* bindings, const id* samplers, const float* lows,
                      const float* highs, NSRange range) {
  for (size_t i = 0; i < range.length; i++) {
    id sampler = mtl_clamped_sampler(samplers[i], lows[i], highs[i]);
    mtl_bind_resources(bindings, GALVAN_SPACE_SAMPLER, &sampler,
                       NSMakeRange(range.location + i, 1));
  }
}

// Indirect commands can have no textures or samplers, so this copies none.
void mtl_bindings_copy(mtl_bindings_t* target, const mtl_bindings_t* source) {
  for (size_t i = 0; i < MTL_BUFFER_SLOTS; i++) {
    const mtl_slot_t* slot = &source->buffers[i];
    if (slot->is_set) mtl_bind_buffer(target, slot->buffer, slot->offset, i);
    if (slot->has_bytes) mtl_bind_bytes(target, slot->bytes, slot->size, i);
    target->threadgroup_memory[i] = source->threadgroup_memory[i];
  }
  target->threadgroup_indices = source->threadgroup_indices;
}

void mtl_bindings_clear(mtl_bindings_t* bindings) {
  for (size_t i = 0; i < MTL_BUFFER_SLOTS; i++) {
    replace(bindings, &bindings->buffers[i].buffer, nil);
    free(bindings->buffers[i].bytes);
  }
  for (size_t i = 0; bindings->resources && i < RESOURCE_SLOTS; i++)
    replace(bindings, &bindings->resources[i], nil);
  free(bindings->resources);
  *bindings = (mtl_bindings_t){0};
}

// Arguments ---------------------------------------------------------------------------------------

typedef struct binder_t {
  const galvan_kernel_info_t* info;
  const mtl_bindings_t* bindings;
  NSArray stand_ins;
} binder_t;

static _Noreturn void refuse(const binder_t* binder, const galvan_parameter_t* parameter,
                             const char* fault) {
  sdk_stop("kernel '%s': argument '%s' ('%s', %s %u) %s", binder->info->name, parameter->name,
           parameter->declared_type, galvan_space_attribute(parameter->space), parameter->index,
           fault);
}

// For bytes that the kernel could write, and for a reference that it needs no value of.
static galvan_range_t stand_in(binder_t* binder, const galvan_parameter_t* parameter,
                               const mtl_slot_t* slot) {
  size_t size = slot->has_bytes ? slot->size : 0;
  MTLBuffer* buffer =
      mtl_new_buffer(MAX(size, parameter->type->size) + !size, MTLResourceStorageModeShared, NULL);
  SDK_REQUIRE(buffer, "out of memory");
  if (size) memcpy(buffer->contents, slot->bytes, size);
  SDK_APPEND(binder->stand_ins.objects, buffer);
  return mtl_buffer_tail(buffer, 0);
}

static void bind_memory(binder_t* binder, const galvan_parameter_t* parameter,
                        galvan_argument_t* argument) {
  static const char zeros[MTL_MAX_BYTES];
  const mtl_slot_t* slot = &binder->bindings->buffers[parameter->index];
  if (slot->buffer && !parameter->is_unused) {
    argument->range = mtl_buffer_tail(slot->buffer, slot->offset);
    return;
  }
  if (!slot->has_bytes && !parameter->is_unused && parameter->is_reference)
    refuse(binder, parameter, "has nothing bound to it");
  bool has_value = slot->has_bytes && slot->size && !parameter->is_unused;
  size_t size = parameter->type->size;
  if (!has_value && !parameter->is_reference && !slot->has_bytes) {
    if (!slot->is_set && !parameter->is_unused)
      refuse(binder, parameter, "has nothing bound to it");
    argument->kind = GALVAN_ARGUMENT_NULL;
  } else if ((parameter->space == GALVAN_SPACE_DEVICE && !parameter->is_const) ||
             (!has_value && size > MTL_MAX_BYTES)) {
    argument->range = stand_in(binder, parameter, slot);
  } else {
    argument->kind = GALVAN_ARGUMENT_BYTES;
    argument->bytes = has_value ? slot->bytes : zeros;
    // Metal reads what the parameter needs from however many bytes there are.
    bool is_number = parameter->is_reference && parameter->type->scalar;
    argument->size = !has_value ? size : is_number ? MIN(slot->size, size) : slot->size;
  }
}

static id resource_of(const binder_t* binder, const galvan_parameter_t* parameter) {
  id* resources = binder->bindings->resources;
  return resources && !parameter->is_unused
             ? resources[first_slot(parameter->space) + parameter->index]
             : nil;
}

static galvan_texture_t* texture_of(const binder_t* binder, const galvan_parameter_t* parameter) {
  const MTLTexture* texture = resource_of(binder, parameter);
  if (!texture) return NULL;
  MTLTextureUsage usage = texture->descriptor->usage;
  if (usage && parameter->type->is_written && !(usage & MTLTextureUsageShaderWrite)) {
    refuse(binder, parameter,
           "is written, so its texture's usage needs MTLTextureUsageShaderWrite");
  }
  if (usage && !parameter->type->is_written && !(usage & MTLTextureUsageShaderRead)) {
    refuse(binder, parameter, "is read, so its texture's usage needs MTLTextureUsageShaderRead");
  }
  return texture->texture;
}

static galvan_sampler_t* sampler_of(binder_t* binder, const galvan_parameter_t* parameter) {
  MTLSamplerState* sampler = resource_of(binder, parameter);
  if (sampler) return sampler->sampler;
  if (!parameter->is_unused) refuse(binder, parameter, "has nothing bound to it");
  sampler = mtl_new_sampler(ns_shared(&MTLSamplerDescriptor_class));
  SDK_APPEND(binder->stand_ins.objects, sampler);
  return sampler->sampler;
}

static void bind(binder_t* binder, const galvan_parameter_t* parameter,
                 galvan_argument_t* argument) {
  *argument = (galvan_argument_t){GALVAN_ARGUMENT_BUFFER, parameter->index};
  switch (parameter->space) {
    case GALVAN_SPACE_THREADGROUP:
      if (!parameter->is_unused && !(binder->bindings->threadgroup_indices >> parameter->index & 1))
        refuse(binder, parameter, "needs setThreadgroupMemoryLength:atIndex:");
      argument->kind = GALVAN_ARGUMENT_THREADGROUP;
      argument->size = binder->bindings->threadgroup_memory[parameter->index];
      if (parameter->is_unused && parameter->is_reference)
        argument->size = MAX(argument->size, parameter->type->size);
      break;
    case GALVAN_SPACE_TEXTURE:
      argument->kind = GALVAN_ARGUMENT_TEXTURE;
      argument->bytes = texture_of(binder, parameter);
      break;
    case GALVAN_SPACE_SAMPLER:
      argument->kind = GALVAN_ARGUMENT_SAMPLER;
      argument->bytes = sampler_of(binder, parameter);
      break;
    default: bind_memory(binder, parameter, argument);
  }
}

static void check_group(const MTLComputePipelineState* pipeline, galvan_size_t size) {
  const char* name = pipeline->info->name;
  double count = (double)size.x * size.y * size.z;
  SDK_REQUIRE(count && count <= (double)pipeline->max_total_threads_per_threadgroup,
              "kernel '%s': a threadgroup of %u x %u x %u must have from 1 to %lu threads", name,
              size.x, size.y, size.z, pipeline->max_total_threads_per_threadgroup);
  SDK_REQUIRE(
      !pipeline->needs_whole_simdgroups || (uint32_t)count % pipeline->info->simd_width == 0,
      "kernel '%s': its descriptor says that a threadgroup is a multiple of the execution width, "
      "and %.0f is not",
      name, count);
  MTLSize required = pipeline->required_threads_per_threadgroup;
  SDK_REQUIRE(!required.width || (size.x == required.width && size.y == required.height &&
                                  size.z == required.depth),
              "kernel '%s' requires threadgroups of %lu x %lu x %lu", name, required.width,
              required.height, required.depth);
}

// As in Metal, a kernel can go back from a buffer's offset, which the sanitizer must be told.
static void use_whole_buffers(const binder_t* binder, galvan_dispatch_t* request,
                              mtl_uses_t* uses) {
  for (size_t i = 0; i < request->use_count; i++) SDK_APPEND(uses->ranges, request->uses[i]);
  for (size_t i = 0; i < MTL_BUFFER_SLOTS; i++) {
    const mtl_slot_t* slot = &binder->bindings->buffers[i];
    if (slot->buffer && slot->offset) mtl_uses_add(uses, slot->buffer, GALVAN_ACCESS_READ);
  }
  request->uses = uses->ranges.items;
  request->use_count = uses->ranges.count;
}

void mtl_record(galvan_command_buffer_t* commands, const mtl_dispatch_t* dispatch,
                const mtl_bindings_t* bindings, const mtl_uses_t* uses) {
  const MTLComputePipelineState* pipeline = dispatch->pipeline;
  SDK_REQUIRE(pipeline, "a dispatch needs setComputePipelineState: first");
  check_group(pipeline, dispatch->group_size);
  binder_t binder = {pipeline->info, bindings};
  galvan_argument_t arguments[2 * MTL_BUFFER_SLOTS + RESOURCE_SLOTS];
  size_t count = 0;
  for (uint32_t i = 0; i < binder.info->parameter_count; i++) {
    if (!binder.info->parameters[i]->is_absent)
      bind(&binder, binder.info->parameters[i], &arguments[count++]);
  }
  galvan_dispatch_t request = {sizeof request,
                               pipeline->kernel,
                               arguments,
                               count,
                               dispatch->grid,
                               dispatch->group_size,
                               .is_concurrent = dispatch->is_concurrent};
  if (uses && mtl_follows_addresses(pipeline)) {
    request.uses = uses->ranges.items;
    request.use_count = uses->ranges.count;
    request.texture_uses = uses->textures.items;
    request.texture_use_count = uses->textures.count;
  }
  mtl_uses_t all = {0};
  if (mtl_is_checked) use_whole_buffers(&binder, &request, &all);
  galvan_status_t status = galvan_command_buffer_dispatch(commands, &request);
  if (mtl_is_checked) mtl_uses_clear(&all);
  if (status) mtl_check(status, "dispatch");
  if (binder.stand_ins.objects.count) ns_array_clear(&binder.stand_ins);
}
