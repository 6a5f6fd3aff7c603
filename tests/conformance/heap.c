#include "conformance/heap.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include "support/check.h"

typedef union header_t {
  size_t size;
  max_align_t alignment;
} header_t;

static atomic_size_t live_bytes;
static atomic_size_t peak_bytes;
static atomic_size_t allocation_count;
static atomic_size_t failing_allocation = SIZE_MAX;

static void* reallocate(void* user_data, void* pointer, size_t size) {
  (void)user_data;
  if (allocation_count++ == failing_allocation) return NULL;
  header_t* header = pointer ? (header_t*)pointer - 1 : NULL;
  size_t old_size = header ? header->size : 0;
  header = realloc(header, sizeof *header + size);
  if (!header) return NULL;
  header->size = size;
  size_t live = atomic_fetch_add(&live_bytes, size - old_size) + size - old_size;
  if (live > peak_bytes) peak_bytes = live;
  return header + 1;
}

static void deallocate(void* user_data, void* pointer) {
  (void)user_data;
  header_t* header = (header_t*)pointer - 1;
  live_bytes -= header->size;
  free(header);
}

void heap_install(void) {
  assert_ok(galvan_allocator_install(
      GALVAN_OPTIONS(galvan_allocator_t, .reallocate = reallocate, .deallocate = deallocate)));
}

size_t heap_live_bytes(void) { return live_bytes; }

size_t heap_allocation_count(void) { return allocation_count; }

size_t heap_take_peak(void) { return atomic_exchange(&peak_bytes, live_bytes); }

void heap_fail_after(size_t count) { failing_allocation = allocation_count + count; }

bool heap_stop_failing(void) {
  return atomic_exchange(&failing_allocation, SIZE_MAX) < allocation_count;
}
