// Lines are spliced before lexing, so a token is one run of bytes; only a raw string is read from
// the original text. The lexer counts the splices that it passes to keep that text's lines and
// columns.
#include "msl/preprocess/lexer.h"

#include "base/memory.h"

enum { MAX_RAW_DELIMITER = 16 };

typedef struct alternative_t {
  const char* spelling;
  const char* punctuator;
} alternative_t;

static const alternative_t operator_words[] = {
    {"and", "&&"},   {"or", "||"},     {"not", "!"},     {"xor", "^"},
    {"bitand", "&"}, {"bitor", "|"},   {"compl", "~"},   {"and_eq", "&="},
    {"or_eq", "|="}, {"xor_eq", "^="}, {"not_eq", "!="},
};

static const alternative_t digraphs[] = {
    {"<%", "{"}, {"%>", "}"}, {"<:", "["}, {":>", "]"}, {"%:", "#"}, {"%:%:", "##"},
};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

static bool is_word_character(char c) {
  unsigned lower = (unsigned char)c | 0x20u;
  return (lower >= 'a' && lower <= 'z') || is_digit(c) || c == '_' || c == '$' || lower >= 0x80;
}

// Editors leave no-break spaces in pasted code, and joined files keep their byte order marks.
static size_t unicode_blank_length(const char* at) {
  if (at[0] == '\xC2' && at[1] == '\xA0') return 2;
  return at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF' ? 3 : 0;
}

gv_spliced_t gv_splice_lines(gv_msl_context_t* context, const char* text, size_t size) {
  GV_LIST(gv_splice_t) splices = {0};
  char* joined = NULL;
  size_t length = 0;
  const char* copied = text;
  const char* end = text + size;
  for (const char* at = text; (at = memchr(at, '\\', (size_t)(end - at)));) {
    const char* backslash = at++;
    while (is_blank(*at)) at++;
    if (*at != '\n') continue;
    if (!joined) joined = gv_msl_allocate(context, size + 1, 1);
    memcpy(joined + length, copied, (size_t)(backslash - copied));
    length += (size_t)(backslash - copied);
    copied = ++at;
    GV_LIST_PUSH(context, &splices, ((gv_splice_t){length, backslash, at}));
  }
  if (!joined) return (gv_spliced_t){text, size};
  memcpy(joined + length, copied, (size_t)(end - copied));
  return (gv_spliced_t){joined, length + (size_t)(end - copied), splices.items, splices.count};
}

gv_lexer_t gv_lexer_start(gv_msl_context_t* context, const gv_source_file_t* file,
                          gv_spliced_t input) {
  return (gv_lexer_t){.context = context,
                      .file = file,
                      .input = input,
                      .at = input.text,
                      .line_start = input.text,
                      .line = 1,
                      .pending_flags = GV_TOKEN_LINE_START};
}

gv_lexer_t gv_lexer_start_text(gv_msl_context_t* context, const gv_token_t* at, const char* text) {
  gv_lexer_t lexer = gv_lexer_start(context, at->file, (gv_spliced_t){text, strlen(text)});
  lexer.line = at->line;
  lexer.pending_flags = 0;
  return lexer;
}

static const char* text_end(const gv_lexer_t* lexer) {
  return lexer->input.text + lexer->input.size;
}

// A token without a spelling yet, at the lexer's position.
static gv_token_t begin_token(gv_lexer_t* lexer) {
  for (; lexer->next_splice < lexer->input.splice_count; lexer->next_splice++) {
    const char* splice = lexer->input.text + lexer->input.splices[lexer->next_splice].offset;
    if (splice > lexer->at) break;
    lexer->line++;
    lexer->line_start = GV_MAX(lexer->line_start, splice);
  }
  size_t column = (size_t)(lexer->at - lexer->line_start) + 1;
  return (gv_token_t){.file = lexer->file,
                      .line = lexer->line,
                      .column = (uint16_t)GV_MIN(column, UINT16_MAX),
                      .flags = lexer->pending_flags};
}

// Moves to `end`, over text that can hold newlines.
static void advance_over_lines(gv_lexer_t* lexer, const char* end) {
  for (const char* at = lexer->at; (at = memchr(at, '\n', (size_t)(end - at)));) {
    lexer->line++;
    lexer->line_start = ++at;
  }
  lexer->at = end;
}

