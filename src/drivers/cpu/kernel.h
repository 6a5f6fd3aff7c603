// A compiled kernel, loaded into the process.
#ifndef GALVAN_DRIVERS_CPU_KERNEL_H
#define GALVAN_DRIVERS_CPU_KERNEL_H

#include "drivers/cpu/loader.h"
#include "drivers/cpu/sanitizer/sites.h"
#include "drivers/cpu/worker.h"
#include "galvan/backend.h"
#include "msl/layout.h"

typedef struct gv_cpu_kernel_t {
  gv_arena_t arena;
  gv_layout_t layout;
  gv_cpu_object_t object;
  void (*enter)(struct galvan_cpu_worker* worker);
  bool has_fibers;
  const galvan_kernel_info_t* info;
  const gv_site_table_t* sites;  // Set if it was built for the sanitizer.
  // What one thread cost when it last ran, which decides whether a dispatch is worth sharing.
  _Atomic float ns_per_thread;
} gv_cpu_kernel_t;

galvan_status_t gv_cpu_kernel_load(const galvan_kernel_info_t* info, const void* binary,
                                   size_t size, bool debug, gv_cpu_kernel_t** out_kernel);
void gv_cpu_kernel_destroy(gv_cpu_kernel_t* kernel);

// Whether `dispatch` is sure to be plain, as stdlib/cpu/abi.h defines that, with these bindings and
// this grid. Either may be NULL if it is not known yet.
bool gv_cpu_dispatch_is_plain(const galvan_backend_dispatch_t* dispatch,
                              const galvan_backend_work_t* work, const galvan_size_t* threads);

#endif  // GALVAN_DRIVERS_CPU_KERNEL_H
