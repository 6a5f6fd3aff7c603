// keep-prefetches: keeps a load for a loop's next turn in the turn before.
//
//   next = load p;  ...  phi(first, next)   ->   next = freeze(load p);  ...  phi(first, next)
//
// LLVM would merge the two loads into one at the top of the loop, where the thread waits for it.
#include "cuda/passes.h"

static bool keeps_for_later(LLVMValueRef user) {
  return LLVMIsAPHINode(user) ||
         (LLVMIsAStoreInst(user) && gv_ir_space(gv_ir_address(user)) == GV_IR_THREAD);
}

void gv_cuda_keep_prefetches(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (load, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsALoadInst(load) || gv_ir_space(gv_ir_address(load)) != GV_IR_DEVICE) continue;
    bool is_kept = false;
    GV_EACH (user, gv_ir_users(load)) is_kept |= keeps_for_later(user);
    if (!is_kept) continue;
    gv_ir_after(ir, load);
    LLVMValueRef frozen = LLVMBuildFreeze(ir->b, load, "");
    LLVMReplaceAllUsesWith(load, frozen);
    LLVMSetOperand(frozen, 0, load);
  }
}
