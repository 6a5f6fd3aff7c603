#include "hal/open/assemble.h"

#include "base/memory.h"
#include "base/trace.h"
#include "hal/devices/driver.h"
#include "hal/schedule/cancel.h"
#include "hal/schedule/queue.h"
#include "hal/schedule/settle.h"

typedef struct whole_t {
  galvan_device_t device;
  gv_pool_t pool;
} whole_t;

static void destroy(galvan_device_t* device) {
  if (device->queue) gv_queue_destroy(device->queue);
  gv_pool_destroy(device->pool);
  if (!gv_device_is_inherited(device)) device->backend->device_destroy(device->state);
  galvan_status_free(device->loss);
  for (size_t i = 0; i < device->failure_count; i++) galvan_status_free(device->failures[i]);
  galvan_driver_release(device->driver);
  gv_free(device);
}

static galvan_status_t create_state(galvan_device_t* device, const gv_settings_t* settings) {
  galvan_backend_device_config_t config = {
      .ordinal = device->info->ordinal,
      .settings = settings->backend,
      .timeout_ns = settings->timeout_ns,
      .log = device->log ? gv_device_log : NULL,
      .log_user_data = device,
  };
  gv_zone_t zone = gv_zone_begin("open device");
  galvan_status_t status =
      device->backend->device_create(gv_driver_state(device->driver), &config, &device->state);
  gv_zone_end(zone, device->info->name);
  return status;
}

static const gv_device_hooks_t hooks = {destroy, gv_queue_drain, gv_device_observe};

galvan_status_t gv_device_create(galvan_driver_t* driver, const galvan_device_info_t* info,
                                 const gv_settings_t* settings,
                                 const galvan_device_options_t* options,
                                 galvan_device_t** out_device) {
  GALVAN_TRY(gv_trace_check_environment());
  whole_t* whole = gv_allocate(sizeof *whole);
  if (!whole) return gv_out_of_memory();
  galvan_device_t* device = &whole->device;
  device->pool = &whole->pool;
  device->hooks = &hooks;
  gv_refcount_init(&device->references);
  device->driver = driver;
  device->backend = gv_driver_backend(driver);
  device->info = info;
  device->arena_block_size = (size_t)settings->arena_block_size;
  device->timeout_ns = settings->timeout_ns;
  device->log = options->log;
  device->log_user_data = options->log_user_data;
  gv_list_init(&device->queues);
  gv_timeline_guard_forks();
  device->fork_count = gv_timeline_fork_count();
  galvan_status_t status = create_state(device, settings);
  if (status) {
    gv_free(device);
    return status;
  }
  galvan_driver_retain(driver);
  gv_pool_init(device->pool, device->backend, device->state, &device->running,
               settings->memory_budget,
               info->limits->max_buffer_size ? info->limits->max_buffer_size : UINT64_MAX);
  status = gv_queue_create(device, (galvan_native_t){0}, &device->queue);
  if (status) {
    destroy(device);
    return status;
  }
  *out_device = device;
  return NULL;
}
