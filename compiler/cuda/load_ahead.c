// load-ahead: starts a loop's loads from device memory a turn early, before its matrix products.
//
//   loop { x = load p;  store x;  barrier;  multiply;  p += n }
//     ->  x = load p;  loop { store x;  barrier;  x = load (last ? p : p + n);  multiply;  p += n }
//
// The loop must be one block that writes no device memory, and every thread runs it, since it has a
// barrier. So a load gives the same a turn earlier. The last turn loads its own tile again.
#include <string.h>

#include "cuda/machine.h"
#include "llvm/bridge.h"

enum { MOST_BYTES = 128, DEEPEST = 24 };  // Each loaded word needs a register for a whole turn.

typedef struct loop_t {
  gv_ir_t* ir;
  LLVMBasicBlockRef body, before;
  LLVMValueRef end;
  gv_map_t computable[2];  // In this turn, and in the next.
} loop_t;

typedef enum turn_t { FIRST, THIS, NEXT } turn_t;

static bool has_text(LLVMValueRef value, const char* part) {
  if (!LLVMIsACallInst(value) || !LLVMIsAInlineAsm(LLVMGetCalledValue(value))) return false;
  return strstr(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(value), &(size_t){0}), part);
}

static bool is_barrier(LLVMValueRef value) {
  return gv_ir_called(value, "llvm.nvvm.barrier.cta.sync");
}

static bool loads_from_device(LLVMValueRef value) {
  return LLVMIsALoadInst(value) ? gv_ir_space(gv_ir_address(value)) == GV_IR_DEVICE
                                : has_text(value, "ld.global");
}

static bool may_order_device_memory(LLVMValueRef value) {
  if (gv_ir_address(value)) {
    unsigned space = gv_ir_space(gv_ir_address(value));
    return space != GV_IR_THREADGROUP && gv_llvm_writes_memory(value);
  }
  return gv_llvm_writes_memory(value) && !is_barrier(value) && !has_text(value, "st.shared") &&
         !has_text(value, "bar.warp.sync") && !gv_ir_called(value, "llvm.nvvm.bar.warp.sync") &&
         !gv_ir_called(value, "llvm.nvvm.shfl");
}

static bool is_inside(const loop_t* loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == loop->body;
}

static bool can_compute(loop_t* loop, LLVMValueRef value, turn_t turn, int depth);

static bool can_compute_operands(loop_t* loop, LLVMValueRef value, turn_t turn, int depth) {
  GV_EACH (operand, gv_ir_operands(value)) {
    if (!can_compute(loop, operand, turn, depth - 1)) return false;
  }
  return true;
}

static bool can_compute(loop_t* loop, LLVMValueRef value, turn_t turn, int depth) {
  if (!is_inside(loop, value) || gv_table_get(&loop->computable[turn == NEXT], value)) return true;
  bool can = LLVMIsAPHINode(value)
                 ? turn == THIS || can_compute(loop, gv_ir_incoming(value, loop->body), THIS, depth)
                 : depth > 0 && !gv_llvm_reads_memory(value) && gv_llvm_is_speculatable(value) &&
                       can_compute_operands(loop, value, turn, depth);
  if (can) gv_table_mark(&loop->computable[turn == NEXT], value);
  return can;
}

// Copies what gives `value` in that turn. `copies` has a table for each turn.
static LLVMValueRef compute(loop_t* loop, LLVMValueRef value, turn_t turn, gv_map_t* copies) {
  if (!is_inside(loop, value) || (turn == THIS && LLVMIsAPHINode(value))) return value;
  if (LLVMIsAPHINode(value) && turn == FIRST) return gv_ir_incoming(value, loop->before);
  LLVMValueRef copy = gv_table_get(&copies[turn], value);
  if (copy) return copy;
  if (LLVMIsAPHINode(value)) {
    LLVMValueRef condition = compute(loop, LLVMGetCondition(loop->end), THIS, copies);
    LLVMValueRef next = compute(loop, gv_ir_incoming(value, loop->body), THIS, copies);
    bool repeats_if_true = LLVMGetSuccessor(loop->end, 0) == loop->body;
    copy = LLVMBuildSelect(loop->ir->b, condition, repeats_if_true ? next : value,
                           repeats_if_true ? value : next, "");
  } else {
    copy = LLVMInstructionClone(value);
    gv_values_t operands = gv_ir_operands(value);
    for (unsigned i = 0; i < operands.count; i++) {
      LLVMSetOperand(copy, i, compute(loop, operands.items[i], turn, copies));
    }
    LLVMInsertIntoBuilder(loop->ir->b, copy);
  }
  gv_table_put(&copies[turn], value, copy);
  return copy;
}

