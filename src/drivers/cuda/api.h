// The parts of the CUDA driver API that Galvan uses, declared here so that building
// needs no toolkit. tests/cuda/declarations_test.cpp holds them against NVIDIA's headers.
#ifndef GALVAN_DRIVERS_CUDA_API_H
#define GALVAN_DRIVERS_CUDA_API_H

#include <stddef.h>
#include <stdint.h>

typedef struct CUctx_st* gv_cu_context_t;
typedef struct CUlinkState_st* gv_cu_link_t;
typedef struct CUmod_st* gv_cu_module_t;
typedef struct CUfunc_st* gv_cu_function_t;
typedef struct CUstream_st* gv_cu_stream_t;
typedef struct CUevent_st* gv_cu_event_t;
typedef struct CUgraph_st* gv_cu_graph_t;
typedef struct CUgraphNode_st* gv_cu_node_t;
typedef struct CUgraphExec_st* gv_cu_executable_t;
typedef struct CUDA_RESOURCE_VIEW_DESC_st gv_cu_view_t;
typedef unsigned long long gv_cu_address_t;
typedef int gv_cu_result_t;

// X(NVIDIA's name, value). Ours has GV_ in front.
#define GV_CU_CONSTANTS(X)                                    \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                              \
  X(CUDA_ERROR_NOT_INITIALIZED, 3)                            \
  X(CUDA_ERROR_DEINITIALIZED, 4)                              \
  X(CUDA_ERROR_STUB_LIBRARY, 34)                              \
  X(CUDA_ERROR_DEVICE_UNAVAILABLE, 46)                        \
  X(CUDA_ERROR_CONTAINED, 226)                                \
  X(CUDA_ERROR_NOT_READY, 600)                                \
  X(CUDA_ERROR_ECC_UNCORRECTABLE, 214)                        \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                          \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                           \
  X(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                     \
  X(CUDA_ERROR_ASSERT, 710)                                   \
  X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                     \
  X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                      \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)                       \
  X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                    \
  X(CUDA_ERROR_INVALID_PC, 718)                               \
  X(CUDA_ERROR_LAUNCH_FAILED, 719)                            \
  X(CUDA_ERROR_TENSOR_MEMORY_LEAK, 721)                       \
  X(CUDA_ERROR_MPS_CLIENT_TERMINATED, 810)                    \
  X(CUDA_ERROR_EXTERNAL_DEVICE, 911)                          \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)             \
  X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                       \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)         \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)         \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)   \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                   \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)       \
  X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                            \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)               \
  X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                      \
  X(CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                   \
  X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                       \
  X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                   \
  X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                \
  X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                      \
  X(CU_MEMORYTYPE_HOST, 1)                                    \
  X(CU_MEMORYTYPE_DEVICE, 2)                                  \
  X(CU_MEMHOSTALLOC_PORTABLE, 1)                              \
  X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                             \
  X(CU_MEMHOSTREGISTER_PORTABLE, 1)                           \
  X(CU_MEMHOSTREGISTER_DEVICEMAP, 2)                          \
  X(CU_MEMHOSTREGISTER_READ_ONLY, 8)                          \
  X(CU_STREAM_NON_BLOCKING, 1)                                \
  X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                        \
  X(CU_STREAM_CAPTURE_STATUS_NONE, 0)                         \
  X(CU_EVENT_DISABLE_TIMING, 2)                               \
  X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6) \
  X(CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC, 1)                \
  X(CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC, 1)                 \
  X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                    \
  X(CU_LIMIT_STACK_SIZE, 0)                                   \
  X(CU_JIT_ERROR_LOG_BUFFER, 5)                               \
  X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                    \
  X(CU_JIT_GENERATE_DEBUG_INFO, 11)                           \
  X(CU_JIT_INPUT_PTX, 1)                                      \
  X(CU_RESOURCE_TYPE_PITCH2D, 3)                              \
  X(CU_AD_FORMAT_UNSIGNED_INT8, 1)                            \
  X(CU_AD_FORMAT_UNSIGNED_INT16, 2)                           \
  X(CU_AD_FORMAT_HALF, 16)                                    \
  X(CU_AD_FORMAT_FLOAT, 32)                                   \
  X(CU_TR_ADDRESS_MODE_CLAMP, 1)                              \
  X(CU_TR_ADDRESS_MODE_BORDER, 3)                             \
  X(CU_TR_FILTER_MODE_POINT, 0)                               \
  X(CU_TR_FILTER_MODE_LINEAR, 1)

#define GV_CU_ENUMERATOR(name, value) GV_##name = (value),
enum { GV_CU_CONSTANTS(GV_CU_ENUMERATOR) };

