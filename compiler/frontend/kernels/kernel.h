// One kernel on its way from the AST to kernel IR. Each step reports through the session.
#ifndef GALVAN_COMPILER_FRONTEND_KERNELS_KERNEL_H
#define GALVAN_COMPILER_FRONTEND_KERNELS_KERNEL_H

#include <clang/AST/GlobalDecl.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "frontend/kernels/reach.h"
#include "frontend/kernels/signature.h"
#include "galvan/backend.h"
#include "ir/kernel.h"

namespace galvan {

// A variable with static storage that the kernel reaches.
struct Global {
  VarDecl* declaration;
  const BuiltIn* built_in;
  llvm::GlobalVariable* variable = nullptr;  // Null if the code has no use for it.
  const galvan_constant_info_t* constant = nullptr;
  const galvan_backend_constant_t* value = nullptr;  // Null if that constant is not defined.
};

struct Kernel {
  Session& session;
  gv_ir_options_t options;
  Reach reach;
  FunctionDecl* function = nullptr;
  // In place of that, for the part of another file that a kernel links to.
  DeclaratorDecl* exported = nullptr;
  llvm::LLVMContext* context = nullptr;  // A part shares its kernel's.
  Signature signature = {};
  std::vector<Global> globals = {};  // Each after those that its initializer reads.
  llvm::Module* module = nullptr;
  llvm::Function* entry = nullptr;
};

// The steps, in order.
void describe_parameters(Kernel& kernel);
void find_function_constants(Kernel& kernel, ArrayRef<galvan_backend_constant_t> values);
void generate(Kernel& kernel);
void set_constants(Kernel& kernel);
void build_entry(Kernel& kernel);
void localize_built_ins(Kernel& kernel);
void finish_module(Kernel& kernel);

void finish_function(llvm::Function& function);
// Runs a static constructor, and gives the variables that it sets their values. `variable` is the
// only one, if that is known.
bool try_to_run(llvm::Function& constructor, llvm::GlobalVariable* variable = nullptr);
void define_constant(llvm::GlobalVariable& variable, const galvan_backend_constant_t* value);

// linking.cpp
// ---------------------------------------------------------------------------------------

// Calls `visit` with each function and variable that the source defines outside a template, and
// with the templates' instances.
void for_each_definition(Session& session, llvm::function_ref<void(DeclaratorDecl*)> visit);

GlobalDecl global_of(const DeclaratorDecl& declaration);
std::string symbol_of(const DeclaratorDecl& declaration);

// Whether other files can use it, and whether none of them may define it too.
bool is_exported(DeclaratorDecl& definition);
bool is_exclusive(DeclaratorDecl& definition);

// Adds to the kernel's module what it needs from these files, and from its own.
galvan_status_t link_partners(Kernel& kernel, ArrayRef<const gv_preprocess_input_t*> partners,
                              ArrayRef<galvan_backend_constant_t> values);

// Reports the first of each kind, as the others are usually its consequences.
void report_what_is_missing(Sema& sema, const Reach& reach, bool can_link);

// Replaces each call of the function `name` by what `answer` gives for it.
void answer_calls(llvm::Module& module, StringRef name,
                  llvm::function_ref<bool(const llvm::CallBase&)> answer);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_KERNELS_KERNEL_H
