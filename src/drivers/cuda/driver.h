// The CUDA driver library, and the GPUs that it knows.
#ifndef GALVAN_DRIVERS_CUDA_DRIVER_H
#define GALVAN_DRIVERS_CUDA_DRIVER_H

#include <pthread.h>

#include "base/arena.h"
#include "drivers/cuda/api.h"
#include "galvan/backend.h"

enum { GV_CUDA_MAX_THREADGROUP_MEMORY = 32768 };

// Filled once for the process, by the first enumeration that succeeds.
extern gv_cu_api_t gv_cu;

// The major CUDA version of the driver library, or 0 if it is not loaded.
int gv_cuda_loaded_version(void);

// "<doing>: <CUDA's description>", or success.
galvan_status_t gv_cuda_status(gv_cu_result_t result, const char* doing);

typedef struct gv_cuda_gpu_t {
  galvan_device_info_t info;
  galvan_limits_t limits;
  int handle;
  int capability;             // 90 for sm_90.
  uint32_t resident_threads;  // On one multiprocessor.
  char name[256];
  char path[48];
  char family[16];
} gv_cuda_gpu_t;

// Refuses a GPU that is too old. Such a GPU is still listed, so that ordinals are CUDA's own.
galvan_status_t gv_cuda_check_gpu(const gv_cuda_gpu_t* gpu);

typedef struct gv_cuda_driver_t {
  pthread_mutex_t mutex;  // Guards the first use of all below.
  gv_arena_t arena;
  bool is_enumerated;
  gv_cuda_gpu_t* gpus;
  const galvan_device_info_t** infos;
  size_t gpu_count;
} gv_cuda_driver_t;

galvan_status_t gv_cuda_driver_create(void* user_data, void** out_driver);
void gv_cuda_driver_destroy(void* state);
galvan_status_t gv_cuda_driver_enumerate(void* state, const galvan_device_info_t* const** out_infos,
                                         size_t* out_count);
galvan_status_t gv_cuda_driver_identify(void* state, galvan_native_t native, uint64_t* out_id);

#endif  // GALVAN_DRIVERS_CUDA_DRIVER_H
