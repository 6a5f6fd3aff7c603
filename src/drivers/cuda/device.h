// A device: a GPU's primary context, and what its queues share.
#ifndef GALVAN_DRIVERS_CUDA_DEVICE_H
#define GALVAN_DRIVERS_CUDA_DEVICE_H

#include <stdatomic.h>

#include "drivers/cuda/driver.h"

enum { GV_CUDA_KEY_GRAPHS, GV_CUDA_KEY_EARLY_LAUNCH, GV_CUDA_KEY_TEXTURE_UNITS, GV_CUDA_KEY_COUNT };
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
  bool uses_texture_units;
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

// What a thread had before it entered the driver.
typedef struct gv_cuda_scope_t {
  bool has_pushed;
  int capture_mode;
} gv_cuda_scope_t;

// Makes the device's context current until gv_cuda_leave. It also relaxes the thread's capture
// mode: by default, while any thread of the process captures a stream, allocating or asking after
// an event fails and spoils that capture.
static inline gv_cuda_scope_t gv_cuda_enter(const gv_cuda_device_t* device) {
  gv_cuda_scope_t scope = {.capture_mode = GV_CU_STREAM_CAPTURE_MODE_RELAXED};
  gv_cu_context_t current = NULL;
  gv_cu.context_current(&current);
  scope.has_pushed = current != device->context && gv_cu.context_push(device->context) == 0;
  gv_cu.capture_mode_exchange(&scope.capture_mode);
  return scope;
}

static inline void gv_cuda_leave(gv_cuda_scope_t scope) {
  gv_cu_context_t popped;
  gv_cu.capture_mode_exchange(&scope.capture_mode);
  if (scope.has_pushed) gv_cu.context_pop(&popped);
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
