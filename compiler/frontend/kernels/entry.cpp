// Turns the kernel's function into kernel IR's entry point, which takes only the bound pointers.
//
//   void @_Z3add(ptr addrspace(1) %x, i32 %i)  ->  void @kernel(ptr addrspace(1) %x)
//                                                   %i = call
//                                                   @metal.input.thread_position_in_grid(0)
//
// A built-in input at program scope becomes a local variable of each function that reads it.
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "frontend/kernels/kernel.h"

namespace galvan {
namespace {

class InputBuilder {
 public:
  InputBuilder(Kernel& kernel, llvm::Function& function)
      : context_(kernel.session.context()),
        module_(*kernel.module),
        builder_(&function.getEntryBlock(), function.getEntryBlock().begin()),
        next_pointer_(function.arg_begin()) {}

  // A struct is given by its address, as Clang passes it.
  llvm::Value* build(const Input& input) {
    QualType type = input.declaration->getType();
    if (input.built_in) return build_built_in(*input.built_in, type);
    if (input.bound && type->isPointerOrReferenceType()) return next_pointer_++;
    llvm::Value* memory = allocate(type);
    fill(memory, input);
    return memory;
  }

  llvm::Value* build_variable(const Global& global) {
    QualType type = global.declaration->getType();
    llvm::Value* memory = allocate(type);
    builder_.CreateStore(build_built_in(*global.built_in, type), memory);
    return builder_.CreateAddrSpaceCast(memory, global.variable->getType());
  }

 private:
  llvm::Value* allocate(QualType type) {
    llvm::AllocaInst* memory = builder_.CreateAlloca(llvm::ArrayType::get(
        builder_.getInt8Ty(), context_.getTypeSizeInChars(type).getQuantity()));
    memory->setAlignment(context_.getTypeAlignInChars(type).getAsAlign());
    return memory;
  }

  // A texture is the address that the kernel is given, and a sampler the two words there.
  void fill_resource(llvm::Value* memory, galvan_space_t in) {
    llvm::Value* given = next_pointer_++;
    if (in == GALVAN_SPACE_TEXTURE) return void(builder_.CreateStore(given, memory));
    llvm::Type* word = builder_.getInt32Ty();
    builder_.CreateStore(builder_.CreateLoad(word, given), memory);
    builder_.CreateStore(builder_.CreateLoad(word, builder_.CreateConstGEP1_64(word, given, 1)),
                         builder_.CreateConstGEP1_64(word, memory, 1));
  }

  void fill(llvm::Value* memory, const Input& input) {
    if (input.bound && input.bound->space >= GALVAN_SPACE_TEXTURE) {
      fill_resource(memory, input.bound->space);
    } else if (input.bound && input.declaration->getType()->isRecordType()) {
      builder_.CreateMemCpy(memory, llvm::Align(8), next_pointer_++, llvm::Align(8),
                            context_.getTypeSizeInChars(input.bound_type).getQuantity());
    } else if (input.built_in || input.bound) {
      builder_.CreateStore(build(input), memory);
    }
    for (const Input& member : input.members) {
      fill(builder_.CreateConstGEP1_64(builder_.getInt8Ty(), memory, member.offset), member);
    }
  }

  llvm::Value* call(StringRef name, ArrayRef<llvm::Value*> axis = {}) {
    SmallVector<llvm::Type*, 1> parameters(axis.size(), builder_.getInt32Ty());
    auto* type = llvm::FunctionType::get(builder_.getInt32Ty(), parameters, false);
    return builder_.CreateCall(module_.getOrInsertFunction(("metal.input." + name).str(), type),
                               axis);
  }

  llvm::Value* build_axis(const BuiltIn& built_in, unsigned axis) {
    llvm::Value* number = builder_.getInt32(built_in.number);
    if (built_in.source.empty()) return number;
    auto along = [&](unsigned index) { return call(built_in.source, builder_.getInt32(index)); };
    switch (built_in.rule) {
      case BuiltIn::AXES: return along(axis);
      case BuiltIn::DIVIDED: return builder_.CreateUDiv(call(built_in.source), number);
      case BuiltIn::REMAINDER: return builder_.CreateURem(call(built_in.source), number);
      case BuiltIn::GROUPS_OF: {
        llvm::Value* threads = along(0);
        for (unsigned index : {1, 2}) threads = builder_.CreateMul(threads, along(index));
        return builder_.CreateUDiv(
            builder_.CreateAdd(threads, builder_.getInt32(built_in.number - 1)), number);
      }
      default: return call(built_in.source);
    }
  }

  llvm::Value* build_built_in(const BuiltIn& built_in, QualType type) {
    const ExtVectorType* vector = as_vector(type);
    llvm::Type* element =
        builder_.getIntNTy(context_.getTypeSize(vector ? vector->getElementType() : type));
    if (!vector) return builder_.CreateTrunc(build_axis(built_in, 0), element);
    llvm::Value* value =
        llvm::Constant::getNullValue(llvm::FixedVectorType::get(element, vector->getNumElements()));
    for (unsigned axis = 0; axis < vector->getNumElements(); axis++) {
      value = builder_.CreateInsertElement(
          value, builder_.CreateTrunc(build_axis(built_in, axis), element), axis);
    }
    return value;
  }

  ASTContext& context_;
  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::Argument* next_pointer_;
};

llvm::Function* declare_entry(Kernel& kernel) {
  llvm::LLVMContext& context = kernel.module->getContext();
  std::vector<llvm::Type*> pointers;
  for (const Input* input : kernel.signature.bound) {
    LangAS lives_in = input->bound->space >= GALVAN_SPACE_TEXTURE
                          ? space::constant
                          : input->bound_type.getAddressSpace();
    pointers.push_back(
        llvm::PointerType::get(context, kernel.session.context().getTargetAddressSpace(lives_in)));
  }
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), pointers, false);
  llvm::Function* entry = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage,
                                                 GV_IR_ENTRY_NAME, kernel.module);
  entry->setConvergent();
  entry->setDoesNotThrow();
  return entry;
}

void localize(Kernel& kernel, const Global& global) {
  llvm::convertUsersOfConstantsToInstructions(global.variable);
  llvm::DenseMap<llvm::Function*, llvm::Value*> locals;
  for (llvm::Use& use : llvm::make_early_inc_range(global.variable->uses())) {
    auto* user = dyn_cast<llvm::Instruction>(use.getUser());
    if (!user) continue;
    llvm::Value*& local = locals[user->getFunction()];
    if (!local) local = InputBuilder(kernel, *user->getFunction()).build_variable(global);
    use.set(local);
  }
}

}  // namespace

void build_entry(Kernel& kernel) {
  llvm::ValueToValueMapTy unused;
  llvm::Function* body =
      kernel.entry->use_empty() ? kernel.entry : llvm::CloneFunction(kernel.entry, unused);
  kernel.entry = declare_entry(kernel);
  kernel.entry->splice(kernel.entry->end(), body);
  kernel.entry->setSubprogram(body->getSubprogram());
  InputBuilder builder(kernel, *kernel.entry);
  for (auto [argument, input] : llvm::zip(body->args(), kernel.signature.inputs)) {
    argument.replaceAllUsesWith(builder.build(input));
  }
  body->eraseFromParent();
}

void localize_built_ins(Kernel& kernel) {
  for (const Global& global : kernel.globals) {
    if (global.built_in && global.variable) localize(kernel, global);
  }
}

}  // namespace galvan
