// find-masks: gives each SIMD function the mask of the lanes that reach it together.
//
//   if (c) metal.ballot(x)   ->   m = cuda.vote(all, c);  if (c) cuda.masked.ballot(x, m)
//
// The hardware cannot say which those are: it may run lanes apart that belong together. With their
// masks the functions wait for each other, whatever LLVM or the assembler then does to the code.
// So this runs first, and from here on no pass can change which lanes meet.
//
// A block's mask is that of a block above it, unless lanes can turn away in between. It then comes
// from a vote at the branch that leads to it. A function with a block that fits neither rule is
// first made into nested branches and loops, where every block does.
#include <llvm-c/Transforms/PassBuilder.h>

#include "cuda/divergence.h"
#include "cuda/machine.h"

enum { MOST_EMPTY_BLOCKS = 8 };

typedef enum rule_t {
  START,      // The function's own mask.
  SAME,       // That of the block `from`.
  SURVIVORS,  // That of `from`, without the lanes that have ended.
  EDGE,       // The lanes that `from` sends here.
  TURNS,      // A loop's header, which loses lanes on the way to the latch `from`.
  NO_RULE,
} rule_t;

typedef struct source_t {
  rule_t rule;
  LLVMBasicBlockRef from;
  LLVMValueRef mask;
} source_t;

typedef struct finder_t {
  gv_ir_t* ir;
  LLVMValueRef function;
  bool is_entry;
  bool can_end;  // A thread that returns from the function ends.
  gv_divergence_t divergence;
  gv_map_t sources;
} finder_t;

static bool needs_mask(LLVMValueRef value) {
  return gv_ir_called(value, "cuda.lanes") ||
         (gv_ir_joins_lanes(value) && !gv_ir_called(value, "metal.matrix."));
}

// Adds `start` and the blocks that lead to it, but not through `limit`, to the set and the list.
static void collect(gv_map_t* set, gv_values_t* list, LLVMValueRef start, LLVMBasicBlockRef limit) {
  size_t next = list->count;
  if (gv_table_mark(set, start)) gv_values_add(list, start);
  for (; next < list->count; next++) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(list->items[next]);
    if (block == limit) continue;
    GV_EACH (from, gv_ir_predecessors(block)) {
      if (gv_table_mark(set, from)) gv_values_add(list, from);
    }
  }
}

// Choosing a rule ---------------------------------------------------------------------------------

// A lane with more to do could be made to wait for the others, which wait for it to end.
static bool only_returns(LLVMBasicBlockRef block) {
  for (int hops = 0; hops < MOST_EMPTY_BLOCKS; hops++) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    if (!LLVMIsABranchInst(first) || LLVMIsConditional(first)) return LLVMIsAReturnInst(first);
    block = LLVMGetSuccessor(first, 0);
  }
  return false;
}

// What becomes of the lanes that part at `fork`, on their way from `top` to `bottom`.
static rule_t follow_fork(const finder_t* finder, const gv_map_t* between, LLVMBasicBlockRef fork,
                          LLVMBasicBlockRef top, LLVMBasicBlockRef bottom) {
  LLVMBasicBlockRef end = gv_rejoining_place(finder->divergence.flow, fork);
  rule_t rule = SAME;
  gv_map_t seen = {0};
  for (gv_values_t due = gv_ir_successors(fork); due.count && rule != NO_RULE;) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(due.items[--due.count]);
    if (block == bottom || !gv_table_mark(&seen, block)) continue;
    if (block == top || !gv_table_get(between, block)) {
      rule = finder->can_end && only_returns(block) ? SURVIVORS : NO_RULE;
    } else if (block != end) {
      GV_EACH (next, gv_ir_successors(block)) gv_values_add(&due, next);
    }
  }
  gv_map_free(&seen);
  return rule;
}

// Whether all the lanes at `top` come to `bottom` if any does. For a loop's header the two are one.
static rule_t follow(const finder_t* finder, LLVMBasicBlockRef top, LLVMBasicBlockRef bottom) {
  gv_map_t between = {0};
  gv_values_t blocks = {0};
  GV_EACH (from, gv_ir_predecessors(bottom)) {
    if (gv_flow_dominates(finder->divergence.flow, top, LLVMValueAsBasicBlock(from))) {
      collect(&between, &blocks, from, top);
    }
  }
  rule_t worst = SAME;
  GV_EACH (each, blocks) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(each);
    if (worst == NO_RULE || !gv_varies(&finder->divergence, LLVMGetBasicBlockTerminator(block))) {
      continue;
    }
    rule_t rule = follow_fork(finder, &between, block, top, bottom);
    if (rule != SAME) worst = rule;
  }
  gv_map_free(&between);
  return worst;
}

// MSL requires that all lanes reach a matrix function.
static bool has_all_lanes(LLVMBasicBlockRef block) {
  GV_EACH (instruction, gv_ir_block_instructions(block)) {
    if (gv_ir_called(instruction, "metal.matrix.")) return true;
  }
  return false;
}

