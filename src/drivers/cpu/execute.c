// Commands that may overlap form a batch. The calling thread starts on it alone, and offers it to
// the pool once it is expected to take, or has taken, longer than waking a thread does. Threads
// take units in order, in shares that shrink towards the end so that all finish together.
#include "drivers/cpu/execute.h"

#include "base/memory.h"
#include "base/thread.h"
#include "drivers/cpu/crew.h"
#include "drivers/cpu/faults.h"
#include "drivers/cpu/run.h"
#include "sanitizer/footprints.h"

enum { MAX_BATCH_TASKS = 32 };

#define WORTH_SHARING_NS 20000.0f
#define WORTH_A_HELPER_NS 10000.0f
// While batches follow each other closely, helpers stay awake and cost this much less.
#define STREAM_DISCOUNT 3.0f
#define WORTH_A_SHARE_NS 2000.0f
enum { REFRESH_INTERVAL_NS = 5000, STREAM_GAP_NS = 40000 };

typedef struct batch_t {
  gv_cpu_job_t job;
  gv_cpu_device_t* device;
  _Atomic(galvan_status_t) failure;  // The first.
  uint64_t unit_count;
  float expected_ns;
  size_t task_count;
  gv_cpu_task_t tasks[MAX_BATCH_TASKS];
} batch_t;

// One thread's part in a batch.
typedef struct member_t {
  batch_t* batch;
  gv_cpu_worker_t** worker;
  bool is_caller;
  bool is_alone;  // A caller that could still ask for help.
  bool has_offered;
  uint64_t begin_ns;
} member_t;

static void record_failure(batch_t* batch, galvan_status_t status) {
  galvan_status_t none = NULL;
  if (status && !atomic_compare_exchange_strong(&batch->failure, &none, status)) {
    galvan_status_free(status);
  }
}

static void ask_for_help(member_t* member, float worth) {
  batch_t* batch = member->batch;
  uint64_t helpers = GV_MIN(batch->device->worker_count, batch->unit_count) - 1;
  if (worth < (float)helpers) helpers = (uint64_t)worth;
  gv_cpu_pool_offer(&batch->device->pool, &batch->job, (uint32_t)helpers);
  member->is_alone = false;
  member->has_offered = true;
}

static uint64_t share_size(const member_t* member, const gv_cpu_task_t* task, uint64_t first) {
  uint64_t left = task->unit_count - first;
  uint64_t parts = 4 * (uint64_t)member->batch->device->worker_count;
  if (member->is_caller && !member->is_alone && !member->has_offered) return left;
  // Growing shares find out early that an estimate was too low, and cost little if it was not.
  if (member->is_alone) return first < left / 4 ? 3 * first + 1 : left;
  float least = WORTH_A_SHARE_NS / task->ns_per_unit;
  uint64_t most = task->unit_count / parts;
  uint64_t size = GV_MAX(left / parts, least < (float)most ? (uint64_t)least : most);
  return GV_MIN(GV_MAX(size, 1), left);
}

static bool take_share(member_t* member, gv_cpu_task_t* task, uint64_t* out_first,
                       uint64_t* out_end) {
  uint64_t first = atomic_load_explicit(&task->next_unit, memory_order_relaxed);
  if (member->is_alone && first < task->unit_count && (first || task != member->batch->tasks) &&
      (float)(gv_now_ns() - member->begin_ns) > WORTH_SHARING_NS) {
    ask_for_help(member, (float)UINT32_MAX);
  }
  do {
    if (first == task->unit_count) return false;
    if (atomic_load_explicit(&member->batch->failure, memory_order_relaxed)) return false;
    *out_end = first + share_size(member, task, first);
  } while (!atomic_compare_exchange_weak_explicit(&task->next_unit, &first, *out_end,
                                                  memory_order_relaxed, memory_order_relaxed));
  *out_first = first;
  return true;
}

static void record_cost(const gv_cpu_task_t* task, uint64_t unit_count, uint64_t elapsed_ns) {
  float threads = (float)unit_count * (float)gv_cpu_task_group_threads(task);
  atomic_store_explicit(&task->kernel->ns_per_thread, (float)(elapsed_ns + 1) / threads,
                        memory_order_relaxed);
}

static galvan_status_t work_on_dispatch(member_t* member, gv_cpu_task_t* task) {
  gv_cpu_run_t run;
  galvan_status_t status = gv_cpu_run_begin(&run, member->batch->device, task, member->worker);
  if (status && !member->is_caller) {
    // The caller can do without a helper that has no memory.
    galvan_status_free(status);
    return NULL;
  }
  GALVAN_TRY(status);
  // The least dispatch takes about as long as reading the clock.
  bool is_timed = member->batch->unit_count > 1 || task->kernel->has_fibers;
  uint64_t begin_ns = is_timed ? gv_now_ns() : 0;
  uint64_t done = 0;
  for (uint64_t first, end; !status && take_share(member, task, &first, &end);) {
    status = gv_cpu_run_groups(&run, first, end);
    done += end - first;
  }
  uint64_t elapsed_ns = is_timed ? gv_now_ns() - begin_ns : 0;
  if (is_timed && member->is_caller && done) record_cost(task, done, elapsed_ns);
  GALVAN_TRY(gv_cpu_run_end(&run, status));
  gv_cpu_worker_trim_stacks(*member->worker, elapsed_ns);
  return NULL;
}

