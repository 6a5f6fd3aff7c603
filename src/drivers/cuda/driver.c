#include "drivers/cuda/driver.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/dynamic_library.h"
#include "base/memory.h"
#include "library/client/client.h"

enum { OLDEST_VERSION = 12000, OLDEST_CAPABILITY = 75 };

gv_cu_api_t gv_cu;

static pthread_mutex_t load_mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int loaded_version;

#define SYMBOL(name, symbol, is_optional, parameters) \
  {#symbol, offsetof(gv_cu_api_t, name), is_optional},
static const gv_symbol_t symbols[] = {GV_CU_FUNCTIONS(SYMBOL)};

static const galvan_limits_t limits = {
    .features = GALVAN_FEATURE_NONUNIFORM_THREADGROUPS | GALVAN_FEATURE_SIMD_PERMUTE |
                GALVAN_FEATURE_SIMD_REDUCE | GALVAN_FEATURE_SIMD_MATRIX |
                GALVAN_FEATURE_SIMD_SHIFT_AND_FILL | GALVAN_FEATURE_QUAD_PERMUTE |
                GALVAN_FEATURE_QUAD_REDUCE | GALVAN_FEATURE_FLOAT_ATOMICS |
                GALVAN_FEATURE_INT64_ATOMICS | GALVAN_FEATURE_INT64 | GALVAN_FEATURE_BFLOAT |
                GALVAN_FEATURE_DEVICE_ADDRESSES,
    .max_threads_per_threadgroup = 1024,
    .max_threadgroup_memory = GV_CUDA_MAX_THREADGROUP_MEMORY,
    .max_inline_bytes = 4096,
    .buffer_slots = 31,
    .constant_offset_alignment = 1,
    .argument_buffer_tier = 2,
    .simd_width = 32,
};

static const struct {
  int capability;
  const char* chips;
} examples[] = {
    {75, "T4, RTX 20"}, {80, "A100"},  {86, "A10, RTX 30"}, {87, "Jetson Orin"}, {89, "L4, RTX 40"},
    {90, "H100, H200"}, {100, "B200"}, {103, "B300"},       {120, "RTX 50"},
};

int gv_cuda_loaded_version(void) { return atomic_load(&loaded_version) / 1000; }

// Any other error is INTERNAL.
static const struct {
  gv_cu_result_t result;
  galvan_code_t code;
  const char* advice;
} known_errors[] = {
    {GV_CUDA_ERROR_OUT_OF_MEMORY, GALVAN_RESOURCE_EXHAUSTED, ""},
    {GV_CUDA_ERROR_NOT_INITIALIZED, GALVAN_UNAVAILABLE,
     "; CUDA does not work in the forked child of a process that has started it"},
    {GV_CUDA_ERROR_STUB_LIBRARY, GALVAN_UNAVAILABLE,
     "; this libcuda.so.1 is the toolkit's stub, so take its folder off the library path"},
    {GV_CUDA_ERROR_DEVICE_UNAVAILABLE, GALVAN_UNAVAILABLE,
     "; another process may hold the GPU exclusively"},
};

static galvan_status_t make_error(gv_cu_result_t result, galvan_code_t code, const char* doing) {
  const char* text = NULL;
  const char* advice = "";
  if (gv_cu.error_string(result, &text) != 0 || !text) text = "unknown error";
  for (size_t i = 0; i < GV_COUNT(known_errors); i++) {
    if (known_errors[i].result != result) continue;
    code = known_errors[i].code;
    advice = known_errors[i].advice;
  }
  return galvan_status_create(code, "%s: %s (CUDA error %d)%s", doing, text, result, advice);
}

galvan_status_t gv_cuda_status(gv_cu_result_t result, const char* doing) {
  return result == 0 ? NULL : make_error(result, GALVAN_INTERNAL, doing);
}

static galvan_status_t open_library(void** out_library) {
  static const char* const names[] = {"libcuda.so.1", NULL};
  galvan_status_t status = gv_dynamic_library_open(names, out_library);
  if (galvan_status_code(status) != GALVAN_UNAVAILABLE) return status;
  galvan_status_free(status);
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "NVIDIA's driver (libcuda.so.1) is not on this system");
}

