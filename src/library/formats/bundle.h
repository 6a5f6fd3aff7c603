// The bundle file format, which docs/bundles.md describes.
#ifndef GALVAN_LIBRARY_FORMATS_BUNDLE_H
#define GALVAN_LIBRARY_FORMATS_BUNDLE_H

#include "library/formats/snapshot.h"

typedef struct gv_bundled_t {
  gv_digest_t key;  // From gv_plan_key.
  const char* name;
  const char* backend;
  const char* arch;
  const char* data;
  size_t size;
} gv_bundled_t;

typedef struct gv_bundle_t {
  gv_preprocess_input_t* sources;
  size_t source_count;
  gv_bundled_t* binaries;
  size_t binary_count;
} gv_bundle_t;

// Whether the bytes claim to be a bundle, whole or not.
bool gv_bundle_is_one(const char* data, size_t size);

// The result, with copies of all that it needs, lives in `arena`.
galvan_status_t gv_bundle_read(gv_arena_t* arena, const char* data, size_t size,
                               gv_bundle_t* out_bundle);

// Writing: begin, add any number of sources and binaries, then finish.
void gv_bundle_begin(gv_text_t* bundle);
void gv_bundle_add_source(gv_text_t* bundle, const gv_snapshot_t* source);
void gv_bundle_add_binary(gv_text_t* bundle, const gv_bundled_t* binary);
galvan_status_t gv_bundle_finish(gv_text_t* bundle, galvan_blob_t* out_bundle);

#endif  // GALVAN_LIBRARY_FORMATS_BUNDLE_H
