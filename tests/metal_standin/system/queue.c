// Command queues and command buffers. A queue with committed work has a thread that runs it.
#include <pthread.h>

#include "base/thread.h"
#include "metal_standin/system/gpu.h"

const char* next_failure;
int64_t next_underlying_code;
bool gpu_is_paused;

typedef struct queue_t {
  size_t capacity;
  size_t unfinished;       // Command buffers, committed or not.
  object_t *first, *last;  // The committed ones.
  bool has_thread;
  galvan_queue_t* for_cpu;
} queue_t;

typedef struct command_buffer_t {
  object_t* next;
  bool is_encoding;
  bool is_committed;
  bool has_ended;
  bool follows_event;
  block_t* handler;
} command_buffer_t;

static queue_t* queue_of(const object_t* command_buffer) {
  return get(command_buffer, "commandQueue").object->data;
}

// Making them -------------------------------------------------------------------------------------

static void destroy_queue(object_t* object) {
  galvan_queue_release(((queue_t*)object->data)->for_cpu);
}

static void new_queue(message_t* message) {
  object_t* object = message->result.object =
      create("MTLCommandQueue", sizeof(queue_t), destroy_queue);
  queue_t* queue = object->data;
  queue->capacity = strchr(message->selector, ':') ? message->arguments[0].number : 64;
  expect_success(galvan_queue_create(cpu(), NULL, &queue->for_cpu));
  put_object(object, "device", retain(message->self));
}

static void new_fence(message_t* message) {
  message->result.object = create("MTLFence", 0, NULL);
  put_object(message->result.object, "device", retain(message->self));
}

static void new_log_state(message_t* message) {
  require(is_apple_silicon(message->self), "only Apple silicon can make a log state");
  require(get(message->arguments[0].object, "setBufferSize:").number >= 1024,
          "the log is too small");
  message->result.object = create("MTLLogState", 0, NULL);
}

static block_t* last_log_handler;

void log_late(const char* message) {
  lock();
  object_t* text = new_string(message);
  unlock();
  call_log_handler(last_log_handler, text);
  lock();
  release(text);
  unlock();
}

static void add_log_handler(message_t* message) {
  require(!message->self->data, "the stand-in plays one handler for each log state");
  message->self->data = copy_block(message->arguments[0].pointer);
  free(last_log_handler);
  last_log_handler = copy_block(message->arguments[0].pointer);
}

static void destroy_command_buffer(object_t* object) {
  command_buffer_t* buffer = object->data;
  require(buffer->is_committed, "a command buffer was dropped without being committed");
  free(buffer->handler);
}

static void new_command_buffer(message_t* message) {
  queue_t* queue = message->self->data;
  require(queue->unfinished < queue->capacity,
          "the queue is full, so Metal would block this thread");
  ++queue->unfinished;
  object_t* object = message->result.object =
      create("MTLCommandBuffer", sizeof(command_buffer_t), destroy_command_buffer);
  const object_t* descriptor = message->arguments[0].object;
  put_object(object, "commandQueue", retain(message->self));
  put_object(object, "device", retain(get(message->self, "device").object));
  put_object(object, "encoders", new_array());
  put_object(object, "log", descriptor ? retain(get(descriptor, "setLogState:").object) : NULL);
  put_object(object, "error", NULL);
  put_number(object, "status", constant("MTLCommandBufferStatusNotEnqueued"));
}

// Encoding ----------------------------------------------------------------------------------------

void open_encoder(object_t* object, object_t* encoder) {
  command_buffer_t* buffer = object->data;
  require(!buffer->is_committed, "the command buffer is already committed");
  require(!buffer->is_encoding, "the command buffer already has an open encoder");
  buffer->is_encoding = true;
  buffer->follows_event = false;
  append(get(object, "encoders").object, retain(encoder));
}

void close_encoder(object_t* object) { ((command_buffer_t*)object->data)->is_encoding = false; }

bool follows_event(const object_t* object) {
  return ((const command_buffer_t*)object->data)->follows_event;
}

static void new_event(message_t* message) { message->result.object = create("MTLEvent", 0, NULL); }

static command_buffer_t* between_encoders(const message_t* message) {
  command_buffer_t* buffer = message->self->data;
  require(!buffer->is_encoding && !buffer->is_committed, "%s needs all encoders ended",
          message->selector);
  return buffer;
}

static void signal_event(message_t* message) {
  between_encoders(message);
  object_t* event = message->arguments[0].object;
  require(message->arguments[1].number > get(event, "value").number, "an event's value only rises");
  put(event, "value", message->arguments[1]);
}

