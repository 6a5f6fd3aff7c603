// Matches brackets, and finds what can be known of names without types.
//
// Whether `a < b` opens a template's arguments depends on what `a` is. One pass follows the obvious
// declarations (`int a`, `typename T`) through their scopes. A `<` after any other name opens on
// trial, and becomes a bracket if a `>` closes it before its expression ends.
#include "msl/scan/outline.h"

enum { ROLE_COUNT = 3, MAX_FRAMES = 2 * GV_MSL_MAX_BRACKET_DEPTH + 2, MAX_QUALIFIERS = 64 };

typedef struct frame_t {
  uint32_t open;
  uint32_t scope_end;   // Of the names declared directly inside; 0 until it is needed.
  uint32_t header_end;  // Of the declaration that the latest `template <` directly inside began.
  bool is_namespace;
  // Of the current statement:
  bool declares;
  bool is_typedef;
  bool is_friend;
} frame_t;

typedef struct matcher_t {
  gv_outline_t* outline;
  uint32_t (*until)[ROLE_COUNT];  // By atom: the token at which each role ends.
  frame_t* frames;
  size_t depth;
  size_t angle_count;
} matcher_t;

static void match_brackets(gv_msl_context_t* context, gv_outline_t* outline) {
  uint32_t* open = gv_msl_allocate(context, GV_MSL_MAX_BRACKET_DEPTH, sizeof(*open));
  size_t depth = 0;
  for (uint32_t i = 0; i < outline->count; i++) {
    gv_word_t word = outline->words[i];
    if (word < GV_OPEN_PAREN || word > GV_CLOSE_BRACE) continue;
    const gv_token_t* token = &outline->tokens[i];
    if (word <= GV_OPEN_BRACE) {
      if (depth == GV_MSL_MAX_BRACKET_DEPTH) {
        gv_msl_fail(context, GALVAN_COMPILE_ERROR, token, "brackets nest more than %d deep",
                    GV_MSL_MAX_BRACKET_DEPTH);
      }
      open[depth++] = i;
      continue;
    }
    if (depth == 0) {
      gv_msl_fail(context, GALVAN_COMPILE_ERROR, token, "'%s' closes nothing", token->atom->text);
    }
    uint32_t partner = open[--depth];
    if (outline->words[partner] + (GV_CLOSE_PAREN - GV_OPEN_PAREN) != (int)word) {
      gv_msl_fail(context, GALVAN_COMPILE_ERROR, &outline->tokens[partner],
                  "'%s' is not closed before the '%s' on line %u", gv_spelling(outline, partner),
                  token->atom->text, token->line);
    }
    outline->partners[partner] = i;
    outline->partners[i] = partner;
  }
  if (depth > 0) {
    gv_msl_fail(context, GALVAN_COMPILE_ERROR, &outline->tokens[open[depth - 1]],
                "'%s' is never closed", gv_spelling(outline, open[depth - 1]));
  }
}

static frame_t* top(matcher_t* matcher) { return &matcher->frames[matcher->depth]; }

static bool in_angle(matcher_t* matcher) {
  return gv_word(matcher->outline, top(matcher)->open) == GV_LESS;
}

static bool in_header(matcher_t* matcher) {
  return in_angle(matcher) && gv_word(matcher->outline, top(matcher)->open - 1) == GV_TEMPLATE;
}

static void pop_angle(matcher_t* matcher) {
  matcher->depth--;
  matcher->angle_count--;
}

static bool ends_search(gv_word_t word) {
  return word == GV_END || word == GV_SEMICOLON ||
         (word >= GV_CLOSE_PAREN && word <= GV_CLOSE_BRACE);
}

// Parameters, and a loop's variables, last through the body that follows them.
static uint32_t end_of_body_after(const gv_outline_t* outline, uint32_t close) {
  uint32_t at = close + 1;
  for (int step = 0; step < MAX_QUALIFIERS; step++, at = gv_next(outline, at)) {
    gv_word_t word = gv_word(outline, at);
    if (word == GV_OPEN_BRACE) return outline->partners[at];
    if (ends_search(word) || word == GV_COMMA || word == GV_GREATER) break;
  }
  return at;
}

static uint32_t end_of_template(const gv_outline_t* outline, uint32_t at) {
  while (!ends_search(gv_word(outline, at)) && gv_word(outline, at) != GV_OPEN_BRACE) {
    at = gv_next(outline, at);
  }
  return gv_word(outline, at) == GV_OPEN_BRACE ? outline->partners[at] : at;
}

