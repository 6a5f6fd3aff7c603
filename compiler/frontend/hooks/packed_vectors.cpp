// Gives the class `packed_vec` a vector's operators, subscripts and swizzles.
//
//   p + q     ->  float3(p) + float3(q)
//   p.xy = v  ->  reinterpret_cast<device float3&>(p).xy = v
//
// The cast keeps the packed vector's alignment, and a 3-vector's load or store leaves its padding
// alone, so only the packed bytes are touched.
#include "frontend/hooks/hook.h"

namespace galvan {
namespace {

bool is_packed(const Expr* value) { return !unpacked_type(value->getType()).isNull(); }

// The same memory as a vector if it can be changed, and otherwise its value.
Expr* view(Sema& sema, Expr* packed) {
  QualType type = packed->getType();
  if (!is_packed(packed)) return packed;
  bool may_be_folded = type.isConstQualified() && type.getAddressSpace() != space::device;
  if (!packed->isLValue() || may_be_folded) return unpack(sema, packed);
  ASTContext& context = sema.Context;
  QualType vector = context.getQualifiedType(unpacked_type(type), type.getQualifiers());
  SourceLocation location = packed->getBeginLoc();
  return CXXReinterpretCastExpr::Create(
      context, vector, VK_LValue, CK_LValueBitCast, packed, nullptr,
      context.getTrivialTypeSourceInfo(context.getLValueReferenceType(vector), location), location,
      packed->getEndLoc(), {location, location});
}

// The other operand's class may have operators of its own.
bool is_built_in_operand(const Expr* value) {
  return is_packed(value) || !(value->isTypeDependent() || value->getType()->isRecordType() ||
                               isa<InitListExpr>(value));
}

}  // namespace

Expr* unpack(Sema& sema, Expr* value) {
  if (!is_packed(value)) return value;
  ExprResult vector = sema.PerformImplicitConversion(value, unpacked_type(value->getType()),
                                                     AssignmentAction::Converting, false);
  if (!vector.isUsable()) return value;
  // A template drops implicit casts when it is built again, and keeps this one.
  QualType type = vector.get()->getType();
  SourceLocation location = value->getBeginLoc();
  return CStyleCastExpr::Create(sema.Context, type, VK_PRValue, CK_NoOp, vector.get(), nullptr, {},
                                sema.Context.getTrivialTypeSourceInfo(type, location), location,
                                location);
}

GV_HOOK(ExprResult, build_overloaded_binary,
        "_ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_18BinaryOperatorKindERKNS_"
        "17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE",
        Sema& sema, SourceLocation location, BinaryOperatorKind kind,
        const UnresolvedSetImpl& functions, Expr* left, Expr* right, bool uses_arguments,
        bool rewrites, FunctionDecl* defaulted) {
  bool copies =
      kind == BO_Assign && sema.Context.hasSameUnqualifiedType(left->getType(), right->getType());
  if ((is_packed(left) || is_packed(right)) && is_built_in_operand(left) &&
      is_built_in_operand(right) && kind != BO_Comma && !copies) {
    left = BinaryOperator::isAssignmentOp(kind) ? view(sema, left) : unpack(sema, left);
    return sema.CreateBuiltinBinOp(location, kind, left, unpack(sema, right));
  }
  return clang_build_overloaded_binary(sema, location, kind, functions, left, right, uses_arguments,
                                       rewrites, defaulted);
}

GV_HOOK(ExprResult, build_overloaded_unary,
        "_ZN5clang4Sema23CreateOverloadedUnaryOpENS_14SourceLocationENS_17UnaryOperatorKindERKNS_"
        "17UnresolvedSetImplEPNS_4ExprEb",
        Sema& sema, SourceLocation location, UnaryOperatorKind kind,
        const UnresolvedSetImpl& functions, Expr* operand, bool uses_arguments) {
  if (!is_packed(operand) || kind == UO_AddrOf) {
    return clang_build_overloaded_unary(sema, location, kind, functions, operand, uses_arguments);
  }
  bool changes = UnaryOperator::isIncrementDecrementOp(kind);
  return sema.CreateBuiltinUnaryOp(location, kind,
                                   changes ? view(sema, operand) : unpack(sema, operand));
}

// An element of a packed vector is an element of its array, and has an address.
GV_HOOK(ExprResult, build_overloaded_subscript,
        "_ZN5clang4Sema34CreateOverloadedArraySubscriptExprENS_14SourceLocationES1_PNS_4ExprEN4llvm"
        "15MutableArrayRefIS3_EE",
        Sema& sema, SourceLocation open, SourceLocation close, Expr* base, MultiExprArg indices) {
  if (!is_packed(base) || indices.size() != 1 || indices[0]->isTypeDependent()) {
    return clang_build_overloaded_subscript(sema, open, close, base, indices);
  }
  CXXScopeSpec scope;
  DeclarationNameInfo name(sema.PP.getIdentifierInfo("__elements"), open);
  ExprResult elements = sema.BuildMemberReferenceExpr(base, base->getType(), open, false, scope, {},
                                                      nullptr, name, nullptr, nullptr);
  if (elements.isInvalid()) return elements;
  return sema.CreateBuiltinArraySubscriptExpr(elements.get(), open, indices[0], close);
}

GV_HOOK(ExprResult, build_member,
        "_ZN5clang4Sema24BuildMemberReferenceExprEPNS_4ExprENS_8QualTypeENS_14SourceLocationEbRNS_"
        "12CXXScopeSpecES4_PNS_9NamedDeclERKNS_19DeclarationNameInfoEPKNS_"
        "24TemplateArgumentListInfoEPKNS_5ScopeEPNS0_26ActOnMemberAccessExtraArgsE",
        Sema& sema, Expr* base, QualType type, SourceLocation location, bool is_arrow,
        CXXScopeSpec& scope, SourceLocation template_keyword, NamedDecl* qualifier,
        const DeclarationNameInfo& name, const TemplateArgumentListInfo* arguments,
        const Scope* parser_scope, void* extras) {
  const IdentifierInfo* word = name.getName().getAsIdentifierInfo();
  QualType object = is_arrow && type->isPointerType() ? type->getPointeeType() : type;
  if (base && word && !word->getName().starts_with("__") && !unpacked_type(object).isNull()) {
    ExprResult packed = is_arrow ? sema.CreateBuiltinUnaryOp(location, UO_Deref, base) : base;
    if (packed.isInvalid()) return packed;
    base = view(sema, packed.get());
    type = base->getType();
    is_arrow = false;
  }
  return clang_build_member(sema, base, type, location, is_arrow, scope, template_keyword,
                            qualifier, name, arguments, parser_scope, extras);
}

}  // namespace galvan
