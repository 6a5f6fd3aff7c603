#include "launch/results.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "options/outputs.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"
#include "values/texels.h"

enum { LISTED_DIFFERENCES = 8 };

void cli_value_print(const cli_value_t* value) {
  char text[CLI_SCALAR_TEXT], line[BUFSIZ], *end = line;
  for (cli_cursor_t at = cli_cursor(&value->layout, value->size); cli_cursor_next(&at);) {
    if (at.index > 0) *end++ = ' ';
    end = stpcpy(end, cli_scalar_format(at.scalar, value->bytes + at.offset, text));
    if (end + sizeof text < line + sizeof line) continue;
    fwrite(line, 1, (size_t)(end - line), stdout);
    end = line;
  }
  fwrite(line, 1, (size_t)(end - line), stdout);
  putchar('\n');
}

static uint64_t count_scalars(const cli_layout_t* layout, uint64_t size) {
  uint64_t count = size / layout->size * layout->scalar_count;
  for (cli_cursor_t at = cli_cursor(layout, size % layout->size); cli_cursor_next(&at);) ++count;
  return count;
}

// The shape that the value came with if it still fits, and otherwise a row for each element.
static cli_shape_t choose_shape(const cli_value_t* value, uint64_t count, uint64_t per_element) {
  uint64_t product = 1;
  for (size_t axis = 0; axis < value->shape.rank; ++axis) product *= value->shape.extents[axis];
  if (value->has_shape && product == count) return value->shape;
  if (per_element == 1 || count % per_element != 0 || value->parameter->is_reference) {
    return (cli_shape_t){1, {count}};
  }
  return (cli_shape_t){2, {count / per_element, per_element}};
}

static galvan_status_t save_array(const char* path, galvan_scalar_t scalar, cli_shape_t shape,
                                  const void* items, uint64_t count) {
  char header[CLI_NPY_MAX_HEADER];
  size_t header_size = cli_npy_header(scalar, &shape, header);
  return cli_outputs_write(path, header, header_size, items, count * galvan_scalar_size(scalar));
}

galvan_status_t cli_value_save(const cli_value_t* value, const char* path) {
  const cli_layout_t* layout = &value->layout;
  if (cli_has_extension(path, ".bin")) {
    return cli_outputs_write(path, NULL, 0, value->bytes, value->size);
  }
  if (cli_has_extension(path, ".png")) {
    unsigned char* file = NULL;
    size_t file_size = 0;
    GALVAN_TRY(cli_texels_encode_png(value, &file, &file_size));
    return cli_outputs_write(path, NULL, 0, file, file_size);
  }
  if (layout->scalar == GALVAN_SCALAR_NONE) {
    cli_shape_t shape = choose_shape(value, value->size, layout->size);
    return save_array(path, GALVAN_SCALAR_UINT8, shape, value->bytes, value->size);
  }
  uint64_t count = count_scalars(layout, value->size);
  cli_shape_t shape = choose_shape(value, count, layout->scalar_count);
  // NumPy has no bfloat. One is the upper half of the float32 with the same value.
  galvan_scalar_t saved =
      layout->scalar == GALVAN_SCALAR_BFLOAT16 ? GALVAN_SCALAR_FLOAT32 : layout->scalar;
  size_t size = galvan_scalar_size(layout->scalar), saved_size = galvan_scalar_size(saved);
  if (saved == layout->scalar && count * size == value->size) {
    return save_array(path, saved, shape, value->bytes, count);
  }
  unsigned char* items;
  GALVAN_TRY(cli_try_allocate(count, saved_size, &items));
  for (cli_cursor_t at = cli_cursor(layout, value->size); cli_cursor_next(&at);) {
    memcpy(items + (at.index + 1) * saved_size - size, value->bytes + at.offset, size);
  }
  return save_array(path, saved, shape, items, count);
}

static const char* describe_difference(const cli_value_t* actual, const cli_value_t* expected,
                                       const cli_cursor_t* at) {
  const cli_layout_t* layout = &expected->layout;
  const galvan_parameter_t* parameter = actual->parameter;
  const char* path = cli_type_path(parameter->type, at->offset % layout->size);
  if (actual->format) {
    path = cli_texels_place(actual, at->offset);
  } else if (!parameter->is_reference || actual->size > layout->size) {
    path = cli_format("[%" PRIu64 "]%s", at->offset / layout->size, path);
  }
  char got[CLI_SCALAR_TEXT], wanted[CLI_SCALAR_TEXT];
  return cli_format("\n  %s%s is %s, expected %s", parameter->name, path,
                    cli_scalar_format(at->scalar, actual->bytes + at->offset, got),
                    cli_scalar_format(at->scalar, expected->bytes + at->offset, wanted));
}

galvan_status_t cli_value_compare(const cli_value_t* actual, const cli_value_t* expected,
                                  double tolerance) {
  const cli_layout_t* layout = &expected->layout;
  const char* name = actual->parameter->name;
  uint64_t count = count_scalars(layout, actual->size), difference_count = 0;
  if (actual->size != expected->size) {
    return cli_invalid("'%s' holds %" PRIu64 " scalars, but --expect gives %" PRIu64, name, count,
                       count_scalars(layout, expected->size));
  }
  const char* list = "";
  for (cli_cursor_t at = cli_cursor(layout, actual->size); cli_cursor_next(&at);) {
    const unsigned char *got = actual->bytes + at.offset, *wanted = expected->bytes + at.offset;
    if (cli_scalar_matches(at.scalar, got, wanted, tolerance)) continue;
    if (++difference_count > LISTED_DIFFERENCES) continue;
    list = cli_format("%s%s", list, describe_difference(actual, expected, &at));
  }
  if (difference_count == 0) return NULL;
  return cli_invalid("'%s' differs from --expect in %" PRIu64 " of %" PRIu64 " scalars%s%s", name,
                     difference_count, count, list,
                     difference_count > LISTED_DIFFERENCES ? "\n  ..." : "");
}

galvan_status_t cli_write_sarif(const char* path, galvan_findings_t* const* lists, size_t count) {
  if (!path) return NULL;
  galvan_blob_t json;
  GALVAN_TRY(galvan_findings_write_sarif(lists, count, &json));
  galvan_status_t status = cli_outputs_write(path, NULL, 0, json.data, json.size);
  galvan_blob_free(&json);
  return status;
}
