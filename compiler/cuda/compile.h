// The NVIDIA back end: kernel IR to PTX that follows src/drivers/cuda/abi.h.
#ifndef GALVAN_COMPILER_CUDA_COMPILE_H
#define GALVAN_COMPILER_CUDA_COMPILE_H

#include "ir/kernel.h"

typedef struct gv_cuda_target_t {
  const char* processor;  // "sm_90".
  const char* features;   // "+ptx80".
  uint64_t variant;
} gv_cuda_target_t;

// Lowers the kernel, and gives its PTX.
galvan_status_t gv_cuda_translate_kernel(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target,
                                         galvan_blob_t* out_ptx);

// Lowers the kernel, and gives its description and PTX.
galvan_status_t gv_cuda_generate(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target,
                                 galvan_blob_t* out_code);

#endif  // GALVAN_COMPILER_CUDA_COMPILE_H
