// The disk cache of compiled kernels. Safe to use from many threads and processes at once.
#ifndef GALVAN_CACHE_H
#define GALVAN_CACHE_H

#include "galvan/status.h"

typedef struct galvan_cache_statistics_t {
  size_t struct_size;
  uint64_t entry_count;
  uint64_t size_bytes;
  uint64_t limit_bytes;  // GALVAN_CACHE_SIZE, or 1 GiB.
} galvan_cache_statistics_t;

// GALVAN_CACHE_DIR, or "galvan" in the platform's cache folder. It need not exist yet.
GALVAN_API galvan_status_t galvan_cache_directory(galvan_blob_t* out_path);

// Fills as much of `statistics` as its `struct_size` holds.
GALVAN_API galvan_status_t galvan_cache_statistics(galvan_cache_statistics_t* statistics);

// Removes the cache's entries, and nothing else that the folder holds.
GALVAN_API galvan_status_t galvan_cache_clear(void);

#endif  // GALVAN_CACHE_H
