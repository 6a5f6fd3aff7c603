// What a debugger shows of a kernel's variables.
#ifndef GALVAN_COMPILER_CPU_DEBUG_H
#define GALVAN_COMPILER_CPU_DEBUG_H

#include "ir/kernel.h"

// Runs while `threadgroup` variables are still globals, before lanes become vectors.
void gv_cpu_describe_threadgroup(gv_ir_kernel_t* kernel);

// Runs after lanes have become vectors.
void gv_cpu_describe_lanes(gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_CPU_DEBUG_H
