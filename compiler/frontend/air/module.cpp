// Reads a module of AIR, and makes one of its kernels into kernel IR. air.h says how.
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "frontend/air/air.h"
#include "frontend/frontend.h"
#include "frontend/language/sources.h"

namespace galvan::air {
namespace {

constexpr uint64_t newest_version = 2;
constexpr StringRef stages[] = {"kernel", "vertex",       "fragment", "mesh",
                                "object", "intersection", "visible"};

// A texture or a sampler is a pointer in AIR. Its bits here are those that stand for it in a
// buffer.
constexpr StringRef preamble = R"(#include <metal_stdlib>
using namespace metal;
template <class T> T as_texture(device char* handle) { T made; made.__handle = decltype(made.__handle)(ulong(handle)); return made; }
static sampler as_sampler(constant char* word) { sampler made; made.__traits = ulong(word); made.__lods = ulong(word) >> 32; return made; }
static constant char* word_of(sampler given) { return (constant char*)(ulong(given.__lods) << 32 | given.__traits); }
static int signed_as(uint value) { return value; }
static int2 signed_as(uint2 value) { return int2(value); }
static int3 signed_as(uint3 value) { return int3(value); }
)";

galvan_status_t refusal(galvan_code_t code, const gv_preprocess_input_t* input,
                        const Twine& message) {
  return galvan_status_create(code, "%s: error: %s", gv_frontend_main_file(input).path,
                              message.str().c_str());
}

std::vector<Node> nodes_named(const llvm::Module& module, const Twine& name) {
  std::vector<Node> nodes;
  if (const llvm::NamedMDNode* list = module.getNamedMetadata(name.str())) {
    for (const llvm::MDNode* node : list->operands()) nodes.emplace_back(node);
  }
  return nodes;
}

galvan_status_t read_module(const gv_preprocess_input_t* input, llvm::LLVMContext& context,
                            std::unique_ptr<llvm::Module>& out_module) {
  gv_frontend_file_t file = gv_frontend_main_file(input);
  auto read = llvm::parseBitcodeFile({StringRef(file.text, file.size), file.path}, context);
  if (!read)
    return refusal(GALVAN_DATA_LOSS, input,
                   "its AIR is damaged, or too new: " + llvm::toString(read.takeError()));
  out_module = std::move(*read);
  std::vector<Node> versions = nodes_named(*out_module, "air.version");
  if (versions.empty())
    return refusal(GALVAN_UNSUPPORTED, input, "it is LLVM bitcode, and not Apple's AIR");
  if (versions[0].number(0) > newest_version) {
    return refusal(GALVAN_UNSUPPORTED, input,
                   "it is in AIR " + Twine(versions[0].number(0)) +
                       ", and Galvan reads up to AIR " + Twine(newest_version));
  }
  return llvm::verifyModule(*out_module) ? refusal(GALVAN_DATA_LOSS, input, "its AIR is damaged")
                                         : nullptr;
}

// Each node has the variable, its type, name and index, and whether it needs a value.
void describe_constants(const llvm::Module& module, galvan_kernel_info_t& info) {
  std::vector<const galvan_constant_info_t*> constants;
  for (Node node : nodes_named(module, "air.function_constants")) {
    const galvan_type_t* type = reflect_named(node.text(1), 0);
    constants.push_back(new (lasting<galvan_constant_info_t>()) galvan_constant_info_t{
        keep(node.text(2)), uint32_t(node.number(3)), type->scalar, type->count,
        node.size() > 4 && !node.number(4)});
  }
  info.constant_count = constants.size();
  info.constants = keep(constants);
}

void run_passes(llvm::Module& module, const char* passes) {
  LLVMConsumeError(
      LLVMRunPasses(llvm::wrap(&module), passes, nullptr, LLVMCreatePassBuilderOptions()));
}

bool is_plain_name(StringRef name) {
  return !name.empty() &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
}

class Translator {
 public:
  Translator(const gv_preprocess_input_t* input, StringRef name,
             ArrayRef<galvan_backend_constant_t> values)
      : input_(input), name_(name), values_(values) {}

