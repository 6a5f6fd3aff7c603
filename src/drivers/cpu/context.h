// Switching between stacks.
#ifndef GALVAN_DRIVERS_CPU_CONTEXT_H
#define GALVAN_DRIVERS_CPU_CONTEXT_H

#include "drivers/cpu/abi.h"

// For code that runs on a kernel's stack. A fault can abandon it at any point, and it reads what
// the kernel asks for, so Clang's and GCC's sanitizers must leave it alone.
#ifdef __clang__
#define GV_CPU_KERNEL_SIDE \
  __attribute__((disable_sanitizer_instrumentation, no_sanitize("address")))
#else
#define GV_CPU_KERNEL_SIDE __attribute__((no_sanitize("address", "thread", "undefined")))
#endif

// Suspends into `from` and resumes `to`.
void gv_cpu_switch(gv_cpu_context_t* from, gv_cpu_context_t* to, void* argument);

// Resumes `to`, and abandons the caller.
GV_CPU_KERNEL_SIDE __attribute__((always_inline, noreturn)) static inline void gv_cpu_jump(
    const gv_cpu_context_t* to, void* argument) {
#ifdef __x86_64__
  __asm__ volatile("movq (%0), %%rsp; movq 16(%0), %%rbp; jmpq *8(%0)"
                   :
                   : "S"(to), "D"(argument)
                   : "memory");
#else
  register void* passed __asm__("x0") = argument;
  register const gv_cpu_context_t* resumed __asm__("x2") = to;
  __asm__ volatile("ldp x3, x16, [%0]\n ldr x29, [%0, #16]\n mov sp, x3\n br x16"
                   :
                   : "r"(resumed), "r"(passed)
                   : "x3", "x16", "memory");
#endif
  __builtin_unreachable();
}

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
