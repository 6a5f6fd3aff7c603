// keep-turns: keeps a SIMD function in the loop that it is written in.
//
//   for (...) { if (c) { simd_sum(x); break; } }
//     ->  for (...) { if (c) { simd_sum(x); if (metal.never()) continue; break; } }
//
// A block that always leaves a loop is not part of it, so lanes that got there in different turns
// would meet there. An edge back to the header, which is never taken, makes it part of the loop.
// Before inlining, the blocks are in the source's order, which tells what is written inside.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

typedef struct edge_t {
  LLVMValueRef operation;
  LLVMBasicBlockRef header;
} edge_t;

// The calls that lead to a SIMD function.
static gv_map_t find_operations(LLVMModuleRef module) {
  gv_values_t calls = {0};
  gv_map_t found = {0};
  GV_EACH (call, gv_ir_calls(module, "metal.")) {
    if (gv_ir_joins_lanes(call)) gv_values_add(&calls, call);
  }
  for (size_t i = 0; i < calls.count; i++) {
    LLVMValueRef function = gv_ir_function_of(calls.items[i]);
    gv_table_mark(&found, calls.items[i]);
    GV_EACH (user, gv_table_mark(&found, function) ? gv_ir_users(function) : GV_NO_VALUES) {
      if (gv_ir_callee(user) == function) gv_values_add(&calls, user);
    }
  }
  return found;
}

static LLVMValueRef last_operation(const gv_map_t* operations, LLVMBasicBlockRef block) {
  LLVMValueRef each = LLVMGetLastInstruction(block);
  while (each && !gv_table_get(operations, each)) each = LLVMGetPreviousInstruction(each);
  return each;
}

// The innermost loop that starts before `block` and has a block after it.
static LLVMBasicBlockRef loop_around(const gv_flow_t* flow, LLVMBasicBlockRef block) {
  for (LLVMBasicBlockRef later = LLVMGetNextBasicBlock(block); later;
       later = LLVMGetNextBasicBlock(later)) {
    for (LLVMBasicBlockRef loop = gv_flow_loop(flow, later); loop;
         loop = gv_flow_outer_loop(flow, loop)) {
      if (gv_flow_dominates(flow, loop, block)) return loop;
    }
  }
  return NULL;
}

static void add_edge(gv_ir_t* ir, edge_t edge) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(edge.operation);
  LLVMBasicBlockRef rest = gv_llvm_split_before(LLVMGetNextInstruction(edge.operation));
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
  gv_ir_before(ir, jump);
  LLVMBuildCondBr(ir->b, gv_ir_call(ir, "metal.never", ir->i1, GV_NO_VALUES), edge.header, rest);
  gv_ir_replace(jump, NULL);
  GV_EACH (phi, gv_ir_phis(edge.header)) LLVMAddIncoming(phi, &phi, &block, 1);
}

void gv_pass_keep_turns(gv_ir_kernel_t* kernel) {
  if (kernel->is_rearranged) return;
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_map_t operations = find_operations(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    if (!gv_table_get(&operations, function)) continue;
    gv_flow_t* flow = NULL;
    edge_t* edges = gv_ir_allocate(LLVMCountBasicBlocks(function), sizeof *edges);
    size_t count = 0;
    GV_EACH (each, gv_ir_blocks(function)) {
      LLVMBasicBlockRef block = LLVMValueAsBasicBlock(each);
      edge_t edge = {last_operation(&operations, block)};
      if (!edge.operation) continue;
      if (!flow) flow = gv_flow_analyze(function);
      edge.header = loop_around(flow, block);
      if (edge.header && !gv_flow_in_loop(flow, edge.header, block)) edges[count++] = edge;
    }
    gv_flow_free(flow);
    for (size_t i = 0; i < count; i++) add_edge(ir, edges[i]);
  }
}
