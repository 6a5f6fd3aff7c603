// one-return: leaves each function one way out.
//
//   unreachable, ret a, ret b  ->  branches to one block that returns
#include "cpu/passes.h"

void gv_cpu_one_return(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (end, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsAUnreachableInst(end)) continue;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(gv_ir_function_of(end)));
    gv_ir_before(ir, end);
    LLVMBuildRet(ir->b, type == ir->none ? NULL : LLVMConstNull(type));
    gv_ir_replace(end, NULL);
  }
  gv_ir_run_llvm(kernel, "function(mergereturn)");
}
