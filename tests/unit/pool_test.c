// The caching allocator, over a backend whose memory is only a number.
#include "hal/memory/pool.h"

#include "support/check.h"

enum { MEBIBYTE = 1 << 20 };

static gv_pool_t pool;
static atomic_size_t running;
static uint64_t largest_request;
static bool is_full;  // There is no room while anything is cached.

static galvan_status_t create(void* device, const galvan_backend_memory_request_t* request,
                              galvan_backend_memory_t* out_memory) {
  (void)device;
  if (pool.statistics.cached_bytes && is_full)
    return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "full");
  if (request->size > largest_request) largest_request = request->size;
  *out_memory = (galvan_backend_memory_t){0};
  return NULL;
}

static void destroy(void* device, const galvan_backend_memory_t* memory) {
  (void)device, (void)memory;
}

static void open_pool(uint64_t budget, uint64_t largest_block) {
  static const galvan_backend_t backend = {.memory_create = create, .memory_destroy = destroy};
  pool = (gv_pool_t){0};
  largest_request = 0;
  gv_pool_init(&pool, &backend, NULL, &running, budget, largest_block);
}

static galvan_status_t take(uint64_t size, gv_block_t** out_block) {
  return gv_pool_take(&pool, size, GALVAN_STORAGE_DEVICE, out_block);
}

static void the_largest_buffer_gives_up_its_padding(void** state) {
  (void)state;
  const uint64_t limit = 1000 * (uint64_t)MEBIBYTE + 8;
  const uint64_t sizes[] = {limit, limit - 1, limit - 4096, limit - 8192};
  open_pool(0, limit);
  for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
    gv_block_t* block = NULL;
    assert_ok(take(sizes[i], &block));
    assert_in_range(block->size, sizes[i] + 4096 < limit ? sizes[i] + 4096 : limit, limit);
    assert_true(gv_pool_suits(&pool, block, sizes[i], GALVAN_STORAGE_DEVICE));
    gv_pool_give(&pool, block);
    gv_pool_trim(&pool);
  }
  assert_int_equal(largest_request, limit);
  gv_pool_destroy(&pool);
}

// A block that another queue's work may still use stays cached even past the budget.
static void a_block_that_could_not_be_evicted_does_not_lift_the_budget(void** state) {
  (void)state;
  gv_block_t *first = NULL, *second = NULL, *third = NULL;
  open_pool(10 * (uint64_t)MEBIBYTE, UINT64_MAX);
  assert_ok(take(5 * (uint64_t)MEBIBYTE, &first));
  first->is_exposed = true;
  running = 1;
  gv_pool_give(&pool, first);
  assert_ok(take(7 * (uint64_t)MEBIBYTE, &second));
  assert_error(take(5 * (uint64_t)MEBIBYTE, &third), GALVAN_RESOURCE_EXHAUSTED, "memory_budget");
  assert_error(take(99 * (uint64_t)MEBIBYTE, &third), GALVAN_RESOURCE_EXHAUSTED, "memory_budget");
  running = 0;
  gv_pool_give(&pool, second);
  gv_pool_destroy(&pool);
}

static void a_full_device_gets_the_cache_back(void** state) {
  (void)state;
  gv_block_t* block = NULL;
  open_pool(0, UINT64_MAX);
  assert_ok(take(1, &block));
  gv_pool_give(&pool, block);
  is_full = true;
  assert_ok(take(MEBIBYTE, &block));
  is_full = false;
  assert_int_equal(gv_pool_statistics(&pool).cached_bytes, 0);
  gv_pool_give(&pool, block);
  gv_pool_destroy(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_largest_buffer_gives_up_its_padding),
      cmocka_unit_test(a_block_that_could_not_be_evicted_does_not_lift_the_budget),
      cmocka_unit_test(a_full_device_gets_the_cache_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
