// Buffers, textures, samplers, heaps and residency sets.
#ifndef GALVAN_SDK_METAL_RESOURCES_H
#define GALVAN_SDK_METAL_RESOURCES_H

#include "metal/device.h"

// Where each mode lies in MTLResourceOptions.
enum { MTL_CACHE_SHIFT = 0, MTL_STORAGE_SHIFT = 4, MTL_TRACKING_SHIFT = 8 };

enum { MTL_HEAP_ALIGNMENT = 256 };

static inline NSUInteger mtl_mode(MTLResourceOptions options, int shift) {
  return options >> shift & 0xf;
}

static inline void mtl_set_mode(MTLResourceOptions* options, int shift, NSUInteger mode) {
  *options = (*options & ~(0xful << shift)) | mode << shift;
}

struct MTLResource {
  Class isa;
  NSString* label;
  MTLHeap* heap;
  NSUInteger heap_offset;
  NSUInteger allocated_size;
  MTLResourceOptions resource_options;
  MTLPurgeableState purgeable_state;
  bool is_aliasable;
};

static inline bool mtl_is_private(const MTLResource* resource) {
  return mtl_mode(resource->resource_options, MTL_STORAGE_SHIFT) == MTLStorageModePrivate;
}

// Nothing is ever purged, so this only remembers the state. It returns the one before.
static inline MTLPurgeableState mtl_swap_state(MTLPurgeableState* place, MTLPurgeableState state) {
  MTLPurgeableState earlier = *place ? *place : MTLPurgeableStateNonVolatile;
  if (state != MTLPurgeableStateKeepCurrent) *place = state;
  return earlier;
}

// Buffers -----------------------------------------------------------------------------------------

// The caller's memory, which goes back to it when neither a MTLBuffer nor any work needs it.
struct MTLLoan {
  Class isa;
  void* bytes;
  NSUInteger length;
  id deallocator;
};

struct MTLBuffer {
  MTLResource resource;
  // A GPU has to pin a loan to use it, so there this is NULL until a kernel needs it.
  _Atomic(galvan_buffer_t*) memory;
  uint64_t start;  // In `memory`.
  NSUInteger length;
  char* contents;
  MTLLoan* loan;
};

MTLBuffer* mtl_new_buffer(NSUInteger length, MTLResourceOptions options, const void* bytes);
MTLBuffer* mtl_new_loaned_buffer(void* bytes, NSUInteger length, MTLResourceOptions options,
                                 id deallocator);
void mtl_loan_destroy(MTLLoan* self);
galvan_buffer_t* mtl_buffer_pin(MTLBuffer* self);
uint64_t mtl_buffer_address(MTLBuffer* self);
void mtl_buffer_did_modify(MTLBuffer* self, NSRange range);

// Stops unless the buffer has these bytes.
void mtl_buffer_check(MTLBuffer* self, uint64_t offset, uint64_t length, const char* method);

// From `offset`, which is in the buffer, to its end.
static inline galvan_range_t mtl_buffer_tail(MTLBuffer* self, uint64_t offset) {
  galvan_buffer_t* memory = atomic_load_explicit(&self->memory, memory_order_acquire);
  return galvan_range(memory ? memory : mtl_buffer_pin(self), self->start + offset,
                      self->length - offset);
}

galvan_range_t mtl_buffer_range(MTLBuffer* self, uint64_t offset, uint64_t length,
                                const char* method);

// Runs and releases the commands, and waits for them.
galvan_status_t mtl_run_now(galvan_command_buffer_t* commands);

// Textures and samplers ---------------------------------------------------------------------------

struct MTLTexture {
  MTLResource resource;
  galvan_texture_t* texture;
  MTLTextureDescriptor* descriptor;
  MTLTexture* parent_texture;
  NSUInteger parent_relative_level, parent_relative_slice;
  MTLBuffer* buffer;
  NSUInteger buffer_offset, buffer_bytes_per_row;
};

struct MTLSamplerState {
  Class isa;
  NSString* label;
  galvan_sampler_options_t options;
  galvan_sampler_t* sampler;
  bool supports_argument_buffers;
};

MTLTextureDescriptor* mtl_describe_texture(MTLTextureType type, MTLPixelFormat format,
                                           NSUInteger width, NSUInteger height, bool has_levels);
