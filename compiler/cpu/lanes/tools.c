// Small pieces that many parts of a vector program are made of.
#include "base/memory.h"
#include "cpu/lanes/program.h"
#include "cpu/passes.h"

enum { VECTOR_ALIGNMENT = 64 };

LLVMBasicBlockRef gv_new_block(gv_program_t* p) {
  LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(p->ir->context, p->function, "");
  LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(p->ir->b));
  return block;
}

LLVMValueRef gv_mask_bits(gv_program_t* p, LLVMValueRef mask) {
  return LLVMBuildBitCast(p->ir->b, mask, p->ir->i32, "");
}

// Without mask registers, LLVM would take the bits apart one at a time.
LLVMValueRef gv_mask_of(gv_program_t* p, LLVMValueRef bits) {
  gv_ir_t* ir = p->ir;
  if (p->has_avx512) return LLVMBuildBitCast(ir->b, bits, gv_wide_type(ir->i1), "");
  int byte_of[GV_LANES];
  LLVMValueRef bit_of[GV_LANES];
  for (int lane = 0; lane < GV_LANES; lane++) {
    byte_of[lane] = lane / 8;
    bit_of[lane] = gv_ir_constant(ir->i8, 1 << lane % 8);
  }
  LLVMValueRef bytes = LLVMBuildBitCast(ir->b, bits, LLVMVectorType(ir->i8, GV_LANES / 8), "");
  bytes = gv_ir_shuffle(ir, bytes, NULL, byte_of, GV_LANES);
  bytes = LLVMBuildAnd(ir->b, bytes, LLVMConstVector(bit_of, GV_LANES), "");
  return LLVMBuildICmp(ir->b, LLVMIntNE, bytes, LLVMConstNull(LLVMTypeOf(bytes)), "");
}

LLVMValueRef gv_both(gv_program_t* p, LLVMValueRef a, LLVMValueRef b) {
  if (LLVMIsAConstantInt(a)) return LLVMIsNull(a) ? a : b;
  if (LLVMIsAConstantInt(b)) return LLVMIsNull(b) ? b : a;
  return a == b ? a : LLVMBuildAnd(p->ir->b, a, b, "");
}

// An inactive lane computes rubbish, which can be poison.
LLVMValueRef gv_mask_where(gv_program_t* p, LLVMValueRef mask, LLVMValueRef condition) {
  if (!LLVMIsAConstant(condition) || LLVMIsUndef(condition)) {
    condition = LLVMBuildFreeze(p->ir->b, condition, "");
  }
  return LLVMBuildAnd(p->ir->b, mask, condition, "");
}

LLVMValueRef gv_all_are_active(gv_program_t* p) {
  return gv_ir_compare(p->ir, LLVMIntEQ, gv_mask_bits(p, p->mask), -1);
}

LLVMValueRef gv_of_last_lane(gv_program_t* p, LLVMValueRef part) {
  gv_ir_t* ir = p->ir;
  if (!gv_is_wide(part)) return part;
  LLVMValueRef zeros = gv_ir_intrinsic(
      ir, "llvm.ctlz", ir->i32, GV_VALUES(gv_mask_bits(p, p->mask), gv_ir_constant(ir->i1, 1)));
  return LLVMBuildExtractElement(ir->b, part, gv_ir_apply(ir, LLVMXor, zeros, GV_LANES - 1), "");
}

LLVMValueRef gv_of_any_lane(gv_program_t* p, LLVMValueRef value) {
  gv_ir_t* ir = p->ir;
  gv_shape_t shape = gv_lane_plan_shape(p->plan, value);
  if (shape.kind != GV_LINEAR || shape.offsets[0]) return gv_of_last_lane(p, gv_scalar(p, value));
  gv_line_t line = gv_line(p, value);
  if (line.holds == gv_ir_constant(ir->i1, 1)) return line.bases[0];
  LLVMBasicBlockRef ends[2] = {LLVMGetInsertBlock(ir->b)};
  LLVMBasicBlockRef after = gv_new_block(p), slow = gv_new_block(p);
  gv_expect_taken(p, LLVMBuildCondBr(ir->b, line.holds, after, slow));
  LLVMPositionBuilderAtEnd(ir->b, slow);
  LLVMValueRef last = gv_of_last_lane(p, gv_scalar(p, value));
  ends[1] = LLVMGetInsertBlock(ir->b);
  gv_end_if(p, after);
  return gv_phi(p, line.bases[0], last, ends);
}

