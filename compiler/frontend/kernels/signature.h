// A kernel's interface, read from the AST: what it is given, and the types of its buffers.
#ifndef GALVAN_COMPILER_FRONTEND_KERNELS_SIGNATURE_H
#define GALVAN_COMPILER_FRONTEND_KERNELS_SIGNATURE_H

#include "frontend/language/session.h"

namespace galvan {

// A built-in input, as a value of one of kernel IR's.
struct BuiltIn {
  enum Rule { AXES, SCALAR, CONSTANT, DIVIDED, REMAINDER, GROUPS_OF };
  StringRef name;
  Rule rule;
  StringRef source;
  uint64_t number;
};

// A kernel's parameter, or a part of one that it takes by value.
struct Input {
  const DeclaratorDecl* declaration;
  const BuiltIn* built_in = nullptr;
  galvan_parameter_t* bound = nullptr;
  QualType bound_type = {};    // What that is, points to or refers to.
  std::vector<Input> members;  // Of a struct, or the elements of an array of textures or samplers.
  uint64_t offset = 0;         // In that struct or array.
  uint32_t index_count =
      1;  // An array's first element takes the indices of all, and the others none.
  VarDecl* condition = nullptr;  // Its function constant.
  bool has_index = false;
};

struct Signature {
  std::vector<Input> inputs;
  std::vector<Input*> bound;  // In the order of the reflection's parameters.
  galvan_kernel_info_t info;  // Without what depends on the kernel's body.
};

template <class Visit>
void for_each_input(std::vector<Input>& inputs, Visit visit) {
  for (Input& input : inputs) {
    visit(input);
    for_each_input(input.members, visit);
  }
}

// Reports what is wrong with the kernel's declaration.
Signature read_signature(Session& session, const FunctionDecl& kernel);

// built_ins.cpp. The first is null unless the declaration has the attribute of a built-in input.
const BuiltIn* find_built_in(const Decl* declaration);
void check_built_ins(Sema& sema, ArrayRef<const DeclaratorDecl*> declarations);

// attributes.cpp
StringRef stage_of(const Decl* function);  // "kernel", "vertex" and so on, or empty.
std::string entry_name(const FunctionDecl& function);
StringRef string_argument(const AnnotateAttr& attribute);
Expr* constant_argument(const AnnotateAttr& function_constant);
// Reports an argument that is missing or not from 0 to `greatest`, and then gives 0.
uint32_t number_argument(Sema& sema, const AnnotateAttr& attribute, size_t index,
                         uint32_t greatest);

// reflection.cpp. Results are never freed.
const galvan_type_t* reflect_resource(Sema& sema,
                                      QualType type);  // Null unless a texture or sampler.
const galvan_type_t* reflect_type(Sema& sema, QualType type);
galvan_features_t features_of_reflected_types();
const char* keep(StringRef text);

// For `new (lasting<T>()) T`, which lives until the process ends with its request.
template <class T>
void* lasting() {
  static llvm::BumpPtrAllocator memory;
  return memory.Allocate<T>();
}

template <class T>
const T* keep(const std::vector<T>& items) {
  return (new std::vector<T>(items))->data();
}

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_KERNELS_SIGNATURE_H