static void wait_for_event(message_t* message) {
  require(message->arguments[1].number <= get(message->arguments[0].object, "value").number,
          "a wait whose signal is not yet encoded can deadlock, or meet the watchdog");
  between_encoders(message)->follows_event = true;
}

static void add_completed_handler(message_t* message) {
  command_buffer_t* buffer = message->self->data;
  require(!buffer->is_committed, "a handler was added after the commit");
  require(!buffer->handler, "the stand-in plays one handler for each command buffer");
  buffer->handler = copy_block(message->arguments[0].pointer);
}

// Running -----------------------------------------------------------------------------------------

static void note_time(object_t* object, const char* name) {
  put(object, name, (value_t){.real = (double)gv_now_ns() / 1e9});
}

static void run_command_buffer(object_t* object) {
  object_t* error = next_failure ? new_error(next_failure, "injected by the test") : NULL;
  if (error && next_underlying_code) add_underlying_error(error, next_underlying_code);
  next_failure = NULL;
  const object_t* encoders = get(object, "encoders").object;
  note_time(object, "GPUStartTime");
  for (size_t i = 0; i < count_of(encoders); ++i) {
    const encoder_t* encoder = item_at(encoders, i)->data;
    if (!error) error = execute(encoder, queue_of(object)->for_cpu, get(object, "log").object);
    for (size_t j = 0; j < count_of(encoder->untracked); ++j) {
      --buffer_of(item_at(encoder->untracked, j))->unfinished_encoders;
    }
  }
  note_time(object, "GPUEndTime");
  put_object(object, "error", error);
  put_number(object, "status",
             constant(error ? "MTLCommandBufferStatusError" : "MTLCommandBufferStatusCompleted"));
}

// The handler runs with no autorelease pool, and before the log's messages are delivered.
static void complete(object_t* object) {
  command_buffer_t* buffer = object->data;
  --queue_of(object)->unfinished;
  unlock();
  if (buffer->handler) {
    ((void (*)(const block_t*, object_t*))buffer->handler->invoke)(buffer->handler, object);
  }
  lock();
  deliver_log(get(object, "log").object);
  buffer->has_ended = true;
  announce_change();
}

static void* run_queue(void* argument) {
  lock();
  queue_t* queue = ((object_t*)argument)->data;
  while (queue->first) {
    while (gpu_is_paused) wait_for_change();
    object_t* object = queue->first;
    queue->first = ((command_buffer_t*)object->data)->next;
    run_command_buffer(object);
    complete(object);
    release(object);
  }
  queue->has_thread = false;
  release(argument);
  unlock();
  return NULL;
}

static void commit(message_t* message) {
  command_buffer_t* buffer = message->self->data;
  queue_t* queue = queue_of(message->self);
  require(!buffer->is_committed, "the command buffer is already committed");
  require(!buffer->is_encoding, "an encoder is still open at the commit");
  require(!buffer->follows_event, "a last wait for an event holds back no later command buffer");
  buffer->is_committed = true;
  put_number(message->self, "status", constant("MTLCommandBufferStatusCommitted"));
  *(queue->first ? &((command_buffer_t*)queue->last->data)->next : &queue->first) = message->self;
  queue->last = retain(message->self);
  if (queue->has_thread) return;
  queue->has_thread = true;
  pthread_t thread;
  expect_success(
      gv_thread_start(run_queue, retain(get(message->self, "commandQueue").object), 0, &thread));
  pthread_detach(thread);
}

static void wait_until_completed(message_t* message) {
  const command_buffer_t* buffer = message->self->data;
  require(buffer->is_committed, "waiting for a command buffer that is not committed never ends");
  while (!buffer->has_ended) wait_for_change();
}

const handler_t queue_handlers[] = {
    {"MTLDevice", "newCommandQueue", new_queue},
    {"MTLDevice", "newCommandQueueWithMaxCommandBufferCount:", new_queue},
    {"MTLDevice", "newFence", new_fence},
    {"MTLDevice", "newLogStateWithDescriptor:error:", new_log_state},
    {"MTLLogState", "addLogHandler:", add_log_handler},
    {"MTLCommandQueue", "commandBuffer", new_command_buffer},
    {"MTLCommandQueue", "commandBufferWithDescriptor:", new_command_buffer},
    {"MTLCommandBuffer", "addCompletedHandler:", add_completed_handler},
    {"MTLDevice", "newEvent", new_event},
    {"MTLCommandBuffer", "encodeSignalEvent:value:", signal_event},
    {"MTLCommandBuffer", "encodeWaitForEvent:value:", wait_for_event},
    {"MTLCommandBuffer", "commit", commit},
    {"MTLCommandBuffer", "waitUntilCompleted", wait_until_completed},
    {0},
};
