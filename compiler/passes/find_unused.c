// find-unused: tells reflection which parameters the kernel does not need.
//
// It changes no code. Each run can find more, as dead branches go. It must run before the
// parameters are replaced, which for textures and samplers is when their promised traits are
// written in.
#include "passes/passes.h"

static bool is_needed(LLVMValueRef value) {
  GV_EACH (user, gv_ir_users(value)) {
    bool only_reads =
        LLVMIsAGetElementPtrInst(user) || (LLVMIsALoadInst(user) && !LLVMGetVolatile(user));
    if (!only_reads || is_needed(user)) return true;
  }
  return false;
}

void gv_pass_find_unused(gv_ir_kernel_t* kernel) {
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  for (uint32_t i = 0; i < kernel->info.parameter_count; i++) {
    galvan_parameter_t* parameter = (galvan_parameter_t*)kernel->info.parameters[i];
    if (parameter->space >= GALVAN_SPACE_TEXTURE && kernel->has_lowered_textures) continue;
    parameter->is_unused |= !is_needed(LLVMGetParam(entry, i));
  }
}
