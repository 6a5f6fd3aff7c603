// The bases of linear values, and the checks that their shapes hold.
//
// The result's base is nearly always the same instruction applied to the operands' bases.
#include <string.h>

#include "base/memory.h"
#include "cpu/lanes/program.h"
#include "cpu/passes.h"
#include "llvm/bridge.h"

// The lanes that share one base of one operand.
typedef struct run_t {
  LLVMValueRef base;
  const int64_t* offsets;
  unsigned count;
} run_t;

static LLVMValueRef truth(const gv_program_t* p, bool value) {
  return gv_ir_constant(p->ir->i1, value);
}

gv_line_t gv_line(gv_program_t* p, LLVMValueRef value) {
  if (!gv_is_uniform(p, value)) return gv_written(p, value)->line;
  LLVMValueRef scalar = gv_scalar(p, value);
  return (gv_line_t){{scalar, scalar}, truth(p, true)};
}

// Checks ------------------------------------------------------------------------------------------

static LLVMValueRef is_within(gv_program_t* p, LLVMValueRef value, bool is_signed, int64_t least,
                              int64_t greatest) {
  int64_t known_least, known_greatest;
  gv_llvm_bounds(value, p->ir->module, is_signed, &known_least, &known_greatest);
  if (least > greatest) return truth(p, false);
  if (least <= known_least && known_greatest <= greatest && known_greatest != INT64_MAX) {
    return truth(p, true);
  }
  LLVMValueRef above = least ? gv_ir_apply(p->ir, LLVMSub, value, least) : value;
  return gv_ir_compare(p->ir, LLVMIntULE, above, (int64_t)((uint64_t)greatest - (uint64_t)least));
}

typedef enum range_t { UNSIGNED, SIGNED, NOT_NEGATIVE } range_t;

// Whether the base and all the lanes' sums lie in a range. 64 bits are taken as 63.
static LLVMValueRef stays_in(gv_program_t* p, run_t run, range_t range) {
  unsigned width = GV_MIN(LLVMGetIntTypeWidth(LLVMTypeOf(run.base)), 63);
  int64_t top = (int64_t)((UINT64_C(1) << (range == UNSIGNED ? width : width - 1)) - 1);
  int64_t least, greatest;
  gv_offset_bounds(run.offsets, run.count, &least, &greatest);
  if (least < -top / 2 || greatest > top) return truth(p, false);
  return is_within(p, run.base, range != UNSIGNED,
                   (range == SIGNED ? -top - 1 : 0) - GV_MIN(least, 0), top - GV_MAX(greatest, 0));
}

// No lane reaches the next multiple of the divisor, but by its offset's own quotient.
static LLVMValueRef check_division(gv_program_t* p, LLVMValueRef instruction, run_t run) {
  gv_ir_t* ir = p->ir;
  gv_division_t division = gv_as_division(instruction);
  int64_t greatest = 0;
  for (unsigned i = 0; i < run.count; i++) {
    uint64_t offset = run.offsets[i];
    greatest = GV_MAX(greatest, (int64_t)(division.divisor ? offset % division.divisor : offset));
  }
  LLVMValueRef fits = stays_in(p, run, division.is_signed ? NOT_NEGATIVE : UNSIGNED);
  if (division.divisor) {
    bool is_power = !(division.divisor & (division.divisor - 1));
    int64_t last = (int64_t)(division.divisor - 1);
    LLVMValueRef rest = gv_ir_apply(ir, is_power ? LLVMAnd : LLVMURem, run.base, last + !is_power);
    return gv_both(p, fits, is_within(p, rest, false, 0, last - greatest));
  }
  LLVMValueRef divisor = gv_scalar(p, LLVMGetOperand(instruction, 1));
  LLVMValueRef rest =
      LLVMBuildBinOp(ir->b, division.is_signed ? LLVMSRem : LLVMURem, run.base, divisor, "");
  return gv_both(p, fits,
                 LLVMBuildICmp(ir->b, division.is_signed ? LLVMIntSLT : LLVMIntULT,
                               gv_ir_apply(ir, LLVMAdd, rest, greatest), divisor, ""));
}

