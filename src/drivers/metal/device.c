// Finding GPUs and describing them: the device's own answers where it has any, and otherwise what
// the families that it reports guarantee.
#include "drivers/metal/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"

static bool supports(gv_id_t handle, uint32_t family) {
  if (family == GV_MTLGPUFamilyMetal4 && gv_objc.version.major < 26) return false;
  return gv_send_supports_family(handle, family);
}

// Which family names a device best. Apple's families each include the ones before, so a GPU newer
// than the table reports the newest in it.
static int rank(const galvan_family_t* family) {
  if (gv_starts_with(family->name, "apple")) return 3;
  if (gv_starts_with(family->name, "mac")) return 2;
  return gv_starts_with(family->name, "metal");
}

static void add_guarantees(galvan_limits_t* limits, const galvan_limits_t* family) {
  limits->features |= family->features;
  limits->max_inline_bytes = GV_MAX(limits->max_inline_bytes, family->max_inline_bytes);
  limits->buffer_slots = GV_MAX(limits->buffer_slots, family->buffer_slots);
  limits->simd_width = GV_MAX(limits->simd_width, family->simd_width);
  if (family->constant_offset_alignment) {
    limits->constant_offset_alignment =
        GV_MIN(limits->constant_offset_alignment, family->constant_offset_alignment);
  }
}

static void read_families(gv_metal_gpu_t* gpu) {
  gpu->limits = (galvan_limits_t){
      .max_inline_bytes = 4096, .buffer_slots = GV_METAL_SLOTS, .constant_offset_alignment = 256};
  const galvan_family_t* best = NULL;
  const galvan_family_t* family;
  for (size_t i = 0; (family = galvan_family_at(i)); ++i) {
    if (!supports(gpu->handle, family->value)) continue;
    add_guarantees(&gpu->limits, family->limits);
    if (!best || rank(family) >= rank(best)) best = family;
  }
  gpu->info.family = best ? best->name : "unknown";
  gpu->info.chips = best ? best->chips : "";
}

static void read_limits(gv_metal_gpu_t* gpu) {
  galvan_limits_t* limits = &gpu->limits;
  limits->max_buffer_size = gv_send_max_buffer_length(gpu->handle);
  limits->max_threadgroup_memory = (uint32_t)gv_send_max_threadgroup_memory(gpu->handle);
  limits->max_threads_per_threadgroup = (uint32_t)gv_send_max_threads(gpu->handle).width;
  limits->argument_buffer_tier =
      gv_send_argument_buffers_tier(gpu->handle) >= GV_MTLArgumentBuffersTier2 ? 2 : 1;
}

static void set_feature(gv_metal_gpu_t* gpu, galvan_features_t feature, bool is_present) {
  gpu->limits.features &= ~feature;
  if (is_present) gpu->limits.features |= feature;
}

// Where the families are not the whole truth.
static void correct_features(gv_metal_gpu_t* gpu) {
  uint32_t macos = gv_objc.version.major;
  bool is_modern =
      supports(gpu->handle, GV_MTLGPUFamilyMetal3) || supports(gpu->handle, GV_MTLGPUFamilyApple6);
  // The type came with version 3.1 of the language.
  set_feature(gpu, GALVAN_FEATURE_BFLOAT, is_modern && macos >= 14);
  set_feature(
      gpu, GALVAN_FEATURE_DEVICE_ADDRESSES,
      gpu->is_paravirtual ? macos >= 15 : is_modern && gpu->limits.argument_buffer_tier == 2);
  if (supports(gpu->handle, GV_MTLGPUFamilyApple8) && supports(gpu->handle, GV_MTLGPUFamilyMac2)) {
    set_feature(gpu, GALVAN_FEATURE_INT64_ATOMICS, true);
  }
  // Intel's GPUs accept SIMD reductions and give wrong results.
  if (strstr(gpu->info.name, "Intel")) set_feature(gpu, GALVAN_FEATURE_SIMD_REDUCE, false);
}

