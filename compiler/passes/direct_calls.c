// direct-calls: turns a call through a pointer into a choice among direct calls.
//
//   p(x)  ->  p == f ? f(x) : p == g ? g(x) : metal.trap()
//
// The module is the whole program, so the pointer is to a function of the same type whose address
// is taken here. Lanes can then differ in what they call, as they do in any branch.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

static bool has_address_taken(LLVMValueRef function) {
  GV_EACH (user, gv_ir_users(function)) {
    if (!LLVMIsACallInst(user)) return true;
    gv_values_t arguments = gv_ir_operands(user);
    if (gv_values_have(&arguments, function)) return true;
  }
  return false;
}

static void make_direct(gv_ir_t* ir, LLVMValueRef call, gv_values_t targets) {
  GV_EACH (target, targets) {
    if (LLVMGlobalGetValueType(target) != LLVMGetCalledFunctionType(call)) continue;
    gv_llvm_promote_call(call, target);
  }
  gv_ir_before(ir, call);
  gv_ir_call(ir, "metal.trap", ir->none, GV_NO_VALUES);
  gv_ir_replace(call, LLVMTypeOf(call) == ir->none ? NULL : LLVMConstNull(LLVMTypeOf(call)));
}

void gv_pass_direct_calls(gv_ir_kernel_t* kernel) {
  gv_values_t targets = {0};
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    if (has_address_taken(function)) gv_values_add(&targets, function);
  }
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsACallInst(instruction) || gv_ir_callee(instruction)) continue;
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) {
      gv_ir_refuse(kernel, instruction, "inline assembly is not supported");
    } else {
      make_direct(ir, instruction, targets);
    }
  }
}
