// Precedence climbing over 64-bit integers. Anything that it does not know fails the evaluation.
#include "msl/scan/evaluate.h"

#include "base/memory.h"

enum { MAX_DEPTH = 200 };

typedef struct parser_t {
  gv_evaluator_t* evaluator;
  const gv_outline_t* outline;
  gv_range_t rest;
  int depth;
  bool failed;
} parser_t;

static int64_t parse_conditional(parser_t* parser);

bool gv_evaluator_spend(gv_evaluator_t* evaluator, size_t steps) {
  bool enough = evaluator->budget >= steps;
  evaluator->budget = enough ? evaluator->budget - steps : 0;
  return enough;
}

static int64_t fail(parser_t* parser) {
  parser->failed = true;
  parser->rest.begin = parser->rest.end;
  return 0;
}

static gv_word_t peek(const parser_t* parser) {
  return gv_is_empty(parser->rest) ? GV_END : gv_word(parser->outline, parser->rest.begin);
}

static int64_t parse_range(parser_t* parser, gv_range_t range) {
  parser_t inner = {parser->evaluator, parser->outline, range, parser->depth + 1};
  int64_t value = parse_conditional(&inner);
  return inner.failed || !gv_is_empty(inner.rest) ? fail(parser) : value;
}

bool gv_parse_integer(const char* text, uint64_t* out_value) {
  unsigned base = text[0] == '0' ? 8 : 10;
  if (base == 8 && text[1] && strchr("xXbB", text[1])) {
    base = (text[1] | 0x20) == 'x' ? 16 : 2;
    text += 2;
  }
  uint64_t value = 0;
  for (; *text && !strchr("uUlL", *text); text++) {
    if (*text == '\'') continue;
    unsigned digit = *text <= '9' ? (unsigned)(*text - '0') : (unsigned)((*text | 0x20) - 'a' + 10);
    if (digit >= base || value > (UINT64_MAX - digit) / base) return false;
    value = value * base + digit;
  }
  *out_value = value;
  return text[strspn(text, "uUlL")] == '\0';
}

static bool same_name(const gv_outline_t* outline, uint32_t a, uint32_t b) {
  return a < outline->count && b < outline->count &&
         outline->tokens[a].atom == outline->tokens[b].atom;
}

// How well a declaration suits the name's qualifier and the current scope; 0 if not at all.
static uint32_t rank(const gv_evaluator_t* evaluator, uint32_t name, const gv_naming_t* naming) {
  const gv_outline_t* outline = evaluator->outline;
  const gv_declaration_t* declaration = gv_named(outline, naming);
  bool is_enumerator = gv_word(outline, declaration->tag) == GV_ENUM &&
                       declaration->members < naming->token &&
                       naming->token < outline->partners[declaration->members];
  if (gv_word(outline, name - 1) == GV_SCOPE && gv_word(outline, name - 2) == GV_NAME) {
    bool in_enum = is_enumerator && (same_name(outline, name - 2, declaration->tag_name) ||
                                     same_name(outline, name - 2, declaration->name));
    if (!in_enum && declaration->scope->name != outline->tokens[name - 2].atom) return 0;
  } else if (is_enumerator && gv_word(outline, declaration->tag + 1) == GV_STRUCT &&
             name > declaration->range.end) {
    return 0;
  }
  for (const gv_namespace_t* scope = evaluator->scope; scope; scope = scope->parent) {
    if (scope == declaration->scope) return 2 + scope->depth;
  }
  return 1;
}

const gv_naming_t* gv_look_up(gv_evaluator_t* evaluator, uint32_t name) {
  const gv_naming_t* best = NULL;
  uint32_t best_rank = 0;
  for (const gv_naming_t* naming = gv_namings(evaluator->outline, name); naming;
       naming = naming->next) {
    if (!gv_evaluator_spend(evaluator, 1 + evaluator->scope->depth)) return NULL;
    // Functions here are also the members that are defined outside the named class.
    if (gv_named(evaluator->outline, naming)->kind == GV_DECLARES_FUNCTION) continue;
    uint32_t candidate = naming->token < name ? rank(evaluator, name, naming) : 0;
    if (candidate > best_rank) {
      best = naming;
      best_rank = candidate;
    }
  }
  return best;
}

