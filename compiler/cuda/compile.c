#include "cuda/compile.h"

#include <llvm-c/Support.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cuda/mend_ptx.h"
#include "cuda/passes.h"
#include "passes/passes.h"

#define TRIPLE "nvptx64-nvidia-cuda"
#define HOPPER "sm_90a"  // The PTX says so only if it uses what later GPUs lack.

enum { RECURSION_DEPTH = 8 };

// An array stays in registers only if the loops over it are unrolled, and kernels count on that.
// The assembler reduces strength itself, and does it with fewer registers. Unless
// CodeGenPrepare takes a function for huge, it starts again after each carry that it finds.
static const char* const llvm_options[] = {"", "-unroll-threshold=1200", "-vectorize-loops=false",
                                           "-disable-lsr", "-cgpp-huge-func=200"};

galvan_status_t gv_cuda_aim(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target) {
  LLVMTargetRef family;
  char* message;
  if (LLVMGetTargetFromTriple(TRIPLE, &family, &message)) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "%s", message);
  }
  LLVMParseCommandLineOptions(GV_COUNT(llvm_options), llvm_options, NULL);
  kernel->machine = LLVMCreateTargetMachine(
      family, TRIPLE, strcmp(target->processor, HOPPER) == 0 ? "sm_90" : target->processor,
      target->features, kernel->options.debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelAggressive,
      LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMSetTarget(kernel->module, TRIPLE);
  LLVMSetModuleDataLayout(kernel->module, LLVMCreateTargetDataLayout(kernel->machine));
  kernel->has_texture_units = true;
  gv_cuda_build_t* build = kernel->back_end = gv_ir_allocate(1, sizeof *build);
  build->capability = (int)strtol(target->processor + strlen("sm_"), NULL, 10);
  build->variant = target->variant;
  if (strcmp(target->processor, HOPPER) == 0 && !kernel->options.debug) {
    kernel->products = GV_BY_WARPGROUPS;
  }
  return NULL;
}

static galvan_status_t lower(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target) {
  GALVAN_TRY(gv_cuda_aim(kernel, target));
  gv_ir_run_steps(kernel, gv_cuda_first_steps);
  gv_ir_run_steps(kernel, gv_common_steps);
  gv_ir_run_steps(kernel, gv_cuda_steps);
  return kernel->error;
}

static galvan_status_t write_ptx(gv_ir_kernel_t* kernel, gv_text_t* out) {
  char* message;
  LLVMMemoryBufferRef ptx;
  if (LLVMTargetMachineEmitToMemoryBuffer(kernel->machine, kernel->module, LLVMAssemblyFile,
                                          &message, &ptx)) {
    return galvan_status_create(GALVAN_INTERNAL, "%s", message);
  }
  const char *text = LLVMGetBufferStart(ptx), *end = text + LLVMGetBufferSize(ptx);
  if (gv_cuda_build(kernel)->description.scratch_size) {
    const char* rest = strstr(text, ".target sm_90") + strlen(".target sm_90");
    gv_text_format(out, "%.*sa", (int)(rest - text), text);
    text = rest;
  }
  gv_cuda_mend_ptx(out, text, end);
  return NULL;
}

galvan_status_t gv_cuda_translate_kernel(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target,
                                         galvan_blob_t* out_ptx) {
  gv_text_t ptx = {0};
  GALVAN_TRY(lower(kernel, target));
  GALVAN_TRY(write_ptx(kernel, &ptx));
  return gv_text_finish(&ptx, out_ptx);
}

static uint64_t stack_size(LLVMModuleRef module) {
  gv_ir_t* ir = gv_ir_open(module);
  uint64_t total = 0;
  GV_EACH (variable, gv_ir_all_instructions(module)) {
    if (!LLVMIsAAllocaInst(variable)) continue;
    uint64_t size = gv_ir_size(ir, LLVMGetAllocatedType(variable)) + LLVMGetAlignment(variable) - 1;
    total += LLVMGetFirstUse(gv_ir_function_of(variable)) ? RECURSION_DEPTH * size : size;
  }
  return total;
}

galvan_status_t gv_cuda_generate(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target,
                                 galvan_blob_t* out_code) {
  GALVAN_TRY(lower(kernel, target));
  gv_cuda_build_t* build = gv_cuda_build(kernel);
  gv_cuda_description_t* description = &build->description;
  description->stack_size = stack_size(kernel->module);
  gv_text_t code = {0};
  gv_text_append(&code, (const char*)description, sizeof *description);
  gv_text_append(&code, (const char*)build->slots, description->slot_count * sizeof *build->slots);
  gv_text_append(&code, (const char*)build->assumptions,
                 description->assumption_count * sizeof *build->assumptions);
  GALVAN_TRY(write_ptx(kernel, &code));
  gv_text_char(&code, '\0');
  return gv_text_finish(&code, out_code);
}
