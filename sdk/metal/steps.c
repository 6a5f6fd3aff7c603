// What a command buffer holds, and how that becomes Galvan's submissions.
#include "metal/commands.h"

void mtl_require_uncommitted(MTLCommandBuffer* self, const char* method) {
  SDK_REQUIRE(self->status < MTLCommandBufferStatusCommitted,
              "%s: the command buffer has already been committed", method);
}

void mtl_require_no_encoder(MTLCommandBuffer* self, const char* method) {
  mtl_require_uncommitted(self, method);
  SDK_REQUIRE(!self->encoder, "%s: the command buffer has an encoder that has not had endEncoding",
              method);
}

void mtl_add_handler(MTLCommandBuffer* self, NSArray* handlers, id handler) {
  mtl_require_uncommitted(
      self, handlers == &self->completed_handlers ? "addCompletedHandler" : "addScheduledHandler");
  SDK_REQUIRE(handler, "a command buffer's handler is nil");
  SDK_APPEND(handlers->objects, _Block_copy(handler));
}

void mtl_keep(MTLCommandBuffer* self, id object) {
  if (object) SDK_APPEND(self->kept.objects, objc_retain(object));
}

void mtl_add_step(MTLCommandBuffer* self, mtl_step_t step) {
  for (size_t i = 0; i < SDK_COUNT(step.objects); i++) objc_retain(step.objects[i]);
  SDK_APPEND(self->steps, step);
}

galvan_command_buffer_t* mtl_commands(MTLCommandBuffer* self) {
  mtl_step_t* last = self->steps.count ? &self->steps.items[self->steps.count - 1] : NULL;
  if (!last || last->when_sent || last->when_reached) {
    mtl_add_step(self, (mtl_step_t){0});
    last = &self->steps.items[self->steps.count - 1];
  }
  if (!last->commands)
    mtl_check(galvan_command_buffer_create(mtl_device->device, &last->commands), "encoding");
  return last->commands;
}

static void signal_event(mtl_step_t* step) { mtl_event_signal(step->objects[0], step->numbers[0]); }

void mtl_encode_event(MTLCommandBuffer* self, MTLEvent* event, uint64_t value, bool is_signal) {
  const char* method = is_signal ? "encodeSignalEvent" : "encodeWaitForEvent";
  mtl_require_no_encoder(self, method);
  SDK_REQUIRE(event, "%s: the event is nil", method);
  mtl_step_t step = {.objects = {event}, .numbers = {value}};
  if (is_signal) step.when_reached = signal_event;
  if (!is_signal) step.wait = (galvan_timepoint_t){event->semaphore, value};
  mtl_add_step(self, step);
}

static galvan_status_t reach(void* given) {
  mtl_step_t* step = given;
  step->when_reached(step);
  return NULL;
}

// Each step has a semaphore of its own, so that its failure stops no other.
static void send(mtl_step_t* step, galvan_queue_t* queue) {
  if (step->when_sent) step->when_sent(step);
  mtl_check(galvan_semaphore_create(0, &step->has_ended), "commit");
  galvan_submission_t submission = {
      sizeof submission,
      &step->wait,
      step->wait.semaphore != NULL,
      step->commands,
      .callback = {step->when_reached ? reach : NULL, .user_data = step},
      .signals = &(galvan_timepoint_t){step->has_ended, 1},
      .signal_count = 1};
  galvan_status_t status = galvan_queue_submit(queue, &submission);
  if (status) galvan_semaphore_fail(step->has_ended, status);
  galvan_command_buffer_release(step->commands);
  step->commands = NULL;
}

void mtl_send_steps(MTLCommandBuffer* self) {
  if (!self->steps.count) mtl_add_step(self, (mtl_step_t){0});
  SDK_EACH (step, self->steps) send(step, self->command_queue->queue);
  galvan_semaphore_retain(self->has_ended = self->steps.items[self->steps.count - 1].has_ended);
}

static MTLCommandBufferError code_of(galvan_status_t status) {
  switch (galvan_status_code(status)) {
    case GALVAN_KERNEL_FAULT: return MTLCommandBufferErrorPageFault;
    case GALVAN_DEADLINE_EXCEEDED: return MTLCommandBufferErrorTimeout;
    case GALVAN_RESOURCE_EXHAUSTED: return MTLCommandBufferErrorOutOfMemory;
    case GALVAN_DEVICE_LOST: return MTLCommandBufferErrorDeviceRemoved;
    default: return MTLCommandBufferErrorInternal;
  }
}

NSError* mtl_new_steps_error(MTLCommandBuffer* self) {
  bool has_findings = mtl_findings_report();
  SDK_EACH (step, self->steps) {
    galvan_status_t status = galvan_semaphore_wait(step->has_ended, 1, GALVAN_FOREVER);
    if (!status) continue;
    if (!has_findings)
      fprintf(stderr, "galvan: error: a command buffer failed: %s\n",
              galvan_status_message(status));
    void* pool = objc_autoreleasePoolPush();
    id error;
    mtl_succeeded(status, MTLCommandBufferErrorDomain, (NSInteger)code_of(status), &error);
    objc_retain(error);
    objc_autoreleasePoolPop(pool);
    return error;
  }
  return nil;
}

void mtl_clear_steps(MTLCommandBuffer* self) {
  SDK_EACH (step, self->steps) {
    galvan_command_buffer_release(step->commands);
    galvan_semaphore_release(step->has_ended);
    for (size_t i = 0; i < SDK_COUNT(step->objects); i++) objc_release(step->objects[i]);
  }
  free(self->steps.items);
  memset(&self->steps, 0, sizeof self->steps);
  ns_array_clear(&self->kept);
  ns_array_clear(&self->residency_sets);
}
