// Queues, command buffers and events.
//
// A command buffer is a list of steps, each of which becomes one submission. A queue sends them to
// one Galvan queue in the order of `enqueue`, so all its work runs in order, and fences and hazard
// tracking have nothing to do.
#ifndef GALVAN_SDK_METAL_COMMANDS_H
#define GALVAN_SDK_METAL_COMMANDS_H

#include "metal/libraries.h"

// Events ------------------------------------------------------------------------------------------

typedef struct mtl_notice_t {
  MTLEvent* event;
  uint64_t value;
  dispatch_queue_t queue;
  id handler;
} mtl_notice_t;

struct MTLEvent {
  Class isa;
  NSString* label;
  galvan_semaphore_t* semaphore;
  pthread_mutex_t mutex;
  uint64_t value;
  SDK_LIST(mtl_notice_t) notices;
};

struct MTLFence {
  Class isa;
  NSString* label;
};

void mtl_event_create(MTLEvent* self);
void mtl_event_destroy(MTLEvent* self);
uint64_t mtl_event_value(MTLEvent* self);
void mtl_event_signal(MTLEvent* self, uint64_t value);  // It ignores a lower value.
bool mtl_event_wait(MTLEvent* self, uint64_t value, uint64_t timeout_ms);
void mtl_event_notify(MTLEvent* self, MTLSharedEventListener* listener, uint64_t value, id handler);
MTLSharedEventHandle* mtl_new_event_handle(MTLEvent* self);

// Steps -------------------------------------------------------------------------------------------

typedef struct mtl_step_t {
  // Each of these is optional, and they take effect in this order.
  void (*when_sent)(struct mtl_step_t* step);
  galvan_timepoint_t wait;
  galvan_command_buffer_t* commands;
  void (*when_reached)(struct mtl_step_t* step);

  // For the two functions. The step retains its objects.
  id objects[2];
  uint64_t numbers[3];

  galvan_semaphore_t* has_ended;
} mtl_step_t;

struct MTLCommandQueue {
  Class isa;
  NSString* label;
  MTLLogState* log_state;
  galvan_queue_t* queue;
  dispatch_queue_t watcher;  // Which waits for each command buffer in turn.
  dispatch_queue_t handlers;

  pthread_mutex_t sending_mutex;  // Held while sending, and taken before the other.
  pthread_mutex_t mutex;          // Guards what follows, and each command buffer's status.
  pthread_cond_t has_changed;
  NSUInteger free_count;
  NSSet* residency_sets;
  // Those that are enqueued and have not completed. The queue retains them.
  MTLCommandBuffer *first, *first_unsent, *last;
  uint64_t sent_count;
  uint64_t last_with_handlers, last_handled;  // As each has in `number`.
  double end_time;
};

struct MTLCommandBuffer {
  Class isa;
  NSString* label;
  MTLCommandQueue* command_queue;
  BOOL retained_references;
  MTLCommandBufferErrorOption error_options;
  SDK_LIST(mtl_step_t) steps;
  NSArray kept, residency_sets, scheduled_handlers, completed_handlers;
  MTLCommandEncoder* encoder;  // The one that is open.

  MTLCommandBuffer* next;
  _Atomic MTLCommandBufferStatus status;
  NSError* error;
  bool has_run_scheduled_handlers;
  uint64_t number;  // From 1, once it is sent.
  uint64_t awaited_handlers;
  galvan_semaphore_t* has_ended;
  double kernel_start_time, kernel_end_time, gpu_start_time, gpu_end_time;
};

MTLCommandQueue* mtl_new_queue(NSUInteger capacity);
MTLCommandQueue* mtl_new_described_queue(MTLCommandQueueDescriptor* descriptor);
void mtl_queue_destroy(MTLCommandQueue* self);
void mtl_queue_change_sets(MTLCommandQueue* self, const id* sets, size_t count, bool is_adding);
MTLCommandBuffer* mtl_command_buffer(MTLCommandQueue* self, bool retains,
                                     MTLCommandBufferErrorOption options);
MTLCommandBuffer* mtl_described_command_buffer(MTLCommandQueue* self,
                                               MTLCommandBufferDescriptor* descriptor);
void mtl_enqueue(MTLCommandBuffer* self);
void mtl_commit(MTLCommandBuffer* self);
void mtl_wait_until_scheduled(MTLCommandBuffer* self);
void mtl_wait_until_completed(MTLCommandBuffer* self);

// Brings its status, error and times up to date.
MTLCommandBufferStatus mtl_status(MTLCommandBuffer* self);

static inline bool mtl_has_completed(MTLCommandBuffer* self) {
  return mtl_status(self) >= MTLCommandBufferStatusCompleted;
}

void mtl_command_buffer_destroy(MTLCommandBuffer* self);
void mtl_require_uncommitted(MTLCommandBuffer* self, const char* method);
void mtl_require_no_encoder(MTLCommandBuffer* self, const char* method);
void mtl_add_handler(MTLCommandBuffer* self, NSArray* handlers, id handler);
void mtl_add_step(MTLCommandBuffer* self, mtl_step_t step);
void mtl_encode_event(MTLCommandBuffer* self, MTLEvent* event, uint64_t value, bool is_signal);

// Keeps an object until the work has ended.
void mtl_keep(MTLCommandBuffer* self, id object);

// Where the next command goes.
galvan_command_buffer_t* mtl_commands(MTLCommandBuffer* self);

// Submits the steps, and sets `has_ended`.
void mtl_send_steps(MTLCommandBuffer* self);

// Returns the first failure of the steps, which have all ended.
NSError* mtl_new_steps_error(MTLCommandBuffer* self);

// Lets go of what the work needed.
void mtl_clear_steps(MTLCommandBuffer* self);

// Timestamps --------------------------------------------------------------------------------------

struct MTLCounterSampleBuffer {
  Class isa;
  NSString* label;
  NSUInteger sample_count;
  MTLBuffer* samples;
};

NSArray* mtl_counter_sets(void);
MTLCounterSampleBuffer* mtl_new_sample_buffer(MTLCounterSampleBufferDescriptor* descriptor,
                                              id* out_error);
NSData* mtl_resolve_samples(MTLCounterSampleBuffer* self, NSRange range);
void mtl_encode_sample(MTLCommandBuffer* self, MTLCounterSampleBuffer* samples, NSUInteger index);

#endif  // GALVAN_SDK_METAL_COMMANDS_H
