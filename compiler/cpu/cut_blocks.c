// cut-blocks: cuts long basic blocks, with a branch that is never taken.
//
// LLVM schedules and allocates registers within a block in time that grows with its square.
#include "cpu/passes.h"
#include "ir/loop.h"

enum { LONGEST = 250 };

void gv_cpu_cut_blocks(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    GV_EACH (block, gv_ir_blocks(function)) {
      gv_values_t all = gv_ir_block_instructions(LLVMValueAsBasicBlock(block));
      for (size_t left = all.count; left > 3 * LONGEST / 2;) {
        LLVMValueRef first = all.items[left -= LONGEST];
        if (LLVMIsAPHINode(first) || LLVMIsAAllocaInst(first)) break;
        gv_ir_before(ir, first);
        gv_ir_if_before(ir, first, LLVMBuildIsNull(ir->b, LLVMGetParam(function, 0), ""));
        gv_ir_intrinsic(ir, "llvm.debugtrap", ir->none, GV_NO_VALUES);
      }
    }
  }
}
