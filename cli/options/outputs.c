#include "options/outputs.h"

#include <string.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "support/place.h"
#include "values/value.h"

typedef struct output_t {
  const char* option;
  const char* path;
} output_t;

static const char save_option[] = "--save";
static output_t* outputs;
static size_t output_count;
static bool has_clash;

bool cli_outputs_clash(void) { return has_clash; }

static galvan_status_t clash(const char* message) {
  has_clash = true;
  return cli_invalid("%s", message);
}

static galvan_status_t overwrites(const char* option, const char* input) {
  return clash(cli_format("%s would overwrite the input '%s'", option, input));
}

static galvan_status_t check_apart(output_t output, const char* input) {
  bool is_same = cli_place_is_same(cli_place_of_path(output.path), cli_place_of_path(input));
  return is_same ? overwrites(output.option, input) : NULL;
}

galvan_status_t cli_outputs_check_save(const char* path, const char* input) {
  return check_apart((output_t){save_option, path}, input);
}

galvan_status_t cli_outputs_check_input(const char* input) {
  for (size_t i = 0; i < output_count; ++i) GALVAN_TRY(check_apart(outputs[i], input));
  return NULL;
}

static galvan_status_t check_distinct(void) {
  for (size_t i = 0; i < output_count; ++i) {
    cli_place_t place = cli_place_of_path(outputs[i].path);
    for (size_t j = 0; j < i; ++j) {
      if (!cli_place_is_same(place, cli_place_of_path(outputs[j].path))) continue;
      return clash(cli_format("%s '%s' and %s '%s' would write the same file", outputs[j].option,
                              outputs[j].path, outputs[i].option, outputs[i].path));
    }
  }
  return NULL;
}

// In `-o *.metal` the option takes the first source for its value, so that is no operand.
static galvan_status_t add_output(const char* option, const char* path) {
  if (!path) return NULL;
  if (strcmp(path, "-") == 0) return cli_invalid("%s needs a file's name, not '-'", option);
  if (cli_has_extension(path, ".metal") || cli_has_extension(path, ".spv")) {
    return overwrites(option, path);
  }
  outputs = cli_grow(outputs, output_count, sizeof(*outputs));
  outputs[output_count++] = (output_t){option, path};
  return NULL;
}

static galvan_status_t check_sources(const cli_options_t* options) {
  for (size_t i = 0; i < options->source_count; ++i) {
    const char* path = options->operands.items[i];
    GALVAN_TRY(cli_outputs_check_input(strcmp(path, "-") == 0 ? "/dev/stdin" : path));
  }
  return NULL;
}

static galvan_status_t check_values(const cli_pairs_t* values) {
  for (size_t i = 0; i < values->count; ++i) {
    const char* file = cli_value_file(values->items[i].value);
    if (file) GALVAN_TRY(cli_outputs_check_input(file));
  }
  return NULL;
}

galvan_status_t cli_outputs_plan(const cli_options_t* options) {
  GALVAN_TRY(add_output("-o", options->output));
  GALVAN_TRY(add_output("--sarif", options->sarif));
  GALVAN_TRY(add_output("--trace", options->trace));
  // The saves come after this check, because one can go over its own parameter's file.
  GALVAN_TRY(check_values(&options->arguments));
  for (size_t i = 0; i < options->saves.count; ++i) {
    GALVAN_TRY(add_output(save_option, options->saves.items[i].value));
  }
  if (options->prints_result) GALVAN_TRY(add_output("standard output", "/dev/stdout"));
  GALVAN_TRY(check_values(&options->expectations));
  GALVAN_TRY(check_sources(options));
  return check_distinct();
}

galvan_status_t cli_outputs_write(const char* path, const void* head, size_t head_size,
                                  const void* body, size_t body_size) {
  // Where a file system ignores case, two names show as one file only once that exists.
  GALVAN_TRY(check_distinct());
  return cli_place_write(path, &(cli_contents_t){head, head_size, body, body_size});
}
