// The expression after `#if`, by precedence climbing over 64-bit integers.
#include "base/memory.h"
#include "base/strings.h"
#include "msl/preprocess/preprocessor.h"

typedef struct value_t {
  uint64_t bits;
  bool is_unsigned;
} value_t;

typedef struct parser_t {
  gv_msl_context_t* context;
  const gv_token_t* directive;
  const gv_token_t* tokens;
  size_t count;
  size_t next;
  size_t depth;
  size_t unevaluated;  // Inside an operand that `&&`, `||` or `?:` skips, where no error counts.
} parser_t;

static const struct {
  const char* spelling;
  int precedence;
} binary_operators[] = {
    {"*", 10}, {"/", 10}, {"%", 10}, {"+", 9},  {"-", 9},  {"<<", 8},
    {">>", 8}, {"<", 7},  {">", 7},  {"<=", 7}, {">=", 7}, {"==", 6},
    {"!=", 6}, {"&", 5},  {"^", 4},  {"|", 3},  {"&&", 2}, {"||", 1},
};

static _Noreturn void fail(const parser_t* parser, const char* message) {
  const gv_token_t* at =
      parser->next < parser->count ? &parser->tokens[parser->next] : parser->directive;
  gv_msl_fail(parser->context, GALVAN_COMPILE_ERROR, at, "%s in the condition", message);
}

static bool accept(parser_t* parser, const char* spelling) {
  bool is_next =
      parser->next < parser->count && gv_token_is(&parser->tokens[parser->next], spelling);
  parser->next += is_next;
  return is_next;
}

static value_t parse_number(const parser_t* parser, const char* text) {
  unsigned base = text[0] != '0'            ? 10
                  : (text[1] | 0x20) == 'x' ? 16
                  : (text[1] | 0x20) == 'b' ? 2
                                            : 8;
  if (base == 16 || base == 2) text += 2;
  uint64_t bits = 0;
  for (; gv_digit_value(*text) < base || *text == '\''; text++) {
    if (*text == '\'') continue;
    if (bits > (UINT64_MAX - gv_digit_value(*text)) / base) fail(parser, "too large a number");
    bits = bits * base + gv_digit_value(*text);
  }
  if (text[strspn(text, "uUlL")]) fail(parser, "expected an integer");
  return (value_t){bits, strpbrk(text, "uU") || bits > INT64_MAX};
}

static value_t parse_character(const parser_t* parser, const char* text) {
  static const char escapes[] = "n\nt\tr\ra\ab\bf\fv\v\\\\''\"\"??";
  // Whether a larger code is negative depends on the type that a prefix gives.
  unsigned largest = text[0] == '\'' ? 0xFF : 0x7F;
  bool is_unsigned = (text[0] | 0x20) == 'u' && text[1] == '\'';
  text = strchr(text, '\'') + 1;
  unsigned code = (unsigned char)*text++;
  if (code == '\\' && (*text == 'x' || gv_digit_value(*text) < 8)) {
    unsigned base = *text == 'x' ? 16 : 8;
    text += *text == 'x';
    for (code = 0; gv_digit_value(*text) < base && code <= largest; text++) {
      code = code * base + gv_digit_value(*text);
    }
  } else if (code == '\\') {
    const char* escape = strchr(escapes, *text++);
    if (!escape) fail(parser, "unknown escape sequence");
    code = (unsigned char)escape[1];
  }
  if (code > largest) fail(parser, "too large a character");
  if (*text != '\'') fail(parser, "expected one character");
  return (value_t){code < 0x80 ? code : code | ~UINT64_C(0xFF), is_unsigned};
}

static value_t parse_conditional(parser_t* parser);

static value_t parse_primary(parser_t* parser) {
  if (accept(parser, "(")) {
    value_t value = parse_conditional(parser);
    if (!accept(parser, ")")) fail(parser, "expected ')'");
    return value;
  }
  if (parser->next == parser->count) fail(parser, "expected a value");
  const gv_token_t* token = &parser->tokens[parser->next];
  value_t value = {gv_token_is(token, "true"), false};
  if (token->kind == GV_TOKEN_NUMBER) {
    value = parse_number(parser, token->atom->text);
  } else if (token->kind == GV_TOKEN_CHARACTER) {
    value = parse_character(parser, token->atom->text);
  } else if (token->kind != GV_TOKEN_IDENTIFIER) {
    fail(parser, "expected a value");
  }
  parser->next++;
  return value;
}

static void descend(parser_t* parser) {
  // Each bracket takes two levels.
  if (++parser->depth <= 2 * GV_MSL_MAX_BRACKET_DEPTH + 2) return;
  gv_msl_fail(parser->context, GALVAN_OUT_OF_RANGE, parser->directive,
              "the condition nests deeper than the limit of %d", GV_MSL_MAX_BRACKET_DEPTH);
}

