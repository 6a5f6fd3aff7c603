// Splits text into preprocessing tokens, one at a time.
#ifndef GALVAN_MSL_PREPROCESS_LEXER_H
#define GALVAN_MSL_PREPROCESS_LEXER_H

#include "msl/preprocess/context.h"

// A backslash-newline pair, with any blanks between the two.
typedef struct gv_splice_t {
  size_t offset;      // Where it was, in the text without it.
  const char* start;  // In the original text.
  const char* end;
} gv_splice_t;

// Text with its splices removed.
typedef struct gv_spliced_t {
  const char* text;  // NUL-terminated.
  size_t size;
  const gv_splice_t* splices;  // In order.
  size_t splice_count;
} gv_spliced_t;

gv_spliced_t gv_splice_lines(gv_msl_context_t* context, const char* text, size_t size);

typedef struct gv_lexer_t {
  gv_msl_context_t* context;
  const gv_source_file_t* file;
  gv_spliced_t input;
  const char* at;
  const char* token_start;  // Of the latest token.
  const char* line_start;
  size_t next_splice;
  uint32_t line;
  uint8_t pending_flags;
} gv_lexer_t;

gv_lexer_t gv_lexer_start(gv_msl_context_t* context, const gv_source_file_t* file,
                          gv_spliced_t input);

// A lexer over one line of text made by the preprocessor, whose tokens belong at `at`'s line.
gv_lexer_t gv_lexer_start_text(gv_msl_context_t* context, const gv_token_t* at, const char* text);

// The next token; GV_TOKEN_END for ever once the text has ended.
gv_token_t gv_lexer_next(gv_lexer_t* lexer);

// Skips blanks and comments, and says whether the line has no more tokens.
bool gv_lexer_at_line_end(gv_lexer_t* lexer);

// Reads `<name>` or `"name"`, in which nothing is special, as one string, if one comes next.
bool gv_lexer_header_name(gv_lexer_t* lexer, gv_token_t* out_token);

static inline bool gv_is_hash(const gv_token_t* token) {
  return gv_token_is(token, "#") || gv_token_is(token, "%:");
}

static inline bool gv_is_paste(const gv_token_t* token) {
  return gv_token_is(token, "##") || gv_token_is(token, "%:%:");
}

// Turns `and` into "&&", `<%` into "{", and so on. It comes after expansion, since `#` and `##` see
// the spelling.
void gv_replace_alternative(gv_msl_context_t* context, gv_token_t* token);

#endif  // GALVAN_MSL_PREPROCESS_LEXER_H
