// Residency sets, and what they and `useResource:` mean here. All memory is always resident, but
// the sanitizer must be told what a kernel may reach through an address.
#include "metal/resources.h"

MTLResidencySet* mtl_new_residency_set(MTLResidencySetDescriptor* descriptor) {
  SDK_REQUIRE(descriptor, "newResidencySet: the descriptor is nil");
  MTLResidencySet* set = RT_NEW(MTLResidencySet);
  set->label = objc_retain(descriptor->label);
  set->allocations = RT_NEW(NSSet);
  return set;
}

// Without `allocations`, it removes all.
void mtl_residency_change(MTLResidencySet* self, const id* allocations, size_t count,
                          bool is_adding) {
  pthread_mutex_lock(&self->mutex);
  if (is_adding) ns_set_add(self->allocations, allocations, count);
  for (size_t i = 0; !is_adding && i < count; i++)
    ns_dictionary_remove(self->allocations, allocations[i]);
  if (!is_adding && !allocations) ns_dictionary_clear(self->allocations);
  pthread_mutex_unlock(&self->mutex);
}

NSArray* mtl_residency_list(MTLResidencySet* self) {
  pthread_mutex_lock(&self->mutex);
  NSArray* list = ns_array_add_all(ns_array(), self->allocations);
  pthread_mutex_unlock(&self->mutex);
  return list;
}

NSUInteger mtl_residency_size(MTLResidencySet* self) {
  NSUInteger size = 0;
  pthread_mutex_lock(&self->mutex);
  SDK_EACH (allocation, self->allocations->objects)
    size += RT_SEND(NSUInteger, *allocation, "allocatedSize");
  pthread_mutex_unlock(&self->mutex);
  return size;
}

static void add_heap(mtl_uses_t* uses, MTLHeap* heap, galvan_access_t access) {
  SDK_LIST(id) alive = {0};
  pthread_mutex_lock(&heap->mutex);
  SDK_EACH (resource, heap->resources) {
    if (rt_try_retain(*resource)) SDK_APPEND(alive, *resource);
  }
  pthread_mutex_unlock(&heap->mutex);
  SDK_EACH (resource, alive) {
    mtl_uses_add(uses, *resource, access);
    objc_release(*resource);
  }
  free(alive.items);
}

void mtl_uses_add(mtl_uses_t* uses, id allocation, galvan_access_t access) {
  Class cls = object_getClass(allocation);
  if (cls == &MTLBuffer_class) {
    SDK_APPEND(uses->ranges, (galvan_use_t){mtl_buffer_tail(allocation, 0), access});
  } else if (cls == &MTLTexture_class) {
    SDK_APPEND(uses->textures, (galvan_texture_use_t){((MTLTexture*)allocation)->texture, access});
  } else if (cls == &MTLHeap_class) {
    add_heap(uses, allocation, access);
  } else if (cls == &MTLResidencySet_class) {
    MTLResidencySet* set = allocation;
    pthread_mutex_lock(&set->mutex);
    SDK_EACH (member, set->allocations->objects) mtl_uses_add(uses, *member, access);
    pthread_mutex_unlock(&set->mutex);
  }
  if (cls) ns_array_add(&uses->kept, &allocation, 1);
}

void mtl_uses_clear(mtl_uses_t* uses) {
  free(uses->ranges.items);
  free(uses->textures.items);
  ns_array_clear(&uses->kept);
  *uses = (mtl_uses_t){0};
}
