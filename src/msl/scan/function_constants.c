// Reflects a module's function constants.
#include "msl/scan/attributes.h"
#include "msl/scan/reflect.h"

enum { MAX_INDEX = 65535, MAX_ALIAS_DEPTH = 16 };

// Reads `unsigned short` and the like, from their first word.
static galvan_scalar_t read_integer_words(const gv_outline_t* outline, uint32_t at) {
  galvan_scalar_t scalar = GALVAN_SCALAR_INT32;
  bool is_unsigned = false;
  for (; gv_is_fundamental(gv_word(outline, at)); at++) {
    is_unsigned |= gv_spelled(outline, at, "unsigned");
    if (gv_spelled(outline, at, "char")) scalar = GALVAN_SCALAR_INT8;
    if (gv_spelled(outline, at, "short")) scalar = GALVAN_SCALAR_INT16;
    if (gv_spelled(outline, at, "long")) scalar = GALVAN_SCALAR_INT64;
  }
  return (galvan_scalar_t)(scalar + is_unsigned);
}

static bool read_type(gv_evaluator_t* evaluator, gv_range_t type, galvan_constant_info_t* info) {
  const gv_outline_t* outline = evaluator->outline;
  int64_t length = 0;
  for (int depth = 0; depth < MAX_ALIAS_DEPTH && !gv_is_empty(type); depth++) {
    uint32_t name = gv_type_name(outline, type);
    if (gv_parse_type_name(gv_spelling(outline, name), &info->scalar, &info->count)) {
      gv_word_t word = gv_word(outline, name);
      if (word == GV_INTEGER || word == GV_LONG) info->scalar = read_integer_words(outline, name);
      if (length) info->count = (uint32_t)length;
      return true;
    }
    if (gv_spelled(outline, name, "vec") && gv_opens_template(outline, name + 1)) {
      gv_range_t arguments = gv_inside(outline, name + 1);
      if (!gv_take_item(outline, &arguments, &type) ||
          !gv_evaluate(evaluator, arguments, &length) || length < 2 || length > 4) {
        return false;
      }
    } else {
      type = gv_aliased_type(evaluator, name);
    }
  }
  return false;
}

static const char* read_constant(gv_evaluator_t* evaluator, const gv_declaration_t* declaration,
                                 gv_range_t index_tokens, galvan_constant_info_t* info) {
  evaluator->scope = declaration->scope;
  evaluator->template_parameters = (gv_range_t){0};
  int64_t index;
  if (declaration->declarators.count > 1) return "needs a declaration of its own";
  if (gv_contains(evaluator->outline, declaration->range, GV_ASSIGN))
    return "cannot be initialized";
  if (!gv_evaluate(evaluator, index_tokens, &index)) {
    return "needs an index made of integer literals, enumerators and constants";
  }
  if (index < 0 || index > MAX_INDEX) return "needs an index from 0 to 65535";
  info->index = (uint32_t)index;
  return read_type(evaluator, declaration->range, info) ? NULL : "must be a scalar or a vector";
}

// By atom: whether `is_function_constant_defined` is asked of it.
static const bool* find_tested_names(gv_msl_context_t* context, const gv_outline_t* outline) {
  bool* tested = gv_msl_allocate(context, outline->atom_count + 1, sizeof(bool));
  const gv_atom_t* test = gv_atoms_find(outline->atoms, "is_function_constant_defined");
  for (uint32_t at = 0; test && at < outline->count; at++) {
    if (outline->tokens[at].atom != test || gv_word(outline, at + 1) != GV_OPEN_PAREN) continue;
    tested[outline->tokens[outline->partners[at + 1] - 1].atom->index] = true;
  }
  return tested;
}

void gv_reflect_constants(gv_module_t* module, gv_evaluator_t* evaluator) {
  gv_msl_context_t* context = &module->context;
  const gv_outline_t* outline = &module->outline;
  const bool* tested = find_tested_names(context, outline);
  for (size_t i = 0; i < outline->declarations.count; i++) {
    const gv_declaration_t* declaration = &outline->declarations.items[i];
    if (declaration->kind != GV_DECLARES_VARIABLE) continue;
    gv_attribute_t attribute = gv_find_attribute(outline, declaration->range, "function_constant");
    if (attribute.name == GV_NOWHERE) continue;
    const gv_atom_t* name = outline->tokens[declaration->name].atom;
    gv_function_constant_t* constant = gv_msl_allocate(context, 1, sizeof(*constant));
    constant->declaration = declaration;
    constant->info =
        (galvan_constant_info_t){.name = name->text, .is_optional = tested[name->index]};
    const char* fault = read_constant(evaluator, declaration, attribute.arguments, &constant->info);
    if (fault) {
      gv_msl_warn(context, gv_token(outline, declaration->name),
                  "function constant '%s' cannot be set: it %s", name->text, fault);
    } else {
      GV_LIST_PUSH(context, &module->constants, constant);
    }
  }
}
