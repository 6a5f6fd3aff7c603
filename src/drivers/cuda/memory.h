// Memory: the GPU's own, pinned host memory that kernels reach over the bus, and imported pointers.
#ifndef GALVAN_DRIVERS_CUDA_MEMORY_H
#define GALVAN_DRIVERS_CUDA_MEMORY_H

#include "drivers/cuda/device.h"

galvan_status_t gv_cuda_memory_create(void* state, const galvan_backend_memory_request_t* request,
                                      galvan_backend_memory_t* out_memory);
void gv_cuda_memory_destroy(void* state, const galvan_backend_memory_t* memory);

// The address of a resolved span, or 0 if it is absent.
static inline uint64_t gv_cuda_span_address(galvan_backend_span_t span) {
  return span.memory ? span.memory->address + span.offset : 0;
}

#endif  // GALVAN_DRIVERS_CUDA_MEMORY_H
