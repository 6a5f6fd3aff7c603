// Where lanes can be waiting.
//
// The program always runs the earliest block that has lanes waiting for it, so lanes rejoin as soon
// as their paths do. A block's frontier is the set of later blocks that can have lanes waiting
// while it runs (Diamos and others, "SIMD re-convergence at thread frontiers"). Frontiers depend on
// which branches diverge, and that on which phis join lanes, so both grow together until they rest.
#include "cpu/lanes/plan.h"

#include <string.h>

#include "base/memory.h"

static const int64_t no_offsets[GV_LANES];

gv_lane_block_t* gv_lane_plan_block(const gv_lane_plan_t* plan, LLVMBasicBlockRef source) {
  return gv_table_get(&plan->block_by_source, source);
}

gv_shape_t gv_lane_plan_shape(const gv_lane_plan_t* plan, LLVMValueRef value) {
  if (LLVMIsAArgument(value)) return (gv_shape_t){GV_VARYING};
  if (!LLVMIsAInstruction(value)) return (gv_shape_t){GV_UNIFORM, .offsets = no_offsets};
  const gv_shape_t* shape = gv_table_get(&plan->shapes, value);
  return shape ? *shape : (gv_shape_t){GV_UNKNOWN};
}

bool gv_lane_plan_diverges(const gv_lane_plan_t* plan, const gv_lane_block_t* block) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block->source);
  return LLVMGetNumSuccessors(end) == 2 &&
         gv_lane_plan_shape(plan, LLVMGetCondition(end)).kind != GV_UNIFORM;
}

// Frontiers ---------------------------------------------------------------------------------------

bool gv_block_awaits(const gv_lane_block_t* block, const gv_lane_block_t* later) {
  return block->frontier[later->index / 64] >> later->index % 64 & 1;
}

bool gv_move_awaits(const gv_move_t* move, const gv_lane_block_t* block) {
  for (size_t i = 0; i < move->target_count; i++) {
    if (move->targets[i] == block) return true;
  }
  return gv_block_awaits(move->from, block);
}

gv_lane_block_t* gv_lane_plan_awaited(const gv_lane_plan_t* plan, const gv_lane_block_t* block,
                                      const gv_lane_block_t* previous) {
  for (size_t i = (previous ? previous : block)->index + 1; i < plan->block_count;) {
    uint64_t rest = block->frontier[i / 64] >> i % 64;
    if (rest) return &plan->blocks[i + __builtin_ctzll(rest)];
    i += 64 - i % 64;
  }
  return NULL;
}

gv_lane_block_t* gv_lane_plan_next(const gv_lane_plan_t* plan, const gv_move_t* move) {
  gv_lane_block_t* next = gv_lane_plan_awaited(plan, move->from, NULL);
  for (size_t i = 0; i < move->target_count; i++) {
    if (!next || move->targets[i] < next) next = move->targets[i];
  }
  return next;
}

static bool set_flag(bool* flag) {
  bool is_new = !*flag;
  *flag = true;
  return is_new;
}

static bool await(gv_lane_block_t* block, const gv_lane_block_t* later) {
  if (later == block || gv_block_awaits(block, later)) return false;
  block->frontier[later->index / 64] |= UINT64_C(1) << later->index % 64;
  return true;
}

static bool follow(const gv_lane_plan_t* plan, const gv_move_t* move) {
  gv_lane_block_t* next = gv_lane_plan_next(plan, move);
  if (!next) return false;
  bool has_grown = false;
  if (move->target_count != 1 || move->targets[0] != next)
    has_grown |= set_flag(&next->may_be_empty);
  for (size_t i = 0; i < move->target_count; i++) {
    gv_lane_block_t* target = move->targets[i];
    if (gv_block_awaits(move->from, target)) has_grown |= set_flag(&target->is_join);
    has_grown |= await(next, target);
  }
  for (const gv_lane_block_t* each = NULL; (each = gv_lane_plan_awaited(plan, move->from, each));) {
    has_grown |= await(next, each);
  }
  return has_grown;
}

static bool grow_frontiers(const gv_lane_plan_t* plan, const gv_lane_block_t* block) {
  bool has_grown = block->may_be_empty && follow(plan, &(gv_move_t){block});
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block->source);
  gv_move_t both = {block, .target_count = LLVMGetNumSuccessors(end)};
  for (unsigned i = 0; i < both.target_count; i++) {
    both.targets[i] = gv_lane_plan_block(plan, LLVMGetSuccessor(end, i));
  }
  if (gv_lane_plan_diverges(plan, block)) return has_grown | follow(plan, &both);
  for (unsigned i = 0; i < both.target_count; i++) {
    has_grown |= follow(plan, &(gv_move_t){block, {both.targets[i]}, 1});
  }
  return has_grown;
}

// Shapes ------------------------------------------------------------------------------------------

// The least shape that covers both.
static gv_shape_t merge(gv_shape_t a, gv_shape_t b) {
  if (a.kind == GV_UNKNOWN) return b;
  if (b.kind == GV_UNKNOWN) return a;
  b.kind = GV_MAX(a.kind, b.kind);
  b.is_split |= a.is_split;
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): all other kinds have offsets.
  if (b.kind == GV_VARYING || memcmp(a.offsets, b.offsets, sizeof no_offsets) != 0) {
    return (gv_shape_t){GV_VARYING};
  }
  return b;
}

static gv_shape_t shape_of_phi(const gv_lane_plan_t* plan, const gv_lane_block_t* block,
                               LLVMValueRef phi) {
  gv_shape_t shape = {block->is_join ? GV_VARYING : GV_UNKNOWN};
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    shape = merge(shape, gv_lane_plan_shape(plan, LLVMGetIncomingValue(phi, i)));
  }
  shape.rule = GV_RULE_EXACT;
  return shape;
}

static bool grow_shapes(gv_lane_plan_t* plan, const gv_lane_block_t* block) {
  bool has_grown = false;
  for (LLVMValueRef each = LLVMGetFirstInstruction(block->source); each;
       each = LLVMGetNextInstruction(each)) {
    gv_shape_t* known = gv_table_get(&plan->shapes, each);
    if (!known) gv_table_put(&plan->shapes, each, known = gv_ir_allocate(1, sizeof *known));
    if (known->kind == GV_VARYING) continue;
    gv_shape_t shape =
        LLVMIsAPHINode(each) ? shape_of_phi(plan, block, each) : gv_infer_shape(plan, each);
    if (shape.kind == GV_UNIFORM) shape.offsets = no_offsets;
    shape = merge(*known, shape);
    has_grown |= shape.kind != known->kind || shape.is_split != known->is_split;
    *known = shape;
  }
  return has_grown;
}

gv_lane_plan_t* gv_lane_plan_function(gv_ir_t* ir, LLVMValueRef function) {
  gv_lane_plan_t* plan = gv_ir_allocate(1, sizeof *plan);
  *plan = (gv_lane_plan_t){ir, function};
  gv_lane_plan_order(plan);
  for (size_t i = 0; i < plan->block_count; i++) {
    plan->blocks[i].frontier = gv_ir_allocate(plan->block_count / 64 + 1, sizeof(uint64_t));
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = 0; i < plan->block_count; i++) {
      has_grown |= grow_shapes(plan, &plan->blocks[i]);
      has_grown |= grow_frontiers(plan, &plan->blocks[i]);
    }
  }
  return plan;
}