// Counts up from the nearest initializer before `name` in the enumeration's `list`.
static bool enumerator_value(parser_t* parser, gv_range_t list, uint32_t name, int64_t* out_value) {
  gv_range_t initializer = {0, 0};
  uint64_t distance = UINT64_MAX;
  for (gv_range_t item; gv_take_item(parser->outline, &list, &item);) {
    if (!gv_evaluator_spend(parser->evaluator, item.end - item.begin + 1)) break;
    uint32_t assign = gv_find(parser->outline, item, GV_ASSIGN);
    distance = assign < item.end ? 0 : distance + 1;
    if (assign < item.end) initializer = (gv_range_t){assign + 1, item.end};
    if (!same_name(parser->outline, item.begin, name)) continue;
    uint64_t base = gv_is_empty(initializer) ? 0 : (uint64_t)parse_range(parser, initializer);
    *out_value = (int64_t)(base + distance);
    return true;
  }
  return false;
}

static bool declared_value(parser_t* parser, const gv_declaration_t* declaration, uint32_t name,
                           int64_t* out_value) {
  const gv_outline_t* outline = parser->outline;
  if (gv_word(outline, declaration->tag) == GV_ENUM && declaration->members != GV_NOWHERE) {
    return enumerator_value(parser, gv_inside(outline, declaration->members), name, out_value);
  }
  if (!gv_evaluator_spend(parser->evaluator, declaration->declarators.count)) return false;
  for (size_t i = 0; i < declaration->declarators.count; i++) {
    uint32_t at = declaration->declarators.items[i];
    if (declaration->kind != GV_DECLARES_VARIABLE || !same_name(outline, at, name)) continue;
    gv_range_t value = {at + 1 + (gv_word(outline, at + 1) == GV_ASSIGN),
                        declaration->range.end - 1};
    value.end = gv_find(outline, value, GV_COMMA);
    *out_value = parse_range(parser, value);
    return true;
  }
  return false;
}

static int64_t member_value(parser_t* parser, uint32_t owner, uint32_t name) {
  const gv_naming_t* naming = gv_look_up(parser->evaluator, owner);
  uint32_t brace = naming ? gv_named(parser->outline, naming)->members : GV_NOWHERE;
  if (brace == GV_NOWHERE) return fail(parser);
  gv_range_t rest = gv_inside(parser->outline, brace);
  if (!gv_evaluator_spend(parser->evaluator, rest.end - rest.begin)) return fail(parser);
  while (!gv_is_empty(rest)) {
    gv_declaration_t member =
        gv_declaration_read(parser->evaluator->context, parser->outline, rest);
    int64_t value;
    if (declared_value(parser, &member, name, &value)) return value;
    rest.begin = member.range.end;
  }
  return fail(parser);
}

static int64_t template_argument_value(parser_t* parser, uint32_t name) {
  gv_range_t parameters = parser->evaluator->template_parameters;
  gv_range_t arguments = parser->evaluator->template_arguments;
  parser->evaluator->used_template = true;
  for (gv_range_t parameter; gv_take_item(parser->outline, &parameters, &parameter);) {
    if (!gv_evaluator_spend(parser->evaluator, parameter.end - parameter.begin + 1)) break;
    gv_range_t argument = {gv_find(parser->outline, parameter, GV_ASSIGN) + 1, parameter.end};
    gv_take_item(parser->outline, &arguments, &argument);
    if (same_name(parser->outline, gv_declared_name(parser->outline, parameter), name)) {
      return parse_range(parser, argument);
    }
  }
  return fail(parser);
}

static int64_t name_value(parser_t* parser, uint32_t name) {
  gv_evaluator_t* evaluator = parser->evaluator;
  if (parser->outline->roles[name] & GV_ROLE_LOCAL) return template_argument_value(parser, name);
  const gv_naming_t* naming = gv_look_up(evaluator, name);
  if (!naming) {
    bool is_qualified = gv_word(parser->outline, name - 1) == GV_SCOPE;
    return is_qualified ? member_value(parser, name - 2, name) : fail(parser);
  }
  const gv_declaration_t* declaration = gv_named(parser->outline, naming);
  const gv_namespace_t* scope = evaluator->scope;
  evaluator->scope = declaration->scope;
  int64_t value = 0;
  bool found = declared_value(parser, declaration, name, &value);
  evaluator->scope = scope;
  return found ? value : fail(parser);
}

static bool is_integer_type(const gv_outline_t* outline, uint32_t at) {
  return gv_names_integer(outline, at) && !gv_spelled(outline, at, "bool");
}

static int64_t parse_unary(parser_t* parser);

