// MSL's scalars: literals with no double, `half` and `bfloat` as narrow floats, and shift counts.
#include "frontend/hooks/hook.h"

namespace galvan {
namespace {

// Null unless `text`, in lower case, is a well-formed floating literal.
Expr* read_floating_literal(ASTContext& context, StringRef text, SourceLocation location) {
  bool is_hexadecimal = text.starts_with("0x");
  if (text.find_first_of(is_hexadecimal ? "p" : ".e") == StringRef::npos) return nullptr;
  QualType type = context.FloatTy;
  if (text.consume_back("bf")) {
    type = context.BFloat16Ty;
  } else if (text.consume_back("h")) {
    type = context.HalfTy;
  } else if (!text.consume_back("f")) {
    text.consume_back("l");
  }
  if (!isDigit(text.back()) && text.back() != '.') return nullptr;
  llvm::APFloat value(context.getFloatTypeSemantics(type));
  auto status = value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven);
  if (llvm::errorToBool(status.takeError())) return nullptr;
  return FloatingLiteral::Create(context, value, *status == llvm::APFloat::opOK, type, location);
}

}  // namespace

Expr* convert_scalar(Sema& sema, Expr* value, QualType type) {
  ExprResult result = sema.DefaultLvalueConversion(value);
  if (result.isInvalid()) return value;
  if (is_narrow_float(result.get()->getType()) && is_narrow_float(type)) {
    if (sema.Context.hasSameUnqualifiedType(result.get()->getType(), type)) return result.get();
    result = sema.ImpCastExprToType(result.get(), sema.Context.FloatTy, CK_FloatingCast);
  }
  CastKind kind = sema.PrepareScalarCast(result, type);
  return sema.ImpCastExprToType(result.get(), type, kind).get();
}

bool needs_cast(QualType from, QualType to) {
  return to->isBFloat16Type() && from->isRealFloatingType() && !from->isBFloat16Type();
}

GV_HOOK(ExprResult, read_number, "_ZN5clang4Sema20ActOnNumericConstantERKNS_5TokenEPNS_5ScopeE",
        Sema& sema, const Token& token, Scope* scope) {
  ASTContext& context = sema.Context;
  if (token.getLength() > 1) {
    std::string text = StringRef(sema.PP.getSpelling(token)).lower();
    llvm::erase(text, '\'');
    if (Expr* literal = read_floating_literal(context, text, token.getLocation())) return literal;
  }
  ExprResult result = clang_read_number(sema, token, scope);
  if (!result.isUsable()) return result;
  QualType type = result.get()->getType();
  if (type == context.LongLongTy) result.get()->setType(context.LongTy);
  if (type == context.UnsignedLongLongTy) result.get()->setType(context.UnsignedLongTy);
  return result;
}

// hooks/overloads.cpp keeps these conversions out of overload resolution.
GV_HOOK(ExprResult, convert,
        "_ZN5clang4Sema25PerformImplicitConversionEPNS_4ExprENS_8QualTypeERKNS_"
        "26StandardConversionSequenceENS_16AssignmentActionENS_21CheckedConversionKindE",
        Sema& sema, Expr* value, QualType type, const StandardConversionSequence& conversion,
        AssignmentAction action, CheckedConversionKind kind) {
  if (kind != CheckedConversionKind::Implicit || !needs_cast(value->getType(), type)) {
    return clang_convert(sema, value, type, conversion, action, kind);
  }
  refuse(sema, value->getExprLoc(),
         "'" + spell(value->getType().getUnqualifiedType()) +
             "' does not convert to 'bfloat' implicitly; write bfloat(...)");
  return ExprError();
}

// An overload for `float` suits a `half` or a `bfloat` better than one for `int`.
GV_REPLACE(bool, is_float_promotion, "_ZN5clang4Sema24IsFloatingPointPromotionENS_8QualTypeES1_",
           Sema&, QualType from, QualType to) {
  return is_narrow_float(from) && to->isSpecificBuiltinType(BuiltinType::Float);
}

// Clang folds a shift of constants before any pass can wrap its count.
GV_HOOK(QualType, check_shift,
        "_ZN5clang4Sema18CheckShiftOperandsERNS_12ActionResultIPNS_4ExprELb1EEES5_NS_"
        "14SourceLocationENS_18BinaryOperatorKindEb",
        Sema& sema, ExprResult& value, ExprResult& count, SourceLocation location,
        BinaryOperatorKind kind, bool assigns) {
  QualType type = clang_check_shift(sema, value, count, location, kind, assigns);
  if (type.isNull() || !count.isUsable()) return type;
  ASTContext& context = sema.Context;
  const ExtVectorType* vector = as_vector(type);
  uint64_t width = context.getTypeSize(vector ? vector->getElementType() : type);
  const auto* literal = dyn_cast<IntegerLiteral>(count.get()->IgnoreParenCasts());
  if (literal && literal->getValue().ult(width)) return type;
  Expr* mask = IntegerLiteral::Create(context, llvm::APInt(32, width - 1), context.IntTy, location);
  count = sema.CreateBuiltinBinOp(location, BO_And, count.get(), mask);
  return type;
}

}  // namespace galvan
