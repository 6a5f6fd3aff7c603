// Matrix products through the machine's CBLAS, which is loaded on first use and runs its own
// threads. GALVAN_CBLAS names the library, or is "none".
#ifndef GALVAN_DRIVERS_CPU_BLAS_H
#define GALVAN_DRIVERS_CPU_BLAS_H

#include "galvan/backend.h"

bool gv_cpu_matmul_accepts(void* device, const galvan_backend_matmul_t* matmul);

void gv_cpu_matmul(const galvan_backend_work_t* work, const galvan_backend_matmul_t* matmul);

#endif  // GALVAN_DRIVERS_CPU_BLAS_H
