// Texture objects, through which kernels ask the GPU's texture units.
#ifndef GALVAN_DRIVERS_CUDA_TEXTURE_H
#define GALVAN_DRIVERS_CUDA_TEXTURE_H

#include "drivers/cuda/device.h"

galvan_status_t gv_cuda_texture_create(void* state, galvan_backend_texture_t* texture);
void gv_cuda_texture_destroy(void* state, const galvan_backend_texture_t* texture);

#endif  // GALVAN_DRIVERS_CUDA_TEXTURE_H
