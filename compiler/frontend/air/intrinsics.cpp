// AIR's intrinsics in Metal source. A name is "air.", a family, and then the types, with "s" or "u"
// before an integer's if its sign matters. Most families are named as the library's function is.
#include <llvm/ADT/StringSwitch.h>

#include "frontend/air/air.h"

namespace galvan::air {
namespace {

constexpr std::pair<StringRef, StringRef> bodies[] = {
    {"wg.barrier", "threadgroup_barrier(mem_flags(a0))"},
    {"simdgroup.barrier", "simdgroup_barrier(mem_flags(a0))"},
    {"atomic.fence",
     "atomic_thread_fence(mem_flags(a0), a1 ? memory_order_seq_cst : memory_order_relaxed, "
     "thread_scope(a2))"},
    {"is_uniform", "1"},
    {"get_simdgroup_size", "32"},
    {"get_read_sampler", "0"},
    {"normalize_function_constant_predicate", "a0 != 0"},
    {"simd_all", "simd_all(bool(a0))"},
    {"simd_any", "simd_any(bool(a0))"},
    {"quad_all", "quad_all(bool(a0))"},
    {"quad_any", "quad_any(bool(a0))"},
    {"simd_ballot", "simd_vote::vote_t(simd_ballot(bool(a0)))"},
    {"quad_ballot", "quad_vote::vote_t(quad_ballot(bool(a0)))"},
    {"simd_active_threads_mask", "simd_vote::vote_t(simd_active_threads_mask())"},
    {"quad_active_threads_mask", "quad_vote::vote_t(quad_active_threads_mask())"},
    {"all", "all(a0 != 0)"},
    {"any", "any(a0 != 0)"},
    {"clz", "clz(a0)"},
    {"ctz", "ctz(a0)"},
    {"abs_diff", "absdiff(a0, a1)"},
    {"add_sat", "addsat(a0, a1)"},
    {"sub_sat", "subsat(a0, a1)"},
    {"mul_hi", "mulhi(a0, a1)"},
    {"mad_hi", "madhi(a0, a1, a2)"},
    {"mad_sat", "madsat(a0, a1, a2)"},
    {"sincos", "sincos(a0, *(thread decltype(a0)*)a1)"},
    {"fast_sincos", "fast::sincos(a0, *(thread decltype(a0)*)a1)"},
    {"modf", "modf(a0, *(thread decltype(a0)*)a1)"},
    {"fast_modf", "modf(a0, *(thread decltype(a0)*)a1)"},
    {"frexp", "frexp(a0, *(thread decltype(ilogb(a0))*)a1)"},
    {"fast_frexp", "frexp(a0, *(thread decltype(ilogb(a0))*)a1)"},
    {"simdgroup_matrix_8x8_init_filled", "a0"},
    {"simdgroup_matrix_8x8_init_diag",
     "simdgroup_matrix<decltype(a0), 8, 8>(a0).thread_elements()"},
    {"simdgroup_matrix_8x8_multiply_accumulate", "__galvan::matrix_multiply(a0, a1, float2(a2))"},
    {"simdgroup_matrix_8x8_multiply", "__galvan::matrix_multiply(a0, a1, float2(0))"},
};

StringRef family_of(const llvm::Function& intrinsic) {
  StringRef name = intrinsic.getName().drop_front(strlen("air."));
  auto [first, rest] = name.split('.');
  bool has_two = first == "wg" || first == "simdgroup" || rest == "fence";
  return has_two ? name.take_front(first.size() + 1 + rest.split('.').first.size()) : first;
}

std::string spell_scalar(const llvm::Type* type, bool is_signed) {
  if (type->isFloatTy()) return "float";
  if (type->isHalfTy()) return "half";
  if (type->isBFloatTy()) return "bfloat";
  unsigned bits = type->getScalarSizeInBits();
  if (bits == 1) return "uchar";
  return (is_signed ? "" : "u") + std::string(bits == 8    ? "char"
                                              : bits == 16 ? "short"
                                              : bits == 32 ? "int"
                                                           : "long");
}

std::string spell_value(const llvm::Type* type, bool is_signed) {
  if (type->isStructTy() && type->getNumContainedTypes())
    return spell_value(type->getContainedType(0), is_signed);
  if (type->isVoidTy()) return "void";
  if (type->isPointerTy()) {
    constexpr const char* spaces[] = {"thread", "device", "constant", "threadgroup"};
    return spaces[type->getPointerAddressSpace() % std::size(spaces)] + std::string(" char*");
  }
  const auto* vector = dyn_cast<llvm::FixedVectorType>(type);
  std::string scalar = spell_scalar(type->getScalarType(), is_signed);
  return vector ? "vec<" + scalar + ", " +
                      std::to_string(is_matrix(type) ? 2 : vector->getNumElements()) + ">"
                : scalar;
}

// A conversion names its result and then its operand. Otherwise a sign is that of the result, and
// of the operands that are as wide.
bool is_signed_at(const llvm::Function& intrinsic, const llvm::Type* type, bool is_result) {
  SmallVector<StringRef> parts;
  intrinsic.getName().split(parts, '.');
  if (parts.size() < 2 || parts[0] != "air") return false;
  if (parts[1] == "convert") return parts.size() == 6 && parts[is_result ? 2 : 4] == "s";
  if (parts[1].contains("ldexp")) return true;
  const llvm::Type* result = intrinsic.getReturnType();
  bool is_alike = is_result || !result->isIntOrIntVectorTy() ||
                  type->getScalarType() == result->getScalarType();
  return is_alike && llvm::is_contained(parts, "s");
}

std::string spell_result(const llvm::Function& intrinsic) {
  return spell_value(intrinsic.getReturnType(),
                     is_signed_at(intrinsic, intrinsic.getReturnType(), true));
}

std::string argument(unsigned index) { return "a" + std::to_string(index); }

// Apple's library has no math on bfloat, and its compiler does it in float.
std::string write_call(const llvm::Function& intrinsic, const Twine& function) {
  std::vector<std::string> arguments;
  for (const llvm::Argument& each : intrinsic.args()) {
    llvm::Type* type = each.getType();
    std::string widened =
        type->getScalarType()->isBFloatTy()
            ? spell_value(type->getWithNewType(llvm::Type::getFloatTy(type->getContext())), false)
            : "";
    arguments.push_back(widened + "(" + argument(each.getArgNo()) + ")");
  }
  return (function + "(" + llvm::join(arguments, ", ") + ")").str();
}

std::string write_atomic(const llvm::Function& intrinsic, StringRef rest) {
  auto [space, after] = rest.split('.');
  StringRef operation = after.split('.').first;
  bool is_exchange = operation == "cmpxchg";
  unsigned order = operation == "load" ? 1 : is_exchange ? 3 : 2;
  if (intrinsic.arg_size() <= order) return "";
  std::string held = order == 1 ? spell_result(intrinsic) : "decltype(" + argument(order - 1) + ")";
  std::string object =
      (Twine("(") + (space == "local" ? "threadgroup" : "device") + " atomic<" + held + ">*)a0")
          .str();
  std::string fence =
      "if (" + argument(order) + ") atomic_thread_fence(mem_flags(7), memory_order_seq_cst); ";
  std::string call;
  if (is_exchange) {
    std::string expected = "(thread " + held + "*)a1";
    call = "(atomic_compare_exchange_weak_explicit(" + object + ", " + expected +
           ", a2, memory_order_relaxed, memory_order_relaxed), *" + expected + ")";
  } else {
    bool is_plain =
        operation == "load" || operation == "store" || intrinsic.getReturnType()->isVoidTy();
    std::string name =
        operation == "xchg" ? "exchange" : ((is_plain ? "" : "fetch_") + operation).str();
    call = "atomic_" + name + "_explicit(" + object + (order == 1 ? "" : ", a1") +
           ", memory_order_relaxed)";
  }
  if (intrinsic.getReturnType()->isVoidTy()) return fence + call + ";";
  return fence + "auto old = " + call + "; " + fence + "return old;";
}

std::string write_matrix_access(const llvm::Function& intrinsic, bool is_store) {
  if (intrinsic.arg_size() != 4U + is_store) return "";
  const llvm::Type* matrix = is_store ? intrinsic.getArg(0)->getType() : intrinsic.getReturnType();
  std::string space =
      StringRef(spell_value(intrinsic.getArg(is_store)->getType(), false)).split(' ').first.str();
  std::string stride = argument(1 + is_store), origin = argument(2 + is_store);
  std::string rest = "(" + space + " " + spell_scalar(matrix->getScalarType(), false) + "*)" +
                     argument(is_store) + " + " + origin + ".y * " + stride + " + " + origin +
                     ".x, " + stride + ", " + argument(3 + is_store) + ")";
  return is_store ? "__galvan::matrix_store(a0, " + rest : "__galvan::matrix_load(" + rest;
}

// Textures ----------------------------------------------------------------------------------------

// Takes an intrinsic's operands in order: the texture, perhaps a sampler, the place, and then what
// depends on the operation.
class TextureCall {
 public:
  TextureCall(const llvm::Function& intrinsic, StringRef shape, bool is_depth)
      : intrinsic_(intrinsic), shape_(shape), is_depth_(is_depth) {}

