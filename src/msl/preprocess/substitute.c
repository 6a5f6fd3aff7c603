// Fills in a macro's body. The body is a row of pieces: a token, an argument, a stringised argument
// or a `__VA_OPT__` group. `##` joins the last token of one piece to the first of the next, and an
// empty piece is transparent to it.
#include "msl/preprocess/preprocessor.h"

typedef struct span_t {
  const gv_token_t* items;
  size_t count;
} span_t;

static span_t written_argument(const gv_pp_t* pp, const gv_pp_call_t* call, size_t index) {
  const size_t* ends = pp->argument_ends.items + call->first_argument;
  size_t begin = index ? ends[index - 1] : 0;
  if (begin == ends[index]) return (span_t){0};
  return (span_t){call->arguments->items + begin, ends[index] - begin};
}

static span_t expanded_argument(gv_pp_t* pp, const gv_pp_call_t* call, size_t index) {
  size_t slot = call->first_argument + index;
  gv_pp_tokens_t* tokens = pp->expanded_arguments.items[slot];
  if (!tokens) {
    span_t written = written_argument(pp, call, index);
    // `defined` does not shield its operand inside an argument.
    bool is_in_condition = pp->is_in_condition;
    pp->is_in_condition = false;
    tokens = gv_pp_expand(pp, written.items, written.count);
    pp->is_in_condition = is_in_condition;
    pp->expanded_arguments.items[slot] = tokens;
  }
  return (span_t){tokens->items, tokens->count};
}

static gv_token_t stringise(gv_pp_t* pp, const gv_token_t* at, span_t argument) {
  gv_text_t* text = &pp->context->scratch;
  text->size = 0;
  gv_text_char(text, '"');
  for (size_t i = 0; i < argument.count; i++) {
    const gv_token_t* token = &argument.items[i];
    gv_pp_spend(pp, token->atom->length);
    if (i > 0 && (token->flags & GV_TOKEN_SPACE_BEFORE)) gv_text_char(text, ' ');
    bool is_quoted = token->kind == GV_TOKEN_STRING || token->kind == GV_TOKEN_CHARACTER;
    if (token->kind == GV_TOKEN_OTHER && strpbrk(token->atom->text, "\"'")) is_quoted = true;
    for (const char* character = token->atom->text; *character; character++) {
      if (*character == '\n') {
        gv_text_string(text, "\\n");
        continue;
      }
      if (is_quoted && (*character == '"' || *character == '\\')) gv_text_char(text, '\\');
      gv_text_char(text, *character);
    }
  }
  gv_text_char(text, '"');
  return gv_pp_token_from_scratch(pp, at, GV_TOKEN_STRING);
}

static void paste(gv_pp_t* pp, gv_token_t* left, const gv_token_t* right) {
  gv_text_t* text = &pp->context->scratch;
  text->size = 0;
  gv_text_string(text, left->atom->text);
  gv_text_string(text, right->atom->text);
  gv_token_t joined = gv_pp_token_from_scratch(pp, left, GV_TOKEN_OTHER);
  gv_lexer_t lexer = gv_lexer_start_text(pp->context, left, joined.atom->text);
  gv_token_t lexed = gv_lexer_next(&lexer);
  if (lexed.kind == GV_TOKEN_END || *lexer.at) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, left,
                "pasting '%s' and '%s' gives no valid token", left->atom->text, right->atom->text);
  }
  joined.atom = lexed.atom;
  joined.kind = lexed.kind;
  *left = joined;
}

// The index of the `)` that closes the `__VA_OPT__` at `index`.
static size_t optional_group_end(gv_pp_t* pp, const gv_macro_t* macro, size_t index) {
  size_t depth = 0;
  for (size_t i = index + 1; i < macro->body_count && !gv_token_is(&macro->body[i], "__VA_OPT__");
       i++) {
    gv_pp_spend(pp, 1);
    depth += gv_token_is(&macro->body[i], "(");
    if (depth == 0) break;
    if (!gv_token_is(&macro->body[i], ")") || --depth > 0) continue;
    if (!gv_is_paste(&macro->body[index + 2]) && !gv_is_paste(&macro->body[i - 1])) return i;
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, &macro->body[index],
                "'##' needs a token on each side");
  }
  gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, &macro->body[index],
              "'__VA_OPT__' needs one group in parentheses");
}

typedef struct filler_t {
  gv_pp_t* pp;
  const gv_pp_call_t* call;
  gv_pp_tokens_t* result;
  size_t piece_count;  // Those that were not empty.
  bool wants_paste;    // A `##` came just before.
  bool has_left;       // The pieces before that `##` were not all empty.
  uint8_t space;       // Left to the next token by empty pieces, or by `__VA_OPT__`.
} filler_t;

static void add_piece(filler_t* filler, span_t piece, uint8_t space) {
  gv_pp_tokens_t* result = filler->result;
  bool joins = filler->wants_paste && filler->has_left;
  space |= filler->space;
  filler->space = piece.count == 0 ? space : 0;
  filler->has_left = joins || piece.count > 0;
  filler->wants_paste = false;
  if (piece.count == 0) return;
  filler->piece_count++;
  if (joins) {
    paste(filler->pp, &result->items[result->count - 1], piece.items);
    gv_pp_tokens_add(filler->pp, result, piece.items + 1, piece.count - 1);
    return;
  }
  gv_pp_tokens_add(filler->pp, result, piece.items, piece.count);
  gv_token_t* first = &result->items[result->count - piece.count];
  first->flags = (uint8_t)(first->flags & ~(GV_TOKEN_SPACE_BEFORE | GV_TOKEN_LINE_START)) | space;
}

