// A work is usually one command buffer. Its completion handler runs on a thread of Metal's, even
// when it failed, and touches only the queue and the work's flight; gv_metal_queue_await does the
// rest, in order.
#include "drivers/metal/queue.h"

#include <time.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "drivers/metal/encoder.h"
#include "drivers/metal/library.h"

// Asking a full queue for a command buffer blocks inside Metal, so the driver keeps count. Another
// program's queue holds 64 by default, and that program needs some of them.
enum { OWN_QUEUE_CAPACITY = 256 };
enum { IMPORTED_QUEUE_CAPACITY = 32 };

// A work that has started, and whose end has not been reported.
typedef struct flight_t {
  struct flight_t* next;
  const galvan_backend_work_t* work;
  uint64_t serial;
  size_t pending;  // Its unfinished command buffers, and one more while it is being encoded.
  galvan_status_t error;
  gv_id_t logged;  // Its last command buffer that logs, retained until the messages have come.
  gv_metal_managed_set_t managed;
  uint64_t start_ns;
  galvan_timing_t* timings;  // If the work wants them.
} flight_t;

struct gv_metal_queue_t {
  gv_metal_device_t* device;
  gv_id_t handle;
  gv_id_t fence;
  bool is_fence_armed;  // Some encoder has updated it.
  gv_metal_event_t event;
  size_t capacity;

  pthread_mutex_t mutex;
  pthread_cond_t changed;
  flight_t* first;
  flight_t* last;
  uint64_t last_serial;
  gv_arena_t flights;  // Which are reused, so that a steady stream of work allocates nothing.
  flight_t* spare;
  size_t running;     // Command buffers whose handlers have not run.
  bool is_abandoned;  // Destroyed with some running, on a lost device: the last handler frees it.
};

// Life --------------------------------------------------------------------------------------------

static void free_queue(gv_metal_queue_t* queue) {
  for (flight_t* flight = queue->first; flight; flight = flight->next) {
    galvan_status_free(flight->error);
    gv_free(flight->managed.uses);
    gv_free(flight->timings);
  }
  gv_arena_free(&queue->flights);
  pthread_cond_destroy(&queue->changed);
  pthread_mutex_destroy(&queue->mutex);
  gv_free(queue);
}

static galvan_status_t obtain_handles(gv_metal_queue_t* queue, galvan_native_t native) {
  gv_id_t gpu = queue->device->gpu->handle;
  if (native.kind)
    GALVAN_TRY(gv_metal_check_native(queue->device, native, GALVAN_NATIVE_METAL_QUEUE));
  queue->capacity = native.kind ? IMPORTED_QUEUE_CAPACITY : OWN_QUEUE_CAPACITY;
  queue->handle =
      native.kind ? gv_objc_retain(native.handle) : gv_send_new_queue(gpu, queue->capacity);
  queue->fence = gv_send_new_fence(gpu);
  if (queue->handle && queue->fence) return NULL;
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "Metal could not make a command queue");
}

galvan_status_t gv_metal_queue_create(void* state, galvan_native_t native, void** out_queue) {
  gv_metal_queue_t* queue = gv_allocate(sizeof *queue);
  if (!queue) return gv_out_of_memory();
  queue->device = state;
  queue->flights.block_size = OWN_QUEUE_CAPACITY * sizeof(flight_t);
  pthread_mutex_init(&queue->mutex, NULL);
  gv_condition_init(&queue->changed);
  void* pool = gv_objc_push();
  galvan_status_t status = obtain_handles(queue, native);
  gv_objc_pop(pool);
  if (status) {
    gv_metal_queue_destroy(queue);
    return status;
  }
  *out_queue = queue;
  return NULL;
}

void gv_metal_queue_destroy(void* state) {
  gv_metal_queue_t* queue = state;
  void* pool = gv_objc_push();
  for (flight_t* flight = queue->first; flight; flight = flight->next)
    gv_objc_release(flight->logged);
  gv_objc_release(queue->event.handle);
  gv_objc_release(queue->fence);
  gv_objc_release(queue->handle);
  gv_objc_pop(pool);
  pthread_mutex_lock(&queue->mutex);
  bool is_idle = queue->running == 0;
  queue->is_abandoned = !is_idle;
  pthread_mutex_unlock(&queue->mutex);
  if (is_idle) free_queue(queue);
}

gv_id_t gv_metal_queue_handle(const gv_metal_queue_t* queue) { return queue->handle; }

// Completion --------------------------------------------------------------------------------------

typedef struct completion_block_t {
  gv_objc_block_t head;
  gv_metal_queue_t* queue;
  flight_t* flight;
  galvan_timing_t* timing;  // Or NULL.
} completion_block_t;

static const gv_objc_block_descriptor_t completion_descriptor = {0, sizeof(completion_block_t),
                                                                 "v16@?0@8"};

