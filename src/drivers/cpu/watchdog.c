#include "drivers/cpu/watchdog.h"

#include <sched.h>

#include "base/memory.h"
#include "base/thread.h"
#include "drivers/cpu/faults.h"

// An interrupt that finds the worker in the host's code does nothing, so it is repeated.
#define REPEAT_NS UINT64_C(1000000)

void gv_cpu_watchdog_init(gv_cpu_watchdog_t* watchdog) {
  *watchdog = (gv_cpu_watchdog_t){.alarm_ns = GALVAN_FOREVER};
  pthread_mutex_init(&watchdog->mutex, NULL);
  gv_condition_init(&watchdog->changed);
}

void gv_cpu_watchdog_destroy(gv_cpu_watchdog_t* watchdog) {
  pthread_mutex_lock(&watchdog->mutex);
  watchdog->is_stopping = true;
  pthread_cond_signal(&watchdog->changed);
  pthread_mutex_unlock(&watchdog->mutex);
  if (watchdog->is_started) pthread_join(watchdog->thread, NULL);
  pthread_cond_destroy(&watchdog->changed);
  pthread_mutex_destroy(&watchdog->mutex);
}

static void interrupt(gv_cpu_watch_t* watch) {
  atomic_store(&watch->worker->is_late, true);
  if (atomic_exchange(&watch->worker->is_interrupted, true)) return;
  gv_cpu_faults_install();
  pthread_kill(watch->thread, GV_CPU_INTERRUPT);
}

static void* keep_watch(void* argument) {
  gv_cpu_watchdog_t* watchdog = argument;
  pthread_mutex_lock(&watchdog->mutex);
  while (!watchdog->is_stopping) {
    uint64_t now = gv_now_ns();
    // Sleeping on after a watch has ended spares the next ones from waking this thread.
    if (watchdog->alarm_ns <= now) watchdog->alarm_ns = GALVAN_FOREVER;
    for (gv_cpu_watch_t* watch = watchdog->watches; watch; watch = watch->next) {
      if (watch->deadline_ns <= now) {
        interrupt(watch);
        watch->deadline_ns = now + REPEAT_NS;
      }
      watchdog->alarm_ns = GV_MIN(watchdog->alarm_ns, watch->deadline_ns);
    }
    gv_condition_wait(&watchdog->changed, &watchdog->mutex, watchdog->alarm_ns);
  }
  pthread_mutex_unlock(&watchdog->mutex);
  return NULL;
}

void gv_cpu_watchdog_cancel(gv_cpu_watchdog_t* watchdog, const void* work) {
  pthread_mutex_lock(&watchdog->mutex);
  for (gv_cpu_watch_t* watch = watchdog->watches; watch; watch = watch->next) {
    if (watch->work == work) interrupt(watch);
  }
  pthread_mutex_unlock(&watchdog->mutex);
}

galvan_status_t gv_cpu_watch_begin(gv_cpu_watchdog_t* watchdog, gv_cpu_worker_t* worker,
                                   const void* work, uint64_t deadline_ns,
                                   gv_cpu_watch_t* out_watch) {
  galvan_status_t status = NULL;
  pthread_mutex_lock(&watchdog->mutex);
  if (!watchdog->is_started && deadline_ns != GALVAN_FOREVER) {
    status = gv_thread_start(keep_watch, watchdog, 0, &watchdog->thread);
    watchdog->is_started = !status;
  }
  if (!status) {
    *out_watch = (gv_cpu_watch_t){watchdog->watches, worker, pthread_self(), deadline_ns, work};
    watchdog->watches = out_watch;
    if (deadline_ns < watchdog->alarm_ns) {
      watchdog->alarm_ns = deadline_ns;
      pthread_cond_signal(&watchdog->changed);
    }
  }
  pthread_mutex_unlock(&watchdog->mutex);
  return status;
}

void gv_cpu_watch_end(gv_cpu_watchdog_t* watchdog, gv_cpu_watch_t* watch) {
  pthread_mutex_lock(&watchdog->mutex);
  gv_cpu_watch_t** link = &watchdog->watches;
  while (*link != watch) link = &(*link)->next;
  *link = watch->next;
  pthread_mutex_unlock(&watchdog->mutex);
  // An interrupt that arrived after the worker was detached would be taken for the host's.
  while (atomic_load(&watch->worker->is_interrupted)) sched_yield();
  atomic_store(&watch->worker->is_late, false);
}
