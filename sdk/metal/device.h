// The one MTLDevice, which is the Galvan device that GALVAN_DEVICE names.
#ifndef GALVAN_SDK_METAL_DEVICE_H
#define GALVAN_SDK_METAL_DEVICE_H

#include "foundation/foundation.h"
#include "galvan/galvan.h"

enum { MTL_MAX_THREADS = 1024 };

struct MTLDevice {
  Class isa;
  NSString* name;
  BOOL should_maximize_concurrent_compilation;
  galvan_device_t* device;
  const galvan_device_info_t* info;
};

// It exists before any other of Metal's objects that can run work, and stays.
extern MTLDevice* mtl_device;
extern bool mtl_is_checked;  // By the sanitizer.

bool mtl_supports_family(MTLGPUFamily family);
NSUInteger mtl_allocated_size(void);

// Stops with the error, if there is one, as Metal's validation layer would.
void mtl_check(galvan_status_t status, const char* method);

// Consumes `status`. Returns false after giving an error for it.
bool mtl_succeeded(galvan_status_t status, NSString* domain, NSInteger code, id* out_error);

// Consumes `status`. Returns false if it says that there is no memory, and stops for other errors.
bool mtl_found_memory(galvan_status_t status, const char* method);

struct MTLLogState {
  Class isa;
  NSArray* handlers;
};

MTLLogState* mtl_new_log_state(MTLLogStateDescriptor* descriptor);
void mtl_log_state_add(MTLLogState* self, id handler);
void mtl_log_state_destroy(MTLLogState* self);
void mtl_log(void* unused, const char* kernel, const char* message);

void mtl_findings_begin(void);

// Prints what the sanitizer has found since the last call. Returns whether it ever found an error.
bool mtl_findings_report(void);

#endif  // GALVAN_SDK_METAL_DEVICE_H
