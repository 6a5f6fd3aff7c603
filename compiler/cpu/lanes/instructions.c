// Sends each instruction to the code for its kind, and handles calls and regrouping.
#include <string.h>

#include "cpu/lanes/program.h"
#include "cpu/passes.h"
#include "llvm/bridge.h"

// Regrouping --------------------------------------------------------------------------------------

static gv_parts_t parts_for(gv_program_t* p, LLVMValueRef instruction, unsigned operand) {
  LLVMValueRef value = LLVMGetOperand(instruction, operand);
  return gv_is_uniform(p, instruction) ? gv_parts(p, value) : gv_wide_parts(p, value);
}

// The first part of the member that an extractvalue or an insertvalue names.
static size_t member_start(const gv_program_t* p, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  size_t start = 0;
  for (unsigned depth = 0; depth < LLVMGetNumIndices(instruction); depth++) {
    unsigned index = LLVMGetIndices(instruction)[depth];
    if (gv_ir_is(type, LLVMArrayTypeKind)) {
      type = LLVMGetElementType(type);
      start += index * gv_part_types(p, type).count;
      continue;
    }
    for (unsigned i = 0; i < index; i++) {
      start += gv_part_types(p, LLVMStructGetTypeAtIndex(type, i)).count;
    }
    type = LLVMStructGetTypeAtIndex(type, index);
  }
  return start;
}

static gv_parts_t extract_member(gv_program_t* p, LLVMValueRef instruction) {
  return (gv_parts_t){parts_for(p, instruction, 0).items + member_start(p, instruction),
                      gv_part_types(p, LLVMTypeOf(instruction)).count};
}

static gv_parts_t insert_member(gv_program_t* p, LLVMValueRef instruction) {
  gv_parts_t parts = parts_for(p, instruction, 0);
  size_t at = member_start(p, instruction);
  GV_EACH (part, parts_for(p, instruction, 1)) parts.items[at++] = part;
  return parts;
}

static LLVMValueRef pick(gv_program_t* p, LLVMValueRef index, size_t wanted, LLVMValueRef chosen,
                         LLVMValueRef otherwise) {
  LLVMValueRef is_chosen = gv_ir_compare(p->ir, LLVMIntEQ, index, (int64_t)wanted);
  if (LLVMIsAConstantInt(is_chosen)) return LLVMIsNull(is_chosen) ? otherwise : chosen;
  return LLVMBuildSelect(p->ir->b, is_chosen, chosen, otherwise, "");
}

static gv_parts_t extract_element(gv_program_t* p, LLVMValueRef instruction) {
  gv_parts_t parts = parts_for(p, instruction, 0);
  LLVMValueRef index = gv_scalar(p, LLVMGetOperand(instruction, 1));
  for (size_t i = 1; i < parts.count; i++) {
    parts.items[0] = pick(p, index, i, parts.items[i], parts.items[0]);
  }
  return (gv_parts_t){parts.items, 1};
}

static gv_parts_t insert_element(gv_program_t* p, LLVMValueRef instruction) {
  gv_parts_t parts = parts_for(p, instruction, 0);
  LLVMValueRef element = parts_for(p, instruction, 1).items[0];
  LLVMValueRef index = gv_scalar(p, LLVMGetOperand(instruction, 2));
  for (size_t i = 0; i < parts.count; i++) {
    parts.items[i] = pick(p, index, i, element, parts.items[i]);
  }
  return parts;
}

static gv_parts_t shuffle_elements(gv_program_t* p, LLVMValueRef instruction) {
  gv_parts_t all = parts_for(p, instruction, 0), parts = {0};
  GV_EACH (part, parts_for(p, instruction, 1)) gv_values_add(&all, part);
  for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++) {
    int index = LLVMGetMaskValue(instruction, i);
    gv_values_add(&parts, all.items[index < 0 ? 0 : index]);
  }
  return parts;
}

// Calls -------------------------------------------------------------------------------------------

