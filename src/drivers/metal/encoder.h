// Encoding commands into one Metal command buffer.
#ifndef GALVAN_DRIVERS_METAL_ENCODER_H
#define GALVAN_DRIVERS_METAL_ENCODER_H

#include "drivers/metal/memory.h"

// What the open compute encoder holds, so that only changes are sent.
typedef struct gv_metal_bound_t {
  gv_id_t pipeline;
  gv_id_t buffers[GV_METAL_SLOTS];
  uint64_t offsets[GV_METAL_SLOTS];
  uint32_t threadgroup_lengths[GV_METAL_SLOTS];
  uint64_t threadgroup_total;
} gv_metal_bound_t;

// A queue's event, for ordering what MPS encodes.
typedef struct gv_metal_event_t {
  gv_id_t handle;  // Nil until it is needed.
  uint64_t value;
} gv_metal_event_t;

// Fill in the first members, and leave the rest zero.
typedef struct gv_metal_encoder_t {
  gv_metal_device_t* device;
  const galvan_backend_work_t* work;
  gv_id_t command_buffer;
  // Metal lets encoders overlap unless it sees a hazard, and it sees none in untracked buffers, in
  // two buffers over the same memory, or where a kernel casts `const` away. So each encoder updates
  // the queue's fence, and waits for it if an earlier one may still be running.
  gv_id_t fence;
  bool must_wait;
  gv_metal_event_t* event;
  bool is_concurrent;  // Some commands may overlap.

  gv_id_t compute;  // At most one of the two is open.
  gv_id_t blit;
  bool needs_barrier;  // The next command must follow those already in the open encoder.
  gv_metal_bound_t bound;
} gv_metal_encoder_t;

galvan_status_t gv_metal_encode(gv_metal_encoder_t* encoder,
                                const galvan_backend_command_t* command);

// Brings the GPU's writes to managed memory back to the host.
galvan_status_t gv_metal_encode_synchronize(gv_metal_encoder_t* encoder,
                                            const gv_metal_managed_set_t* set);

// Ends the open encoder, if there is one.
void gv_metal_encoder_end(gv_metal_encoder_t* encoder);

// For transfer.c and matmul.c.
galvan_status_t gv_metal_encoder_open_blit(gv_metal_encoder_t* encoder);
galvan_status_t gv_metal_encode_dispatch(gv_metal_encoder_t* encoder,
                                         const galvan_backend_dispatch_t* dispatch);

// A fill, a copy or an update.
galvan_status_t gv_metal_encode_transfer(gv_metal_encoder_t* encoder,
                                         const galvan_backend_command_t* command);

bool gv_metal_matmul_accepts(void* state, const galvan_backend_matmul_t* matmul);
galvan_status_t gv_metal_encode_matmul(gv_metal_encoder_t* encoder,
                                       const galvan_backend_matmul_t* matmul);

#endif  // GALVAN_DRIVERS_METAL_ENCODER_H
