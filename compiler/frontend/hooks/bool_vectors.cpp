// A vector of `bool` has a byte for each element, where Clang would pack bits, and it is what
// comparisons give.
#include <llvm/IR/DerivedTypes.h>

#include "frontend/hooks/hook.h"
#include "frontend/language/session.h"

namespace galvan {

GV_REPLACE(bool, packs_bits, "_ZNK5clang4Type22isPackedVectorBoolTypeERKNS_10ASTContextE",
           const Type*, const ASTContext&) {
  return false;
}

GV_HOOK(llvm::Type*, convert_memory_type,
        "_ZN5clang7CodeGen12CodeGenTypes17ConvertTypeForMemENS_8QualTypeE", void* types,
        QualType type) {
  if (!type->isExtVectorBoolType()) return clang_convert_memory_type(types, type);
  const auto* vector = type->castAs<ExtVectorType>();
  return llvm::FixedVectorType::get(clang_convert_memory_type(types, vector->getElementType()),
                                    vector->getNumElements());
}

GV_REPLACE(QualType, get_comparison_type, "_ZN5clang4Sema19GetSignedVectorTypeENS_8QualTypeE",
           Sema& sema, QualType operand) {
  return sema.Context.getExtVectorType(sema.Context.BoolTy,
                                       operand->castAs<VectorType>()->getNumElements());
}

// `vec<T, N>` holds plain elements, even if `T` came from a `device const T*`.
GV_HOOK(QualType, build_vector,
        "_ZN5clang4Sema18BuildExtVectorTypeENS_8QualTypeEPNS_4ExprENS_14SourceLocationE",
        Sema& sema, QualType element, Expr* length, SourceLocation location) {
  return clang_build_vector(sema, element.getUnqualifiedType(), length, location);
}

}  // namespace galvan
