// The choice among a kernel's variants, which abi.h describes.
#ifndef GALVAN_DRIVERS_CUDA_VARIANT_H
#define GALVAN_DRIVERS_CUDA_VARIANT_H

#include "galvan/backend.h"

uint64_t gv_cuda_kernel_variant(const galvan_backend_dispatch_t* dispatch);

#endif  // GALVAN_DRIVERS_CUDA_VARIANT_H
