// Atomic instructions, which the lanes carry out in turn. One thread runs a whole threadgroup, and
// changes SIMD-groups only at calls, so those on threadgroup memory need not be atomic at all.
#include "cpu/lanes/access.h"
#include "llvm/bridge.h"

static gv_parts_t repeat(gv_program_t* p, LLVMValueRef access, gv_values_t operands) {
  LLVMValueRef copy = LLVMInstructionClone(access);
  for (size_t i = 0; i < operands.count; i++) LLVMSetOperand(copy, i, operands.items[i]);
  LLVMInsertIntoBuilder(p->ir->b, copy);
  return gv_unpack(p, copy, gv_part_types(p, LLVMTypeOf(access)).count);
}

static gv_parts_t update_unshared(gv_program_t* p, LLVMValueRef update, gv_values_t operands) {
  LLVMBuilderRef b = p->ir->b;
  LLVMValueRef old = LLVMBuildLoad2(b, LLVMTypeOf(update), operands.items[0], "");
  LLVMBuildStore(b, gv_llvm_updated_value(b, update, old, operands.items[1]), operands.items[0]);
  return gv_unpack(p, old, 1);
}

// A loop over the lanes would spend as long on itself as on the updates.
static void update_each_unshared(gv_program_t* p, LLVMValueRef update, LLVMValueRef operand) {
  const gv_lane_address_t* addresses =
      gv_list_addresses(p, gv_wide(p, gv_ir_address(update)), sizeof(uint64_t));
  for (int lane = 0; lane < GV_LANES; lane++) {
    LLVMValueRef own = gv_is_wide(operand)
                           ? LLVMBuildExtractElement(p->ir->b, operand, gv_ir_i32(p->ir, lane), "")
                           : operand;
    update_unshared(p, update, GV_VALUES(addresses[lane].base, own));
  }
}

gv_parts_t gv_write_atomic(gv_program_t* p, LLVMValueRef access) {
  bool is_uniform = gv_is_uniform(p, access);
  bool is_unshared = !is_uniform && gv_ir_space(gv_ir_address(access)) == GV_IR_THREADGROUP;
  if (is_unshared && LLVMIsALoadInst(access)) return gv_write_load(p, access);
  if (is_unshared && LLVMIsAStoreInst(access)) {
    gv_write_store(p, access);
    return GV_NO_VALUES;
  }
  is_unshared &= LLVMIsAAtomicRMWInst(access) != NULL;
  if (is_unshared && !LLVMGetFirstUse(access) && p->block->affords_long_code) {
    update_each_unshared(p, access, gv_scalar(p, LLVMGetOperand(access, 1)));
    return GV_NO_VALUES;
  }
  gv_values_t operands = {0};
  GV_EACH (operand, gv_ir_operands(access)) gv_values_add(&operands, gv_scalar(p, operand));
  if (is_uniform) return repeat(p, access, operands);
  return gv_for_each_lane(p, access, operands, is_unshared ? update_unshared : repeat);
}
