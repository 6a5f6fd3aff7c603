#include "hal/devices/device.h"

#include "base/status.h"

void galvan_device_retain(galvan_device_t* device) {
  if (device) gv_refcount_retain(&device->references);
}

void galvan_device_release(galvan_device_t* device) {
  if (device && gv_device_drop(device)) device->hooks->destroy(device);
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
