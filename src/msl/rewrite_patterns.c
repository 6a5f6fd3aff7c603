// Given `template <size_t N> struct V`, clang matches `template <int N> struct Trait<V<N>>` and
// other compilers silently use the primary template. So such a parameter gets the type that its
// place in the pattern has, and is cast back where it is used.
#include "msl/evaluate.h"
#include "msl/rewrite.h"

enum { MAX_TOKENS = 256, MAX_ALIASES = 16, MAX_STEPS = 4096 };

// The type of a template's parameter, if it is one integer.
static gv_range_t integer_type(const gv_unit_t* unit, gv_range_t parameter) {
  parameter.begin += gv_word(unit, parameter.begin) == GV_CONST;
  gv_range_t type = {parameter.begin, gv_declared_name(unit, parameter)};
  bool is_integer =
      gv_names_integer(unit, type.begin) && !gv_contains(unit, parameter, GV_ELLIPSIS);
  return is_integer && type.end != GV_NOWHERE ? type : (gv_range_t){0, 0};
}

// A search for the type that one parameter has in a pattern, through any aliases.
typedef struct search_t {
  gv_rewriter_t* rewriter;
  gv_evaluator_t names;  // With the unit and the scope that the pattern is in.
  const gv_atom_t* parameter;
  int* aliases;  // How many were followed, in this search and those within it.
} search_t;

// The template of this name, and not a specialization of it, in `scope` or, for NULL, in `metal`.
static const gv_declaration_t* find_in(gv_evaluator_t* names, const char* name,
                                       const gv_scope_t* scope) {
  const gv_unit_t* unit = names->unit;
  const gv_atom_t* atom = gv_atoms_find(unit->atoms, name);
  for (const gv_naming_t* naming = atom ? unit->namings[atom->index] : NULL;
       naming && gv_evaluator_spend(names, 1); naming = naming->next) {
    const gv_declaration_t* declaration = gv_named(unit, naming);
    const gv_atom_t* space = declaration->scope->name;
    bool is_there =
        scope ? declaration->scope == scope : space && strcmp(space->text, "metal") == 0;
    if (is_there && declaration->kind != GV_DECLARES_FUNCTION &&
        gv_is_template(unit, declaration) && !gv_opens_template(unit, naming->token + 1)) {
      return declaration;
    }
  }
  return NULL;
}

// The template that the name at `name` means. For one of the library's, the search moves there.
static const gv_declaration_t* find_primary(search_t* search, uint32_t name) {
  gv_evaluator_t* names = &search->names;
  const char* spelling = gv_spelling(names->unit, name);
  const gv_naming_t* meant = gv_look_up(names, name);
  const gv_declaration_t* own =
      meant ? find_in(names, spelling, gv_named(names->unit, meant)->scope) : NULL;
  if (own) return own;
  names->unit = search->rewriter->reach->library.unit;
  return find_in(names, spelling, NULL);
}

static const char* find_place(search_t* search, gv_range_t range);

// How the template named at `name` spells the integer type at `position`, or NULL.
static const char* find_declared_type(search_t search, uint32_t name, uint32_t position) {
  const gv_declaration_t* primary = find_primary(&search, name);
  if (!primary) return NULL;
  const gv_unit_t* unit = search.names.unit;
  gv_range_t list = gv_inside(unit, primary->header);
  gv_range_t parameter = {0, 0};
  for (uint32_t i = 0; i <= position; i++) {
    if (!gv_take_item(unit, &list, &parameter)) return NULL;
  }
  gv_range_t type = integer_type(unit, parameter);
  if (gv_is_empty(type)) return NULL;
  if (primary->kind != GV_DECLARES_ALIAS) return gv_spell(search.rewriter->context, unit, type);
  if (++*search.aliases > MAX_ALIASES || primary->range.end - primary->name > MAX_TOKENS)
    return NULL;
  search.names.scope = primary->scope;
  search.parameter = unit->tokens[type.end].atom;
  return find_place(&search, (gv_range_t){primary->name, primary->range.end});
}

// The type of the first place, in the first template's arguments, that holds just the parameter.
static const char* find_place(search_t* search, gv_range_t range) {
  const gv_unit_t* unit = search->names.unit;
  uint32_t open = gv_find(unit, range, GV_LESS);
  if (open >= range.end || !gv_opens_template(unit, open) ||
      unit->partners[open] - open > MAX_TOKENS)
    return NULL;
  gv_range_t list = gv_inside(unit, open);
  gv_range_t item;
  for (uint32_t position = 0; gv_take_item(unit, &list, &item); position++) {
    if (item.begin + 1 == item.end && unit->tokens[item.begin].atom == search->parameter) {
      return find_declared_type(*search, open - 1, position);
    }
    const char* type = find_place(search, item);
    if (type) return type;
  }
  return NULL;
}

static void retype(gv_rewriter_t* rewriter, const gv_declaration_t* specialization,
                   gv_range_t type) {
  const gv_unit_t* unit = rewriter->unit;
  const char* own = gv_spell(rewriter->context, unit, type);
  static const gv_scope_t unknown_scope;  // For a member.
  const gv_scope_t* scope = specialization->scope ? specialization->scope : &unknown_scope;
  int aliases = 0;
  search_t search = {
      rewriter, {rewriter->context, unit, MAX_STEPS, scope}, unit->tokens[type.end].atom, &aliases};
  const char* wanted =
      find_place(&search, (gv_range_t){specialization->name, specialization->range.end});
  if (!wanted || strcmp(wanted, own) == 0) return;
  gv_replace(rewriter, type, wanted);
  const char* cast = gv_msl_format(rewriter->context, "static_cast<%s>(", own);
  for (uint32_t at = gv_next(unit, specialization->name + 1); at < specialization->range.end;
       at++) {
    if (unit->tokens[at].atom == unit->tokens[type.end].atom && (unit->roles[at] & GV_ROLE_VALUE)) {
      gv_wrap(rewriter, gv_one(at), cast, ")");
    }
  }
}

void gv_rewrite_pattern(gv_rewriter_t* rewriter, const gv_declaration_t* declaration) {
  const gv_unit_t* unit = rewriter->unit;
  if (rewriter->dialect == GV_DIALECT_CLANG || !gv_is_template(unit, declaration) ||
      declaration->kind == GV_DECLARES_FUNCTION || declaration->name == GV_NOWHERE ||
      !gv_opens_template(unit, declaration->name + 1) ||
      unit->partners[declaration->name + 1] - declaration->header > MAX_TOKENS) {
    return;
  }
  gv_range_t list = gv_inside(unit, declaration->header);
  for (gv_range_t parameter; gv_take_item(unit, &list, &parameter);) {
    gv_range_t type = integer_type(unit, parameter);
    if (!gv_is_empty(type)) retype(rewriter, declaration, type);
  }
}
