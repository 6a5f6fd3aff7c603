// expand-intrinsics: writes out the intrinsics that would not become vector instructions.
//
//   llvm.fptosi.sat(x)           ->  x != x ? 0 : x >= 2^31 ? INT_MAX : fptosi(max(x, -2^31))
//   llvm.vector.reduce.add(v)    ->  v[0] + v[1] + ...
#include <math.h>
#include <string.h>

#include "cpu/passes.h"

static LLVMValueRef saturate(gv_ir_t* ir, LLVMValueRef call, bool is_signed) {
  LLVMBuilderRef b = ir->b;
  LLVMTypeRef type = LLVMTypeOf(call), real = gv_ir_type_like(type, ir->f32);
  int bits = (int)LLVMGetIntTypeWidth(gv_ir_scalar_type(type)) - is_signed;
  LLVMValueRef x = LLVMBuildFPCast(b, LLVMGetOperand(call, 0), real, "");
  LLVMValueRef least = gv_ir_float(real, is_signed ? -ldexp(1, bits) : 0);
  LLVMValueRef raised =
      LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOGT, x, least, ""), x, least, "");
  LLVMValueRef result = LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
  LLVMValueRef is_over = LLVMBuildFCmp(b, LLVMRealOGE, x, gv_ir_float(real, ldexp(1, bits)), "");
  LLVMValueRef greatest = gv_ir_constant(type, (int64_t)(UINT64_MAX >> (64 - bits)));
  result = LLVMBuildSelect(b, is_over, greatest, result, "");
  if (!is_signed) return result;
  return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealUNO, x, x, ""), LLVMConstNull(type), result,
                         "");
}

static LLVMValueRef combine(gv_ir_t* ir, const char* name, LLVMValueRef a, LLVMValueRef b) {
  static const struct {
    const char* name;
    LLVMOpcode opcode;
    const char* intrinsic;
  } steps[] = {
      {"add.", LLVMAdd},
      {"mul.", LLVMMul},
      {"and.", LLVMAnd},
      {"or.", LLVMOr},
      {"xor.", LLVMXor},
      {"fadd.", LLVMFAdd},
      {"fmul.", LLVMFMul},
      {"smin.", LLVMCall, "llvm.smin"},
      {"smax.", LLVMCall, "llvm.smax"},
      {"umin.", LLVMCall, "llvm.umin"},
      {"umax.", LLVMCall, "llvm.umax"},
      {"fmin.", LLVMCall, "llvm.minnum"},
      {"fmax.", LLVMCall, "llvm.maxnum"},
      {"fminimum.", LLVMCall, "llvm.minimum"},
      {"", LLVMCall, "llvm.maximum"},
  };
  size_t i = 0;
  while (strncmp(name, steps[i].name, strlen(steps[i].name)) != 0) i++;
  if (!steps[i].intrinsic) return LLVMBuildBinOp(ir->b, steps[i].opcode, a, b, "");
  return gv_ir_intrinsic(ir, steps[i].intrinsic, LLVMTypeOf(a), GV_VALUES(a, b));
}

static LLVMValueRef reduce(gv_ir_t* ir, LLVMValueRef call, const char* name) {
  gv_values_t operands = gv_ir_operands(call);
  LLVMValueRef vector = operands.items[operands.count - 1];
  LLVMValueRef result = operands.count == 2 ? operands.items[0] : NULL;
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
    LLVMValueRef element = LLVMBuildExtractElement(ir->b, vector, gv_ir_i32(ir, i), "");
    result = result ? combine(ir, name, result, element) : element;
  }
  return result;
}

void gv_cpu_expand_intrinsics(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(kernel->module, "llvm.")) {
    const char* reduction = gv_ir_called(call, "llvm.vector.reduce.");
    gv_ir_before(ir, call);
    if (reduction) {
      gv_ir_replace(call, reduce(ir, call, reduction));
    } else if (gv_ir_called(call, "llvm.fptosi.sat") || gv_ir_called(call, "llvm.fptoui.sat")) {
      gv_ir_replace(call, saturate(ir, call, gv_ir_called(call, "llvm.fptosi")));
    } else if (gv_ir_called(call, "llvm.assume")) {
      gv_ir_replace(call, NULL);
    }
  }
}
