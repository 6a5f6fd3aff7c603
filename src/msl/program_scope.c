// Splits a unit into its program-scope declarations and indexes them by the names that they
// declare. Bodies and initializers are skipped whole, so a fault inside one troubles only the
// kernels that reach it.
#include "msl/unit.h"

typedef struct child_t {
  struct child_t* next;
  gv_scope_t scope;
} child_t;

typedef struct splitter_t {
  gv_msl_context_t* context;
  gv_unit_t* unit;
  child_t** scopes;  // By the atom of their name; unnamed ones come last.
} splitter_t;

// Indexes the latest declaration under the name at `token`.
static void add_naming(splitter_t* splitter, uint32_t token) {
  gv_unit_t* unit = splitter->unit;
  gv_naming_t** head = &unit->namings[unit->tokens[token].atom->index];
  gv_naming_t* naming = gv_msl_allocate(splitter->context, 1, sizeof(*naming));
  *naming = (gv_naming_t){*head, (uint32_t)unit->declarations.count - 1, token};
  *head = naming;
}

static void add_namings(splitter_t* splitter, const gv_declaration_t* declaration) {
  const gv_unit_t* unit = splitter->unit;
  if (declaration->tag_name != GV_NOWHERE) add_naming(splitter, declaration->tag_name);
  for (size_t i = 0; i < declaration->declarators.count; i++) {
    uint32_t name = declaration->declarators.items[i];
    uint32_t scope = name - (gv_word(unit, name - 1) == GV_NEGATE ? 2 : 1);
    if (gv_word(unit, scope) == GV_SCOPE && declaration->kind != GV_DECLARES_ALIAS) {
      // A member defined outside its class comes with the class.
      uint32_t owner =
          (gv_closes_template(unit, scope - 1) ? unit->partners[scope - 1] : scope) - 1;
      if (gv_word(unit, owner) == GV_NAME) add_naming(splitter, owner);
    }
    add_naming(splitter, name);
  }
  if (gv_word(unit, declaration->tag) != GV_ENUM || declaration->members == GV_NOWHERE) return;
  gv_range_t list = gv_inside(unit, declaration->members);
  for (gv_range_t item; gv_take_item(unit, &list, &item);) {
    if (gv_word(unit, item.begin) == GV_NAME) add_naming(splitter, item.begin);
  }
}

static void add_declaration(splitter_t* splitter, gv_declaration_t declaration,
                            const gv_scope_t* scope) {
  declaration.scope = scope;
  GV_LIST_PUSH(splitter->context, &splitter->unit->declarations, declaration);
  if (declaration.kind != GV_DECLARES_INSTANTIATION) add_namings(splitter, &declaration);
}

static const gv_scope_t* enter_namespace(splitter_t* splitter, const gv_scope_t* parent,
                                         uint32_t name, bool is_inline) {
  enum { MAX_SEARCH = 256 };  // Past it, a namespace only gets a second record.
  gv_unit_t* unit = splitter->unit;
  const gv_atom_t* atom = gv_word(unit, name) == GV_NAME ? unit->tokens[name].atom : NULL;
  child_t** head = &splitter->scopes[atom ? atom->index : unit->atom_count];
  child_t* child = *head;
  for (int step = 0; child && step < MAX_SEARCH; child = child->next, step++) {
    if (child->scope.parent == parent) return &child->scope;
  }
  if (parent->depth == GV_MSL_MAX_BRACKET_DEPTH) {
    gv_msl_fail(splitter->context, GALVAN_COMPILE_ERROR, gv_token(unit, name),
                "namespaces nest more than %d deep", GV_MSL_MAX_BRACKET_DEPTH);
  }
  child = gv_msl_allocate(splitter->context, 1, sizeof(*child));
  *child = (child_t){*head, {parent, atom, parent->depth + 1, is_inline}};
  *head = child;
  gv_declaration_t empty = gv_declaration_read(splitter->context, unit, (gv_range_t){name, name});
  empty.kind = GV_DECLARES_NAMESPACE;
  add_declaration(splitter, empty, &child->scope);
  if (atom) add_naming(splitter, name);
  return &child->scope;
}

// If a namespace or an `extern "C"` block starts at `at`, enters it and returns its `{`.
static uint32_t enter_block(splitter_t* splitter, uint32_t at, const gv_scope_t** scope) {
  const gv_unit_t* unit = splitter->unit;
  if (gv_spelled(unit, at, "extern") && gv_word(unit, at + 1) == GV_STRING) {
    return gv_word(unit, at + 2) == GV_OPEN_BRACE ? at + 2 : GV_NOWHERE;
  }
  bool is_inline = gv_word(unit, at) == GV_INLINE;
  if (gv_word(unit, at + is_inline) != GV_NAMESPACE) return GV_NOWHERE;
  uint32_t first = at + is_inline + 1;
  uint32_t brace = first;
  while (gv_word(unit, brace) == GV_NAME || gv_word(unit, brace) == GV_SCOPE) brace++;
  if (gv_word(unit, brace) != GV_OPEN_BRACE) return GV_NOWHERE;
  for (uint32_t name = first; name < brace || name == first; name += 2) {
    *scope = enter_namespace(splitter, *scope, name, is_inline);
  }
  return brace;
}

static uint32_t split_one(splitter_t* splitter, gv_range_t range, const gv_scope_t* scope) {
  const gv_unit_t* unit = splitter->unit;
  gv_declaration_t declaration = gv_declaration_read(splitter->context, unit, range);
  if (!declaration.is_complete) {
    gv_msl_fail(splitter->context, GALVAN_COMPILE_ERROR, gv_token(unit, declaration.range.end - 1),
                "expected ';' after this");
  }
  if (declaration.kind != GV_DECLARES_NOTHING) add_declaration(splitter, declaration, scope);
  return declaration.range.end;
}

static void split(splitter_t* splitter, gv_range_t range, const gv_scope_t* scope) {
  while (!gv_is_empty(range)) {
    const gv_scope_t* inner = scope;
    uint32_t brace = enter_block(splitter, range.begin, &inner);
    if (brace == GV_NOWHERE) {
      range.begin = split_one(splitter, range, scope);
    } else {
      split(splitter, gv_inside(splitter->unit, brace), inner);
      range.begin = gv_next(splitter->unit, brace);
    }
  }
}

void gv_unit_split(gv_msl_context_t* context, gv_unit_t* unit) {
  splitter_t splitter = {context, unit};
  splitter.scopes = gv_msl_allocate(context, unit->atom_count + 1, sizeof(child_t*));
  unit->namings = gv_msl_allocate(context, unit->atom_count + 1, sizeof(gv_naming_t*));
  split(&splitter, (gv_range_t){0, unit->count}, gv_msl_allocate(context, 1, sizeof(gv_scope_t)));
}