typedef struct gv_cu_uuid_t {
  unsigned char bytes[16];
} gv_cu_uuid_t;

typedef struct gv_cu_shape_t {
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_size;
} gv_cu_shape_t;

typedef struct gv_cu_launch_attribute_t {
  int id;
  int padding;
  int value;
  uint64_t rest_of_value[7];
} gv_cu_launch_attribute_t;

typedef struct gv_cu_launch_config_t {
  gv_cu_shape_t shape;
  gv_cu_stream_t stream;
  const gv_cu_launch_attribute_t* attributes;
  unsigned attribute_count;
} gv_cu_launch_config_t;

typedef struct gv_cu_kernel_node_t {
  gv_cu_function_t function;
  gv_cu_shape_t shape;
  void** parameters;
  void** extra;
  void* kernel;
  gv_cu_context_t context;
} gv_cu_kernel_node_t;

typedef struct gv_cu_edge_t {
  unsigned char from_port;
  unsigned char to_port;
  unsigned char type;
  unsigned char reserved[5];
} gv_cu_edge_t;

// Rows of texels in plain memory.
typedef struct gv_cu_resource_t {
  int type;
  gv_cu_address_t address;
  int format;
  unsigned channel_count;
  size_t width, height, pitch;
  int rest[23];
} gv_cu_resource_t;

typedef struct gv_cu_texture_t {
  int address_modes[3];
  int filter;
  int rest[22];
} gv_cu_texture_t;

