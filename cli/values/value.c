// Tells the forms of a VALUE apart, and reads the simple ones.
#include "values/value.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"
#include "values/texels.h"

// As in C, a plain `char*` stands for memory of any kind; `int8_t*` and `T*` do not.
static bool is_char_pointer(const galvan_parameter_t* parameter) {
  const galvan_type_t* type = parameter->type;
  const char* declared = parameter->declared_type;
  return type && type->kind == GALVAN_TYPE_SCALAR && type->scalar == GALVAN_SCALAR_INT8 &&
         !parameter->is_reference && strstr(declared, "char") && !strstr(declared, "signed");
}

cli_value_t cli_value_for(const galvan_parameter_t* parameter) {
  cli_value_t value = {.parameter = parameter, .layout = cli_layout_of_type(parameter->type)};
  value.layout.is_untyped |= is_char_pointer(parameter);
  return value;
}

galvan_status_t cli_value_allocate(cli_value_t* value, uint64_t count) {
  GALVAN_TRY(cli_try_allocate(count, value->layout.size, &value->bytes));
  value->size = count * value->layout.size;
  return NULL;
}

static void fill_iota(cli_value_t* value) {
  for (cli_cursor_t at = cli_cursor(&value->layout, value->size); cli_cursor_next(&at);) {
    cli_scalar_store_count(at.scalar, at.index, value->bytes + at.offset);
  }
}

// SplitMix64's finaliser, over a counter that starts elsewhere for each buffer index.
static void fill_random(cli_value_t* value) {
  uint64_t first = ((uint64_t)value->parameter->index << 40) + 1;
  for (cli_cursor_t at = cli_cursor(&value->layout, value->size); cli_cursor_next(&at);) {
    uint64_t bits = (first + at.index) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    cli_scalar_store_random(at.scalar, bits ^ (bits >> 31), value->bytes + at.offset);
  }
}

static const struct {
  const char* prefix;
  void (*fill)(cli_value_t* value);
} generators[] = {{"zeros:", NULL}, {"iota:", fill_iota}, {"random:", fill_random}};

static galvan_status_t generate(cli_value_t* value, const char* text, size_t generator) {
  const char* digits = text + strlen(generators[generator].prefix);
  uint64_t count;
  if (!cli_parse_count(digits, strlen(digits), &count)) {
    return cli_invalid("'%s' needs a number of elements, as in %s1024", text,
                       generators[generator].prefix);
  }
  GALVAN_TRY(cli_value_allocate(value, count));
  if (generators[generator].fill) generators[generator].fill(value);
  return NULL;
}

static galvan_status_t read_bytes(cli_value_t* value, const char* path) {
  size_t size;
  GALVAN_TRY(cli_read_file(path, &value->bytes, &size));
  value->size = size;
  // A struct behind a reference can end in an array of any length.
  if (size % value->layout.size == 0) return NULL;
  if (value->parameter->is_reference && size > value->layout.size) return NULL;
  return cli_invalid("%s holds %zu bytes, but each '%s' takes %" PRIu64, path, size,
                     value->layout.name, value->layout.size);
}

static galvan_status_t read_json_file(cli_value_t* value, const char* path) {
  unsigned char* bytes;
  size_t size;
  GALVAN_TRY(cli_read_file(path, &bytes, &size));
  const char* text = (const char*)bytes;
  if (strlen(text) != size) return cli_invalid("%s is not UTF-8 text", path);
  if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
  return galvan_status_annotate(cli_value_read_json(value, text), "while reading %s", path);
}

// Turns spaces between scalars, as --print writes them, into commas. A list that has commas is left
// alone, so that "1,5 2,5" is an error and not four numbers.
static const char* with_commas(const char* text) {
  if (strchr(text, ',')) return text;
  char* list = cli_copy_text(text, strlen(text));
  for (char* c = list; *c; ++c) {
    if (isspace((unsigned char)c[0]) && c[1] && !isspace((unsigned char)c[1])) *c = ',';
  }
  return list;
}

