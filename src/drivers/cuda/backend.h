// The driver for NVIDIA GPUs.
#ifndef GALVAN_DRIVERS_CUDA_BACKEND_H
#define GALVAN_DRIVERS_CUDA_BACKEND_H

#include "galvan/backend.h"

extern const galvan_backend_t gv_cuda_backend;

#endif  // GALVAN_DRIVERS_CUDA_BACKEND_H
