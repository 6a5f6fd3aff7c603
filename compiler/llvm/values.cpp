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

uint64_t gv_llvm_plain_bits(LLVMTypeRef type) { return unwrap(type)->getPrimitiveSizeInBits(); }

bool gv_llvm_reads_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadFromMemory();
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

static LLVMValueRef only_object(LLVMValueRef pointer, bool ignores_null) {
  SmallVector<const Value*, 4> objects;
  getUnderlyingObjects(unwrap(pointer), objects, nullptr, /*MaxLookup=*/0);
  if (ignores_null) erase_if(objects, IsaPred<ConstantPointerNull>);
  return objects.size() == 1 ? wrap(objects[0]) : nullptr;
}

LLVMValueRef gv_llvm_object(LLVMValueRef pointer) { return only_object(pointer, false); }

LLVMValueRef gv_llvm_object_unless_null(LLVMValueRef pointer) { return only_object(pointer, true); }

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
LLVMValueRef gv_llvm_strip_offsets(LLVMValueRef pointer, LLVMModuleRef module,
                                   int64_t* out_offset) {
  APInt offset(64, 0);
  Value* base = unwrap(pointer);
  for (GEPOperator* gep; (gep = dyn_cast<GEPOperator>(base)) && gep->hasAllConstantIndices();) {
    gep->accumulateConstantOffset(unwrap(module)->getDataLayout(), offset);
    base = gep->getPointerOperand();
  }
  *out_offset = offset.getSExtValue();
  return wrap(base);
}

size_t gv_llvm_indices(LLVMValueRef gep, LLVMModuleRef module, gv_llvm_index_t* out_indices,
                       int64_t* out_constant) {
  SmallMapVector<Value*, APInt, 4> indices;
  APInt constant(64, 0);
  unwrap<GEPOperator>(gep)->collectOffset(unwrap(module)->getDataLayout(), 64, indices, constant);
  *out_constant = constant.getSExtValue();
  for (const auto& [value, scale] : indices) *out_indices++ = {wrap(value), scale.getSExtValue()};
  return indices.size();
}

bool gv_llvm_comes_before(LLVMValueRef first, LLVMValueRef second) {
  return unwrap<Instruction>(first)->comesBefore(unwrap<Instruction>(second));
}

bool gv_llvm_is_speculatable(LLVMValueRef instruction) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

LLVMValueRef gv_llvm_offset(LLVMBuilderRef builder, LLVMValueRef gep) {
  Instruction* address = unwrap<Instruction>(gep);
  return wrap(emitGEPOffset(unwrap(builder), address->getDataLayout(), address, true));
}
