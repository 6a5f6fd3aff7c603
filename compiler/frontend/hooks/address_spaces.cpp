// Address spaces in declarations: on methods, on every pointer and reference, and on strings.
//
// `thread` arrives as OpenCL's `__private`. It must be written, but it adds nothing to a type: a
// local variable is in that space without saying so.
#include <clang/Sema/DeclSpec.h>

#include "frontend/hooks/hook.h"
#include "frontend/language/session.h"

namespace galvan {
namespace {

struct Spaces {
  bool has_thread = false;
  bool has_any = false;
};

// Notes the spaces among `attributes`, and has Clang pass over `thread`. Beside another space, as
// in `thread const device T* p`, it says only where the variable is.
void take_spaces(const ParsedAttributesView& attributes, Spaces& spaces) {
  bool has_other = false;
  for (const ParsedAttr& attribute : attributes) {
    bool is_thread = attribute.getKind() == ParsedAttr::AT_OpenCLPrivateAddressSpace;
    if (is_thread) attribute.setInvalid();
    has_other |= !is_thread && attribute.asOpenCLLangAS() != LangAS::Default;
    spaces.has_thread = (spaces.has_thread || is_thread) && !has_other;
    spaces.has_any |= attribute.asOpenCLLangAS() != LangAS::Default ||
                      attribute.getKind() == ParsedAttr::AT_AddressSpace;
  }
}

// Whether the specifiers name a type that has a space, or may turn out to.
bool may_have_space(const DeclSpec& specifiers) {
  DeclSpec::TST kind = specifiers.getTypeSpecType();
  if (kind != DeclSpec::TST_typename) {
    return specifiers.hasAutoTypeSpec() || DeclSpec::isTransformTypeTrait(kind) ||
           llvm::is_contained(
               {DeclSpec::TST_error, DeclSpec::TST_decltype, DeclSpec::TST_typeofExpr}, kind);
  }
  QualType type = Sema::GetTypeFromParser(specifiers.getRepAsType());
  if (type.isNull() || type->isDependentType() || type.hasAddressSpace()) return true;
  if (type->isFunctionType() || type->isReferenceType()) return true;
  for (; const auto* alias = type->getAs<TypedefType>(); type = alias->desugar()) {
    if (Session::current->thread_aliases.contains(alias->getDecl()->getBeginLoc())) return true;
  }
  return false;
}

// A declarator's parts apply to its specifiers from the last to the first. Only the innermost
// pointer needs a space: `device int*& p` is a reference to a `thread` pointer.
void check_pointers(Sema& sema, Declarator& declarator) {
  Session& session = *Session::current;
  Spaces spaces;
  take_spaces(declarator.getDeclSpec().getAttributes(), spaces);
  spaces.has_any |= may_have_space(declarator.getDeclSpec());
  for (const DeclaratorChunk& part : llvm::reverse(declarator.type_objects())) {
    if (part.Kind == DeclaratorChunk::Function) spaces = {false, true};
    if (part.Kind != DeclaratorChunk::Pointer && part.Kind != DeclaratorChunk::Reference) continue;
    if (spaces.has_thread) session.thread_pointers.insert(part.Loc);
    if (!spaces.has_any && !is_in_library(sema.SourceMgr, part.Loc)) {
      refuse(sema, part.Loc,
             Twine(part.Kind == DeclaratorChunk::Pointer ? "a pointer" : "a reference") +
                 " needs an address space: 'device', 'constant', 'threadgroup' or 'thread'");
    }
    spaces = {false, true};
    take_spaces(part.getAttrs(), spaces);
  }
  if (spaces.has_thread) session.thread_aliases.insert(declarator.getBeginLoc());
}

LangAS space_of_method(const Sema& sema, const ParsedAttr& qualifier) {
  if (qualifier.getKind() == ParsedAttr::AT_OpenCLPrivateAddressSpace) return space::thread;
  if (qualifier.getKind() != ParsedAttr::AT_OpenCLGenericAddressSpace) {
    return qualifier.asOpenCLLangAS();
  }
  StringRef word = sema.SourceMgr.getCharacterData(qualifier.getLoc());
  const auto* found =
      llvm::find_if(space::foreign, [&](const char* name) { return word.starts_with(name); });
  return getLangASFromTargetAS(space::first_foreign + (found - space::foreign));
}

void qualify_method(Sema& sema, Declarator& declarator, TypeSourceInfo& info) {
  const auto* function = dyn_cast<FunctionProtoType>(info.getType());
  if (!function || !declarator.isFunctionDeclarator()) return;
  const DeclSpec* qualifiers = declarator.getFunctionTypeInfo().MethodQualifiers;
  FunctionProtoType::ExtProtoInfo extras = function->getExtProtoInfo();
  if ((!qualifiers || qualifiers->getAttributes().empty()) && takes_any_object(sema, declarator)) {
    extras.TypeQuals.setAddressSpace(space::any);
  } else if (!qualifiers) {
    return;
  }
  for (const ParsedAttr& qualifier :
       qualifiers ? qualifiers->getAttributes() : ParsedAttributesView::none()) {
    LangAS named = space_of_method(sema, qualifier);
    if (named != space::thread) extras.TypeQuals.setAddressSpace(named);
  }
  bool constructs = declarator.getName().getKind() == UnqualifiedIdKind::IK_ConstructorName;
  if (extras.TypeQuals.getAddressSpace() == space::constant && !constructs) {
    extras.TypeQuals.addConst();
  }
  info.overrideType(
      sema.Context.getFunctionType(function->getReturnType(), function->getParamTypes(), extras));
}

// `thread T*` must not take a `device int*` by making `T` a `device int`.
bool leaves_thread(Sema& sema, QualType pointee, SourceLocation location) {
  if (!pointee.hasAddressSpace() || !Session::current->thread_pointers.contains(location)) {
    return false;
  }
  refuse(sema, location, "'" + spell(pointee) + "' is not in the address space 'thread'");
  return true;
}

}  // namespace

GV_HOOK(TypeSourceInfo*, get_declared_type,
        "_ZN5clang4Sema20GetTypeForDeclaratorERNS_10DeclaratorE", Sema& sema,
        Declarator& declarator) {
  check_pointers(sema, declarator);
  TypeSourceInfo* info = clang_get_declared_type(sema, declarator);
  qualify_method(sema, declarator, *info);
  return info;
}

GV_HOOK(TypeSourceInfo*, get_cast_type,
        "_ZN5clang4Sema24GetTypeForDeclaratorCastERNS_10DeclaratorENS_8QualTypeE", Sema& sema,
        Declarator& declarator, QualType from) {
  check_pointers(sema, declarator);
  return clang_get_cast_type(sema, declarator, from);
}

GV_HOOK(QualType, build_pointer,
        "_ZN5clang4Sema16BuildPointerTypeENS_8QualTypeENS_14SourceLocationENS_15DeclarationNameE",
        Sema& sema, QualType pointee, SourceLocation location, DeclarationName name) {
  if (leaves_thread(sema, pointee, location) && sema.inTemplateInstantiation()) return {};
  return clang_build_pointer(sema, pointee, location, name);
}

GV_HOOK(QualType, build_reference,
        "_ZN5clang4Sema18BuildReferenceTypeENS_8QualTypeEbNS_14SourceLocationENS_"
        "15DeclarationNameE",
        Sema& sema, QualType referee, bool is_lvalue, SourceLocation location,
        DeclarationName name) {
  if (leaves_thread(sema, referee, location) && sema.inTemplateInstantiation()) return {};
  return clang_build_reference(sema, referee, is_lvalue, location, name);
}

// In `device float values[4]`, the space is the elements' and not the parameter's own.
GV_HOOK(ParmVarDecl*, check_parameter,
        "_ZN5clang4Sema14CheckParameterEPNS_11DeclContextENS_14SourceLocationES3_PKNS_"
        "14IdentifierInfoENS_8QualTypeEPNS_14TypeSourceInfoENS_12StorageClassE",
        Sema& sema, DeclContext* owner, SourceLocation start, SourceLocation location,
        const IdentifierInfo* name, QualType type, TypeSourceInfo* info, StorageClass storage) {
  if (type->isArrayType()) type = sema.Context.getAdjustedParameterType(type);
  return clang_check_parameter(sema, owner, start, location, name, type, info, storage);
}

GV_HOOK(QualType, get_string_type,
        "_ZNK5clang10ASTContext25getStringLiteralArrayTypeENS_8QualTypeEj",
        const ASTContext& context, QualType character, unsigned length) {
  return clang_get_string_type(context, context.getAddrSpaceQualType(character, space::constant),
                               length);
}

// `__func__` is a string like any other.
GV_HOOK(ExprResult, build_function_name,
        "_ZN5clang4Sema19BuildPredefinedExprENS_14SourceLocationENS_19PredefinedIdentKindE",
        Sema& sema, SourceLocation location, PredefinedIdentKind kind) {
  ExprResult result = clang_build_function_name(sema, location, kind);
  const StringLiteral* name = cast<PredefinedExpr>(result.get())->getFunctionName();
  if (!name) return result;
  QualType type = sema.Context.getStringLiteralArrayType(sema.Context.CharTy, name->getLength());
  return StringLiteral::Create(sema.Context, name->getString(), name->getKind(), false, type,
                               location);
}

// Stands for a class of Clang's private headers, which is returned through memory.
struct ConstantAddress {
  ConstantAddress(const ConstantAddress&);
};

GV_HOOK(ConstantAddress, emit_string,
        "_ZN5clang7CodeGen13CodeGenModule34GetAddrOfConstantStringFromLiteralEPKNS_"
        "13StringLiteralEN4llvm9StringRefE",
        void* generator, const StringLiteral* literal, StringRef name) {
  GV_BORROW_LANGUAGE(Session::current->context(), OpenCL);
  return clang_emit_string(generator, literal, name);
}

}  // namespace galvan
