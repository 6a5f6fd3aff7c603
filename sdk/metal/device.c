#include "metal/device.h"

MTLDevice* mtl_device;
bool mtl_is_checked;

static void open_device(void) {
  galvan_device_t* device;
  galvan_status_t status =
      galvan_device_open(NULL, GALVAN_OPTIONS(galvan_device_options_t, .log = mtl_log), &device);
  if (status) {
    fprintf(stderr, "galvan: error: there is no Metal device: %s\n", galvan_status_message(status));
    galvan_status_free(status);
    return;
  }
  mtl_device = ns_shared(&MTLDevice_class);
  mtl_device->device = device;
  mtl_device->info = galvan_device_info(device);
  const char* name = mtl_device->info->name;
  mtl_device->name = ns_string_append(RT_NEW(NSString), name, strlen(name));
  const char* uri = getenv("GALVAN_DEVICE");
  mtl_is_checked = uri && strstr(uri, "sanitize");
  mtl_findings_begin();
}

RT_EXPORT(id, MTLCreateSystemDefaultDevice, void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_device);
  return objc_retain(mtl_device);
}

RT_EXPORT(id, MTLCopyAllDevices, void) {
  id device = MTLCreateSystemDefaultDevice();
  return ns_array_add(RT_NEW(NSArray), &device, device != nil);
}

// The device never comes or goes, so there is nothing to tell an observer.
RT_EXPORT(id, MTLCopyAllDevicesWithObserver, id* out_observer, id handler) {
  (void)handler;
  *out_observer = RT_NEW(NSObject);
  return MTLCopyAllDevices();
}

RT_EXPORT(void, MTLRemoveDeviceObserver, id observer) { (void)observer; }

// As an M1 answers.
bool mtl_supports_family(MTLGPUFamily family) {
  return (family >= MTLGPUFamilyApple1 && family <= MTLGPUFamilyApple7) ||
         (family >= MTLGPUFamilyCommon1 && family <= MTLGPUFamilyCommon3) ||
         family == MTLGPUFamilyMac1 || family == MTLGPUFamilyMac2 || family == MTLGPUFamilyMetal3 ||
         family == MTLGPUFamilyMetal4;
}

NSUInteger mtl_allocated_size(void) {
  galvan_memory_statistics_t statistics = {sizeof statistics};
  galvan_device_memory_statistics(mtl_device->device, &statistics);
  return statistics.used_bytes;
}

void mtl_check(galvan_status_t status, const char* method) {
  if (status) sdk_stop("%s: %s", method, galvan_status_message(status));
}

bool mtl_succeeded(galvan_status_t status, NSString* domain, NSInteger code, id* out_error) {
  if (!status) return true;
  ns_fail(out_error, domain, code, "%s", galvan_status_message(status));
  galvan_status_free(status);
  return false;
}

bool mtl_found_memory(galvan_status_t status, const char* method) {
  galvan_code_t code = galvan_status_code(status);
  if (code != GALVAN_RESOURCE_EXHAUSTED && code != GALVAN_DEVICE_LOST) mtl_check(status, method);
  return mtl_succeeded(status, nil, 0, NULL);
}