// The base has none of the offsets' bits.
static LLVMValueRef check_bits(gv_program_t* p, run_t run) {
  int64_t bits = 0;
  for (unsigned i = 0; i < run.count; i++) bits |= run.offsets[i];
  return is_within(p, gv_ir_apply(p->ir, LLVMAnd, run.base, bits), false, 0, 0);
}

// The uniform operand changes no lane.
static LLVMValueRef check_extreme(gv_program_t* p, LLVMValueRef call, run_t run,
                                  LLVMValueRef limit) {
  const char* name = gv_ir_called(call, "llvm.");
  bool is_signed = name[0] == 's', is_least = strncmp(name + 1, "min", 3) == 0;
  static const LLVMIntPredicate wins[2][2] = {{LLVMIntUGE, LLVMIntULE}, {LLVMIntSGE, LLVMIntSLE}};
  int64_t least, greatest;
  gv_offset_bounds(run.offsets, run.count, &least, &greatest);
  LLVMValueRef nearest = gv_ir_apply(p->ir, LLVMAdd, run.base, is_least ? greatest : least);
  return gv_both(p, stays_in(p, run, is_signed ? SIGNED : UNSIGNED),
                 LLVMBuildICmp(p->ir->b, wins[is_signed][is_least], nearest, limit, ""));
}

// Bases -------------------------------------------------------------------------------------------

static void write_run(gv_program_t* p, LLVMValueRef instruction, unsigned index, gv_line_t* line) {
  gv_shape_t shape = gv_lane_plan_shape(p->plan, instruction);
  gv_values_t operands = gv_ir_operands(instruction), bases = {0};
  GV_EACH (operand, operands) gv_values_add(&bases, gv_line(p, operand).bases[index]);
  size_t main = shape.rule == GV_RULE_EXTREME && gv_is_uniform(p, operands.items[0]);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the instruction has operands.
  run_t run = {bases.items[main],
               gv_lane_plan_shape(p->plan, operands.items[main]).offsets + (size_t)index * GV_RUN,
               shape.is_split ? GV_RUN : GV_LANES};

  LLVMOpcode opcode = gv_ir_opcode(instruction);
  if (shape.rule == GV_RULE_EXTREME) {
    line->bases[index] = run.base;
  } else if (opcode == LLVMOr && LLVMGetIsDisjoint(instruction)) {
    line->bases[index] = LLVMBuildAdd(p->ir->b, bases.items[0], bases.items[1], "");
  } else {
    line->bases[index] = gv_ir_repeat(p->ir, instruction, LLVMTypeOf(instruction), bases);
  }

  LLVMValueRef holds = truth(p, true);
  switch (shape.rule) {
    case GV_RULE_EXTEND: holds = stays_in(p, run, opcode == LLVMSExt ? SIGNED : UNSIGNED); break;
    case GV_RULE_DIVIDE: holds = check_division(p, instruction, run); break;
    case GV_RULE_BITS: holds = check_bits(p, run); break;
    case GV_RULE_EXTREME: holds = check_extreme(p, instruction, run, bases.items[!main]); break;
    default: break;
  }
  line->holds = gv_both(p, line->holds, holds);
}

