// add-entry: adds the function that the driver calls.
//
//   void galvan_cpu_run(shared, first, end) {
//     for (simdgroup = first; simdgroup < end; simdgroup++) kernel.lanes(shared, simdgroup, lanes);
//   }
//
// A kernel that waits is given one SIMD-group at a time, and so has no loop.
#include <llvm-c/DebugInfo.h>
#include <stddef.h>
#include <string.h>

#include "cpu/passes.h"
#include "drivers/cpu/abi.h"
#include "ir/loop.h"
#include "llvm/bridge.h"

static LLVMValueRef lanes_of(gv_ir_t* ir, LLVMValueRef shared, LLVMValueRef simdgroup) {
  LLVMValueRef count = gv_cpu_read(ir, shared, offsetof(gv_cpu_shared_t, thread_count), ir->i32);
  LLVMValueRef end = gv_ir_apply(ir, LLVMMul, gv_ir_apply(ir, LLVMAdd, simdgroup, 1), GV_CPU_LANES);
  LLVMValueRef missing = gv_ir_intrinsic(ir, "llvm.usub.sat", ir->i32, GV_VALUES(end, count));
  return LLVMBuildLShr(ir->b, gv_ir_i32(ir, -1), missing, "");
}

static void set_options(gv_ir_kernel_t* kernel, LLVMValueRef function) {
  static const char* const options[][2] = {
      {"probe-stack", "inline-asm"},  // A large frame must not step over the stack's guard.
      {"denormal-fp-math-f32", "preserve-sign,preserve-sign"},
      {"min-legal-vector-width", "512"},
      {"prefer-vector-width", "512"},
  };
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    LLVMAddTargetDependentFunctionAttr(function, options[i][0], options[i][1]);
  }
  gv_ir_add_attribute(function, "nounwind", 0);
  gv_ir_add_attribute(function, "null_pointer_is_valid", 0);
  if (kernel->options.debug) LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
}

void gv_cpu_add_entry(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  LLVMValueRef body = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME ".lanes");
  LLVMSetLinkage(body, LLVMInternalLinkage);
  LLVMValueRef entry =
      LLVMAddFunction(kernel->module, GV_CPU_ENTRY_NAME, LLVMGlobalGetValueType(body));
  LLVMValueRef shared = LLVMGetParam(entry, 0), simdgroup = LLVMGetParam(entry, 1);
  LLVMPositionBuilderAtEnd(ir->b, LLVMAppendBasicBlockInContext(ir->context, entry, ""));
  LLVMValueRef end = LLVMBuildRetVoid(ir->b);
  gv_ir_before(ir, end);
  if (!(kernel->traits & GV_CPU_WAITS)) {
    LLVMValueRef count = LLVMBuildSub(ir->b, LLVMGetParam(entry, 2), simdgroup, "");
    simdgroup = LLVMBuildAdd(ir->b, gv_ir_loop_before(ir, end, count, 1), simdgroup, "");
  }
  LLVMValueRef arguments[] = {shared, simdgroup, lanes_of(ir, shared, simdgroup)};
  LLVMValueRef call = LLVMBuildCall2(ir->b, LLVMGlobalGetValueType(body), body, arguments, 3, "");
  GV_EACH (function, gv_ir_functions(kernel->module)) set_options(kernel, function);
  if (!LLVMGetSubprogram(body)) gv_llvm_inline(call);
  if (kernel->options.has_lines) {
    const char* name = gv_ir_format("%s.lanes", kernel->info.name);
    LLVMSetValueName2(body, name, strlen(name));
  }
}
