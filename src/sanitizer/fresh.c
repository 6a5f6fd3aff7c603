#include "sanitizer/fresh.h"

void gv_fresh_begin(const galvan_backend_memory_t* memory, size_t size) {
  gv_fresh_t* fresh = memory->state;
  uint32_t* words = memory->contents;
  for (size_t i = 0; i < (size + 3) / 4; i++) words[i] = GV_FRESH_WORD;
  atomic_store(&fresh->first, 0);
  atomic_store(&fresh->end, size);
}

// Other queues may be writing other parts of the buffer, and either value is a good answer.
__attribute__((no_sanitize("thread"))) gv_fresh_t* gv_fresh_find(
    const galvan_backend_memory_t* memory) {
  gv_fresh_t* fresh = memory ? memory->state : NULL;
  if (!fresh) return NULL;
  const uint16_t* halves = memory->contents;
  size_t first = atomic_load(&fresh->first), end = atomic_load(&fresh->end);
  while (first < end && halves[first / 2] != GV_FRESH_HALF) first += 2;
  atomic_store(&fresh->first, first);
  return first < end ? fresh : NULL;
}
