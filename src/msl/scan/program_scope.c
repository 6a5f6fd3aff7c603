// Splits a outline into its program-scope declarations and indexes them by the names that they
// declare. Bodies and initializers are skipped whole, so a fault inside one troubles only the
// kernels that reach it.
#include "msl/scan/outline.h"

typedef struct child_t {
  struct child_t* next;
  gv_namespace_t scope;
} child_t;

typedef struct splitter_t {
  gv_msl_context_t* context;
  gv_outline_t* outline;
  child_t** scopes;  // By the atom of their name; unnamed ones come last.
} splitter_t;

// Indexes the latest declaration under the name at `token`.
static void add_naming(splitter_t* splitter, uint32_t token) {
  gv_outline_t* outline = splitter->outline;
  gv_naming_t** head = &outline->namings[outline->tokens[token].atom->index];
  gv_naming_t* naming = gv_msl_allocate(splitter->context, 1, sizeof(*naming));
  *naming = (gv_naming_t){*head, (uint32_t)outline->declarations.count - 1, token};
  *head = naming;
}

static void add_namings(splitter_t* splitter, const gv_declaration_t* declaration) {
  const gv_outline_t* outline = splitter->outline;
  if (declaration->tag_name != GV_NOWHERE) add_naming(splitter, declaration->tag_name);
  for (size_t i = 0; i < declaration->declarators.count; i++) {
    uint32_t name = declaration->declarators.items[i];
    uint32_t scope = name - (gv_word(outline, name - 1) == GV_NEGATE ? 2 : 1);
    if (gv_word(outline, scope) == GV_SCOPE && declaration->kind != GV_DECLARES_ALIAS) {
      // A member defined outside its class comes with the class.
      uint32_t owner =
          (gv_closes_template(outline, scope - 1) ? outline->partners[scope - 1] : scope) - 1;
      if (gv_word(outline, owner) == GV_NAME) add_naming(splitter, owner);
    }
    add_naming(splitter, name);
  }
  if (gv_word(outline, declaration->tag) != GV_ENUM || declaration->members == GV_NOWHERE) return;
  gv_range_t list = gv_inside(outline, declaration->members);
  for (gv_range_t item; gv_take_item(outline, &list, &item);) {
    if (gv_word(outline, item.begin) == GV_NAME) add_naming(splitter, item.begin);
  }
}

static void add_declaration(splitter_t* splitter, gv_declaration_t declaration,
                            const gv_namespace_t* scope) {
  declaration.scope = scope;
  GV_LIST_PUSH(splitter->context, &splitter->outline->declarations, declaration);
  if (declaration.kind != GV_DECLARES_INSTANTIATION) add_namings(splitter, &declaration);
}

static const gv_namespace_t* enter_namespace(splitter_t* splitter, const gv_namespace_t* parent,
                                             uint32_t name, bool is_inline) {
  enum { MAX_SEARCH = 256 };  // Past it, a namespace only gets a second record.
  gv_outline_t* outline = splitter->outline;
  const gv_atom_t* atom = gv_word(outline, name) == GV_NAME ? outline->tokens[name].atom : NULL;
  child_t** head = &splitter->scopes[atom ? atom->index : outline->atom_count];
  child_t* child = *head;
  for (int step = 0; child && step < MAX_SEARCH; child = child->next, step++) {
    if (child->scope.parent == parent) return &child->scope;
  }
  if (parent->depth == GV_MSL_MAX_BRACKET_DEPTH) {
    gv_msl_fail(splitter->context, GALVAN_COMPILE_ERROR, gv_token(outline, name),
                "namespaces nest more than %d deep", GV_MSL_MAX_BRACKET_DEPTH);
  }
  child = gv_msl_allocate(splitter->context, 1, sizeof(*child));
  *child = (child_t){*head, {parent, atom, parent->depth + 1, is_inline}};
  *head = child;
  gv_declaration_t empty =
      gv_declaration_read(splitter->context, outline, (gv_range_t){name, name});
  empty.kind = GV_DECLARES_NAMESPACE;
  add_declaration(splitter, empty, &child->scope);
  if (atom) add_naming(splitter, name);
  return &child->scope;
}

// If a namespace or an `extern "C"` block starts at `at`, enters it and returns its `{`.
static uint32_t enter_block(splitter_t* splitter, uint32_t at, const gv_namespace_t** scope) {
  const gv_outline_t* outline = splitter->outline;
  if (gv_spelled(outline, at, "extern") && gv_word(outline, at + 1) == GV_STRING) {
    return gv_word(outline, at + 2) == GV_OPEN_BRACE ? at + 2 : GV_NOWHERE;
  }
  bool is_inline = gv_word(outline, at) == GV_INLINE;
  if (gv_word(outline, at + is_inline) != GV_NAMESPACE) return GV_NOWHERE;
  uint32_t first = at + is_inline + 1;
  uint32_t brace = first;
  while (gv_word(outline, brace) == GV_NAME || gv_word(outline, brace) == GV_SCOPE) brace++;
  if (gv_word(outline, brace) != GV_OPEN_BRACE) return GV_NOWHERE;
  for (uint32_t name = first; name < brace || name == first; name += 2) {
    *scope = enter_namespace(splitter, *scope, name, is_inline);
  }
  return brace;
}

static uint32_t split_one(splitter_t* splitter, gv_range_t range, const gv_namespace_t* scope) {
  const gv_outline_t* outline = splitter->outline;
  gv_declaration_t declaration = gv_declaration_read(splitter->context, outline, range);
  if (!declaration.is_complete) {
    gv_msl_fail(splitter->context, GALVAN_COMPILE_ERROR,
                gv_token(outline, declaration.range.end - 1), "expected ';' after this");
  }
  if (declaration.kind != GV_DECLARES_NOTHING) add_declaration(splitter, declaration, scope);
  return declaration.range.end;
}

static void split(splitter_t* splitter, gv_range_t range, const gv_namespace_t* scope) {
  while (!gv_is_empty(range)) {
    const gv_namespace_t* inner = scope;
    uint32_t brace = enter_block(splitter, range.begin, &inner);
    if (brace == GV_NOWHERE) {
      range.begin = split_one(splitter, range, scope);
    } else {
      split(splitter, gv_inside(splitter->outline, brace), inner);
      range.begin = gv_next(splitter->outline, brace);
    }
  }
}

void gv_outline_split(gv_msl_context_t* context, gv_outline_t* outline) {
  splitter_t splitter = {context, outline};
  splitter.scopes = gv_msl_allocate(context, outline->atom_count + 1, sizeof(child_t*));
  outline->namings = gv_msl_allocate(context, outline->atom_count + 1, sizeof(gv_naming_t*));
  split(&splitter, (gv_range_t){0, outline->count},
        gv_msl_allocate(context, 1, sizeof(gv_namespace_t)));
}
