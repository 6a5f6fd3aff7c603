// A texture's value: level 0 of it, as rows of texels with no gaps.
#ifndef GALVAN_CLI_VALUES_TEXELS_H
#define GALVAN_CLI_VALUES_TEXELS_H

#include "values/value.h"

// Fills a value from a VALUE. A format and an extent that it has already are the defaults.
galvan_status_t cli_texels_parse(cli_value_t* value, const char* text);

// Gives the value the layout and the shape of its format and extent, or says what is wrong with
// them.
galvan_status_t cli_texels_lay_out(cli_value_t* value);

// Each sets the extent, and the format if there is none, and reads the texels.
galvan_status_t cli_texels_read_png(cli_value_t* value, const char* path);
galvan_status_t cli_texels_read_npy(cli_value_t* value, const char* path);

// Says why the value cannot be a PNG file, if it cannot.
galvan_status_t cli_texels_check_png(const cli_value_t* value);
galvan_status_t cli_texels_encode_png(const cli_value_t* value, unsigned char** out_bytes,
                                      size_t* out_size);

// The texel and the channel of the scalar at `offset`, such as ".g at pixel (3, 5)".
const char* cli_texels_place(const cli_value_t* value, uint64_t offset);

// The format and the size, as in a VALUE.
const char* cli_texels_describe(const cli_value_t* value);

// The number of coordinates that name a texel, slices included.
size_t cli_texels_rank(const cli_value_t* value);

// What a kernel reads from the texture: floats, or signed or unsigned integers.
galvan_number_kind_t cli_texels_kind(const cli_value_t* value);

#endif  // GALVAN_CLI_VALUES_TEXELS_H