static bool can_vote_on_edge(const finder_t* finder, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  const gv_flow_t* flow = finder->divergence.flow;
  return gv_flow_loop(flow, from) == gv_flow_loop(flow, to) &&
         LLVMIsABranchInst(LLVMGetBasicBlockTerminator(from));
}

static source_t choose_for_header(const finder_t* finder, LLVMBasicBlockRef header) {
  const gv_flow_t* flow = finder->divergence.flow;
  LLVMBasicBlockRef before = gv_flow_dominator(flow, header);
  if (follow(finder, header, header) == SAME) return (source_t){SAME, before};
  gv_values_t predecessors = gv_ir_predecessors(header);
  LLVMBasicBlockRef latch = LLVMValueAsBasicBlock(predecessors.items[0]);
  if (latch == before) latch = LLVMValueAsBasicBlock(predecessors.items[1]);
  bool is_plain = predecessors.count == 2 && can_vote_on_edge(finder, latch, header);
  return (source_t){is_plain ? TURNS : NO_RULE, latch};
}

static source_t choose(const finder_t* finder, LLVMBasicBlockRef block) {
  const gv_flow_t* flow = finder->divergence.flow;
  LLVMBasicBlockRef above = gv_flow_dominator(flow, block), loop = gv_flow_loop(flow, block);
  if (!above) return (source_t){START};
  if (has_all_lanes(block)) return (source_t){SAME, LLVMGetEntryBasicBlock(finder->function)};
  if (loop == block) return choose_for_header(finder, block);
  if (gv_ir_predecessors(block).count == 1 && can_vote_on_edge(finder, above, block)) {
    return (source_t){EDGE, above};
  }
  while (gv_flow_loop(flow, above) != loop) above = gv_flow_dominator(flow, above);
  return (source_t){follow(finder, above, block), above};
}

// Chooses the rules for `block` and for those that its mask comes from. False if one has none.
static bool plan(finder_t* finder, LLVMBasicBlockRef block) {
  if (gv_table_get(&finder->sources, block)) return true;
  source_t* source = gv_ir_allocate(1, sizeof *source);
  *source = choose(finder, block);
  gv_table_put(&finder->sources, block, source);
  if (source->rule == START || source->rule == NO_RULE) return source->rule == START;
  return plan(finder, source->from) &&
         (source->rule != TURNS || plan(finder, gv_flow_dominator(finder->divergence.flow, block)));
}

// Returns an operation whose block has no rule, or NULL.
static LLVMValueRef plan_function(finder_t* finder) {
  finder->divergence = gv_divergence_analyze(finder->function);
  finder->sources = (gv_map_t){0};
  GV_EACH (each, gv_ir_instructions(finder->function)) {
    if (needs_mask(each) && !plan(finder, LLVMGetInstructionParent(each))) return each;
  }
  return NULL;
}

// Nesting -----------------------------------------------------------------------------------------

// A thread that returned would wait at the end of each branch around it, for lanes that may be
// waiting for it at a barrier. So it ends where it returns.
static void end_threads_early(gv_ir_t* ir, LLVMValueRef function) {
  GV_EACH (end, gv_ir_instructions(function)) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(end);
    if (!LLVMIsAReturnInst(end) || LLVMGetFirstInstruction(block) != end) continue;
    GV_EACH (from, gv_ir_predecessors(block)) {
      gv_ir_at_start(ir, gv_llvm_split_edge(LLVMValueAsBasicBlock(from), block));
      gv_cuda_end_thread(ir);
    }
  }
}

// LLVM 22's structurizecfg hoists a free instruction that its block hands to a phi, and can then
// give the phi the wrong value. It finds none in an empty block.
static void empty_blocks_before_phis(LLVMValueRef function) {
  GV_EACH (jump, gv_ir_instructions(function)) {
    if (!LLVMIsABranchInst(jump) || LLVMIsConditional(jump)) continue;
    LLVMBasicBlockRef next = LLVMGetSuccessor(jump, 0);
    if (gv_ir_phis(next).count) gv_llvm_split_edge(LLVMGetInstructionParent(jump), next);
  }
}

static void nest(const finder_t* finder, LLVMTargetMachineRef machine) {
  LLVMValueRef function = finder->function;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMCantFail(LLVMRunPassesOnFunction(function, "lower-switch", machine, options));
  if (finder->can_end) end_threads_early(finder->ir, function);
  LLVMCantFail(LLVMRunPassesOnFunction(function, "mergereturn,unify-loop-exits", machine, options));
  empty_blocks_before_phis(function);
  LLVMCantFail(
      LLVMRunPassesOnFunction(function, "structurizecfg,loop-simplify,lcssa", machine, options));
}

// Writing the masks -------------------------------------------------------------------------------

static LLVMValueRef mask_of(finder_t* finder, LLVMBasicBlockRef block);

static LLVMValueRef vote(gv_ir_t* ir, LLVMValueRef mask, LLVMValueRef condition) {
  return gv_ir_call(ir, "cuda.vote", ir->i32, GV_VALUES(mask, condition));
}

