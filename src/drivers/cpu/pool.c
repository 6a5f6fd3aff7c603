#include "drivers/cpu/pool.h"

#include "base/memory.h"
#include "base/thread.h"

// About what it costs to fall asleep and be woken.
#define SPIN_NS UINT64_C(50000)

galvan_status_t gv_cpu_pool_init(gv_cpu_pool_t* pool, uint32_t thread_limit) {
  *pool = (gv_cpu_pool_t){.thread_limit = thread_limit};
  pool->threads = gv_allocate_array((size_t)thread_limit + 1, sizeof *pool->threads);
  if (!pool->threads) return gv_out_of_memory();
  // With more threads than processors, one that spins keeps another from its work.
  pool->spin_ns = thread_limit < gv_processor_count() ? SPIN_NS : 0;
  pthread_mutex_init(&pool->mutex, NULL);
  pthread_cond_init(&pool->offered, NULL);
  pthread_cond_init(&pool->helped, NULL);
  return NULL;
}

void gv_cpu_pool_destroy(gv_cpu_pool_t* pool) {
  gv_mutex_lock_eagerly(&pool->mutex);
  pool->is_stopping = true;
  atomic_fetch_add(&pool->offer_count, 1);
  pthread_cond_broadcast(&pool->offered);
  pthread_mutex_unlock(&pool->mutex);
  for (uint32_t i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
  pthread_cond_destroy(&pool->helped);
  pthread_cond_destroy(&pool->offered);
  pthread_mutex_destroy(&pool->mutex);
  gv_free(pool->threads);
}

// Returns false if `*counter` is still `value` at `deadline_ns`.
static bool spin_while(const atomic_uint* counter, unsigned value, uint64_t deadline_ns) {
  for (unsigned turn = 1; gv_now_ns() < deadline_ns; turn++) {
    if (atomic_load_explicit(counter, memory_order_acquire) != value) return true;
    gv_spin_politely(turn);
  }
  return false;
}

static void wait_for_offer(gv_cpu_pool_t* pool) {
  unsigned seen = atomic_load(&pool->offer_count);
  pthread_mutex_unlock(&pool->mutex);
  spin_while(&pool->offer_count, seen, gv_deadline_after(pool->spin_ns));
  gv_mutex_lock_eagerly(&pool->mutex);
  if (atomic_load(&pool->offer_count) != seen) return;
  pool->sleeping_count++;
  pthread_cond_wait(&pool->offered, &pool->mutex);
  pool->sleeping_count--;
  int taken = pool->spin_ns ? pool->offering_processor : -1;
  pthread_mutex_unlock(&pool->mutex);
  gv_thread_leave_processor(taken);
  gv_mutex_lock_eagerly(&pool->mutex);
}

static void help_with(gv_cpu_pool_t* pool, gv_cpu_job_t* job, gv_cpu_worker_t** worker) {
  job->vacancies--;
  pool->busy_count++;
  atomic_fetch_add(&job->helper_count, 1);
  pthread_mutex_unlock(&pool->mutex);
  job->help(job, worker);
  gv_mutex_lock_eagerly(&pool->mutex);
  pool->busy_count--;
  job->vacancies = 0;
  if (atomic_fetch_sub(&job->helper_count, 1) == 1) pthread_cond_broadcast(&pool->helped);
}

static void* serve(void* argument) {
  gv_cpu_pool_t* pool = argument;
  gv_cpu_worker_t* worker = NULL;
  gv_mutex_lock_eagerly(&pool->mutex);
  while (!pool->is_stopping) {
    gv_cpu_job_t* job = pool->jobs;
    while (job && !job->vacancies) job = job->next;
    if (job) {
      help_with(pool, job, &worker);
    } else {
      wait_for_offer(pool);
    }
  }
  pthread_mutex_unlock(&pool->mutex);
  gv_cpu_worker_destroy(worker);
  return NULL;
}

// A thread that cannot start only makes the work slower.
static void start_threads(gv_cpu_pool_t* pool, uint32_t wanted) {
  while (pool->thread_count < GV_MIN(wanted, pool->thread_limit)) {
    galvan_status_t status = gv_thread_start(serve, pool, 0, &pool->threads[pool->thread_count]);
    if (status) {
      galvan_status_free(status);
      return;
    }
    pool->thread_count++;
  }
}

void gv_cpu_pool_offer(gv_cpu_pool_t* pool, gv_cpu_job_t* job, uint32_t helpers) {
  gv_mutex_lock_eagerly(&pool->mutex);
  gv_cpu_job_t** link = &pool->jobs;
  uint32_t wanted = helpers;
  for (; *link; link = &(*link)->next) wanted += (*link)->vacancies;
  *link = job;
  pool->offering_processor = gv_current_processor();
  job->next = NULL;
  job->vacancies = helpers;
  atomic_init(&job->helper_count, 0);
  start_threads(pool, pool->busy_count + wanted);
  uint32_t awake = pool->thread_count - pool->busy_count - pool->sleeping_count;
  uint32_t to_wake = wanted > awake ? wanted - awake : 0;
  bool wake_all = to_wake && to_wake >= pool->sleeping_count;
  atomic_fetch_add(&pool->offer_count, 1);
  pthread_mutex_unlock(&pool->mutex);
  if (wake_all) pthread_cond_broadcast(&pool->offered);
  for (uint32_t i = 0; !wake_all && i < to_wake; i++) pthread_cond_signal(&pool->offered);
}

void gv_cpu_pool_withdraw(gv_cpu_pool_t* pool, gv_cpu_job_t* job) {
  gv_mutex_lock_eagerly(&pool->mutex);
  gv_cpu_job_t** link = &pool->jobs;
  while (*link != job) link = &(*link)->next;
  *link = job->next;
  pthread_mutex_unlock(&pool->mutex);

  uint64_t deadline_ns = gv_deadline_after(pool->spin_ns);
  for (unsigned count; (count = atomic_load(&job->helper_count)) != 0;) {
    if (spin_while(&job->helper_count, count, deadline_ns)) continue;
    gv_mutex_lock_eagerly(&pool->mutex);
    while (atomic_load(&job->helper_count)) pthread_cond_wait(&pool->helped, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
  }
}
