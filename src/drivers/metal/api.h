// All that the driver knows of Apple's interfaces: types, constants, functions and methods. The
// tables here are the only way in which it can call them, and tests/metal_standin/facts_test.c
// holds every row against Apple's headers.
#ifndef GALVAN_DRIVERS_METAL_API_H
#define GALVAN_DRIVERS_METAL_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The driver needs this version of macOS. Later methods are guarded with gv_objc_can.
enum { GV_METAL_OLDEST_MACOS = 13 };

typedef struct gv_objc_object_t* gv_id_t;
typedef struct gv_objc_selector_t* gv_sel_t;

#if defined(__x86_64__)
typedef signed char gv_bool_t;
#else
typedef bool gv_bool_t;
#endif

typedef struct gv_mtl_size_t {
  uint64_t width, height, depth;
} gv_mtl_size_t;

typedef struct gv_mtl_origin_t {
  uint64_t x, y, z;
} gv_mtl_origin_t;

typedef struct gv_mtl_id_t {
  uint64_t bits;
} gv_mtl_id_t;

typedef struct gv_mtl_swizzle_t {
  uint8_t red, green, blue, alpha;
} gv_mtl_swizzle_t;

typedef struct gv_ns_range_t {
  uint64_t location, length;
} gv_ns_range_t;

typedef struct gv_ns_version_t {
  int64_t major, minor, patch;
} gv_ns_version_t;

typedef struct gv_objc_block_descriptor_t {
  uintptr_t reserved;
  uintptr_t size;  // Of the block with its captures.
  const char* signature;
} gv_objc_block_descriptor_t;

// The head of a block. Its captures follow, and `invoke` takes the block first.
typedef struct gv_objc_block_t {
  void* isa;
  int32_t flags;
  int32_t reserved;
  void (*invoke)(void);
  const gv_objc_block_descriptor_t* descriptor;
} gv_objc_block_t;

#define GV_BLOCK_HAS_SIGNATURE (1 << 30)

// clang-format off

