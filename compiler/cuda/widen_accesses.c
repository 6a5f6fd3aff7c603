// widen-accesses: makes accesses as wide as their addresses turn out to allow when the kernel runs.
//
//   load float p[0], p[1], p[2], p[3], align 4   ->  p % 16 == 0 ? one load : four
//   load <4 x float> p, align 4                  ->  the same
//   load i8 p[0] ... p[7], align 1               ->  the aligned words around them, shifted
//
// Where lanes read different places, each piece costs as much as all of them would together. LLVM
// joins pieces whose alignment is certain, and would split the vector. Here a chunk is loaded where
// its first piece was, and stored where its last piece was, if no other access is in the way.
#include <stdlib.h>

#include "base/memory.h"
#include "cuda/chunks.h"
#include "cuda/machine.h"
#include "cuda/samples.h"
#include "llvm/bridge.h"

enum { MOST_PIECES = 128, FARTHEST = 2048, WIDEST = GV_WORD_SIZE * GV_MOST_WORDS };

typedef struct piece_t {
  LLVMValueRef access, base;
  int64_t offset;
  unsigned size, order;
} piece_t;

typedef struct widener_t {
  gv_ir_t* ir;
  gv_samples_t samples;
  gv_map_t taken;
  gv_values_t replaced;
  gv_values_t doubtful_stores;
} widener_t;

// Finding chunks ----------------------------------------------------------------------------------

// In threadgroup memory a narrow access is as fast, so only a vector is worth the test.
static bool find_piece(const widener_t* widener, LLVMValueRef value, piece_t* out_piece) {
  if (!LLVMIsALoadInst(value) && !LLVMIsAStoreInst(value)) return false;
  if (LLVMGetVolatile(value) || LLVMIsAtomic(value) || gv_table_get(&widener->taken, value)) {
    return false;
  }
  unsigned space = gv_ir_space(gv_ir_address(value));
  LLVMTypeRef type = gv_ir_accessed_type(value);
  if (space != GV_IR_DEVICE &&
      !(space == GV_IR_THREADGROUP && gv_ir_has_flag(value, GV_CUDA_LIKELY_ALIGNED))) {
    return false;
  }
  uint64_t size = gv_ir_size(widener->ir, type);
  if (size > WIDEST || (size & (size - 1)) || gv_llvm_plain_bits(type) != 8 * size) return false;
  *out_piece = (piece_t){value, .size = (unsigned)size};
  out_piece->base =
      gv_llvm_strip_offsets(gv_ir_address(value), widener->ir->module, &out_piece->offset);
  return true;
}

static bool overlaps(const piece_t* pieces, size_t count, const piece_t* piece) {
  for (const piece_t* it = pieces; it < pieces + count; it++) {
    if (it->offset < piece->offset + piece->size && piece->offset < it->offset + it->size)
      return true;
  }
  return false;
}

// Adds to `pieces[0]` the later accesses from its base that can change places with it.
static size_t gather(widener_t* widener, piece_t* pieces) {
  LLVMValueRef value = pieces->access;
  bool are_stores = LLVMIsAStoreInst(value);
  size_t count = 1;
  for (int i = 0; i < FARTHEST && count < MOST_PIECES; i++) {
    value = LLVMGetNextInstruction(value);
    piece_t* piece = &pieces[count];
    if (gv_ir_opcode(value) == gv_ir_opcode(pieces->access) && find_piece(widener, value, piece) &&
        piece->base == pieces->base && !overlaps(pieces, count, piece)) {
      gv_table_mark(&widener->taken, value);
      piece->order = (unsigned)count++;
    } else if (gv_cuda_is_obstacle(value, gv_ir_space(pieces->base), are_stores)) {
      break;
    }
  }
  return count;
}

static int compare_offsets(const void* first, const void* second) {
  int64_t a = ((const piece_t*)first)->offset, b = ((const piece_t*)second)->offset;
  return (a > b) - (a < b);
}

// As in a stencil. Both forms of a wide access would then run, and the narrow one is already fast.
static bool lanes_seem_staggered(widener_t* widener, const piece_t* piece, unsigned size) {
  const uint32_t* lanes = gv_sample(&widener->samples, piece->base);
  for (int lane = 1; lanes && lane < GV_CUDA_LANES; lane++) {
    if ((lanes[lane] - lanes[0]) % size != 0) return true;
  }
  return false;
}

