// Writes a product's operands as sums of numbers that a tensor core can multiply.
#ifndef GALVAN_COMPILER_CUDA_PIECES_H
#define GALVAN_COMPILER_CUDA_PIECES_H

#include "cuda/passes.h"

enum { GV_MOST_PIECES = 3 };

// How one kind of product runs.
typedef struct gv_scheme_t {
  const char* type;    // The instruction's: "f16", "bf16" or "tf32". NULL if none will do.
  unsigned counts[2];  // Of each operand's pieces.
  bool is_wide;        // A piece of a tile takes two words, and not one.
} gv_scheme_t;

gv_scheme_t gv_scheme_of(const gv_ir_kernel_t* kernel, LLVMValueRef product);

// From the largest piece to the smallest.
typedef struct gv_pieces_t {
  LLVMValueRef words[GV_MOST_PIECES][2];
} gv_pieces_t;

gv_pieces_t gv_pieces_split(gv_ir_t* ir, LLVMValueRef tile, bool is_wide, unsigned count);

#endif  // GALVAN_COMPILER_CUDA_PIECES_H