static void skip_block_comment(gv_lexer_t* lexer) {
  const char* body = lexer->at + 2;
  const char* close = memmem(body, (size_t)(text_end(lexer) - body), "*/", 2);
  if (!close) {
    gv_token_t at = begin_token(lexer);
    gv_msl_fail(lexer->context, GALVAN_COMPILE_ERROR, &at, "unterminated comment");
  }
  advance_over_lines(lexer, close + 2);
}

bool gv_lexer_at_line_end(gv_lexer_t* lexer) {
  for (;; lexer->pending_flags |= GV_TOKEN_SPACE_BEFORE) {
    const char* at = lexer->at;
    if (is_blank(*at)) {
      while (is_blank(*at)) at++;
      lexer->at = at;
    } else if (at[0] == '/' && at[1] == '/') {
      const char* newline = memchr(at, '\n', (size_t)(text_end(lexer) - at));
      lexer->at = newline ? newline : text_end(lexer);
    } else if (at[0] == '/' && at[1] == '*') {
      skip_block_comment(lexer);
    } else if (unicode_blank_length(at)) {
      lexer->at += unicode_blank_length(at);
    } else {
      return *at == '\n' || at == text_end(lexer);
    }
  }
}

static const char* scan_number(const char* at) {
  for (at++;; at++) {
    bool is_exponent = (at[-1] | 0x20) == 'e' || (at[-1] | 0x20) == 'p';
    bool is_sign = (*at == '+' || *at == '-') && is_exponent;
    bool is_separator = *at == '\'' && is_word_character(at[1]);
    if (unicode_blank_length(at)) return at;
    if (!is_word_character(*at) && *at != '.' && !is_sign && !is_separator) return at;
  }
}

// Scans from the opening quote. An unterminated one takes the rest of its line.
static const char* scan_quoted(const char* at, uint8_t* out_kind) {
  char quote = *at++;
  for (; *at && *at != '\n' && *at != quote; at++) {
    if (*at == '\\' && at[1] && at[1] != '\n') at++;
  }
  *out_kind = *at != quote ? GV_TOKEN_OTHER : quote == '"' ? GV_TOKEN_STRING : GV_TOKEN_CHARACTER;
  return at + (*at == quote);
}

// Splices between the quotes stay, so the string is read and spelled from the original text.
static const char* scan_raw_string(gv_lexer_t* lexer, const char* spliced_quote,
                                   gv_token_t* token) {
  const gv_spliced_t* input = &lexer->input;
  size_t offset = (size_t)(spliced_quote - input->text), next = lexer->next_splice;
  while (next < input->splice_count && input->splices[next].offset <= offset) next++;
  const char* quote = spliced_quote;
  if (next < input->splice_count) {
    quote = input->splices[next].start - (input->splices[next].offset - offset);
  }
  char close[MAX_RAW_DELIMITER + 3] = ")";
  size_t length = strcspn(quote + 1, "()\\ \t\n");
  const char* end = NULL;
  if (length <= MAX_RAW_DELIMITER && quote[1 + length] == '(') {
    memcpy(close + 1, quote + 1, length);
    close[1 + length] = '"';
    end = strstr(quote, close);
  }
  if (!end) gv_msl_fail(lexer->context, GALVAN_COMPILE_ERROR, token, "unterminated raw string");
  size_t size = (size_t)(end - quote) + length + 2;
  const char* text = gv_msl_format(lexer->context, "%.*s%.*s", (int)(spliced_quote - lexer->at),
                                   lexer->at, (int)size, quote);
  token->atom = gv_msl_intern(lexer->context, text, strlen(text));
  for (; next < input->splice_count && input->splices[next].start < end; next++) {
    size -= (size_t)(input->splices[next].end - input->splices[next].start);
  }
  advance_over_lines(lexer, spliced_quote + size);
  return lexer->at;
}

static bool is_encoding_prefix(const char* text, size_t length) {
  if (length == 2) return text[0] == 'u' && text[1] == '8';
  return length == 0 || (length == 1 && strchr("LuU", text[0]));
}

// Scans an identifier, or a literal that has a prefix.
static const char* scan_word(gv_lexer_t* lexer, gv_token_t* token) {
  const char* start = lexer->at;
  const char* at = start;
  while (is_word_character(*at) && !unicode_blank_length(at)) at++;
  size_t length = (size_t)(at - start);
  token->kind = GV_TOKEN_IDENTIFIER;
  if (*at != '"' && *at != '\'') return at;
  if (is_encoding_prefix(start, length)) return scan_quoted(at, &token->kind);
  if (*at != '"' || at[-1] != 'R' || !is_encoding_prefix(start, length - 1)) return at;
  token->kind = GV_TOKEN_STRING;
  return scan_raw_string(lexer, at, token);
}

