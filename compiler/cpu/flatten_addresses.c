// flatten-addresses: writes every address as a pointer plus a number of bytes.
//
//   getelementptr [8 x float], %p, i64 %i, i64 %j  ->  getelementptr i8, %p, (32 * %i + 4 * %j)
#include "cpu/passes.h"
#include "llvm/bridge.h"

void gv_cpu_flatten_addresses(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (address, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsAGetElementPtrInst(address)) continue;
    gv_ir_before(ir, address);
    LLVMValueRef bytes = gv_llvm_offset(ir->b, address);
    gv_ir_replace(address, gv_ir_offset(ir, LLVMGetOperand(address, 0), bytes));
  }
}
