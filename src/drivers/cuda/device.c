#include "drivers/cuda/device.h"

#include "base/memory.h"
#include "base/text.h"
#include "drivers/cuda/transfer.h"

enum { MAX_NAMED_SUSPECTS = 8 };

const galvan_backend_key_t gv_cuda_keys[GV_CUDA_KEY_COUNT] = {
    [GV_CUDA_KEY_GRAPHS] = {"graphs", false, 0, 1},
    [GV_CUDA_KEY_EARLY_LAUNCH] = {"early_launch", false, 0, 1},
    [GV_CUDA_KEY_TEXTURE_UNITS] = {"texture_units", false, 0, 1},
};

#define TRY_THE_SANITIZER \
  "\n`galvan run --sanitize`, or the device cpu://?sanitize=1, finds the access's line"

// The errors after which a context refuses every call.
static const struct fatal_error_t {
  gv_cu_result_t result;
  const char* cause;
  const char* advice;
} fatal_errors[] = {
    {GV_CUDA_ERROR_ILLEGAL_ADDRESS, "an access outside any buffer", TRY_THE_SANITIZER},
    {GV_CUDA_ERROR_MISALIGNED_ADDRESS, "a misaligned access", TRY_THE_SANITIZER},
    {GV_CUDA_ERROR_INVALID_ADDRESS_SPACE, "an access in the wrong address space",
     TRY_THE_SANITIZER},
    {GV_CUDA_ERROR_HARDWARE_STACK_ERROR, "a stack overflow"},
    {GV_CUDA_ERROR_ILLEGAL_INSTRUCTION, "an illegal instruction"},
    {GV_CUDA_ERROR_INVALID_PC, "a jump to an invalid address"},
    {GV_CUDA_ERROR_LAUNCH_FAILED, "a trap"},
    {GV_CUDA_ERROR_ASSERT, "a failed assertion"},
    {GV_CUDA_ERROR_LAUNCH_TIMEOUT, "a run longer than the display's watchdog allows"},
    {GV_CUDA_ERROR_ECC_UNCORRECTABLE, "an uncorrectable memory error"},
    {GV_CUDA_ERROR_CONTAINED, "a hardware error or a bad access to another GPU"},
    {GV_CUDA_ERROR_TENSOR_MEMORY_LEAK, "a leak of tensor memory"},
    {GV_CUDA_ERROR_EXTERNAL_DEVICE, "an error in another device"},
    {GV_CUDA_ERROR_MPS_CLIENT_TERMINATED, "an order from the Multi-Process Service"},
    {GV_CUDA_ERROR_CONTEXT_IS_DESTROYED, "a reset of the context"},
    {GV_CUDA_ERROR_DEINITIALIZED, "the shutdown of CUDA"},
};

static bool is_enabled(const galvan_backend_setting_t* setting) {
  return !setting->text || setting->number != 0;
}

galvan_status_t gv_cuda_device_create(void* driver, const galvan_backend_device_config_t* config,
                                      void** out_device) {
  const gv_cuda_gpu_t* gpu = &((gv_cuda_driver_t*)driver)->gpus[config->ordinal];
  GALVAN_TRY(gv_cuda_check_gpu(gpu));
  gv_cuda_device_t* device = gv_allocate(sizeof *device);
  if (!device) return gv_out_of_memory();
  device->gpu = gpu;
  gv_cu_result_t result = gv_cu.context_retain(&device->context, device->gpu->handle);
  if (result != 0) {
    gv_free(device);
    return gv_cuda_status(result, "opening the GPU's primary context");
  }
  device->uses_texture_units = is_enabled(&config->settings[GV_CUDA_KEY_TEXTURE_UNITS]);
  device->uses_graphs = is_enabled(&config->settings[GV_CUDA_KEY_GRAPHS]);
  device->launches_early =
      device->gpu->capability >= 90 && is_enabled(&config->settings[GV_CUDA_KEY_EARLY_LAUNCH]);
  device->has_timeout = config->timeout_ns != GALVAN_FOREVER;
  device->log = config->log;
  device->log_user_data = config->log_user_data;
  pthread_mutex_init(&device->mutex, NULL);
  *out_device = device;
  return NULL;
}

