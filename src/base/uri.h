// Device URIs: `driver[://path][?key=value&...]`, with percent-escapes in the path and values.
#ifndef GALVAN_BASE_URI_H
#define GALVAN_BASE_URI_H

#include "base/arena.h"
#include "galvan/device.h"

typedef struct gv_uri_t {
  const char* driver;
  const char* path;  // Empty if there is none.
  const galvan_device_parameter_t* parameters;
  size_t parameter_count;  // At most GALVAN_MAX_DEVICE_PARAMETERS, with no key twice.
} gv_uri_t;

// The result lives in `arena`.
galvan_status_t gv_uri_parse(gv_arena_t* arena, const char* text, gv_uri_t* out_uri);

// Whether a URI can name a driver so: a letter, then letters, digits and "_-+.".
bool gv_uri_is_driver_name(const char* name);

#endif  // GALVAN_BASE_URI_H
