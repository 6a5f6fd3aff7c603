#include "msl/preprocess/context.h"

#include "base/memory.h"

// A longer line is not shown under a diagnostic.
enum { MAX_SHOWN_LINE = 400 };

// Warnings past this size are dropped, which also bounds the time spent on finding their lines.
#define MAX_WARNINGS_SIZE ((size_t)32 << 10)

galvan_status_t gv_msl_run(gv_msl_context_t* context, void (*pass)(gv_msl_context_t*, void*),
                           void* argument) {
  jmp_buf escape;
  jmp_buf* outer = context->escape;
  context->escape = &escape;
  if (setjmp(escape) == 0) pass(context, argument);
  context->escape = outer;
  galvan_status_t error = context->error;
  context->error = NULL;
  return error ? error : gv_text_status(&context->warnings);
}

void gv_msl_context_free(gv_msl_context_t* context) {
  gv_arena_free(&context->arena);
  gv_map_free(&context->atoms);
  gv_text_free(&context->warnings);
  gv_text_free(&context->scratch);
}

void gv_msl_throw(gv_msl_context_t* context, galvan_status_t error) {
  context->error = error;
  longjmp(*context->escape, 1);
}

static const char* find_line(const gv_source_file_t* file, uint32_t line) {
  const char* at = file->text;
  for (uint32_t i = 1; at && i < line; i++) {
    at = memchr(at, '\n', file->size - (size_t)(at - file->text));
    if (at) at++;
  }
  return at;
}

static void format_source_line(gv_text_t* text, const gv_token_t* at) {
  const char* line = find_line(at->file, at->line);
  size_t length = line ? strcspn(line, "\n") : 0;
  if (length == 0 || length > MAX_SHOWN_LINE) return;
  gv_text_string(text, "\n  ");
  for (size_t i = 0; i < length; i++) {
    bool is_control = (unsigned char)line[i] < ' ' && line[i] != '\t';
    gv_text_append(text, is_control ? " " : &line[i], 1);
  }
  gv_text_string(text, "\n  ");
  for (size_t i = 0; i + 1 < at->column && i < length; i++) {
    bool continues_character = ((unsigned char)line[i] & 0xC0) == 0x80;
    if (!continues_character) gv_text_string(text, line[i] == '\t' ? "\t" : " ");
  }
  gv_text_char(text, '^');
}

void gv_msl_format_diagnostic(gv_text_t* text, const gv_token_t* at, const char* level,
                              const char* message) {
  bool has_position = at && at->file;
  if (has_position)
    gv_text_format(text, "%s:%u:%u: %s: ", at->file->path, at->line, at->column, level);
  gv_text_string(text, message);
  if (has_position) format_source_line(text, at);
}

static void vformat_diagnostic(gv_text_t* text, const gv_token_t* at, const char* level,
                               const char* format, va_list arguments) GALVAN_PRINTF(4, 0);

static void vformat_diagnostic(gv_text_t* text, const gv_token_t* at, const char* level,
                               const char* format, va_list arguments) {
  gv_text_t message = {0};
  gv_text_vformat(&message, format, arguments);
  gv_msl_format_diagnostic(text, at, level, gv_text_get(&message));
  text->failed |= message.failed;
  gv_text_free(&message);
}

void gv_msl_fail(gv_msl_context_t* context, galvan_code_t code, const gv_token_t* at,
                 const char* format, ...) {
  gv_text_t text = {0};
  va_list arguments;
  va_start(arguments, format);
  vformat_diagnostic(&text, at, "error", format, arguments);
  va_end(arguments);
  gv_msl_throw(context, gv_text_to_error(&text, code));
}

void gv_msl_warn(gv_msl_context_t* context, const gv_token_t* at, const char* format, ...) {
  if (context->warnings.size > MAX_WARNINGS_SIZE) return;
  va_list arguments;
  va_start(arguments, format);
  vformat_diagnostic(&context->warnings, at, "warning", format, arguments);
  va_end(arguments);
  gv_text_char(&context->warnings, '\n');
  if (context->warnings.size > MAX_WARNINGS_SIZE) {
    gv_text_string(&context->warnings, "note: further warnings are not shown\n");
  }
}

void* gv_msl_allocate(gv_msl_context_t* context, size_t count, size_t size) {
  void* memory = gv_arena_allocate_array(&context->arena, count, size);
  if (!memory) gv_msl_throw(context, gv_out_of_memory());
  return memory;
}

char* gv_msl_format(gv_msl_context_t* context, const char* format, ...) {
  gv_text_t text = {0};
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  char* result = text.failed ? NULL : gv_arena_copy(&context->arena, text.data, text.size);
  gv_text_free(&text);
  if (!result) gv_msl_throw(context, gv_out_of_memory());
  return result;
}

const gv_atom_t* gv_msl_intern(gv_msl_context_t* context, const char* text, size_t length) {
  gv_atom_t* atom = gv_map_get(&context->atoms, text, length);
  if (atom) return atom;
  atom = gv_msl_allocate(context, 1, sizeof *atom + length + 1);
  atom->index = (uint32_t)context->atoms.count;
  atom->length = (uint32_t)length;
  memcpy(atom->text, text, length);
  if (!gv_map_put(&context->atoms, atom->text, length, atom)) {
    gv_msl_throw(context, gv_out_of_memory());
  }
  return atom;
}

void* gv_msl_grow(gv_msl_context_t* context, void* items, size_t* capacity, size_t item_size) {
  size_t count = *capacity ? *capacity * 2 : 8;
  void* larger = gv_msl_allocate(context, count, item_size);
  if (*capacity) memcpy(larger, items, *capacity * item_size);
  *capacity = count;
  return larger;
}
