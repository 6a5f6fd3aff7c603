// A compiled kernel as the compiler, the cache and bundles hold it: its reflection, then its code.
// Only the build of Galvan that wrote one reads it.
#ifndef GALVAN_LIBRARY_FORMATS_BINARY_H
#define GALVAN_LIBRARY_FORMATS_BINARY_H

#include "galvan/reflection.h"
#include "library/formats/wire.h"

typedef struct gv_compiled_t {
  galvan_kernel_info_t info;
  const char* code;  // What the driver loads. It runs to the end of the binary.
  size_t code_size;
} gv_compiled_t;

galvan_status_t gv_binary_write(const gv_compiled_t* compiled, galvan_blob_t* out_binary);

// The reflection lives in `arena`, and the code stays in `data`. Returns DATA_LOSS for a malformed
// binary.
galvan_status_t gv_binary_read(gv_arena_t* arena, const char* data, size_t size,
                               gv_compiled_t* out_compiled);

// A function constant's declaration, which the compiler's requests hold too.
void gv_write_constant_info(gv_text_t* out, const galvan_constant_info_t* constant);
const galvan_constant_info_t* gv_read_constant_info(gv_reader_t* reader);

#endif  // GALVAN_LIBRARY_FORMATS_BINARY_H
