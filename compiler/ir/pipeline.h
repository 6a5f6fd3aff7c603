// Passes, and running a list of them.
#ifndef GALVAN_COMPILER_IR_PIPELINE_H
#define GALVAN_COMPILER_IR_PIPELINE_H

#include "ir/kernel.h"

// The builds that a step is part of.
typedef enum gv_when_t {
  GV_ALWAYS,
  GV_IF_CHECKED,
  GV_UNLESS_DEBUG,
  GV_IF_DEBUG,
  GV_IF_FAST
} gv_when_t;

// One of our passes, or with no `run`, a pipeline of LLVM's as `opt -passes` takes it.
typedef struct gv_step_t {
  const char* name;
  void (*run)(gv_ir_kernel_t* kernel);
  gv_when_t when;
} gv_step_t;

// Runs the steps that come before the first with no name, until one refuses the kernel.
void gv_ir_run_steps(gv_ir_kernel_t* kernel, const gv_step_t* steps);

void gv_ir_run_llvm(gv_ir_kernel_t* kernel, const char* passes);
// Function passes on one function, or with NULL, module passes on the whole.
void gv_ir_run_llvm_on(gv_ir_kernel_t* kernel, LLVMValueRef function, const char* passes);

#endif  // GALVAN_COMPILER_IR_PIPELINE_H
