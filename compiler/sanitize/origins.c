// Following a pointer back to the parameter or variable that it was made from, so that an access is
// judged by the bounds of that one, and not of whichever it happens to land in.
//
//   %p = select %c, %first_parameter, %third_parameter  ->  %origin = select %c, 1, 3
#include "llvm/bridge.h"
#include "sanitize/checks.h"

gv_values_t gv_origin_variables(LLVMModuleRef module) {
  gv_values_t variables = {0};
  GV_EACH (global, gv_ir_globals(module)) {
    unsigned space = gv_ir_space(global);
    if (space == GV_IR_THREADGROUP || space == GV_IR_CONSTANT) gv_values_add(&variables, global);
  }
  return variables;
}

static void number_origins(const gv_ir_t* ir, gv_map_t* known) {
  LLVMValueRef entry = LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME);
  int64_t origin = GV_FIRST_ORIGIN;
  for (unsigned i = 0; i < LLVMCountParams(entry); i++) {
    gv_table_put(known, LLVMGetParam(entry, i), gv_ir_i32(ir, origin++));
  }
  GV_EACH (variable, gv_origin_variables(ir->module)) {
    gv_table_put(known, variable, gv_ir_i32(ir, origin++));
  }
}

static LLVMValueRef origin_of_phi(gv_ir_t* ir, gv_map_t* known, LLVMValueRef phi) {
  gv_ir_before(ir, phi);
  LLVMValueRef merged = LLVMBuildPhi(ir->b, ir->i32, "origin");
  gv_table_put(known, phi, merged);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef origin = gv_origin_of(ir, known, LLVMGetIncomingValue(phi, i));
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMAddIncoming(merged, &origin, &from, 1);
  }
  return merged;
}

static LLVMValueRef origin_of_select(gv_ir_t* ir, gv_map_t* known, LLVMValueRef select) {
  LLVMValueRef if_true = gv_origin_of(ir, known, LLVMGetOperand(select, 1));
  LLVMValueRef if_false = gv_origin_of(ir, known, LLVMGetOperand(select, 2));
  gv_ir_before(ir, select);
  return LLVMBuildSelect(ir->b, LLVMGetOperand(select, 0), if_true, if_false, "origin");
}

LLVMValueRef gv_origin_of(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer) {
  if (!known->count) number_origins(ir, known);
  LLVMValueRef object = gv_llvm_object(pointer);
  LLVMValueRef origin = gv_table_get(known, object ? object : pointer);
  if (origin) return origin;
  switch (object ? 0 : gv_ir_opcode(pointer)) {
    case LLVMPHI: return origin_of_phi(ir, known, pointer);
    case LLVMSelect: origin = origin_of_select(ir, known, pointer); break;
    case LLVMGetElementPtr: origin = gv_origin_of(ir, known, LLVMGetOperand(pointer, 0)); break;
    default: origin = gv_ir_i32(ir, GV_ORIGIN_UNKNOWN);
  }
  gv_table_put(known, pointer, origin);
  return origin;
}
