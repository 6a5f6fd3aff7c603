// The math mode, and `#pragma METAL fp`, which changes it until the end of the block or the file.
//
// Clang keeps the floating-point options in force on each expression, so a template has the mode of
// the place where it is written. The pragma must act when the parser reaches it, so it travels in
// the token of `#pragma ms_struct`, which can stand in a file, a class or a block.
#include <clang/Lex/Pragma.h>

#include "frontend/hooks/hook.h"
#include "frontend/language/session.h"

namespace galvan {
namespace {

constexpr struct {
  StringRef option;
  StringRef value;
  std::optional<bool> is_fast;
  LangOptions::FPModeKind contraction;
} settings[] = {
    // The first three are in the order of galvan_math_mode_t.
    {"math_mode", "fast", true, LangOptions::FPM_Fast},
    {"math_mode", "relaxed", true, LangOptions::FPM_Fast},
    {"math_mode", "safe", false, LangOptions::FPM_On},
    {"contract", "off", std::nullopt, LangOptions::FPM_Off},
    {"contract", "on", std::nullopt, LangOptions::FPM_On},
    {"contract", "fast", std::nullopt, LangOptions::FPM_Fast},
};

// Past the values of `ms_struct` itself.
constexpr uintptr_t first_setting = PMSST_ON + 1;

void apply_setting(Sema& sema, size_t index) {
  FPOptionsOverride options = sema.CurFPFeatureOverrides();
  if (std::optional<bool> is_fast = settings[index].is_fast) {
    options.setAllowFPReassociateOverride(*is_fast);
    options.setNoSignedZeroOverride(*is_fast);
    options.setAllowReciprocalOverride(*is_fast);
    options.setAllowApproxFuncOverride(*is_fast);
  }
  options.setFPContractModeOverride(settings[index].contraction);
  sema.FpPragmaStack.CurrentValue = options;
  sema.CurFPFeatures = options.applyOverrides(sema.getLangOpts());
}

class MathPragma final : public PragmaHandler {
 public:
  MathPragma() : PragmaHandler("fp") {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer, Token& name) override {
    std::vector<Token> words;
    for (Token token; preprocessor.Lex(token), token.isNot(tok::eod);) words.push_back(token);
    std::vector<Token> marks;
    for (ArrayRef<Token> rest = words; rest.size() >= 4; rest = rest.drop_front(4)) {
      const auto* setting = llvm::find_if(settings, [&](const auto& known) {
        return known.option == word_of(rest[0]) && known.value == word_of(rest[2]);
      });
      if (setting == std::end(settings)) break;
      Token& mark = marks.emplace_back();
      mark.startToken();
      mark.setKind(tok::annot_pragma_msstruct);
      mark.setAnnotationRange(name.getLocation());
      mark.setAnnotationValue(reinterpret_cast<void*>(first_setting + (setting - settings)));
    }
    if (words.empty() || marks.size() * 4 != words.size()) {
      refuse(
          Session::current->sema(), name.getLocation(),
          "'#pragma METAL fp' takes math_mode(safe, relaxed or fast) or contract(off, on or fast)");
      return;
    }
    preprocessor.EnterTokenStream(ArrayRef(marks).copy(preprocessor.getPreprocessorAllocator()),
                                  true, false);
  }
};

}  // namespace

void add_math_pragma(Preprocessor& preprocessor) {
  preprocessor.AddPragmaHandler("METAL", new MathPragma);
}

void set_math_mode(Sema& sema, galvan_math_t mode) { apply_setting(sema, mode); }

GV_REPLACE(void, reach_pragma, "_ZN5clang4Sema19ActOnPragmaMSStructENS_18PragmaMSStructKindE",
           Sema& sema, unsigned value) {
  if (value >= first_setting) apply_setting(sema, value - first_setting);
}

}  // namespace galvan
