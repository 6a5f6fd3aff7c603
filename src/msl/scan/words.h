// The keywords and punctuators that the passes tell apart. Order matters: classes are ranges.
#ifndef GALVAN_MSL_SCAN_WORDS_H
#define GALVAN_MSL_SCAN_WORDS_H

#include "galvan/reflection.h"
#include "msl/preprocess/context.h"

typedef enum gv_word_t {
  GV_END,
  GV_NAME,
  GV_NUMBER,
  GV_STRING,
  GV_LITERAL,  // A character, `true`, `false` or `nullptr`.
  GV_PRAGMA,

  GV_OPEN_PAREN,
  GV_OPEN_BRACKET,
  GV_OPEN_BRACE,
  GV_CLOSE_PAREN,
  GV_CLOSE_BRACKET,
  GV_CLOSE_BRACE,
  GV_COMMA,
  GV_SEMICOLON,
  GV_COLON,
  GV_SCOPE,
  GV_QUESTION,
  GV_DOT,
  GV_ARROW,
  GV_ELLIPSIS,
  GV_LESS,
  GV_GREATER,
  GV_SHIFT_LEFT,
  GV_SHIFT_RIGHT,
  GV_DIVIDE,  // `/` or `%`.
  GV_AND,
  GV_OR,
  GV_BINARY,  // Any other operator that is only binary.

  // Prefix operators.
  GV_STAR,
  GV_AMPERSAND,
  GV_SIGN,
  GV_NEGATE,  // `!` or `~`.
  GV_STEP,    // `++` or `--`.

  // Assignments.
  GV_ASSIGN,
  GV_DIVIDE_ASSIGN,
  GV_SHIFT_ASSIGN,
  GV_OTHER_ASSIGN,

  // Specifiers, the first of which are address spaces.
  GV_DEVICE,
  GV_CONSTANT,
  GV_THREADGROUP,
  GV_THREAD,
  GV_COHERENT,
  GV_CONST,
  GV_VOLATILE,
  GV_RESTRICT,
  GV_CONSTEXPR,
  GV_STATIC,
  GV_INLINE,
  GV_TYPEDEF,
  GV_TYPENAME,
  GV_FRIEND,
  GV_KERNEL,
  GV_SPECIFIER,

  // Fundamental types.
  GV_INTEGER,
  GV_LONG,
  GV_DOUBLE,
  GV_AUTO,
  GV_FUNDAMENTAL,

  GV_STRUCT,  // Or `class` or `union`.
  GV_ENUM,
  GV_ACCESS,
  GV_NAMESPACE,
  GV_USING,
  GV_TEMPLATE,
  GV_OPERATOR,
  GV_STATIC_ASSERT,
  GV_ATTRIBUTE,  // `__attribute__` or `alignas`.
  GV_DECLTYPE,
  GV_SIZEOF,  // Or `alignof` or `noexcept`.
  GV_CAST,
  GV_THIS,
  GV_IF,
  GV_ELSE,
  GV_SWITCH,
  GV_CASE,
  GV_DEFAULT,
  GV_FOR,
  GV_WHILE,
  GV_DO,
  GV_RETURN,
  GV_KEYWORD,
} gv_word_t;

// One word for each token.
uint8_t* gv_classify(gv_msl_context_t* context, const gv_token_t* tokens, size_t count);

static inline bool gv_is_space(gv_word_t word) { return word >= GV_DEVICE && word <= GV_THREAD; }

static inline bool gv_is_specifier(gv_word_t word) {
  return word >= GV_DEVICE && word <= GV_SPECIFIER;
}

static inline bool gv_is_fundamental(gv_word_t word) {
  return word >= GV_INTEGER && word <= GV_FUNDAMENTAL;
}

static inline bool gv_is_indirection(gv_word_t word) {
  return word == GV_STAR || word == GV_AMPERSAND || word == GV_AND;
}

#endif  // GALVAN_MSL_SCAN_WORDS_H
