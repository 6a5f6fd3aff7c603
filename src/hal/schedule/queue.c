// Queues as callers see them. scheduler.c moves their work along, and settle.c waits for it.
#include "hal/schedule/queue.h"

#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/thread.h"
#include "hal/schedule/cancel.h"
#include "hal/schedule/settle.h"

// It is bounded, because the work may itself be waiting for something that the caller does next.
#define THROTTLE_NS UINT64_C(20000000)

enum { OFFERS_SEARCHED = 64 };

bool gv_device_is_inherited(const galvan_device_t* device) {
  return device->fork_count != gv_timeline_fork_count();
}

galvan_status_t gv_device_check_process(const galvan_device_t* device) {
  if (!gv_device_is_inherited(device)) return NULL;
  return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                              "the device was opened before a fork, so this process cannot use it; "
                              "open devices after forking");
}

galvan_status_t gv_queue_create(galvan_device_t* device, galvan_native_t native,
                                galvan_queue_t** out_queue) {
  galvan_queue_t* queue = gv_allocate(sizeof *queue);
  if (!queue) return gv_out_of_memory();
  galvan_status_t status = device->backend->queue_create(device->state, native, &queue->state);
  if (status) {
    gv_free(queue);
    return status;
  }
  gv_refcount_init(&queue->references);
  queue->device = device;
  queue->is_asynchronous = device->backend->queue_await != NULL;
  gv_list_init(&queue->offers);
  gv_semaphore_init(&queue->progress, 0);
  gv_sleeper_init(&queue->sleeper);
  pthread_cond_init(&queue->issued, NULL);
  gv_timeline_lock();
  gv_list_append(&device->queues, &queue->in_device);
  gv_timeline_unlock();
  *out_queue = queue;
  return NULL;
}

void gv_queue_destroy(galvan_queue_t* queue) {
  gv_timeline_lock();
  gv_list_remove(&queue->in_device);
  if (gv_device_is_inherited(queue->device)) {
    gv_timeline_unlock();
    return;
  }
  queue->is_stopping = true;
  gv_sleeper_wake(&queue->sleeper);
  gv_timeline_unlock();
  if (queue->has_worker) {
    bool is_worker = pthread_equal(queue->worker, pthread_self());
    (void)(is_worker ? pthread_detach(queue->worker) : pthread_join(queue->worker, NULL));
  }
  queue->device->backend->queue_destroy(queue->state);
  while (queue->spares) {
    gv_submission_t* spare = queue->spares;
    queue->spares = spare->next;
    gv_submission_destroy(spare);
  }
  galvan_status_free(queue->failure);
  galvan_status_free(queue->progress.failure);
  gv_sleeper_destroy(&queue->sleeper);
  pthread_cond_destroy(&queue->issued);
  gv_free(queue);
}

galvan_status_t galvan_queue_create(galvan_device_t* device, const galvan_queue_options_t* options,
                                    galvan_queue_t** out_queue) {
  GV_REQUIRE(out_queue);
  *out_queue = NULL;
  GV_REQUIRE(device);
  galvan_queue_options_t settings;
  GALVAN_TRY(GV_OPTIONS_READ(options, &settings));
  GALVAN_TRY(gv_device_check(device));
  GALVAN_TRY(gv_queue_create(device, settings.native, out_queue));
  galvan_device_retain(device);
  return NULL;
}

static bool is_devices_own(const galvan_queue_t* queue) { return queue == queue->device->queue; }

void galvan_queue_retain(galvan_queue_t* queue) {
  if (!queue) return;
  gv_refcount_retain(is_devices_own(queue) ? &queue->device->references : &queue->references);
}

bool gv_queue_drop(galvan_queue_t* queue) {
  if (is_devices_own(queue)) return gv_device_drop(queue->device);
  return gv_refcount_release(&queue->references);
}

void gv_queue_dispose(galvan_queue_t* queue) {
  galvan_device_t* device = queue->device;
  if (is_devices_own(queue)) {
    device->hooks->destroy(device);
    return;
  }
  gv_queue_destroy(queue);
  galvan_device_release(device);
}

