// expand-matrices: makes each lane load and store its own two elements of a matrix, and makes the
// operands of every product floats.
//
//   metal.matrix.load(corner, stride)  ->  load <2 x E>, corner + row(lane) * stride + column(lane)
#include "cpu/passes.h"

static LLVMValueRef bits_of(gv_ir_t* ir, LLVMValueRef lane, int shift, int mask) {
  LLVMValueRef moved =
      gv_ir_apply(ir, shift < 0 ? LLVMShl : LLVMLShr, lane, shift < 0 ? -shift : shift);
  return gv_ir_apply(ir, LLVMAnd, moved, mask);
}

// `place` is the corner, the stride and whether it is transposed.
static LLVMValueRef address_of(gv_ir_t* ir, LLVMTypeRef element, const LLVMValueRef* place,
                               int index) {
  LLVMBuilderRef b = ir->b;
  LLVMValueRef lane =
      LLVMBuildZExt(b, gv_ir_call(ir, GV_CPU_LANE, ir->i32, GV_NO_VALUES), ir->i64, "");
  LLVMValueRef row = LLVMBuildOr(b, bits_of(ir, lane, 2, 4), bits_of(ir, lane, 1, 3), "");
  LLVMValueRef column = LLVMBuildOr(b, bits_of(ir, lane, 1, 4), bits_of(ir, lane, -1, 2), "");
  column = gv_ir_apply(ir, LLVMAdd, column, index);
  LLVMValueRef major = LLVMBuildSelect(b, place[2], column, row, "");
  LLVMValueRef minor = LLVMBuildSelect(b, place[2], row, column, "");
  LLVMValueRef offset = LLVMBuildAdd(b, LLVMBuildMul(b, major, place[1], ""), minor, "");
  return LLVMBuildGEP2(b, element, place[0], &offset, 1, "");
}

static LLVMValueRef load(gv_ir_t* ir, LLVMTypeRef type, const LLVMValueRef* place) {
  LLVMTypeRef element = LLVMGetElementType(type);
  if (LLVMIsNull(place[2]))
    return LLVMBuildLoad2(ir->b, type, address_of(ir, element, place, 0), "");
  LLVMValueRef pair = LLVMGetPoison(type);
  for (int i = 0; i < 2; i++) {
    LLVMValueRef value = LLVMBuildLoad2(ir->b, element, address_of(ir, element, place, i), "");
    pair = LLVMBuildInsertElement(ir->b, pair, value, gv_ir_i32(ir, i), "");
  }
  return pair;
}

static void store(gv_ir_t* ir, LLVMValueRef pair, const LLVMValueRef* place) {
  LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(pair));
  if (LLVMIsNull(place[2])) {
    LLVMBuildStore(ir->b, pair, address_of(ir, element, place, 0));
    return;
  }
  for (int i = 0; i < 2; i++) {
    LLVMValueRef value = LLVMBuildExtractElement(ir->b, pair, gv_ir_i32(ir, i), "");
    LLVMBuildStore(ir->b, value, address_of(ir, element, place, i));
  }
}

static LLVMValueRef multiply(gv_ir_t* ir, LLVMTypeRef type, gv_values_t operands) {
  for (int i = 0; i < 2; i++)
    operands.items[i] = LLVMBuildFPCast(ir->b, operands.items[i], type, "");
  return gv_ir_call(ir, "metal.matrix.multiply.f32.f32", type, operands);
}

void gv_cpu_expand_matrices(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(kernel->module, "metal.matrix.")) {
    gv_values_t operands = gv_ir_operands(call);
    LLVMValueRef result = NULL;
    gv_ir_before(ir, call);
    if (gv_ir_called(call, "metal.matrix.load.")) {
      result = load(ir, LLVMTypeOf(call), operands.items);
    } else if (gv_ir_called(call, "metal.matrix.store.")) {
      store(ir, operands.items[0], operands.items + 1);
    } else {
      result = multiply(ir, LLVMTypeOf(call), operands);
    }
    gv_ir_replace(call, result);
  }
}
