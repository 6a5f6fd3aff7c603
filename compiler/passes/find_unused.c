// find-unused: tells reflection which parameters the kernel does not need.
//
// It changes no code. It runs once dead branches have gone, and before the parameters are replaced.
#include "passes/passes.h"

void gv_pass_find_unused(gv_ir_kernel_t* kernel) {
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  for (uint32_t i = 0; i < kernel->info.parameter_count; i++) {
    galvan_parameter_t* parameter = (galvan_parameter_t*)kernel->info.parameters[i];
    parameter->is_unused |= !LLVMGetFirstUse(LLVMGetParam(entry, i));
  }
}
