#include "frontend/language/session.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/VirtualFileSystem.h>

extern "C" {
#include "facts/versions.h"
}

namespace galvan {
namespace {

constexpr const char* precompiled_path = "/prelude.pch";

constexpr const char* clang_arguments[] = {
    "-triple",
    "unknown-unknown-unknown",
    "-x",
    "c++",
    "-std=c++17",
    "-fgnuc-version=4.2.1",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-fno-builtin",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    "-fnative-half-type",
    "-fnative-half-arguments-and-returns",
    "-flax-vector-conversions=none",
    "-fbfloat16-excess-precision=none",
    "-fconvergent-functions",
    "-ffp-contract=off",
    // `packed` applies to members that are classes, as packed vectors are.
    "-fclang-abi-compat=15",
    // What C++ leaves undefined, kernels get away with.
    "-fno-strict-float-cast-overflow",
    "-relaxed-aliasing",
    "-fwrapv",
    "-fwrapv-pointer",
    "-fno-strict-return",
    "-fno-finite-loops",
    "-fno-delete-null-pointer-checks",
    "-no-enable-noundef-analysis",
    // Code for an optimiser, which runs later.
    "-O2",
    "-disable-llvm-passes",
    "-disable-lifetime-markers",
    "-mframe-pointer=none",
    "-fdebug-compilation-dir=.",
    "-w",
    "-Wno-invalid-constexpr",
    "-Wno-static-float-init",
    "-Wno-elaborated-enum-base",
    "-Wno-vec-elem-size",
    "-fno-spell-checking",
    "-fno-elide-type",
    "-ferror-limit",
    "0",
    "-ftemplate-depth=1024",
    "-fbracket-depth",
    "1024",
    "-ftemplate-backtrace-limit=6",
    "-fconstexpr-backtrace-limit=4",
    "-fshow-overloads=best",
};

std::string define_macros(const galvan_library_options_t& options) {
  std::string text = options.math == GALVAN_MATH_FAST ? "#define __FAST_MATH__ 1\n" : "";
  text += gv_std_macros(options.std);
  for (StringRef define : ArrayRef(options.defines, options.define_count)) {
    auto [name, value] = define.split('=');
    text += ("#define " + name + " " + (define.contains('=') ? value : "1") + "\n").str();
  }
  return text + GV_PLATFORM_MACROS;
}

void configure(CompilerInstance& compiler, Diagnostics& diagnostics, StringRef precompiled) {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->setCurrentWorkingDirectory("/");
  files->addFile(precompiled_path, 0, llvm::MemoryBuffer::getMemBuffer(precompiled, "", false));
  compiler.createVirtualFileSystem(files);
  compiler.createDiagnostics(&diagnostics, false);
  CompilerInvocation::CreateFromArgs(compiler.getInvocation(), clang_arguments,
                                     compiler.getDiagnostics());
  compiler.createDiagnostics(&diagnostics, false);
  compiler.createTarget();
  compiler.getLangOpts().Half = true;
  compiler.getLangOpts().PreserveVec3Type = true;
  compiler.createFileManager();
  compiler.createSourceManager();
}

std::unique_ptr<ASTConsumer> create_writer(CompilerInstance& compiler,
                                           std::shared_ptr<PCHBuffer> buffer) {
  return std::make_unique<PCHGenerator>(
      compiler.getPreprocessor(), compiler.getModuleCache(), precompiled_path, "",
      std::move(buffer), compiler.getCodeGenOpts(),
      ArrayRef<std::shared_ptr<ModuleFileExtension>>(), false, false);
}

// Ends the parser's input. It may look a few tokens past the first of these.
void append_end(std::vector<Token>& tokens, SourceLocation location) {
  Token end;
  end.startToken();
  end.setKind(tok::eof);
  end.setLocation(location);
  tokens.insert(tokens.end(), 4, end);
}

}  // namespace

bool Collector::HandleTopLevelDecl(DeclGroupRef group) {
  declarations.insert(declarations.end(), group.begin(), group.end());
  return true;
}

Session::Session(const gv_preprocess_input_t* user_input, StringRef precompiled)
    : input(user_input) {
  current = this;
  configure(compiler, diagnostics, precompiled);
  SourceManager& sources = compiler.getSourceManager();
  OptionalFileEntryRef main =
      add_file(input ? gv_frontend_main_file(input)
                     : gv_frontend_library_file(GV_LIBRARY_FOLDER "prelude.h"));
  sources.setMainFileID(sources.createFileID(*main, SourceLocation(), SrcMgr::C_User));

  compiler.createPreprocessor(input ? TU_Complete : TU_Prefix);
  Preprocessor& preprocessor = compiler.getPreprocessor();
  add_math_pragma(preprocessor);
  compiler.createASTContext();
  if (input) {
    compiler.createPCHExternalASTSource(precompiled_path, DisableValidationForModuleKind::All,
                                        false, nullptr, false);
    preprocessor.setPredefines(define_macros(*gv_frontend_options(input)));
  } else {
    preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(),
                                                     compiler.getLangOpts());
  }
  compiler.setSema(new Sema(preprocessor, context(), collector, input ? TU_Complete : TU_Prefix));
  parser = std::make_unique<Parser>(preprocessor, sema(), false);
  preprocessor.EnterMainSourceFile();
  preprocessor.LexTokensUntilEOF(&tokens.written);
  if (!check_nesting(sema(), tokens.written)) return;
  diagnostics.sema = &sema();
  prepare_tokens(sema(), tokens);
}

