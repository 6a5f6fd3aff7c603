// A device's caching allocator. Released blocks wait in bins, eight to each power of two, for the
// next request of their size. Thread-safe.
#ifndef GALVAN_HAL_MEMORY_POOL_H
#define GALVAN_HAL_MEMORY_POOL_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/list.h"
#include "galvan/backend.h"

enum { GV_POOL_STORAGE_COUNT = 3, GV_POOL_BIN_COUNT = 8 * 56 };

typedef struct gv_block_t {
  galvan_backend_memory_t memory;
  uint64_t size;
  galvan_storage_t storage;
  // It was freed in one queue's order on a device with others, whose work may still use it. Such a
  // block goes back to the system only when the device is idle.
  bool is_exposed;
  bool is_watched;  // The backend must hear of its next buffer, before which all work on it has
                    // ended.
  gv_link_t in_bin;
  gv_link_t by_age;
} gv_block_t;

typedef struct gv_pool_t {
  const galvan_backend_t* backend;
  void* device;
  const atomic_size_t* running;  // How many submissions the device has begun and not ended.
  uint64_t largest_block;
  pthread_mutex_t mutex;
  galvan_memory_statistics_t statistics;
  uint64_t peak_used_bytes;
  gv_link_t cached;  // The oldest first.
  gv_link_t bins[GV_POOL_STORAGE_COUNT][GV_POOL_BIN_COUNT];
} gv_pool_t;

void gv_pool_init(gv_pool_t* pool, const galvan_backend_t* backend, void* device,
                  const atomic_size_t* running, uint64_t budget, uint64_t largest_block);

// Every block must have been given back.
void gv_pool_destroy(gv_pool_t* pool);

// Gives a block for a buffer of `size` bytes and its padding.
galvan_status_t gv_pool_take(gv_pool_t* pool, uint64_t size, galvan_storage_t storage,
                             gv_block_t** out_block);
void gv_pool_give(gv_pool_t* pool, gv_block_t* block);

// Whether gv_pool_take could have given `block`, were it cached.
bool gv_pool_suits(const gv_pool_t* pool, const gv_block_t* block, uint64_t size,
                   galvan_storage_t storage);

// Counts a block that passed from one buffer to the next without being given back.
void gv_pool_count_reuse(gv_pool_t* pool);

void gv_pool_trim(gv_pool_t* pool);
galvan_memory_statistics_t gv_pool_statistics(gv_pool_t* pool);

#endif  // GALVAN_HAL_MEMORY_POOL_H