static int64_t parse_primary(parser_t* parser) {
  const gv_outline_t* outline = parser->outline;
  uint32_t at = parser->rest.begin;
  gv_word_t word = peek(parser);
  parser->rest.begin = gv_next(outline, at);
  uint64_t number;
  if (word == GV_NUMBER && gv_parse_integer(gv_spelling(outline, at), &number))
    return (int64_t)number;
  if (gv_spelled(outline, at, "true")) return 1;
  if (gv_spelled(outline, at, "false")) return 0;
  if (word == GV_CAST && gv_opens_template(outline, at + 1)) {
    parser->rest.begin = gv_next(outline, at + 1);
    return parse_unary(parser);
  }
  if (is_integer_type(outline, at)) return parse_unary(parser);
  if (word == GV_OPEN_PAREN || word == GV_OPEN_BRACE) {
    bool is_cast = is_integer_type(outline, at + 1) && gv_word(outline, at + 2) != GV_OPEN_PAREN;
    return is_cast ? parse_unary(parser) : parse_range(parser, gv_inside(outline, at));
  }
  if (word != GV_NAME && word != GV_SCOPE) return fail(parser);
  uint32_t end = gv_name_end(outline, at);
  parser->rest.begin = end;
  return gv_word(outline, end - 1) == GV_NAME ? name_value(parser, end - 1) : fail(parser);
}

static int64_t parse_unary(parser_t* parser) {
  if (!peek(parser) || parser->depth >= MAX_DEPTH || !gv_evaluator_spend(parser->evaluator, 1)) {
    return fail(parser);
  }
  parser->depth++;
  bool has_prefix = peek(parser) == GV_SIGN || peek(parser) == GV_NEGATE;
  const char* prefix = has_prefix ? gv_spelling(parser->outline, parser->rest.begin++) : "+";
  uint64_t value = (uint64_t)(has_prefix ? parse_unary(parser) : parse_primary(parser));
  parser->depth--;
  switch (prefix[0]) {
    case '-': return (int64_t)(0 - value);
    case '~': return (int64_t)~value;
    case '!': return !value;
    default: return (int64_t)value;
  }
}

static const struct {
  const char* spelling;
  int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                 {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                 {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};

static int next_precedence(const parser_t* parser) {
  for (size_t i = 0; peek(parser) && i < GV_COUNT(operators); i++) {
    if (gv_spelled(parser->outline, parser->rest.begin, operators[i].spelling)) {
      return operators[i].precedence;
    }
  }
  return 0;
}

static int64_t apply(parser_t* parser, const char* op, int64_t a, int64_t b) {
  bool is_doubled = op[1] == op[0];
  switch (op[0]) {
    case '|': return is_doubled ? a || b : a | b;
    case '&': return is_doubled ? a && b : a & b;
    case '^': return a ^ b;
    case '=': return a == b;
    case '!': return a != b;
    case '<': return is_doubled ? (int64_t)((uint64_t)a << (b & 63)) : a < b || (op[1] && a == b);
    case '>': return is_doubled ? a >> (b & 63) : a > b || (op[1] && a == b);
    case '+': return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-': return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*': return (int64_t)((uint64_t)a * (uint64_t)b);
    default:
      if (b == 0 || (a == INT64_MIN && b == -1)) return fail(parser);
      return op[0] == '/' ? a / b : a % b;
  }
}

static int64_t parse_binary(parser_t* parser, int lowest) {
  int64_t value = parse_unary(parser);
  for (int precedence; (precedence = next_precedence(parser)) >= lowest;) {
    const char* op = gv_spelling(parser->outline, parser->rest.begin++);
    value = apply(parser, op, value, parse_binary(parser, precedence + 1));
  }
  return value;
}

static int64_t parse_conditional(parser_t* parser) {
  int64_t condition = parse_binary(parser, 1);
  if (peek(parser) != GV_QUESTION) return condition;
  parser->rest.begin++;
  parser->depth++;
  int64_t if_true = parse_conditional(parser);
  if (peek(parser) != GV_COLON) return fail(parser);
  parser->rest.begin++;
  int64_t if_false = parse_conditional(parser);
  parser->depth--;
  return condition ? if_true : if_false;
}

bool gv_evaluate(gv_evaluator_t* evaluator, gv_range_t expression, int64_t* out_value) {
  parser_t parser = {evaluator, evaluator->outline};
  *out_value = parse_range(&parser, expression);
  return !parser.failed;
}
