#include "drivers/cuda/variant.h"

#include "base/memory.h"
#include "drivers/cuda/kernel.h"
#include "drivers/cuda/memory.h"

// CUDA's limit on a block's depth. A block of up to 256 threads always has enough registers.
enum { MAX_BLOCK_DEPTH = 64, UNBOUNDED_THREADS = 256 };

// A multiprocessor's registers, and how many of a thread's the compiler can usually do without.
enum { REGISTER_COUNT = 65536, SPARE_REGISTERS = 8 };

static gv_cuda_passing_t choose_passing(const galvan_backend_argument_t* argument,
                                        const galvan_parameter_t* parameter, uint32_t capacity) {
  if (argument->kind != GALVAN_ARGUMENT_BYTES) {
    return capacity ? GV_CUDA_PASS_ADDRESS : GV_CUDA_PASS_NATURALLY;
  }
  if (argument->size <= capacity || parameter->space >= GALVAN_SPACE_TEXTURE)
    return GV_CUDA_PASS_NATURALLY;
  if (argument->size > GV_CUDA_LARGE_VALUE_SIZE ||
      parameter->type->alignment > GV_CUDA_VALUE_ALIGNMENT) {
    return capacity ? GV_CUDA_PASS_ADDRESS : GV_CUDA_PASS_NATURALLY;
  }
  return argument->size > GV_CUDA_SMALL_VALUE_SIZE ? GV_CUDA_PASS_LARGE_VALUE
                                                   : GV_CUDA_PASS_SMALL_VALUE;
}

static uint64_t argument_variant(const gv_cuda_kernel_t* kernel,
                                 const galvan_backend_dispatch_t* dispatch) {
  // How much each way of passing can add to the parameters, with its padding.
  static const size_t growth[] = {0, 8, GV_CUDA_SMALL_VALUE_SIZE + 16,
                                  GV_CUDA_LARGE_VALUE_SIZE + 16};
  uint64_t variant = 0;
  size_t size = kernel->description.parameter_size;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    gv_cuda_passing_t passing = choose_passing(
        &dispatch->arguments[i], dispatch->info->parameters[i], kernel->slots[i].capacity);
    if (passing == GV_CUDA_PASS_NATURALLY) continue;
    size += growth[passing];
    if (i >= GV_CUDA_PASSING_COUNT || size > GV_CUDA_MAX_PARAMETER_SIZE) {
      return GV_CUDA_VARIANT_ADDRESSES;
    }
    variant |= (uint64_t)passing << 2 * i;
  }
  return variant;
}

// Whether dropping the threads outside the grid would leave gaps in an edge threadgroup's warps.
static bool edges_split_warps(const galvan_backend_dispatch_t* dispatch) {
  galvan_size_t size = dispatch->group_size, threads = dispatch->threads;
  return dispatch->grid_kind == GALVAN_GRID_THREADS &&
         ((size.y * size.z > 1 && threads.x % size.x) || (size.z > 1 && threads.y % size.y));
}

static bool needs_flat_grid(const gv_cuda_kernel_t* kernel,
                            const galvan_backend_dispatch_t* dispatch) {
  galvan_size_t groups = dispatch->groups;
  if (dispatch->grid_kind == GALVAN_GRID_INDIRECT || groups.x > INT32_MAX ||
      groups.y > GV_CUDA_MAX_GRID_HEIGHT || groups.z > GV_CUDA_MAX_GRID_HEIGHT) {
    return true;
  }
  if (kernel->description.traits & GV_CUDA_IS_LINEAR) return false;
  return dispatch->group_size.z > MAX_BLOCK_DEPTH ||
         ((kernel->description.traits & GV_CUDA_SEES_LANES) && edges_split_warps(dispatch));
}

// The host cannot see a buffer's bytes, or which buffer a slot will hold.
static bool holds(const gv_cuda_assumption_t* assumption,
                  const galvan_backend_argument_t* argument) {
  if (assumption->offset != GV_CUDA_ITS_ADDRESS) {
    return argument->kind == GALVAN_ARGUMENT_BYTES && assumption->offset < argument->size &&
           ((const uint8_t*)argument->bytes)[assumption->offset] % assumption->alignment == 0;
  }
  return argument->kind != GALVAN_ARGUMENT_BUFFER ||
         (!argument->span.slot &&
          gv_cuda_span_address(argument->span) % assumption->alignment == 0);
}

static bool keeps_assumptions(const gv_cuda_kernel_t* kernel,
                              const galvan_backend_dispatch_t* dispatch) {
  for (uint32_t i = 0; i < kernel->description.assumption_count; i++) {
    const gv_cuda_assumption_t* assumption = &kernel->assumptions[i];
    if (!holds(assumption, &dispatch->arguments[assumption->argument])) return false;
  }
  return true;
}

// Whether a few registers too many keep a second block off each multiprocessor, which then idles
// whenever the first waits.
static bool narrowly_misses_pairing(const gv_cuda_kernel_t* kernel, uint32_t threads) {
  uint32_t allowed = REGISTER_COUNT / (2 * threads) / 8 * 8;
  return 2 * threads <= kernel->gpu->resident_threads && kernel->registers > allowed &&
         kernel->registers <= allowed + SPARE_REGISTERS;
}

uint64_t gv_cuda_kernel_variant(const galvan_backend_dispatch_t* dispatch) {
  const gv_cuda_kernel_t* kernel = dispatch->kernel;
  uint64_t variant = argument_variant(kernel, dispatch);
  if (needs_flat_grid(kernel, dispatch)) variant |= GV_CUDA_VARIANT_FLAT;
  uint32_t threads = dispatch->group_size.x * dispatch->group_size.y * dispatch->group_size.z;
  if ((kernel->description.traits & GV_CUDA_JOINS_LANES) &&
      (threads % GV_CUDA_LANES || dispatch->grid_kind == GALVAN_GRID_THREADS)) {
    variant |= GV_CUDA_VARIANT_RAGGED;
  }
  if (!(variant & GV_CUDA_VARIANT_FLAT) && !keeps_assumptions(kernel, dispatch)) {
    variant |= GV_CUDA_VARIANT_CAREFUL;
  }
  uint32_t steps = (threads + GV_CUDA_BOUND_STEP - 1) / GV_CUDA_BOUND_STEP;
  if (threads > UNBOUNDED_THREADS && narrowly_misses_pairing(kernel, steps * GV_CUDA_BOUND_STEP)) {
    variant |= GV_CUDA_VARIANT_PAIRED;
    // Knowing the size is what frees most of those registers.
    if (dispatch->grid_kind != GALVAN_GRID_THREADS &&
        dispatch->group_size.x == steps * GV_CUDA_BOUND_STEP) {
      variant |= GV_CUDA_VARIANT_EXACT;
    }
  }
  // Another variant can need more registers than this one does, so it is always bounded.
  if (threads > (variant ? UNBOUNDED_THREADS : kernel->max_threads))
    variant |= GV_CUDA_VARIANT_BOUND(steps);
  return variant;
}