static LLVMValueRef mask_of_edge(finder_t* finder, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  gv_ir_t* ir = finder->ir;
  LLVMValueRef mask = mask_of(finder, from), branch = LLVMGetBasicBlockTerminator(from);
  if (!gv_varies(&finder->divergence, branch)) return mask;
  gv_ir_before(ir, branch);
  LLVMValueRef condition = LLVMGetCondition(branch);
  return vote(ir, mask,
              LLVMGetSuccessor(branch, 0) == to ? condition : LLVMBuildNot(ir->b, condition, ""));
}

static void write_mask(finder_t* finder, LLVMBasicBlockRef block, source_t* source) {
  gv_ir_t* ir = finder->ir;
  if (source->rule == SAME) {
    source->mask = mask_of(finder, source->from);
  } else if (source->rule == EDGE) {
    source->mask = mask_of_edge(finder, source->from, block);
  } else if (source->rule == SURVIVORS) {
    LLVMValueRef mask = mask_of(finder, source->from);
    gv_ir_at_start(ir, block);
    source->mask = vote(ir, mask, gv_ir_constant(ir->i1, 1));
  } else if (source->rule == TURNS) {
    LLVMBasicBlockRef from[] = {gv_flow_dominator(finder->divergence.flow, block), source->from};
    gv_ir_before(ir, LLVMGetFirstInstruction(block));
    source->mask = LLVMBuildPhi(ir->b, ir->i32, "");
    LLVMValueRef masks[] = {mask_of(finder, from[0]), mask_of_edge(finder, from[1], block)};
    LLVMAddIncoming(source->mask, masks, from, 2);
  } else if (finder->is_entry) {
    gv_ir_at_start(ir, block);
    source->mask = gv_ir_call(ir, "cuda.all_lanes", ir->i32, GV_NO_VALUES);
  } else {
    source->mask = LLVMGetLastParam(finder->function);
  }
}

static LLVMValueRef mask_of(finder_t* finder, LLVMBasicBlockRef block) {
  source_t* source = gv_table_get(&finder->sources, block);
  if (!source->mask) write_mask(finder, block, source);
  return source->mask;
}

static void give_mask(finder_t* finder, LLVMValueRef call) {
  gv_ir_t* ir = finder->ir;
  LLVMValueRef value = mask_of(finder, LLVMGetInstructionParent(call));
  const char* name = gv_ir_called(call, "metal.");
  if (name) {
    gv_values_t arguments = gv_ir_operands(call);
    gv_values_add(&arguments, value);
    gv_ir_before(ir, call);
    value = gv_ir_call(ir, gv_ir_format("cuda.masked.%s", name), LLVMTypeOf(call), arguments);
  }
  gv_ir_replace(call, value);
}

static void find_in(gv_ir_kernel_t* kernel, finder_t* finder) {
  if (plan_function(finder)) {
    nest(finder, kernel->machine);
    LLVMValueRef stray = plan_function(finder);
    if (stray) {
      gv_ir_refuse(kernel, stray, "cuda does not support a SIMD-group function in an endless loop");
      return;
    }
  }
  GV_EACH (call, gv_ir_instructions(finder->function)) {
    if (needs_mask(call)) give_mask(finder, call);
  }
}

// The assembler takes the lanes that call a function together to return together.
static void meet_before_returning(gv_ir_t* ir, LLVMValueRef function) {
  GV_EACH (end, gv_ir_instructions(function)) {
    if (!LLVMIsAReturnInst(end)) continue;
    gv_ir_before(ir, end);
    gv_ir_call(ir, "cuda.masked.simd_barrier", ir->none,
               GV_VALUES(gv_ir_i32(ir, 0), LLVMGetLastParam(function)));
  }
}

void gv_cuda_find_masks(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_cuda_build_t* build = gv_cuda_build(kernel);
  bool joins = false;
  GV_EACH (call, gv_ir_calls(kernel->module, "metal.")) joins |= needs_mask(call);
  if (joins) build->description.traits |= GV_CUDA_JOINS_LANES | GV_CUDA_SEES_LANES;
  // Where a block runs several threadgroups, a thread that has returned cannot end. It would wait
  // for its lanes while they wait for it at a barrier.
  if ((build->variant & GV_CUDA_VARIANT_FLAT) &&
      !(joins && gv_ir_calls(kernel->module, "metal.barrier").count)) {
    build->description.traits |= GV_CUDA_LOOPS;
  }
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  if (joins) gv_cuda_add_parameter(ir, entry, "cuda.lanes", ir->i32);
  GV_EACH (function, joins ? gv_ir_functions(kernel->module) : GV_NO_VALUES) {
    bool can_end = function == entry && !(build->description.traits & GV_CUDA_LOOPS);
    find_in(kernel, &(finder_t){ir, function, function == entry, can_end});
    if (function != entry) meet_before_returning(ir, function);
  }
  GV_EACH (call, gv_ir_calls(kernel->module, "metal.never")) {
    gv_ir_replace(call, LLVMConstNull(ir->i1));
  }
}
