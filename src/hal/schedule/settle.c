#include "hal/schedule/settle.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "hal/schedule/cancel.h"
#include "hal/schedule/queue.h"

// It is bounded, because the work may itself be waiting for something that the caller does next.
#define DRAIN_NS UINT64_C(10000000000)

// Steps -------------------------------------------------------------------------------------------

typedef struct limit_t {
  uint64_t deadline_ns;
  bool has_passed;
} limit_t;

// Waits as gv_queue_wait does, but fails if the wait is interrupted or could never end.
static galvan_status_t wait_for_milestone(gv_milestone_t milestone, limit_t* limit) {
  while (!gv_milestone_awaits_caller(milestone)) {
    if (gv_queue_wait(milestone.queue, milestone.ticket, gv_wait_slice(limit->deadline_ns)))
      return NULL;
    limit->has_passed = gv_time_until(limit->deadline_ns) == 0;
    if (limit->has_passed) return NULL;
    galvan_status_t status = gv_wait_interruption();
    if (!status) continue;
    gv_milestone_cancel(milestone);
    return status;
  }
  return gv_refuse_deadlock();
}

uint64_t gv_queue_last_unhindered(const galvan_queue_t* queue) {
  for (const gv_submission_t* it = queue->unissued; it; it = it->next) {
    bool is_hindered = false;
    bool has_failed = it->status != NULL;
    for (size_t i = 0; i < it->wait_count; i++) {
      is_hindered |= !gv_point_is_reached(it->waits[i].point);
      has_failed |= gv_point_failure(it->waits[i].point) != NULL;
    }
    if (is_hindered && !has_failed) return it->ticket - 1;
  }
  return queue->ticket_count;
}

// The work that must end next on the way to `goal`. There is none if that has been reached, or is
// parked on a semaphore that only the host can signal.
static gv_milestone_t next_step(gv_milestone_t goal) {
  for (int i = 0; goal.queue && i < GV_LONGEST_CHAIN; i++, goal = gv_milestone_upstream(goal)) {
    const galvan_semaphore_t* progress = &goal.queue->progress;
    if (progress->failure) break;
    uint64_t unhindered = gv_queue_last_unhindered(goal.queue);
    uint64_t ticket = GV_MIN(goal.ticket, unhindered);
    if (ticket > progress->value) return (gv_milestone_t){goal.queue, ticket};
  }
  return (gv_milestone_t){0};
}

static galvan_status_t take_step(gv_milestone_t step, limit_t* limit) {
  galvan_queue_retain(step.queue);
  galvan_status_t status = wait_for_milestone(step, limit);
  gv_queue_release_locked(step.queue);
  return status;
}

// A queue -----------------------------------------------------------------------------------------

static galvan_status_t finish_queue(galvan_queue_t* queue, uint64_t deadline_ns) {
  limit_t limit = {deadline_ns};
  GALVAN_TRY(gv_device_check_process(queue->device));
  GALVAN_TRY(wait_for_milestone((gv_milestone_t){queue, queue->ticket_count}, &limit));
  if (limit.has_passed) {
    return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                                "timed out with %" PRIu64 " submissions unfinished%s",
                                queue->ticket_count - queue->progress.value,
                                queue->is_parked ? "; the queue waits for a semaphore" : "");
  }
  galvan_status_t failure = gv_status_seen(queue->failure);
  queue->failure = NULL;
  return gv_status_first(gv_status_seen(gv_device_check(queue->device)), failure);
}

galvan_status_t galvan_queue_finish(galvan_queue_t* queue, uint64_t timeout_ns) {
  GV_REQUIRE(queue);
  gv_zone_t zone = gv_zone_begin("finish");
  gv_timeline_lock();
  galvan_status_t status = finish_queue(queue, gv_deadline_after(timeout_ns));
  gv_timeline_unlock();
  gv_zone_end(zone, NULL);
  return status;
}

galvan_status_t gv_queue_drain(galvan_queue_t* queue) {
  limit_t limit = {gv_deadline_after(DRAIN_NS)};
  galvan_status_t status = NULL;
  gv_timeline_lock();
  gv_milestone_t goal = {queue, queue->ticket_count};
  for (gv_milestone_t step; !status && !limit.has_passed && (step = next_step(goal)).queue;) {
    if (gv_milestone_awaits_caller(step)) break;
    status = take_step(step, &limit);
  }
  gv_timeline_unlock();
  return status;
}

// Several queues ----------------------------------------------------------------------------------

// The queue's last submission, of those that the device numbered up to `serial`, that uses `range`
// if there is one.
static gv_milestone_t last_use(galvan_queue_t* queue, uint64_t serial,
                               const galvan_range_t* range) {
  gv_milestone_t last = {queue};
  for (const gv_submission_t* it = queue->first; it && it->serial <= serial; it = it->next) {
    // One that is being retired has ended, and is letting go of its commands.
    bool has_ended = it == queue->first && queue->is_retiring;
    if (!range || (!has_ended && gv_submission_uses(it, *range))) last.ticket = it->ticket;
  }
  return last;
}

// Queues come and go while this waits, so each step starts the search again.
static galvan_status_t settle(galvan_device_t* device, const galvan_range_t* range,
                              limit_t* limit) {
  GALVAN_TRY(gv_device_check_process(device));
  uint64_t serial = device->submission_count;
  for (gv_link_t* link = device->queues.next; link != &device->queues && !limit->has_passed;) {
    gv_milestone_t goal = last_use(GV_ELEMENT(link, galvan_queue_t, in_device), serial, range);
    // A callback has the bytes to itself until it returns.
    gv_milestone_t step =
        range && gv_milestone_awaits_caller(goal) ? (gv_milestone_t){0} : next_step(goal);
    if (step.queue) GALVAN_TRY(take_step(step, limit));
    link = step.queue ? device->queues.next : link->next;
  }
  return NULL;
}

galvan_status_t gv_range_settle(galvan_range_t range) {
  gv_timeline_lock();
  galvan_status_t status = settle(range.buffer->device, &range, &(limit_t){GALVAN_FOREVER});
  gv_timeline_unlock();
  return status;
}

void gv_device_keep_failure(galvan_device_t* device, galvan_status_t failure) {
  size_t count = 0;
  for (size_t i = 0; i < device->failure_count; i++) {
    galvan_status_t kept = device->failures[i];
    bool is_needed = !gv_status_was_seen(kept) && count + 1 < GV_COUNT(device->failures);
    if (is_needed) device->failures[count++] = kept;
    if (!is_needed) galvan_status_free(kept);
  }
  device->failures[count] = galvan_status_clone(failure);
  device->failure_count = count + 1;
}

static galvan_status_t take_unseen_failure(galvan_device_t* device) {
  for (size_t i = 0; i < device->failure_count; i++) {
    galvan_status_t failure = device->failures[i];
    if (!gv_status_was_seen(failure)) return gv_status_seen(galvan_status_clone(failure));
  }
  return NULL;
}

galvan_status_t galvan_device_finish(galvan_device_t* device, uint64_t timeout_ns) {
  GV_REQUIRE(device);
  limit_t limit = {gv_deadline_after(timeout_ns)};
  gv_timeline_lock();
  galvan_status_t status = settle(device, NULL, &limit);
  if (!status) status = take_unseen_failure(device);
  gv_timeline_unlock();
  if (status || !limit.has_passed) return status;
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED, "timed out with work still running");
}
