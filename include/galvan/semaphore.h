// Timeline semaphores: a 64-bit value that only rises, or a failure. They belong to no device, so
// one can order work across devices. All functions are thread-safe.
#ifndef GALVAN_SEMAPHORE_H
#define GALVAN_SEMAPHORE_H

#include "galvan/status.h"

// The moment when `semaphore` is at least `value`.
typedef struct galvan_timepoint_t {
  galvan_semaphore_t* semaphore;
  uint64_t value;
} galvan_timepoint_t;

GALVAN_API galvan_status_t galvan_semaphore_create(uint64_t initial_value,
                                                   galvan_semaphore_t** out_semaphore);

GALVAN_API void galvan_semaphore_retain(galvan_semaphore_t* semaphore);

// When the caller's last reference goes and no submission will signal the semaphore, work that
// still waits for it can never run: that work fails with CANCELLED.
GALVAN_API void galvan_semaphore_release(galvan_semaphore_t* semaphore);

// Gives the current value, or returns the error that failed the semaphore.
GALVAN_API galvan_status_t galvan_semaphore_query(galvan_semaphore_t* semaphore,
                                                  uint64_t* out_value);

// Raises the value. Returns FAILED_PRECONDITION unless `value` is above the current one.
GALVAN_API galvan_status_t galvan_semaphore_signal(galvan_semaphore_t* semaphore, uint64_t value);

// Consumes `error` and fails the semaphore for good; a later failure is dropped. Every wait for a
// value that it had not reached ends with the error, and so does all work that depends on one.
GALVAN_API void galvan_semaphore_fail(galvan_semaphore_t* semaphore, galvan_status_t error);

// Blocks until the semaphore reaches `value`.
//
// Returns DEADLINE_EXCEEDED after `timeout_ns`, or the error that failed the semaphore.
GALVAN_API galvan_status_t galvan_semaphore_wait(galvan_semaphore_t* semaphore, uint64_t value,
                                                 uint64_t timeout_ns);

// As galvan_semaphore_wait, until all of `points` are reached or one fails.
GALVAN_API galvan_status_t galvan_semaphore_wait_all(const galvan_timepoint_t* points, size_t count,
                                                     uint64_t timeout_ns);

// As galvan_semaphore_wait, until one of `points` is reached or fails. `out_index`, which may be
// NULL, says which. With no points, both functions succeed at once.
GALVAN_API galvan_status_t galvan_semaphore_wait_any(const galvan_timepoint_t* points, size_t count,
                                                     uint64_t timeout_ns, size_t* out_index);

#endif  // GALVAN_SEMAPHORE_H
