// Runs a range of threadgroups on one worker's stacks.
//
// A kernel that never waits is a loop on the main stack. Otherwise each SIMD-group is a fiber, and
// they take turns in order: each runs until it reaches a barrier, yields or ends.
#ifndef GALVAN_DRIVERS_CPU_SCHEDULER_H
#define GALVAN_DRIVERS_CPU_SCHEDULER_H

#include <stdbool.h>

#include "drivers/cpu/abi.h"
#include "drivers/cpu/context.h"

enum { GV_CPU_MAX_SIMDGROUPS = GV_CPU_MAX_THREADS / GV_CPU_LANES };

// Why the kernel gave way to the host.
typedef enum gv_cpu_reason_t {
  GV_CPU_DONE,
  GV_CPU_REPORT,  // Read `record`, and resume it.
  GV_CPU_TRAP,
  GV_CPU_STOPPED,  // By the sanitizer.
} gv_cpu_reason_t;

typedef struct gv_cpu_scheduler_t {
  gv_cpu_shared_t shared;  // First, so that a kernel's calls lead here.

  // Set by the host.
  char* stack_tops[GV_CPU_MAX_SIMDGROUPS + 1];  // The last is the main stack's.
  gv_cpu_entry_t entry;
  void* checker;

  // While `is_running` is set, a signal handler can end the kernel by resuming `host`.
  gv_cpu_context_t host;
  volatile bool is_running;
  gv_cpu_reason_t reason;
  const void* record;
  uint32_t record_size;

  uint64_t groups_left;
  uint32_t current;
  uint32_t runnable, at_barrier, ahead;  // Sets of SIMD-groups.
  gv_cpu_context_t fibers[GV_CPU_MAX_SIMDGROUPS];
} gv_cpu_scheduler_t;

void gv_cpu_scheduler_init(gv_cpu_scheduler_t* scheduler);

// Prepares to run these threadgroups of the grid in `shared`, numbered with x varying fastest.
void gv_cpu_scheduler_start(gv_cpu_scheduler_t* scheduler, bool has_fibers, uint64_t first_group,
                            uint64_t end_group);

// Runs the kernel until it has a reason to stop, or a signal ends it.
void gv_cpu_scheduler_resume(gv_cpu_scheduler_t* scheduler);

#endif  // GALVAN_DRIVERS_CPU_SCHEDULER_H
