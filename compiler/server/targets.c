#include "server/targets.h"

#include "base/memory.h"
#include "cpu/compile.h"
#include "server/link.h"

static gv_cpu_target_t cpu_target(const gv_compile_target_t* target) {
  return (gv_cpu_target_t){target->triple, target->processor, target->features};
}

static galvan_status_t lower_for_cpu(gv_ir_kernel_t* kernel, const gv_compile_target_t* target) {
  gv_cpu_target_t cpu = cpu_target(target);
  return gv_cpu_lower(kernel, &cpu);
}

static galvan_status_t build_for_cpu(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                                     galvan_blob_t* out_code) {
  gv_cpu_target_t cpu = cpu_target(target);
  galvan_blob_t object;
  GALVAN_TRY(gv_cpu_generate(kernel, &cpu, &object));
  return gv_link(&object, target->triple, out_code);
}

static const gv_back_end_t back_ends[] = {
    {"cpu", lower_for_cpu, build_for_cpu},
};

galvan_status_t gv_back_end_find(const char* name, const gv_back_end_t** out_back_end) {
  for (size_t i = 0; i < GV_COUNT(back_ends); i++) {
    *out_back_end = &back_ends[i];
    if (strcmp(back_ends[i].name, name) == 0) return NULL;
  }
  return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the compiler has no back end '%s'", name);
}
