// An outline: preprocessed tokens with their brackets matched, split into declarations. Nothing
// here knows types; it goes by the shape of the text.
#ifndef GALVAN_MSL_SCAN_OUTLINE_H
#define GALVAN_MSL_SCAN_OUTLINE_H

#include "msl/preprocess/preprocess.h"
#include "msl/scan/words.h"

// Stands for a token that is not there.
#define GV_NOWHERE UINT32_MAX

typedef struct gv_range_t {
  uint32_t begin;
  uint32_t end;
} gv_range_t;

// What an unqualified name is known to mean where it stands.
enum {
  GV_ROLE_VALUE = 1 << 0,     // A variable, so a `<` after it compares.
  GV_ROLE_LOCAL = 1 << 1,     // Declared inside this declaration, so it hides program-scope names.
  GV_ROLE_TYPE = 1 << 2,      // An alias or a template's type parameter.
  GV_ROLE_DECLARED = 1 << 3,  // A variable, at its declaration.
};

// A namespace. All that open the same one share it.
typedef struct gv_namespace_t {
  const struct gv_namespace_t* parent;  // NULL for the global namespace.
  const gv_atom_t* name;                // NULL for the global or an unnamed one.
  uint32_t depth;
  bool is_inline;
} gv_namespace_t;

typedef enum gv_declaration_kind_t {
  GV_DECLARES_NOTHING,
  GV_DECLARES_NAMESPACE,  // It has no tokens, and lies inside the namespace.
  GV_DECLARES_DIRECTIVE,  // `using namespace`.
  GV_DECLARES_ASSERTION,
  GV_DECLARES_ALIAS,
  GV_DECLARES_TYPE,
  GV_DECLARES_VARIABLE,
  GV_DECLARES_FUNCTION,
  GV_DECLARES_INSTANTIATION,
} gv_declaration_kind_t;

typedef struct gv_declaration_t {
  gv_declaration_kind_t kind;
  gv_range_t range;
  const gv_namespace_t* scope;
  uint32_t header;      // The `<` of its last `template <...>`.
  uint32_t specifiers;  // The first token after that.
  uint32_t name;        // Of its first declarator, or else of its type. Can be `operator`.
  uint32_t parameters;  // A function's `(`.
  uint32_t body;        // A function's `{`.
  uint32_t tag;         // The `struct`, `class`, `union` or `enum` of a type that it defines,
  uint32_t tag_name;
  uint32_t members;  // and that type's `{`.
  GV_LIST(uint32_t) declarators;
  bool is_kernel;
  bool is_static;
  bool is_complete;  // It has its `;` or its body.
} gv_declaration_t;

// One place where a name is declared.
typedef struct gv_naming_t {
  struct gv_naming_t* next;  // Towards the start of the source.
  uint32_t declaration;
  uint32_t token;
} gv_naming_t;

typedef struct gv_outline_t {
  const gv_token_t* tokens;
  uint32_t count;
  uint8_t* words;
  uint8_t* roles;
  // The other end of each bracket, or 0 for a token that is none. A template's `<` and `>` are
  // brackets; a `>>` that closes two has the outer.
  uint32_t* partners;
  const gv_atoms_t* atoms;
  size_t atom_count;
  GV_LIST(gv_declaration_t) declarations;
  gv_naming_t** namings;  // By atom. Free operators are under `operator`.
} gv_outline_t;

// structure.c: fills in all but the declarations.
void gv_outline_match(gv_msl_context_t* context, const gv_preprocessed_t* source,
                      gv_outline_t* outline);

// program_scope.c
void gv_outline_split(gv_msl_context_t* context, gv_outline_t* outline);

// declarations.c: reads the declaration or member that starts `range`, which is at least one token.
gv_declaration_t gv_declaration_read(gv_msl_context_t* context, const gv_outline_t* outline,
                                     gv_range_t range);

// Any index is safe, so neighbours need no bounds checks.
static inline gv_word_t gv_word(const gv_outline_t* outline, uint32_t at) {
  return at < outline->count ? (gv_word_t)outline->words[at] : GV_END;
}

static inline const gv_token_t* gv_token(const gv_outline_t* outline, uint32_t at) {
  return &outline->tokens[at < outline->count ? at : outline->count];
}

