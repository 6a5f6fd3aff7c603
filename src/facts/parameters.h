// The tables in which a kernel's parameters have their indices, and MSL's names for texture types.
#ifndef GALVAN_FACTS_PARAMETERS_H
#define GALVAN_FACTS_PARAMETERS_H

#include "galvan/reflection.h"

enum { GV_SPACE_COUNT = GALVAN_SPACE_SAMPLER + 1, GV_MOST_INDICES = 128 };

// `device` and `constant` parameters share one table.
static inline galvan_space_t gv_table_of(galvan_space_t space) {
  return space == GALVAN_SPACE_CONSTANT ? GALVAN_SPACE_DEVICE : space;
}

uint32_t gv_index_count(galvan_space_t space);

// Which indices of each table have been given out. All zeros is none.
typedef struct gv_indices_t {
  bool is_taken[GV_SPACE_COUNT][GV_MOST_INDICES];
} gv_indices_t;

// Takes `count` indices from `first` on. Returns false if one was taken, or is not in the table.
bool gv_indices_take(gv_indices_t* indices, galvan_space_t space, uint32_t first, uint32_t count);

// Where the lowest run of `count` free indices starts, or else the table's size.
uint32_t gv_indices_find(const gv_indices_t* indices, galvan_space_t space, uint32_t count);

// The type of a class such as "texture2d" or "depthcube"; NONE for any other name.
galvan_texture_type_t gv_texture_type_named(const char* name, bool* out_is_depth);

// The reverse, or NULL.
const char* gv_texture_type_name(galvan_texture_type_t type, bool is_depth);

#endif  // GALVAN_FACTS_PARAMETERS_H
