// Memory, lists and tables for passes. Nothing is freed, and running out of memory ends the
// process.
#ifndef GALVAN_COMPILER_IR_CONTAINERS_H
#define GALVAN_COMPILER_IR_CONTAINERS_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#include "base/map.h"

// Zeroed.
void* gv_ir_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

char* gv_ir_format(const char* format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// All zeros is empty.
typedef struct gv_values_t {
  LLVMValueRef* items;
  size_t count;
  size_t capacity;
} gv_values_t;

void gv_values_add(gv_values_t* values, LLVMValueRef value);
bool gv_values_have(const gv_values_t* values, LLVMValueRef value);

// Visits the items that the list has at the start, so the body can change the IR as it likes.
#define GV_EACH(item, values)                                                     \
  for (gv_values_t item##_left = (values); item##_left.count;                     \
       item##_left.count--, item##_left.items++)                                  \
    for (LLVMValueRef item = *item##_left.items, item##_once = item; item##_once; \
         item##_once = NULL)

// A table whose keys are pointers. A missing key gives NULL.
void* gv_table_get(const gv_map_t* table, const void* key);
void gv_table_put(gv_map_t* table, const void* key, void* value);

// Adds a key, and tells whether it is new.
bool gv_table_mark(gv_map_t* table, const void* key);

#endif  // GALVAN_COMPILER_IR_CONTAINERS_H
