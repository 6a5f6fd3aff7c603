#include "drivers/cpu/backend.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/thread.h"
#include "drivers/cpu/blas.h"
#include "drivers/cpu/compile.h"
#include "drivers/cpu/execute.h"
#include "drivers/cpu/faults.h"
#include "drivers/cpu/kernel.h"
#include "sanitizer/fresh.h"
#include "sanitizer/textures.h"

enum { KEY_WORKERS, KEY_SANITIZE, KEY_LEVELS, KEY_PROFILE };

static const galvan_backend_key_t keys[] = {
    [KEY_WORKERS] = {.name = "workers", .minimum = 1, .maximum = 1024},
    [KEY_SANITIZE] = {.name = "sanitize", .minimum = 0, .maximum = 1},
    [KEY_LEVELS] = {.name = "sanitize_levels", .is_text = true},
    [KEY_PROFILE] = {.name = "sanitize_profile", .is_text = true},
};

typedef struct driver_t {
  gv_cpu_host_t host;
  galvan_limits_t limits;
  galvan_device_info_t info;
  const galvan_device_info_t* infos[1];
} driver_t;

// The driver --------------------------------------------------------------------------------------

static galvan_status_t driver_create(void* user_data, void** out_driver) {
  (void)user_data;
  driver_t* driver = gv_allocate(sizeof *driver);
  if (!driver) return gv_out_of_memory();
  gv_compiler_retain();
  gv_cpu_host_detect(&driver->host);
  *out_driver = driver;
  return NULL;
}

static void driver_destroy(void* driver) {
  gv_compiler_release();
  gv_free(driver);
}

static galvan_status_t driver_enumerate(void* state, const galvan_device_info_t* const** out_infos,
                                        size_t* out_count) {
  driver_t* driver = state;
  uint64_t memory_size = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  driver->limits = (galvan_limits_t){
      .features = (GALVAN_FEATURE_DEVICE_ADDRESSES << 1) - 1,
      .max_buffer_size = memory_size,
      .max_threads_per_threadgroup = GV_CPU_MAX_THREADS,
      .max_threadgroup_memory = 32 << 10,
      .max_inline_bytes = 4096,
      .buffer_slots = 31,
      .constant_offset_alignment = 4,
      .argument_buffer_tier = 2,
      .simd_width = 32,
  };
  driver->info = (galvan_device_info_t){
      .path = "host",
      .name = driver->host.name,
      .family = driver->host.level->name,
      .chips = "",
      .compute_units = gv_processor_count(),
      .memory_size = memory_size,
      .unified_memory = true,
      .limits = &driver->limits,
  };
  driver->infos[0] = &driver->info;
  *out_infos = driver->infos;
  *out_count = 1;
  return NULL;
}

// Devices and queues ------------------------------------------------------------------------------

static galvan_status_t add_sanitizer(gv_cpu_device_t* device,
                                     const galvan_backend_setting_t* settings) {
  const char* levels = settings[KEY_LEVELS].text;
  const char* profile = settings[KEY_PROFILE].text;
  if (!settings[KEY_SANITIZE].text && (levels || profile)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the parameter '%s' needs sanitize=1",
                                keys[levels ? KEY_LEVELS : KEY_PROFILE].name);
  }
  if (!settings[KEY_SANITIZE].text || !settings[KEY_SANITIZE].number) return NULL;
#ifdef __APPLE__
  return galvan_status_create(GALVAN_UNSUPPORTED, "the sanitizer runs only on Linux");
#endif
  GALVAN_TRY(gv_sanitizer_create(levels, profile, &device->sanitizer));
  snprintf(device->arch, sizeof device->arch, "%s%s", device->host->native_name,
           gv_sanitizer_checks_wrap(device->sanitizer) ? GV_CPU_CHECKED_FOR_WRAP : GV_CPU_CHECKED);
  return NULL;
}

