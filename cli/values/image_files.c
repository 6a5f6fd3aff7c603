// Between a texture's texels and the pictures or arrays in files.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/png.h"
#include "values/texels.h"

static bool is_float(const galvan_format_info_t* format) {
  return galvan_scalar_info(format->stored)->kind == GALVAN_NUMBER_FLOAT;
}

// The stored number that a kernel reads as 1.
static double one_of(const galvan_format_info_t* format) {
  if (is_float(format) || format->kind != GALVAN_NUMBER_FLOAT) return 1;
  bool is_signed = galvan_scalar_info(format->stored)->kind == GALVAN_NUMBER_SIGNED;
  return ldexp(1, 8 * (int)galvan_scalar_size(format->stored) - is_signed) - 1;
}

static size_t index_in_rgba(char channel) { return strcspn("rgba", (char[]){channel, 0}); }

// PNG ---------------------------------------------------------------------------------------------

galvan_status_t cli_texels_check_png(const cli_value_t* value) {
  const galvan_format_info_t* format = value->format;
  if (value->parameter->type->texture_type != GALVAN_TEXTURE_2D) {
    return cli_invalid("'%s' is a %s, and a PNG image is a texture2d; use a .npy file",
                       value->parameter->name,
                       galvan_texture_type_name(value->parameter->type->texture_type));
  }
  bool is_narrow = format->stored == GALVAN_SCALAR_UINT8 || format->stored == GALVAN_SCALAR_UINT16;
  bool is_whole =
      strlen(format->channels) == format->stored_count && format->format < GALVAN_FORMAT_BGRA10_XR;
  if (is_whole && (is_narrow || is_float(format))) return NULL;
  return cli_invalid(
      "'%s' holds %s, which a PNG image cannot; use a .npy file, or a format such as rgba8Unorm",
      value->parameter->name, format->name);
}

static galvan_scalar_t sample_of(const cli_picture_t* picture) {
  return picture->sample_size == 1 ? GALVAN_SCALAR_UINT8 : GALVAN_SCALAR_UINT16;
}

// What a sample is multiplied by to be stored. Integer formats keep their numbers.
static double scale_of(const galvan_format_info_t* format, const cli_picture_t* picture) {
  if (format->kind != GALVAN_NUMBER_FLOAT) return 1;
  return one_of(format) / (picture->sample_size == 1 ? UINT8_MAX : UINT16_MAX);
}

static bool has_same_bytes(const galvan_format_info_t* format, const cli_picture_t* picture) {
  return format->stored == sample_of(picture) && format->stored_count == picture->channel_count &&
         format->channels[0] == 'r';
}

static galvan_status_t convert_picture(cli_value_t* value, const cli_picture_t* picture) {
  const galvan_format_info_t* format = value->format;
  GALVAN_TRY(cli_value_allocate(value, value->size / format->size));
  double scale = scale_of(format, picture);
  for (cli_cursor_t at = cli_cursor(&value->layout, value->size); cli_cursor_next(&at);) {
    size_t sample = at.index / format->stored_count * 4 +
                    index_in_rgba(format->channels[at.index % format->stored_count]);
    double number = scale * galvan_scalar_load(sample_of(picture),
                                               picture->samples + sample * picture->sample_size);
    GALVAN_TRY(galvan_scalar_store(at.scalar, is_float(format) ? number : rint(number),
                                   value->bytes + at.offset));
  }
  cli_free(picture->samples);
  return NULL;
}

galvan_status_t cli_texels_read_png(cli_value_t* value, const char* path) {
  unsigned char* file;
  size_t size;
  cli_picture_t picture = {0};
  GALVAN_TRY(cli_read_file(path, &file, &size));
  GALVAN_TRY(cli_png_decode(file, size, &picture));
  cli_free(file);
  if (!value->format) {
    galvan_format_t format = galvan_format_choose(sample_of(&picture), 4, cli_texels_kind(value));
    if (value->parameter->type->is_depth) format = GALVAN_FORMAT_DEPTH32_FLOAT;
    if (!format) return cli_invalid("a PNG image holds no signed integers; use a .npy file");
    value->format = galvan_format_info(format);
  }
  GALVAN_TRY(cli_texels_check_png(value));
  value->extent[0] = picture.width;
  value->extent[1] = picture.height;
  GALVAN_TRY(cli_texels_lay_out(value));
  if (!has_same_bytes(value->format, &picture)) return convert_picture(value, &picture);
  value->bytes = picture.samples;
  return NULL;
}

