// Running a kernel over the worker's threadgroups: as plain loops if no thread ever waits for
// another, and otherwise as fibers.
#pragma once

namespace __galvan {
namespace cpu {

// The compiler must assume that any store can change an argument in memory, and then it will not
// vectorise `if (i < n)`. It can see that nothing changes a local copy.
template <class Parameter, bool Plain>
constexpr bool is_copied() {
  if constexpr (Plain && Parameter::is_reference && !Parameter::is_absent &&
                Parameter::space == 1) {
    return sizeof(typename Parameter::pointee) <= ::GALVAN_CPU_MAX_COPIED_SIZE;
  } else {
    return false;
  }
}

template <class Parameter, bool Copied>
struct held_argument {
  void* address;
  void hold_from(void* const* arguments) { address = arguments[Parameter::position]; }
  void* held_address() { return address; }
};

template <class Parameter>
struct held_argument<Parameter, true> {
  using held_type = typename Parameter::pointee;
  alignas(held_type) unsigned char contents[sizeof(held_type)];
  void hold_from(void* const* arguments) {
    __builtin_memcpy(contents, arguments[Parameter::position], sizeof contents);
  }
  void* held_address() { return contents; }
};

template <class Parameters, bool Plain>
struct held_arguments;

template <class... Parameters, bool Plain>
struct held_arguments<list<Parameters...>, Plain>
    : held_argument<Parameters, is_copied<Parameters, Plain>()>... {
  explicit held_arguments(void* const* arguments) {
    (held_argument<Parameters, is_copied<Parameters, Plain>()>::hold_from(arguments), ...);
  }
  template <class Parameter>
  void* address_for() {
    return held_argument<Parameter, is_copied<Parameter, Plain>()>::held_address();
  }
};

template <class Held>
struct loop_thread : thread_inputs {
  Held* held;
  template <class Parameter>
  void* argument() const {
    return held->template address_for<Parameter>();
  }
};

struct fiber_thread : thread_inputs {
  template <class Parameter>
  void* argument() const {
    return this_worker().arguments[Parameter::position];
  }
};

// One row of a threadgroup. The counter is the position itself, and for a plain dispatch the masks
// show that it cannot wrap even as an int. So the compiler sees consecutive addresses, and g++ can
// split the loop at a bounds check.
template <class Kernel, bool Plain, class Thread>
inline void run_row(Thread& thread, unsigned from, unsigned to) {
  if constexpr (Plain) {
    from &= 0x7fffffff;
    to &= 0x7fffffff;
  }
  unsigned row_index =
      (thread.in_group.z * thread.group_size.y + thread.in_group.y) * thread.group_size.x;
  for (unsigned x = from; x < to; x++) {
    thread.in_grid.x = x;
    thread.in_group.x = x - from;
    thread.flat_index = row_index + (x - from);
    Kernel::run(thread);
  }
}

template <class Kernel, bool Plain>
__attribute__((noinline, flatten)) void run_loops() {
  held_arguments<typename Kernel::parameters, Plain> held(this_worker().arguments);
  group_cursor cursor;
  cursor.start_at(this_worker());
  loop_thread<decltype(held)> thread;
  thread.held = &held;
  thread.cursor = &cursor;
  if constexpr (Kernel::uses & uses_current_bit) this_scheduler().loop_inputs = &thread;
  do {
    size3 from = cursor.origin();
    size3 shape = thread.group_size = cursor.actual_size();
    for (unsigned z = 0; z < shape.z; z++) {
      for (unsigned y = 0; y < shape.y; y++) {
        thread.in_group = {0, y, z};
        thread.in_grid = {0, from.y + y, from.z + z};
        run_row<Kernel, Plain>(thread, from.x, from.x + shape.x);
      }
    }
  } while (cursor.move_on());
}

// The life of one fiber: the same thread of each threadgroup in turn.
template <class Kernel>
[[noreturn]] __attribute__((flatten)) void run_fiber() {
  for (;;) {
    fiber_scheduler& scheduler = this_scheduler();
    size3 from = scheduler.group_origin;
    size3 place = scheduler.places[fiber_index()];
    fiber_thread thread;
    thread.cursor = &scheduler.cursor;
    thread.group_size = scheduler.group_size;
    thread.in_grid = {from.x + place.x, from.y + place.y, from.z + place.z};
    thread.in_group = place;
    thread.flat_index = fiber_index();
    if constexpr (Kernel::uses & uses_current_bit) this_fiber().inputs = &thread;
    if constexpr (Kernel::uses & uses_lanes_bits) *history_of(fiber_index()) = 1;
    Kernel::run(thread);
    retire_fiber();
  }
}

// Only the general variant is given dispatches that are not plain.
template <class Kernel, bool General>
[[noreturn]] void run_groups() {
  this_worker().is_running = 1;
  if constexpr (Kernel::uses & (uses_barrier_bit | uses_lanes_bits)) {
    launch_fibers(run_fiber<Kernel>);
  } else if (!General || this_worker().is_plain) {
    run_loops<Kernel, true>();
  } else if constexpr (General) {
    run_loops<Kernel, false>();
  }
  return_to_host(::GALVAN_CPU_DONE);
}

// The only code that runs on the host's own stack.
template <class Kernel, bool General>
void enter_kernel(::galvan_cpu_worker* worker) {
  if (worker->reason == ::GALVAN_CPU_START) {
    char* top = (char*)worker + ::GALVAN_CPU_FIBER_STACKS - 64;
    worker->kernel = ::galvan_cpu_context_at(top, run_groups<Kernel, General>);
  }
  ::galvan_cpu_switch(&worker->host, &worker->kernel);
  worker->is_running = 0;
}

}  // namespace cpu
}  // namespace __galvan
