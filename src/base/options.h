// Reading and writing the size-prefixed structs of the public interface.
#ifndef GALVAN_BASE_OPTIONS_H
#define GALVAN_BASE_OPTIONS_H

#include "galvan/status.h"

// Copies the caller's options, which may be NULL, into the full-sized `out_options`, with zeros
// for what the caller's version lacks. Refuses members that a newer caller set and we do not know.
// `first_size` is the struct's size when it was first released, which a `struct_size` of 0 means.
galvan_status_t gv_options_read(const void* options, size_t first_size, void* out_options,
                                size_t size);

// For a struct that has not grown since its release.
#define GV_OPTIONS_READ(options, out_options) \
  gv_options_read(options, sizeof *(out_options), out_options, sizeof *(out_options))

// Copies `value` into the caller's struct, as far as the `struct_size` there allows.
void gv_options_write(void* out_value, size_t first_size, const void* value, size_t size);

#endif  // GALVAN_BASE_OPTIONS_H