  std::string write(StringRef operation, bool has_shared_textures) {
    std::string reading = has_shared_textures && !is_depth_ ? "read_write" : "read";
    if (operation.starts_with("get_"))
      return texture("float", "read") + "." + operation.str() + "(" +
             (intrinsic_.arg_size() > 1 && shape_ != "buffer_1d" ? "a1" : "") + ")";
    if (operation == "is_null") return "is_null_texture(" + texture("float", "read") + ")";
    if (operation == "fence") return texture("float", "read_write") + ".fence()";
    bool has_sampler = is_next(&llvm::Type::isPointerTy);
    std::string sampler = has_sampler ? "as_sampler(" + take() + "), " : "";
    if (is_depth_) take();
    bool samples = operation == "sample" || operation == "gather" || operation == "sample_compare";
    std::string place = take_place(samples);
    if (operation == "write") {
      std::string scalar =
          scalar_of(next_ < intrinsic_.arg_size() ? intrinsic_.getArg(next_)->getType() : nullptr);
      std::string color = take();
      return texture(scalar, "write") + ".write(" + color + ", " + place + take_level() + ")";
    }
    std::string scalar = scalar_of(intrinsic_.getReturnType());
    if (operation == "read") {
      if (has_sampler && has_offset()) place.insert(0, take() + " + ");
      return texture(scalar, reading) + ".read(" + place + take_level() + ")";
    }
    if (!samples) return "";
    if (operation == "sample_compare") place += ", " + take();
    std::string offset = has_offset() ? (take(), ", signed_as(" + take() + ")") : "";
    std::string call = texture(scalar, "sample") + "." + operation.str() + "(" + sampler + place;
    if (operation == "gather")
      return call + offset + (is_depth_ ? "" : ", component(" + take() + ")") + ")";
    if (shape_.starts_with("1d")) return call + ")";
    std::string is_level = take();
    return call + ", level(" + is_level + " ? " + take() + " : 0)" + offset + ")";
  }