  // The module is read twice, since the front end makes a context of its own.
  galvan_status_t run(gv_ir_kernel_t& kernel) {
    GALVAN_TRY(read(*new (lasting<llvm::LLVMContext>()) llvm::LLVMContext));
    GALVAN_TRY(write_source());
    air_.reset();
    gv_ir_options_t options = kernel.options;
    gv_frontend_t* source =
        gv_frontend_parse(gv_frontend_own_source(source_.data(), source_.size()), &options);
    if (galvan_status_t status = gv_frontend_emit(source, "k", nullptr, 0, &kernel))
      return explain(status);
    module_ = llvm::unwrap(kernel.module);
    llvm::StripDebugInfo(*module_);
    GALVAN_TRY(read(module_->getContext()));
    GALVAN_TRY(set_values());
    describe(kernel.info);
    GALVAN_TRY(link());
    GALVAN_TRY(run_constructors());
    finish(kernel);
    return nullptr;
  }

 private:
  galvan_status_t unsupported(const Twine& what) const {
    return refusal(GALVAN_UNSUPPORTED, input_,
                   "kernel '" + name_ + "': Galvan does not support " + what);
  }

  // Leaves only what the kernel reaches, and what sets its constants.
  galvan_status_t read(llvm::LLVMContext& context) {
    GALVAN_TRY(read_module(input_, context, air_));
    body_ = nullptr;
    for (StringRef stage : stages) {
      for (Node entry : nodes_named(*air_, "air." + stage)) {
        auto* function = entry.value<llvm::Function>(0);
        if (!function || function->getName() != name_ || function->isDeclaration()) continue;
        if (stage != "kernel") return unsupported(stage + " functions, which only Apple GPUs run");
        body_ = function;
        entry_ = entry;
      }
    }
    if (!body_ || Node(entry_.at(2)).size() != body_->arg_size()) {
      return refusal(GALVAN_DATA_LOSS, input_,
                     "its AIR does not describe the kernel '" + name_ + "'");
    }
    for (llvm::Function& function : *air_) {
      function.setComdat(nullptr);
      if (!function.isDeclaration()) function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    body_->setLinkage(llvm::GlobalValue::ExternalLinkage);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (llvm::Function& function : llvm::make_early_inc_range(*air_)) {
        if (&function == body_ || !function.use_empty()) continue;
        function.eraseFromParent();
        has_changed = true;
      }
    }
    return nullptr;
  }

  Node argument(unsigned index) const { return Node(Node(entry_.at(2)).at(index)); }

  static StringRef kind_of(Node argument) {
    StringRef kind = argument.text(argument.text(1) == "air.function_constant" ? 3 : 1);
    return kind.consume_front("air.") && is_plain_name(kind) ? kind : "an unknown input";
  }

  static bool is_bound(Node argument) { return argument.has("air.location_index"); }

  // The source ------------------------------------------------------------------------------------

