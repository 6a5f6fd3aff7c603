// A libcuda.so.1 that runs no kernel. It plays machines that the tests lack, and keeps the rules
// that NVIDIA documents for forks, stream capture and registered memory.
//
//   STANDIN_CUDA_VERSION   as cuDriverGetVersion gives it; 13000 by default
//   STANDIN_CUDA_GPUS      their names, each of which starts with its capability: "90 H100,61 P4"
//   STANDIN_CUDA_FAILS     a function and its error: "cuInit 34"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drivers/cuda/api.h"

enum { CAPTURE_UNSUPPORTED = 900, CAPTURE_INVALIDATED = 901, NOT_REGISTERED = 713, MAX_GPUS = 8 };

static const char* setting(const char* name, const char* fallback) {
  const char* value = getenv(name);
  return value ? value : fallback;
}

static int number(const char* text) { return (int)strtol(text, NULL, 10); }

static int planned_error(const char* function) {
  const char* plan = setting("STANDIN_CUDA_FAILS", "");
  return strncmp(plan, function, strlen(function)) == 0 ? number(plan + strlen(function)) : 0;
}

// Devices and contexts ----------------------------------------------------------------------------

static pid_t starter;
static atomic_int context_users[MAX_GPUS];  // A context is the address of its count.
static _Thread_local atomic_int* context_stack[8];
static _Thread_local int context_depth;

static const char* gpu_at(int ordinal) {
  const char* list = setting("STANDIN_CUDA_GPUS", "90 First,90 Second");
  while (list && ordinal-- > 0) list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
  return list;
}

int cuInit(unsigned flags) {
  starter = getpid();
  return flags ? 1 : planned_error(__func__);
}

int cuDriverGetVersion(int* out_version) {
  *out_version = number(setting("STANDIN_CUDA_VERSION", "13000"));
  return 0;
}

int cuDeviceGetCount(int* out_count) {
  for (*out_count = 0; gpu_at(*out_count);) ++*out_count;
  return getpid() == starter ? 0 : GV_CUDA_ERROR_NOT_INITIALIZED;
}

int cuDeviceGet(int* out_device, int ordinal) {
  *out_device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int size, int device) {
  return snprintf(name, (size_t)size, "%.*s", (int)strcspn(gpu_at(device), ","), gpu_at(device)) <
         0;
}

int cuDeviceGetUuid_v2(gv_cu_uuid_t* out_uuid, int device) {
  *out_uuid = (gv_cu_uuid_t){{[15] = (unsigned char)(device + 1)}};
  return 0;
}

int cuDeviceTotalMem_v2(size_t* out_size, int device) {
  (void)device;
  *out_size = 1 << 30;
  return 0;
}

