// Describes types to the host. Each is described once, so the work is linear in the source.
#include <clang/AST/RecordLayout.h>

#include "frontend/kernels/signature.h"

extern "C" {
#include "facts/parameters.h"
}

namespace galvan {
namespace {

constexpr struct {
  BuiltinType::Kind kind;
  galvan_scalar_t scalar;
} scalars[] = {
    {BuiltinType::Bool, GALVAN_SCALAR_BOOL},         {BuiltinType::Char_S, GALVAN_SCALAR_INT8},
    {BuiltinType::SChar, GALVAN_SCALAR_INT8},        {BuiltinType::UChar, GALVAN_SCALAR_UINT8},
    {BuiltinType::Short, GALVAN_SCALAR_INT16},       {BuiltinType::UShort, GALVAN_SCALAR_UINT16},
    {BuiltinType::Int, GALVAN_SCALAR_INT32},         {BuiltinType::UInt, GALVAN_SCALAR_UINT32},
    {BuiltinType::Long, GALVAN_SCALAR_INT64},        {BuiltinType::ULong, GALVAN_SCALAR_UINT64},
    {BuiltinType::Half, GALVAN_SCALAR_FLOAT16},      {BuiltinType::Float, GALVAN_SCALAR_FLOAT32},
    {BuiltinType::BFloat16, GALVAN_SCALAR_BFLOAT16},
};

struct Described {
  galvan_type_t type;
  uint32_t id_count = 1;  // How many [[id]]s it takes in an argument buffer.
};

galvan_features_t needed_features;

const Described& describe(Sema& sema, QualType type);

void describe_sequence(Sema& sema, galvan_type_kind_t kind, QualType element, uint64_t count,
                       Described& out) {
  const Described& inner = describe(sema, element);
  out.type.kind = kind;
  out.type.element = &inner.type;
  out.type.count = count;
  StringRef name = inner.type.name;
  if (kind == GALVAN_TYPE_ARRAY) {
    StringRef base = name.split('[').first;
    out.type.name = keep((base + "[" + Twine(count) + "]" + name.drop_front(base.size())).str());
    out.id_count = inner.id_count * count;
    return;
  }
  out.type.scalar = inner.type.scalar;
  std::string rows = kind == GALVAN_TYPE_MATRIX ? "x" + std::to_string(inner.type.count) : "";
  const char* scalar = galvan_scalar_name(inner.type.scalar);
  out.type.name = keep((scalar ? scalar : "") + std::to_string(count) + rows);
}

// Returns false for a class that is described as any struct is.
bool describe_library_class(Sema& sema, QualType type, Described& out) {
  auto argument = [](const ClassTemplateSpecializationDecl* instance, size_t index) {
    return instance->getTemplateArgs()[index].getAsIntegral().getZExtValue();
  };
  auto element = [](const ClassTemplateSpecializationDecl* instance) {
    return instance->getTemplateArgs()[0].getAsType();
  };
  const auto* atomic = as_library_class(type, "atomic");
  if (const auto* packed = as_library_class(type, "packed_vec")) {
    describe_sequence(sema, GALVAN_TYPE_VECTOR, element(packed), argument(packed, 1), out);
    out.type.name = keep(std::string("packed_") + out.type.name);
  } else if (const auto* matrix = as_library_class(type, "matrix")) {
    QualType column = sema.Context.getExtVectorType(element(matrix), argument(matrix, 2));
    describe_sequence(sema, GALVAN_TYPE_MATRIX, column, argument(matrix, 1), out);
  } else if (const auto* array = as_library_class(type, "array")) {
    describe_sequence(sema, GALVAN_TYPE_ARRAY, element(array), argument(array, 1), out);
  } else if (atomic || (atomic = as_library_class(type, "_atomic"))) {
    out = describe(sema, element(atomic));
    out.type.name = keep(std::string("atomic_") + out.type.name);
    if (out.type.scalar == GALVAN_SCALAR_FLOAT32) needed_features |= GALVAN_FEATURE_FLOAT_ATOMICS;
    if (out.type.size == sizeof(uint64_t)) needed_features |= GALVAN_FEATURE_INT64_ATOMICS;
  } else if (const galvan_type_t* resource = reflect_resource(sema, type)) {
    out.type = *resource;
  } else {
    return false;
  }
  return true;
}

// Lists inherited members first, and those of an anonymous struct or union in its place.
class MemberLister {
 public:
  explicit MemberLister(Sema& sema) : sema_(sema) {}