MTLTextureDescriptor* mtl_describe_texture_buffer(MTLPixelFormat format, NSUInteger width,
                                                  MTLResourceOptions options,
                                                  MTLTextureUsage usage);
NSUInteger mtl_texture_size(MTLTextureDescriptor* descriptor);
MTLTexture* mtl_new_texture(MTLTextureDescriptor* descriptor);
MTLTexture* mtl_new_buffer_texture(MTLBuffer* buffer, MTLTextureDescriptor* descriptor,
                                   NSUInteger offset, NSUInteger row_pitch);
MTLTexture* mtl_new_view(MTLTexture* self, MTLPixelFormat format, MTLTextureType type,
                         NSRange levels, NSRange slices, MTLTextureSwizzleChannels swizzle);
MTLTexture* mtl_new_whole_view(MTLTexture* self, MTLPixelFormat format);
NSUInteger mtl_slice_count(MTLTexture* self);
MTLResourceID mtl_texture_id(MTLTexture* self);

// Some texels, and how their bytes lie in a buffer or in the host's memory.
typedef struct mtl_texels_t {
  MTLTexture* texture;
  NSUInteger level, slice;
  MTLRegion region;
  NSUInteger row_pitch, image_pitch;
} mtl_texels_t;

// One plane of the region. Its size is zero if the region is empty.
galvan_region_t mtl_texels_plane(const mtl_texels_t* texels, NSUInteger plane, const char* method);

static inline bool mtl_is_empty(MTLSize size) { return !size.width || !size.height || !size.depth; }

void mtl_texture_transfer(mtl_texels_t texels, const void* bytes, bool is_writing);

MTLSamplerState* mtl_new_sampler(MTLSamplerDescriptor* descriptor);
MTLSamplerState* mtl_clamped_sampler(MTLSamplerState* self, float lod_min, float lod_max);
MTLResourceID mtl_sampler_id(MTLSamplerState* self);

// Heaps and residency -----------------------------------------------------------------------------

struct MTLHeap {
  Class isa;
  NSString* label;
  NSUInteger size;
  MTLHeapType type;
  MTLResourceOptions resource_options;
  MTLPurgeableState purgeable_state;
  MTLBuffer* placed;  // The memory of a placement heap's buffers.
  pthread_mutex_t mutex;
  _Atomic NSUInteger used_size;
  SDK_LIST(MTLResource*) resources;  // Which leave it as they are destroyed.
};

// For a heap that chooses.
#define MTL_ANY_OFFSET NSUIntegerMax

static inline MTLSizeAndAlign mtl_heap_needs(NSUInteger size) {
  return (MTLSizeAndAlign){sdk_align_up(size, MTL_HEAP_ALIGNMENT), MTL_HEAP_ALIGNMENT};
}

MTLHeap* mtl_new_heap(MTLHeapDescriptor* descriptor);
MTLBuffer* mtl_heap_new_buffer(MTLHeap* self, NSUInteger length, MTLResourceOptions options,
                               NSUInteger offset);
MTLTexture* mtl_heap_new_texture(MTLHeap* self, MTLTextureDescriptor* descriptor,
                                 NSUInteger offset);
void mtl_make_aliasable(MTLResource* self);
void mtl_leave_heap(MTLResource* self);

struct MTLResidencySet {
  Class isa;
  NSString* label;
  pthread_mutex_t mutex;
  NSSet* allocations;
};

MTLResidencySet* mtl_new_residency_set(MTLResidencySetDescriptor* descriptor);
void mtl_residency_change(MTLResidencySet* self, const id* allocations, size_t count,
                          bool is_adding);
NSArray* mtl_residency_list(MTLResidencySet* self);
NSUInteger mtl_residency_size(MTLResidencySet* self);

// What a dispatch may reach through addresses and ids.
typedef struct mtl_uses_t {
  SDK_LIST(galvan_use_t) ranges;
  SDK_LIST(galvan_texture_use_t) textures;
  NSArray kept;
} mtl_uses_t;

// `allocation` is a resource, a heap or a residency set.
void mtl_uses_add(mtl_uses_t* uses, id allocation, galvan_access_t access);
void mtl_uses_clear(mtl_uses_t* uses);

#endif  // GALVAN_SDK_METAL_RESOURCES_H
