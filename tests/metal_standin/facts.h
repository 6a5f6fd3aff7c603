// The tables in facts/.
#ifndef GALVAN_TESTS_METAL_STANDIN_FACTS_H
#define GALVAN_TESTS_METAL_STANDIN_FACTS_H

#include <stddef.h>

typedef struct facts_t {
  char* text;
  const char** cells;  // The header, then the rows.
  size_t column_count;
  size_t row_count;
} facts_t;

// Reads facts/<name>.tsv. These functions end the process if a file or a column is missing.
facts_t facts_read(const char* name);
void facts_free(facts_t* facts);

const char* facts_cell(const facts_t* facts, size_t row, const char* column);

// The first row from `row` on that has `value` in `column`, or `row_count`.
size_t facts_find(const facts_t* facts, size_t row, const char* column, const char* value);

// "13.3" as 1303.
int facts_version(const char* text);

#endif  // GALVAN_TESTS_METAL_STANDIN_FACTS_H