// Metal's default is the newest version that the program's SDK knew, which can be years old.
static uint64_t choose_language(gv_id_t handle) {
  if (supports(handle, GV_MTLGPUFamilyMetal4)) return GV_MTLLanguageVersion4_0;
  if (gv_objc.version.major >= 15) return GV_MTLLanguageVersion3_2;
  return gv_objc.version.major >= 14 ? GV_MTLLanguageVersion3_1 : GV_MTLLanguageVersion3_0;
}

static galvan_status_t add_gpu(gv_metal_driver_t* driver, gv_id_t handle) {
  const char* name = gv_arena_string(&driver->arena, gv_objc_text(gv_send_device_name(handle)));
  if (!name) return gv_out_of_memory();
  gv_metal_gpu_t* gpu = &driver->gpus[driver->gpu_count++];
  gpu->handle = gv_objc_retain(handle);
  gpu->info = (galvan_device_info_t){.path = gpu->path,
                                     .name = name,
                                     .id = gv_send_registry_id(handle),
                                     .memory_size = gv_send_working_set_size(handle),
                                     .unified_memory = gv_send_has_unified_memory(handle),
                                     .limits = &gpu->limits};
  snprintf(gpu->path, sizeof gpu->path, "%016" PRIx64, gpu->info.id);
  gpu->is_paravirtual = strstr(name, "Paravirtual") != NULL;
  gpu->is_m1_or_m2 =
      supports(handle, GV_MTLGPUFamilyApple7) && !supports(handle, GV_MTLGPUFamilyApple9);
  gpu->is_apple = supports(handle, GV_MTLGPUFamilyApple6) && !gpu->is_paravirtual;
  gpu->language_version = choose_language(handle);
  read_families(gpu);
  read_limits(gpu);
  correct_features(gpu);
  return NULL;
}

static galvan_status_t reserve_gpus(gv_metal_driver_t* driver, size_t count) {
  driver->gpus = gv_arena_allocate_array(&driver->arena, count + 1, sizeof *driver->gpus);
  return driver->gpus ? NULL : gv_out_of_memory();
}

// The first GPU is the default, so discrete ones come before the integrated one.
static galvan_status_t add_listed_gpus(gv_metal_driver_t* driver, gv_id_t list) {
  size_t count = gv_send_count(list);
  GALVAN_TRY(reserve_gpus(driver, count));
  for (int is_unified = 0; is_unified < 2; ++is_unified) {
    for (size_t i = 0; i < count; ++i) {
      gv_id_t handle = gv_send_object_at(list, i);
      if (!gv_send_has_unified_memory(handle) == !is_unified) GALVAN_TRY(add_gpu(driver, handle));
    }
  }
  return NULL;
}

static galvan_status_t add_default_gpu(gv_metal_driver_t* driver) {
  GALVAN_TRY(reserve_gpus(driver, 1));
  gv_id_t handle = gv_objc.MTLCreateSystemDefaultDevice();
  galvan_status_t status = handle ? add_gpu(driver, handle) : NULL;
  gv_objc_release(handle);
  return status;
}

// Asking for the system default would wake a laptop's discrete GPU, and can give nil to a
// command-line program, so it serves only where the list is absent or empty.
static galvan_status_t find_gpus(gv_metal_driver_t* driver) {
  void* pool = gv_objc_push();
  gv_id_t list = gv_objc.MTLCopyAllDevices ? gv_objc.MTLCopyAllDevices() : NULL;
  galvan_status_t status =
      gv_send_count(list) ? add_listed_gpus(driver, list) : add_default_gpu(driver);
  gv_objc_release(list);
  gv_objc_pop(pool);
  return status;
}

static void forget_gpus(gv_metal_driver_t* driver) {
  if (driver->gpu_count) {
    void* pool = gv_objc_push();
    for (size_t i = 0; i < driver->gpu_count; ++i) gv_objc_release(driver->gpus[i].handle);
    gv_objc_pop(pool);
  }
  gv_arena_free(&driver->arena);
  *driver = (gv_metal_driver_t){0};
}

