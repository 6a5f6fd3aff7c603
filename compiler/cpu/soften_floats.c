// soften-floats: does the arithmetic of bfloat, and of half where the processor lacks it, in float.
//
//   fadd bfloat a, b  ->  narrow(fadd float widen(a), widen(b))
//
// The conversions are integer operations, which become vector instructions where LLVM's own would
// be a call for each lane. None passes through a subnormal float, which would be flushed.
#include "cpu/passes.h"
#include "llvm/bridge.h"

enum {
  FLOAT_INFINITY = 0x7f800000,
  HALF_INFINITY = 0x7c00,
  EXTRA_BITS = 13,                // Of a float's fraction over a half's.
  EXTRA_BIAS = (127 - 15) << 23,  // Of its exponent.
  LEAST_NORMAL_HALF = 113 << 23,  // As a float.
  HALF_OVERFLOW = (127 + 16) << 23,
};

typedef struct softener_t {
  gv_ir_t* ir;
  bool has_half;
} softener_t;

static bool is_bfloat(LLVMTypeRef type) {
  return gv_ir_is(gv_ir_scalar_type(type), LLVMBFloatTypeKind);
}

static bool is_soft(const softener_t* s, LLVMTypeRef type) {
  return is_bfloat(type) || (!s->has_half && gv_ir_is(gv_ir_scalar_type(type), LLVMHalfTypeKind));
}

static LLVMValueRef cast(gv_ir_t* ir, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef scalar) {
  return LLVMBuildCast(ir->b, opcode, value, gv_ir_type_like(LLVMTypeOf(value), scalar), "");
}

static LLVMValueRef if_below(gv_ir_t* ir, LLVMValueRef value, int64_t limit, LLVMValueRef below,
                             LLVMValueRef otherwise) {
  return LLVMBuildSelect(ir->b, gv_ir_compare(ir, LLVMIntULT, value, limit), below, otherwise, "");
}

static LLVMValueRef widen_half(gv_ir_t* ir, LLVMValueRef bits) {
  LLVMValueRef size = gv_ir_apply(ir, LLVMAnd, bits, 0x7fff);
  LLVMValueRef moved = gv_ir_apply(ir, LLVMShl, size, EXTRA_BITS);
  LLVMValueRef steps = cast(ir, LLVMSIToFP, size, ir->f32);
  LLVMValueRef tiny = LLVMBuildFMul(ir->b, steps, gv_ir_float(LLVMTypeOf(steps), 0x1p-24), "");
  LLVMValueRef result =
      if_below(ir, size, HALF_INFINITY, gv_ir_apply(ir, LLVMAdd, moved, EXTRA_BIAS),
               gv_ir_apply(ir, LLVMOr, moved, FLOAT_INFINITY));
  result = if_below(ir, size, 0x400, cast(ir, LLVMBitCast, tiny, ir->i32), result);
  return LLVMBuildOr(ir->b, result,
                     gv_ir_apply(ir, LLVMShl, gv_ir_apply(ir, LLVMAnd, bits, 0x8000), 16), "");
}

static LLVMValueRef widen(gv_ir_t* ir, LLVMValueRef value) {
  LLVMValueRef bits = cast(ir, LLVMZExt, cast(ir, LLVMBitCast, value, ir->i16), ir->i32);
  bits = is_bfloat(LLVMTypeOf(value)) ? gv_ir_apply(ir, LLVMShl, bits, 16) : widen_half(ir, bits);
  return cast(ir, LLVMBitCast, bits, ir->f32);
}

// Drops `count` bits, to the nearest and ties to even.
static LLVMValueRef round_off(gv_ir_t* ir, LLVMValueRef bits, int count) {
  LLVMValueRef is_odd = gv_ir_apply(ir, LLVMAnd, gv_ir_apply(ir, LLVMLShr, bits, count), 1);
  LLVMValueRef raised = gv_ir_apply(ir, LLVMAdd, bits, (1 << (count - 1)) - 1);
  return gv_ir_apply(ir, LLVMLShr, LLVMBuildAdd(ir->b, raised, is_odd, ""), count);
}

