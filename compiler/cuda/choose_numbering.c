// choose-numbering: decides whether a kernel's lanes keep the hardware's numbers.
//
// A tensor core spreads a matrix over the lanes in another order than Apple's GPUs do. If the lanes
// are numbered to match, both layouts hold without moving any data, but neighbours' 16-byte
// accesses are served together less often. So they are renumbered only where the kernel can see the
// layout: where a matrix is anything but passed between matrix functions, converted or filled with
// one constant.
#include "cuda/machine.h"

static bool makes_matrix(LLVMValueRef value) {
  return gv_ir_called(value, "metal.matrix.load") || gv_ir_called(value, "metal.matrix.multiply");
}

static bool keeps_layout(LLVMValueRef value) {
  switch (gv_ir_opcode(value)) {
    case LLVMPHI:
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMFPExt:
    case LLVMFPTrunc: return true;
    default: return gv_ir_called(value, "metal.matrix.multiply");
  }
}

static bool is_filled(LLVMValueRef constant) {
  if (LLVMIsNull(constant) || LLVMIsUndef(constant)) return true;
  return gv_ir_is(LLVMTypeOf(constant), LLVMVectorTypeKind) &&
         LLVMGetAggregateElement(constant, 0) == LLVMGetAggregateElement(constant, 1);
}

static bool sees_layout(gv_values_t operations) {
  gv_values_t due = {0};
  GV_EACH (call, operations)
    gv_values_add(&due, makes_matrix(call) ? call : LLVMGetOperand(call, 0));
  for (gv_map_t seen = {0}; due.count;) {
    LLVMValueRef matrix = due.items[--due.count];
    if (!gv_table_mark(&seen, matrix) || (LLVMIsAConstant(matrix) && is_filled(matrix))) continue;
    if (!makes_matrix(matrix) && !keeps_layout(matrix)) return true;
    GV_EACH (operand, keeps_layout(matrix) ? gv_ir_operands(matrix) : GV_NO_VALUES) {
      gv_values_add(&due, operand);
    }
    GV_EACH (user, gv_ir_users(matrix)) {
      if (gv_ir_called(user, "metal.matrix.store")) continue;
      if (!keeps_layout(user)) return true;
      gv_values_add(&due, user);
    }
  }
  return false;
}

void gv_cuda_choose_numbering(gv_ir_kernel_t* kernel) {
  gv_cuda_build_t* build = gv_cuda_build(kernel);
  gv_values_t operations = gv_ir_calls(kernel->module, "metal.matrix.");
  bool has_warpgroups = build->description.scratch_size > 0;
  build->has_matrices = has_warpgroups || operations.count > 0;
  build->renumbers_lanes = has_warpgroups || sees_layout(operations);
}
