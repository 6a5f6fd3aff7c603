// The CPU back end's passes. Each one's file says what it does.
#ifndef GALVAN_COMPILER_CPU_PASSES_H
#define GALVAN_COMPILER_CPU_PASSES_H

#include "cpu/compile.h"
#include "ir/build.h"
#include "ir/pipeline.h"

// The operations that these passes add, and `vectorize` removes.
#define GV_CPU_LANE "metal.input.thread_index_in_simdgroup"
#define GV_CPU_SIMDGROUP "metal.input.cpu.simdgroup"
#define GV_CPU_SHARED "metal.input.cpu.shared"      // The address of the gv_cpu_shared_t.
#define GV_CPU_POSITION "metal.input.cpu.position"  // One axis of the position in the threadgroup.
#define GV_CPU_YIELD "metal.cpu.yield"
#define GV_CPU_PACE "metal.cpu.pace"      // Yields, unless it has since the last barrier.
#define GV_CPU_SERIAL "metal.cpu.serial"  // A function that each active lane runs in turn.
// Each takes a corner, a stride in bytes, and whether the lines there are columns. A store then
// takes the matrix.
#define GV_CPU_MATRIX_LOAD "metal.matrix.load_lines"
#define GV_CPU_MATRIX_STORE "metal.matrix.store_lines"

// What follows gv_common_steps.
extern const gv_step_t gv_cpu_steps[];

// Sets the kernel's machine, and its module's triple and layout.
galvan_status_t gv_cpu_aim(gv_ir_kernel_t* kernel, const gv_cpu_target_t* target);

// Whether it is an x86 with these features, such as "+avx2,+fma".
bool gv_cpu_has(const gv_ir_kernel_t* kernel, const char* features);
bool gv_cpu_is_x86(const gv_ir_kernel_t* kernel);
bool gv_cpu_has_half(const gv_ir_kernel_t* kernel);
unsigned gv_cpu_register_size(const gv_ir_kernel_t* kernel);  // Of a vector, in bytes.

bool gv_cpu_is_serial(LLVMValueRef function);

// Loads what lies `offset` bytes into a gv_cpu_shared_t, and does not change while a kernel runs.
LLVMValueRef gv_cpu_read(gv_ir_t* ir, LLVMValueRef shared, size_t offset, LLVMTypeRef type);

void gv_cpu_expand_matrices(gv_ir_kernel_t* kernel);
void gv_cpu_lower_inputs(gv_ir_kernel_t* kernel);
void gv_cpu_keep_pace(gv_ir_kernel_t* kernel);
void gv_cpu_relax_spins(gv_ir_kernel_t* kernel);
void gv_cpu_expand_intrinsics(gv_ir_kernel_t* kernel);
void gv_cpu_fuse_narrow(gv_ir_kernel_t* kernel);
void gv_cpu_soften_floats(gv_ir_kernel_t* kernel);
void gv_cpu_bind(gv_ir_kernel_t* kernel);
void gv_cpu_flatten_addresses(gv_ir_kernel_t* kernel);
void gv_cpu_share_stack(gv_ir_kernel_t* kernel);
void gv_cpu_one_return(gv_ir_kernel_t* kernel);
void gv_cpu_combine_atomics(gv_ir_kernel_t* kernel);
void gv_cpu_serialize_loops(gv_ir_kernel_t* kernel);
void gv_cpu_join_accesses(gv_ir_kernel_t* kernel);
void gv_cpu_vectorize(gv_ir_kernel_t* kernel);
void gv_cpu_inline_serial(gv_ir_kernel_t* kernel);
void gv_cpu_add_entry(gv_ir_kernel_t* kernel);
void gv_cpu_cut_blocks(gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_CPU_PASSES_H
