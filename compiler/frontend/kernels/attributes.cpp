// Reads the arguments of Metal's attributes, which language/keywords.cpp made annotations.
#include "frontend/kernels/signature.h"

namespace galvan {

StringRef stage_of(const Decl* function) {
  for (StringRef stage : {"kernel", "vertex", "fragment", "mesh", "object", "intersection"}) {
    if (find_attribute(function, stage)) return stage;
  }
  return "";
}

std::string entry_name(const FunctionDecl& function) {
  const AnnotateAttr* name = find_attribute(&function, "host_name");
  if (name) return string_argument(*name).str();
  std::string qualified = function.getNameAsString();
  for (const DeclContext* scope = function.getParent(); scope; scope = scope->getParent()) {
    const auto* space = dyn_cast<NamespaceDecl>(scope);
    if (space && space->getIdentifier()) qualified.insert(0, space->getNameAsString() + "::");
  }
  return qualified;
}

StringRef string_argument(const AnnotateAttr& attribute) {
  const auto* folded =
      attribute.args_size() ? dyn_cast<ConstantExpr>(*attribute.args_begin()) : nullptr;
  if (!folded || !folded->getAPValueResult().isLValue()) return "";
  const auto* base = folded->getAPValueResult().getLValueBase().dyn_cast<const Expr*>();
  const auto* literal = dyn_cast_or_null<StringLiteral>(base);
  return literal && literal->isOrdinary() ? literal->getString() : "";
}

Expr* constant_argument(const AnnotateAttr& function_constant) {
  if (function_constant.args_size() == 0) return nullptr;
  auto* size =
      dyn_cast<UnaryExprOrTypeTraitExpr>((*function_constant.args_begin())->IgnoreImplicit());
  return size && !size->isArgumentType() ? size->getArgumentExpr()->IgnoreParenImpCasts() : nullptr;
}

uint32_t number_argument(Sema& sema, const AnnotateAttr& attribute, size_t index,
                         uint32_t greatest) {
  const Expr* argument = attribute.getAnnotation() == "function_constant"
                             ? constant_argument(attribute)
                         : index < attribute.args_size() ? attribute.args_begin()[index]
                                                         : nullptr;
  Expr::EvalResult result;
  if (argument && !argument->isValueDependent() && argument->EvaluateAsInt(result, sema.Context)) {
    const llvm::APSInt& value = result.Val.getInt();
    if (!value.isNegative() && value.getLimitedValue() <= greatest) return value.getZExtValue();
  }
  refuse(sema, attribute.getLocation(),
         "'" + attribute.getAnnotation() + "' needs an integer from 0 to " + Twine(greatest));
  return 0;
}

}  // namespace galvan
