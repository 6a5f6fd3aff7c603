// Operators on vectors, where Metal differs from Clang's vectors.
//
// A scalar operand is converted to the vector's element, whatever its rank. Vectors of `bool` take
// part, floats can be incremented, and the condition of `?:` is a scalar.
#include "frontend/hooks/hook.h"
#include "frontend/language/session.h"

namespace galvan {
namespace {

// A number, or an object that converts to the element or the vector, becomes a `vector`.
void splat(Sema& sema, ExprResult& operand, QualType vector) {
  QualType type = operand.get()->getType();
  if (!type->isArithmeticType()) return;
  vector = vector.getUnqualifiedType();
  Expr* element = convert_scalar(sema, operand.get(), as_vector(vector)->getElementType());
  operand = sema.ImpCastExprToType(element, vector, CK_VectorSplat);
}

// The operands of `?:` in two spaces have no common lvalue, so each is copied.
void copy_to_thread(Sema& sema, ExprResult& operand) {
  QualType type = operand.get()->getType();
  if (!type.hasAddressSpace() || !type->isRecordType()) return;
  operand = sema.PerformCopyInitialization(
      InitializedEntity::InitializeTemporary(type.getUnqualifiedType()), SourceLocation(), operand);
}

}  // namespace

// Clang would make `true` -1.
GV_REPLACE(ExprResult, prepare_splat, "_ZN5clang4Sema18prepareVectorSplatENS_8QualTypeEPNS_4ExprE",
           Sema& sema, QualType vector, Expr* scalar) {
  return convert_scalar(sema, scalar, vector->castAs<VectorType>()->getElementType());
}

GV_HOOK(QualType, check_vector_operands,
        "_ZN5clang4Sema19CheckVectorOperandsERNS_12ActionResultIPNS_4ExprELb1EEES5_NS_"
        "14SourceLocationEbbbbb",
        Sema& sema, ExprResult& left, ExprResult& right, SourceLocation location, bool assigns,
        bool allows_both_bool, bool allows_bool_conversion, bool, bool reports) {
  if (as_vector(left.get()->getType())) {
    splat(sema, right, left.get()->getType());
  } else if (as_vector(right.get()->getType()) && !assigns) {
    splat(sema, left, right.get()->getType());
  }
  return clang_check_vector_operands(sema, left, right, location, assigns, allows_both_bool,
                                     allows_bool_conversion, true, reports);
}

GV_HOOK(ExprResult, build_unary,
        "_ZN5clang4Sema20CreateBuiltinUnaryOpENS_14SourceLocationENS_17UnaryOperatorKindEPNS_"
        "4ExprEb",
        Sema& sema, SourceLocation location, UnaryOperatorKind kind, Expr* operand,
        bool follows_ampersand) {
  if (!UnaryOperator::isIncrementDecrementOp(kind) || !as_vector(operand->getType())) {
    return clang_build_unary(sema, location, kind, operand, follows_ampersand);
  }
  GV_BORROW_LANGUAGE(sema.Context, AltiVec);
  return clang_build_unary(sema, location, kind, operand, follows_ampersand);
}

// Clang asks this before it marks a sum or a product with `nsw`.
GV_HOOK(bool, is_signed_integer, "_ZNK5clang4Type32isSignedIntegerOrEnumerationTypeEv",
        const Type* type) {
  const auto* vector = Session::current->marks_signed_vectors ? type->getAs<VectorType>() : nullptr;
  return clang_is_signed_integer(vector ? vector->getElementType().getTypePtr() : type);
}

// Clang takes the components of a swizzle to follow each other in memory.
//
//   v.wzy[i]  ->  v[0x123 >> 4 * i & 3]
GV_HOOK(ExprResult, build_subscript,
        "_ZN5clang4Sema31CreateBuiltinArraySubscriptExprEPNS_4ExprENS_14SourceLocationES2_S3_",
        Sema& sema, Expr* base, SourceLocation open, Expr* index, SourceLocation close) {
  auto* swizzle = dyn_cast<ExtVectorElementExpr>(base->IgnoreParens());
  if (!swizzle || !as_vector(base->getType()) ||
      !index->getType()->isIntegralOrUnscopedEnumerationType()) {
    return clang_build_subscript(sema, base, open, index, close);
  }
  SmallVector<uint32_t, 4> components;
  swizzle->getEncodedElementAccess(components);
  uint32_t table = 0;
  for (uint32_t component : llvm::reverse(components)) table = table << 4 | component;
  auto number = [&](uint32_t value) { return sema.ActOnIntegerConstant(open, value).get(); };
  auto apply = [&](Expr* left, BinaryOperatorKind kind, Expr* right) {
    return sema.CreateBuiltinBinOp(open, kind, left, right).get();
  };
  Expr* vector = swizzle->getBase();
  if (swizzle->isArrow()) vector = sema.CreateBuiltinUnaryOp(open, UO_Deref, vector).get();
  Expr* shifted = apply(number(table), BO_Shr, apply(number(4), BO_Mul, index));
  return build_subscript(sema, vector, open, apply(shifted, BO_And, number(3)), close);
}

GV_HOOK(QualType, check_conditional,
        "_ZN5clang4Sema27CXXCheckConditionalOperandsERNS_12ActionResultIPNS_4ExprELb1EEES5_S5_RNS_"
        "13ExprValueKindERNS_14ExprObjectKindENS_14SourceLocationE",
        Sema& sema, ExprResult& condition, ExprResult& left, ExprResult& right,
        ExprValueKind& value_kind, ExprObjectKind& object_kind, SourceLocation location) {
  if (as_vector(condition.get()->getType())) {
    refuse(sema, location, "the condition of '?:' cannot be a vector; use select()");
    return {};
  }
  QualType left_type = left.get()->getType();
  QualType right_type = right.get()->getType();
  if (!left_type->isDependentType() && !right_type->isDependentType()) {
    if (!sema.Context.hasSameUnqualifiedType(left_type, right_type)) {
      left = unpack(sema, left.get());
      right = unpack(sema, right.get());
    } else if (left_type.getAddressSpace() != right_type.getAddressSpace()) {
      copy_to_thread(sema, left);
      copy_to_thread(sema, right);
    }
    if (left.isInvalid() || right.isInvalid()) return {};
  }
  return clang_check_conditional(sema, condition, left, right, value_kind, object_kind, location);
}

}  // namespace galvan