  void add_record(const CXXRecordDecl* record, uint64_t offset) {
    const ASTRecordLayout& layout = sema_.Context.getASTRecordLayout(record);
    for (const CXXBaseSpecifier& base : record->bases()) {
      const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
      if (!parent->isEmpty())
        add_record(parent, offset + layout.getBaseClassOffset(parent).getQuantity());
    }
    for (auto field = record->field_begin(); field != record->field_end();) {
      uint64_t at = offset + layout.getFieldOffset(field->getFieldIndex()) / 8;
      if (!field->isBitField()) {
        add_field(*field++, at);
        continue;
      }
      // Bit-fields have no offset in bytes, so a run of them is one array of bytes, up to the next
      // member.
      std::vector<StringRef> names;
      for (; field != record->field_end() && field->isBitField(); ++field) {
        if (!field->isUnnamedBitField()) names.push_back(field->getName());
      }
      bool is_last = field == record->field_end() || record->isUnion();
      uint64_t end = offset + (is_last ? layout.getDataSize().getQuantity()
                                       : layout.getFieldOffset(field->getFieldIndex()) / 8);
      if (!names.empty()) add_member(llvm::join(names, "+"), bytes(end - at), at);
    }
  }

  std::vector<const galvan_member_t*> members;
  uint32_t next_id = 0;

 private:
  QualType bytes(uint64_t count) const {
    return sema_.Context.getConstantArrayType(sema_.Context.UnsignedCharTy, llvm::APInt(64, count),
                                              nullptr, ArraySizeModifier::Normal, 0);
  }

  void add_field(const FieldDecl* field, uint64_t offset) {
    if (field->isAnonymousStructOrUnion()) {
      return add_record(field->getType()->getAsCXXRecordDecl(), offset);
    }
    if (const AnnotateAttr* id = find_attribute(field, "id")) {
      uint32_t wanted = number_argument(sema_, *id, 0, INT32_MAX);
      if (wanted < next_id && !find_attribute(field, "function_constant")) {
        refuse(sema_, id->getLocation(),
               "'" + field->getName() + "' needs an [[id]] of at least " + Twine(next_id));
      }
      next_id = wanted;
    }
    add_member(field->getName(), field->getType(), offset);
  }

  void add_member(StringRef name, QualType type, uint64_t offset) {
    const Described& member = describe(sema_, type);
    members.push_back(new galvan_member_t{keep(name), &member.type, offset, next_id});
    next_id += member.id_count;
  }

