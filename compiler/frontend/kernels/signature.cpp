#include "frontend/kernels/signature.h"

extern "C" {
#include "facts/parameters.h"
}

namespace galvan {
namespace {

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
    } else if (const AnnotateAttr* stage_in = find_attribute(declaration, "stage_in")) {
      report_unsupported(sema_, stage_in->getLocation(),
                         "'stage_in' arguments are supported only on Apple GPUs");
    } else if (type->isPointerOrReferenceType()) {
      read_pointer(input);
    } else if (reflect_resource(sema_, element_of(type))) {
      read_resources(input);
    } else if (as_library_class(type, "tensor")) {
      bind(input, GALVAN_SPACE_CONSTANT, sema_.Context.getAddrSpaceQualType(type, space::constant));
      input.bound->is_reference = input.bound->is_const = true;
    } else if (const CXXRecordDecl* record = find_struct_of_inputs(type)) {
      for (const FieldDecl* field : record->fields()) {
        input.members.push_back(read_input(field));
        input.members.back().offset = sema_.Context.getFieldOffset(field) / 8;
      }
    } else if (!is_unsupported(type)) {
      complain(input,
               "must be a pointer or a reference, such as 'constant T&', or have an attribute such "
               "as [[thread_position_in_grid]]");
    }
    return input;
  }

  // Explicit indices are taken first, and each other parameter gets the lowest that is left.
  void assign_indices(ArrayRef<Input*> bound) {
    gv_indices_t taken = {}, always_taken = {};
    for (const Input* input : bound) {
      if (!input->has_index) continue;
      const galvan_parameter_t& parameter = *input->bound;
      gv_indices_take(&taken, parameter.space, parameter.index, input->index_count);
      if (!input->condition &&
          !gv_indices_take(&always_taken, parameter.space, parameter.index, input->index_count)) {
        complain(*input, "has the index of an earlier parameter");
      }
    }
    uint32_t next = 0;
    for (Input* input : bound) {
      galvan_parameter_t& parameter = *input->bound;
      if (!input->index_count) {
        parameter.index = next;
      } else if (!input->has_index) {
        parameter.index = gv_indices_find(&taken, parameter.space, input->index_count);
        if (!gv_indices_take(&taken, parameter.space, parameter.index, input->index_count)) {
          return complain(*input, "finds none of the " + Twine(gv_index_count(parameter.space)) +
                                      " indices free");
        }
      }
      next = parameter.index + 1;
    }
  }

  std::vector<const DeclaratorDecl*> built_ins;

 private:
  static QualType element_of(QualType type) {
    const auto* array = as_library_class(type, "array");
    return array ? array->getTemplateArgs()[0].getAsType() : type;
  }

  // Reach reports a type that the library has marked, or an array of them.
  static bool is_unsupported(QualType type) {
    if (element_of(type) != type) return is_unsupported(element_of(type));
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

  void bind(Input& input, galvan_space_t in, QualType type, StringRef suffix = "") {
    input.bound_type = type;
    input.bound = new galvan_parameter_t{};
    input.bound->name = keep((input.declaration->getName() + suffix).str());
    input.bound->space = in;
    input.bound->is_conditional = input.condition;
    if (!input.index_count) return;
    StringRef wanted = galvan_space_attribute(in);
    for (StringRef name : {"buffer", "threadgroup", "texture", "sampler"}) {
      const AnnotateAttr* index = find_attribute(input.declaration, name);
      if (index && name != wanted) {
        refuse(sema_, index->getLocation(),
               "'" + name + "' does not suit this " +
                   (in < GALVAN_SPACE_TEXTURE ? "address space" : "type"));
      } else if (index) {
        input.has_index = true;
        input.bound->index =
            number_argument(sema_, *index, 0, gv_index_count(in) - input.index_count);
      }
    }
  }

  void read_pointer(Input& input) {
    QualType type = input.declaration->getType();
    QualType pointee = type->getPointeeType();
    LangAS lives_in = pointee.getAddressSpace();
    if (isTargetAddressSpace(lives_in)) return;
    if (lives_in == space::thread) {
      return complain(input, "needs an address space: 'device', 'constant' or 'threadgroup'");
    }
    bind(input,
         lives_in == space::threadgroup ? GALVAN_SPACE_THREADGROUP
         : lives_in == space::constant  ? GALVAN_SPACE_CONSTANT
                                        : GALVAN_SPACE_DEVICE,
         pointee);
    input.bound->is_reference = type->isReferenceType();
    input.bound->is_const = pointee.isConstQualified();
  }

  // A texture, a sampler, or an array of them.
  void read_resources(Input& input) {
    QualType type = input.declaration->getType(), element = element_of(type);
    const galvan_type_t& reflected = *reflect_resource(sema_, element);
    galvan_space_t in =
        reflected.kind == GALVAN_TYPE_TEXTURE ? GALVAN_SPACE_TEXTURE : GALVAN_SPACE_SAMPLER;
    if (element == type) return bind(input, in, type);
    uint64_t count =
        as_library_class(type, "array")->getTemplateArgs()[1].getAsIntegral().getZExtValue();
    if (count > gv_index_count(in)) {
      return complain(input, "has more than " + Twine(gv_index_count(in)) + " elements");
    }
    for (uint32_t i = 0; i < count; i++) {
      Input member = {input.declaration};
      member.condition = input.condition;
      member.offset = i * reflected.size;
      member.index_count = i ? 0 : count;
      bind(member, in, element, "[" + std::to_string(i) + "]");
      input.members.push_back(member);
    }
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
  reader.assign_indices(signature.bound);
  check_built_ins(sema, reader.built_ins);

  PresumedLoc place = sema.SourceMgr.getPresumedLoc(kernel.getLocation());
  signature.info.name = keep(entry_name(kernel));
  signature.info.file = keep(place.getFilename());
  signature.info.line = place.getLine();
  read_sizes(sema, kernel, signature.info);
  return signature;
}

}  // namespace galvan
