// Interrupts: ending a call that blocks, as a program does for Ctrl-C.
#ifndef GALVAN_INTERRUPT_H
#define GALVAN_INTERRUPT_H

#include "galvan/status.h"

// Returns an error to end the call that is blocked, which then returns an error of the same code.
typedef galvan_status_t (*galvan_interrupt_fn_t)(void* user_data);

// Has the calling thread call `check` about every 20 ms for as long as it waits for a compiler, a
// queue or a semaphore. NULL, the default, is no check. The check is off while it runs.
//
// An interrupted compile is stopped, and can be tried again. An interrupted wait cancels the work
// that it was for and all that is ahead of it, on each device that can stop a kernel, as cpu can.
// That work leaves its buffers partly written and fails with CANCELLED, which galvan_queue_finish
// does not report for what this thread submitted. The device stays usable.
GALVAN_API void galvan_interrupt_set(galvan_interrupt_fn_t check, void* user_data);

#endif  // GALVAN_INTERRUPT_H
