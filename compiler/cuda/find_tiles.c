// find-tiles: recognises a product's operand that the lanes load element by element.
//
//   load p[row(lane) * 40 + column(lane)], and the next  ->  metal.matrix.load(p, 40, false)
//
// A tile can then be read by `ldmatrix`, and either way round. The part of an address that differs
// between lanes must follow from the thread's index alone, and is worked out for every thread.
#include "base/memory.h"
#include "cuda/divergence.h"
#include "cuda/machine.h"
#include "cuda/zeros.h"

enum { THREADS = GV_CUDA_MAX_THREADS, ROW_ZEROS = 4, LANE_OF_ROW_1 = 2, MOST_OPERANDS = 3 };

typedef struct finder_t {
  gv_ir_t* ir;
  gv_divergence_t divergence;
  gv_zeros_t zeros;
  gv_map_t tables;  // Of each value in every thread, or of NULL if that is not known.
  gv_map_t shapes;  // By an address without its constant offset.
  gv_map_t tiles;
  gv_values_t bases;  // Those in this function that have a corner of their own.
} finder_t;

// An address: bytes for each thread, and a rest that all lanes share, with this many low zeros.
typedef struct sum_t {
  int64_t bytes[THREADS];
  gv_values_t rest;  // Each term, and its scale.
  unsigned zeros;
} sum_t;

// A lane's address is its tile's corner plus so many bytes for each row and column before its own.
typedef struct shape_t {
  int64_t row_step, column_step;
  LLVMValueRef corner;  // NULL if the addresses form no tile.
  int64_t offset;       // From that to this tile's own corner.
  const sum_t* sum;
} shape_t;

// Addresses ---------------------------------------------------------------------------------------

static const LLVMValueRef* tabulate(finder_t* finder, LLVMValueRef value);

static void fill_table(finder_t* finder, LLVMValueRef value, LLVMValueRef* table) {
  bool is_lane = gv_ir_called(value, "metal.input.thread_index_in_simdgroup");
  if (is_lane || gv_ir_called(value, "metal.input.thread_index_in_threadgroup") ||
      LLVMIsAConstantInt(value)) {
    for (int t = 0; t < THREADS; t++) {
      table[t] = LLVMIsAConstant(value) ? value : gv_ir_i32(finder->ir, is_lane ? t % 32 : t);
    }
    return;
  }
  if (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value) && !LLVMIsAICmpInst(value) &&
      !LLVMIsASelectInst(value) && !LLVMIsAFreezeInst(value)) {
    return;
  }
  const LLVMValueRef* inputs[MOST_OPERANDS];
  size_t count = 0;
  GV_EACH (operand, gv_ir_operands(value)) {
    if (!(inputs[count++] = tabulate(finder, operand))) return;
  }
  for (int t = THREADS - 1; t >= 0; t--) {
    LLVMValueRef operands[MOST_OPERANDS];
    for (size_t i = 0; i < count; i++) operands[i] = inputs[i][t];
    LLVMValueRef result = gv_llvm_fold(value, operands, count);
    if (!LLVMIsAConstantInt(result)) return;
    table[t] = result;
  }
}

static const LLVMValueRef* tabulate(finder_t* finder, LLVMValueRef value) {
  LLVMValueRef* table = gv_table_get(&finder->tables, value);
  if (!table) {
    gv_table_put(&finder->tables, value, table = gv_ir_allocate(THREADS, sizeof *table));
    fill_table(finder, value, table);
  }
  return table[0] ? table : NULL;
}

// Threadgroup memory is small, so sums that are right in their low 32 bits are right.
static bool add_multiple(finder_t* finder, LLVMValueRef value, int64_t scale, sum_t* sum) {
  if (!gv_varies(&finder->divergence, value)) {
    unsigned zeros = gv_zeros_of(&finder->zeros, value) + (unsigned)__builtin_ctzll(scale);
    sum->zeros = GV_MIN(sum->zeros, zeros);
    gv_values_add(&sum->rest, value);
    gv_values_add(&sum->rest, gv_ir_i64(finder->ir, scale));
    return true;
  }
  if (LLVMIsAGetElementPtrInst(value)) {
    gv_llvm_index_t* indices = gv_ir_allocate((size_t)LLVMGetNumOperands(value), sizeof *indices);
    int64_t constant;
    for (size_t i = gv_llvm_indices(value, finder->ir->module, indices, &constant); i-- > 0;) {
      if (indices[i].scale && !add_multiple(finder, indices[i].value, indices[i].scale, sum)) {
        return false;
      }
    }
    for (int t = 0; t < THREADS; t++) sum->bytes[t] += constant;
    return add_multiple(finder, LLVMGetOperand(value, 0), 1, sum);
  }
  if (gv_llvm_plain_bits(LLVMTypeOf(value)) > 64) return false;
  const LLVMValueRef* table = tabulate(finder, value);
  for (int t = 0; table && t < THREADS; t++) {
    sum->bytes[t] += (int32_t)((uint64_t)LLVMConstIntGetSExtValue(table[t]) * (uint64_t)scale);
  }
  LLVMOpcode opcode = gv_ir_opcode(value);
  bool adds = opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
  if (table || (!adds && opcode != LLVMZExt && opcode != LLVMSExt)) return table;
  GV_EACH (term, gv_ir_operands(value)) {
    if (gv_llvm_plain_bits(LLVMTypeOf(term)) < 32 || !add_multiple(finder, term, scale, sum)) {
      return false;
    }
  }
  return true;
}

