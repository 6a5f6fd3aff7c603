// fuse-narrow: rounds a product and a sum of `half` or `bfloat` once, where the source allows it.
//
//   llvm.fmuladd(a, b, c)                    ->  narrow(widen(a) * widen(b) + widen(c))
//   fadd contract (fmul contract a, b), c    ->  the same
//
// GPUs fuse these, and kernels' tests count on that. The product is exact in a float.
#include "cpu/passes.h"

static bool is_narrow(LLVMValueRef value) {
  LLVMTypeRef type = gv_ir_scalar_type(LLVMTypeOf(value));
  return gv_ir_is(type, LLVMHalfTypeKind) || gv_ir_is(type, LLVMBFloatTypeKind);
}

static bool may_fuse(LLVMValueRef value, LLVMOpcode opcode) {
  return gv_ir_opcode(value) == opcode && (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
}

static LLVMValueRef widen(gv_ir_t* ir, LLVMValueRef value) {
  return LLVMBuildFPExt(ir->b, value, gv_ir_type_like(LLVMTypeOf(value), ir->f32), "");
}

static LLVMValueRef wide_product(gv_ir_t* ir, LLVMValueRef product) {
  LLVMValueRef a = widen(ir, LLVMGetOperand(product, 0));
  return LLVMBuildFMul(ir->b, a, widen(ir, LLVMGetOperand(product, 1)), "");
}

// NULL if `sum` has no product to fuse.
static LLVMValueRef wide_sum(gv_ir_t* ir, LLVMValueRef sum) {
  if (gv_ir_called(sum, "llvm.fmuladd")) {
    LLVMValueRef product = wide_product(ir, sum);
    return LLVMBuildFAdd(ir->b, product, widen(ir, LLVMGetOperand(sum, 2)), "");
  }
  if (!may_fuse(sum, LLVMFAdd) && !may_fuse(sum, LLVMFSub)) return NULL;
  for (unsigned i = 0; i < 2; i++) {
    if (!may_fuse(LLVMGetOperand(sum, i), LLVMFMul)) continue;
    LLVMValueRef terms[2];
    terms[i] = wide_product(ir, LLVMGetOperand(sum, i));
    terms[1 - i] = widen(ir, LLVMGetOperand(sum, 1 - i));
    return LLVMBuildBinOp(ir->b, gv_ir_opcode(sum), terms[0], terms[1], "");
  }
  return NULL;
}

void gv_cpu_fuse_narrow(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (sum, gv_ir_all_instructions(kernel->module)) {
    if (!is_narrow(sum)) continue;
    gv_ir_before(ir, sum);
    LLVMValueRef wide = wide_sum(ir, sum);
    if (wide) gv_ir_replace(sum, LLVMBuildFPTrunc(ir->b, wide, LLVMTypeOf(sum), ""));
  }
}
