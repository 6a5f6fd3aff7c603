#include "drivers/cpu/task.h"

#include <string.h>

#include "base/memory.h"
#include "drivers/cpu/blas.h"
#include "sanitizer/textures.h"

enum { BLOCK_SIZE = 256 << 10 };
#define NS_PER_BYTE 0.05f
#define NS_PER_ROW 5.0f

char* gv_cpu_span_address(const galvan_backend_work_t* work, galvan_backend_span_t span) {
  span = galvan_backend_resolve(work, span);
  return span.memory && span.memory->contents ? (char*)span.memory->contents + span.offset : NULL;
}

static galvan_status_t refuse_grid(const gv_cpu_task_t* task, const char* limit) {
  return galvan_status_create(
      GALVAN_OUT_OF_RANGE, "kernel '%s': a grid of %u x %u x %u threadgroups has too many %s",
      task->kernel->info->name, task->groups.x, task->groups.y, task->groups.z, limit);
}

static galvan_status_t read_indirect_grid(gv_cpu_task_t* task) {
  memcpy(&task->groups, gv_cpu_span_address(task->work, task->command->dispatch->counts),
         sizeof task->groups);
  if (!task->groups.x || !task->groups.y || !task->groups.z) return NULL;
  if (__builtin_mul_overflow(task->groups.x, task->group_size.x, &task->threads.x) ||
      __builtin_mul_overflow(task->groups.y, task->group_size.y, &task->threads.y) ||
      __builtin_mul_overflow(task->groups.z, task->group_size.z, &task->threads.z)) {
    return refuse_grid(task, "threads in one dimension for 32-bit positions");
  }
  return NULL;
}

static uint32_t count_groups(uint32_t threads, uint32_t size) { return (threads - 1) / size + 1; }

static uint64_t set_group_size(gv_cpu_task_t* task, galvan_size_t size) {
  task->group_size = size;
  task->groups =
      (galvan_size_t){count_groups(task->threads.x, size.x), count_groups(task->threads.y, size.y),
                      count_groups(task->threads.z, size.z)};
  return (uint64_t)task->groups.x * task->groups.y * task->groups.z;
}

// A kernel that cannot tell how threads are grouped gets full SIMD-groups and long rows. Tiles stay
// narrow enough for the cache, and there stay enough threadgroups to share out.
static void regroup(gv_cpu_task_t* task, float ns_per_thread) {
  enum { TILE_ROW = 64, ENOUGH_GROUPS = 1024, FEWEST_GROUPS = 16, CHEAP_NS = 1000 };
  // A texture is mostly read along its rows, whatever tiles suit a GPU.
  bool is_tiled =
      (task->group_size.y > 1 || task->group_size.z > 1) && !task->command->dispatch->texture_count;
  galvan_size_t size = {1, 1, 1}, threads = task->threads;
  for (uint32_t count = 1; count < GV_CPU_MAX_THREADS; count *= 2) {
    bool is_cheap = (float)count * ns_per_thread < CHEAP_NS;
    if (count >= GV_CPU_LANES &&
        set_group_size(task, size) <= (is_cheap ? FEWEST_GROUPS : ENOUGH_GROUPS)) {
      break;
    }
    if (size.x < threads.x && !(is_tiled && size.x >= TILE_ROW)) {
      size.x *= 2;
    } else if (size.y < threads.y) {
      size.y *= 2;
    } else {
      size.z *= 2;
    }
  }
  task->unit_count = set_group_size(task, size);
}

static galvan_status_t init_dispatch(gv_cpu_task_t* task) {
  const galvan_backend_dispatch_t* dispatch = task->command->dispatch;
  task->kernel = dispatch->kernel;
  task->threads = dispatch->threads;
  task->groups = dispatch->groups;
  task->group_size = dispatch->group_size;
  if (dispatch->grid_kind == GALVAN_GRID_INDIRECT) GALVAN_TRY(read_indirect_grid(task));
  if (__builtin_mul_overflow((uint64_t)task->groups.x * task->groups.y, task->groups.z,
                             &task->unit_count)) {
    return refuse_grid(task, "threadgroups to count");
  }
  float ns_per_thread = atomic_load_explicit(&task->kernel->ns_per_thread, memory_order_relaxed);
  bool is_huge = task->unit_count > UINT64_MAX / GV_CPU_MAX_THREADS;
  if (task->unit_count && !is_huge && !(task->kernel->description->traits & GV_CPU_SEES_GROUPS)) {
    regroup(task, ns_per_thread);
  }
  task->ns_per_unit = ns_per_thread * (float)gv_cpu_task_group_threads(task);
  return NULL;
}

