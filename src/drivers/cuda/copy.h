// The built-in kernel that fills and copies. The device's context must be current.
#ifndef GALVAN_DRIVERS_CUDA_COPY_H
#define GALVAN_DRIVERS_CUDA_COPY_H

#include "drivers/cuda/launch.h"

galvan_status_t gv_cuda_lower_copy(gv_cuda_device_t* device, uint64_t target, uint64_t source,
                                   uint64_t size, gv_cuda_launch_t* out_launch);
galvan_status_t gv_cuda_lower_texel_copy(gv_cuda_device_t* device, uint64_t target, uint64_t source,
                                         const galvan_backend_texel_copy_t* copy,
                                         gv_cuda_launch_t* out_launch);
galvan_status_t gv_cuda_lower_fill(gv_cuda_device_t* device, uint64_t target, uint64_t size,
                                   const void* pattern, size_t pattern_size,
                                   gv_cuda_launch_t* out_launch);

#endif  // GALVAN_DRIVERS_CUDA_COPY_H
