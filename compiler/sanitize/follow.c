// follow-values: works out which values are bad, and tells the sanitizer where one is used.
//
//   br %c  ->  metal.check(site, the taint of %c != 0, that taint);  br %c
//
// It answers the calls that sanitize/taints.h describes. A branch that only chooses between values,
// as `?:` and `&&` do, is no use of its condition: the choice is tainted instead.
#include "sanitize/follow.h"

#include "llvm/bridge.h"

enum { MOST_CHOICE_BLOCKS = 64 };

static void check_use(gv_ir_t* ir, gv_event_t event, LLVMValueRef value) {
  LLVMValueRef taint = gv_taints_of(ir, value, 0);
  gv_check_insert(ir, (gv_check_t){event}, gv_ir_compare(ir, LLVMIntNE, taint, 0), taint, NULL);
}

// Branches ----------------------------------------------------------------------------------------

static bool has_effect(LLVMValueRef instruction) {
  if (gv_taints_is_call(instruction) || gv_ir_called(instruction, "metal.input.")) return false;
  return !LLVMIsALoadInst(instruction) && gv_llvm_writes_memory(instruction);
}

// Whether all ways from `block` to `join` are short, and neither loop nor have an effect.
static bool only_computes(const gv_flow_t* flow, LLVMBasicBlockRef block, LLVMBasicBlockRef join) {
  gv_values_t blocks = {0};
  gv_values_add(&blocks, LLVMBasicBlockAsValue(block));
  for (size_t i = 0; i < blocks.count; i++) {
    GV_EACH (value, gv_ir_successors(LLVMValueAsBasicBlock(blocks.items[i]))) {
      LLVMBasicBlockRef next = LLVMValueAsBasicBlock(value);
      if (gv_flow_loop(flow, next) != gv_flow_loop(flow, block)) return false;
      if (next == join) continue;
      if (next == gv_flow_loop(flow, next) || blocks.count > MOST_CHOICE_BLOCKS) return false;
      if (gv_values_have(&blocks, value)) continue;
      GV_EACH (instruction, gv_ir_block_instructions(next)) {
        if (has_effect(instruction)) return false;
      }
      gv_values_add(&blocks, value);
    }
  }
  return true;
}

static void taint_choice(gv_follower_t* f, LLVMValueRef branch, LLVMValueRef condition,
                         LLVMBasicBlockRef join) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef choice = gv_table_get(&f->choices, join);
  if (!choice) {
    gv_ir_at_start(ir, join);
    gv_table_put(&f->choices, join, choice = gv_ir_variable(ir, ir->i8));
    LLVMBuildStore(ir->b, f->clean, choice);
    gv_ir_after(ir, choice);
    LLVMBuildStore(ir->b, f->clean, choice);
  }
  gv_ir_before(ir, branch);
  LLVMValueRef taint = LLVMBuildTrunc(ir->b, gv_taints_of(ir, condition, 0), ir->i8, "");
  LLVMBuildStore(ir->b, gv_follow_either(f, LLVMBuildLoad2(ir->b, ir->i8, choice, ""), taint),
                 choice);
}

static LLVMValueRef condition_of(LLVMValueRef branch) {
  if (LLVMIsASwitchInst(branch)) return LLVMGetOperand(branch, 0);
  return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
}

static void check_branches(gv_follower_t* f, LLVMValueRef function) {
  gv_flow_t* flow = gv_flow_analyze(function);
  gv_values_t choices = {0};
  LLVMBasicBlockRef block;
  for (size_t i = 0; (block = gv_flow_block(flow, i)); i++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef join = gv_flow_postdominator(flow, block);
    if (!condition_of(branch)) continue;
    if (join && only_computes(flow, block, join)) {
      gv_values_add(&choices, branch);
    } else {
      gv_ir_before(f->ir, branch);
      check_use(f->ir, GV_ON_BRANCH, condition_of(branch));
    }
  }
  GV_EACH (branch, choices) {
    LLVMBasicBlockRef join = gv_flow_postdominator(flow, LLVMGetInstructionParent(branch));
    if (gv_ir_phis(join).count) taint_choice(f, branch, condition_of(branch), join);
  }
  gv_flow_free(flow);
}

// Calls that were not inlined ---------------------------------------------------------------------

static gv_granules_t granules_of(const gv_ir_t* ir, LLVMValueRef value) {
  uint32_t size = (uint32_t)gv_ir_size(ir, LLVMTypeOf(value));
  return (gv_granules_t){0, size, gv_granule_of(ir, LLVMTypeOf(value), size)};
}