// Metal counts seconds on a clock that stops while the machine sleeps.
static uint64_t to_host_time(double seconds) {
  if (!(seconds > 0)) return 0;
  uint64_t time = (uint64_t)(seconds * 1e9);
#ifdef __APPLE__
  time += gv_now_ns() - clock_gettime_nsec_np(CLOCK_UPTIME_RAW);
#endif
  return time;
}

// Consumes `error`, and counts off one part of the flight. The mutex is held.
static void settle(gv_metal_queue_t* queue, flight_t* flight, galvan_status_t error) {
  // The part that failed says more than one that was discarded because of it.
  bool was_discarded = galvan_status_code(flight->error) == GALVAN_CANCELLED;
  flight->error =
      was_discarded ? gv_status_first(error, flight->error) : gv_status_first(flight->error, error);
  --flight->pending;
  pthread_cond_broadcast(&queue->changed);
}

static void on_completed(const completion_block_t* block, gv_id_t command_buffer) {
  void* pool = gv_objc_push();
  galvan_status_t error = gv_metal_outcome(command_buffer);
  if (block->timing) {
    block->timing->begin_ns = to_host_time(gv_send_gpu_start_time(command_buffer));
    block->timing->end_ns = to_host_time(gv_send_gpu_end_time(command_buffer));
  }
  gv_objc_pop(pool);
  gv_metal_queue_t* queue = block->queue;
  pthread_mutex_lock(&queue->mutex);
  settle(queue, block->flight, error);
  bool is_last = --queue->running == 0 && queue->is_abandoned;
  pthread_mutex_unlock(&queue->mutex);
  if (is_last) free_queue(queue);
}

// A command buffer's times include its wait for the one before, and are 0 if it ran nothing.
static void report_timings(const flight_t* flight) {
  uint64_t earliest = flight->start_ns, now = gv_now_ns();
  for (size_t i = 0; i < flight->work->command_count; ++i) {
    uint64_t begin = GV_MIN(GV_MAX(flight->timings[i].begin_ns, earliest), now);
    earliest = GV_MIN(GV_MAX(flight->timings[i].end_ns, begin), now);
    flight->work->timings[i] = (galvan_timing_t){begin, earliest};
  }
}

// Removes the first flight, which has ended, and returns its error. The mutex is held.
static galvan_status_t retire(gv_metal_queue_t* queue) {
  flight_t* flight = queue->first;
  queue->first = flight->next;
  if (!queue->first) queue->last = NULL;
  if (flight->timings) report_timings(flight);
  gv_metal_managed_release(queue->device, &flight->managed);
  galvan_status_t error = flight->error ? gv_metal_blame(flight->error, flight->work) : NULL;
  gv_free(flight->timings);
  flight->next = queue->spare;
  queue->spare = flight;
  return error;
}

// Whether the first flight has ended, with all its messages delivered. The mutex is held, but not
// throughout.
static bool first_has_ended(gv_metal_queue_t* queue) {
  flight_t* flight = queue->first;
  if (!flight || flight->pending) return false;
  if (!flight->logged) return true;
  pthread_mutex_unlock(&queue->mutex);
  if (gv_metal_log_flush(flight->logged)) flight->logged = NULL;
  pthread_mutex_lock(&queue->mutex);
  return !flight->logged;
}

galvan_status_t gv_metal_queue_await(void* state, uint64_t serial, uint64_t timeout_ns,
                                     uint64_t* out_ended) {
  gv_metal_queue_t* queue = state;
  uint64_t deadline = gv_deadline_after(timeout_ns);
  galvan_status_t error = NULL;
  pthread_mutex_lock(&queue->mutex);
  for (bool has_time = timeout_ns != 0; !error;) {
    if (first_has_ended(queue)) {
      *out_ended = queue->first->serial;
      error = retire(queue);
      continue;
    }
    *out_ended = queue->first ? queue->first->serial - 1 : queue->last_serial;
    if (*out_ended >= serial || !has_time) break;
    has_time = gv_condition_wait(&queue->changed, &queue->mutex, deadline);
  }
  pthread_mutex_unlock(&queue->mutex);
  return error;
}

// Submission --------------------------------------------------------------------------------------

static gv_id_t log_descriptor_of(const galvan_backend_command_t* command) {
  if (command->kind != GALVAN_COMMAND_DISPATCH) return NULL;
  return ((const gv_metal_kernel_t*)command->dispatch->kernel)->log_descriptor;
}

// The command after the last that shares a command buffer with `first`. Metal times, and collects
// the log of, whole command buffers only.
static const galvan_backend_command_t* end_of_batch(const galvan_backend_work_t* work,
                                                    const galvan_backend_command_t* first,
                                                    bool* out_overlaps) {
  const galvan_backend_command_t* end = first->next;
  if (work->timings || log_descriptor_of(first)) return end;
  for (; end && !log_descriptor_of(end); end = end->next) *out_overlaps |= end->may_overlap;
  return end;
}

