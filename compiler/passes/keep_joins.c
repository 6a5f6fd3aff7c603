// keep-joins: stops LLVM from merging branches whose accesses must happen in order.
//
//   if (lane == 0) s = 1;  if (lane == 1) x = s;
//     ->  if (lane == 0) s = 1;  metal.rejoin();  if (lane == 1) x = s;
//
// For one thread these are two cases of a switch, which could run in either order. The pass marks
// each place where lanes meet after a volatile or atomic access, so it follows keep-lock-step.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

static bool is_ordered(LLVMValueRef instruction) {
  return gv_ir_address(instruction) && (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction));
}

void gv_pass_keep_joins(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_map_t seen = {0};
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    gv_flow_t* flow = NULL;
    GV_EACH (access, gv_ir_instructions(function)) {
      if (!is_ordered(access)) continue;
      if (!flow) flow = gv_flow_analyze(function);
      LLVMBasicBlockRef block = LLVMGetInstructionParent(access);
      while ((block = gv_flow_postdominator(flow, block)) && gv_table_mark(&seen, block)) {
        if (gv_ir_predecessors(block).count < 2 || gv_flow_loop(flow, block) == block) continue;
        gv_ir_at_start(ir, block);
        gv_ir_call(ir, "metal.rejoin", ir->none, GV_NO_VALUES);
      }
    }
    gv_flow_free(flow);
  }
}
