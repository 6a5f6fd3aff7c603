// Fits a .npy array to a parameter's type. Numbers are never converted with loss.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/value.h"

// An array whose items are in C order and the host's byte order.
typedef struct source_t {
  const char* path;
  cli_npy_t array;
  unsigned char* items;
} source_t;

static galvan_status_t wrong_type(const cli_value_t* value, const source_t* source) {
  const galvan_parameter_t* parameter = value->parameter;
  galvan_scalar_t wanted = value->layout.scalar;
  const char* advice = cli_format("save it as %s", cli_npy_scalar_name(wanted));
  if (wanted == GALVAN_SCALAR_NONE) {
    advice = "save it with the struct's fields, or its bytes as uint8";
  } else if (galvan_scalar_size(wanted) == 1) {
    advice = cli_format("%s, or pass its bytes in a .bin file", advice);
  }
  char name[32];
  const cli_npy_t* array = &source->array;
  return cli_invalid(
      "argument '%s' is '%s' but %s holds %s; %s", parameter->name, parameter->declared_type,
      source->path, array->is_structured ? "other fields" : cli_npy_field_name(array->fields, name),
      advice);
}

static galvan_status_t wrong_count(const cli_value_t* value, const source_t* source,
                                   uint64_t per_element) {
  return cli_invalid("%s holds %" PRIu64 " item%s, but each '%s' takes %" PRIu64, source->path,
                     source->array.item_count, source->array.item_count == 1 ? "" : "s",
                     value->layout.name, per_element);
}

// Takes the items as the very bytes of the elements.
static galvan_status_t take_bytes(cli_value_t* value, source_t* source) {
  uint64_t size = source->array.item_count * source->array.item_size;
  bool is_open_ended = value->parameter->is_reference && size > value->layout.size;
  if (size % value->layout.size != 0 && !is_open_ended) {
    return wrong_count(value, source, value->layout.size / source->array.item_size);
  }
  value->bytes = source->items;
  value->size = size;
  source->items = NULL;
  return NULL;
}

// Whether the last axes of `shape` hold exactly `count` items.
static bool ends_with(const cli_shape_t* shape, uint64_t count) {
  uint64_t product = 1;
  for (size_t axis = shape->rank; axis-- > 0 && product < count;) product *= shape->extents[axis];
  return product == count;
}

// An array for a padded type, such as float3, may hold the padding or leave it out.
static galvan_status_t take_scalars(cli_value_t* value, source_t* source, size_t scalar_size) {
  const cli_layout_t* layout = &value->layout;
  const cli_npy_t* array = &source->array;
  uint64_t bare = layout->scalar_count, padded = layout->size / scalar_size;
  if (bare == padded || array->item_count == 0) return take_bytes(value, source);
  // Two rows of 4 are two elements of 4 scalars, even where one with its padding takes 8.
  if (!ends_with(&array->shape, bare)) {
    if (ends_with(&array->shape, padded)) return take_bytes(value, source);
    return cli_invalid("the last axis of %s must have %" PRIu64 " items for each '%s', or %" PRIu64
                       " with its padding",
                       source->path, bare, layout->name, padded);
  }
  GALVAN_TRY(cli_value_allocate(value, array->item_count / bare));
  for (cli_cursor_t at = cli_cursor(layout, value->size); cli_cursor_next(&at);) {
    memcpy(value->bytes + at.offset, source->items + at.index * scalar_size, scalar_size);
  }
  return NULL;
}

// NumPy has no bfloat of its own, so float32 stands in for it where nothing is lost.
static galvan_status_t narrow_to_bfloat(source_t* source) {
  for (uint64_t i = 0; i < source->array.item_count; ++i) {
    float number;
    memcpy(&number, source->items + i * sizeof(number), sizeof(number));
    unsigned char* narrow = source->items + i * 2;
    GALVAN_TRY(galvan_scalar_store(GALVAN_SCALAR_BFLOAT16, number, narrow));
    if (galvan_scalar_load(GALVAN_SCALAR_BFLOAT16, narrow) == number || isnan(number)) continue;
    return cli_invalid("%s holds the float32 %.9g, which is no bfloat; round it to bfloat16 first",
                       source->path, (double)number);
  }
  source->array.item_size = 2;
  return NULL;
}

