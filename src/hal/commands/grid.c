#include "hal/commands/grid.h"

#include "base/memory.h"

enum { DEFAULT_GROUP_THREADS = 256, TILE_WIDTH = 32, FALLBACK_THREAD_LIMIT = 1024 };

static bool is_unset(galvan_size_t size) { return !size.x && !size.y && !size.z; }

static uint32_t device_limit(const galvan_limits_t* limits) {
  return limits->max_threads_per_threadgroup ? limits->max_threads_per_threadgroup
                                             : FALLBACK_THREAD_LIMIT;
}

// One dimension of a default threadgroup with room for `room` threads.
static uint32_t choose_extent(uint32_t threads, uint32_t room, bool must_divide) {
  uint32_t extent = GV_MAX(GV_MIN(threads, room), 1);
  if (!must_divide) {
    // Whole threadgroups run faster than ones with edges, which is worth halving a large one.
    bool half_divides = extent == DEFAULT_GROUP_THREADS && threads % extent == extent / 2;
    return half_divides ? extent / 2 : extent;
  }
  while (threads % extent) extent--;
  return extent;
}

// Such a kernel mostly reads round its own texel, so a tile shares more of that than a row does.
static bool has_texture(const galvan_kernel_info_t* info) {
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    if (info->parameters[i]->space == GALVAN_SPACE_TEXTURE) return true;
  }
  return false;
}

static galvan_size_t choose_group(const galvan_limits_t* limits, const galvan_kernel_info_t* info,
                                  galvan_size_t threads) {
  uint32_t room = GV_MIN(DEFAULT_GROUP_THREADS, device_limit(limits));
  if (info->max_threads_per_threadgroup) room = GV_MIN(room, info->max_threads_per_threadgroup);
  bool must_divide = !(limits->features & GALVAN_FEATURE_NONUNIFORM_THREADGROUPS);
  galvan_size_t group;
  bool is_tile = threads.y >= room / TILE_WIDTH && has_texture(info);
  group.x = choose_extent(threads.x, is_tile ? GV_MIN(room, TILE_WIDTH) : room, must_divide);
  group.y = choose_extent(threads.y, room / group.x, must_divide);
  group.z = choose_extent(threads.z, room / group.x / group.y, must_divide);
  return group;
}

static galvan_status_t check_group(const galvan_limits_t* limits, const galvan_kernel_info_t* info,
                                   galvan_size_t group) {
  if (gv_size_is_empty(group)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "kernel '%s': a threadgroup of %u x %u x %u threads is empty; "
                                "unused dimensions are 1",
                                info->name, group.x, group.y, group.z);
  }
  galvan_size_t required = info->required_group_size;
  if (!is_unset(required) &&
      (group.x != required.x || group.y != required.y || group.z != required.z)) {
    return galvan_status_create(
        GALVAN_INVALID_ARGUMENT,
        "kernel '%s' requires a threadgroup of %u x %u x %u, not %u x %u x %u", info->name,
        required.x, required.y, required.z, group.x, group.y, group.z);
  }
  double threads = (double)group.x * group.y * group.z;
  if (threads > device_limit(limits)) {
    return galvan_status_create(
        GALVAN_OUT_OF_RANGE, "kernel '%s': a threadgroup of %.0f threads exceeds the limit of %u",
        info->name, threads, device_limit(limits));
  }
  if (info->max_threads_per_threadgroup && threads > info->max_threads_per_threadgroup) {
    return galvan_status_create(
        GALVAN_OUT_OF_RANGE,
        "kernel '%s': a threadgroup of %.0f threads exceeds this kernel's limit of %u", info->name,
        threads, info->max_threads_per_threadgroup);
  }
  return NULL;
}

static uint32_t divide_up(uint32_t value, uint32_t divisor) {
  return value / divisor + (value % divisor != 0);
}

static galvan_status_t set_threads(const galvan_limits_t* limits, galvan_size_t threads,
                                   galvan_backend_dispatch_t* dispatch) {
  galvan_size_t group = dispatch->group_size;
  dispatch->threads = threads;
  dispatch->groups = (galvan_size_t){divide_up(threads.x, group.x), divide_up(threads.y, group.y),
                                     divide_up(threads.z, group.z)};
  bool is_whole = !(threads.x % group.x || threads.y % group.y || threads.z % group.z);
  dispatch->grid_kind = is_whole ? GALVAN_GRID_GROUPS : GALVAN_GRID_THREADS;
  if (is_whole || gv_size_is_empty(threads)) return NULL;
  if (limits->features & GALVAN_FEATURE_NONUNIFORM_THREADGROUPS) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED,
                              "kernel '%s': %u x %u x %u threads do not fill threadgroups of %u x "
                              "%u x %u, and this device lacks non-uniform threadgroups; dispatch "
                              "whole threadgroups and check bounds in the kernel",
                              dispatch->info->name, threads.x, threads.y, threads.z, group.x,
                              group.y, group.z);
}

static galvan_status_t set_groups(galvan_size_t groups, galvan_backend_dispatch_t* dispatch) {
  galvan_size_t group = dispatch->group_size;
  galvan_size_t* threads = &dispatch->threads;
  dispatch->grid_kind = GALVAN_GRID_GROUPS;
  dispatch->groups = groups;
  if (!__builtin_mul_overflow(groups.x, group.x, &threads->x) &&
      !__builtin_mul_overflow(groups.y, group.y, &threads->y) &&
      !__builtin_mul_overflow(groups.z, group.z, &threads->z)) {
    return NULL;
  }
  return galvan_status_create(GALVAN_OUT_OF_RANGE,
                              "kernel '%s': %u x %u x %u threadgroups of %u x %u x %u exceed the "
                              "limit of %u threads in one dimension",
                              dispatch->info->name, groups.x, groups.y, groups.z, group.x, group.y,
                              group.z, UINT32_MAX);
}

static galvan_status_t check_total(const galvan_backend_dispatch_t* dispatch) {
  galvan_size_t threads = dispatch->threads;
  if ((double)threads.x * threads.y * threads.z < 0x1p62) return NULL;
  return galvan_status_create(GALVAN_OUT_OF_RANGE,
                              "kernel '%s': %u x %u x %u threads exceed the limit of 2^62",
                              dispatch->info->name, threads.x, threads.y, threads.z);
}

galvan_status_t gv_grid_resolve(const galvan_limits_t* limits, const galvan_grid_t* grid,
                                galvan_size_t group_size, galvan_backend_dispatch_t* dispatch) {
  const galvan_kernel_info_t* info = dispatch->info;
  if (grid->kind < GALVAN_GRID_THREADS || grid->kind > GALVAN_GRID_INDIRECT) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "kernel '%s': the dispatch has no grid; make one with "
                                "galvan_threads, galvan_groups or galvan_indirect",
                                info->name);
  }
  if (is_unset(group_size)) group_size = info->required_group_size;
  if (is_unset(group_size) && grid->kind != GALVAN_GRID_THREADS) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "kernel '%s': a grid of threadgroups needs a threadgroup size",
                                info->name);
  }
  if (is_unset(group_size)) group_size = choose_group(limits, info, grid->size);
  GALVAN_TRY(check_group(limits, info, group_size));
  dispatch->group_size = group_size;
  dispatch->grid_kind = grid->kind;
  if (grid->kind == GALVAN_GRID_THREADS) GALVAN_TRY(set_threads(limits, grid->size, dispatch));
  if (grid->kind == GALVAN_GRID_GROUPS) GALVAN_TRY(set_groups(grid->size, dispatch));
  return check_total(dispatch);
}
