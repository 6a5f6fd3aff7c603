// Apple's compiler does not look at the condition of an `assert`, so kernels ship with conditions
// that do not compile. Those assertions are left out, and language/diagnostics.cpp drops the
// errors.
#include "frontend/hooks/hook.h"

namespace galvan {

bool is_in_assertion(const SourceManager& sources, SourceLocation location) {
  for (; location.isMacroID(); location = sources.getImmediateExpansionRange(location).getBegin()) {
    SourceLocation written = sources.getSpellingLoc(location);
    if (sources.getFilename(written).ends_with("/metal_assert")) return true;
  }
  return false;
}

GV_HOOK(StmtResult, finish_statement,
        "_ZN5clang4Sema13ActOnExprStmtENS_12ActionResultIPNS_4ExprELb1EEEb", Sema& sema,
        ExprResult value, bool is_discarded) {
  if (!value.isUsable() || !value.get()->containsErrors() ||
      !is_in_assertion(sema.SourceMgr, value.get()->getBeginLoc())) {
    return clang_finish_statement(sema, value, is_discarded);
  }
  sema.DiscardCleanupsInEvaluationContext();
  return sema.ActOnNullStmt(value.get()->getBeginLoc());
}

}  // namespace galvan
