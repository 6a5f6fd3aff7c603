// Writing the vector program for one function.
#ifndef GALVAN_COMPILER_CPU_LANES_PROGRAM_H
#define GALVAN_COMPILER_CPU_LANES_PROGRAM_H

#include <stddef.h>

#include "cpu/lanes/plan.h"

// A value, as the scalars that it is made of. Each part is one scalar if the value is uniform, and
// otherwise a vector with an element for each lane.
typedef gv_values_t gv_parts_t;

// A linear value, when the kernel runs.
typedef struct gv_line_t {
  LLVMValueRef bases[GV_RUNS];
  LLVMValueRef holds;  // Whether the value really is its bases plus its offsets.
} gv_line_t;

typedef struct gv_written_t {
  gv_parts_t parts;  // A linear value may have none, and is then computed where it is needed.
  gv_line_t line;
  LLVMValueRef
      distances;   // Of a linear phi: from its first base to each lane, whether or not it holds.
  unsigned depth;  // How many instructions that can take.
  gv_values_t variables;  // Those that a phi's edges assign.
} gv_written_t;

typedef struct gv_program_t {
  gv_ir_kernel_t* kernel;
  gv_ir_t* ir;
  const gv_map_t* functions;  // Each function's vector form.
  bool has_avx2, has_avx512, has_half;
  unsigned register_size;

  gv_lane_plan_t* plan;
  gv_map_t values;
  LLVMValueRef function, shared, simdgroup;
  const gv_lane_block_t* block;
  LLVMValueRef mask;  // The lanes that run the current block. There is at least one.
  LLVMValueRef scratch[2];
} gv_program_t;

// values.c ----------------------------------------------------------------------------------------

// The type of each part. bfloat is an integer here, and so is half if the processor lacks it.
typedef struct gv_types_t {
  LLVMTypeRef* items;
  size_t count;
} gv_types_t;

gv_types_t gv_part_types(const gv_program_t* p, LLVMTypeRef type);
LLVMTypeRef gv_wide_type(LLVMTypeRef type);
bool gv_is_wide(LLVMValueRef part);
bool gv_is_uniform(const gv_program_t* p, LLVMValueRef value);

gv_written_t* gv_written(gv_program_t* p, LLVMValueRef value);
void gv_define(gv_program_t* p, LLVMValueRef value, gv_parts_t parts);

gv_parts_t gv_parts(gv_program_t* p, LLVMValueRef value);
gv_parts_t gv_wide_parts(gv_program_t* p, LLVMValueRef value);
LLVMValueRef gv_widen(gv_program_t* p, LLVMValueRef part);
// Of a value that has one part.
LLVMValueRef gv_scalar(gv_program_t* p, LLVMValueRef value);
LLVMValueRef gv_wide(gv_program_t* p, LLVMValueRef value);

// The parts of an LLVM vector or struct.
gv_parts_t gv_unpack(gv_program_t* p, LLVMValueRef packed, size_t count);

// The same bits, as other parts.
gv_parts_t gv_regroup(gv_program_t* p, gv_parts_t parts, gv_types_t types);

// tools.c -----------------------------------------------------------------------------------------

LLVMBasicBlockRef gv_new_block(gv_program_t* p);  // After the current one.
LLVMValueRef gv_mask_bits(gv_program_t* p, LLVMValueRef mask);
LLVMValueRef gv_mask_of(gv_program_t* p, LLVMValueRef bits);
LLVMValueRef gv_both(gv_program_t* p, LLVMValueRef a, LLVMValueRef b);
// The active lanes in which `condition` is true.
LLVMValueRef gv_mask_where(gv_program_t* p, LLVMValueRef mask, LLVMValueRef condition);

LLVMValueRef gv_all_are_active(gv_program_t* p);
LLVMValueRef gv_of_last_lane(gv_program_t* p, LLVMValueRef part);  // The last that is active.
// For a value that MSL requires to be the same in all lanes.
LLVMValueRef gv_of_any_lane(gv_program_t* p, LLVMValueRef value);

LLVMValueRef gv_run_of(gv_program_t* p, LLVMValueRef wide, unsigned run);
LLVMValueRef gv_join_runs(gv_program_t* p, LLVMValueRef first, LLVMValueRef second);

// Room on the stack, which the next use of the same `index` overwrites.
LLVMValueRef gv_scratch(gv_program_t* p, unsigned index, size_t size);

// Calls the function in a field of gv_cpu_shared_t.
#define GV_CALL_HOST(p, field, arguments) \
  gv_call_host(p, offsetof(gv_cpu_shared_t, field), arguments)
void gv_call_host(gv_program_t* p, size_t field, gv_values_t arguments);

// Starts code that runs only if `condition` holds, and returns the block in which to go on.
LLVMBasicBlockRef gv_begin_if(gv_program_t* p, LLVMValueRef condition);
void gv_end_if(gv_program_t* p, LLVMBasicBlockRef after);

LLVMValueRef gv_phi(gv_program_t* p, LLVMValueRef a, LLVMValueRef b, LLVMBasicBlockRef from[2]);

// Makes the first way out of a branch the usual one.
void gv_expect_taken(gv_program_t* p, LLVMValueRef branch);

// Writes a loop that does `step` for each active lane in turn, with that lane's `operands`.
typedef gv_parts_t (*gv_lane_step_t)(gv_program_t* p, LLVMValueRef instruction,
                                     gv_values_t operands);
gv_parts_t gv_for_each_lane(gv_program_t* p, LLVMValueRef instruction, gv_values_t operands,
                            gv_lane_step_t step);

// One file each -----------------------------------------------------------------------------------

// Writes all the blocks, for the lanes of `p->mask`.
void gv_write_blocks(gv_program_t* p);

void gv_write_instruction(gv_program_t* p, LLVMValueRef instruction);
gv_parts_t gv_write_arithmetic(gv_program_t* p, LLVMValueRef instruction);
gv_parts_t gv_write_load(gv_program_t* p, LLVMValueRef load);
void gv_write_store(gv_program_t* p, LLVMValueRef store);
gv_parts_t gv_write_atomic(gv_program_t* p, LLVMValueRef access);
gv_parts_t gv_write_simd_function(gv_program_t* p, LLVMValueRef call);
gv_parts_t gv_write_matrix_operation(gv_program_t* p, LLVMValueRef call);
gv_parts_t gv_refuse_call(gv_program_t* p, LLVMValueRef call);

// turns.c. `field` is where gv_cpu_shared_t has the function that chooses the next SIMD-group.
void gv_give_way(gv_program_t* p, size_t field);

// linear.c
void gv_write_line(gv_program_t* p, LLVMValueRef instruction);
gv_line_t gv_line(gv_program_t* p, LLVMValueRef value);  // Of a linear or uniform value.
LLVMValueRef gv_line_lanes(gv_program_t* p, LLVMValueRef value);

#endif  // GALVAN_COMPILER_CPU_LANES_PROGRAM_H
