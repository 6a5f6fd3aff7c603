#include "drivers/cuda/kernel.h"

#include <string.h>

#include "base/memory.h"
#include "drivers/cuda/assemble.h"

enum { STACK_FOR_CALLS = 2048, THREADGROUP_ROOM = 33 << 10 };

// A copy of the next `count` items of the code, which has no alignment. NULL if they are not there.
static void* take(gv_arena_t* arena, const char** code, const char* end, size_t count,
                  size_t size) {
  if (count > (size_t)(end - *code) / size) return NULL;
  void* items = gv_arena_allocate_array(arena, count + 1, size);
  if (items) memcpy(items, *code, count * size);
  *code += count * size;
  return items;
}

static bool is_sound(const gv_cuda_kernel_t* kernel, const galvan_kernel_info_t* info) {
  const gv_cuda_description_t* description = &kernel->description;
  bool fits = description->slot_count == info->parameter_count &&
              description->parameter_size <= GV_CUDA_MAX_PARAMETER_SIZE &&
              memchr(description->symbol, 0, sizeof description->symbol);
  for (size_t i = 0; i < description->slot_count; i++) {
    uint64_t end = (uint64_t)kernel->slots[i].offset + GV_MAX(kernel->slots[i].capacity, 8U);
    fits &= end <= description->parameter_size;
  }
  for (size_t i = 0; i < description->assumption_count; i++) {
    fits &= kernel->assumptions[i].argument < description->slot_count &&
            kernel->assumptions[i].alignment != 0;
  }
  return fits;
}

// Leaves `*code` at the PTX.
static galvan_status_t read_description(gv_cuda_kernel_t* kernel, const galvan_kernel_info_t* info,
                                        const char** code, const char* end) {
  const gv_cuda_description_t* found = take(&kernel->arena, code, end, 1, sizeof *found);
  if (found) {
    kernel->description = *found;
    kernel->slots = take(&kernel->arena, code, end, found->slot_count, sizeof *kernel->slots);
    kernel->assumptions =
        take(&kernel->arena, code, end, found->assumption_count, sizeof *kernel->assumptions);
  }
  if (kernel->slots && kernel->assumptions && is_sound(kernel, info) && *code < end && !end[-1]) {
    return NULL;
  }
  return galvan_status_create(GALVAN_DATA_LOSS, "kernel '%s' was not compiled for this driver",
                              info->name);
}

// CUDA cannot tell how much stack a recursion needs, and gives each thread only 1 KB by default.
// For such a kernel it does not even count the entry point's own frame.
static gv_cu_result_t make_room_for_calls(const gv_cuda_kernel_t* kernel) {
  int own = 0;
  size_t limit = 0;
  gv_cu_result_t result =
      gv_cu.function_attribute(&own, GV_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel->function);
  if (!result) result = gv_cu.limit_get(&limit, GV_CU_LIMIT_STACK_SIZE);
  size_t wanted = GV_MAX((size_t)own, kernel->description.stack_size) + STACK_FOR_CALLS;
  return result || limit >= wanted ? result : gv_cu.limit_set(GV_CU_LIMIT_STACK_SIZE, wanted);
}

// A block gets over 48 KB only if it has asked. Its variables and arguments share Metal's limit.
static gv_cu_result_t make_room_for_scratch(const gv_cuda_kernel_t* kernel) {
  int own = 0;
  gv_cu_result_t result =
      gv_cu.function_attribute(&own, GV_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel->function);
  int most = (int)kernel->description.scratch_size + THREADGROUP_ROOM - own;
  return result ? result
                : gv_cu.function_set_attribute(
                      kernel->function, GV_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
}

static galvan_status_t load_function(gv_cuda_device_t* device, gv_cuda_kernel_t* kernel,
                                     const void* cubin) {
  int max_threads = 0, registers = 0;
  gv_cuda_scope_t scope = gv_cuda_enter(device);
  gv_cu_result_t result = gv_cu.module_load(&kernel->module, cubin);
  if (!result) {
    result = gv_cu.module_function(&kernel->function, kernel->module, kernel->description.symbol);
  }
  if (!result) {
    result = gv_cu.function_attribute(&max_threads, GV_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                      kernel->function);
  }
  if (!result) {
    result = gv_cu.function_attribute(&registers, GV_CU_FUNC_ATTRIBUTE_NUM_REGS, kernel->function);
  }
  if (!result && (kernel->description.traits & GV_CUDA_CALLS)) {
    result = make_room_for_calls(kernel);
  }
  if (!result && kernel->description.scratch_size) result = make_room_for_scratch(kernel);
  gv_cuda_leave(scope);
  kernel->gpu = device->gpu;
  kernel->registers = (uint32_t)registers;
  kernel->max_threads = (uint32_t)max_threads;
  return gv_cuda_check(device, result, "loading the kernel");
}

static galvan_status_t load(gv_cuda_device_t* device, gv_cuda_kernel_t* kernel,
                            const galvan_kernel_info_t* info, bool debug, const char* code,
                            const char* end) {
  GALVAN_TRY(read_description(kernel, info, &code, end));
  galvan_blob_t cubin;
  GALVAN_TRY(gv_cuda_assemble(device, code, (size_t)(end - code), debug, &cubin));
  galvan_status_t status = load_function(device, kernel, cubin.data);
  galvan_blob_free(&cubin);
  return status;
}

galvan_status_t gv_cuda_kernel_load(void* device, const galvan_backend_kernel_request_t* request,
                                    const void* binary, size_t binary_size,
                                    const galvan_kernel_info_t** info, void** out_kernel) {
  if (!binary) return galvan_status_create(GALVAN_UNSUPPORTED, "cuda cannot import a kernel");
  gv_cuda_kernel_t* kernel = gv_allocate(sizeof *kernel);
  if (!kernel) return gv_out_of_memory();
  kernel->sighting.name = gv_arena_string(&kernel->arena, request->name);
  gv_cuda_device_add_kernel(device, &kernel->sighting);
  const char* code = binary;
  galvan_status_t status =
      kernel->sighting.name ? load(device, kernel, *info, request->debug, code, code + binary_size)
                            : gv_out_of_memory();
  if (status) gv_cuda_kernel_destroy(device, kernel);
  *out_kernel = status ? NULL : kernel;
  return status;
}

void gv_cuda_kernel_destroy(void* device, void* state) {
  gv_cuda_kernel_t* kernel = state;
  gv_cuda_device_remove_kernel(device, &kernel->sighting);
  gv_cuda_scope_t scope = gv_cuda_enter(device);
  if (kernel->module && !kernel->is_captured) gv_cu.module_unload(kernel->module);
  gv_cuda_leave(scope);
  gv_arena_free(&kernel->arena);
  gv_free(kernel);
}
