// combine-atomics: makes one update of those that all the active lanes make to one address.
//
//   old = atomicrmw add p, x   ->   first lane: total = atomicrmw add p, reduce(x)
//                                   old = shuffle(total, first lane) + scan(x)
//
// That is what the lanes would get by taking their turns in order, with no other thread between.
#include "cpu/lanes/plan.h"
#include "cpu/passes.h"
#include "ir/loop.h"
#include "llvm/bridge.h"

// The name of the reduction that combines the lanes' operands, or NULL.
static const char* combiner_of(const gv_ir_kernel_t* kernel, LLVMValueRef update) {
  if (gv_llvm_plain_bits(LLVMTypeOf(update)) != 32) return NULL;
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
  if (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub) return "add.i32";
  if (LLVMGetFirstUse(update)) return NULL;
  switch (operation) {
    case LLVMAtomicRMWBinOpAnd: return "and.i32";
    case LLVMAtomicRMWBinOpOr: return "or.i32";
    case LLVMAtomicRMWBinOpXor: return "xor.i32";
    case LLVMAtomicRMWBinOpMin: return "min.i32";
    case LLVMAtomicRMWBinOpMax: return "max.i32";
    case LLVMAtomicRMWBinOpUMin: return "umin.i32";
    case LLVMAtomicRMWBinOpUMax: return "umax.i32";
    // This groups the sum in another way, which only fast and relaxed math allow.
    case LLVMAtomicRMWBinOpFAdd: return kernel->options.math == GALVAN_MATH_SAFE ? NULL : "add.f32";
    default: return NULL;
  }
}

static void combine(gv_ir_t* ir, LLVMValueRef update, const char* combiner) {
  LLVMValueRef operand = LLVMGetOperand(update, 1), width = gv_ir_i32(ir, GV_CPU_LANES);
  LLVMValueRef yes = gv_ir_constant(ir->i1, 1), no = gv_ir_constant(ir->i1, 0);
  gv_ir_before(ir, update);
  LLVMValueRef total = gv_ir_call(ir, gv_ir_format("metal.reduce.%s", combiner),
                                  LLVMTypeOf(operand), GV_VALUES(operand, width));
  LLVMValueRef active = gv_ir_call(ir, "metal.ballot", ir->i32, GV_VALUES(yes));
  LLVMValueRef first = gv_ir_intrinsic(ir, "llvm.cttz", ir->i32, GV_VALUES(active, yes));
  LLVMValueRef lane = gv_ir_call(ir, GV_CPU_LANE, ir->i32, GV_NO_VALUES);
  LLVMBasicBlockRef ends[2] = {LLVMGetInsertBlock(ir->b)};
  gv_ir_if_before(ir, update, LLVMBuildICmp(ir->b, LLVMIntEQ, lane, first, ""));
  LLVMValueRef single = LLVMInstructionClone(update);
  LLVMSetOperand(single, 1, total);
  LLVMInsertIntoBuilder(ir->b, single);
  ends[1] = LLVMGetInsertBlock(ir->b);

  LLVMValueRef old = NULL;
  if (LLVMGetFirstUse(update)) {
    gv_ir_before(ir, update);
    LLVMValueRef phi = LLVMBuildPhi(ir->b, ir->i32, "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){gv_ir_i32(ir, 0), single}, ends, 2);
    LLVMValueRef start = gv_ir_call(ir, "metal.shuffle", ir->i32, GV_VALUES(phi, first));
    LLVMValueRef before =
        gv_ir_call(ir, "metal.scan.add.i32", ir->i32, GV_VALUES(operand, width, no));
    bool adds = LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpAdd;
    old = LLVMBuildBinOp(ir->b, adds ? LLVMAdd : LLVMSub, start, before, "");
  }
  gv_ir_replace(update, old);
}

void gv_cpu_combine_atomics(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t updates = {0};
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    const gv_lane_plan_t* plan = NULL;
    GV_EACH (each, gv_ir_instructions(function)) {
      if (!LLVMIsAAtomicRMWInst(each) || !combiner_of(kernel, each)) continue;
      if (!plan) plan = gv_lane_plan_function(ir, function);
      if (gv_lane_plan_shape(plan, gv_ir_address(each)).kind == GV_UNIFORM)
        gv_values_add(&updates, each);
    }
  }
  GV_EACH (update, updates) combine(ir, update, combiner_of(kernel, update));
}