  // Adds a parameter of the kernel, and the argument that AIR's function gets for it.
  galvan_status_t write_parameter(const llvm::Argument& own, std::vector<std::string>& parameters,
                                  std::vector<std::string>& arguments) {
    Node node = argument(own.getArgNo());
    StringRef kind = kind_of(node);
    std::string name = "p" + std::to_string(own.getArgNo()), type;
    unsigned place = node.after("air.location_index");
    if (is_bound(node) && (!node.value<llvm::ConstantInt>(place) || node.number(place + 1) > 1)) {
      return unsupported("arrays of resources, or indices that are function constants, in AIR");
    }
    std::string attribute = kind.str(), given = name;
    if (kind == "buffer" || kind == "indirect_buffer") {
      unsigned space = own.getType()->isPointerTy() ? own.getType()->getPointerAddressSpace() : 0;
      type = space == GV_IR_THREADGROUP ? "threadgroup char*"
             : space == GV_IR_CONSTANT  ? "constant char*"
                                        : "device char*";
      attribute = space == GV_IR_THREADGROUP ? "threadgroup" : "buffer";
    } else if (kind == "texture") {
      const galvan_type_t* texture = reflect_argument(node);
      if (!texture->texture_type || !texture->scalar)
        return unsupported(Twine("'") + texture->name + "'");
      type = (Twine(texture->is_depth ? "depth" : "texture") +
              StringRef(galvan_texture_type_name(texture->texture_type))
                  .drop_front(strlen("texture")) +
              "<" + galvan_scalar_name(texture->scalar) + ", access::" +
              (!texture->is_written ? "read"
               : texture->is_read   ? "read_write"
                                    : "write") +
              ">")
                 .str();
      has_shared_textures_ |= texture->is_read && texture->is_written;
      given = "(device char*)ulong(" + name + ".__handle)";
    } else if (kind == "sampler") {
      type = "sampler";
      given = "word_of(" + name + ")";
    } else if (own.getType()->isIntOrIntVectorTy() && !is_bound(node)) {
      const auto* vector = dyn_cast<llvm::FixedVectorType>(own.getType());
      type = (own.getType()->getScalarSizeInBits() == 16 ? "ushort" : "uint") +
             (vector ? std::to_string(vector->getNumElements()) : "");
    } else {
      return unsupported("'" + kind + "'");
    }
    if (is_bound(node)) attribute += "(" + std::to_string(node.number(place)) + ")";
    parameters.push_back(type + " " + name + " [[" + attribute + "]]");
    arguments.push_back(given);
    return nullptr;
  }

  // Each starts a file of its own name, so that an error tells which it is. The kernel calls it, so
  // that the front end keeps it.
  void write_function(StringRef name, const Twine& head, const Twine& body,
                      unsigned parameter_count) {
    std::string label = "metal.air." + std::to_string(calls_.size());
    source_ += ("#line 1 \"" + name + "\"\n" + head + " __asm(\"" + label + "\"); " + head + " { " +
                body + " }\n")
                   .str();
    std::vector<std::string> nothing(parameter_count, "{}");
    calls_.push_back("f" + std::to_string(calls_.size()) + "(" + llvm::join(nothing, ", ") + ");");
  }

  static bool is_intrinsic(const llvm::Function& function) {
    return function.isDeclaration() && !function.isIntrinsic() &&
           function.getName() != "air.is_function_constant_defined";
  }

  static const llvm::ConstantInt* sampler_state(const llvm::GlobalVariable& variable) {
    if (!variable.getName().starts_with("__air_sampler_state") || !variable.hasInitializer())
      return nullptr;
    const llvm::Constant* state = variable.getInitializer();
    return dyn_cast_or_null<llvm::ConstantInt>(
        state->getType()->isAggregateType() ? state->getAggregateElement(0U) : state);
  }

  galvan_status_t write_source() {
    std::vector<std::string> parameters, arguments;
    for (const llvm::Argument& own : body_->args())
      GALVAN_TRY(write_parameter(own, parameters, arguments));
    source_ = preamble;
    for (const llvm::Function& function : *air_) {
      if (!is_intrinsic(function)) continue;
      if (!function.getName().starts_with("air.") || !is_plain_name(function.getName())) {
        return refusal(
            GALVAN_COMPILE_ERROR, input_,
            "'" + llvm::demangle(function.getName()) + "' is called, and has no definition");
      }
      std::string body = write_intrinsic(function, has_shared_textures_);
      if (body.empty()) return unsupported("the intrinsic '" + function.getName() + "'");
      write_function(function.getName(), write_head(function, "f" + Twine(calls_.size())), body,
                     function.arg_size());
    }
    for (const llvm::GlobalVariable& variable : air_->globals()) {
      if (const llvm::ConstantInt* state = sampler_state(variable)) {
        write_function("air.sampler_state", "constant char* f" + Twine(calls_.size()) + "()",
                       "return (constant char*)" + write_sampler(state->getLimitedValue()) + ";",
                       0);
      }
    }
    Node limit(entry_.at(3));
    source_ +=
        "#line 1 \"inputs\"\n" + write_head(*body_, "body") + " __asm(\"metal.air.body\");\n";
    if (limit.has("air.max_work_group_size")) {
      source_ += "[[max_total_threads_per_threadgroup(" + std::to_string(limit.number(1)) + ")]] ";
    }
    source_ += "kernel void k(" + llvm::join(parameters, ", ") + ") { " + llvm::join(calls_, " ") +
               " body(" + llvm::join(arguments, ", ") + "); }\n";
    return nullptr;
  }

