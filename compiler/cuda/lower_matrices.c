// lower-matrices: turns matrix loads, stores and the products that join-products left into plain
// accesses and arithmetic.
//
//   metal.matrix.load(corner, stride)  ->  load <2 x E> at row lane / 4, column lane % 4 * 2
//   metal.matrix.multiply.f32.f32      ->  two products of TF32 numbers on a tensor core
//
// For those each float is split in two, which keeps 22 of its 24 bits. Safe math and sm_75 use
// shuffles and multiply-adds. Lanes have the hardware's numbers here.
#include "cuda/machine.h"
#include "cuda/tiles.h"
#include "llvm/bridge.h"

enum { FIRST_WITH_TF32 = 80, SIDE = 8 };

// Memory ------------------------------------------------------------------------------------------

// prove-alignment comes before anything would fold a select.
static LLVMValueRef choose(gv_ir_t* ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no) {
  if (LLVMIsAConstantInt(condition)) return LLVMIsNull(condition) ? no : yes;
  return LLVMBuildSelect(ir->b, condition, yes, no, "");
}

static LLVMValueRef element_address(gv_ir_t* ir, LLVMTypeRef element, const LLVMValueRef* operands,
                                    int which) {
  LLVMBuilderRef b = ir->b;
  LLVMValueRef lane = LLVMBuildZExt(b, gv_cuda_register(ir, "laneid"), ir->i64, "");
  LLVMValueRef row = gv_ir_apply(ir, LLVMLShr, lane, 2);
  LLVMValueRef column = gv_ir_apply(ir, LLVMShl, gv_ir_apply(ir, LLVMAnd, lane, 3), 1);
  LLVMValueRef corner = operands[0], stride = operands[1], is_transposed = operands[2];
  LLVMValueRef along = choose(ir, is_transposed, row, column);
  LLVMValueRef across = choose(ir, is_transposed, column, row);
  LLVMValueRef index = LLVMBuildAdd(b, LLVMBuildMul(b, across, stride, ""), along, "");
  // The corner's constant offset is added last, so that neighbouring tiles share a register.
  int64_t offset;
  LLVMValueRef base = gv_llvm_strip_offsets(corner, ir->module, &offset);
  LLVMValueRef address = LLVMBuildGEP2(b, element, base, &index, 1, "");
  LLVMValueRef step = choose(ir, is_transposed, stride, gv_ir_i64(ir, 1));
  if (which) address = LLVMBuildGEP2(b, element, address, &step, 1, "");
  return gv_ir_offset(ir, address, gv_ir_i64(ir, offset));
}

static LLVMValueRef lower_load(gv_ir_t* ir, LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(call), element = LLVMGetElementType(type);
  const LLVMValueRef* operands = gv_ir_operands(call).items;
  unsigned size = (unsigned)gv_ir_size(ir, element);
  LLVMValueRef first = element_address(ir, element, operands, 0);
  if (operands[2] == LLVMConstNull(ir->i1)) return gv_cuda_load(ir, type, first, 0, 2 * size);
  LLVMValueRef x = gv_cuda_load(ir, element, first, 0, size);
  return gv_cuda_pair(
      ir, x, gv_cuda_load(ir, element, element_address(ir, element, operands, 1), 0, size));
}

static LLVMValueRef half_of(gv_ir_t* ir, LLVMValueRef pair, int which) {
  return LLVMBuildExtractElement(ir->b, pair, gv_ir_i32(ir, which), "");
}

static void lower_store(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef pair = LLVMGetOperand(call, 0);
  LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(pair));
  const LLVMValueRef* operands = gv_ir_operands(call).items + 1;
  bool is_whole = operands[2] == LLVMConstNull(ir->i1);
  for (int which = 0; which < (is_whole ? 1 : 2); which++) {
    LLVMValueRef value = is_whole ? pair : half_of(ir, pair, which);
    LLVMValueRef store =
        LLVMBuildStore(ir->b, value, element_address(ir, element, operands, which));
    LLVMSetAlignment(store, (unsigned)gv_ir_size(ir, LLVMTypeOf(value)));
  }
}

// Products ----------------------------------------------------------------------------------------

static LLVMValueRef as_floats(gv_ir_t* ir, LLVMValueRef pair) {
  return LLVMBuildFPCast(ir->b, pair, LLVMVectorType(ir->f32, 2), "");
}

static LLVMValueRef multiply_exactly(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b,
                                     LLVMValueRef sum) {
  LLVMValueRef lane = gv_cuda_register(ir, "laneid"), all = gv_ir_i32(ir, -1);
  LLVMValueRef row_start = gv_ir_apply(ir, LLVMAnd, lane, 28),
               pair = gv_ir_apply(ir, LLVMAnd, lane, 3);
  for (int k = 0; k < SIDE; k++) {
    LLVMValueRef left = gv_cuda_shuffle(ir, "idx", all, half_of(ir, a, k % 2),
                                        gv_ir_apply(ir, LLVMAdd, row_start, k / 2));
    LLVMValueRef source = gv_ir_apply(ir, LLVMAdd, pair, 4L * k);
    LLVMValueRef x = gv_cuda_shuffle(ir, "idx", all, half_of(ir, b, 0), source);
    LLVMValueRef right =
        gv_cuda_pair(ir, x, gv_cuda_shuffle(ir, "idx", all, half_of(ir, b, 1), source));
    sum = gv_ir_intrinsic(ir, "llvm.fma", LLVMTypeOf(sum),
                          GV_VALUES(gv_ir_splat(ir, left, 2), right, sum));
  }
  return sum;
}

