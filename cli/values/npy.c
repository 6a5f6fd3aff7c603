// A file is a magic string, a version, a length, a Python dictionary of that length with the keys
// 'descr', 'fortran_order' and 'shape', and then the items. Every host of ours is little-endian.
#include "values/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = 6 };
enum { MAX_NESTING = 16 };
#define MAX_ITEM_SIZE (UINT64_C(1) << 40)

// The unread part of the dictionary, or the inside of one of its strings.
typedef struct span_t {
  const char* at;
  const char* end;
} span_t;

static galvan_status_t malformed(const char* what) {
  return galvan_status_create(GALVAN_DATA_LOSS, "the .npy header has a malformed %s", what);
}

static char peek(span_t* text) {
  while (text->at < text->end && *text->at && strchr(" \t\r\n", *text->at)) ++text->at;
  if (text->at == text->end) return '\0';
  return *text->at;
}

static bool take(span_t* text, const char* word) {
  size_t length = strlen(word);
  if (!peek(text) || (size_t)(text->end - text->at) < length) return false;
  if (memcmp(text->at, word, length) != 0) return false;
  text->at += length;
  return true;
}

static bool take_string(span_t* text, span_t* out_inside) {
  char quote = peek(text);
  if (quote != '\'' && quote != '"') return false;
  out_inside->at = ++text->at;
  for (; text->at < text->end && *text->at != quote; ++text->at) {
    if (*text->at == '\\' && text->end - text->at > 1) ++text->at;
  }
  out_inside->end = text->at;
  return text->at < text->end && *text->at++ == quote;
}

static bool take_number(span_t* text, uint64_t* out_number) {
  if (peek(text) < '0' || peek(text) > '9') return false;
  for (*out_number = 0; text->at < text->end && *text->at >= '0' && *text->at <= '9'; ++text->at) {
    if (*out_number > (UINT64_MAX - 9) / 10) return false;
    *out_number = *out_number * 10 + (uint64_t)(*text->at - '0');
  }
  take(text, "L");  // Python 2 wrote it.
  return true;
}

static bool take_shape(span_t* text, cli_shape_t* shape, uint64_t* out_count) {
  shape->rank = 0;
  *out_count = 1;
  if (!take(text, "(")) return false;
  while (!take(text, ")")) {
    uint64_t extent;
    if (shape->rank == CLI_NPY_MAX_RANK || !take_number(text, &extent)) return false;
    if (__builtin_mul_overflow(*out_count, extent, out_count)) return false;
    shape->extents[shape->rank++] = extent;
    if (!take(text, ",") && peek(text) != ')') return false;
  }
  return true;
}

static galvan_status_t add_field(cli_npy_t* array, cli_npy_field_t field) {
  if (array->field_count == CLI_NPY_MAX_FIELDS) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "the array's type has more than %d fields",
                                CLI_NPY_MAX_FIELDS);
  }
  array->fields[array->field_count++] = field;
  return NULL;
}

// Reads a type such as '<f4', and appends it to the item.
static galvan_status_t read_number_type(span_t* text, cli_npy_t* array) {
  span_t type;
  if (!take_string(text, &type)) return malformed("type");
  bool is_big = take(&type, ">");
  if (!is_big && !take(&type, "<") && !take(&type, "|")) take(&type, "=");
  char kind = peek(&type);
  if (kind && strchr("OSUMma", kind)) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "the array holds objects, text or dates instead of numbers");
  }
  if (!kind || !strchr("biufcV", kind)) return malformed("type");
  ++type.at;
  uint64_t size;
  if (!take_number(&type, &size) || type.at != type.end) return malformed("type");
  if (size == 0 || size > (kind == 'V' ? INT32_MAX : 32)) return malformed("type");
  cli_npy_field_t field = {kind, (uint32_t)size, is_big && kind != 'V', array->item_size, 1};
  array->item_size += size;
  return add_field(array, field);
}

// Makes `count` copies of the member that starts at the field `first` and the byte `offset`.
static galvan_status_t repeat_member(cli_npy_t* array, size_t first, uint64_t offset,
                                     uint64_t count) {
  uint64_t size = array->item_size - offset;
  size_t last = array->field_count;
  if (size != 0 && count > MAX_ITEM_SIZE / size) return malformed("type");
  array->item_size = offset + size * count;
  if (count == 0 || first == last) {
    array->field_count = first;
    return NULL;
  }
  cli_npy_field_t* only = &array->fields[first];
  if (last == first + 1 && only->count * only->size == size) {
    only->count *= count;
    return NULL;
  }
  for (uint64_t copy = 1; copy < count; ++copy) {
    for (size_t i = first; i < last; ++i) {
      cli_npy_field_t field = array->fields[i];
      field.offset += copy * size;
      GALVAN_TRY(add_field(array, field));
    }
  }
  return NULL;
}