// X(Apple's name, value). Each is an enumerator with the prefix GV_.
#define GV_METAL_CONSTANTS(X) \
  X(MPSDataTypeFloat16, 268435472) \
  X(MPSDataTypeFloat32, 268435488) \
  X(MTLArgumentBuffersTier2, 1) \
  X(MTLBarrierScopeBuffers, 1) \
  X(MTLBarrierScopeTextures, 2) \
  X(MTLBindingAccessReadOnly, 0) \
  X(MTLBindingAccessWriteOnly, 2) \
  X(MTLBindingTypeBuffer, 0) \
  X(MTLBindingTypeThreadgroupMemory, 1) \
  X(MTLBindingTypeTexture, 2) \
  X(MTLBindingTypeSampler, 3) \
  X(MTLCommandBufferErrorInternal, 1) \
  X(MTLCommandBufferErrorTimeout, 2) \
  X(MTLCommandBufferErrorAccessRevoked, 4) \
  X(MTLCommandBufferErrorNotPermitted, 7) \
  X(MTLCommandBufferErrorOutOfMemory, 8) \
  X(MTLCommandBufferErrorDeviceRemoved, 11) \
  X(MTLCommandBufferStatusCompleted, 4) \
  X(MTLDataTypeStruct, 1) \
  X(MTLDataTypeArray, 2) \
  X(MTLDataTypeFloat, 3) \
  X(MTLDataTypeFloat2x2, 7) \
  X(MTLDataTypeHalf, 16) \
  X(MTLDataTypeHalf2x2, 20) \
  X(MTLDataTypeInt, 29) \
  X(MTLDataTypeUInt, 33) \
  X(MTLDataTypeShort, 37) \
  X(MTLDataTypeUShort, 41) \
  X(MTLDataTypeChar, 45) \
  X(MTLDataTypeUChar, 49) \
  X(MTLDataTypeBool, 53) \
  X(MTLDataTypePointer, 60) \
  X(MTLDataTypeLong, 81) \
  X(MTLDataTypeULong, 85) \
  X(MTLDataTypeBFloat, 121) \
  X(MTLDataTypeTexture, 58) \
  X(MTLDataTypeSampler, 59) \
  X(MTLDispatchTypeSerial, 0) \
  X(MTLDispatchTypeConcurrent, 1) \
  X(MTLFunctionTypeKernel, 3) \
  X(MTLGPUFamilyApple6, 1006) \
  X(MTLGPUFamilyApple7, 1007) \
  X(MTLGPUFamilyApple8, 1008) \
  X(MTLGPUFamilyApple9, 1009) \
  X(MTLGPUFamilyApple10, 1010) \
  X(MTLGPUFamilyMac2, 2002) \
  X(MTLGPUFamilyMetal3, 5001) \
  X(MTLGPUFamilyMetal4, 5002) \
  X(MTLLanguageVersion3_0, 196608) \
  X(MTLLanguageVersion3_1, 196609) \
  X(MTLLanguageVersion3_2, 196610) \
  X(MTLLanguageVersion4_0, 262144) \
  X(MTLLibraryErrorUnsupported, 1) \
  X(MTLLogLevelDebug, 1) \
  X(MTLMathFloatingPointFunctionsFast, 0) \
  X(MTLMathFloatingPointFunctionsPrecise, 1) \
  X(MTLMathModeSafe, 0) \
  X(MTLMathModeRelaxed, 1) \
  X(MTLMathModeFast, 2) \
  X(MTLPipelineOptionBindingInfo, 1) \
  X(MTLPipelineOptionBufferTypeInfo, 2) \
  X(MTLResourceStorageModeShared, 0) \
  X(MTLResourceStorageModeManaged, 16) \
  X(MTLResourceStorageModePrivate, 32) \
  X(MTLResourceUsageRead, 1) \
  X(MTLResourceUsageWrite, 2) \
  X(MTLStorageModeShared, 0) \
  X(MTLStorageModePrivate, 2) \
  X(MTLTextureType1D, 0) \
  X(MTLTextureType1DArray, 1) \
  X(MTLTextureType2D, 2) \
  X(MTLTextureType2DArray, 3) \
  X(MTLTextureTypeCube, 5) \
  X(MTLTextureTypeCubeArray, 6) \
  X(MTLTextureType3D, 7) \
  X(MTLTextureTypeTextureBuffer, 9) \
  X(MTLTextureUsageShaderRead, 1) \
  X(MTLTextureUsageShaderWrite, 2) \
  X(MTLTextureUsagePixelFormatView, 16) \
  X(MTLTextureUsageShaderAtomic, 32) \
  X(NSUTF8StringEncoding, 4)

#define GV_OBJC_PATH "/usr/lib/libobjc.A.dylib"
#define GV_SYSTEM_PATH "/usr/lib/libSystem.B.dylib"
#define GV_FOUNDATION_PATH "/System/Library/Frameworks/Foundation.framework/Foundation"
#define GV_GRAPHICS_PATH "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
#define GV_METAL_PATH "/System/Library/Frameworks/Metal.framework/Metal"
#define GV_MPS_PATH "/System/Library/Frameworks/MetalPerformanceShaders.framework/MetalPerformanceShaders"

// X(library, symbol, is optional, result, parameters...). Each is a member of gv_objc.
#define GV_METAL_FUNCTIONS(X) \
  X(GV_METAL_PATH, MTLCopyAllDevices, true, gv_id_t, void) \
  X(GV_METAL_PATH, MTLCreateSystemDefaultDevice, false, gv_id_t, void) \
  X(GV_OBJC_PATH, objc_msgSend, false, void, void) \
  X(GV_OBJC_PATH, objc_msgSend_stret, !GV_OBJC_HAS_STRET, void, void) \
  X(GV_OBJC_PATH, objc_getClass, false, gv_id_t, const char*) \
  X(GV_OBJC_PATH, sel_registerName, false, gv_sel_t, const char*) \
  X(GV_OBJC_PATH, objc_retain, false, gv_id_t, gv_id_t) \
  X(GV_OBJC_PATH, objc_release, false, void, gv_id_t) \
  X(GV_OBJC_PATH, objc_autoreleasePoolPush, false, void*, void) \
  X(GV_OBJC_PATH, objc_autoreleasePoolPop, false, void, void*) \
  X(GV_SYSTEM_PATH, dispatch_data_create, false, gv_id_t, const void*, uint64_t, gv_id_t, gv_objc_block_t*) \
  X(GV_SYSTEM_PATH, dispatch_release, false, void, gv_id_t)

