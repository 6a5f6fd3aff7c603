// Buffers in Metal's three storage modes.
#ifndef GALVAN_DRIVERS_METAL_MEMORY_H
#define GALVAN_DRIVERS_METAL_MEMORY_H

#include "drivers/metal/device.h"

typedef struct gv_metal_memory_t {
  gv_id_t buffer;
  uint64_t length;
  bool is_managed;    // The driver keeps its two copies in step.
  size_t work_count;  // If managed: the works that use it and have not ended.
} gv_metal_memory_t;

static inline gv_metal_memory_t* gv_metal_span_memory(galvan_backend_span_t span) {
  return span.memory->state;
}

galvan_status_t gv_metal_memory_create(void* state, const galvan_backend_memory_request_t* request,
                                       galvan_backend_memory_t* out_memory);
void gv_metal_memory_destroy(void* state, const galvan_backend_memory_t* memory);
galvan_status_t gv_metal_memory_read(void* state, galvan_backend_span_t source, void* data);
galvan_status_t gv_metal_memory_write(void* state, galvan_backend_span_t target, const void* data);

// The managed memory that one work uses. All zeros is empty.
typedef struct gv_metal_managed_set_t {
  struct gv_metal_managed_use_t {
    gv_metal_memory_t* memory;
    bool is_written;
  } * uses;
  size_t count;
  size_t capacity;
} gv_metal_managed_set_t;

// Finds the managed memory in `work`, and hands the host's bytes of it to the GPU.
galvan_status_t gv_metal_managed_acquire(gv_metal_device_t* device,
                                         const galvan_backend_work_t* work,
                                         gv_metal_managed_set_t* out_set);

// Gives the memory back to the host, once the work has ended.
void gv_metal_managed_release(gv_metal_device_t* device, gv_metal_managed_set_t* set);

#endif  // GALVAN_DRIVERS_METAL_MEMORY_H
