// The steps that queue.h describes, and the worker thread. All of it runs under the timeline lock.
#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "hal/schedule/queue.h"
#include "hal/schedule/settle.h"

enum {
  SYNCHRONOUS_TICK_NS = 100000,    // The longest that work nobody waits for may sit unstarted.
  ASYNCHRONOUS_TICK_NS = 1000000,  // The same, for work that has ended and is not yet retired.
  IDLE_TICKS = 10,
  AWAIT_SLICE_NS = 10000000,  // A thread inside the backend cannot be woken, so it comes back.
  WORKER_STACK_SIZE = 8 << 20,
};

// What the thread that takes a step is willing to do.
typedef struct stepper_t {
  uint64_t ticket;     // It leaves later submissions to others.
  bool has_time;       // It can run kernels and callbacks, however long they take.
  uint64_t await_ns;   // How long it can block in an asynchronous backend.
  bool dropped_queue;  // It dropped the queue's last reference.
} stepper_t;

// Loss --------------------------------------------------------------------------------------------

static void settle_signals(gv_submission_t* submission, galvan_status_t status) {
  for (size_t i = 0; i < submission->signal_count; i++) {
    gv_promise_settle(&submission->signals[i], status);
  }
}

// Unless the device `has_stopped`, its work may run for ever. Waiters then learn of the loss at
// once, but what the work uses is kept until the backend has finished with it.
static void lose_device(galvan_device_t* device, galvan_status_t error, bool has_stopped) {
  if (!device->loss) gv_device_keep_failure(device, error);
  if (!device->loss) device->loss = galvan_status_clone(error);
  device->has_stopped |= has_stopped;
  for (gv_link_t* link = device->queues.next; link != &device->queues; link = link->next) {
    galvan_queue_t* queue = GV_ELEMENT(link, galvan_queue_t, in_device);
    gv_queue_hurry(queue, queue->ticket_count);
    if (has_stopped) continue;
    for (gv_submission_t* it = queue->first; it; it = it->next) settle_signals(it, error);
    gv_semaphore_break(&queue->progress, galvan_status_clone(error));
  }
}

static void notice_loss(galvan_device_t* device, galvan_status_t status) {
  if (galvan_status_code(status) == GALVAN_DEVICE_LOST) lose_device(device, status, true);
}

galvan_status_t gv_device_observe(galvan_device_t* device, galvan_status_t status) {
  if (!status) return NULL;
  gv_timeline_lock();
  notice_loss(device, gv_status_seen(status));
  gv_timeline_unlock();
  return status;
}

static void time_out(galvan_queue_t* queue, const gv_submission_t* submission) {
  const galvan_backend_work_t* work = &submission->work;
  galvan_status_t error = galvan_status_create(
      GALVAN_DEVICE_LOST,
      "device lost: '%s'%s ran longer than the timeout of %g s, and this device cannot stop it",
      gv_command_name((const gv_command_t*)work->commands),
      work->command_count > 1 ? " and the commands after it" : "",
      (double)queue->device->timeout_ns / 1e9);
  lose_device(queue->device, error, false);
  galvan_status_free(error);
}

// Issuing -----------------------------------------------------------------------------------------

static void park(galvan_queue_t* queue, gv_submission_t* submission) {
  queue->is_parked = true;
  for (size_t i = 0; i < submission->wait_count; i++) {
    gv_watch_t* watch = &submission->waits[i];
    if (gv_point_is_reached(watch->point) || gv_point_failure(watch->point)) continue;
    watch->sleeper = &queue->sleeper;
    watch->queue = queue;
    watch->ticket = submission->ticket;
    gv_watch_add(watch);
    gv_point_hurry(watch->point);
  }
}

static void unpark(galvan_queue_t* queue, gv_submission_t* submission) {
  queue->is_parked = false;
  for (size_t i = 0; i < submission->wait_count; i++) gv_list_remove(&submission->waits[i].link);
}

