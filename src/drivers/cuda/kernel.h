// A kernel loaded on a device.
#ifndef GALVAN_DRIVERS_CUDA_KERNEL_H
#define GALVAN_DRIVERS_CUDA_KERNEL_H

#include "drivers/cuda/abi.h"
#include "drivers/cuda/device.h"

enum { GV_CUDA_MAX_GRID_HEIGHT = 65535 };  // And depth, in blocks.

typedef struct gv_cuda_kernel_t {
  gv_arena_t arena;
  gv_cu_module_t module;
  gv_cu_function_t function;
  gv_cuda_description_t description;
  gv_cuda_slot_t* slots;
  gv_cuda_assumption_t* assumptions;
  gv_cuda_sighting_t sighting;
  uint32_t max_threads;  // That its registers allow in a block.
  uint32_t registers;
  const gv_cuda_gpu_t* gpu;
  atomic_bool
      is_captured;  // Someone else's graph can launch it at any time, so its code must stay.
} gv_cuda_kernel_t;

galvan_status_t gv_cuda_kernel_load(void* device, const galvan_backend_kernel_request_t* request,
                                    const void* binary, size_t binary_size,
                                    const galvan_kernel_info_t** info, void** out_kernel);
void gv_cuda_kernel_destroy(void* device, void* state);

#endif  // GALVAN_DRIVERS_CUDA_KERNEL_H