// One channel is grey, and two are red and green. Floats from 0 to 1 get 16 bits.
galvan_status_t cli_texels_encode_png(const cli_value_t* value, unsigned char** out_bytes,
                                      size_t* out_size) {
  const galvan_format_info_t* format = value->format;
  uint32_t count = format->stored_count;
  cli_picture_t picture = {(uint32_t)value->extent[0], (uint32_t)value->extent[1],
                           count == 2 ? 3 : count, format->stored == GALVAN_SCALAR_UINT8 ? 1 : 2,
                           value->bytes};
  if (has_same_bytes(format, &picture)) return cli_png_encode(&picture, out_bytes, out_size);
  GALVAN_TRY(cli_try_allocate(value->size / format->size * picture.channel_count,
                              picture.sample_size, &picture.samples));
  double scale = scale_of(format, &picture);
  for (cli_cursor_t at = cli_cursor(&value->layout, value->size); cli_cursor_next(&at);) {
    size_t sample = at.index / count * picture.channel_count +
                    (count > 1 ? index_in_rgba(format->channels[at.index % count]) : 0);
    double number = galvan_scalar_load(at.scalar, value->bytes + at.offset) / scale;
    GALVAN_TRY(galvan_scalar_store(sample_of(&picture), rint(fmin(fmax(number, 0), UINT16_MAX)),
                                   picture.samples + sample * picture.sample_size));
  }
  return cli_png_encode(&picture, out_bytes, out_size);
}

// NumPy -------------------------------------------------------------------------------------------

static bool holds_doubles(const cli_npy_t* array) {
  return !array->is_structured && array->fields->kind == 'f' && array->item_size == sizeof(double);
}

static galvan_status_t copy_as_floats(const cli_npy_t* array, unsigned char* floats) {
  unsigned char* doubles;
  GALVAN_TRY(cli_try_allocate(array->item_count, sizeof(double), &doubles));
  cli_npy_copy(array, doubles);
  for (uint64_t i = 0; i < array->item_count; ++i) {
    double number;
    memcpy(&number, doubles + i * sizeof number, sizeof number);
    memcpy(floats + i * sizeof(float), &(float){(float)number}, sizeof(float));
  }
  cli_free(doubles);
  return NULL;
}

static galvan_status_t choose_format(cli_value_t* value, const cli_npy_t* array, uint64_t count) {
  galvan_scalar_t held = array->is_structured ? GALVAN_SCALAR_NONE : cli_npy_scalar(array->fields);
  if (holds_doubles(array)) held = GALVAN_SCALAR_FLOAT32;
  const galvan_format_info_t* format = value->format;
  char name[32];
  const char* type = array->is_structured ? "records" : cli_npy_field_name(array->fields, name);
  if (format && format->stored == held && format->stored_count == count) return NULL;
  if (format) {
    return cli_invalid(
        "a texel of %s is %u of %s, but the array has %" PRIu64 " of %s; convert the array",
        format->name, format->stored_count, cli_npy_scalar_name(format->stored), count, type);
  }
  galvan_format_t chosen =
      count <= 4 ? galvan_format_choose(held, (uint32_t)count, cli_texels_kind(value)) : 0;
  if (chosen == GALVAN_FORMAT_R32_FLOAT && value->parameter->type->is_depth)
    chosen = GALVAN_FORMAT_DEPTH32_FLOAT;
  if ((value->format = galvan_format_info(chosen))) return NULL;
  return cli_invalid("no format for '%s' has texels of %" PRIu64 " %s; save up to 4 channels of %s",
                     value->parameter->type->name, count, type,
                     cli_texels_kind(value) == GALVAN_NUMBER_FLOAT
                         ? "uint8, uint16, float16 or float32"
                     : cli_texels_kind(value) == GALVAN_NUMBER_SIGNED ? "int8, int16 or int32"
                                                                      : "uint8, uint16 or uint32");
}

// Spreads texels of three channels out in place, from the last to the first.
static galvan_status_t add_alpha(cli_value_t* value) {
  size_t size = value->format->size, kept = size / 4 * 3;
  unsigned char one[sizeof(float)];
  GALVAN_TRY(galvan_scalar_store(value->format->stored, one_of(value->format), one));
  for (uint64_t texel = value->size / size; texel-- > 0;) {
    memmove(value->bytes + texel * size, value->bytes + texel * kept, kept);
    memcpy(value->bytes + texel * size + kept, one, size - kept);
  }
  return NULL;
}

galvan_status_t cli_texels_read_npy(cli_value_t* value, const char* path) {
  static const char* const axes[] = {
      [1] = "width", [2] = "height, width", [3] = "depth, height, width"};
  unsigned char* file;
  size_t size, rank = cli_texels_rank(value);
  cli_npy_t array;
  GALVAN_TRY(cli_read_file(path, &file, &size));
  GALVAN_TRY(cli_npy_parse(file, size, &array));
  if (array.shape.rank != rank && array.shape.rank != rank + 1) {
    return cli_invalid("the array has %zu axes, but '%s' takes (%s) or (%s, channels)",
                       array.shape.rank, value->parameter->type->name, axes[rank], axes[rank]);
  }
  uint64_t count = array.shape.rank > rank ? array.shape.extents[rank] : 1;
  for (size_t axis = 0; axis < rank; ++axis)
    value->extent[axis] = array.shape.extents[rank - 1 - axis];
  GALVAN_TRY(choose_format(value, &array, count == 3 ? 4 : count));
  GALVAN_TRY(cli_texels_lay_out(value));
  GALVAN_TRY(cli_value_allocate(value, value->size / value->format->size));
  if (holds_doubles(&array)) {
    GALVAN_TRY(copy_as_floats(&array, value->bytes));
  } else {
    cli_npy_copy(&array, value->bytes);
  }
  cli_free(file);
  return count == 3 ? add_alpha(value) : NULL;
}
