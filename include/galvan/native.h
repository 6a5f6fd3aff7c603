// Handles of the API underneath, so that a Metal or CUDA program can adopt Galvan piece by piece.
//
// Handles come in through galvan_driver_open_native, a queue's options, galvan_buffer_import,
// galvan_texture_import, galvan_library_import and galvan_kernel_import. Galvan retains a Metal
// object that it is given; a CUDA handle must outlive the Galvan object. Handles that go out are
// borrowed.
#ifndef GALVAN_NATIVE_H
#define GALVAN_NATIVE_H

#include "galvan/status.h"

typedef enum galvan_native_kind_t {
  GALVAN_NATIVE_NONE = 0,
  GALVAN_NATIVE_METAL_DEVICE = 1,    // id<MTLDevice>
  GALVAN_NATIVE_METAL_QUEUE = 2,     // id<MTLCommandQueue>
  GALVAN_NATIVE_METAL_BUFFER = 3,    // id<MTLBuffer>
  GALVAN_NATIVE_METAL_LIBRARY = 4,   // id<MTLLibrary>
  GALVAN_NATIVE_METAL_FUNCTION = 5,  // id<MTLFunction>
  GALVAN_NATIVE_METAL_PIPELINE = 6,  // id<MTLComputePipelineState>
  GALVAN_NATIVE_CUDA_CONTEXT = 7,    // CUcontext: always the device's primary context.
  GALVAN_NATIVE_CUDA_STREAM = 8,     // CUstream; NULL is the legacy default stream.
  GALVAN_NATIVE_CUDA_POINTER = 9,    // CUdeviceptr
  GALVAN_NATIVE_METAL_TEXTURE = 10,  // id<MTLTexture>
} galvan_native_kind_t;

typedef struct galvan_native_t {
  galvan_native_kind_t kind;
  void* handle;
} galvan_native_t;

// Each returns UNSUPPORTED if the object has no handle of that kind. Thread-safe.
GALVAN_API galvan_status_t galvan_device_native(galvan_device_t* device, galvan_native_kind_t kind,
                                                void** out_handle);
GALVAN_API galvan_status_t galvan_queue_native(galvan_queue_t* queue, galvan_native_kind_t kind,
                                               void** out_handle);
GALVAN_API galvan_status_t galvan_buffer_native(galvan_buffer_t* buffer, galvan_native_kind_t kind,
                                                void** out_handle);
GALVAN_API galvan_status_t galvan_texture_native(galvan_texture_t* texture,
                                                 galvan_native_kind_t kind, void** out_handle);
GALVAN_API galvan_status_t galvan_library_native(galvan_library_t* library,
                                                 galvan_native_kind_t kind, void** out_handle);
GALVAN_API galvan_status_t galvan_kernel_native(galvan_kernel_t* kernel, galvan_native_kind_t kind,
                                                void** out_handle);

#endif  // GALVAN_NATIVE_H
