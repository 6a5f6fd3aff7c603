// MTLComputePipelineState, descriptors, and building on another thread.
#include "metal/libraries.h"

static bool links_functions(const MTLComputePipelineDescriptor* descriptor) {
  const MTLLinkedFunctions* linked = descriptor->linked_functions;
  return ns_count(descriptor->preloaded_libraries) || ns_count(descriptor->insert_libraries) ||
         (linked && (ns_count(linked->functions) || ns_count(linked->private_functions) ||
                     ns_count(linked->binary_functions)));
}

static void apply(MTLComputePipelineState* self, const MTLComputePipelineDescriptor* descriptor) {
  self->label = objc_retain(descriptor->label);
  self->support_indirect_command_buffers = descriptor->support_indirect_command_buffers;
  self->needs_whole_simdgroups =
      descriptor->thread_group_size_is_multiple_of_thread_execution_width;
  if (descriptor->required_threads_per_threadgroup.width) {
    self->required_threads_per_threadgroup = descriptor->required_threads_per_threadgroup;
  }
  if (descriptor->max_total_threads_per_threadgroup) {
    self->max_total_threads_per_threadgroup =
        MIN(self->max_total_threads_per_threadgroup, descriptor->max_total_threads_per_threadgroup);
  }
}

MTLComputePipelineState* mtl_new_pipeline(MTLFunction* function,
                                          MTLComputePipelineDescriptor* descriptor,
                                          id* out_reflection, id* out_error) {
  SDK_REQUIRE(function, "newComputePipelineState: the function is nil");
  if (descriptor && links_functions(descriptor)) {
    return ns_fail(out_error, MTLLibraryErrorDomain, MTLLibraryErrorUnsupported,
                   "Galvan does not have linked functions or dynamic libraries");
  }
  galvan_kernel_t* kernel;
  if (!mtl_succeeded(mtl_function_kernel(function, &kernel), MTLLibraryErrorDomain,
                     MTLLibraryErrorCompileFailure, out_error))
    return nil;
  MTLComputePipelineState* self = RT_NEW(MTLComputePipelineState);
  galvan_kernel_retain(self->kernel = kernel);
  const galvan_kernel_info_t* info = self->info = galvan_kernel_info(kernel);
  self->max_total_threads_per_threadgroup = info->max_threads_per_threadgroup;
  self->required_threads_per_threadgroup = MTLSizeMake(
      info->required_group_size.x, info->required_group_size.y, info->required_group_size.z);
  if (descriptor) apply(self, descriptor);
  if (out_reflection) *out_reflection = mtl_reflect(info);
  if (out_error) *out_error = nil;
  return self;
}

MTLComputePipelineState* mtl_new_described_pipeline(MTLComputePipelineDescriptor* descriptor,
                                                    id* out_reflection, id* out_error) {
  SDK_REQUIRE(descriptor, "newComputePipelineState: the descriptor is nil");
  return mtl_new_pipeline(descriptor->compute_function, descriptor, out_reflection, out_error);
}

// It trades contents with a new one.
void mtl_reset_descriptor(id descriptor) {
  size_t size = class_getInstanceSize(rt_class_of(descriptor));
  id earlier = rt_clone(descriptor, size), fresh = rt_create(rt_class_of(descriptor));
  memcpy(descriptor, fresh, size);
  free(rt_header(fresh));
  objc_release(earlier);
}

id mtl_descriptor_at(NSArray* self, NSUInteger index, NSUInteger limit, Class cls) {
  SDK_REQUIRE(index < limit, "an array of %s has no index %lu; its length is %lu",
              class_getName(cls), index, limit);
  while (ns_count(self) <= index) SDK_APPEND(self->objects, rt_create(cls));
  return ns_array_at(self, index);
}

void mtl_set_descriptor_at(NSArray* self, NSUInteger index, NSUInteger limit, Class cls,
                           id descriptor) {
  mtl_descriptor_at(self, index, limit, cls);
  rt_replace(&self->objects.items[index], descriptor ? rt_copy(descriptor) : rt_create(cls));
}

typedef struct job_t {
  mtl_request_t request;
  id first, second, handler;
} job_t;

static void build(void* given) {
  job_t* job = given;
  id error = nil, reflection = nil, result;
  if (job->request == MTL_LIBRARY) {
    result = mtl_new_library(job->first, job->second, &error);
  } else if (job->request == MTL_FUNCTION) {
    result = mtl_new_described_function(job->first, job->second, &error);
  } else if (job->second) {
    result = mtl_new_described_pipeline(job->second, &reflection, &error);
  } else {
    result = mtl_new_pipeline(job->first, nil, &reflection, &error);
  }
  if (job->request == MTL_REFLECTED_PIPELINE) {
    RT_BLOCK(job->handler, id, id, id)(job->handler, result, reflection, error);
  } else {
    RT_BLOCK(job->handler, id, id)(job->handler, result, error);
  }
  objc_release(result);
  objc_release(job->first);
  objc_release(job->second);
  _Block_release(job->handler);
  free(job);
}

void mtl_build_later(mtl_request_t request, id first, id second, id handler) {
  SDK_REQUIRE(handler, "a completion handler is nil");
  job_t* job = sdk_allocate(sizeof *job);
  *job = (job_t){request, request == MTL_LIBRARY ? rt_copy(first) : objc_retain(first),
                 rt_copy(second), _Block_copy(handler)};
  dispatch_async_f(dispatch_get_global_queue(0, 0), job, build);
}
