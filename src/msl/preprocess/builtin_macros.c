// The macros whose values are computed.
#include "base/memory.h"
#include "msl/preprocess/preprocessor.h"

// What the `__has_` macros admit to: things that work on every target. Names are between spaces.
static const char known_builtins[] =
    " __builtin_clz __builtin_clzl __builtin_ctz __builtin_ctzl __builtin_popcount"
    " __builtin_popcountl __builtin_expect __builtin_offsetof __builtin_unreachable ";
static const char known_attributes[] = " aligned always_inline noinline packed unused ";
static const char known_cpp_attributes[] = " deprecated fallthrough maybe_unused nodiscard ";
static const char known_features[] =
    " cxx_alias_templates cxx_alignas cxx_constexpr cxx_decltype cxx_lambdas cxx_relaxed_constexpr"
    " cxx_rvalue_references cxx_static_assert cxx_variable_templates cxx_variadic_templates ";

static gv_token_t number(gv_pp_t* pp, const gv_token_t* use, uint32_t value) {
  pp->context->scratch.size = 0;
  gv_text_format(&pp->context->scratch, "%u", value);
  return gv_pp_token_from_scratch(pp, use, GV_TOKEN_NUMBER);
}

static gv_token_t is_listed(gv_pp_t* pp, const gv_token_t* use, const gv_token_t* operand,
                            size_t count) {
  const char* list = gv_token_is(use, "__has_builtin")         ? known_builtins
                     : gv_token_is(use, "__has_attribute")     ? known_attributes
                     : gv_token_is(use, "__has_cpp_attribute") ? known_cpp_attributes
                                                               : known_features;
  bool is_word = count == 1 && operand->kind == GV_TOKEN_IDENTIFIER;
  return number(pp, use,
                is_word && strstr(list, gv_msl_format(pp->context, " %s ", operand->atom->text)));
}

static gv_token_t has_include(gv_pp_t* pp, const gv_token_t* use, const gv_token_t* operand,
                              size_t count) {
  gv_token_t header;
  return number(pp, use, gv_pp_find_header(pp, use, operand, count, &header) != NULL);
}

static gv_token_t position(gv_pp_t* pp, const gv_token_t* use, const gv_token_t* operand,
                           size_t count) {
  (void)operand, (void)count;
  if (gv_token_is(use, "__LINE__")) return number(pp, use, gv_pp_line(pp, use));
  if (gv_token_is(use, "__INCLUDE_LEVEL__"))
    return number(pp, use, (uint32_t)pp->readers.count - 1);
  if (gv_token_is(use, "__COUNTER__")) return number(pp, use, pp->counter++);
  pp->context->scratch.size = 0;
  gv_text_c_literal(&pp->context->scratch, use->file->path);
  return gv_pp_token_from_scratch(pp, use, GV_TOKEN_STRING);
}

void gv_pp_define_builtins(gv_pp_t* pp) {
  static const struct {
    const char* name;
    gv_macro_t macro;
  } builtins[] = {
      {"__FILE__", {.compute = position}},
      {"__LINE__", {.compute = position}},
      {"__INCLUDE_LEVEL__", {.compute = position}},
      {"__COUNTER__", {.compute = position}},
      {"__has_include", {.compute = has_include, .is_function = true}},
      {"__has_builtin", {.compute = is_listed, .is_function = true}},
      {"__has_attribute", {.compute = is_listed, .is_function = true}},
      {"__has_cpp_attribute", {.compute = is_listed, .is_function = true}},
      {"__has_feature", {.compute = is_listed, .is_function = true}},
      {"__has_extension", {.compute = is_listed, .is_function = true}},
      {"__has_warning", {.compute = is_listed, .is_function = true}},
  };
  for (size_t i = 0; i < GV_COUNT(builtins); i++) {
    gv_macro_t* macro = gv_msl_allocate(pp->context, 1, sizeof *macro);
    *macro = builtins[i].macro;
    macro->is_variadic = macro->is_function;
    macro->parameter_count = macro->is_function;
    gv_pp_set_macro(gv_msl_intern(pp->context, builtins[i].name, strlen(builtins[i].name)), macro);
  }
}