static void init_transfer(gv_cpu_task_t* task) {
  const galvan_backend_command_t* command = task->command;
  task->target = gv_cpu_span_address(task->work, command->target);
  task->block_size = BLOCK_SIZE;
  if (command->kind == GALVAN_COMMAND_COPY) {
    task->source = gv_cpu_span_address(task->work, command->source);
    task->size = galvan_backend_resolve(task->work, command->source).length;
  } else if (command->kind == GALVAN_COMMAND_UPDATE) {
    task->source = command->data;
    task->size = command->data_size;
  } else {
    task->size = galvan_backend_resolve(task->work, command->target).length;
    task->block_size -= BLOCK_SIZE % command->data_size;
  }
  // Two wrapped buffers can share bytes, and then the order of the blocks would matter.
  uintptr_t from = (uintptr_t)task->source;
  uintptr_t to = (uintptr_t)task->target;
  if (from && GV_MAX(from, to) - GV_MIN(from, to) < task->size) task->block_size = task->size;
  task->unit_count = (task->size + task->block_size - 1) / task->block_size;
  task->ns_per_unit = (float)GV_MIN(task->size, task->block_size) * NS_PER_BYTE;
}

// Its units are rows.
static void init_texel_copy(gv_cpu_task_t* task) {
  const galvan_backend_texel_copy_t* copy = task->command->texels;
  task->source = gv_cpu_span_address(task->work, task->command->source);
  task->target = gv_cpu_span_address(task->work, task->command->target);
  task->size = (uint64_t)copy->size.x * copy->texel_size;
  task->unit_count = (uint64_t)copy->size.y * copy->size.z;
  task->ns_per_unit = NS_PER_ROW + (float)task->size * NS_PER_BYTE;
}

galvan_status_t gv_cpu_task_init(gv_cpu_task_t* task, const galvan_backend_work_t* work,
                                 const galvan_backend_command_t* command) {
  *task = (gv_cpu_task_t){.work = work, .command = command};
  if (command->kind == GALVAN_COMMAND_DISPATCH) return init_dispatch(task);
  if (command->kind == GALVAN_COMMAND_MATMUL) {
    task->unit_count = 1;  // The BLAS library has threads of its own.
  } else if (command->kind == GALVAN_COMMAND_COPY_TEXELS) {
    init_texel_copy(task);
  } else if (command->kind != GALVAN_COMMAND_NOTHING) {
    init_transfer(task);
  }
  return NULL;
}

static void fill(char* target, size_t size, const char* pattern, size_t pattern_size) {
  enum { STAYS_CACHED = 16 << 10 };
  if (memcmp(pattern, pattern + 1, pattern_size - 1) == 0) {
    memset(target, pattern[0], size);
    return;
  }
  size_t run = GV_MIN(pattern_size, size);
  memcpy(target, pattern, run);
  for (size_t done = run; done < size;) {
    size_t count = GV_MIN(run, size - done);
    memcpy(target + done, target, count);
    done += count;
    if (run < STAYS_CACHED) run = done;
  }
}

static void copy_row(const gv_cpu_task_t* task, uint64_t row) {
  const galvan_backend_texel_copy_t* copy = task->command->texels;
  uint64_t y = row % copy->size.y, z = row / copy->size.y;
  const char* source = task->source + z * copy->source.plane_pitch + y * copy->source.row_pitch;
  char* target = task->target + z * copy->target.plane_pitch + y * copy->target.row_pitch;
  memcpy(target, source, task->size);
  gv_texel_marks_copy(copy, source, target);
}

void gv_cpu_task_transfer(const gv_cpu_task_t* task, uint64_t first_unit, uint64_t end_unit) {
  if (task->command->kind == GALVAN_COMMAND_MATMUL) {
    gv_cpu_matmul(task->work, task->command->matmul);
    return;
  }
  if (task->command->kind == GALVAN_COMMAND_COPY_TEXELS) {
    for (uint64_t row = first_unit; row < end_unit; row++) copy_row(task, row);
    return;
  }
  uint64_t offset = first_unit * task->block_size;
  uint64_t size = GV_MIN(end_unit * task->block_size, task->size) - offset;
  if (task->command->kind == GALVAN_COMMAND_FILL) {
    fill(task->target + offset, size, task->command->data, task->command->data_size);
  } else {
    memmove(task->target + offset, task->source + offset, size);
  }
}
