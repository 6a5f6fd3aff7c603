// The figures are rough cycles of a recent x86, for one turn of a loop in all 32 lanes.
#include "cpu/loop_costs.h"

#include "base/memory.h"
#include "cpu/passes.h"

#define SCALAR_STEP 0.27f
#define VECTOR_STEP 0.4f  // For each register.
#define TURN 1.5f
#define MISPREDICTION 6.0f  // On average, for a branch that depends on data.
#define LOAD_LATENCY 10.0f
#define SCATTERED_ACCESS 26.0f

enum { INNER_TURNS = 8, GAIN_OF_VECTORS = 4, DEEPEST = 12 };

// How a value changes from one turn of a loop to the next.
typedef enum motion_t {
  STILL,
  STEADY,    // By `step`.
  INDIRECT,  // In some other way that needs no result of an earlier turn.
  CARRIED,
} motion_t;

typedef struct change_t {
  motion_t motion;
  int64_t step;
} change_t;

typedef struct site_t {
  const gv_flow_t* flow;
  LLVMBasicBlockRef header;
  gv_map_t changes;
} site_t;

static change_t change_of_phi(const site_t* site, LLVMValueRef phi) {
  if (LLVMGetInstructionParent(phi) != site->header) return (change_t){CARRIED};
  GV_EACH (next, gv_ir_operands(phi)) {
    if (gv_ir_opcode(next) != LLVMAdd && gv_ir_opcode(next) != LLVMGetElementPtr) continue;
    LLVMValueRef step = LLVMIsAConstantInt(LLVMGetOperand(next, 1));
    if (LLVMGetOperand(next, 0) != phi) continue;
    return step ? (change_t){STEADY, LLVMConstIntGetSExtValue(step)} : (change_t){INDIRECT};
  }
  return (change_t){CARRIED};
}

static change_t change_of(site_t* site, LLVMValueRef value, int depth) {
  if (!LLVMIsAInstruction(value) ||
      !gv_flow_in_loop(site->flow, site->header, LLVMGetInstructionParent(value))) {
    return (change_t){STILL};
  }
  if (LLVMIsAPHINode(value)) return change_of_phi(site, value);
  change_t* change = gv_table_get(&site->changes, value);
  if (change || !depth) return change ? *change : (change_t){INDIRECT};
  gv_table_put(&site->changes, value, change = gv_ir_allocate(1, sizeof *change));
  GV_EACH (operand, gv_ir_operands(value)) {
    change_t part = change_of(site, operand, depth - 1);
    change->motion = GV_MAX(change->motion, part.motion);
    change->step = (int64_t)((uint64_t)change->step + (uint64_t)part.step);
  }
  LLVMOpcode opcode = gv_ir_opcode(value);
  bool adds = opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMGetElementPtr ||
              LLVMIsACastInst(value);
  if (change->motion != STEADY || adds) return *change;
  LLVMValueRef factor =
      opcode == LLVMMul || opcode == LLVMShl ? LLVMIsAConstantInt(LLVMGetOperand(value, 1)) : NULL;
  uint64_t number = factor ? LLVMConstIntGetZExtValue(factor) : 0;
  change->step =
      (int64_t)((uint64_t)change->step * (opcode == LLVMShl ? UINT64_C(1) << number % 64 : number));
  if (!factor) change->motion = INDIRECT;
  return *change;
}

static float registers_for(const gv_lane_plan_t* plan, LLVMTypeRef type, unsigned register_size) {
  if (type == plan->ir->none) return 1;
  return GV_MAX((float)(gv_ir_size(plan->ir, type) * GV_LANES) / (float)register_size, 1.0f);
}

typedef struct tally_t {
  gv_loop_costs_t costs;
  bool streams;  // A thread's loop would become vector code itself.
} tally_t;

static void count_access(const gv_lane_plan_t* plan, site_t* site, LLVMValueRef access,
                         unsigned register_size, tally_t* tally) {
  LLVMTypeRef type = gv_ir_accessed_type(access);
  gv_shape_t shape = gv_lane_plan_shape(plan, gv_ir_address(access));
  uint64_t size = gv_ir_size(plan->ir, type);
  float moves = shape.kind == GV_UNIFORM ? 1 : 2 * registers_for(plan, type, register_size);
  tally->costs.vector +=
      moves * VECTOR_STEP + (gv_is_scattered(shape, size) ? SCATTERED_ACCESS : 0);
  // Each element of a short vector is a scalar of its own by now.
  uint64_t element_count = size / gv_ir_size(plan->ir, gv_ir_scalar_type(type));
  tally->costs.serial += SCALAR_STEP * (float)element_count;
  change_t change = change_of(site, gv_ir_address(access), DEEPEST);
  if (change.motion == CARRIED) tally->costs.serial += LOAD_LATENCY;
  tally->streams &=
      change.motion == STILL || (change.motion == STEADY && change.step == (int64_t)size);
}

