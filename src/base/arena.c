#include "base/arena.h"

#include <string.h>

#include "base/memory.h"

#define DEFAULT_BLOCK_SIZE ((size_t)32 << 10)

struct gv_arena_block_t {
  gv_arena_block_t* next;
  size_t size;
  char data[];
};

static size_t block_size(const gv_arena_t* arena) {
  return arena->block_size ? arena->block_size : DEFAULT_BLOCK_SIZE;
}

static size_t padding_before(const char* pointer, size_t alignment) {
  return (size_t)(-(uintptr_t)pointer & (alignment - 1));
}

static char* allocate_in_new_block(gv_arena_t* arena, size_t size, size_t alignment) {
  if (size > PTRDIFF_MAX / 2) return NULL;
  // A large allocation gets a block of its own, so that the current block's rest is not wasted.
  bool is_alone = size + alignment > block_size(arena) / 2;
  size_t capacity = is_alone ? size + alignment : block_size(arena);
  gv_arena_block_t* block = gv_reallocate(NULL, sizeof *block + capacity);
  if (!block) return NULL;
  *block = (gv_arena_block_t){arena->blocks, capacity};
  arena->blocks = block;
  arena->total_size += capacity;
  char* memory = block->data + padding_before(block->data, alignment);
  if (!is_alone) {
    arena->next = memory + size;
    arena->end = block->data + capacity;
  }
  return memory;
}

static char* allocate_raw(gv_arena_t* arena, size_t size, size_t alignment) {
  size_t room = arena->next ? (size_t)(arena->end - arena->next) : 0;
  size_t padding = padding_before(arena->next, alignment);
  if (padding >= room || size > room - padding) {
    return allocate_in_new_block(arena, size, alignment);
  }
  char* memory = arena->next + padding;
  arena->next = memory + size;
  return memory;
}

void* gv_arena_allocate_aligned(gv_arena_t* arena, size_t size, size_t alignment) {
  char* memory = allocate_raw(arena, size, alignment);
  return memory ? memset(memory, 0, size) : NULL;
}

void* gv_arena_allocate(gv_arena_t* arena, size_t size) {
  return gv_arena_allocate_aligned(arena, size, 16);
}

void* gv_arena_allocate_array(gv_arena_t* arena, size_t count, size_t size) {
  size_t total;
  return __builtin_mul_overflow(count, size, &total) ? NULL : gv_arena_allocate(arena, total);
}

char* gv_arena_copy(gv_arena_t* arena, const void* data, size_t size) {
  char* copy = size < SIZE_MAX ? allocate_raw(arena, size + 1, 8) : NULL;
  if (!copy) return NULL;
  if (size) memcpy(copy, data, size);
  copy[size] = '\0';
  return copy;
}

char* gv_arena_string(gv_arena_t* arena, const char* text) {
  return gv_arena_copy(arena, text, strlen(text));
}

static void free_blocks(gv_arena_t* arena, bool keep_one) {
  gv_arena_block_t* block = arena->blocks;
  *arena = (gv_arena_t){.block_size = arena->block_size};
  while (block) {
    gv_arena_block_t* next = block->next;
    if (keep_one && !arena->blocks && block->size == block_size(arena)) {
      block->next = NULL;
      arena->blocks = block;
      arena->total_size = block->size;
      arena->next = block->data;
      arena->end = block->data + block->size;
    } else {
      gv_free(block);
    }
    block = next;
  }
}

void gv_arena_reset(gv_arena_t* arena) { free_blocks(arena, true); }

void gv_arena_free(gv_arena_t* arena) { free_blocks(arena, false); }
