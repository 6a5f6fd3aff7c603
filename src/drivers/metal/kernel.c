// Kernels: a function, specialised with its constants, and its pipeline state.
#include <string.h>

#include "base/memory.h"
#include "drivers/metal/library.h"
#include "drivers/metal/reflection.h"
#include "msl/scan/module.h"

static gv_metal_kernel_t* create_kernel(void) {
  gv_metal_kernel_t* kernel = gv_allocate(sizeof *kernel);
  if (kernel) pthread_mutex_init(&kernel->mutex, NULL);
  return kernel;
}

// Returns it to the state of not being built.
static void clear_kernel(gv_metal_kernel_t* kernel) {
  gv_objc_release(kernel->log_descriptor);
  gv_objc_release(kernel->pipeline);
  gv_objc_release(kernel->function);
  kernel->log_descriptor = kernel->pipeline = kernel->function = NULL;
  gv_arena_free(&kernel->arena);
  kernel->info = (galvan_kernel_info_t){0};
}

void gv_metal_kernel_free(gv_metal_kernel_t* kernel) {
  void* pool = gv_objc_push();
  clear_kernel(kernel);
  gv_objc_pop(pool);
  pthread_mutex_destroy(&kernel->mutex);
  gv_free(kernel);
}

static galvan_status_t set_name(gv_metal_kernel_t* kernel, const char* name) {
  kernel->info.name = gv_arena_string(&kernel->arena, name);
  return kernel->info.name ? NULL : gv_out_of_memory();
}

// Functions ---------------------------------------------------------------------------------------

static galvan_status_t list_constants(gv_metal_kernel_t* kernel) {
  gv_metal_constant_set_t set = {.arena = &kernel->arena};
  size_t count = 0;
  GALVAN_TRY(gv_metal_constants_finish(&set, gv_metal_constants_add(&set, kernel->function),
                                       &kernel->info.constants, &count));
  kernel->info.constant_count = (uint32_t)count;
  return NULL;
}

static galvan_status_t set_constant(const galvan_backend_kernel_request_t* request,
                                    const galvan_constant_info_t* wanted, gv_id_t values) {
  for (size_t i = 0; i < request->constant_count; ++i) {
    const galvan_backend_constant_t* given = &request->constants[i];
    if (given->info->index != wanted->index) continue;
    if (given->info->scalar != wanted->scalar || given->info->count != wanted->count) {
      return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                  "kernel '%s': Metal gives function constant '%s' another type",
                                  request->name, wanted->name);
    }
    gv_send_set_constant(values, given->value, gv_metal_data_type(wanted->scalar, wanted->count),
                         wanted->index);
    return NULL;
  }
  if (wanted->is_optional) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "kernel '%s' needs a value for function constant '%s' (index %u)",
                              request->name, wanted->name, wanted->index);
}

// A function that has constants must be specialised even if none is given a value.
static galvan_status_t specialize(const galvan_backend_kernel_request_t* request, gv_id_t name,
                                  gv_metal_kernel_t* kernel) {
  const gv_metal_library_t* library = request->library;
  gv_id_t values = gv_objc_new("MTLFunctionConstantValues");
  galvan_status_t status = NULL;
  for (size_t i = 0; !status && i < kernel->info.constant_count; ++i) {
    status = set_constant(request, kernel->info.constants[i], values);
  }
  if (!status) {
    gv_id_t error = NULL;
    gv_objc_release(kernel->function);
    kernel->function = gv_send_new_specialized_function(library->handle, name, values, &error);
    if (!kernel->function) {
      status = galvan_status_create(GALVAN_COMPILE_ERROR, "kernel '%s': %s", request->name,
                                    gv_objc_error_text(error));
    }
  }
  gv_objc_release(values);
  return status;
}

static galvan_status_t make_function(const galvan_backend_kernel_request_t* request,
                                     gv_metal_kernel_t* kernel) {
  const gv_metal_library_t* library = request->library;
  gv_id_t name = gv_objc_new_string(request->name, strlen(request->name));
  kernel->function = name ? gv_send_new_function(library->handle, name) : NULL;
  galvan_status_t status =
      kernel->function
          ? list_constants(kernel)
          : galvan_status_create(GALVAN_NOT_FOUND, "Metal's compiler found no kernel named '%s'",
                                 request->name);
  if (!status && kernel->info.constant_count) status = specialize(request, name, kernel);
  gv_objc_release(name);
  return status;
}

// Pipeline states ---------------------------------------------------------------------------------

// A pipeline's limit can be below the device's, when the kernel needs many registers.
static void read_limits(gv_metal_kernel_t* kernel) {
  galvan_kernel_info_t* info = &kernel->info;
  info->max_threads_per_threadgroup = (uint32_t)gv_send_pipeline_max_threads(kernel->pipeline);
  info->static_threadgroup_memory = (uint32_t)gv_send_static_memory(kernel->pipeline);
  info->simd_width = (uint32_t)gv_send_execution_width(kernel->pipeline);
  if (gv_objc_can(kernel->pipeline, GV_METHOD_required_threads)) {
    gv_mtl_size_t size = gv_send_required_threads(kernel->pipeline);
    info->required_group_size =
        (galvan_size_t){(uint32_t)size.width, (uint32_t)size.height, (uint32_t)size.depth};
  }
}

