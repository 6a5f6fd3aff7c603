// Kernels round to nearest, keep subnormals and never trap, whatever the host has chosen, and the
// host gets its own mode back.
#ifndef GALVAN_DRIVERS_CPU_FLOAT_MODE_H
#define GALVAN_DRIVERS_CPU_FLOAT_MODE_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

// The x87 unit counts too: some compilers use it for fmod.
typedef struct gv_cpu_float_mode_t {
  uint32_t sse;
  bool has_x87;  // Saving it is slow, so its default is not saved.
  uint32_t x87[7];
} gv_cpu_float_mode_t;

static inline void gv_cpu_float_mode_enter(gv_cpu_float_mode_t* out_host) {
  enum { SSE_DEFAULT = 0x1f80, X87_DEFAULT = 0x37f };
  out_host->sse = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(SSE_DEFAULT);
  uint16_t control;
  __asm__ volatile("fnstcw %0" : "=m"(control));
  out_host->has_x87 = control != X87_DEFAULT;
  if (out_host->has_x87) __asm__ volatile("fnstenv %0\n\tfninit" : "=m"(out_host->x87));
}

// A kernel that a signal stopped can have left values on the x87 stack, which must be empty.
static inline void gv_cpu_float_mode_leave(const gv_cpu_float_mode_t* host, bool was_stopped) {
  if (was_stopped) __asm__ volatile("emms");
  if (host->has_x87) __asm__ volatile("fldenv %0" : : "m"(host->x87));
  __builtin_ia32_ldmxcsr(host->sse);
}

#else

typedef uint64_t gv_cpu_float_mode_t;

static inline void gv_cpu_float_mode_enter(gv_cpu_float_mode_t* out_host) {
  __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, xzr" : "=r"(*out_host));
}

static inline void gv_cpu_float_mode_leave(const gv_cpu_float_mode_t* host, bool was_stopped) {
  (void)was_stopped;
  __asm__ volatile("msr fpcr, %0" : : "r"(*host));
}

#endif

#endif  // GALVAN_DRIVERS_CPU_FLOAT_MODE_H
