// Guesses at what integers and addresses are in the first warp of the first block, in the first
// turn of each loop, with every parameter and variable's address taken as 0. They may only guide
// choices between forms that are all correct.
#ifndef GALVAN_COMPILER_CUDA_SAMPLES_H
#define GALVAN_COMPILER_CUDA_SAMPLES_H

#include "cuda/passes.h"

typedef struct gv_samples_t {
  LLVMModuleRef module;
  gv_map_t known;
} gv_samples_t;

// The low 32 bits in each lane, or NULL if they depend on the kernel's data.
const uint32_t* gv_sample(gv_samples_t* samples, LLVMValueRef value);

#endif  // GALVAN_COMPILER_CUDA_SAMPLES_H
