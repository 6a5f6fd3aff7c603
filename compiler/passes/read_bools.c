// read-bools: gives a `bool` whose byte is neither 0 nor 1 the meaning that it has on Apple GPUs.
//
//   trunc i8 x to i1             ->  icmp ne x, 0
//   zext (trunc i8 x to i1), i8  ->  x
//
// Any such byte is true, and a copy keeps it. Array libraries view other types as `bool`, copy
// them, and view them back. Before LLVM's optimiser runs, only a `bool` is truncated this way.
#include "ir/build.h"
#include "passes/passes.h"

void gv_pass_read_bools(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (bit, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsATruncInst(bit) || LLVMTypeOf(bit) != ir->i1) continue;
    LLVMValueRef byte = LLVMGetOperand(bit, 0);
    if (LLVMTypeOf(byte) != ir->i8) continue;
    GV_EACH (copy, gv_ir_users(bit)) {
      if (LLVMIsAZExtInst(copy) && LLVMTypeOf(copy) == ir->i8) {
        LLVMReplaceAllUsesWith(copy, byte);
      }
    }
    gv_ir_before(ir, bit);
    gv_ir_replace(bit, gv_ir_compare(ir, LLVMIntNE, byte, 0));
  }
}
