// Reads the words of a texture's VALUE: [FORMAT:][mipmapped:][FILL:]SIZE[:CONTENTS], or a file in
// place of the fill, the size and the contents.
#include "values/texels.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "galvan/texture.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"

static const char* const size_forms[] = {
    [1] = "WIDTH", [2] = "WIDTHxHEIGHT", [3] = "WIDTHxHEIGHTxDEPTH"};

static galvan_texture_type_t type_of(const cli_value_t* value) {
  return value->parameter->type->texture_type;
}

size_t cli_texels_rank(const cli_value_t* value) {
  switch (type_of(value)) {
    case GALVAN_TEXTURE_1D:
    case GALVAN_TEXTURE_BUFFER: return 1;
    case GALVAN_TEXTURE_1D_ARRAY:
    case GALVAN_TEXTURE_2D: return 2;
    default: return 3;
  }
}

galvan_number_kind_t cli_texels_kind(const cli_value_t* value) {
  return galvan_scalar_info(value->parameter->type->scalar)->kind;
}

static galvan_format_t usual_format(const cli_value_t* value) {
  const galvan_type_t* type = value->parameter->type;
  if (type->is_depth) return GALVAN_FORMAT_DEPTH32_FLOAT;
  if (type->scalar == GALVAN_SCALAR_UINT64) return GALVAN_FORMAT_RG32_UINT;
  if (cli_texels_kind(value) == GALVAN_NUMBER_FLOAT) return GALVAN_FORMAT_RGBA8_UNORM;
  return galvan_format_choose(type->scalar, 4, cli_texels_kind(value));
}

galvan_status_t cli_texels_lay_out(cli_value_t* value) {
  const galvan_format_info_t* format = value->format;
  value->layout = cli_layout_of_scalar(format->stored);
  value->layout.name = format->name;
  value->layout.size = format->size;
  value->layout.scalar_count = value->layout.runs->count = format->stored_count;
  value->has_shape = true;
  value->shape.rank = 0;
  uint64_t count = 1;
  for (size_t axis = cli_texels_rank(value); axis-- > 0;) {
    uint64_t extent = value->shape.extents[value->shape.rank++] = value->extent[axis];
    uint64_t most = type_of(value) == GALVAN_TEXTURE_BUFFER ? UINT32_MAX : GALVAN_MAX_TEXTURE_SIZE;
    if (extent == 0 || extent > most) {
      return cli_invalid("a side of this texture has from 1 to %" PRIu64 " texels, not %" PRIu64,
                         most, extent);
    }
    count *= extent;
  }
  if (format->stored_count > 1) value->shape.extents[value->shape.rank++] = format->stored_count;
  value->size = count * format->size;
  return NULL;
}

const char* cli_texels_describe(const cli_value_t* value) {
  const char* text = value->format->name;
  for (size_t axis = 0; axis < cli_texels_rank(value); ++axis) {
    text = cli_format("%s%c%" PRIu64, text, axis ? 'x' : ':', value->extent[axis]);
  }
  return text;
}

const char* cli_texels_place(const cli_value_t* value, uint64_t offset) {
  const galvan_format_info_t* format = value->format;
  const char* place = "";
  uint64_t texel = offset / format->size;
  for (size_t axis = 0; axis < cli_texels_rank(value); texel /= value->extent[axis++]) {
    place = cli_format("%s%s%" PRIu64, place, axis ? ", " : "", texel % value->extent[axis]);
  }
  if (format->stored_count == 1) return cli_format(" at pixel (%s)", place);
  char channel = format->channels[offset % format->size / galvan_scalar_size(format->stored)];
  return cli_format(".%c at pixel (%s)", channel, place);
}

static galvan_status_t read_extent(cli_value_t* value, const char* word) {
  size_t rank = 0, wanted = cli_texels_rank(value);
  bool is_whole = false;
  for (const char* at = word; !is_whole && rank < 3; ++at) {
    size_t length = strspn(at, "0123456789");
    if (!cli_parse_count(at, length, &value->extent[rank++])) break;
    at += length;
    is_whole = !*at;
    if (*at && tolower((unsigned char)*at) != 'x') break;
  }
  if (is_whole && rank == 2 && type_of(value) == GALVAN_TEXTURE_CUBE) value->extent[rank++] = 6;
  if (is_whole && rank == wanted) return NULL;
  return cli_invalid("the size of a %s is %s, not '%.80s'",
                     galvan_texture_type_name(type_of(value)), size_forms[wanted], word);
}

