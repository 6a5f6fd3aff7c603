// define-arithmetic: gives a result to what C++ leaves undefined, before LLVM can assume it away.
//
//   fptosi x   ->  llvm.fptosi.sat(x)          NaN gives 0
//   shl a, n   ->  shl a, (n & (bits - 1))
//   a / b      ->  b == 0 ? -1 : a / b         INT_MIN / -1 wraps
//   a % b      ->  b == 0 ? a : a % b
//   clz(0), ctz(0) and abs(INT_MIN) are defined
//
// Metal specifies the first two. It leaves a division by zero unspecified, but never traps.
#include "ir/build.h"
#include "passes/passes.h"

static void saturate(gv_ir_t* ir, LLVMValueRef cast, const char* intrinsic) {
  gv_ir_replace(cast, gv_ir_intrinsic(ir, intrinsic, LLVMTypeOf(cast), gv_ir_operands(cast)));
}

static unsigned width_of(LLVMValueRef value) {
  return LLVMGetIntTypeWidth(gv_ir_scalar_type(LLVMTypeOf(value)));
}

static void wrap_count(gv_ir_t* ir, LLVMValueRef shift) {
  LLVMSetOperand(shift, 1, gv_ir_apply(ir, LLVMURem, LLVMGetOperand(shift, 1), width_of(shift)));
}

static void guard_division(gv_ir_t* ir, LLVMValueRef division, bool is_signed, bool is_remainder) {
  LLVMTypeRef type = LLVMTypeOf(division);
  LLVMValueRef a = LLVMGetOperand(division, 0);
  LLVMValueRef b = LLVMGetOperand(division, 1);
  if (!LLVMIsAConstant(b) || LLVMIsUndef(b)) b = LLVMBuildFreeze(ir->b, b, "");
  LLVMValueRef is_zero = gv_ir_compare(ir, LLVMIntEQ, b, 0);
  LLVMValueRef is_unsafe = is_zero;
  if (is_signed) {
    is_unsafe = gv_ir_compare(ir, LLVMIntULE, gv_ir_apply(ir, LLVMAdd, b, 1), 1);
  }
  if (LLVMIsNull(is_unsafe)) return;

  LLVMValueRef divisor = LLVMBuildSelect(ir->b, is_unsafe, gv_ir_constant(type, 1), b, "");
  LLVMValueRef result = LLVMBuildBinOp(ir->b, gv_ir_opcode(division), a, divisor, "");
  if (is_signed && !is_remainder) {
    result = LLVMBuildSelect(ir->b, is_unsafe, LLVMBuildNeg(ir->b, a, ""), result, "");
  }
  LLVMValueRef by_zero = is_remainder ? a : gv_ir_constant(type, -1);
  gv_ir_replace(division, LLVMBuildSelect(ir->b, is_zero, by_zero, result, ""));
}

static void define_edge_case(gv_ir_t* ir, LLVMValueRef call) {
  if (gv_ir_called(call, "llvm.ctlz.") || gv_ir_called(call, "llvm.cttz.") ||
      gv_ir_called(call, "llvm.abs.")) {
    LLVMSetOperand(call, 1, LLVMConstNull(ir->i1));
  }
}

void gv_pass_define_arithmetic(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    gv_ir_before(ir, instruction);
    switch (gv_ir_opcode(instruction)) {
      case LLVMFPToSI: saturate(ir, instruction, "llvm.fptosi.sat"); break;
      case LLVMFPToUI: saturate(ir, instruction, "llvm.fptoui.sat"); break;
      case LLVMShl:
      case LLVMLShr:
      case LLVMAShr: wrap_count(ir, instruction); break;
      case LLVMSDiv: guard_division(ir, instruction, true, false); break;
      case LLVMUDiv: guard_division(ir, instruction, false, false); break;
      case LLVMSRem: guard_division(ir, instruction, true, true); break;
      case LLVMURem: guard_division(ir, instruction, false, true); break;
      case LLVMCall: define_edge_case(ir, instruction); break;
      default: break;
    }
  }
}
