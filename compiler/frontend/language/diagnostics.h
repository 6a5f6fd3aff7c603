// Clang's errors and warnings, kept until it is known which kernel is wanted.
#ifndef GALVAN_COMPILER_FRONTEND_LANGUAGE_DIAGNOSTICS_H
#define GALVAN_COMPILER_FRONTEND_LANGUAGE_DIAGNOSTICS_H

#include "frontend/language/clang.h"
#include "galvan/sanitizer.h"

namespace galvan {

struct Remark {
  SourceLocation location;
  std::string text;
};

struct Problem {
  galvan_code_t code;
  Remark error;
  std::vector<Remark> notes;
  // The place in the source that was being read: inside a template's instance, its first use.
  SourceLocation origin;
  bool concerns_all = false;  // No kernel of the file can be trusted.
};

class Diagnostics final : public DiagnosticConsumer {
 public:
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override;

  // The first few of the problems as one error, or NULL if there are none.
  galvan_status_t to_status(const SourceManager& sources) const;

  std::vector<Problem> problems;
  std::vector<std::pair<galvan_finding_kind_t, Remark>> warnings;
  const Sema* sema = nullptr;  // Null while the source is preprocessed.

 private:
  bool takes_notes_ = false;
};

// Turns on those that are sure of a fault, or of a way to one. All are off otherwise.
void enable_warnings(DiagnosticsEngine& engine);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_LANGUAGE_DIAGNOSTICS_H