// Refuses a field that is named after one member and would go to another, at `offset`.
static galvan_status_t check_place(const cli_value_t* value, const source_t* source,
                                   const cli_npy_field_t* field, uint64_t offset) {
  const galvan_type_t* type = value->parameter->type;
  for (uint32_t i = 0; type->kind == GALVAN_TYPE_STRUCT && i < type->count; ++i) {
    const galvan_member_t* member = type->members[i];
    bool is_namesake = strlen(member->name) == field->name_length &&
                       memcmp(member->name, field->name, field->name_length) == 0;
    if (!is_namesake || offset - member->offset < member->type->size) continue;
    return cli_invalid("the field '%s' of %s is out of place; save the fields in the order of '%s'",
                       member->name, source->path, type->name);
  }
  return NULL;
}

// Matches fields to members in order, so a packed record fits a struct with padding.
static galvan_status_t take_records(cli_value_t* value, const source_t* source) {
  const cli_npy_t* array = &source->array;
  uint64_t per_item = 0;
  for (size_t i = 0; i < array->field_count; ++i) per_item += array->fields[i].count;
  if (per_item != value->layout.scalar_count) return wrong_type(value, source);
  GALVAN_TRY(cli_value_allocate(value, array->item_count));
  const cli_npy_field_t* field = array->fields;
  uint64_t taken = 0;
  for (cli_cursor_t at = cli_cursor(&value->layout, value->size); cli_cursor_next(&at);) {
    if (at.offset < value->layout.size) GALVAN_TRY(check_place(value, source, field, at.offset));
    if (cli_npy_scalar(field) != at.scalar) return wrong_type(value, source);
    const unsigned char* item = source->items + at.offset / value->layout.size * array->item_size;
    memcpy(value->bytes + at.offset, item + field->offset + taken * field->size, field->size);
    if (++taken < field->count) continue;
    taken = 0;
    if (++field == array->fields + array->field_count) field = array->fields;
  }
  return NULL;
}

static galvan_status_t fit(cli_value_t* value, source_t* source) {
  const cli_npy_t* array = &source->array;
  const galvan_type_t* type = value->parameter->type;
  galvan_scalar_t held = array->is_structured ? GALVAN_SCALAR_NONE : cli_npy_scalar(array->fields);
  if (value->layout.is_untyped) {
    if (held == GALVAN_SCALAR_NONE && !array->is_structured && array->fields->kind == 'f') {
      return cli_invalid("%s holds floats that Metal lacks; save it as float32", source->path);
    }
    if (held != GALVAN_SCALAR_NONE) value->layout = cli_layout_of_scalar(held);
    value->layout.is_untyped = true;
    return take_bytes(value, source);
  }
  if (array->is_structured) return take_records(value, source);
  galvan_scalar_t wanted = value->layout.scalar;
  if (wanted == GALVAN_SCALAR_BFLOAT16 && held == GALVAN_SCALAR_FLOAT32) {
    GALVAN_TRY(narrow_to_bfloat(source));
    held = wanted;
  }
  if (wanted == GALVAN_SCALAR_BFLOAT16 && held == GALVAN_SCALAR_UINT16) held = wanted;
  if (held == wanted && held != GALVAN_SCALAR_NONE) {
    return take_scalars(value, source, galvan_scalar_size(held));
  }
  bool accepts_bytes = wanted == GALVAN_SCALAR_NONE || type->kind == GALVAN_TYPE_STRUCT;
  if (held == GALVAN_SCALAR_UINT8 && accepts_bytes) return take_bytes(value, source);
  return wrong_type(value, source);
}

galvan_status_t cli_value_read_npy(cli_value_t* value, const char* path) {
  unsigned char* file;
  size_t size;
  source_t source = {.path = path};
  GALVAN_TRY(cli_read_file(path, &file, &size));
  GALVAN_TRY(
      galvan_status_annotate(cli_npy_parse(file, size, &source.array), "while reading %s", path));
  GALVAN_TRY(cli_try_allocate(source.array.item_count, source.array.item_size, &source.items));
  cli_npy_copy(&source.array, source.items);
  value->has_shape = true;
  value->shape = source.array.shape;
  galvan_status_t status = fit(value, &source);
  cli_free(source.items);
  cli_free(file);
  return status;
}
