#include "frontend/kernels/reach.h"

#include <llvm/Support/SaveAndRestore.h>

#include "frontend/kernels/signature.h"

extern "C" {
#include "msl/scan/features.h"
}

namespace galvan {
namespace {

// What a type needs where the user's source names it. Every family has `size_t` and `ptrdiff_t`.
galvan_features_t features_of_named_type(const ASTContext& context, QualType type) {
  while (!type->getPointeeType().isNull()) type = type->getPointeeType();
  if (type->getContainedAutoType()) return 0;
  for (QualType sugar = type; const auto* alias = sugar->getAs<TypedefType>();) {
    if (alias->getDecl()->getName() == "size_t" || alias->getDecl()->getName() == "ptrdiff_t") {
      return 0;
    }
    sugar = alias->desugar();
  }
  type = context.getBaseElementType(type);
  if (as_library_class(type, "simdgroup_matrix")) return GALVAN_FEATURE_SIMD_MATRIX;
  if (const auto* atomic = as_library_class(type, "atomic")) {
    QualType held = atomic->getTemplateArgs()[0].getAsType();
    if (held->isFloatingType()) return GALVAN_FEATURE_FLOAT_ATOMICS;
    return context.getTypeSize(held) == 64 ? GALVAN_FEATURE_INT64_ATOMICS | GALVAN_FEATURE_INT64
                                           : 0;
  }
  if (QualType vector = unpacked_type(type); !vector.isNull()) type = vector;
  if (const ExtVectorType* vector = as_vector(type)) type = vector->getElementType();
  if (type->isBFloat16Type()) return GALVAN_FEATURE_BFLOAT;
  bool is_long = type->isSpecificBuiltinType(BuiltinType::Long) ||
                 type->isSpecificBuiltinType(BuiltinType::ULong);
  return is_long ? GALVAN_FEATURE_INT64 : 0;
}

galvan_features_t features_of_expression(const ASTContext& context, const Expr& value) {
  if (isa<ExplicitCastExpr>(value)) return features_of_named_type(context, value.getType());
  const auto* name = dyn_cast<DeclRefExpr>(&value);
  const ValueDecl* named = name ? name->getDecl() : nullptr;
  if (!named || !named->getIdentifier() ||
      !context.getSourceManager().isLoadedSourceLocation(named->getLocation())) {
    return 0;
  }
  return gv_features_of_library_name(named->getIdentifier()->getNameStart());
}

// A source declares one of Apple's private functions by its symbol, which the library defines.
FunctionDecl* find_private_function(ASTContext& context, const FunctionDecl* declaration) {
  const auto* wanted = declaration->getAttr<AsmLabelAttr>();
  if (!wanted || !wanted->getLabel().starts_with("air.")) return nullptr;
  auto scopes = context.getTranslationUnitDecl()->lookup(&context.Idents.get("__galvan"));
  for (NamespaceDecl* scope : scopes.find_first<NamespaceDecl>()->redecls()) {
    for (Decl* member : scope->decls()) {
      const auto* label = member->getAttr<AsmLabelAttr>();
      if (label && label->getLabel() == wanted->getLabel()) {
        return member->getAsFunction()->getDefinition();
      }
    }
  }
  return nullptr;
}

bool is_operation(const FunctionDecl* function) {
  const auto* label = function->getAttr<AsmLabelAttr>();
  return function->getBuiltinID() || (label && (label->getLabel().starts_with("metal.") ||
                                                label->getLabel().starts_with("llvm.")));
}

}  // namespace

SourceLocation Reach::nearer(SourceLocation location, SourceLocation use) const {
  return location.isInvalid() || sema_.SourceMgr.isLoadedSourceLocation(location) ? use : location;
}

void Reach::read_marks(const Decl* declaration, SourceLocation use) {
  const AnnotateAttr* mark = find_attribute(declaration, "unsupported");
  bool is_too_new =
      find_attribute(declaration, "metal4") && language_version() < GALVAN_STD_METAL_4_0;
  if (!mark && !is_too_new) return;
  unsupported.push_back(
      {use, "'" + cast<NamedDecl>(declaration)->getNameAsString() + "': " +
                (mark ? string_argument(*mark).str() + " are supported only on Apple GPUs"
                      : "tensors need metal4.0 or later; set --std")});
}

void Reach::add(Decl* declaration, SourceLocation use) {
  if (!declaration || !declarations.insert(declaration)) return;
  has_errors |= declaration->isInvalidDecl();
  if (declaration->isInvalidDecl() || declaration->isTemplated()) return;
  read_marks(declaration, use);
  if (auto* function = dyn_cast<FunctionDecl>(declaration)) return add_function(function, use);
  if (auto* record = dyn_cast<CXXRecordDecl>(declaration)) return add_record(record, use);
  if (auto* binding = dyn_cast<BindingDecl>(declaration)) {
    return add_statement(binding->getBinding(), use);
  }
  if (!isa<VarDecl, FieldDecl>(declaration)) return;
  QualType type = cast<ValueDecl>(declaration)->getType();
  SourceLocation location = nearer(declaration->getLocation(), use);
  add_type(type, isa<FieldDecl>(declaration) ? use : location);
  if (location == declaration->getLocation()) {
    features |= features_of_named_type(sema_.Context, type);
  }
  if (auto* variable = dyn_cast<VarDecl>(declaration)) add_variable(variable, location);
}

void Reach::add_function(FunctionDecl* function, SourceLocation use) {
  // Each instance is made on its own, so Clang's limit never sees how deep they go.
  llvm::SaveAndRestore depth(instance_depth_,
                             instance_depth_ + function->isTemplateInstantiation());
  if (instance_depth_ > sema_.getLangOpts().InstantiationDepth && !is_too_deep_) {
    is_too_deep_ = has_errors = true;
    refuse(sema_, use,
           "instances of '" + function->getNameAsString() + "' nest more than " +
               Twine(sema_.getLangOpts().InstantiationDepth) + " deep");
  }
  if (is_too_deep_) return;
  if (!function->isDefined() && function->isImplicitlyInstantiable()) {
    sema_.InstantiateFunctionDefinition(use, function);
  }
  FunctionDecl* definition = function->getDefinition();
  if (!definition) definition = find_private_function(sema_.Context, function);
  has_errors |= function->isInvalidDecl();
  if (!definition && !is_operation(function) && !function->isTrivial()) {
    undefined.push_back({use, function});
  }
  if (definition != function) return add(definition, use);
  use = nearer(function->getLocation(), use);
  if (use == function->getLocation()) check_function(sema_, *function);
  add_type(function->getReturnType(), use);
  for (ParmVarDecl* parameter : function->parameters()) add(parameter, use);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function)) {
    for (CXXCtorInitializer* member : constructor->inits()) add_statement(member->getInit(), use);
  }
  add_statement(function->getBody(), use);
  functions.push_back(function);
}

