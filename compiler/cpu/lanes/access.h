// A load or a store of all the active lanes, as units that the processor can move.
#ifndef GALVAN_COMPILER_CPU_LANES_ACCESS_H
#define GALVAN_COMPILER_CPU_LANES_ACCESS_H

#include "cpu/lanes/program.h"

typedef struct gv_lane_access_t {
  LLVMValueRef address;  // In the source function.
  uint64_t start;        // Bytes past that.
  LLVMTypeRef unit;
  unsigned unit_size;
  unsigned count;     // Each lane moves this many units, side by side.
  gv_parts_t stored;  // A vector for each unit. A load has none.
} gv_lane_access_t;

// When the lanes' addresses lie close together, in a pattern that is known, moves whole spans of
// memory and shuffles them. This gives the condition for that, or NULL if it can never be.
LLVMValueRef gv_spans_apply(gv_program_t* p, const gv_lane_access_t* access);
gv_parts_t gv_move_spans(gv_program_t* p, const gv_lane_access_t* access);

#endif  // GALVAN_COMPILER_CPU_LANES_ACCESS_H
