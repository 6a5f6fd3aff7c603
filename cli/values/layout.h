// Where the scalars of a type lie in memory.
#ifndef GALVAN_CLI_VALUES_LAYOUT_H
#define GALVAN_CLI_VALUES_LAYOUT_H

#include "galvan/reflection.h"

// Adjacent scalars of one type.
typedef struct cli_run_t {
  galvan_scalar_t scalar;
  uint64_t offset;
  uint64_t count;
} cli_run_t;

// Padding holds no scalar, a union has those of its first member, a pointer is a ulong, and
// anything opaque is bytes.
typedef struct cli_layout_t {
  const char* name;
  uint64_t size;           // Of one element; never 0.
  uint64_t scalar_count;   // In one element; never 0.
  galvan_scalar_t scalar;  // NONE if they differ.
  bool is_untyped;         // It can hold anything, as a void* can.
  cli_run_t* runs;
  size_t run_count;
} cli_layout_t;

// `type` can be NULL, for an unknown one.
cli_layout_t cli_layout_of_type(const galvan_type_t* type);
cli_layout_t cli_layout_of_scalar(galvan_scalar_t scalar);

// Visits the scalars of an array of elements, in memory order:
//   for (cli_cursor_t at = cli_cursor(layout, size); cli_cursor_next(&at);) ...
typedef struct cli_cursor_t {
  galvan_scalar_t scalar;
  uint64_t offset;
  uint64_t index;  // The number of scalars before this one.

  const cli_layout_t* layout;
  uint64_t size;
  uint64_t element_offset;
  size_t run;
  uint64_t taken;  // From that run.
} cli_cursor_t;

cli_cursor_t cli_cursor(const cli_layout_t* layout, uint64_t size);
bool cli_cursor_next(cli_cursor_t* cursor);

// The way from an element to the scalar at `offset` in it, such as ".position[2]".
const char* cli_type_path(const galvan_type_t* type, uint64_t offset);

#endif  // GALVAN_CLI_VALUES_LAYOUT_H
