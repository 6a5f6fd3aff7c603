// The variables that C++ has no form for: `threadgroup` variables, function constants, and
// `constant` members that are initialized in their class.
#include <llvm/IR/Constant.h>

#include "frontend/hooks/hook.h"

namespace galvan {
namespace {

bool is_threadgroup_variable(const VarDecl& variable) {
  return variable.getType().getAddressSpace() == space::threadgroup;
}

bool has_threadgroup_constructor(QualType type) {
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && llvm::any_of(record->ctors(), [](const CXXConstructorDecl* constructor) {
           return constructor->isDefaultConstructor() &&
                  constructor->getMethodQualifiers().getAddressSpace() == space::threadgroup;
         });
}

}  // namespace

// One copy serves all threads, so to Clang it is static.
GV_HOOK(void, check_variable_type, "_ZN5clang4Sema28CheckVariableDeclarationTypeEPNS_7VarDeclE",
        Sema& sema, VarDecl* variable) {
  if (variable->isLocalVarDecl() && is_threadgroup_variable(*variable)) {
    variable->setStorageClass(SC_Static);
  }
  clang_check_variable_type(sema, variable);
}

GV_HOOK(void, leave_uninitialized, "_ZN5clang4Sema22ActOnUninitializedDeclEPNS_4DeclE", Sema& sema,
        Decl* declaration) {
  auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (!variable || variable->isInvalidDecl()) return clang_leave_uninitialized(sema, declaration);
  if (find_attribute(variable, "function_constant")) {
    variable->setConstexpr(false);
    return;
  }
  // OpenCL would want an initializer at each declaration of a `constant` member.
  if (variable->isStaticDataMember() &&
      (variable->getAnyInitializer() || !variable->isOutOfLine())) {
    return;
  }
  QualType type = variable->getType();
  if (is_threadgroup_variable(*variable) && !type->isDependentType() &&
      sema.isCompleteType(variable->getLocation(), type) && !has_threadgroup_constructor(type)) {
    return;
  }
  clang_leave_uninitialized(sema, declaration);
}

GV_HOOK(void, add_initializer, "_ZN5clang4Sema20AddInitializerToDeclEPNS_4DeclEPNS_4ExprEb",
        Sema& sema, Decl* declaration, Expr* value, bool is_direct) {
  auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (variable && variable->isStaticDataMember() && !variable->isOutOfLine() &&
      variable->getType().getAddressSpace() == space::constant) {
    variable->setImplicitlyInline();
  }
  if (!variable || !is_threadgroup_variable(*variable)) {
    return clang_add_initializer(sema, declaration, value, is_direct);
  }
  // OpenCL's `local` variables cannot have one.
  ASTContext& context = sema.Context;
  variable->setType(context.removeAddrSpaceQualType(variable->getType()));
  clang_add_initializer(sema, declaration, value, is_direct);
  variable->setType(context.getAddrSpaceQualType(variable->getType(), space::threadgroup));
}

// Threadgroup memory has no initial value, so an initializer is code, even if it is a constant.
GV_HOOK(llvm::Constant*, fold_initializer,
        "_ZN5clang7CodeGen15ConstantEmitter21tryEmitForInitializerERKNS_7VarDeclE", void* emitter,
        const VarDecl& variable) {
  return is_threadgroup_variable(variable) ? nullptr : clang_fold_initializer(emitter, variable);
}

}  // namespace galvan
