#include "drivers/cpu/kernel.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"

// A guess for a kernel that has not run yet.
#define FIRST_NS_PER_THREAD 10.0f

static galvan_status_t load(gv_cpu_kernel_t* kernel, const void* binary, size_t size, bool debug) {
  // A profiler's folder that cannot be written costs only the profile's names.
  if (gv_cpu_profile_folder())
    galvan_status_free(
        gv_cpu_object_load_for_profiler(kernel->info->name, binary, size, &kernel->object));
  if (!kernel->object.handle) GALVAN_TRY(gv_cpu_object_load(binary, size, debug, &kernel->object));
  void* entry = dlsym(kernel->object.handle, GV_CPU_ENTRY_NAME);
  const gv_cpu_description_t* description = dlsym(kernel->object.handle, GV_CPU_DESCRIPTION_NAME);
  if (!entry || !description || description->abi_version != GV_CPU_ABI_VERSION ||
      description->argument_count != kernel->info->parameter_count) {
    return galvan_status_create(GALVAN_DATA_LOSS, "kernel '%s' was not compiled for this driver",
                                kernel->info->name);
  }
  memcpy(&kernel->entry, &entry, sizeof entry);
  kernel->description = description;
  kernel->has_fibers = description->traits & GV_CPU_WAITS;
  kernel->sites = dlsym(kernel->object.handle, GV_SITES_SYMBOL);
  atomic_init(&kernel->ns_per_thread, FIRST_NS_PER_THREAD);
  return NULL;
}

galvan_status_t gv_cpu_kernel_load(const galvan_kernel_info_t* info, const void* binary,
                                   size_t size, bool debug, gv_cpu_kernel_t** out_kernel) {
  gv_cpu_kernel_t* kernel = gv_allocate(sizeof *kernel);
  if (!kernel) return gv_out_of_memory();
  kernel->info = info;
  galvan_status_t status = load(kernel, binary, size, debug);
  if (status) gv_cpu_kernel_destroy(kernel);
  *out_kernel = status ? NULL : kernel;
  return status;
}

void gv_cpu_kernel_destroy(gv_cpu_kernel_t* kernel) {
  if (!kernel) return;
  gv_cpu_object_unload(&kernel->object);
  gv_free(kernel);
}
