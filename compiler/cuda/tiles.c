// A product wants its B transposed, which costs more than loading it. `ldmatrix` reads up to four
// tiles either way round, but only from rows of threadgroup memory that are aligned to 16 bytes.
// Where a tile comes from such a load it is loaded again that way, and the first load then goes.
#include "cuda/tiles.h"

#include <string.h>

#include "cuda/machine.h"
#include "llvm/bridge.h"

enum { ROW_ZEROS = 4, ELEMENT_SIZE = 2, ROWS = 8, MOST_TILES = 4 };

typedef struct group_t {
  LLVMValueRef values[MOST_TILES], words[MOST_TILES];
  unsigned count;
} group_t;

typedef struct record_t {
  size_t epoch;  // The same for loads in one block with no store or barrier between them, or 0.
  size_t order;
  group_t groups[2];  // The latest that starts with this tile: upright, and turned.
} record_t;

static bool is_aligned_load(const gv_tiles_t* tiles, LLVMValueRef value) {
  if (!gv_ir_called(value, "metal.matrix.load.f16.p3") &&
      !gv_ir_called(value, "metal.matrix.load.bf16.p3")) {
    return false;
  }
  return gv_zeros_of(&tiles->zeros, LLVMGetOperand(value, 0)) >= ROW_ZEROS &&
         gv_zeros_of(&tiles->zeros, LLVMGetOperand(value, 1)) + 1 >= ROW_ZEROS &&
         LLVMIsAConstantInt(LLVMGetOperand(value, 2));
}

static record_t* record_of(gv_tiles_t* tiles, LLVMValueRef value) {
  record_t* record = gv_table_get(&tiles->records, value);
  if (!record) gv_table_put(&tiles->records, value, record = gv_ir_allocate(1, sizeof *record));
  return record;
}

// A wait among lanes is no obstacle: they all run this block, so none stores unless this one does.
static bool may_change_tiles(LLVMValueRef value) {
  if (LLVMIsAStoreInst(value)) return gv_ir_space(gv_ir_address(value)) == GV_IR_THREADGROUP;
  return LLVMIsATerminatorInst(value) ||
         (gv_llvm_writes_memory(value) && !gv_ir_called(value, "cuda.masked.simd_barrier"));
}

gv_tiles_t* gv_tiles_open(gv_ir_t* ir) {
  gv_tiles_t* tiles = gv_ir_allocate(1, sizeof *tiles);
  *tiles = (gv_tiles_t){ir, {ir}};
  gv_zeros_find(&tiles->zeros);
  size_t epoch = 1, order = 0;
  GV_EACH (value, gv_ir_all_instructions(ir->module)) {
    epoch += may_change_tiles(value);
    if (is_aligned_load(tiles, value)) *record_of(tiles, value) = (record_t){epoch, order++};
  }
  return tiles;
}

static LLVMValueRef turn_word(gv_ir_t* ir, LLVMValueRef word) {
  return gv_cuda_ptx(ir, "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r", GV_CUDA_JOINS,
                     ir->i32, GV_VALUES(word));
}

// Loads a tile again the other way round, where that is cheap. Otherwise NULL.
static LLVMValueRef load_turned(gv_ir_t* ir, LLVMValueRef value) {
  if (!gv_ir_called(value, "metal.matrix.load") || !LLVMIsAConstantInt(LLVMGetOperand(value, 2))) {
    return NULL;
  }
  bool is_upright = LLVMIsNull(LLVMGetOperand(value, 2));
  if (is_upright && !gv_ir_called(value, "metal.matrix.load.f32.p3")) return NULL;
  gv_ir_before(ir, value);
  LLVMValueRef copy = LLVMInstructionClone(value);
  LLVMSetOperand(copy, 2, gv_ir_constant(ir->i1, is_upright));
  LLVMInsertIntoBuilder(ir->b, copy);
  return copy;
}

// The hardware transposes 16-bit elements, so a float's halves go apart.
LLVMValueRef gv_tiles_turn_floats(gv_ir_t* ir, LLVMValueRef tile, LLVMValueRef place) {
  LLVMValueRef loaded = load_turned(ir, tile);
  if (loaded) return loaded;
  gv_ir_before(ir, place);
  LLVMValueRef halves = LLVMBuildBitCast(ir->b, tile, LLVMVectorType(ir->i16, 4), ""), turned[2];
  for (int i = 0; i < 2; i++) {
    LLVMValueRef part = gv_ir_shuffle(ir, halves, NULL, (int[]){i, i + 2}, 2);
    LLVMValueRef word = turn_word(ir, LLVMBuildBitCast(ir->b, part, ir->i32, ""));
    turned[i] = LLVMBuildBitCast(ir->b, word, LLVMVectorType(ir->i16, 2), "");
  }
  halves = gv_ir_shuffle(ir, turned[0], turned[1], (int[]){0, 2, 1, 3}, 4);
  return LLVMBuildBitCast(ir->b, halves, LLVMTypeOf(tile), "");
}

