// Command buffers as CUDA graphs. A graph is built at the second submission, since many lists run
// only once, and after that only the nodes whose bindings changed are patched.
#ifndef GALVAN_DRIVERS_CUDA_GRAPH_H
#define GALVAN_DRIVERS_CUDA_GRAPH_H

#include "drivers/cuda/device.h"

// Starts `work` as a graph, unless it leaves `*out_started` false for the caller to launch each
// command. The device's context must be current.
galvan_status_t gv_cuda_graph_start(gv_cuda_device_t* device, const galvan_backend_work_t* work,
                                    gv_cu_stream_t stream, const gv_cuda_progress_t* queue,
                                    bool* out_started);

void gv_cuda_graph_destroy(void* device, void* lowered);

#endif  // GALVAN_DRIVERS_CUDA_GRAPH_H
