#include "drivers/cuda/launch.h"

#include <string.h>

#include "base/memory.h"
#include "drivers/cuda/copy.h"
#include "drivers/cuda/memory.h"

enum { RESIDENT_BLOCKS = 32 };

static size_t staged_argument_size(const galvan_backend_dispatch_t* dispatch, size_t index) {
  const gv_cuda_kernel_t* kernel = dispatch->kernel;
  const galvan_backend_argument_t* argument = &dispatch->arguments[index];
  bool is_staged = argument->kind == GALVAN_ARGUMENT_BYTES && kernel->slots[index].capacity == 0;
  return is_staged ? gv_align_up(GV_MAX(argument->size, 1), GV_CUDA_BLOCK_ALIGNMENT) : 0;
}

size_t gv_cuda_staged_size(const galvan_backend_command_t* command) {
  if (command->kind == GALVAN_COMMAND_UPDATE)
    return gv_align_up(command->data_size, GV_CUDA_BLOCK_ALIGNMENT);
  if (command->kind != GALVAN_COMMAND_DISPATCH) return 0;
  size_t size = 0;
  for (size_t i = 0; i < command->dispatch->argument_count; i++) {
    size += staged_argument_size(command->dispatch, i);
  }
  return size;
}

gv_cu_result_t gv_cuda_stage(const galvan_backend_command_t* command, uint64_t staging,
                             gv_cu_stream_t stream) {
  if (command->kind == GALVAN_COMMAND_UPDATE) {
    return gv_cu.upload(staging, command->data, command->data_size, stream);
  }
  if (command->kind != GALVAN_COMMAND_DISPATCH) return 0;
  gv_cu_result_t result = 0;
  for (size_t i = 0; !result && i < command->dispatch->argument_count; i++) {
    size_t size = staged_argument_size(command->dispatch, i);
    if (size) result = gv_cu.upload(staging, command->dispatch->arguments[i].bytes, size, stream);
    staging += size;
  }
  return result;
}

bool gv_cuda_needs_counts(const galvan_backend_dispatch_t* dispatch) {
  const gv_cuda_kernel_t* kernel = dispatch->kernel;
  return dispatch->grid_kind == GALVAN_GRID_INDIRECT &&
         !(kernel->description.traits & GV_CUDA_LOOPS);
}

static void pass_by_value(const galvan_backend_argument_t* argument, gv_cuda_slot_t slot,
                          unsigned char* parameters) {
  size_t size = GV_MIN(argument->size, slot.capacity);
  if (size) memcpy(parameters + slot.offset, argument->bytes, size);
  memset(parameters + slot.offset + size, 0, slot.capacity - size);
}

static void pass_arguments(const galvan_backend_work_t* work,
                           const galvan_backend_dispatch_t* dispatch, uint64_t staging,
                           gv_cuda_launch_t* launch) {
  const gv_cuda_kernel_t* kernel = dispatch->kernel;
  size_t shared_size = 0;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    uint64_t word;
    if (kernel->slots[i].capacity) {
      pass_by_value(argument, kernel->slots[i], launch->parameters.bytes);
      continue;
    }
    if (argument->kind == GALVAN_ARGUMENT_BUFFER) {
      word = gv_cuda_span_address(galvan_backend_resolve(work, argument->span));
    } else if (argument->kind == GALVAN_ARGUMENT_BYTES) {
      word = staging;
      staging += staged_argument_size(dispatch, i);
    } else {
      word = shared_size;
      shared_size += gv_align_up(argument->size, GV_CUDA_BLOCK_ALIGNMENT);
    }
    memcpy(launch->parameters.bytes + kernel->slots[i].offset, &word, sizeof word);
  }
  launch->shape.shared_size =
      (unsigned)(gv_align_up(shared_size, GV_CUDA_LINE_SIZE) + kernel->description.scratch_size);
}

// A kernel divides by multiplying with this, which is exact for numbers up to 1,024.
static uint32_t reciprocal(uint32_t divisor) {
  return ((1U << GV_CUDA_RECIPROCAL_BITS) + divisor - 1) / divisor;
}

