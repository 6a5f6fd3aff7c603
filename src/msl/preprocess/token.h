// Tokens, which remember where they came from, and the interned spellings that they share.
#ifndef GALVAN_MSL_PREPROCESS_TOKEN_H
#define GALVAN_MSL_PREPROCESS_TOKEN_H

#include <string.h>

#include "base/map.h"

// One spelling. Within a context, equal spellings are the same atom.
typedef struct gv_atom_t {
  uint32_t index;  // Dense from 0 within the context, for side tables.
  uint32_t length;
  struct gv_macro_t* macro;  // The preprocessor's.
  char text[];               // NUL-terminated.
} gv_atom_t;

// From a spelling to its atom; `count` is the number of atoms.
typedef gv_map_t gv_atoms_t;

// The atom with this spelling, or NULL. Safe from many threads once the table no longer grows.
static inline const gv_atom_t* gv_atoms_find(const gv_atoms_t* atoms, const char* text) {
  return gv_map_get(atoms, text, strlen(text));
}

typedef struct gv_source_file_t {
  const char* path;
  const char* text;  // NUL-terminated. NULL where `#line` renamed or renumbered a file.
  size_t size;
  bool is_builtin;  // One of Galvan's own, from stdlib/.
} gv_source_file_t;

typedef enum gv_token_kind_t {
  GV_TOKEN_END,
  GV_TOKEN_IDENTIFIER,  // Keywords too.
  GV_TOKEN_NUMBER,      // A preprocessing number, with its suffix.
  GV_TOKEN_STRING,      // With its prefix and quotes.
  GV_TOKEN_CHARACTER,
  GV_TOKEN_PUNCTUATOR,  // Longest match, so ">>" is one; "[[" is two. `and` is "&&", and so on.
  GV_TOKEN_PRAGMA,      // Spelled as the words after `#pragma`, with macros expanded.
  GV_TOKEN_OTHER,       // A stray byte or an unterminated quote. Preprocessed text has none.
} gv_token_kind_t;

enum {
  GV_TOKEN_LINE_START = 1 << 0,
  GV_TOKEN_SPACE_BEFORE = 1 << 1,
  GV_TOKEN_FROM_MACRO = 1 << 2,  // From a macro's body: its position is that of the macro's use.
  GV_TOKEN_NO_EXPAND = 1 << 3,   // The preprocessor's.
  GV_TOKEN_REPLACED = 1 << 4,    // The preprocessor's: from a macro's result, body or argument.
};

typedef struct gv_token_t {
  const gv_atom_t* atom;
  const gv_source_file_t* file;
  uint32_t line;
  uint16_t column;  // In bytes from 1; it stops at its maximum.
  uint8_t kind;
  uint8_t flags;
} gv_token_t;

static inline bool gv_token_is(const gv_token_t* token, const char* spelling) {
  return token->atom->text[0] == spelling[0] && strcmp(token->atom->text, spelling) == 0;
}

#endif  // GALVAN_MSL_PREPROCESS_TOKEN_H