static galvan_status_t device_create(void* state, const galvan_backend_device_config_t* config,
                                     void** out_device) {
  const driver_t* driver = state;
  const galvan_backend_setting_t* workers = &config->settings[KEY_WORKERS];
  gv_cpu_device_t* device = gv_allocate(sizeof *device);
  if (!device) return gv_out_of_memory();
  device->host = &driver->host;
  snprintf(device->arch, sizeof device->arch, "%s%s", driver->host.native_name,
           gv_cpu_profile_folder() ? GV_CPU_WITH_LINES : "");
  device->worker_count = workers->text ? (uint32_t)workers->number : gv_processor_count();
  device->timeout_ns = config->timeout_ns ? config->timeout_ns : GALVAN_FOREVER;
  device->log = config->log;
  device->log_user_data = config->log_user_data;
  galvan_status_t status = add_sanitizer(device, config->settings);
  if (!status) status = gv_cpu_pool_init(&device->pool, device->worker_count - 1);
  if (status) {
    gv_sanitizer_destroy(device->sanitizer);
    gv_free(device);
    return status;
  }
  gv_cpu_watchdog_init(&device->watchdog);
  *out_device = device;
  return NULL;
}

static void device_destroy(void* state) {
  gv_cpu_device_t* device = state;
  gv_cpu_pool_destroy(&device->pool);
  gv_cpu_watchdog_destroy(&device->watchdog);
  gv_sanitizer_destroy(device->sanitizer);
  gv_free(device);
}

static galvan_status_t refuse_native(void) {
  return galvan_status_create(GALVAN_UNSUPPORTED, "the cpu driver takes no Metal or CUDA handles");
}

static galvan_status_t queue_create(void* device, galvan_native_t native, void** out_queue) {
  if (native.kind != GALVAN_NATIVE_NONE) return refuse_native();
  gv_cpu_queue_t* queue = gv_allocate(sizeof *queue);
  if (!queue) return gv_out_of_memory();
  queue->device = device;
  *out_queue = queue;
  return NULL;
}

static void queue_destroy(void* state) {
  gv_cpu_queue_t* queue = state;
  gv_cpu_worker_destroy(queue->worker);
  gv_free(queue);
}

static galvan_status_t queue_execute(void* state, const galvan_backend_work_t* work) {
  return gv_cpu_execute(state, work);
}

static void queue_cancel(void* state, const galvan_backend_work_t* work) {
  gv_cpu_queue_t* queue = state;
  atomic_store(&queue->cancelled_serial, work->serial);
  gv_cpu_watchdog_cancel(&queue->device->watchdog, work);
}

// Memory ------------------------------------------------------------------------------------------

// For the sanitizer, buffers lie far apart among readable zeros. Then a stray access does not land
// in another binding, and the kernel survives a stray read.
static size_t margin_of(const gv_cpu_device_t* device) { return device->sanitizer ? 32 << 20 : 0; }

