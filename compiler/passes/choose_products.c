// choose-products: tells the library how this target multiplies tensors, and drops the other ways.
//
//   metal.multiplies_by(way)      ->  true or false
//   metal.check_index(i, extent)  ->  nothing, unless the kernel is built for the sanitizer
//   metal.check_lane(...)         ->  the same
#include "ir/build.h"
#include "passes/passes.h"

void gv_pass_choose_products(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t functions = {0};
  GV_EACH (call, gv_ir_calls(ir->module, "metal.multiplies_by")) {
    LLVMValueRef function = gv_ir_function_of(call);
    if (!gv_values_have(&functions, function)) gv_values_add(&functions, function);
    gv_ir_replace(
        call, gv_ir_constant(ir->i1, LLVMGetOperand(call, 0) == gv_ir_i32(ir, kernel->products)));
  }
  GV_EACH (function, functions) gv_ir_run_llvm_on(kernel, function, "simplifycfg");
  if (functions.count) gv_ir_run_llvm(kernel, "globaldce");
  if (kernel->options.is_checked) return;
  GV_EACH (call, gv_ir_calls(ir->module, "metal.check_")) gv_ir_replace(call, NULL);
}