void Reach::add_variable(VarDecl* variable, SourceLocation use) {
  if (isa<ParmVarDecl>(variable)) return;
  if (!variable->getDefinition() &&
      isTemplateInstantiation(variable->getTemplateSpecializationKind())) {
    sema_.InstantiateVariableDefinition(use, variable);
  }
  VarDecl* definition = variable->getDefinition();
  if (definition && definition != variable) return add(definition, use);
  if (!is_in_library(sema_.SourceMgr, variable->getLocation())) check_variable(sema_, *variable);
  if (!definition && !variable->getAnyInitializer() &&
      !find_attribute(variable, "function_constant")) {
    undefined.push_back({use, variable});
  }
  add_statement(variable->getInit(), use);
  if (const auto* parts = dyn_cast<DecompositionDecl>(variable)) {
    for (BindingDecl* part : parts->bindings()) add(part->getHoldingVar(), use);
  }
  if (variable->hasGlobalStorage()) variables.push_back(variable);
}

void Reach::add_record(CXXRecordDecl* record, SourceLocation use) {
  if (auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record)) {
    if (!record->hasDefinition())
      read_marks(instance->getSpecializedTemplate()->getTemplatedDecl(), use);
  }
  if (record->getDefinition() != record) return add(record->getDefinition(), use);
  for (const CXXBaseSpecifier& base : record->bases()) add_type(base.getType(), use);
  for (FieldDecl* field : record->fields()) add(field, use);
  if (!record->hasTrivialDestructor() && record->getDestructor() &&
      record->getDestructor()->isUsed()) {
    add(record->getDestructor(), use);
  }
}

