// PNG files, through libpng. Numbers are taken as they are stored: no gamma or profile is applied.
#ifndef GALVAN_CLI_VALUES_PNG_H
#define GALVAN_CLI_VALUES_PNG_H

#include "galvan/status.h"

// Rows of samples with no gaps, in the host's byte order.
typedef struct cli_picture_t {
  uint32_t width, height;
  uint32_t channel_count;  // 1 for grey, 3 for RGB and 4 for RGBA.
  uint32_t sample_size;    // 1 or 2 bytes.
  unsigned char* samples;
} cli_picture_t;

// Reads any kind of PNG file as RGBA.
galvan_status_t cli_png_decode(const void* bytes, size_t size, cli_picture_t* out_picture);

galvan_status_t cli_png_encode(const cli_picture_t* picture, unsigned char** out_bytes,
                               size_t* out_size);

#endif  // GALVAN_CLI_VALUES_PNG_H
