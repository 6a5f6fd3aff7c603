// Compute and blit encoders, and indirect command buffers.
#ifndef GALVAN_SDK_METAL_ENCODERS_H
#define GALVAN_SDK_METAL_ENCODERS_H

#include "metal/commands.h"

// Bindings ----------------------------------------------------------------------------------------

enum {
  MTL_BUFFER_SLOTS = 31,
  MTL_TEXTURE_SLOTS = 128,
  MTL_SAMPLER_SLOTS = 16,
  MTL_MAX_BYTES = 4096
};

typedef struct mtl_slot_t {
  MTLBuffer* buffer;
  NSUInteger offset;
  bool is_set;  // If only to nil.
  bool has_bytes;
  uint32_t size, capacity;
  char* bytes;
} mtl_slot_t;

// It retains its objects. All zeros has nothing bound.
typedef struct mtl_bindings_t {
  mtl_slot_t buffers[MTL_BUFFER_SLOTS];
  uint32_t threadgroup_memory[MTL_BUFFER_SLOTS];
  uint32_t threadgroup_indices;  // A bit for each whose length was set.
  id* resources;                 // The textures and then the samplers, once there is one.
  NSArray* keeper;  // If there is one, it takes over each object that is no longer bound.
} mtl_bindings_t;

void mtl_bind_buffer(mtl_bindings_t* bindings, MTLBuffer* buffer, NSUInteger offset,
                     NSUInteger index);
void mtl_bind_offset(mtl_bindings_t* bindings, NSUInteger offset, NSUInteger index);
void mtl_bind_bytes(mtl_bindings_t* bindings, const void* bytes, NSUInteger size, NSUInteger index);
void mtl_bind_threadgroup(mtl_bindings_t* bindings, NSUInteger size, NSUInteger index);
void mtl_bind_resources(mtl_bindings_t* bindings, galvan_space_t space, const id* objects,
                        NSRange range);
void mtl_bind_clamped(mtl_bindings_t* bindings, const id* samplers, const float* lows,
                      const float* highs, NSRange range);
void mtl_bindings_copy(mtl_bindings_t* target, const mtl_bindings_t* source);
void mtl_bindings_clear(mtl_bindings_t* bindings);

typedef struct mtl_dispatch_t {
  MTLComputePipelineState* pipeline;
  galvan_grid_t grid;
  galvan_size_t group_size;
  bool is_concurrent;
} mtl_dispatch_t;

// Stops for a size that 32 bits cannot hold.
static inline galvan_size_t mtl_size(MTLSize size) {
  SDK_REQUIRE((size.width | size.height | size.depth) <= UINT32_MAX,
              "a dispatch of %lu x %lu x %lu does not fit in 32 bits", size.width, size.height,
              size.depth);
  return (galvan_size_t){(uint32_t)size.width, (uint32_t)size.height, (uint32_t)size.depth};
}

static inline bool mtl_follows_addresses(const MTLComputePipelineState* pipeline) {
  return pipeline && pipeline->info->features & GALVAN_FEATURE_DEVICE_ADDRESSES;
}

// Checks the dispatch as Metal's validation layer does, and records it. `uses` can be NULL.
void mtl_record(galvan_command_buffer_t* commands, const mtl_dispatch_t* dispatch,
                const mtl_bindings_t* bindings, const mtl_uses_t* uses);

// Encoders ----------------------------------------------------------------------------------------

struct MTLCommandEncoder {
  Class isa;
  NSString* label;
  MTLCommandBuffer* owner;  // Until it ends.
  NSArray* sample_attachments;
};

typedef struct mtl_used_t {
  id allocation;
  galvan_access_t access;
} mtl_used_t;

struct MTLComputeCommandEncoder {
  MTLCommandEncoder encoder;
  MTLDispatchType dispatch_type;
  bool follows_dispatch;  // With no barrier since.
  MTLComputePipelineState* pipeline;
  mtl_bindings_t bindings;
  SDK_LIST(mtl_used_t) used;  // The command buffer keeps these.
};

// `sample_attachments` can be nil.
id mtl_begin_encoder(MTLCommandBuffer* owner, Class cls, NSArray* sample_attachments);
void mtl_end_encoder(MTLCommandEncoder* self);
void mtl_encoder_destroy(MTLCommandEncoder* self);

// The encoder's command buffer. It stops if the encoder has ended.
static inline MTLCommandBuffer* mtl_owner(id encoder) {
  MTLCommandBuffer* owner = ((MTLCommandEncoder*)encoder)->owner;
  SDK_REQUIRE(owner, "an encoder was used after its endEncoding");
  return owner;
}

