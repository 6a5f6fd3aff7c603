// join-products: runs products of `half` or `bfloat` matrices on tensor cores, several at a time.
//
//   multiply(a0, b, c0), multiply(a1, b, c1)   ->  one mma.m16n8k8                    (stacked)
//   multiply(a1, b1, multiply(a0, b0, c))      ->  one mma.m16n8k16, from sm_80 on    (chained)
//
// One 8x8 product fills half of the first instruction, and a quarter of the second. Within a block
// this pass stacks products that share B, and then chains those pairs. The earlier of two always
// moves down to the later, which is safe when nothing between them reads its result.
#include <string.h>

#include "cuda/machine.h"
#include "cuda/tiles.h"
#include "llvm/bridge.h"

enum { FIRST_WITH_DEEP_PRODUCTS = 80, FARTHEST = 256 };  // In products, which bounds the time.

// An instruction. A product that has been joined to a later one has a height of 0.
typedef struct product_t {
  const char* type;
  LLVMValueRef place;
  unsigned height, depth;    // In tiles.
  LLVMValueRef calls[2][2];  // By depth, and then by height.
} product_t;

static const char* type_of(const gv_cuda_build_t* build, LLVMValueRef value) {
  if (gv_ir_called(value, "metal.matrix.multiply.f16.f16")) return "f16";
  bool is_bfloat = gv_ir_called(value, "metal.matrix.multiply.bf16.bf16");
  return is_bfloat && build->capability >= FIRST_WITH_DEEP_PRODUCTS ? "bf16" : NULL;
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
  *second = (product_t){first->type, lower, 2, 1, {{upper, lower}}};
  return true;
}

static bool chain(const product_t* first, product_t* second) {
  if (first->depth != 1 || second->depth != 1 || first->height != second->height) return false;
  for (unsigned i = 0; i < first->height; i++) {
    LLVMValueRef sum = first->calls[0][i], next = second->calls[0][i];
    if (LLVMGetOperand(next, 2) != sum || LLVMGetNextUse(LLVMGetFirstUse(sum))) return false;
  }
  second->depth = 2;
  memcpy(second->calls[1], second->calls[0], sizeof second->calls[1]);
  memcpy(second->calls[0], first->calls[0], sizeof second->calls[0]);
  return true;
}

static void join(product_t* products, size_t count, bool (*try)(const product_t*, product_t*)) {
  for (size_t i = 0; i < count; i++) {
    for (size_t j = i + 1; products[i].height && j < count && j < i + FARTHEST; j++) {
      if (products[j].type == products[i].type && try(&products[i], &products[j])) {
        products[i].height = 0;
      }
    }
  }
}

// Writing -----------------------------------------------------------------------------------------

static void add_words(gv_tiles_t* tiles, const product_t* product, gv_values_t* operands) {
  LLVMValueRef a[4], b[2], a_words[4], b_words[2];
  for (unsigned k = 0; k < product->depth; k++) {
    b[k] = LLVMGetOperand(product->calls[k][0], 1);
    for (unsigned i = 0; i < product->height; i++) {
      a[k * product->height + i] = LLVMGetOperand(product->calls[k][i], 0);
    }
  }
  gv_tiles_get(tiles, a, product->depth * product->height, false, product->place, a_words);
  gv_tiles_get(tiles, b, product->depth, true, product->place, b_words);
  for (unsigned i = 0; i < 2 * product->depth; i++) {
    bool is_used = i % 2 < product->height;
    gv_values_add(operands,
                  is_used ? a_words[i / 2 * product->height + i % 2] : gv_ir_i32(tiles->ir, 0));
  }
  for (unsigned k = 0; k < product->depth; k++) gv_values_add(operands, b_words[k]);
}

static void write_product(gv_tiles_t* tiles, const product_t* product) {
  gv_ir_t* ir = tiles->ir;
  gv_values_t operands = {0};
  add_words(tiles, product, &operands);
  gv_ir_before(ir, product->place);
  for (unsigned i = 0; i < 4; i++) {
    LLVMValueRef sum = i / 2 < product->height ? LLVMGetOperand(product->calls[0][i / 2], 2) : NULL;
    gv_values_add(&operands, sum ? LLVMBuildExtractElement(ir->b, sum, gv_ir_i32(ir, i % 2), "")
                                 : gv_ir_float(ir->f32, 0));
  }
  LLVMValueRef sums = gv_cuda_multiply(ir, product->type, 8 * product->depth, operands);
  for (unsigned i = 0; i < product->height; i++) {
    LLVMReplaceAllUsesWith(
        product->calls[product->depth - 1][i],
        gv_cuda_pair(ir, gv_cuda_member(ir, sums, 2 * i), gv_cuda_member(ir, sums, 2 * i + 1)));
  }
}

static void join_in_block(const gv_cuda_build_t* build, gv_tiles_t* tiles,
                          LLVMBasicBlockRef block) {
  gv_values_t calls = {0};
  GV_EACH (value, gv_ir_block_instructions(block)) {
    if (type_of(build, value)) gv_values_add(&calls, value);
  }
  product_t* products = gv_ir_allocate(calls.count + 1, sizeof *products);
  for (size_t i = 0; i < calls.count; i++) {
    products[i] =
        (product_t){type_of(build, calls.items[i]), calls.items[i], 1, 1, {{calls.items[i]}}};
  }
  join(products, calls.count, stack);
  if (build->capability >= FIRST_WITH_DEEP_PRODUCTS) join(products, calls.count, chain);
  for (size_t i = 0; i < calls.count; i++) {
    if (products[i].height) write_product(tiles, &products[i]);
  }
  while (calls.count) gv_ir_replace(calls.items[--calls.count], NULL);
}

void gv_cuda_join_products(gv_ir_kernel_t* kernel) {
  if (!gv_ir_calls(kernel->module, "metal.matrix.multiply").count) return;
  gv_tiles_t* tiles = gv_tiles_open(gv_ir_open(kernel->module));
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    GV_EACH (block, gv_ir_blocks(function)) {
      join_in_block(gv_cuda_build(kernel), tiles, LLVMValueAsBasicBlock(block));
    }
  }
}
