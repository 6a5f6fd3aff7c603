// From PTX to the machine code of one GPU, through NVIDIA's driver and the disk cache.
#ifndef GALVAN_DRIVERS_CUDA_ASSEMBLE_H
#define GALVAN_DRIVERS_CUDA_ASSEMBLE_H

#include "drivers/cuda/device.h"

// `ptx` ends in a NUL, which `size` counts.
galvan_status_t gv_cuda_assemble(gv_cuda_device_t* device, const char* ptx, size_t size, bool debug,
                                 galvan_blob_t* out_cubin);

#endif  // GALVAN_DRIVERS_CUDA_ASSEMBLE_H
