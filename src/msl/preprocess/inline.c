// Makes one text of a source and its local includes, for a compiler that reads no files.
//
// No condition is evaluated, so whether a `#pragma once` file was included before is left to that
// compiler: each copy of one gets a guard.
#include "base/memory.h"
#include "msl/preprocess/sources.h"

typedef struct inliner_t {
  gv_sources_t sources;
  gv_text_t out;
  const gv_source_t* open[GV_MSL_MAX_INCLUDE_DEPTH + 1];
  size_t open_count;
  size_t open_conditions;
  bool is_reentered;       // One of the open files is open twice.
  bool has_computed_name;  // An `#include` or `__has_include` gets its name from a macro.
} inliner_t;

// Copies one file as it is, but for the parts that are replaced.
typedef struct copier_t {
  inliner_t* inliner;
  gv_source_t* source;
  gv_lexer_t lexer;
  size_t copied;   // In the spliced text.
  size_t splices;  // Those before `copied`.
} copier_t;

static void write_source(inliner_t* inliner, gv_source_t* source);

static void write_line_directive(inliner_t* inliner, const gv_source_t* source, uint32_t line) {
  gv_text_format(&inliner->out, "#line %u ", line);
  gv_text_c_literal(&inliner->out, source->file.path);
  gv_text_char(&inliner->out, '\n');
}

// Writes the text up to `end` with its splices put back, so that lines keep their numbers.
static void copy_until(copier_t* copier, const char* end) {
  const gv_spliced_t* input = &copier->source->spliced;
  gv_text_t* out = &copier->inliner->out;
  size_t limit = (size_t)(end - input->text);
  for (; copier->splices < input->splice_count; copier->splices++) {
    const gv_splice_t* splice = &input->splices[copier->splices];
    size_t offset = GV_MAX(splice->offset, copier->copied);
    if (offset > limit) break;
    gv_text_append(out, input->text + copier->copied, offset - copier->copied);
    gv_text_append(out, splice->start, (size_t)(splice->end - splice->start));
    copier->copied = offset;
  }
  gv_text_append(out, input->text + copier->copied, limit - copier->copied);
  copier->copied = limit;
}

// Leaves out the text from `start` to the lexer's position.
static void cut_from(copier_t* copier, const char* start) {
  copy_until(copier, start);
  copier->copied = (size_t)(copier->lexer.at - copier->source->spliced.text);
}

// Reads a header's name, and gives its file if that is the user's.
static gv_source_t* read_local_header(copier_t* copier) {
  gv_token_t header;
  if (!gv_lexer_header_name(&copier->lexer, &header)) {
    copier->inliner->has_computed_name = true;
    return NULL;
  }
  gv_source_t* found = gv_sources_find(&copier->inliner->sources, copier->source, &header);
  return found && !found->file.is_builtin ? found : NULL;
}

static bool accept(gv_lexer_t* lexer, const char* spelling) {
  gv_lexer_t ahead = *lexer;
  if (gv_lexer_at_line_end(&ahead)) return false;
  gv_token_t token = gv_lexer_next(&ahead);
  if (gv_token_is(&token, spelling)) *lexer = ahead;
  return gv_token_is(&token, spelling);
}

static bool is_open(const inliner_t* inliner, const gv_source_t* source) {
  for (size_t i = 0; i < inliner->open_count; i++) {
    if (inliner->open[i] == source) return true;
  }
  return false;
}

// A cycle of includes is followed round once. Where guards end it, the compiler skips that second
// copy, and the error in it.
static void write_included(inliner_t* inliner, gv_source_t* source, const gv_token_t* at) {
  bool reenters = is_open(inliner, source), was_reentered = inliner->is_reentered;
  if (source->is_once && (source->was_read || reenters)) return;
  if (reenters && was_reentered) {
    gv_text_string(&inliner->out, "#error Galvan follows a cycle of headers only once\n");
    return;
  }
  if (inliner->open_count > GV_MSL_MAX_INCLUDE_DEPTH ||
      inliner->out.size > GV_MSL_MAX_SOURCE_BYTES) {
    gv_msl_fail(inliner->sources.context, GALVAN_OUT_OF_RANGE, at,
                "includes pass the limit of %d levels or %zu MiB", GV_MSL_MAX_INCLUDE_DEPTH,
                GV_MSL_MAX_SOURCE_BYTES >> 20);
  }
  if (inliner->open_conditions == 0) source->was_read = true;
  gv_text_format(&inliner->out, "#ifndef __GALVAN_ONCE_%zu\n", source->number);
  if (source->is_once) gv_text_format(&inliner->out, "#define __GALVAN_ONCE_%zu\n", source->number);
  inliner->is_reentered |= reenters;
  write_source(inliner, source);
  inliner->is_reentered = was_reentered;
  gv_text_string(&inliner->out, "#endif\n");
}

