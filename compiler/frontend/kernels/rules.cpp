// Metal's rules on where variables live and how pointers are cast. They apply to the user's code,
// once its templates have their arguments.
#include <clang/AST/ASTLambda.h>

#include "frontend/kernels/reach.h"
#include "frontend/kernels/signature.h"

namespace galvan {
namespace {

bool is_in_kernel(const VarDecl& variable) {
  const DeclContext* owner = variable.getDeclContext();
  while (isLambdaCallOperator(owner)) owner = owner->getParent()->getParent();
  return !stage_of(cast<Decl>(owner)).empty();
}

bool is_sampler(QualType type) {
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->getIdentifier() && record->getName() == "sampler";
}

// Null if the variable is in a place that suits its address space.
const char* find_misplacement(const VarDecl& variable) {
  LangAS lives_in = variable.getType().getAddressSpace();
  if (variable.isLocalVarDecl() && lives_in == space::threadgroup) {
    return is_in_kernel(variable) ? nullptr
                                  : "is a 'threadgroup' variable, which only a kernel can declare";
  }
  if (variable.hasLocalStorage() || lives_in == space::constant) return nullptr;
  if (is_sampler(variable.getType()) || find_built_in(&variable)) return nullptr;
  if (variable.isLocalVarDecl()) return "cannot be 'static' in a function unless it is 'constant'";
  return "is at program scope, so it must be in the address space 'constant'";
}

// A method with no overloads is called without overload resolution, which would have refused this.
void check_object(Sema& sema, const MemberExpr& member) {
  const auto* method = dyn_cast<CXXMethodDecl>(member.getMemberDecl());
  if (!method || method->isStatic()) return;
  LangAS wanted = method->getMethodQualifiers().getAddressSpace();
  QualType object = member.getBase()->IgnoreImpCasts()->getType();
  if (member.isArrow() && object->isPointerType()) object = object->getPointeeType();
  if (wanted == space::thread || wanted == space::any || object.hasAddressSpace()) return;
  refuse(sema, member.getExprLoc(),
         "'" + method->getNameAsString() + "' takes no object in the address space 'thread'");
}

bool is_bound_at_program_scope(const VarDecl& variable) {
  return variable.isFileVarDecl() &&
         (find_attribute(&variable, "buffer") || find_attribute(&variable, "texture"));
}

}  // namespace

void check_variable(Sema& sema, const VarDecl& variable) {
  std::string name = "'" + variable.getNameAsString() + "' ";
  if (is_bound_at_program_scope(variable)) {
    report_unsupported(sema, variable.getLocation(),
                       name + "is a " +
                           (find_attribute(&variable, "buffer") ? "buffer" : "texture") +
                           " at program scope, which only Apple GPUs support");
  } else if (variable.getType()->isVariablyModifiedType()) {
    refuse(sema, variable.getLocation(), name + "is an array whose length is not a constant");
  } else if (const char* problem = find_misplacement(variable)) {
    refuse(sema, variable.getLocation(), name + problem);
  }
}

void check_function(Sema& sema, const FunctionDecl& function) {
  if (function.isMain()) refuse(sema, function.getLocation(), "a function cannot be called 'main'");
  if (function.isVariadic()) {
    refuse(sema, function.getLocation(), "a function cannot take '...'; use a variadic template");
  }
}

void check_statement(Sema& sema, const Stmt& statement) {
  if (const auto* member = dyn_cast<MemberExpr>(&statement)) return check_object(sema, *member);
  const auto* conversion = dyn_cast<ExplicitCastExpr>(&statement);
  if (!conversion || conversion->isTypeDependent()) return;
  const Expr* operand = conversion->getSubExprAsWritten();
  QualType from = operand->getType();
  QualType to = conversion->getTypeAsWritten();
  if (!to->isPointerOrReferenceType() || from->isDependentType()) return;
  if (to->isPointerType() && !from->isArrayType()) from = from->getPointeeType();
  if (from.isNull() || conversion->getCastKind() == CK_UserDefinedConversion) return;
  if (from.getAddressSpace() == to->getPointeeType().getAddressSpace()) return;
  refuse(sema, conversion->getExprLoc(),
         "a cast from '" + spell(operand->getType()) + "' to '" + spell(to) +
             "' would change the address space");
}

}  // namespace galvan