galvan_status_t gv_metal_driver_create(void* user_data, void** out_driver) {
  (void)user_data;
  *out_driver = gv_allocate(sizeof(gv_metal_driver_t));
  return *out_driver ? NULL : gv_out_of_memory();
}

void gv_metal_driver_destroy(void* state) {
  forget_gpus(state);
  gv_free(state);
}

galvan_status_t gv_metal_driver_enumerate(void* state,
                                          const galvan_device_info_t* const** out_infos,
                                          size_t* out_count) {
  gv_metal_driver_t* driver = state;
  GALVAN_TRY(gv_objc_load());
  if (gv_objc.version.major < GV_METAL_OLDEST_MACOS) {
    return galvan_status_create(GALVAN_UNAVAILABLE, "macOS %u.%u is too old; it takes %d or later",
                                gv_objc.version.major, gv_objc.version.minor,
                                GV_METAL_OLDEST_MACOS);
  }
  forget_gpus(driver);
  GALVAN_TRY(find_gpus(driver));
  const galvan_device_info_t** infos =
      gv_arena_allocate_array(&driver->arena, driver->gpu_count + 1, sizeof(void*));
  if (!infos) return gv_out_of_memory();
  for (size_t i = 0; i < driver->gpu_count; ++i) infos[i] = &driver->gpus[i].info;
  *out_infos = infos;
  *out_count = driver->gpu_count;
  return NULL;
}

// A message that only this kind of object answers tells a mistaken handle from a right one before
// it can raise an exception.
static const struct {
  const char* protocol;
  gv_method_t telltale;
  gv_id_t (*get_device)(gv_id_t);
} native_kinds[] = {
    [GALVAN_NATIVE_METAL_DEVICE] = {"MTLDevice", GV_METHOD_registry_id, NULL},
    [GALVAN_NATIVE_METAL_QUEUE] = {"MTLCommandQueue", GV_METHOD_command_buffer,
                                   gv_send_queue_device},
    [GALVAN_NATIVE_METAL_BUFFER] = {"MTLBuffer", GV_METHOD_gpu_address, gv_send_resource_device},
    [GALVAN_NATIVE_METAL_TEXTURE] = {"MTLTexture", GV_METHOD_pixel_format, gv_send_resource_device},
    [GALVAN_NATIVE_METAL_LIBRARY] = {"MTLLibrary", GV_METHOD_function_names,
                                     gv_send_library_device},
    [GALVAN_NATIVE_METAL_FUNCTION] = {"MTLFunction", GV_METHOD_function_type,
                                      gv_send_function_device},
    [GALVAN_NATIVE_METAL_PIPELINE] = {"MTLComputePipelineState", GV_METHOD_execution_width,
                                      gv_send_pipeline_device},
};

galvan_status_t gv_metal_check_native(const gv_metal_device_t* device, galvan_native_t native,
                                      galvan_native_kind_t wanted) {
  const char* protocol = native_kinds[wanted].protocol;
  if (native.kind != wanted || !gv_objc_can(native.handle, native_kinds[wanted].telltale)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the native handle is not an id<%s>",
                                protocol);
  }
  if (!device) return NULL;
  gv_id_t owner = native_kinds[wanted].get_device(native.handle);
  if (gv_send_registry_id(owner) == device->gpu->info.id) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the id<%s> belongs to '%s', not to '%s'",
                              protocol, gv_objc_text(gv_send_device_name(owner)),
                              device->gpu->info.name);
}

galvan_status_t gv_metal_driver_identify(void* state, galvan_native_t native, uint64_t* out_id) {
  (void)state;
  GALVAN_TRY(gv_objc_load());
  void* pool = gv_objc_push();
  galvan_status_t status = gv_metal_check_native(NULL, native, GALVAN_NATIVE_METAL_DEVICE);
  if (!status) *out_id = gv_send_registry_id(native.handle);
  gv_objc_pop(pool);
  return status;
}
