// Reads the stack of open files, obeying directives on the way.
#include "base/memory.h"
#include "base/strings.h"
#include "msl/preprocess/preprocessor.h"

// What lexing a token, and looking for a file, cost beside copying a token.
enum { TOKEN_STEPS = 2 };
enum { SEARCH_STEPS = 512 };

static gv_pp_reader_t* current_reader(gv_pp_t* pp) {
  return &pp->readers.items[pp->readers.count - 1];
}

static bool is_at_file_level(gv_pp_t* pp) {
  return pp->conditions.count == current_reader(pp)->outer_conditions;
}

void gv_pp_open(gv_pp_t* pp, gv_source_t* source) {
  gv_pp_spend(pp, source->file.size / 8);
  source->was_read = true;
  gv_pp_reader_t reader = {source, gv_lexer_start(pp->context, &source->file, source->spliced),
                           pp->conditions.count};
  GV_LIST_PUSH(pp->context, &pp->readers, reader);
}

static gv_token_t lex(gv_pp_t* pp) {
  gv_pp_spend(pp, TOKEN_STEPS);
  pp->latest = gv_lexer_next(&current_reader(pp)->lexer);
  return pp->latest;
}

static bool is_directive_start(const gv_token_t* token) {
  return (token->flags & GV_TOKEN_LINE_START) && gv_is_hash(token);
}

static bool is_include(const gv_token_t* name) {
  return gv_token_is(name, "include") || gv_token_is(name, "import");
}

// The rest of the line of the directive `name`.
static gv_pp_tokens_t* read_line(gv_pp_t* pp, const gv_token_t* name) {
  gv_lexer_t* lexer = &current_reader(pp)->lexer;
  gv_pp_tokens_t* line = gv_pp_tokens_take(pp);
  while (!gv_lexer_at_line_end(lexer)) {
    bool wants_header = line->count == 0 ? is_include(name)
                        : line->count == 1
                            ? false
                            : gv_token_is(&line->items[line->count - 2], "__has_include");
    gv_token_t token;
    if (!wants_header || gv_token_is(name, "define") || !gv_lexer_header_name(lexer, &token)) {
      token = lex(pp);
    }
    gv_pp_tokens_add(pp, line, &token, 1);
  }
  return line;
}

static const gv_atom_t* macro_name(gv_pp_t* pp, const gv_token_t* at, const gv_pp_tokens_t* line) {
  if (line->count > 0 && line->items[0].kind == GV_TOKEN_IDENTIFIER) return line->items[0].atom;
  gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, at, "'#%s' needs a macro's name", at->atom->text);
}

// Conditions --------------------------------------------------------------------------------------

static bool opens_condition(const gv_token_t* name) {
  return gv_token_is(name, "if") || gv_token_is(name, "ifdef") || gv_token_is(name, "ifndef");
}

static bool continues_condition(const gv_token_t* name) {
  return gv_token_is(name, "else") || gv_token_is(name, "elif") || gv_token_is(name, "elifdef") ||
         gv_token_is(name, "elifndef") || gv_token_is(name, "endif");
}

static bool is_true(gv_pp_t* pp, const gv_token_t* name, const gv_pp_tokens_t* line) {
  if (gv_token_is(name, "else")) return true;
  if (!gv_ends_with(name->atom->text, "def")) return gv_pp_evaluate(pp, name, line);
  return (macro_name(pp, name, line)->macro == NULL) == gv_ends_with(name->atom->text, "ndef");
}

static _Noreturn void fail_unterminated(gv_pp_t* pp) {
  const gv_token_t* open = &pp->conditions.items[pp->conditions.count - 1].directive;
  gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, open, "this '#%s' has no '#endif'",
              open->atom->text);
}

// Skips a false branch, and gives the name of the directive that ends it.
static gv_token_t skip_branch(gv_pp_t* pp) {
  for (size_t depth = 0;;) {
    gv_token_t token = lex(pp);
    if (token.kind == GV_TOKEN_END) fail_unterminated(pp);
    if (!is_directive_start(&token) || gv_lexer_at_line_end(&current_reader(pp)->lexer)) continue;
    token = lex(pp);
    if (depth == 0 && continues_condition(&token)) return token;
    depth += opens_condition(&token);
    depth -= gv_token_is(&token, "endif");
  }
}

