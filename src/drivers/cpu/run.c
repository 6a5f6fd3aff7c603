#include "drivers/cpu/run.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/thread.h"
#include "drivers/cpu/faults.h"
#include "drivers/cpu/float_mode.h"
#include "library/formats/report.h"
#include "sanitizer/checker.h"

// Over-reads of threadgroup memory are as harmless as on a GPU, and a block starts a cache line.
enum { THREADGROUP_MARGIN = 64 << 10, BLOCK_ALIGNMENT = 64 };

static const char* kernel_name(const gv_cpu_run_t* run) { return run->task->kernel->info->name; }

// Binding -----------------------------------------------------------------------------------------

typedef struct blocks_t {
  char* next;
  size_t gap;
} blocks_t;

static char* take_block(blocks_t* blocks, size_t size, size_t alignment) {
  char* block = (char*)gv_align_up((uintptr_t)blocks->next, GV_MAX(alignment, BLOCK_ALIGNMENT));
  blocks->next = block + size + blocks->gap;
  return block;
}

static void bind_arguments(const gv_cpu_task_t* task, gv_cpu_worker_t* worker) {
  const gv_cpu_description_t* description = task->kernel->description;
  gv_cpu_shared_t* shared = &worker->scheduler->shared;
  blocks_t blocks = {worker->threadgroup_memory + THREADGROUP_MARGIN};
  // For the sanitizer, the blocks spread over half the room, so that a miss lands in none.
  if (task->kernel->sites) {
    blocks.gap = GV_CPU_THREADGROUP_ROOM / 2 /
                 (description->variable_count + description->argument_count + 1);
  }
  for (size_t i = 0; i < description->variable_count; i++) {
    const gv_cpu_variable_t* variable = &description->variables[i];
    shared->variables[i] = take_block(&blocks, variable->size, variable->alignment);
  }
  const galvan_backend_dispatch_t* dispatch = task->command->dispatch;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    if (task->kernel->sites && task->kernel->info->parameters[i]->is_absent && !argument->bytes) {
      // No bytes, but in memory that can be read.
      shared->arguments[i] = take_block(&blocks, 0, 0);
    } else if (argument->kind == GALVAN_ARGUMENT_THREADGROUP) {
      shared->arguments[i] = take_block(&blocks, argument->size, 0);
    } else if (argument->kind == GALVAN_ARGUMENT_BYTES) {
      shared->arguments[i] = (void*)argument->bytes;
    } else {
      shared->arguments[i] = gv_cpu_span_address(task->work, argument->span);
    }
  }
}

static void store_size(uint32_t out_size[3], galvan_size_t size) {
  out_size[0] = size.x;
  out_size[1] = size.y;
  out_size[2] = size.z;
}

galvan_status_t gv_cpu_run_begin(gv_cpu_run_t* run, gv_cpu_device_t* device,
                                 const gv_cpu_task_t* task, gv_cpu_worker_t** worker) {
  *run = (gv_cpu_run_t){.device = device, .task = task, .worker = worker};
  if (!*worker) GALVAN_TRY(gv_cpu_worker_create(worker));
  if (task->kernel->has_fibers) {
    GALVAN_TRY(gv_cpu_worker_prepare_stacks(*worker, gv_cpu_task_group_threads(task)));
  }
  gv_cpu_scheduler_t* scheduler = (*worker)->scheduler;
  gv_cpu_shared_t* shared = &scheduler->shared;
  scheduler->entry = task->kernel->entry;
  store_size(shared->threads, task->threads);
  store_size(shared->groups, task->groups);
  store_size(shared->full_size, task->group_size);
  bind_arguments(task, *worker);

  GALVAN_TRY(gv_cpu_faults_attach(*worker));
  galvan_status_t status = gv_cpu_watch_begin(&device->watchdog, *worker, task->work,
                                              gv_deadline_after(device->timeout_ns), &run->watch);
  if (!status && device->sanitizer) {
    gv_subject_t subject = {.work = task->work,
                            .dispatch = task->command->dispatch,
                            .info = task->kernel->info,
                            .sites = task->kernel->sites,
                            .threads = task->threads,
                            .groups = task->groups,
                            .group_size = task->group_size,
                            .group_count = task->unit_count,
                            .footprints = task->footprints,
                            .crew = task->crew,
                            .quiet_sizes = shared->quiet_sizes};
    status = gv_checker_create(device->sanitizer, &subject, shared->arguments, &run->checker);
  }
  scheduler->checker = run->checker;
  return status ? gv_cpu_run_end(run, status) : NULL;
}

