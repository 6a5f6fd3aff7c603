#include "drivers/metal/backend.h"

#include "base/memory.h"
#include "drivers/metal/encoder.h"
#include "drivers/metal/library.h"
#include "drivers/metal/queue.h"
#include "drivers/metal/texture.h"

enum { KEY_PRIVATE_STORAGE };

static const galvan_backend_key_t keys[] = {
    [KEY_PRIVATE_STORAGE] = {"private_storage", false, 0, 1},
};

static galvan_status_t device_create(void* state, const galvan_backend_device_config_t* config,
                                     void** out_device) {
  const gv_metal_driver_t* driver = state;
  gv_metal_device_t* device = gv_allocate(sizeof *device);
  if (!device) return gv_out_of_memory();
  device->gpu = &driver->gpus[config->ordinal];
  // With unified memory a shared buffer is as fast as a private one, and needs no staging.
  const galvan_backend_setting_t* private_storage = &config->settings[KEY_PRIVATE_STORAGE];
  device->uses_private_storage =
      private_storage->text ? private_storage->number != 0 : !device->gpu->info.unified_memory;
  // Only Apple silicon logs. Other GPUs answer the message that makes a log state, but fail it.
  if (device->gpu->is_apple) gv_metal_log_open(&device->log, device->gpu->handle, config);
  pthread_mutex_init(&device->mutex, NULL);
  pthread_mutex_init(&device->staging_mutex, NULL);
  *out_device = device;
  return NULL;
}

static void device_destroy(void* state) {
  gv_metal_device_t* device = state;
  if (device->staging_queue) gv_metal_queue_destroy(device->staging_queue);
  gv_metal_libraries_free(device);
  gv_metal_log_close(&device->log);
  pthread_mutex_destroy(&device->staging_mutex);
  pthread_mutex_destroy(&device->mutex);
  gv_free(device);
}

static gv_id_t find_handle(void* state, galvan_native_kind_t kind) {
  switch (kind) {
    case GALVAN_NATIVE_METAL_DEVICE: return ((gv_metal_device_t*)state)->gpu->handle;
    case GALVAN_NATIVE_METAL_QUEUE: return gv_metal_queue_handle(state);
    case GALVAN_NATIVE_METAL_BUFFER:
      return ((gv_metal_memory_t*)((galvan_backend_memory_t*)state)->state)->buffer;
    case GALVAN_NATIVE_METAL_TEXTURE: return ((galvan_backend_texture_t*)state)->state;
    case GALVAN_NATIVE_METAL_LIBRARY: return ((gv_metal_library_t*)state)->handle;
    case GALVAN_NATIVE_METAL_FUNCTION: return ((gv_metal_kernel_t*)state)->function;
    case GALVAN_NATIVE_METAL_PIPELINE: return ((gv_metal_kernel_t*)state)->pipeline;
    default: return NULL;
  }
}

static bool native_handle(void* state, galvan_native_kind_t kind, void** out_handle) {
  *out_handle = find_handle(state, kind);
  return *out_handle != NULL;
}

const galvan_backend_t gv_metal_backend = {
    .struct_size = sizeof(galvan_backend_t),
    .name = "metal",
    .keys = keys,
    .key_count = GV_COUNT(keys),
    .driver_create = gv_metal_driver_create,
    .driver_destroy = gv_metal_driver_destroy,
    .driver_enumerate = gv_metal_driver_enumerate,
    .driver_identify = gv_metal_driver_identify,
    .device_create = device_create,
    .device_destroy = device_destroy,
    .native_handle = native_handle,
    .memory_create = gv_metal_memory_create,
    .memory_destroy = gv_metal_memory_destroy,
    .memory_read = gv_metal_memory_read,
    .memory_write = gv_metal_memory_write,
    .library_load = gv_metal_library_load,
    .library_destroy = gv_metal_library_destroy,
    .kernel_load = gv_metal_kernel_load,
    .kernel_destroy = gv_metal_kernel_destroy,
    .queue_create = gv_metal_queue_create,
    .queue_destroy = gv_metal_queue_destroy,
    .queue_execute = gv_metal_queue_execute,
    .queue_await = gv_metal_queue_await,
    .matmul_accepts = gv_metal_matmul_accepts,
    .texture_create = gv_metal_texture_create,
    .texture_destroy = gv_metal_texture_destroy,
    .sampler_create = gv_metal_sampler_create,
    .sampler_destroy = gv_metal_sampler_destroy,
};