static inline const char* gv_spelling(const gv_outline_t* outline, uint32_t at) {
  return gv_token(outline, at)->atom->text;
}

static inline bool gv_spelled(const gv_outline_t* outline, uint32_t at, const char* spelling) {
  return at < outline->count && gv_token_is(&outline->tokens[at], spelling);
}

static inline bool gv_opens(const gv_outline_t* outline, uint32_t at) {
  return at < outline->count && outline->partners[at] > at;
}

static inline bool gv_opens_template(const gv_outline_t* outline, uint32_t at) {
  return gv_word(outline, at) == GV_LESS && outline->partners[at] != 0;
}

static inline bool gv_closes_template(const gv_outline_t* outline, uint32_t at) {
  gv_word_t word = gv_word(outline, at);
  return (word == GV_GREATER || word == GV_SHIFT_RIGHT) && outline->partners[at] != 0;
}

static inline bool gv_opens_attribute(const gv_outline_t* outline, uint32_t at) {
  return gv_word(outline, at) == GV_OPEN_BRACKET && gv_word(outline, at + 1) == GV_OPEN_BRACKET;
}

// The token after this one, or after the whole group that it opens.
static inline uint32_t gv_next(const gv_outline_t* outline, uint32_t at) {
  return (gv_opens(outline, at) ? outline->partners[at] : at) + 1;
}

static inline gv_range_t gv_inside(const gv_outline_t* outline, uint32_t open) {
  return (gv_range_t){open + 1, outline->partners[open]};
}

static inline bool gv_is_empty(gv_range_t range) { return range.begin >= range.end; }

static inline bool gv_is_member_name(const gv_outline_t* outline, uint32_t at) {
  gv_word_t before = gv_word(outline, at - (gv_word(outline, at - 1) == GV_TEMPLATE ? 2 : 1));
  return before == GV_DOT || before == GV_ARROW;
}

static inline const gv_naming_t* gv_namings(const gv_outline_t* outline, uint32_t at) {
  return at < outline->count ? outline->namings[outline->tokens[at].atom->index] : NULL;
}

static inline const gv_declaration_t* gv_named(const gv_outline_t* outline,
                                               const gv_naming_t* naming) {
  return &outline->declarations.items[naming->declaration];
}

static inline bool gv_is_template(const gv_outline_t* outline,
                                  const gv_declaration_t* declaration) {
  return declaration->header != GV_NOWHERE && !gv_is_empty(gv_inside(outline, declaration->header));
}

// shapes.c: small questions about runs of tokens. Those that search skip nested groups.

// The first such token, or `range.end`.
uint32_t gv_find(const gv_outline_t* outline, gv_range_t range, gv_word_t word);
bool gv_contains(const gv_outline_t* outline, gv_range_t range, gv_word_t word);

// Takes the next item off a comma-separated list.
bool gv_take_item(const gv_outline_t* outline, gv_range_t* list, gv_range_t* out_item);
uint32_t gv_count_items(const gv_outline_t* outline, gv_range_t list);

// The token after one `[[...]]`, `__attribute__((...))` or `alignas(...)`, or `at` if none is
// there.
uint32_t gv_skip_attribute(const gv_outline_t* outline, uint32_t at);

// The ends of a name such as `a::b<c>::d<e>`, from its first token or its last identifier.
uint32_t gv_name_end(const gv_outline_t* outline, uint32_t first);
uint32_t gv_name_begin(const gv_outline_t* outline, uint32_t last);

// The last identifier of the type's name in a parameter or declaration, and the name declared.
uint32_t gv_type_name(const gv_outline_t* outline, gv_range_t declaration);
uint32_t gv_declared_name(const gv_outline_t* outline, gv_range_t declaration);

// The tokens as text, without attributes.
const char* gv_spell(gv_msl_context_t* context, const gv_outline_t* outline, gv_range_t range);

// Reads "uint", "int8_t", "half4" and the like. The count is 1 for a scalar.
bool gv_parse_type_name(const char* name, galvan_scalar_t* out_scalar, uint32_t* out_count);

// Whether the type named at `at` is spelled as an integer, or may be a class such as `half`.
bool gv_names_integer(const gv_outline_t* outline, uint32_t at);

#endif  // GALVAN_MSL_SCAN_OUTLINE_H