  Sema& sema_;
};

void describe_struct(Sema& sema, const CXXRecordDecl* record, Described& out) {
  MemberLister lister(sema);
  lister.add_record(record, 0);
  const NamedDecl* named = record->getIdentifier()
                               ? record
                               : static_cast<const NamedDecl*>(record->getTypedefNameForAnonDecl());
  out.type.kind = GALVAN_TYPE_STRUCT;
  out.type.name = named ? keep(named->getName()) : "struct";
  out.type.count = lister.members.size();
  out.type.members = keep(lister.members);
  out.id_count = lister.next_id;
}

// Only a pointee that is made of one scalar is described, so a struct can point to itself.
void describe_pointer(Sema& sema, QualType pointee, Described& out) {
  const CXXRecordDecl* record = pointee->getAsCXXRecordDecl();
  bool is_simple = pointee->isArithmeticType() || as_vector(pointee) ||
                   (record && !as_library_class(pointee, "array") &&
                    is_in_library(sema.SourceMgr, record->getLocation()));
  galvan_scalar_t scalar = is_simple ? describe(sema, pointee).type.scalar : GALVAN_SCALAR_NONE;
  std::string name = pointee.isConstQualified() ? "const " : "";
  name += scalar == GALVAN_SCALAR_NONE ? "void" : galvan_scalar_name(scalar);
  out.type = {GALVAN_TYPE_POINTER, scalar, keep(name + "*"), sizeof(uint64_t), sizeof(uint64_t)};
  needed_features |= GALVAN_FEATURE_DEVICE_ADDRESSES;
}

void describe_complete(Sema& sema, QualType type, Described& out) {
  if (const EnumDecl* enumeration = type->getAsEnumDecl()) {
    out = describe(sema, enumeration->getIntegerType());
  } else if (type->isPointerOrReferenceType()) {
    describe_pointer(sema, type->getPointeeType(), out);
  } else if (const ExtVectorType* vector = as_vector(type)) {
    describe_sequence(sema, GALVAN_TYPE_VECTOR, vector->getElementType(), vector->getNumElements(),
                      out);
  } else if (const ConstantArrayType* array = sema.Context.getAsConstantArrayType(type)) {
    describe_sequence(sema, GALVAN_TYPE_ARRAY, array->getElementType(), array->getZExtSize(), out);
  } else if (const CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    if (!describe_library_class(sema, type, out)) describe_struct(sema, record, out);
  }
  for (auto [kind, scalar] : scalars) {
    if (!type->isSpecificBuiltinType(kind)) continue;
    out.type.kind = GALVAN_TYPE_SCALAR;
    out.type.scalar = scalar;
    out.type.name = galvan_scalar_name(scalar);
  }
}

const Described& describe(Sema& sema, QualType type) {
  static llvm::DenseMap<const Type*, const Described*> known;
  type = sema.Context.getUnqualifiedArrayType(type.getCanonicalType());
  if (const Described* found = known.lookup(type.getTypePtr())) return *found;
  auto* described = new Described{{GALVAN_TYPE_OPAQUE, GALVAN_SCALAR_NONE, "void", 0, 1}};
  if (!type->isFunctionType() && sema.isCompleteType({}, type)) {
    described->type.name = "opaque";
    described->type.size = sema.Context.getTypeSizeInChars(type).getQuantity();
    described->type.alignment = sema.Context.getTypeAlignInChars(type).getQuantity();
    describe_complete(sema, type, *described);
  }
  known[type.getTypePtr()] = described;
  return *described;
}

}  // namespace

const galvan_type_t* reflect_resource(Sema& sema, QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !record->getIdentifier() ||
      !is_in_library(sema.SourceMgr, record->getLocation())) {
    return nullptr;
  }
  galvan_type_t result = {GALVAN_TYPE_SAMPLER, GALVAN_SCALAR_NONE, "sampler", 8, 8};
  if (record->getName() == "sampler") return keep(std::vector{result});
  result.texture_type =
      gv_texture_type_named(record->getIdentifier()->getNameStart(), &result.is_depth);
  if (!result.texture_type) return nullptr;
  static const char* const accesses[] = {"", ", access::read", ", access::write",
                                         ", access::read_write"};
  const TemplateArgumentList& arguments =
      cast<ClassTemplateSpecializationDecl>(record)->getTemplateArgs();
  const galvan_type_t& element = describe(sema, arguments[0].getAsType()).type;
  uint64_t access = arguments[1].getAsIntegral().getZExtValue() % std::size(accesses);
  result.kind = GALVAN_TYPE_TEXTURE;
  result.scalar = element.scalar;
  result.name = keep((record->getName() + "<" + element.name + accesses[access] + ">").str());
  result.is_written = StringRef(accesses[access]).contains("write");
  result.is_read = !result.is_written || StringRef(accesses[access]).contains("read");
  return keep(std::vector{result});
}

const galvan_type_t* reflect_type(Sema& sema, QualType type) { return &describe(sema, type).type; }

galvan_features_t features_of_reflected_types() { return needed_features; }

const char* keep(StringRef text) { return (new std::string(text))->c_str(); }

}  // namespace galvan