OptionalFileEntryRef Session::add_file(gv_frontend_file_t file) {
  if (!file.path) return std::nullopt;
  FileEntryRef entry = compiler.getFileManager().getVirtualFileRef(file.path, off_t(file.size), 0);
  if (!compiler.getSourceManager().isFileOverridden(entry)) {
    compiler.getSourceManager().overrideFileContents(
        entry, llvm::MemoryBuffer::getMemBufferCopy({file.text, file.size}, file.path));
  }
  return entry;
}

void Session::parse(ArrayRef<Token> declarations) {
  const SourceManager& sources = compiler.getSourceManager();
  auto* stream = new std::vector<Token>(declarations.begin(), declarations.end());
  append_end(*stream, sources.getLocForEndOfFile(sources.getMainFileID()));
  compiler.getPreprocessor().EnterTokenStream(*stream, true, true);
  if (sema().TUScope) {
    parser->ConsumeToken();
  } else {
    parser->Initialize();
    if (input) set_math_mode(sema(), gv_frontend_options(input)->math);
  }
  EnterExpressionEvaluationContext evaluated(
      sema(), Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  auto imports = Sema::ModuleImportState::NotACXX20Module;
  for (Parser::DeclGroupPtrTy group; parser->getCurToken().isNot(tok::eof);) {
    parser->ParseTopLevelDecl(group, imports);
    if (group) collector.HandleTopLevelDecl(group.get());
  }
}

}  // namespace galvan

galvan_status_t gv_frontend_precompile(const char* path) {
  using namespace galvan;
  auto* session = new Session(nullptr, "");
  session->parse(session->tokens.declarations);
  session->compiler.getLangOpts().PCHInstantiateTemplates = true;
  session->sema().ActOnEndOfTranslationUnit();
  if (!session->diagnostics.problems.empty()) {
    return session->diagnostics.to_status(session->compiler.getSourceManager());
  }
  auto buffer = std::make_shared<PCHBuffer>();
  std::unique_ptr<ASTConsumer> writer = create_writer(session->compiler, buffer);
  cast<SemaConsumer>(*writer).InitializeSema(session->sema());
  writer->HandleTranslationUnit(session->context());
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << buffer->Data;
    return llvm::Error::success();
  });
  if (!error) return nullptr;
  return galvan_status_create(GALVAN_IO_ERROR, "%s", llvm::toString(std::move(error)).c_str());
}