static LLVMValueRef slice(gv_program_t* p, LLVMValueRef a, LLVMValueRef b, unsigned first,
                          unsigned count) {
  int indices[GV_LANES];
  for (unsigned i = 0; i < count; i++) indices[i] = (int)(first + i);
  return gv_ir_shuffle(p->ir, a, b, indices, count);
}

LLVMValueRef gv_run_of(gv_program_t* p, LLVMValueRef wide, unsigned run) {
  return slice(p, wide, NULL, run * GV_RUN, GV_RUN);
}

LLVMValueRef gv_join_runs(gv_program_t* p, LLVMValueRef first, LLVMValueRef second) {
  return slice(p, first, second, 0, GV_LANES);
}

LLVMValueRef gv_scratch(gv_program_t* p, unsigned index, size_t size) {
  LLVMValueRef* room = &p->scratch[index];
  if (!*room || LLVMGetArrayLength2(LLVMGetAllocatedType(*room)) < size) {
    *room = gv_ir_variable(p->ir, LLVMArrayType2(p->ir->i8, size));
    LLVMSetAlignment(*room, VECTOR_ALIGNMENT);
  }
  return *room;
}

void gv_call_host(gv_program_t* p, size_t field, gv_values_t arguments) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef function = gv_cpu_read(ir, p->shared, field, ir->pointer);
  LLVMBuildCall2(ir->b, gv_ir_function_type(ir->none, arguments), function, arguments.items,
                 arguments.count, "");
}

LLVMBasicBlockRef gv_begin_if(gv_program_t* p, LLVMValueRef condition) {
  LLVMBasicBlockRef after = gv_new_block(p);
  LLVMBasicBlockRef body = gv_new_block(p);
  LLVMBuildCondBr(p->ir->b, condition, body, after);
  LLVMPositionBuilderAtEnd(p->ir->b, body);
  return after;
}

void gv_end_if(gv_program_t* p, LLVMBasicBlockRef after) {
  LLVMBuildBr(p->ir->b, after);
  LLVMPositionBuilderAtEnd(p->ir->b, after);
}

LLVMValueRef gv_phi(gv_program_t* p, LLVMValueRef a, LLVMValueRef b, LLVMBasicBlockRef from[2]) {
  LLVMValueRef phi = LLVMBuildPhi(p->ir->b, LLVMTypeOf(a), "");
  LLVMAddIncoming(phi, (LLVMValueRef[]){a, b}, from, 2);
  return phi;
}

void gv_expect_taken(gv_program_t* p, LLVMValueRef branch) {
  enum { ODDS = 2000 };
  gv_ir_t* ir = p->ir;
  const char name[] = "branch_weights";
  LLVMMetadataRef items[] = {LLVMMDStringInContext2(ir->context, name, sizeof name - 1),
                             LLVMValueAsMetadata(gv_ir_i32(ir, ODDS)),
                             LLVMValueAsMetadata(gv_ir_i32(ir, 1))};
  LLVMMetadataRef weights = LLVMMDNodeInContext2(ir->context, items, GV_COUNT(items));
  LLVMSetMetadata(branch, gv_ir_metadata_kind(branch, "prof"),
                  LLVMMetadataAsValue(ir->context, weights));
}

// Loops over lanes --------------------------------------------------------------------------------

// A part's lanes lie in memory as elements of this type.
static LLVMTypeRef cell_type(const gv_program_t* p, LLVMTypeRef type) {
  if (!gv_ir_is(type, LLVMIntegerTypeKind)) return type;
  return LLVMIntTypeInContext(p->ir->context, 8 * LLVMABISizeOfType(p->ir->layout, type));
}

