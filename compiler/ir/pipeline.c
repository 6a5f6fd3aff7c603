#include "ir/pipeline.h"

#include <llvm-c/Transforms/PassBuilder.h>

static bool applies(gv_when_t when, const gv_ir_options_t* options) {
  switch (when) {
    case GV_IF_CHECKED: return options->is_checked;
    case GV_UNLESS_DEBUG: return !options->debug;
    case GV_IF_DEBUG: return options->debug;
    case GV_IF_FAST: return !options->debug && !options->is_checked;
    default: return true;
  }
}

void gv_ir_run_llvm_on(gv_ir_kernel_t* kernel, LLVMValueRef function, const char* passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = function
                           ? LLVMRunPassesOnFunction(function, passes, kernel->machine, options)
                           : LLVMRunPasses(kernel->module, passes, kernel->machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (!error || kernel->error) return;
  kernel->error = galvan_status_create(GALVAN_INTERNAL, "%s", LLVMGetErrorMessage(error));
}

void gv_ir_run_llvm(gv_ir_kernel_t* kernel, const char* passes) {
  gv_ir_run_llvm_on(kernel, NULL, passes);
}

void gv_ir_run_steps(gv_ir_kernel_t* kernel, const gv_step_t* steps) {
  for (const gv_step_t* step = steps; step->name && !kernel->error; step++) {
    if (!applies(step->when, &kernel->options)) continue;
    if (step->run) {
      step->run(kernel);
    } else {
      gv_ir_run_llvm(kernel, step->name);
    }
  }
}
