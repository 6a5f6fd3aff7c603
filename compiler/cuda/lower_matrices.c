// lower-matrices: turns matrix loads, stores and the products that join-products left into plain
// accesses and arithmetic.
//
//   metal.matrix.load(corner, stride)  ->  load <2 x E> at row lane / 4, column lane % 4 * 2
//   metal.matrix.multiply              ->  shuffles and multiply-adds
//
// Only sm_75 has such products: its tensor cores take nothing but halves. Lanes have the hardware's
// numbers here.
#include "cuda/machine.h"
#include "llvm/bridge.h"

enum { SIDE = 8 };

// Memory ------------------------------------------------------------------------------------------

// prove-alignment comes before anything would fold a select.
static LLVMValueRef choose(gv_ir_t* ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no) {
  if (LLVMIsAConstantInt(condition)) return LLVMIsNull(condition) ? no : yes;
  return LLVMBuildSelect(ir->b, condition, yes, no, "");
}

static LLVMValueRef element_address(gv_ir_t* ir, LLVMTypeRef element, const LLVMValueRef* operands,
                                    int which) {
  LLVMBuilderRef b = ir->b;
  LLVMValueRef lane = LLVMBuildZExt(b, gv_cuda_register(ir, "laneid"), ir->i64, "");
  LLVMValueRef row = gv_ir_apply(ir, LLVMLShr, lane, 2);
  LLVMValueRef column = gv_ir_apply(ir, LLVMShl, gv_ir_apply(ir, LLVMAnd, lane, 3), 1);
  LLVMValueRef corner = operands[0], stride = operands[1], is_transposed = operands[2];
  LLVMValueRef along = choose(ir, is_transposed, row, column);
  LLVMValueRef across = choose(ir, is_transposed, column, row);
  LLVMValueRef index = LLVMBuildAdd(b, LLVMBuildMul(b, across, stride, ""), along, "");
  // The corner's constant offset is added last, so that neighbouring tiles share a register.
  int64_t offset;
  LLVMValueRef base = gv_llvm_strip_offsets(corner, ir->module, &offset);
  LLVMValueRef address = LLVMBuildGEP2(b, element, base, &index, 1, "");
  LLVMValueRef step = choose(ir, is_transposed, stride, gv_ir_i64(ir, 1));
  if (which) address = LLVMBuildGEP2(b, element, address, &step, 1, "");
  return gv_ir_offset(ir, address, gv_ir_i64(ir, offset));
}

static LLVMValueRef lower_load(gv_ir_t* ir, LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(call), element = LLVMGetElementType(type);
  const LLVMValueRef* operands = gv_ir_operands(call).items;
  unsigned size = (unsigned)gv_ir_size(ir, element);
  LLVMValueRef first = element_address(ir, element, operands, 0);
  if (operands[2] == LLVMConstNull(ir->i1)) return gv_cuda_load(ir, type, first, 0, 2 * size);
  LLVMValueRef x = gv_cuda_load(ir, element, first, 0, size);
  return gv_cuda_pair(
      ir, x, gv_cuda_load(ir, element, element_address(ir, element, operands, 1), 0, size));
}

static LLVMValueRef half_of(gv_ir_t* ir, LLVMValueRef pair, int which) {
  return LLVMBuildExtractElement(ir->b, pair, gv_ir_i32(ir, which), "");
}

static void lower_store(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef pair = LLVMGetOperand(call, 0);
  LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(pair));
  const LLVMValueRef* operands = gv_ir_operands(call).items + 1;
  bool is_whole = operands[2] == LLVMConstNull(ir->i1);
  for (int which = 0; which < (is_whole ? 1 : 2); which++) {
    LLVMValueRef value = is_whole ? pair : half_of(ir, pair, which);
    LLVMValueRef store =
        LLVMBuildStore(ir->b, value, element_address(ir, element, operands, which));
    LLVMSetAlignment(store, (unsigned)gv_ir_size(ir, LLVMTypeOf(value)));
  }
}

// Products ----------------------------------------------------------------------------------------

static LLVMValueRef as_floats(gv_ir_t* ir, LLVMValueRef pair) {
  return LLVMBuildFPCast(ir->b, pair, LLVMVectorType(ir->f32, 2), "");
}

static LLVMValueRef multiply_exactly(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b,
                                     LLVMValueRef sum) {
  LLVMValueRef lane = gv_cuda_register(ir, "laneid"), all = gv_ir_i32(ir, -1);
  LLVMValueRef row_start = gv_ir_apply(ir, LLVMAnd, lane, 28),
               pair = gv_ir_apply(ir, LLVMAnd, lane, 3);
  for (int k = 0; k < SIDE; k++) {
    LLVMValueRef left = gv_cuda_shuffle(ir, "idx", all, half_of(ir, a, k % 2),
                                        gv_ir_apply(ir, LLVMAdd, row_start, k / 2));
    LLVMValueRef source = gv_ir_apply(ir, LLVMAdd, pair, 4L * k);
    LLVMValueRef x = gv_cuda_shuffle(ir, "idx", all, half_of(ir, b, 0), source);
    LLVMValueRef right =
        gv_cuda_pair(ir, x, gv_cuda_shuffle(ir, "idx", all, half_of(ir, b, 1), source));
    sum = gv_ir_intrinsic(ir, "llvm.fma", LLVMTypeOf(sum),
                          GV_VALUES(gv_ir_splat(ir, left, 2), right, sum));
  }
  return sum;
}

void gv_cuda_lower_matrices(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(ir->module, "metal.matrix.multiply")) {
    const LLVMValueRef* operands = gv_ir_operands(call).items;
    gv_ir_before(ir, call);
    LLVMValueRef a = as_floats(ir, operands[0]);
    gv_ir_replace(call, multiply_exactly(ir, a, as_floats(ir, operands[1]), operands[2]));
  }
  GV_EACH (call, gv_ir_calls(ir->module, "metal.matrix.")) {
    gv_ir_before(ir, call);
    if (gv_ir_called(call, "metal.matrix.store")) lower_store(ir, call);
    gv_ir_replace(call, LLVMGetFirstUse(call) ? lower_load(ir, call) : NULL);
  }
}
