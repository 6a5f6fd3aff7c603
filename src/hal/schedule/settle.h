// The host's waits for whole stretches of work: that of a queue, of some bytes, or of a device.
#ifndef GALVAN_HAL_SCHEDULE_SETTLE_H
#define GALVAN_HAL_SCHEDULE_SETTLE_H

#include "hal/schedule/submission.h"

// Waits a bounded time for work that can run. Fails only if it is interrupted.
galvan_status_t gv_queue_drain(galvan_queue_t* queue);

// Waits for the work that can run, on any queue, and that uses some of `range`.
galvan_status_t gv_range_settle(galvan_range_t range);

// The rest need the timeline lock.

// The last ticket before the first submission that has to wait for a semaphore.
uint64_t gv_queue_last_unhindered(const galvan_queue_t* queue);

// Keeps a failure for galvan_device_finish, until some call has returned it.
void gv_device_keep_failure(galvan_device_t* device, galvan_status_t failure);

#endif  // GALVAN_HAL_SCHEDULE_SETTLE_H
