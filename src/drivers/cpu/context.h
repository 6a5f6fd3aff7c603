// Switching between stacks.
#ifndef GALVAN_DRIVERS_CPU_CONTEXT_H
#define GALVAN_DRIVERS_CPU_CONTEXT_H

// For code that runs on a kernel's stack. A fault can abandon it at any point, and it reads what
// the kernel asks for, so Clang's and GCC's sanitizers must leave it alone.
#ifdef __clang__
#define GV_CPU_KERNEL_SIDE \
  __attribute__((disable_sanitizer_instrumentation, no_sanitize("address")))
#else
#define GV_CPU_KERNEL_SIDE __attribute__((no_sanitize("address", "thread", "undefined")))
#endif

// Suspended code. It has saved every other register on its stack.
typedef struct gv_cpu_context_t {
  void* stack;
  void* code;
  void* frame;
} gv_cpu_context_t;

// Suspends into `from` and resumes `to`.
void gv_cpu_switch(gv_cpu_context_t* from, gv_cpu_context_t* to, void* argument);

// A context that calls `function`, with the argument of the switch that resumes it. The function
// must not return.
GV_CPU_KERNEL_SIDE static inline gv_cpu_context_t gv_cpu_aim(char* stack_top,
                                                             void (*function)(void* argument)) {
#ifdef __x86_64__
  stack_top -= sizeof(void*);  // As if a call had left its return address.
#endif
  return (gv_cpu_context_t){stack_top - 64, __extension__(void*) function};
}

#endif  // GALVAN_DRIVERS_CPU_CONTEXT_H
