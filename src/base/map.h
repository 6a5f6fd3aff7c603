// A hash table from byte strings to pointers. It does not copy its keys. Not thread-safe.
#ifndef GALVAN_BASE_MAP_H
#define GALVAN_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gv_map_entry_t {
  const void* key;  // NULL in an unused entry.
  uint32_t key_size;
  uint32_t hash;
  void* value;
} gv_map_entry_t;

// All zeros is empty. To visit the contents, walk all `capacity` entries.
typedef struct gv_map_t {
  gv_map_entry_t* entries;
  size_t capacity;
  size_t count;
} gv_map_t;

// The key's value, or NULL.
void* gv_map_get(const gv_map_t* map, const void* key, size_t key_size);

// Adds or replaces. Returns false without memory.
bool gv_map_put(gv_map_t* map, const void* key, size_t key_size, void* value);

void gv_map_remove(gv_map_t* map, const void* key, size_t key_size);
void gv_map_free(gv_map_t* map);

#endif  // GALVAN_BASE_MAP_H