// Adding 0.5 leaves a subnormal half's bits, rounded, at the bottom of the sum.
static LLVMValueRef narrow_to_half(gv_ir_t* ir, LLVMValueRef size) {
  LLVMTypeRef type = LLVMTypeOf(size);
  LLVMValueRef real = cast(ir, LLVMBitCast, size, ir->f32);
  LLVMValueRef sum = LLVMBuildFAdd(ir->b, real, gv_ir_float(LLVMTypeOf(real), 0.5), "");
  LLVMValueRef tiny = gv_ir_apply(ir, LLVMAnd, cast(ir, LLVMBitCast, sum, ir->i32), 0xffff);
  LLVMValueRef normal = round_off(ir, gv_ir_apply(ir, LLVMSub, size, EXTRA_BIAS), EXTRA_BITS);
  return if_below(ir, size, LEAST_NORMAL_HALF, tiny,
                  if_below(ir, size, HALF_OVERFLOW, normal, gv_ir_constant(type, HALF_INFINITY)));
}

static LLVMValueRef narrow(gv_ir_t* ir, LLVMValueRef value, LLVMTypeRef type) {
  LLVMValueRef bits = cast(ir, LLVMBitCast, value, ir->i32);
  LLVMValueRef size = gv_ir_apply(ir, LLVMAnd, bits, INT32_MAX);
  LLVMValueRef number = is_bfloat(type) ? round_off(ir, size, 16) : narrow_to_half(ir, size);
  LLVMValueRef nan = gv_ir_constant(LLVMTypeOf(bits), is_bfloat(type) ? 0x7fc0 : 0x7e00);
  LLVMValueRef sign = gv_ir_apply(ir, LLVMAnd, gv_ir_apply(ir, LLVMLShr, bits, 16), 0x8000);
  bits = LLVMBuildOr(ir->b, if_below(ir, size, FLOAT_INFINITY + 1, number, nan), sign, "");
  return LLVMBuildBitCast(ir->b, cast(ir, LLVMTrunc, bits, ir->i16), type, "");
}

static bool computes(LLVMValueRef instruction) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  if (callee) return LLVMGetIntrinsicID(callee) != 0;
  return LLVMIsABinaryOperator(instruction) || LLVMIsAFCmpInst(instruction) ||
         gv_ir_opcode(instruction) == LLVMFNeg ||
         (LLVMIsACastInst(instruction) && !LLVMIsABitCastInst(instruction));
}

static void soften(const softener_t* s, LLVMValueRef instruction) {
  gv_ir_t* ir = s->ir;
  LLVMTypeRef type = LLVMTypeOf(instruction);
  bool gives_soft = is_soft(s, type), takes_soft = false;
  gv_values_t operands = gv_ir_operands(instruction);
  gv_ir_before(ir, instruction);
  for (size_t i = 0; i < operands.count; i++) {
    if (!is_soft(s, LLVMTypeOf(operands.items[i]))) continue;
    operands.items[i] = widen(ir, operands.items[i]);
    takes_soft = true;
  }
  if (!gives_soft && !takes_soft) return;
  LLVMTypeRef wide = gives_soft ? gv_ir_type_like(type, ir->f32) : type;
  LLVMValueRef result = LLVMIsAFPExtInst(instruction) || LLVMIsAFPTruncInst(instruction)
                            ? LLVMBuildFPCast(ir->b, operands.items[0], wide, "")
                            : gv_ir_repeat(ir, instruction, wide, operands);
  gv_ir_replace(instruction, gives_soft ? narrow(ir, result, type) : result);
}

// A loop that then has only integers and floats can go to `serialize-loops`.
static void move_as_bits(gv_ir_t* ir, LLVMValueRef access) {
  LLVMTypeRef type = gv_ir_accessed_type(access);
  gv_ir_before(ir, access);
  if (LLVMIsAStoreInst(access))
    return LLVMSetOperand(access, 0, cast(ir, LLVMBitCast, LLVMGetOperand(access, 0), ir->i16));
  LLVMValueRef bits = gv_llvm_load_as(ir->b, access, gv_ir_type_like(type, ir->i16));
  gv_ir_replace(access, LLVMBuildBitCast(ir->b, bits, type, ""));
}

void gv_cpu_soften_floats(gv_ir_kernel_t* kernel) {
  softener_t softener = {gv_ir_open(kernel->module), gv_cpu_has_half(kernel)};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    if (computes(instruction)) {
      soften(&softener, instruction);
    } else if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
               is_soft(&softener, gv_ir_accessed_type(instruction))) {
      move_as_bits(softener.ir, instruction);
    }
  }
}
