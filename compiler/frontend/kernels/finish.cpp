// Removes from Clang's module what kernel IR does not have.
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "frontend/kernels/kernel.h"

namespace galvan {
namespace {

constexpr unsigned threadgroup_memory_flag = 2;

// To Clang a `threadgroup` variable is static, and a guard lets only the first thread initialize
// it. Here every thread does, and a barrier follows.
void remove_guard(llvm::Module& module, const llvm::GlobalVariable& variable) {
  llvm::GlobalVariable* guard =
      module.getNamedGlobal(("_ZGV" + variable.getName().drop_front(2)).str());
  if (!guard) return;
  llvm::IRBuilder<> builder(module.getContext());
  llvm::FunctionCallee barrier =
      module.getOrInsertFunction("metal.barrier", builder.getVoidTy(), builder.getInt32Ty());
  for (llvm::User* user : llvm::make_early_inc_range(guard->users())) {
    auto* access = cast<llvm::Instruction>(user);
    builder.SetInsertPoint(access);
    if (isa<llvm::StoreInst>(access)) {
      builder.CreateCall(barrier, builder.getInt32(threadgroup_memory_flag));
    } else {
      access->replaceAllUsesWith(llvm::Constant::getNullValue(access->getType()));
    }
    access->eraseFromParent();
  }
}

void finish_threadgroup_variables(Kernel& kernel) {
  llvm::LLVMContext& context = kernel.module->getContext();
  uint64_t total = 0;
  for (const Global& global : kernel.globals) {
    llvm::GlobalVariable* variable = global.variable;
    if (!variable || variable->getAddressSpace() != GV_IR_THREADGROUP) continue;
    remove_guard(*kernel.module, *variable);
    variable->setInitializer(llvm::UndefValue::get(variable->getValueType()));
    variable->setConstant(false);
    llvm::Metadata* name = llvm::MDString::get(context, global.declaration->getName());
    variable->setMetadata("metal.name", llvm::MDNode::get(context, name));
    if (variable->use_empty()) continue;
    total = llvm::alignTo(total, variable->getAlign().valueOrOne()) +
            kernel.module->getDataLayout().getTypeAllocSize(variable->getValueType());
    total = std::min<uint64_t>(total, UINT32_MAX);
  }
  kernel.signature.info.static_threadgroup_memory = total;
}

llvm::Value* strip_cast(llvm::Value* pointer) {
  auto* conversion = dyn_cast<llvm::AddrSpaceCastOperator>(pointer);
  return conversion ? strip_cast(conversion->getPointerOperand()) : pointer;
}

// hooks/copies.cpp copies a struct through pointers that have lost their address spaces.
void restore_spaces(llvm::MemCpyInst& copy) {
  llvm::Value* to = strip_cast(copy.getRawDest());
  llvm::Value* from = strip_cast(copy.getRawSource());
  if (to == copy.getRawDest() && from == copy.getRawSource()) return;
  llvm::IRBuilder<>(&copy).CreateMemCpy(to, copy.getDestAlign(), from, copy.getSourceAlign(),
                                        copy.getLength(), copy.isVolatile());
  copy.eraseFromParent();
}

void finish_instruction(llvm::Instruction& instruction) {
  if (isa<llvm::FPMathOperator>(instruction)) {
    instruction.setHasNoNaNs(false);
    instruction.setHasNoInfs(false);
  }
  if (auto* copy = dyn_cast<llvm::MemCpyInst>(&instruction)) restore_spaces(*copy);
}

}  // namespace

void finish_function(llvm::Function& function) {
  // A debugger would show the mangled name's types, with OpenCL's address spaces.
  if (llvm::DISubprogram* described = function.getSubprogram())
    described->replaceLinkageName(nullptr);
  llvm::AttributeSet attributes = function.getAttributes().getFnAttrs();
  for (llvm::Attribute attribute : attributes) {
    if (attribute.isStringAttribute()) function.removeFnAttr(attribute.getKindAsString());
  }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    finish_instruction(instruction);
  }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (isa<llvm::AddrSpaceCastInst>(instruction) && instruction.use_empty())
      instruction.eraseFromParent();
  }
}

void finish_module(Kernel& kernel) {
  llvm::Module& module = *kernel.module;
  finish_threadgroup_variables(kernel);
  for (StringRef list : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* kept = module.getNamedGlobal(list)) kept->eraseFromParent();
  }
  LLVMConsumeError(
      LLVMRunPasses(llvm::wrap(&module), "globaldce", nullptr, LLVMCreatePassBuilderOptions()));
  for (llvm::Function& function : module) finish_function(function);
  module.setTargetTriple({});
}

}  // namespace galvan