static void copy_directive(copier_t* copier, const gv_token_t* hash) {
  inliner_t* inliner = copier->inliner;
  gv_lexer_t* lexer = &copier->lexer;
  const char* start = lexer->token_start;
  bool is_import = accept(lexer, "import");
  if (is_import || accept(lexer, "include")) {
    gv_source_t* included = read_local_header(copier);
    if (!included) return;
    included->is_once |= is_import;
    cut_from(copier, start);
    gv_text_char(&inliner->out, '\n');
    write_included(inliner, included, hash);
    write_line_directive(inliner, copier->source, lexer->line);
  } else if (accept(lexer, "pragma")) {
    if (!accept(lexer, "once")) return;
    cut_from(copier, start);
    gv_text_format(&inliner->out, "#define __GALVAN_ONCE_%zu", copier->source->number);
    copier->source->is_once = true;
  } else if (accept(lexer, "if") || accept(lexer, "ifdef") || accept(lexer, "ifndef")) {
    inliner->open_conditions++;
  } else if (accept(lexer, "endif") && inliner->open_conditions > 0) {
    inliner->open_conditions--;
  }
}

static void copy_has_include(copier_t* copier) {
  const char* start = copier->lexer.token_start;
  if (!accept(&copier->lexer, "(") || !read_local_header(copier) || !accept(&copier->lexer, ")")) {
    return;
  }
  cut_from(copier, start);
  gv_text_string(&copier->inliner->out, "(1)");
}

static void write_source(inliner_t* inliner, gv_source_t* source) {
  gv_msl_context_t* context = inliner->sources.context;
  inliner->open[inliner->open_count++] = source;
  write_line_directive(inliner, source, 1);
  copier_t copier = {inliner, source, gv_lexer_start(context, &source->file, source->spliced)};
  for (gv_token_t token; (token = gv_lexer_next(&copier.lexer)).kind != GV_TOKEN_END;) {
    if ((token.flags & GV_TOKEN_LINE_START) && gv_is_hash(&token)) {
      copy_directive(&copier, &token);
    } else if (gv_token_is(&token, "__has_include")) {
      copy_has_include(&copier);
    }
  }
  copy_until(&copier, copier.lexer.at);
  gv_text_char(&inliner->out, '\n');
  if (inliner->out.failed) gv_msl_throw(context, gv_out_of_memory());
  inliner->open_count--;
}

static void write_all(gv_msl_context_t* context, void* argument) {
  (void)context;
  inliner_t* inliner = argument;
  const gv_source_t* defines = gv_sources_defines(&inliner->sources);
  gv_text_append(&inliner->out, defines->file.text, defines->file.size);
  write_source(inliner, gv_sources_main(&inliner->sources));
}

static void preprocess(gv_msl_context_t* context, void* input) {
  gv_msl_preprocess(context, input);
}

// A name from a macro stays as it is, which suits only Apple's own headers. Any other error here is
// left to Apple's compiler to judge.
static galvan_status_t check_computed_names(gv_preprocess_input_t input) {
  input.is_for_inlining = true;
  gv_msl_context_t context = {0};
  galvan_status_t status = gv_msl_run(&context, preprocess, &input);
  gv_msl_context_free(&context);
  galvan_code_t code = galvan_status_code(status);
  if (code == GALVAN_UNSUPPORTED || code == GALVAN_RESOURCE_EXHAUSTED) return status;
  galvan_status_free(status);
  return NULL;
}

galvan_status_t gv_msl_inline_includes(const gv_preprocess_input_t* input,
                                       galvan_blob_t* out_text) {
  *out_text = (galvan_blob_t){0};
  gv_msl_context_t context = {0};
  inliner_t inliner = {.sources = {&context, input}};
  galvan_status_t status = gv_msl_run(&context, write_all, &inliner);
  if (!status && inliner.has_computed_name) status = check_computed_names(*input);
  if (!status) status = gv_text_finish(&inliner.out, out_text);
  gv_text_free(&inliner.out);
  gv_msl_context_free(&context);
  return status;
}
