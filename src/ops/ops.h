// The built-in kernels of one device, compiled on first use.
#ifndef GALVAN_OPS_OPS_H
#define GALVAN_OPS_OPS_H

#include <pthread.h>

#include "base/map.h"
#include "base/refcount.h"
#include "galvan/device.h"
#include "galvan/kernel.h"
#include "galvan/ops.h"

typedef enum gv_ops_source_t {
  GV_OPS_INDEXING,
  GV_OPS_MATMUL,
  GV_OPS_BLOCKS,
  GV_OPS_SOURCE_COUNT
} gv_ops_source_t;

struct galvan_ops_t {
  gv_refcount_t references;
  galvan_device_t* device;
  bool uses_vendor_library;
  uint64_t dispatch_limit;  // The most positions that one dispatch covers.
  galvan_buffer_t* empty;   // For parameters that an operation does not use.

  pthread_mutex_t mutex;
  galvan_library_t* libraries[GV_OPS_SOURCE_COUNT];
  gv_map_t kernels;  // By name.
};

// Refuses a command buffer, which may be NULL, of another device.
galvan_status_t gv_ops_check_commands(const galvan_ops_t* ops,
                                      const galvan_command_buffer_t* commands);

// Gives the kernel whose name is `format`, borrowed.
galvan_status_t gv_ops_kernel(galvan_ops_t* ops, gv_ops_source_t source,
                              galvan_kernel_t** out_kernel, const char* format, ...)
    GALVAN_PRINTF(4, 5);

// The largest power of two, up to `wanted`, that the kernel allows as a threadgroup's size.
uint32_t gv_ops_group_size(const galvan_kernel_t* kernel, uint32_t wanted);

static inline galvan_argument_t gv_ops_argument(const char* name, galvan_range_t range,
                                                galvan_access_t access) {
  galvan_argument_t argument = galvan_range_argument(name, range);
  argument.access = access;
  return argument;
}

#endif  // GALVAN_OPS_OPS_H
