// Decides which of a file's errors concern a kernel, so that a sound kernel runs beside a broken
// one.
//
// An error belongs to the innermost declaration that holds it. It concerns a kernel that reaches
// that declaration. Clang drops a declaration that it cannot make sense of, or replaces its type
// with `int`, so an error outside a function's body also concerns a kernel that uses its name.
#include "frontend/kernels/reach.h"

namespace galvan {
namespace {

class Owners {
 public:
  explicit Owners(Session& session) : session_(session), sources_(session.sema().SourceMgr) {}

  // Null if no declaration holds the place.
  NamedDecl* find(SourceLocation location, const DeclContext* scope) const {
    for (Decl* member : scope->noload_decls()) {
      if (member->isImplicit() || is_in_library(sources_, member->getLocation())) continue;
      if (member->getEndLoc().isInvalid() || is_before(member->getEndLoc(), location)) continue;
      if (auto* pattern = dyn_cast<TemplateDecl>(member)) member = pattern->getTemplatedDecl();
      if (!isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(member)) {
        return dyn_cast_or_null<NamedDecl>(member);
      }
      NamedDecl* inner = find(location, cast<DeclContext>(member));
      bool is_of_class = isa<CXXRecordDecl>(member) && (!inner || isa<FieldDecl>(inner));
      return is_of_class ? cast<NamedDecl>(member) : inner;
    }
    return nullptr;
  }

  NamedDecl* find(const Problem& problem) const {
    if (problem.concerns_all || problem.origin.isInvalid()) return nullptr;
    return find(problem.origin, session_.context().getTranslationUnitDecl());
  }

  // Adds the words of a declaration, and those of the aliases and enumerations that they name.
  void add_words(SourceRange range) {
    if (range.isInvalid() || is_in_library(sources_, range.getBegin())) return;
    ArrayRef<Token> tokens = session_.tokens.written;
    const Token* at = llvm::partition_point(tokens, [&](const Token& token) {
      return is_before(token.getLocation(), range.getBegin());
    });
    for (; at < tokens.end() && !is_before(range.getEnd(), at->getLocation()); at++) {
      if (at->isNot(tok::identifier) || !words_.insert(at->getIdentifierInfo()).second) continue;
      IdentifierResolver& names = session_.sema().IdResolver;
      for (NamedDecl* named : llvm::to_vector(names.decls(at->getIdentifierInfo()))) {
        if (isa<EnumConstantDecl>(named)) named = cast<NamedDecl>(named->getDeclContext());
        if (!isa<TypedefNameDecl, TypeAliasTemplateDecl, EnumDecl, VarDecl>(named)) continue;
        words_.insert(named->getIdentifier());
        add_words(named->getSourceRange());
      }
    }
  }

  bool is_named(const NamedDecl* declaration) const {
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    if (function && function->doesThisDeclarationHaveABody() && !function->isInvalidDecl()) {
      return false;
    }
    return declaration->getIdentifier() && words_.contains(declaration->getIdentifier());
  }

 private:
  bool is_before(SourceLocation first, SourceLocation second) const {
    return sources_.isBeforeInTranslationUnit(first, second);
  }

  Session& session_;
  const SourceManager& sources_;
  llvm::DenseSet<const IdentifierInfo*> words_;
};

}  // namespace

void keep_concerning(Session& session, const Reach& reach, size_t parsed_problem_count) {
  if (parsed_problem_count == 0) return;
  Owners owners(session);
  // An instance has the position of its template.
  llvm::DenseSet<SourceLocation> reached;
  for (const Decl* declaration : reach.declarations) {
    reached.insert(declaration->getLocation());
    bool is_local = declaration->getParentFunctionOrMethod();
    if (!is_local && !isa<CXXRecordDecl>(declaration)) {
      owners.add_words(declaration->getSourceRange());
    }
  }
  std::vector<Problem> kept;
  for (auto [index, problem] : llvm::enumerate(session.diagnostics.problems)) {
    const NamedDecl* owner = index < parsed_problem_count ? owners.find(problem) : nullptr;
    if (!owner || reached.contains(owner->getLocation()) || owners.is_named(owner)) {
      kept.push_back(problem);
    }
  }
  if (!kept.empty() || !reach.has_errors) session.diagnostics.problems = kept;
}

void drop_foreign(Session& session) {
  Owners owners(session);
  std::vector<Problem> kept;
  for (const Problem& problem : std::vector(session.diagnostics.problems)) {
    if (problem.code == GALVAN_UNSUPPORTED) continue;
    Reach reach(session.sema());
    reach.add(owners.find(problem), problem.origin);
    if (reach.unsupported.empty()) kept.push_back(problem);
  }
  session.diagnostics.problems = kept;
}

}  // namespace galvan
