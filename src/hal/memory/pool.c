#include "hal/memory/pool.h"

#include <inttypes.h>

#include "base/memory.h"

// Shipping kernels read a row or a SIMD-group past the end, which Apple's GPUs forgive.
#define PADDING UINT64_C(4096)
#define ALIGNMENT UINT64_C(256)
#define LARGEST_ROUNDING (UINT64_C(2) << 20)
#define SPARE_CACHE_BYTES (UINT64_C(64) << 20)

// A buffer of nearly the device's largest size has to do with less padding.
static uint64_t padded(const gv_pool_t* pool, uint64_t size) {
  return GV_MIN(gv_align_up(size + PADDING, ALIGNMENT), pool->largest_block);
}

// The exponent of the distance between neighbouring bins' sizes, near the padded size `size`.
static unsigned step_shift(uint64_t size) { return 60U - (unsigned)__builtin_clzll(size - 1); }

static size_t bin_index(uint64_t size) {
  unsigned shift = step_shift(size);
  return (size_t)(shift - 8) * 8 + (size_t)(((size - 1) >> shift) & 7);
}

// The size of a new block: the top of its bin, unless that would waste much.
static uint64_t rounded(const gv_pool_t* pool, uint64_t size) {
  uint64_t step = GV_MIN(UINT64_C(1) << step_shift(size), LARGEST_ROUNDING);
  return GV_MIN(gv_align_up(size, step), pool->largest_block);
}

bool gv_pool_suits(const gv_pool_t* pool, const gv_block_t* block, uint64_t size,
                   galvan_storage_t storage) {
  size = padded(pool, size);
  return block->storage == storage && block->size >= size &&
         bin_index(block->size) == bin_index(size);
}

void gv_pool_init(gv_pool_t* pool, const galvan_backend_t* backend, void* device,
                  const atomic_size_t* running, uint64_t budget, uint64_t largest_block) {
  // The bins start at the padding's size.
  pool->largest_block = GV_MAX(largest_block, PADDING);
  pool->backend = backend;
  pool->device = device;
  pool->running = running;
  pool->statistics.struct_size = sizeof pool->statistics;
  pool->statistics.budget_bytes = budget;
  pthread_mutex_init(&pool->mutex, NULL);
  gv_list_init(&pool->cached);
  for (size_t storage = 0; storage < GV_POOL_STORAGE_COUNT; storage++) {
    for (size_t bin = 0; bin < GV_POOL_BIN_COUNT; bin++) gv_list_init(&pool->bins[storage][bin]);
  }
}

static void uncache(gv_pool_t* pool, gv_block_t* block) {
  gv_list_remove(&block->in_bin);
  gv_list_remove(&block->by_age);
  pool->statistics.cached_bytes -= block->size;
}

// Shrinks the cache to `limit` bytes, oldest blocks first. Called with the mutex, which it lets go
// of while the backend frees memory: that can wait for the device.
static void evict(gv_pool_t* pool, uint64_t limit) {
  bool is_idle = atomic_load(pool->running) == 0;
  gv_link_t evicted;
  gv_list_init(&evicted);
  gv_link_t* link = pool->cached.next;
  while (link != &pool->cached && pool->statistics.cached_bytes > limit) {
    gv_block_t* block = GV_ELEMENT(link, gv_block_t, by_age);
    link = link->next;
    if (block->is_exposed && !is_idle) continue;
    uncache(pool, block);
    gv_list_append(&evicted, &block->by_age);
  }
  if (gv_list_is_empty(&evicted)) return;
  pthread_mutex_unlock(&pool->mutex);
  for (link = evicted.next; link != &evicted;) {
    gv_block_t* block = GV_ELEMENT(link, gv_block_t, by_age);
    link = link->next;
    pool->backend->memory_destroy(pool->device, &block->memory);
    gv_free(block);
  }
  pthread_mutex_lock(&pool->mutex);
}

void gv_pool_trim(gv_pool_t* pool) {
  pthread_mutex_lock(&pool->mutex);
  evict(pool, 0);
  pthread_mutex_unlock(&pool->mutex);
}

void gv_pool_destroy(gv_pool_t* pool) {
  gv_pool_trim(pool);
  pthread_mutex_destroy(&pool->mutex);
}

static uint64_t room_in_budget(const gv_pool_t* pool) {
  const galvan_memory_statistics_t* statistics = &pool->statistics;
  return (statistics->budget_bytes ? statistics->budget_bytes : UINT64_MAX) -
         statistics->used_bytes;
}