void gv_cuda_device_destroy(void* state) {
  gv_cuda_device_t* device = state;
  gv_cuda_scope_t scope = gv_cuda_enter(device);
  gv_cuda_free_channels(device);
  if (device->copy_module) gv_cu.module_unload(device->copy_module);
  gv_cuda_leave(scope);
  gv_cu.context_release(device->gpu->handle);
  galvan_status_free(device->lost);
  pthread_mutex_destroy(&device->mutex);
  gv_free(device);
}

static bool may_be_running(const gv_cuda_device_t* device, const gv_cuda_sighting_t* sighting) {
  for (const gv_cuda_progress_t* queue = device->queues; queue; queue = queue->next) {
    if (queue == sighting->queue) return sighting->serial > queue->ended;
  }
  return false;
}

static galvan_status_t describe_loss(const gv_cuda_device_t* device,
                                     const struct fatal_error_t* error) {
  gv_text_t names = {0};
  size_t count = 0;
  for (const gv_cuda_sighting_t* kernel = device->sightings; kernel; kernel = kernel->next) {
    if (!may_be_running(device, kernel) || ++count > MAX_NAMED_SUSPECTS) continue;
    gv_text_format(&names, "%s'%s'", count > 1 ? ", " : "", kernel->name);
  }
  if (count > MAX_NAMED_SUSPECTS)
    gv_text_format(&names, " and %zu more", count - MAX_NAMED_SUSPECTS);
  const char* place = count == 0 ? "outside this device's kernels" : "in kernel ";
  if (count > 1) place = "in one of the kernels ";
  galvan_status_t status = galvan_status_create(
      GALVAN_DEVICE_LOST, "device lost after %s %s%s; this process cannot use the GPU again%s",
      error->cause, place, gv_text_get(&names), error->advice && count ? error->advice : "");
  gv_text_free(&names);
  return status;
}

static galvan_status_t lose_device(gv_cuda_device_t* device, const struct fatal_error_t* error) {
  pthread_mutex_lock(&device->mutex);
  if (galvan_status_code(device->lost) != GALVAN_DEVICE_LOST) {
    galvan_status_free(device->lost);
    device->lost = describe_loss(device, error);
  }
  galvan_status_t status = galvan_status_clone(device->lost);
  pthread_mutex_unlock(&device->mutex);
  return status;
}

galvan_status_t gv_cuda_check(gv_cuda_device_t* device, gv_cu_result_t result, const char* doing) {
  if (result == 0) return NULL;
  for (size_t i = 0; i < GV_COUNT(fatal_errors); i++) {
    if (fatal_errors[i].result == result) return lose_device(device, &fatal_errors[i]);
  }
  return gv_cuda_status(result, doing);
}

void gv_cuda_device_add_queue(gv_cuda_device_t* device, gv_cuda_progress_t* queue) {
  pthread_mutex_lock(&device->mutex);
  queue->next = device->queues;
  device->queues = queue;
  pthread_mutex_unlock(&device->mutex);
}

void gv_cuda_device_remove_queue(gv_cuda_device_t* device, gv_cuda_progress_t* queue) {
  pthread_mutex_lock(&device->mutex);
  gv_cuda_progress_t** link = &device->queues;
  while (*link != queue) link = &(*link)->next;
  *link = queue->next;
  // A later queue could get the same address.
  for (gv_cuda_sighting_t* kernel = device->sightings; kernel; kernel = kernel->next) {
    const gv_cuda_progress_t* expected = queue;
    atomic_compare_exchange_strong(&kernel->queue, &expected, NULL);
  }
  pthread_mutex_unlock(&device->mutex);
}

void gv_cuda_device_add_kernel(gv_cuda_device_t* device, gv_cuda_sighting_t* sighting) {
  pthread_mutex_lock(&device->mutex);
  sighting->next = device->sightings;
  sighting->link = &device->sightings;
  if (sighting->next) sighting->next->link = &sighting->next;
  device->sightings = sighting;
  pthread_mutex_unlock(&device->mutex);
}

void gv_cuda_device_remove_kernel(gv_cuda_device_t* device, gv_cuda_sighting_t* sighting) {
  pthread_mutex_lock(&device->mutex);
  *sighting->link = sighting->next;
  if (sighting->next) sighting->next->link = sighting->link;
  pthread_mutex_unlock(&device->mutex);
}
