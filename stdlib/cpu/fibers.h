// Threads as fibers, for kernels with barriers or SIMD functions.
//
// One SIMD-group runs at a time. The lanes that are due form a chain, and each runs until it waits
// or ends and then switches straight to the next. The last one calls the scheduler, which picks the
// waiting lanes that are earliest in the control flow, carries out their SIMD function once for all
// of them, and chains them. When every live lane is at a barrier, the next SIMD-group has its turn.
//
// There is one exception. Shipped kernels read shared values after a barrier, reduce them, and
// overwrite them with no second barrier, which works because a GPU's SIMD-groups keep pace. So
// after a barrier, each SIMD-group stops at its first SIMD function until all have got that far.
//
// A lane's place in the control flow is a list of counters, one for each marked scope that it is
// in. Lanes with equal lists are together, and the least list is the earliest.
#pragma once

namespace __galvan {
namespace cpu {

struct lane_operands;
using lane_operation = void (*)(const lane_operands& given, unsigned lanes);

struct alignas(64) fiber {
  ::galvan_cpu_context context;
  ::galvan_cpu_context* successor;  // Null in the last of a chain.
  lane_operation operation;         // The SIMD function that it waits in.
  unsigned* innermost;              // The last of its counters.
  const thread_inputs* inputs;
};

// The counters of one depth lie together, so that lanes compare as vectors. The padding keeps
// depths in different cache sets.
constexpr unsigned history_row = ::GALVAN_CPU_MAX_THREADS + 32;

constexpr unsigned exchange_words = 8;

// What the lanes of one SIMD-group give to a SIMD function: values word by word, or matrices.
struct alignas(64) lane_operands {
  unsigned words[exchange_words][32];
  float matrices[3][64];
  unsigned padding[16];  // Spreads the SIMD-groups over the cache's sets.
};

struct fiber_scheduler {
  lane_operands given[32];
  alignas(64) unsigned taken[exchange_words]
                            [32];  // The result, which lanes take before any other function.

  group_cursor cursor;
  size3 group_size;
  size3 group_origin;
  unsigned running_simdgroup;
  // Sets of SIMD-groups: those with live lanes, those that have not run since the last barrier, and
  // those stopped at their first SIMD function.
  unsigned living;
  unsigned due;
  unsigned held_back;
  // Sets of lanes, by SIMD-group.
  unsigned live[32];
  unsigned at_barrier[32];
  unsigned chained[32];
  const thread_inputs* loop_inputs;  // The current thread of a kernel without fibers.

