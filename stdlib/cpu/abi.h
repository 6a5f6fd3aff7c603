// What the cpu driver and a compiled kernel agree on. This is both C and C++: the driver includes
// it, and writes it out as it is at the top of each translation.
//
// Each host thread that runs kernels has a region of address space, aligned to its size, and kernel
// code only ever runs on stacks inside it. So the stack pointer alone leads to the worker and to
// the current thread, with no thread-local storage.
#ifndef GALVAN_CPU_ABI_H
#define GALVAN_CPU_ABI_H

// Offsets and sizes in a region, which starts with a galvan_cpu_worker. Gaps are never mapped.
enum {
  GALVAN_CPU_REGION_SIZE = 256 << 20,
  GALVAN_CPU_SCHEDULER = 64 << 10,  // The kernel's own bookkeeping.
  GALVAN_CPU_HISTORY = 256 << 10,   // Where each lane is in the control flow; zero between runs.
  GALVAN_CPU_HISTORY_END = 2 << 20,
  GALVAN_CPU_THREADGROUP = 3 << 20,
  GALVAN_CPU_THREADGROUP_END = 5 << 20,
  GALVAN_CPU_MAIN_STACK = 6 << 20,
  GALVAN_CPU_FIBER_STACKS = 12 << 20,  // The main stack grows down from here.
  // An odd number of pages less an odd number of cache lines, which spreads the stacks' tops over
  // the sets of the TLB and of the caches.
  GALVAN_CPU_FIBER_STRIDE = 61 * 4096 - 5 * 64,
  GALVAN_CPU_MAX_THREADS = 1024,
  GALVAN_CPU_MAX_ARGUMENTS = 1024,
  GALVAN_CPU_MAX_VARIABLES = 4096,
  // A `constant T&` argument of up to this size may be copied, which lets loops keep it in
  // registers.
  GALVAN_CPU_MAX_COPIED_SIZE = 1024,
};

// Why the entry point is called, and then why it returned.
enum {
  GALVAN_CPU_START,
  GALVAN_CPU_DONE,
  GALVAN_CPU_REPORT,  // Read `record`, then call the entry point again.
  GALVAN_CPU_TRAP,
};

// Suspended code. It expects no other register to survive.
struct galvan_cpu_context {
  void* stack;
  void* code;
  void* frame;
};

struct galvan_cpu_worker {
  // While `is_running` is set, a signal handler can end the kernel by resuming `host`.
  struct galvan_cpu_context host;
  struct galvan_cpu_context kernel;
  volatile unsigned is_running;
  unsigned reason;
  const unsigned char* record;
  unsigned record_size;

  // No position in the grid reaches 2^31, and no argument that may be copied is longer than its
  // type.
  unsigned is_plain;
  unsigned long first_group;  // The threadgroups to run, numbered with x varying fastest.
  unsigned long end_group;
  unsigned threads[3];
  unsigned groups[3];
  unsigned group_size[3];
  void* arguments[GALVAN_CPU_MAX_ARGUMENTS];  // By the parameter's position.
  void* variables[GALVAN_CPU_MAX_VARIABLES];  // Threadgroup variables, by ordinal.
};

#endif  // GALVAN_CPU_ABI_H
