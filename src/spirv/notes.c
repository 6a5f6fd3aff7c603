#include "spirv/notes.h"

#include <string.h>

#include "base/memory.h"
#include "base/strings.h"

#define PREFIX "// galvan: "
enum { MAX_NAME_LENGTH = 128 };
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

bool gv_is_plain_name(const char* name) {
  if (!name || !strspn(name, LETTERS) || strstr(name, "__")) return false;
  size_t length = strspn(name, LETTERS "0123456789_");
  return length <= MAX_NAME_LENGTH && !name[length];
}

void gv_write_binding_name(gv_text_t* text, uint32_t set, uint32_t binding) {
  if (set) gv_text_format(text, "set%u_", set);
  gv_text_format(text, "binding%u", binding);
}

void gv_notes_write_group_size(gv_text_t* text, const gv_noted_axis_t group_size[3]) {
  gv_text_string(text, PREFIX "group_size");
  for (const gv_noted_axis_t* axis = group_size; axis < group_size + 3; ++axis) {
    gv_text_format(text, " %u", axis->size);
    if (axis->is_constant) gv_text_format(text, "@%u", axis->spec_id);
  }
  gv_text_char(text, '\n');
}

void gv_notes_write_constant(gv_text_t* text, uint32_t spec_id, galvan_scalar_t scalar,
                             const char* name) {
  gv_text_format(text, PREFIX "constant %u %s ", spec_id, galvan_scalar_name(scalar));
  if (gv_is_plain_name(name)) {
    gv_text_format(text, "%s\n", name);
  } else {
    gv_text_format(text, "constant%u\n", spec_id);
  }
}

// Reading -----------------------------------------------------------------------------------------

// A note is a word and three more.
typedef struct note_t {
  char line[2 * MAX_NAME_LENGTH];
  char* words[4];
} note_t;

static bool starts_note(const char* text, size_t size) {
  return size > strlen(PREFIX) && memcmp(text, PREFIX, strlen(PREFIX)) == 0;
}

static size_t line_length(const char* text, size_t size) {
  const char* end = memchr(text, '\n', size);
  return end ? (size_t)(end - text) + 1 : size;
}

static bool split(const char* text, size_t length, const char* keyword, note_t* note) {
  if (length >= sizeof note->line) return false;
  memcpy(note->line, text, length);
  note->line[length] = '\0';
  char* rest;
  for (size_t i = 0; i < GV_COUNT(note->words); ++i) {
    note->words[i] = strtok_r(i ? NULL : note->line + strlen(PREFIX), " \r\n", &rest);
    if (!note->words[i]) return false;
  }
  return strcmp(note->words[0], keyword) == 0 && !strtok_r(NULL, " \r\n", &rest);
}

static bool parse_number(const char* word, uint32_t* out_number) {
  uint64_t number = 0;
  bool is_valid = gv_parse_unsigned(word, &number) && number <= UINT32_MAX;
  *out_number = (uint32_t)number;
  return is_valid;
}

static bool parse_axis(char* word, gv_noted_axis_t* axis) {
  char* at = strchr(word, '@');
  axis->is_constant = at != NULL;
  if (at) *at = '\0';
  return parse_number(word, &axis->size) && (!at || parse_number(at + 1, &axis->spec_id));
}

static bool parse_constant(const note_t* note, galvan_constant_info_t* constant) {
  *constant = (galvan_constant_info_t){.count = 1, .is_optional = true};
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; galvan_scalar_name(scalar); ++scalar) {
    if (strcmp(galvan_scalar_name(scalar), note->words[2]) == 0) constant->scalar = scalar;
  }
  return constant->scalar && parse_number(note->words[1], &constant->index);
}

static galvan_status_t malformed(size_t line) {
  return galvan_status_create(GALVAN_COMPILE_ERROR, "line %zu: error: malformed '" PREFIX "' note",
                              line);
}

galvan_status_t gv_notes_read(gv_arena_t* arena, const char* text, size_t size,
                              gv_notes_t* out_notes) {
  static const char first[] = PREFIX "group_size ";
  *out_notes = (gv_notes_t){0};
  if (size < strlen(first) || memcmp(text, first, strlen(first)) != 0) return NULL;
  size_t count = 0;
  for (size_t at = 0; starts_note(text + at, size - at); at += line_length(text + at, size - at))
    ++count;
  const galvan_constant_info_t** constants = gv_arena_allocate_array(arena, count, sizeof(void*));
  if (!constants) return gv_out_of_memory();
  gv_notes_t notes = {.are_present = true, .constants = constants};

  note_t note;
  size_t at = line_length(text, size);
  if (!split(text, at, "group_size", &note)) return malformed(1);
  for (size_t axis = 0; axis < 3; ++axis) {
    if (!parse_axis(note.words[axis + 1], &notes.group_size[axis])) return malformed(1);
  }
  for (size_t line = 2; line <= count; ++line, at += line_length(text + at, size - at)) {
    galvan_constant_info_t* constant = gv_arena_allocate(arena, sizeof *constant);
    if (!constant) return gv_out_of_memory();
    if (!split(text + at, line_length(text + at, size - at), "constant", &note) ||
        !parse_constant(&note, constant)) {
      return malformed(line);
    }
    if (!(constant->name = gv_arena_string(arena, note.words[3]))) return gv_out_of_memory();
    constants[notes.constant_count++] = constant;
  }
  *out_notes = notes;
  return NULL;
}