static value_t parse_unary(parser_t* parser) {
  descend(parser);
  value_t value;
  if (accept(parser, "+")) {
    value = parse_unary(parser);
  } else if (accept(parser, "-")) {
    value = parse_unary(parser);
    value.bits = -value.bits;
  } else if (accept(parser, "~")) {
    value = parse_unary(parser);
    value.bits = ~value.bits;
  } else if (accept(parser, "!")) {
    value = (value_t){parse_unary(parser).bits == 0, false};
  } else {
    value = parse_primary(parser);
  }
  parser->depth--;
  return value;
}

static uint64_t divide(const parser_t* parser, bool wants_remainder, uint64_t a, uint64_t b,
                       bool is_unsigned) {
  if (b == 0 && !parser->unevaluated) fail(parser, "division by zero");
  if (b == 0) return 0;
  if (is_unsigned) return wants_remainder ? a % b : a / b;
  if (b == UINT64_MAX) return wants_remainder ? 0 : -a;
  return (uint64_t)(wants_remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static value_t shift(char direction, value_t a, uint64_t count) {
  uint64_t sign = direction == '>' && !a.is_unsigned && a.bits > INT64_MAX ? UINT64_MAX : 0;
  // C++ leaves larger counts undefined; these results are clang's.
  if (count > 63 && direction == '<') return (value_t){0, a.is_unsigned};
  count = GV_MIN((uint32_t)count, 63);
  return (value_t){direction == '<' ? a.bits << count : ((a.bits ^ sign) >> count) ^ sign,
                   a.is_unsigned};
}

static value_t apply(const parser_t* parser, const char* spelling, value_t left, value_t right) {
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  uint64_t a = left.bits;
  uint64_t b = right.bits;
  bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
  bool is_doubled = spelling[0] == spelling[1];
  bool or_equal = spelling[1] == '=';
  switch (spelling[0]) {
    case '*': return (value_t){a * b, is_unsigned};
    case '/':
    case '%': return (value_t){divide(parser, spelling[0] == '%', a, b, is_unsigned), is_unsigned};
    case '+': return (value_t){a + b, is_unsigned};
    case '-': return (value_t){a - b, is_unsigned};
    case '<': return is_doubled ? shift('<', left, b) : (value_t){a == b ? or_equal : is_less};
    case '>': return is_doubled ? shift('>', left, b) : (value_t){a == b ? or_equal : !is_less};
    case '=': return (value_t){a == b};
    case '!': return (value_t){a != b};
    case '^': return (value_t){a ^ b, is_unsigned};
    case '&': return is_doubled ? (value_t){a && b} : (value_t){a & b, is_unsigned};
    default: return is_doubled ? (value_t){a || b} : (value_t){a | b, is_unsigned};
  }
}

static value_t parse_binary(parser_t* parser, int lowest_precedence) {
  value_t left = parse_unary(parser);
  for (size_t i = 0; i < GV_COUNT(binary_operators);) {
    const char* spelling = binary_operators[i].spelling;
    int precedence = binary_operators[i++].precedence;
    if (precedence < lowest_precedence || !accept(parser, spelling)) continue;
    bool is_skipped = strcmp(spelling, left.bits ? "||" : "&&") == 0;
    parser->unevaluated += is_skipped;
    value_t right = parse_binary(parser, precedence + 1);
    parser->unevaluated -= is_skipped;
    left = apply(parser, spelling, left, right);
    i = 0;
  }
  return left;
}

static value_t parse_arm(parser_t* parser, bool is_chosen) {
  parser->unevaluated += !is_chosen;
  value_t value = parse_conditional(parser);
  parser->unevaluated -= !is_chosen;
  return value;
}

static value_t parse_conditional(parser_t* parser) {
  descend(parser);
  value_t value = parse_binary(parser, 1);
  if (accept(parser, "?")) {
    value_t first = parse_arm(parser, value.bits != 0);
    if (!accept(parser, ":")) fail(parser, "expected ':'");
    value_t second = parse_arm(parser, value.bits == 0);
    value =
        (value_t){value.bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
  }
  parser->depth--;
  return value;
}

bool gv_pp_evaluate(gv_pp_t* pp, const gv_token_t* at, const gv_pp_tokens_t* line) {
  pp->is_in_condition = true;
  gv_pp_tokens_t* tokens = gv_pp_expand(pp, line->items, line->count);
  pp->is_in_condition = false;
  gv_pp_spend(pp, 4 * tokens->count);
  for (size_t i = 0; i < tokens->count; i++) gv_replace_alternative(pp->context, &tokens->items[i]);
  parser_t parser = {pp->context, at, tokens->items, tokens->count};
  value_t value = parse_conditional(&parser);
  if (parser.next < parser.count) fail(&parser, "expected an operator");
  gv_pp_tokens_give_back(pp, tokens);
  return value.bits != 0;
}
