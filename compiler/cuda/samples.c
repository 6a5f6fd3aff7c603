#include "cuda/samples.h"

#include <string.h>

#include "base/memory.h"
#include "llvm/bridge.h"

typedef struct entry_t {
  bool is_known;
  uint32_t lanes[GV_CUDA_LANES];
} entry_t;

enum { MOST_OPERANDS = 3 };

static uint32_t compare(LLVMIntPredicate predicate, uint32_t a, uint32_t b) {
  switch (predicate) {
    case LLVMIntEQ: return a == b;
    case LLVMIntNE: return a != b;
    case LLVMIntULT:
    case LLVMIntSLT: return a < b;
    case LLVMIntULE:
    case LLVMIntSLE: return a <= b;
    case LLVMIntUGT:
    case LLVMIntSGT: return a > b;
    default: return a >= b;
  }
}

// Signs are ignored.
static uint32_t compute(LLVMValueRef value, const uint32_t in[MOST_OPERANDS]) {
  uint32_t a = in[0], b = in[1];
  switch (gv_ir_opcode(value)) {
    case LLVMAdd: return a + b;
    case LLVMSub: return a - b;
    case LLVMMul: return a * b;
    case LLVMUDiv:
    case LLVMSDiv: return b ? a / b : 0;
    case LLVMURem:
    case LLVMSRem: return b ? a % b : a;
    case LLVMAnd: return a & b;
    case LLVMOr: return a | b;
    case LLVMXor: return a ^ b;
    case LLVMShl: return b < 32 ? a << b : 0;
    case LLVMLShr:
    case LLVMAShr: return b < 32 ? a >> b : 0;
    case LLVMICmp: return compare(LLVMGetICmpPredicate(value), a, b);
    case LLVMSelect: return a ? b : in[2];
    case LLVMCall: return strstr(gv_ir_called(value, "llvm."), "min") ? GV_MIN(a, b) : GV_MAX(a, b);
    default: return a;
  }
}

static bool is_computable(LLVMValueRef value) {
  if (LLVMIsACallInst(value)) {
    return gv_ir_called(value, "llvm.smin") || gv_ir_called(value, "llvm.smax") ||
           gv_ir_called(value, "llvm.umin") || gv_ir_called(value, "llvm.umax");
  }
  return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
         LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value);
}

static bool sample_arithmetic(gv_samples_t* samples, LLVMValueRef value, uint32_t* out_lanes) {
  uint32_t in[GV_CUDA_LANES][MOST_OPERANDS] = {0};
  size_t index = 0;
  GV_EACH (operand, gv_ir_operands(value)) {
    const uint32_t* lanes = gv_sample(samples, operand);
    if (!lanes) return false;
    for (int lane = 0; lane < GV_CUDA_LANES; lane++) in[lane][index] = lanes[lane];
    index++;
  }
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned width = gv_ir_is(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 32;
  uint32_t kept = width < 32 ? (1U << width) - 1 : UINT32_MAX;
  for (int lane = 0; lane < GV_CUDA_LANES; lane++)
    out_lanes[lane] = compute(value, in[lane]) & kept;
  return true;
}

static bool add_multiple(gv_samples_t* samples, LLVMValueRef value, int64_t scale, uint32_t* sums) {
  const uint32_t* lanes = gv_sample(samples, value);
  for (int lane = 0; lanes && lane < GV_CUDA_LANES; lane++)
    sums[lane] += lanes[lane] * (uint32_t)scale;
  return lanes;
}

static bool sample_address(gv_samples_t* samples, LLVMValueRef gep, uint32_t* out_lanes) {
  gv_llvm_index_t* indices = gv_ir_allocate((size_t)LLVMGetNumOperands(gep), sizeof *indices);
  int64_t constant;
  size_t count = gv_llvm_indices(gep, samples->module, indices, &constant);
  for (int lane = 0; lane < GV_CUDA_LANES; lane++) out_lanes[lane] = (uint32_t)constant;
  for (size_t i = 0; i < count; i++) {
    if (!add_multiple(samples, indices[i].value, indices[i].scale, out_lanes)) return false;
  }
  return add_multiple(samples, LLVMGetOperand(gep, 0), 1, out_lanes);
}

// What comes round a loop is computed from the phi, so the value that is not is tried first.
static bool sample_phi(gv_samples_t* samples, LLVMValueRef phi, uint32_t* out_lanes) {
  gv_flow_t* flow = gv_table_get(&samples->known, gv_ir_function_of(phi));
  if (!flow) {
    flow = gv_flow_analyze(gv_ir_function_of(phi));
    gv_table_put(&samples->known, gv_ir_function_of(phi), flow);
  }
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    if (gv_flow_dominates(flow, LLVMGetInstructionParent(phi), LLVMGetIncomingBlock(phi, i)))
      continue;
    return add_multiple(samples, LLVMGetIncomingValue(phi, i), 1, out_lanes);
  }
  return false;
}

static bool sample(gv_samples_t* samples, LLVMValueRef value, uint32_t* out_lanes) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!gv_ir_is(type, LLVMIntegerTypeKind) && !gv_ir_is(type, LLVMPointerTypeKind)) return false;
  const char* name = gv_ir_called(value, "llvm.nvvm.read.ptx.sreg.");
  bool is_lane = name && (strcmp(name, "tid.x") == 0 || strcmp(name, "laneid") == 0);
  if (is_lane || LLVMIsAConstantInt(value)) {
    for (uint32_t lane = 0; lane < GV_CUDA_LANES; lane++) {
      out_lanes[lane] = is_lane ? lane : (uint32_t)LLVMConstIntGetZExtValue(value);
    }
    return true;
  }
  if (LLVMIsAGetElementPtrInst(value) ||
      (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr)) {
    return sample_address(samples, value, out_lanes);
  }
  if (gv_ir_called(value, "llvm.ptrmask")) {
    return add_multiple(samples, LLVMGetOperand(value, 0), 1, out_lanes);
  }
  if (LLVMIsAPHINode(value)) return sample_phi(samples, value, out_lanes);
  if (LLVMIsALoadInst(value)) return LLVMIsAArgument(gv_llvm_object(gv_ir_address(value)));
  if (is_computable(value)) return sample_arithmetic(samples, value, out_lanes);
  return name || !LLVMIsAInstruction(value);
}

const uint32_t* gv_sample(gv_samples_t* samples, LLVMValueRef value) {
  if (LLVMIsAFunction(value)) return NULL;
  entry_t* entry = gv_table_get(&samples->known, value);
  if (!entry) {
    gv_table_put(&samples->known, value, entry = gv_ir_allocate(1, sizeof *entry));
    entry->is_known = sample(samples, value, entry->lanes);
  }
  return entry->is_known ? entry->lanes : NULL;
}
