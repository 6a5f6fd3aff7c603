// Finds out whether a source logs. The word `os_log` does not tell: MLX's headers name the type for
// every kernel. So this looks for a call of one of its methods, in the tokens that remain once
// comments, disabled code and unused macros are gone.
#include "base/memory.h"
#include "drivers/metal/log.h"
#include "msl/preprocess/lexer.h"
#include "msl/preprocess/preprocess.h"

static const char* const levelled_methods[] = {"log_debug", "log_info", "log_error", "log_fault"};

typedef struct search_t {
  const galvan_backend_source_t* source;
  bool is_found;
} search_t;

// Other types have a `log` too, as in mathematics, but theirs takes no format.
static bool is_call(const gv_token_t* object) {
  const gv_token_t *dot = object + 1, *method = object + 2, *open = object + 3, *first = object + 4;
  if (!(gv_token_is(dot, ".") || gv_token_is(dot, "->")) || !gv_token_is(open, "(")) return false;
  if (gv_token_is(method, "log")) {
    return first->kind == GV_TOKEN_STRING || gv_token_is(object, "os_log_default") ||
           gv_token_is(first + 1, ",");
  }
  for (size_t i = 0; i < GV_COUNT(levelled_methods); ++i) {
    if (gv_token_is(method, levelled_methods[i])) return true;
  }
  return false;
}

static bool has_call(const gv_token_t* tokens, size_t count) {
  for (size_t i = 0; i + 5 < count; ++i) {
    if (!tokens[i + 2].file->is_builtin && is_call(&tokens[i])) return true;
  }
  return false;
}

static void search_preprocessed(gv_msl_context_t* context, void* argument) {
  static const gv_inclusion_t no_files[1];
  search_t* search = argument;
  galvan_library_options_t options = {.math = search->source->math, .std = search->source->std};
  gv_preprocess_input_t input = {.text = search->source->data,
                                 .size = search->source->size,
                                 .options = &options,
                                 .recorded = no_files};
  gv_preprocessed_t source = gv_msl_preprocess(context, &input);
  search->is_found = has_call(source.tokens, source.count);
}

static void search_as_written(gv_msl_context_t* context, void* argument) {
  search_t* search = argument;
  const gv_source_file_t file = {"", search->source->data, search->source->size};
  gv_lexer_t lexer = gv_lexer_start(context, &file, gv_splice_lines(context, file.text, file.size));
  GV_LIST(gv_token_t) tokens = {0};
  for (gv_token_t token; (token = gv_lexer_next(&lexer)).kind != GV_TOKEN_END;) {
    GV_LIST_PUSH(context, &tokens, token);
  }
  search->is_found = has_call(tokens.items, tokens.count);
}

static bool run(void (*pass)(gv_msl_context_t*, void*), search_t* search) {
  gv_msl_context_t context = {0};
  galvan_status_t status = gv_msl_run(&context, pass, search);
  gv_msl_context_free(&context);
  galvan_status_free(status);
  return !status;
}

bool gv_metal_source_logs(const galvan_backend_source_t* source) {
  if (!memmem(source->data, source->size, "os_log", strlen("os_log"))) return false;
  // Apple's compiler can accept what Galvan's preprocessor does not, such as one of its headers.
  search_t search = {source, true};
  if (!run(search_preprocessed, &search)) run(search_as_written, &search);
  return search.is_found;
}
