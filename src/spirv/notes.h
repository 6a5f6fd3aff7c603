// Notes: what SPIR-V says of a kernel and MSL cannot. They are comments at the very top of the MSL
// that Galvan generates, so they go wherever the text goes, into bundles too:
//
//   // galvan: group_size 64@0 1 1
//   // galvan: constant 0 uint width
//
// The first gives the threadgroup, here 64 wide unless constant 0 is set. The second declares a
// specialization constant, which takes effect as the macro SPIRV_CROSS_CONSTANT_ID_0. A function
// constant would not do: it cannot size an array.
#ifndef GALVAN_SPIRV_NOTES_H
#define GALVAN_SPIRV_NOTES_H

#include "base/arena.h"
#include "base/text.h"
#include "galvan/reflection.h"

#define GV_CONSTANT_MACRO "SPIRV_CROSS_CONSTANT_ID_"

// The parameter through which SPIRV-Cross's MSL reads the length of each buffer, by index.
#define GV_LENGTHS_PARAMETER "spvBufferSizeConstants"
enum { GV_LENGTHS_INDEX = 30 };

typedef struct gv_noted_axis_t {
  uint32_t size;
  bool is_constant;  // `size` is only the default of the constant `spec_id`.
  uint32_t spec_id;
} gv_noted_axis_t;

typedef struct gv_notes_t {
  bool are_present;
  gv_noted_axis_t group_size[3];
  const galvan_constant_info_t* const* constants;
  size_t constant_count;
} gv_notes_t;

// The group size comes first.
void gv_notes_write_group_size(gv_text_t* text, const gv_noted_axis_t group_size[3]);
void gv_notes_write_constant(gv_text_t* text, uint32_t spec_id, galvan_scalar_t scalar,
                             const char* name);

// Reads the notes, if the text has any, into `arena`.
galvan_status_t gv_notes_read(gv_arena_t* arena, const char* text, size_t size,
                              gv_notes_t* out_notes);

// The name of a buffer that has none of its own.
void gv_write_binding_name(gv_text_t* text, uint32_t set, uint32_t binding);

// Whether `name` is a letter and then letters, digits and single underscores, and not too long.
bool gv_is_plain_name(const char* name);

#endif  // GALVAN_SPIRV_NOTES_H
