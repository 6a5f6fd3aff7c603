// A float is exactly three bfloats, or three TF32 numbers, which have 11 significant bits. Two of
// those keep 22 of its 24 bits, which is enough for fast math. A half is not a bfloat, so a product
// of a half and another type uses TF32, at half the rate.
#include "cuda/pieces.h"

#include <string.h>

#include "cuda/machine.h"

enum { FIRST_WITH_BFLOAT = 80, IGNORED_BY_TF32 = 1 << 13 };

gv_scheme_t gv_scheme_of(const gv_ir_kernel_t* kernel, LLVMValueRef product) {
  const char* types[2];
  unsigned halves = 0;
  for (unsigned i = 0; i < 2; i++) {
    types[i] = gv_cuda_element_name(LLVMTypeOf(LLVMGetOperand(product, i)));
    halves += strcmp(types[i], "f16") == 0;
  }
  if (halves == 2) return (gv_scheme_t){"f16", {1, 1}};
  if (gv_cuda_build(kernel)->capability < FIRST_WITH_BFLOAT) return (gv_scheme_t){0};
  gv_scheme_t scheme = {halves ? "tf32" : "bf16", .is_wide = halves};
  unsigned of_float = halves && kernel->options.math != GALVAN_MATH_SAFE ? 2 : GV_MOST_PIECES;
  for (unsigned i = 0; i < 2; i++) scheme.counts[i] = strcmp(types[i], "f32") == 0 ? of_float : 1;
  return scheme;
}

static LLVMValueRef take_away(gv_ir_t* ir, LLVMValueRef number, LLVMValueRef bits) {
  return LLVMBuildFSub(ir->b, number, LLVMBuildBitCast(ir->b, bits, ir->f32, ""), "");
}

// The first piece is cut off, because rounding it up could overflow.
static void split_into_bfloats(gv_ir_t* ir, LLVMValueRef rests[2], gv_pieces_t* pieces) {
  for (unsigned i = 0; i < GV_MOST_PIECES; i++) {
    LLVMValueRef word =
        gv_cuda_ptx(ir, gv_ir_format("cvt.%s.bf16x2.f32 $0, $2, $1;", i ? "rn" : "rz"), "=r,f,f",
                    GV_CUDA_PURE, ir->i32, GV_VALUES(rests[0], rests[1]));
    pieces->words[i][0] = word;
    rests[0] = take_away(ir, rests[0], gv_ir_apply(ir, LLVMShl, word, 16));
    rests[1] = take_away(ir, rests[1], gv_ir_apply(ir, LLVMAnd, word, -(1 << 16)));
  }
}

// The tensor core cuts off what it is given, so adding half of what it ignores rounds.
static void split_into_tf32(gv_ir_t* ir, LLVMValueRef rests[2], unsigned count,
                            gv_pieces_t* pieces) {
  for (unsigned i = 0; i < count; i++) {
    for (int side = 0; side < 2; side++) {
      LLVMValueRef bits = LLVMBuildBitCast(ir->b, rests[side], ir->i32, "");
      bool loses_bits = count == 2 && i == 1;
      pieces->words[i][side] =
          loses_bits ? gv_ir_apply(ir, LLVMAdd, bits, IGNORED_BY_TF32 / 2) : bits;
      rests[side] = take_away(ir, rests[side], gv_ir_apply(ir, LLVMAnd, bits, -IGNORED_BY_TF32));
    }
  }
}

gv_pieces_t gv_pieces_split(gv_ir_t* ir, LLVMValueRef tile, bool is_wide, unsigned count) {
  if (!is_wide && count == 1) return (gv_pieces_t){{{LLVMBuildBitCast(ir->b, tile, ir->i32, "")}}};
  gv_pieces_t pieces = {0};
  LLVMValueRef rests[2];
  for (int side = 0; side < 2; side++) {
    LLVMValueRef element = LLVMBuildExtractElement(ir->b, tile, gv_ir_i32(ir, side), "");
    rests[side] = LLVMBuildFPCast(ir->b, element, ir->f32, "");
  }
  if (is_wide) {
    split_into_tf32(ir, rests, count, &pieces);
  } else {
    split_into_bfloats(ir, rests, &pieces);
  }
  return pieces;
}
