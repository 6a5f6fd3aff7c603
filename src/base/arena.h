// Arenas: many allocations that are freed together. Not thread-safe.
#ifndef GALVAN_BASE_ARENA_H
#define GALVAN_BASE_ARENA_H

#include <stddef.h>

typedef struct gv_arena_block_t gv_arena_block_t;

// All zeros is an empty arena with the default block size.
typedef struct gv_arena_t {
  size_t block_size;
  size_t total_size;  // Of all blocks.
  gv_arena_block_t* blocks;
  char* next;
  char* end;
} gv_arena_t;

// Each returns zeroed memory, or NULL without memory. The default alignment is 16.
void* gv_arena_allocate(gv_arena_t* arena, size_t size);
void* gv_arena_allocate_aligned(gv_arena_t* arena, size_t size, size_t alignment);
void* gv_arena_allocate_array(gv_arena_t* arena, size_t count, size_t size);

// Copies `size` bytes and adds a NUL.
char* gv_arena_copy(gv_arena_t* arena, const void* data, size_t size);
char* gv_arena_string(gv_arena_t* arena, const char* text);

// Forgets all allocations, and keeps one block for reuse.
void gv_arena_reset(gv_arena_t* arena);

// Frees everything. The arena can be used again.
void gv_arena_free(gv_arena_t* arena);

#endif  // GALVAN_BASE_ARENA_H
