// Queues. Work reaches one only when its waits are over, so nothing here waits on the GPU for an
// event, which Metal's watchdog would punish.
#ifndef GALVAN_DRIVERS_METAL_QUEUE_H
#define GALVAN_DRIVERS_METAL_QUEUE_H

#include "drivers/metal/device.h"

typedef struct gv_metal_queue_t gv_metal_queue_t;

galvan_status_t gv_metal_queue_create(void* state, galvan_native_t native, void** out_queue);
void gv_metal_queue_destroy(void* state);
galvan_status_t gv_metal_queue_execute(void* state, const galvan_backend_work_t* work);
galvan_status_t gv_metal_queue_await(void* state, uint64_t serial, uint64_t timeout_ns,
                                     uint64_t* out_ended);

// The id<MTLCommandQueue>.
gv_id_t gv_metal_queue_handle(const gv_metal_queue_t* queue);

// The error of a command buffer that has ended, or NULL.
galvan_status_t gv_metal_outcome(gv_id_t command_buffer);

// Consumes the error of `work`, and returns it with the names of the kernels that may have caused
// it.
galvan_status_t gv_metal_blame(galvan_status_t error, const galvan_backend_work_t* work);

#endif  // GALVAN_DRIVERS_METAL_QUEUE_H
