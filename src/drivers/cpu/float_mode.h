// Kernels round to nearest, flush subnormal floats and never trap, as on Apple GPUs, whatever the
// host has chosen. The host gets its own mode back.
#ifndef GALVAN_DRIVERS_CPU_FLOAT_MODE_H
#define GALVAN_DRIVERS_CPU_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)

#define GV_CPU_KERNEL_FLOAT_MODE UINT64_C(0x9fc0)  // The default, with FTZ and DAZ.

// Returns the mode that it replaces.
static inline uint64_t gv_cpu_swap_float_mode(uint64_t mode) {
  uint32_t before = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr((uint32_t)mode);
  return before;
}

#else

#define GV_CPU_KERNEL_FLOAT_MODE (UINT64_C(1) << 24)  // FZ, which leaves halves alone.

static inline uint64_t gv_cpu_swap_float_mode(uint64_t mode) {
  uint64_t before;
  __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, %1" : "=&r"(before) : "r"(mode));
  return before;
}

#endif

#endif  // GALVAN_DRIVERS_CPU_FLOAT_MODE_H
