// MTLHeap. Only the buffers of a placement heap share memory. Other resources have their own, and
// the heap keeps count of it.
#include "metal/resources.h"

MTLHeap* mtl_new_heap(MTLHeapDescriptor* descriptor) {
  SDK_REQUIRE(descriptor && descriptor->size,
              "newHeap: the descriptor is nil, or its size is zero");
  SDK_REQUIRE(descriptor->type != MTLHeapTypeSparse, "Galvan does not have sparse heaps");
  if (descriptor->size > mtl_device->info->limits->max_buffer_size) return nil;
  MTLHeap* heap = RT_NEW(MTLHeap);
  heap->size = sdk_align_up(descriptor->size, MTL_HEAP_ALIGNMENT);
  heap->type = descriptor->type;
  heap->resource_options = descriptor->resource_options;
  if (!mtl_mode(heap->resource_options, MTL_TRACKING_SHIFT))
    heap->resource_options |= MTLResourceHazardTrackingModeUntracked;
  if (heap->type != MTLHeapTypePlacement) return heap;
  heap->placed = mtl_new_buffer(heap->size, heap->resource_options, NULL);
  return heap->placed ? heap : ns_discard(heap);
}

static bool reserve(MTLHeap* self, NSUInteger size, MTLResourceOptions options, NSUInteger offset) {
  SDK_REQUIRE(
      mtl_mode(options, MTL_STORAGE_SHIFT) == mtl_mode(self->resource_options, MTL_STORAGE_SHIFT),
      "a resource must have the storage mode of its heap");
  SDK_REQUIRE((offset != MTL_ANY_OFFSET) == (self->type == MTLHeapTypePlacement),
              "a resource needs an offset in a placement heap, and can have none in another");
  if (self->placed) {
    SDK_REQUIRE(
        offset % MTL_HEAP_ALIGNMENT == 0 && sdk_fits(offset, size, self->size),
        "%lu bytes at offset %lu are not aligned to %d, or are beyond the heap's size of %lu", size,
        offset, MTL_HEAP_ALIGNMENT, self->size);
    return true;
  }
  for (NSUInteger used = self->used_size; size <= self->size - used;) {
    if (atomic_compare_exchange_weak(&self->used_size, &used, used + mtl_heap_needs(size).size))
      return true;
  }
  return false;
}

static id admit(MTLHeap* self, MTLResource* resource, NSUInteger size, NSUInteger offset) {
  size = mtl_heap_needs(size).size;
  if (!resource) {
    if (!self->placed) self->used_size -= size;
    return nil;
  }
  resource->heap = objc_retain(self);
  resource->heap_offset = self->placed ? offset : 0;
  resource->allocated_size = size;
  resource->resource_options = self->resource_options;
  resource->is_aliasable = self->placed != nil;
  pthread_mutex_lock(&self->mutex);
  SDK_APPEND(self->resources, resource);
  pthread_mutex_unlock(&self->mutex);
  return resource;
}

static MTLBuffer* new_part(MTLBuffer* whole, NSUInteger offset, NSUInteger length) {
  MTLBuffer* part = RT_NEW(MTLBuffer);
  part->memory = whole->memory;
  galvan_buffer_retain(part->memory);
  part->start = offset;
  part->length = length;
  part->contents = whole->contents ? whole->contents + offset : NULL;
  return part;
}

MTLBuffer* mtl_heap_new_buffer(MTLHeap* self, NSUInteger length, MTLResourceOptions options,
                               NSUInteger offset) {
  if (!length || !reserve(self, length, options, offset)) return nil;
  MTLBuffer* buffer =
      self->placed ? new_part(self->placed, offset, length) : mtl_new_buffer(length, options, NULL);
  return admit(self, (MTLResource*)buffer, length, offset);
}

MTLTexture* mtl_heap_new_texture(MTLHeap* self, MTLTextureDescriptor* descriptor,
                                 NSUInteger offset) {
  NSUInteger size = mtl_texture_size(descriptor);
  if (!reserve(self, size, descriptor->resource_options, offset)) return nil;
  return admit(self, (MTLResource*)mtl_new_texture(descriptor), size, offset);
}

void mtl_make_aliasable(MTLResource* self) {
  SDK_REQUIRE(self->heap, "makeAliasable: the resource is not in a heap");
  if (!self->is_aliasable) self->heap->used_size -= self->allocated_size;
  self->is_aliasable = true;
}

void mtl_leave_heap(MTLResource* self) {
  MTLHeap* heap = self->heap;
  if (!heap) return;
  mtl_make_aliasable(self);
  pthread_mutex_lock(&heap->mutex);
  size_t i = heap->resources.count - 1;
  while (heap->resources.items[i] != self) i--;
  heap->resources.items[i] = heap->resources.items[--heap->resources.count];
  pthread_mutex_unlock(&heap->mutex);
}
