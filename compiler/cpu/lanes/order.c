// The order in which blocks run.
//
// Every edge goes forward, but for those that close loops. A loop's blocks are together, so lanes
// that leave it wait for the rest. The blocks that one dominates are together too, so a branch that
// all lanes take alike stays a plain jump even inside a divergent one.
#include "cpu/lanes/plan.h"
#include "llvm/bridge.h"

typedef struct node_t node_t;
struct node_t {
  LLVMBasicBlockRef block;
  node_t* children;
  node_t* followers;  // Of a header: what comes straight after its loop.
  node_t* next;
};

static void append(gv_lane_plan_t* plan, LLVMBasicBlockRef source) {
  gv_lane_block_t* block = &plan->blocks[plan->block_count];
  *block = (gv_lane_block_t){.source = source, .index = plan->block_count++};
  gv_table_put(&plan->block_by_source, source, block);
}

static bool returns(LLVMBasicBlockRef block) {
  return LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block));
}

static void place(gv_lane_plan_t* plan, const node_t* node) {
  while (node) {
    if (!returns(node->block)) append(plan, node->block);
    const node_t* lists[] = {node->children, node->followers};
    node = NULL;
    for (size_t i = 0; i < 2; i++) {
      for (const node_t* child = lists[i]; child; child = child->next) {
        if (node) place(plan, node);
        node = child;
      }
    }
  }
}

// The outermost loop that holds `above` and not `block`.
static LLVMBasicBlockRef loop_left(const gv_flow_t* flow, LLVMBasicBlockRef above,
                                   LLVMBasicBlockRef block) {
  LLVMBasicBlockRef left = NULL;
  for (LLVMBasicBlockRef loop = gv_flow_loop(flow, above);
       loop && !gv_flow_in_loop(flow, loop, block); loop = gv_flow_outer_loop(flow, loop)) {
    left = loop;
  }
  return left;
}

// The lanes of `twin` all get to `block` if no edge between the two leads anywhere else.
static void find_twin(const gv_lane_plan_t* plan, const gv_flow_t* flow, gv_lane_block_t* block) {
  if (gv_flow_loop(flow, block->source) == block->source) return;
  size_t earliest_target = block->index;
  for (size_t i = block->index; i-- > 0;) {
    const gv_lane_block_t* twin = &plan->blocks[i];
    LLVMValueRef end = LLVMGetBasicBlockTerminator(twin->source);
    for (unsigned j = 0; j < LLVMGetNumSuccessors(end); j++) {
      size_t target = gv_lane_plan_block(plan, LLVMGetSuccessor(end, j))->index;
      if (target > block->index) return;
      if (target < earliest_target) earliest_target = target;
    }
    if (earliest_target > i && gv_flow_dominates(flow, twin->source, block->source)) {
      block->twin = twin;
      return;
    }
  }
}

void gv_lane_plan_order(gv_lane_plan_t* plan) {
  gv_flow_t* flow = gv_flow_analyze(plan->function);
  node_t* nodes = gv_ir_allocate(LLVMCountBasicBlocks(plan->function), sizeof *nodes);
  gv_map_t node_by_block = {0};
  size_t count = 0;
  for (; gv_flow_block(flow, count); count++) {
    nodes[count].block = gv_flow_block(flow, count);
    gv_table_put(&node_by_block, nodes[count].block, &nodes[count]);
  }
  for (size_t i = count; i-- > 1;) {
    LLVMBasicBlockRef above = gv_flow_dominator(flow, nodes[i].block);
    LLVMBasicBlockRef loop = loop_left(flow, above, nodes[i].block);
    node_t* parent = gv_table_get(&node_by_block, loop ? loop : above);
    node_t** list = loop ? &parent->followers : &parent->children;
    nodes[i].next = *list;
    *list = &nodes[i];
  }
  plan->blocks = gv_ir_allocate(count, sizeof *plan->blocks);
  place(plan, &nodes[0]);
  for (size_t i = 0; i < count; i++) {
    if (returns(nodes[i].block)) append(plan, nodes[i].block);
  }
  for (size_t i = 0; i < count; i++) {
    gv_lane_block_t* block = &plan->blocks[i];
    for (LLVMBasicBlockRef loop = gv_flow_loop(flow, block->source); loop;
         loop = gv_flow_outer_loop(flow, loop))
      block->depth++;
  }
  for (size_t i = 1; i < count; i++) find_twin(plan, flow, &plan->blocks[i]);
  gv_flow_free(flow);
}
