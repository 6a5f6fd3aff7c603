// Gives function constants their values, and then computes the constants that derive from them.
//
// To Clang a function constant is defined elsewhere, so a variable that reads one gets a static
// constructor. Those are run here, and do not reach kernel IR.
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Evaluator.h>

#include "frontend/kernels/kernel.h"

namespace galvan {
namespace {

constexpr uint32_t max_constant_index = 65535;
constexpr size_t max_inlined_calls = 10000;

// Whether the source has `is_function_constant_defined(name)`, which is
// `__metal_is_defined(&(name))`.
bool is_tested(const Session& session, const VarDecl& variable) {
  const IdentifierInfo* test = &variable.getASTContext().Idents.get("__metal_is_defined");
  bool is_in_test = false;
  for (const Token& token : session.tokens.written) {
    if (token.is(tok::r_paren)) is_in_test = false;
    if (token.isNot(tok::identifier)) continue;
    if (is_in_test && token.getIdentifierInfo() == variable.getIdentifier()) return true;
    is_in_test |= token.getIdentifierInfo() == test;
  }
  return false;
}

const galvan_constant_info_t* describe_constant(Session& session, const VarDecl& variable,
                                                const AnnotateAttr& attribute) {
  const galvan_type_t* type = reflect_type(session.sema(), variable.getType());
  bool is_vector = type->kind == GALVAN_TYPE_VECTOR && type->count <= 4;
  if ((!is_vector && type->kind != GALVAN_TYPE_SCALAR) || variable.hasInit()) {
    refuse(session.sema(), variable.getLocation(),
           "the function constant '" + variable.getName() +
               "' must be a scalar or a vector, with no initializer");
  }
  return new galvan_constant_info_t{
      keep(variable.getName()), number_argument(session.sema(), attribute, 0, max_constant_index),
      type->scalar, is_vector ? type->count : 1, is_tested(session, variable)};
}

void inline_calls(llvm::Function& constructor) {
  for (size_t count = 0; count < max_inlined_calls; count++) {
    auto call = llvm::find_if(llvm::instructions(constructor), [](llvm::Instruction& instruction) {
      const auto* site = dyn_cast<llvm::CallBase>(&instruction);
      return site && site->getCalledFunction() && !site->getCalledFunction()->isDeclaration();
    });
    llvm::InlineFunctionInfo unused;
    if (call == llvm::inst_end(constructor)) break;
    llvm::InlineFunction(cast<llvm::CallBase>(*call), unused);
  }
}

// The value is built in a local variable, and stored whole.
void build_locally(llvm::Function& constructor, llvm::GlobalVariable& variable) {
  llvm::IRBuilder<> builder(&constructor.getEntryBlock().front());
  llvm::Value* local = builder.CreateAlloca(variable.getValueType());
  builder.CreateStore(variable.getInitializer(), local);
  llvm::convertUsersOfConstantsToInstructions(&variable, &constructor);
  variable.replaceUsesWithIf(builder.CreateAddrSpaceCast(local, variable.getType()),
                             [&](llvm::Use& use) {
                               const auto* user = dyn_cast<llvm::Instruction>(use.getUser());
                               return user && user->getFunction() == &constructor;
                             });
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(constructor))) {
    const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::invariant_start) {
      instruction.eraseFromParent();
    } else if (isa<llvm::ReturnInst>(instruction)) {
      builder.SetInsertPoint(&instruction);
      builder.CreateStore(builder.CreateLoad(variable.getValueType(), local), &variable);
    }
  }
}

// LLVM's evaluator takes no loops, no copies of memory and few intrinsics, but its optimiser
// removes most of them.
void simplify(llvm::Function& constructor, llvm::GlobalVariable* variable) {
  inline_calls(constructor);
  if (variable) build_locally(constructor, *variable);
  LLVMConsumeError(
      LLVMRunPassesOnFunction(llvm::wrap(&constructor),
                              "sroa,sccp,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-"
                              "rotate,indvars,loop-unroll-full),"
                              "sroa,gvn,sccp,instcombine<no-verify-fixpoint>,simplifycfg",
                              nullptr, LLVMCreatePassBuilderOptions()));
}

bool evaluate(llvm::Function& constructor) {
  llvm::TargetLibraryInfoImpl no_library{llvm::Triple()};
  llvm::TargetLibraryInfo library(no_library);
  llvm::Evaluator evaluator(constructor.getDataLayout(), &library);
  llvm::Constant* result = nullptr;
  if (!evaluator.EvaluateFunction(&constructor, result, SmallVector<llvm::Constant*, 0>()))
    return false;
  for (auto [variable, value] : evaluator.getMutatedInitializers()) {
    variable->setInitializer(value);
    variable->setConstant(true);
  }
  return true;
}

bool is_constructor(const llvm::Function& function) {
  return function.getName().starts_with("__cxx_global_var_init");
}

// A constructor uses its own variable, and any others come before that one.
llvm::Function* find_constructor(llvm::Value& value, const llvm::DenseSet<llvm::Function*>& taken) {
  for (llvm::User* user : value.users()) {
    auto* instruction = dyn_cast<llvm::Instruction>(user);
    llvm::Function* found = instruction                     ? instruction->getFunction()
                            : isa<llvm::ConstantExpr>(user) ? find_constructor(*user, taken)
                                                            : nullptr;
    if (found && is_constructor(*found) && !taken.contains(found)) return found;
  }
  return nullptr;
}

