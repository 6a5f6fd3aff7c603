// Queues and their scheduling.
//
// A submission takes three steps, each in queue order and each by one thread at a time:
//  - issue: once its waits are reached, it goes to the backend, which may run it there and then;
//  - await: an asynchronous backend is asked how far it has come;
//  - retire: checks and the callback run, resources are released, and signals fire.
// Whichever thread is at hand takes a step, because handing over costs more than a small dispatch:
// a submitter issues, and a waiter does all that stands between it and its goal. Each queue's
// worker thread does what is left. It looks at intervals while the queue is in use, so that
// submitting need not wake it, and sleeps for good when the queue falls idle.
#ifndef GALVAN_HAL_SCHEDULE_QUEUE_H
#define GALVAN_HAL_SCHEDULE_QUEUE_H

#include "hal/schedule/submission.h"

// Past this many unfinished submissions, submitting slows to the device's pace.
enum { GV_QUEUE_DEPTH = 1024 };

struct galvan_queue_t {
  gv_refcount_t references;  // One of them stands for all unfinished work.
  galvan_device_t* device;
  void* state;
  bool is_asynchronous;
  gv_track_t track;

  // The rest is under the timeline lock.
  gv_link_t in_device;
  gv_submission_t* first;  // The unfinished submissions, oldest first.
  gv_submission_t* last;
  gv_submission_t* unissued;  // The oldest that is still to be issued.
  gv_submission_t* spares;
  size_t spare_count;
  gv_link_t offers;  // Submissions whose freed block a later allocation can take.

  uint64_t ticket_count;
  uint64_t issued_ticket;
  galvan_semaphore_t progress;  // The last ticket retired.
  uint64_t urgent_ticket;       // Something sleeps until this ticket is retired.
  uint64_t serial_count;
  uint64_t ended_serial;
  uint64_t busy_since_ns;  // When the oldest running work began, if the device has a timeout.
  size_t running;
  galvan_status_t failure;  // For galvan_queue_finish.

  bool is_issuing;
  bool is_awaiting;
  bool is_retiring;
  bool is_parked;
  bool awaits_callback;
  pthread_t retirer;
  pthread_cond_t issued;  // For submitters who found another thread issuing.

  pthread_t worker;
  gv_sleeper_t sleeper;
  bool has_worker;
  bool is_dormant;  // The worker will not look again unless woken.
  bool is_stopping;
};

// Makes a queue that does not retain its device.
galvan_status_t gv_queue_create(galvan_device_t* device, galvan_native_t native,
                                galvan_queue_t** out_queue);
void gv_queue_destroy(galvan_queue_t* queue);

// Drops a reference. If it was the last, returns true and the caller calls gv_queue_dispose.
bool gv_queue_drop(galvan_queue_t* queue);
void gv_queue_dispose(galvan_queue_t* queue);

// A forked child has the device's memory but none of its threads, and perhaps its locks held.
bool gv_device_is_inherited(const galvan_device_t* device);

// Refuses such a device.
galvan_status_t gv_device_check_process(const galvan_device_t* device);

// Returns `status`, after losing the device if that is what it reports.
galvan_status_t gv_device_observe(galvan_device_t* device, galvan_status_t status);

// The functions below need the timeline lock, which most of them let go of for a while.

// As galvan_queue_release.
void gv_queue_release_locked(galvan_queue_t* queue);

// Starts the worker if there is none yet.
galvan_status_t gv_queue_start(galvan_queue_t* queue);

// Adds a submission, and issues it if the backend is asynchronous and nothing holds it up.
void gv_queue_push(galvan_queue_t* queue, gv_submission_t* submission);

// Keeps an emptied submission for reuse.
void gv_queue_recycle(galvan_queue_t* queue, gv_submission_t* submission);

// Lets later allocations on the queue take the block of a free that can no longer fail.
void gv_queue_offer(galvan_queue_t* queue, gv_submission_t* submission);

// Takes steps towards retiring `ticket`, for as long as there are any that the calling thread can
// take before `deadline_ns` and `goal` is neither reached nor failed. The caller keeps the queue
// alive.
void gv_queue_help(galvan_queue_t* queue, uint64_t ticket, galvan_timepoint_t goal,
                   uint64_t deadline_ns);

// Has the worker retire `ticket` without delay.
void gv_queue_hurry(galvan_queue_t* queue, uint64_t ticket);

// Hurries every queue that has promised to reach `point`.
void gv_point_hurry(galvan_timepoint_t point);

// Waits until the queue has retired `ticket`. Returns false if the deadline came first.
bool gv_queue_wait(galvan_queue_t* queue, uint64_t ticket, uint64_t deadline_ns);

#endif  // GALVAN_HAL_SCHEDULE_QUEUE_H