static galvan_status_t map_buffer(size_t size, size_t margin, void** out_contents) {
  const int writable = PROT_READ | PROT_WRITE;
  char* pages =
      mmap(NULL, size + 2 * margin, margin ? PROT_READ : writable, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (pages == MAP_FAILED) return gv_status_from_errno(errno, "cannot allocate %zu bytes", size);
  if (margin && mprotect(pages + margin, size, writable) != 0) {
    munmap(pages, size + 2 * margin);
    return gv_status_from_errno(ENOMEM, "cannot allocate %zu bytes", size);
  }
#ifdef MADV_HUGEPAGE
  if (size >= 4 << 20) madvise(pages + margin, size, MADV_HUGEPAGE);
#endif
  *out_contents = pages + margin;
  return NULL;
}

typedef struct mapping_t {
  gv_fresh_t fresh;
  size_t size;
} mapping_t;

// Buffers are mappings, so that a kernel which writes a little past one does not corrupt the heap.
// `state` is a mapping_t, or NULL for the caller's memory.
static galvan_status_t memory_create(void* device, const galvan_backend_memory_request_t* request,
                                     galvan_backend_memory_t* out_memory) {
  if (request->native.kind != GALVAN_NATIVE_NONE) return refuse_native();
  *out_memory = (galvan_backend_memory_t){.contents = request->wrap};
  if (!request->wrap && request->size) {
    mapping_t* mapping = gv_allocate(sizeof *mapping);
    if (!mapping) return gv_out_of_memory();
    mapping->size = request->size;
    galvan_status_t status = map_buffer(request->size, margin_of(device), &out_memory->contents);
    if (status) {
      gv_free(mapping);
      return status;
    }
    out_memory->state = mapping;
  }
  out_memory->address = (uintptr_t)out_memory->contents;
  return NULL;
}

static void memory_destroy(void* device, const galvan_backend_memory_t* memory) {
  size_t margin = margin_of(device);
  if (!memory->state) return;
  munmap((char*)memory->contents - margin, ((mapping_t*)memory->state)->size + 2 * margin);
  gv_free(memory->state);
}

static bool memory_renew(void* device, const galvan_backend_memory_t* memory, uint64_t size) {
  if (!((gv_cpu_device_t*)device)->sanitizer) return false;
  gv_fresh_begin(memory, size);
  return true;
}

static galvan_status_t texture_create(void* device, galvan_backend_texture_t* texture) {
  return ((gv_cpu_device_t*)device)->sanitizer ? gv_texel_marks_create(texture) : NULL;
}

static void texture_destroy(void* device, const galvan_backend_texture_t* texture) {
  (void)device;
  gv_texel_marks_destroy(texture);
}

// Kernels -----------------------------------------------------------------------------------------

static galvan_status_t compile(void* driver, const galvan_backend_kernel_request_t* request,
                               galvan_blob_t* out_binary) {
  return gv_cpu_compile(&((driver_t*)driver)->host, GV_TASK_COMPILE, request, out_binary);
}

static galvan_status_t translate(void* driver, const galvan_backend_kernel_request_t* request,
                                 galvan_blob_t* out_text) {
  return gv_cpu_compile(&((driver_t*)driver)->host, GV_TASK_TRANSLATE, request, out_text);
}

static galvan_status_t compiler_identity(void* driver, const char* arch, galvan_blob_t* out_text) {
  return gv_cpu_compiler_identity(&((driver_t*)driver)->host, arch, out_text);
}

static const char* default_arch(void* driver, void* device) {
  if (device) return ((gv_cpu_device_t*)device)->arch;
  return ((driver_t*)driver)->host.portable->name;
}

static bool device_accepts(void* state, const char* arch) {
  const gv_cpu_device_t* device = state;
  return !device->sanitizer && gv_cpu_host_runs(device->host, arch);
}

static galvan_status_t kernel_load(void* device, const galvan_backend_kernel_request_t* request,
                                   const void* binary, size_t binary_size,
                                   const galvan_kernel_info_t** info, void** out_kernel) {
  (void)device;
  if (!binary) return refuse_native();
  gv_cpu_kernel_t* kernel;
  GALVAN_TRY(gv_cpu_kernel_load(*info, binary, binary_size, request->debug, &kernel));
  gv_cpu_faults_install();
  *out_kernel = kernel;
  return NULL;
}

static uint64_t kernel_variant(const galvan_backend_dispatch_t* dispatch) {
  const gv_cpu_kernel_t* kernel = dispatch->kernel;
  bool is_column = dispatch->grid_kind != GALVAN_GRID_INDIRECT && dispatch->threads.x == 1 &&
                   (uint64_t)dispatch->threads.y * dispatch->threads.z >= GV_CPU_LANES;
  return is_column && !kernel->sites ? GV_CPU_VARIANT_COLUMN : 0;
}

static void kernel_destroy(void* device, void* kernel) {
  (void)device;
  gv_cpu_kernel_destroy(kernel);
}

const galvan_backend_t gv_cpu_backend = {
    .struct_size = sizeof(galvan_backend_t),
    .name = "cpu",
    .keys = keys,
    .key_count = GV_COUNT(keys),
    .driver_create = driver_create,
    .driver_destroy = driver_destroy,
    .driver_enumerate = driver_enumerate,
    .device_create = device_create,
    .device_destroy = device_destroy,
    .memory_create = memory_create,
    .memory_destroy = memory_destroy,
    .memory_renew = memory_renew,
    .compile = compile,
    .translate = translate,
    .compiler_identity = compiler_identity,
    .default_arch = default_arch,
    .device_accepts = device_accepts,
    .kernel_load = kernel_load,
    .kernel_destroy = kernel_destroy,
    .kernel_variant = kernel_variant,
    .matmul_accepts = gv_cpu_matmul_accepts,
    .queue_create = queue_create,
    .queue_destroy = queue_destroy,
    .queue_execute = queue_execute,
    .queue_cancel = queue_cancel,
    .texture_create = texture_create,
    .texture_destroy = texture_destroy,
    .has_plain_textures = true,
};