// Obeys one conditional directive, and says whether the text after it counts.
static bool step_condition(gv_pp_t* pp, const gv_token_t* name, const gv_pp_tokens_t* line) {
  gv_pp_reader_t* reader = current_reader(pp);
  if (opens_condition(name)) {
    if (reader->item_count == 1 && is_at_file_level(pp) && gv_token_is(name, "ifndef")) {
      reader->guard = macro_name(pp, name, line);
    }
    GV_LIST_PUSH(pp->context, &pp->conditions, (gv_pp_condition_t){*name});
  } else if (is_at_file_level(pp)) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, name, "this '#%s' has no '#if'",
                name->atom->text);
  } else if (gv_token_is(name, "endif")) {
    pp->conditions.count--;
    return true;
  } else if (pp->conditions.count == reader->outer_conditions + 1) {
    reader->guard = NULL;
  }
  gv_pp_condition_t* condition = &pp->conditions.items[pp->conditions.count - 1];
  if (condition->has_else) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, name, "'#%s' follows '#else'", name->atom->text);
  }
  condition->has_else = gv_token_is(name, "else");
  if (condition->was_taken) return false;
  condition->was_taken = is_true(pp, name, line);
  return condition->was_taken;
}

static void obey_condition(gv_pp_t* pp, const gv_token_t* name, const gv_pp_tokens_t* line) {
  for (bool is_live = step_condition(pp, name, line); !is_live;) {
    gv_token_t next = skip_branch(pp);
    gv_pp_tokens_t* next_line = read_line(pp, &next);
    is_live = step_condition(pp, &next, next_line);
    gv_pp_tokens_give_back(pp, next_line);
  }
}

// Other directives --------------------------------------------------------------------------------

gv_source_t* gv_pp_find_header(gv_pp_t* pp, const gv_token_t* at, const gv_token_t* tokens,
                               size_t count, gv_token_t* out_header) {
  gv_pp_spend(pp, SEARCH_STEPS);
  gv_pp_tokens_t* expanded = gv_pp_expand(pp, tokens, count);
  bool is_string = expanded->count > 0 && expanded->items[0].kind == GV_TOKEN_STRING;
  gv_pp_spell(pp, expanded->items, is_string ? 1 : expanded->count);
  *out_header = gv_pp_token_from_scratch(pp, count ? tokens : at, GV_TOKEN_STRING);
  gv_pp_tokens_give_back(pp, expanded);
  const gv_atom_t* name = out_header->atom;
  char close = name->text[0] == '<' ? '>' : '"';
  if (name->length < 3 || !strchr("<\"", name->text[0]) || name->text[name->length - 1] != close) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, out_header, "expected \"FILE\" or <FILE>");
  }
  gv_source_t* found = gv_sources_find(&pp->sources, current_reader(pp)->source, out_header);
  bool is_from_macro = tokens->kind != GV_TOKEN_STRING || (tokens->flags & GV_TOKEN_REPLACED);
  if (pp->sources.input->is_for_inlining && is_from_macro && found && !found->file.is_builtin) {
    gv_msl_fail(pp->context, GALVAN_UNSUPPORTED, out_header,
                "the metal driver does not support a local header whose name comes from a macro; "
                "write %s here",
                name->text);
  }
  return found;
}

static void obey_include(gv_pp_t* pp, const gv_token_t* name, const gv_pp_tokens_t* line) {
  gv_token_t header;
  gv_source_t* source = gv_pp_find_header(pp, name, line->items, line->count, &header);
  if (!source) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, &header, "'%.*s' file not found",
                (int)header.atom->length - 2, header.atom->text + 1);
  }
  if (gv_token_is(name, "import")) source->is_once = true;
  if ((source->is_once && source->was_read) || (source->guard && source->guard->macro)) return;
  if (pp->readers.count > GV_MSL_MAX_INCLUDE_DEPTH) {
    gv_msl_fail(pp->context, GALVAN_OUT_OF_RANGE, &header,
                "includes nest deeper than the limit of %d", GV_MSL_MAX_INCLUDE_DEPTH);
  }
  gv_pp_open(pp, source);
}

