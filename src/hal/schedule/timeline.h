// The state behind semaphores, and the one lock under which all of them and all queues change.
//
// Semaphores join queues of any devices, so there is no smaller thing to lock. Nothing slow happens
// under the lock: backends, callbacks and releases are all called without it.
#ifndef GALVAN_HAL_SCHEDULE_TIMELINE_H
#define GALVAN_HAL_SCHEDULE_TIMELINE_H

#include <pthread.h>

#include "base/list.h"
#include "base/refcount.h"
#include "galvan/semaphore.h"

void gv_timeline_lock(void);
void gv_timeline_unlock(void);

// Makes the lock safe to take in a forked child. Call it before starting a thread that takes it.
void gv_timeline_guard_forks(void);

// Refuses a caller's list in which a `noun` has no semaphore.
galvan_status_t gv_points_check(const galvan_timepoint_t* points, size_t count, const char* noun);

// Everything below needs the lock, but for making and destroying.

// How many forks lie between this process and the one that first guarded them.
unsigned gv_timeline_fork_count(void);

// Waits on a condition that is signalled under the lock.
void gv_timeline_wait(pthread_cond_t* condition);

// Where one thread sleeps.
typedef struct gv_sleeper_t {
  pthread_cond_t condition;
  atomic_bool is_woken;
} gv_sleeper_t;

void gv_sleeper_init(gv_sleeper_t* sleeper);
void gv_sleeper_destroy(gv_sleeper_t* sleeper);

// Lets go of the lock until `deadline_ns`, or a wake since the last sleep. With `spin` it stays on
// the processor for a moment first, because being woken by the kernel takes longer than a small
// dispatch.
void gv_sleeper_sleep(gv_sleeper_t* sleeper, uint64_t deadline_ns, bool spin);
void gv_sleeper_wake(gv_sleeper_t* sleeper);

// A wish to be woken when a timepoint is reached or fails.
typedef struct gv_watch_t {
  gv_link_t link;
  galvan_timepoint_t point;
  gv_sleeper_t* sleeper;
  galvan_queue_t* queue;  // The queue that is parked on it, if one is.
  uint64_t ticket;        // The submission of that queue which waits.
} gv_watch_t;

// A submission's promise to signal a timepoint.
typedef struct gv_promise_t {
  gv_link_t link;
  galvan_timepoint_t point;
  galvan_queue_t* queue;
  uint64_t ticket;
} gv_promise_t;

struct galvan_semaphore_t {
  gv_refcount_t references;  // The caller's.
  bool is_abandoned;         // The caller has none left.
  size_t holds;              // Galvan's own references.
  uint64_t value;
  galvan_status_t failure;
  gv_link_t watches;
  gv_link_t promises;
};

void gv_semaphore_init(galvan_semaphore_t* semaphore, uint64_t value);

static inline void gv_semaphore_hold(galvan_semaphore_t* semaphore) { semaphore->holds++; }
void gv_semaphore_drop(galvan_semaphore_t* semaphore);

// Gives up the reference that stands for all of the caller's.
void gv_semaphore_abandon(galvan_semaphore_t* semaphore);

// Does nothing if the semaphore has failed or is at least `value`.
void gv_semaphore_raise(galvan_semaphore_t* semaphore, uint64_t value);

// Consumes `error`.
void gv_semaphore_break(galvan_semaphore_t* semaphore, galvan_status_t error);

static inline bool gv_point_is_reached(galvan_timepoint_t point) {
  return point.semaphore->value >= point.value;
}

// The error that keeps the point from ever being reached, borrowed, or NULL.
static inline galvan_status_t gv_point_failure(galvan_timepoint_t point) {
  return gv_point_is_reached(point) ? NULL : point.semaphore->failure;
}

// Refuses to signal a point that has been reached.
galvan_status_t gv_point_check_signal(galvan_timepoint_t point);

// The earliest promise that would reach the point, or NULL.
gv_promise_t* gv_point_promise(galvan_timepoint_t point);

// The point must be neither reached nor failed. The watch leaves the list when it fires.
void gv_watch_add(gv_watch_t* watch);

// Signals the point, or fails it with a clone of `status`. Later calls do nothing.
void gv_promise_settle(gv_promise_t* promise, galvan_status_t status);

#endif  // GALVAN_HAL_SCHEDULE_TIMELINE_H
