// Overloads that Clang would accept and Metal does not: a method for another address space on an
// object in `thread` memory, a reference in such a space for a temporary, and a `bfloat` parameter
// for another floating type.
#include "frontend/hooks/hook.h"

namespace galvan {
namespace {

// Clang compares the spaces only if the object's type names one.
bool takes_object(const CXXMethodDecl& method, QualType object) {
  LangAS wanted = method.getMethodQualifiers().getAddressSpace();
  if (wanted == space::thread || wanted == space::any || object.isNull()) return true;
  return (object->isPointerType() ? object->getPointeeType() : object).hasAddressSpace();
}

// The type of the parameter that a candidate's conversion is for. Null for the object.
QualType find_parameter(const FunctionDecl& function, size_t conversion) {
  size_t index = conversion - (isa<CXXMethodDecl>(function) && !isa<CXXConstructorDecl>(function));
  return index < function.getNumParams() ? function.getParamDecl(index)->getType() : QualType();
}

bool is_refused(const ImplicitConversionSequence& conversion, QualType parameter) {
  if (!conversion.isInitialized()) return false;
  if (!conversion.isStandard() && !conversion.isUserDefined()) return false;
  const StandardConversionSequence& last =
      conversion.isStandard() ? conversion.Standard : conversion.UserDefined.After;
  if (parameter->isReferenceType() && last.BindsToRvalue) {
    LangAS wanted = parameter.getNonReferenceType().getAddressSpace();
    if (wanted != space::thread && wanted != space::any) return true;
  }
  return last.Second == ICK_Floating_Conversion && needs_cast(last.getToType(0), last.getToType(1));
}

}  // namespace

GV_HOOK(void, add_method,
        "_ZN5clang4Sema18AddMethodCandidateEPNS_13CXXMethodDeclENS_14DeclAccessPairEPNS_"
        "13CXXRecordDeclENS_8QualTypeENS_4Expr14ClassificationEN4llvm8ArrayRefIPS7_EERNS_"
        "20OverloadCandidateSetEbbNS9_15MutableArrayRefINS_26ImplicitConversionSequenceEEENS_"
        "27OverloadCandidateParamOrderEb",
        Sema& sema, CXXMethodDecl* method, DeclAccessPair found, CXXRecordDecl* owner,
        QualType object, Expr::Classification category, ArrayRef<Expr*> arguments,
        OverloadCandidateSet& candidates, bool is_standard_only, bool is_partial,
        ConversionSequenceList conversions, OverloadCandidateParamOrder order, bool is_strict) {
  if (!takes_object(*method, object)) return;
  clang_add_method(sema, method, found, owner, object, category, arguments, candidates,
                   is_standard_only, is_partial, conversions, order, is_strict);
}

GV_HOOK(void, add_conversion,
        "_ZN5clang4Sema22AddConversionCandidateEPNS_17CXXConversionDeclENS_14DeclAccessPairEPNS_"
        "13CXXRecordDeclEPNS_4ExprENS_8QualTypeERNS_20OverloadCandidateSetEbbbb",
        Sema& sema, CXXConversionDecl* conversion, DeclAccessPair found, CXXRecordDecl* owner,
        Expr* object, QualType to, OverloadCandidateSet& candidates, bool allows_objective_c,
        bool allows_explicit, bool converts_result, bool is_strict) {
  if (!takes_object(*conversion, object->getType())) return;
  clang_add_conversion(sema, conversion, found, owner, object, to, candidates, allows_objective_c,
                       allows_explicit, converts_result, is_strict);
}

GV_HOOK(OverloadingResult, choose_overload,
        "_ZN5clang20OverloadCandidateSet18BestViableFunctionERNS_4SemaENS_14SourceLocationERPNS_"
        "17OverloadCandidateE",
        OverloadCandidateSet& candidates, Sema& sema, SourceLocation location,
        OverloadCandidateSet::iterator& best) {
  for (OverloadCandidate& candidate : candidates) {
    if (!candidate.Viable || !candidate.Function) continue;
    for (auto [index, conversion] : llvm::enumerate(candidate.Conversions)) {
      QualType parameter = find_parameter(*candidate.Function, index);
      if (parameter.isNull() || !is_refused(conversion, parameter)) continue;
      QualType from = conversion.isStandard() ? conversion.Standard.getFromType()
                                              : conversion.UserDefined.After.getFromType();
      conversion.setBad(BadConversionSequence::no_conversion, from, parameter);
      candidate.Viable = false;
      candidate.FailureKind = ovl_fail_bad_conversion;
    }
  }
  return clang_choose_overload(candidates, sema, location, best);
}

}  // namespace galvan
