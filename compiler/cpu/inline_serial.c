// inline-serial: optimises each function that `serialize-loops` made, as a C compiler would a loop,
// and puts it back where it is called.
#include "cpu/passes.h"
#include "llvm/bridge.h"

#define AS_FOR_C                                                                        \
  "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm,indvars),loop-vectorize," \
  "instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,instcombine<no-verify-fixpoint>"

void gv_cpu_inline_serial(gv_ir_kernel_t* kernel) {
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    if (!gv_cpu_is_serial(function)) continue;
    gv_ir_run_llvm_on(kernel, function, AS_FOR_C);
    GV_EACH (call, gv_ir_users(function)) gv_llvm_inline(call);
    LLVMDeleteFunction(function);
  }
}