// What the words have said, beside what they put into the value.
typedef struct texel_words_t {
  const char* fill;
  const char* contents;
  bool has_extent;
} texel_words_t;

static galvan_status_t read_word(cli_value_t* value, const char* word, texel_words_t* words) {
  static const char* const fills[] = {"zeros", "iota", "random", "empty"};
  for (size_t i = 0; i < CLI_COUNT(fills); ++i) {
    if (strcmp(word, fills[i]) != 0) continue;
    words->fill = fills[i];
    return NULL;
  }
  if (strcmp(word, "mipmapped") == 0) {
    value->is_mipmapped = true;
    return NULL;
  }
  if (isdigit((unsigned char)*word)) {
    words->has_extent = true;
    return read_extent(value, word);
  }
  galvan_format_t format;
  GALVAN_TRY(galvan_format_find(word, &format));
  value->format = galvan_format_info(format);
  return NULL;
}

// All that follows a size is the contents.
static galvan_status_t read_words(cli_value_t* value, const char* text, texel_words_t* words) {
  const char* file = cli_value_file(text);
  while (*text && text != file && !words->has_extent) {
    size_t length = strcspn(text, ":");
    const char* word = cli_copy_text(text, length);
    if (strpbrk(word, ".,/")) {
      return cli_invalid(
          "'%.80s' is not a texture; give FILE.png, FILE.npy or a size as %s, after a "
          "format and a colon if you like",
          word, size_forms[cli_texels_rank(value)]);
    }
    GALVAN_TRY(read_word(value, word, words));
    text += length + (text[length] == ':');
  }
  words->contents = *text ? text : NULL;
  return NULL;
}

static galvan_status_t read_image(cli_value_t* value, const char* path) {
  galvan_status_t status = cli_has_extension(path, ".png") ? cli_texels_read_png(value, path)
                                                           : cli_texels_read_npy(value, path);
  return galvan_status_annotate(status, "while reading %s", path);
}

static bool is_image(const char* text) {
  return cli_has_extension(text, ".png") || cli_has_extension(text, ".npy");
}

static galvan_status_t fill(cli_value_t* value, const texel_words_t* words) {
  if (!value->format) value->format = galvan_format_info(usual_format(value));
  GALVAN_TRY(cli_texels_lay_out(value));
  uint64_t size = value->size, count = size / value->format->size;
  value->is_unwritten = words->fill && strcmp(words->fill, "empty") == 0;
  const char* contents = words->contents;
  if (!contents)
    contents = cli_format("%s:%" PRIu64,
                          words->fill && !value->is_unwritten ? words->fill : "zeros", count);
  GALVAN_TRY(cli_value_parse_plain(value, contents));
  if (value->size == size) return NULL;
  return cli_invalid("the texture has %" PRIu64 " texels of %s, but the value gives %" PRIu64,
                     count, value->format->name, value->size / value->format->size);
}

galvan_status_t cli_texels_parse(cli_value_t* value, const char* text) {
  texel_words_t words = {0};
  bool has_default = value->extent[0] != 0;
  if (has_default && !strchr(text, ':') && !is_image(text))
    return fill(value, &(texel_words_t){.contents = text});
  GALVAN_TRY(read_words(value, text, &words));
  if (words.contents && is_image(words.contents)) {
    if (!words.has_extent && !words.fill) return read_image(value, words.contents);
    return cli_invalid("%s has its own size and texels; give only a format before it",
                       words.contents);
  }
  if (words.fill && words.contents)
    return cli_invalid("give either '%s' or the texels", words.fill);
  if (words.has_extent || has_default) return fill(value, &words);
  return cli_invalid("'%.80s' lacks a size; give one as %s, or give FILE.png or FILE.npy", text,
                     size_forms[cli_texels_rank(value)]);
}
