#include "drivers/cpu/scheduler.h"

#include "base/memory.h"
#include "drivers/cpu/gather.h"
#include "sanitizer/checker.h"

// Threadgroups ------------------------------------------------------------------------------------

// A single row is the start of any longer one, so those at a grid's edge cost nothing.
GV_CPU_KERNEL_SIDE static void place_threads(gv_cpu_shared_t* shared) {
  const uint32_t* size = shared->size;
  bool is_placed = size[1] == 1 && size[2] == 1 && size[0] <= shared->row_length;
  shared->thread_count = size[0] * size[1] * size[2];
  shared->runs_are_rows = size[0] % GV_CPU_RUN_LANES == 0 || shared->thread_count == size[0];
  if (is_placed) return;
  shared->row_length = size[0];
  uint32_t index = 0;
  for (uint32_t z = 0; z < size[2]; z++) {
    for (uint32_t y = 0; y < size[1]; y++) {
      for (uint32_t x = 0; x < size[0]; x++, index++) {
        shared->positions[0][index] = x;
        shared->positions[1][index] = y;
        shared->positions[2][index] = z;
      }
    }
  }
}

GV_CPU_KERNEL_SIDE static void enter_group(gv_cpu_shared_t* shared) {
  bool has_new_size = false;
  for (int axis = 0; axis < 3; axis++) {
    shared->origin[axis] = shared->group[axis] * shared->full_size[axis];
    uint32_t size = GV_MIN(shared->full_size[axis], shared->threads[axis] - shared->origin[axis]);
    has_new_size |= size != shared->size[axis];
    shared->size[axis] = size;
  }
  if (has_new_size) place_threads(shared);
}

GV_CPU_KERNEL_SIDE static uint32_t simdgroup_count(const gv_cpu_shared_t* shared) {
  return (shared->thread_count + GV_CPU_LANES - 1) / GV_CPU_LANES;
}

GV_CPU_KERNEL_SIDE static void call_host(gv_cpu_scheduler_t* scheduler, gv_cpu_reason_t reason) {
  scheduler->reason = reason;
  gv_cpu_switch(&scheduler->fibers[scheduler->current], &scheduler->host, scheduler);
  scheduler->is_running = true;
}

// After the last, this does not return.
GV_CPU_KERNEL_SIDE static void next_group(gv_cpu_scheduler_t* scheduler) {
  gv_cpu_shared_t* shared = &scheduler->shared;
  if (--scheduler->groups_left == 0) call_host(scheduler, GV_CPU_DONE);
  for (int axis = 0; axis < 3 && ++shared->group[axis] == shared->groups[axis]; axis++) {
    shared->group[axis] = 0;
  }
  enter_group(shared);
}

GV_CPU_KERNEL_SIDE static void run_loop(void* argument) {
  gv_cpu_scheduler_t* scheduler = argument;
  for (scheduler->is_running = true;; next_group(scheduler)) {
    scheduler->entry(&scheduler->shared, 0, simdgroup_count(&scheduler->shared));
  }
}

// Fibers ------------------------------------------------------------------------------------------

GV_CPU_KERNEL_SIDE static uint32_t all_simdgroups(const gv_cpu_shared_t* shared) {
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no threadgroup is empty.
  return UINT32_MAX >> (GV_CPU_MAX_SIMDGROUPS - simdgroup_count(shared));
}

GV_CPU_KERNEL_SIDE static gv_cpu_turn_t pass_turn(gv_cpu_scheduler_t* scheduler) {
  uint32_t current = scheduler->current;
  uint32_t later = scheduler->runnable & (UINT32_MAX - 1) << current;
  if (!scheduler->runnable) {
    if (!scheduler->at_barrier) next_group(scheduler);
    scheduler->ahead = scheduler->at_barrier;
    scheduler->runnable = scheduler->ahead ? scheduler->ahead : all_simdgroups(&scheduler->shared);
    scheduler->at_barrier = 0;
  }
  uint32_t next = scheduler->current = __builtin_ctz(later ? later : scheduler->runnable);
  scheduler->shared.is_ahead = scheduler->ahead >> next & 1;
  return (gv_cpu_turn_t){&scheduler->fibers[current], &scheduler->fibers[next]};
}

