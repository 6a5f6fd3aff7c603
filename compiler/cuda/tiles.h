// Gets 8x8 matrices into the registers that a tensor core reads.
#ifndef GALVAN_COMPILER_CUDA_TILES_H
#define GALVAN_COMPILER_CUDA_TILES_H

#include "cuda/zeros.h"

typedef struct gv_tiles_t {
  gv_ir_t* ir;
  gv_zeros_t zeros;
  gv_map_t records;  // By the tile.
} gv_tiles_t;

gv_tiles_t* gv_tiles_open(gv_ir_t* ir);

// Gives each of 1, 2 or 4 tiles as an i32, transposed if `are_turned`, for use at `place`.
void gv_tiles_get(gv_tiles_t* tiles, const LLVMValueRef* values, unsigned count, bool are_turned,
                  LLVMValueRef place, LLVMValueRef* out_words);

// Transposes a tile of floats, for use at `place`.
LLVMValueRef gv_tiles_turn_floats(gv_ir_t* ir, LLVMValueRef tile, LLVMValueRef place);

#endif  // GALVAN_COMPILER_CUDA_TILES_H
