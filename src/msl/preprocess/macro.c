// `#define`: parses and checks a macro, so that expanding it can trust its shape.
#include "msl/preprocess/preprocessor.h"

enum { MAX_PARAMETERS = 1024 };

typedef struct parameters_t {
  const gv_atom_t* names[MAX_PARAMETERS];
  size_t count;
} parameters_t;

void gv_pp_set_macro(const gv_atom_t* name, gv_macro_t* macro) {
  ((gv_atom_t*)name)->macro = macro;
}

static int find_parameter(gv_pp_t* pp, const parameters_t* parameters, const gv_atom_t* name) {
  gv_pp_spend(pp, parameters->count / 16);
  for (size_t i = 0; i < parameters->count; i++) {
    if (parameters->names[i] == name) return (int)i;
  }
  return -1;
}

// Reads from after the `(`, and returns the token after the `)`.
static const gv_token_t* parse_parameters(gv_pp_t* pp, const gv_token_t* at, const gv_token_t* end,
                                          gv_macro_t* macro, parameters_t* parameters) {
  if (at < end && gv_token_is(at, ")")) return at + 1;
  while (at < end && parameters->count < MAX_PARAMETERS) {
    const gv_atom_t* name = at->kind == GV_TOKEN_IDENTIFIER ? (at++)->atom : NULL;
    macro->is_variadic = at < end && gv_token_is(at, "...");
    if (!name && !macro->is_variadic) break;
    if (!name) name = gv_msl_intern(pp->context, "__VA_ARGS__", strlen("__VA_ARGS__"));
    at += macro->is_variadic;
    if (find_parameter(pp, parameters, name) >= 0) {
      gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, at - 1,
                  "the macro has two parameters named '%s'", name->text);
    }
    parameters->names[parameters->count++] = name;
    if (at < end && gv_token_is(at, ")")) return at + 1;
    if (at == end || macro->is_variadic || !gv_token_is(at, ",")) break;
    at++;
  }
  gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, at < end ? at : end - 1,
              "expected up to %d parameter names between commas, and a ')'", MAX_PARAMETERS);
}

static void check_body(gv_pp_t* pp, const gv_macro_t* macro) {
  for (size_t i = 0; i < macro->body_count; i++) {
    const gv_token_t* token = &macro->body[i];
    bool is_last = i + 1 == macro->body_count;
    if (gv_is_paste(token) && (i == 0 || is_last)) {
      gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, token, "'##' needs a token on each side");
    }
    if (!macro->is_function || !gv_is_hash(token)) continue;
    bool has_group = !is_last && macro->is_variadic && gv_token_is(token + 1, "__VA_OPT__");
    if (!has_group && (is_last || macro->body_parameters[i + 1] < 0)) {
      gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, token, "'#' needs a macro parameter after it");
    }
  }
}

static bool is_same_macro(const gv_macro_t* a, const gv_macro_t* b) {
  if (a->compute || a->is_function != b->is_function || a->body_count != b->body_count ||
      a->parameter_count != b->parameter_count) {
    return false;
  }
  for (size_t i = 0; i < a->body_count; i++) {
    if (a->body[i].atom != b->body[i].atom) return false;
  }
  return true;
}

// Our own macros need not be spelled as Apple's are, so replacing one is no news.
static bool deserves_warning(const gv_macro_t* old, const gv_macro_t* macro) {
  return old && !is_same_macro(old, macro) && !(old->body_count && old->body[0].file->is_builtin);
}

void gv_pp_define(gv_pp_t* pp, const gv_token_t* at, const gv_token_t* tokens, size_t count) {
  if (count == 0 || tokens[0].kind != GV_TOKEN_IDENTIFIER || gv_token_is(tokens, "defined")) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, count ? tokens : at, "expected a macro's name");
  }
  const gv_token_t* body = tokens + 1;
  const gv_token_t* end = tokens + count;
  gv_macro_t* macro = gv_msl_allocate(pp->context, 1, sizeof *macro);
  parameters_t parameters;
  parameters.count = 0;
  macro->is_function =
      body < end && gv_token_is(body, "(") && !(body->flags & GV_TOKEN_SPACE_BEFORE);
  if (macro->is_function) body = parse_parameters(pp, body + 1, end, macro, &parameters);
  macro->parameter_count = parameters.count;
  macro->body_count = (size_t)(end - body);

  gv_token_t* copy = gv_msl_allocate(pp->context, macro->body_count, sizeof *copy);
  int* indices = gv_msl_allocate(pp->context, macro->body_count, sizeof *indices);
  for (size_t i = 0; i < macro->body_count; i++) {
    copy[i] = body[i];
    indices[i] = find_parameter(pp, &parameters, body[i].atom);
  }
  macro->body = copy;
  macro->body_parameters = indices;
  check_body(pp, macro);
  if (deserves_warning(tokens[0].atom->macro, macro)) {
    gv_msl_warn(pp->context, tokens, "the macro '%s' is redefined", tokens[0].atom->text);
  }
  gv_pp_set_macro(tokens[0].atom, macro);
}
