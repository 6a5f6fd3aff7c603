// Apple's compiled code, AIR, to kernel IR.
//
// AIR is LLVM bitcode with kernel IR's address spaces. What it leaves to Apple's driver is written
// here as Metal source, for the front end: a kernel that takes the inputs which the metadata
// describes, and a function for each intrinsic, in terms of the standard library. AIR's own code is
// then linked in between the two.
#ifndef GALVAN_COMPILER_FRONTEND_AIR_AIR_H
#define GALVAN_COMPILER_FRONTEND_AIR_AIR_H

#include "frontend/kernels/kernel.h"

namespace galvan::air {

// A node of AIR's metadata, in which a key is a string and its value the next operand. Reading
// what is not there gives nothing.
class Node {
 public:
  explicit Node(const llvm::Metadata* node) : node_(dyn_cast_or_null<llvm::MDNode>(node)) {}

  unsigned size() const { return node_ ? node_->getNumOperands() : 0; }
  const llvm::Metadata* at(unsigned i) const {
    return i < size() ? node_->getOperand(i).get() : nullptr;
  }
  StringRef text(unsigned i) const {
    const auto* string = dyn_cast_or_null<llvm::MDString>(at(i));
    return string ? string->getString() : "";
  }
  template <class T>
  T* value(unsigned i) const {
    return llvm::mdconst::dyn_extract_or_null<T>(const_cast<llvm::Metadata*>(at(i)));
  }
  uint64_t number(unsigned i) const {
    const auto* constant = value<llvm::ConstantInt>(i);
    return constant ? constant->getLimitedValue() : 0;
  }
  // The place of the key's value, which is past the end if it has no such key.
  unsigned after(StringRef key) const {
    unsigned i = 0;
    while (i < size() && text(i) != key) i++;
    return i + 1;
  }
  bool has(StringRef key) const { return after(key) <= size(); }

 private:
  const llvm::MDNode* node_;
};

// types.cpp: the type of a buffer's elements, or of a texture or sampler, from an argument's node.
const galvan_type_t* reflect_argument(Node argument);
const galvan_type_t* reflect_named(StringRef name, uint64_t size);

// intrinsics.cpp: the body of a function that does what an intrinsic does. Its parameters are `a0`,
// `a1` and so on, and its result is converted. Empty if it has none.
std::string write_intrinsic(const llvm::Function& intrinsic, bool has_shared_textures);
// A function's type in Metal source, with `name` for its name. A bool is a byte there.
std::string write_head(const llvm::Function& intrinsic, const Twine& name);
// An expression that gives our word for one of Apple's constant samplers.
std::string write_sampler(uint64_t state);

// matrices.cpp: AIR keeps a matrix in a vector of 64, of which a lane uses the first two.
bool is_matrix(const llvm::Type* type);
void narrow_matrices(llvm::Function& function);

}  // namespace galvan::air

#endif  // GALVAN_COMPILER_FRONTEND_AIR_AIR_H
