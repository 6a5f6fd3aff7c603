// join-tile-loads: reads four 16-bit tiles that lie side by side in device memory at once.
//
//   matrix.load(p), load(p + 8), load(p + 16), load(p + 24)  ->  16 bytes a lane, and 4 shuffles
//
// A load takes a cycle for each row that it touches, however much of the row it reads. Each lane
// reads one tile's whole row, and the four lanes of a row then exchange their words.
#include "cuda/machine.h"
#include "llvm/bridge.h"

enum { TILES = 4, ROW_SIZE = 16, FARTHEST = 1024 };

static bool is_candidate(LLVMValueRef value) {
  return (gv_ir_called(value, "metal.matrix.load.f16.p1") ||
          gv_ir_called(value, "metal.matrix.load.bf16.p1")) &&
         LLVMIsNull(LLVMGetOperand(value, 2)) && LLVMGetFirstUse(value);
}

// A wait among lanes is no obstacle: they all run this block, so none stores unless this one does.
static bool find_neighbours(gv_ir_t* ir, LLVMValueRef tiles[TILES]) {
  int64_t start, offset;
  LLVMValueRef base = gv_llvm_strip_offsets(LLVMGetOperand(tiles[0], 0), ir->module, &start);
  LLVMValueRef value = tiles[0];
  int found = 1;
  for (int i = 0; i < FARTHEST && found < TILES; i++) {
    value = LLVMGetNextInstruction(value);
    if (gv_cuda_is_obstacle(value, GV_IR_DEVICE, false) &&
        !gv_ir_called(value, "cuda.masked.simd_barrier")) {
      return false;
    }
    if (is_candidate(value) && LLVMGetOperand(value, 1) == LLVMGetOperand(tiles[0], 1) &&
        gv_llvm_strip_offsets(LLVMGetOperand(value, 0), ir->module, &offset) == base &&
        offset == start + (int64_t)found * ROW_SIZE) {
      tiles[found++] = value;
    }
  }
  return found == TILES;
}

// Word i of lane j changes places with word j of lane i, a bit of each number at a time.
static void transpose_words(gv_ir_t* ir, LLVMValueRef lane, LLVMValueRef words[TILES]) {
  for (int bit = 1; bit < TILES; bit *= 2) {
    LLVMValueRef is_upper = gv_ir_compare(ir, LLVMIntNE, gv_ir_apply(ir, LLVMAnd, lane, bit), 0);
    for (int low = 0; low < TILES; low++) {
      if (low & bit) continue;
      LLVMValueRef given = LLVMBuildSelect(ir->b, is_upper, words[low], words[low + bit], "");
      LLVMValueRef taken =
          gv_cuda_shuffle(ir, "bfly", gv_ir_i32(ir, -1), given, gv_ir_i32(ir, bit));
      words[low] = LLVMBuildSelect(ir->b, is_upper, taken, words[low], "");
      words[low + bit] = LLVMBuildSelect(ir->b, is_upper, words[low + bit], taken, "");
    }
  }
}

static void load_together(gv_ir_t* ir, LLVMValueRef tiles[TILES]) {
  gv_ir_before(ir, tiles[0]);
  LLVMValueRef lane = gv_cuda_register(ir, "laneid"), words[TILES];
  LLVMValueRef wide = LLVMBuildZExt(ir->b, lane, ir->i64, "");
  LLVMValueRef down = LLVMBuildMul(ir->b, gv_ir_apply(ir, LLVMLShr, wide, 2),
                                   gv_ir_apply(ir, LLVMShl, LLVMGetOperand(tiles[0], 1), 1), "");
  LLVMValueRef along =
      gv_ir_apply(ir, LLVMMul, gv_ir_apply(ir, LLVMAnd, wide, TILES - 1), ROW_SIZE);
  int64_t offset;
  LLVMValueRef base = gv_llvm_strip_offsets(LLVMGetOperand(tiles[0], 0), ir->module, &offset);
  LLVMValueRef row =
      gv_cuda_load(ir, LLVMVectorType(ir->i32, TILES),
                   gv_ir_offset(ir, base, LLVMBuildAdd(ir->b, down, along, "")), offset, 2);
  for (int i = 0; i < TILES; i++)
    words[i] = LLVMBuildExtractElement(ir->b, row, gv_ir_i32(ir, i), "");
  transpose_words(ir, lane, words);
  for (int i = 0; i < TILES; i++) {
    LLVMReplaceAllUsesWith(tiles[i], LLVMBuildBitCast(ir->b, words[i], LLVMTypeOf(tiles[i]), ""));
  }
}

void gv_cuda_join_tile_loads(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    GV_EACH (value, gv_ir_instructions(function)) {
      LLVMValueRef tiles[TILES] = {value};
      if (is_candidate(value) && find_neighbours(ir, tiles)) load_together(ir, tiles);
    }
  }
}
