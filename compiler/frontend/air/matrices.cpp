// Gives AIR's matrices the shape that they have in kernel IR, so that its passes know them.
//
//   %m = phi <64 x float> ...;  extractelement %m, 1  ->  %m = phi <2 x float> ...;  extractelement
//   %m, 1
//
// Whatever reads only the first two elements reads a narrow copy instead, and the wide values die.
#include <llvm/IR/InstIterator.h>

#include "frontend/air/air.h"

namespace galvan::air {
namespace {

constexpr int matrix_length = 64;

class Narrower {
 public:
  llvm::Value* narrow(llvm::Value* wide, llvm::Instruction* user) {
    auto* instruction = dyn_cast<llvm::Instruction>(wide);
    if (!instruction) return llvm::IRBuilder<>(user).CreateShuffleVector(wide, {0, 1});
    if (llvm::Value* known = narrowed_.lookup(wide)) return known;
    llvm::Value* made = make(*instruction);
    return narrowed_[wide] = made;
  }

  llvm::Value* narrow_shuffle(llvm::ShuffleVectorInst& shuffle) {
    auto* type = pair_of(shuffle.getType());
    int length =
        int(cast<llvm::FixedVectorType>(shuffle.getOperand(0)->getType())->getNumElements());
    llvm::Value* sources[] = {shuffle.getOperand(0), shuffle.getOperand(1)};
    int mask[] = {shuffle.getMaskValue(0), shuffle.getMaskValue(1)};
    if (length == matrix_length &&
        llvm::all_of(mask, [](int from) { return from % matrix_length < 2; })) {
      for (int side : {0, 1}) {
        bool is_used =
            llvm::any_of(mask, [&](int from) { return from >= 0 && from / length == side; });
        sources[side] = is_used ? narrow(sources[side], &shuffle) : llvm::PoisonValue::get(type);
      }
      for (int& from : mask) from -= from >= length ? length - 2 : 0;
    }
    return llvm::IRBuilder<>(&shuffle).CreateShuffleVector(sources[0], sources[1], mask);
  }

 private:
  static llvm::Type* pair_of(llvm::Type* type) {
    return llvm::FixedVectorType::get(type->getScalarType(), 2);
  }

  llvm::Value* make(llvm::Instruction& wide) {
    llvm::IRBuilder<> builder(&wide);
    auto operand = [&](unsigned index) { return narrow(wide.getOperand(index), &wide); };
    if (auto* phi = dyn_cast<llvm::PHINode>(&wide)) {
      llvm::PHINode* pair = builder.CreatePHI(pair_of(wide.getType()), phi->getNumIncomingValues());
      narrowed_[phi] = pair;
      for (llvm::BasicBlock* from : phi->blocks()) {
        pair->addIncoming(narrow(phi->getIncomingValueForBlock(from), from->getTerminator()), from);
      }
      return pair;
    }
    if (auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&wide)) return narrow_shuffle(*shuffle);
    if (auto* load = dyn_cast<llvm::LoadInst>(&wide)) {
      return builder.CreateAlignedLoad(pair_of(wide.getType()), load->getPointerOperand(),
                                       load->getAlign());
    }
    if (isa<llvm::InsertElementInst>(wide)) {
      llvm::Value* old = operand(0);
      return builder.CreateInsertElement(old, wide.getOperand(1), wide.getOperand(2));
    }
    if (isa<llvm::SelectInst>(wide) && !wide.getOperand(0)->getType()->isVectorTy()) {
      llvm::Value *if_true = operand(1), *if_false = operand(2);
      return builder.CreateSelect(wide.getOperand(0), if_true, if_false);
    }
    builder.SetInsertPoint(wide.getNextNode());
    return builder.CreateShuffleVector(&wide, {0, 1});
  }

  llvm::DenseMap<llvm::Value*, llvm::Value*> narrowed_;
};

}  // namespace

bool is_matrix(const llvm::Type* type) {
  const auto* vector = dyn_cast<llvm::FixedVectorType>(type);
  return vector && vector->getNumElements() == matrix_length && type->isFPOrFPVectorTy();
}

void narrow_matrices(llvm::Function& function) {
  std::vector<llvm::Instruction*> readers;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.getNumOperands() && is_matrix(instruction.getOperand(0)->getType()) &&
        !is_matrix(instruction.getType())) {
      readers.push_back(&instruction);
    }
  }
  Narrower narrower;
  for (llvm::Instruction* reader : readers) {
    auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(reader);
    if (shuffle && shuffle->getShuffleMask().size() == 2) {
      shuffle->replaceAllUsesWith(narrower.narrow_shuffle(*shuffle));
    } else if (isa<llvm::ExtractElementInst, llvm::StoreInst>(reader)) {
      reader->setOperand(0, narrower.narrow(reader->getOperand(0), reader));
    }
  }
}

}  // namespace galvan::air
