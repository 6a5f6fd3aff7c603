#include "ir/loop.h"

#include "llvm/bridge.h"

void gv_ir_if_before(gv_ir_t* ir, LLVMValueRef instruction, LLVMValueRef condition) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef after = gv_llvm_split_before(instruction);
  LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(ir->context, after, "");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
  LLVMPositionBuilderAtEnd(ir->b, before);
  LLVMBuildCondBr(ir->b, condition, body, after);
  LLVMPositionBuilderAtEnd(ir->b, body);
  gv_ir_before(ir, LLVMBuildBr(ir->b, after));
}

LLVMValueRef gv_ir_loop_before(gv_ir_t* ir, LLVMValueRef instruction, LLVMValueRef end,
                               int64_t step) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef header = gv_llvm_split_before(instruction);
  gv_ir_before(ir, instruction);
  LLVMValueRef counter = LLVMBuildPhi(ir->b, LLVMTypeOf(end), "");
  gv_ir_if_before(ir, instruction, LLVMBuildICmp(ir->b, LLVMIntULT, counter, end, ""));
  LLVMBasicBlockRef body = LLVMGetInsertBlock(ir->b);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(body), 0, header);
  LLVMValueRef values[] = {LLVMConstNull(LLVMTypeOf(end)), gv_ir_apply(ir, LLVMAdd, counter, step)};
  LLVMAddIncoming(counter, values, (LLVMBasicBlockRef[]){before, body}, 2);
  return counter;
}