static void declare(matcher_t* matcher, uint32_t at, unsigned roles) {
  const gv_outline_t* outline = matcher->outline;
  frame_t* frame = top(matcher);
  if (gv_word(outline, frame->open) == GV_OPEN_PAREN && frame->scope_end == 0) {
    frame->scope_end = end_of_body_after(outline, outline->partners[frame->open]);
  }
  if (frame->is_namespace) roles &= ~(unsigned)GV_ROLE_LOCAL;
  uint32_t* until = matcher->until[outline->tokens[at].atom->index];
  for (int role = 0; role < ROLE_COUNT; role++) {
    if ((roles >> role & 1) && until[role] < frame->scope_end) until[role] = frame->scope_end;
  }
}

// Whether a type certainly ends at `at`, given that a name follows.
static bool ends_type(const gv_outline_t* outline, uint32_t at) {
  gv_word_t word = gv_word(outline, at);
  if (word == GV_NAME || word == GV_RESTRICT || gv_is_fundamental(word)) return true;
  if (word == GV_CONST) return gv_word(outline, at - 1) == GV_STAR;
  if (gv_closes_template(outline, at)) {
    if (gv_word(outline, outline->partners[at] - 1) != GV_NAME) return false;
    gv_range_t inside = {outline->partners[at] + 1, at};  // It could be two comparisons.
    return !gv_contains(outline, inside, GV_AND) && !gv_contains(outline, inside, GV_OR) &&
           !gv_contains(outline, inside, GV_QUESTION);
  }
  if (!gv_is_indirection(word)) return false;
  gv_word_t before = gv_word(outline, at - 1);
  if (before == GV_NAME) return gv_is_specifier(gv_word(outline, at - 2));
  return gv_is_fundamental(before) || gv_is_specifier(before) ||
         (word != GV_AND && gv_closes_template(outline, at - 1) &&
          gv_is_specifier(
              gv_word(outline, gv_name_begin(outline, outline->partners[at - 1] - 1) - 1)));
}

static unsigned declared_roles(matcher_t* matcher, uint32_t at) {
  const gv_outline_t* outline = matcher->outline;
  frame_t* frame = top(matcher);
  gv_word_t before = gv_word(outline, at - 1);
  gv_word_t after = gv_word(outline, at + 1);
  bool ends_parameter = after == GV_COMMA || after == GV_GREATER || after == GV_ASSIGN;
  if (in_header(matcher) && ends_parameter && (before == GV_TYPENAME || before == GV_STRUCT)) {
    return GV_ROLE_TYPE | GV_ROLE_LOCAL;
  }
  if (before == GV_USING && after == GV_ASSIGN) return GV_ROLE_TYPE;
  if (after == GV_OPEN_PAREN) {
    bool in_braces = gv_word(outline, frame->open) == GV_OPEN_BRACE;
    return in_braces && !frame->is_friend && ends_type(outline, at - 1) ? GV_ROLE_LOCAL : 0;
  }
  if (!ends_parameter && after != GV_SEMICOLON && after != GV_CLOSE_PAREN && after != GV_COLON &&
      after != GV_OPEN_BRACKET && after != GV_OPEN_BRACE) {
    return 0;
  }
  bool continues_list = before == GV_COMMA && frame->declares &&
                        (after == GV_ASSIGN || gv_word(outline, frame->open) == GV_OPEN_BRACE);
  if (!continues_list && !ends_type(outline, at - 1)) return 0;
  if (frame->is_typedef) return GV_ROLE_TYPE;
  if (frame->header_end > at) return 0;  // A variable template.
  frame->declares = true;
  return GV_ROLE_VALUE | GV_ROLE_LOCAL;
}

static void visit_name(matcher_t* matcher, uint32_t at) {
  gv_outline_t* outline = matcher->outline;
  if (gv_word(outline, at - 1) == GV_SCOPE || gv_is_member_name(outline, at)) return;
  unsigned declared = declared_roles(matcher, at);
  if (declared) declare(matcher, at, declared);
  const uint32_t* until = matcher->until[outline->tokens[at].atom->index];
  unsigned roles = 0;
  for (int role = 0; role < ROLE_COUNT; role++) roles |= (unsigned)(until[role] > at) << role;
  if (roles & GV_ROLE_VALUE) roles &= ~(unsigned)GV_ROLE_TYPE;
  // Lookup before `::` passes over variables.
  if (gv_word(outline, at + 1) == GV_SCOPE && !(roles & GV_ROLE_TYPE)) roles = 0;
  if (declared & GV_ROLE_VALUE) roles |= GV_ROLE_DECLARED;
  outline->roles[at] = (uint8_t)roles;
}

