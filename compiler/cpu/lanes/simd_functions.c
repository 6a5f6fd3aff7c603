// SIMD-group functions, as operations on whole vectors.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "cpu/lanes/program.h"

static LLVMValueRef or_else(gv_program_t* p, LLVMValueRef wide, LLVMValueRef inactive) {
  return LLVMBuildSelect(p->ir->b, p->mask, wide, inactive, "");
}

static LLVMValueRef offered(gv_program_t* p, LLVMValueRef value) {
  LLVMValueRef wide = gv_wide(p, value);
  return or_else(p, wide, LLVMConstNull(LLVMTypeOf(wide)));
}

// Shuffles ----------------------------------------------------------------------------------------

static gv_parts_t read_lane(gv_program_t* p, LLVMValueRef call, gv_values_t operands) {
  (void)call;
  LLVMValueRef address =
      LLVMBuildGEP2(p->ir->b, p->ir->i32, operands.items[0], &operands.items[1], 1, "");
  return gv_unpack(p, LLVMBuildLoad2(p->ir->b, p->ir->i32, address, ""), 1);
}

static LLVMValueRef shuffle(gv_program_t* p, LLVMValueRef call, LLVMValueRef values) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef source = LLVMGetOperand(call, 1);
  gv_shape_t shape = gv_lane_plan_shape(p->plan, source);
  if (shape.kind == GV_LINEAR && shape.rule == GV_RULE_FIXED) {
    int indices[GV_LANES];
    for (int i = 0; i < GV_LANES; i++) indices[i] = (int)(shape.offsets[i] & (GV_LANES - 1));
    return gv_ir_shuffle(ir, values, NULL, indices, GV_LANES);
  }
  LLVMValueRef lanes = gv_scalar(p, source);
  if (gv_is_wide(lanes) && p->has_avx512) {
    LLVMValueRef low = gv_run_of(p, values, 0), high = gv_run_of(p, values, 1), runs[GV_RUNS];
    for (unsigned run = 0; run < GV_RUNS; run++) {
      runs[run] = gv_ir_intrinsic(ir, "llvm.x86.avx512.vpermi2var.d.512", LLVMTypeOf(low),
                                  GV_VALUES(low, gv_run_of(p, lanes, run), high));
    }
    return gv_join_runs(p, runs[0], runs[1]);
  }
  lanes = gv_ir_apply(ir, LLVMAnd, lanes, GV_LANES - 1);
  if (!gv_is_wide(lanes)) return LLVMBuildExtractElement(ir->b, values, lanes, "");
  LLVMValueRef table = gv_scratch(p, 0, GV_LANES * sizeof(uint32_t));
  LLVMSetAlignment(LLVMBuildStore(ir->b, values, table), 1);
  return gv_for_each_lane(p, call, GV_VALUES(table, lanes), read_lane).items[0];
}

// Reductions and scans ----------------------------------------------------------------------------

typedef struct combiner_t {
  const char* name;
  LLVMOpcode opcode;
  const char* intrinsic;  // If it has no opcode.
  double identity;
} combiner_t;

static const combiner_t combiners[] = {
    {"add.i32", LLVMAdd, NULL, 0},
    {"mul.i32", LLVMMul, NULL, 1},
    {"and.i32", LLVMAnd, NULL, -1},
    {"or.i32", LLVMOr, NULL, 0},
    {"xor.i32", LLVMXor, NULL, 0},
    {"min.i32", LLVMCall, "llvm.smin", INT32_MAX},
    {"max.i32", LLVMCall, "llvm.smax", INT32_MIN},
    {"umin.i32", LLVMCall, "llvm.umin", -1},
    {"umax.i32", LLVMCall, "llvm.umax", 0},
    {"add.f32", LLVMFAdd, NULL, 0},
    {"mul.f32", LLVMFMul, NULL, 1},
    {"min.f32", LLVMCall, "llvm.minnum", NAN},
    {"max.f32", LLVMCall, "llvm.maxnum", NAN},
};

static const combiner_t* find_combiner(const char* name) {
  for (size_t i = 0; name && i < GV_COUNT(combiners); i++) {
    if (strcmp(combiners[i].name, name) == 0) return &combiners[i];
  }
  return NULL;
}