// Narrow elements stay packed in words from one turn to the next.
static LLVMTypeRef carried_type(gv_ir_t* ir, LLVMTypeRef type) {
  uint64_t bits = gv_ir_is(type, LLVMVectorTypeKind) ? gv_llvm_plain_bits(type) : 0;
  return bits && bits % 32 == 0 ? LLVMVectorType(ir->i32, (unsigned)bits / 32) : type;
}

static void move_loads(loop_t* loop, gv_values_t loads, LLVMValueRef barrier) {
  gv_ir_t* ir = loop->ir;
  gv_map_t copies[NEXT + 1] = {0};
  GV_EACH (load, loads) {
    LLVMTypeRef type = carried_type(ir, LLVMTypeOf(load));
    gv_ir_before(ir, LLVMGetBasicBlockTerminator(loop->before));
    LLVMValueRef first = LLVMBuildBitCast(ir->b, compute(loop, load, FIRST, copies), type, "");
    gv_ir_before(ir, barrier);
    LLVMValueRef next = LLVMBuildBitCast(ir->b, compute(loop, load, NEXT, copies), type, "");
    gv_ir_before(ir, LLVMGetFirstInstruction(loop->body));
    LLVMValueRef phi = LLVMBuildPhi(ir->b, type, "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){first, next},
                    (LLVMBasicBlockRef[]){loop->before, loop->body}, 2);
    gv_ir_before(ir, load);
    LLVMReplaceAllUsesWith(load, LLVMBuildBitCast(ir->b, phi, LLVMTypeOf(load), ""));
  }
}

// The barrier that comes last before the first product that follows `load`, or NULL.
static LLVMValueRef barrier_after(LLVMValueRef load) {
  LLVMValueRef barrier = NULL, value = load;
  for (; value && !(barrier && has_text(value, "mma.sync"));
       value = LLVMGetNextInstruction(value)) {
    if (is_barrier(value)) barrier = value;
  }
  return value ? barrier : NULL;
}

static gv_values_t choose_loads(loop_t* loop) {
  gv_values_t loads = {0};
  uint64_t bytes = 0;
  GV_EACH (value, gv_ir_block_instructions(loop->body)) {
    if (may_order_device_memory(value)) return GV_NO_VALUES;
    if (!loads_from_device(value) || !barrier_after(value) ||
        !can_compute_operands(loop, value, NEXT, DEEPEST)) {
      continue;
    }
    bytes += (gv_ir_size(loop->ir, LLVMTypeOf(value)) + 3) / 4 * 4;
    if (bytes > MOST_BYTES) return GV_NO_VALUES;
    gv_values_add(&loads, value);
  }
  return can_compute(loop, LLVMGetCondition(loop->end), THIS, DEEPEST) ? loads : GV_NO_VALUES;
}

static void load_ahead_in(loop_t* loop) {
  gv_values_t loads = choose_loads(loop);
  if (!loads.count) return;
  // The loop's own barrier may be what makes earlier writes visible.
  gv_ir_before(loop->ir, LLVMGetBasicBlockTerminator(loop->before));
  LLVMInsertIntoBuilder(loop->ir->b, LLVMInstructionClone(barrier_after(loads.items[0])));
  for (size_t start = 0, end = 0; start < loads.count; start = end) {
    LLVMValueRef barrier = barrier_after(loads.items[start]);
    while (end < loads.count && barrier_after(loads.items[end]) == barrier) end++;
    move_loads(loop, (gv_values_t){loads.items + start, end - start}, barrier);
  }
  GV_EACH (load, loads) gv_ir_replace(load, NULL);
}

void gv_cuda_load_ahead(gv_ir_kernel_t* kernel) {
  if (!gv_cuda_build(kernel)->has_matrices) return;
  gv_ir_run_llvm(kernel, "function(load-store-vectorizer,loop-simplify)");
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t branches = {0};
  GV_EACH (value, gv_ir_all_instructions(kernel->module)) {
    if (LLVMIsABranchInst(value) && LLVMIsConditional(value)) gv_values_add(&branches, value);
  }
  GV_EACH (end, branches) {
    loop_t loop = {ir, LLVMGetInstructionParent(end), .end = end};
    gv_values_t sources = gv_ir_predecessors(loop.body);
    if (sources.count != 2 || !gv_values_have(&sources, LLVMBasicBlockAsValue(loop.body))) continue;
    loop.before =
        LLVMValueAsBasicBlock(sources.items[sources.items[0] == LLVMBasicBlockAsValue(loop.body)]);
    load_ahead_in(&loop);
  }
}