  galvan_status_t explain(galvan_status_t status) const {
    StringRef message = galvan_status_message(status);
    if (message.starts_with("air."))
      return unsupported("the intrinsic '" + message.split(':').first + "'");
    return unsupported("its inputs: " + message.split("error: ").second.split('\n').first);
  }

  // Constants and reflection ----------------------------------------------------------------------

  galvan_status_t set_values() {
    llvm::DenseSet<const llvm::Value*> defined;
    for (Node node : nodes_named(*air_, "air.function_constants")) {
      auto* variable = node.value<llvm::GlobalVariable>(0);
      if (!variable) continue;
      const auto* value = llvm::find_if(
          values_, [&](const auto& each) { return each.info->index == node.number(3); });
      if (value == values_.end()) value = nullptr;
      if (value) defined.insert(variable);
      if (!value && node.number(4) && is_needed(*variable)) {
        return refusal(GALVAN_COMPILE_ERROR, input_,
                       "kernel '" + name_ + "' needs a value for the function constant '" +
                           node.text(2) + "' (index " + Twine(node.number(3)) + ")");
      }
      variable->setExternallyInitialized(false);
      define_constant(*variable, value);
    }
    answer_calls(*air_, "air.is_function_constant_defined", [&](const llvm::CallBase& call) {
      return call.arg_size() && defined.contains(call.getArgOperand(0)->stripPointerCasts());
    });
    return nullptr;
  }

  // A file of several kernels lists the constants of all, and copies each to a variable as it
  // starts.
  bool is_needed(const llvm::Value& value) const {
    return value.isUsedByMetadata() && !value.getName().contains("MTL_FC_INIT")
               ? true
               : llvm::any_of(value.users(), [&](const llvm::User* user) {
                   const auto* instruction = dyn_cast<llvm::Instruction>(user);
                   if (instruction && instruction->getFunction()->getSection() != "air.static_init")
                     return true;
                   const auto* store = dyn_cast<llvm::StoreInst>(user);
                   if (isa<llvm::PHINode>(user) || (store && store->getValueOperand() != &value))
                     return false;
                   return is_needed(store ? *store->getPointerOperand()
                                          : *static_cast<const llvm::Value*>(user));
                 });
  }

  void describe(galvan_kernel_info_t& info) {
    info.name = keep(name_);
    info.file = nullptr;
    info.line = 0;
    if (const llvm::DISubprogram* described = body_->getSubprogram()) {
      info.file = keep(described->getFilename());
      info.line = described->getLine();
    }
    describe_constants(*air_, info);
    for (unsigned i = 0, next = 0; i < body_->arg_size() && next < info.parameter_count; i++) {
      Node node = argument(i);
      if (!is_bound(node)) continue;
      auto& parameter = *const_cast<galvan_parameter_t*>(info.parameters[next++]);
      parameter.name = keep(node.text(node.after("air.arg_name")));
      parameter.type = reflect_argument(node);
      parameter.declared_type = parameter.type->name;
      if (parameter.space < GALVAN_SPACE_TEXTURE) {
        constexpr const char* spaces[] = {"device ", "constant ", "threadgroup "};
        parameter.is_reference = node.has("air.buffer_size") &&
                                 node.number(node.after("air.buffer_size")) == parameter.type->size;
        parameter.is_const = node.has("air.read");
        bool says_const = parameter.is_const && parameter.space != GALVAN_SPACE_CONSTANT;
        parameter.declared_type =
            keep((Twine(spaces[parameter.space]) + (says_const ? "const " : "") +
                  parameter.type->name + (parameter.is_reference ? "&" : "*"))
                     .str());
      }
      auto* condition =
          Node(node.at(node.after("air.function_constant"))).value<llvm::GlobalVariable>(0);
      parameter.is_conditional = condition;
      if (!condition) continue;
      condition->setLinkage(llvm::GlobalValue::ExternalLinkage);
      conditions_.emplace_back(&parameter, condition->getName());
    }
  }

