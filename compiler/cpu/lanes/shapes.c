// How an instruction's result differs between lanes, given how its operands do.
//
// A linear shape is a guess that is right unless something wraps round or crosses a boundary:
// (base + lane) / 16 is base / 16 + lane / 16 if base is a multiple of 16. linear.c checks each
// guess when the kernel runs, so a bad one costs only time.
#include <string.h>

#include "base/memory.h"
#include "cpu/lanes/plan.h"
#include "cpu/passes.h"
#include "llvm/bridge.h"

static const gv_shape_t uniform = {GV_UNIFORM};
static const gv_shape_t varying = {GV_VARYING};

void gv_offset_bounds(const int64_t* offsets, unsigned count, int64_t* out_least,
                      int64_t* out_greatest) {
  *out_least = *out_greatest = offsets[0];
  for (unsigned i = 1; i < count; i++) {
    *out_least = GV_MIN(*out_least, offsets[i]);
    *out_greatest = GV_MAX(*out_greatest, offsets[i]);
  }
}

// 0 for a type that cannot be linear.
static unsigned width_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (gv_ir_is(type, LLVMPointerTypeKind)) return 64;
  bool fits = gv_ir_is(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) <= 64;
  return fits ? LLVMGetIntTypeWidth(type) : 0;
}

static gv_shape_t linear(gv_lane_rule_t rule, const uint64_t* offsets, unsigned width) {
  int64_t* kept = gv_ir_allocate(GV_LANES, sizeof *kept);
  for (int i = 0; i < GV_LANES; i++)
    kept[i] = (int64_t)(offsets[i] << (64 - width)) >> (64 - width);
  return (gv_shape_t){GV_LINEAR, rule, false, kept};
}

static gv_shape_t counting(gv_lane_rule_t rule, unsigned period) {
  uint64_t offsets[GV_LANES];
  for (unsigned i = 0; i < GV_LANES; i++) offsets[i] = i % period;
  gv_shape_t shape = linear(rule, offsets, 32);
  shape.is_split = rule == GV_RULE_POSITION;
  return shape;
}

gv_division_t gv_as_division(LLVMValueRef instruction) {
  if (!LLVMIsABinaryOperator(instruction)) return (gv_division_t){0};
  LLVMValueRef right = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
  int64_t number = right ? LLVMConstIntGetSExtValue(right) : 0;
  if (right && number <= 0) return (gv_division_t){0};
  uint64_t power = right && number < 62 ? UINT64_C(1) << number : 0;
  switch (gv_ir_opcode(instruction)) {
    case LLVMUDiv: return (gv_division_t){true, false, false, number};
    case LLVMSDiv: return (gv_division_t){true, true, false, number};
    case LLVMURem: return (gv_division_t){true, false, true, number};
    case LLVMSRem: return (gv_division_t){true, true, true, number};
    case LLVMLShr: return (gv_division_t){power != 0, false, false, power};
    case LLVMAShr: return (gv_division_t){power != 0, true, false, power};
    case LLVMAnd: {
      uint64_t above = (uint64_t)number + 1;
      return (gv_division_t){right && !(number & above), false, true, above};
    }
    default: return (gv_division_t){0};
  }
}

// Lets LLVM work out an instruction whose operands depend on the lane alone.
static gv_shape_t fold(const gv_lane_plan_t* plan, LLVMValueRef instruction, gv_values_t operands) {
  uint64_t offsets[GV_LANES];
  for (int lane = 0; lane < GV_LANES; lane++) {
    LLVMValueRef constants[3];
    for (size_t i = 0; i < operands.count; i++) {
      LLVMValueRef operand = operands.items[i];
      constants[i] = LLVMIsAConstantInt(operand)
                         ? operand
                         : gv_ir_constant(LLVMTypeOf(operand),
                                          gv_lane_plan_shape(plan, operand).offsets[lane]);
    }
    LLVMValueRef result = gv_llvm_fold(instruction, constants, operands.count);
    if (!LLVMIsAConstantInt(result)) return varying;
    offsets[lane] = LLVMConstIntGetZExtValue(result);
  }
  return linear(GV_RULE_FIXED, offsets, width_of(instruction));
}

static bool is_extreme(LLVMValueRef instruction) {
  return gv_ir_called(instruction, "llvm.smin.") || gv_ir_called(instruction, "llvm.smax.") ||
         gv_ir_called(instruction, "llvm.umin.") || gv_ir_called(instruction, "llvm.umax.");
}

