// check-arithmetic: tells the sanitizer of arithmetic that overflows or divides by zero.
//
//   add nsw a, b  ->  metal.check(site, sadd.sat(a, b) != a + b); add nsw a, b
//
// Clang marks signed arithmetic with `nsw`, so this must see its IR before that mark is dropped.
// The library has no source positions and wraps on purpose, so it is not checked.
#include <llvm-c/DebugInfo.h>
#include <math.h>

#include "llvm/bridge.h"
#include "sanitize/checks.h"

static const char* type_name(unsigned bits, bool is_signed) {
  static const char* const names[][2] = {
      {"uchar", "char"}, {"ushort", "short"}, {"uint", "int"}, {"ulong", "long"}};
  return names[__builtin_ctz(bits / 8)][is_signed];
}

// Of an integer or of a vector's elements. 0 for other types.
static unsigned bits_of(LLVMValueRef value) {
  LLVMTypeRef type = gv_ir_scalar_type(LLVMTypeOf(value));
  return gv_ir_is(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

static bool can_overflow(LLVMValueRef value) {
  return bits_of(value) == 32 || bits_of(value) == 64;
}

static LLVMValueRef any(gv_ir_t* ir, LLVMValueRef flags) {
  if (!gv_ir_is(LLVMTypeOf(flags), LLVMVectorTypeKind)) return flags;
  LLVMValueRef result = LLVMBuildExtractElement(ir->b, flags, gv_ir_i32(ir, 0), "");
  for (unsigned i = 1; i < LLVMGetVectorSize(LLVMTypeOf(flags)); i++) {
    LLVMValueRef flag = LLVMBuildExtractElement(ir->b, flags, gv_ir_i32(ir, i), "");
    result = LLVMBuildOr(ir->b, result, flag, "");
  }
  return result;
}

static void check_overflow(gv_ir_t* ir, LLVMValueRef overflows, unsigned bits, bool is_signed,
                           const char* operation) {
  gv_check_t check = {is_signed ? GV_ON_OVERFLOW : GV_ON_WRAP,
                      .subject = gv_ir_format("'%s' in %s", type_name(bits, is_signed), operation)};
  gv_check_insert(ir, check, any(ir, overflows), NULL, NULL);
}

static LLVMValueRef sum_overflows(gv_ir_t* ir, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b,
                                  bool is_signed) {
  const char* name =
      gv_ir_format("llvm.%c%s.sat", is_signed ? 's' : 'u', opcode == LLVMAdd ? "add" : "sub");
  LLVMValueRef saturated = gv_ir_intrinsic(ir, name, LLVMTypeOf(a), GV_VALUES(a, b));
  return LLVMBuildICmp(ir->b, LLVMIntNE, saturated, LLVMBuildBinOp(ir->b, opcode, a, b, ""), "");
}

// A product that wraps is wrong by at least 2^bits, which is far more than a float's rounding. This
// needs no integers of twice the width, which vector units lack.
static LLVMValueRef product_overflows(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b, bool is_signed) {
  LLVMTypeRef real = gv_ir_type_like(LLVMTypeOf(a), ir->f32);
  LLVMValueRef values[] = {a, b, LLVMBuildMul(ir->b, a, b, "")};
  for (size_t i = 0; i < 3; i++) {
    values[i] = LLVMBuildCast(ir->b, is_signed ? LLVMSIToFP : LLVMUIToFP, values[i], real, "");
  }
  LLVMValueRef error =
      LLVMBuildFSub(ir->b, LLVMBuildFMul(ir->b, values[0], values[1], ""), values[2], "");
  return LLVMBuildFCmp(ir->b, LLVMRealOGT, gv_ir_intrinsic(ir, "llvm.fabs", real, GV_VALUES(error)),
                       gv_ir_float(real, ldexp(0.5, (int)bits_of(a))), "");
}

static void check_sum_or_product(gv_ir_t* ir, LLVMValueRef operation, bool checks_wrap) {
  LLVMOpcode opcode = gv_ir_opcode(operation);
  LLVMValueRef a = LLVMGetOperand(operation, 0);
  LLVMValueRef b = LLVMGetOperand(operation, 1);
  bool is_signed = LLVMGetNSW(operation);
  bool subtracts_pointers = LLVMIsAPtrToIntInst(a) && LLVMIsAPtrToIntInst(b);
  if (!can_overflow(a) || (!is_signed && (!checks_wrap || subtracts_pointers))) return;
  // Clang writes a decrement as an addition of -1.
  if (opcode == LLVMAdd && b == LLVMConstAllOnes(LLVMTypeOf(b))) {
    opcode = LLVMSub;
    b = gv_ir_constant(LLVMTypeOf(b), 1);
  }
  if (opcode == LLVMMul) {
    check_overflow(ir, product_overflows(ir, a, b, is_signed), bits_of(a), is_signed,
                   "a multiplication");
    return;
  }
  check_overflow(ir, sum_overflows(ir, opcode, a, b, is_signed), bits_of(a), is_signed,
                 opcode == LLVMAdd ? "an addition"
                 : LLVMIsNull(a)   ? "a negation"
                                   : "a subtraction");
}

static void check_division(gv_ir_t* ir, LLVMValueRef division, bool is_signed) {
  LLVMValueRef a = LLVMGetOperand(division, 0);
  LLVMValueRef b = LLVMGetOperand(division, 1);
  gv_check_insert(ir, (gv_check_t){GV_ON_DIVISION_BY_ZERO},
                  any(ir, gv_ir_compare(ir, LLVMIntEQ, b, 0)), NULL, NULL);
  if (!is_signed || !can_overflow(a)) return;
  LLVMValueRef negates = gv_ir_compare(ir, LLVMIntEQ, b, -1);
  if (LLVMIsNull(negates)) return;
  LLVMValueRef is_least = gv_ir_compare(ir, LLVMIntEQ, a, bits_of(a) == 32 ? INT32_MIN : INT64_MIN);
  check_overflow(ir, LLVMBuildAnd(ir->b, is_least, negates, ""), bits_of(a), true, "a division");
}

// Only Clang knows which conversions are implicit, so it finds those that lose bits. Its handler's
// data has the target's type third, and a type has the logarithm of its width above a bit for its
// sign.
static void replace_conversion_handler(gv_ir_t* ir, LLVMValueRef call) {
  if (LLVMInstructionGetDebugLoc(call)) {
    LLVMValueRef data = LLVMGetInitializer(gv_llvm_object(LLVMGetOperand(call, 0)));
    LLVMValueRef type = LLVMGetInitializer(gv_llvm_object(LLVMGetAggregateElement(data, 2)));
    uint64_t shape = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(type, 1));
    const char* subject =
        gv_ir_format("'%s' in an implicit conversion", type_name(1u << (shape >> 1), shape & 1));
    gv_ir_before(ir, call);
    gv_check_insert(ir, (gv_check_t){GV_ON_WRAP, .subject = subject}, NULL, NULL, NULL);
  }
  gv_ir_replace(call, NULL);
}

// Users of Apple GPUs report 0 at 44 and NaN at 50, as a quotient of exponentials would give.
static void check_fast_tanh(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef is_large =
      LLVMBuildFCmp(ir->b, LLVMRealOGT, LLVMGetOperand(call, 0), gv_ir_float(ir->f32, 43), "");
  gv_check_insert(ir, (gv_check_t){GV_ON_LARGE_TANH}, is_large, NULL, NULL);
}

// A fast sine scales its angle in a float. From here on, that alone can exceed the error of 2^-13
// that Metal promises within one turn.
static void check_fast_angle(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef size = gv_ir_intrinsic(ir, "llvm.fabs", ir->f32, GV_VALUES(LLVMGetOperand(call, 0)));
  gv_check_insert(ir, (gv_check_t){GV_ON_LARGE_ANGLE},
                  LLVMBuildFCmp(ir->b, LLVMRealOGT, size, gv_ir_float(ir->f32, 2048), ""), NULL,
                  NULL);
}

void gv_sanitize_arithmetic(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    gv_ir_before(ir, instruction);
    if (gv_ir_called(instruction, "metal.fast.tanh")) check_fast_tanh(ir, instruction);
    if (gv_ir_called(instruction, "metal.fast.sin") ||
        gv_ir_called(instruction, "metal.fast.cos")) {
      check_fast_angle(ir, instruction);
    }
    if (!LLVMInstructionGetDebugLoc(instruction)) continue;
    switch (gv_ir_opcode(instruction)) {
      case LLVMAdd:
      case LLVMSub:
      case LLVMMul: check_sum_or_product(ir, instruction, kernel->options.checks_wrap); break;
      case LLVMSDiv:
      case LLVMSRem: check_division(ir, instruction, true); break;
      case LLVMUDiv:
      case LLVMURem: check_division(ir, instruction, false); break;
      default: break;
    }
  }
  GV_EACH (call, gv_ir_calls(kernel->module, "__ubsan_handle_implicit_conversion")) {
    replace_conversion_handler(ir, call);
  }
}
