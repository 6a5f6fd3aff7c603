#include "hal/schedule/timeline.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/thread.h"

enum { SPIN_NS = 100000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void gv_timeline_lock(void) { gv_mutex_lock_eagerly(&mutex); }

void gv_timeline_unlock(void) { pthread_mutex_unlock(&mutex); }

static unsigned fork_count;

static void unlock_in_child(void) {
  fork_count++;
  gv_timeline_unlock();
}

static void register_fork_handlers(void) {
  pthread_atfork(gv_timeline_lock, gv_timeline_unlock, unlock_in_child);
}

void gv_timeline_guard_forks(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_fork_handlers);
}

unsigned gv_timeline_fork_count(void) { return fork_count; }

void gv_timeline_wait(pthread_cond_t* condition) { pthread_cond_wait(condition, &mutex); }

void gv_sleeper_init(gv_sleeper_t* sleeper) {
  gv_condition_init(&sleeper->condition);
  atomic_init(&sleeper->is_woken, false);
}

void gv_sleeper_destroy(gv_sleeper_t* sleeper) { pthread_cond_destroy(&sleeper->condition); }

static bool is_woken(gv_sleeper_t* sleeper) {
  return atomic_load_explicit(&sleeper->is_woken, memory_order_relaxed);
}

static void spin_until_woken(gv_sleeper_t* sleeper, uint64_t deadline_ns) {
  static uint32_t processor_count;
  if (!processor_count) processor_count = gv_processor_count();
  if (processor_count < 2) return;
  gv_timeline_unlock();
  uint64_t end_ns = gv_deadline_after(SPIN_NS);
  end_ns = GV_MIN(end_ns, deadline_ns);
  for (unsigned turn = 1; !is_woken(sleeper) && gv_now_ns() < end_ns; turn++)
    gv_spin_politely(turn);
  gv_timeline_lock();
}

void gv_sleeper_sleep(gv_sleeper_t* sleeper, uint64_t deadline_ns, bool spin) {
  if (spin && !is_woken(sleeper)) spin_until_woken(sleeper, deadline_ns);
  if (!is_woken(sleeper)) gv_condition_wait(&sleeper->condition, &mutex, deadline_ns);
  atomic_store_explicit(&sleeper->is_woken, false, memory_order_relaxed);
}

void gv_sleeper_wake(gv_sleeper_t* sleeper) {
  if (is_woken(sleeper)) return;
  atomic_store_explicit(&sleeper->is_woken, true, memory_order_relaxed);
  pthread_cond_signal(&sleeper->condition);
}

void gv_semaphore_init(galvan_semaphore_t* semaphore, uint64_t value) {
  gv_refcount_init(&semaphore->references);
  semaphore->holds = 1;
  semaphore->value = value;
  gv_list_init(&semaphore->watches);
  gv_list_init(&semaphore->promises);
}

void gv_semaphore_drop(galvan_semaphore_t* semaphore) {
  if (--semaphore->holds) return;
  galvan_status_free(semaphore->failure);
  gv_free(semaphore);
}

// There are few: one for each waiting thread, and those of each queue's first parked submission.
static void fire_watches(galvan_semaphore_t* semaphore) {
  for (gv_link_t* link = semaphore->watches.next; link != &semaphore->watches;) {
    gv_watch_t* watch = GV_ELEMENT(link, gv_watch_t, link);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list is circular.
    link = link->next;
    if (!semaphore->failure && !gv_point_is_reached(watch->point)) continue;
    gv_list_remove(&watch->link);
    gv_sleeper_wake(watch->sleeper);
  }
}

void gv_semaphore_raise(galvan_semaphore_t* semaphore, uint64_t value) {
  if (semaphore->failure || value <= semaphore->value) return;
  semaphore->value = value;
  fire_watches(semaphore);
}

void gv_semaphore_break(galvan_semaphore_t* semaphore, galvan_status_t error) {
  if (semaphore->failure) {
    galvan_status_free(error);
    return;
  }
  semaphore->failure = error;
  fire_watches(semaphore);
}

// Whether the promise's submission is at or behind one that is parked on the same semaphore.
static bool is_circular(const gv_promise_t* promise) {
  const gv_link_t* watches = &promise->point.semaphore->watches;
  for (gv_link_t* link = watches->next; link != watches; link = link->next) {
    const gv_watch_t* watch = GV_ELEMENT(link, gv_watch_t, link);
    if (watch->queue == promise->queue && watch->ticket <= promise->ticket) return true;
  }
  return false;
}

// Fails a watched semaphore that nothing can signal any more.
static void cancel_if_hopeless(galvan_semaphore_t* semaphore) {
  if (!semaphore->is_abandoned || gv_list_is_empty(&semaphore->watches)) return;
  const gv_link_t* promises = &semaphore->promises;
  for (gv_link_t* link = promises->next; link != promises; link = link->next) {
    if (!is_circular(GV_ELEMENT(link, gv_promise_t, link))) return;
  }
  gv_semaphore_break(
      semaphore,
      galvan_status_create(GALVAN_CANCELLED, "a semaphore was released while work waited for it"));
}

void gv_semaphore_abandon(galvan_semaphore_t* semaphore) {
  semaphore->is_abandoned = true;
  cancel_if_hopeless(semaphore);
  gv_semaphore_drop(semaphore);
}

galvan_status_t gv_points_check(const galvan_timepoint_t* points, size_t count, const char* noun) {
  for (size_t i = 0; i < count; i++) {
    if (points && points[i].semaphore) continue;
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%s %zu has no semaphore", noun, i);
  }
  return NULL;
}

galvan_status_t gv_point_check_signal(galvan_timepoint_t point) {
  if (!gv_point_is_reached(point)) return NULL;
  return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                              "cannot signal %" PRIu64 ": the semaphore is already at %" PRIu64,
                              point.value, point.semaphore->value);
}

gv_promise_t* gv_point_promise(galvan_timepoint_t point) {
  const gv_link_t* promises = &point.semaphore->promises;
  for (gv_link_t* link = promises->next; link != promises; link = link->next) {
    gv_promise_t* promise = GV_ELEMENT(link, gv_promise_t, link);
    if (promise->point.value >= point.value) return promise;
  }
  return NULL;
}

void gv_watch_add(gv_watch_t* watch) {
  gv_list_append(&watch->point.semaphore->watches, &watch->link);
  cancel_if_hopeless(watch->point.semaphore);
}

void gv_promise_settle(gv_promise_t* promise, galvan_status_t status) {
  if (!promise->link.next) return;
  gv_list_remove(&promise->link);
  galvan_semaphore_t* semaphore = promise->point.semaphore;
  if (status) gv_semaphore_break(semaphore, galvan_status_clone(status));
  if (!status) gv_semaphore_raise(semaphore, promise->point.value);
  cancel_if_hopeless(semaphore);
}
