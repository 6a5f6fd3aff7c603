// MTLCommandQueue, and a command buffer's way through it.
//
// Whichever thread first sees that a command buffer's work has ended completes it, so a wait needs
// no other thread. Handlers run one at a time, on a dispatch queue that waits for no work.
#include "metal/commands.h"

MTLCommandQueue* mtl_new_queue(NSUInteger capacity) {
  SDK_REQUIRE(capacity, "newCommandQueue: the count of command buffers is zero");
  MTLCommandQueue* self = RT_NEW(MTLCommandQueue);
  self->free_count = capacity;
  self->watcher = dispatch_queue_create("command buffers", DISPATCH_QUEUE_SERIAL);
  self->handlers = dispatch_queue_create("command buffers' handlers", DISPATCH_QUEUE_SERIAL);
  self->residency_sets = RT_NEW(NSSet);
  return mtl_found_memory(galvan_queue_create(mtl_device->device, NULL, &self->queue),
                          "newCommandQueue")
             ? self
             : ns_discard(self);
}

MTLCommandQueue* mtl_new_described_queue(MTLCommandQueueDescriptor* descriptor) {
  SDK_REQUIRE(descriptor, "newCommandQueue: the descriptor is nil");
  MTLCommandQueue* self = mtl_new_queue(descriptor->max_command_buffer_count);
  if (self) self->log_state = objc_retain(descriptor->log_state);
  return self;
}

void mtl_queue_destroy(MTLCommandQueue* self) {
  objc_release(self->log_state);
  galvan_queue_release(self->queue);
  objc_release(self->watcher);
  objc_release(self->handlers);
  objc_release(self->residency_sets);
}

void mtl_queue_change_sets(MTLCommandQueue* self, const id* sets, size_t count, bool is_adding) {
  enum { MAX_SETS = 32 };
  pthread_mutex_lock(&self->mutex);
  if (is_adding) ns_set_add(self->residency_sets, sets, count);
  for (size_t i = 0; !is_adding && i < count; i++)
    ns_dictionary_remove(self->residency_sets, sets[i]);
  SDK_REQUIRE(ns_count(self->residency_sets) <= MAX_SETS,
              "addResidencySet: a queue can have at most %d sets", MAX_SETS);
  pthread_mutex_unlock(&self->mutex);
}

static void wait_for_change(MTLCommandQueue* queue) {
  pthread_cond_wait(&queue->has_changed, &queue->mutex);
}

static void announce_and_unlock(MTLCommandQueue* queue) {
  pthread_cond_broadcast(&queue->has_changed);
  pthread_mutex_unlock(&queue->mutex);
}

MTLCommandBuffer* mtl_command_buffer(MTLCommandQueue* self, bool retains,
                                     MTLCommandBufferErrorOption options) {
  pthread_mutex_lock(&self->mutex);
  while (!self->free_count) wait_for_change(self);
  self->free_count--;
  pthread_mutex_unlock(&self->mutex);
  MTLCommandBuffer* buffer = ns_temporary(&MTLCommandBuffer_class);
  buffer->command_queue = objc_retain(self);
  buffer->retained_references = (BOOL)retains;
  buffer->error_options = options;
  return buffer;
}

MTLCommandBuffer* mtl_described_command_buffer(MTLCommandQueue* self,
                                               MTLCommandBufferDescriptor* descriptor) {
  SDK_REQUIRE(descriptor, "commandBuffer: the descriptor is nil");
  MTLCommandBuffer* buffer =
      mtl_command_buffer(self, descriptor->retained_references, descriptor->error_options);
  mtl_keep(buffer, descriptor->log_state);
  return buffer;
}

void mtl_command_buffer_destroy(MTLCommandBuffer* self) {
  if (self->status == MTLCommandBufferStatusNotEnqueued) {
    pthread_mutex_lock(&self->command_queue->mutex);
    self->command_queue->free_count++;
    announce_and_unlock(self->command_queue);
  }
  mtl_clear_steps(self);
  ns_array_clear(&self->scheduled_handlers);
  ns_array_clear(&self->completed_handlers);
  galvan_semaphore_release(self->has_ended);
  objc_release(self->error);
}

// Completing --------------------------------------------------------------------------------------

// Completes `self`, whose work has ended, and those before it.
static void complete_through(MTLCommandBuffer* self) {
  MTLCommandQueue* queue = self->command_queue;
  pthread_mutex_lock(&queue->mutex);
  while (self->status < MTLCommandBufferStatusCompleted) {
    MTLCommandBuffer* first = queue->first;
    queue->first = first->next;
    queue->free_count++;
    first->gpu_start_time = fmax(first->kernel_start_time, queue->end_time);
    first->gpu_end_time = queue->end_time = CACurrentMediaTime();
    first->error = mtl_new_steps_error(first);
    first->status = first->error ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted;
    // Releasing can run the program's own code.
    announce_and_unlock(queue);
    mtl_clear_steps(first);
    objc_release(first);
    pthread_mutex_lock(&queue->mutex);
  }
  pthread_mutex_unlock(&queue->mutex);
}

static bool has_ended(MTLCommandBuffer* self) {
  uint64_t value;
  return !mtl_succeeded(galvan_semaphore_query(self->has_ended, &value), nil, 0, NULL) || value;
}

