// Attributes: `[[name(arguments)]]` and `__attribute__((name(arguments)))`.
#ifndef GALVAN_MSL_SCAN_ATTRIBUTES_H
#define GALVAN_MSL_SCAN_ATTRIBUTES_H

#include "msl/scan/outline.h"

typedef enum gv_attribute_kind_t {
  GV_ATTRIBUTE_UNKNOWN,
  GV_ATTRIBUTE_OTHER,     // Known, and either looked for by name or of no effect here.
  GV_ATTRIBUTE_INPUT,     // A built-in input of a kernel.
  GV_ATTRIBUTE_STAGE,     // Makes a function an entry point that is no kernel.
  GV_ATTRIBUTE_RESOURCE,  // Binds something that only Apple's compiler supports.
} gv_attribute_kind_t;

typedef struct gv_attribute_t {
  uint32_t name;
  gv_range_t arguments;
  gv_range_t range;  // Of both, without any namespace.
} gv_attribute_t;

// Start from `{range}`, to visit the attributes that are not inside a nested group.
typedef struct gv_attribute_cursor_t {
  gv_range_t range;
  gv_range_t list;
} gv_attribute_cursor_t;

bool gv_next_attribute(const gv_outline_t* outline, gv_attribute_cursor_t* cursor,
                       gv_attribute_t* out_attribute);

gv_attribute_kind_t gv_attribute_kind(const char* name);

// The first with this name or kind. Its `name` is GV_NOWHERE if there is none.
gv_attribute_t gv_find_attribute(const gv_outline_t* outline, gv_range_t range, const char* name);
gv_attribute_t gv_find_attribute_of_kind(const gv_outline_t* outline, gv_range_t range,
                                         gv_attribute_kind_t kind);

// Warns once of each unknown `[[name]]`.
void gv_warn_of_attributes(gv_msl_context_t* context, const gv_outline_t* outline);

#endif  // GALVAN_MSL_SCAN_ATTRIBUTES_H