// Sums and the like can be taken in pieces, and those of floats only under fast math.
static bool is_sum(LLVMValueRef phi) {
  gv_values_t next = gv_ir_operands(phi);
  LLVMValueRef step = phi;
  while (!gv_values_have(&next, step)) {
    gv_values_t users = gv_ir_users(step);
    if (users.count != 1 || LLVMIsAPHINode(users.items[0])) return false;
    if (step != phi && gv_ir_opcode(users.items[0]) != gv_ir_opcode(step)) return false;
    step = users.items[0];
    if (LLVMCanValueUseFastMathFlags(step) &&
        !(LLVMGetFastMathFlags(step) & LLVMFastMathAllowReassoc))
      return false;
  }
  return true;
}

static void count(const gv_lane_plan_t* plan, site_t* site, LLVMValueRef instruction,
                  unsigned register_size, tally_t* tally) {
  if (gv_ir_address(instruction)) {
    count_access(plan, site, instruction, register_size, tally);
    return;
  }
  if (LLVMIsAPHINode(instruction)) {
    if (change_of_phi(site, instruction).motion == CARRIED) tally->streams &= is_sum(instruction);
    return;
  }
  if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction) ||
      LLVMIsATerminatorInst(instruction))
    return;
  bool is_free = LLVMIsAGetElementPtrInst(instruction) || LLVMIsAZExtInst(instruction) ||
                 LLVMIsABitCastInst(instruction);
  if (!is_free) tally->costs.serial += SCALAR_STEP;
  bool is_wide = gv_lane_plan_shape(plan, instruction).kind == GV_VARYING;
  tally->costs.vector +=
      is_wide ? VECTOR_STEP * registers_for(plan, LLVMTypeOf(instruction), register_size)
              : SCALAR_STEP;
}

gv_loop_costs_t gv_estimate_loop(const gv_lane_plan_t* plan, const gv_flow_t* flow,
                                 LLVMBasicBlockRef header, unsigned register_size) {
  site_t site = {flow, header};
  tally_t tally = {{TURN / 2, TURN}, true};
  gv_loop_costs_t inner = {0};
  bool is_ragged = false;
  for (size_t i = 0; i < plan->block_count; i++) {
    LLVMBasicBlockRef block = plan->blocks[i].source;
    if (gv_flow_loop(flow, block) == block && gv_flow_outer_loop(flow, block) == header) {
      gv_loop_costs_t costs = gv_estimate_loop(plan, flow, block, register_size);
      inner.serial += INNER_TURNS * costs.serial;
      inner.vector += INNER_TURNS * GV_MIN(costs.vector, costs.serial);
      tally.streams = false;
    }
    if (gv_flow_loop(flow, block) != header) continue;
    GV_EACH (each, gv_ir_block_instructions(block)) count(plan, &site, each, register_size, &tally);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(end) != 2 ||
        gv_lane_plan_shape(plan, LLVMGetCondition(end)).kind == GV_UNIFORM)
      continue;
    bool stays = gv_flow_in_loop(flow, header, LLVMGetSuccessor(end, 0)) &&
                 gv_flow_in_loop(flow, header, LLVMGetSuccessor(end, 1));
    // A bound that each lane has read for itself says nothing of its neighbours'.
    GV_EACH (operand, LLVMIsAICmpInst(LLVMGetCondition(end)) ? gv_ir_operands(LLVMGetCondition(end))
                                                             : GV_VALUES(LLVMGetCondition(end))) {
      is_ragged |= !stays && gv_lane_plan_shape(plan, operand).kind == GV_VARYING;
    }
    if (stays) tally.costs.serial += MISPREDICTION, tally.streams = false;
  }
  float serial =
      tally.streams ? tally.costs.serial / GAIN_OF_VECTORS : GV_MAX(tally.costs.serial, TURN);
  return (gv_loop_costs_t){GV_LANES * serial + inner.serial,
                           (tally.costs.vector + inner.vector) * (is_ragged ? 2.F : 1.F)};
}
