// Has Clang write IR for what a kernel reaches, and for nothing else.
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>

#include "frontend/kernels/kernel.h"

namespace galvan {
namespace {

//   return;  ->  return __metal_exit();
void mark_exits(Sema& sema, Stmt* statement, FunctionDecl* exit) {
  if (!statement || isa<Expr>(statement)) return;
  for (Stmt* child : statement->children()) mark_exits(sema, child, exit);
  auto* leaving = dyn_cast<ReturnStmt>(statement);
  if (!leaving) return;
  SourceLocation location = leaving->getReturnLoc();
  Expr* name = sema.BuildDeclRefExpr(exit, exit->getType(), VK_LValue, location);
  Expr* call = sema.BuildCallExpr(nullptr, name, location, {}, location).get();
  if (Expr* value = leaving->getRetValue()) {
    call = sema.CreateBuiltinBinOp(location, BO_Comma, value, call).get();
  }
  leaving->setRetValue(call);
}

void choose_debug_information(CodeGenOptions& clang_options, const gv_ir_options_t& options) {
  bool has_variables = options.debug || options.is_checked;
  if (!has_variables && !options.has_lines) return;
  clang_options.setDebugInfo(has_variables ? llvm::codegenoptions::FullDebugInfo
                                           : llvm::codegenoptions::DebugLineTablesOnly);
  clang_options.DwarfVersion = 4;
  clang_options.DebugColumnInfo = true;
  clang_options.EmbedSource = options.is_checked;
}

// What the pass check-arithmetic reads: `nsw` on signed arithmetic, and calls for lost bits.
// The sanitizer also reads which accesses Apple's compiler takes not to alias.
void mark_arithmetic(CompilerInstance& compiler, const gv_ir_options_t& options) {
  if (!options.is_checked) return;
  compiler.getLangOpts().setSignedOverflowBehavior(LangOptions::SOB_Undefined);
  compiler.getCodeGenOpts().RelaxedAliasing = false;
  Session::current->marks_signed_vectors = true;
  if (!options.checks_wrap) return;
  compiler.getLangOpts().Sanitize.Mask = SanitizerKind::ImplicitIntegerTruncation;
  compiler.getCodeGenOpts().SanitizeRecover.Mask = SanitizerKind::ImplicitIntegerTruncation;
}

// Annotations have been read by now, and would become calls and tables.
void drop_annotations(const Reach& reach) {
  for (Decl* declaration : reach.declarations) {
    for (Decl* again : declaration->redecls()) again->dropAttr<AnnotateAttr>();
  }
}

// A variable that decides whether a parameter exists is needed even if no code reads it.
void request_conditions(Kernel& kernel, CodeGenerator& generator) {
  for_each_input(kernel.signature.inputs, [&](const Input& input) {
    if (input.condition) generator.GetAddrOfGlobal(input.condition, false);
  });
}

}  // namespace

void generate(Kernel& kernel) {
  CompilerInstance& compiler = kernel.session.compiler;
  ASTContext& context = compiler.getASTContext();
  auto exits = context.getTranslationUnitDecl()->lookup(&context.Idents.get("__metal_exit"));
  if (kernel.function)
    mark_exits(compiler.getSema(), kernel.function->getBody(), exits.find_first<FunctionDecl>());
  drop_annotations(kernel.reach);
  choose_debug_information(compiler.getCodeGenOpts(), kernel.options);
  mark_arithmetic(compiler, kernel.options);
  compiler.getDiagnostics().Reset(true);

  if (!kernel.context) kernel.context = new llvm::LLVMContext;
  kernel.context->setDiscardValueNames(!kernel.options.debug);
  CodeGenerator& generator =
      *CreateLLVMCodeGen(compiler, kernel.signature.info.name, *kernel.context).release();
  generator.Initialize(context);
  for (VarDecl* variable : kernel.reach.variables) {
    if (variable->isFileVarDecl()) generator.HandleTopLevelDecl(DeclGroupRef(variable));
  }
  // Without positions of its own, the library's code takes that of the user's call.
  for (FunctionDecl* function : kernel.reach.functions) {
    if (is_in_library(context.getSourceManager(), function->getLocation())) {
      function->addAttr(NoDebugAttr::CreateImplicit(context));
    }
  }
  for (FunctionDecl* function : kernel.reach.functions) {
    generator.HandleTopLevelDecl(DeclGroupRef(function));
  }
  GlobalDecl root = global_of(kernel.function ? *kernel.function : *kernel.exported);
  generator.GetAddrOfGlobal(root, false);
  request_conditions(kernel, generator);
  generator.HandleTranslationUnit(context);
  kernel.module = generator.GetModule();
  if (!kernel.module) return;

  kernel.entry = kernel.module->getFunction(generator.GetMangledName(root));
  for (Global& global : kernel.globals) {
    global.variable = kernel.module->getNamedGlobal(generator.GetMangledName(global.declaration));
  }
}

}  // namespace galvan
