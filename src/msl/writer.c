// The text keeps the source's lines and indentation, so that it can be read and so that a compiler
// which reports only lines still points somewhere useful.
#include "msl/writer.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MAX_INDENT = 40, LONG_LINE = 100 };

static int compare_edits(const void* left, const void* right) {
  const gv_edit_t* a = left;
  const gv_edit_t* b = right;
  if (a->range.begin != b->range.begin) return a->range.begin < b->range.begin ? -1 : 1;
  if (a->range.end != b->range.end) return a->range.end > b->range.end ? -1 : 1;
  if (!a->close != !b->close) return a->close ? -1 : 1;
  return a->serial > b->serial ? -1 : 1;
}

void gv_edits_sort(gv_edits_t* edits) {
  if (edits->count) qsort(edits->items, edits->count, sizeof(gv_edit_t), compare_edits);
}

static size_t line_length(const gv_writer_t* writer) {
  return writer->text.size - writer->line_start;
}

static void count_lines(gv_writer_t* writer, size_t from) {
  for (size_t i = from; i < writer->text.size; i++) {
    if (writer->text.data[i] != '\n') continue;
    writer->line++;
    writer->line_start = i + 1;
    writer->source_line = NULL;
  }
}

void gv_write(gv_writer_t* writer, const char* text) {
  size_t from = writer->text.size;
  gv_text_string(&writer->text, text);
  count_lines(writer, from);
}

void gv_write_format(gv_writer_t* writer, const char* format, ...) {
  size_t from = writer->text.size;
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&writer->text, format, arguments);
  va_end(arguments);
  count_lines(writer, from);
}

void gv_write_line_break(gv_writer_t* writer) {
  if (line_length(writer)) gv_write(writer, "\n");
}

static void start_line(gv_writer_t* writer, const gv_token_t* token) {
  const gv_token_t* last = writer->source_line;
  bool is_next = last && last->file == token->file && last->line + 1 == token->line;
  gv_write_line_break(writer);
  if (writer->names_lines && !is_next) {
    gv_text_format(&writer->text, "#line %u ", GV_MAX(token->line, 1));
    gv_text_c_literal(&writer->text, token->file->path);
    gv_write(writer, "\n");
  }
  writer->source_line = token;
}

static void mark(gv_writer_t* writer, const gv_token_t* token) {
  if (!writer->keeps_marks) return;
  gv_mark_t position = {writer->line + 1, (uint32_t)line_length(writer) + 1, token};
  GV_LIST_PUSH(writer->context, &writer->marks, position);
}

void gv_write_blame(gv_writer_t* writer, const gv_token_t* token) {
  start_line(writer, token);
  mark(writer, token);
}

static bool is_word_character(char character) {
  return character == '_' || character == '$' || (character >= '0' && character <= '9') ||
         ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || (character & 0x80) ||
         character == '"' || character == '\'';
}

static bool is_operator_character(char character) {
  return character && strchr("+-*/%&|^<>=!:.#", character);
}

// Appends `text`, with a space before it if asked for or if it would otherwise join what is there.
static void put(gv_writer_t* writer, const char* text, bool wants_space, const gv_token_t* token) {
  char last = (char)(line_length(writer) ? writer->text.data[writer->text.size - 1] : ' ');
  bool would_join = (is_word_character(last) && is_word_character(text[0])) ||
                    (is_operator_character(last) && is_operator_character(text[0])) ||
                    (writer->after_number && is_operator_character(text[0]));
  if (last != ' ' && (wants_space || would_join)) gv_text_char(&writer->text, ' ');
  if (token) mark(writer, token);
  gv_write(writer, text);
  writer->after_number = token && token->kind == GV_TOKEN_NUMBER;
}

static void move_to(gv_writer_t* writer, const gv_token_t* token) {
  const gv_token_t* current = writer->source_line;
  if (current && current->file == token->file && current->line == token->line) {
    // A macro can put a whole kernel on one line.
    bool can_break = !writer->names_lines && line_length(writer) > LONG_LINE &&
                     strchr(";{}", writer->text.data[writer->text.size - 1]);
    if (!can_break) return;
  }
  start_line(writer, token);
  gv_text_format(&writer->text, "%*s", GV_MIN(GV_MAX(token->column, 1) - 1, MAX_INDENT), "");
}

static size_t first_edit(const gv_edits_t* edits, uint32_t at) {
  size_t low = 0;
  for (size_t high = edits->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (edits->items[middle].range.begin < at) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Writes the token at `at`, or what replaces it, and returns the next to write.
static uint32_t write_token(gv_writer_t* writer, const gv_unit_t* unit, uint32_t at, uint32_t end,
                            const gv_edit_t* edit, const gv_edit_t* edits_end) {
  const gv_token_t* token = &unit->tokens[at];
  bool wants_space = token->flags & GV_TOKEN_SPACE_BEFORE;
  for (; edit < edits_end && edit->range.begin == at; edit++) {
    if (edit->range.end > end) continue;
    if (!edit->close && !edit->open[0]) return edit->range.end;
    move_to(writer, token);
    put(writer, edit->open, wants_space, token);
    wants_space = false;
    if (!edit->close) return edit->range.end;
    GV_LIST_PUSH(writer->context, &writer->open_edits, edit);
  }
  if (token->kind == GV_TOKEN_PRAGMA) {
    gv_write_line_break(writer);
    gv_write_format(writer, "#pragma %s\n", token->atom->text);
  } else {
    move_to(writer, token);
    put(writer, token->atom->text, wants_space, token);
  }
  return at + 1;
}

void gv_write_tokens(gv_writer_t* writer, const gv_unit_t* unit, gv_range_t range,
                     const gv_edits_t* edits) {
  static const gv_edit_t none = {{0, 0}};
  bool has_edits = edits && edits->count;
  const gv_edit_t* edit = has_edits ? edits->items + first_edit(edits, range.begin) : &none;
  const gv_edit_t* edits_end = has_edits ? edits->items + edits->count : &none;
  for (uint32_t at = range.begin; at < range.end;) {
    while (edit < edits_end && edit->range.begin < at) edit++;
    at = write_token(writer, unit, at, range.end, edit, edits_end);
    while (writer->open_edits.count) {
      const gv_edit_t* innermost = writer->open_edits.items[writer->open_edits.count - 1];
      if (innermost->range.end > at) break;
      put(writer, innermost->close, false, NULL);
      writer->open_edits.count--;
    }
  }
}

static uint32_t depth_of(const gv_scope_t* scope) { return scope ? scope->depth : 0; }

void gv_write_scope(gv_writer_t* writer, const gv_scope_t* scope) {
  if (depth_of(scope) == 0) scope = NULL;
  while (writer->scope != scope && depth_of(writer->scope) >= depth_of(scope)) {
    gv_write_line_break(writer);
    gv_write(writer, "}\n");
    writer->scope = writer->scope->depth > 1 ? writer->scope->parent : NULL;
  }
  if (writer->scope == scope) return;
  gv_write_scope(writer, scope->parent);
  gv_write_line_break(writer);
  gv_write_format(writer, "%snamespace %s {\n", scope->is_inline ? "inline " : "",
                  scope->name ? scope->name->text : "");
  writer->scope = scope;
}
