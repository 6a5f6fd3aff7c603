// The contents of one argument: read from a VALUE, and printed, saved or compared after the run.
#ifndef GALVAN_CLI_VALUES_VALUE_H
#define GALVAN_CLI_VALUES_VALUE_H

#include "galvan/format.h"
#include "galvan/sampler.h"
#include "values/layout.h"
#include "values/npy.h"

// A pointer, a texture or a sampler inside a value, to be set to the argument `name`.
typedef struct cli_link_t {
  uint64_t offset;
  const char* name;
  galvan_type_kind_t kind;
} cli_link_t;

typedef struct cli_value_t {
  const galvan_parameter_t* parameter;
  cli_layout_t layout;  // The parameter's, unless that is untyped and an array gave one.
  unsigned char* bytes;
  uint64_t size;
  bool has_shape;  // It came from an array.
  cli_shape_t shape;
  cli_link_t* links;
  size_t link_count;

  // Of a texture.
  const galvan_format_info_t* format;
  uint64_t extent[3];  // From x on, with 0 for the coordinates that its type lacks.
  bool is_mipmapped, is_unwritten;
} cli_value_t;

// A value of no bytes yet, for `parameter`.
cli_value_t cli_value_for(const galvan_parameter_t* parameter);

// Gives `value` `count` elements of zeros.
galvan_status_t cli_value_allocate(cli_value_t* value, uint64_t count);

// The file that a VALUE names, or NULL. Words with colons, such as a format, can come before it.
const char* cli_value_file(const char* text);

// Each fills a value from cli_value_for: from any VALUE, from one that is not a texture's, from a
// .npy file, and from JSON.
galvan_status_t cli_value_parse(cli_value_t* value, const char* text);
galvan_status_t cli_value_parse_plain(cli_value_t* value, const char* text);
galvan_status_t cli_value_read_npy(cli_value_t* value, const char* path);
galvan_status_t cli_value_read_json(cli_value_t* value, const char* text);

// Sets options from an object such as {"filter": "linear", "lod_clamp": [0, 2]}.
galvan_status_t cli_sampler_read_json(const char* text, galvan_sampler_options_t* options);

#endif  // GALVAN_CLI_VALUES_VALUE_H
