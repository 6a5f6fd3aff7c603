// What one host thread needs in order to run kernels: a scheduler, threadgroup memory and stacks.
#ifndef GALVAN_DRIVERS_CPU_WORKER_H
#define GALVAN_DRIVERS_CPU_WORKER_H

#include <stdatomic.h>

#include "drivers/cpu/scheduler.h"
#include "galvan/status.h"

enum { GV_CPU_THREADGROUP_ROOM = 2 << 20 };

typedef struct gv_cpu_worker_t {
  gv_cpu_scheduler_t* scheduler;  // The start of the region that holds them all.
  char* threadgroup_memory;
  uint32_t stack_count;  // Fibers' stacks that are ready.

  // Since the stacks' memory was last looked at.
  uint64_t busy_ns;
  long fault_limit;  // They cannot be over budget until the process has had this many page faults.

  // The signal that ended the kernel, or 0.
  volatile int fault_signal;
  void* volatile fault_address;

  atomic_bool is_late;         // The watchdog wants the kernel ended.
  atomic_bool is_interrupted;  // Its signal is on the way.
} gv_cpu_worker_t;

galvan_status_t gv_cpu_worker_create(gv_cpu_worker_t** out_worker);
void gv_cpu_worker_destroy(gv_cpu_worker_t* worker);

galvan_status_t gv_cpu_worker_prepare_stacks(gv_cpu_worker_t* worker, uint32_t thread_count);

// Follows `elapsed_ns` of running a kernel. If the stacks have grown large, gives their memory
// back.
void gv_cpu_worker_trim_stacks(gv_cpu_worker_t* worker, uint64_t elapsed_ns);

// Whether a fault at `address` means that a stack is full.
bool gv_cpu_worker_is_stack_guard(const gv_cpu_worker_t* worker, const void* address);

// The bytes that a thread can count on.
size_t gv_cpu_stack_size(bool is_fiber);

#endif  // GALVAN_DRIVERS_CPU_WORKER_H
