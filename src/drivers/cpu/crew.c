#include "drivers/cpu/crew.h"

#include "base/memory.h"
#include "drivers/cpu/run.h"
#include "sanitizer/crew.h"

// Each thread's checker costs about as much to set up as this many threads cost to check.
enum { WORTH_A_MEMBER_THREADS = 16 << 10, WORTH_A_MEMBER_NS = 500000 };

typedef struct job_t {
  gv_cpu_job_t job;
  gv_cpu_device_t* device;
  gv_cpu_task_t* task;
  uint64_t share_count;
  _Atomic uint64_t next_share;
  _Atomic(galvan_status_t) timeout;
} job_t;

static galvan_status_t run_share(job_t* job, uint64_t share, gv_cpu_worker_t** worker) {
  uint64_t count = job->task->unit_count, size = count / job->share_count;
  gv_cpu_run_t run;
  GALVAN_TRY(gv_cpu_run_begin(&run, job->device, job->task, worker));
  uint64_t end = share + 1 == job->share_count ? count : (share + 1) * size;
  return gv_cpu_run_end(&run, gv_cpu_run_groups(&run, share * size, end));
}

// The run on one thread will meet any other failure again.
static void help(gv_cpu_job_t* base, gv_cpu_worker_t** worker) {
  job_t* job = (job_t*)base;
  gv_crew_t* crew = job->task->crew;
  for (uint64_t share; !gv_crew_has_given_up(crew) &&
                       (share = atomic_fetch_add(&job->next_share, 1)) < job->share_count;) {
    galvan_status_t status = run_share(job, share, worker);
    if (status) atomic_store(&crew->has_given_up, true);
    bool is_timeout = galvan_status_code(status) == GALVAN_DEADLINE_EXCEEDED;
    galvan_status_free(is_timeout ? atomic_exchange(&job->timeout, status) : status);
  }
}

static uint64_t useful_members(const gv_cpu_device_t* device, const gv_cpu_task_t* task) {
  float units = (float)task->unit_count;
  float worth = GV_MAX(units * (float)gv_cpu_task_group_threads(task) / WORTH_A_MEMBER_THREADS,
                       units * task->ns_per_unit / WORTH_A_MEMBER_NS);
  return (uint64_t)GV_MIN(GV_MIN(worth, units), (float)device->worker_count);
}

galvan_status_t gv_cpu_try_crew(gv_cpu_queue_t* queue, gv_cpu_task_t* task) {
  gv_cpu_device_t* device = queue->device;
  if (!task->kernel || task->footprints || atomic_load(&task->kernel->needs_one_thread))
    return NULL;
  job_t job = {{help}, device, task, useful_members(device, task)};
  if (job.share_count < 2 || gv_sanitizer_profile(device->sanitizer) ||
      !gv_crew_suits(task->kernel->sites, task->command->dispatch)) {
    return NULL;
  }
  gv_crew_t crew = GV_CREW_INIT;
  task->crew = &crew;
  gv_cpu_pool_offer(&device->pool, &job.job, (uint32_t)job.share_count - 1);
  help(&job.job, &queue->worker);
  gv_cpu_pool_withdraw(&device->pool, &job.job);
  task->crew = NULL;
  if (gv_crew_finish(&crew)) {
    atomic_store(&task->next_unit, task->unit_count);
  } else {
    atomic_store(&task->kernel->needs_one_thread, true);
  }
  return atomic_load(&job.timeout);
}
