// One instance of Clang, set up for MSL. A process has one, and never frees it.
#ifndef GALVAN_COMPILER_FRONTEND_LANGUAGE_SESSION_H
#define GALVAN_COMPILER_FRONTEND_LANGUAGE_SESSION_H

#include "frontend/language/diagnostics.h"
#include "frontend/language/sources.h"
#include "frontend/language/tokens.h"

namespace galvan {

// Receives what Clang finds: each declaration at program scope, and each instance of a template.
class Collector final : public ASTConsumer {
 public:
  bool HandleTopLevelDecl(DeclGroupRef group) override;

  std::vector<Decl*> declarations;
};

struct Session {
  // Reads `input` on top of the precompiled library, or with no `input` reads the library itself.
  Session(const gv_preprocess_input_t* input, StringRef precompiled);

  // Parses whole declarations, which follow those that were parsed before.
  void parse(ArrayRef<Token> declarations);

  OptionalFileEntryRef add_file(gv_frontend_file_t file);
  galvan_status_t status() { return diagnostics.to_status(compiler.getSourceManager()); }
  Sema& sema() { return compiler.getSema(); }
  ASTContext& context() { return compiler.getASTContext(); }

  static inline Session* current = nullptr;

  const gv_preprocess_input_t* input;
  CompilerInstance compiler;
  Diagnostics diagnostics;
  Collector collector;
  std::unique_ptr<Parser> parser;
  Tokens tokens;
  // Where each declaration of a `thread` type begins, so that an alias of one is known.
  llvm::DenseSet<SourceLocation> thread_aliases;
  bool marks_signed_vectors = false;  // While code is written for the sanitizer.
  // The `*` or `&` of each pointer or reference to `thread T`, where a template gives `T`.
  llvm::DenseSet<SourceLocation> thread_pointers;
};

// hooks/math_mode.cpp
void add_math_pragma(Preprocessor& preprocessor);
void set_math_mode(Sema& sema, galvan_math_t mode);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_LANGUAGE_SESSION_H
