// Linking a kernel to what other files define.
//
// Each symbol that it lacks is generated on its own, from the file that defines it, with all that
// it reaches there. Parts may repeat each other's inner functions and constants, which does no
// harm.
#include <clang/AST/DeclFriend.h>
#include <clang/AST/Mangle.h>
#include <llvm/Linker/Linker.h>

#include "frontend/kernels/kernel.h"
#include "frontend/precompiled.h"

namespace galvan {
namespace {

void visit_definitions(Decl* declaration, llvm::function_ref<void(DeclaratorDecl*)> visit) {
  if (declaration->isImplicit() || declaration->isTemplated()) return;
  if (auto* befriending = dyn_cast<FriendDecl>(declaration)) {
    if (befriending->getFriendDecl()) visit_definitions(befriending->getFriendDecl(), visit);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
    for (Decl* member : cast<DeclContext>(declaration)->noload_decls()) {
      visit_definitions(member, visit);
    }
  } else if (auto* function = dyn_cast<FunctionDecl>(declaration)) {
    if (function->doesThisDeclarationHaveABody() || function->isInvalidDecl()) visit(function);
  } else if (auto* variable = dyn_cast<VarDecl>(declaration)) {
    visit(variable);
  }
}

std::string place_of(const Decl& declaration) {
  PresumedLoc place =
      declaration.getASTContext().getSourceManager().getPresumedLoc(declaration.getLocation());
  return (Twine(place.getFilename()) + ":" + Twine(place.getLine())).str();
}

// What its symbol does not say: the type of a function's result, or of a variable's elements.
std::string unmangled_type_of(const DeclaratorDecl& declaration) {
  ASTContext& context = declaration.getASTContext();
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  QualType type =
      function ? function->getReturnType() : context.getBaseElementType(declaration.getType());
  std::string text;
  llvm::raw_string_ostream out(text);
  std::unique_ptr<MangleContext>(context.createMangleContext())
      ->mangleCanonicalTypeName(type.getCanonicalType().getUnqualifiedType(), out);
  return text;
}

struct Definition {
  Session* session;
  DeclaratorDecl* declaration;
  size_t parsed_problem_count;
};

struct Need {
  Session* session;
  Reach::Undefined what;
};

class Linker {
 public:
  Linker(Kernel& kernel, ArrayRef<galvan_backend_constant_t> values)
      : kernel_(kernel),
        values_(values),
        constants_(kernel.signature.info.constants,
                   kernel.signature.info.constants + kernel.signature.info.constant_count) {}

  void add_file(Session& session) {
    size_t problem_count = session.diagnostics.problems.size();
    for_each_definition(session, [&](DeclaratorDecl* declaration) {
      if (!is_exported(*declaration)) return;
      definitions_[symbol_of(*declaration)].push_back({&session, declaration, problem_count});
    });
  }

  galvan_status_t run() {
    add_needs(kernel_);
    for (size_t i = 0; i < needs_.size(); i++) GALVAN_TRY(meet(needs_[i]));
    for (llvm::GlobalObject& object : kernel_.module->global_objects()) {
      if (!object.isDeclaration() && &object != kernel_.entry) {
        object.setLinkage(llvm::GlobalValue::InternalLinkage);
      }
    }
    llvm::sort(constants_, [](const auto* a, const auto* b) { return a->index < b->index; });
    kernel_.signature.info.constant_count = constants_.size();
    kernel_.signature.info.constants = keep(constants_);
    return nullptr;
  }

 private:
  void add_needs(Kernel& part) {
    for (const Reach::Undefined& what : part.reach.undefined)
      needs_.push_back({&part.session, what});
  }

  static galvan_status_t fail(Session& session, SourceLocation location, const Twine& message) {
    Session::current = &session;
    session.diagnostics.problems.clear();
    refuse(session.sema(), location, message);
    return session.status();
  }

  galvan_status_t meet(Need need) {
    std::string symbol = symbol_of(*need.what.declaration);
    std::string name = "'" + need.what.declaration->getQualifiedNameAsString() + "'";
    const std::vector<Definition>& found = definitions_[symbol];
    if (found.empty()) {
      return fail(*need.session, need.what.use, name + " is declared, and no file defines it");
    }
    if (found.size() > 1 && is_exclusive(*found[0].declaration)) {
      return fail(*found[1].session, found[1].declaration->getLocation(),
                  name + " is defined in two files; make it static or inline. The other is " +
                      place_of(*found[0].declaration));
    }
    if (unmangled_type_of(*need.what.declaration) != unmangled_type_of(*found[0].declaration)) {
      return fail(*need.session, need.what.declaration->getLocation(),
                  name + " is defined with another type, at " + place_of(*found[0].declaration));
    }
    return met_.insert(symbol).second ? add_part(found[0]) : nullptr;
  }