// One lane's offset in the result, from its offsets `a` and `b` in the operands.
static bool derive(const gv_lane_plan_t* plan, LLVMValueRef instruction, uint64_t a, uint64_t b,
                   uint64_t* out_offset, gv_lane_rule_t* out_rule) {
  LLVMOpcode opcode = gv_ir_opcode(instruction);
  *out_offset = opcode == LLVMSub ? a - b : a + b;
  if (opcode == LLVMZExt || opcode == LLVMSExt) *out_rule = GV_RULE_EXTEND;
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr ||
      opcode == LLVMFreeze || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))) {
    return true;
  }
  if (LLVMIsACastInst(instruction)) {
    unsigned from = width_of(LLVMGetOperand(instruction, 0));
    return *out_rule == GV_RULE_EXTEND ? from > 1 : from >= width_of(instruction);
  }
  if (!LLVMIsABinaryOperator(instruction) && !is_extreme(instruction)) return false;
  LLVMValueRef right = LLVMGetOperand(instruction, 1);
  bool has_uniform_right = gv_lane_plan_shape(plan, right).kind == GV_UNIFORM;
  if (is_extreme(instruction)) {
    *out_rule = GV_RULE_EXTREME;
    return has_uniform_right ||
           gv_lane_plan_shape(plan, LLVMGetOperand(instruction, 0)).kind == GV_UNIFORM;
  }
  gv_division_t division = gv_as_division(instruction);
  if (division.is_division) {
    uint64_t divisor = division.divisor ? division.divisor : UINT64_MAX;
    *out_rule = GV_RULE_DIVIDE;
    *out_offset = division.is_remainder ? a % divisor : a / divisor;
    // A short period that is no power of two starts elsewhere in each run.
    bool drifts = divisor < GV_LANES && divisor & (divisor - 1);
    return has_uniform_right && (int64_t)a >= 0 && !drifts;
  }
  if (!LLVMIsAConstantInt(right)) return false;
  uint64_t number = LLVMConstIntGetZExtValue(right);
  switch (opcode) {
    case LLVMMul: *out_offset = a * number; return true;
    case LLVMShl: *out_offset = a << number % 64; return true;
    case LLVMAnd: *out_offset = a & number; break;
    case LLVMOr: *out_offset = (a | number) - number; break;
    case LLVMXor: *out_offset = (a ^ number) - number; break;
    default: return false;
  }
  *out_rule = GV_RULE_BITS;
  return (int64_t)a >= 0;
}

static bool is_flat(gv_shape_t shape) {
  int64_t least, greatest;
  gv_offset_bounds(shape.offsets, GV_LANES, &least, &greatest);
  return !least && !greatest;
}

static bool can_trap(const gv_lane_plan_t* plan, LLVMValueRef instruction) {
  LLVMOpcode opcode = gv_ir_opcode(instruction);
  return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
         gv_lane_plan_shape(plan, LLVMGetOperand(instruction, 1)).kind != GV_UNIFORM;
}

// Every operand is uniform or linear, and one is linear.
static gv_shape_t combine(const gv_lane_plan_t* plan, LLVMValueRef instruction,
                          gv_values_t operands) {
  gv_shape_t in[3] = {0};
  bool is_fixed = true, is_split = false, are_flat = true;
  for (size_t i = 0; i < operands.count; i++) {
    if (i == GV_COUNT(in) || !width_of(operands.items[i])) return varying;
    in[i] = gv_lane_plan_shape(plan, operands.items[i]);
    is_fixed &= LLVMIsAConstantInt(operands.items[i]) || in[i].rule == GV_RULE_FIXED;
    is_split |= in[i].is_split;
    are_flat &= is_flat(in[i]);
  }
  if (is_fixed) return fold(plan, instruction, operands);

  uint64_t offsets[GV_LANES] = {0};
  gv_lane_rule_t rule = GV_RULE_EXACT;
  if (are_flat) {
    if (can_trap(plan, instruction)) return varying;
  } else if (LLVMIsASelectInst(instruction)) {
    if (!is_flat(in[0]) || memcmp(in[1].offsets, in[2].offsets, sizeof offsets) != 0)
      return varying;
    memcpy(offsets, in[1].offsets, sizeof offsets);
  } else {
    for (int lane = 0; lane < GV_LANES; lane++) {
      uint64_t b = operands.count > 1 ? in[1].offsets[lane] : 0;
      if (!derive(plan, instruction, in[0].offsets[lane], b, &offsets[lane], &rule)) return varying;
    }
  }
  gv_shape_t shape = linear(rule, offsets, width_of(instruction));
  shape.is_split = is_split;
  return shape;
}

static gv_shape_t shape_of_operation(const gv_lane_plan_t* plan, LLVMValueRef call) {
  if (gv_ir_called(call, GV_CPU_LANE)) return counting(GV_RULE_FIXED, GV_LANES);
  if (gv_ir_called(call, GV_CPU_POSITION)) {
    return counting(GV_RULE_POSITION, LLVMIsNull(LLVMGetOperand(call, 0)) ? GV_RUN : 1);
  }
  if (gv_ir_called(call, "metal.shuffle")) {
    return gv_lane_plan_shape(plan, LLVMGetOperand(call, 1)).kind == GV_UNIFORM ? uniform : varying;
  }
  if (gv_ir_called(call, "metal.reduce.")) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)) == GV_LANES ? uniform : varying;
  }
  bool is_uniform = gv_ir_called(call, "metal.ballot") || gv_ir_called(call, "metal.never") ||
                    gv_ir_called(call, GV_CPU_SHARED) || gv_ir_called(call, GV_CPU_SIMDGROUP);
  return is_uniform ? uniform : varying;
}

gv_shape_t gv_infer_shape(const gv_lane_plan_t* plan, LLVMValueRef instruction) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  if (callee && !LLVMGetIntrinsicID(callee)) return shape_of_operation(plan, instruction);
  if (LLVMIsATerminatorInst(instruction)) return varying;
  if (gv_llvm_writes_memory(instruction) && !LLVMIsALoadInst(instruction)) return varying;
  gv_values_t operands = gv_ir_operands(instruction);
  gv_lane_kind_t kind = GV_UNIFORM;
  GV_EACH (operand, operands) kind = GV_MAX(kind, gv_lane_plan_shape(plan, operand).kind);
  if (kind == GV_UNIFORM) return uniform;
  if (kind == GV_VARYING || LLVMIsALoadInst(instruction) || !width_of(instruction)) return varying;
  return combine(plan, instruction, operands);
}