// `#line 7 "name"`, or a compiler's `# 7 "name"`.
static void obey_line(gv_pp_t* pp, const gv_token_t* name, const gv_pp_tokens_t* line) {
  gv_pp_tokens_t* words = gv_pp_tokens_take(pp);
  gv_pp_tokens_t* expanded = gv_pp_expand(pp, line->items, line->count);
  gv_pp_tokens_add(pp, words, name, name->kind == GV_TOKEN_NUMBER);
  gv_pp_tokens_add(pp, words, expanded->items, expanded->count);
  uint64_t number;
  if (words->count == 0 || !gv_parse_unsigned(words->items[0].atom->text, &number) ||
      number > INT32_MAX) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, name, "'#line' needs a line number");
  }
  gv_lexer_t* lexer = &current_reader(pp)->lexer;
  gv_source_file_t* alias = gv_msl_allocate(pp->context, 1, sizeof *alias);
  *alias = (gv_source_file_t){.path = lexer->file->path, .is_builtin = lexer->file->is_builtin};
  if (words->count > 1 && words->items[1].kind == GV_TOKEN_STRING) {
    alias->path = gv_pp_unquote(pp, words->items[1].atom);
  }
  lexer->file = alias;
  lexer->line += (uint32_t)number - 1 - words->items[0].line;
  gv_pp_tokens_give_back(pp, expanded);
  gv_pp_tokens_give_back(pp, words);
}

static void obey_message(gv_pp_t* pp, const gv_token_t* name, const gv_pp_tokens_t* line) {
  gv_pp_spell(pp, line->items, line->count);
  const char* message = gv_text_get(&pp->context->scratch);
  if (gv_token_is(name, "error")) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, name, "#error %s", message);
  }
  gv_msl_warn(pp->context, name, "#warning %s", message);
}

// Obeys the directive whose `#` was just read. Returns true if it leaves a token.
static bool obey_directive(gv_pp_t* pp, gv_token_t* token) {
  if (gv_lexer_at_line_end(&current_reader(pp)->lexer)) return false;
  gv_token_t hash = *token;
  gv_token_t name = lex(pp);
  gv_pp_tokens_t* line = read_line(pp, &name);
  bool has_token = false;
  if (opens_condition(&name) || continues_condition(&name)) {
    obey_condition(pp, &name, line);
  } else if (gv_token_is(&name, "define")) {
    gv_pp_define(pp, &name, line->items, line->count);
  } else if (gv_token_is(&name, "undef")) {
    gv_pp_set_macro(macro_name(pp, &name, line), NULL);
  } else if (is_include(&name)) {
    obey_include(pp, &name, line);
  } else if (gv_token_is(&name, "pragma")) {
    has_token = gv_pp_pragma(pp, &hash, line, token);
  } else if (gv_token_is(&name, "line") || name.kind == GV_TOKEN_NUMBER) {
    obey_line(pp, &name, line);
  } else if (gv_token_is(&name, "error") || gv_token_is(&name, "warning")) {
    obey_message(pp, &name, line);
  } else {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, &name, "unknown directive '#%s'",
                name.atom->text);
  }
  gv_pp_tokens_give_back(pp, line);
  return has_token;
}

gv_token_t gv_pp_next_from_file(gv_pp_t* pp) {
  for (;;) {
    gv_pp_reader_t* reader = current_reader(pp);
    gv_token_t token = lex(pp);
    if (token.kind != GV_TOKEN_END) {
      reader->item_count += is_at_file_level(pp);
      if (!is_directive_start(&token)) return token;
      pp->boundaries++;
      if (obey_directive(pp, &token)) return token;
      continue;
    }
    if (!is_at_file_level(pp)) fail_unterminated(pp);
    if (reader->item_count == 1) reader->source->guard = reader->guard;
    if (pp->readers.count == 1) return token;
    pp->readers.count--;
    pp->boundaries++;
  }
}
