// Semaphores as callers see them, and every wait of the host's.
#include <inttypes.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "hal/schedule/cancel.h"
#include "hal/schedule/queue.h"

enum { LOCAL_WATCHES = 8 };

galvan_status_t galvan_semaphore_create(uint64_t initial_value,
                                        galvan_semaphore_t** out_semaphore) {
  GV_REQUIRE(out_semaphore);
  *out_semaphore = gv_allocate(sizeof **out_semaphore);
  if (!*out_semaphore) return gv_out_of_memory();
  gv_semaphore_init(*out_semaphore, initial_value);
  return NULL;
}

void galvan_semaphore_retain(galvan_semaphore_t* semaphore) {
  if (semaphore) gv_refcount_retain(&semaphore->references);
}

void galvan_semaphore_release(galvan_semaphore_t* semaphore) {
  if (!semaphore || !gv_refcount_release(&semaphore->references)) return;
  gv_timeline_lock();
  gv_semaphore_abandon(semaphore);
  gv_timeline_unlock();
}

galvan_status_t galvan_semaphore_query(galvan_semaphore_t* semaphore, uint64_t* out_value) {
  GV_REQUIRE(semaphore);
  GV_REQUIRE(out_value);
  gv_timeline_lock();
  *out_value = semaphore->value;
  galvan_status_t status = gv_status_seen(galvan_status_clone(semaphore->failure));
  // A caller who polls is waiting too.
  if (!status) gv_point_hurry((galvan_timepoint_t){semaphore, 0});
  gv_timeline_unlock();
  return status;
}

galvan_status_t galvan_semaphore_signal(galvan_semaphore_t* semaphore, uint64_t value) {
  GV_REQUIRE(semaphore);
  gv_timeline_lock();
  galvan_status_t status = gv_status_seen(galvan_status_clone(semaphore->failure));
  if (!status) status = gv_point_check_signal((galvan_timepoint_t){semaphore, value});
  gv_semaphore_raise(semaphore, value);
  gv_timeline_unlock();
  return status;
}

void galvan_semaphore_fail(galvan_semaphore_t* semaphore, galvan_status_t error) {
  if (!semaphore) {
    galvan_status_free(error);
    return;
  }
  if (!error) error = galvan_status_create(GALVAN_CANCELLED, "the semaphore was failed");
  gv_timeline_lock();
  gv_semaphore_break(semaphore, gv_status_seen(error));
  gv_timeline_unlock();
}

typedef struct wait_t {
  gv_watch_t* watches;
  size_t count;
  bool needs_all;
  uint64_t deadline_ns;
  size_t index;  // The point that ended the wait, or else the first that is not reached.
} wait_t;

static bool is_over(wait_t* wait) {
  size_t unreached = wait->count;
  for (size_t i = 0; i < wait->count; i++) {
    galvan_timepoint_t point = wait->watches[i].point;
    bool is_reached = gv_point_is_reached(point);
    if (gv_point_failure(point) || (is_reached && !wait->needs_all)) {
      wait->index = i;
      return true;
    }
    if (!is_reached) unreached = GV_MIN(unreached, i);
  }
  wait->index = unreached < wait->count ? unreached : 0;
  return unreached == wait->count;
}

// Sleeps until one of the points changes, or the deadline.
static void sleep_once(wait_t* wait) {
  gv_sleeper_t sleeper;
  gv_sleeper_init(&sleeper);
  for (size_t i = 0; i < wait->count; i++) {
    gv_watch_t* watch = &wait->watches[i];
    if (gv_point_is_reached(watch->point) || gv_point_failure(watch->point)) continue;
    watch->sleeper = &sleeper;
    gv_watch_add(watch);
    gv_point_hurry(watch->point);
  }
  if (!is_over(wait)) gv_sleeper_sleep(&sleeper, wait->deadline_ns, true);
  for (size_t i = 0; i < wait->count; i++) gv_list_remove(&wait->watches[i].link);
  gv_sleeper_destroy(&sleeper);
}

bool gv_queue_wait(galvan_queue_t* queue, uint64_t ticket, uint64_t deadline_ns) {
  gv_watch_t watch = {.point = {&queue->progress, ticket}};
  wait_t wait = {&watch, 1, true, deadline_ns};
  while (!is_over(&wait)) {
    gv_queue_help(queue, ticket, watch.point, deadline_ns);
    if (is_over(&wait)) break;
    gv_queue_hurry(queue, ticket);
    if (gv_time_until(deadline_ns) == 0) return false;
    sleep_once(&wait);
  }
  return true;
}

