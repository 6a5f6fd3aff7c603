// inline: inlines every call, so that later passes see where each value comes from.
//
// Three kinds of function stay. One function of each recursive cycle must. If the kernel would
// grow past a budget, its largest functions that have several callers do, unless they shuffle: what
// a shuffle reads must not depend on the kernel's size. And where calls are cheap, so does long
// arithmetic that would be copied many times, such as a product of big numbers.
// Operations on textures wait for `lower-textures`.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

enum { BUDGET = 24000, ALWAYS_INLINED = 48, LONG = 400 };  // In instructions.
enum { MANY_COPIES = 12, MOST_UNROLLED = 32 };

typedef struct node_t {
  gv_values_t callees;  // One for each call.
  size_t own_size;
  double unrolled_size, copies;
  size_t call_count;
  bool is_open, is_recursive, shuffles, joins_lanes, is_long_arithmetic;

  double size;  // With what it inlines.
  bool stays;
} node_t;

typedef struct graph_t {
  gv_map_t nodes;
  gv_values_t order;  // Callees come first.
} graph_t;

static LLVMValueRef defined_callee(LLVMValueRef instruction) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  return callee && !LLVMIsDeclaration(callee) && !gv_is_texture_operation(callee) ? callee : NULL;
}

static node_t* visit(graph_t* graph, LLVMValueRef function) {
  node_t* node = gv_table_get(&graph->nodes, function);
  if (node) {
    node->is_recursive |= node->is_open;
    return node;
  }
  node = gv_ir_allocate(1, sizeof *node);
  gv_table_put(&graph->nodes, function, node);
  node->is_open = true;
  GV_EACH (instruction, gv_ir_instructions(function)) {
    LLVMValueRef callee = defined_callee(instruction);
    node->shuffles |= gv_ir_called(instruction, "metal.shuffle") != NULL;
    node->joins_lanes |=
        gv_ir_joins_lanes(instruction) || gv_ir_called(instruction, "metal.barrier");
    if (!callee) {
      node->own_size += !LLVMIsATerminatorInst(instruction);
      continue;
    }
    gv_values_add(&node->callees, callee);
    node_t* child = visit(graph, callee);
    child->call_count++;
    node->shuffles |= child->shuffles;
    node->joins_lanes |= child->joins_lanes;
  }
  node->is_open = false;
  gv_values_add(&graph->order, function);
  return node;
}

// The small constant that a loop's first test compares with, or 1.
static double turns_of(LLVMBasicBlockRef header) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(header);
  LLVMValueRef test =
      LLVMIsABranchInst(end) && LLVMIsConditional(end) ? LLVMGetCondition(end) : NULL;
  LLVMValueRef bound = LLVMIsAICmpInst(test) ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
  uint64_t turns = bound ? LLVMConstIntGetZExtValue(bound) : 0;
  return turns && turns <= MOST_UNROLLED ? (double)turns : 1;
}

static void find_long_arithmetic(const graph_t* graph) {
  for (size_t i = graph->order.count; i-- > 0;) {
    node_t* node = gv_table_get(&graph->nodes, graph->order.items[i]);
    node->copies += !node->call_count;
    GV_EACH (callee, node->callees)
      ((node_t*)gv_table_get(&graph->nodes, callee))->copies += node->copies;
  }
  GV_EACH (function, graph->order) {
    node_t* node = gv_table_get(&graph->nodes, function);
    if (node->copies < MANY_COPIES || node->joins_lanes) continue;
    gv_flow_t* flow = gv_flow_analyze(function);
    LLVMBasicBlockRef block;
    for (size_t i = 0; (block = gv_flow_block(flow, i)); i++) {
      double turns = 1;
      for (LLVMBasicBlockRef loop = gv_flow_loop(flow, block); loop;
           loop = gv_flow_outer_loop(flow, loop))
        turns *= turns_of(loop);
      GV_EACH (each, gv_ir_block_instructions(block)) {
        const node_t* child = gv_table_get(&graph->nodes, defined_callee(each));
        node->unrolled_size +=
            turns * (child && !child->is_long_arithmetic ? child->unrolled_size : 1);
      }
    }
    gv_flow_free(flow);
    node->is_long_arithmetic = node->call_count > 1 && node->unrolled_size > LONG &&
                               node->unrolled_size * node->copies > BUDGET;
  }
}

// Keeps the shared functions that are larger than `limit`, and returns the size of the whole.
static double plan(const graph_t* graph, double limit) {
  double total = 0;
  GV_EACH (function, graph->order) {
    node_t* node = gv_table_get(&graph->nodes, function);
    node->size = (double)node->own_size;
    GV_EACH (callee, node->callees) {
      const node_t* child = gv_table_get(&graph->nodes, callee);
      node->size += child->stays || child->is_recursive ? 1 : child->size;
    }
    double most = node->shuffles ? BUDGET : limit;
    node->stays = node->is_recursive || node->is_long_arithmetic || node->call_count == 0 ||
                  (node->call_count > 1 && node->size > most);
    if (node->stays) total += node->size;
  }
  return total;
}

static void inline_into(const graph_t* graph, LLVMValueRef function) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    // From the end, so that splitting a block at a call moves few instructions.
    gv_values_t instructions = gv_ir_instructions(function);
    gv_values_t calls = {0};
    while (instructions.count) {
      LLVMValueRef call = instructions.items[--instructions.count];
      const node_t* child = gv_table_get(&graph->nodes, defined_callee(call));
      if (child && !child->stays) gv_values_add(&calls, call);
    }
    GV_EACH (call, calls) has_changed |= gv_llvm_inline(call);
  }
}

void gv_pass_inline(gv_ir_kernel_t* kernel) {
  graph_t graph = {0};
  visit(&graph, LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME));
  if (kernel->has_cheap_calls) find_long_arithmetic(&graph);
  for (int limit = BUDGET; plan(&graph, limit) > BUDGET && limit > ALWAYS_INLINED;) limit /= 2;
  GV_EACH (function, graph.order) {
    const node_t* node = gv_table_get(&graph.nodes, function);
    if (node->stays) inline_into(&graph, function);
    if (node->call_count) LLVMSetLinkage(function, LLVMInternalLinkage);
  }
}