static galvan_status_t read_list(cli_value_t* value, const char* text) {
  const cli_layout_t* layout = &value->layout;
  uint64_t count = 1;
  for (const char* c = text; *c; ++c) count += *c == ',';
  if (count % layout->scalar_count != 0) {
    return cli_invalid("the list has %" PRIu64 " scalar%s, but each '%s' has %" PRIu64, count,
                       count == 1 ? "" : "s", layout->name, layout->scalar_count);
  }
  GALVAN_TRY(cli_value_allocate(value, count / layout->scalar_count));
  for (cli_cursor_t at = cli_cursor(layout, value->size); cli_cursor_next(&at);) {
    while (isspace((unsigned char)*text)) ++text;
    size_t span = strcspn(text, ","), length = span;
    while (length && isspace((unsigned char)text[length - 1])) --length;
    GALVAN_TRY(cli_scalar_parse(at.scalar, text, length, value->bytes + at.offset));
    text += span + (text[span] == ',');
  }
  return NULL;
}

// Whether the text up to the first comma is meant as a number, even if it is a wrong one.
static bool begins_with_number(const char* text) {
  float number;
  galvan_status_t status =
      cli_scalar_parse(GALVAN_SCALAR_FLOAT32, text, strcspn(text, ", \t\r\n"), &number);
  bool is_number = galvan_status_code(status) != GALVAN_INVALID_ARGUMENT;
  galvan_status_free(status);
  return is_number;
}

static galvan_status_t refuse_picture(cli_value_t* value, const char* path) {
  return cli_invalid("%s is a picture, but '%s' is a buffer; save its numbers as a .npy file", path,
                     value->parameter->name);
}

static const struct {
  const char* extension;
  galvan_status_t (*read)(cli_value_t* value, const char* path);
} file_forms[] = {{".npy", cli_value_read_npy},
                  {".bin", read_bytes},
                  {".json", read_json_file},
                  {".png", refuse_picture}};

const char* cli_value_file(const char* text) {
  for (size_t i = 0; i < CLI_COUNT(file_forms); ++i) {
    if (!cli_has_extension(text, file_forms[i].extension)) continue;
    while (strchr(text, ':') && access(text, F_OK) != 0) text = strchr(text, ':') + 1;
    return text;
  }
  return NULL;
}

galvan_status_t cli_value_parse_plain(cli_value_t* value, const char* text) {
  for (size_t i = 0; i < CLI_COUNT(file_forms); ++i) {
    if (cli_has_extension(text, file_forms[i].extension)) return file_forms[i].read(value, text);
  }
  while (isspace((unsigned char)*text)) ++text;
  if (*text == '{' || *text == '[') return cli_value_read_json(value, text);
  for (size_t i = 0; i < CLI_COUNT(generators); ++i) {
    const char* prefix = generators[i].prefix;
    if (strncmp(text, prefix, strlen(prefix)) == 0) return generate(value, text, i);
  }
  if (begins_with_number(text)) return read_list(value, with_commas(text));
  return cli_invalid(
      "'%.80s' is not a value; give FILE.npy, FILE.bin, scalars such as 1,2.5, zeros:N, iota:N, "
      "random:N or JSON",
      text);
}

galvan_status_t cli_value_parse(cli_value_t* value, const char* text) {
  const galvan_parameter_t* parameter = value->parameter;
  if (parameter->space == GALVAN_SPACE_TEXTURE) return cli_texels_parse(value, text);
  GALVAN_TRY(cli_value_parse_plain(value, text));
  const galvan_type_t* type = parameter->type;
  bool is_one_scalar = parameter->is_reference && parameter->space == GALVAN_SPACE_CONSTANT &&
                       type && type->kind == GALVAN_TYPE_SCALAR;
  if (!is_one_scalar || value->size <= type->size) return NULL;
  return cli_invalid("the value has %" PRIu64
                     " bytes, but '%s' has room for one scalar of %" PRIu64,
                     value->size, parameter->declared_type, type->size);
}
