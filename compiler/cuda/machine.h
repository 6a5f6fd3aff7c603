// Short ways to write what only an NVIDIA GPU has.
#ifndef GALVAN_COMPILER_CUDA_MACHINE_H
#define GALVAN_COMPILER_CUDA_MACHINE_H

#include "cuda/passes.h"

// A special register, such as "tid.x".
LLVMValueRef gv_cuda_register(gv_ir_t* ir, const char* name);

// Values of the attribute `memory`.
enum { GV_CUDA_READS_ARGUMENTS = 1, GV_CUDA_WRITES_ARGUMENTS = 2 };

typedef enum gv_cuda_effect_t {
  GV_CUDA_PURE,
  GV_CUDA_JOINS,  // Lanes do it together, but it touches no memory.
  GV_CUDA_READS,
  GV_CUDA_WRITES,
  GV_CUDA_STAYS,  // Lanes do it together, and it orders memory.
} gv_cuda_effect_t;

// Inline PTX, for what LLVM has no intrinsic for, or would simplify.
LLVMValueRef gv_cuda_ptx(gv_ir_t* ir, const char* text, const char* constraints,
                         gv_cuda_effect_t effect, LLVMTypeRef result, gv_values_t arguments);

// A struct of `count` members, or for one the type itself, and a member of such a value.
LLVMTypeRef gv_cuda_tuple(LLVMTypeRef type, unsigned count);
LLVMValueRef gv_cuda_member(gv_ir_t* ir, LLVMValueRef tuple, unsigned index);

// A vector of two.
LLVMValueRef gv_cuda_pair(gv_ir_t* ir, LLVMValueRef first, LLVMValueRef second);

// "f16", "bf16" or "f32", for a float of that type or a vector of them.
const char* gv_cuda_element_name(LLVMTypeRef type);

// An `mma.m16n8` of that depth. Its operands are the words of A and of B, and four floats.
LLVMValueRef gv_cuda_multiply(gv_ir_t* ir, const char* type, unsigned depth, gv_values_t operands);

// `mode` is "idx", "up" or "bfly". `value` has 32 bits, and lanes have the hardware's numbers.
LLVMValueRef gv_cuda_shuffle(gv_ir_t* ir, const char* mode, LLVMValueRef mask, LLVMValueRef value,
                             LLVMValueRef lane);

// Between the hardware's number for a lane or a thread and the kernel's. See choose-numbering.
LLVMValueRef gv_cuda_from_hardware(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef index);
LLVMValueRef gv_cuda_to_hardware(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef index);
LLVMValueRef gv_cuda_mask_from_hardware(gv_ir_t* ir, const gv_cuda_build_t* build,
                                        LLVMValueRef mask);

// The bit of `mask` for that lane.
LLVMValueRef gv_cuda_has_lane(gv_ir_t* ir, LLVMValueRef mask, LLVMValueRef lane);

LLVMValueRef gv_cuda_load(gv_ir_t* ir, LLVMTypeRef type, LLVMValueRef base, int64_t offset,
                          unsigned alignment);
LLVMValueRef gv_cuda_device_pointer(gv_ir_t* ir, LLVMValueRef address);

// The memory that a launch asks for: the `threadgroup` arguments, and then any scratch.
LLVMValueRef gv_cuda_threadgroup_block(gv_ir_t* ir);

// Whether a load or a store of that space cannot be moved past `instruction`.
bool gv_cuda_is_obstacle(LLVMValueRef instruction, unsigned space, bool for_store);

// A barrier that also tells whether any thread passed true. In a block that loops, threads that
// have returned keep passing false until the others have returned too.
LLVMValueRef gv_cuda_meet_block(gv_ir_t* ir, bool is_running);
void gv_cuda_end_thread(gv_ir_t* ir);

// Adds `if (condition) {} else {}`. The builder is left in the first body, and the result is the
// instruction that ends the second.
LLVMValueRef gv_cuda_branch_before(gv_ir_t* ir, LLVMValueRef instruction, LLVMValueRef condition);
// Asks that the loop which this branch closes is not unrolled.
void gv_cuda_keep_loop(gv_ir_t* ir, LLVMValueRef latch);

void gv_cuda_set_attribute(LLVMValueRef function, const char* name, const char* value);
// Adds what every function has: among others, that it flushes subnormal floats.
void gv_cuda_describe_function(LLVMValueRef function);

// A call of a function that was not inlined.
bool gv_cuda_is_call(LLVMValueRef value);

// Gives every function but `root` one more parameter, for which each call passes `operation()`.
void gv_cuda_add_parameter(gv_ir_t* ir, LLVMValueRef root, const char* operation, LLVMTypeRef type);

#endif  // GALVAN_COMPILER_CUDA_MACHINE_H
