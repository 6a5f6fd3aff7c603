// What depends on the language version: the library's newer names, and from 4.1 on, the address
// space of a method that names none.
#include <clang/Sema/DeclSpec.h>

#include "frontend/hooks/hook.h"
#include "frontend/language/session.h"

namespace galvan {
namespace {

constexpr struct {
  StringRef prefix;
  galvan_std_t since;
} newer_names[] = {
    {"bfloat", GALVAN_STD_METAL_3_1},
    {"packed_bfloat", GALVAN_STD_METAL_3_1},
    {"simdgroup_bfloat", GALVAN_STD_METAL_3_1},
    {"atomic_thread_fence", GALVAN_STD_METAL_3_2},
    {"thread_scope", GALVAN_STD_METAL_3_2},
    {"memory_order_seq_cst", GALVAN_STD_METAL_3_2},
    {"os_log", GALVAN_STD_METAL_3_2},
    {"memory_order_acq", GALVAN_STD_METAL_4_1},
    {"memory_order_release", GALVAN_STD_METAL_4_1},
};

void check_name(Sema& sema, const NamedDecl& declaration, SourceLocation use) {
  if (!declaration.getIdentifier() || use.isInvalid()) return;
  for (auto [prefix, since] : newer_names) {
    if (language_version() >= since || !declaration.getName().starts_with(prefix)) continue;
    if (!is_in_library(sema.SourceMgr, declaration.getLocation()) ||
        is_in_library(sema.SourceMgr, use)) {
      return;
    }
    refuse(sema, use,
           "'" + declaration.getName() + "' needs metal" + Twine(since / 100) + "." +
               Twine(since / 10 % 10) + " or later; set --std");
  }
}

bool is_part_of_object(const Expr* value) {
  value = value->IgnoreParenImpCasts();
  if (const auto* member = dyn_cast<MemberExpr>(value)) {
    QualType type = member->getMemberDecl()->getType();
    return !type->isPointerOrReferenceType() && is_part_of_object(member->getBase());
  }
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(value)) {
    return is_part_of_object(element->getBase());
  }
  const auto* unary = dyn_cast<UnaryOperator>(value);
  return unary ? is_part_of_object(unary->getSubExpr()) : isa<CXXThisExpr>(value);
}

}  // namespace

galvan_std_t language_version() {
  const gv_preprocess_input_t* input = Session::current->input;
  galvan_std_t std = input ? gv_frontend_options(input)->std : GALVAN_STD_DEFAULT;
  return std ? std : GALVAN_STD_METAL_3_2;
}

bool takes_any_object(Sema& sema, Declarator& declarator) {
  const DeclSpec& specifiers = declarator.getDeclSpec();
  UnqualifiedIdKind kind = declarator.getName().getKind();
  if (language_version() < GALVAN_STD_METAL_4_1 ||
      is_in_library(sema.SourceMgr, declarator.getBeginLoc()) || specifiers.isFriendSpecified() ||
      kind == UnqualifiedIdKind::IK_ConstructorName ||
      kind == UnqualifiedIdKind::IK_DestructorName ||
      specifiers.getStorageClassSpec() != DeclSpec::SCS_unspecified) {
    return false;
  }
  if (declarator.getContext() == DeclaratorContext::Member) return true;
  const auto* owner =
      dyn_cast_or_null<CXXRecordDecl>(sema.computeDeclContext(declarator.getCXXScopeSpec(), true));
  DeclarationName name = sema.GetNameFromUnqualifiedId(declarator.getName()).getName();
  return owner && llvm::any_of(owner->lookup(name), [](const NamedDecl* member) {
           return member->isCXXInstanceMember();
         });
}

GV_HOOK(
    bool, diagnose_use,
    "_ZN5clang4Sema17DiagnoseUseOfDeclEPNS_9NamedDeclEN4llvm8ArrayRefINS_14SourceLocationEEEPKNS_"
    "17ObjCInterfaceDeclEbbPS7_b",
    Sema& sema, NamedDecl* declaration, ArrayRef<SourceLocation> uses,
    const ObjCInterfaceDecl* unknown, bool is_property, bool is_partial,
    ObjCInterfaceDecl* receiver, bool skips_requirement) {
  check_name(sema, *declaration, uses.front());
  return clang_diagnose_use(sema, declaration, uses, unknown, is_property, is_partial, receiver,
                            skips_requirement);
}

// Inside such a method the object passes for one in `thread` memory, so that the library's methods
// and functions take its members. The pass `resolve-objects` gives its accesses their real space.
GV_HOOK(QualType, get_this_type,
        "_ZN5clang13CXXMethodDecl11getThisTypeEPKNS_17FunctionProtoTypeEPKNS_13CXXRecordDeclE",
        const FunctionProtoType* function, const CXXRecordDecl* owner) {
  QualType type = clang_get_this_type(function, owner);
  if (function->getMethodQuals().getAddressSpace() != space::any) return type;
  ASTContext& context = owner->getASTContext();
  return context.getPointerType(context.removeAddrSpaceQualType(type->getPointeeType()));
}

GV_HOOK(StmtResult, build_return, "_ZN5clang4Sema15BuildReturnStmtENS_14SourceLocationEPNS_4ExprEb",
        Sema& sema, SourceLocation location, Expr* value, bool recovers) {
  const auto* method = dyn_cast<CXXMethodDecl>(sema.CurContext);
  if (value && method && method->getMethodQualifiers().getAddressSpace() == space::any &&
      method->getReturnType()->isPointerOrReferenceType() && is_part_of_object(value) &&
      !method->getReturnType()->getPointeeType()->isDependentType() &&
      !method->getDeclaredReturnType()->getContainedAutoType()) {
    refuse(sema, location,
           "from metal4.1 on, a method that returns a 'thread' reference or pointer into its "
           "object must be marked 'thread' itself");
  }
  return clang_build_return(sema, location, value, recovers);
}

// Metal Performance Primitives take their descriptors, which are classes, as template arguments.
GV_HOOK(QualType, check_parameter_type,
        "_ZN5clang4Sema33CheckNonTypeTemplateParameterTypeENS_8QualTypeENS_14SourceLocationE",
        Sema& sema, QualType type, SourceLocation location) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !is_in_library(sema.SourceMgr, record->getLocation())) {
    return clang_check_parameter_type(sema, type, location);
  }
  return type.getUnqualifiedType();
}

}  // namespace galvan
