// lower-lanes: turns SIMD functions into the hardware's votes and shuffles.
//
//   cuda.masked.reduce.add.f32(x, 32, -1)   ->   five rounds of x += shfl.bfly(x, distance)
//
// Where the mask is not known to be whole, a branch picks between those rounds and a slower loop
// that works for any set of lanes.
#include <string.h>

#include "cuda/machine.h"
#include "ir/loop.h"
#include "llvm/bridge.h"

enum { FIRST_WITH_REDUX = 80 };

typedef struct operator_t {
  const char* name;
  LLVMOpcode opcode;
  const char* intrinsic;
  bool has_redux;
  int identity;  // Only for those that scan.
} operator_t;

static const operator_t operators[] = {
    {"add.i32", LLVMAdd, NULL, true, 0},   {"mul.i32", LLVMMul, NULL, false, 1},
    {"add.f32", LLVMFAdd, NULL, false, 0}, {"mul.f32", LLVMFMul, NULL, false, 1},
    {"min.i32", 0, "llvm.smin", true},     {"max.i32", 0, "llvm.smax", true},
    {"umin.i32", 0, "llvm.umin", true},    {"umax.i32", 0, "llvm.umax", true},
    {"min.f32", 0, "llvm.minnum", false},  {"max.f32", 0, "llvm.maxnum", false},
    {"and.i32", LLVMAnd, NULL, true},      {"or.i32", LLVMOr, NULL, true},
    {"xor.i32", LLVMXor, NULL, true},
};

typedef struct combination_t {
  gv_ir_t* ir;
  const gv_cuda_build_t* build;
  const operator_t* op;
  LLVMValueRef value, mask;
  int width;
  bool is_scan, is_inclusive;
} combination_t;

static LLVMValueRef own_lane(gv_ir_t* ir, const gv_cuda_build_t* build) {
  return gv_cuda_from_hardware(ir, build, gv_cuda_register(ir, "laneid"));
}

static LLVMValueRef combine(const combination_t* it, LLVMValueRef a, LLVMValueRef b) {
  if (it->op->opcode) return LLVMBuildBinOp(it->ir->b, it->op->opcode, a, b, "");
  return gv_ir_intrinsic(it->ir, it->op->intrinsic, LLVMTypeOf(a), GV_VALUES(a, b));
}

static LLVMValueRef identity(const combination_t* it) {
  LLVMTypeRef type = LLVMTypeOf(it->value);
  return type == it->ir->f32 ? gv_ir_float(type, it->op->identity)
                             : gv_ir_constant(type, it->op->identity);
}

// A whole SIMD-group ------------------------------------------------------------------------------

static LLVMValueRef reduce_all(const combination_t* it) {
  gv_ir_t* ir = it->ir;
  LLVMValueRef value = it->value;
  for (int distance = 1; distance < it->width; distance *= 2) {
    LLVMValueRef flip = gv_cuda_to_hardware(ir, it->build, gv_ir_i32(ir, distance));
    value = combine(it, value, gv_cuda_shuffle(ir, "bfly", gv_ir_i32(ir, -1), value, flip));
  }
  return value;
}

// `value` in the lane `distance` below, if there is one.
static LLVMValueRef from_below(const combination_t* it, LLVMValueRef value, int distance) {
  gv_ir_t* ir = it->ir;
  LLVMValueRef all = gv_ir_i32(ir, -1);
  if (!it->build->renumbers_lanes) {
    return gv_cuda_shuffle(ir, "up", all, value, gv_ir_i32(ir, distance));
  }
  LLVMValueRef lane = gv_ir_apply(ir, LLVMSub, own_lane(ir, it->build), distance);
  return gv_cuda_shuffle(ir, "idx", all, value, gv_cuda_to_hardware(ir, it->build, lane));
}

