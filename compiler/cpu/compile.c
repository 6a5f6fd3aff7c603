#include "cpu/compile.h"

#include "base/text.h"
#include "cpu/passes.h"
#include "passes/passes.h"

galvan_status_t gv_cpu_lower(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target) {
  GALVAN_TRY(gv_cpu_aim(kernel, target));
  gv_ir_run_steps(kernel, gv_common_steps);
  gv_ir_run_steps(kernel, gv_cpu_steps);
  return kernel->error;
}

galvan_status_t gv_cpu_generate(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target,
                                galvan_blob_t* out_object) {
  GALVAN_TRY(gv_cpu_lower(kernel, target));
  char* message;
  LLVMMemoryBufferRef object;
  if (LLVMTargetMachineEmitToMemoryBuffer(kernel->machine, kernel->module, LLVMObjectFile, &message,
                                          &object)) {
    return galvan_status_create(GALVAN_INTERNAL, "%s", message);
  }
  gv_text_t bytes = {0};
  gv_text_append(&bytes, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
  return gv_text_finish(&bytes, out_object);
}
