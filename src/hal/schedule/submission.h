// One submission: what it waits for, runs and signals, and what it keeps alive meanwhile.
#ifndef GALVAN_HAL_SCHEDULE_SUBMISSION_H
#define GALVAN_HAL_SCHEDULE_SUBMISSION_H

#include "base/trace.h"
#include "hal/commands/command_buffer.h"
#include "hal/schedule/timeline.h"

typedef struct gv_submission_t {
  struct gv_submission_t* next;
  gv_arena_t arena;  // Outlives the rest, so that a reused submission allocates nothing.

  uint64_t ticket;  // Its place in its queue, from 1.
  uint64_t serial;  // Its place among all of the device's.
  gv_watch_t* waits;
  size_t wait_count;
  gv_promise_t* signals;
  size_t signal_count;

  galvan_command_buffer_t* commands;
  gv_command_t* command;  // A single dispatch.
  gv_bindings_t bindings;
  // The copy of the commands that runs, if they have slots for textures or samplers.
  gv_command_t* filled;
  galvan_backend_work_t work;  // Its `serial` is 0 unless a backend is running it.
  galvan_timing_t* timings;    // The caller's.
  galvan_callback_t callback;
  gv_reports_t* reports;  // For a command buffer with checks.

  galvan_buffer_t* buffer;  // Allocated or freed by this submission.
  bool frees_buffer;
  gv_block_t* freed_block;  // On its way back to the pool, unless an allocation takes it first.
  gv_link_t offer;          // In the queue's `offers` while there is a `freed_block`.

  galvan_status_t status;
  pthread_t submitter;
  bool is_reported;  // The submitter already knows that it failed.
} gv_submission_t;

// Makes an empty submission with room for `request`, or empties a used one.
gv_submission_t* gv_submission_create(const galvan_submission_t* request);
void gv_submission_reset(gv_submission_t* submission);
void gv_submission_destroy(gv_submission_t* submission);

// Starts fetching the next of a list of spares, which may be empty. The worker's core had them
// last, and the fetch then overlaps the backend's work on the present submission.
void gv_submission_warm(const gv_submission_t* spare);

// Checks and copies `request`. Retains nothing. Called without the timeline lock.
galvan_status_t gv_submission_build(gv_submission_t* submission, galvan_device_t* device,
                                    const galvan_submission_t* request);

// Retains all but the semaphores, which the queue holds.
void gv_submission_retain_resources(gv_submission_t* submission);

// Refuses a submission that uses a buffer whose memory was freed. Needs the timeline lock.
galvan_status_t gv_submission_check_memory(const gv_submission_t* submission);

// Whether its commands name some of `range`, which has an explicit length.
bool gv_submission_uses(const gv_submission_t* submission, galvan_range_t range);

// Hands the work to the backend's queue `queue`.
galvan_status_t gv_submission_execute(gv_submission_t* submission, const galvan_device_t* device,
                                      void* queue);

// Gives the caller and the trace the times of work that has run.
void gv_submission_report_timings(const gv_submission_t* submission, const galvan_device_t* device,
                                  gv_track_t* track);

// Runs the checks and the callback unless `status` is an error, then releases the resources.
// Consumes `status`, and returns the outcome. Called without the timeline lock.
galvan_status_t gv_submission_complete(gv_submission_t* submission, galvan_status_t status);

#endif  // GALVAN_HAL_SCHEDULE_SUBMISSION_H