void Reach::add_type(QualType type, SourceLocation use) {
  if (type.isNull()) return;
  if (isTargetAddressSpace(type.getAddressSpace())) {
    unsupported.push_back(
        {use, "the address space of '" + spell(type) + "' is supported only on Apple GPUs"});
  }
  const Type* plain = type.getCanonicalType().getTypePtr();
  if (!types_.insert(plain).second) return;
  has_errors |= plain->containsErrors();
  if (plain->isArrayType()) return add_type(plain->getAsArrayTypeUnsafe()->getElementType(), use);
  if (plain->isPointerOrReferenceType()) return add_type(plain->getPointeeType(), use);
  add(plain->getAsCXXRecordDecl(), use);
}

// What a statement uses besides its children.
void Reach::add_references(Stmt* statement, SourceLocation use) {
  if (auto* name = dyn_cast<DeclRefExpr>(statement)) {
    add(name->getDecl(), use);
  } else if (auto* member = dyn_cast<MemberExpr>(statement)) {
    add(member->getMemberDecl(), use);
  } else if (auto* construction = dyn_cast<CXXConstructExpr>(statement)) {
    add(construction->getConstructor(), use);
  } else if (auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(statement)) {
    add(inherited->getConstructor(), use);
  } else if (auto* argument = dyn_cast<CXXDefaultArgExpr>(statement)) {
    add_statement(argument->getExpr(), use);
  } else if (auto* initializer = dyn_cast<CXXDefaultInitExpr>(statement)) {
    add_statement(initializer->getExpr(), use);
  } else if (auto* list = dyn_cast<InitListExpr>(statement)) {
    add_statement(list->getArrayFiller(), use);
  } else if (auto* loop = dyn_cast<ArrayInitLoopExpr>(statement)) {
    add_statement(loop->getCommonExpr()->getSourceExpr(), use);
  } else if (auto* temporary = dyn_cast<CXXBindTemporaryExpr>(statement)) {
    add(const_cast<CXXDestructorDecl*>(temporary->getTemporary()->getDestructor()), use);
  } else if (isa<LabelStmt>(statement)) {
    refuse(sema_, statement->getBeginLoc(), "labels do not exist in Metal");
  } else if (isa<AsmStmt>(statement)) {
    unsupported.push_back({statement->getBeginLoc(), "'asm' is supported only on Apple GPUs"});
  }
}

void Reach::add_statement(Stmt* statement, SourceLocation use) {
  if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement)) return;
  if (auto* group = dyn_cast<DeclStmt>(statement)) {
    for (Decl* declaration : group->decls()) add(dyn_cast<VarDecl>(declaration), use);
    return;
  }
  // An operator's start is found by a walk down its left side, so its own token is used.
  auto* value = dyn_cast<Expr>(statement);
  if (isa<DeclRefExpr, MemberExpr, CXXConstructExpr, ExplicitCastExpr>(statement)) {
    SourceLocation location = value->getExprLoc();
    use = nearer(location, use);
    if (use == location) check_statement(sema_, *statement);
    if (use == location) features |= features_of_expression(sema_.Context, *value);
  }
  if (value) {
    has_errors |= value->containsErrors();
    add_type(value->getType(), use);
  }
  add_references(statement, use);
  const auto* lambda = dyn_cast<LambdaExpr>(statement);
  for (Stmt* child : statement->children()) {
    if (!lambda || child != lambda->getBody()) add_statement(child, use);
  }
}

}  // namespace galvan
