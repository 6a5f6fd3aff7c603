// hoist-loads: starts loads from device memory before a barrier, so that the two waits overlap.
//
//   metal.barrier;  x = load p   ->   x = load p;  metal.barrier
//
// This is allowed if no thread of the threadgroup can write device memory, or learn of a write by
// another threadgroup, until it has passed that barrier.
#include "cuda/passes.h"
#include "llvm/bridge.h"

// Each loaded word needs a register until it is used.
enum { MAX_BYTES = 64, MAX_ADDRESS_DEPTH = 8 };

static bool is_plain(LLVMValueRef load) { return !LLVMIsAtomic(load) && !LLVMGetVolatile(load); }

// Whether a load from device memory must stay behind `instruction`.
static bool orders_loads(LLVMValueRef instruction) {
  LLVMValueRef address = gv_ir_address(instruction);
  if (!address) return gv_llvm_writes_memory(instruction);
  if (gv_ir_space(address) != GV_IR_DEVICE) return false;
  return !LLVMIsALoadInst(instruction) || !is_plain(instruction);
}

static bool precedes_every_write(const gv_flow_t* flow, LLVMValueRef barrier) {
  LLVMBasicBlockRef home = LLVMGetInstructionParent(barrier);
  if (gv_flow_loop(flow, home)) return false;
  GV_EACH (each, gv_ir_instructions(gv_ir_function_of(barrier))) {
    if (gv_ir_called(each, "metal.barrier") || !orders_loads(each)) continue;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(each);
    if (block == home ? gv_llvm_comes_before(each, barrier) : !gv_flow_dominates(flow, home, block))
      return false;
  }
  return true;
}

static bool follows(LLVMValueRef value, LLVMValueRef barrier) {
  return LLVMIsAInstruction(value) &&
         LLVMGetInstructionParent(value) == LLVMGetInstructionParent(barrier) &&
         gv_llvm_comes_before(barrier, value);
}

static bool can_compute_before(LLVMValueRef value, LLVMValueRef barrier, int depth) {
  if (!follows(value, barrier)) return true;
  if (!depth || gv_llvm_reads_memory(value) || !gv_llvm_is_speculatable(value)) return false;
  GV_EACH (operand, gv_ir_operands(value)) {
    if (!can_compute_before(operand, barrier, depth - 1)) return false;
  }
  return true;
}

static void move_before(gv_ir_t* ir, LLVMValueRef value, LLVMValueRef barrier) {
  if (!follows(value, barrier)) return;
  GV_EACH (operand, gv_ir_operands(value)) move_before(ir, operand, barrier);
  gv_ir_before(ir, barrier);
  LLVMInstructionRemoveFromParent(value);
  LLVMInsertIntoBuilderWithName(ir->b, value, gv_ir_format("%s", gv_ir_name(value)));
}

static void hoist_above(gv_ir_t* ir, LLVMValueRef barrier) {
  uint64_t bytes = 0;
  GV_EACH (each, gv_ir_block_instructions(LLVMGetInstructionParent(barrier))) {
    if (!follows(each, barrier)) continue;
    if (orders_loads(each)) return;
    if (!LLVMIsALoadInst(each) || gv_ir_space(gv_ir_address(each)) != GV_IR_DEVICE) continue;
    bytes += (gv_ir_size(ir, LLVMTypeOf(each)) + 3) / 4 * 4;
    if (bytes > MAX_BYTES) return;
    if (can_compute_before(gv_ir_address(each), barrier, MAX_ADDRESS_DEPTH))
      move_before(ir, each, barrier);
  }
}

void gv_cuda_hoist_loads(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  gv_flow_t* flow = gv_flow_analyze(entry);
  GV_EACH (each, gv_ir_instructions(entry)) {
    if (gv_ir_called(each, "metal.barrier") && precedes_every_write(flow, each))
      hoist_above(ir, each);
  }
  gv_flow_free(flow);
}
