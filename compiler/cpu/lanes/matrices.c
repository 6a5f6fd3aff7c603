// The operations on 8x8 matrices. `expand-matrices` has made their elements floats or integers.
//
// A matrix is two vectors. Each run of lanes holds four rows: their even columns in the first
// vector, and their odd columns in the second.
#include "cpu/lanes/access.h"
#include "cpu/passes.h"

enum { SIDE = 8, ELEMENTS = SIDE * SIDE };

// The lane that holds an element, as docs/kernel-ir.md has it.
static int holder(int row, int column) {
  return (row & 4) << 2 | (column & 4) << 1 | (row & 3) << 1 | (column & 2) >> 1;
}

static gv_parts_t multiply(gv_program_t* p, LLVMValueRef call) {
  gv_parts_t a = gv_wide_parts(p, LLVMGetOperand(call, 0));
  gv_parts_t b = gv_wide_parts(p, LLVMGetOperand(call, 1));
  gv_parts_t sums = gv_wide_parts(p, LLVMGetOperand(call, 2));
  for (int k = 0; k < SIDE; k++) {
    int in_a[GV_LANES], in_b[GV_LANES];
    for (int row = 0; row < SIDE; row++) {
      for (int column = 0; column < SIDE; column += 2) {
        in_a[holder(row, column)] = holder(row, k);
        in_b[holder(row, column)] = holder(k, column);
      }
    }
    LLVMValueRef left = gv_ir_shuffle(p->ir, a.items[k % 2], NULL, in_a, GV_LANES);
    for (int i = 0; i < 2; i++) {
      LLVMValueRef right = gv_ir_shuffle(p->ir, b.items[i], NULL, in_b, GV_LANES);
      sums.items[i] = gv_ir_intrinsic(p->ir, "llvm.fmuladd", LLVMTypeOf(left),
                                      GV_VALUES(left, right, sums.items[i]));
    }
  }
  return sums;
}

// Memory ------------------------------------------------------------------------------------------

// The matrix in memory: lines of 8 elements, which are its rows or its columns.
typedef struct lines_t {
  LLVMValueRef corner, stride;  // The stride is in bytes.
  bool are_columns;
} lines_t;

static lines_t lines_of(gv_program_t* p, LLVMValueRef call) {
  return (lines_t){gv_of_any_lane(p, LLVMGetOperand(call, 0)),
                   gv_of_any_lane(p, LLVMGetOperand(call, 1)),
                   !LLVMIsNull(LLVMGetOperand(call, 2))};
}

static LLVMValueRef line_address(gv_program_t* p, lines_t lines, int line) {
  return gv_ir_offset(p->ir, lines.corner, gv_ir_apply(p->ir, LLVMMul, lines.stride, line));
}

// An element's place among the lines, end to end.
static int place_of(lines_t lines, int row, int column) {
  return lines.are_columns ? column * SIDE + row : row * SIDE + column;
}

static LLVMValueRef load_lines(gv_program_t* p, lines_t lines, LLVMTypeRef element, int first,
                               int count) {
  bool has_no_gaps = lines.stride == gv_ir_i64(p->ir, SIDE * (int64_t)gv_ir_size(p->ir, element));
  if (count == 1 || has_no_gaps) {
    return gv_load_at(p, LLVMVectorType(element, SIDE * count), line_address(p, lines, first), 0);
  }
  int indices[ELEMENTS];
  for (int i = 0; i < SIDE * count; i++) indices[i] = i;
  LLVMValueRef upper = load_lines(p, lines, element, first, count / 2);
  LLVMValueRef lower = load_lines(p, lines, element, first + count / 2, count / 2);
  return gv_ir_shuffle(p->ir, upper, lower, indices, SIDE * count);
}

static gv_parts_t load(gv_program_t* p, LLVMValueRef call) {
  lines_t lines = lines_of(p, call);
  LLVMTypeRef element = gv_part_types(p, LLVMTypeOf(call)).items[0];
  LLVMValueRef upper = load_lines(p, lines, element, 0, SIDE / 2);
  LLVMValueRef lower = load_lines(p, lines, element, SIDE / 2, SIDE / 2);
  gv_parts_t parts = {0};
  for (int part = 0; part < 2; part++) {
    int indices[GV_LANES];
    for (int row = 0; row < SIDE; row++) {
      for (int column = part; column < SIDE; column += 2) {
        indices[holder(row, column)] = place_of(lines, row, column);
      }
    }
    gv_values_add(&parts, gv_ir_shuffle(p->ir, upper, lower, indices, GV_LANES));
  }
  return parts;
}

static void store(gv_program_t* p, LLVMValueRef call) {
  lines_t lines = lines_of(p, call);
  gv_parts_t parts = gv_wide_parts(p, LLVMGetOperand(call, 3));
  int indices[ELEMENTS];
  for (int row = 0; row < SIDE; row++) {
    for (int column = 0; column < SIDE; column++) {
      indices[place_of(lines, row, column)] = column % 2 * GV_LANES + holder(row, column);
    }
  }
  LLVMValueRef all = gv_ir_shuffle(p->ir, parts.items[0], parts.items[1], indices, ELEMENTS);
  for (int line = 0; line < SIDE; line++) {
    for (int i = 0; i < SIDE; i++) indices[i] = line * SIDE + i;
    gv_store_at(p, gv_ir_shuffle(p->ir, all, NULL, indices, SIDE), line_address(p, lines, line), 0);
  }
}

gv_parts_t gv_write_matrix_operation(gv_program_t* p, LLVMValueRef call) {
  if (gv_ir_called(call, GV_CPU_MATRIX_LOAD)) return load(p, call);
  if (!gv_ir_called(call, GV_CPU_MATRIX_STORE)) return multiply(p, call);
  store(p, call);
  return GV_NO_VALUES;
}
