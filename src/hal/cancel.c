#include "hal/cancel.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "hal/queue.h"

// A backend is told again until the work has ended. Nothing stops a callback or a vendor's library.
enum { kRepeatNs = 1000000, kPatienceNs = 500000000 };

enum { kLoggerSliceNs = 10000000 };

// The device whose log callback this thread is in.
static _Thread_local const galvan_device_t* logging_device;

void gv_device_log(void* device, const char* kernel, const char* message) {
  const galvan_device_t* outer = logging_device;
  logging_device = device;
  logging_device->log(logging_device->log_user_data, kernel, message);
  logging_device = outer;
}

gv_place_t gv_point_place(galvan_timepoint_t point) {
  const gv_promise_t* promise = gv_point_is_reached(point) ? NULL : gv_point_promise(point);
  return promise ? (gv_place_t){promise->queue, promise->ticket} : (gv_place_t){0};
}

gv_place_t gv_place_upstream(gv_place_t place) {
  const gv_submission_t* next = place.queue->unissued;
  gv_place_t upstream = {0};
  if (!next || next->ticket > place.ticket) return upstream;
  for (size_t i = 0; i < next->wait_count && !upstream.queue; i++) {
    upstream = gv_point_place(next->waits[i].point);
  }
  return upstream;
}

// Waits from callbacks ----------------------------------------------------------------------------

bool gv_queue_awaits_caller(const galvan_queue_t* queue) {
  if (queue->device == logging_device) return true;
  return queue->is_retiring && pthread_equal(queue->retirer, pthread_self());
}

bool gv_place_awaits_caller(gv_place_t place) {
  for (int i = 0; place.queue && i < kLongestChain; i++, place = gv_place_upstream(place)) {
    if (gv_queue_awaits_caller(place.queue)) return true;
  }
  return false;
}

galvan_status_t gv_refuse_deadlock(void) {
  return galvan_status_create(GALVAN_FAILED_PRECONDITION, "%s",
                              logging_device ? "a log callback cannot wait for its own device"
                                             : "a callback cannot wait for its own queue");
}

// Interrupts --------------------------------------------------------------------------------------

// A deadline also keeps a thread that is inside one kernel's log call from running another kernel.
uint64_t gv_wait_slice(uint64_t deadline_ns) {
  uint64_t slice_ns = gv_interrupt_slice(deadline_ns);
  uint64_t logger_ns = logging_device ? gv_deadline_after(kLoggerSliceNs) : GALVAN_FOREVER;
  return GV_MIN(slice_ns, logger_ns);
}

galvan_status_t gv_wait_interruption(void) {
  gv_timeline_unlock();
  galvan_status_t status = gv_interrupt_check();
  gv_timeline_lock();
  return status;
}

static void mark_cancelled(gv_place_t place) {
  gv_submission_t* it = place.queue->unissued;
  for (; it && it->ticket <= place.ticket; it = it->next) {
    if (it->status) continue;
    it->status = galvan_status_create(GALVAN_CANCELLED, "the work was cancelled by an interrupt");
    it->is_reported = pthread_equal(it->submitter, pthread_self());
    if (it->is_reported) gv_status_seen(it->status);
  }
  gv_sleeper_wake(&place.queue->sleeper);
}

static void stop(gv_place_t place, uint64_t deadline_ns) {
  galvan_queue_t* queue = place.queue;
  do {
    const gv_submission_t* running = queue->is_issuing ? queue->unissued : NULL;
    if (running && running->ticket <= place.ticket) {
      queue->device->backend->queue_cancel(queue->state, &running->work);
    }
  } while (!gv_queue_wait(queue, place.ticket, gv_deadline_after(kRepeatNs)) &&
           gv_time_until(deadline_ns) > 0);
}

void gv_place_cancel(gv_place_t place) {
  gv_place_t chain[kLongestChain];
  size_t count = 0;
  for (int i = 0; place.queue && i < kLongestChain; i++, place = gv_place_upstream(place)) {
    if (place.queue->is_asynchronous || !place.queue->device->backend->queue_cancel) continue;
    mark_cancelled(place);
    galvan_queue_retain(place.queue);
    chain[count++] = place;
  }
  uint64_t deadline_ns = gv_deadline_after(kPatienceNs);
  for (size_t i = 0; i < count; i++) {
    stop(chain[i], deadline_ns);
    gv_queue_release_locked(chain[i].queue);
  }
}
