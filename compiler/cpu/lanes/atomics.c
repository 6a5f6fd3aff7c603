// Atomic instructions, which the lanes carry out in turn.
#include "cpu/lanes/program.h"
#include "llvm/bridge.h"

static gv_parts_t repeat(gv_program_t* p, LLVMValueRef access, gv_values_t operands) {
  LLVMValueRef copy = LLVMInstructionClone(access);
  for (size_t i = 0; i < operands.count; i++) LLVMSetOperand(copy, i, operands.items[i]);
  LLVMInsertIntoBuilder(p->ir->b, copy);
  return gv_unpack(p, copy, gv_part_types(p, LLVMTypeOf(access)).count);
}

// One thread runs the whole threadgroup, and changes SIMD-groups only at calls.
static gv_parts_t update_unshared(gv_program_t* p, LLVMValueRef update, gv_values_t operands) {
  LLVMBuilderRef b = p->ir->b;
  LLVMValueRef old = LLVMBuildLoad2(b, LLVMTypeOf(update), operands.items[0], "");
  LLVMBuildStore(b, gv_llvm_updated_value(b, update, old, operands.items[1]), operands.items[0]);
  return gv_unpack(p, old, 1);
}

gv_parts_t gv_write_atomic(gv_program_t* p, LLVMValueRef access) {
  gv_values_t operands = {0};
  GV_EACH (operand, gv_ir_operands(access)) gv_values_add(&operands, gv_scalar(p, operand));
  if (gv_is_uniform(p, access)) return repeat(p, access, operands);
  bool is_unshared =
      LLVMIsAAtomicRMWInst(access) && gv_ir_space(gv_ir_address(access)) == GV_IR_THREADGROUP;
  return gv_for_each_lane(p, access, operands, is_unshared ? update_unshared : repeat);
}