static galvan_status_t flatten_grid(const galvan_backend_dispatch_t* dispatch, unsigned grid[3]) {
  galvan_size_t groups = dispatch->groups;
  uint64_t plane = (uint64_t)groups.x * groups.y;
  if (plane > (uint64_t)INT32_MAX * GV_CUDA_MAX_GRID_HEIGHT / groups.z) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "kernel '%s': a grid of %u x %u x %u threadgroups is too large",
                                dispatch->info->name, groups.x, groups.y, groups.z);
  }
  uint64_t count = plane * groups.z;
  grid[1] = (unsigned)((count + INT32_MAX - 1) / INT32_MAX);
  grid[0] = (unsigned)((count + grid[1] - 1) / grid[1]);
  return NULL;
}

static galvan_status_t choose_shape(const gv_cuda_device_t* device,
                                    const galvan_backend_dispatch_t* dispatch,
                                    gv_cu_shape_t* shape) {
  uint32_t traits = ((const gv_cuda_kernel_t*)dispatch->kernel)->description.traits;
  galvan_size_t groups = dispatch->groups, size = dispatch->group_size;
  unsigned threads = (unsigned)gv_align_up((uint64_t)size.x * size.y * size.z, 32);
  *shape = (gv_cu_shape_t){{groups.x, groups.y, groups.z}, {size.x, size.y, size.z}, 0};
  if (traits & GV_CUDA_IS_LINEAR)
    *shape = (gv_cu_shape_t){{groups.x, groups.y, groups.z}, {threads, 1, 1}, 0};
  if (!(traits & GV_CUDA_IS_FLAT)) return NULL;
  shape->grid[1] = shape->grid[2] = 1;
  if (dispatch->grid_kind != GALVAN_GRID_INDIRECT) return flatten_grid(dispatch, shape->grid);
  shape->grid[0] = device->gpu->info.compute_units *
                   GV_MIN(device->gpu->resident_threads / threads, (unsigned)RESIDENT_BLOCKS);
  return NULL;
}

static galvan_status_t lower_dispatch(const gv_cuda_device_t* device,
                                      const galvan_backend_work_t* work,
                                      const galvan_backend_dispatch_t* dispatch, uint64_t staging,
                                      gv_cuda_launch_t* launch) {
  GALVAN_TRY(choose_shape(device, dispatch, &launch->shape));
  launch->function = ((const gv_cuda_kernel_t*)dispatch->kernel)->function;
  gv_cuda_header_t* header = &launch->parameters.header;
  *header = (gv_cuda_header_t){.threads = dispatch->threads,
                               .groups = dispatch->groups,
                               .group_size = dispatch->group_size,
                               .x_reciprocal = reciprocal(dispatch->group_size.x),
                               .y_reciprocal = reciprocal(dispatch->group_size.y),
                               .has_edges = dispatch->grid_kind == GALVAN_GRID_THREADS};
  if (dispatch->grid_kind == GALVAN_GRID_INDIRECT) {
    header->counts = gv_cuda_span_address(galvan_backend_resolve(work, dispatch->counts));
  }
  pass_arguments(work, dispatch, staging, launch);
  return NULL;
}

galvan_status_t gv_cuda_lower(gv_cuda_device_t* device, const galvan_backend_work_t* work,
                              const galvan_backend_command_t* command, uint64_t staging,
                              gv_cuda_launch_t* out_launch) {
  if (command->kind == GALVAN_COMMAND_DISPATCH) {
    return lower_dispatch(device, work, command->dispatch, staging, out_launch);
  }
  galvan_backend_span_t target = galvan_backend_resolve(work, command->target);
  uint64_t address = gv_cuda_span_address(target);
  if (command->kind == GALVAN_COMMAND_FILL) {
    return gv_cuda_lower_fill(device, address, target.length, command->data, command->data_size,
                              out_launch);
  }
  if (command->kind == GALVAN_COMMAND_UPDATE) {
    return gv_cuda_lower_copy(device, address, staging, command->data_size, out_launch);
  }
  galvan_backend_span_t source = galvan_backend_resolve(work, command->source);
  if (command->kind == GALVAN_COMMAND_COPY_TEXELS) {
    return gv_cuda_lower_texel_copy(device, address, gv_cuda_span_address(source), command->texels,
                                    out_launch);
  }
  return gv_cuda_lower_copy(device, address, gv_cuda_span_address(source), source.length,
                            out_launch);
}
