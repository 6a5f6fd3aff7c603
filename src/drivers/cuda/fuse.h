// A pass over PTX that joins 8x8 matrix products into whole tensor-core instructions.
#ifndef GALVAN_DRIVERS_CUDA_FUSE_H
#define GALVAN_DRIVERS_CUDA_FUSE_H

#include "galvan/status.h"

// `capability` is 80 for sm_80.
galvan_status_t gv_cuda_fuse_products(const char* ptx, int capability, galvan_blob_t* out_ptx);

#endif  // GALVAN_DRIVERS_CUDA_FUSE_H
