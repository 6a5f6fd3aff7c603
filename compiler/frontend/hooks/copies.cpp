// Lets a struct be copied from, and assigned in, any address space.
//
// Beside each trivial copy operation that Clang declares for a class, this declares a twin whose
// `this` and parameter are in a space that holds all the others. Objects in `thread` memory prefer
// the original, so for them nothing changes.
#include "frontend/hooks/hook.h"

namespace galvan {
namespace {

QualType reference_in_any_space(ASTContext& context, QualType reference) {
  return context.getLValueReferenceType(
      context.getAddrSpaceQualType(reference.getNonReferenceType(), space::any));
}

CXXMethodDecl* create_twin(ASTContext& context, CXXMethodDecl* original, QualType parameter) {
  FunctionProtoType::ExtProtoInfo extras;
  extras.TypeQuals.setAddressSpace(space::any);
  extras.ExceptionSpec.Type = EST_BasicNoexcept;
  CXXRecordDecl* owner = original->getParent();
  SourceLocation location = original->getLocation();
  if (isa<CXXConstructorDecl>(original)) {
    return CXXConstructorDecl::Create(context, owner, location, original->getNameInfo(),
                                      context.getFunctionType(context.VoidTy, parameter, extras),
                                      nullptr, ExplicitSpecifier(), false, true, true,
                                      original->getConstexprKind());
  }
  QualType result = reference_in_any_space(context, original->getReturnType());
  return CXXMethodDecl::Create(context, owner, location, original->getNameInfo(),
                               context.getFunctionType(result, parameter, extras), nullptr, SC_None,
                               false, true, original->getConstexprKind(), location);
}

// Clang copies bytes for a trivial operation, also in constant expressions, so the body is empty.
void declare_twin(Sema& sema, CXXMethodDecl* original) {
  if (!original || !original->isTrivial() || original->isDeleted()) return;
  if (original->getParent()->isLambda()) return;
  ASTContext& context = sema.Context;
  QualType source = reference_in_any_space(context, original->getParamDecl(0)->getType());
  CXXMethodDecl* twin = create_twin(context, original, source);
  SourceLocation location = twin->getLocation();
  twin->setParams(ParmVarDecl::Create(context, twin, location, location, nullptr, source, nullptr,
                                      SC_None, nullptr));
  twin->setAccess(AS_public);
  twin->setImplicit();
  twin->setDefaulted();
  twin->setTrivial(true);
  twin->setTrivialForCall(true);
  twin->setBody(new (context) CompoundStmt(location));
  original->getParent()->addDecl(twin);
}

}  // namespace

GV_HOOK(CXXConstructorDecl*, declare_copy_constructor,
        "_ZN5clang4Sema30DeclareImplicitCopyConstructorEPNS_13CXXRecordDeclE", Sema& sema,
        CXXRecordDecl* owner) {
  CXXConstructorDecl* original = clang_declare_copy_constructor(sema, owner);
  declare_twin(sema, original);
  return original;
}

GV_HOOK(CXXMethodDecl*, declare_copy_assignment,
        "_ZN5clang4Sema29DeclareImplicitCopyAssignmentEPNS_13CXXRecordDeclE", Sema& sema,
        CXXRecordDecl* owner) {
  CXXMethodDecl* original = clang_declare_copy_assignment(sema, owner);
  declare_twin(sema, original);
  return original;
}

}  // namespace galvan
