// The preprocessor: source text to tokens.
//
// `#include <name>` looks in the in-memory headers, the include folders and then stdlib/include/.
// A quoted name is first looked for beside the file that includes it, embedded files too.
#ifndef GALVAN_MSL_PREPROCESS_PREPROCESS_H
#define GALVAN_MSL_PREPROCESS_PREPROCESS_H

#include "galvan/library.h"
#include "msl/preprocess/context.h"

// Past these limits, source is refused.
#define GV_MSL_MAX_SOURCE_BYTES ((size_t)64 << 20)
#define GV_MSL_MAX_TOKENS ((size_t)8 << 20)
enum { GV_MSL_MAX_INCLUDE_DEPTH = 200 };
enum { GV_MSL_MAX_BRACKET_DEPTH = 1000 };

// One file that an `#include` or `__has_include` found outside stdlib/.
typedef struct gv_inclusion_t {
  const gv_source_file_t* includer;
  const char* name;  // As written, with its quotes or brackets.
  const gv_source_file_t* file;
} gv_inclusion_t;

typedef struct gv_preprocess_input_t {
  const char* text;
  size_t size;
  // Only `path`, the include folders, the defines, the headers, `on_include`, `math` and `std`
  // are read.
  const galvan_library_options_t* options;
  // If not NULL, these stand in for the file system, which is then never read.
  const gv_inclusion_t* recorded;
  size_t recorded_count;
  // It is UNSUPPORTED for a macro to name a file outside stdlib/: gv_msl_inline_includes cannot
  // follow.
  bool is_for_inlining;
} gv_preprocess_input_t;

typedef struct gv_preprocessed_t {
  const gv_token_t* tokens;  // The last is GV_TOKEN_END. Brackets are not yet known to match.
  size_t count;              // Without the last.
  const gv_source_file_t* main_file;
  const gv_inclusion_t* inclusions;
  size_t inclusion_count;
} gv_preprocessed_t;

// Runs inside gv_msl_run. The result, with copies of all the text, lives in the context.
gv_preprocessed_t gv_msl_preprocess(gv_msl_context_t* context, const gv_preprocess_input_t* input);

// Writes the source for Apple's compiler: the defines, then the text with local includes inlined
// and nothing else changed. It evaluates no conditions and expands no macros, so it accepts what
// gv_msl_preprocess would not. Includes that it cannot find stay as they are. A local file
// that a macro names is UNSUPPORTED, if gv_msl_preprocess gets as far as finding it.
galvan_status_t gv_msl_inline_includes(const gv_preprocess_input_t* input, galvan_blob_t* out_text);

#endif  // GALVAN_MSL_PREPROCESS_PREPROCESS_H
