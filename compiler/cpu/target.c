// The processor that a kernel is compiled for.
#include <string.h>

#include "cpu/passes.h"
#include "drivers/cpu/abi.h"
#include "ir/containers.h"
#include "llvm/bridge.h"

galvan_status_t gv_cpu_aim(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target) {
  LLVMTargetRef family;
  char* message;
  if (LLVMGetTargetFromTriple(target->triple, &family, &message)) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "%s", message);
  }
  bool is_native = strcmp(target->processor, "native") == 0;
  const char* features = is_native ? LLVMGetHostCPUFeatures() : target->features;
  kernel->machine = LLVMCreateTargetMachine(
      family, target->triple, is_native ? LLVMGetHostCPUName() : target->processor,
      features ? features : "", kernel->options.debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelLess,
      LLVMRelocPIC, LLVMCodeModelDefault);
  kernel->has_cheap_calls = true;
  if (target->variant == GV_CPU_VARIANT_COLUMN) kernel->traits |= GV_CPU_IS_COLUMN;
  kernel->products = GV_BY_COLUMNS;
  LLVMSetTarget(kernel->module, target->triple);
  LLVMSetModuleDataLayout(kernel->module, LLVMCreateTargetDataLayout(kernel->machine));
  return NULL;
}

bool gv_cpu_is_x86(const gv_ir_kernel_t* kernel) {
  return strncmp(LLVMGetTarget(kernel->module), "x86", strlen("x86")) == 0;
}

bool gv_cpu_has(const gv_ir_kernel_t* kernel, const char* features) {
  return gv_cpu_is_x86(kernel) && gv_llvm_has_features(kernel->machine, features);
}

bool gv_cpu_has_half(const gv_ir_kernel_t* kernel) {
  return !gv_cpu_is_x86(kernel) || gv_cpu_has(kernel, "+f16c");
}

unsigned gv_cpu_register_size(const gv_ir_kernel_t* kernel) {
  return gv_cpu_has(kernel, "+avx512f,+avx512bw,+avx512vl") ? 64
         : gv_cpu_has(kernel, "+avx2")                      ? 32
                                                            : 16;
}