static int row_of(int lane) { return (lane >> 2 & 4) | (lane >> 1 & 3); }
static int column_of(int lane) { return (lane >> 1 & 4) | (lane << 1 & 2); }

static LLVMValueRef find_corner(gv_ir_t* ir, LLVMValueRef base, shape_t shape, unsigned zeros) {
  gv_ir_after(ir, base);
  LLVMValueRef lane =
      gv_ir_call(ir, "metal.input.thread_index_in_simdgroup", ir->i32, GV_NO_VALUES);
  LLVMValueRef back = gv_ir_i32(ir, 0);
  for (int bit = 1; bit < GV_CUDA_LANES; bit *= 2) {
    int64_t step = row_of(bit) * shape.row_step + column_of(bit) * shape.column_step;
    LLVMValueRef is_set = gv_ir_compare(ir, LLVMIntNE, gv_ir_apply(ir, LLVMAnd, lane, bit), 0);
    back = LLVMBuildSub(
        ir->b, back, LLVMBuildSelect(ir->b, is_set, gv_ir_i32(ir, step), gv_ir_i32(ir, 0), ""), "");
  }
  // The mask changes nothing, but shows how the corner is aligned.
  return gv_ir_intrinsic(ir, "llvm.ptrmask", LLVMTypeOf(base),
                         GV_VALUES(gv_ir_offset(ir, base, back), gv_ir_i64(ir, -(1L << zeros))));
}

static bool differ_by_a_constant(const sum_t* a, const sum_t* b) {
  bool holds = a->rest.count == b->rest.count;
  for (size_t i = 0; holds && i < a->rest.count; i++) holds = a->rest.items[i] == b->rest.items[i];
  for (int t = 0; holds && t < THREADS; t++) {
    holds = a->bytes[t] - b->bytes[t] == a->bytes[0] - b->bytes[0];
  }
  return holds;
}

static bool is_known_at(const finder_t* finder, LLVMValueRef value, LLVMValueRef place) {
  LLVMBasicBlockRef own = LLVMGetInstructionParent(value), other = LLVMGetInstructionParent(place);
  return own == other ? gv_llvm_comes_before(value, place)
                      : gv_flow_dominates(finder->divergence.flow, own, other);
}

// Tiles share a corner where they can, so that one instruction can load several.
static shape_t find_shape(finder_t* finder, LLVMValueRef base) {
  sum_t* sum = gv_ir_allocate(1, sizeof *sum);
  sum->zeros = ROW_ZEROS;
  if (!gv_varies(&finder->divergence, base) || !add_multiple(finder, base, 1, sum)) {
    return (shape_t){0};
  }
  const int64_t* bytes = sum->bytes;
  GV_EACH (other, finder->bases) {
    shape_t shape = *(shape_t*)gv_table_get(&finder->shapes, other);
    shape.offset = bytes[0] - shape.sum->bytes[0];
    if (differ_by_a_constant(sum, shape.sum) && is_known_at(finder, other, base)) return shape;
  }
  shape_t shape = {bytes[LANE_OF_ROW_1] - bytes[0], (bytes[1] - bytes[0]) / 2, .sum = sum};
  for (int t = 0; t < THREADS; t++) {
    int lane = t % GV_CUDA_LANES;
    int64_t corner = bytes[t - lane];
    if (bytes[t] != corner + row_of(lane) * shape.row_step + column_of(lane) * shape.column_step) {
      return (shape_t){0};
    }
    if (corner) sum->zeros = GV_MIN(sum->zeros, (unsigned)__builtin_ctzll(corner));
  }
  shape.corner = find_corner(finder->ir, base, shape, sum->zeros);
  gv_values_add(&finder->bases, base);
  return shape;
}

