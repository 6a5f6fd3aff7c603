#include "hal/device.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/text.h"
#include "base/trace.h"
#include "hal/builtin_commands.h"
#include "hal/cancel.h"
#include "hal/driver.h"
#include "hal/queue.h"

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

galvan_status_t gv_device_create(galvan_driver_t* driver, const galvan_device_info_t* info,
                                 const gv_settings_t* settings,
                                 const galvan_device_options_t* options,
                                 galvan_device_t** out_device) {
  GALVAN_TRY(gv_trace_check_environment());
  galvan_device_t* device = gv_allocate(sizeof *device);
  if (!device) return gv_out_of_memory();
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
  gv_pool_init(&device->pool, device->backend, device->state, &device->running,
               settings->memory_budget,
               info->limits->max_buffer_size ? info->limits->max_buffer_size : UINT64_MAX);
  status = gv_queue_create(device, (galvan_native_t){0}, &device->queue);
  if (status) {
    gv_device_destroy(device);
    return status;
  }
  *out_device = device;
  return NULL;
}

bool gv_device_is_inherited(const galvan_device_t* device) {
  return device->fork_count != gv_timeline_fork_count();
}

galvan_status_t gv_device_check_process(const galvan_device_t* device) {
  if (!gv_device_is_inherited(device)) return NULL;
  return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                              "the device was opened before a fork, so this process cannot use it; "
                              "open devices after forking");
}

void gv_device_destroy(galvan_device_t* device) {
  if (device->queue) gv_queue_destroy(device->queue);
  gv_pool_destroy(&device->pool);
  if (!gv_device_is_inherited(device)) device->backend->device_destroy(device->state);
  galvan_status_free(device->loss);
  for (size_t i = 0; i < device->failure_count; i++) galvan_status_free(device->failures[i]);
  galvan_driver_release(device->driver);
  gv_free(device);
}

void galvan_device_retain(galvan_device_t* device) {
  if (device) gv_refcount_retain(&device->references);
}

void galvan_device_release(galvan_device_t* device) {
  if (device && gv_device_drop(device)) gv_device_destroy(device);
}

const galvan_device_info_t* galvan_device_info(const galvan_device_t* device) {
  return device ? device->info : NULL;
}

galvan_driver_t* galvan_device_driver(const galvan_device_t* device) {
  return device ? device->driver : NULL;
}

galvan_queue_t* galvan_device_queue(galvan_device_t* device) {
  return device ? device->queue : NULL;
}

void galvan_device_memory_statistics(galvan_device_t* device,
                                     galvan_memory_statistics_t* statistics) {
  if (!device || !statistics) return;
  galvan_memory_statistics_t current = gv_pool_statistics(&device->pool);
  GV_OPTIONS_WRITE(statistics, &current);
}

void galvan_device_trim(galvan_device_t* device) {
  if (device) gv_pool_trim(&device->pool);
}

bool gv_device_accepts_matmul(const galvan_device_t* device,
                              const galvan_backend_matmul_t* matmul) {
  return device->backend->matmul_accepts && device->backend->matmul_accepts(device->state, matmul);
}

galvan_status_t gv_device_native_handle(galvan_device_t* device, const char* noun, void* state,
                                        galvan_native_kind_t kind, bool kind_applies,
                                        void** out_handle) {
  const galvan_backend_t* backend = device->backend;
  *out_handle = NULL;
  if (kind_applies && backend->native_handle && backend->native_handle(state, kind, out_handle)) {
    return NULL;
  }
  return galvan_status_create(GALVAN_UNSUPPORTED, "a %s %s has no native handle of kind %d",
                              backend->name, noun, (int)kind);
}

galvan_status_t galvan_device_native(galvan_device_t* device, galvan_native_kind_t kind,
                                     void** out_handle) {
  GV_REQUIRE(device);
  GV_REQUIRE(out_handle);
  bool applies = kind == GALVAN_NATIVE_METAL_DEVICE || kind == GALVAN_NATIVE_CUDA_CONTEXT;
  return gv_device_native_handle(device, "device", device->state, kind, applies, out_handle);
}

static void describe_limits(gv_text_t* text, const galvan_limits_t* limits) {
  const struct {
    const char* name;
    uint64_t value;
  } rows[] = {
      {"max_buffer_size", limits->max_buffer_size},
      {"max_threads_per_threadgroup", limits->max_threads_per_threadgroup},
      {"max_threadgroup_memory", limits->max_threadgroup_memory},
      {"max_inline_bytes", limits->max_inline_bytes},
      {"buffer_slots", limits->buffer_slots},
      {"constant_offset_alignment", limits->constant_offset_alignment},
      {"argument_buffer_tier", limits->argument_buffer_tier},
      {"simd_width", limits->simd_width},
  };
  for (size_t i = 0; i < GV_COUNT(rows); i++) {
    gv_text_format(text, "%s: %" PRIu64 "\n", rows[i].name, rows[i].value);
  }
  gv_text_string(text, "features:");
  for (galvan_features_t bit = 1; bit; bit <<= 1) {
    const char* name = limits->features & bit ? galvan_feature_name(bit) : NULL;
    if (name) gv_text_format(text, " %s", name);
  }
  gv_text_char(text, '\n');
}

galvan_status_t galvan_device_info_describe(const galvan_device_info_t* info,
                                            galvan_blob_t* out_text) {
  GV_REQUIRE(out_text);
  *out_text = (galvan_blob_t){0};
  GV_REQUIRE(info);
  gv_text_t text = {0};
  gv_text_format(&text, "uri: %s://%s\nname: %s\nfamily: %s\nchips: %s\n", info->driver, info->path,
                 info->name, info->family, info->chips);
  gv_text_format(&text, "id: 0x%" PRIx64 "\nordinal: %" PRIu32 "\ncompute_units: %" PRIu32 "\n",
                 info->id, info->ordinal, info->compute_units);
  gv_text_format(&text, "memory_size: %" PRIu64 "\nunified_memory: %s\n", info->memory_size,
                 info->unified_memory ? "yes" : "no");
  describe_limits(&text, info->limits);
  return gv_text_finish(&text, out_text);
}