static galvan_status_t read_type(span_t* text, cli_npy_t* array, int depth);

// Reads `(name, type)` or `(name, type, shape)`. A member without a name is padding.
static galvan_status_t read_member(span_t* text, cli_npy_t* array, int depth) {
  size_t first = array->field_count;
  uint64_t offset = array->item_size, count = 1;
  span_t name;
  cli_shape_t shape;
  if (!take(text, "(") || !take_string(text, &name) || !take(text, ",")) return malformed("type");
  GALVAN_TRY(read_type(text, array, depth + 1));
  if (take(text, ",") && !take_shape(text, &shape, &count)) return malformed("type");
  if (!take(text, ")")) return malformed("type");
  if (name.at == name.end) array->field_count = first;
  for (size_t i = first; i < array->field_count; ++i) {
    array->fields[i].name = name.at;
    array->fields[i].name_length = (size_t)(name.end - name.at);
  }
  GALVAN_TRY(repeat_member(array, first, offset, count));
  return array->item_size > MAX_ITEM_SIZE ? malformed("type") : NULL;
}

static galvan_status_t read_type(span_t* text, cli_npy_t* array, int depth) {
  if (depth > MAX_NESTING) return malformed("type");
  if (!take(text, "[")) return read_number_type(text, array);
  array->is_structured = true;
  while (!take(text, "]")) {
    GALVAN_TRY(read_member(text, array, depth));
    if (!take(text, ",") && peek(text) != ']') return malformed("type");
  }
  return NULL;
}

static bool equals(span_t text, const char* word) {
  return take(&text, word) && text.at == text.end;
}

static galvan_status_t read_dictionary(span_t text, cli_npy_t* array) {
  bool has_type = false, has_order = false, has_shape = false;
  if (!take(&text, "{")) return malformed("dictionary");
  while (!take(&text, "}")) {
    span_t key;
    if (!take_string(&text, &key) || !take(&text, ":")) return malformed("dictionary");
    if (equals(key, "descr") && !has_type) {
      has_type = true;
      GALVAN_TRY(read_type(&text, array, 0));
    } else if (equals(key, "fortran_order") && !has_order) {
      has_order = true;
      array->is_fortran = take(&text, "True");
      if (!array->is_fortran && !take(&text, "False")) return malformed("order");
    } else if (equals(key, "shape") && !has_shape) {
      has_shape = true;
      if (!take_shape(&text, &array->shape, &array->item_count)) return malformed("shape");
    } else {
      return malformed("dictionary");
    }
    if (!take(&text, ",") && peek(&text) != '}') return malformed("dictionary");
  }
  if (!has_type || !has_order || !has_shape) return malformed("dictionary");
  return array->field_count ? NULL : malformed("type");
}

galvan_status_t cli_npy_parse(const void* bytes, size_t size, cli_npy_t* out_array) {
  const unsigned char* file = bytes;
  memset(out_array, 0, sizeof(*out_array));
  if (size < MAGIC_SIZE + 2 || memcmp(file, MAGIC, MAGIC_SIZE) != 0) {
    return galvan_status_create(GALVAN_DATA_LOSS, "this is not a file that numpy.save wrote");
  }
  unsigned version = file[MAGIC_SIZE];
  if (version < 1 || version > 3) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "unknown .npy version %u", version);
  }
  size_t length_size = version == 1 ? 2 : 4, start = MAGIC_SIZE + 2 + length_size;
  uint32_t length = 0;
  if (size >= start) memcpy(&length, file + MAGIC_SIZE + 2, length_size);
  if (size < start || length > size - start) {
    return galvan_status_create(GALVAN_DATA_LOSS, "the file ends inside its header");
  }
  const char* dictionary = (const char*)file + start;
  GALVAN_TRY(read_dictionary((span_t){dictionary, dictionary + length}, out_array));
  out_array->data = file + start + length;
  uint64_t present = (size - start - length) / out_array->item_size;
  if (present >= out_array->item_count) return NULL;
  return galvan_status_create(GALVAN_DATA_LOSS,
                              "the file ends after %" PRIu64 " of its %" PRIu64 " items", present,
                              out_array->item_count);
}

