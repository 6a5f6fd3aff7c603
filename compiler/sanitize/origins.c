// Following a pointer back to the parameter or variable that it was made from, so that an access is
// judged by the bounds of that one, and not of whichever it happens to land in.
//
//   %p = select %c, %first_parameter, %third_parameter  ->  %origin = select %c, 1, 3
//
// Where the trail ends, as at a load, the checker is asked what the pointer points into there.
#include "llvm/bridge.h"
#include "sanitize/taints.h"

gv_values_t gv_origin_variables(LLVMModuleRef module) {
  gv_values_t variables = {0};
  GV_EACH (global, gv_ir_globals(module)) {
    unsigned space = gv_ir_space(global);
    if (space == GV_IR_THREADGROUP || space == GV_IR_CONSTANT) gv_values_add(&variables, global);
  }
  return variables;
}

// Gives the number for a pointer that is no phi, select or getelementptr.
typedef LLVMValueRef (*start_t)(gv_ir_t* ir, LLVMValueRef pointer);

static LLVMValueRef trace(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer, start_t start);

static LLVMValueRef trace_phi(gv_ir_t* ir, gv_map_t* known, LLVMValueRef phi, start_t start) {
  gv_ir_before(ir, phi);
  LLVMValueRef merged = LLVMBuildPhi(ir->b, ir->i64, "origin");
  gv_table_put(known, phi, merged);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef origin = trace(ir, known, LLVMGetIncomingValue(phi, i), start);
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMAddIncoming(merged, &origin, &from, 1);
  }
  return merged;
}

// The one pointer that an address was computed from as an integer, or NULL.
static LLVMValueRef pointer_in(LLVMValueRef integer, int depth) {
  LLVMOpcode opcode = gv_ir_opcode(integer);
  if (opcode == LLVMPtrToInt) return LLVMGetOperand(integer, 0);
  if (!depth || (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMAnd)) return NULL;
  LLVMValueRef left = pointer_in(LLVMGetOperand(integer, 0), depth - 1);
  LLVMValueRef right = pointer_in(LLVMGetOperand(integer, 1), depth - 1);
  return !right ? left : left || opcode == LLVMSub ? NULL : right;
}

// The pointer that this one is a step from, or NULL.
static LLVMValueRef base_of(LLVMValueRef pointer) {
  enum { DEEPEST = 4 };
  if (LLVMIsAGetElementPtrInst(pointer) || gv_ir_called(pointer, GV_TAINTED)) {
    return LLVMGetOperand(pointer, 0);
  }
  LLVMValueRef base =
      LLVMIsAIntToPtrInst(pointer) ? pointer_in(LLVMGetOperand(pointer, 0), DEEPEST) : NULL;
  return base && LLVMTypeOf(base) == LLVMTypeOf(pointer) ? base : NULL;
}

static LLVMValueRef trace(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer, start_t start) {
  if (gv_llvm_object(pointer)) pointer = gv_llvm_object(pointer);
  LLVMValueRef origin = gv_table_get(known, pointer);
  if (origin) return origin;
  if (LLVMIsAPHINode(pointer)) return trace_phi(ir, known, pointer, start);
  if (LLVMIsASelectInst(pointer)) {
    LLVMValueRef if_true = trace(ir, known, LLVMGetOperand(pointer, 1), start);
    LLVMValueRef if_false = trace(ir, known, LLVMGetOperand(pointer, 2), start);
    gv_ir_before(ir, pointer);
    origin = LLVMBuildSelect(ir->b, LLVMGetOperand(pointer, 0), if_true, if_false, "origin");
  } else if (base_of(pointer)) {
    origin = trace(ir, known, base_of(pointer), start);
  } else if (LLVMIsAConstant(pointer) || gv_ir_called(pointer, GV_UNWRITTEN)) {
    origin = gv_ir_i64(ir, GV_ORIGIN_UNKNOWN);
  } else {
    gv_ir_after(ir, pointer);
    origin = start(ir, pointer);
  }
  gv_table_put(known, pointer, origin);
  return origin;
}

static LLVMValueRef ask_for_origin(gv_ir_t* ir, LLVMValueRef pointer) {
  return gv_check_ask(ir, (gv_check_t){GV_ON_POINTER}, NULL, pointer, NULL, GV_ORIGIN_BITS / 8);
}

static void number_origins(const gv_ir_t* ir, gv_map_t* known) {
  LLVMValueRef entry = LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME);
  int64_t origin = GV_FIRST_ORIGIN;
  for (unsigned i = 0; i < LLVMCountParams(entry); i++) {
    gv_table_put(known, LLVMGetParam(entry, i), gv_ir_i64(ir, origin++));
  }
  GV_EACH (variable, gv_origin_variables(ir->module)) {
    gv_table_put(known, variable, gv_ir_i64(ir, origin++));
  }
}

LLVMValueRef gv_origin_of(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer) {
  if (!known->count) number_origins(ir, known);
  return trace(ir, known, pointer, ask_for_origin);
}

uint64_t gv_extent_size(const gv_ir_t* ir, LLVMValueRef variable) {
  uint64_t size = LLVMABISizeOfType(ir->layout, LLVMGetAllocatedType(variable));
  return size > GV_LARGEST_EXTENT || gv_ir_has_flag(variable, GV_SHOWN_FLAG) ? 0 : size;
}

static LLVMValueRef find_extent(gv_ir_t* ir, LLVMValueRef pointer) {
  if (!LLVMIsAAllocaInst(pointer)) {
    return gv_check_ask(ir, (gv_check_t){GV_ON_LOCAL_POINTER}, NULL, pointer, NULL, 8);
  }
  uint64_t size = gv_extent_size(ir, pointer);
  if (!size) return gv_ir_i64(ir, 0);
  return gv_ir_apply(ir, LLVMOr, gv_check_operand(ir, pointer), (int64_t)(size << GV_EXTENT_SHIFT));
}

LLVMValueRef gv_extent_of(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer) {
  return trace(ir, known, pointer, find_extent);
}
