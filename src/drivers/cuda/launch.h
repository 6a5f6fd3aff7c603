// Commands as kernel launches, for a stream or a graph. Fills and copies are launches too, which
// gives them any alignment, any kind of memory and one way of being patched.
#ifndef GALVAN_DRIVERS_CUDA_LAUNCH_H
#define GALVAN_DRIVERS_CUDA_LAUNCH_H

#include <stdalign.h>

#include "drivers/cuda/kernel.h"

typedef struct gv_cuda_launch_t {
  gv_cu_function_t function;
  gv_cu_shape_t shape;
  alignas(16) union {
    gv_cuda_header_t header;
    unsigned char bytes[GV_CUDA_MAX_PARAMETER_SIZE];
  } parameters;
} gv_cuda_launch_t;

// The device memory that a command needs for an update's data, or for bytes that do not travel by
// value, and the copy into it, in stream order.
size_t gv_cuda_staged_size(const galvan_backend_command_t* command);
gv_cu_result_t gv_cuda_stage(const galvan_backend_command_t* command, uint64_t staging,
                             gv_cu_stream_t stream);

// Whether the host must read the dispatch's indirect grid, because its kernel cannot loop over it.
bool gv_cuda_needs_counts(const galvan_backend_dispatch_t* dispatch);

// `staging` is where the command was staged. The device's context must be current.
galvan_status_t gv_cuda_lower(gv_cuda_device_t* device, const galvan_backend_work_t* work,
                              const galvan_backend_command_t* command, uint64_t staging,
                              gv_cuda_launch_t* out_launch);

#endif  // GALVAN_DRIVERS_CUDA_LAUNCH_H
