#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "base/status.h"

static void* system_reallocate(void* user_data, void* pointer, size_t size) {
  (void)user_data;
  return realloc(pointer, size);
}

static void system_deallocate(void* user_data, void* pointer) {
  (void)user_data;
  free(pointer);
}

static galvan_allocator_t allocator = {sizeof allocator, system_reallocate, system_deallocate};
static atomic_bool has_allocated;

galvan_status_t galvan_allocator_install(const galvan_allocator_t* replacement) {
  GV_REQUIRE(replacement);
  galvan_allocator_t wanted;
  GALVAN_TRY(GV_OPTIONS_READ(replacement, &wanted));
  GV_REQUIRE(wanted.reallocate);
  GV_REQUIRE(wanted.deallocate);
  if (atomic_load(&has_allocated)) {
    return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                                "Galvan has already allocated memory; install the allocator first");
  }
  allocator = wanted;
  return NULL;
}

void* gv_reallocate(void* pointer, size_t size) {
  if (!atomic_load_explicit(&has_allocated, memory_order_relaxed)) {
    atomic_store_explicit(&has_allocated, true, memory_order_relaxed);
  }
  if (size > PTRDIFF_MAX) return NULL;
  return allocator.reallocate(allocator.user_data, pointer, size ? size : 1);
}

void* gv_allocate(size_t size) {
  void* memory = gv_reallocate(NULL, size);
  return memory ? memset(memory, 0, size) : NULL;
}

void* gv_allocate_array(size_t count, size_t size) {
  size_t total;
  return __builtin_mul_overflow(count, size, &total) ? NULL : gv_allocate(total);
}

char* gv_string_copy(const char* text) {
  size_t size = strlen(text) + 1;
  char* copy = gv_reallocate(NULL, size);
  return copy ? memcpy(copy, text, size) : NULL;
}

void gv_free(const void* pointer) {
  if (pointer) allocator.deallocate(allocator.user_data, (void*)pointer);
}

bool gv_reserve(void* array, size_t* capacity, size_t needed, size_t element_size) {
  if (needed <= *capacity) return true;
  size_t count = GV_MAX(needed, GV_MAX(*capacity * 2, 8));
  size_t size;
  if (__builtin_mul_overflow(count, element_size, &size)) return false;
  void* elements;
  memcpy(&elements, array, sizeof elements);
  elements = gv_reallocate(elements, size);
  if (!elements) return false;
  memcpy(array, &elements, sizeof elements);
  *capacity = count;
  return true;
}

galvan_status_t galvan_blob_copy(const void* data, size_t size, galvan_blob_t* out_blob) {
  GV_REQUIRE(out_blob);
  *out_blob = (galvan_blob_t){0};
  if (size) GV_REQUIRE(data);
  char* copy = size < SIZE_MAX ? gv_reallocate(NULL, size + 1) : NULL;
  if (!copy) return gv_out_of_memory();
  if (size) memcpy(copy, data, size);
  copy[size] = '\0';
  *out_blob = (galvan_blob_t){copy, size};
  return NULL;
}

void galvan_blob_free(galvan_blob_t* blob) {
  if (!blob) return;
  gv_free(blob->data);
  *blob = (galvan_blob_t){0};
}