static gv_parts_t call_function(gv_program_t* p, LLVMValueRef call) {
  gv_values_t arguments = {0};
  GV_EACH (each, GV_VALUES(p->shared, p->simdgroup, gv_mask_bits(p, p->mask))) {
    gv_values_add(&arguments, each);
  }
  GV_EACH (argument, gv_ir_operands(call)) {
    GV_EACH (part, gv_wide_parts(p, argument)) gv_values_add(&arguments, part);
  }
  LLVMValueRef function = gv_table_get(p->functions, gv_ir_callee(call));
  LLVMValueRef result = LLVMBuildCall2(p->ir->b, LLVMGlobalGetValueType(function), function,
                                       arguments.items, arguments.count, "");
  return gv_unpack(p, result, gv_part_types(p, LLVMTypeOf(call)).count);
}

static gv_parts_t call_for_lane(gv_program_t* p, LLVMValueRef call, gv_values_t operands) {
  LLVMValueRef function = gv_ir_callee(call);
  LLVMValueRef result = LLVMBuildCall2(p->ir->b, LLVMGlobalGetValueType(function), function,
                                       operands.items, operands.count, "");
  return gv_unpack(p, result, gv_part_types(p, LLVMTypeOf(call)).count);
}

static gv_parts_t call_serial(gv_program_t* p, LLVMValueRef call) {
  gv_values_t operands = {0};
  GV_EACH (operand, gv_ir_operands(call)) gv_values_add(&operands, gv_scalar(p, operand));
  return gv_for_each_lane(p, call, operands, call_for_lane);
}

static gv_parts_t report_one(gv_program_t* p, LLVMValueRef call, gv_values_t operands) {
  (void)call;
  GV_CALL_HOST(p, report, GV_VALUES(p->shared, operands.items[0], operands.items[1]));
  return GV_NO_VALUES;
}

static gv_parts_t one_part(LLVMValueRef part) {
  gv_parts_t parts = {0};
  gv_values_add(&parts, part);
  return parts;
}

// The checker answers in the place of the second operand.
static gv_parts_t check(gv_program_t* p, LLVMValueRef call) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef mask = gv_mask_where(p, p->mask, gv_wide(p, LLVMGetOperand(call, 1)));
  LLVMValueRef lanes = gv_mask_bits(p, mask);
  LLVMBasicBlockRef ends[2] = {LLVMGetInsertBlock(ir->b)};
  LLVMBasicBlockRef after = gv_begin_if(p, gv_ir_compare(ir, LLVMIntNE, lanes, 0));
  LLVMValueRef operands[2];
  for (unsigned i = 0; i < 2; i++) {
    operands[i] = gv_scratch(p, i, GV_LANES * sizeof(uint64_t));
    LLVMSetAlignment(LLVMBuildStore(ir->b, gv_wide(p, LLVMGetOperand(call, 2 + i)), operands[i]),
                     1);
  }
  GV_CALL_HOST(
      p, check,
      GV_VALUES(p->shared, LLVMGetOperand(call, 0), p->simdgroup, lanes, operands[0], operands[1]));
  if (LLVMTypeOf(call) == ir->none) {
    gv_end_if(p, after);
    return GV_NO_VALUES;
  }
  LLVMTypeRef type = gv_wide_type(LLVMTypeOf(call));
  LLVMValueRef answers = LLVMBuildLoad2(ir->b, gv_wide_type(ir->i64), operands[1], "");
  LLVMSetAlignment(answers, 1);
  answers = LLVMBuildTruncOrBitCast(ir->b, answers, type, "");
  answers = LLVMBuildSelect(ir->b, mask, answers, LLVMConstNull(type), "");
  ends[1] = LLVMGetInsertBlock(ir->b);
  gv_end_if(p, after);
  return one_part(gv_phi(p, LLVMConstNull(type), answers, ends));
}

static void pace(gv_program_t* p) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef field =
      gv_ir_offset(ir, p->shared, gv_ir_i64(ir, offsetof(gv_cpu_shared_t, is_ahead)));
  LLVMValueRef is_ahead = LLVMBuildLoad2(ir->b, ir->i32, field, "");
  LLVMBasicBlockRef after = gv_begin_if(p, gv_ir_compare(ir, LLVMIntNE, is_ahead, 0));
  gv_give_way(p, offsetof(gv_cpu_shared_t, yield));
  gv_end_if(p, after);
}