static const shape_t* shape_of(finder_t* finder, LLVMValueRef base) {
  shape_t* shape = gv_table_get(&finder->shapes, base);
  if (shape) return shape;
  gv_table_put(&finder->shapes, base, shape = gv_ir_allocate(1, sizeof *shape));
  *shape = find_shape(finder, base);
  return shape;
}

// Operands ----------------------------------------------------------------------------------------

static bool is_plain_load(LLVMValueRef value, LLVMValueRef product) {
  return LLVMIsALoadInst(value) && !LLVMGetVolatile(value) && !LLVMIsAtomic(value) &&
         gv_ir_space(gv_ir_address(value)) == GV_IR_THREADGROUP &&
         LLVMGetInstructionParent(value) == LLVMGetInstructionParent(product);
}

// The load that gives one of a pair's elements, or both. Or some other value.
static LLVMValueRef source_of(LLVMValueRef pair, int which) {
  while (LLVMIsAInsertElementInst(pair) && LLVMIsAConstantInt(LLVMGetOperand(pair, 2))) {
    if (LLVMConstIntGetSExtValue(LLVMGetOperand(pair, 2)) == which) return LLVMGetOperand(pair, 1);
    pair = LLVMGetOperand(pair, 0);
  }
  return pair;
}

static bool reads_same_memory(LLVMValueRef earlier, LLVMValueRef later) {
  for (; earlier != later; earlier = LLVMGetNextInstruction(earlier)) {
    if (gv_ir_called(earlier, "metal.matrix.load")) continue;
    if (gv_cuda_is_obstacle(earlier, GV_IR_THREADGROUP, false)) return false;
  }
  return true;
}

// NULL if the pair is not a tile's.
static LLVMValueRef load_as_tile(finder_t* finder, LLVMValueRef pair, LLVMValueRef product) {
  gv_ir_t* ir = finder->ir;
  int64_t size = (int64_t)gv_ir_size(ir, LLVMTypeOf(pair)) / 2, offsets[2];
  LLVMValueRef loads[2];
  const shape_t* shapes[2];
  for (int i = 0; i < 2; i++) {
    loads[i] = source_of(pair, i);
    if (!is_plain_load(loads[i], product)) return NULL;
    shapes[i] =
        shape_of(finder, gv_llvm_strip_offsets(gv_ir_address(loads[i]), ir->module, &offsets[i]));
    offsets[i] += shapes[i]->offset + (LLVMTypeOf(loads[i]) == LLVMTypeOf(pair) ? i * size : 0);
  }
  const shape_t* shape = shapes[0];
  int last = gv_llvm_comes_before(loads[0], loads[1]);
  if (!shape->corner || !shapes[1]->corner || !differ_by_a_constant(shape->sum, shapes[1]->sum) ||
      !reads_same_memory(loads[!last], loads[last])) {
    return NULL;
  }
  offsets[1] += shapes[1]->sum->bytes[0] - shape->sum->bytes[0];
  bool is_transposed = shape->column_step != size;
  int64_t stride = is_transposed ? shape->column_step : shape->row_step;
  if (offsets[1] - offsets[0] != shape->column_step || stride % size ||
      (is_transposed && shape->row_step != size)) {
    return NULL;
  }
  gv_ir_before(ir, loads[last]);
  return gv_ir_call(ir,
                    gv_ir_format("metal.matrix.load.%s.p3", gv_cuda_element_name(LLVMTypeOf(pair))),
                    LLVMTypeOf(pair),
                    GV_VALUES(gv_ir_offset(ir, shape->corner, gv_ir_i64(ir, offsets[0])),
                              gv_ir_i64(ir, stride / size), gv_ir_constant(ir->i1, is_transposed)));
}

void gv_cuda_find_tiles(gv_ir_kernel_t* kernel) {
  if (!gv_ir_calls(kernel->module, "metal.matrix.multiply").count) return;
  gv_ir_run_llvm(kernel, "function(loop-simplify,lcssa)");
  finder_t finder = {gv_ir_open(kernel->module)};
  finder.zeros.ir = finder.ir;
  gv_zeros_find(&finder.zeros);
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    finder.divergence = gv_divergence_analyze(function);
    finder.bases = GV_NO_VALUES;
    GV_EACH (product, gv_ir_instructions(function)) {
      for (unsigned i = 0; i < 2 && gv_ir_called(product, "metal.matrix.multiply"); i++) {
        LLVMValueRef pair = LLVMGetOperand(product, i), tile = gv_table_get(&finder.tiles, pair);
        if (!tile && !(tile = load_as_tile(&finder, pair, product))) continue;
        gv_table_put(&finder.tiles, pair, tile);
        LLVMSetOperand(product, i, tile);
      }
    }
  }
  gv_cuda_describe_operations(kernel);
  gv_ir_run_llvm(kernel, "function(adce)");
}