static void work_on_batch(member_t* member) {
  for (size_t i = 0; i < member->batch->task_count; i++) {
    gv_cpu_task_t* task = &member->batch->tasks[i];
    if (atomic_load_explicit(&task->next_unit, memory_order_relaxed) == task->unit_count) continue;
    if (task->kernel) {
      record_failure(member->batch, work_on_dispatch(member, task));
      continue;
    }
    for (uint64_t first, end; take_share(member, task, &first, &end);) {
      gv_cpu_task_transfer(task, first, end);
    }
  }
}

static void help(gv_cpu_job_t* job, gv_cpu_worker_t** worker) {
  work_on_batch(&(member_t){.batch = (batch_t*)job, .worker = worker});
}

static galvan_status_t run_batch(batch_t* batch, gv_cpu_queue_t* queue) {
  member_t caller = {.batch = batch, .worker = &queue->worker, .is_caller = true};
  caller.is_alone =
      batch->device->worker_count > 1 && batch->unit_count > 1 && !batch->device->sanitizer;
  if (caller.is_alone) {
    caller.begin_ns = gv_now_ns();
    bool is_in_stream = caller.begin_ns - queue->batch_begin_ns < STREAM_GAP_NS;
    float worth_ns = batch->expected_ns * (is_in_stream ? STREAM_DISCOUNT : 1);
    queue->batch_begin_ns = caller.begin_ns;
    if (worth_ns > WORTH_SHARING_NS) ask_for_help(&caller, worth_ns / WORTH_A_HELPER_NS);
  }
  work_on_batch(&caller);
  if (caller.has_offered) gv_cpu_pool_withdraw(&batch->device->pool, &batch->job);
  return atomic_load(&batch->failure);
}

// Takes commands from `*command` on. Timed and checked commands run one at a time.
static galvan_status_t gather_batch(batch_t* batch, const galvan_backend_work_t* work,
                                    const galvan_backend_command_t** command, size_t left) {
  size_t limit = work->timings || batch->device->sanitizer ? 1 : GV_MIN(left, MAX_BATCH_TASKS);
  batch->task_count = 0;
  batch->unit_count = 0;
  batch->expected_ns = 0;
  do {
    gv_cpu_task_t* task = &batch->tasks[batch->task_count++];
    GALVAN_TRY(gv_cpu_task_init(task, work, *command));
    batch->unit_count += GV_MIN(task->unit_count, UINT32_MAX);
    batch->expected_ns += (float)task->unit_count * task->ns_per_unit;
    *command = (*command)->next;
  } while (batch->task_count < limit && (*command)->may_overlap);
  return NULL;
}

// Asking the system costs as much as all the rest of a small dispatch.
static void refresh_handlers(gv_cpu_queue_t* queue) {
  uint64_t now = gv_now_ns();
  if (now - queue->refreshed_ns < REFRESH_INTERVAL_NS) return;
  queue->refreshed_ns = now;
  gv_cpu_faults_refresh();
}

static galvan_status_t run_commands(gv_cpu_queue_t* queue, const galvan_backend_work_t* work,
                                    gv_footprints_t* footprints) {
  batch_t batch;
  batch.job.help = help;
  batch.device = queue->device;
  atomic_init(&batch.failure, NULL);
  refresh_handlers(queue);
  const galvan_backend_command_t* command = work->commands;
  for (size_t index = 0; index < work->command_count; index += batch.task_count) {
    if (atomic_load(&queue->cancelled_serial) == work->serial) break;
    if (work->timings) work->timings[index].begin_ns = gv_now_ns();
    GALVAN_TRY(gather_batch(&batch, work, &command, work->command_count - index));
    gv_cpu_task_t* task = batch.tasks;
    if (footprints) GALVAN_TRY(gv_footprints_begin(footprints, task->command, &task->footprints));
    if (footprints) GALVAN_TRY(gv_cpu_try_crew(queue, task));
    if (atomic_load(&queue->cancelled_serial) == work->serial) break;
    GALVAN_TRY(run_batch(&batch, queue));
    if (work->timings) work->timings[index].end_ns = gv_now_ns();
  }
  return NULL;
}

galvan_status_t gv_cpu_execute(gv_cpu_queue_t* queue, const galvan_backend_work_t* work) {
  if (!queue->device->sanitizer) return run_commands(queue, work, NULL);
  gv_footprints_t footprints = {0};
  galvan_status_t status = run_commands(queue, work, &footprints);
  gv_footprints_clear(&footprints);
  return status;
}
