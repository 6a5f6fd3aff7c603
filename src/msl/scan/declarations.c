// Reads one declaration or member: its extent, its kind and the names that it declares.
#include "msl/scan/outline.h"

typedef struct reader_t {
  gv_msl_context_t* context;
  const gv_outline_t* outline;
  gv_declaration_t* declaration;
  uint32_t at;
  uint32_t limit;
  uint32_t candidate;  // The latest name, which is the declarator's if nothing follows it.
  bool has_type;
  bool is_typedef;
  bool in_initializers;  // After a constructor's `:`.
} reader_t;

static gv_word_t peek(const reader_t* reader) {
  return reader->at < reader->limit ? gv_word(reader->outline, reader->at) : GV_END;
}

static void advance(reader_t* reader) { reader->at = gv_next(reader->outline, reader->at); }

static void skip_attributes(reader_t* reader) {
  while (reader->at < reader->limit &&
         gv_skip_attribute(reader->outline, reader->at) != reader->at) {
    reader->at = gv_skip_attribute(reader->outline, reader->at);
  }
}

static void accept_declarator(reader_t* reader) {
  if (reader->candidate == GV_NOWHERE) return;
  GV_LIST_PUSH(reader->context, &reader->declaration->declarators, reader->candidate);
  reader->candidate = GV_NOWHERE;
}

// Returns the last identifier of a possibly qualified name.
static uint32_t read_name(reader_t* reader) {
  uint32_t last = GV_NOWHERE;
  if (peek(reader) == GV_SCOPE) reader->at++;
  while (peek(reader) == GV_NAME) {
    last = reader->at++;
    if (gv_opens_template(reader->outline, reader->at)) advance(reader);
    if (peek(reader) != GV_SCOPE) break;
    reader->at++;
    if (peek(reader) == GV_TEMPLATE || peek(reader) == GV_NEGATE) reader->at++;
  }
  return last;
}

static void read_tag(reader_t* reader) {
  gv_declaration_t* declaration = reader->declaration;
  uint32_t tag = reader->at++;
  if (peek(reader) == GV_STRUCT) reader->at++;
  skip_attributes(reader);
  uint32_t name = read_name(reader);
  reader->has_type = true;
  if (gv_spelled(reader->outline, reader->at, "final")) reader->at++;
  if (peek(reader) == GV_COLON) {
    while (peek(reader) != GV_OPEN_BRACE && peek(reader) != GV_SEMICOLON && peek(reader)) {
      advance(reader);
    }
  }
  if (peek(reader) != GV_OPEN_BRACE && peek(reader) != GV_SEMICOLON) return;
  declaration->tag = tag;
  declaration->tag_name = name;
  if (peek(reader) != GV_OPEN_BRACE) return;
  declaration->members = reader->at;
  advance(reader);
}

static void read_operator(reader_t* reader) {
  reader->candidate = reader->at++;
  if (peek(reader) == GV_OPEN_PAREN) advance(reader);
  while (peek(reader) != GV_OPEN_PAREN && peek(reader) != GV_SEMICOLON && peek(reader)) {
    advance(reader);
  }
}

// As in `typedef void (name)(int)`.
static bool is_enclosed_name(const reader_t* reader) {
  const gv_outline_t* outline = reader->outline;
  return gv_word(outline, reader->candidate) != GV_OPERATOR &&
         gv_word(outline, reader->at + 1) == GV_NAME &&
         gv_word(outline, reader->at + 2) == GV_CLOSE_PAREN &&
         gv_word(outline, reader->at + 3) == GV_OPEN_PAREN;
}

static void read_parentheses(reader_t* reader) {
  const gv_outline_t* outline = reader->outline;
  gv_declaration_t* declaration = reader->declaration;
  gv_word_t first = gv_word(outline, reader->at + 1);
  bool is_operator = gv_word(outline, reader->candidate) == GV_OPERATOR;
  if (!is_operator && gv_is_indirection(first) && declaration->parameters == GV_NOWHERE) {
    gv_range_t inside = gv_inside(outline, reader->at);
    uint32_t name = gv_find(outline, inside, GV_NAME);
    if (name < inside.end) reader->candidate = name;
    accept_declarator(reader);
    if (gv_word(outline, name + 1) == GV_OPEN_PAREN) declaration->parameters = name + 1;
  } else if (is_enclosed_name(reader)) {
    reader->candidate = reader->at + 1;
  } else if (reader->candidate != GV_NOWHERE) {
    if (declaration->declarators.count == 0) declaration->parameters = reader->at;
    accept_declarator(reader);
  }
  advance(reader);
}

static void skip_initializer(reader_t* reader) {
  accept_declarator(reader);
  while (peek(reader) != GV_COMMA && peek(reader) != GV_SEMICOLON && peek(reader)) {
    if (peek(reader) == GV_KERNEL) {
      gv_msl_fail(reader->context, GALVAN_COMPILE_ERROR, gv_token(reader->outline, reader->at - 1),
                  "expected ';' after this");
    }
    advance(reader);
  }
}

static void read_braces(reader_t* reader) {
  const gv_outline_t* outline = reader->outline;
  gv_declaration_t* declaration = reader->declaration;
  bool follows_name =
      gv_word(outline, reader->at - 1) == GV_NAME || gv_closes_template(outline, reader->at - 1);
  if (declaration->parameters != GV_NOWHERE && !(reader->in_initializers && follows_name)) {
    declaration->body = reader->at;
    declaration->is_complete = true;
  }
  accept_declarator(reader);
  advance(reader);
}