static void wait_for_work(MTLCommandBuffer* self) {
  galvan_status_free(galvan_semaphore_wait(self->has_ended, 1, GALVAN_FOREVER));
  complete_through(self);
}

static void call_handlers(MTLCommandBuffer* self, NSArray* handlers) {
  SDK_EACH (handler, handlers->objects) RT_BLOCK(*handler, id)(*handler, self);
  ns_array_clear(handlers);
}

static void run_scheduled_handlers(void* given) {
  MTLCommandBuffer* self = given;
  call_handlers(self, &self->scheduled_handlers);
  pthread_mutex_lock(&self->command_queue->mutex);
  self->has_run_scheduled_handlers = true;
  announce_and_unlock(self->command_queue);
  objc_release(self);
}

static void run_completed_handlers(void* given) {
  MTLCommandBuffer* self = given;
  call_handlers(self, &self->completed_handlers);
  pthread_mutex_lock(&self->command_queue->mutex);
  self->command_queue->last_handled = self->number;
  announce_and_unlock(self->command_queue);
  objc_release(self);
}

static void watch(void* given) {
  MTLCommandBuffer* self = given;
  wait_for_work(self);
  if (ns_count(&self->completed_handlers))
    dispatch_async_f(self->command_queue->handlers, objc_retain(self), run_completed_handlers);
  objc_release(self);
}

MTLCommandBufferStatus mtl_status(MTLCommandBuffer* self) {
  if (self->status == MTLCommandBufferStatusScheduled && has_ended(self)) complete_through(self);
  return self->status;
}

void mtl_wait_until_scheduled(MTLCommandBuffer* self) {
  MTLCommandQueue* queue = self->command_queue;
  pthread_mutex_lock(&queue->mutex);
  SDK_REQUIRE(self->status >= MTLCommandBufferStatusCommitted,
              "a command buffer must be committed before it is waited for");
  while (!self->has_run_scheduled_handlers) wait_for_change(queue);
  pthread_mutex_unlock(&queue->mutex);
}

// The handlers of earlier command buffers have run too when this returns.
void mtl_wait_until_completed(MTLCommandBuffer* self) {
  MTLCommandQueue* queue = self->command_queue;
  mtl_wait_until_scheduled(self);
  wait_for_work(self);
  pthread_mutex_lock(&queue->mutex);
  while (queue->last_handled < self->awaited_handlers) wait_for_change(queue);
  pthread_mutex_unlock(&queue->mutex);
}

// Sending -----------------------------------------------------------------------------------------

// Needs the mutex.
static void add_to_queue(MTLCommandBuffer* self) {
  MTLCommandQueue* queue = self->command_queue;
  *(queue->first ? &queue->last->next : &queue->first) = objc_retain(self);
  queue->last = self;
  if (!queue->first_unsent) queue->first_unsent = self;
  self->status = MTLCommandBufferStatusEnqueued;
}

void mtl_enqueue(MTLCommandBuffer* self) {
  pthread_mutex_lock(&self->command_queue->mutex);
  SDK_REQUIRE(self->status == MTLCommandBufferStatusNotEnqueued,
              "enqueue: the command buffer is already in its queue");
  add_to_queue(self);
  pthread_mutex_unlock(&self->command_queue->mutex);
}

// Needs both mutexes, and lets go of the second meanwhile. Returns true if the caller must complete
// it: small work on a CPU has ended by then, and need not wake a thread.
static bool send(MTLCommandBuffer* self) {
  MTLCommandQueue* queue = self->command_queue;
  queue->first_unsent = self->next;
  pthread_mutex_unlock(&queue->mutex);
  self->kernel_start_time = CACurrentMediaTime();
  mtl_send_steps(self);
  self->kernel_end_time = CACurrentMediaTime();
  pthread_mutex_lock(&queue->mutex);
  self->number = ++queue->sent_count;
  if (ns_count(&self->completed_handlers)) queue->last_with_handlers = self->number;
  self->awaited_handlers = queue->last_with_handlers;
  self->has_run_scheduled_handlers = !ns_count(&self->scheduled_handlers);
  self->status = MTLCommandBufferStatusScheduled;
  if (!self->has_run_scheduled_handlers)
    dispatch_async_f(queue->handlers, objc_retain(self), run_scheduled_handlers);
  if (!ns_count(&self->completed_handlers) && has_ended(self)) return true;
  dispatch_async_f(queue->watcher, objc_retain(self), watch);
  return false;
}

void mtl_commit(MTLCommandBuffer* self) {
  MTLCommandQueue* queue = objc_retain(self->command_queue);
  mtl_require_no_encoder(self, "commit");
  pthread_mutex_lock(&queue->sending_mutex);
  pthread_mutex_lock(&queue->mutex);
  if (self->status == MTLCommandBufferStatusNotEnqueued) add_to_queue(self);
  self->status = MTLCommandBufferStatusCommitted;
  MTLCommandBuffer *next, *ended = nil;
  while ((next = queue->first_unsent) && next->status == MTLCommandBufferStatusCommitted) {
    if (send(next)) rt_replace(&ended, objc_retain(next));
  }
  announce_and_unlock(queue);
  pthread_mutex_unlock(&queue->sending_mutex);
  if (ended) complete_through(ended);
  objc_release(ended);
  objc_release(queue);
}
