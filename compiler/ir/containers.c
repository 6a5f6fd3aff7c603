#include "ir/containers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"

static gv_arena_t arena;

static void require(bool has_memory) {
  if (has_memory) return;
  fputs("out of memory\n", stderr);
  abort();
}

void* gv_ir_allocate(size_t count, size_t size) {
  void* memory = gv_arena_allocate_array(&arena, count ? count : 1, size);
  require(memory);
  return memory;
}

char* gv_ir_format(const char* format, ...) {
  gv_text_t text = {0};
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  char* string = gv_arena_string(&arena, gv_text_get(&text));
  require(string && !text.failed);
  gv_text_free(&text);
  return string;
}

void gv_values_add(gv_values_t* values, LLVMValueRef value) {
  if (values->count == values->capacity) {
    values->capacity = 2 * values->capacity + 4;
    LLVMValueRef* items = gv_ir_allocate(values->capacity, sizeof *items);
    if (values->count) memcpy(items, values->items, values->count * sizeof *items);
    values->items = items;
  }
  values->items[values->count++] = value;
}

bool gv_values_have(const gv_values_t* values, LLVMValueRef value) {
  for (size_t i = 0; i < values->count; i++) {
    if (values->items[i] == value) return true;
  }
  return false;
}

void* gv_table_get(const gv_map_t* table, const void* key) {
  return gv_map_get(table, &key, sizeof key);
}

void gv_table_put(gv_map_t* table, const void* key, void* value) {
  const void** kept = gv_ir_allocate(1, sizeof key);
  *kept = key;
  require(gv_map_put(table, kept, sizeof key, value));
}

bool gv_table_mark(gv_map_t* table, const void* key) {
  if (gv_table_get(table, key)) return false;
  gv_table_put(table, key, table);
  return true;
}
