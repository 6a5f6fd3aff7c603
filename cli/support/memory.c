#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ALLOCATION_LIMIT (UINT64_C(1) << 39)

typedef struct block_t {
  struct block_t* next;
  struct block_t* previous;
} block_t;

static block_t blocks = {&blocks, &blocks};

static void* allocate(uint64_t count, uint64_t size) {
  if (size != 0 && count > ALLOCATION_LIMIT / size) return NULL;
  block_t* block = calloc(1, sizeof(block_t) + count * size + 1);
  if (!block) return NULL;
  *block = (block_t){blocks.next, &blocks};
  blocks.next->previous = block;
  blocks.next = block;
  return block + 1;
}

void* cli_allocate(size_t count, size_t size) {
  void* memory = allocate(count, size);
  if (memory) return memory;
  fputs("galvan: error: out of memory\n", stderr);
  _exit(1);
}

galvan_status_t cli_try_allocate(uint64_t count, uint64_t size, unsigned char** out_bytes) {
  *out_bytes = allocate(count, size);
  if (*out_bytes) return NULL;
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "there is no memory for %.0f bytes",
                              (double)count * (double)size);
}

void cli_free(void* memory) {
  if (!memory) return;
  block_t* block = (block_t*)memory - 1;
  block->previous->next = block->next;
  block->next->previous = block->previous;
  free(block);
}

void cli_free_all(void) {
  for (block_t *block = blocks.next, *next; block != &blocks; block = next) {
    next = block->next;
    free(block);
  }
  blocks = (block_t){&blocks, &blocks};
}

void* cli_grow(void* items, size_t count, size_t size) {
  bool is_full = (count & (count - 1)) == 0;  // Capacities are powers of two.
  if (!is_full) return items;
  void* grown = cli_allocate(count ? 2 * count : 1, size);
  if (count) memcpy(grown, items, count * size);
  cli_free(items);
  return grown;
}

char* cli_format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  size_t size = length > 0 ? (size_t)length + 1 : 1;
  char* text = cli_allocate(size, 1);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

char* cli_copy_text(const char* text, size_t length) {
  return memcpy(cli_allocate(length + 1, 1), text, length);
}