// Whether the waits are all reached, or one has failed and so has failed the submission.
static bool are_waits_over(gv_submission_t* submission) {
  bool are_reached = true;
  for (size_t i = 0; i < submission->wait_count && !submission->status; i++) {
    galvan_timepoint_t point = submission->waits[i].point;
    if (gv_point_is_reached(point)) continue;
    are_reached = false;
    submission->status = galvan_status_clone(point.semaphore->failure);
  }
  return are_reached || submission->status;
}

// Whether the oldest unissued submission can go. If not, the queue is parked on its waits.
static bool is_ready(galvan_queue_t* queue, gv_submission_t* submission) {
  if (!submission->status) submission->status = gv_device_check(queue->device);
  if (!queue->is_parked && !are_waits_over(submission)) park(queue, submission);
  if (!queue->is_parked) return true;
  if (!are_waits_over(submission)) return false;
  unpark(queue, submission);
  return true;
}

void gv_queue_offer(galvan_queue_t* queue, gv_submission_t* submission) {
  if (!submission->buffer->block) return;
  submission->freed_block = submission->buffer->block;
  submission->buffer->block = NULL;
  const gv_link_t* queues = &queue->device->queues;
  submission->freed_block->is_exposed |= queues->next != queues->previous;
  gv_list_append(&queue->offers, &submission->offer);
}

static void free_buffer(galvan_queue_t* queue, gv_submission_t* submission) {
  galvan_buffer_t* buffer = submission->buffer;
  if (submission->status && buffer->block) {
    buffer->is_being_freed = false;
    return;
  }
  gv_queue_offer(queue, submission);
  atomic_store(&buffer->is_freed, true);
  queue->device->free_count++;
}

static void execute(galvan_queue_t* queue, gv_submission_t* submission) {
  galvan_device_t* device = queue->device;
  submission->work.serial = ++queue->serial_count;
  bool was_idle = queue->running++ == 0 || queue->ended_serial + 1 == submission->work.serial;
  device->running++;
  queue->is_issuing = true;
  gv_timeline_unlock();
  galvan_status_t status = gv_submission_execute(submission, device, queue->state);
  gv_timeline_lock();
  queue->is_issuing = false;
  pthread_cond_broadcast(&queue->issued);
  if (was_idle && device->timeout_ns != GALVAN_FOREVER) queue->busy_since_ns = gv_now_ns();
  if (queue->is_asynchronous && !status) return;
  submission->status = gv_status_first(submission->status, status);
  submission->work.serial = 0;
  queue->running--;
  device->running--;
  notice_loss(device, submission->status);
}

static bool issue(galvan_queue_t* queue, const stepper_t* stepper) {
  gv_submission_t* submission = queue->unissued;
  if (!submission || queue->is_issuing || queue->awaits_callback) return false;
  if (!is_ready(queue, submission)) return false;
  bool has_work = !submission->status && submission->work.command_count;
  bool takes_time = has_work && !queue->is_asynchronous;
  if (takes_time && (!stepper->has_time || submission->ticket > stepper->ticket)) return false;

  if (submission->frees_buffer) free_buffer(queue, submission);
  if (has_work && queue->device->free_count) {
    submission->status = gv_submission_check_memory(submission);
  }
  if (has_work && !submission->status) execute(queue, submission);
  queue->unissued = submission->next;
  queue->issued_ticket = submission->ticket;
  queue->awaits_callback = submission->callback.call != NULL;
  return true;
}

// Awaiting ----------------------------------------------------------------------------------------

static bool is_running(const galvan_queue_t* queue, const gv_submission_t* submission) {
  return submission->work.serial > queue->ended_serial && !queue->device->has_stopped;
}

// The oldest submission, if it has been issued.
static gv_submission_t* oldest_issued(const galvan_queue_t* queue) {
  return queue->first != queue->unissued ? queue->first : NULL;
}

