// A thread's place in the grid, from the hardware's registers and the launch's header.
#ifndef GALVAN_COMPILER_CUDA_PLACE_H
#define GALVAN_COMPILER_CUDA_PLACE_H

#include "cuda/passes.h"

// What a kernel's operations can ask about its launch. Those up to GV_PLACE_INDEX have three axes.
typedef enum gv_fact_t {
  GV_PLACE_POSITION,
  GV_PLACE_LOCAL,
  GV_PLACE_GROUP,
  GV_PLACE_THREADS,
  GV_PLACE_EXTENT,  // Of this threadgroup, which is smaller at the grid's edges.
  GV_PLACE_GROUP_SIZE,
  GV_PLACE_GROUPS,
  GV_PLACE_INDEX,
  GV_PLACE_LANE,
  GV_PLACE_ALL_LANES,
  GV_PLACE_REPORTS,
  GV_PLACE_COMMAND,
  GV_PLACE_FACT_COUNT,
} gv_fact_t;

typedef struct gv_place_t {
  LLVMValueRef facts[GV_PLACE_FACT_COUNT][3];
  LLVMValueRef exists;  // False for a thread of the block that is not part of the grid.
} gv_place_t;

// Fills in the facts that the header holds.
void gv_place_read_header(gv_ir_t* ir, LLVMValueRef header, gv_place_t* place);
// Fills in the rest, but for GV_PLACE_GROUP, which it needs.
void gv_place_thread(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef header,
                     gv_place_t* place);

// Replaces the operations that ask for facts, in `entry` and the functions that it calls. The
// builder is where they are all known.
void gv_place_answer(gv_ir_t* ir, LLVMValueRef entry, const gv_place_t* place);

#endif  // GALVAN_COMPILER_CUDA_PLACE_H
