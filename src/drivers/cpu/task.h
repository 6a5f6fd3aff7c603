// One command of a running submission, cut into units that threads can take in any number: the
// threadgroups of a dispatch, or blocks of a transfer.
#ifndef GALVAN_DRIVERS_CPU_TASK_H
#define GALVAN_DRIVERS_CPU_TASK_H

#include "drivers/cpu/device.h"
#include "drivers/cpu/kernel.h"

typedef struct gv_cpu_task_t {
  const galvan_backend_work_t* work;
  const galvan_backend_command_t* command;
  uint64_t unit_count;
  float ns_per_unit;  // An estimate.
  _Atomic uint64_t next_unit;

  // Of a dispatch. The threadgroups can differ from the caller's if the kernel cannot tell.
  gv_cpu_kernel_t* kernel;
  galvan_size_t threads;
  galvan_size_t groups;
  galvan_size_t group_size;
  struct gv_footprints_t* footprints;  // The sanitizer's.
  struct gv_crew_t* crew;

  // Of a transfer.
  const char* source;
  char* target;
  uint64_t size;
  uint64_t block_size;
} gv_cpu_task_t;

// Reads an indirect grid, so earlier commands must have ended.
galvan_status_t gv_cpu_task_init(gv_cpu_task_t* task, const galvan_backend_work_t* work,
                                 const galvan_backend_command_t* command);

// Carries out units of a task that has no kernel.
void gv_cpu_task_transfer(const gv_cpu_task_t* task, uint64_t first_unit, uint64_t end_unit);

// The first byte of a span, or NULL for an absent argument.
char* gv_cpu_span_address(const galvan_backend_work_t* work, galvan_backend_span_t span);

static inline uint32_t gv_cpu_task_group_threads(const gv_cpu_task_t* task) {
  return task->group_size.x * task->group_size.y * task->group_size.z;
}

#endif  // GALVAN_DRIVERS_CPU_TASK_H
