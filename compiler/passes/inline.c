// inline: inlines every call, so that later passes see where each value comes from.
//
// Two kinds of function stay. One function of each recursive cycle must. And if the kernel would
// grow past a budget, its largest functions that have several callers do, unless they shuffle: what
// a shuffle reads must not depend on the kernel's size.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

enum { BUDGET = 24000, ALWAYS_INLINED = 48 };  // In instructions.

typedef struct node_t {
  gv_values_t callees;  // One for each call.
  size_t own_size;
  size_t call_count;
  bool is_open, is_recursive, shuffles;

  double size;  // With what it inlines.
  bool stays;
} node_t;

typedef struct graph_t {
  gv_map_t nodes;
  gv_values_t order;  // Callees come first.
} graph_t;

static LLVMValueRef defined_callee(LLVMValueRef instruction) {
  LLVMValueRef callee = gv_ir_callee(instruction);
  return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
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
    if (!callee) {
      node->own_size += !LLVMIsATerminatorInst(instruction);
      continue;
    }
    gv_values_add(&node->callees, callee);
    node_t* child = visit(graph, callee);
    child->call_count++;
    node->shuffles |= child->shuffles;
  }
  node->is_open = false;
  gv_values_add(&graph->order, function);
  return node;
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
    node->stays =
        node->is_recursive || node->call_count == 0 || (node->call_count > 1 && node->size > most);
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
  for (int limit = BUDGET; plan(&graph, limit) > BUDGET && limit > ALWAYS_INLINED;) limit /= 2;
  GV_EACH (function, graph.order) {
    const node_t* node = gv_table_get(&graph.nodes, function);
    if (node->stays) inline_into(&graph, function);
    if (node->call_count) LLVMSetLinkage(function, LLVMInternalLinkage);
  }
}