// The size of the chunk that starts with the first piece, or 0 if none would pay.
static unsigned choose_size(widener_t* widener, const piece_t* pieces, size_t count) {
  unsigned alignment = LLVMGetAlignment(pieces->access), size = 0;
  for (size_t i = 0; i < count && size < WIDEST; i++, size += pieces->size) {
    if (pieces[i].size != pieces->size || pieces[i].offset != pieces->offset + size) break;
  }
  while (size & (size - 1)) size &= size - 1;
  if (LLVMIsAStoreInst(pieces->access) && GV_MIN(alignment, pieces->size) < GV_WORD_SIZE) return 0;
  if (alignment < GV_WORD_SIZE) return size >= 4 * alignment ? size : 0;
  if (alignment >= size || !lanes_seem_staggered(widener, pieces, size)) return size;
  return gv_ir_has_flag(pieces->access, GV_CUDA_LIKELY_ALIGNED) ? pieces->size : 0;
}

// Writing -----------------------------------------------------------------------------------------

static void write_chunk(widener_t* widener, const piece_t* pieces, unsigned size) {
  gv_ir_t* ir = widener->ir;
  const piece_t *end = pieces + size / pieces->size, *place = pieces;
  bool is_store = LLVMIsAStoreInst(pieces->access);
  for (const piece_t* it = pieces; it < end; it++) {
    if ((it->order > place->order) == is_store) place = it;
  }
  gv_ir_before(ir, place->access);
  gv_chunk_t chunk = {gv_ir_offset(ir, pieces->base, gv_ir_i64(ir, pieces->offset)), size,
                      LLVMGetAlignment(pieces->access)};
  if (!is_store) gv_chunk_load(ir, &chunk);
  for (const piece_t* it = pieces; it < end; it++) {
    unsigned offset = (unsigned)(it->offset - pieces->offset);
    if (is_store) {
      gv_chunk_put(ir, &chunk, offset, LLVMGetOperand(it->access, 0));
    } else {
      LLVMReplaceAllUsesWith(it->access, gv_chunk_get(ir, &chunk, offset, LLVMTypeOf(it->access)));
    }
    gv_values_add(&widener->replaced, it->access);
  }
  if (is_store) gv_chunk_store(ir, &chunk);
}

static void widen_from(widener_t* widener, piece_t* pieces) {
  size_t count = gather(widener, pieces);
  qsort(pieces, count, sizeof *pieces, compare_offsets);
  for (size_t i = 0; i < count;) {
    LLVMValueRef access = pieces[i].access;
    unsigned size = choose_size(widener, pieces + i, count - i);
    if (size > LLVMGetAlignment(access)) write_chunk(widener, pieces + i, size);
    if (!size && LLVMIsAStoreInst(access) && gv_ir_has_flag(access, GV_CUDA_LIKELY_ALIGNED)) {
      gv_values_add(&widener->doubtful_stores, access);
    }
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no piece is empty.
    i += GV_MAX(size / pieces[i].size, 1);
  }
}

// Nothing waits for a store, so a branch does no harm. LLVM splits the one that stays misaligned.
static void store_whole_if_aligned(gv_ir_t* ir, LLVMValueRef store) {
  unsigned size = (unsigned)gv_ir_size(ir, gv_ir_accessed_type(store));
  gv_ir_before(ir, store);
  LLVMValueRef otherwise =
      gv_cuda_branch_before(ir, store, gv_chunk_is_aligned(ir, gv_ir_address(store), size));
  LLVMSetAlignment(LLVMBuildStore(ir->b, LLVMGetOperand(store, 0), gv_ir_address(store)), size);
  LLVMInstructionRemoveFromParent(store);
  gv_ir_before(ir, otherwise);
  LLVMInsertIntoBuilder(ir->b, store);
}

void gv_cuda_widen_accesses(gv_ir_kernel_t* kernel) {
  widener_t widener = {gv_ir_open(kernel->module), {kernel->module}};
  piece_t pieces[MOST_PIECES];
  GV_EACH (value, gv_ir_all_instructions(kernel->module)) {
    if (find_piece(&widener, value, pieces)) widen_from(&widener, pieces);
  }
  GV_EACH (access, widener.replaced) gv_ir_replace(access, NULL);
  GV_EACH (store, widener.doubtful_stores) store_whole_if_aligned(widener.ir, store);
}