// 0 if there is no punctuator at `at`.
static size_t punctuator_length(const char* at) {
  switch (at[0]) {
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case ',':
    case ';':
    case '?':
    case '~': return 1;
    case '#': return at[1] == '#' ? 2 : 1;
    case ':': return at[1] == ':' || at[1] == '>' ? 2 : 1;
    case '%':
      if (at[1] == ':') return at[2] == '%' && at[3] == ':' ? 4 : 2;
      return at[1] == '=' || at[1] == '>' ? 2 : 1;
    case '.': return at[1] == '.' && at[2] == '.' ? 3 : at[1] == '*' ? 2 : 1;
    case '*':
    case '/':
    case '^':
    case '!':
    case '=': return at[1] == '=' ? 2 : 1;
    case '+':
    case '&':
    case '|': return at[1] == '=' || at[1] == at[0] ? 2 : 1;
    case '-':
      if (at[1] == '>') return at[2] == '*' ? 3 : 2;
      return at[1] == '=' || at[1] == '-' ? 2 : 1;
    case '<':
      // `a<::b>` starts with no digraph, but `a<::>` and `a<:::b:>` do.
      if (at[1] == ':') return at[2] == ':' && at[3] != ':' && at[3] != '>' ? 1 : 2;
      if (at[1] == '<') return at[2] == '=' ? 3 : 2;
      return at[1] == '=' || at[1] == '%' ? 2 : 1;
    case '>':
      if (at[1] == '>') return at[2] == '=' ? 3 : 2;
      return at[1] == '=' ? 2 : 1;
    default: return 0;
  }
}

static const char* scan_token(gv_lexer_t* lexer, gv_token_t* token) {
  const char* at = lexer->at;
  if (at == text_end(lexer)) return at;
  if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
    token->kind = GV_TOKEN_NUMBER;
    return scan_number(at);
  }
  if (is_word_character(*at)) return scan_word(lexer, token);
  if (*at == '"' || *at == '\'') return scan_quoted(at, &token->kind);
  size_t length = punctuator_length(at);
  token->kind = length ? GV_TOKEN_PUNCTUATOR : GV_TOKEN_OTHER;
  return at + GV_MAX(length, 1);
}

static void finish_token(gv_lexer_t* lexer, gv_token_t* token, const char* end) {
  size_t length = (size_t)(end - lexer->token_start);
  if (!token->atom) token->atom = gv_msl_intern(lexer->context, lexer->token_start, length);
  lexer->at = end;
  lexer->pending_flags = 0;
}

static const char* look_up(const gv_token_t* token, const alternative_t* table, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (gv_token_is(token, table[i].spelling)) return table[i].punctuator;
  }
  return NULL;
}

void gv_replace_alternative(gv_msl_context_t* context, gv_token_t* token) {
  if (token->atom->length < 2 || token->atom->length > 6) return;
  const char* punctuator = NULL;
  if (token->kind == GV_TOKEN_IDENTIFIER) {
    punctuator = look_up(token, operator_words, GV_COUNT(operator_words));
  } else if (token->kind == GV_TOKEN_PUNCTUATOR) {
    punctuator = look_up(token, digraphs, GV_COUNT(digraphs));
  }
  if (!punctuator) return;
  token->atom = gv_msl_intern(context, punctuator, strlen(punctuator));
  token->kind = GV_TOKEN_PUNCTUATOR;
}

gv_token_t gv_lexer_next(gv_lexer_t* lexer) {
  while (gv_lexer_at_line_end(lexer) && *lexer->at == '\n') {
    lexer->line++;
    lexer->line_start = ++lexer->at;
    lexer->pending_flags = GV_TOKEN_LINE_START | GV_TOKEN_SPACE_BEFORE;
  }
  gv_token_t token = begin_token(lexer);
  lexer->token_start = lexer->at;
  finish_token(lexer, &token, scan_token(lexer, &token));
  return token;
}

bool gv_lexer_header_name(gv_lexer_t* lexer, gv_token_t* out_token) {
  if (gv_lexer_at_line_end(lexer) || (*lexer->at != '<' && *lexer->at != '"')) return false;
  const char* close = lexer->at + 1 + strcspn(lexer->at + 1, *lexer->at == '<' ? ">\n" : "\"\n");
  if (*close != '>' && *close != '"') return false;
  *out_token = begin_token(lexer);
  out_token->kind = GV_TOKEN_STRING;
  lexer->token_start = lexer->at;
  finish_token(lexer, out_token, close + 1);
  return true;
}
