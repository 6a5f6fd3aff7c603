// Branches, loops and phis.
//
// Each block has a variable for the lanes that wait to run it, and each phi has variables for its
// value. An edge assigns them, and then the program goes to the earliest block that can have lanes.
// LLVM's mem2reg turns the variables back into phis.
#include <llvm-c/DebugInfo.h>

#include "cpu/lanes/program.h"

static LLVMValueRef load(gv_program_t* p, LLVMValueRef variable) {
  return LLVMBuildLoad2(p->ir->b, LLVMGetAllocatedType(variable), variable, "");
}

// Phis --------------------------------------------------------------------------------------------

// Whether `value` is the phi plus numbers that all lanes share.
static bool steps_from(const gv_program_t* p, LLVMValueRef value, LLVMValueRef phi) {
  while (gv_ir_opcode(value) == LLVMAdd || gv_ir_opcode(value) == LLVMGetElementPtr) {
    bool is_second = gv_is_uniform(p, LLVMGetOperand(value, 0));
    if (!gv_is_uniform(p, LLVMGetOperand(value, !is_second))) return false;
    value = LLVMGetOperand(value, is_second);
  }
  return value == phi;
}

// How far each lane is from the first base. A loop that only adds steps leaves that as it is.
static LLVMValueRef distances(gv_program_t* p, LLVMValueRef phi, LLVMValueRef incoming) {
  LLVMBuilderRef b = p->ir->b;
  if (steps_from(p, incoming, phi)) return gv_written(p, phi)->distances;
  LLVMValueRef lanes = gv_wide(p, incoming), base = gv_line(p, incoming).bases[0];
  if (gv_ir_is(LLVMTypeOf(base), LLVMPointerTypeKind)) {
    lanes = LLVMBuildPtrToInt(b, lanes, gv_wide_type(p->ir->i64), "");
    base = LLVMBuildPtrToInt(b, base, p->ir->i64, "");
  }
  return LLVMBuildSub(b, lanes, gv_widen(p, base), "");
}

// What an edge gives a phi: its parts, or for a linear one its distances, its check and its bases.
static gv_values_t phi_fields(gv_program_t* p, LLVMValueRef phi, LLVMValueRef incoming) {
  gv_shape_t shape = gv_lane_plan_shape(p->plan, phi);
  if (shape.kind != GV_LINEAR)
    return shape.kind == GV_UNIFORM ? gv_parts(p, incoming) : gv_wide_parts(p, incoming);
  gv_values_t fields = {0};
  gv_values_add(&fields, distances(p, phi, incoming));
  gv_line_t line = gv_line(p, incoming);
  gv_values_add(&fields, line.holds);
  for (int run = 0; run <= shape.is_split; run++) gv_values_add(&fields, line.bases[run]);
  return fields;
}

static void declare_phi(gv_program_t* p, LLVMValueRef phi) {
  GV_EACH (field, phi_fields(p, phi, LLVMGetUndef(LLVMTypeOf(phi)))) {
    gv_values_add(&gv_written(p, phi)->variables, gv_ir_variable(p->ir, LLVMTypeOf(field)));
  }
}

static void read_phi(gv_program_t* p, LLVMValueRef phi) {
  gv_written_t* written = gv_written(p, phi);
  gv_values_t fields = {0};
  GV_EACH (variable, written->variables) gv_values_add(&fields, load(p, variable));
  if (gv_lane_plan_shape(p->plan, phi).kind == GV_LINEAR) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a linear value has these fields.
    written->line = (gv_line_t){{fields.items[2], fields.items[fields.count - 1]}, fields.items[1]};
    written->distances = fields.items[0];
    fields.count = 0;
  }
  written->parts = fields;
}

// Moves -------------------------------------------------------------------------------------------

static void send(gv_program_t* p, const gv_lane_block_t* from, const gv_lane_block_t* to,
                 LLVMValueRef lanes) {
  LLVMBuilderRef b = p->ir->b;
  bool joins_others = gv_block_awaits(from, to);
  GV_EACH (phi, gv_ir_phis(to->source)) {
    gv_values_t fields = phi_fields(p, phi, gv_ir_incoming(phi, from->source));
    for (size_t i = 0; i < fields.count; i++) {
      LLVMValueRef variable = gv_written(p, phi)->variables.items[i];
      LLVMValueRef value = fields.items[i];
      if (joins_others) value = LLVMBuildSelect(b, lanes, value, load(p, variable), "");
      LLVMBuildStore(b, value, variable);
    }
  }
  if (to->twin) return;
  LLVMBuildStore(b, joins_others ? LLVMBuildOr(b, load(p, to->waiting), lanes, "") : lanes,
                 to->waiting);
}