static void read_identifier(reader_t* reader) {
  bool follows_comma = gv_word(reader->outline, reader->at - 1) == GV_COMMA;
  uint32_t name = read_name(reader);
  if (peek(reader) == GV_OPERATOR || reader->in_initializers) return;
  if (reader->declaration->parameters != GV_NOWHERE && !follows_comma) return;
  // A constructor has no type before its name.
  if (reader->has_type || peek(reader) == GV_OPEN_PAREN) reader->candidate = name;
  reader->has_type = true;
}

static void read_colon(reader_t* reader) {
  if (reader->declaration->parameters != GV_NOWHERE) {
    reader->in_initializers = true;
    reader->at++;
  } else {
    skip_initializer(reader);
  }
}

static void read_piece(reader_t* reader) {
  gv_declaration_t* declaration = reader->declaration;
  gv_word_t word = peek(reader);
  switch (word) {
    case GV_NAME:
    case GV_SCOPE: read_identifier(reader); return;
    case GV_STRUCT:
    case GV_ENUM: read_tag(reader); return;
    case GV_OPERATOR: read_operator(reader); return;
    case GV_OPEN_PAREN: read_parentheses(reader); return;
    case GV_OPEN_BRACE: read_braces(reader); return;
    case GV_ASSIGN: skip_initializer(reader); return;
    case GV_COLON: read_colon(reader); return;
    case GV_COMMA: accept_declarator(reader); break;
    case GV_SEMICOLON:
      accept_declarator(reader);
      declaration->is_complete = true;
      break;
    case GV_DECLTYPE:
      reader->has_type = true;
      if (gv_word(reader->outline, reader->at + 1) == GV_OPEN_PAREN) reader->at++;
      break;
    case GV_KERNEL: declaration->is_kernel = true; break;
    case GV_STATIC: declaration->is_static = true; break;
    case GV_TYPEDEF: reader->is_typedef = true; break;
    default: reader->has_type |= gv_is_fundamental(word); break;
  }
  advance(reader);
}

// Reads what ends at the next `;` and declares at most one name.
static void read_simple(reader_t* reader, gv_declaration_kind_t kind) {
  gv_declaration_t* declaration = reader->declaration;
  declaration->kind = kind;
  reader->at++;
  if (kind == GV_DECLARES_ALIAS) {
    if (peek(reader) == GV_TYPENAME) reader->at++;
    reader->candidate = read_name(reader);
    if (peek(reader) == GV_OPERATOR) reader->candidate = reader->at;
    accept_declarator(reader);
  }
  reader->at = gv_find(reader->outline, (gv_range_t){reader->at, reader->limit}, GV_SEMICOLON);
  declaration->is_complete = reader->at < reader->limit;
  reader->at++;
}

static void read_general(reader_t* reader) {
  gv_declaration_t* declaration = reader->declaration;
  bool is_instantiation = peek(reader) == GV_TEMPLATE;
  bool is_extern_template =
      peek(reader) == GV_SPECIFIER && gv_word(reader->outline, reader->at + 1) == GV_TEMPLATE;
  while (!declaration->is_complete) {
    skip_attributes(reader);
    if (!peek(reader)) break;
    read_piece(reader);
  }
  if (is_extern_template) return;
  if (is_instantiation) {
    declaration->kind = GV_DECLARES_INSTANTIATION;
  } else if (reader->is_typedef) {
    declaration->kind = GV_DECLARES_ALIAS;
  } else if (declaration->parameters != GV_NOWHERE) {
    declaration->kind = GV_DECLARES_FUNCTION;
  } else if (declaration->declarators.count > 0) {
    declaration->kind = GV_DECLARES_VARIABLE;
  } else if (declaration->tag != GV_NOWHERE) {
    declaration->kind = GV_DECLARES_TYPE;
  }
}

gv_declaration_t gv_declaration_read(gv_msl_context_t* context, const gv_outline_t* outline,
                                     gv_range_t range) {
  gv_declaration_t declaration = {0};
  declaration.header = declaration.parameters = declaration.body = GV_NOWHERE;
  declaration.tag = declaration.tag_name = declaration.members = GV_NOWHERE;
  reader_t reader = {context, outline, &declaration, range.begin, range.end, GV_NOWHERE};
  while (peek(&reader) == GV_TEMPLATE && gv_opens_template(outline, reader.at + 1)) {
    declaration.header = reader.at + 1;
    reader.at = gv_next(outline, reader.at + 1);
  }
  declaration.specifiers = reader.at;
  gv_word_t first = peek(&reader);
  if (first == GV_ACCESS || first == GV_PRAGMA) {
    reader.at += first == GV_ACCESS ? 2 : 1;
    declaration.is_complete = true;
  } else if (first == GV_STATIC_ASSERT) {
    read_simple(&reader, GV_DECLARES_ASSERTION);
  } else if (first == GV_USING && gv_word(outline, reader.at + 1) == GV_NAMESPACE) {
    read_simple(&reader, GV_DECLARES_DIRECTIVE);
  } else if (first == GV_USING || first == GV_NAMESPACE) {
    read_simple(&reader, GV_DECLARES_ALIAS);
  } else {
    read_general(&reader);
  }
  declaration.range = (gv_range_t){range.begin, reader.at < range.end ? reader.at : range.end};
  declaration.name =
      declaration.declarators.count ? declaration.declarators.items[0] : declaration.tag_name;
  return declaration;
}