  fiber fibers[::GALVAN_CPU_MAX_THREADS];
  size3 places[::GALVAN_CPU_MAX_THREADS];
};

static_assert(sizeof(fiber_scheduler) <= ::GALVAN_CPU_HISTORY - ::GALVAN_CPU_SCHEDULER);

inline fiber_scheduler& this_scheduler() {
  return *(fiber_scheduler*)region_at(::GALVAN_CPU_SCHEDULER);
}

inline unsigned fiber_index() {
  unsigned offset = ::galvan_cpu_stack_address() & (::GALVAN_CPU_REGION_SIZE - 1);
  return (offset - ::GALVAN_CPU_FIBER_STACKS) / ::GALVAN_CPU_FIBER_STRIDE;
}

inline fiber& this_fiber() { return this_scheduler().fibers[fiber_index()]; }

inline unsigned* history_of(unsigned index) {
  return (unsigned*)region_at(::GALVAN_CPU_HISTORY) + index;
}

inline bool all_together(const unsigned* counters) {
  unsigned difference = 0;
  for (;; counters += history_row) {
    for (unsigned lane = 0; lane < 32; lane++) difference |= counters[lane] ^ counters[0];
    if (counters[0] == 0) return difference == 0;
  }
}

inline unsigned earliest_lanes(const unsigned* counters, unsigned lanes) {
  if (lanes == ~0u && all_together(counters)) return lanes;
  for (unsigned least = 1; least != 0 && (lanes & (lanes - 1)); counters += history_row) {
    least = ~0u;
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
      unsigned lane = __builtin_ctz(rest);
      if (counters[lane] > least) {
        lanes &= ~(1u << lane);
      } else if (counters[lane] < least) {
        least = counters[lane];
        lanes &= ~0u << lane;
      }
    }
  }
  return lanes;
}

// Makes `lanes` of the running SIMD-group due, and returns the first.
inline ::galvan_cpu_context* chain_lanes(fiber_scheduler& scheduler, unsigned lanes) {
  fiber* members = scheduler.fibers + 32 * scheduler.running_simdgroup;
  if (scheduler.chained[scheduler.running_simdgroup] != lanes) {
    scheduler.chained[scheduler.running_simdgroup] = lanes;
    for (unsigned rest = lanes; rest;) {
      fiber& member = members[__builtin_ctz(rest)];
      rest &= rest - 1;
      member.successor = rest ? &members[__builtin_ctz(rest)].context : nullptr;
    }
  }
  return &members[__builtin_ctz(lanes)].context;
}

inline ::galvan_cpu_context* resume_simdgroup(fiber_scheduler& scheduler) {
  unsigned turn = scheduler.running_simdgroup = __builtin_ctz(scheduler.due);
  scheduler.due &= scheduler.due - 1;
  scheduler.at_barrier[turn] = 0;
  return chain_lanes(scheduler, scheduler.live[turn]);
}

inline unsigned waiting_lanes(const fiber_scheduler& scheduler, unsigned turn) {
  return scheduler.live[turn] & ~scheduler.at_barrier[turn];
}

inline ::galvan_cpu_context* release_lanes(fiber_scheduler& scheduler, unsigned turn) {
  unsigned lanes = earliest_lanes(history_of(32 * turn), waiting_lanes(scheduler, turn));
  __GALVAN_NOTE(LANES, turn, lanes);
  scheduler.running_simdgroup = turn;
  scheduler.fibers[32 * turn + __builtin_ctz(lanes)].operation(scheduler.given[turn], lanes);
  return chain_lanes(scheduler, lanes);
}

__attribute__((noinline)) inline ::galvan_cpu_context* begin_group(fiber_scheduler& scheduler) {
  __GALVAN_NOTE(GROUP, 0);
  size3 shape = scheduler.cursor.actual_size();
  size3& before = scheduler.group_size;
  if (shape.x != before.x || shape.y != before.y || shape.z != before.z) {
    before = shape;
    size3* place = scheduler.places;
    for (unsigned z = 0; z < shape.z; z++) {
      for (unsigned y = 0; y < shape.y; y++) {
        for (unsigned x = 0; x < shape.x; x++) *place++ = {x, y, z};
      }
    }
  }
  unsigned population = shape.x * shape.y * shape.z;
  scheduler.group_origin = scheduler.cursor.origin();
  unsigned last = (population - 1) / 32;
  for (unsigned i = 0; i < 32; i++) scheduler.live[i] = ~0u;
  scheduler.live[last] >>= -population & 31;
  scheduler.due = scheduler.living = ~0u >> (31 - last);
  return resume_simdgroup(scheduler);
}

// Called when the last lane of a chain has stopped.
__attribute__((noinline)) inline ::galvan_cpu_context* choose_lanes() {
  fiber_scheduler& scheduler = this_scheduler();
  unsigned turn = scheduler.running_simdgroup;
  if (!scheduler.live[turn]) scheduler.living &= ~(1u << turn);
  if (::galvan_cpu_uses() & uses_lanes_bits) {
    bool waits = waiting_lanes(scheduler, turn);
    if (waits && scheduler.due && (::galvan_cpu_uses() & uses_barrier_bit)) {
      scheduler.held_back |= 1u << turn;
    } else if (waits || (scheduler.held_back && !scheduler.due)) {
      if (!waits) turn = __builtin_ctz(scheduler.held_back);
      scheduler.held_back &= ~(1u << turn);
      return release_lanes(scheduler, turn);
    }
  }
  if (!scheduler.due) {
    __GALVAN_NOTE(ROUND, 0);
    scheduler.due = scheduler.living;
  }
  if (scheduler.due) return resume_simdgroup(scheduler);
  if (!scheduler.cursor.move_on()) return_to_host(::GALVAN_CPU_DONE);
  return begin_group(scheduler);
}

__attribute__((always_inline)) inline void pass_turn() {
  fiber& self = this_fiber();
  ::galvan_cpu_context* successor = self.successor;
  if (__builtin_expect(!successor, 0)) successor = choose_lanes();
  ::galvan_cpu_switch(&self.context, successor);
}

// Returns as the same thread of the next threadgroup.
__attribute__((always_inline)) inline void retire_fiber() {
  this_scheduler().live[fiber_index() / 32] &= ~(1u << fiber_index() % 32);
  pass_turn();
}

// Runs the worker's threadgroups with `body` as each thread.
[[noreturn]] inline void launch_fibers(void (*body)()) {
  fiber_scheduler& scheduler = this_scheduler();
  scheduler.cursor.start_at(this_worker());
  size3 full = scheduler.cursor.full_size;
  for (unsigned i = 0; i < full.x * full.y * full.z; i++) {
    char* top = region_at(::GALVAN_CPU_FIBER_STACKS + (i + 1) * ::GALVAN_CPU_FIBER_STRIDE);
    ::galvan_cpu_aim(&scheduler.fibers[i].context, top, body);
    scheduler.fibers[i].innermost = history_of(i);
  }
  scheduler.group_size = {0, 0, 0};
  for (unsigned i = 0; i < 32; i++) scheduler.chained[i] = 0;
  ::galvan_cpu_switch(&this_worker().kernel, begin_group(scheduler));
  __builtin_unreachable();
}

inline void enter_scope() {
  unsigned* counter = this_fiber().innermost + history_row;
  this_fiber().innermost = counter;
  *counter = 1;
}

inline void leave_scope() {
  unsigned* counter = this_fiber().innermost;
  this_fiber().innermost = counter - history_row;
  *counter = 0;
  ++*(counter - history_row);
}

}  // namespace cpu

__attribute__((always_inline)) inline void barrier() {
  if (::galvan_cpu_uses() & cpu::uses_lanes_bits) {
    cpu::this_scheduler().at_barrier[cpu::fiber_index() / 32] |= 1u << cpu::fiber_index() % 32;
  }
  cpu::pass_turn();
}

inline const cpu::thread_inputs& current_thread() {
  bool has_fibers = ::galvan_cpu_uses() & (cpu::uses_barrier_bit | cpu::uses_lanes_bits);
  return has_fibers ? *cpu::this_fiber().inputs : *cpu::this_scheduler().loop_inputs;
}

// No lane waits at a mark: the scheduler reads the counters when lanes wait for another reason.
struct region {
  region() { cpu::enter_scope(); }
  ~region() { cpu::leave_scope(); }
};

struct arm {
  // The shift puts every arm after whatever regions the condition itself went through.
  explicit arm(unsigned number) {
    *cpu::this_fiber().innermost = number << 16;
    cpu::enter_scope();
  }
  ~arm() { cpu::leave_scope(); }
};

inline void end_thread() {}

}  // namespace __galvan
