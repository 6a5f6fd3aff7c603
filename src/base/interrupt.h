// How a wait gives way to the calling thread's interrupt check (galvan/interrupt.h): it blocks for
// no longer than gv_interrupt_slice allows, calls gv_interrupt_check, and starts again.
#ifndef GALVAN_BASE_INTERRUPT_H
#define GALVAN_BASE_INTERRUPT_H

#include <pthread.h>

#include "galvan/interrupt.h"

enum { GV_INTERRUPT_SLICE_MS = 20 };

// `deadline_ns`, or the earlier time at which this thread's check is due.
uint64_t gv_interrupt_slice(uint64_t deadline_ns);

// Runs this thread's check, if it has one and a slice has passed since it last ran. The check can
// call Galvan. An error must end the wait, and reach the caller.
galvan_status_t gv_interrupt_check(void);

// While it is held, this thread's check does not run.
void gv_interrupt_hold(bool is_held);

// As gv_condition_wait for one slice, then gv_interrupt_check without the mutex.
galvan_status_t gv_interrupt_wait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                  uint64_t deadline_ns);

// Locks a mutex that another thread can hold for long. After an error it is not locked.
galvan_status_t gv_interrupt_lock(pthread_mutex_t* mutex);

// Sleeps for a few milliseconds between two tries of something, then does gv_interrupt_check.
galvan_status_t gv_interrupt_pause(void);

#endif  // GALVAN_BASE_INTERRUPT_H