// X(our name, the exported symbol, is optional, parameters). Each returns a gv_cu_result_t.
// clang-format off
#define GV_CU_FUNCTIONS(X)                                                                         \
  X(init, cuInit, 0, (unsigned))                                                                   \
  X(version, cuDriverGetVersion, 0, (int*))                                                        \
  X(error_string, cuGetErrorString, 0, (gv_cu_result_t, const char**))                             \
  X(device_count, cuDeviceGetCount, 0, (int*))                                                     \
  X(device_get, cuDeviceGet, 0, (int*, int))                                                       \
  X(device_name, cuDeviceGetName, 0, (char*, int, int))                                            \
  X(device_uuid, cuDeviceGetUuid_v2, 0, (gv_cu_uuid_t*, int))                                      \
  X(device_memory, cuDeviceTotalMem_v2, 0, (size_t*, int))                                         \
  X(device_attribute, cuDeviceGetAttribute, 0, (int*, int, int))                                   \
  X(context_retain, cuDevicePrimaryCtxRetain, 0, (gv_cu_context_t*, int))                          \
  X(context_release, cuDevicePrimaryCtxRelease_v2, 0, (int))                                       \
  X(context_current, cuCtxGetCurrent, 0, (gv_cu_context_t*))                                       \
  X(context_push, cuCtxPushCurrent_v2, 0, (gv_cu_context_t))                                       \
  X(context_pop, cuCtxPopCurrent_v2, 0, (gv_cu_context_t*))                                        \
  X(limit_get, cuCtxGetLimit, 0, (size_t*, int))                                                   \
  X(limit_set, cuCtxSetLimit, 0, (int, size_t))                                                    \
  X(context_device, cuCtxGetDevice, 0, (int*))                                                     \
  X(allocate, cuMemAlloc_v2, 0, (gv_cu_address_t*, size_t))                                        \
  X(free, cuMemFree_v2, 0, (gv_cu_address_t))                                                      \
  X(host_allocate, cuMemHostAlloc, 0, (void**, size_t, unsigned))                                  \
  X(host_free, cuMemFreeHost, 0, (void*))                                                          \
  X(host_register, cuMemHostRegister_v2, 0, (void*, size_t, unsigned))                             \
  X(host_unregister, cuMemHostUnregister, 0, (void*))                                              \
  X(pointer_attributes, cuPointerGetAttributes, 0, (unsigned, int*, void**, gv_cu_address_t))      \
  X(upload, cuMemcpyHtoDAsync_v2, 0, (gv_cu_address_t, const void*, size_t, gv_cu_stream_t))       \
  X(download, cuMemcpyDtoHAsync_v2, 0, (void*, gv_cu_address_t, size_t, gv_cu_stream_t))           \
  X(texture_create, cuTexObjectCreate, 0,                                                          \
    (unsigned long long*, const gv_cu_resource_t*, const gv_cu_texture_t*, const gv_cu_view_t*))   \
  X(texture_destroy, cuTexObjectDestroy, 0, (unsigned long long))                                  \
  X(link_create, cuLinkCreate_v2, 0, (unsigned, int*, void**, gv_cu_link_t*))                      \
  X(link_add, cuLinkAddData_v2, 0,                                                                 \
    (gv_cu_link_t, int, void*, size_t, const char*, unsigned, int*, void**))                       \
  X(link_complete, cuLinkComplete, 0, (gv_cu_link_t, void**, size_t*))                             \
  X(link_destroy, cuLinkDestroy, 0, (gv_cu_link_t))                                                \
  X(module_load, cuModuleLoadData, 0, (gv_cu_module_t*, const void*))                              \
  X(module_unload, cuModuleUnload, 0, (gv_cu_module_t))                                            \
  X(module_function, cuModuleGetFunction, 0, (gv_cu_function_t*, gv_cu_module_t, const char*))     \
  X(function_set_attribute, cuFuncSetAttribute, 0, (gv_cu_function_t, int, int)) \
  X(function_attribute, cuFuncGetAttribute, 0, (int*, int, gv_cu_function_t))                      \
  X(launch, cuLaunchKernelEx, 0, (const gv_cu_launch_config_t*, gv_cu_function_t, void**, void**)) \
  X(stream_create, cuStreamCreate, 0, (gv_cu_stream_t*, unsigned))                                 \
  X(stream_destroy, cuStreamDestroy_v2, 0, (gv_cu_stream_t))                                       \
  X(stream_context, cuStreamGetCtx, 0, (gv_cu_stream_t, gv_cu_context_t*))                         \
  X(stream_query, cuStreamQuery, 0, (gv_cu_stream_t))                                              \
  X(stream_synchronize, cuStreamSynchronize, 0, (gv_cu_stream_t))                                  \
  X(event_create, cuEventCreate, 0, (gv_cu_event_t*, unsigned))                                    \
  X(event_destroy, cuEventDestroy_v2, 0, (gv_cu_event_t))                                          \
  X(event_record, cuEventRecord, 0, (gv_cu_event_t, gv_cu_stream_t))                               \
  X(event_query, cuEventQuery, 0, (gv_cu_event_t))                                                 \
  X(event_synchronize, cuEventSynchronize, 0, (gv_cu_event_t))                                     \
  X(event_elapsed, cuEventElapsedTime, 0, (float*, gv_cu_event_t, gv_cu_event_t))                  \
  X(capture_begin, cuStreamBeginCapture_v2, 0, (gv_cu_stream_t, int))                              \
  X(capture_end, cuStreamEndCapture, 0, (gv_cu_stream_t, gv_cu_graph_t*))                          \
  X(capture_status, cuStreamIsCapturing, 0, (gv_cu_stream_t, int*))                                \
  X(capture_mode_exchange, cuThreadExchangeStreamCaptureMode, 0, (int*))                           \
  X(graph_create, cuGraphCreate, 0, (gv_cu_graph_t*, unsigned))                                    \
  X(graph_destroy, cuGraphDestroy, 0, (gv_cu_graph_t))                                             \
  X(graph_add_kernel, cuGraphAddKernelNode_v2, 0,                                                  \
    (gv_cu_node_t*, gv_cu_graph_t, const gv_cu_node_t*, size_t, const gv_cu_kernel_node_t*))       \
  X(graph_add_child, cuGraphAddChildGraphNode, 0,                                                  \
    (gv_cu_node_t*, gv_cu_graph_t, const gv_cu_node_t*, size_t, gv_cu_graph_t))                    \
  X(graph_add_empty, cuGraphAddEmptyNode, 0,                                                       \
    (gv_cu_node_t*, gv_cu_graph_t, const gv_cu_node_t*, size_t))                                   \
  X(graph_add_edges, cuGraphAddDependencies_v2, 1,                                                 \
    (gv_cu_graph_t, const gv_cu_node_t*, const gv_cu_node_t*, const gv_cu_edge_t*, size_t))        \
  X(graph_instantiate, cuGraphInstantiateWithFlags, 0,                                             \
    (gv_cu_executable_t*, gv_cu_graph_t, unsigned long long))                                      \
  X(executable_patch, cuGraphExecKernelNodeSetParams_v2, 0,                                        \
    (gv_cu_executable_t, gv_cu_node_t, const gv_cu_kernel_node_t*))                                \
  X(executable_launch, cuGraphLaunch, 0, (gv_cu_executable_t, gv_cu_stream_t))                     \
  X(executable_destroy, cuGraphExecDestroy, 0, (gv_cu_executable_t))
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration.
#define GV_CU_MEMBER(name, symbol, is_optional, parameters) gv_cu_result_t(*name) parameters;

typedef struct gv_cu_api_t {
  GV_CU_FUNCTIONS(GV_CU_MEMBER)
} gv_cu_api_t;

#endif  // GALVAN_DRIVERS_CUDA_API_H