// The version comes first, because it explains a missing function.
static galvan_status_t load_library(void) {
  static const gv_symbol_t version_symbol = {"cuDriverGetVersion", offsetof(gv_cu_api_t, version)};
  void* library;
  int version = 0;
  GALVAN_TRY(open_library(&library));
  GALVAN_TRY(gv_dynamic_library_bind(library, &version_symbol, 1, &gv_cu));
  if (gv_cu.version(&version) == 0 && version < OLDEST_VERSION) {
    return galvan_status_create(
        GALVAN_UNAVAILABLE,
        "NVIDIA's driver is for CUDA %d.%d; Galvan needs one for CUDA 12, which is 525 or later",
        version / 1000, version % 1000 / 10);
  }
  GALVAN_TRY(gv_dynamic_library_bind(library, symbols, GV_COUNT(symbols), &gv_cu));
  gv_cu_result_t result = gv_cu.init(0);
  if (result == 0) result = gv_cu.version(&version);
  if (result != 0) return make_error(result, GALVAN_UNAVAILABLE, "NVIDIA's driver did not start");
  atomic_store(&loaded_version, version);
  return NULL;
}

static galvan_status_t load_library_once(void) {
  pthread_mutex_lock(&load_mutex);
  galvan_status_t status = atomic_load(&loaded_version) ? NULL : load_library();
  pthread_mutex_unlock(&load_mutex);
  return status;
}

// The path is the UUID as nvidia-smi prints it, and the id is folded from it.
static void name_by_uuid(gv_cuda_gpu_t* gpu, const gv_cu_uuid_t* uuid) {
  const char* kind = strstr(gpu->name, " MIG ") ? "MIG" : "GPU";
  size_t used = (size_t)snprintf(gpu->path, sizeof gpu->path, "%s", kind);
  for (size_t i = 0; i < sizeof uuid->bytes; i++) {
    bool starts_part = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
    used += (size_t)snprintf(gpu->path + used, sizeof gpu->path - used, "%s%02x",
                             starts_part ? "-" : "", uuid->bytes[i]);
    gpu->info.id ^= (uint64_t)uuid->bytes[i] << (56 - i % 8 * 8);
  }
}

static const char* example_chips(int capability) {
  for (size_t i = 0; i < GV_COUNT(examples); i++) {
    if (examples[i].capability == capability) return examples[i].chips;
  }
  return "";
}

static gv_cu_result_t describe_gpu(int ordinal, gv_cuda_gpu_t* gpu) {
  int attributes[] = {
      GV_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
      GV_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, GV_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
      GV_CU_DEVICE_ATTRIBUTE_INTEGRATED, GV_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR};
  int values[GV_COUNT(attributes)] = {0};
  gv_cu_uuid_t uuid = {{0}};
  size_t memory_size = 0;
  gv_cu_result_t result = gv_cu.device_get(&gpu->handle, ordinal);
  if (!result) result = gv_cu.device_name(gpu->name, sizeof gpu->name - 1, gpu->handle);
  if (!result) result = gv_cu.device_uuid(&uuid, gpu->handle);
  if (!result) result = gv_cu.device_memory(&memory_size, gpu->handle);
  for (size_t i = 0; !result && i < GV_COUNT(attributes); i++) {
    result = gv_cu.device_attribute(&values[i], attributes[i], gpu->handle);
  }
  gpu->capability = values[0] * 10 + values[1];
  gpu->resident_threads = (uint32_t)values[4];
  (void)snprintf(gpu->family, sizeof gpu->family, "sm_%d", gpu->capability);
  gpu->limits = limits;
  gpu->limits.max_buffer_size = memory_size;
  gpu->info = (galvan_device_info_t){.path = gpu->path,
                                     .name = gpu->name,
                                     .family = gpu->family,
                                     .chips = example_chips(gpu->capability),
                                     .compute_units = (uint32_t)values[2],
                                     .memory_size = memory_size,
                                     .unified_memory = values[3] != 0,
                                     .limits = &gpu->limits};
  name_by_uuid(gpu, &uuid);
  return result;
}