// Consumes `status`. Only the first is kept, which stands for the rest.
static void fail_queue(galvan_queue_t* queue, galvan_status_t status, bool matters) {
  if (status && matters && !queue->failure) gv_device_keep_failure(queue->device, status);
  queue->failure = gv_status_first(queue->failure, status);
}

static void blame(galvan_queue_t* queue, uint64_t serial, galvan_status_t status) {
  gv_submission_t* submission = queue->first;
  while (submission && submission->work.serial != serial) submission = submission->next;
  if (submission && serial) {
    submission->status = gv_status_first(submission->status, status);
  } else {
    fail_queue(queue, status, true);
  }
}

// The time that the oldest running work has left.
static uint64_t time_left(const galvan_queue_t* queue) {
  const galvan_device_t* device = queue->device;
  if (device->timeout_ns == GALVAN_FOREVER || device->loss) return GALVAN_FOREVER;
  return gv_time_until(queue->busy_since_ns + device->timeout_ns);
}

static bool await(galvan_queue_t* queue, const stepper_t* stepper) {
  galvan_device_t* device = queue->device;
  gv_submission_t* oldest = oldest_issued(queue);
  if (!oldest || queue->is_awaiting || !is_running(queue, oldest)) return false;
  uint64_t serial = oldest->work.serial;
  uint64_t left_ns = time_left(queue);
  uint64_t ended = 0;
  queue->is_awaiting = true;
  gv_timeline_unlock();
  galvan_status_t status = device->backend->queue_await(queue->state, serial,
                                                        GV_MIN(stepper->await_ns, left_ns), &ended);
  gv_timeline_lock();
  queue->is_awaiting = false;

  bool has_moved = status || ended >= serial;
  queue->ended_serial = GV_MAX(queue->ended_serial, ended);
  notice_loss(device, status);
  if (status) blame(queue, ended, status);
  if (has_moved && left_ns != GALVAN_FOREVER) queue->busy_since_ns = gv_now_ns();
  if (!has_moved && left_ns == 0 && !device->loss) time_out(queue, oldest);
  return has_moved || stepper->await_ns > 0;
}

// Retiring ----------------------------------------------------------------------------------------

void gv_queue_recycle(galvan_queue_t* queue, gv_submission_t* submission) {
  if (queue->spare_count > GV_QUEUE_DEPTH) {
    gv_submission_destroy(submission);
    return;
  }
  gv_submission_reset(submission);
  submission->next = queue->spares;
  queue->spares = submission;
  queue->spare_count++;
}

// Takes the submission's status, now that no backend has its work.
static galvan_status_t conclude(galvan_queue_t* queue, gv_submission_t* submission) {
  galvan_device_t* device = queue->device;
  galvan_status_t status = submission->status;
  submission->status = NULL;
  if (submission->work.serial) {
    queue->running--;
    device->running--;
  }
  // On a lost device, only work that is known to have ended well before the loss has succeeded.
  bool has_ended = submission->work.serial && submission->work.serial <= queue->ended_serial;
  if (!status && !(has_ended && device->has_stopped)) status = gv_device_check(device);
  return status;
}

static void announce(galvan_queue_t* queue, gv_submission_t* submission, galvan_status_t status) {
  settle_signals(submission, status);
  bool has_work = submission->work.command_count || submission->callback.call;
  bool is_carried = false;
  for (size_t i = 0; status && i < submission->signal_count; i++) {
    is_carried |= submission->signals[i].point.semaphore->failure == status;
  }
  if (is_carried && has_work) gv_device_keep_failure(queue->device, status);
  if (submission->signal_count || submission->is_reported) {
    galvan_status_free(status);
  } else {
    fail_queue(queue, status, has_work);
  }
  for (size_t i = 0; i < submission->signal_count; i++) {
    gv_semaphore_drop(submission->signals[i].point.semaphore);
  }
  for (size_t i = 0; i < submission->wait_count; i++) {
    gv_semaphore_drop(submission->waits[i].point.semaphore);
  }
  gv_semaphore_raise(&queue->progress, submission->ticket);
}