// Runs one SIMD-group, and leaves its fiber ready for that of the next threadgroup.
GV_CPU_KERNEL_SIDE static void run_fiber(void* argument) {
  gv_cpu_scheduler_t* scheduler = argument;
  scheduler->is_running = true;
  uint32_t index = scheduler->current;
  scheduler->entry(&scheduler->shared, index, index + 1);
  scheduler->runnable &= ~(1u << index);
  gv_cpu_turn_t turn = pass_turn(scheduler);
  *turn.from = gv_cpu_aim(scheduler->stack_tops[index], run_fiber);
  gv_cpu_jump(turn.to, scheduler);
}

// What kernels call -------------------------------------------------------------------------------

GV_CPU_KERNEL_SIDE static gv_cpu_turn_t barrier(gv_cpu_shared_t* shared) {
  gv_cpu_scheduler_t* scheduler = (gv_cpu_scheduler_t*)shared;
  scheduler->runnable &= ~(1u << scheduler->current);
  scheduler->at_barrier |= 1u << scheduler->current;
  return pass_turn(scheduler);
}

GV_CPU_KERNEL_SIDE static gv_cpu_turn_t yield(gv_cpu_shared_t* shared) {
  gv_cpu_scheduler_t* scheduler = (gv_cpu_scheduler_t*)shared;
  scheduler->ahead &= ~(1u << scheduler->current);
  return pass_turn(scheduler);
}

GV_CPU_KERNEL_SIDE static void report(gv_cpu_shared_t* shared, const void* record, uint32_t size) {
  gv_cpu_scheduler_t* scheduler = (gv_cpu_scheduler_t*)shared;
  scheduler->record = record;
  scheduler->record_size = size;
  call_host(scheduler, GV_CPU_REPORT);
}

GV_CPU_KERNEL_SIDE static void trap(gv_cpu_shared_t* shared) {
  call_host((gv_cpu_scheduler_t*)shared, GV_CPU_TRAP);
}

GV_CPU_KERNEL_SIDE static void check(gv_cpu_shared_t* shared, uint32_t site, uint32_t simdgroup,
                                     uint32_t lanes, const uint64_t a[GV_CPU_LANES],
                                     uint64_t b[GV_CPU_LANES]) {
  gv_cpu_scheduler_t* scheduler = (gv_cpu_scheduler_t*)shared;
  if (scheduler->checker && gv_checker_hear(scheduler->checker, site, simdgroup, lanes, a, b)) {
    call_host(scheduler, GV_CPU_STOPPED);
  }
}

// What the host calls -----------------------------------------------------------------------------

void gv_cpu_scheduler_init(gv_cpu_scheduler_t* scheduler) {
  gv_cpu_shared_t* shared = &scheduler->shared;
  shared->barrier = barrier;
  shared->yield = yield;
  shared->report = report;
  shared->trap = trap;
  shared->check = check;
  shared->gather = gv_cpu_gather;
  shared->scatter = gv_cpu_scatter;
}

void gv_cpu_scheduler_start(gv_cpu_scheduler_t* scheduler, bool has_fibers, uint64_t first_group,
                            uint64_t end_group) {
  gv_cpu_shared_t* shared = &scheduler->shared;
  scheduler->groups_left = end_group - first_group;
  for (int axis = 0; axis < 3; axis++) {
    shared->group[axis] = first_group % shared->groups[axis];
    first_group /= shared->groups[axis];
  }
  enter_group(shared);
  scheduler->current = scheduler->at_barrier = scheduler->ahead = shared->is_ahead = 0;
  scheduler->runnable = all_simdgroups(shared);
  scheduler->fibers[0] = gv_cpu_aim(scheduler->stack_tops[GV_CPU_MAX_SIMDGROUPS], run_loop);
  uint32_t threads = shared->full_size[0] * shared->full_size[1] * shared->full_size[2];
  for (uint32_t i = 0; has_fibers && i * GV_CPU_LANES < threads; i++) {
    scheduler->fibers[i] = gv_cpu_aim(scheduler->stack_tops[i], run_fiber);
  }
}

void gv_cpu_scheduler_resume(gv_cpu_scheduler_t* scheduler) {
  gv_cpu_switch(&scheduler->host, &scheduler->fibers[scheduler->current], scheduler);
  scheduler->is_running = false;
}
