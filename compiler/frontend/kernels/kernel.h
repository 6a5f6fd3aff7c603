// One kernel on its way from the AST to kernel IR. Each step reports through the session.
#ifndef GALVAN_COMPILER_FRONTEND_KERNELS_KERNEL_H
#define GALVAN_COMPILER_FRONTEND_KERNELS_KERNEL_H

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
void finish_module(Kernel& kernel);

// Replaces each call of the function `name` by what `answer` gives for it.
void answer_calls(llvm::Module& module, StringRef name,
                  llvm::function_ref<bool(const llvm::CallBase&)> answer);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_KERNELS_KERNEL_H