static void pass_taints(gv_ir_t* ir, LLVMValueRef value, uint32_t slot) {
  LLVMValueRef taints = gv_taints_of(ir, value, granules_of(ir, value).granule);
  gv_check_insert(ir, (gv_check_t){GV_ON_PASS, .offset = slot},
                  gv_ir_compare(ir, LLVMIntNE, taints, 0), NULL, taints);
}

static void take_taints(gv_ir_t* ir, LLVMValueRef value, uint32_t slot) {
  gv_ir_after(ir, value);
  LLVMValueRef copy = LLVMBuildFreeze(ir->b, value, "");
  LLVMReplaceAllUsesWith(value, copy);
  LLVMSetOperand(copy, 0, value);
  gv_ir_before(ir, copy);
  gv_taints_add(ir, copy,
                gv_check_ask(ir, (gv_check_t){GV_ON_TAKE, .offset = slot}, NULL, NULL, NULL, 8),
                granules_of(ir, copy));
}

// A pointer stays in sight, so that what was found of it still holds.
static bool is_passed(LLVMValueRef value, size_t slot) {
  return slot < GV_CALL_SLOTS && !gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind);
}

static void check_instruction(gv_ir_t* ir, LLVMValueRef instruction) {
  gv_ir_before(ir, instruction);
  gv_access_t accesses[2];
  for (size_t i = gv_accesses_of(ir, instruction, accesses); i-- > 0;) {
    if (gv_ir_space(accesses[i].pointer) == GV_IR_THREAD) {
      check_use(ir, GV_ON_ADDRESS, accesses[i].pointer);
    }
  }
  if (LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction) &&
      is_passed(LLVMGetOperand(instruction, 0), 0)) {
    pass_taints(ir, LLVMGetOperand(instruction, 0), 0);
  }
  if (!gv_ir_callee(instruction) || LLVMIsDeclaration(gv_ir_callee(instruction))) return;
  gv_values_t arguments = gv_ir_operands(instruction);
  for (size_t i = 0; i < arguments.count; i++) {
    if (is_passed(arguments.items[i], i)) pass_taints(ir, arguments.items[i], i);
  }
  if (LLVMTypeOf(instruction) != ir->none && is_passed(instruction, 0))
    take_taints(ir, instruction, 0);
}

// The pass ----------------------------------------------------------------------------------------

static LLVMValueRef answer(gv_follower_t* f, LLVMValueRef call) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef value = LLVMGetOperand(call, 0), taints = gv_ir_i64(ir, 0);
  uint64_t step = 8 * LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1));
  uint64_t end = 8 * gv_ir_size(ir, LLVMTypeOf(value));
  if (!step) step = end;
  for (uint64_t i = 0; i * step < end; i++) {
    LLVMValueRef taint = gv_follow_bits(f, value, i * step, (i + 1) * step, call);
    if (taint == f->clean) continue;
    taint = gv_ir_apply(ir, LLVMShl, gv_check_operand(ir, taint), 8 * (int64_t)i);
    taints = LLVMBuildOr(ir->b, taint, taints, "");
  }
  return taints;
}

void gv_sanitize_follow_values(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_follower_t f = {ir, LLVMConstNull(ir->i8), gv_check_list(ir)};
  gv_values_t instructions = gv_ir_all_instructions(ir->module), variables = {0};
  GV_EACH (function, gv_ir_functions(ir->module)) {
    GV_EACH (variable, gv_follow_announce_variables(&f, function))
      gv_values_add(&variables, variable);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
      if (is_passed(LLVMGetParam(function, i), i)) take_taints(ir, LLVMGetParam(function, i), i);
    }
    check_branches(&f, function);
  }
  GV_EACH (instruction, instructions) check_instruction(ir, instruction);
  GV_EACH (instruction, instructions) gv_follow_local_access(&f, instruction);
  GV_EACH (call, gv_ir_calls(ir->module, GV_TAINTS_OF))
    LLVMReplaceAllUsesWith(call, answer(&f, call));
  while (gv_follow_next_phi(&f)) continue;

  GV_EACH (variable, variables) gv_follow_make_room(&f, variable);
  GV_EACH (call, gv_ir_calls(ir->module, GV_TAINTS_OF)) gv_ir_replace(call, NULL);
  GV_EACH (call, gv_ir_calls(ir->module, GV_TAINTED)) gv_ir_replace(call, LLVMGetOperand(call, 0));
  GV_EACH (call, gv_ir_calls(ir->module, GV_UNWRITTEN))
    gv_ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
}