// Failures ----------------------------------------------------------------------------------------

static galvan_status_t timed_out(const gv_cpu_run_t* run) {
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                              "kernel '%s' was stopped after the timeout of %g s", kernel_name(run),
                              (double)run->device->timeout_ns * 1e-9);
}

static galvan_status_t overflowed(const gv_cpu_run_t* run) {
  return galvan_status_create(GALVAN_KERNEL_FAULT,
                              "kernel '%s' had a stack overflow: each thread has %zu KB for its "
                              "local variables and calls",
                              kernel_name(run),
                              gv_cpu_stack_size(run->task->kernel->has_fibers) >> 10);
}

static galvan_status_t trapped(const gv_cpu_run_t* run) {
  return galvan_status_create(GALVAN_KERNEL_FAULT, "kernel '%s' trapped", kernel_name(run));
}

static galvan_status_t explain_signal(const gv_cpu_run_t* run) {
  const gv_cpu_worker_t* worker = *run->worker;
  switch (worker->fault_signal) {
    case GV_CPU_INTERRUPT: return timed_out(run);
    case SIGILL:
    case SIGTRAP: return trapped(run);
    default: break;
  }
  const char* hint =
      run->checker ? "" : "; to find the line, try --sanitize or 'cpu://?sanitize=1'";
  // For an impossible address, the system gives none.
  if (!worker->fault_address) {
    return galvan_status_create(GALVAN_KERNEL_FAULT,
                                "kernel '%s' faulted on a bad memory access: its pointer was null "
                                "or wild%s",
                                kernel_name(run), hint);
  }
  if (gv_cpu_worker_is_stack_guard(worker, worker->fault_address)) return overflowed(run);
  return galvan_status_create(
      GALVAN_KERNEL_FAULT, "kernel '%s' faulted on a bad memory access at address 0x%" PRIxPTR "%s",
      kernel_name(run), (uintptr_t)worker->fault_address, hint);
}

// Running -----------------------------------------------------------------------------------------

// Success means that the kernel goes on.
static galvan_status_t answer(gv_cpu_run_t* run) {
  const gv_cpu_scheduler_t* scheduler = (*run->worker)->scheduler;
  if (scheduler->reason == GV_CPU_REPORT && !run->task->crew) {
    return gv_report_deliver(scheduler->record, scheduler->record_size, kernel_name(run),
                             run->device->log, run->device->log_user_data);
  }
  if (scheduler->reason == GV_CPU_TRAP) return trapped(run);
  return galvan_status_create(GALVAN_KERNEL_FAULT, "kernel '%s' was stopped there",
                              kernel_name(run));
}

galvan_status_t gv_cpu_run_groups(gv_cpu_run_t* run, uint64_t first_group, uint64_t end_group) {
  gv_cpu_worker_t* worker = *run->worker;
  gv_cpu_scheduler_start(worker->scheduler, run->task->kernel->has_fibers, first_group, end_group);
  while (!atomic_load_explicit(&worker->is_late, memory_order_relaxed)) {
    uint64_t host_mode = gv_cpu_swap_float_mode(GV_CPU_KERNEL_FLOAT_MODE);
    gv_cpu_scheduler_resume(worker->scheduler);
    gv_cpu_swap_float_mode(host_mode);
    if (worker->fault_signal) return explain_signal(run);
    if (worker->scheduler->reason == GV_CPU_DONE) return NULL;
    GALVAN_TRY(answer(run));
  }
  return timed_out(run);
}

galvan_status_t gv_cpu_run_end(gv_cpu_run_t* run, galvan_status_t status) {
  if (run->watch.worker) gv_cpu_watch_end(&run->device->watchdog, &run->watch);
  gv_cpu_faults_detach();
  if (run->checker && !run->task->crew) {
    int signal = (*run->worker)->fault_signal;
    status = gv_checker_finish(run->checker, status, signal == SIGSEGV || signal == SIGBUS);
  }
  if (status) {
    gv_cpu_worker_destroy(*run->worker);
    *run->worker = NULL;
  }
  return status;
}
