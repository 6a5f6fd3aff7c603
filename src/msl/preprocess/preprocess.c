#include "msl/preprocess/preprocess.h"

#include "facts/versions.h"
#include "msl/preprocess/preprocessor.h"

static _Noreturn void refuse_stray(gv_msl_context_t* context, const gv_token_t* token) {
  unsigned char first = (unsigned char)token->atom->text[0];
  if (strpbrk(token->atom->text, "\"'")) {
    gv_msl_fail(context, GALVAN_COMPILE_ERROR, token, "this quote is not closed on its line");
  }
  if (first >= ' ' && first <= '~') {
    gv_msl_fail(context, GALVAN_COMPILE_ERROR, token, "stray '%c' in the source", first);
  }
  gv_msl_fail(context, GALVAN_COMPILE_ERROR, token,
              "stray byte 0x%02x in the source; is this a text file?", first);
}

// Appends all that `source` expands to, and returns the token that ends it.
static gv_token_t read_source(gv_pp_t* pp, gv_source_t* source, gv_pp_tokens_t* out) {
  pp->readers.count = 0;
  gv_pp_open(pp, source);
  size_t size = 0;
  for (;;) {
    gv_token_t token = gv_pp_next(pp);
    if (token.kind == GV_TOKEN_END) return token;
    if (token.kind == GV_TOKEN_OTHER) refuse_stray(pp->context, &token);
    if (token.kind == GV_TOKEN_IDENTIFIER && gv_token_is(&token, "_Pragma")) {
      gv_token_t at = token;
      if (!gv_pp_pragma_operator(pp, &at, &token)) continue;
    }
    if (token.file->is_builtin) continue;  // Only the macros of stdlib/ matter here.
    gv_replace_alternative(pp->context, &token);
    size += token.atom->length;
    if (size > GV_MSL_MAX_SOURCE_BYTES) gv_pp_refuse_size(pp);
    token.flags &= (uint8_t) ~(GV_TOKEN_NO_EXPAND | GV_TOKEN_REPLACED);
    gv_pp_tokens_add(pp, out, &token, 1);
  }
}

static void read_builtin_text(gv_pp_t* pp, const char* text, gv_pp_tokens_t* out) {
  gv_source_t* source = gv_sources_add(&pp->sources, "<built-in>", text, strlen(text));
  source->file.is_builtin = true;
  read_source(pp, source, out);
}

gv_preprocessed_t gv_msl_preprocess(gv_msl_context_t* context, const gv_preprocess_input_t* input) {
  gv_pp_t pp = {.context = context, .sources = {context, input}};
  gv_pp_tokens_t out = {0};
  gv_pp_define_builtins(&pp);
  read_builtin_text(&pp, "#define __cplusplus 201703L\n#define _Pragma _Pragma\n", &out);
  if (input->options->math == GALVAN_MATH_FAST) {
    read_builtin_text(&pp, "#define __FAST_MATH__ 1\n", &out);
  }
  read_builtin_text(&pp, "#include \"clang_macros.h\"\n#include \"macros.h\"\n", &out);
  read_builtin_text(&pp, gv_std_macros(input->options->std), &out);
  read_source(&pp, gv_sources_defines(&pp.sources), &out);
  read_builtin_text(&pp, GV_PLATFORM_MACROS, &out);
  gv_source_t* main_source = gv_sources_main(&pp.sources);
  gv_token_t end = read_source(&pp, main_source, &out);
  gv_pp_tokens_add(&pp, &out, &end, 1);
  return (gv_preprocessed_t){out.items, out.count - 1, &main_source->file,
                             pp.sources.inclusions.items, pp.sources.inclusions.count};
}