static void write_position(gv_program_t* p, LLVMValueRef call, gv_written_t* written) {
  gv_ir_t* ir = p->ir;
  size_t axis = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
  size_t row = offsetof(gv_cpu_shared_t, positions) + axis * GV_CPU_MAX_THREADS * sizeof(uint32_t);
  LLVMValueRef simdgroup = LLVMBuildZExt(ir->b, p->simdgroup, ir->i64, "");
  LLVMValueRef first =
      gv_ir_offset(ir, p->shared, gv_ir_apply(ir, LLVMMul, simdgroup, GV_LANES * sizeof(uint32_t)));
  for (size_t run = 0; run < GV_RUNS; run++) {
    LLVMValueRef base = gv_cpu_read(ir, first, row + run * GV_RUN * sizeof(uint32_t), ir->i32);
    written->line.bases[run] = gv_ir_apply(ir, LLVMAnd, base, GV_CPU_MAX_THREADS - 1);
  }
  LLVMValueRef flag = gv_cpu_read(ir, p->shared, offsetof(gv_cpu_shared_t, runs_are_rows), ir->i32);
  written->line.holds = gv_ir_compare(ir, LLVMIntNE, flag, 0);
  gv_values_add(&written->parts, gv_cpu_read(ir, first, row, gv_wide_type(ir->i32)));
}

void gv_write_line(gv_program_t* p, LLVMValueRef instruction) {
  enum { DEEPEST = 8 };
  gv_shape_t shape = gv_lane_plan_shape(p->plan, instruction);
  gv_written_t* written = gv_written(p, instruction);
  gv_line_t* line = &written->line;
  line->holds = truth(p, true);
  if (shape.rule == GV_RULE_POSITION) {
    write_position(p, instruction, written);
    return;
  }
  if (shape.rule == GV_RULE_FIXED) {
    line->bases[0] = line->bases[1] = LLVMConstNull(LLVMTypeOf(instruction));
    return;
  }
  written->depth = 1;
  GV_EACH (operand, gv_ir_operands(instruction)) {
    line->holds = gv_both(p, line->holds, gv_line(p, operand).holds);
    if (!gv_is_uniform(p, operand)) written->depth += gv_written(p, operand)->depth;
  }
  write_run(p, instruction, 0, line);
  line->bases[1] = line->bases[0];
  if (shape.is_split) write_run(p, instruction, 1, line);

  if (line->holds == truth(p, true)) written->depth = 0;
  if (written->depth > DEEPEST) {
    gv_values_add(&written->parts, gv_line_lanes(p, instruction));
    written->depth = 0;
  }
}

static LLVMValueRef add_to_bases(gv_program_t* p, LLVMValueRef bases, LLVMValueRef offsets) {
  if (gv_ir_is(gv_ir_scalar_type(LLVMTypeOf(bases)), LLVMPointerTypeKind))
    return LLVMBuildGEP2(p->ir->b, p->ir->i8, bases, &offsets, 1, "");
  return LLVMBuildAdd(p->ir->b, gv_widen(p, bases), offsets, "");
}

// Most linear values are only addresses, whose lanes are needed only where a check has failed. So
// they are computed at each use, and LLVM merges those that it can.
LLVMValueRef gv_line_lanes(gv_program_t* p, LLVMValueRef value) {
  gv_ir_t* ir = p->ir;
  const gv_written_t* written = gv_written(p, value);
  const gv_line_t* line = &written->line;
  if (written->parts.count) return written->parts.items[0];
  if (written->distances) return add_to_bases(p, line->bases[0], written->distances);
  if (line->holds != truth(p, true)) return gv_write_arithmetic(p, value).items[0];

  bool is_pointer = gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind);
  LLVMValueRef constants[GV_LANES];
  for (int i = 0; i < GV_LANES; i++) {
    constants[i] = gv_ir_constant(is_pointer ? ir->i64 : LLVMTypeOf(value),
                                  gv_lane_plan_shape(p->plan, value).offsets[i]);
  }
  LLVMValueRef offsets = LLVMConstVector(constants, GV_LANES);
  LLVMValueRef bases = line->bases[0];
  if (line->bases[1] != bases) {
    bases =
        gv_join_runs(p, gv_ir_splat(ir, bases, GV_RUN), gv_ir_splat(ir, line->bases[1], GV_RUN));
  }
  return add_to_bases(p, bases, offsets);
}