static LLVMValueRef identity(const combiner_t* combiner, LLVMValueRef call) {
  LLVMTypeRef type = gv_wide_type(LLVMTypeOf(call));
  return gv_ir_is(LLVMTypeOf(call), LLVMFloatTypeKind)
             ? gv_ir_float(type, combiner->identity)
             : gv_ir_constant(type, (int64_t)combiner->identity);
}

static LLVMValueRef combine(gv_program_t* p, const combiner_t* combiner, LLVMValueRef a,
                            LLVMValueRef b) {
  if (!combiner->intrinsic) return LLVMBuildBinOp(p->ir->b, combiner->opcode, a, b, "");
  return gv_ir_intrinsic(p->ir, combiner->intrinsic, LLVMTypeOf(a), GV_VALUES(a, b));
}

// Lanes pair up with the farthest first, on every processor, so sums round alike everywhere.
static LLVMValueRef reduce(gv_program_t* p, LLVMValueRef call, const combiner_t* combiner) {
  unsigned width = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1));
  LLVMValueRef values = or_else(p, gv_wide(p, LLVMGetOperand(call, 0)), identity(combiner, call));
  for (unsigned distance = width / 2; distance > 0; distance /= 2) {
    unsigned count = width == GV_LANES ? distance : GV_LANES;
    int own[GV_LANES], other[GV_LANES];
    for (unsigned i = 0; i < count; i++) own[i] = (int)i, other[i] = (int)(i ^ distance);
    values = combine(p, combiner, gv_ir_shuffle(p->ir, values, NULL, own, count),
                     gv_ir_shuffle(p->ir, values, NULL, other, count));
  }
  if (width != GV_LANES) return values;
  return LLVMBuildExtractElement(p->ir->b, values, gv_ir_i32(p->ir, 0), "");
}

static LLVMValueRef shift_up(gv_program_t* p, LLVMValueRef values, LLVMValueRef filler,
                             unsigned distance, unsigned width) {
  int indices[GV_LANES];
  for (unsigned i = 0; i < GV_LANES; i++) {
    indices[i] = (int)(i % width >= distance ? i - distance : GV_LANES + i);
  }
  return gv_ir_shuffle(p->ir, values, filler, indices, GV_LANES);
}

static LLVMValueRef scan(gv_program_t* p, LLVMValueRef call, const combiner_t* combiner) {
  unsigned width = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1));
  LLVMValueRef filler = identity(combiner, call);
  LLVMValueRef values = or_else(p, gv_wide(p, LLVMGetOperand(call, 0)), filler);
  for (unsigned distance = 1; distance < width; distance *= 2) {
    values = combine(p, combiner, shift_up(p, values, filler, distance, width), values);
  }
  return LLVMIsNull(LLVMGetOperand(call, 2)) ? shift_up(p, values, filler, 1, width) : values;
}

static LLVMValueRef write_function(gv_program_t* p, LLVMValueRef call) {
  LLVMValueRef value = LLVMGetOperand(call, 0);
  if (gv_ir_called(call, "metal.ballot")) {
    return gv_mask_bits(p, gv_mask_where(p, p->mask, gv_wide(p, value)));
  }
  if (gv_ir_called(call, "metal.offer")) return offered(p, value);
  if (gv_ir_called(call, "metal.shuffle_offered")) return shuffle(p, call, gv_wide(p, value));
  if (gv_ir_called(call, "metal.shuffle")) return shuffle(p, call, offered(p, value));
  const combiner_t* combiner = find_combiner(gv_ir_called(call, "metal.reduce."));
  if (combiner) return reduce(p, call, combiner);
  combiner = find_combiner(gv_ir_called(call, "metal.scan."));
  return combiner ? scan(p, call, combiner) : NULL;
}

gv_parts_t gv_write_simd_function(gv_program_t* p, LLVMValueRef call) {
  if (gv_ir_called(call, "metal.matrix.")) return gv_write_matrix_operation(p, call);
  LLVMValueRef result = write_function(p, call);
  return result ? gv_unpack(p, result, 1) : gv_refuse_call(p, call);
}
