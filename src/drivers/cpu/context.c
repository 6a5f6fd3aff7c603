#include "drivers/cpu/context.h"

// Its callers cannot see into it, so it need list only the registers that a call preserves.
GV_CPU_KERNEL_SIDE void gv_cpu_switch(gv_cpu_context_t* from, gv_cpu_context_t* to,
                                      void* argument) {
  // clang-format off
#if defined(__x86_64__)
  __asm__ volatile(
      "leaq 1f(%%rip), %%rax\n\t"
      "movq %%rsp, (%0)\n\t"
      "movq %%rax, 8(%0)\n\t"
      "movq %%rbp, 16(%0)\n\t"
      "movq (%1), %%rsp\n\t"
      "movq 16(%1), %%rbp\n\t"
      "jmpq *8(%1)\n"
      "1:"
      : "+d"(from), "+S"(to), "+D"(argument)
      :
      : "rax", "rbx", "r12", "r13", "r14", "r15", "cc", "memory");
#elif defined(__aarch64__)
  register void* passed __asm__("x0") = argument;
  register gv_cpu_context_t* saved __asm__("x1") = from;
  register gv_cpu_context_t* resumed __asm__("x2") = to;
  __asm__ volatile(
      "mov x3, sp\n\t"
      "adr x4, 1f\n\t"
      "stp x3, x4, [%0]\n\t"
      "str x29, [%0, #16]\n\t"
      "ldp x3, x16, [%1]\n\t"
      "ldr x29, [%1, #16]\n\t"
      "mov sp, x3\n\t"
      "br x16\n"
      "1:"
      : "+r"(saved), "+r"(resumed), "+r"(passed)
      :
      : "x3", "x4", "x16", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
        "x30", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "cc", "memory");
#else
#error "the cpu driver needs x86-64 or arm64"
#endif
  // clang-format on
}
