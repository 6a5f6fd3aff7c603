// Open addressing with linear probing. Removal shifts entries back, so there are no tombstones.
#include "base/map.h"

#include <string.h>

#include "base/memory.h"

static uint32_t hash_key(const unsigned char* key, size_t size) {
  const uint64_t multiplier = UINT64_C(0x9E3779B97F4A7C15);
  uint64_t hash = size;
  for (; size >= 8; key += 8, size -= 8) {
    uint64_t word;
    memcpy(&word, key, 8);
    hash = (hash ^ word) * multiplier;
    hash ^= hash >> 32;
  }
  uint64_t rest = 0;
  for (size_t i = 0; i < size; i++) rest = rest << 8 | key[i];
  hash = (hash ^ (rest << 8)) * multiplier;
  return (uint32_t)(((hash ^ hash >> 32) * multiplier) >> 32);
}

// The entry that holds the key, or the unused one where it belongs.
static gv_map_entry_t* probe(const gv_map_t* map, const void* key, size_t size, uint32_t hash) {
  for (size_t i = hash;; i++) {
    gv_map_entry_t* entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->key) return entry;
    if (entry->hash == hash && entry->key_size == size && memcmp(entry->key, key, size) == 0) {
      return entry;
    }
  }
}

static bool grow(gv_map_t* map) {
  gv_map_t larger = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
  larger.entries = gv_allocate_array(larger.capacity, sizeof *larger.entries);
  if (!larger.entries) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    const gv_map_entry_t* entry = &map->entries[i];
    if (entry->key) *probe(&larger, entry->key, entry->key_size, entry->hash) = *entry;
  }
  gv_free(map->entries);
  *map = larger;
  return true;
}

void* gv_map_get(const gv_map_t* map, const void* key, size_t key_size) {
  return map->count ? probe(map, key, key_size, hash_key(key, key_size))->value : NULL;
}

bool gv_map_put(gv_map_t* map, const void* key, size_t key_size, void* value) {
  if (map->count >= map->capacity / 2 && !grow(map)) return false;
  uint32_t hash = hash_key(key, key_size);
  gv_map_entry_t* entry = probe(map, key, key_size, hash);
  if (!entry->key) map->count++;
  *entry = (gv_map_entry_t){key, (uint32_t)key_size, hash, value};
  return true;
}

void gv_map_remove(gv_map_t* map, const void* key, size_t key_size) {
  if (!map->count) return;
  size_t mask = map->capacity - 1;
  size_t hole = (size_t)(probe(map, key, key_size, hash_key(key, key_size)) - map->entries);
  if (!map->entries[hole].key) return;
  for (size_t i = (hole + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
    size_t distance_from_home = (i - map->entries[i].hash) & mask;
    if (distance_from_home < ((i - hole) & mask)) continue;
    map->entries[hole] = map->entries[i];
    hole = i;
  }
  map->entries[hole] = (gv_map_entry_t){0};
  map->count--;
}

void gv_map_free(gv_map_t* map) {
  gv_free(map->entries);
  *map = (gv_map_t){0};
}
