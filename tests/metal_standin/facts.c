#include "metal_standin/facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void give_up(const char* what, const char* name) {
  fprintf(stderr, "the Metal facts have no %s '%s'\n", what, name);
  _Exit(1);
}

facts_t facts_read(const char* name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/facts/%s.tsv", STANDIN_SOURCE_DIRECTORY, name);
  FILE* file = fopen(path, "r");
  facts_t facts = {0};
  size_t capacity = 0, count = 0;
  ssize_t size = file ? getdelim(&facts.text, &capacity, '\0', file) : -1;
  if (size <= 0) give_up("file", path);
  fclose(file);
  facts.cells = calloc((size_t)size / 2 + 1, sizeof *facts.cells);
  for (char* cell = facts.text; *cell;) {
    facts.cells[count++] = cell;
    cell += strcspn(cell, "\t\n");
    if (*cell == '\n' && !facts.column_count) facts.column_count = count;
    if (*cell) *cell++ = '\0';
  }
  if (!facts.column_count) give_up("header in", path);
  facts.row_count = count / facts.column_count - 1;
  return facts;
}

void facts_free(facts_t* facts) {
  free(facts->cells);
  free(facts->text);
}

const char* facts_cell(const facts_t* facts, size_t row, const char* column) {
  for (size_t i = 0; i < facts->column_count; ++i) {
    if (strcmp(facts->cells[i], column) == 0)
      return facts->cells[(row + 1) * facts->column_count + i];
  }
  give_up("column", column);
}

size_t facts_find(const facts_t* facts, size_t row, const char* column, const char* value) {
  while (row < facts->row_count && strcmp(facts_cell(facts, row, column), value) != 0) ++row;
  return row;
}

int facts_version(const char* text) {
  char* end;
  long major = strtol(text, &end, 10);
  return (int)(100 * major + (*end == '.' ? strtol(end + 1, NULL, 10) : 0));
}
