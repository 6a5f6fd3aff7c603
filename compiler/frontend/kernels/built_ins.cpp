// A kernel's built-in inputs, and the types that Metal allows them.
#include "frontend/kernels/signature.h"

namespace galvan {
namespace {

constexpr StringRef thread_index = "thread_index_in_threadgroup";

constexpr BuiltIn built_ins[] = {
    {"thread_position_in_grid", BuiltIn::AXES, "thread_position_in_grid"},
    {"thread_position_in_threadgroup", BuiltIn::AXES, "thread_position_in_threadgroup"},
    {"threadgroup_position_in_grid", BuiltIn::AXES, "threadgroup_position_in_grid"},
    {"threads_per_grid", BuiltIn::AXES, "threads_per_grid"},
    {"threads_per_threadgroup", BuiltIn::AXES, "threads_per_threadgroup"},
    {"dispatch_threads_per_threadgroup", BuiltIn::AXES, "dispatch_threads_per_threadgroup"},
    {"threadgroups_per_grid", BuiltIn::AXES, "threadgroups_per_grid"},
    // These two describe a stage-in region, which is always the whole grid.
    {"grid_origin", BuiltIn::AXES, ""},
    {"grid_size", BuiltIn::AXES, "threads_per_grid"},
    {thread_index, BuiltIn::SCALAR, thread_index},
    {"thread_index_in_simdgroup", BuiltIn::SCALAR, "thread_index_in_simdgroup"},
    {"thread_index_in_quadgroup", BuiltIn::REMAINDER, "thread_index_in_simdgroup", 4},
    {"simdgroup_index_in_threadgroup", BuiltIn::DIVIDED, thread_index, 32},
    {"quadgroup_index_in_threadgroup", BuiltIn::DIVIDED, thread_index, 4},
    {"threads_per_simdgroup", BuiltIn::CONSTANT, "", 32},
    {"thread_execution_width", BuiltIn::CONSTANT, "", 32},
    {"simdgroups_per_threadgroup", BuiltIn::GROUPS_OF, "threads_per_threadgroup", 32},
    {"quadgroups_per_threadgroup", BuiltIn::GROUPS_OF, "threads_per_threadgroup", 4},
    {"dispatch_simdgroups_per_threadgroup", BuiltIn::GROUPS_OF, "dispatch_threads_per_threadgroup",
     32},
    {"dispatch_quadgroups_per_threadgroup", BuiltIn::GROUPS_OF, "dispatch_threads_per_threadgroup",
     4},
};

}  // namespace

const BuiltIn* find_built_in(const Decl* declaration) {
  for (const BuiltIn& built_in : built_ins) {
    if (find_attribute(declaration, built_in.name)) return &built_in;
  }
  return nullptr;
}

void check_built_ins(Sema& sema, ArrayRef<const DeclaratorDecl*> declarations) {
  unsigned first_length = 0;
  llvm::SmallPtrSet<const BuiltIn*, 8> seen;
  for (const DeclaratorDecl* declaration : declarations) {
    const BuiltIn& built_in = *find_built_in(declaration);
    const ExtVectorType* vector = as_vector(declaration->getType());
    QualType element = vector ? vector->getElementType() : declaration->getType();
    unsigned length = vector ? vector->getNumElements() : 1;
    bool has_axes = built_in.rule == BuiltIn::AXES;
    bool is_unsigned = element->isSpecificBuiltinType(BuiltinType::UInt) ||
                       element->isSpecificBuiltinType(BuiltinType::UShort);
    if (!seen.insert(&built_in).second) {
      refuse(sema, declaration->getLocation(),
             "a kernel cannot take '" + built_in.name + "' twice");
    } else if (!is_unsigned || length > (has_axes ? 3 : 1)) {
      refuse(sema, declaration->getLocation(),
             "'" + built_in.name + "' is a 'uint' or a 'ushort'" +
                 (has_axes ? ", or a vector of 2 or 3 of them" : "") + ", and cannot be '" +
                 spell(declaration->getType()) + "'");
    } else if (has_axes && first_length && length != first_length) {
      refuse(
          sema, declaration->getLocation(),
          "a kernel's positions and sizes must all be scalars, or all be vectors of one length; '" +
              built_in.name + "' has " + Twine(length) + " where an earlier input has " +
              Twine(first_length));
    } else if (has_axes) {
      first_length = length;
    }
  }
}

}  // namespace galvan