static bool retire(galvan_queue_t* queue, stepper_t* stepper) {
  gv_submission_t* submission = oldest_issued(queue);
  if (!submission || queue->is_retiring || is_running(queue, submission)) return false;
  // A lost device's backend may still be reading the work, inside an await.
  if (queue->is_awaiting || submission->ticket > stepper->ticket) return false;
  if (submission->callback.call && !stepper->has_time) return false;

  galvan_status_t status = conclude(queue, submission);
  gv_block_t* freed_block = submission->freed_block;
  gv_list_remove(&submission->offer);
  if (!status) gv_submission_report_timings(submission, queue->device, &queue->track);
  queue->is_retiring = true;
  queue->retirer = pthread_self();
  gv_timeline_unlock();
  if (freed_block) gv_pool_give(queue->device->pool, freed_block);
  status = gv_submission_complete(submission, status);
  gv_timeline_lock();
  queue->is_retiring = false;

  if (submission->callback.call) queue->awaits_callback = false;
  announce(queue, submission, status);
  queue->first = submission->next;
  gv_queue_recycle(queue, submission);
  // Under the lock, so that a waiter who then releases the queue is the one who destroys it.
  if (!queue->first) stepper->dropped_queue = gv_queue_drop(queue);
  return true;
}

// Who takes the steps -----------------------------------------------------------------------------

// Returns false if there was nothing that this thread could do.
static bool step(galvan_queue_t* queue, stepper_t* stepper) {
  if (!queue->is_asynchronous) return retire(queue, stepper) || issue(queue, stepper);
  return issue(queue, stepper) || retire(queue, stepper) || await(queue, stepper);
}

static bool is_urgent(const galvan_queue_t* queue) {
  return queue->urgent_ticket > queue->progress.value && !queue->progress.failure;
}

// Whether no step can be taken until a wait is over, and that wakes the worker by itself.
static bool is_stalled(const galvan_queue_t* queue) {
  return queue->is_parked && !oldest_issued(queue) && !queue->device->loss;
}

// Called by a thread that stops taking steps, in case it leaves some.
static void hand_over(galvan_queue_t* queue) {
  if (!queue->first || is_stalled(queue)) return;
  if (queue->is_dormant || is_urgent(queue)) gv_sleeper_wake(&queue->sleeper);
}

void gv_queue_hurry(galvan_queue_t* queue, uint64_t ticket) {
  queue->urgent_ticket = GV_MAX(queue->urgent_ticket, ticket);
  hand_over(queue);
}

void gv_point_hurry(galvan_timepoint_t point) {
  // If several queues have made promises, any of them may be the first to keep its own.
  const gv_link_t* promises = &point.semaphore->promises;
  const galvan_queue_t* hurried = NULL;
  for (gv_link_t* link = promises->next; link != promises; link = link->next) {
    const gv_promise_t* promise = GV_ELEMENT(link, gv_promise_t, link);
    if (promise->point.value < point.value) continue;
    if (promise->queue == hurried) break;
    gv_queue_hurry(promise->queue, promise->ticket);
    if (!hurried) hurried = promise->queue;
  }
}

void gv_queue_help(galvan_queue_t* queue, uint64_t ticket, galvan_timepoint_t goal,
                   uint64_t deadline_ns) {
  stepper_t stepper = {.ticket = ticket, .has_time = deadline_ns == GALVAN_FOREVER};
  while (queue->progress.value < ticket && !gv_point_is_reached(goal) && !gv_point_failure(goal)) {
    uint64_t left_ns = gv_time_until(deadline_ns);
    stepper.await_ns = GV_MIN(left_ns, (uint64_t)AWAIT_SLICE_NS);
    if (!step(queue, &stepper)) break;
  }
  hand_over(queue);
}

