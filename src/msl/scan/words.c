#include "msl/scan/words.h"

#include "base/memory.h"

// Each word's spellings, separated by spaces.
static const char* const spellings[] = {
    [GV_LITERAL] = "true false nullptr",
    [GV_OPEN_PAREN] = "(",
    [GV_OPEN_BRACKET] = "[",
    [GV_OPEN_BRACE] = "{",
    [GV_CLOSE_PAREN] = ")",
    [GV_CLOSE_BRACKET] = "]",
    [GV_CLOSE_BRACE] = "}",
    [GV_COMMA] = ",",
    [GV_SEMICOLON] = ";",
    [GV_COLON] = ":",
    [GV_SCOPE] = "::",
    [GV_QUESTION] = "?",
    [GV_DOT] = ".",
    [GV_ARROW] = "->",
    [GV_ELLIPSIS] = "...",
    [GV_LESS] = "<",
    [GV_GREATER] = ">",
    [GV_SHIFT_LEFT] = "<<",
    [GV_SHIFT_RIGHT] = ">>",
    [GV_DIVIDE] = "/ %",
    [GV_AND] = "&&",
    [GV_OR] = "||",
    [GV_STAR] = "*",
    [GV_AMPERSAND] = "&",
    [GV_SIGN] = "+ -",
    [GV_NEGATE] = "! ~",
    [GV_STEP] = "++ --",
    [GV_ASSIGN] = "=",
    [GV_DIVIDE_ASSIGN] = "/= %=",
    [GV_SHIFT_ASSIGN] = "<<= >>=",
    [GV_OTHER_ASSIGN] = "+= -= *= &= |= ^=",
    [GV_DEVICE] = "device",
    [GV_CONSTANT] = "constant",
    [GV_THREADGROUP] = "threadgroup",
    [GV_THREAD] = "thread",
    [GV_COHERENT] = "coherent",
    [GV_CONST] = "const",
    [GV_VOLATILE] = "volatile",
    [GV_RESTRICT] = "__restrict __restrict__",
    [GV_CONSTEXPR] = "constexpr",
    [GV_STATIC] = "static",
    [GV_INLINE] = "inline __inline __inline__",
    [GV_TYPEDEF] = "typedef",
    [GV_TYPENAME] = "typename",
    [GV_FRIEND] = "friend",
    [GV_KERNEL] = "kernel",
    [GV_SPECIFIER] = "extern explicit mutable virtual register thread_local __extension__",
    [GV_INTEGER] = "char short int signed unsigned",
    [GV_LONG] = "long",
    [GV_DOUBLE] = "double",
    [GV_AUTO] = "auto",
    [GV_FUNDAMENTAL] = "void bool float",
    [GV_STRUCT] = "struct class union",
    [GV_ENUM] = "enum",
    [GV_ACCESS] = "public protected private",
    [GV_NAMESPACE] = "namespace",
    [GV_USING] = "using",
    [GV_TEMPLATE] = "template",
    [GV_OPERATOR] = "operator",
    [GV_STATIC_ASSERT] = "static_assert _Static_assert",
    [GV_ATTRIBUTE] = "__attribute__ __attribute alignas",
    [GV_DECLTYPE] = "decltype __typeof__ __typeof",
    [GV_SIZEOF] = "sizeof alignof __alignof__ noexcept",
    [GV_CAST] = "static_cast reinterpret_cast const_cast",
    [GV_THIS] = "this",
    [GV_IF] = "if",
    [GV_ELSE] = "else",
    [GV_SWITCH] = "switch",
    [GV_CASE] = "case",
    [GV_DEFAULT] = "default",
    [GV_FOR] = "for",
    [GV_WHILE] = "while",
    [GV_DO] = "do",
    [GV_RETURN] = "return",
    [GV_KEYWORD] = "break continue goto new delete throw try catch asm __asm __asm__",
};

static const uint8_t words_of_kinds[] = {
    [GV_TOKEN_END] = GV_END,           [GV_TOKEN_IDENTIFIER] = GV_NAME,
    [GV_TOKEN_NUMBER] = GV_NUMBER,     [GV_TOKEN_STRING] = GV_STRING,
    [GV_TOKEN_CHARACTER] = GV_LITERAL, [GV_TOKEN_PUNCTUATOR] = GV_BINARY,
    [GV_TOKEN_PRAGMA] = GV_PRAGMA,     [GV_TOKEN_OTHER] = GV_BINARY,
};

uint8_t* gv_classify(gv_msl_context_t* context, const gv_token_t* tokens, size_t count) {
  uint8_t* by_atom = gv_msl_allocate(context, context->atoms.count + 1, 1);
  for (size_t word = 0; word < GV_COUNT(spellings); word++) {
    for (const char* text = spellings[word]; text && *text;) {
      size_t length = strcspn(text, " ");
      const gv_atom_t* atom = gv_map_get(&context->atoms, text, length);
      if (atom) by_atom[atom->index] = (uint8_t)word;
      text += length + (text[length] == ' ');
    }
  }
  uint8_t* words = gv_msl_allocate(context, count + 1, 1);
  for (size_t i = 0; i < count; i++) {
    uint8_t word = tokens[i].kind == GV_TOKEN_PRAGMA ? 0 : by_atom[tokens[i].atom->index];
    words[i] = word ? word : words_of_kinds[tokens[i].kind];
  }
  return words;
}
