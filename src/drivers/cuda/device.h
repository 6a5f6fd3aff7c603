// A device: a GPU's primary context, and what its queues share.
#ifndef GALVAN_DRIVERS_CUDA_DEVICE_H
#define GALVAN_DRIVERS_CUDA_DEVICE_H

#include <stdatomic.h>

#include "drivers/cuda/driver.h"

enum { GV_CUDA_KEY_GRAPHS, GV_CUDA_KEY_EARLY_LAUNCH, GV_CUDA_KEY_COUNT };
extern const galvan_backend_key_t gv_cuda_keys[GV_CUDA_KEY_COUNT];

// How far one queue has come.
typedef struct gv_cuda_progress_t {
  struct gv_cuda_progress_t* next;
  _Atomic uint64_t ended;
} gv_cuda_progress_t;

// The latest launch of one kernel. CUDA does not say which kernel faulted, so these tell which
// ones can have.
typedef struct gv_cuda_sighting_t {
  struct gv_cuda_sighting_t* next;
  struct gv_cuda_sighting_t** link;  // What points to this one.
  const char* name;
  _Atomic(const gv_cuda_progress_t*) queue;
  _Atomic uint64_t serial;
} gv_cuda_sighting_t;

typedef struct gv_cuda_device_t {
  const gv_cuda_gpu_t* gpu;
  gv_cu_context_t context;
  bool uses_graphs;
  bool launches_early;  // Programmatic dependent launch.
  bool has_timeout;     // So each work must be seen to end.
  galvan_log_fn_t log;
  void* log_user_data;

  pthread_mutex_t mutex;  // Guards all below.
  galvan_status_t lost;
  gv_cuda_progress_t* queues;
  gv_cuda_sighting_t* sightings;
  struct gv_cuda_channel_t* idle_channels;
  gv_cu_module_t copy_module;
  _Atomic(gv_cu_function_t) copy_function;
} gv_cuda_device_t;

galvan_status_t gv_cuda_device_create(void* driver, const galvan_backend_device_config_t* config,
                                      void** out_device);
void gv_cuda_device_destroy(void* state);

// Makes the device's context current. Pass the result to gv_cuda_leave, which restores the
// caller's own.
static inline bool gv_cuda_enter(const gv_cuda_device_t* device) {
  gv_cu_context_t current = NULL;
  gv_cu.context_current(&current);
  return current != device->context && gv_cu.context_push(device->context) == 0;
}

static inline void gv_cuda_leave(bool pushed) {
  gv_cu_context_t popped;
  if (pushed) gv_cu.context_pop(&popped);
}

// As gv_cuda_status, but an error that has killed the context is DEVICE_LOST and names the kernels
// that were running. The caller must not hold the device's mutex.
galvan_status_t gv_cuda_check(gv_cuda_device_t* device, gv_cu_result_t result, const char* doing);

void gv_cuda_device_add_queue(gv_cuda_device_t* device, gv_cuda_progress_t* queue);
void gv_cuda_device_remove_queue(gv_cuda_device_t* device, gv_cuda_progress_t* queue);
void gv_cuda_device_add_kernel(gv_cuda_device_t* device, gv_cuda_sighting_t* sighting);
void gv_cuda_device_remove_kernel(gv_cuda_device_t* device, gv_cuda_sighting_t* sighting);

static inline void gv_cuda_sight(gv_cuda_sighting_t* sighting, const gv_cuda_progress_t* queue,
                                 uint64_t serial) {
  atomic_store_explicit(&sighting->queue, queue, memory_order_relaxed);
  atomic_store_explicit(&sighting->serial, serial, memory_order_relaxed);
}

#endif  // GALVAN_DRIVERS_CUDA_DEVICE_H