// What Galvan's own parse says of the entry point, or NULL.
static const galvan_kernel_info_t* find_declaration(const gv_module_t* module, const char* name) {
  const galvan_kernel_info_t* entry;
  for (size_t i = 0; module && (entry = gv_module_entry_at(module, i)); ++i) {
    if (strcmp(entry->name, name) == 0) return entry;
  }
  return NULL;
}

static galvan_status_t make_pipeline(const gv_metal_device_t* device, const gv_module_t* module,
                                     gv_metal_kernel_t* kernel) {
  const char* name = kernel->info.name;
  if (gv_send_function_type(kernel->function) != GV_MTLFunctionTypeKernel) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "function '%s' is not a compute kernel", name);
  }
  gv_id_t reflection = NULL, error = NULL;
  kernel->pipeline = gv_send_new_pipeline(
      device->gpu->handle, kernel->function,
      GV_MTLPipelineOptionBindingInfo | GV_MTLPipelineOptionBufferTypeInfo, &reflection, &error);
  if (!kernel->pipeline) {
    return galvan_status_create(GALVAN_COMPILE_ERROR, "kernel '%s': %s", name,
                                gv_objc_error_text(error));
  }
  read_limits(kernel);
  return gv_metal_reflect_parameters(reflection, find_declaration(module, name),
                                     &device->gpu->limits, &kernel->arena, &kernel->info);
}

static galvan_status_t build(const gv_metal_device_t* device,
                             const galvan_backend_kernel_request_t* request,
                             gv_metal_kernel_t* kernel) {
  GALVAN_TRY(set_name(kernel, request->name));
  GALVAN_TRY(make_function(request, kernel));
  GALVAN_TRY(make_pipeline(device, request->module, kernel));
  if (!((const gv_metal_library_t*)request->library)->logs) return NULL;
  kernel->log_descriptor =
      gv_metal_log_descriptor_create(&device->log, device->gpu->handle, request->name);
  return NULL;
}

static galvan_status_t import(const gv_metal_device_t* device, galvan_native_t native,
                              gv_metal_kernel_t* kernel) {
  if (native.kind == GALVAN_NATIVE_METAL_FUNCTION) {
    GALVAN_TRY(gv_metal_check_native(device, native, GALVAN_NATIVE_METAL_FUNCTION));
    kernel->function = gv_objc_retain(native.handle);
    GALVAN_TRY(set_name(kernel, gv_objc_text(gv_send_function_name(kernel->function))));
    return make_pipeline(device, NULL, kernel);
  }
  GALVAN_TRY(gv_metal_check_native(device, native, GALVAN_NATIVE_METAL_PIPELINE));
  kernel->pipeline = gv_objc_retain(native.handle);
  read_limits(kernel);
  const char* label = gv_objc_text(gv_send_pipeline_label(kernel->pipeline));
  return set_name(kernel, *label ? label : "imported pipeline state");
}

// The cache ---------------------------------------------------------------------------------------

static gv_digest_t key_of(const galvan_backend_kernel_request_t* request) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_string(&hash, request->name);
  gv_hash_number(&hash, request->module != NULL);
  for (size_t i = 0; i < request->constant_count; ++i) {
    const galvan_constant_info_t* info = request->constants[i].info;
    gv_hash_number(&hash, info->index);
    gv_hash_bytes(&hash, request->constants[i].value,
                  galvan_scalar_size(info->scalar) * info->count);
  }
  return gv_hash_end(&hash);
}

// The library's entry for the request, perhaps not built yet, or NULL without memory.
static gv_metal_kernel_t* find_kernel(const galvan_backend_kernel_request_t* request) {
  gv_metal_library_t* library = request->library;
  gv_digest_t key = key_of(request);
  pthread_mutex_lock(&library->mutex);
  gv_metal_kernel_t* kernel = gv_map_get(&library->kernels, &key, sizeof key);
  if (!kernel && (kernel = create_kernel())) {
    kernel->key = key;
    if (!gv_map_put(&library->kernels, &kernel->key, sizeof key, kernel)) {
      gv_metal_kernel_free(kernel);
      kernel = NULL;
    }
  }
  pthread_mutex_unlock(&library->mutex);
  return kernel;
}

galvan_status_t gv_metal_kernel_load(void* state, const galvan_backend_kernel_request_t* request,
                                     const void* binary, size_t binary_size,
                                     const galvan_kernel_info_t** info, void** out_kernel) {
  (void)binary, (void)binary_size;
  bool is_imported = request->native.kind != GALVAN_NATIVE_NONE;
  gv_metal_kernel_t* kernel = is_imported ? create_kernel() : find_kernel(request);
  if (!kernel) return gv_out_of_memory();
  if (is_imported) kernel->is_imported = true;
  galvan_status_t status = NULL;
  pthread_mutex_lock(&kernel->mutex);
  if (!kernel->pipeline) {
    void* pool = gv_objc_push();
    status = is_imported ? import(state, request->native, kernel) : build(state, request, kernel);
    if (status) clear_kernel(kernel);
    gv_objc_pop(pool);
  }
  pthread_mutex_unlock(&kernel->mutex);
  if (status) {
    gv_metal_kernel_destroy(state, kernel);
    return status;
  }
  *info = &kernel->info;
  *out_kernel = kernel;
  return NULL;
}

void gv_metal_kernel_destroy(void* state, void* kernel) {
  (void)state;
  if (((gv_metal_kernel_t*)kernel)->is_imported) gv_metal_kernel_free(kernel);
}
