// The cache's folder: where it is, whether it can be trusted, and keeping it within its size.
#ifndef GALVAN_LIBRARY_CACHE_FOLDER_H
#define GALVAN_LIBRARY_CACHE_FOLDER_H

#include "base/hash.h"
#include "galvan/cache.h"

// Creates the folder of entries and gives its path. The blob is empty if there is no such folder
// that only this user can write: entries are code that the process will run.
galvan_blob_t gv_cache_folder_open(void);

// GALVAN_CACHE_SIZE, or the default.
galvan_status_t gv_cache_size_limit(uint64_t* out_limit);

// Call after storing `size` bytes under `key`. Removes the least recently used entries as needed.
void gv_cache_folder_added(const char* folder, uint64_t limit, const gv_digest_t* key, size_t size);

#endif  // GALVAN_LIBRARY_CACHE_FOLDER_H