void galvan_queue_release(galvan_queue_t* queue) {
  if (queue && gv_queue_drop(queue)) gv_queue_dispose(queue);
}

void gv_queue_release_locked(galvan_queue_t* queue) {
  if (!gv_queue_drop(queue)) return;
  gv_timeline_unlock();
  gv_queue_dispose(queue);
  gv_timeline_lock();
}

galvan_device_t* galvan_queue_device(const galvan_queue_t* queue) {
  return queue ? queue->device : NULL;
}

galvan_status_t galvan_queue_native(galvan_queue_t* queue, galvan_native_kind_t kind,
                                    void** out_handle) {
  GV_REQUIRE(queue);
  GV_REQUIRE(out_handle);
  bool applies = kind == GALVAN_NATIVE_METAL_QUEUE || kind == GALVAN_NATIVE_CUDA_STREAM;
  return gv_device_native_handle(queue->device, "queue", queue->state, kind, applies, out_handle);
}

// Submitting --------------------------------------------------------------------------------------

// Keeps a caller who never waits from running ahead without limit.
static void throttle(galvan_queue_t* queue) {
  if (queue->ticket_count - queue->progress.value < GV_QUEUE_DEPTH) return;
  if (gv_queue_awaits_caller(queue)) return;
  uint64_t ticket = gv_queue_last_unhindered(queue);
  if (ticket <= queue->progress.value) return;
  gv_queue_wait(queue, GV_MIN(ticket, queue->ticket_count - GV_QUEUE_DEPTH * 3 / 4),
                gv_deadline_after(THROTTLE_NS));
}

static galvan_status_t take_spare(galvan_queue_t* queue, const galvan_submission_t* request,
                                  gv_submission_t** out_submission) {
  gv_timeline_lock();
  throttle(queue);
  gv_submission_t* submission = queue->spares;
  if (submission) {
    queue->spares = submission->next;
    queue->spare_count--;
    submission->next = NULL;
    gv_submission_warm(queue->spares);
  }
  gv_timeline_unlock();
  *out_submission = submission ? submission : gv_submission_create(request);
  return *out_submission ? NULL : gv_out_of_memory();
}

static galvan_status_t check_signals(const gv_submission_t* submission) {
  for (size_t i = 0; i < submission->signal_count; i++) {
    GALVAN_TRY(gv_point_check_signal(submission->signals[i].point));
  }
  return NULL;
}

// Marks the buffer of a submission that frees one. Nothing may fail after this.
static galvan_status_t claim_buffer(galvan_queue_t* queue, gv_submission_t* submission) {
  if (submission->buffer->is_being_freed) {
    return galvan_status_create(GALVAN_FAILED_PRECONDITION, "the buffer has already been freed");
  }
  submission->buffer->is_being_freed = true;
  for (size_t i = 0; i < submission->wait_count; i++) {
    if (!gv_point_is_reached(submission->waits[i].point)) return NULL;
  }
  gv_queue_offer(queue, submission);
  return NULL;
}

static galvan_status_t admit(galvan_queue_t* queue, gv_submission_t* submission) {
  GALVAN_TRY(gv_device_check_process(queue->device));
  GALVAN_TRY(gv_status_seen(gv_device_check(queue->device)));
  GALVAN_TRY(check_signals(submission));
  GALVAN_TRY(gv_queue_start(queue));
  return submission->frees_buffer ? claim_buffer(queue, submission) : NULL;
}

// Gives `buffer` the block of an earlier free on the queue, if one suits.
static void take_offer(galvan_queue_t* queue, galvan_buffer_t* buffer) {
  gv_link_t* link = queue->offers.previous;
  for (int tried = 0; link != &queue->offers && tried < OFFERS_SEARCHED; tried++) {
    gv_submission_t* offer = GV_ELEMENT(link, gv_submission_t, offer);
    link = link->previous;
    if (offer->freed_block->is_watched || !gv_pool_suits(queue->device->pool, offer->freed_block,
                                                         buffer->size, GALVAN_STORAGE_DEVICE))
      continue;
    gv_buffer_adopt(buffer, offer->freed_block);
    gv_pool_count_reuse(queue->device->pool);
    offer->freed_block = NULL;
    gv_list_remove(&offer->offer);
    return;
  }
}

