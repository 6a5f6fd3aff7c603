// narrow-operands: gives a product the halves or bfloats that its operands were widened from.
//
//   multiply.f32.f32(fpext a, fpext b, sum)  ->  multiply.f16.f16(a, b, sum)
//
// The numbers are the same, and the sum is a float either way.
#include <string.h>

#include "cuda/machine.h"
#include "llvm/bridge.h"

enum { DEEPEST = 4 };

// The 16-bit type that holds `value` exactly. `float` if none does, and NULL for a zero.
static LLVMTypeRef source_type(gv_ir_t* ir, LLVMValueRef value, int depth) {
  if (LLVMIsAConstant(value) && LLVMIsNull(value)) return NULL;
  if (LLVMIsAFPExtInst(value)) return gv_ir_scalar_type(LLVMTypeOf(LLVMGetOperand(value, 0)));
  if (LLVMIsUndef(value)) return NULL;
  bool is_select = LLVMIsASelectInst(value);
  if (!depth || (!is_select && !LLVMIsAInsertElementInst(value))) return ir->f32;
  LLVMTypeRef first = source_type(ir, LLVMGetOperand(value, is_select), depth - 1);
  LLVMTypeRef second = source_type(ir, LLVMGetOperand(value, is_select + 1), depth - 1);
  return !first ? second : !second || first == second ? first : ir->f32;
}

static LLVMValueRef narrow(gv_ir_t* ir, gv_map_t* known, LLVMValueRef value, LLVMTypeRef element) {
  LLVMTypeRef type = gv_ir_type_like(LLVMTypeOf(value), element);
  if (LLVMIsUndef(value)) return LLVMGetUndef(type);
  if (LLVMIsAConstant(value)) return LLVMConstNull(type);
  if (LLVMIsAFPExtInst(value)) return LLVMGetOperand(value, 0);
  LLVMValueRef result = gv_table_get(known, value);
  if (result && LLVMTypeOf(result) == type) return result;
  LLVMValueRef* parts = gv_ir_operands(value).items;
  bool is_select = LLVMIsASelectInst(value);
  for (int i = is_select; i < is_select + 2; i++) parts[i] = narrow(ir, known, parts[i], element);
  gv_ir_before(ir, value);
  result = is_select ? LLVMBuildSelect(ir->b, parts[0], parts[1], parts[2], "")
                     : LLVMBuildInsertElement(ir->b, parts[0], parts[1], parts[2], "");
  gv_table_put(known, value, result);
  return result;
}

void gv_cuda_narrow_operands(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_map_t known = {0};
  GV_EACH (call, gv_ir_calls(ir->module, "metal.matrix.multiply")) {
    gv_values_t operands = gv_ir_operands(call);
    for (int i = 0; i < 2; i++) {
      if (gv_ir_scalar_type(LLVMTypeOf(operands.items[i])) != ir->f32) continue;
      LLVMTypeRef source = source_type(ir, operands.items[i], DEEPEST);
      if (source && source != ir->f32) {
        operands.items[i] = narrow(ir, &known, operands.items[i], source);
      }
    }
    const char* name = gv_ir_format("metal.matrix.multiply.%s.%s",
                                    gv_cuda_element_name(LLVMTypeOf(operands.items[0])),
                                    gv_cuda_element_name(LLVMTypeOf(operands.items[1])));
    if (strcmp(name, gv_ir_name(gv_ir_callee(call))) == 0) continue;
    gv_ir_before(ir, call);
    LLVMValueRef narrowed = gv_ir_call(ir, name, LLVMTypeOf(call), operands);
    gv_ir_set_flag(narrowed, GV_CUDA_WAS_FLOAT);
    gv_ir_replace(call, narrowed);
  }
}
