// join-products: runs matrix products on tensor cores, several at a time.
//
//   multiply(a0, b, c0), multiply(a1, b, c1)   ->  one mma.m16n8k8                    (stacked)
//   multiply(a1, b1, multiply(a0, b0, c))      ->  one mma.m16n8k16, from sm_80 on    (chained)
//
// One 8x8 product fills half of the first instruction, and a quarter of the second. Within a block
// this pass stacks products that share B, and then chains those pairs. The earlier of two always
// moves down to the later, which is safe when nothing between them reads its result.
//
// A float operand is split into pieces. The product of the two largest is the main sum, and those
// of the others that matter are a correction. Tensor cores round sums towards zero, so for floats
// C is added outside, where errors do not pile up.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "cuda/machine.h"
#include "cuda/pieces.h"
#include "cuda/tiles.h"
#include "llvm/bridge.h"

// FARTHEST is in products, and bounds the time.
enum { FIRST_WITH_DEEP_PRODUCTS = 80, FARTHEST = 256, DEEPEST = 8, MOST_TILES = 4 };

// Joined products. One that has been joined to a later one has a height of 0.
typedef struct product_t {
  gv_scheme_t scheme;
  LLVMValueRef place;
  unsigned height, depth;          // In tiles.
  LLVMValueRef calls[DEEPEST][2];  // By depth, and then by height.
} product_t;

typedef struct joiner_t {
  const gv_ir_kernel_t* kernel;
  gv_ir_t* ir;
  gv_tiles_t* tiles;
  gv_map_t split[2][2];  // This block's pieces of floats: of A and of B, and narrow or wide.
} joiner_t;

static bool is_split(gv_scheme_t scheme) { return scheme.counts[0] * scheme.counts[1] > 1; }

static bool adds_outside(const product_t* product) {
  return is_split(product->scheme) || gv_ir_has_flag(product->place, GV_CUDA_WAS_FLOAT);
}

// Joining -----------------------------------------------------------------------------------------

static bool is_read_by(LLVMValueRef call, LLVMValueRef place) {
  GV_EACH (user, gv_ir_users(call)) {
    if (LLVMIsAPHINode(user) || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(call)) {
      continue;
    }
    if (!gv_llvm_comes_before(place, user)) return true;
  }
  return false;
}

static bool stack(const product_t* first, product_t* second) {
  LLVMValueRef upper = first->calls[0][0], lower = second->calls[0][0];
  if (first->height != 1 || second->height != 1 ||
      LLVMGetOperand(upper, 1) != LLVMGetOperand(lower, 1) || is_read_by(upper, lower)) {
    return false;
  }
  *second = (product_t){first->scheme, lower, 2, 1, {{upper, lower}}};
  return true;
}

static bool chain(const product_t* first, product_t* second) {
  unsigned depth = first->depth, deepest = adds_outside(second) ? DEEPEST : 2;
  if (depth == deepest || second->depth != 1 || first->height != second->height) return false;
  for (unsigned i = 0; i < first->height; i++) {
    LLVMValueRef sum = first->calls[depth - 1][i], next = second->calls[0][i];
    if (LLVMGetOperand(next, 2) != sum || LLVMGetNextUse(LLVMGetFirstUse(sum))) return false;
  }
  second->depth += depth;
  memcpy(second->calls[depth], second->calls[0], sizeof *second->calls);
  memcpy(second->calls, first->calls, depth * sizeof *second->calls);
  return true;
}

static void join(product_t* products, size_t count, bool (*try)(const product_t*, product_t*)) {
  for (size_t i = 0; i < count; i++) {
    for (size_t j = i + 1; products[i].height && j < count && j < i + FARTHEST; j++) {
      if (gv_ir_callee(products[j].place) == gv_ir_callee(products[i].place) &&
          try(&products[i], &products[j])) {
        products[i].height = 0;
      }
    }
  }
}

// Operands ----------------------------------------------------------------------------------------

// The words of each piece of a row of A, or of B, from the first step of the sum to the last.
typedef struct strip_t {
  gv_values_t pieces[GV_MOST_PIECES];
} strip_t;

