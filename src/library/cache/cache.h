// The disk cache: bytes stored under the digest of everything that made them.
#ifndef GALVAN_LIBRARY_CACHE_CACHE_H
#define GALVAN_LIBRARY_CACHE_CACHE_H

#include "base/hash.h"
#include "galvan/cache.h"

typedef galvan_status_t (*gv_cache_make_fn_t)(void* argument, galvan_blob_t* out_value);

// Gives the value stored under `key`, or makes and stores it. Threads and processes that want the
// same key wait for one of them to make it. No trouble with the cache is an error: only `make`'s.
galvan_status_t gv_cache_get(const gv_digest_t* key, gv_cache_make_fn_t make, void* argument,
                             galvan_blob_t* out_value);

#endif  // GALVAN_LIBRARY_CACHE_CACHE_H
