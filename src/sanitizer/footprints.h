// Races between dispatches that have no barrier between them.
//
// The sanitizer runs them one after another. For each byte it keeps the first of them that wrote it
// and the first that read it, so a later one can tell that its access would not have been ordered.
#ifndef GALVAN_SANITIZER_FOOTPRINTS_H
#define GALVAN_SANITIZER_FOOTPRINTS_H

#include "base/arena.h"
#include "base/map.h"
#include "galvan/backend.h"

struct gv_accesses_t;
struct gv_binding_t;
struct gv_checker_t;

// All zeros is empty.
typedef struct gv_footprints_t {
  gv_arena_t arena;
  gv_map_t regions;  // By the high bits of an address.
  struct gv_footprint_region_t* last_region;
  const char** kernels;  // Of the dispatches so far.
  size_t count;
  size_t capacity;
} gv_footprints_t;

void gv_footprints_clear(gv_footprints_t* footprints);

// Starts the next dispatch, or forgets the earlier ones if a barrier precedes it. Gives NULL if it
// has no concurrent neighbour, so that nothing need be kept.
galvan_status_t gv_footprints_begin(gv_footprints_t* footprints,
                                    const galvan_backend_command_t* command,
                                    gv_footprints_t** out_footprints);

// Sets memory aside for a binding's bytes.
galvan_status_t gv_footprints_cover(gv_footprints_t* footprints, struct gv_binding_t* binding);

void gv_footprints_check(struct gv_checker_t* checker, const struct gv_accesses_t* accesses);

#endif  // GALVAN_SANITIZER_FOOTPRINTS_H
