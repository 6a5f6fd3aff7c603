// A device's threads, which help whichever threads are running its work. They start when they are
// first wanted, and sleep when there is nothing to do. Thread-safe.
#ifndef GALVAN_DRIVERS_CPU_POOL_H
#define GALVAN_DRIVERS_CPU_POOL_H

#include <pthread.h>

#include "drivers/cpu/worker.h"

typedef struct gv_cpu_job_t {
  // Takes parts of the job until none is left. `*worker` is the thread's own, or NULL until one is
  // needed.
  void (*help)(struct gv_cpu_job_t* job, gv_cpu_worker_t** worker);
  struct gv_cpu_job_t* next;
  uint32_t vacancies;
  atomic_uint helper_count;
} gv_cpu_job_t;

typedef struct gv_cpu_pool_t {
  pthread_mutex_t mutex;
  pthread_cond_t offered;
  pthread_cond_t helped;
  gv_cpu_job_t* jobs;
  atomic_uint offer_count;  // Only ever rises; spinning threads watch it.
  int offering_processor;   // Of the last offer. The system often wakes a helper there.
  uint64_t spin_ns;
  pthread_t* threads;
  uint32_t thread_limit;
  uint32_t thread_count;
  uint32_t busy_count;
  uint32_t sleeping_count;
  bool is_stopping;
} gv_cpu_pool_t;

galvan_status_t gv_cpu_pool_init(gv_cpu_pool_t* pool, uint32_t thread_limit);
void gv_cpu_pool_destroy(gv_cpu_pool_t* pool);

// Invites up to `helpers` threads. None may come, so the caller works on the job too.
void gv_cpu_pool_offer(gv_cpu_pool_t* pool, gv_cpu_job_t* job, uint32_t helpers);

// Returns when no thread is in the job, or can enter it.
void gv_cpu_pool_withdraw(gv_cpu_pool_t* pool, gv_cpu_job_t* job);

#endif  // GALVAN_DRIVERS_CPU_POOL_H
