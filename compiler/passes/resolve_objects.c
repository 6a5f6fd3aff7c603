// resolve-objects: gives the accesses of a method for any address space their object's real one.
//
//   load (gep (addrspacecast p to thread), 4)  ->  load (gep p, 4)
//
// The method has been inlined, so the cast stands where its `this` is made.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

static void rebuild_copy(gv_ir_t* ir, LLVMValueRef call, LLVMValueRef old, LLVMValueRef real) {
  gv_values_t operands = gv_ir_operands(call);
  for (size_t i = 0; i < operands.count; i++) {
    if (operands.items[i] == old) operands.items[i] = real;
  }
  const char* name = LLVMIsAMemSetInst(call) ? "llvm.memset" : "llvm.memmove";
  gv_ir_intrinsic(ir, name, ir->none, operands);
  gv_ir_replace(call, NULL);
}

static void resolve(gv_ir_kernel_t* kernel, gv_ir_t* ir, LLVMValueRef old, LLVMValueRef real) {
  GV_EACH (user, gv_ir_users(old)) {
    gv_ir_before(ir, user);
    if (gv_ir_address(user) == old) {
      LLVMSetOperand(user, LLVMIsAStoreInst(user) != NULL, real);
    } else if (LLVMIsAMemIntrinsic(user)) {
      rebuild_copy(ir, user, old, real);
    } else if (LLVMIsAGetElementPtrInst(user)) {
      gv_values_t operands = gv_ir_operands(user);
      resolve(kernel, ir, user,
              LLVMBuildGEP2(ir->b, LLVMGetGEPSourceElementType(user), real, operands.items + 1,
                            (unsigned)operands.count - 1, ""));
    } else {
      gv_ir_refuse(kernel, user,
                   "a method with no address space may only read and write an object outside "
                   "'thread' memory; mark it 'device', 'constant' or 'threadgroup'");
    }
  }
  if (!LLVMGetFirstUse(old)) gv_ir_replace(old, NULL);
}

static bool has_cast(LLVMValueRef constant) {
  GV_EACH (user, gv_ir_users(constant)) {
    if (!LLVMIsAConstantExpr(user)) continue;
    if (LLVMGetConstOpcode(user) == LLVMAddrSpaceCast || has_cast(user)) return true;
  }
  return false;
}

static gv_values_t find_casts(const gv_ir_kernel_t* kernel) {
  gv_values_t casts = {0};
  GV_EACH (value, gv_ir_all_instructions(kernel->module)) {
    if (LLVMIsAAddrSpaceCastInst(value) && gv_ir_space(value) == GV_IR_THREAD) {
      gv_values_add(&casts, value);
    }
  }
  return casts;
}

void gv_pass_resolve_objects(gv_ir_kernel_t* kernel) {
  GV_EACH (variable, gv_ir_globals(kernel->module)) {
    if (has_cast(variable)) gv_llvm_expand_constant_users(variable);
  }
  if (!find_casts(kernel).count) return;
  gv_ir_run_llvm(kernel, "function(sroa<preserve-cfg>)");
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (cast, find_casts(kernel)) resolve(kernel, ir, cast, LLVMGetOperand(cast, 0));
}
