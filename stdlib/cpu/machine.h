// What depends on the processor. Like abi.h, this is written out as it is, so its
// conditions are the C++ compiler's own.

#ifdef __F16C__
constexpr bool galvan_cpu_has_f16c = true;
#else
constexpr bool galvan_cpu_has_f16c = false;
#endif

// Some address in the current stack. It is not volatile: any one serves for a whole function.
__attribute__((always_inline)) static inline unsigned long galvan_cpu_stack_address() {
  unsigned long address;
#if defined(__x86_64__)
  __asm__("movq %%rsp, %0" : "=r"(address));
#elif defined(__aarch64__)
  __asm__("mov %0, sp" : "=r"(address));
#else
#error "the cpu driver needs x86-64 or arm64"
#endif
  return address;
}

// Suspends into `from` and resumes `to`. Inlined, it saves only the values that are live, and each
// use has a jump of its own to be predicted. Every register that the compiler may use must be
// listed.
//
// The next fiber is nearly always stopped at the same depth in the next stack. On x86-64 the stack
// pointer is guessed so and only checked, so that a fiber's loads need not wait for the last one's.
// For the same reason rbp is kept in the red zone, which signals spare and the compiler is denied.
__attribute__((always_inline)) static inline void galvan_cpu_switch(galvan_cpu_context* from,
                                                                    galvan_cpu_context* to) {
  // clang-format off
#if defined(__x86_64__)
  register galvan_cpu_context* saved __asm__("rdi") = from;
  register galvan_cpu_context* resumed __asm__("rsi") = to;
  __asm__ volatile(
      "leaq 1f(%%rip), %%rax\n\t"
      "movq %%rsp, (%0)\n\t"
      "movq %%rax, 8(%0)\n\t"
      "movq %%rbp, -8(%%rsp)\n\t"
      "leaq %c2(%%rsp), %%rax\n\t"
      "cmpq (%1), %%rax\n\t"
      "jne 2f\n\t"
      "movq %%rax, %%rsp\n\t"
      "jmpq *8(%1)\n"
      "2:\n\t"
      "movq (%1), %%rsp\n\t"
      "jmpq *8(%1)\n"
      "1:\n\t"
      "movq -8(%%rsp), %%rbp"
      : "+r"(saved), "+r"(resumed)
      : "i"(GALVAN_CPU_FIBER_STRIDE)
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
        "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
        "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
        "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)",
        "mm0", "mm1", "mm2", "mm3", "mm4", "mm5", "mm6", "mm7",
#ifdef __AVX512F__
        "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23",
        "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31",
        "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#endif
#ifdef __APX_F__
        "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23",
        "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31",
#endif
        "cc", "memory");
#else
  register galvan_cpu_context* saved __asm__("x0") = from;
  register galvan_cpu_context* resumed __asm__("x1") = to;
  __asm__ volatile(
      "mov x2, sp\n\t"
      "adr x3, 1f\n\t"
      "stp x2, x3, [%0]\n\t"
      "str x29, [%0, #16]\n\t"
      "ldp x2, x16, [%1]\n\t"
      "ldr x29, [%1, #16]\n\t"
      "mov sp, x2\n\t"
      "br x16\n"
      "1:"
      : "+r"(saved), "+r"(resumed)
      :
      : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
        "x16", "x17", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
        "x30",
#ifndef __APPLE__
        "x18",
#endif
        "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13",
        "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26",
        "v27", "v28", "v29", "v30", "v31",
#ifdef __ARM_FEATURE_SVE
        "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7",
        "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15",
#endif
        "cc", "memory");
#endif
  // clang-format on
}

// Makes `context` call `function`, which must not return, on the stack below `top`.
__attribute__((always_inline)) static inline void galvan_cpu_aim(galvan_cpu_context* context,
                                                                 char* top, void (*function)()) {
#if defined(__x86_64__)
  context->stack = top - 72;  // As if a call had left its return address.
#else
  context->stack = top - 64;
#endif
  context->code = (void*)function;
  context->frame = nullptr;
}

// Starts `function` on the worker's main stack, or resumes it, until it calls the host. This is the
// only code that runs on the host's own stack.
__attribute__((always_inline)) static inline void galvan_cpu_call(galvan_cpu_worker* worker,
                                                                  void (*function)()) {
  if (worker->reason == GALVAN_CPU_START) {
    galvan_cpu_aim(&worker->kernel, (char*)worker + GALVAN_CPU_FIBER_STACKS, function);
  }
  galvan_cpu_switch(&worker->host, &worker->kernel);
  worker->is_running = 0;
}