static gv_pieces_t split_floats(joiner_t* joiner, const product_t* product, LLVMValueRef tile,
                                bool is_b) {
  gv_ir_t* ir = joiner->ir;
  bool is_wide = product->scheme.is_wide;
  gv_pieces_t* pieces = gv_table_get(&joiner->split[is_b][is_wide], tile);
  if (pieces) return *pieces;
  gv_table_put(&joiner->split[is_b][is_wide], tile, pieces = gv_ir_allocate(1, sizeof *pieces));
  if (is_b) tile = gv_tiles_turn_floats(ir, tile, product->place);
  gv_ir_before(ir, product->place);
  return *pieces = gv_pieces_split(ir, tile, is_wide, product->scheme.counts[is_b]);
}

// 16-bit tiles come as many at a time as one instruction can load.
static void get_words(joiner_t* joiner, const product_t* product, gv_values_t tiles, bool is_b,
                      LLVMValueRef* out_words) {
  for (unsigned done = 0, count; done < tiles.count; done += count) {
    for (count = MOST_TILES; done + count > tiles.count;) count /= 2;
    gv_tiles_get(joiner->tiles, tiles.items + done, count, is_b, product->place, out_words + done);
  }
}

static void fill_strips(joiner_t* joiner, const product_t* product, bool is_b, strip_t* strips) {
  gv_ir_t* ir = joiner->ir;
  gv_scheme_t scheme = product->scheme;
  unsigned height = is_b ? 1 : product->height;
  gv_values_t tiles = {0};
  for (unsigned i = 0; i < product->depth * height; i++) {
    gv_values_add(&tiles, LLVMGetOperand(product->calls[i / height][i % height], is_b));
  }
  LLVMValueRef words[2 * DEEPEST];
  bool has_floats = scheme.counts[is_b] > 1;
  if (!has_floats) get_words(joiner, product, tiles, is_b, words);
  for (unsigned i = 0; i < tiles.count; i++) {
    gv_ir_before(ir, product->place);
    LLVMTypeRef type = LLVMTypeOf(tiles.items[i]);
    gv_pieces_t pieces =
        has_floats
            ? split_floats(joiner, product, tiles.items[i], is_b)
            : gv_pieces_split(ir, LLVMBuildBitCast(ir->b, words[i], type, ""), scheme.is_wide, 1);
    for (unsigned piece = 0; piece < scheme.counts[is_b]; piece++) {
      for (unsigned side = 0; side <= scheme.is_wide; side++) {
        gv_values_add(&strips[i % height].pieces[piece], pieces.words[piece][side]);
      }
    }
  }
}

// Writing -----------------------------------------------------------------------------------------

// Adds to two rows of `sums`. A row of A with no words is zero.
static void accumulate(gv_ir_t* ir, gv_scheme_t scheme, gv_values_t upper, gv_values_t lower,
                       gv_values_t b, LLVMValueRef sums[4]) {
  for (size_t start = 0; start < b.count; start += 2) {
    size_t end = GV_MIN(start + 2, b.count);
    gv_values_t operands = {0};
    for (size_t k = start; k < end; k++) {
      gv_values_add(&operands, upper.count ? upper.items[k] : gv_ir_i32(ir, 0));
      gv_values_add(&operands, lower.count ? lower.items[k] : gv_ir_i32(ir, 0));
    }
    for (size_t k = start; k < end; k++) gv_values_add(&operands, b.items[k]);
    for (unsigned i = 0; i < 4; i++) gv_values_add(&operands, sums[i]);
    unsigned depth = scheme.is_wide ? 8 : 8 * (unsigned)(end - start);
    LLVMValueRef results = gv_cuda_multiply(ir, scheme.type, depth, operands);
    for (unsigned i = 0; i < 4; i++) sums[i] = gv_cuda_member(ir, results, i);
  }
}