  galvan_status_t add_part(const Definition& definition) {
    Session& session = *(Session::current = definition.session);
    Kernel& part = *new Kernel{session, kernel_.options,        Reach(session.sema()),
                               nullptr, definition.declaration, kernel_.context};
    part.signature.info.name = kernel_.signature.info.name;
    std::vector<Problem> parsed = session.diagnostics.problems;
    part.reach.add(part.exported, part.exported->getLocation());
    keep_concerning(session, part.reach, std::min(definition.parsed_problem_count, parsed.size()));
    report_what_is_missing(session.sema(), part.reach, true);
    find_function_constants(part, values_);
    GALVAN_TRY(session.status());
    generate(part);
    GALVAN_TRY(session.status());
    set_constants(part);
    GALVAN_TRY(session.status());
    localize_built_ins(part);
    finish_module(part);
    session.diagnostics.problems = parsed;
    for (const auto* added :
         ArrayRef(part.signature.info.constants, part.signature.info.constant_count)) {
      auto is_same = [&](const auto* known) { return known->index == added->index; };
      if (llvm::none_of(constants_, is_same)) constants_.push_back(added);
    }
    kernel_.signature.info.features |= part.reach.features;
    add_needs(part);
    if (!llvm::Linker::linkModules(*kernel_.module, std::unique_ptr<llvm::Module>(part.module)))
      return nullptr;
    return fail(session, part.exported->getLocation(), "this definition cannot be linked");
  }

  Kernel& kernel_;
  ArrayRef<galvan_backend_constant_t> values_;
  std::vector<const galvan_constant_info_t*> constants_;
  llvm::StringMap<std::vector<Definition>> definitions_;
  std::vector<Need> needs_;
  llvm::StringSet<> met_;
};

GVALinkage linkage_of(DeclaratorDecl& definition) {
  const ASTContext& context = definition.getASTContext();
  if (auto* function = dyn_cast<FunctionDecl>(&definition))
    return context.GetGVALinkageForFunction(function);
  auto& variable = cast<VarDecl>(definition);
  return variable.hasInit() ? context.GetGVALinkageForVariable(&variable) : GVA_Internal;
}

}  // namespace

void for_each_definition(Session& session, llvm::function_ref<void(DeclaratorDecl*)> visit) {
  // Visiting can instantiate templates, which adds to the list.
  for (size_t i = 0; i < session.collector.declarations.size(); i++) {
    Decl* declaration = session.collector.declarations[i];
    if (!declaration->isFromASTFile()) visit_definitions(declaration, visit);
  }
}

GlobalDecl global_of(const DeclaratorDecl& declaration) {
  if (const auto* made = dyn_cast<CXXConstructorDecl>(&declaration)) return {made, Ctor_Complete};
  if (const auto* ended = dyn_cast<CXXDestructorDecl>(&declaration)) return {ended, Dtor_Complete};
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  return function ? GlobalDecl(function) : GlobalDecl(&cast<VarDecl>(declaration));
}

std::string symbol_of(const DeclaratorDecl& declaration) {
  std::unique_ptr<MangleContext> mangler(declaration.getASTContext().createMangleContext());
  if (!mangler->shouldMangleDeclName(&declaration)) return declaration.getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler->mangleName(global_of(declaration), out);
  return symbol;
}

bool is_exclusive(DeclaratorDecl& definition) {
  return linkage_of(definition) == GVA_StrongExternal;
}

bool is_exported(DeclaratorDecl& definition) {
  return !definition.isInvalidDecl() && linkage_of(definition) >= GVA_StrongExternal;
}

void report_what_is_missing(Sema& sema, const Reach& reach, bool can_link) {
  std::vector<Problem>& problems = Session::current->diagnostics.problems;
  if (!reach.unsupported.empty()) {
    report_unsupported(sema, reach.unsupported[0].location, reach.unsupported[0].text);
    problems = {problems.back()};
  } else if (problems.empty() && !can_link) {
    for (auto [use, declaration] : reach.undefined) {
      refuse(sema, use, "'" + declaration->getNameAsString() + "' is declared but never defined");
    }
  }
}

galvan_status_t link_partners(Kernel& kernel, ArrayRef<const gv_preprocess_input_t*> partners,
                              ArrayRef<galvan_backend_constant_t> values) {
  if (kernel.reach.undefined.empty()) return nullptr;
  Linker linker(kernel, values);
  linker.add_file(kernel.session);
  for (const gv_preprocess_input_t* input : partners) {
    auto* session = new Session(
        input, {gv_precompiled_begin, size_t(gv_precompiled_end - gv_precompiled_begin)});
    session->parse(session->tokens.declarations);
    linker.add_file(*session);
  }
  return linker.run();
}

}  // namespace galvan
