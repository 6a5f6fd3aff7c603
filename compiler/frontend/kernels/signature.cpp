#include "frontend/kernels/signature.h"

namespace galvan {
namespace {

constexpr uint32_t slot_count = 31;
constexpr uint32_t max_threads = 1024;
constexpr uint32_t simd_width = 32;
constexpr size_t max_inputs = 255;

class SignatureReader {
 public:
  explicit SignatureReader(Session& session) : sema_(session.sema()) {}

  Input read_input(const DeclaratorDecl* declaration) {
    Input input = {declaration, find_built_in(declaration)};
    if (++input_count_ == max_inputs + 1) complain(input, "takes the kernel past 255 inputs");
    if (input_count_ > max_inputs || declaration->isInvalidDecl()) return input;
    read_condition(input);
    QualType type = declaration->getType();
    if (input.built_in) {
      built_ins.push_back(declaration);
    } else if (const AnnotateAttr* resource = find_resource(declaration)) {
      report_unsupported(
          sema_, resource->getLocation(),
          "'" + resource->getAnnotation() + "' arguments are supported only on Apple GPUs");
    } else if (type->isPointerOrReferenceType()) {
      read_binding(input);
    } else if (const CXXRecordDecl* record = find_struct_of_inputs(type)) {
      for (const FieldDecl* field : record->fields()) input.members.push_back(read_input(field));
    } else if (!is_unsupported(type)) {
      complain(input,
               "must be a pointer or a reference, such as 'constant T&', or have an attribute such "
               "as [[thread_position_in_grid]]");
    }
    return input;
  }

  // Explicit indices are taken first, and each other parameter gets the lowest that is left.
  void assign_indices(ArrayRef<Input*> bound, bool of_threadgroup) {
    uint32_t taken = 0;
    uint32_t always_taken = 0;
    auto inputs = llvm::make_filter_range(bound, [&](const Input* input) {
      return (input->bound->space == GALVAN_SPACE_THREADGROUP) == of_threadgroup;
    });
    for (const Input* input : inputs) {
      uint32_t bit = input->has_index ? 1u << input->bound->index : 0;
      taken |= bit;
      if (input->condition) continue;
      if (always_taken & bit) complain(*input, "has the index of an earlier parameter");
      always_taken |= bit;
    }
    for (Input* input : inputs) {
      if (input->has_index) continue;
      input->bound->index = llvm::countr_one(taken);
      if (input->bound->index == slot_count)
        return complain(*input, "finds none of the 31 indices free");
      taken |= 1u << input->bound->index;
    }
  }

  std::vector<const DeclaratorDecl*> built_ins;

 private:
  static const AnnotateAttr* find_resource(const Decl* declaration) {
    for (StringRef name : {"texture", "sampler", "stage_in"}) {
      if (const AnnotateAttr* attribute = find_attribute(declaration, name)) return attribute;
    }
    return nullptr;
  }

  // Reach reports a type that the library has marked, or an array of them.
  static bool is_unsupported(QualType type) {
    if (const auto* array = as_library_class(type, "array")) {
      return is_unsupported(array->getTemplateArgs()[0].getAsType());
    }
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record && find_attribute(record, "unsupported");
  }

  const CXXRecordDecl* find_struct_of_inputs(QualType type) const {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    bool is_users = record && record->hasDefinition() && !record->isInvalidDecl() &&
                    !is_in_library(sema_.SourceMgr, record->getLocation());
    return is_users ? record : nullptr;
  }

  void complain(const Input& input, const Twine& message) {
    refuse(sema_, input.declaration->getLocation(),
           "'" + input.declaration->getName() + "' " + message);
  }

  void read_condition(Input& input) {
    const AnnotateAttr* attribute = find_attribute(input.declaration, "function_constant");
    if (!attribute) return;
    auto* name = dyn_cast_or_null<DeclRefExpr>(constant_argument(*attribute));
    auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable && variable->hasGlobalStorage() && variable->getType()->isIntegerType()) {
      input.condition = variable;
    } else {
      complain(input, "needs the name of a 'constant bool' in its [[function_constant]]");
    }
  }

  void read_binding(Input& input) {
    QualType type = input.declaration->getType();
    QualType pointee = type->getPointeeType();
    LangAS lives_in = pointee.getAddressSpace();
    if (isTargetAddressSpace(lives_in)) return;
    if (lives_in == space::thread) {
      return complain(input, "needs an address space: 'device', 'constant' or 'threadgroup'");
    }
    bool is_threadgroup = lives_in == space::threadgroup;
    input.bound = new galvan_parameter_t{};
    input.bound->name = keep(input.declaration->getName());
    input.bound->space = is_threadgroup                ? GALVAN_SPACE_THREADGROUP
                         : lives_in == space::constant ? GALVAN_SPACE_CONSTANT
                                                       : GALVAN_SPACE_DEVICE;
    input.bound->is_reference = type->isReferenceType();
    input.bound->is_const = pointee.isConstQualified();
    input.bound->is_conditional = input.condition;
    const AnnotateAttr* index = find_attribute(input.declaration, "buffer");
    const AnnotateAttr* other = find_attribute(input.declaration, "threadgroup");
    if (is_threadgroup) std::swap(index, other);
    if (other) {
      refuse(sema_, other->getLocation(),
             "'" + other->getAnnotation() + "' does not suit this address space");
    }
    input.has_index = index;
    if (index) input.bound->index = number_argument(sema_, *index, 0, slot_count - 1);
  }

  Sema& sema_;
  size_t input_count_ = 0;
};

void read_sizes(Sema& sema, const FunctionDecl& kernel, galvan_kernel_info_t& info) {
  const AnnotateAttr* most = find_attribute(&kernel, "max_total_threads_per_threadgroup");
  info.max_threads_per_threadgroup =
      most ? number_argument(sema, *most, 0, UINT32_MAX) : max_threads;
  info.simd_width = simd_width;
  const AnnotateAttr* required = find_attribute(&kernel, "required_threads_per_threadgroup");
  if (!required) return;
  auto axis = [&](size_t index) {
    return index < required->args_size() ? number_argument(sema, *required, index, UINT32_MAX) : 1;
  };
  info.required_group_size = {axis(0), axis(1), axis(2)};
}

}  // namespace

Signature read_signature(Session& session, const FunctionDecl& kernel) {
  Sema& sema = session.sema();
  if (!kernel.getReturnType()->isVoidType()) {
    refuse(sema, kernel.getLocation(), "a kernel must return 'void'");
  }
  if (isa<CXXMethodDecl>(kernel) || kernel.isVariadic()) {
    refuse(sema, kernel.getLocation(), "a kernel cannot be a method or take '...'");
  }
  Signature signature = {};
  SignatureReader reader(session);
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    signature.inputs.push_back(reader.read_input(parameter));
  }
  for_each_input(signature.inputs, [&](Input& input) {
    if (input.bound) signature.bound.push_back(&input);
  });
  reader.assign_indices(signature.bound, false);
  reader.assign_indices(signature.bound, true);
  check_built_ins(sema, reader.built_ins);

  PresumedLoc place = sema.SourceMgr.getPresumedLoc(kernel.getLocation());
  signature.info.name = keep(entry_name(kernel));
  signature.info.file = keep(place.getFilename());
  signature.info.line = place.getLine();
  read_sizes(sema, kernel, signature.info);
  return signature;
}

}  // namespace galvan
