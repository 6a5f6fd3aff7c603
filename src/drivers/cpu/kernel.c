#include "drivers/cpu/kernel.h"

#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"
#include "msl/translate.h"

// Guesses for a kernel that has not run yet.
#define LOOP_NS_PER_THREAD 10.0f
#define FIBER_NS_PER_THREAD 50.0f

static galvan_status_t check_capacity(const gv_layout_t* layout) {
  if (layout->info.parameter_count > GALVAN_CPU_MAX_ARGUMENTS) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "kernel '%s' has more than the cpu driver's %d parameters",
                                layout->info.name, GALVAN_CPU_MAX_ARGUMENTS);
  }
  for (size_t i = 0; i < layout->variable_count; i++) {
    if (layout->variables[i].ordinal < GALVAN_CPU_MAX_VARIABLES) continue;
    return galvan_status_create(
        GALVAN_UNSUPPORTED, "kernel '%s' has more than the cpu driver's %d threadgroup variables",
        layout->info.name, GALVAN_CPU_MAX_VARIABLES);
  }
  return NULL;
}

static galvan_status_t load(gv_cpu_kernel_t* kernel, const void* binary, size_t size, bool debug) {
  GALVAN_TRY(gv_layout_read(&kernel->arena, binary, size, &kernel->layout));
  GALVAN_TRY(check_capacity(&kernel->layout));
  GALVAN_TRY(gv_cpu_object_load(binary, size, debug, &kernel->object));
  void* entry = dlsym(kernel->object.handle, "galvan_cpu_enter");
  if (!entry) return galvan_status_create(GALVAN_DATA_LOSS, "a compiled kernel has no entry point");
  memcpy(&kernel->enter, &entry, sizeof entry);
  kernel->sites = dlsym(kernel->object.handle, GV_SITES_SYMBOL);
  kernel->has_fibers = kernel->layout.uses & (GV_USES_BARRIER | GV_USES_LANES | GV_USES_MATRIX);
  atomic_init(&kernel->ns_per_thread,
              kernel->has_fibers ? FIBER_NS_PER_THREAD : LOOP_NS_PER_THREAD);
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
  gv_arena_free(&kernel->arena);
  gv_free(kernel);
}

// Kernels do read past a `constant T&`, by way of a trailing array or its address.
static bool may_be_read_past(const galvan_parameter_t* parameter,
                             const galvan_backend_argument_t* argument,
                             const galvan_backend_work_t* work) {
  if (parameter->space != GALVAN_SPACE_CONSTANT || !parameter->is_reference ||
      parameter->is_absent || parameter->type->size > GALVAN_CPU_MAX_COPIED_SIZE) {
    return false;
  }
  if (argument->kind == GALVAN_ARGUMENT_BYTES) return argument->size > parameter->type->size;
  galvan_backend_span_t span = work ? galvan_backend_resolve(work, argument->span) : argument->span;
  return span.length > parameter->type->size;
}

bool gv_cpu_dispatch_is_plain(const galvan_backend_dispatch_t* dispatch,
                              const galvan_backend_work_t* work, const galvan_size_t* threads) {
  if (!threads || threads->x > INT32_MAX) return false;
  const galvan_kernel_info_t* info = &((const gv_cpu_kernel_t*)dispatch->kernel)->layout.info;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    if (may_be_read_past(info->parameters[i], &dispatch->arguments[i], work)) return false;
  }
  return true;
}
