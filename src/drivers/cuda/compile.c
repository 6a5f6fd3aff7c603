#include "drivers/cuda/compile.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "drivers/cuda/abi.h"
#include "drivers/cuda/device.h"
#include "library/client/client.h"

// The oldest driver that is supported reads this version of PTX, which has all up to sm_90. No
// kernel uses what later GPUs added, so they get the PTX for sm_90.
#define PTX_VERSION "+ptx80"
enum { NEWEST_CAPABILITY = 90 };

static const struct {
  const char* name;
  int capability;
} archs[] = {
    {"sm_75", 75},   {"sm_80", 80},   {"sm_86", 86},   {"sm_87", 87},
    {"sm_89", 89},   {"sm_90", 90},   {"sm_100", 100}, {"sm_103", 103},
    {"sm_110", 110}, {"sm_120", 120}, {"sm_121", 121},
};

// The capability that the PTX for `name` needs, or 0.
static int find_capability(const char* name) {
  for (size_t i = 0; i < GV_COUNT(archs); i++) {
    if (strcmp(archs[i].name, name) == 0) return GV_MIN(archs[i].capability, NEWEST_CAPABILITY);
  }
  return 0;
}

static galvan_status_t check_arch(const char* name) {
  if (find_capability(name)) return NULL;
  gv_text_t text = {0};
  gv_text_format(&text, "cuda has no architecture '%s'; it has", name);
  for (size_t i = 0; i < GV_COUNT(archs); i++) {
    gv_text_format(&text, "%s %s", i ? "," : "", archs[i].name);
  }
  return gv_text_to_error(&text, GALVAN_INVALID_ARGUMENT);
}

static const char* best_arch(const gv_cuda_gpu_t* gpu) {
  for (size_t i = GV_COUNT(archs); i-- > 0;) {
    if (archs[i].capability <= gpu->capability) return archs[i].name;
  }
  return gpu->family;
}

const char* gv_cuda_default_arch(void* driver, void* device) {
  if (device) return best_arch(((gv_cuda_device_t*)device)->gpu);
  const galvan_device_info_t* const* infos;
  size_t count = 0;
  galvan_status_free(gv_cuda_driver_enumerate(driver, &infos, &count));
  return count ? best_arch(((gv_cuda_driver_t*)driver)->gpus) : "sm_90";
}

bool gv_cuda_device_accepts(void* device, const char* arch) {
  int needed = find_capability(arch);
  return needed && needed <= ((gv_cuda_device_t*)device)->gpu->capability;
}

// The compiler comes with this build of Galvan, so a warm cache needs no word from it.
galvan_status_t gv_cuda_compiler_identity(void* driver, const char* arch, galvan_blob_t* out_text) {
  (void)driver;
  GALVAN_TRY(check_arch(arch));
  return galvan_blob_copy(arch, strlen(arch), out_text);
}

static galvan_status_t run(gv_task_t task, const galvan_backend_kernel_request_t* kernel,
                           galvan_blob_t* out_result) {
  GALVAN_TRY(check_arch(kernel->arch));
  char processor[16];
  // Hopper's own instructions are on no later GPU, so a bundle does without them.
  bool is_hopper = strcmp(kernel->arch, "sm_90") == 0 && kernel->variant != GALVAN_VARIANT_GENERAL;
  (void)snprintf(processor, sizeof processor, "sm_%d%s", find_capability(kernel->arch),
                 is_hopper ? "a" : "");
  gv_request_t request = gv_compiler_request(task, kernel);
  request.target = (gv_compile_target_t){"cuda", NULL, processor, PTX_VERSION, kernel->variant};
  if (kernel->variant == GALVAN_VARIANT_GENERAL) {
    request.target.variant = GV_CUDA_VARIANT_FLAT | GV_CUDA_VARIANT_ADDRESSES |
                             GV_CUDA_VARIANT_RAGGED |
                             GV_CUDA_VARIANT_BOUND(GV_CUDA_MAX_THREADS / GV_CUDA_BOUND_STEP);
  }
  return gv_compiler_run(&request, out_result);
}

galvan_status_t gv_cuda_translate(void* driver, const galvan_backend_kernel_request_t* request,
                                  galvan_blob_t* out_text) {
  (void)driver;
  return run(GV_TASK_TRANSLATE, request, out_text);
}

galvan_status_t gv_cuda_compile(void* driver, const galvan_backend_kernel_request_t* request,
                                galvan_blob_t* out_binary) {
  (void)driver;
  return run(GV_TASK_COMPILE, request, out_binary);
}
