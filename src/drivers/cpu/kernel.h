// A compiled kernel, loaded into the process.
#ifndef GALVAN_DRIVERS_CPU_KERNEL_H
#define GALVAN_DRIVERS_CPU_KERNEL_H

#include <stdatomic.h>

#include "drivers/cpu/abi.h"
#include "drivers/cpu/loader.h"
#include "galvan/backend.h"
#include "sanitizer/sites.h"

typedef struct gv_cpu_kernel_t {
  const galvan_kernel_info_t* info;
  gv_cpu_object_t object;
  gv_cpu_entry_t entry;
  const gv_cpu_description_t* description;
  bool has_fibers;
  const gv_site_table_t* sites;  // Set if it was built for the sanitizer.
  atomic_bool needs_one_thread;  // Checking it on several has failed before.
  // What one thread cost when it last ran, which decides whether a dispatch is worth sharing.
  _Atomic float ns_per_thread;
} gv_cpu_kernel_t;

// `info` outlives the kernel.
galvan_status_t gv_cpu_kernel_load(const galvan_kernel_info_t* info, const void* binary,
                                   size_t size, bool debug, gv_cpu_kernel_t** out_kernel);
void gv_cpu_kernel_destroy(gv_cpu_kernel_t* kernel);

#endif  // GALVAN_DRIVERS_CPU_KERNEL_H
