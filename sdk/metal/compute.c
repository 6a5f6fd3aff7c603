// What all encoders share, and MTLComputeCommandEncoder.
#include "metal/encoders.h"

// Those of compute passes and of blit passes have the same members.
static void take_samples(MTLCommandEncoder* self, bool is_end) {
  for (size_t i = 0; i < ns_count(self->sample_attachments); i++) {
    id attachment = ns_array_at(self->sample_attachments, i);
    mtl_encode_sample(self->owner, RT_SEND(id, attachment, "sampleBuffer"),
                      is_end ? RT_SEND(NSUInteger, attachment, "endOfEncoderSampleIndex")
                             : RT_SEND(NSUInteger, attachment, "startOfEncoderSampleIndex"));
  }
}

id mtl_begin_encoder(MTLCommandBuffer* owner, Class cls, NSArray* sample_attachments) {
  mtl_require_no_encoder(owner, "making an encoder");
  MTLCommandEncoder* self = owner->encoder = ns_temporary(cls);
  self->owner = objc_retain(owner);
  if (!ns_count(sample_attachments)) return self;
  self->sample_attachments = RT_NEW(NSArray);
  SDK_EACH (attachment, sample_attachments->objects)
    SDK_APPEND(self->sample_attachments->objects, rt_copy(*attachment));
  take_samples(self, false);
  return self;
}

void mtl_end_encoder(MTLCommandEncoder* self) {
  mtl_owner(self)->encoder = nil;
  take_samples(self, true);
  rt_replace(&self->owner, nil);
}

void mtl_encoder_destroy(MTLCommandEncoder* self) {
  SDK_REQUIRE(!self->owner, "an encoder was released without endEncoding");
  objc_release(self->sample_attachments);
}

MTLComputeCommandEncoder* mtl_compute_encoder(MTLCommandBuffer* owner, MTLDispatchType type,
                                              NSArray* sample_attachments) {
  MTLComputeCommandEncoder* self =
      mtl_begin_encoder(owner, &MTLComputeCommandEncoder_class, sample_attachments);
  self->dispatch_type = type;
  if (owner->retained_references) self->bindings.keeper = &owner->kept;
  return self;
}

void mtl_end_compute(MTLComputeCommandEncoder* self) {
  mtl_bindings_clear(mtl_bindings(self));
  mtl_end_encoder(&self->encoder);
  rt_replace(&self->pipeline, nil);
  free(self->used.items);
}

void mtl_set_pipeline(MTLComputeCommandEncoder* self, MTLComputePipelineState* pipeline) {
  mtl_owner(self);
  SDK_REQUIRE(pipeline, "setComputePipelineState: the state is nil");
  if (self->pipeline != pipeline) rt_replace(&self->pipeline, objc_retain(pipeline));
}

// Any use lets a kernel read. One without a usage is a heap's, in which it may write too.
void mtl_use(MTLComputeCommandEncoder* self, const id* allocations, size_t count,
             MTLResourceUsage usage) {
  galvan_access_t access =
      usage && !(usage & MTLResourceUsageWrite) ? GALVAN_ACCESS_READ : GALVAN_ACCESS_UNDECLARED;
  for (size_t i = 0; i < count; i++) {
    SDK_REQUIRE(allocations[i], "useResource: the resource or heap is nil");
    mtl_keep(mtl_owner(self), allocations[i]);
    SDK_APPEND(self->used, (mtl_used_t){allocations[i], access});
  }
}

static int compare_used(const void* first, const void* second) {
  const mtl_used_t *a = first, *b = second;
  if (a->allocation == b->allocation) return (int)a->access - (int)b->access;
  return (uintptr_t)a->allocation < (uintptr_t)b->allocation ? -1 : 1;
}

// Hosts repeat `useResource:` for each dispatch. Each resource stays once, with its widest access.
static void drop_repeats(MTLComputeCommandEncoder* self) {
  if (!self->used.count) return;
  qsort(self->used.items, self->used.count, sizeof(mtl_used_t), compare_used);
  size_t count = 0;
  SDK_EACH (used, self->used) {
    if (!count || self->used.items[count - 1].allocation != used->allocation)
      self->used.items[count++] = *used;
  }
  self->used.count = count;
}

void mtl_gather_uses(MTLComputeCommandEncoder* self, mtl_uses_t* uses) {
  MTLCommandBuffer* owner = mtl_owner(self);
  drop_repeats(self);
  SDK_EACH (used, self->used) mtl_uses_add(uses, used->allocation, used->access);
  for (size_t i = 0; i < MTL_BUFFER_SLOTS; i++)
    mtl_uses_add(uses, self->bindings.buffers[i].buffer, GALVAN_ACCESS_UNDECLARED);
  SDK_EACH (set, owner->residency_sets.objects) mtl_uses_add(uses, *set, GALVAN_ACCESS_UNDECLARED);
  MTLCommandQueue* queue = owner->command_queue;
  pthread_mutex_lock(&queue->mutex);
  SDK_EACH (set, queue->residency_sets->objects) mtl_uses_add(uses, *set, GALVAN_ACCESS_UNDECLARED);
  pthread_mutex_unlock(&queue->mutex);
}

void mtl_dispatch(MTLComputeCommandEncoder* self, const galvan_grid_t* grid,
                  galvan_size_t group_size) {
  MTLCommandBuffer* owner = mtl_owner(self);
  if (grid->kind != GALVAN_GRID_INDIRECT && !(grid->size.x && grid->size.y && grid->size.z)) return;
  mtl_dispatch_t dispatch = {self->pipeline, *grid, group_size, self->follows_dispatch};
  self->follows_dispatch = self->dispatch_type == MTLDispatchTypeConcurrent;
  if (!mtl_follows_addresses(self->pipeline)) {
    mtl_record(mtl_commands(owner), &dispatch, &self->bindings, NULL);
    return;
  }
  mtl_uses_t uses = {0};
  mtl_gather_uses(self, &uses);
  mtl_record(mtl_commands(owner), &dispatch, &self->bindings, &uses);
  mtl_uses_clear(&uses);
}
