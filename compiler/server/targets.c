#include "server/targets.h"

#include "base/memory.h"
#include "cpu/compile.h"
#include "cuda/compile.h"
#include "server/link.h"

static gv_cpu_target_t cpu_target(const gv_compile_target_t* target) {
  return (gv_cpu_target_t){target->triple, target->processor, target->features, target->variant};
}

static galvan_status_t translate_for_cpu(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                                         galvan_blob_t* out_text) {
  gv_cpu_target_t cpu = cpu_target(target);
  GALVAN_TRY(gv_cpu_lower(kernel, &cpu));
  char* text = LLVMPrintModuleToString(kernel->module);
  *out_text = (galvan_blob_t){text, strlen(text)};
  return NULL;
}

static galvan_status_t build_for_cpu(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                                     galvan_blob_t* out_code) {
  gv_cpu_target_t cpu = cpu_target(target);
  galvan_blob_t object;
  GALVAN_TRY(gv_cpu_generate(kernel, &cpu, &object));
  return gv_link(&object, target->triple, out_code);
}

static gv_cuda_target_t cuda_target(const gv_compile_target_t* target) {
  return (gv_cuda_target_t){target->processor, target->features, target->variant};
}

static galvan_status_t translate_for_cuda(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                                          galvan_blob_t* out_text) {
  gv_cuda_target_t cuda = cuda_target(target);
  return gv_cuda_translate_kernel(kernel, &cuda, out_text);
}

static galvan_status_t build_for_cuda(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                                      galvan_blob_t* out_code) {
  gv_cuda_target_t cuda = cuda_target(target);
  return gv_cuda_generate(kernel, &cuda, out_code);
}

static const gv_back_end_t back_ends[] = {
    {"cpu", translate_for_cpu, build_for_cpu},
    {"cuda", translate_for_cuda, build_for_cuda},
};

galvan_status_t gv_back_end_find(const char* name, const gv_back_end_t** out_back_end) {
  for (size_t i = 0; i < GV_COUNT(back_ends); i++) {
    *out_back_end = &back_ends[i];
    if (strcmp(back_ends[i].name, name) == 0) return NULL;
  }
  return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the compiler has no back end '%s'", name);
}
