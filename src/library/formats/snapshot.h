// A snapshot: a source with its options and every file that it includes, as bytes. It is what a
// bundle keeps and what the compiler gets, so neither reads the user's files again.
#ifndef GALVAN_LIBRARY_FORMATS_SNAPSHOT_H
#define GALVAN_LIBRARY_FORMATS_SNAPSHOT_H

#include "base/hash.h"
#include "library/formats/wire.h"
#include "msl/preprocess/preprocess.h"

typedef struct gv_snapshot_t {
  galvan_blob_t bytes;  // As docs/bundles.md describes a source's section.
  gv_digest_t digest;
} gv_snapshot_t;

// `source` is what preprocessing with `options` gave. Free `out_snapshot->bytes` afterwards.
galvan_status_t gv_snapshot_take(const galvan_library_options_t* options,
                                 const gv_preprocessed_t* source, gv_snapshot_t* out_snapshot);

// The result has its inclusions recorded, and lives in the reader's arena.
void gv_snapshot_read(gv_reader_t* reader, gv_preprocess_input_t* out_input);

#endif  // GALVAN_LIBRARY_FORMATS_SNAPSHOT_H
