// keep-pace: stops a SIMD-group from getting far ahead of the others after a barrier.
//
//   barrier;  x = shared[lane];  simd_sum(x);  shared[simdgroup] = ...
//     ->  barrier;  x = shared[lane];  pace;  simd_sum(x);  shared[simdgroup] = ...
//
// Kernels that ship read shared values after a barrier, reduce them, and overwrite them with no
// second barrier. That works because a GPU's SIMD-groups keep pace, so here each waits at that SIMD
// function until the others have got as far.
#include "cpu/passes.h"

typedef enum state_t { ELSEWHERE, AFTER_BARRIER, AFTER_READ } state_t;

typedef struct search_t {
  gv_map_t seen[AFTER_READ + 1];
  gv_values_t due[AFTER_READ + 1];  // Instructions to go on from.
  gv_values_t found;
} search_t;

static bool reads_threadgroup(LLVMValueRef instruction) {
  if (gv_ir_called(instruction, GV_CPU_MATRIX_LOAD))
    return gv_ir_space(LLVMGetOperand(instruction, 0)) == GV_IR_THREADGROUP;
  return LLVMIsALoadInst(instruction) &&
         gv_ir_space(gv_ir_address(instruction)) == GV_IR_THREADGROUP;
}

static bool exchanges_values(LLVMValueRef instruction) {
  return gv_ir_joins_lanes(instruction) && !gv_ir_called(instruction, "metal.matrix.") &&
         !gv_ir_called(instruction, "metal.offer");
}

static void walk(search_t* search, LLVMValueRef instruction, state_t state) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
  for (; instruction; instruction = LLVMGetNextInstruction(instruction)) {
    if (gv_ir_called(instruction, "metal.barrier")) return;
    if (reads_threadgroup(instruction)) state = AFTER_READ;
    if (state != AFTER_READ || !exchanges_values(instruction)) continue;
    if (!gv_values_have(&search->found, instruction)) gv_values_add(&search->found, instruction);
    return;
  }
  GV_EACH (next, gv_ir_successors(block)) {
    if (!gv_table_mark(&search->seen[state], next)) continue;
    gv_values_add(&search->due[state], LLVMGetFirstInstruction(LLVMValueAsBasicBlock(next)));
  }
}

void gv_cpu_keep_pace(gv_ir_kernel_t* kernel) {
  search_t search = {0};
  GV_EACH (barrier, gv_ir_calls(kernel->module, "metal.barrier")) {
    gv_values_add(&search.due[AFTER_BARRIER], LLVMGetNextInstruction(barrier));
  }
  for (state_t state = AFTER_BARRIER; state <= AFTER_READ; state++) {
    gv_values_t* due = &search.due[state];
    while (due->count) walk(&search, due->items[--due->count], state);
  }
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (operation, search.found) {
    gv_ir_before(ir, operation);
    gv_ir_call(ir, GV_CPU_PACE, ir->none, GV_NO_VALUES);
  }
}