static void issue_through(galvan_queue_t* queue, uint64_t ticket) {
  stepper_t stepper = {.ticket = ticket};
  while (queue->issued_ticket < ticket) {
    if (queue->is_issuing) {
      gv_timeline_wait(&queue->issued);
    } else if (!issue(queue, &stepper)) {
      return;
    }
  }
}

void gv_queue_push(galvan_queue_t* queue, gv_submission_t* submission) {
  uint64_t ticket = submission->ticket = ++queue->ticket_count;
  bool is_awaited = submission->callback.call != NULL;
  submission->serial = ++queue->device->submission_count;
  submission->submitter = pthread_self();
  for (size_t i = 0; i < submission->wait_count; i++) {
    gv_semaphore_hold(submission->waits[i].point.semaphore);
  }
  for (size_t i = 0; i < submission->signal_count; i++) {
    gv_promise_t* promise = &submission->signals[i];
    galvan_semaphore_t* semaphore = promise->point.semaphore;
    promise->queue = queue;
    promise->ticket = ticket;
    gv_semaphore_hold(semaphore);
    gv_list_append(&semaphore->promises, &promise->link);
    is_awaited |= !gv_list_is_empty(&semaphore->watches);
  }
  if (queue->first) {
    queue->last->next = submission;
  } else {
    galvan_queue_retain(queue);
    queue->first = submission;
  }
  queue->last = submission;
  if (!queue->unissued) queue->unissued = submission;

  if (queue->is_asynchronous) {
    issue_through(queue, ticket);
  } else {
    // This starts no kernel, but it parks the queue, or passes a submission without work.
    issue(queue, &(stepper_t){0});
  }
  gv_queue_hurry(queue, is_awaited ? ticket : 0);
}

// Sleeps until the next look at the queue. `idle_ticks` counts the looks that found no new work.
static void rest(galvan_queue_t* queue, bool was_hurried, uint32_t* idle_ticks) {
  const gv_submission_t* oldest = oldest_issued(queue);
  bool must_poll = oldest && is_running(queue, oldest) && !queue->is_awaiting;
  queue->is_dormant = !must_poll && (*idle_ticks >= IDLE_TICKS || is_stalled(queue));
  uint64_t tick_ns = queue->is_asynchronous ? ASYNCHRONOUS_TICK_NS : SYNCHRONOUS_TICK_NS;
  uint64_t ticket_count = queue->ticket_count;
  gv_sleeper_sleep(&queue->sleeper, queue->is_dormant ? GALVAN_FOREVER : gv_deadline_after(tick_ns),
                   was_hurried);
  queue->is_dormant = false;
  *idle_ticks = queue->ticket_count == ticket_count ? GV_MIN(*idle_ticks + 1, IDLE_TICKS) : 0;
}

static void* work(void* argument) {
  galvan_queue_t* queue = argument;
  stepper_t stepper = {.ticket = UINT64_MAX, .has_time = true};
  uint32_t idle_ticks = 0;
  bool was_hurried = false;
  gv_timeline_lock();
  while (!queue->is_stopping && !stepper.dropped_queue) {
    bool hurries = is_urgent(queue);
    stepper.await_ns = hurries ? AWAIT_SLICE_NS : 0;
    if (step(queue, &stepper)) {
      was_hurried |= hurries;
      continue;
    }
    rest(queue, was_hurried, &idle_ticks);
    was_hurried = false;
  }
  gv_timeline_unlock();
  if (stepper.dropped_queue) gv_queue_dispose(queue);
  return NULL;
}

galvan_status_t gv_queue_start(galvan_queue_t* queue) {
  if (queue->has_worker) return NULL;
  GALVAN_TRY(gv_thread_start(work, queue, WORKER_STACK_SIZE, &queue->worker));
  queue->has_worker = true;
  return NULL;
}