static gv_parts_t call_operation(gv_program_t* p, LLVMValueRef call) {
  const char* name = gv_ir_called(call, "");
  if (strcmp(name, GV_CPU_SHARED) == 0) return one_part(p->shared);
  if (strcmp(name, GV_CPU_SIMDGROUP) == 0) return one_part(p->simdgroup);
  if (strcmp(name, "metal.never") == 0) return one_part(LLVMConstNull(p->ir->i1));
  if (strcmp(name, "metal.barrier") == 0) {
    gv_give_way(p, offsetof(gv_cpu_shared_t, barrier));
  } else if (strcmp(name, GV_CPU_YIELD) == 0) {
    gv_give_way(p, offsetof(gv_cpu_shared_t, yield));
  } else if (strcmp(name, GV_CPU_PACE) == 0) {
    pace(p);
  } else if (strcmp(name, "metal.trap") == 0) {
    GV_CALL_HOST(p, trap, GV_VALUES(p->shared));
  } else if (strcmp(name, "metal.report") == 0) {
    gv_values_t operands =
        GV_VALUES(gv_scalar(p, LLVMGetOperand(call, 0)), gv_scalar(p, LLVMGetOperand(call, 1)));
    gv_for_each_lane(p, call, operands, report_one);
  } else if (gv_ir_called(call, "metal.check")) {
    return check(p, call);
  } else if (strcmp(name, "metal.fence") == 0) {
    LLVMBuildFence(p->ir->b, LLVMAtomicOrderingSequentiallyConsistent, false, "");
  } else if (strcmp(name, "metal.simd_barrier") != 0 && strcmp(name, "metal.rejoin") != 0) {
    return gv_write_simd_function(p, call);
  }
  return GV_NO_VALUES;
}

gv_parts_t gv_refuse_call(gv_program_t* p, LLVMValueRef call) {
  gv_ir_refuse(p->kernel, call, "'%s' is called, and has no definition", gv_ir_called(call, ""));
  if (LLVMTypeOf(call) == p->ir->none) return GV_NO_VALUES;
  return gv_parts(p, LLVMGetUndef(LLVMTypeOf(call)));
}

static gv_parts_t call(gv_program_t* p, LLVMValueRef instruction) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  if (LLVMGetIntrinsicID(callee)) return gv_write_arithmetic(p, instruction);
  if (gv_table_get(p->functions, callee)) return call_function(p, instruction);
  return gv_cpu_is_serial(callee) ? call_serial(p, instruction) : call_operation(p, instruction);
}

// The pass `share-stack` has made room for every lane.
static gv_parts_t allocate(gv_program_t* p, LLVMValueRef source) {
  LLVMValueRef variable = gv_ir_variable(p->ir, LLVMGetAllocatedType(source));
  LLVMSetAlignment(variable, LLVMGetAlignment(source));
  gv_llvm_copy_declarations(p->ir->b, source, variable);
  return one_part(variable);
}

static gv_parts_t translate(gv_program_t* p, LLVMValueRef instruction) {
  if (gv_ir_address(instruction) && LLVMIsAtomic(instruction))
    return gv_write_atomic(p, instruction);
  switch (gv_ir_opcode(instruction)) {
    case LLVMAlloca: return allocate(p, instruction);
    case LLVMLoad: return gv_write_load(p, instruction);
    case LLVMStore: gv_write_store(p, instruction); return GV_NO_VALUES;
    case LLVMFence:
      LLVMBuildFence(p->ir->b, LLVMGetOrdering(instruction), false, "");
      return GV_NO_VALUES;
    case LLVMCall: return call(p, instruction);
    case LLVMExtractValue: return extract_member(p, instruction);
    case LLVMInsertValue: return insert_member(p, instruction);
    case LLVMExtractElement: return extract_element(p, instruction);
    case LLVMInsertElement: return insert_element(p, instruction);
    case LLVMShuffleVector: return shuffle_elements(p, instruction);
    case LLVMBitCast:
      return gv_regroup(p, parts_for(p, instruction, 0), gv_part_types(p, LLVMTypeOf(instruction)));
    default: return gv_write_arithmetic(p, instruction);
  }
}

void gv_write_instruction(gv_program_t* p, LLVMValueRef instruction) {
  if (gv_lane_plan_shape(p->plan, instruction).kind == GV_LINEAR) {
    gv_write_line(p, instruction);
  } else {
    gv_define(p, instruction, translate(p, instruction));
  }
}
