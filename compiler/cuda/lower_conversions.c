// lower-conversions: picks the fast instructions for conversions between floats and integers.
//
//   llvm.fptosi.sat.i32(x)   ->  cvt.rzi.s32.f32 x        which saturates, where LLVM would test
//   sitofp i8 a to float     ->  cvt.f32.s32 (sext a)     from sm_86 on, four times as fast
//
// Both conversions of the second kind are exact.
#include "cuda/machine.h"

enum { FIRST_WITH_FAST_WORDS = 86 };

static LLVMValueRef limit(gv_ir_t* ir, const char* intrinsic, LLVMValueRef word, int64_t bound) {
  return gv_ir_intrinsic(ir, intrinsic, ir->i32, GV_VALUES(word, gv_ir_i32(ir, bound)));
}

// The instructions turn NaN into 0, except in 64 bits.
static LLVMValueRef saturate(gv_ir_t* ir, LLVMValueRef x, LLVMTypeRef type, bool is_signed) {
  unsigned bits = LLVMGetIntTypeWidth(type);
  x = LLVMBuildFPCast(ir->b, x, ir->f32, "");
  if (bits == 64) {
    const char* name = is_signed ? "llvm.nvvm.f2ll.rz.ftz" : "llvm.nvvm.f2ull.rz.ftz";
    return LLVMBuildSelect(ir->b, LLVMBuildFCmp(ir->b, LLVMRealUNO, x, x, ""), LLVMConstNull(type),
                           gv_ir_call(ir, name, type, GV_VALUES(x)), "");
  }
  const char* name = is_signed ? "llvm.nvvm.f2i.rz.ftz" : "llvm.nvvm.f2ui.rz.ftz";
  LLVMValueRef word = gv_ir_call(ir, name, ir->i32, GV_VALUES(x));
  if (bits == 32) return word;
  int64_t greatest = (INT64_C(1) << (bits - is_signed)) - 1;
  word = limit(ir, is_signed ? "llvm.smin" : "llvm.umin", word, greatest);
  if (is_signed) word = limit(ir, "llvm.smax", word, -greatest - 1);
  return LLVMBuildTrunc(ir->b, word, type, "");
}

static bool is_narrow_conversion(const gv_ir_t* ir, LLVMValueRef value) {
  if (!LLVMIsASIToFPInst(value) && !LLVMIsAUIToFPInst(value)) return false;
  LLVMTypeRef source = LLVMTypeOf(LLVMGetOperand(value, 0));
  return LLVMTypeOf(value) == ir->f32 && (source == ir->i8 || source == ir->i16);
}

// As inline PTX, because LLVM would narrow it again.
static LLVMValueRef convert_as_word(gv_ir_t* ir, LLVMValueRef cast) {
  LLVMValueRef word = LLVMBuildIntCast2(ir->b, LLVMGetOperand(cast, 0), ir->i32,
                                        LLVMIsASIToFPInst(cast) != NULL, "");
  return gv_cuda_ptx(ir, "cvt.rn.f32.s32 $0, $1;", "=f,r", GV_CUDA_PURE, ir->f32, GV_VALUES(word));
}

void gv_cuda_lower_conversions(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  bool prefers_words = gv_cuda_build(kernel)->capability >= FIRST_WITH_FAST_WORDS;
  GV_EACH (each, gv_ir_all_instructions(kernel->module)) {
    if (gv_ir_is(LLVMTypeOf(each), LLVMVectorTypeKind)) continue;
    bool is_signed = gv_ir_called(each, "llvm.fptosi.sat");
    gv_ir_before(ir, each);
    if (is_signed || gv_ir_called(each, "llvm.fptoui.sat")) {
      gv_ir_replace(each, saturate(ir, LLVMGetOperand(each, 0), LLVMTypeOf(each), is_signed));
    } else if (prefers_words && is_narrow_conversion(ir, each)) {
      gv_ir_replace(each, convert_as_word(ir, each));
    }
  }
}
