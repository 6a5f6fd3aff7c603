// serialize-loops: moves a loop into a function that each lane runs in turn, where that is cheaper.
//
//   for (j = starts[i]; j < starts[i + 1]; j++) sum += x[j];  ->  sum = metal.cpu.serial(...)
//
// In step, every lane would wait for the longest row, and each turn would need a gather. The loop
// must have nothing through which lanes could notice the order: no SIMD-group function, barrier,
// atomic or access that `keep-lock-step` marked.
#include <string.h>

#include "cpu/loop_costs.h"
#include "cpu/passes.h"

// A close call goes to the vectors, whose speed depends less on the data.
#define MARGIN 1.3f

typedef struct loop_t {
  LLVMBasicBlockRef header, exit;
  gv_values_t blocks;
} loop_t;

bool gv_cpu_is_serial(LLVMValueRef function) {
  return strncmp(gv_ir_name(function), GV_CPU_SERIAL, strlen(GV_CPU_SERIAL)) == 0;
}

static bool is_native(const gv_ir_kernel_t* kernel, LLVMTypeRef type) {
  type = gv_ir_scalar_type(type);
  return !gv_ir_is(type, LLVMBFloatTypeKind) &&
         (!gv_ir_is(type, LLVMHalfTypeKind) || gv_cpu_has_half(kernel));
}

static bool can_pass(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return !gv_ir_is(type, LLVMVectorTypeKind) && !gv_ir_is(type, LLVMStructTypeKind) &&
         !gv_ir_is(type, LLVMArrayTypeKind);
}

static bool is_inside(const gv_flow_t* flow, const loop_t* loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) &&
         gv_flow_in_loop(flow, loop->header, LLVMGetInstructionParent(value));
}

static bool can_move(const gv_ir_kernel_t* kernel, const gv_flow_t* flow, const loop_t* loop,
                     LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction) && !LLVMGetIntrinsicID(gv_ir_callee(instruction))) return false;
  if (gv_ir_address(instruction) && (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction)))
    return false;
  if (LLVMIsAFenceInst(instruction) || !is_native(kernel, LLVMTypeOf(instruction))) return false;
  GV_EACH (operand, gv_ir_operands(instruction)) {
    if (!is_native(kernel, LLVMTypeOf(operand))) return false;
    if (!LLVMIsAConstant(operand) && !is_inside(flow, loop, operand) && !can_pass(operand))
      return false;
  }
  return true;
}

// Fills in all but the header. Returns false if the loop cannot move.
static bool survey(const gv_ir_kernel_t* kernel, const gv_flow_t* flow, loop_t* loop) {
  GV_EACH (value, gv_ir_blocks(LLVMGetBasicBlockParent(loop->header))) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(value);
    if (!gv_flow_in_loop(flow, loop->header, block)) continue;
    gv_values_add(&loop->blocks, value);
    GV_EACH (each, gv_ir_block_instructions(block)) {
      if (!can_move(kernel, flow, loop, each)) return false;
    }
    GV_EACH (successor, gv_ir_successors(block)) {
      LLVMBasicBlockRef next = LLVMValueAsBasicBlock(successor);
      if (gv_flow_in_loop(flow, loop->header, next)) continue;
      if (loop->exit && loop->exit != next) return false;
      loop->exit = next;
    }
  }
  GV_EACH (phi, loop->exit ? gv_ir_phis(loop->exit) : GV_NO_VALUES) {
    if (!can_pass(phi) || !is_native(kernel, LLVMTypeOf(phi))) return false;
  }
  return loop->exit;
}

// Moves -------------------------------------------------------------------------------------------

// The values that the blocks use and do not define.
static gv_values_t inputs_of(gv_values_t blocks) {
  gv_map_t seen = {0};
  gv_values_t inputs = {0};
  GV_EACH (block, blocks) {
    GV_EACH (each, gv_ir_block_instructions(LLVMValueAsBasicBlock(block)))
      gv_table_mark(&seen, each);
  }
  GV_EACH (block, blocks) {
    GV_EACH (each, gv_ir_block_instructions(LLVMValueAsBasicBlock(block))) {
      GV_EACH (operand, gv_ir_operands(each)) {
        if ((LLVMIsAInstruction(operand) || LLVMIsAArgument(operand)) &&
            gv_table_mark(&seen, operand))
          gv_values_add(&inputs, operand);
      }
    }
  }
  return inputs;
}