static void open_angle(matcher_t* matcher, uint32_t at) {
  const gv_outline_t* outline = matcher->outline;
  gv_word_t before = gv_word(outline, at - 1);
  bool after_call_operator = before == GV_CLOSE_PAREN && gv_word(outline, at - 3) == GV_OPERATOR &&
                             gv_word(outline, at - 2) == GV_OPEN_PAREN;
  bool may_open = before == GV_NAME
                      ? !(outline->roles[at - 1] & GV_ROLE_VALUE)
                      : before == GV_TEMPLATE || before == GV_CAST || after_call_operator;
  if (!may_open || matcher->angle_count == GV_MSL_MAX_BRACKET_DEPTH) return;
  frame_t frame = {.open = at, .scope_end = at};
  if (before == GV_TEMPLATE) {
    frame_t* outer = top(matcher);
    if (in_header(matcher)) outer->header_end = outer->scope_end;
    if (outer->header_end <= at) outer->header_end = end_of_template(outline, at);
    frame.scope_end = outer->header_end;
    outer->declares = false;
  }
  matcher->frames[++matcher->depth] = frame;
  matcher->angle_count++;
}

static bool can_close(const gv_outline_t* outline, uint32_t open, uint32_t close) {
  gv_word_t after = gv_word(outline, close + 1);
  if (gv_is_member_name(outline, open - 1)) return after == GV_OPEN_PAREN || after == GV_SCOPE;
  return after != GV_NUMBER;
}

static void close_angles(matcher_t* matcher, uint32_t at, size_t count) {
  gv_outline_t* outline = matcher->outline;
  if (!in_angle(matcher)) return;
  uint32_t inner = top(matcher)->open;
  uint32_t outer = matcher->frames[matcher->depth + 1 - count].open;
  if (gv_word(outline, outer) != GV_LESS) return;
  if (can_close(outline, outer, at)) {
    outline->partners[inner] = outline->partners[outer] = at;
    outline->partners[at] = outer;
  }
  while (count--) pop_angle(matcher);
}

static bool opens_namespace(const gv_outline_t* outline, uint32_t brace) {
  uint32_t at = brace - 1;
  while (gv_word(outline, at) == GV_NAME || gv_word(outline, at) == GV_SCOPE) at--;
  return gv_word(outline, at) == GV_NAMESPACE || gv_word(outline, brace - 1) == GV_STRING;
}

static void open_bracket(matcher_t* matcher, uint32_t at) {
  const gv_outline_t* outline = matcher->outline;
  gv_word_t word = outline->words[at];
  matcher->frames[++matcher->depth] = (frame_t){
      .open = at,
      .scope_end = word == GV_OPEN_PAREN ? 0 : outline->partners[at],
      .is_namespace = word == GV_OPEN_BRACE && opens_namespace(outline, at),
  };
}

static void end_statement(frame_t* frame) {
  frame->declares = frame->is_typedef = frame->is_friend = false;
}

static void visit(matcher_t* matcher, uint32_t at) {
  switch (matcher->outline->words[at]) {
    case GV_NAME: visit_name(matcher, at); break;
    case GV_LESS: open_angle(matcher, at); break;
    case GV_GREATER: close_angles(matcher, at, 1); break;
    case GV_SHIFT_RIGHT: close_angles(matcher, at, 2); break;
    case GV_TYPEDEF: top(matcher)->is_typedef = true; break;
    case GV_FRIEND: top(matcher)->is_friend = true; break;
    case GV_STRUCT: top(matcher)->declares = false; break;
    case GV_OPEN_PAREN:
    case GV_OPEN_BRACKET:
    case GV_OPEN_BRACE: open_bracket(matcher, at); break;
    case GV_CLOSE_PAREN:
    case GV_CLOSE_BRACKET:
    case GV_CLOSE_BRACE:
      while (in_angle(matcher)) pop_angle(matcher);
      matcher->depth--;
      break;
    case GV_SEMICOLON:
      while (in_angle(matcher)) pop_angle(matcher);
      end_statement(top(matcher));
      break;
    case GV_ASSIGN:
      while (in_angle(matcher) && !in_header(matcher)) pop_angle(matcher);
      break;
    default: break;
  }
}

void gv_outline_match(gv_msl_context_t* context, const gv_preprocessed_t* source,
                      gv_outline_t* outline) {
  if (source->count >= INT32_MAX) {
    gv_msl_fail(context, GALVAN_COMPILE_ERROR, source->tokens, "the source has too many tokens");
  }
  outline->tokens = source->tokens;
  outline->count = (uint32_t)source->count;
  outline->atoms = &context->atoms;
  outline->atom_count = context->atoms.count;
  outline->words = gv_classify(context, source->tokens, source->count);
  outline->roles = gv_msl_allocate(context, source->count + 1, 1);
  outline->partners = gv_msl_allocate(context, source->count + 1, sizeof(uint32_t));
  match_brackets(context, outline);

  matcher_t matcher = {
      .outline = outline,
      .until = gv_msl_allocate(context, outline->atom_count + 1, sizeof(*matcher.until)),
      .frames = gv_msl_allocate(context, MAX_FRAMES, sizeof(frame_t)),
  };
  matcher.frames[0] =
      (frame_t){.open = GV_NOWHERE, .scope_end = outline->count, .is_namespace = true};
  for (uint32_t i = 0; i < outline->count; i++) visit(&matcher, i);
}
