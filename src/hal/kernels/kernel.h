// What the rest of the hal needs of kernels.
#ifndef GALVAN_HAL_KERNELS_KERNEL_H
#define GALVAN_HAL_KERNELS_KERNEL_H

#include "galvan/backend.h"

// Sets `dispatch->kernel` to the variant that suits it, compiling that on first use. Everything
// else in `dispatch` must be filled in. `traits` is NULL, or has those of each argument's texture
// or sampler. The variant lives as long as the kernel.
galvan_status_t gv_kernel_select(galvan_kernel_t* kernel, const uint64_t* traits,
                                 galvan_backend_dispatch_t* dispatch);

// As galvan_kernel_info, but with all the parameters that the backend knows.
const galvan_kernel_info_t* gv_kernel_dispatch_info(const galvan_kernel_t* kernel);

// False for an imported pipeline state, whose parameters are unknown.
bool gv_kernel_is_reflected(const galvan_kernel_t* kernel);

// For the library that owns the kernel.
void gv_kernel_destroy(galvan_kernel_t* kernel);

#endif  // GALVAN_HAL_KERNELS_KERNEL_H