static LLVMValueRef scan_all(const combination_t* it) {
  gv_ir_t* ir = it->ir;
  LLVMValueRef value = it->value;
  LLVMValueRef position = gv_ir_apply(ir, LLVMAnd, own_lane(ir, it->build), it->width - 1);
  for (int distance = 1; distance < it->width; distance *= 2) {
    LLVMValueRef both = combine(it, from_below(it, value, distance), value);
    value =
        LLVMBuildSelect(ir->b, gv_ir_compare(ir, LLVMIntUGE, position, distance), both, value, "");
  }
  if (it->is_inclusive) return value;
  LLVMValueRef below = from_below(it, value, 1);
  return LLVMBuildSelect(ir->b, gv_ir_compare(ir, LLVMIntNE, position, 0), below, identity(it), "");
}

static LLVMValueRef combine_all(const combination_t* it) {
  return it->is_scan ? scan_all(it) : reduce_all(it);
}

// Some lanes --------------------------------------------------------------------------------------

static void update_if(const combination_t* it, LLVMValueRef condition, LLVMValueRef variable,
                      LLVMValueRef other) {
  LLVMBuilderRef b = it->ir->b;
  LLVMValueRef old = LLVMBuildLoad2(b, LLVMTypeOf(other), variable, "");
  LLVMBuildStore(b, LLVMBuildSelect(b, condition, combine(it, other, old), old, ""), variable);
}

// Works in blocks that double. Every active lane of a block holds the block's total, so a lane can
// ask the first active one of the neighbouring block.
static LLVMValueRef combine_some(const combination_t* it, LLVMValueRef place) {
  gv_ir_t* ir = it->ir;
  LLVMBuilderRef b = ir->b;
  LLVMTypeRef type = LLVMTypeOf(it->value);
  LLVMValueRef total = gv_ir_variable(ir, type), below = gv_ir_variable(ir, type);
  LLVMBuildStore(b, it->value, total);
  LLVMBuildStore(b, identity(it), below);
  LLVMValueRef present = gv_cuda_mask_from_hardware(ir, it->build, it->mask);
  LLVMValueRef lane = own_lane(ir, it->build);

  LLVMValueRef level = gv_ir_loop_before(ir, place, gv_ir_i32(ir, __builtin_ctz(it->width)), 1);
  gv_cuda_keep_loop(ir, LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(b)));
  LLVMValueRef size = LLVMBuildShl(b, gv_ir_i32(ir, 1), level, "");
  LLVMValueRef start =
      LLVMBuildAnd(b, LLVMBuildXor(b, lane, size, ""), LLVMBuildNeg(b, size, ""), "");
  LLVMValueRef from_start = LLVMBuildLShr(b, present, start, "");
  LLVMValueRef skipped =
      gv_ir_intrinsic(ir, "llvm.cttz", ir->i32, GV_VALUES(from_start, LLVMConstNull(ir->i1)));
  LLVMValueRef has_neighbour = LLVMBuildICmp(b, LLVMIntULT, skipped, size, "");
  LLVMValueRef source =
      LLVMBuildSelect(b, has_neighbour, LLVMBuildAdd(b, start, skipped, ""), lane, "");
  LLVMValueRef other = gv_cuda_shuffle(ir, "idx", it->mask, LLVMBuildLoad2(b, type, total, ""),
                                       gv_cuda_to_hardware(ir, it->build, source));
  update_if(it, LLVMBuildICmp(b, LLVMIntULT, source, lane, ""), below, other);
  update_if(it, has_neighbour, total, other);

  gv_ir_before(ir, place);
  LLVMValueRef result = LLVMBuildLoad2(b, type, it->is_scan ? below : total, "");
  return it->is_inclusive ? combine(it, result, it->value) : result;
}

