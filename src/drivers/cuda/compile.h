// From an entry point to PTX. None of this needs a GPU.
#ifndef GALVAN_DRIVERS_CUDA_COMPILE_H
#define GALVAN_DRIVERS_CUDA_COMPILE_H

#include "galvan/backend.h"

galvan_status_t gv_cuda_compile(void* driver, const galvan_backend_kernel_request_t* request,
                                galvan_blob_t* out_binary);
galvan_status_t gv_cuda_translate(void* driver, const galvan_backend_kernel_request_t* request,
                                  galvan_blob_t* out_text);
galvan_status_t gv_cuda_compiler_identity(void* driver, const char* arch, galvan_blob_t* out_text);
const char* gv_cuda_default_arch(void* driver, void* device);
bool gv_cuda_device_accepts(void* device, const char* arch);

#endif  // GALVAN_DRIVERS_CUDA_COMPILE_H