static gv_block_t* take_cached(gv_pool_t* pool, uint64_t size, galvan_storage_t storage) {
  gv_link_t* bin = &pool->bins[storage][bin_index(size)];
  for (gv_link_t* link = bin->previous; link != bin; link = link->previous) {
    gv_block_t* block = GV_ELEMENT(link, gv_block_t, in_bin);
    // Exposed blocks can outstay the budget.
    if (block->size < size || block->size > room_in_budget(pool)) continue;
    uncache(pool, block);
    if (atomic_load(pool->running) == 0) block->is_exposed = false;
    pool->statistics.used_bytes += block->size;
    pool->statistics.reuse_count++;
    return block;
  }
  return NULL;
}

// Counts a new block of at least `*size` bytes as used, and says how large it may be.
static galvan_status_t reserve(gv_pool_t* pool, uint64_t* size) {
  galvan_memory_statistics_t* statistics = &pool->statistics;
  uint64_t room = room_in_budget(pool);
  if (*size > room) {
    return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED,
                                "%" PRIu64
                                " more bytes, with padding, exceed the memory_budget of "
                                "%" PRIu64 ", of which %" PRIu64 " are in use",
                                *size, statistics->budget_bytes, statistics->used_bytes);
  }
  if (rounded(pool, *size) <= room) *size = rounded(pool, *size);
  statistics->used_bytes += *size;
  // A program whose sizes keep changing must not hoard blocks that it will never ask for again.
  evict(pool, GV_MIN(room - *size, pool->peak_used_bytes + SPARE_CACHE_BYTES));
  return NULL;
}

static galvan_status_t create_block(gv_pool_t* pool, uint64_t size, galvan_storage_t storage,
                                    gv_block_t** out_block) {
  gv_block_t* block = gv_allocate(sizeof *block);
  if (!block) return gv_out_of_memory();
  block->size = size;
  block->storage = storage;
  galvan_backend_memory_request_t request = {.size = size, .storage = storage};
  galvan_status_t status = pool->backend->memory_create(pool->device, &request, &block->memory);
  if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) {
    galvan_status_free(status);
    gv_pool_trim(pool);
    status = pool->backend->memory_create(pool->device, &request, &block->memory);
  }
  if (status) gv_free(block);
  if (!status) *out_block = block;
  return status;
}

static void count_allocation(gv_pool_t* pool) {
  galvan_memory_statistics_t* statistics = &pool->statistics;
  statistics->allocation_count++;
  statistics->peak_bytes =
      GV_MAX(statistics->peak_bytes, statistics->used_bytes + statistics->cached_bytes);
  pool->peak_used_bytes = GV_MAX(pool->peak_used_bytes, statistics->used_bytes);
}

galvan_status_t gv_pool_take(gv_pool_t* pool, uint64_t size, galvan_storage_t storage,
                             gv_block_t** out_block) {
  size = padded(pool, size);
  pthread_mutex_lock(&pool->mutex);
  *out_block = take_cached(pool, size, storage);
  galvan_status_t status = *out_block ? NULL : reserve(pool, &size);
  if (!*out_block && !status) {
    pthread_mutex_unlock(&pool->mutex);
    status = create_block(pool, size, storage, out_block);
    pthread_mutex_lock(&pool->mutex);
    if (status) pool->statistics.used_bytes -= size;
  }
  if (!status) count_allocation(pool);
  pthread_mutex_unlock(&pool->mutex);
  return status;
}

void gv_pool_give(gv_pool_t* pool, gv_block_t* block) {
  pthread_mutex_lock(&pool->mutex);
  gv_list_append(&pool->bins[block->storage][bin_index(block->size)], &block->in_bin);
  gv_list_append(&pool->cached, &block->by_age);
  pool->statistics.used_bytes -= block->size;
  pool->statistics.cached_bytes += block->size;
  pthread_mutex_unlock(&pool->mutex);
}

void gv_pool_count_reuse(gv_pool_t* pool) {
  pthread_mutex_lock(&pool->mutex);
  pool->statistics.allocation_count++;
  pool->statistics.reuse_count++;
  pthread_mutex_unlock(&pool->mutex);
}

galvan_memory_statistics_t gv_pool_statistics(gv_pool_t* pool) {
  pthread_mutex_lock(&pool->mutex);
  galvan_memory_statistics_t statistics = pool->statistics;
  pthread_mutex_unlock(&pool->mutex);
  return statistics;
}
