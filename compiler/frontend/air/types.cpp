// Reflection from AIR's metadata, which names each type and gives each struct's members.
#include "frontend/air/air.h"

namespace galvan::air {
namespace {

constexpr unsigned deepest_struct = 64;

galvan_type_t* make_type(galvan_type_kind_t kind, StringRef name, uint64_t size,
                         uint64_t alignment) {
  return new (lasting<galvan_type_t>())
      galvan_type_t{kind, GALVAN_SCALAR_NONE, keep(name), size, uint32_t(alignment)};
}

// Takes a scalar's name off the front of `name`.
galvan_scalar_t take_scalar(StringRef& name) {
  for (int i = 1; const char* known = galvan_scalar_name(galvan_scalar_t(i)); i++) {
    if (name.consume_front(known)) return galvan_scalar_t(i);
  }
  return GALVAN_SCALAR_NONE;
}

const galvan_type_t* reflect_texture(StringRef name) {
  galvan_type_t* type = make_type(GALVAN_TYPE_TEXTURE, name, 8, 8);
  auto [shape, rest] = name.split('<');
  auto [scalar, access] = rest.split(',');
  type->is_depth = shape.consume_front("depth");
  std::string wanted = type->is_depth ? ("texture" + shape).str() : shape.str();
  for (int i = 1; const char* known = galvan_texture_type_name(galvan_texture_type_t(i)); i++) {
    if (wanted == known) type->texture_type = galvan_texture_type_t(i);
  }
  type->scalar = take_scalar(scalar);
  type->is_read = access.contains("read") || !access.contains("write");
  type->is_written = access.contains("write");
  return type;
}

const galvan_type_t* repeat(galvan_type_kind_t kind, StringRef name, const galvan_type_t* element,
                            uint64_t count) {
  galvan_type_t* type = make_type(kind, name, element->size * count, element->alignment);
  type->scalar = kind == GALVAN_TYPE_ARRAY ? GALVAN_SCALAR_NONE : element->scalar;
  type->count = count;
  type->element = element;
  return type;
}

// Each member has its offset, size, length as an array, type and name. One that is a struct has a
// node before those, and one that is a resource has a node after them.
const galvan_type_t* reflect_struct(Node members, StringRef name, uint64_t size, unsigned depth) {
  galvan_type_t* type = make_type(GALVAN_TYPE_STRUCT, name, size, 1);
  std::vector<const galvan_member_t*> all;
  uint32_t id = 0;
  for (unsigned i = 0; i < members.size() && depth < deepest_struct;) {
    bool is_struct = members.text(i) == "air.struct_type_info";
    Node inner(is_struct ? members.at(i + 1) : nullptr);
    i += is_struct ? 2 : 0;
    StringRef type_name = members.text(i + 3);
    uint64_t own_size = members.number(i + 1), length = members.number(i + 2);
    auto* member = new (lasting<galvan_member_t>())
        galvan_member_t{keep(members.text(i + 4)), nullptr, members.number(i), id};
    member->type = is_struct ? reflect_struct(inner, type_name, own_size, depth + 1)
                             : reflect_named(type_name, own_size);
    for (i += 5; members.text(i).starts_with("air.") && members.text(i) != "air.struct_type_info";
         i += 2) {
      Node resource(members.at(i + 1));
      if (resource.has("air.location_index"))
        member->id = resource.number(resource.after("air.location_index"));
      if (!resource.has("air.buffer") && !resource.has("air.indirect_buffer")) continue;
      galvan_type_t* pointer =
          make_type(GALVAN_TYPE_POINTER,
                    ((resource.has("air.read") ? "const " : "") + type_name + "*").str(), 8, 8);
      pointer->scalar = member->type->scalar;
      member->type = pointer;
    }
    if (length)
      member->type = repeat(GALVAN_TYPE_ARRAY, (type_name + "[" + Twine(length) + "]").str(),
                            member->type, length);
    id = member->id + std::max<uint64_t>(length, 1);
    type->alignment = std::max(type->alignment, member->type->alignment);
    all.push_back(member);
  }
  if (name == "metal::_atomic" && all.size() == 1) return all[0]->type;
  type->count = all.size();
  type->members = keep(all);
  return type;
}

}  // namespace

const galvan_type_t* reflect_named(StringRef name, uint64_t size) {
  if (name == "sampler") return make_type(GALVAN_TYPE_SAMPLER, name, 8, 8);
  if (name.contains('<') && (name.starts_with("texture") || name.starts_with("depth"))) {
    return reflect_texture(name);
  }
  StringRef rest = name;
  bool is_packed = rest.consume_front("packed_");
  galvan_scalar_t scalar = take_scalar(rest);
  unsigned count = 1, rows = 0;
  if (!rest.empty() && !rest.consumeInteger(10, count) && rest.consume_front("x"))
    rest.consumeInteger(10, rows);
  if (!scalar || !rest.empty() || !count || count > 4 || rows > 4)
    return make_type(GALVAN_TYPE_OPAQUE, name, size, 1);
  StringRef scalar_name = galvan_scalar_name(scalar);
  if (rows)
    return repeat(GALVAN_TYPE_MATRIX, name, reflect_named((scalar_name + Twine(rows)).str(), 0),
                  count);
  size_t scalar_size = galvan_scalar_size(scalar);
  galvan_type_t* element = make_type(GALVAN_TYPE_SCALAR, scalar_name, scalar_size, scalar_size);
  element->scalar = scalar;
  element->count = 1;
  if (count == 1) return element;
  auto* vector = const_cast<galvan_type_t*>(repeat(GALVAN_TYPE_VECTOR, name, element, count));
  if (!is_packed) vector->alignment = vector->size = llvm::PowerOf2Ceil(vector->size);
  return vector;
}

const galvan_type_t* reflect_argument(Node argument) {
  StringRef name = argument.text(argument.after("air.arg_type_name"));
  uint64_t size = argument.number(argument.after("air.arg_type_size"));
  if (!argument.has("air.struct_type_info")) return reflect_named(name, size);
  auto* type = new (lasting<galvan_type_t>()) galvan_type_t(
      *reflect_struct(Node(argument.at(argument.after("air.struct_type_info"))), name, size, 0));
  type->alignment =
      std::max<uint64_t>(argument.number(argument.after("air.arg_type_align_size")), 1);
  return type;
}

}  // namespace galvan::air