static LLVMValueRef resize(gv_program_t* p, LLVMValueRef value, LLVMTypeRef scalar) {
  LLVMTypeRef type = gv_ir_type_like(LLVMTypeOf(value), scalar);
  return type == LLVMTypeOf(value) ? value : LLVMBuildIntCast2(p->ir->b, value, type, false, "");
}

static LLVMValueRef new_cells(gv_program_t* p, LLVMTypeRef scalar) {
  LLVMValueRef cells = gv_ir_variable(p->ir, gv_wide_type(cell_type(p, scalar)));
  LLVMSetAlignment(cells, VECTOR_ALIGNMENT);
  return cells;
}

static LLVMValueRef cell(gv_program_t* p, LLVMValueRef cells, LLVMValueRef lane) {
  return LLVMBuildGEP2(p->ir->b, LLVMGetElementType(LLVMGetAllocatedType(cells)), cells, &lane, 1,
                       "");
}

gv_parts_t gv_for_each_lane(gv_program_t* p, LLVMValueRef instruction, gv_values_t operands,
                            gv_lane_step_t step) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef* inputs = gv_ir_allocate(operands.count, sizeof *inputs);
  for (size_t i = 0; i < operands.count; i++) {
    if (!gv_is_wide(operands.items[i])) continue;
    LLVMTypeRef scalar = LLVMGetElementType(LLVMTypeOf(operands.items[i]));
    inputs[i] = new_cells(p, scalar);
    LLVMValueRef cells = resize(p, operands.items[i], cell_type(p, scalar));
    LLVMSetAlignment(LLVMBuildStore(ir->b, cells, inputs[i]), VECTOR_ALIGNMENT);
  }
  LLVMValueRef left = gv_ir_variable(ir, ir->i32);
  LLVMBuildStore(ir->b, gv_mask_bits(p, p->mask), left);
  LLVMBasicBlockRef after = gv_new_block(p), loop = gv_new_block(p);
  gv_end_if(p, loop);

  LLVMValueRef bits = LLVMBuildLoad2(ir->b, ir->i32, left, "");
  LLVMValueRef lane =
      gv_ir_intrinsic(ir, "llvm.cttz", ir->i32, GV_VALUES(bits, gv_ir_constant(ir->i1, 1)));
  gv_values_t scalars = {0};
  for (size_t i = 0; i < operands.count; i++) {
    LLVMValueRef scalar = operands.items[i];
    if (inputs[i]) {
      LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(scalar));
      scalar = LLVMBuildLoad2(ir->b, cell_type(p, type), cell(p, inputs[i], lane), "");
      scalar = resize(p, scalar, type);
    }
    gv_values_add(&scalars, scalar);
  }
  gv_parts_t results = step(p, instruction, scalars);
  gv_values_t outputs = {0};
  GV_EACH (result, results) {
    LLVMValueRef cells = new_cells(p, LLVMTypeOf(result));
    LLVMBuildStore(ir->b, resize(p, result, cell_type(p, LLVMTypeOf(result))),
                   cell(p, cells, lane));
    gv_values_add(&outputs, cells);
  }
  bits = LLVMBuildAnd(ir->b, bits, gv_ir_apply(ir, LLVMSub, bits, 1), "");
  LLVMBuildStore(ir->b, bits, left);
  LLVMBuildCondBr(ir->b, gv_ir_compare(ir, LLVMIntNE, bits, 0), loop, after);

  LLVMPositionBuilderAtEnd(ir->b, after);
  for (size_t i = 0; i < outputs.count; i++) {
    LLVMValueRef cells = outputs.items[i];
    LLVMValueRef load = LLVMBuildLoad2(ir->b, LLVMGetAllocatedType(cells), cells, "");
    LLVMSetAlignment(load, VECTOR_ALIGNMENT);
    outputs.items[i] = resize(p, load, LLVMTypeOf(results.items[i]));
  }
  return outputs;
}
