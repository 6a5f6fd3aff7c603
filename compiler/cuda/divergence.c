#include "cuda/divergence.h"

#include <string.h>

#include "ir/kernel.h"

typedef struct search_t {
  gv_divergence_t found;
  gv_values_t due;
} search_t;

static bool is_constant(LLVMValueRef value, uint64_t number) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

// Whether all lanes get the same from it, whatever they put in.
static bool unites(LLVMValueRef value) {
  LLVMOpcode opcode = gv_ir_opcode(value);
  if (opcode == LLVMUDiv || opcode == LLVMLShr) {
    return gv_ir_called(LLVMGetOperand(value, 0), "metal.input.thread_index_in_threadgroup") &&
           is_constant(LLVMGetOperand(value, 1), opcode == LLVMUDiv ? 32 : 5);
  }
  return gv_ir_called(value, "metal.ballot") ||
         (gv_ir_called(value, "metal.reduce.") && is_constant(LLVMGetOperand(value, 1), 32));
}

static bool is_source(LLVMValueRef value) {
  switch (gv_ir_opcode(value)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return true;
    case LLVMLoad:
      return LLVMGetVolatile(value) || LLVMIsAtomic(value) ||
             gv_ir_space(gv_ir_address(value)) == GV_IR_THREAD;
    case LLVMCall: break;
    default: return false;
  }
  const char* input = gv_ir_called(value, "metal.input.");
  if (input) return strncmp(input, "thread_", strlen("thread_")) == 0;
  return !gv_ir_called(value, "llvm.") && !gv_ir_called(value, "metal.never") &&
         !gv_ir_called(value, "metal.shuffle") && !gv_ir_called(value, "metal.offer");
}

static void mark(search_t* search, LLVMValueRef value) {
  if (!unites(value) && gv_table_mark(&search->found.varying, value)) {
    gv_values_add(&search->due, value);
  }
}

// Whether lanes that part at `fork` can come to `block` apart.
static bool is_join(const gv_flow_t* flow, LLVMBasicBlockRef fork, LLVMBasicBlockRef block) {
  if (gv_flow_loop(flow, block) == block) return false;
  gv_values_t predecessors = gv_ir_predecessors(block);
  GV_EACH (from, predecessors) {
    for (LLVMBasicBlockRef loop = gv_flow_loop(flow, LLVMValueAsBasicBlock(from));
         loop && !gv_flow_in_loop(flow, loop, block); loop = gv_flow_outer_loop(flow, loop)) {
      if (gv_flow_in_loop(flow, loop, fork)) return true;
    }
  }
  return predecessors.count > 1 && gv_flow_dominates(flow, gv_flow_dominator(flow, block), fork);
}

LLVMBasicBlockRef gv_rejoining_place(const gv_flow_t* flow, LLVMBasicBlockRef fork) {
  LLVMBasicBlockRef end = gv_flow_postdominator(flow, fork), found = end;
  gv_map_t seen = {0};
  for (gv_values_t due = gv_ir_successors(fork); found && due.count;) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(due.items[--due.count]);
    if (block == end || !gv_table_mark(&seen, block)) continue;
    if (gv_flow_loop(flow, block) == block && gv_flow_in_loop(flow, block, end)) found = NULL;
    GV_EACH (next, gv_ir_successors(block)) gv_values_add(&due, next);
  }
  gv_map_free(&seen);
  return found;
}

static void mark_joins(search_t* search, LLVMBasicBlockRef fork) {
  const gv_flow_t* flow = search->found.flow;
  LLVMBasicBlockRef end = gv_rejoining_place(flow, fork);
  gv_map_t seen = {0};
  for (gv_values_t due = gv_ir_successors(fork); due.count;) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(due.items[--due.count]);
    if (!gv_table_mark(&seen, block)) continue;
    if (!gv_table_get(&search->found.joins, block) && is_join(flow, fork, block)) {
      gv_table_mark(&search->found.joins, block);
      GV_EACH (phi, gv_ir_phis(block)) mark(search, phi);
    }
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; block != end && i < LLVMGetNumSuccessors(last); i++) {
      gv_values_add(&due, LLVMBasicBlockAsValue(LLVMGetSuccessor(last, i)));
    }
  }
  gv_map_free(&seen);
}

// A shuffle gives all lanes the same if they name the same lane.
static bool passes_on(LLVMValueRef user, LLVMValueRef value) {
  if (!gv_ir_called(user, "metal.shuffle")) return true;
  return LLVMGetOperand(user, 1) == value;
}

static void mark_sources(search_t* search, LLVMValueRef function) {
  bool is_entry = strcmp(gv_ir_name(function), GV_IR_ENTRY_NAME) == 0;
  for (unsigned i = 0; !is_entry && i < LLVMCountParams(function); i++) {
    mark(search, LLVMGetParam(function, i));
  }
  GV_EACH (instruction, gv_ir_instructions(function)) {
    if (is_source(instruction)) mark(search, instruction);
  }
}

gv_divergence_t gv_divergence_analyze(LLVMValueRef function) {
  search_t search = {{gv_flow_analyze(function)}};
  mark_sources(&search, function);
  while (search.due.count) {
    LLVMValueRef value = search.due.items[--search.due.count];
    if (LLVMIsATerminatorInst(value)) mark_joins(&search, LLVMGetInstructionParent(value));
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      if (passes_on(LLVMGetUser(use), value)) mark(&search, LLVMGetUser(use));
    }
  }
  return search.found;
}
