// choose-arithmetic: uses the hardware's approximations where fast math allows them.
//
//   metal.fast.exp2(x)   ->  ex2.approx.ftz x
//   fdiv arcp a, b       ->  fdiv arcp afn a, b     which becomes div.approx
//
// The instructions keep the bounds of the specification's table for fast math. `log2` is not here
// because `lg2.approx` is off by up to 2.5 units, and the table allows 2.
#include "base/memory.h"
#include "cuda/machine.h"

static const struct {
  const char* operation;
  const char* intrinsic;
} replacements[] = {
    {"metal.fast.exp2", "llvm.nvvm.ex2.approx.ftz.f32"},
    {"metal.fast.rough_log2", "llvm.nvvm.lg2.approx.ftz.f"},
    {"metal.fast.sin", "llvm.nvvm.sin.approx.ftz.f"},
    {"metal.fast.cos", "llvm.nvvm.cos.approx.ftz.f"},
    {"metal.fast.sqrt", "llvm.nvvm.sqrt.approx.ftz.f"},
    {"metal.fast.rsqrt", "llvm.nvvm.rsqrt.approx.ftz.f"},
    {"metal.fast.reciprocal", "llvm.nvvm.rcp.approx.ftz.f"},
    {"metal.fma.f16", "llvm.fma.f16"},
};

static LLVMValueRef multiply_add(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
  return gv_ir_intrinsic(ir, "llvm.fma", ir->f32, GV_VALUES(a, b, c));
}

// tanh.approx has only 11 bits. Near zero, where the exponential cancels, the series takes over.
static LLVMValueRef fast_tanh(gv_ir_t* ir, LLVMValueRef x) {
  LLVMBuilderRef b = ir->b;
  LLVMValueRef one = gv_ir_float(ir->f32, 1), square = LLVMBuildFMul(b, x, x, "");
  LLVMValueRef exponent = LLVMBuildFMul(b, x, gv_ir_float(ir->f32, 2.88539008), "");
  LLVMValueRef power = gv_ir_call(ir, "llvm.nvvm.ex2.approx.ftz.f32", ir->f32, GV_VALUES(exponent));
  LLVMValueRef inverse = gv_ir_call(ir, "llvm.nvvm.rcp.approx.ftz.f", ir->f32,
                                    GV_VALUES(LLVMBuildFAdd(b, power, one, "")));
  LLVMValueRef far = multiply_add(ir, inverse, gv_ir_float(ir->f32, -2), one);
  LLVMValueRef series =
      multiply_add(ir, square, gv_ir_float(ir->f32, 2.0 / 15), gv_ir_float(ir->f32, -1.0 / 3));
  LLVMValueRef near = LLVMBuildFMul(b, x, multiply_add(ir, square, series, one), "");
  LLVMValueRef is_near = LLVMBuildFCmp(b, LLVMRealOLT, square, gv_ir_float(ir->f32, 0.015), "");
  return LLVMBuildSelect(b, is_near, near, far, "");
}

static LLVMValueRef replacement_for(gv_ir_t* ir, LLVMValueRef call) {
  gv_ir_before(ir, call);
  for (size_t i = 0; i < GV_COUNT(replacements); i++) {
    if (!gv_ir_called(call, replacements[i].operation)) continue;
    return gv_ir_call(ir, replacements[i].intrinsic, LLVMTypeOf(call), gv_ir_operands(call));
  }
  return gv_ir_called(call, "metal.fast.tanh") ? fast_tanh(ir, LLVMGetOperand(call, 0)) : NULL;
}

void gv_cuda_choose_arithmetic(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    if (gv_ir_opcode(instruction) == LLVMFDiv) {
      LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
      if (flags & LLVMFastMathAllowReciprocal) flags |= LLVMFastMathApproxFunc;
      LLVMSetFastMathFlags(instruction, flags);
    } else if (gv_ir_called(instruction, "metal.f")) {
      LLVMValueRef value = replacement_for(ir, instruction);
      if (value) gv_ir_replace(instruction, value);
    }
  }
}
