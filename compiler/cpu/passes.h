// The CPU back end's passes. Each one's file says what it does.
#ifndef GALVAN_COMPILER_CPU_PASSES_H
#define GALVAN_COMPILER_CPU_PASSES_H

#include "cpu/compile.h"
#include "ir/pipeline.h"

// What follows gv_common_steps.
extern const gv_step_t gv_cpu_steps[];

// Sets the kernel's machine, and its module's triple and layout.
galvan_status_t gv_cpu_aim(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target);

// Whether it is an x86 with these features, such as "+avx2,+fma".
bool gv_cpu_has(const gv_ir_kernel_t* kernel, const char* features);
bool gv_cpu_is_x86(const gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_CPU_PASSES_H