// Says that no lane waits at a block, on a path where none can.
static void clear(gv_program_t* p, const gv_lane_block_t* block) {
  LLVMBuildStore(p->ir->b, LLVMConstNull(gv_wide_type(p->ir->i1)), block->waiting);
  GV_EACH (phi, gv_ir_phis(block->source)) {
    GV_EACH (variable, gv_written(p, phi)->variables) {
      LLVMBuildStore(p->ir->b, LLVMGetUndef(LLVMGetAllocatedType(variable)), variable);
    }
  }
}

static void finish(gv_program_t* p, const gv_move_t* move) {
  const gv_lane_block_t* next = gv_lane_plan_next(p->plan, move);
  for (const gv_lane_block_t* each = NULL; (each = gv_lane_plan_awaited(p->plan, next, each));) {
    if (!gv_move_awaits(move, each)) clear(p, each);
  }
  LLVMBuildBr(p->ir->b, next->start);
}

static void take_edge(gv_program_t* p, const gv_lane_block_t* from, gv_lane_block_t* to) {
  send(p, from, to, from->mask);
  finish(p, &(gv_move_t){from, {to}, 1});
}

static void write_branch(gv_program_t* p, const gv_lane_block_t* block, LLVMValueRef branch) {
  gv_ir_t* ir = p->ir;
  gv_lane_block_t* taken = gv_lane_plan_block(p->plan, LLVMGetSuccessor(branch, 0));
  if (!LLVMIsConditional(branch) || LLVMGetSuccessor(branch, 1) == taken->source) {
    take_edge(p, block, taken);
    return;
  }
  gv_lane_block_t* other = gv_lane_plan_block(p->plan, LLVMGetSuccessor(branch, 1));
  LLVMValueRef condition = gv_scalar(p, LLVMGetCondition(branch));
  if (gv_lane_plan_diverges(p->plan, block)) {
    LLVMValueRef lanes = gv_mask_where(p, block->mask, condition);
    send(p, block, taken, lanes);
    send(p, block, other, LLVMBuildXor(ir->b, block->mask, lanes, ""));
    finish(p, &(gv_move_t){block, {taken, other}, 2});
  } else {
    LLVMBasicBlockRef otherwise = gv_begin_if(p, condition);
    take_edge(p, block, taken);
    LLVMPositionBuilderAtEnd(ir->b, otherwise);
    take_edge(p, block, other);
  }
}

static void write_return(gv_program_t* p, LLVMValueRef end) {
  if (LLVMGetNumOperands(end) == 0) {
    LLVMBuildRetVoid(p->ir->b);
  } else {
    gv_parts_t parts = gv_wide_parts(p, LLVMGetOperand(end, 0));
    LLVMBuildAggregateRet(p->ir->b, parts.items, parts.count);
  }
}

// Blocks ------------------------------------------------------------------------------------------

// Code for a uniform value runs once, unmasked, so a block must not run without a lane.
static void skip_if_empty(gv_program_t* p, const gv_lane_block_t* block) {
  if (!block->may_be_empty || !gv_lane_plan_awaited(p->plan, block, NULL)) return;
  LLVMBasicBlockRef body =
      gv_begin_if(p, gv_ir_compare(p->ir, LLVMIntEQ, gv_mask_bits(p, block->mask), 0));
  finish(p, &(gv_move_t){block});
  LLVMPositionBuilderAtEnd(p->ir->b, body);
}

static void write_block(gv_program_t* p, gv_lane_block_t* block) {
  LLVMPositionBuilderAtEnd(p->ir->b, block->start);
  LLVMSetCurrentDebugLocation2(p->ir->b, NULL);
  p->block = block;
  p->mask = block->mask = block->twin ? block->twin->mask : load(p, block->waiting);
  if (!block->twin) skip_if_empty(p, block);
  GV_EACH (instruction, gv_ir_block_instructions(block->source)) {
    LLVMSetCurrentDebugLocation2(p->ir->b, LLVMInstructionGetDebugLoc(instruction));
    switch (gv_ir_opcode(instruction)) {
      case LLVMPHI: read_phi(p, instruction); break;
      case LLVMBr: write_branch(p, block, instruction); break;
      case LLVMRet: write_return(p, instruction); break;
      default: gv_write_instruction(p, instruction); break;
    }
  }
}

void gv_write_blocks(gv_program_t* p) {
  const gv_lane_plan_t* plan = p->plan;
  for (size_t i = 0; i < plan->block_count; i++) {
    gv_lane_block_t* block = &plan->blocks[i];
    block->start = LLVMAppendBasicBlockInContext(p->ir->context, p->function, "");
    block->waiting = gv_ir_variable(p->ir, LLVMTypeOf(p->mask));
    GV_EACH (phi, gv_ir_phis(block->source)) declare_phi(p, phi);
  }
  LLVMBuildStore(p->ir->b, p->mask, plan->blocks[0].waiting);
  LLVMBuildBr(p->ir->b, plan->blocks[0].start);
  for (size_t i = 0; i < plan->block_count; i++) write_block(p, &plan->blocks[i]);
}