// With one row of A, the instruction's other row holds the correction.
static void accumulate_pieces(gv_ir_t* ir, const product_t* product, const strip_t a[2],
                              const strip_t* b, LLVMValueRef sums[4]) {
  gv_scheme_t scheme = product->scheme;
  bool is_single = product->height == 1;
  LLVMValueRef zero = gv_ir_float(ir->f32, 0),
               parts[] = {zero, zero, zero, zero, zero, zero, zero, zero};
  LLVMValueRef* corrections = parts + (is_single ? 2 : 4);
  for (unsigned rank = GV_MOST_PIECES - 1; rank > 0; rank--) {
    for (unsigned i = 0; i <= rank; i++) {
      gv_values_t right = b->pieces[rank - i];
      if (i >= scheme.counts[0] || (is_single && rank == 1 && i == 1)) continue;
      if (is_single) {
        accumulate(ir, scheme, GV_NO_VALUES, a[0].pieces[i], right, parts);
      } else {
        accumulate(ir, scheme, a[0].pieces[i], a[1].pieces[i], right, corrections);
      }
    }
  }
  parts[0] = parts[1] = zero;  // Zeros times the pieces of an infinity were NaN.
  accumulate(ir, scheme, a[0].pieces[0], is_single ? a[0].pieces[1] : a[1].pieces[0], b->pieces[0],
             parts);
  for (unsigned i = 0; i < 2 * product->height; i++) {
    // An infinite element makes the correction NaN where the product itself is infinite.
    LLVMValueRef size = gv_ir_intrinsic(ir, "llvm.fabs", ir->f32, GV_VALUES(corrections[i]));
    LLVMValueRef counts =
        LLVMBuildFCmp(ir->b, LLVMRealOLT, size, gv_ir_float(ir->f32, INFINITY), "");
    LLVMValueRef corrected = LLVMBuildFAdd(ir->b, parts[i], corrections[i], "");
    sums[i] =
        LLVMBuildFAdd(ir->b, sums[i], LLVMBuildSelect(ir->b, counts, corrected, parts[i], ""), "");
  }
}

static void write_product(joiner_t* joiner, const product_t* product) {
  gv_ir_t* ir = joiner->ir;
  strip_t a[2] = {0}, b = {0};
  fill_strips(joiner, product, false, a);
  fill_strips(joiner, product, true, &b);
  gv_ir_before(ir, product->place);
  LLVMValueRef sums[4];
  for (unsigned i = 0; i < 4; i++) {
    LLVMValueRef sum = i / 2 < product->height ? LLVMGetOperand(product->calls[0][i / 2], 2) : NULL;
    sums[i] = sum ? LLVMBuildExtractElement(ir->b, sum, gv_ir_i32(ir, i % 2), "")
                  : gv_ir_float(ir->f32, 0);
  }
  if (is_split(product->scheme)) {
    accumulate_pieces(ir, product, a, &b, sums);
    gv_cuda_build(joiner->kernel)->splits_floats = true;
  } else if (adds_outside(product) && !LLVMIsNull(LLVMGetOperand(product->calls[0][0], 2))) {
    LLVMValueRef zero = gv_ir_float(ir->f32, 0), parts[] = {zero, zero, zero, zero};
    accumulate(ir, product->scheme, a[0].pieces[0], a[1].pieces[0], b.pieces[0], parts);
    for (unsigned i = 0; i < 4; i++) sums[i] = LLVMBuildFAdd(ir->b, sums[i], parts[i], "");
  } else {
    accumulate(ir, product->scheme, a[0].pieces[0], a[1].pieces[0], b.pieces[0], sums);
  }
  for (size_t i = 0; i < product->height; i++) {
    LLVMReplaceAllUsesWith(product->calls[product->depth - 1][i],
                           gv_cuda_pair(ir, sums[2 * i], sums[2 * i + 1]));
  }
}

static void join_in_block(joiner_t joiner, LLVMBasicBlockRef block) {
  gv_values_t calls = {0};
  GV_EACH (value, gv_ir_block_instructions(block)) {
    if (gv_ir_called(value, "metal.matrix.multiply") && gv_scheme_of(joiner.kernel, value).type) {
      gv_values_add(&calls, value);
    }
  }
  product_t* products = gv_ir_allocate(calls.count + 1, sizeof *products);
  for (size_t i = 0; i < calls.count; i++) {
    LLVMValueRef call = calls.items[i];
    products[i] = (product_t){gv_scheme_of(joiner.kernel, call), call, 1, 1, {{call}}};
  }
  join(products, calls.count, stack);
  if (gv_cuda_build(joiner.kernel)->capability >= FIRST_WITH_DEEP_PRODUCTS) {
    join(products, calls.count, chain);
  }
  for (size_t i = 0; i < calls.count; i++) {
    if (products[i].height) write_product(&joiner, &products[i]);
  }
  while (calls.count) gv_ir_replace(calls.items[--calls.count], NULL);
}

void gv_cuda_join_products(gv_ir_kernel_t* kernel) {
  if (!gv_ir_calls(kernel->module, "metal.matrix.multiply").count) return;
  gv_ir_t* ir = gv_ir_open(kernel->module);
  joiner_t joiner = {kernel, ir, gv_tiles_open(ir)};
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    GV_EACH (block, gv_ir_blocks(function)) join_in_block(joiner, LLVMValueAsBasicBlock(block));
  }
}
