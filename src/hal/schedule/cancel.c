#include "hal/schedule/cancel.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "hal/schedule/queue.h"

// A backend is told again until the work has ended. Nothing stops a callback or a vendor's library.
enum { REPEAT_NS = 1000000, PATIENCE_NS = 500000000 };

enum { LOGGER_SLICE_NS = 10000000 };

// The device whose log callback this thread is in.
static _Thread_local const galvan_device_t* logging_device;

void gv_device_log(void* device, const char* kernel, const char* message) {
  const galvan_device_t* outer = logging_device;
  logging_device = device;
  logging_device->log(logging_device->log_user_data, kernel, message);
  logging_device = outer;
}

gv_milestone_t gv_point_milestone(galvan_timepoint_t point) {
  const gv_promise_t* promise = gv_point_is_reached(point) ? NULL : gv_point_promise(point);
  return promise ? (gv_milestone_t){promise->queue, promise->ticket} : (gv_milestone_t){0};
}

gv_milestone_t gv_milestone_upstream(gv_milestone_t milestone) {
  const gv_submission_t* next = milestone.queue->unissued;
  gv_milestone_t upstream = {0};
  if (!next || next->ticket > milestone.ticket) return upstream;
  for (size_t i = 0; i < next->wait_count && !upstream.queue; i++) {
    upstream = gv_point_milestone(next->waits[i].point);
  }
  return upstream;
}

// Waits from callbacks ----------------------------------------------------------------------------

bool gv_queue_awaits_caller(const galvan_queue_t* queue) {
  if (queue->device == logging_device) return true;
  return queue->is_retiring && pthread_equal(queue->retirer, pthread_self());
}

bool gv_milestone_awaits_caller(gv_milestone_t milestone) {
  for (int i = 0; milestone.queue && i < GV_LONGEST_CHAIN;
       i++, milestone = gv_milestone_upstream(milestone)) {
    if (gv_queue_awaits_caller(milestone.queue)) return true;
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
  uint64_t logger_ns = logging_device ? gv_deadline_after(LOGGER_SLICE_NS) : GALVAN_FOREVER;
  return GV_MIN(slice_ns, logger_ns);
}

galvan_status_t gv_wait_interruption(void) {
  gv_timeline_unlock();
  galvan_status_t status = gv_interrupt_check();
  gv_timeline_lock();
  return status;
}

static void mark_cancelled(gv_milestone_t milestone) {
  gv_submission_t* it = milestone.queue->unissued;
  for (; it && it->ticket <= milestone.ticket; it = it->next) {
    if (it->status) continue;
    it->status = galvan_status_create(GALVAN_CANCELLED, "the work was cancelled by an interrupt");
    it->is_reported = pthread_equal(it->submitter, pthread_self());
    if (it->is_reported) gv_status_seen(it->status);
  }
  gv_sleeper_wake(&milestone.queue->sleeper);
}

static void stop(gv_milestone_t milestone, uint64_t deadline_ns) {
  galvan_queue_t* queue = milestone.queue;
  do {
    const gv_submission_t* running = queue->is_issuing ? queue->unissued : NULL;
    if (running && running->ticket <= milestone.ticket) {
      queue->device->backend->queue_cancel(queue->state, &running->work);
    }
  } while (!gv_queue_wait(queue, milestone.ticket, gv_deadline_after(REPEAT_NS)) &&
           gv_time_until(deadline_ns) > 0);
}

void gv_milestone_cancel(gv_milestone_t milestone) {
  gv_milestone_t chain[GV_LONGEST_CHAIN];
  size_t count = 0;
  for (int i = 0; milestone.queue && i < GV_LONGEST_CHAIN;
       i++, milestone = gv_milestone_upstream(milestone)) {
    if (milestone.queue->is_asynchronous || !milestone.queue->device->backend->queue_cancel)
      continue;
    mark_cancelled(milestone);
    galvan_queue_retain(milestone.queue);
    chain[count++] = milestone;
  }
  uint64_t deadline_ns = gv_deadline_after(PATIENCE_NS);
  for (size_t i = 0; i < count; i++) {
    stop(chain[i], deadline_ns);
    gv_queue_release_locked(chain[i].queue);
  }
}
