// Libraries, functions, pipelines, their reflection, and argument encoders.
#ifndef GALVAN_SDK_METAL_LIBRARIES_H
#define GALVAN_SDK_METAL_LIBRARIES_H

#include "metal/resources.h"

struct MTLLibrary {
  Class isa;
  NSString* label;
  galvan_library_t* library;
};

typedef struct mtl_constant_t {
  NSString* name;  // Or nil, and then `index` counts.
  NSUInteger index;
  MTLDataType type;
  char bytes[32];
} mtl_constant_t;

struct MTLFunctionConstantValues {
  Class isa;
  SDK_LIST(mtl_constant_t) constants;  // A later one overrides an earlier.
};

struct MTLFunction {
  Class isa;
  NSString *label, *name;
  MTLFunctionOptions options;
  MTLLibrary* library;
  const galvan_kernel_info_t* entry;
  NSDictionary* constants;  // Their values as text, by name.
  _Atomic(galvan_kernel_t*) kernel;
};

struct MTLComputePipelineState {
  Class isa;
  NSString* label;
  NSUInteger max_total_threads_per_threadgroup;
  MTLSize required_threads_per_threadgroup;
  BOOL support_indirect_command_buffers;
  bool needs_whole_simdgroups;
  galvan_kernel_t* kernel;
  const galvan_kernel_info_t* info;
};

MTLLibrary* mtl_new_library(NSString* source, MTLCompileOptions* options, id* out_error);
MTLLibrary* mtl_load_library(NSString* path, id* out_error);
MTLLibrary* mtl_load_default_library(NSBundle* bundle, id* out_error);
MTLLibrary* mtl_read_library(NSData* data, id* out_error);
NSArray* mtl_function_names(MTLLibrary* self);

void mtl_constants_set(MTLFunctionConstantValues* self, const void* values, MTLDataType type,
                       NSRange range, NSString* name);
void mtl_constants_clear(MTLFunctionConstantValues* self);
MTLFunctionConstantValues* mtl_constants_copy(MTLFunctionConstantValues* self);
MTLFunction* mtl_new_function(MTLLibrary* self, NSString* name, MTLFunctionConstantValues* values,
                              id* out_error);
MTLFunction* mtl_new_described_function(MTLLibrary* self, MTLFunctionDescriptor* descriptor,
                                        id* out_error);
NSDictionary* mtl_function_constants(MTLFunction* self);

// Compiles the function the first time. The result is borrowed.
galvan_status_t mtl_function_kernel(MTLFunction* self, galvan_kernel_t** out_kernel);

// `descriptor` can be nil.
MTLComputePipelineState* mtl_new_pipeline(MTLFunction* function,
                                          MTLComputePipelineDescriptor* descriptor,
                                          id* out_reflection, id* out_error);
MTLComputePipelineState* mtl_new_described_pipeline(MTLComputePipelineDescriptor* descriptor,
                                                    id* out_reflection, id* out_error);
void mtl_reset_descriptor(id descriptor);

// An element of an array of descriptors, which is made when it is first asked for.
id mtl_descriptor_at(NSArray* self, NSUInteger index, NSUInteger limit, Class cls);
void mtl_set_descriptor_at(NSArray* self, NSUInteger index, NSUInteger limit, Class cls,
                           id descriptor);

// The calls that take a completion handler. Each does on another thread what the plain one does.
typedef enum mtl_request_t {
  MTL_LIBRARY,             // Of a source and options.
  MTL_FUNCTION,            // Of a library and a descriptor.
  MTL_PIPELINE,            // Of a function and nil, or of nil and a descriptor.
  MTL_REFLECTED_PIPELINE,  // The same, with reflection.
} mtl_request_t;

void mtl_build_later(mtl_request_t request, id first, id second, id handler);
MTLFunctionDescriptor* mtl_describe_function(NSString* name, MTLFunctionConstantValues* values);

// Reflection --------------------------------------------------------------------------------------

// A data type of numbers, taken apart. All zeros for another.
typedef struct mtl_numbers_t {
  galvan_scalar_t scalar;
  uint32_t rows, columns;
} mtl_numbers_t;

mtl_numbers_t mtl_numbers_of(MTLDataType type);
MTLDataType mtl_data_type(mtl_numbers_t numbers);
MTLComputePipelineReflection* mtl_reflect(const galvan_kernel_info_t* info);
MTLArgument* mtl_reflect_parameter(const galvan_parameter_t* parameter);
MTLStructMember* mtl_member_named(MTLStructType* self, NSString* name);

// Argument encoders -------------------------------------------------------------------------------

typedef struct mtl_field_t {
  NSUInteger first_id, count, offset, stride;
  MTLDataType type;
} mtl_field_t;

struct MTLArgumentEncoder {
  Class isa;
  NSString* label;
  NSUInteger encoded_length, alignment;
  SDK_LIST(mtl_field_t) fields;
  MTLBuffer* buffer;
  NSUInteger offset;
};

MTLArgumentEncoder* mtl_new_function_encoder(MTLFunction* function, NSUInteger index,
                                             id* out_reflection);
MTLArgumentEncoder* mtl_new_binding_encoder(MTLArgument* binding);
MTLArgumentEncoder* mtl_new_described_encoder(NSArray* descriptors);
void mtl_arguments_aim(MTLArgumentEncoder* self, MTLBuffer* buffer, NSUInteger offset);
void* mtl_arguments_data(MTLArgumentEncoder* self, NSUInteger index);

// `type` is that of a pointer, a texture or a sampler. Only pointers have `offsets`.
void mtl_arguments_set(MTLArgumentEncoder* self, MTLDataType type, const id* objects,
                       const NSUInteger* offsets, NSRange range);

#endif  // GALVAN_SDK_METAL_LIBRARIES_H