static void copy_transposed(const cli_npy_t* array, unsigned char* items) {
  const cli_shape_t* shape = &array->shape;
  uint64_t strides[CLI_NPY_MAX_RANK], position[CLI_NPY_MAX_RANK] = {0}, from = 0;
  for (size_t axis = 0; axis < shape->rank; ++axis) {
    strides[axis] = axis ? strides[axis - 1] * shape->extents[axis - 1] : array->item_size;
  }
  for (uint64_t i = 0; i < array->item_count; ++i) {
    memcpy(items + i * array->item_size, array->data + from, array->item_size);
    for (size_t axis = shape->rank; axis-- > 0;) {
      from += strides[axis];
      if (++position[axis] < shape->extents[axis]) break;
      from -= strides[axis] * position[axis];
      position[axis] = 0;
    }
  }
}

static void reverse(unsigned char* bytes, size_t size) {
  for (size_t i = 0; i < size / 2; ++i) {
    unsigned char byte = bytes[i];
    bytes[i] = bytes[size - 1 - i];
    bytes[size - 1 - i] = byte;
  }
}

static void swap_field(const cli_npy_t* array, const cli_npy_field_t* field, unsigned char* items) {
  uint32_t parts = field->kind == 'c' ? 2 : 1, size = field->size / parts;
  for (uint64_t item = 0; item < array->item_count; ++item) {
    unsigned char* first = items + item * array->item_size + field->offset;
    for (uint64_t i = 0; i < field->count * parts; ++i) reverse(first + i * size, size);
  }
}

void cli_npy_copy(const cli_npy_t* array, unsigned char* items) {
  if (array->item_count == 0) return;
  if (array->is_fortran) {
    copy_transposed(array, items);
  } else {
    memcpy(items, array->data, array->item_count * array->item_size);
  }
  for (size_t i = 0; i < array->field_count; ++i) {
    if (array->fields[i].is_swapped) swap_field(array, &array->fields[i], items);
  }
}

static char letter_of(galvan_scalar_t scalar) {
  static const char letters[] = {[GALVAN_NUMBER_BOOL] = 'b',
                                 [GALVAN_NUMBER_SIGNED] = 'i',
                                 [GALVAN_NUMBER_UNSIGNED] = 'u',
                                 [GALVAN_NUMBER_FLOAT] = 'f'};
  if (scalar == GALVAN_SCALAR_BFLOAT16) return 'V';
  return letters[galvan_scalar_info(scalar)->kind];
}

galvan_scalar_t cli_npy_scalar(const cli_npy_field_t* field) {
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; galvan_scalar_size(scalar); ++scalar) {
    if (letter_of(scalar) == field->kind && galvan_scalar_size(scalar) == field->size)
      return scalar;
  }
  return GALVAN_SCALAR_NONE;
}

const char* cli_npy_scalar_name(galvan_scalar_t scalar) {
  return galvan_scalar_info(scalar ? scalar : GALVAN_SCALAR_UINT8)->array_name;
}

const char* cli_npy_field_name(const cli_npy_field_t* field, char name[32]) {
  galvan_scalar_t scalar = cli_npy_scalar(field);
  if (scalar != GALVAN_SCALAR_NONE) return cli_npy_scalar_name(scalar);
  const char* stem = field->kind == 'f' ? "float" : field->kind == 'c' ? "complex" : "void";
  snprintf(name, 32, "%s%" PRIu64, stem, (uint64_t)field->size * 8);
  return name;
}

size_t cli_npy_header(galvan_scalar_t scalar, const cli_shape_t* shape,
                      char header[CLI_NPY_MAX_HEADER]) {
  const size_t start = MAGIC_SIZE + 4;
  size_t size = start;
  size += (size_t)snprintf(header + size, CLI_NPY_MAX_HEADER - size,
                           "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                           galvan_scalar_size(scalar) == 1 ? '|' : '<', letter_of(scalar),
                           galvan_scalar_size(scalar));
  for (size_t axis = 0; axis < shape->rank; ++axis) {
    size += (size_t)snprintf(header + size, CLI_NPY_MAX_HEADER - size, "%" PRIu64 ", ",
                             shape->extents[axis]);
  }
  header[size++] = ')';
  header[size++] = '}';
  while (size % 64 != 63) header[size++] = ' ';
  header[size++] = '\n';
  uint16_t length = (uint16_t)(size - start);
  memcpy(header, MAGIC "\x01", MAGIC_SIZE + 2);
  memcpy(header + MAGIC_SIZE + 2, &length, sizeof(length));
  return size;
}
