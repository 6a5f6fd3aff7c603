// What kernels hand the host from `os_log` and `assert`.
#ifndef GALVAN_DRIVERS_CUDA_REPORTS_H
#define GALVAN_DRIVERS_CUDA_REPORTS_H

#include "drivers/cuda/abi.h"
#include "drivers/cuda/device.h"

// Empties `*block`, after allocating it in pinned memory if it is NULL.
gv_cu_result_t gv_cuda_reports_prepare(gv_cuda_report_block_t** block);

// Logs the messages of `work`, which has ended. Returns KERNEL_FAULT if a thread trapped.
galvan_status_t gv_cuda_reports_deliver(const gv_cuda_device_t* device,
                                        const galvan_backend_work_t* work,
                                        const gv_cuda_report_block_t* block);

#endif  // GALVAN_DRIVERS_CUDA_REPORTS_H
