// Writes tokens out as text, with edits applied, and remembers where each one went.
#ifndef GALVAN_MSL_WRITER_H
#define GALVAN_MSL_WRITER_H

#include "msl/unit.h"

// Puts text around a range of tokens, or with no `close`, in place of it. Ranges nest. Of two that
// wrap the same tokens the later is outside, and of two that replace them the later wins.
typedef struct gv_edit_t {
  gv_range_t range;
  const char* open;
  const char* close;
  size_t serial;
} gv_edit_t;

typedef GV_LIST(gv_edit_t) gv_edits_t;

void gv_edits_sort(gv_edits_t* edits);

// Where a user's token is in the text.
typedef struct gv_mark_t {
  uint32_t line;
  uint32_t column;
  const gv_token_t* token;
} gv_mark_t;

typedef struct gv_writer_t {
  gv_msl_context_t* context;
  gv_text_t text;  // The writer's owner frees it.
  bool keeps_marks;
  bool names_lines;  // With `#line`.
  GV_LIST(gv_mark_t) marks;
  uint32_t line;  // The number of finished lines.
  size_t line_start;
  const gv_token_t* source_line;  // A token from the source line that the current line stands for.
  bool after_number;
  const gv_scope_t* scope;
  GV_LIST(const gv_edit_t*) open_edits;
} gv_writer_t;

void gv_write(gv_writer_t* writer, const char* text);
void gv_write_format(gv_writer_t* writer, const char* format, ...) GALVAN_PRINTF(2, 3);
void gv_write_line_break(gv_writer_t* writer);

// Starts a line of generated text, whose faults are blamed on `token`.
void gv_write_blame(gv_writer_t* writer, const gv_token_t* token);

// Applies those of the sorted `edits`, which can be NULL, that lie within `range`.
void gv_write_tokens(gv_writer_t* writer, const gv_unit_t* unit, gv_range_t range,
                     const gv_edits_t* edits);

// Closes and opens namespaces until the text is in `scope`, or with NULL, in none.
void gv_write_scope(gv_writer_t* writer, const gv_scope_t* scope);

// It points into the module.
typedef struct gv_source_map_t {
  const gv_token_t* entry;
  uint32_t first_line;  // The lines before the one that the marks count from.
  bool names_lines;
  size_t count;
  gv_mark_t marks[];
} gv_source_map_t;

#endif  // GALVAN_MSL_WRITER_H
