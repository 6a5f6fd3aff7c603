// A parsed source and its kernels: what frontend.h declares.
#include "frontend/frontend.h"
#include "frontend/kernels/kernel.h"
#include "frontend/precompiled.h"

struct gv_frontend_t {
  galvan::Session session;
  gv_ir_options_t options;
  std::vector<const gv_preprocess_input_t*> partners = {};
  std::vector<galvan::Reach::Undefined> undefined = {};  // What the check found.
};

namespace galvan {
namespace {

FunctionDecl* as_entry_point(DeclaratorDecl* definition) {
  auto* function = dyn_cast<FunctionDecl>(definition);
  if (!function || stage_of(function).empty()) return nullptr;
  bool is_implicit = function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation;
  return is_implicit ? nullptr : function;
}

FunctionDecl* find_entry_point(Session& session, StringRef name) {
  for (const Instantiation& instantiation : session.tokens.instantiations) {
    if (instantiation.name != name) continue;
    session.collector.declarations.clear();
    session.parse(instantiation.tokens);
    break;
  }
  FunctionDecl* found = nullptr;
  for_each_definition(session, [&](DeclaratorDecl* definition) {
    FunctionDecl* entry = as_entry_point(definition);
    if (!found && entry && entry_name(*entry) == name) found = entry;
  });
  return found;
}

galvan_status_t analyze(Kernel& kernel, StringRef name, bool can_link) {
  Session& session = kernel.session;
  Sema& sema = session.sema();
  size_t parsed_problem_count = session.diagnostics.problems.size();
  kernel.function = find_entry_point(session, name);
  if (!kernel.function) {
    GALVAN_TRY(session.status());
    return galvan_status_create(GALVAN_NOT_FOUND, "the source has no kernel named '%s'",
                                name.str().c_str());
  }
  SourceLocation location = kernel.function->getLocation();
  if (StringRef stage = stage_of(kernel.function); stage != "kernel") {
    session.diagnostics.problems.clear();
    report_unsupported(sema, location,
                       "'" + name + "': " + stage + " functions are supported only on Apple GPUs");
    return session.status();
  }
  kernel.reach.add(kernel.function, location);
  kernel.signature = read_signature(session, *kernel.function);
  for_each_input(kernel.signature.inputs, [&](const Input& input) {
    kernel.reach.add(input.condition, input.declaration->getLocation());
  });
  keep_concerning(session, kernel.reach, parsed_problem_count);
  report_what_is_missing(sema, kernel.reach, can_link);
  if (kernel.reach.has_errors && session.diagnostics.problems.empty()) {
    refuse(sema, location, "kernel '" + name + "' uses a declaration that is not valid");
  }
  return session.status();
}

}  // namespace
}  // namespace galvan

gv_frontend_t* gv_frontend_parse(const gv_preprocess_input_t* input,
                                 const gv_ir_options_t* options) {
  llvm::StringRef library(gv_precompiled_begin, gv_precompiled_end - gv_precompiled_begin);
  auto* source = new gv_frontend_t{{input, library}, *options};
  if (options->warns) galvan::enable_warnings(source->session.compiler.getDiagnostics());
  source->session.parse(source->session.tokens.declarations);
  return source;
}

galvan_status_t gv_frontend_check(gv_frontend_t* source) {
  using namespace galvan;
  Session& session = source->session;
  for (const Instantiation& instantiation : session.tokens.instantiations) {
    session.parse(instantiation.tokens);
  }
  Reach reach(session.sema());
  llvm::SetVector<FunctionDecl*> kernels;
  for_each_definition(session, [&](DeclaratorDecl* definition) {
    reach.add(definition, definition->getLocation());
    FunctionDecl* entry = as_entry_point(definition);
    if (entry && stage_of(entry) == "kernel") kernels.insert(entry);
  });
  for (const FunctionDecl* kernel : kernels) read_signature(session, *kernel);
  source->undefined = reach.undefined;
  drop_foreign(session);
  return session.status();
}

void gv_frontend_list_remarks(gv_frontend_t* source,
                              void (*visit)(void* user_data, const gv_frontend_remark_t* remark),
                              void* user_data) {
  using namespace galvan;
  const SourceManager& sources = source->session.compiler.getSourceManager();
  auto tell = [&](uint32_t kind, SourceLocation at, const std::string& message,
                  const std::string& symbol) {
    SourceLocation location = sources.getFileLoc(at);
    if (location.isInvalid() || is_in_library(sources, location)) return;
    PresumedLoc place = sources.getPresumedLoc(location);
    auto [file, offset] = sources.getDecomposedLoc(location);
    StringRef rest = sources.getBufferData(file).substr(offset + 1 - place.getColumn());
    std::string line = rest.take_front(rest.find_first_of("\r\n")).str();
    const gv_frontend_remark_t remark = {
        kind,         place.getLine(), place.getColumn(), place.getFilename(),
        line.c_str(), message.c_str(), symbol.c_str()};
    visit(user_data, &remark);
  };
  for (const auto& [kind, remark] : source->session.diagnostics.warnings) {
    tell(kind, remark.location, in_metal_words(remark.text), "");
  }
  for_each_definition(source->session, [&](DeclaratorDecl* definition) {
    if (!is_exported(*definition) || as_entry_point(definition)) return;
    tell(is_exclusive(*definition) ? GV_FRONTEND_DEFINES : GV_FRONTEND_OFFERS,
         definition->getLocation(), definition->getQualifiedNameAsString(), symbol_of(*definition));
  });
  for (auto [use, declaration] : source->undefined) {
    tell(GV_FRONTEND_NEEDS, use, declaration->getQualifiedNameAsString(), symbol_of(*declaration));
  }
}

void gv_frontend_add_partner(gv_frontend_t* source, const gv_preprocess_input_t* input) {
  source->partners.push_back(input);
}

galvan_status_t gv_frontend_emit(gv_frontend_t* source, const char* name,
                                 const galvan_backend_constant_t* constants, size_t constant_count,
                                 gv_ir_kernel_t* out_kernel) {
  using namespace galvan;
  Session& session = source->session;
  Kernel& kernel = *new Kernel{session, source->options, Reach(session.sema())};
  GALVAN_TRY(analyze(kernel, name, !source->partners.empty()));
  describe_parameters(kernel);
  find_function_constants(kernel, {constants, constant_count});
  GALVAN_TRY(session.status());
  generate(kernel);
  GALVAN_TRY(session.status());
  set_constants(kernel);
  GALVAN_TRY(session.status());
  build_entry(kernel);
  localize_built_ins(kernel);
  finish_module(kernel);
  GALVAN_TRY(link_partners(kernel, source->partners, {constants, constant_count}));
  *out_kernel = {llvm::wrap(kernel.module), source->options, kernel.signature.info};
  return nullptr;
}
