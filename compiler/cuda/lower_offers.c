// lower-offers: shuffles from lanes that skip the shuffle, which the hardware cannot read.
//
//   o = offer(x);  if (c) shuffle_offered(o, lane - 1)   ->   y = shuffle(x, lane - 1);  if (c) y
//
// That needs the lane's number to be known at the offer. Where it is not, every lane keeps all 32
// values in an array. Where the same lanes reach both, it is a plain shuffle.
#include "cuda/machine.h"
#include "llvm/bridge.h"

#define OFFER "cuda.masked.offer"

enum { DEEPEST = 12 };

typedef struct lowering_t {
  gv_ir_t* ir;
  gv_map_t flows;   // By function.
  gv_map_t arrays;  // By offer.
} lowering_t;

static LLVMValueRef shuffle(gv_ir_t* ir, LLVMValueRef value, LLVMValueRef lane, LLVMValueRef mask) {
  return gv_ir_call(ir, "cuda.masked.shuffle", ir->i32, GV_VALUES(value, lane, mask));
}

// Nesting a function's branches can leave phis between an offer and its shuffle.
static LLVMValueRef find_offer(LLVMValueRef value, gv_map_t* seen) {
  if (gv_ir_called(value, OFFER)) return value;
  if (!LLVMIsAPHINode(value) || !gv_table_mark(seen, value)) return NULL;
  GV_EACH (incoming, gv_ir_operands(value)) {
    LLVMValueRef offer = find_offer(incoming, seen);
    if (offer) return offer;
  }
  return NULL;
}

static bool exists_at(const gv_flow_t* flow, LLVMValueRef value, LLVMValueRef offer) {
  if (!LLVMIsAInstruction(value)) return true;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(value), home = LLVMGetInstructionParent(offer);
  if (block != home) return gv_flow_dominates(flow, block, home);
  return gv_llvm_comes_before(value, offer);
}

static bool can_compute_at(const gv_flow_t* flow, LLVMValueRef value, LLVMValueRef offer,
                           int depth) {
  if (exists_at(flow, value, offer)) return true;
  if (depth == DEEPEST || LLVMIsALoadInst(value) || !gv_llvm_is_speculatable(value)) return false;
  GV_EACH (operand, gv_ir_operands(value)) {
    if (!can_compute_at(flow, operand, offer, depth + 1)) return false;
  }
  return true;
}

static LLVMValueRef compute_at(gv_ir_t* ir, const gv_flow_t* flow, LLVMValueRef value,
                               LLVMValueRef offer) {
  if (exists_at(flow, value, offer)) return value;
  LLVMValueRef copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    LLVMSetOperand(copy, i, compute_at(ir, flow, LLVMGetOperand(value, i), offer));
  }
  LLVMInsertIntoBuilder(ir->b, copy);
  return copy;
}

static LLVMValueRef element(gv_ir_t* ir, LLVMValueRef array, LLVMValueRef lane) {
  return LLVMBuildGEP2(ir->b, ir->i32, array, &lane, 1, "");
}

static LLVMValueRef array_of(lowering_t* lowering, LLVMValueRef offer) {
  gv_ir_t* ir = lowering->ir;
  LLVMValueRef array = gv_table_get(&lowering->arrays, offer);
  if (array) return array;
  gv_ir_before(ir, offer);
  array = gv_ir_variable(ir, LLVMArrayType2(ir->i32, GV_CUDA_LANES));
  for (int i = 0; i < GV_CUDA_LANES; i++) {
    LLVMValueRef lane = gv_ir_i32(ir, i);
    LLVMValueRef value = shuffle(ir, LLVMGetOperand(offer, 0), lane, LLVMGetOperand(offer, 1));
    LLVMBuildStore(ir->b, value, element(ir, array, lane));
  }
  gv_table_put(&lowering->arrays, offer, array);
  return array;
}

static LLVMValueRef lower(lowering_t* lowering, LLVMValueRef call) {
  gv_ir_t* ir = lowering->ir;
  LLVMValueRef given = LLVMGetOperand(call, 0), lane = LLVMGetOperand(call, 1);
  LLVMValueRef offer = find_offer(given, &(gv_map_t){0}), mask = LLVMGetOperand(call, 2);
  gv_ir_before(ir, call);
  if (!offer || LLVMGetOperand(offer, 1) == mask) return shuffle(ir, given, lane, mask);

  LLVMValueRef function = gv_ir_function_of(call);
  gv_flow_t* flow = gv_table_get(&lowering->flows, function);
  if (!flow) gv_table_put(&lowering->flows, function, flow = gv_flow_analyze(function));
  if (offer == given && can_compute_at(flow, lane, offer, 0)) {
    gv_ir_before(ir, offer);
    lane = LLVMBuildFreeze(ir->b, compute_at(ir, flow, lane, offer), "");
    return shuffle(ir, LLVMGetOperand(offer, 0), lane, LLVMGetOperand(offer, 1));
  }
  LLVMValueRef array = array_of(lowering, offer);
  gv_ir_before(ir, call);
  return LLVMBuildLoad2(ir->b, ir->i32, element(ir, array, lane), "");
}

void gv_cuda_lower_offers(gv_ir_kernel_t* kernel) {
  lowering_t lowering = {gv_ir_open(kernel->module)};
  GV_EACH (call, gv_ir_calls(kernel->module, "cuda.masked.shuffle_offered")) {
    gv_ir_replace(call, lower(&lowering, call));
  }
  GV_EACH (offer, gv_ir_calls(kernel->module, OFFER))
    gv_ir_replace(offer, LLVMGetOperand(offer, 0));
}
