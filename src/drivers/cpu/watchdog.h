// Ends kernels that run past the device's timeout, or are cancelled. Thread-safe.
#ifndef GALVAN_DRIVERS_CPU_WATCHDOG_H
#define GALVAN_DRIVERS_CPU_WATCHDOG_H

#include <pthread.h>

#include "drivers/cpu/worker.h"

typedef struct gv_cpu_watch_t {
  struct gv_cpu_watch_t* next;
  gv_cpu_worker_t* worker;
  pthread_t thread;
  uint64_t deadline_ns;
  const void* work;
} gv_cpu_watch_t;

typedef struct gv_cpu_watchdog_t {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  pthread_t thread;
  gv_cpu_watch_t* watches;
  uint64_t alarm_ns;  // When the thread wakes by itself.
  bool is_started;
  bool is_stopping;
} gv_cpu_watchdog_t;

void gv_cpu_watchdog_init(gv_cpu_watchdog_t* watchdog);
void gv_cpu_watchdog_destroy(gv_cpu_watchdog_t* watchdog);

// From `deadline_ns` until the watch ends, `worker->is_late` is set and the calling thread, to
// which the worker must be attached, is interrupted.
galvan_status_t gv_cpu_watch_begin(gv_cpu_watchdog_t* watchdog, gv_cpu_worker_t* worker,
                                   const void* work, uint64_t deadline_ns,
                                   gv_cpu_watch_t* out_watch);
void gv_cpu_watch_end(gv_cpu_watchdog_t* watchdog, gv_cpu_watch_t* watch);

// Does the same now, once, for every watch of `work`.
void gv_cpu_watchdog_cancel(gv_cpu_watchdog_t* watchdog, const void* work);

#endif  // GALVAN_DRIVERS_CPU_WATCHDOG_H