static inline mtl_bindings_t* mtl_bindings(MTLComputeCommandEncoder* self) {
  mtl_owner(self);
  return &self->bindings;
}

MTLComputeCommandEncoder* mtl_compute_encoder(MTLCommandBuffer* owner, MTLDispatchType type,
                                              NSArray* sample_attachments);
void mtl_end_compute(MTLComputeCommandEncoder* self);
void mtl_set_pipeline(MTLComputeCommandEncoder* self, MTLComputePipelineState* pipeline);
void mtl_dispatch(MTLComputeCommandEncoder* self, const galvan_grid_t* grid,
                  galvan_size_t group_size);
void mtl_use(MTLComputeCommandEncoder* self, const id* allocations, size_t count,
             MTLResourceUsage usage);

// All that is resident for the encoder's next dispatch.
void mtl_gather_uses(MTLComputeCommandEncoder* self, mtl_uses_t* uses);

void mtl_fill(id encoder, MTLBuffer* buffer, NSRange range, uint8_t value);
void mtl_copy_bytes(id encoder, MTLBuffer* source, NSUInteger source_offset, MTLBuffer* target,
                    NSUInteger target_offset, NSUInteger size);
void mtl_copy_rows(id encoder, mtl_texels_t texels, MTLBuffer* buffer, NSUInteger offset,
                   bool is_to_texture);
void mtl_copy_texels(id encoder, mtl_texels_t source, mtl_texels_t target);
void mtl_copy_levels(id encoder, mtl_texels_t source, mtl_texels_t target, NSUInteger slice_count,
                     NSUInteger level_count);
void mtl_copy_texture(id encoder, MTLTexture* source, MTLTexture* target);
void mtl_generate_mipmaps(id encoder, MTLTexture* texture);
void mtl_synchronize(id encoder, MTLResource* resource);

// Indirect command buffers ------------------------------------------------------------------------

typedef struct mtl_command_t {
  mtl_dispatch_t dispatch;  // It retains the pipeline.
  bool has_barrier;
  mtl_bindings_t bindings;
} mtl_command_t;

struct MTLIndirectCommandBuffer {
  MTLResource resource;
  MTLIndirectCommandBufferDescriptor* descriptor;
  NSUInteger size;
  pthread_mutex_t mutex;
  mtl_command_t** commands;  // Each is made when it is first set.
  // The last range that ran, while it has not changed. Galvan replays a list faster than it runs a
  // new one.
  galvan_command_buffer_t* recorded;
  NSRange recorded_range;
};

struct MTLIndirectComputeCommand {
  Class isa;
  MTLIndirectCommandBuffer* owner;
  NSUInteger index;
};

// What the encoder had when a range was encoded.
struct MTLIndirectContext {
  Class isa;
  MTLComputePipelineState* pipeline;
  mtl_bindings_t bindings;
  mtl_uses_t uses;
};

MTLIndirectCommandBuffer* mtl_new_indirect(MTLIndirectCommandBufferDescriptor* descriptor,
                                           NSUInteger count, MTLResourceOptions options);
void mtl_indirect_destroy(MTLIndirectCommandBuffer* self);
void mtl_indirect_reset(MTLIndirectCommandBuffer* self, NSRange range);
MTLIndirectComputeCommand* mtl_indirect_command(MTLIndirectCommandBuffer* self, NSUInteger index);

// The command, to be changed.
mtl_command_t* mtl_edit(MTLIndirectComputeCommand* self);
void mtl_edit_pipeline(MTLIndirectComputeCommand* self, MTLComputePipelineState* pipeline);
void mtl_edit_buffer(MTLIndirectComputeCommand* self, MTLBuffer* buffer, NSUInteger offset,
                     NSUInteger index);
void mtl_edit_grid(MTLIndirectComputeCommand* self, galvan_grid_kind_t kind, MTLSize size,
                   MTLSize group_size);
void mtl_encode_indirect(MTLComputeCommandEncoder* encoder, MTLIndirectCommandBuffer* buffer,
                         NSRange range);

// Without a source, it resets the target's commands.
void mtl_encode_indirect_copy(id encoder, MTLIndirectCommandBuffer* source, NSRange range,
                              MTLIndirectCommandBuffer* target, NSUInteger index);

#endif  // GALVAN_SDK_METAL_ENCODERS_H
