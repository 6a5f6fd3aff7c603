// offer-shuffles: lets a shuffle read lanes that have its value but skip the shuffle itself.
//
//   x = ...;  if (c) shuffle(x, lane - 1)
//     ->  x = ...;  offer = metal.offer(x);  if (c) metal.shuffle_offered(offer, lane - 1)
//
// On a GPU a shuffle reads a register, so scans that are written like this work. The offer goes as
// early as the value exists, but not before a `return` that some lanes could take: those give 0, as
// sums over partial groups need. This runs before any optimisation moves the value.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

typedef struct search_t {
  gv_ir_t* ir;
  gv_flow_t* flow;
  gv_map_t exits;  // The blocks where the kernel returns.
} search_t;

// Whether an instruction only repacks its operands' bits.
static bool is_repacking(LLVMValueRef value) {
  switch (gv_ir_opcode(value)) {
    case LLVMBitCast:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMFreeze:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: return true;
    default: return false;
  }
}

static bool is_defined_in(const search_t* search, LLVMValueRef value, LLVMBasicBlockRef block) {
  return !LLVMIsAInstruction(value) ||
         gv_flow_dominates(search->flow, LLVMGetInstructionParent(value), block);
}

static bool exists_in(const search_t* search, LLVMValueRef value, LLVMBasicBlockRef block,
                      int depth) {
  enum { DEEPEST = 16 };
  if (is_defined_in(search, value, block)) return true;
  if (!is_repacking(value) || depth == DEEPEST) return false;
  GV_EACH (operand, gv_ir_operands(value)) {
    if (!exists_in(search, operand, block, depth + 1)) return false;
  }
  return true;
}

static LLVMValueRef rebuild_in(const search_t* search, LLVMValueRef value,
                               LLVMBasicBlockRef block) {
  if (is_defined_in(search, value, block)) return value;
  LLVMValueRef copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    LLVMSetOperand(copy, i, rebuild_in(search, LLVMGetOperand(value, i), block));
  }
  LLVMInsertIntoBuilder(search->ir->b, copy);
  return copy;
}

// Marks the blocks that `start` leads to without passing a marked one, and tells whether the kernel
// returns in any.
static bool spread(const search_t* search, gv_map_t* seen, LLVMBasicBlockRef start) {
  bool has_exit = false;
  gv_values_t due = {0};
  gv_values_add(&due, LLVMBasicBlockAsValue(start));
  while (due.count) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(due.items[--due.count]);
    if (!gv_table_mark(seen, block)) continue;
    has_exit |= gv_table_get(&search->exits, block) != NULL;
    GV_EACH (next, gv_ir_successors(block)) gv_values_add(&due, next);
  }
  return has_exit;
}

static bool has_same_lanes(const search_t* search, LLVMBasicBlockRef above,
                           LLVMBasicBlockRef below) {
  LLVMBasicBlockRef loop = gv_flow_loop(search->flow, above);
  if (loop != gv_flow_loop(search->flow, below)) return false;
  GV_EACH (each, loop ? gv_ir_predecessors(loop) : GV_NO_VALUES) {
    LLVMBasicBlockRef latch = LLVMValueAsBasicBlock(each);
    if (!gv_flow_in_loop(search->flow, loop, latch)) continue;
    if (!gv_flow_dominates(search->flow, below, latch)) return false;
  }
  return gv_flow_postdominates(search->flow, below, above);
}

static LLVMBasicBlockRef place_for(const search_t* search, LLVMValueRef shuffle) {
  LLVMBasicBlockRef home = LLVMGetInstructionParent(shuffle);
  LLVMBasicBlockRef place = home;
  gv_map_t seen = {0};
  for (LLVMBasicBlockRef above = gv_flow_dominator(search->flow, home);
       above && exists_in(search, LLVMGetOperand(shuffle, 0), above, 0);
       above = gv_flow_dominator(search->flow, above)) {
    if (search->exits.count && !seen.count) spread(search, &seen, home);
    if (search->exits.count && spread(search, &seen, above)) break;
    LLVMBasicBlockRef loop = gv_flow_loop(search->flow, above);
    if (loop && !gv_flow_in_loop(search->flow, loop, home)) continue;
    if (!has_same_lanes(search, above, place)) place = above;
  }
  gv_map_free(&seen);
  return place;
}

static void offer(const search_t* search, LLVMValueRef shuffle) {
  gv_ir_t* ir = search->ir;
  LLVMBasicBlockRef place = place_for(search, shuffle);
  if (place == LLVMGetInstructionParent(shuffle)) return;
  gv_ir_before(ir, LLVMGetBasicBlockTerminator(place));
  LLVMValueRef value = rebuild_in(search, LLVMGetOperand(shuffle, 0), place);
  LLVMValueRef offered = gv_ir_call(ir, "metal.offer", ir->i32, GV_VALUES(value));
  gv_ir_before(ir, shuffle);
  gv_ir_replace(shuffle, gv_ir_call(ir, "metal.shuffle_offered", ir->i32,
                                    GV_VALUES(offered, LLVMGetOperand(shuffle, 1))));
}

void gv_pass_offer_shuffles(gv_ir_kernel_t* kernel) {
  search_t search = {gv_ir_open(kernel->module)};
  GV_EACH (mark, gv_ir_calls(kernel->module, "metal.exit")) {
    gv_table_mark(&search.exits, LLVMGetInstructionParent(mark));
    gv_ir_replace(mark, NULL);
  }
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    search.flow = NULL;
    GV_EACH (instruction, gv_ir_instructions(function)) {
      const char* rest = gv_ir_called(instruction, "metal.shuffle");
      if (!rest || *rest) continue;
      if (!search.flow) search.flow = gv_flow_analyze(function);
      offer(&search, instruction);
    }
    gv_flow_free(search.flow);
  }
}
