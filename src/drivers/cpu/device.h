// The state of a cpu device and of its queues.
#ifndef GALVAN_DRIVERS_CPU_DEVICE_H
#define GALVAN_DRIVERS_CPU_DEVICE_H

#include "drivers/cpu/arch.h"
#include "drivers/cpu/pool.h"
#include "drivers/cpu/watchdog.h"
#include "galvan/backend.h"
#include "sanitizer/sanitizer.h"

typedef struct gv_cpu_device_t {
  const gv_cpu_host_t* host;
  char arch[64];
  uint32_t worker_count;  // With the thread that submits.
  uint64_t timeout_ns;    // GALVAN_FOREVER for none.
  galvan_log_fn_t log;
  void* log_user_data;
  gv_sanitizer_t* sanitizer;  // NULL unless it is on.
  gv_cpu_pool_t pool;
  gv_cpu_watchdog_t watchdog;
} gv_cpu_device_t;

typedef struct gv_cpu_queue_t {
  gv_cpu_device_t* device;
  gv_cpu_worker_t* worker;  // For whichever thread executes the queue's work; made on first use.
  uint64_t refreshed_ns;    // When it last saw that the signal handlers were in place.
  uint64_t batch_begin_ns;
  _Atomic uint64_t cancelled_serial;
} gv_cpu_queue_t;

#endif  // GALVAN_DRIVERS_CPU_DEVICE_H