void run_constructors(Kernel& kernel) {
  llvm::DenseSet<llvm::Function*> taken;
  std::vector<std::pair<Global*, llvm::Function*>> constructors;
  for (Global& global : llvm::reverse(kernel.globals)) {
    if (!global.variable || global.variable->isConstant()) continue;
    if (llvm::Function* constructor = find_constructor(*global.variable, taken)) {
      taken.insert(constructor);
      constructors.emplace_back(&global, constructor);
    }
  }
  for (auto [global, constructor] : llvm::reverse(constructors)) {
    if (!try_to_run(*constructor, global->variable)) {
      refuse(kernel.session.sema(), global->declaration->getLocation(),
             "the value of '" + global->declaration->getName() +
                 "' cannot be computed before the kernel runs; Metal has no global constructors");
    }
    global->variable->setConstant(true);
  }
  if (auto* list = kernel.module->getNamedGlobal("llvm.global_ctors")) list->eraseFromParent();
}

// The members of a struct of inputs exist only if the struct does.
void find_absent(const Kernel& kernel, std::vector<Input>& inputs, bool is_absent) {
  for (Input& input : inputs) {
    bool lacks = is_absent;
    for (const Global& global : kernel.globals) {
      if (!input.condition || !declaresSameEntity(global.declaration, input.condition)) continue;
      lacks |= global.variable->getInitializer()->isNullValue();
    }
    if (input.bound) input.bound->is_absent = lacks;
    find_absent(kernel, input.members, lacks);
  }
}

}  // namespace

void define_constant(llvm::GlobalVariable& variable, const galvan_backend_constant_t* value) {
  galvan_backend_constant_t given = value ? *value : galvan_backend_constant_t{};
  llvm::Constant* bytes = llvm::ConstantDataArray::get(variable.getContext(), given.value);
  variable.setInitializer(
      llvm::ConstantFoldLoadFromConst(bytes, variable.getValueType(), variable.getDataLayout()));
  variable.setConstant(true);
}

bool try_to_run(llvm::Function& constructor, llvm::GlobalVariable* variable) {
  if (evaluate(constructor)) return true;
  simplify(constructor, variable);
  return evaluate(constructor);
}

void find_function_constants(Kernel& kernel, ArrayRef<galvan_backend_constant_t> values) {
  std::vector<const galvan_constant_info_t*> constants;
  for (VarDecl* variable : kernel.reach.variables) {
    Global& global = kernel.globals.emplace_back(Global{variable, find_built_in(variable)});
    if (global.built_in) check_built_ins(kernel.session.sema(), variable);
    const AnnotateAttr* attribute = find_attribute(variable, "function_constant");
    if (!attribute || global.built_in) continue;
    global.constant = describe_constant(kernel.session, *variable, *attribute);
    constants.push_back(global.constant);
    for (const galvan_backend_constant_t& value : values) {
      if (value.info->index == global.constant->index) global.value = &value;
    }
    if (global.value || global.constant->is_optional) continue;
    refuse(kernel.session.sema(), variable->getLocation(),
           Twine("kernel '") + kernel.signature.info.name +
               "' needs a value for the function constant '" + variable->getName() + "' (index " +
               Twine(global.constant->index) + ")");
  }
  llvm::sort(constants, [](const auto* a, const auto* b) { return a->index < b->index; });
  kernel.signature.info.constant_count = constants.size();
  kernel.signature.info.constants = keep(constants);
}

void set_constants(Kernel& kernel) {
  llvm::DenseSet<const llvm::Value*> defined;
  for (const Global& global : kernel.globals) {
    if (global.constant && global.variable) define_constant(*global.variable, global.value);
    if (!global.constant || global.value) defined.insert(global.variable);
  }
  answer_calls(*kernel.module, "metal.is_defined", [&](const llvm::CallBase& call) {
    return defined.contains(call.getArgOperand(0)->stripPointerCasts());
  });
  answer_calls(*kernel.module, "metal.fast_math",
               [&](const llvm::CallBase&) { return kernel.options.math != GALVAN_MATH_SAFE; });
  std::string exported = kernel.exported ? symbol_of(*kernel.exported) : "";
  for (llvm::GlobalObject& object : kernel.module->global_objects()) {
    if (object.isDeclaration() || object.hasAppendingLinkage() || object.hasLocalLinkage())
      continue;
    object.setComdat(nullptr);
    object.setLinkage(object.getName() == exported ? llvm::GlobalValue::ExternalLinkage
                                                   : llvm::GlobalValue::InternalLinkage);
  }
  run_constructors(kernel);
  find_absent(kernel, kernel.signature.inputs, false);
}

void answer_calls(llvm::Module& module, StringRef name,
                  llvm::function_ref<bool(const llvm::CallBase&)> answer) {
  llvm::Function* function = module.getFunction(name);
  if (!function) return;
  for (llvm::User* user : llvm::make_early_inc_range(function->users())) {
    auto* call = dyn_cast<llvm::CallBase>(user);
    if (!call) continue;
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(module.getContext(), answer(*call)));
    call->eraseFromParent();
  }
}

}  // namespace galvan
