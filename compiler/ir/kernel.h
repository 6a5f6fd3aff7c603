// One kernel on its way through the compiler. docs/kernel-ir.md describes its module.
//
// The process that compiles a kernel ends with it, so nothing here is ever freed.
#ifndef GALVAN_COMPILER_IR_KERNEL_H
#define GALVAN_COMPILER_IR_KERNEL_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include "galvan/library.h"

#define GV_IR_ENTRY_NAME "kernel"

enum { GV_IR_THREAD, GV_IR_DEVICE, GV_IR_CONSTANT, GV_IR_THREADGROUP };

// On an access that is volatile only so that lanes see each other's writes in order.
#define GV_LOCK_STEP_FLAG "metal.lock_step"
// On an access that Apple's compiler takes to alias only those of its own type.
#define GV_STRICT_FLAG "metal.strict"
// On an access to a texel. Lanes cannot talk through those without a barrier.
#define GV_TEXEL_FLAG "metal.texel"

// What a kernel is built for.
typedef struct gv_ir_options_t {
  galvan_math_t math;
  bool debug;
  bool warns;        // Clang looks for faults that need no run.
  bool has_lines;    // For a profiler.
  bool is_checked;   // For the sanitizer,
  bool checks_wrap;  // with its `wrap` check.
} gv_ir_options_t;

// How several SIMD-groups multiply tensors. stdlib/tensors/operations.h has the same numbers.
typedef enum gv_ir_products_t { GV_BY_TILES, GV_BY_COLUMNS, GV_BY_WARPGROUPS } gv_ir_products_t;

typedef struct gv_ir_kernel_t {
  LLVMModuleRef module;
  gv_ir_options_t options;
  galvan_kernel_info_t info;  // Complete when the front end has finished.
  // The traits that each parameter's texture or sampler will have. Past the last they are 0, and if
  // there are none they can be any.
  const uint64_t* promised;
  size_t promised_count;
  bool has_lowered_textures;
  bool is_rearranged;  // An optimiser has seen it, so its blocks are not in the source's order.

  LLVMTargetMachineRef machine;  // A back end sets this before it runs any pass.
  bool has_cheap_calls;          // It sets these too.
  bool has_texture_units;
  gv_ir_products_t products;
  uint32_t traits;        // What its passes have found, in its own bits.
  void* back_end;         // What its own passes share.
  galvan_status_t error;  // The first refusal. No pass runs after it.
} gv_ir_kernel_t;

// Refuses the kernel for something that `where`, an instruction, does.
void gv_ir_refuse(gv_ir_kernel_t* kernel, LLVMValueRef where, const char* format, ...)
    GALVAN_PRINTF(3, 4);

#endif  // GALVAN_COMPILER_IR_KERNEL_H
