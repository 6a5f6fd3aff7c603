// Waits that must end before their work does: an interrupted one, and one by a callback that the
// work is itself waiting for. All but the first function need the timeline lock.
#ifndef GALVAN_HAL_SCHEDULE_CANCEL_H
#define GALVAN_HAL_SCHEDULE_CANCEL_H

#include "hal/schedule/timeline.h"

// The galvan_log_fn_t that backends get. It calls that of the device, which is its `user_data`.
void gv_device_log(void* device, const char* kernel, const char* message);

// A queue's work up to one submission.
typedef struct gv_milestone_t {
  galvan_queue_t* queue;  // NULL for no work.
  uint64_t ticket;
} gv_milestone_t;

// The work that has promised to reach `point`.
gv_milestone_t gv_point_milestone(galvan_timepoint_t point);

// The work that `milestone` is parked on. That can lead round in a circle, so a walk has a limit.
gv_milestone_t gv_milestone_upstream(gv_milestone_t milestone);
enum { GV_LONGEST_CHAIN = 64 };

// Whether the calling thread is in a callback, of a submission or a log, that holds up the queue.
bool gv_queue_awaits_caller(const galvan_queue_t* queue);

// The same for the work and what it is parked on.
bool gv_milestone_awaits_caller(gv_milestone_t milestone);
galvan_status_t gv_refuse_deadlock(void);

// When a wait that ends at `deadline_ns` must next look at the above and call gv_wait_interruption.
uint64_t gv_wait_slice(uint64_t deadline_ns);

// Does gv_interrupt_check without the lock.
galvan_status_t gv_wait_interruption(void);

// Cancels the work and what it is parked on, where backends can, and gives it a moment to end.
void gv_milestone_cancel(gv_milestone_t milestone);

#endif  // GALVAN_HAL_SCHEDULE_CANCEL_H
