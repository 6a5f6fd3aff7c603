// expand-matrices: makes the operands of every product floats, and gives each load and store of a
// matrix a stride in bytes and a constant orientation.
//
//   load(corner, stride, t)  ->  t ? lines(corner, bytes, true) : lines(corner, bytes, false)
#include "cpu/passes.h"
#include "ir/loop.h"

// `place` is the corner, the stride and whether it is transposed. `stored` is NULL for a load.
static LLVMValueRef move_lines(gv_ir_t* ir, LLVMTypeRef type, const LLVMValueRef* place,
                               bool is_transposed, LLVMValueRef stored) {
  int64_t size = (int64_t)gv_ir_size(ir, LLVMGetElementType(type));
  gv_values_t operands = GV_VALUES(place[0], gv_ir_apply(ir, LLVMMul, place[1], size),
                                   gv_ir_constant(ir->i1, is_transposed), stored);
  operands.count -= !stored;
  const char* name =
      gv_ir_format("%s.%s.p%u", stored ? GV_CPU_MATRIX_STORE : GV_CPU_MATRIX_LOAD,
                   LLVMPrintTypeToString(LLVMGetElementType(type)), gv_ir_space(place[0]));
  return gv_ir_call(ir, name, stored ? ir->none : type, operands);
}

static LLVMValueRef load(gv_ir_t* ir, LLVMTypeRef type, const LLVMValueRef* place) {
  if (LLVMIsAConstantInt(place[2])) return move_lines(ir, type, place, !LLVMIsNull(place[2]), NULL);
  LLVMValueRef transposed = move_lines(ir, type, place, true, NULL);
  return LLVMBuildSelect(ir->b, place[2], transposed, move_lines(ir, type, place, false, NULL), "");
}

static void store(gv_ir_t* ir, LLVMValueRef call, LLVMValueRef pair, const LLVMValueRef* place) {
  for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
    gv_ir_before(ir, call);
    gv_ir_if_before(ir, call, gv_ir_compare(ir, LLVMIntEQ, place[2], is_transposed));
    move_lines(ir, LLVMTypeOf(pair), place, is_transposed, pair);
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
      store(ir, call, operands.items[0], operands.items + 1);
    } else {
      result = multiply(ir, LLVMTypeOf(call), operands);
    }
    gv_ir_replace(call, result);
  }
}