static LLVMValueRef combine_any(const combination_t* it, LLVMValueRef call) {
  gv_ir_t* ir = it->ir;
  LLVMValueRef result = gv_ir_variable(ir, LLVMTypeOf(it->value));
  LLVMValueRef otherwise =
      gv_cuda_branch_before(ir, call, gv_ir_compare(ir, LLVMIntEQ, it->mask, -1));
  LLVMBuildStore(ir->b, combine_all(it), result);
  gv_ir_before(ir, otherwise);
  LLVMBuildStore(ir->b, combine_some(it, otherwise), result);
  gv_ir_before(ir, call);
  return LLVMBuildLoad2(ir->b, LLVMTypeOf(it->value), result, "");
}

static LLVMValueRef lower_combination(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef call,
                                      const char* name, bool is_scan) {
  combination_t it = {ir,
                      build,
                      operators,
                      LLVMGetOperand(call, 0),
                      LLVMGetOperand(call, is_scan ? 3 : 2),
                      (int)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)),
                      is_scan,
                      is_scan && !LLVMIsNull(LLVMGetOperand(call, 2))};
  while (strcmp(it.op->name, name) != 0) it.op++;
  if (!is_scan && it.op->has_redux && it.width == GV_CUDA_LANES &&
      build->capability >= FIRST_WITH_REDUX) {
    return gv_ir_call(ir, gv_ir_format("llvm.nvvm.redux.sync.%.*s", (int)strcspn(name, "."), name),
                      ir->i32, GV_VALUES(it.value, it.mask));
  }
  return it.mask == gv_ir_i32(ir, -1) ? combine_all(&it) : combine_any(&it, call);
}

// The other functions -----------------------------------------------------------------------------

static LLVMValueRef vote(gv_ir_t* ir, LLVMValueRef mask, LLVMValueRef condition) {
  return gv_ir_call(ir, "llvm.nvvm.vote.ballot.sync", ir->i32, GV_VALUES(mask, condition));
}

static LLVMValueRef lower_shuffle(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef call) {
  LLVMValueRef value = LLVMGetOperand(call, 0), mask = LLVMGetOperand(call, 2);
  LLVMValueRef lane = gv_cuda_to_hardware(ir, build, LLVMGetOperand(call, 1));
  bool flips = gv_ir_opcode(lane) == LLVMXor &&
               gv_ir_called(LLVMGetOperand(lane, 0), "llvm.nvvm.read.ptx.sreg.laneid");
  value = gv_cuda_shuffle(ir, flips ? "bfly" : "idx", mask, value,
                          flips ? LLVMGetOperand(lane, 1) : lane);
  return LLVMBuildSelect(ir->b, gv_cuda_has_lane(ir, mask, lane), value, gv_ir_i32(ir, 0), "");
}

static LLVMValueRef lower(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef call) {
  const char* name;
  if ((name = gv_ir_called(call, "cuda.masked.reduce."))) {
    return lower_combination(ir, build, call, name, false);
  }
  if ((name = gv_ir_called(call, "cuda.masked.scan."))) {
    return lower_combination(ir, build, call, name, true);
  }
  if (gv_ir_called(call, "cuda.masked.shuffle")) return lower_shuffle(ir, build, call);
  LLVMValueRef first = LLVMGetOperand(call, 0), mask = LLVMGetOperand(call, 1);
  if (gv_ir_called(call, "cuda.masked.ballot")) {
    return gv_cuda_mask_from_hardware(
        ir, build, first == gv_ir_constant(ir->i1, 1) ? mask : vote(ir, mask, first));
  }
  gv_ir_call(ir, "llvm.nvvm.bar.warp.sync", ir->none, GV_VALUES(mask));
  return NULL;
}

void gv_cuda_lower_lanes(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(kernel->module, "cuda.masked.")) {
    gv_ir_before(ir, call);
    gv_ir_replace(call, lower(ir, gv_cuda_build(kernel), call));
  }
  GV_EACH (call, gv_ir_calls(kernel->module, "cuda.vote")) {
    gv_ir_before(ir, call);
    gv_ir_replace(call, vote(ir, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)));
  }
}
