// `#pragma` and `_Pragma`. Those that concern the preprocessor end here; the rest become tokens.
#include "msl/preprocess/preprocessor.h"

// The macro in `push_macro("NAME")`.
static const gv_atom_t* quoted_macro_name(gv_pp_t* pp, const gv_pp_tokens_t* words) {
  if (words->count != 4 || words->items[2].atom->text[0] != '"' ||
      words->items[2].kind != GV_TOKEN_STRING) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, words->items, "expected %s(\"NAME\")",
                words->items[0].atom->text);
  }
  const gv_atom_t* quoted = words->items[2].atom;
  return gv_msl_intern(pp->context, quoted->text + 1, quoted->length - 2);
}

static void pop_macro(gv_pp_t* pp, const gv_atom_t* name) {
  gv_pp_spend(pp, pp->saved_macros.count);
  for (size_t i = pp->saved_macros.count; i-- > 0;) {
    gv_pp_saved_macro_t* saved = &pp->saved_macros.items[i];
    if (saved->name != name) continue;
    gv_pp_set_macro(name, saved->macro);
    memmove(saved, saved + 1, (--pp->saved_macros.count - i) * sizeof *saved);
    return;
  }
}

bool gv_pp_pragma(gv_pp_t* pp, const gv_token_t* at, const gv_pp_tokens_t* words,
                  gv_token_t* out_token) {
  if (words->count == 0 || gv_token_is(words->items, "mark")) return false;
  if (gv_token_is(words->items, "once")) {
    pp->readers.items[pp->readers.count - 1].source->is_once = true;
  } else if (gv_token_is(words->items, "push_macro")) {
    const gv_atom_t* name = quoted_macro_name(pp, words);
    GV_LIST_PUSH(pp->context, &pp->saved_macros, ((gv_pp_saved_macro_t){name, name->macro}));
  } else if (gv_token_is(words->items, "pop_macro")) {
    pop_macro(pp, quoted_macro_name(pp, words));
  } else {
    // The first word names the pragma, even where a macro has the same name.
    words->items[0].flags |= GV_TOKEN_NO_EXPAND;
    gv_pp_tokens_t* expanded = gv_pp_expand(pp, words->items, words->count);
    gv_pp_spell(pp, expanded->items, expanded->count);
    *out_token = gv_pp_token_from_scratch(pp, at, GV_TOKEN_PRAGMA);
    gv_pp_tokens_give_back(pp, expanded);
    return true;
  }
  return false;
}

char* gv_pp_unquote(gv_pp_t* pp, const gv_atom_t* literal) {
  gv_pp_spend(pp, literal->length);
  char* text = gv_msl_allocate(pp->context, literal->length, 1);
  char* out = text;
  const char* end = literal->text + literal->length - 1;
  for (const char* at = strchr(literal->text, '"') + 1; at < end; at++) {
    if (*at == '\\' && (at[1] == '"' || at[1] == '\\')) at++;
    *out++ = *at;
  }
  return text;
}

bool gv_pp_pragma_operator(gv_pp_t* pp, const gv_token_t* at, gv_token_t* out_token) {
  gv_token_t open = gv_pp_next(pp);
  gv_token_t literal = gv_pp_next(pp);
  gv_token_t close = gv_pp_next(pp);
  if (!gv_token_is(&open, "(") || literal.kind != GV_TOKEN_STRING || !gv_token_is(&close, ")")) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, at, "'_Pragma' needs one string in parentheses");
  }
  gv_lexer_t lexer = gv_lexer_start_text(pp->context, at, gv_pp_unquote(pp, literal.atom));
  gv_pp_tokens_t* words = gv_pp_tokens_take(pp);
  for (gv_token_t word; (word = gv_lexer_next(&lexer)).kind != GV_TOKEN_END;) {
    word.column = at->column;
    gv_pp_tokens_add(pp, words, &word, 1);
  }
  bool is_passed_on = gv_pp_pragma(pp, at, words, out_token);
  gv_pp_tokens_give_back(pp, words);
  return is_passed_on;
}
