// Threadgroup memory, barriers and the end of a thread.
#pragma once

namespace __galvan {

template <unsigned long Size, unsigned long Alignment, unsigned Ordinal>
inline void* threadgroup_storage() {
  // Kernels read arrays of scalars through vector pointers, which faults here unless aligned.
  constexpr unsigned long alignment = Alignment > 16 ? Alignment : 16;
  __shared__ __attribute__((aligned(alignment))) unsigned char storage[Size ? Size : 1];
  return storage;
}

// A barrier that also tells whether any thread passed true. Threads that have returned, in a block
// that loops, keep passing false until the others have returned too.
inline bool meet_block(bool is_running) {
  unsigned any_running;
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
      : "=r"(any_running)
      : "r"(unsigned(is_running))
      : "memory");
  return any_running != 0;
}

inline void barrier() {
  if (launch_loops(kernel_uses())) {
    meet_block(true);
  } else {
    asm volatile("barrier.sync 0;" ::: "memory");
  }
}

[[noreturn]] inline void exit_thread() {
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

inline void end_thread() {
  if (!launch_loops(kernel_uses())) exit_thread();
}

}  // namespace __galvan
