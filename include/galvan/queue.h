// Queues, which run submissions first in, first out. All functions are thread-safe.
//
// A submission whose waits are not reached is parked on the host, and holds up only its own queue.
// Submitted work retains what it uses. A submission that fails, or whose wait fails, fails the
// semaphores that it would have signalled; work that does not depend on it still runs.
#ifndef GALVAN_QUEUE_H
#define GALVAN_QUEUE_H

#include "galvan/command_buffer.h"
#include "galvan/semaphore.h"

typedef struct galvan_queue_options_t {
  size_t struct_size;
  // A Metal queue or CUDA stream to use. A submission with nothing parked before it and no waits
  // is in that queue when galvan_queue_submit returns.
  galvan_native_t native;
} galvan_queue_options_t;

GALVAN_API galvan_status_t galvan_queue_create(galvan_device_t* device,
                                               const galvan_queue_options_t* options,
                                               galvan_queue_t** out_queue);

GALVAN_API void galvan_queue_retain(galvan_queue_t* queue);

// Does not wait: submitted work still runs, and galvan_device_finish reports its failure.
GALVAN_API void galvan_queue_release(galvan_queue_t* queue);

GALVAN_API galvan_device_t* galvan_queue_device(const galvan_queue_t* queue);

// When one command ran, in nanoseconds of the host's monotonic clock.
typedef struct galvan_timing_t {
  uint64_t begin_ns;
  uint64_t end_ns;
} galvan_timing_t;

// A function of the host's, run on any thread. A wait for its own queue is FAILED_PRECONDITION.
typedef struct galvan_callback_t {
  galvan_status_t (*call)(void* user_data);  // An error fails the submission.
  // Optional. Called once when Galvan will not call `call` again, even if it never did. Not called
  // if the function that was given the callback failed.
  void (*release)(void* user_data);
  void* user_data;
} galvan_callback_t;

// The steps happen in the order of the members, and each is optional.
typedef struct galvan_submission_t {
  size_t struct_size;
  const galvan_timepoint_t* waits;
  size_t wait_count;
  // The work: a command buffer or one dispatch, but not both.
  galvan_command_buffer_t* commands;
  const galvan_dispatch_t* dispatch;
  const galvan_range_t* bindings;  // The table that galvan_slot refers to.
  size_t binding_count;
  // Receives one entry for each command, so it must live until the submission has ended.
  galvan_timing_t* timings;
  galvan_callback_t callback;  // Later work on the queue waits until it has returned.
  const galvan_timepoint_t* signals;
  size_t signal_count;

  // With `bindings`, these are the tables that the work's slots refer to.
  galvan_texture_t* const* textures;
  size_t texture_count;
  galvan_sampler_t* const* samplers;
  size_t sampler_count;
} galvan_submission_t;

// Checks the submission and queues it. If this call fails, nothing is queued or signalled.
GALVAN_API galvan_status_t galvan_queue_submit(galvan_queue_t* queue,
                                               const galvan_submission_t* submission);

// Submits one dispatch with no waits or signals.
GALVAN_API galvan_status_t galvan_queue_dispatch(galvan_queue_t* queue,
                                                 const galvan_dispatch_t* dispatch);

// Blocks until everything submitted so far has ended.
//
// Returns DEADLINE_EXCEEDED after `timeout_ns`. Otherwise it returns, once, the first failure of a
// submission that had no semaphore to carry it. A lost device's error is returned every time.
GALVAN_API galvan_status_t galvan_queue_finish(galvan_queue_t* queue, uint64_t timeout_ns);

// Waits and signals for the two calls below.
typedef struct galvan_order_t {
  size_t struct_size;
  const galvan_timepoint_t* waits;
  size_t wait_count;
  const galvan_timepoint_t* signals;
  size_t signal_count;
} galvan_order_t;

// Allocates device storage in queue order, so it can reuse memory that earlier work on the queue
// is still using and has freed. Commands can name the buffer at once. They may run on this queue
// from now on, and elsewhere after the signals.
GALVAN_API galvan_status_t galvan_queue_allocate(galvan_queue_t* queue, uint64_t size,
                                                 const galvan_order_t* order,
                                                 galvan_buffer_t** out_buffer);

// Gives an allocated buffer's memory back in queue order; work that uses it later fails with
// FAILED_PRECONDITION. A failed wait keeps the memory. The caller still releases the buffer.
GALVAN_API galvan_status_t galvan_queue_free(galvan_queue_t* queue, galvan_buffer_t* buffer,
                                             const galvan_order_t* order);

#endif  // GALVAN_QUEUE_H
