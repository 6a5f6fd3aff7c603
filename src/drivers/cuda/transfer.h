// Blocking copies between the host's memory and the GPU's, through pinned staging.
#ifndef GALVAN_DRIVERS_CUDA_TRANSFER_H
#define GALVAN_DRIVERS_CUDA_TRANSFER_H

#include "drivers/cuda/device.h"

galvan_status_t gv_cuda_memory_read(void* device, galvan_backend_span_t source, void* data);
galvan_status_t gv_cuda_memory_write(void* device, galvan_backend_span_t target, const void* data);

// Frees the staging memory. The device's context must be current.
void gv_cuda_free_channels(gv_cuda_device_t* device);

#endif  // GALVAN_DRIVERS_CUDA_TRANSFER_H
