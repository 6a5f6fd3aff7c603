// The CPU back end: kernel IR to a shared object that follows src/drivers/cpu/abi.h.
#ifndef GALVAN_COMPILER_CPU_COMPILE_H
#define GALVAN_COMPILER_CPU_COMPILE_H

#include "ir/kernel.h"

// In LLVM's names. The processor "native" is this machine's, with all its features.
typedef struct gv_cpu_target_t {
  const char* triple;
  const char* processor;
  const char* features;
  uint64_t variant;
} gv_cpu_target_t;

// Turns the kernel's module into the IR that the processor's code generator gets.
galvan_status_t gv_cpu_lower(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target);

// Lowers the kernel, and gives a relocatable object that needs no symbol but the C library's.
galvan_status_t gv_cpu_generate(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target,
                                galvan_blob_t* out_object);

#endif  // GALVAN_COMPILER_CPU_COMPILE_H