// Waits for room in the queue, whose command buffers are all committed and so will end.
static galvan_status_t begin_batch(gv_metal_queue_t* queue, flight_t* flight, gv_id_t descriptor,
                                   gv_metal_encoder_t* encoder) {
  pthread_mutex_lock(&queue->mutex);
  while (queue->running == queue->capacity) pthread_cond_wait(&queue->changed, &queue->mutex);
  encoder->must_wait = queue->running++ > 0 && queue->is_fence_armed;
  ++flight->pending;
  pthread_mutex_unlock(&queue->mutex);
  encoder->command_buffer = descriptor ? gv_send_described_command_buffer(queue->handle, descriptor)
                                       : gv_send_command_buffer(queue->handle);
  if (encoder->command_buffer) return NULL;
  pthread_mutex_lock(&queue->mutex);
  --queue->running;
  --flight->pending;
  pthread_mutex_unlock(&queue->mutex);
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "Metal could not make a command buffer");
}

// Commits the batch that starts at `*next`, and advances that. A batch that could not be encoded is
// committed as far as it got, because nothing else gives its place in the queue back.
static galvan_status_t commit_batch(gv_metal_queue_t* queue, flight_t* flight,
                                    galvan_timing_t* timing,
                                    const galvan_backend_command_t** next) {
  gv_metal_encoder_t encoder = {
      .device = queue->device, .work = flight->work, .fence = queue->fence, .event = &queue->event};
  const galvan_backend_command_t* end = end_of_batch(flight->work, *next, &encoder.is_concurrent);
  GALVAN_TRY(begin_batch(queue, flight, log_descriptor_of(*next), &encoder));
  if (log_descriptor_of(*next)) {
    gv_objc_release(flight->logged);
    flight->logged = gv_objc_retain(encoder.command_buffer);
  }
  galvan_status_t status = NULL;
  for (; !status && *next != end; *next = (*next)->next) status = gv_metal_encode(&encoder, *next);
  if (status || !end) {
    status = gv_status_first(status, gv_metal_encode_synchronize(&encoder, &flight->managed));
  }
  gv_metal_encoder_end(&encoder);
  queue->is_fence_armed |= encoder.must_wait;
  completion_block_t block = {gv_objc_block((void (*)(void))on_completed, &completion_descriptor),
                              queue, flight, timing};
  gv_send_add_completed_handler(encoder.command_buffer, &block.head);
  gv_send_commit(encoder.command_buffer);
  return status;
}

static galvan_status_t commit_work(gv_metal_queue_t* queue, flight_t* flight) {
  const galvan_backend_work_t* work = flight->work;
  if (work->timings) {
    flight->start_ns = gv_now_ns();
    flight->timings = gv_allocate_array(work->command_count + 1, sizeof *flight->timings);
    if (!flight->timings) return gv_out_of_memory();
  }
  GALVAN_TRY(gv_metal_managed_acquire(queue->device, work, &flight->managed));
  size_t batch = 0;
  for (const galvan_backend_command_t* next = work->commands; next; ++batch) {
    void* pool = gv_objc_push();  // A timed work has a command buffer for each command.
    galvan_status_t status =
        commit_batch(queue, flight, work->timings ? &flight->timings[batch] : NULL, &next);
    gv_objc_pop(pool);
    GALVAN_TRY(status);
  }
  return NULL;
}

// Without memory the work has ended at once, and this gives NULL.
static flight_t* add_flight(gv_metal_queue_t* queue, const galvan_backend_work_t* work) {
  pthread_mutex_lock(&queue->mutex);
  queue->last_serial = work->serial;
  flight_t* flight =
      queue->spare ? queue->spare : gv_arena_allocate(&queue->flights, sizeof *flight);
  if (flight) {
    queue->spare = flight->next;
    *flight = (flight_t){.work = work, .serial = work->serial, .pending = 1};
    *(queue->last ? &queue->last->next : &queue->first) = flight;
    queue->last = flight;
  } else {
    pthread_cond_broadcast(&queue->changed);
  }
  pthread_mutex_unlock(&queue->mutex);
  return flight;
}

galvan_status_t gv_metal_queue_execute(void* state, const galvan_backend_work_t* work) {
  gv_metal_queue_t* queue = state;
  flight_t* flight = add_flight(queue, work);
  if (!flight) return gv_out_of_memory();
  galvan_status_t status = commit_work(queue, flight);
  pthread_mutex_lock(&queue->mutex);
  settle(queue, flight, status);
  pthread_mutex_unlock(&queue->mutex);
  return NULL;
}