  galvan_status_t run_constructors() {
    for (llvm::Function& function : *module_) {
      if (function.getSection() != "air.static_init") continue;
      if (!try_to_run(function))
        return unsupported("the way that its constants derive from function constants");
    }
    for (const auto& [parameter, name] : conditions_) {
      const llvm::GlobalVariable* condition = module_->getNamedGlobal(name);
      parameter->is_absent =
          condition && condition->hasInitializer() && condition->getInitializer()->isNullValue();
    }
    return nullptr;
  }

  // Linking ---------------------------------------------------------------------------------------

  // Between AIR's types and those of write_head.
  static llvm::Value* adapt(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type) {
    if (type->isStructTy()) {
      return builder.CreateInsertValue(llvm::Constant::getNullValue(type),
                                       adapt(builder, value, type->getContainedType(0)), 0);
    }
    if (is_matrix(value->getType())) return builder.CreateShuffleVector(value, {0, 1});
    if (!is_matrix(type))
      return type->isIntOrIntVectorTy() ? builder.CreateZExtOrTrunc(value, type) : value;
    SmallVector<int, 64> mask(cast<llvm::FixedVectorType>(type)->getNumElements(),
                              llvm::PoisonMaskElem);
    mask[0] = 0;
    mask[1] = 1;
    return builder.CreateShuffleVector(value, mask);
  }

  llvm::FunctionCallee next_function() {
    std::string name = "metal.air." + std::to_string(linked_count_++);
    llvm::Function* ours = module_->getFunction(name);
    while (!ours->use_empty()) cast<llvm::Instruction>(ours->user_back())->eraseFromParent();
    ours->setLinkage(llvm::GlobalValue::ExternalLinkage);
    return air_->getOrInsertFunction(name, ours->getFunctionType());
  }

  void redirect(llvm::Function& intrinsic) {
    llvm::FunctionCallee ours = next_function();
    for (llvm::User* user : llvm::make_early_inc_range(intrinsic.users())) {
      auto* call = cast<llvm::CallInst>(user);
      llvm::IRBuilder<> builder(call);
      std::vector<llvm::Value*> arguments;
      for (auto [given, type] : llvm::zip(call->args(), ours.getFunctionType()->params())) {
        arguments.push_back(adapt(builder, given, type));
      }
      llvm::Value* result = builder.CreateCall(ours, arguments);
      if (!call->use_empty()) call->replaceAllUsesWith(adapt(builder, result, call->getType()));
      call->eraseFromParent();
    }
  }

  void redirect(llvm::GlobalVariable& sampler) {
    llvm::FunctionCallee ours = next_function();
    llvm::convertUsersOfConstantsToInstructions(&sampler);
    for (llvm::Use& use : llvm::make_early_inc_range(sampler.uses())) {
      auto* user = dyn_cast<llvm::Instruction>(use.getUser());
      if (user)
        use.set(llvm::IRBuilder<>(&user->getFunction()->getEntryBlock().front()).CreateCall(ours));
    }
  }

