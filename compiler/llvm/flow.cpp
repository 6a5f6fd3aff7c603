#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include "llvm/bridge.h"

using namespace llvm;

struct gv_flow_t {
  DominatorTree dominators;
  PostDominatorTree postdominators;
  LoopInfo loops;
  SmallVector<BasicBlock*> blocks;

  explicit gv_flow_t(Function& function)
      : dominators(function), postdominators(function), loops(dominators) {
    append_range(blocks, ReversePostOrderTraversal<Function*>(&function));
  }
};

gv_flow_t* gv_flow_analyze(LLVMValueRef function) {
  return new gv_flow_t(*unwrap<Function>(function));
}

void gv_flow_free(gv_flow_t* flow) { delete flow; }

static LLVMBasicBlockRef parent_of(const DomTreeNode* node) {
  return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

static LLVMBasicBlockRef header_of(const Loop* loop) {
  return loop ? wrap(loop->getHeader()) : nullptr;
}

LLVMBasicBlockRef gv_flow_dominator(const gv_flow_t* flow, LLVMBasicBlockRef block) {
  return parent_of(flow->dominators.getNode(unwrap(block)));
}

LLVMBasicBlockRef gv_flow_postdominator(const gv_flow_t* flow, LLVMBasicBlockRef block) {
  return parent_of(flow->postdominators.getNode(unwrap(block)));
}

LLVMBasicBlockRef gv_flow_common_postdominator(const gv_flow_t* flow, LLVMBasicBlockRef a,
                                               LLVMBasicBlockRef b) {
  return wrap(flow->postdominators.findNearestCommonDominator(unwrap(a), unwrap(b)));
}

LLVMBasicBlockRef gv_flow_loop(const gv_flow_t* flow, LLVMBasicBlockRef block) {
  return header_of(flow->loops.getLoopFor(unwrap(block)));
}

LLVMBasicBlockRef gv_flow_outer_loop(const gv_flow_t* flow, LLVMBasicBlockRef header) {
  return header_of(flow->loops.getLoopFor(unwrap(header))->getParentLoop());
}

bool gv_flow_dominates(const gv_flow_t* flow, LLVMBasicBlockRef a, LLVMBasicBlockRef b) {
  return flow->dominators.dominates(unwrap(a), unwrap(b));
}

bool gv_flow_postdominates(const gv_flow_t* flow, LLVMBasicBlockRef a, LLVMBasicBlockRef b) {
  return flow->postdominators.dominates(unwrap(a), unwrap(b));
}

bool gv_flow_in_loop(const gv_flow_t* flow, LLVMBasicBlockRef header, LLVMBasicBlockRef block) {
  return flow->loops.getLoopFor(unwrap(header))->contains(unwrap(block));
}

LLVMBasicBlockRef gv_flow_block(const gv_flow_t* flow, size_t index) {
  return index < flow->blocks.size() ? wrap(flow->blocks[index]) : nullptr;
}