static void use_parameters(LLVMValueRef function, gv_values_t inputs) {
  gv_map_t parameters = {0};
  for (size_t i = 0; i < inputs.count; i++)
    gv_table_put(&parameters, inputs.items[i], LLVMGetParam(function, i));
  GV_EACH (each, gv_ir_instructions(function)) {
    for (int i = 0; i < LLVMGetNumOperands(each); i++) {
      LLVMValueRef parameter = gv_table_get(&parameters, LLVMGetOperand(each, i));
      if (parameter) LLVMSetOperand(each, i, parameter);
    }
  }
}

// The function starts with an empty block of the preheader's, and ends with the exit's phis.
static void outline(gv_ir_t* ir, const loop_t* loop) {
  LLVMBasicBlockRef preheader = NULL;
  GV_EACH (block, gv_ir_predecessors(loop->header)) {
    if (!gv_values_have(&loop->blocks, block)) preheader = LLVMValueAsBasicBlock(block);
  }
  LLVMBasicBlockRef start = gv_llvm_split_before(LLVMGetBasicBlockTerminator(preheader));
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(preheader);
  gv_values_t results = gv_ir_phis(loop->exit), blocks = {0};
  LLVMValueRef after_phis = results.count ? LLVMGetNextInstruction(results.items[results.count - 1])
                                          : LLVMGetFirstInstruction(loop->exit);
  LLVMBasicBlockRef rest = gv_llvm_split_before(after_phis);
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop->exit));
  gv_values_add(&blocks, LLVMBasicBlockAsValue(start));
  GV_EACH (block, loop->blocks) gv_values_add(&blocks, block);
  gv_values_add(&blocks, LLVMBasicBlockAsValue(loop->exit));

  gv_values_t inputs = inputs_of(blocks);
  LLVMTypeRef* types = gv_ir_allocate(results.count, sizeof *types);
  for (size_t i = 0; i < results.count; i++) types[i] = LLVMTypeOf(results.items[i]);
  LLVMTypeRef result =
      results.count ? LLVMStructTypeInContext(ir->context, types, results.count, false) : ir->none;
  LLVMValueRef function =
      LLVMAddFunction(ir->module, GV_CPU_SERIAL, gv_ir_function_type(result, inputs));
  LLVMSetLinkage(function, LLVMInternalLinkage);

  gv_ir_before(ir, jump);
  LLVMValueRef call = LLVMBuildCall2(ir->b, LLVMGlobalGetValueType(function), function,
                                     inputs.items, inputs.count, "");
  for (size_t i = 0; i < results.count; i++) {
    LLVMReplaceAllUsesWith(results.items[i], LLVMBuildExtractValue(ir->b, call, i, ""));
  }
  LLVMSetSuccessor(jump, 0, rest);

  GV_EACH (block, blocks) {
    LLVMRemoveBasicBlockFromParent(LLVMValueAsBasicBlock(block));
    LLVMAppendExistingBasicBlock(function, LLVMValueAsBasicBlock(block));
  }
  use_parameters(function, inputs);
  LLVMPositionBuilderAtEnd(ir->b, loop->exit);
  if (results.count) {
    LLVMBuildAggregateRet(ir->b, results.items, results.count);
  } else {
    LLVMBuildRetVoid(ir->b);
  }
}

static void serialize(gv_ir_kernel_t* kernel, gv_ir_t* ir, LLVMValueRef function) {
  gv_flow_t* flow = gv_flow_analyze(function);
  const gv_lane_plan_t* plan = NULL;
  loop_t* chosen = gv_ir_allocate(LLVMCountBasicBlocks(function), sizeof *chosen);
  size_t count = 0;
  LLVMBasicBlockRef block;
  for (size_t i = 0; (block = gv_flow_block(flow, i)); i++) {
    bool is_taken = false;
    for (size_t j = 0; j < count; j++) is_taken |= gv_flow_in_loop(flow, chosen[j].header, block);
    loop_t loop = {block};
    if (is_taken || gv_flow_loop(flow, block) != block || !survey(kernel, flow, &loop)) continue;
    if (!plan) plan = gv_lane_plan_function(ir, function);
    gv_loop_costs_t costs = gv_estimate_loop(plan, flow, block, gv_cpu_register_size(kernel));
    if (MARGIN * costs.serial < costs.vector) chosen[count++] = loop;
  }
  gv_flow_free(flow);
  for (size_t i = 0; i < count; i++) outline(ir, &chosen[i]);
}

void gv_cpu_serialize_loops(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) serialize(kernel, ir, function);
}