  galvan_status_t link() {
    for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(air_->functions()))) {
      if (is_intrinsic(*function)) redirect(*function);
    }
    for (llvm::GlobalVariable& variable : air_->globals()) {
      if (sampler_state(variable)) redirect(variable);
    }
    for (llvm::NamedMDNode& list : llvm::make_early_inc_range(air_->named_metadata())) {
      if (list.getName() != "llvm.dbg.cu") list.eraseFromParent();
    }
    llvm::Function* call = module_->getFunction("metal.air.body");
    if (call->getFunctionType() != body_->getFunctionType())
      return unsupported("the types of its inputs");
    body_->setName(call->getName());
    air_->setDataLayout(module_->getDataLayout());
    air_->setTargetTriple({});
    return llvm::Linker::linkModules(*module_, std::move(air_))
               ? unsupported("its AIR, which cannot be linked")
               : nullptr;
  }

  void finish_variable(llvm::GlobalVariable& variable, galvan_kernel_info_t& info) {
    variable.setSection("");
    if (variable.getAddressSpace() == GV_IR_CONSTANT) variable.setConstant(true);
    if (variable.getAddressSpace() != GV_IR_THREADGROUP) return;
    llvm::LLVMContext& context = variable.getContext();
    std::string name = llvm::demangle(variable.getName().split('.').first);
    variable.setMetadata(
        "metal.name",
        llvm::MDNode::get(
            context, llvm::MDString::get(context, StringRef(name).substr(name.rfind(':') + 1))));
    uint64_t end = llvm::alignTo(info.static_threadgroup_memory, variable.getAlign().valueOrOne()) +
                   module_->getDataLayout().getTypeAllocSize(variable.getValueType());
    info.static_threadgroup_memory = std::min<uint64_t>(end, UINT32_MAX);
  }

  // AIR's code keeps its own source positions, and the kernel takes them over.
  void finish(gv_ir_kernel_t& kernel) {
    if (auto* list = module_->getNamedGlobal("llvm.global_ctors")) list->eraseFromParent();
    if (!kernel.options.debug && !kernel.options.is_checked && !kernel.options.has_lines)
      llvm::StripDebugInfo(*module_);
    llvm::Function* entry = module_->getFunction(GV_IR_ENTRY_NAME);
    llvm::Function* body = module_->getFunction("metal.air.body");
    llvm::InlineFunctionInfo unused;
    llvm::InlineFunction(*cast<llvm::CallBase>(body->user_back()), unused);
    entry->setSubprogram(body->getSubprogram());
    body->setSubprogram(nullptr);
    for (llvm::GlobalObject& object : module_->global_objects()) {
      if (!object.isDeclaration() && &object != entry)
        object.setLinkage(llvm::GlobalValue::InternalLinkage);
      if (object.getName().starts_with("metal.air.")) object.setName("intrinsic");
    }
    run_passes(*module_, "globaldce");
    for (llvm::GlobalVariable& variable : module_->globals())
      finish_variable(variable, kernel.info);
    for (llvm::Function& function : *module_) {
      finish_function(function);
      narrow_matrices(function);
    }
    run_passes(*module_, "function(adce)");
    kernel.is_rearranged = true;
  }

  const gv_preprocess_input_t* input_;
  StringRef name_;
  ArrayRef<galvan_backend_constant_t> values_;
  std::unique_ptr<llvm::Module> air_;
  llvm::Function* body_ = nullptr;
  Node entry_{nullptr};
  bool has_shared_textures_ = false;
  std::string source_;
  std::vector<std::string> calls_;
  llvm::Module* module_ = nullptr;
  size_t linked_count_ = 0;
  std::vector<std::pair<galvan_parameter_t*, std::string>> conditions_;
};

}  // namespace
}  // namespace galvan::air

galvan_status_t gv_frontend_list_air(const gv_preprocess_input_t* input,
                                     const galvan_kernel_info_t** out_entries, size_t* out_count) {
  using namespace galvan;
  std::unique_ptr<llvm::Module> module;
  GALVAN_TRY(
      air::read_module(input, *new (lasting<llvm::LLVMContext>()) llvm::LLVMContext, module));
  std::vector<galvan_kernel_info_t> entries;
  for (StringRef stage : air::stages) {
    for (air::Node node : air::nodes_named(*module, "air." + stage)) {
      const auto* function = node.value<llvm::Function>(0);
      if (!function) continue;
      galvan_kernel_info_t& entry =
          entries.emplace_back(galvan_kernel_info_t{keep(function->getName())});
      entry.stage = stage == "kernel" ? nullptr : stage.data();
      air::describe_constants(*module, entry);
    }
  }
  *out_entries = keep(entries);
  *out_count = entries.size();
  return nullptr;
}

galvan_status_t gv_frontend_emit_air(const gv_preprocess_input_t* input, const char* name,
                                     const galvan_backend_constant_t* constants,
                                     size_t constant_count, gv_ir_kernel_t* kernel) {
  return (new (galvan::lasting<galvan::air::Translator>())
              galvan::air::Translator(input, name, {constants, constant_count}))
      ->run(*kernel);
}