// Likewise, but loaded only for the first matrix product.
#define GV_MPS_FUNCTIONS(X) X(GV_MPS_PATH, MPSSupportsMTLDevice, false, gv_bool_t, gv_id_t)

// X(name, owner, selector, macOS that it needs, result, receiver, parameters...). Each becomes the
// function gv_send_<name>. A name that has "new", "alloc" or "init" in it gives a reference to release.
#define GV_METAL_METHODS(X) \
  X(alloc, NSObject, "alloc", 13, gv_id_t, gv_id_t) \
  X(new, NSObject, "new", 13, gv_id_t, gv_id_t) \
  X(responds, NSObject, "respondsToSelector:", 13, gv_bool_t, gv_id_t, gv_sel_t) \
  X(init_string, NSString, "initWithBytes:length:encoding:", 13, gv_id_t, gv_id_t, const void*, uint64_t, uint64_t) \
  X(utf8, NSString, "UTF8String", 13, const char*, gv_id_t) \
  X(count, NSArray, "count", 13, uint64_t, gv_id_t) \
  X(object_at, NSArray, "objectAtIndex:", 13, gv_id_t, gv_id_t, uint64_t) \
  X(all_values, NSDictionary, "allValues", 13, gv_id_t, gv_id_t) \
  X(object_for_key, NSDictionary, "objectForKey:", 13, gv_id_t, gv_id_t, gv_id_t) \
  X(error_info, NSError, "userInfo", 13, gv_id_t, gv_id_t) \
  X(error_code, NSError, "code", 13, int64_t, gv_id_t) \
  X(error_description, NSError, "localizedDescription", 13, gv_id_t, gv_id_t) \
  X(process_info, NSProcessInfo, "processInfo", 13, gv_id_t, gv_id_t) \
  X(os_version, NSProcessInfo, "operatingSystemVersion", 13, gv_ns_version_t, gv_id_t) \
  \
  X(device_name, MTLDevice, "name", 13, gv_id_t, gv_id_t) \
  X(registry_id, MTLDevice, "registryID", 13, uint64_t, gv_id_t) \
  X(supports_family, MTLDevice, "supportsFamily:", 13, gv_bool_t, gv_id_t, int64_t) \
  X(has_unified_memory, MTLDevice, "hasUnifiedMemory", 13, gv_bool_t, gv_id_t) \
  X(working_set_size, MTLDevice, "recommendedMaxWorkingSetSize", 13, uint64_t, gv_id_t) \
  X(argument_buffers_tier, MTLDevice, "argumentBuffersSupport", 13, uint64_t, gv_id_t) \
  X(max_buffer_length, MTLDevice, "maxBufferLength", 13, uint64_t, gv_id_t) \
  X(max_threadgroup_memory, MTLDevice, "maxThreadgroupMemoryLength", 13, uint64_t, gv_id_t) \
  X(max_threads, MTLDevice, "maxThreadsPerThreadgroup", 13, gv_mtl_size_t, gv_id_t) \
  X(new_queue, MTLDevice, "newCommandQueueWithMaxCommandBufferCount:", 13, gv_id_t, gv_id_t, uint64_t) \
  X(new_event, MTLDevice, "newEvent", 13, gv_id_t, gv_id_t) \
  X(new_fence, MTLDevice, "newFence", 13, gv_id_t, gv_id_t) \
  X(new_buffer, MTLDevice, "newBufferWithLength:options:", 13, gv_id_t, gv_id_t, uint64_t, uint64_t) \
  X(new_buffer_of_bytes, MTLDevice, "newBufferWithBytes:length:options:", 13, gv_id_t, gv_id_t, const void*, uint64_t, uint64_t) \
  X(new_buffer_no_copy, MTLDevice, "newBufferWithBytesNoCopy:length:options:deallocator:", 13, gv_id_t, gv_id_t, void*, uint64_t, uint64_t, gv_objc_block_t*) \
  X(new_library_of_source, MTLDevice, "newLibraryWithSource:options:error:", 13, gv_id_t, gv_id_t, gv_id_t, gv_id_t, gv_id_t*) \
  X(new_library_of_data, MTLDevice, "newLibraryWithData:error:", 13, gv_id_t, gv_id_t, gv_id_t, gv_id_t*) \
  X(new_pipeline, MTLDevice, "newComputePipelineStateWithFunction:options:reflection:error:", 13, gv_id_t, gv_id_t, gv_id_t, uint64_t, gv_id_t*, gv_id_t*) \
  X(new_log_state, MTLDevice, "newLogStateWithDescriptor:error:", 15, gv_id_t, gv_id_t, gv_id_t, gv_id_t*) \
  \
  X(resource_device, MTLResource, "device", 13, gv_id_t, gv_id_t) \
  X(storage_mode, MTLResource, "storageMode", 13, uint64_t, gv_id_t) \
  X(contents, MTLBuffer, "contents", 13, void*, gv_id_t) \
  X(buffer_length, MTLBuffer, "length", 13, uint64_t, gv_id_t) \
  X(gpu_address, MTLBuffer, "gpuAddress", 13, uint64_t, gv_id_t) \
  X(did_modify, MTLBuffer, "didModifyRange:", 13, void, gv_id_t, gv_ns_range_t) \
  \
  X(set_language_version, MTLCompileOptions, "setLanguageVersion:", 13, void, gv_id_t, uint64_t) \
  X(set_fast_math, MTLCompileOptions, "setFastMathEnabled:", 13, void, gv_id_t, gv_bool_t) \
  X(set_math_mode, MTLCompileOptions, "setMathMode:", 15, void, gv_id_t, int64_t) \
  X(set_math_functions, MTLCompileOptions, "setMathFloatingPointFunctions:", 15, void, gv_id_t, int64_t) \
  X(set_enable_logging, MTLCompileOptions, "setEnableLogging:", 15, void, gv_id_t, gv_bool_t) \
  X(library_device, MTLLibrary, "device", 13, gv_id_t, gv_id_t) \
  X(function_names, MTLLibrary, "functionNames", 13, gv_id_t, gv_id_t) \
  X(new_function, MTLLibrary, "newFunctionWithName:", 13, gv_id_t, gv_id_t, gv_id_t) \
  X(new_specialized_function, MTLLibrary, "newFunctionWithName:constantValues:error:", 13, gv_id_t, gv_id_t, gv_id_t, gv_id_t, gv_id_t*) \
  X(function_device, MTLFunction, "device", 13, gv_id_t, gv_id_t) \
  X(function_name, MTLFunction, "name", 13, gv_id_t, gv_id_t) \
  X(function_type, MTLFunction, "functionType", 13, uint64_t, gv_id_t) \
  X(function_constants, MTLFunction, "functionConstantsDictionary", 13, gv_id_t, gv_id_t) \
  X(constant_name, MTLFunctionConstant, "name", 13, gv_id_t, gv_id_t) \
  X(constant_type, MTLFunctionConstant, "type", 13, uint64_t, gv_id_t) \
  X(constant_index, MTLFunctionConstant, "index", 13, uint64_t, gv_id_t) \
  X(constant_required, MTLFunctionConstant, "required", 13, gv_bool_t, gv_id_t) \
  X(set_constant, MTLFunctionConstantValues, "setConstantValue:type:atIndex:", 13, void, gv_id_t, const void*, uint64_t, uint64_t) \
  X(pipeline_device, MTLComputePipelineState, "device", 13, gv_id_t, gv_id_t) \
  X(pipeline_label, MTLComputePipelineState, "label", 13, gv_id_t, gv_id_t) \
  X(pipeline_max_threads, MTLComputePipelineState, "maxTotalThreadsPerThreadgroup", 13, uint64_t, gv_id_t) \
  X(execution_width, MTLComputePipelineState, "threadExecutionWidth", 13, uint64_t, gv_id_t) \
  X(static_memory, MTLComputePipelineState, "staticThreadgroupMemoryLength", 13, uint64_t, gv_id_t) \
  X(required_threads, MTLComputePipelineState, "requiredThreadsPerThreadgroup", 26, gv_mtl_size_t, gv_id_t) \
  \
  X(bindings, MTLComputePipelineReflection, "bindings", 13, gv_id_t, gv_id_t) \
  X(binding_name, MTLBinding, "name", 13, gv_id_t, gv_id_t) \
  X(binding_type, MTLBinding, "type", 13, int64_t, gv_id_t) \
  X(binding_access, MTLBinding, "access", 13, uint64_t, gv_id_t) \
  X(binding_index, MTLBinding, "index", 13, uint64_t, gv_id_t) \
  X(binding_is_used, MTLBinding, "isUsed", 13, gv_bool_t, gv_id_t) \
  X(binding_is_argument, MTLBinding, "isArgument", 13, gv_bool_t, gv_id_t) \
  X(buffer_alignment, MTLBufferBinding, "bufferAlignment", 13, uint64_t, gv_id_t) \
  X(buffer_data_size, MTLBufferBinding, "bufferDataSize", 13, uint64_t, gv_id_t) \
  X(buffer_data_type, MTLBufferBinding, "bufferDataType", 13, uint64_t, gv_id_t) \
  X(buffer_struct, MTLBufferBinding, "bufferStructType", 13, gv_id_t, gv_id_t) \
  X(buffer_pointer, MTLBufferBinding, "bufferPointerType", 13, gv_id_t, gv_id_t) \
  X(threadgroup_alignment, MTLThreadgroupBinding, "threadgroupMemoryAlignment", 13, uint64_t, gv_id_t) \
  X(threadgroup_data_size, MTLThreadgroupBinding, "threadgroupMemoryDataSize", 13, uint64_t, gv_id_t) \
  X(pointee_array, MTLPointerType, "elementArrayType", 13, gv_id_t, gv_id_t) \
  X(members, MTLStructType, "members", 13, gv_id_t, gv_id_t) \
  X(member_name, MTLStructMember, "name", 13, gv_id_t, gv_id_t) \
  X(member_offset, MTLStructMember, "offset", 13, uint64_t, gv_id_t) \
  X(member_type, MTLStructMember, "dataType", 13, uint64_t, gv_id_t) \
  X(member_struct, MTLStructMember, "structType", 13, gv_id_t, gv_id_t) \
  X(member_array, MTLStructMember, "arrayType", 13, gv_id_t, gv_id_t) \
  X(array_length, MTLArrayType, "arrayLength", 13, uint64_t, gv_id_t) \
  X(array_stride, MTLArrayType, "stride", 13, uint64_t, gv_id_t) \
  X(element_type, MTLArrayType, "elementType", 13, uint64_t, gv_id_t) \
  X(element_struct, MTLArrayType, "elementStructType", 13, gv_id_t, gv_id_t) \
  X(element_array, MTLArrayType, "elementArrayType", 13, gv_id_t, gv_id_t) \
  \
  X(set_log_level, MTLLogStateDescriptor, "setLevel:", 15, void, gv_id_t, int64_t) \
  X(set_log_size, MTLLogStateDescriptor, "setBufferSize:", 15, void, gv_id_t, int64_t) \
  X(add_log_handler, MTLLogState, "addLogHandler:", 15, void, gv_id_t, gv_objc_block_t*) \
  X(set_log_state, MTLCommandBufferDescriptor, "setLogState:", 15, void, gv_id_t, gv_id_t) \
  \
  X(queue_device, MTLCommandQueue, "device", 13, gv_id_t, gv_id_t) \
  X(command_buffer, MTLCommandQueue, "commandBuffer", 13, gv_id_t, gv_id_t) \
  X(described_command_buffer, MTLCommandQueue, "commandBufferWithDescriptor:", 13, gv_id_t, gv_id_t, gv_id_t) \
  X(compute_encoder, MTLCommandBuffer, "computeCommandEncoderWithDispatchType:", 13, gv_id_t, gv_id_t, uint64_t) \
  X(blit_encoder, MTLCommandBuffer, "blitCommandEncoder", 13, gv_id_t, gv_id_t) \
  X(signal_event, MTLCommandBuffer, "encodeSignalEvent:value:", 13, void, gv_id_t, gv_id_t, uint64_t) \
  X(wait_for_event, MTLCommandBuffer, "encodeWaitForEvent:value:", 13, void, gv_id_t, gv_id_t, uint64_t) \
  X(add_completed_handler, MTLCommandBuffer, "addCompletedHandler:", 13, void, gv_id_t, gv_objc_block_t*) \
  X(commit, MTLCommandBuffer, "commit", 13, void, gv_id_t) \
  X(status, MTLCommandBuffer, "status", 13, uint64_t, gv_id_t) \
  X(wait_until_completed, MTLCommandBuffer, "waitUntilCompleted", 13, void, gv_id_t) \
  X(error, MTLCommandBuffer, "error", 13, gv_id_t, gv_id_t) \
  X(gpu_start_time, MTLCommandBuffer, "GPUStartTime", 13, double, gv_id_t) \
  X(gpu_end_time, MTLCommandBuffer, "GPUEndTime", 13, double, gv_id_t) \
  X(end_encoding, MTLCommandEncoder, "endEncoding", 13, void, gv_id_t) \
  X(compute_wait, MTLComputeCommandEncoder, "waitForFence:", 13, void, gv_id_t, gv_id_t) \
  X(compute_update, MTLComputeCommandEncoder, "updateFence:", 13, void, gv_id_t, gv_id_t) \
  X(memory_barrier, MTLComputeCommandEncoder, "memoryBarrierWithScope:", 13, void, gv_id_t, uint64_t) \
  X(set_pipeline, MTLComputeCommandEncoder, "setComputePipelineState:", 13, void, gv_id_t, gv_id_t) \
  X(set_buffers, MTLComputeCommandEncoder, "setBuffers:offsets:withRange:", 13, void, gv_id_t, gv_id_t*, const uint64_t*, gv_ns_range_t) \
  X(set_bytes, MTLComputeCommandEncoder, "setBytes:length:atIndex:", 13, void, gv_id_t, const void*, uint64_t, uint64_t) \
  X(set_threadgroup_memory, MTLComputeCommandEncoder, "setThreadgroupMemoryLength:atIndex:", 13, void, gv_id_t, uint64_t, uint64_t) \
  X(use_resources, MTLComputeCommandEncoder, "useResources:count:usage:", 13, void, gv_id_t, gv_id_t*, uint64_t, uint64_t) \
  X(dispatch_threads, MTLComputeCommandEncoder, "dispatchThreads:threadsPerThreadgroup:", 13, void, gv_id_t, gv_mtl_size_t, gv_mtl_size_t) \
  X(dispatch_groups, MTLComputeCommandEncoder, "dispatchThreadgroups:threadsPerThreadgroup:", 13, void, gv_id_t, gv_mtl_size_t, gv_mtl_size_t) \
  X(dispatch_indirect, MTLComputeCommandEncoder, "dispatchThreadgroupsWithIndirectBuffer:indirectBufferOffset:threadsPerThreadgroup:", 13, void, gv_id_t, gv_id_t, uint64_t, gv_mtl_size_t) \
  X(blit_wait, MTLBlitCommandEncoder, "waitForFence:", 13, void, gv_id_t, gv_id_t) \
  X(blit_update, MTLBlitCommandEncoder, "updateFence:", 13, void, gv_id_t, gv_id_t) \
  X(fill, MTLBlitCommandEncoder, "fillBuffer:range:value:", 13, void, gv_id_t, gv_id_t, gv_ns_range_t, uint8_t) \
  X(copy, MTLBlitCommandEncoder, "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", 13, void, gv_id_t, gv_id_t, uint64_t, gv_id_t, uint64_t, uint64_t) \
  X(synchronize, MTLBlitCommandEncoder, "synchronizeResource:", 13, void, gv_id_t, gv_id_t) \
  \
  X(new_texture, MTLDevice, "newTextureWithDescriptor:", 13, gv_id_t, gv_id_t, gv_id_t) \
  X(new_sampler, MTLDevice, "newSamplerStateWithDescriptor:", 13, gv_id_t, gv_id_t, gv_id_t) \
  X(linear_alignment, MTLDevice, "minimumLinearTextureAlignmentForPixelFormat:", 13, uint64_t, gv_id_t, uint64_t) \
  X(texture_buffer_alignment, MTLDevice, "minimumTextureBufferAlignmentForPixelFormat:", 13, uint64_t, gv_id_t, uint64_t) \
  X(new_buffer_texture, MTLBuffer, "newTextureWithDescriptor:offset:bytesPerRow:", 13, gv_id_t, gv_id_t, gv_id_t, uint64_t, uint64_t) \
  X(set_texture_type, MTLTextureDescriptor, "setTextureType:", 13, void, gv_id_t, uint64_t) \
  X(set_pixel_format, MTLTextureDescriptor, "setPixelFormat:", 13, void, gv_id_t, uint64_t) \
  X(set_width, MTLTextureDescriptor, "setWidth:", 13, void, gv_id_t, uint64_t) \
  X(set_height, MTLTextureDescriptor, "setHeight:", 13, void, gv_id_t, uint64_t) \
  X(set_depth, MTLTextureDescriptor, "setDepth:", 13, void, gv_id_t, uint64_t) \
  X(set_array_length, MTLTextureDescriptor, "setArrayLength:", 13, void, gv_id_t, uint64_t) \
  X(set_level_count, MTLTextureDescriptor, "setMipmapLevelCount:", 13, void, gv_id_t, uint64_t) \
  X(set_storage_mode, MTLTextureDescriptor, "setStorageMode:", 13, void, gv_id_t, uint64_t) \
  X(set_usage, MTLTextureDescriptor, "setUsage:", 13, void, gv_id_t, uint64_t) \
  X(new_view, MTLTexture, "newTextureViewWithPixelFormat:textureType:levels:slices:swizzle:", 13, gv_id_t, gv_id_t, uint64_t, uint64_t, gv_ns_range_t, gv_ns_range_t, gv_mtl_swizzle_t) \
  X(texture_type, MTLTexture, "textureType", 13, uint64_t, gv_id_t) \
  X(pixel_format, MTLTexture, "pixelFormat", 13, uint64_t, gv_id_t) \
  X(texture_width, MTLTexture, "width", 13, uint64_t, gv_id_t) \
  X(texture_height, MTLTexture, "height", 13, uint64_t, gv_id_t) \
  X(texture_depth, MTLTexture, "depth", 13, uint64_t, gv_id_t) \
  X(texture_array_length, MTLTexture, "arrayLength", 13, uint64_t, gv_id_t) \
  X(level_count, MTLTexture, "mipmapLevelCount", 13, uint64_t, gv_id_t) \
  X(texture_usage, MTLTexture, "usage", 13, uint64_t, gv_id_t) \
  X(texture_id, MTLTexture, "gpuResourceID", 13, gv_mtl_id_t, gv_id_t) \
  X(set_min_filter, MTLSamplerDescriptor, "setMinFilter:", 13, void, gv_id_t, uint64_t) \
  X(set_mag_filter, MTLSamplerDescriptor, "setMagFilter:", 13, void, gv_id_t, uint64_t) \
  X(set_mip_filter, MTLSamplerDescriptor, "setMipFilter:", 13, void, gv_id_t, uint64_t) \
  X(set_s_address, MTLSamplerDescriptor, "setSAddressMode:", 13, void, gv_id_t, uint64_t) \
  X(set_t_address, MTLSamplerDescriptor, "setTAddressMode:", 13, void, gv_id_t, uint64_t) \
  X(set_r_address, MTLSamplerDescriptor, "setRAddressMode:", 13, void, gv_id_t, uint64_t) \
  X(set_border_color, MTLSamplerDescriptor, "setBorderColor:", 13, void, gv_id_t, uint64_t) \
  X(set_compare, MTLSamplerDescriptor, "setCompareFunction:", 13, void, gv_id_t, uint64_t) \
  X(set_anisotropy, MTLSamplerDescriptor, "setMaxAnisotropy:", 13, void, gv_id_t, uint64_t) \
  X(set_normalized, MTLSamplerDescriptor, "setNormalizedCoordinates:", 13, void, gv_id_t, gv_bool_t) \
  X(set_lod_min, MTLSamplerDescriptor, "setLodMinClamp:", 13, void, gv_id_t, float) \
  X(set_lod_max, MTLSamplerDescriptor, "setLodMaxClamp:", 13, void, gv_id_t, float) \
  X(set_reduction, MTLSamplerDescriptor, "setReductionMode:", 26, void, gv_id_t, uint64_t) \
  X(set_supports_ids, MTLSamplerDescriptor, "setSupportArgumentBuffers:", 13, void, gv_id_t, gv_bool_t) \
  X(sampler_id, MTLSamplerState, "gpuResourceID", 13, gv_mtl_id_t, gv_id_t) \
  X(binding_texture_type, MTLTextureBinding, "textureType", 13, uint64_t, gv_id_t) \
  X(binding_data_type, MTLTextureBinding, "textureDataType", 13, uint64_t, gv_id_t) \
  X(binding_is_depth, MTLTextureBinding, "isDepthTexture", 13, gv_bool_t, gv_id_t) \
  X(binding_array_length, MTLTextureBinding, "arrayLength", 13, uint64_t, gv_id_t) \
  X(set_texture, MTLComputeCommandEncoder, "setTexture:atIndex:", 13, void, gv_id_t, gv_id_t, uint64_t) \
  X(set_sampler, MTLComputeCommandEncoder, "setSamplerState:atIndex:", 13, void, gv_id_t, gv_id_t, uint64_t) \
  X(generate_mipmaps, MTLBlitCommandEncoder, "generateMipmapsForTexture:", 13, void, gv_id_t, gv_id_t) \
  X(copy_to_texture, MTLBlitCommandEncoder, "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:destinationSlice:destinationLevel:destinationOrigin:", 13, void, gv_id_t, gv_id_t, uint64_t, uint64_t, uint64_t, gv_mtl_size_t, gv_id_t, uint64_t, uint64_t, gv_mtl_origin_t) \
  X(copy_from_texture, MTLBlitCommandEncoder, "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:destinationBytesPerRow:destinationBytesPerImage:", 13, void, gv_id_t, gv_id_t, uint64_t, uint64_t, gv_mtl_origin_t, gv_mtl_size_t, gv_id_t, uint64_t, uint64_t, uint64_t) \
  X(copy_texture, MTLBlitCommandEncoder, "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toTexture:destinationSlice:destinationLevel:destinationOrigin:", 13, void, gv_id_t, gv_id_t, uint64_t, uint64_t, gv_mtl_origin_t, gv_mtl_size_t, gv_id_t, uint64_t, uint64_t, gv_mtl_origin_t) \
  \
  X(matrix_descriptor, MPSMatrixDescriptor, "matrixDescriptorWithRows:columns:matrices:rowBytes:matrixBytes:dataType:", 13, gv_id_t, gv_id_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint32_t) \
  X(init_matrix, MPSMatrix, "initWithBuffer:offset:descriptor:", 13, gv_id_t, gv_id_t, gv_id_t, uint64_t, gv_id_t) \
  X(init_product, MPSMatrixMultiplication, "initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:", 13, gv_id_t, gv_id_t, gv_id_t, gv_bool_t, gv_bool_t, uint64_t, uint64_t, uint64_t, double, double) \
  X(set_batch_size, MPSMatrixMultiplication, "setBatchSize:", 13, void, gv_id_t, uint64_t) \
  X(encode_product, MPSMatrixMultiplication, "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:", 13, void, gv_id_t, gv_id_t, gv_id_t, gv_id_t, gv_id_t)

// clang-format on

// On x86-64 a result of more than 16 bytes goes through objc_msgSend_stret.
#if defined(__x86_64__)
#define GV_OBJC_HAS_STRET true
#else
#define GV_OBJC_HAS_STRET false
#endif
#define GV_OBJC_IS_LARGE(type) \
  _Generic((type*)0, gv_mtl_size_t * : true, gv_ns_version_t * : true, default : false)

#define GV_DECLARE_CONSTANT(name, value) GV_##name = (value),
enum { GV_METAL_CONSTANTS(GV_DECLARE_CONSTANT) };

#endif  // GALVAN_DRIVERS_METAL_API_H