int cuDeviceGetAttribute(int* out_value, int attribute, int device) {
  int capability = number(gpu_at(device));
  *out_value = attribute == GV_CU_DEVICE_ATTRIBUTE_INTEGRATED ? 0 : 1024;
  if (attribute == GV_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *out_value = capability / 10;
  if (attribute == GV_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *out_value = capability % 10;
  return 0;
}

// One range can be registered. It ends with its context.
static const char* registered;
static size_t registered_size;
static atomic_int* registrar;

int cuDevicePrimaryCtxRetain(atomic_int** out_context, int device) {
  if (getpid() != starter) return GV_CUDA_ERROR_NOT_INITIALIZED;
  *out_context = &context_users[device];
  ++**out_context;
  return planned_error(__func__);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  if (--context_users[device] == 0 && registrar == &context_users[device]) registered_size = 0;
  return 0;
}

int cuCtxGetCurrent(atomic_int** out_context) {
  *out_context = context_stack[context_depth];
  return 0;
}

int cuCtxPushCurrent_v2(atomic_int* context) {
  context_stack[++context_depth] = context;
  return 0;
}

int cuCtxPopCurrent_v2(atomic_int** out_context) {
  *out_context = context_stack[context_depth--];
  return 0;
}

int cuCtxGetDevice(int* out_device) {
  *out_device = (int)(context_stack[context_depth] - context_users);
  return 0;
}

int cuMemHostRegister_v2(const char* data, size_t size) {
  registered = data;
  registered_size = size;
  return cuCtxGetCurrent(&registrar);
}

int cuMemHostUnregister(const char* data) {
  if (data != registered || !registered_size) return NOT_REGISTERED;
  registered_size = 0;
  return 0;
}

int cuPointerGetAttributes(unsigned count, const int* attributes, void** values, uint64_t address) {
  for (unsigned i = 0; address - (uintptr_t)registered < registered_size && i < count; i++) {
    if (attributes[i] == GV_CU_POINTER_ATTRIBUTE_DEVICE_POINTER) *(uint64_t*)values[i] = address;
  }
  return 0;
}

int cuMemHostAlloc(void** out_data, size_t size) {
  *out_data = calloc(1, size);
  return *out_data ? 0 : GV_CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFreeHost(void* data) {
  free(data);
  return 0;
}

int cuLinkComplete(void* link, const void** out_cubin, size_t* out_size) {
  (void)link;
  *out_cubin = "cubin";
  *out_size = sizeof "cubin";
  return planned_error(__func__);
}

int cuModuleLoadData(void) { return planned_error(__func__); }

int cuFuncGetAttribute(int* out_value, int attribute) {
  *out_value = attribute == GV_CU_FUNC_ATTRIBUTE_NUM_REGS ? 32 : 1024;
  return 0;
}

// Capture -----------------------------------------------------------------------------------------

// Streams and events are these, and none is reused.
static atomic_bool is_in_capture[4096];
static atomic_size_t handle_count;
static atomic_bool is_any_capturing, is_invalidated;
static _Thread_local int capture_mode;

static int spoil_capture(void) {
  is_invalidated = true;
  return CAPTURE_UNSUPPORTED;
}

// Captures are in the global mode, which forbids these calls to every thread that is not relaxed.
static int unsafe_call(void) {
  return is_any_capturing && capture_mode != GV_CU_STREAM_CAPTURE_MODE_RELAXED ? spoil_capture()
                                                                               : 0;
}

int cuThreadExchangeStreamCaptureMode(int* mode) {
  int old = capture_mode;
  capture_mode = *mode;
  *mode = old;
  return 0;
}

int cuMemAlloc_v2(gv_cu_address_t* out_address) {
  *out_address = 1 << 20;
  return unsafe_call();
}

int cuStreamCreate(atomic_bool** out_stream) {
  size_t index = handle_count++;
  if (index >= sizeof is_in_capture / sizeof *is_in_capture) return GV_CUDA_ERROR_OUT_OF_MEMORY;
  *out_stream = &is_in_capture[index];
  return 0;
}

int cuEventCreate(atomic_bool** out_event) { return cuStreamCreate(out_event); }

int cuStreamGetCtx(atomic_bool* stream, atomic_int** out_context) {
  (void)stream;
  return cuCtxGetCurrent(out_context);
}

int cuStreamBeginCapture_v2(atomic_bool* stream) {
  is_invalidated = false;
  *stream = is_any_capturing = true;
  return 0;
}

int cuStreamEndCapture(atomic_bool* stream) {
  *stream = is_any_capturing = false;
  return is_invalidated ? CAPTURE_INVALIDATED : 0;
}

int cuStreamIsCapturing(const atomic_bool* stream, int* out_status) {
  *out_status = *stream;
  return 0;
}

int cuEventRecord(atomic_bool* event, const atomic_bool* stream) {
  *event = atomic_load(stream);
  return 0;
}

int cuStreamQuery(const atomic_bool* stream) { return *stream ? spoil_capture() : unsafe_call(); }
int cuStreamSynchronize(const atomic_bool* stream) { return cuStreamQuery(stream); }
int cuEventQuery(const atomic_bool* event) { return cuStreamQuery(event); }
