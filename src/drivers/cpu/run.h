// One thread's share of one dispatch.
#ifndef GALVAN_DRIVERS_CPU_RUN_H
#define GALVAN_DRIVERS_CPU_RUN_H

#include "drivers/cpu/task.h"

typedef struct gv_cpu_run_t {
  gv_cpu_device_t* device;
  const gv_cpu_task_t* task;
  gv_cpu_worker_t** worker;
  gv_cpu_watch_t watch;
  struct gv_checker_t* checker;  // The sanitizer's, which needs the whole dispatch in one share
                                 // unless the task has a crew.
} gv_cpu_run_t;

// Makes `*worker` if it is NULL, and binds the task's arguments to it.
galvan_status_t gv_cpu_run_begin(gv_cpu_run_t* run, gv_cpu_device_t* device,
                                 const gv_cpu_task_t* task, gv_cpu_worker_t** worker);

galvan_status_t gv_cpu_run_groups(gv_cpu_run_t* run, uint64_t first_group, uint64_t end_group);

// Takes the status of the run so far. After a failure the worker is destroyed, since the kernel
// left it in no known state.
galvan_status_t gv_cpu_run_end(gv_cpu_run_t* run, galvan_status_t status);

#endif  // GALVAN_DRIVERS_CPU_RUN_H