// The last of the loads, if one instruction can do them all there. Otherwise NULL.
static LLVMValueRef last_of_group(gv_tiles_t* tiles, const group_t* group) {
  LLVMValueRef first = group->values[0], last = first;
  for (unsigned i = 0; i < group->count; i++) {
    LLVMValueRef value = group->values[i];
    const record_t* record = record_of(tiles, value);
    if (!record->epoch || record->epoch != record_of(tiles, first)->epoch ||
        LLVMGetOperand(value, 1) != LLVMGetOperand(first, 1) ||
        LLVMGetOperand(value, 2) != LLVMGetOperand(first, 2)) {
      return NULL;
    }
    if (record->order > record_of(tiles, last)->order) last = value;
  }
  return last;
}

// Lanes 8 i to 8 i + 7 name the rows of tile i. The first tile's constant offset is added last, so
// that groups of one shape share a register. NULL if the tiles are not a constant apart.
static LLVMValueRef address_of_row(gv_ir_t* ir, const group_t* group) {
  int64_t offsets[MOST_TILES];
  LLVMValueRef base = NULL;
  for (unsigned i = 0; i < group->count; i++) {
    LLVMValueRef own =
        gv_llvm_strip_offsets(LLVMGetOperand(group->values[i], 0), ir->module, &offsets[i]);
    if (base && own != base) return NULL;
    base = own;
  }
  LLVMValueRef lane = gv_cuda_register(ir, "laneid");
  LLVMValueRef stride = LLVMBuildTrunc(ir->b, LLVMGetOperand(group->values[0], 1), ir->i32, "");
  LLVMValueRef tile = gv_ir_apply(ir, LLVMAnd, lane, (int64_t)ROWS * (group->count - 1));
  LLVMValueRef distance = gv_ir_i32(ir, 0);
  for (unsigned i = 1; i < group->count; i++) {
    distance = LLVMBuildSelect(ir->b, gv_ir_compare(ir, LLVMIntEQ, tile, (int64_t)ROWS * i),
                               gv_ir_i32(ir, offsets[i] - offsets[0]), distance, "");
  }
  LLVMValueRef row = LLVMBuildMul(ir->b, gv_ir_apply(ir, LLVMAnd, lane, ROWS - 1),
                                  gv_ir_apply(ir, LLVMMul, stride, ELEMENT_SIZE), "");
  return gv_ir_offset(ir, gv_ir_offset(ir, base, LLVMBuildAdd(ir->b, row, distance, "")),
                      gv_ir_i64(ir, offsets[0]));
}

static bool load_together(gv_tiles_t* tiles, group_t* group, bool are_turned) {
  gv_ir_t* ir = tiles->ir;
  LLVMValueRef last = last_of_group(tiles, group);
  if (!last) return false;
  gv_ir_before(ir, last);
  LLVMValueRef row = address_of_row(ir, group);
  if (!row) return false;
  bool transposes = LLVMIsNull(LLVMGetOperand(last, 2)) == are_turned;
  const char* name = gv_ir_format("llvm.nvvm.ldmatrix.sync.aligned.m8n8.x%u%s.b16", group->count,
                                  transposes ? ".trans" : "");
  LLVMValueRef words =
      gv_ir_intrinsic(ir, name, gv_cuda_tuple(ir->i32, group->count), GV_VALUES(row));
  for (unsigned i = 0; i < group->count; i++) group->words[i] = gv_cuda_member(ir, words, i);
  return true;
}

void gv_tiles_get(gv_tiles_t* tiles, const LLVMValueRef* values, unsigned count, bool are_turned,
                  LLVMValueRef place, LLVMValueRef* out_words) {
  gv_ir_t* ir = tiles->ir;
  group_t group = {.count = count}, *known = &record_of(tiles, values[0])->groups[are_turned];
  memcpy(group.values, values, count * sizeof *values);
  if (known->count == count && memcmp(known->values, group.values, sizeof group.values) == 0) {
    group = *known;
  } else if (load_together(tiles, &group, are_turned)) {
    *known = group;
  } else if (count > 1) {
    gv_tiles_get(tiles, values, count / 2, are_turned, place, group.words);
    gv_tiles_get(tiles, values + count / 2, count / 2, are_turned, place, group.words + count / 2);
  } else {
    LLVMValueRef loaded = are_turned ? load_turned(ir, values[0]) : NULL;
    gv_ir_before(ir, place);
    group.words[0] = LLVMBuildBitCast(ir->b, loaded ? loaded : values[0], ir->i32, "");
    if (are_turned && !loaded) group.words[0] = turn_word(ir, group.words[0]);
  }
  memcpy(out_words, group.words, count * sizeof *out_words);
}
