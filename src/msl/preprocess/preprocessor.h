// The preprocessor's state, shared by its parts. Tokens are pulled through three stages:
//
//   directives.c  reads files, obeys directives and skips false branches;
//   expand.c      replaces macros, which macro.c defines and substitute.c fills in;
//   ../preprocess.c  collects the result.
#ifndef GALVAN_MSL_PREPROCESS_PREPROCESSOR_H
#define GALVAN_MSL_PREPROCESS_PREPROCESSOR_H

#include "msl/preprocess/sources.h"

// A list of tokens, borrowed from a pool so that expansion needs little memory.
typedef struct gv_pp_tokens_t {
  gv_token_t* items;
  size_t count;
  size_t capacity;
  struct gv_pp_tokens_t* next_free;
} gv_pp_tokens_t;

typedef struct gv_pp_t gv_pp_t;

typedef struct gv_macro_t {
  const gv_token_t* body;
  const int* body_parameters;  // For each token of the body, the parameter that it names, or -1.
  size_t body_count;
  size_t parameter_count;  // With the variadic one.
  bool is_function;
  bool is_variadic;
  bool is_expanding;
  // A built-in macro's replacement; `operand` is its argument, unexpanded, if it is a function.
  gv_token_t (*compute)(gv_pp_t* pp, const gv_token_t* use, const gv_token_t* operand,
                        size_t operand_count);
} gv_macro_t;

// Tokens waiting to be read before the file goes on.
typedef struct gv_pp_frame_t {
  const gv_token_t* at;
  const gv_token_t* end;
  gv_macro_t* macro;      // Not replaced again until the frame is left.
  gv_pp_tokens_t* owned;  // Goes back to the pool then.
  uint8_t space;          // Left to the token after the frame.
  bool is_barrier;        // Reading past it gives GV_TOKEN_END.
} gv_pp_frame_t;

// A file being read.
typedef struct gv_pp_reader_t {
  gv_source_t* source;
  gv_lexer_t lexer;
  size_t outer_conditions;  // Those open when the file began.
  size_t item_count;        // Tokens and directives seen outside the file's conditions.
  const gv_atom_t* guard;   // Set while all of the file so far is one `#ifndef`.
} gv_pp_reader_t;

typedef struct gv_pp_condition_t {
  gv_token_t directive;
  bool was_taken;
  bool has_else;
} gv_pp_condition_t;

typedef struct gv_pp_saved_macro_t {
  const gv_atom_t* name;
  gv_macro_t* macro;
} gv_pp_saved_macro_t;

struct gv_pp_t {
  gv_msl_context_t* context;
  gv_sources_t sources;
  GV_LIST(gv_pp_reader_t) readers;
  GV_LIST(gv_pp_condition_t) conditions;
  GV_LIST(gv_pp_frame_t) frames;
  GV_LIST(gv_pp_saved_macro_t) saved_macros;
  GV_LIST(size_t) argument_ends;                // A stack shared by the macro calls in progress.
  GV_LIST(gv_pp_tokens_t*) expanded_arguments;  // In step with `argument_ends`.
  gv_pp_tokens_t* free_lists;
  gv_token_t latest;  // From a file: where to report an exceeded limit.
  size_t boundaries;  // The directives and ends of files passed so far.
  size_t steps;
  size_t nesting;
  uint32_t counter;
  uint32_t use_line;  // Where the outermost macro use in progress ends.
  bool is_in_condition;
};

// budget.c ----------------------------------------------------------------------------------------

// Counts work, and fails once there has been more than any sound source needs.
void gv_pp_spend(gv_pp_t* pp, size_t steps);
_Noreturn void gv_pp_refuse_size(gv_pp_t* pp);

gv_pp_tokens_t* gv_pp_tokens_take(gv_pp_t* pp);
void gv_pp_tokens_give_back(gv_pp_t* pp, gv_pp_tokens_t* tokens);
void gv_pp_tokens_add(gv_pp_t* pp, gv_pp_tokens_t* tokens, const gv_token_t* items, size_t count);

// A token at `at`'s position with the spelling in the context's scratch text.
gv_token_t gv_pp_token_from_scratch(gv_pp_t* pp, const gv_token_t* at, gv_token_kind_t kind);

// Puts the spellings in the context's scratch text, with a space where the source had one.
void gv_pp_spell(gv_pp_t* pp, const gv_token_t* tokens, size_t count);

// directives.c ------------------------------------------------------------------------------------

void gv_pp_open(gv_pp_t* pp, gv_source_t* source);
gv_token_t gv_pp_next_from_file(gv_pp_t* pp);

// The file that the tokens name as `"name"` or `<name>`, or NULL.
gv_source_t* gv_pp_find_header(gv_pp_t* pp, const gv_token_t* at, const gv_token_t* tokens,
                               size_t count, gv_token_t* out_header);

// pragma.c ----------------------------------------------------------------------------------------

// Obeys the pragma if it is the preprocessor's own. Otherwise gives the token that passes it on.
bool gv_pp_pragma(gv_pp_t* pp, const gv_token_t* at, const gv_pp_tokens_t* words,
                  gv_token_t* out_token);

// The text of a string literal, with its quotes and backslashes unescaped.
char* gv_pp_unquote(gv_pp_t* pp, const gv_atom_t* literal);

// As gv_pp_pragma, for the `_Pragma` that was just read.
bool gv_pp_pragma_operator(gv_pp_t* pp, const gv_token_t* at, gv_token_t* out_token);

// macro.c -----------------------------------------------------------------------------------------

// `tokens` is the line after `#define`.
void gv_pp_define(gv_pp_t* pp, const gv_token_t* at, const gv_token_t* tokens, size_t count);
void gv_pp_set_macro(const gv_atom_t* name, gv_macro_t* macro);

// builtin_macros.c --------------------------------------------------------------------------------

void gv_pp_define_builtins(gv_pp_t* pp);

// expand.c ----------------------------------------------------------------------------------------

gv_token_t gv_pp_next(gv_pp_t* pp);

// What `__LINE__` is at a token being read. As in clang, a macro's result is where its use ends.
uint32_t gv_pp_line(const gv_pp_t* pp, const gv_token_t* token);

// The tokens with their macros replaced, in a list for the caller to give back.
gv_pp_tokens_t* gv_pp_expand(gv_pp_t* pp, const gv_token_t* tokens, size_t count);

// substitute.c ------------------------------------------------------------------------------------

// One use of a macro. Argument i ends at `argument_ends[first_argument + i]` in `arguments`.
typedef struct gv_pp_call_t {
  gv_token_t name;
  gv_macro_t* macro;
  gv_pp_tokens_t* arguments;
  size_t first_argument;
  // The variable argument is left out, as in `f(a)`, and not empty, as in `f(a,)`.
  bool lacks_rest;
} gv_pp_call_t;

// The macro's body with the arguments put in, stringised and pasted, and the space that empty
// pieces at its end leave.
gv_pp_tokens_t* gv_pp_substitute(gv_pp_t* pp, const gv_pp_call_t* call, uint8_t* out_space);

// condition.c -------------------------------------------------------------------------------------

// The truth of the line after `#if`.
bool gv_pp_evaluate(gv_pp_t* pp, const gv_token_t* at, const gv_pp_tokens_t* line);

#endif  // GALVAN_MSL_PREPROCESS_PREPROCESSOR_H
