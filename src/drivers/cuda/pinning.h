// What CUDA knows of a pointer, and pinning the caller's memory. A context must be current.
#ifndef GALVAN_DRIVERS_CUDA_PINNING_H
#define GALVAN_DRIVERS_CUDA_PINNING_H

#include "drivers/cuda/driver.h"

typedef struct gv_cuda_pointer_t {
  unsigned type;  // A GV_CU_MEMORYTYPE_, or 0 for memory that CUDA does not know.
  unsigned is_managed;
  int ordinal;
  gv_cu_address_t address;  // For kernels in the current context.
  uint64_t room;            // From the pointer to the end of its allocation.
} gv_cuda_pointer_t;

gv_cuda_pointer_t gv_cuda_describe_pointer(const void* pointer);

// CUDA refuses to pin a byte twice, so ranges that overlap share their pins, across the process.
// Thread-safe.
typedef struct gv_cuda_pin_t gv_cuda_pin_t;

gv_cu_result_t gv_cuda_pin(void* data, size_t size, bool read_only, gv_cuda_pin_t** out_pin);
void gv_cuda_unpin(gv_cuda_pin_t* pin);

#endif  // GALVAN_DRIVERS_CUDA_PINNING_H
