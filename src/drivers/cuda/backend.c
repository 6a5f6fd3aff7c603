#include "drivers/cuda/backend.h"

#include "drivers/cuda/blas.h"
#include "drivers/cuda/compile.h"
#include "drivers/cuda/graph.h"
#include "drivers/cuda/kernel.h"
#include "drivers/cuda/memory.h"
#include "drivers/cuda/queue.h"
#include "drivers/cuda/texture.h"
#include "drivers/cuda/transfer.h"
#include "drivers/cuda/variant.h"

static bool native_handle(void* state, galvan_native_kind_t kind, void** out_handle) {
  switch (kind) {
    case GALVAN_NATIVE_CUDA_CONTEXT: *out_handle = ((gv_cuda_device_t*)state)->context; return true;
    case GALVAN_NATIVE_CUDA_STREAM: *out_handle = ((gv_cuda_queue_t*)state)->stream; return true;
    case GALVAN_NATIVE_CUDA_POINTER:
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the host never reads through it.
      *out_handle = (void*)(uintptr_t)((galvan_backend_memory_t*)state)->address;
      return true;
    default: return false;
  }
}

const galvan_backend_t gv_cuda_backend = {
    .struct_size = sizeof(galvan_backend_t),
    .name = "cuda",
    .keys = gv_cuda_keys,
    .key_count = GV_CUDA_KEY_COUNT,
    .driver_create = gv_cuda_driver_create,
    .driver_destroy = gv_cuda_driver_destroy,
    .driver_enumerate = gv_cuda_driver_enumerate,
    .driver_identify = gv_cuda_driver_identify,
    .device_create = gv_cuda_device_create,
    .device_destroy = gv_cuda_device_destroy,
    .native_handle = native_handle,
    .memory_create = gv_cuda_memory_create,
    .memory_destroy = gv_cuda_memory_destroy,
    .memory_read = gv_cuda_memory_read,
    .memory_write = gv_cuda_memory_write,
    .compile = gv_cuda_compile,
    .translate = gv_cuda_translate,
    .compiler_identity = gv_cuda_compiler_identity,
    .default_arch = gv_cuda_default_arch,
    .device_accepts = gv_cuda_device_accepts,
    .kernel_load = gv_cuda_kernel_load,
    .kernel_destroy = gv_cuda_kernel_destroy,
    .kernel_variant = gv_cuda_kernel_variant,
    .queue_create = gv_cuda_queue_create,
    .queue_destroy = gv_cuda_queue_destroy,
    .queue_execute = gv_cuda_queue_execute,
    .queue_await = gv_cuda_queue_await,
    .lowered_destroy = gv_cuda_graph_destroy,
    .matmul_accepts = gv_cuda_matmul_accepts,
    .texture_create = gv_cuda_texture_create,
    .texture_destroy = gv_cuda_texture_destroy,
    .has_plain_textures = true,
};