// Adds the argument that the body names at `at`.
static void add_argument(filler_t* filler, size_t at, uint8_t space) {
  const gv_macro_t* macro = filler->call->macro;
  gv_pp_tokens_t* result = filler->result;
  size_t index = (size_t)macro->body_parameters[at];
  bool is_after_paste = at > 0 && gv_is_paste(&macro->body[at - 1]);
  bool is_before_paste = at + 1 < macro->body_count && gv_is_paste(&macro->body[at + 1]);
  span_t piece = is_after_paste || is_before_paste
                     ? written_argument(filler->pp, filler->call, index)
                     : expanded_argument(filler->pp, filler->call, index);
  // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if the argument is left out.
  bool is_rest = macro->is_variadic && index + 1 == macro->parameter_count;
  if (is_rest && is_after_paste && result->count > 0 &&
      gv_token_is(&result->items[result->count - 1], ",")) {
    if (piece.count > 0 && filler->has_left) {
      filler->wants_paste = false;
      space = piece.items->flags & GV_TOKEN_SPACE_BEFORE;
    } else if (piece.count == 0 && !is_before_paste && (filler->call->lacks_rest || index == 0)) {
      result->count--;
      filler->has_left = false;
      filler->space = 0;
    }
  }
  add_piece(filler, piece, space);
}

static uint8_t space_before(const gv_macro_t* macro, size_t at) {
  return at > 0 && !gv_is_paste(&macro->body[at - 1])
             ? macro->body[at].flags & GV_TOKEN_SPACE_BEFORE
             : 0;
}

static void fill(filler_t* filler, size_t begin, size_t end);

// Adds the `__VA_OPT__` group at `at`, and returns the index of its `)`.
static size_t add_optional_group(filler_t* filler, size_t at, uint8_t space) {
  const gv_macro_t* macro = filler->call->macro;
  size_t close = optional_group_end(filler->pp, macro, at);
  if (close > at + 2 &&
      expanded_argument(filler->pp, filler->call, macro->parameter_count - 1).count > 0) {
    filler->space |= space;
    size_t piece_count = filler->piece_count;
    fill(filler, at + 2, close);
    // Unlike the standard, clang pastes nothing to the `a` of `__VA_OPT__(a ## empty)`.
    int last = macro->body_parameters[close - 1];
    if (last >= 0 && filler->piece_count > piece_count &&
        written_argument(filler->pp, filler->call, (size_t)last).count == 0) {
      filler->has_left = false;
    }
  } else {
    add_piece(filler, (span_t){0}, space);
    for (size_t i = at + 2; i < close; i++) filler->space |= space_before(macro, i);
  }
  filler->space |= space_before(macro, close);
  return close;
}

// Stringises the parameter or the `__VA_OPT__` group at `at`, and returns the index of its end.
static size_t add_string(filler_t* filler, size_t at, const gv_token_t* hash, uint8_t space) {
  gv_pp_t* pp = filler->pp;
  int index = filler->call->macro->body_parameters[at];
  filler_t group = {pp, filler->call};
  span_t operand;
  if (index >= 0) {
    operand = written_argument(pp, filler->call, (size_t)index);
  } else {
    group.result = gv_pp_tokens_take(pp);
    at = add_optional_group(&group, at, space | space_before(filler->call->macro, at));
    operand = (span_t){group.result->items, group.result->count};
  }
  gv_token_t string = stringise(pp, hash, operand);
  gv_pp_tokens_give_back(pp, group.result);
  add_piece(filler, (span_t){&string, 1}, space);
  filler->space = group.space;
  return at;
}

static void fill(filler_t* filler, size_t begin, size_t end) {
  const gv_pp_call_t* call = filler->call;
  const gv_macro_t* macro = call->macro;
  for (size_t i = begin; i < end; i++) {
    gv_pp_spend(filler->pp, 1);
    uint8_t space = space_before(macro, i);
    gv_token_t token = call->name;
    token.atom = macro->body[i].atom;
    token.kind = macro->body[i].kind;
    token.flags = GV_TOKEN_FROM_MACRO;
    if (macro->body_parameters[i] >= 0) {
      add_argument(filler, i, space);
    } else if (gv_is_paste(&token)) {
      filler->wants_paste = true;
      if (filler->has_left) filler->space = 0;
    } else if (macro->is_function && gv_is_hash(&token)) {
      i = add_string(filler, i + 1, &token, space);
    } else if (macro->is_variadic && gv_token_is(&token, "__VA_OPT__")) {
      i = add_optional_group(filler, i, space);
    } else {
      add_piece(filler, (span_t){&token, 1}, space);
    }
  }
}

gv_pp_tokens_t* gv_pp_substitute(gv_pp_t* pp, const gv_pp_call_t* call, uint8_t* out_space) {
  filler_t filler = {pp, call, gv_pp_tokens_take(pp)};
  fill(&filler, 0, call->macro->body_count);
  // The first token gets the space of the macro's name instead.
  if (filler.result->count > 0) filler.result->items->flags &= (uint8_t)~GV_TOKEN_SPACE_BEFORE;
  *out_space = filler.space;
  return filler.result;
}