galvan_status_t gv_cuda_check_gpu(const gv_cuda_gpu_t* gpu) {
  if (gpu->capability >= OLDEST_CAPABILITY) return NULL;
  return galvan_status_create(GALVAN_UNAVAILABLE, "%s is %s; Galvan needs sm_%d or later",
                              gpu->name, gpu->family, OLDEST_CAPABILITY);
}

static galvan_status_t find_gpus(gv_cuda_driver_t* driver) {
  GALVAN_TRY(load_library_once());
  int count = 0;
  GALVAN_TRY(gv_cuda_status(gv_cu.device_count(&count), "counting GPUs"));
  driver->gpus = gv_arena_allocate_array(&driver->arena, (size_t)count + 1, sizeof *driver->gpus);
  driver->infos = gv_arena_allocate_array(&driver->arena, (size_t)count + 1, sizeof(void*));
  if (!driver->gpus || !driver->infos) return gv_out_of_memory();
  bool has_usable = false;
  for (int i = 0; i < count; i++) {
    gv_cuda_gpu_t* gpu = &driver->gpus[i];
    GALVAN_TRY(gv_cuda_status(describe_gpu(i, gpu), "describing a GPU"));
    driver->infos[i] = &gpu->info;
    has_usable |= gpu->capability >= OLDEST_CAPABILITY;
  }
  if (count > 0 && !has_usable) return gv_cuda_check_gpu(driver->gpus);
  driver->gpu_count = (size_t)count;
  driver->is_enumerated = true;
  return NULL;
}

galvan_status_t gv_cuda_driver_create(void* user_data, void** out_driver) {
  (void)user_data;
  gv_cuda_driver_t* driver = gv_allocate(sizeof *driver);
  if (!driver) return gv_out_of_memory();
  pthread_mutex_init(&driver->mutex, NULL);
  gv_compiler_retain();
  *out_driver = driver;
  return NULL;
}

void gv_cuda_driver_destroy(void* state) {
  gv_cuda_driver_t* driver = state;
  gv_compiler_release();
  gv_arena_free(&driver->arena);
  pthread_mutex_destroy(&driver->mutex);
  gv_free(driver);
}

galvan_status_t gv_cuda_driver_enumerate(void* state, const galvan_device_info_t* const** out_infos,
                                         size_t* out_count) {
  gv_cuda_driver_t* driver = state;
  pthread_mutex_lock(&driver->mutex);
  galvan_status_t status = driver->is_enumerated ? NULL : find_gpus(driver);
  *out_infos = driver->infos;
  *out_count = driver->gpu_count;
  pthread_mutex_unlock(&driver->mutex);
  return status;
}

static bool is_primary_context(gv_cu_context_t context, int* out_handle) {
  gv_cu_context_t primary = NULL;
  if (gv_cu.context_push(context) != 0) return false;
  gv_cu_result_t result = gv_cu.context_device(out_handle);
  gv_cu.context_pop(&primary);
  if (result != 0 || gv_cu.context_retain(&primary, *out_handle) != 0) return false;
  gv_cu.context_release(*out_handle);
  return primary == context;
}

galvan_status_t gv_cuda_driver_identify(void* state, galvan_native_t native, uint64_t* out_id) {
  const galvan_device_info_t* const* infos;
  size_t count;
  GALVAN_TRY(gv_cuda_driver_enumerate(state, &infos, &count));
  int handle;
  if (native.kind != GALVAN_NATIVE_CUDA_CONTEXT || !native.handle ||
      !is_primary_context(native.handle, &handle)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "the handle is not a GPU's primary CUDA context");
  }
  const gv_cuda_driver_t* driver = state;
  for (size_t i = 0; i < count; i++) {
    if (driver->gpus[i].handle != handle) continue;
    *out_id = infos[i]->id;
    return NULL;
  }
  return galvan_status_create(GALVAN_NOT_FOUND, "the context's GPU is not one that CUDA lists");
}