// Works on the queue that has promised the point. Returns true if that reached it.
static bool help(galvan_timepoint_t point, uint64_t deadline_ns) {
  const gv_promise_t* promise = gv_point_promise(point);
  if (!promise) return false;
  galvan_queue_t* queue = promise->queue;
  galvan_queue_retain(queue);
  gv_queue_help(queue, promise->ticket, point, deadline_ns);
  gv_queue_release_locked(queue);
  return gv_point_is_reached(point);
}

// Returns false if the deadline came first.
static bool run_wait(wait_t* wait) {
  // A thread that helps one queue would be slow to notice another point.
  bool can_help = wait->needs_all || wait->count == 1;
  while (!is_over(wait)) {
    if (can_help && help(wait->watches[wait->index].point, wait->deadline_ns)) continue;
    if (is_over(wait)) break;
    if (gv_time_until(wait->deadline_ns) == 0) {
      for (size_t i = 0; i < wait->count; i++) gv_point_hurry(wait->watches[i].point);
      return false;
    }
    sleep_once(wait);
  }
  return true;
}

static galvan_status_t conclude(const wait_t* wait, bool is_in_time) {
  galvan_timepoint_t point = wait->watches[wait->index].point;
  if (is_in_time) return gv_status_seen(galvan_status_clone(gv_point_failure(point)));
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                              "timed out waiting for a semaphore at %" PRIu64 " to reach %" PRIu64,
                              point.semaphore->value, point.value);
}

// Whether the wait can end only after the calling thread has left the callback that it is in.
static bool awaits_caller(const wait_t* wait) {
  size_t count = 0;
  for (size_t i = 0; i < wait->count; i++) {
    count += gv_milestone_awaits_caller(gv_point_milestone(wait->watches[i].point));
  }
  return wait->needs_all ? count > 0 : count == wait->count;
}

static galvan_status_t wait_in_slices(wait_t* wait, uint64_t deadline_ns) {
  while (!is_over(wait)) {
    if (gv_time_until(deadline_ns) > 0 && awaits_caller(wait)) return gv_refuse_deadlock();
    wait->deadline_ns = gv_wait_slice(deadline_ns);
    if (run_wait(wait)) break;
    if (gv_time_until(deadline_ns) == 0) return conclude(wait, false);
    galvan_status_t status = gv_wait_interruption();
    if (!status) continue;
    for (size_t i = 0; i < wait->count; i++)
      gv_milestone_cancel(gv_point_milestone(wait->watches[i].point));
    return status;
  }
  return conclude(wait, true);
}

static galvan_status_t wait_for(const galvan_timepoint_t* points, size_t count, bool needs_all,
                                uint64_t timeout_ns, size_t* out_index) {
  if (out_index) *out_index = 0;
  if (count == 0) return NULL;
  GALVAN_TRY(gv_points_check(points, count, "wait"));
  gv_watch_t local[LOCAL_WATCHES];
  wait_t wait = {local, count, needs_all};
  if (count > LOCAL_WATCHES) wait.watches = gv_allocate_array(count, sizeof *wait.watches);
  if (!wait.watches) return gv_out_of_memory();

  gv_zone_t zone = gv_zone_begin("wait");
  gv_timeline_lock();
  for (size_t i = 0; i < count; i++) {
    wait.watches[i] = (gv_watch_t){.point = points[i]};
    gv_semaphore_hold(points[i].semaphore);
  }
  galvan_status_t status = wait_in_slices(&wait, gv_deadline_after(timeout_ns));
  for (size_t i = 0; i < count; i++) gv_semaphore_drop(wait.watches[i].point.semaphore);
  gv_timeline_unlock();
  gv_zone_end(zone, NULL);

  if (wait.watches != local) gv_free(wait.watches);
  if (out_index) *out_index = wait.index;
  return status;
}

galvan_status_t galvan_semaphore_wait(galvan_semaphore_t* semaphore, uint64_t value,
                                      uint64_t timeout_ns) {
  GV_REQUIRE(semaphore);
  return wait_for(&(galvan_timepoint_t){semaphore, value}, 1, true, timeout_ns, NULL);
}

galvan_status_t galvan_semaphore_wait_all(const galvan_timepoint_t* points, size_t count,
                                          uint64_t timeout_ns) {
  return wait_for(points, count, true, timeout_ns, NULL);
}

galvan_status_t galvan_semaphore_wait_any(const galvan_timepoint_t* points, size_t count,
                                          uint64_t timeout_ns, size_t* out_index) {
  return wait_for(points, count, false, timeout_ns, out_index);
}
