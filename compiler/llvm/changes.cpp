#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "llvm/bridge.h"

using namespace llvm;

void gv_llvm_drop_poison_flags(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
  unwrap<Instruction>(instruction)
      ->dropUBImplyingAttrsAndUnknownMetadata(
          {LLVMContext::MD_loop, LLVMContext::MD_invariant_load});
}

void gv_llvm_set_limit(LLVMValueRef call, uint32_t limit) {
  unwrap<CallBase>(call)->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, limit)));
}

void gv_llvm_clear_attributes(LLVMValueRef function_or_call) {
  if (auto* call = dyn_cast<CallBase>(unwrap(function_or_call))) {
    call->setAttributes({});
  } else {
    unwrap<Function>(function_or_call)->setAttributes({});
  }
}

void gv_llvm_expand_constant_users(LLVMValueRef constant) {
  convertUsersOfConstantsToInstructions({unwrap<Constant>(constant)});
}

LLVMBasicBlockRef gv_llvm_split_before(LLVMValueRef instruction) {
  Instruction* first = unwrap<Instruction>(instruction);
  return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef gv_llvm_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  return wrap(SplitBlockPredecessors(unwrap(to), {unwrap(from)}, ""));
}

void gv_llvm_remove_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  unwrap<PHINode>(phi)->removeIncomingValue(unwrap(from), /*DeletePHIIfEmpty=*/false);
}

void gv_llvm_move_body(LLVMValueRef from, LLVMValueRef to) {
  unwrap<Function>(to)->splice(unwrap<Function>(to)->end(), unwrap<Function>(from));
}

LLVMValueRef gv_llvm_clone(LLVMValueRef function) {
  ValueToValueMapTy unused;
  return wrap(CloneFunction(unwrap<Function>(function), unused));
}

bool gv_llvm_inline(LLVMValueRef call) {
  InlineFunctionInfo info;
  return InlineFunction(*unwrap<CallBase>(call), info, /*MergeAttributes=*/false, nullptr,
                        /*InsertLifetime=*/false)
      .isSuccess();
}

void gv_llvm_promote_call(LLVMValueRef call, LLVMValueRef function) {
  promoteCallWithIfThenElse(*unwrap<CallBase>(call), unwrap<Function>(function));
}

// The value is undefined again from the block that dominates it and its uses, so no loop carries
// it.
static void repair(Instruction& value, const DominatorTree& tree) {
  SmallVector<Use*, 4> stray;
  BasicBlock* above = value.getParent();
  for (Use& use : value.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    auto* phi = dyn_cast<PHINode>(user);
    BasicBlock* block = phi ? phi->getIncomingBlock(use) : user->getParent();
    if (tree.dominates(value.getParent(), block)) continue;
    stray.push_back(&use);
    above = tree.findNearestCommonDominator(above, block);
  }
  if (stray.empty()) return;
  SSAUpdater updater;
  updater.Initialize(value.getType(), "");
  updater.AddAvailableValue(above, UndefValue::get(value.getType()));
  updater.AddAvailableValue(value.getParent(), &value);
  for (Use* use : stray) updater.RewriteUse(*use);
}

void gv_llvm_repair_dominance(LLVMValueRef function) {
  DominatorTree tree(*unwrap<Function>(function));
  SmallVector<Instruction*> values;
  for (Instruction& value : instructions(unwrap<Function>(function))) {
    if (tree.isReachableFromEntry(value.getParent())) values.push_back(&value);
  }
  for (Instruction* value : values) repair(*value, tree);
}

LLVMValueRef gv_llvm_load_as(LLVMBuilderRef builder, LLVMValueRef load, LLVMTypeRef type) {
  Instruction* copy = unwrap<Instruction>(load)->clone();
  copy->mutateType(unwrap(type));
  return wrap(unwrap(builder)->Insert(copy));
}

void gv_llvm_copy_declarations(LLVMBuilderRef builder, LLVMValueRef from, LLVMValueRef to) {
  for (DbgVariableRecord* record : findDVRDeclares(unwrap(from))) {
    DbgVariableRecord* copy = record->clone();
    copy->replaceVariableLocationOp(unwrap(from), unwrap(to));
    unwrap(builder)->GetInsertBlock()->insertDbgRecordBefore(copy,
                                                             unwrap(builder)->GetInsertPoint());
  }
}

void gv_llvm_move_declarations(LLVMValueRef from, LLVMValueRef to) {
  for (DbgVariableRecord* record : findDVRDeclares(unwrap(from))) {
    record->replaceVariableLocationOp(unwrap(from), unwrap(to));
  }
}

bool gv_llvm_is_declared(LLVMValueRef variable) {
  return !findDVRDeclares(unwrap(variable)).empty();
}
