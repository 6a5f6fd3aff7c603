// The instruction sets that kernels are compiled for: portable levels, and this processor's own.
#ifndef GALVAN_DRIVERS_CPU_ARCH_H
#define GALVAN_DRIVERS_CPU_ARCH_H

#include "galvan/status.h"

typedef struct gv_cpu_arch_t {
  const char* name;
  const char* triple;  // These three in LLVM's names.
  const char* processor;
  const char* features;
  int rank;  // A processor runs the levels of its triple up to its own.
} gv_cpu_arch_t;

typedef struct gv_cpu_host_t {
  char name[64];
  // "native-" and a digest of the processor's features, so that no other kind of processor takes
  // its binaries from a shared cache or a bundle.
  char native_name[32];
  gv_cpu_arch_t native;
  const gv_cpu_arch_t* level;
  const gv_cpu_arch_t* portable;  // The default for bundles.
} gv_cpu_host_t;

void gv_cpu_host_detect(gv_cpu_host_t* out_host);

// "native" stands for the host's own. Returns INVALID_ARGUMENT, with the choices, for other names.
galvan_status_t gv_cpu_arch_find(const gv_cpu_host_t* host, const char* name,
                                 const gv_cpu_arch_t** out_arch);

bool gv_cpu_host_runs(const gv_cpu_host_t* host, const char* name);

#endif  // GALVAN_DRIVERS_CPU_ARCH_H