 private:
  std::string take() { return argument(next_++); }
  bool is_next(bool (llvm::Type::*is)() const) const {
    return next_ < intrinsic_.arg_size() && (intrinsic_.getArg(next_)->getType()->*is)();
  }
  bool has_offset() const { return !shape_.starts_with("cube") && shape_ != "buffer_1d"; }
  std::string take_level() { return shape_ == "buffer_1d" ? "" : ", " + take(); }

  std::string take_place(bool samples) {
    std::string place = take();
    if (shape_.starts_with("cube") && !samples) place += ", " + take();
    return shape_.ends_with("array") ? place + ", " + take() : place;
  }

  std::string scalar_of(const llvm::Type* type) const {
    if (type && type->isStructTy() && type->getNumContainedTypes())
      type = type->getContainedType(0);
    return type ? spell_scalar(type->getScalarType(), intrinsic_.getName().contains(".s.")) : "";
  }

  std::string texture(StringRef scalar, StringRef access) const {
    StringRef shape = shape_ == "buffer_1d" ? "_buffer" : shape_;
    return (Twine("as_texture<") + (is_depth_ ? "depth" : "texture") + shape + "<" + scalar +
            ", access::" + access + ">>(a0)")
        .str();
  }

  const llvm::Function& intrinsic_;
  StringRef shape_;
  bool is_depth_;
  unsigned next_ = 1;
};

// ---------------------------------------------------------------------------------------------------

std::string write_packing(const llvm::Function& intrinsic, bool packs) {
  SmallVector<StringRef> parts;
  intrinsic.getName().split(parts, '.');
  if (parts.size() < 4 || intrinsic.arg_size() != 1) return "";
  std::string format = parts[2].str() + (parts[3] == "srgb" ? "_srgb" : "");
  if (parts[2] == "unorm")
    format = llvm::StringSwitch<const char*>(parts[3])
                 .Case("rgb10a2", "unorm10a2")
                 .Case("rgb565", "unorm565")
                 .Default("");
  const llvm::Type* floats = packs ? intrinsic.getArg(0)->getType() : intrinsic.getReturnType();
  std::string scalar = spell_scalar(floats->getScalarType(), false);
  if (packs && parts[3] == "srgb") format = "srgb_" + parts[2].str();
  return packs ? "pack_" + scalar + "_to_" + format + "(a0)"
               : "unpack_" + format + "_to_" + scalar + "(a0)";
}

std::string write_expression(const llvm::Function& intrinsic, bool has_shared_textures) {
  StringRef family = family_of(intrinsic);
  for (auto [known, body] : bodies) {
    if (family == known) return body.str();
  }
  if (family == "convert") {
    if (intrinsic.arg_size() != 1) return "";
    return intrinsic.getReturnType()->isIntOrIntVectorTy(1) ? "a0 != decltype(a0)(0)" : "a0";
  }
  if (family == "pack" || family == "unpack") return write_packing(intrinsic, family == "pack");
  if (family.consume_front("simdgroup_matrix_8x8_")) {
    return family == "load" || family == "store" ? write_matrix_access(intrinsic, family == "store")
                                                 : "";
  }
  for (StringRef kind : {"_texture_", "_depth_"}) {
    auto [operation, shape] = family.split(kind);
    if (!shape.empty())
      return TextureCall(intrinsic, shape, kind == "_depth_").write(operation, has_shared_textures);
  }
  return write_call(intrinsic,
                    family.consume_front("fast_") ? "fast::" + family : "metal::" + family);
}

}  // namespace

std::string write_head(const llvm::Function& intrinsic, const Twine& name) {
  std::vector<std::string> parameters;
  for (const llvm::Argument& each : intrinsic.args()) {
    parameters.push_back(
        spell_value(each.getType(), is_signed_at(intrinsic, each.getType(), false)) + " " +
        argument(each.getArgNo()));
  }
  return (spell_result(intrinsic) + " " + name + "(" + llvm::join(parameters, ", ") + ")").str();
}

std::string write_intrinsic(const llvm::Function& intrinsic, bool has_shared_textures) {
  StringRef name = intrinsic.getName();
  if (name.consume_front("air.atomic.") && name != "fence") return write_atomic(intrinsic, name);
  std::string expression = write_expression(intrinsic, has_shared_textures);
  if (expression.empty()) return "";
  return "typedef " + spell_result(intrinsic) + " Result; return Result(" + expression + ");";
}

std::string write_sampler(uint64_t state) {
  constexpr struct {
    const char* option;
    unsigned first, width;
  } parts[] = {{"s_address", 0, 3},  {"t_address", 3, 3},     {"r_address", 6, 3},
               {"mag_filter", 9, 2}, {"min_filter", 11, 2},   {"mip_filter", 13, 2},
               {"coord", 15, 1},     {"border_color", 56, 2}, {"reduction", 58, 2}};
  auto bits = [&](unsigned first, unsigned width) { return state >> first & ((1U << width) - 1); };
  auto lod = [&](unsigned first) {
    return "as_type<half>(ushort(" + std::to_string(bits(first, 16)) + "))";
  };
  std::string text = "__galvan::textures::sampler_word(";
  for (auto [option, first, width] : parts)
    text += (Twine(option) + "(" + Twine(bits(first, width)) + "), ").str();
  return text + "compare_func(" + std::to_string(std::min<uint64_t>(bits(16, 4), 8)) +
         "), max_anisotropy(" + std::to_string(bits(20, 4) + 1) + "), lod_clamp(" + lod(24) + ", " +
         lod(40) + "))";
}

}  // namespace galvan::air
