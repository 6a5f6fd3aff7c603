// The GPUs of this machine, and the state of one that is open.
#ifndef GALVAN_DRIVERS_METAL_DEVICE_H
#define GALVAN_DRIVERS_METAL_DEVICE_H

#include <pthread.h>

#include "base/arena.h"
#include "drivers/metal/log.h"

// Buffer and threadgroup indices are below this.
enum { GV_METAL_SLOTS = 31 };

typedef struct gv_metal_gpu_t {
  gv_id_t handle;
  galvan_device_info_t info;
  galvan_limits_t limits;
  char path[17];
  uint64_t language_version;
  bool is_paravirtual;
  bool is_apple;  // Apple silicon, and not seen through a virtual machine.
  bool is_m1_or_m2;
} gv_metal_gpu_t;

typedef struct gv_metal_driver_t {
  gv_arena_t arena;
  gv_metal_gpu_t* gpus;
  size_t gpu_count;
} gv_metal_driver_t;

typedef struct gv_metal_device_t {
  const gv_metal_gpu_t* gpu;
  bool uses_private_storage;  // For GALVAN_STORAGE_DEVICE.
  gv_metal_log_t log;

  pthread_mutex_t mutex;                 // Guards what follows, and managed memory's `work_count`.
  struct gv_metal_library_t* libraries;  // The most recently used first.
  struct gv_metal_library_t* transfer_library;

  pthread_mutex_t staging_mutex;  // Held through a blocking copy.
  struct gv_metal_queue_t* staging_queue;
  uint64_t staging_serial;
} gv_metal_device_t;

galvan_status_t gv_metal_driver_create(void* user_data, void** out_driver);
void gv_metal_driver_destroy(void* state);
galvan_status_t gv_metal_driver_enumerate(void* state,
                                          const galvan_device_info_t* const** out_infos,
                                          size_t* out_count);
galvan_status_t gv_metal_driver_identify(void* state, galvan_native_t native, uint64_t* out_id);

// Refuses a handle that is not of the kind `wanted`, or that another GPU made. `device` can be
// NULL.
galvan_status_t gv_metal_check_native(const gv_metal_device_t* device, galvan_native_t native,
                                      galvan_native_kind_t wanted);

#endif  // GALVAN_DRIVERS_METAL_DEVICE_H