// The hardware transposes 16-bit elements, so a float's halves go apart.
static LLVMValueRef turn_floats(gv_ir_t* ir, LLVMValueRef pair) {
  LLVMTypeRef two = LLVMVectorType(ir->i16, 2);
  LLVMValueRef halves = LLVMBuildBitCast(ir->b, pair, LLVMVectorType(ir->i16, 4), ""), turned[2];
  for (int i = 0; i < 2; i++) {
    LLVMValueRef tile = gv_ir_shuffle(ir, halves, NULL, (int[]){i, i + 2}, 2);
    LLVMValueRef word = gv_tiles_turn(ir, LLVMBuildBitCast(ir->b, tile, ir->i32, ""));
    turned[i] = LLVMBuildBitCast(ir->b, word, two, "");
  }
  halves = gv_ir_shuffle(ir, turned[0], turned[1], (int[]){0, 2, 1, 3}, 4);
  return LLVMBuildBitCast(ir->b, halves, LLVMTypeOf(pair), "");
}

// A float as two TF32 numbers, which have 11 significant bits each.
typedef struct split_t {
  LLVMValueRef high[2], low[2];
} split_t;

// The tensor core ignores the low 13 bits of what it is given, so adding half of that range rounds.
static split_t split(gv_ir_t* ir, LLVMValueRef pair) {
  enum { IGNORED = 1 << 13 };
  split_t parts;
  for (int i = 0; i < 2; i++) {
    LLVMValueRef x = half_of(ir, pair, i);
    parts.high[i] = gv_ir_apply(ir, LLVMAnd, LLVMBuildBitCast(ir->b, x, ir->i32, ""), -IGNORED);
    LLVMValueRef rest =
        LLVMBuildFSub(ir->b, x, LLVMBuildBitCast(ir->b, parts.high[i], ir->f32, ""), "");
    parts.low[i] =
        gv_ir_apply(ir, LLVMAdd, LLVMBuildBitCast(ir->b, rest, ir->i32, ""), IGNORED / 2);
  }
  return parts;
}

// Multiplies both parts of A, one in each half of the operand, by one part of B.
static LLVMValueRef multiply_parts(gv_ir_t* ir, const split_t* a, const LLVMValueRef b[2]) {
  LLVMValueRef zero = gv_ir_float(ir->f32, 0);
  return gv_cuda_multiply(
      ir, "tf32", SIDE,
      GV_VALUES(a->high[0], a->low[0], a->high[1], a->low[1], b[0], b[1], zero, zero, zero, zero));
}

// Tensor cores round sums towards zero, so C is added outside, where errors do not pile up.
static LLVMValueRef multiply_split(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef turned,
                                   LLVMValueRef sum, bool splits_b) {
  split_t left = split(ir, a), right = split(ir, turned);
  LLVMValueRef most = multiply_parts(ir, &left, right.high);
  LLVMValueRef rest = splits_b ? multiply_parts(ir, &left, right.low) : NULL, products[2];
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef product = gv_cuda_member(ir, most, i),
                 correction = gv_cuda_member(ir, most, 2 + i);
    if (rest) correction = LLVMBuildFAdd(ir->b, correction, gv_cuda_member(ir, rest, i), "");
    // An infinite element makes the correction NaN where the product itself is infinite.
    LLVMValueRef is_number = LLVMBuildFCmp(ir->b, LLVMRealORD, correction, correction, "");
    products[i] = LLVMBuildSelect(ir->b, is_number, LLVMBuildFAdd(ir->b, product, correction, ""),
                                  product, "");
  }
  return LLVMBuildFAdd(ir->b, sum, gv_cuda_pair(ir, products[0], products[1]), "");
}

static LLVMValueRef lower_product(gv_ir_t* ir, LLVMValueRef call, bool is_exact) {
  LLVMValueRef b = LLVMGetOperand(call, 1), sum = LLVMGetOperand(call, 2);
  LLVMValueRef loaded = is_exact ? NULL : gv_tiles_load_turned(ir, b);
  gv_ir_before(ir, call);
  LLVMValueRef a = as_floats(ir, LLVMGetOperand(call, 0));
  if (is_exact) return multiply_exactly(ir, a, as_floats(ir, b), sum);
  LLVMValueRef turned = loaded ? as_floats(ir, loaded) : turn_floats(ir, as_floats(ir, b));
  return multiply_split(ir, a, turned, sum, gv_ir_scalar_type(LLVMTypeOf(b)) == ir->f32);
}

void gv_cuda_lower_matrices(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  bool is_exact = kernel->options.math == GALVAN_MATH_SAFE ||
                  gv_cuda_build(kernel)->capability < FIRST_WITH_TF32;
  GV_EACH (call, gv_ir_calls(ir->module, "metal.matrix.multiply")) {
    gv_ir_replace(call, lower_product(ir, call, is_exact));
  }
  GV_EACH (call, gv_ir_calls(ir->module, "metal.matrix.")) {
    gv_ir_before(ir, call);
    if (gv_ir_called(call, "metal.matrix.store")) lower_store(ir, call);
    gv_ir_replace(call, LLVMGetFirstUse(call) ? lower_load(ir, call) : NULL);
  }
}
