// Instructions that work on each part by itself: the same instruction on vectors, mostly.
#include "cpu/lanes/program.h"
#include "llvm/bridge.h"

static bool divides(LLVMOpcode opcode) {
  return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

// Processors divide vectors of floats only. A double's quotient of 32-bit integers truncates to the
// right one, and an inactive lane's divisor of zero does no harm.
static LLVMValueRef divide(gv_program_t* p, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
  gv_ir_t* ir = p->ir;
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  bool is_narrow = LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(a))) <= 16;
  LLVMTypeRef real = gv_wide_type(is_narrow ? ir->f32 : LLVMDoubleTypeInContext(ir->context));
  LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
  LLVMValueRef ratio = LLVMBuildFDiv(ir->b, LLVMBuildCast(ir->b, to_real, a, real, ""),
                                     LLVMBuildCast(ir->b, to_real, b, real, ""), "");
  LLVMValueRef quotient =
      LLVMBuildCast(ir->b, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, LLVMTypeOf(a), "");
  if (opcode == LLVMUDiv || opcode == LLVMSDiv) return quotient;
  return LLVMBuildSub(ir->b, a, LLVMBuildMul(ir->b, quotient, b, ""), "");
}

static bool needs_a_loop(LLVMValueRef instruction) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  if (callee) return !gv_llvm_is_elementwise(LLVMGetIntrinsicID(callee));
  LLVMOpcode opcode = gv_ir_opcode(instruction);
  if (!divides(opcode)) return opcode == LLVMFRem;
  return LLVMGetIntTypeWidth(gv_ir_scalar_type(LLVMTypeOf(instruction))) > 32;
}

// The result's type for one part of each operand. An intrinsic can give several.
static LLVMTypeRef result_type(gv_program_t* p, LLVMValueRef instruction, size_t part,
                               bool is_wide) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  gv_types_t types = gv_part_types(p, type);
  for (size_t i = 0; is_wide && i < types.count; i++) types.items[i] = gv_wide_type(types.items[i]);
  if (!LLVMIsACallInst(instruction) || !gv_ir_is(type, LLVMStructTypeKind)) {
    return types.count ? types.items[part] : type;
  }
  unsigned count = LLVMCountStructElementTypes(type);
  for (unsigned i = 0; i < count; i++) types.items[i] = types.items[i * types.count / count];
  return LLVMStructTypeInContext(p->ir->context, types.items, count, false);
}

static gv_parts_t repeat(gv_program_t* p, LLVMValueRef instruction, LLVMTypeRef type,
                         gv_values_t operands) {
  size_t count =
      gv_ir_is(type, LLVMStructTypeKind) ? LLVMCountStructElementTypes(type) : type != p->ir->none;
  return gv_unpack(p, gv_ir_repeat(p->ir, instruction, type, operands), count);
}

static gv_parts_t repeat_for_lane(gv_program_t* p, LLVMValueRef instruction, gv_values_t operands) {
  return repeat(p, instruction, result_type(p, instruction, 0, false), operands);
}

static bool stays_scalar(LLVMValueRef instruction, size_t operand) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  if (callee) return gv_llvm_stays_scalar(LLVMGetIntrinsicID(callee), operand);
  return LLVMIsAGetElementPtrInst(instruction) || (LLVMIsASelectInst(instruction) && operand == 0);
}

static gv_parts_t write_part(gv_program_t* p, LLVMValueRef instruction, size_t part,
                             gv_values_t operands) {
  if (gv_is_uniform(p, instruction)) {
    return repeat(p, instruction, result_type(p, instruction, part, false), operands);
  }
  if (needs_a_loop(instruction)) return gv_for_each_lane(p, instruction, operands, repeat_for_lane);
  for (size_t i = 0; i < operands.count; i++) {
    if (!stays_scalar(instruction, i)) operands.items[i] = gv_widen(p, operands.items[i]);
  }
  LLVMOpcode opcode = gv_ir_opcode(instruction);
  if (divides(opcode) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1))) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a division has two operands.
    return gv_unpack(p, divide(p, opcode, operands.items[0], operands.items[1]), 1);
  }
  return repeat(p, instruction, result_type(p, instruction, part, true), operands);
}

gv_parts_t gv_write_arithmetic(gv_program_t* p, LLVMValueRef instruction) {
  gv_values_t sources = gv_ir_operands(instruction);
  gv_parts_t* operands = gv_ir_allocate(sources.count, sizeof *operands);
  size_t count = 1;
  for (size_t i = 0; i < sources.count; i++) {
    operands[i] = gv_parts(p, sources.items[i]);
    if (operands[i].count != 1) count = operands[i].count;
  }
  gv_parts_t* results = gv_ir_allocate(count, sizeof *results);
  for (size_t part = 0; part < count; part++) {
    gv_values_t scalars = {0};
    for (size_t i = 0; i < sources.count; i++) {
      gv_values_add(&scalars, operands[i].items[operands[i].count == 1 ? 0 : part]);
    }
    results[part] = write_part(p, instruction, part, scalars);
  }
  gv_parts_t parts = {0};
  for (size_t member = 0; member < results[0].count; member++) {
    for (size_t part = 0; part < count; part++) gv_values_add(&parts, results[part].items[member]);
  }
  return parts;
}
