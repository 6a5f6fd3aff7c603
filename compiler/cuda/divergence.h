// Which values can differ between the active lanes of a SIMD-group, and where lanes meet again.
#ifndef GALVAN_COMPILER_CUDA_DIVERGENCE_H
#define GALVAN_COMPILER_CUDA_DIVERGENCE_H

#include "ir/walk.h"
#include "llvm/bridge.h"

typedef struct gv_divergence_t {
  gv_flow_t* flow;
  gv_map_t varying;  // Values, and the terminators that can send lanes different ways.
  gv_map_t joins;    // The blocks that lanes can reach by different ways or in different turns.
} gv_divergence_t;

// The function's loops must be in LLVM's simplified and closed forms.
gv_divergence_t gv_divergence_analyze(LLVMValueRef function);

static inline bool gv_varies(const gv_divergence_t* divergence, LLVMValueRef value) {
  return gv_table_get(&divergence->varying, value);
}

// Where the lanes that part at `fork` are together again. NULL if there is no such block, or if
// some get there in a later turn of a loop than others.
LLVMBasicBlockRef gv_rejoining_place(const gv_flow_t* flow, LLVMBasicBlockRef fork);

#endif  // GALVAN_COMPILER_CUDA_DIVERGENCE_H
