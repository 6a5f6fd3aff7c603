#include "frontend/language/diagnostics.h"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/DiagnosticSema.h>

#include "frontend/language/sources.h"

namespace galvan {
namespace {

constexpr size_t max_shown_problems = 10;
constexpr size_t max_shown_notes = 6;
constexpr size_t max_message_size = 600;

// Both have the text "%0".
constexpr unsigned refusal_id = diag::err_diagnose_if_succeeded;
constexpr unsigned unsupported_id = diag::err_fe_backend_unsupported;

constexpr struct {
  unsigned id;
  galvan_finding_kind_t kind;
} wanted_warnings[] = {
    {diag::warn_uninit_var, GALVAN_FINDING_UNINITIALIZED},
    {diag::warn_sometimes_uninit_var, GALVAN_FINDING_UNINITIALIZED},
    {diag::warn_uninit_self_reference_in_init, GALVAN_FINDING_UNINITIALIZED},
    {diag::warn_field_is_uninit, GALVAN_FINDING_UNINITIALIZED},
    {diag::warn_falloff_nonvoid, GALVAN_FINDING_UNINITIALIZED},
    {diag::warn_ret_stack_addr_ref, GALVAN_FINDING_UNINITIALIZED},
    {diag::warn_array_index_exceeds_bounds, GALVAN_FINDING_OUT_OF_BOUNDS_READ},
    {diag::warn_array_index_precedes_bounds, GALVAN_FINDING_OUT_OF_BOUNDS_READ},
};

std::string format_remark(const SourceManager& sources, const Remark& remark, const char* level) {
  StringRef whole = remark.text;
  std::string message = in_metal_words(whole.take_front(max_message_size));
  if (whole.size() > max_message_size) message += "...";
  SourceLocation location = sources.getFileLoc(remark.location);
  if (location.isInvalid()) return message;
  PresumedLoc place = sources.getPresumedLoc(location);
  bool is_renumbered = place.getLine() != sources.getSpellingLineNumber(location);
  StringRef text = is_renumbered ? StringRef() : sources.getBufferData(sources.getFileID(location));
  galvan_blob_t line =
      gv_frontend_format({place.getFilename(), text.data(), text.size()}, place.getLine(),
                         place.getColumn(), level, message.c_str());
  std::string result(line.data, line.size);
  galvan_blob_free(&line);
  return result;
}

// An error inside the library, or inside one of its macros, moves to the user's line that led
// there.
std::string format_problem(const SourceManager& sources, const Problem& problem) {
  Remark error = problem.error;
  std::vector<Remark> notes;
  for (const Remark& note : problem.notes) {
    if (is_in_library(sources, sources.getFileLoc(note.location))) continue;
    if (is_in_library(sources, sources.getFileLoc(error.location))) {
      error.location = note.location;
    } else if (notes.size() < max_shown_notes) {
      notes.push_back(note);
    }
  }
  if (is_in_library(sources, sources.getFileLoc(error.location))) error.location = problem.origin;
  std::string text = format_remark(sources, error, "error");
  for (const Remark& note : notes) text += "\n" + format_remark(sources, note, "note");
  return text;
}

}  // namespace

void Diagnostics::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) {
  SmallString<256> text;
  diagnostic.FormatDiagnostic(text);
  Remark remark = {diagnostic.getLocation(), text.str().str()};
  if (level == DiagnosticsEngine::Note) {
    if (takes_notes_) problems.back().notes.push_back(remark);
    return;
  }
  for (auto [id, kind] : wanted_warnings) {
    if (id == diagnostic.getID()) warnings.emplace_back(kind, remark);
  }
  takes_notes_ = level >= DiagnosticsEngine::Error &&
                 !(sema && is_in_assertion(sema->SourceMgr, remark.location));
  if (!takes_notes_) return;
  bool is_in_template = sema && !sema->CodeSynthesisContexts.empty();
  problems.push_back(
      {diagnostic.getID() == unsupported_id ? GALVAN_UNSUPPORTED : GALVAN_COMPILE_ERROR,
       remark,
       {},
       is_in_template ? sema->CodeSynthesisContexts.front().PointOfInstantiation : remark.location,
       !sema});
}

galvan_status_t Diagnostics::to_status(const SourceManager& sources) const {
  if (problems.empty()) return nullptr;
  std::vector<std::string> shown;
  for (const Problem& problem : problems) {
    if (shown.size() == max_shown_problems) {
      shown.push_back("note: further errors are not shown");
      break;
    }
    std::string text = format_problem(sources, problem);
    if (!llvm::is_contained(shown, text)) shown.push_back(text);
  }
  return galvan_status_create(problems.front().code, "%s", llvm::join(shown, "\n").c_str());
}

void enable_warnings(DiagnosticsEngine& engine) {
  engine.setIgnoreAllWarnings(false);
  for (auto [id, kind] : wanted_warnings) engine.setSeverity(id, diag::Severity::Warning, {});
}

void refuse(Sema& sema, SourceLocation location, const Twine& message) {
  if (!sema.CurContext) return void(sema.Diags.Report(location, refusal_id) << message.str());
  sema.Diag(location, refusal_id) << message.str();
}

void report_unsupported(Sema& sema, SourceLocation location, const Twine& message) {
  sema.Diag(location, unsupported_id) << message.str();
}

}  // namespace galvan