// An offered block is taken only by a submission that is sure to be queued: otherwise it would go
// back to the pool while earlier work still used it.
static galvan_status_t admit_allocation(galvan_queue_t* queue, gv_submission_t* submission) {
  GALVAN_TRY(admit(queue, submission));
  take_offer(queue, submission->buffer);
  if (submission->buffer->block) return NULL;
  gv_timeline_unlock();
  galvan_status_t status = gv_buffer_allocate(submission->buffer, GALVAN_STORAGE_DEVICE, queue);
  gv_timeline_lock();
  return status ? status : gv_device_check(queue->device);
}

// `buffer`, if there is one, is freed or else allocated by the submission.
static galvan_status_t submit(galvan_queue_t* queue, const galvan_submission_t* request,
                              galvan_buffer_t* buffer, bool frees_buffer) {
  gv_submission_t* submission = NULL;
  GALVAN_TRY(take_spare(queue, request, &submission));
  submission->buffer = buffer;
  submission->frees_buffer = frees_buffer;
  gv_zone_t zone = gv_zone_begin("submit");
  galvan_status_t status = gv_submission_build(submission, queue->device, request);
  gv_timeline_lock();
  if (!status) {
    status =
        buffer && !frees_buffer ? admit_allocation(queue, submission) : admit(queue, submission);
  }
  if (status) {
    gv_queue_recycle(queue, submission);
  } else {
    gv_submission_retain_resources(submission);
    gv_queue_push(queue, submission);
  }
  gv_timeline_unlock();
  gv_zone_end(zone, NULL);
  return status;
}

galvan_status_t galvan_queue_submit(galvan_queue_t* queue, const galvan_submission_t* submission) {
  GV_REQUIRE(queue);
  galvan_submission_t request;
  GALVAN_TRY(GV_OPTIONS_READ(submission, &request));
  return submit(queue, &request, NULL, false);
}

galvan_status_t galvan_queue_dispatch(galvan_queue_t* queue, const galvan_dispatch_t* dispatch) {
  GV_REQUIRE(queue);
  GV_REQUIRE(dispatch);
  return submit(queue, &(galvan_submission_t){.dispatch = dispatch}, NULL, false);
}

static galvan_status_t submit_ordered(galvan_queue_t* queue, const galvan_order_t* order,
                                      galvan_buffer_t* buffer, bool frees_buffer) {
  galvan_order_t points;
  GALVAN_TRY(GV_OPTIONS_READ(order, &points));
  galvan_submission_t request = {.waits = points.waits,
                                 .wait_count = points.wait_count,
                                 .signals = points.signals,
                                 .signal_count = points.signal_count};
  return submit(queue, &request, buffer, frees_buffer);
}

galvan_status_t galvan_queue_allocate(galvan_queue_t* queue, uint64_t size,
                                      const galvan_order_t* order, galvan_buffer_t** out_buffer) {
  GV_REQUIRE(out_buffer);
  *out_buffer = NULL;
  GV_REQUIRE(queue);
  galvan_buffer_t* buffer = NULL;
  GALVAN_TRY(gv_buffer_create_shell(queue->device, size, &buffer));
  galvan_status_t status = submit_ordered(queue, order, buffer, false);
  if (status) galvan_buffer_release(buffer);
  if (!status) *out_buffer = buffer;
  return status;
}

galvan_status_t galvan_queue_free(galvan_queue_t* queue, galvan_buffer_t* buffer,
                                  const galvan_order_t* order) {
  GV_REQUIRE(queue);
  GV_REQUIRE(buffer);
  if (buffer->device != queue->device) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the buffer is of another device");
  }
  if (buffer->is_foreign) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a wrapped or imported buffer cannot be freed; release it");
  }
  return submit_ordered(queue, order, buffer, true);
}
