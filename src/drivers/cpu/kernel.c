#include "drivers/cpu/kernel.h"

#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"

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
  void* entry = dlsym(kernel->object.handle, GV_CPU_ENTRY_NAME);
  if (!entry) return galvan_status_create(GALVAN_DATA_LOSS, "a compiled kernel has no entry point");
  memcpy(&kernel->enter, &entry, sizeof entry);
  kernel->has_fibers = kernel->layout.uses & GV_CPU_USES_FIBERS;
  atomic_init(&kernel->ns_per_thread,
              kernel->has_fibers ? FIBER_NS_PER_THREAD : LOOP_NS_PER_THREAD);
  return NULL;
}

// Translating again is quick, and gives the map from the binary's lines to the user's.
static galvan_status_t keep_program(gv_cpu_kernel_t* kernel, const gv_cpu_compiler_t* compiler,
                                    const galvan_backend_kernel_request_t* request,
                                    const void* binary, size_t size) {
  Dl_info object = {0};
  dladdr(dlsym(kernel->object.handle, GV_CPU_ENTRY_NAME), &object);
  gv_program_t* program = kernel->program = gv_arena_allocate(&kernel->arena, sizeof *program);
  if (program) program->binary = gv_arena_copy(&kernel->arena, binary, size);
  if (!program || !program->binary) return gv_out_of_memory();
  program->binary_size = size;
  program->start = (uintptr_t)object.dli_fbase;
  program->loaded_size = gv_lines_loaded_size(binary, size);
  return gv_cpu_translation(compiler, request, &program->translation);
}

galvan_status_t gv_cpu_kernel_load(const gv_cpu_compiler_t* compiler,
                                   const galvan_backend_kernel_request_t* request,
                                   const void* binary, size_t size, gv_cpu_kernel_t** out_kernel) {
  gv_cpu_kernel_t* kernel = gv_allocate(sizeof *kernel);
  if (!kernel) return gv_out_of_memory();
  galvan_status_t status = load(kernel, binary, size, request->debug);
  if (!status && strstr(request->arch, GV_CPU_CHECKED)) {
    status = keep_program(kernel, compiler, request, binary, size);
  }
  if (status) gv_cpu_kernel_destroy(kernel);
  *out_kernel = status ? NULL : kernel;
  return status;
}

void gv_cpu_kernel_destroy(gv_cpu_kernel_t* kernel) {
  if (!kernel) return;
  if (kernel->program) gv_translation_free(&kernel->program->translation);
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
