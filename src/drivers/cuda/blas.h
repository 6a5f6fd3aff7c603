// Matrix products through cuBLAS, which is loaded on first use. GALVAN_CUBLAS names the library, or
// is "none".
#ifndef GALVAN_DRIVERS_CUDA_BLAS_H
#define GALVAN_DRIVERS_CUDA_BLAS_H

#include "drivers/cuda/device.h"

// A handle and its workspace, for one product at a time. All zeros is one that is not made yet.
typedef struct gv_cuda_blas_t {
  void* handle;
  gv_cu_address_t workspace;
  gv_cu_stream_t capture_stream;
} gv_cuda_blas_t;

bool gv_cuda_matmul_accepts(void* device, const galvan_backend_matmul_t* matmul);

// The rest need the device's context to be current.

// Starts the product. Every call with one `blas` must give the same stream.
galvan_status_t gv_cuda_blas_start(gv_cuda_blas_t* blas, gv_cuda_device_t* device,
                                   const galvan_backend_work_t* work,
                                   const galvan_backend_matmul_t* matmul, gv_cu_stream_t stream);

// Gives what the product would start as a graph, which the caller destroys. `blas` must outlive
// its copies.
galvan_status_t gv_cuda_blas_capture(gv_cuda_blas_t* blas, gv_cuda_device_t* device,
                                     const galvan_backend_work_t* work,
                                     const galvan_backend_matmul_t* matmul,
                                     gv_cu_graph_t* out_graph);

void gv_cuda_blas_free(gv_cuda_blas_t* blas);

#endif  // GALVAN_DRIVERS_CUDA_BLAS_H
