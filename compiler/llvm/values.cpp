#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "llvm/bridge.h"

using namespace llvm;

LLVMValueRef gv_llvm_integer(LLVMTypeRef type, int64_t value) {
  APInt number = APInt(64, value).sextOrTrunc(unwrap(type)->getScalarSizeInBits());
  return wrap(ConstantInt::get(unwrap(type), number));
}

LLVMValueRef gv_llvm_intrinsic(LLVMModuleRef module, unsigned id, LLVMTypeRef type) {
  FunctionType* signature = unwrap<FunctionType>(type);
  return wrap(Intrinsic::getOrInsertDeclaration(unwrap(module), id, signature->getReturnType(),
                                                signature->params()));
}

bool gv_llvm_is_elementwise(unsigned id) { return isTriviallyScalarizable(id, nullptr); }

bool gv_llvm_stays_scalar(unsigned id, unsigned operand) {
  return isVectorIntrinsicWithScalarOpAtArg(id, operand, nullptr);
}

bool gv_llvm_writes_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

void gv_llvm_bounds(LLVMValueRef value, LLVMModuleRef module, bool is_signed, int64_t* out_least,
                    int64_t* out_greatest) {
  ConstantRange range = computeConstantRangeIncludingKnownBits(
      unwrap(value), is_signed, SimplifyQuery(unwrap(module)->getDataLayout()));
  if (range.isEmptySet()) range = ConstantRange::getFull(range.getBitWidth());
  *out_least = is_signed ? range.getSignedMin().getSExtValue()
                         : int64_t(range.getUnsignedMin().getLimitedValue(INT64_MAX));
  *out_greatest = is_signed ? range.getSignedMax().getSExtValue()
                            : int64_t(range.getUnsignedMax().getLimitedValue(INT64_MAX));
}

uint64_t gv_llvm_known_zeros(LLVMValueRef value, LLVMModuleRef module) {
  KnownBits bits = computeKnownBits(unwrap(value), unwrap(module)->getDataLayout());
  return bits.Zero.zextOrTrunc(64).getZExtValue();
}

LLVMValueRef gv_llvm_object(LLVMValueRef pointer) {
  SmallVector<const Value*, 4> objects;
  getUnderlyingObjects(unwrap(pointer), objects, nullptr, /*MaxLookup=*/0);
  return objects.size() == 1 ? wrap(objects[0]) : nullptr;
}

LLVMValueRef gv_llvm_fold(LLVMValueRef instruction, LLVMValueRef* constants, size_t count) {
  const Instruction* source = unwrap<Instruction>(instruction);
  SmallVector<Constant*, 4> operands;
  for (size_t i = 0; i < count; i++) operands.push_back(unwrap<Constant>(constants[i]));
  if (auto* call = dyn_cast<CallInst>(source)) operands.push_back(call->getCalledFunction());
  return wrap(ConstantFoldInstOperands(source, operands, source->getDataLayout()));
}

LLVMValueRef gv_llvm_updated_value(LLVMBuilderRef builder, LLVMValueRef update, LLVMValueRef old,
                                   LLVMValueRef operand) {
  return wrap(buildAtomicRMWValue(unwrap<AtomicRMWInst>(update)->getOperation(), *unwrap(builder),
                                  unwrap(old), unwrap(operand)));
}

LLVMValueRef gv_llvm_offset(LLVMBuilderRef builder, LLVMValueRef gep) {
  Instruction* address = unwrap<Instruction>(gep);
  return wrap(emitGEPOffset(unwrap(builder), address->getDataLayout(), address, true));
}
