#include "sanitizer/footprints.h"

#include <string.h>

#include "base/memory.h"
#include "sanitizer/checker.h"
#include "sanitizer/pages.h"

enum { REGION_BITS = 24, REGION_SIZE = 1 << REGION_BITS, ATOMIC = 0x8000 };

// Each is a dispatch's number, from 1, with ATOMIC if that access was.
typedef struct gv_footprint_t {
  uint16_t writer, reader;
} footprint_t;

typedef struct gv_footprint_region_t {
  struct gv_footprint_region_t* earlier;
  uintptr_t number;
  footprint_t* bytes;
} region_t;

void gv_footprints_clear(gv_footprints_t* footprints) {
  for (region_t* region = footprints->last_region; region; region = region->earlier) {
    gv_pages_release(region->bytes, REGION_SIZE * sizeof(footprint_t));
  }
  gv_map_free(&footprints->regions);
  gv_arena_free(&footprints->arena);
  gv_free(footprints->kernels);
  *footprints = (gv_footprints_t){0};
}

galvan_status_t gv_footprints_begin(gv_footprints_t* footprints,
                                    const galvan_backend_command_t* command,
                                    gv_footprints_t** out_footprints) {
  *out_footprints = NULL;
  if (!command->is_concurrent || footprints->count == ATOMIC - 1) gv_footprints_clear(footprints);
  if (command->kind != GALVAN_COMMAND_DISPATCH) return NULL;
  if (!footprints->count && !(command->next && command->next->is_concurrent)) return NULL;
  if (!gv_reserve((void*)&footprints->kernels, &footprints->capacity, footprints->count + 1,
                  sizeof(char*))) {
    return gv_out_of_memory();
  }
  footprints->kernels[footprints->count++] = command->dispatch->info->name;
  *out_footprints = footprints;
  return NULL;
}

static footprint_t* find_region(gv_footprints_t* footprints, uintptr_t number) {
  region_t* region = gv_map_get(&footprints->regions, &number, sizeof number);
  if (region) return region->bytes;
  region = gv_arena_allocate(&footprints->arena, sizeof *region);
  if (!region) return NULL;
  *region = (region_t){footprints->last_region, number,
                       gv_pages_reserve(REGION_SIZE * sizeof(footprint_t))};
  footprints->last_region = region;
  bool is_kept = gv_map_put(&footprints->regions, &region->number, sizeof number, region);
  return is_kept ? region->bytes : NULL;
}

galvan_status_t gv_footprints_cover(gv_footprints_t* footprints, gv_binding_t* binding) {
  uintptr_t first = binding->start >> REGION_BITS;
  size_t count = ((binding->start + binding->size) >> REGION_BITS) - first + 1;
  binding->footprints = gv_arena_allocate_array(&footprints->arena, count, sizeof(void*));
  if (!binding->footprints) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) {
    binding->footprints[i] = find_region(footprints, first + i);
    if (!binding->footprints[i]) return gv_pages_exhausted();
  }
  return NULL;
}

static bool conflicts(uint16_t earlier, uint16_t self) {
  return earlier && (earlier ^ self) & ~ATOMIC && !(earlier & self & ATOMIC);
}

// A plain access conflicts with more than an atomic one, so it takes that one's place.
static void leave(uint16_t* place, uint16_t self) {
  if (!*place || *place & ~self & ATOMIC) *place = self;
}

void gv_footprints_check(gv_checker_t* checker, const gv_accesses_t* accesses) {
  const gv_binding_t* binding = accesses->binding;
  const gv_call_t* call = accesses->call;
  bool writes = gv_event_writes(call->site->event);
  uint16_t self = checker->subject.footprints->count | (call->stamp & GV_STAMP_ATOMIC ? ATOMIC : 0);
  GV_EACH_LANE(lane, accesses->lanes) {
    uintptr_t start = accesses->addresses[lane];
    const unsigned char* value = writes ? gv_checker_value(checker, call, lane) : NULL;
    // Two stores of one value give the same result in either order.
    bool repeats = value && memcmp(value, (void*)start, accesses->size) == 0;
    gv_note_t note = {.stamp = gv_call_stamp(call, lane), .binding = binding};
    for (uintptr_t at = start + accesses->size; at-- > start;) {
      footprint_t* region =
          binding->footprints[(at >> REGION_BITS) - (binding->start >> REGION_BITS)];
      footprint_t* byte = &region[at % REGION_SIZE];
      bool was_written = !repeats && conflicts(byte->writer, self);
      if (was_written || (writes && conflicts(byte->reader, self))) {
        note.cause = was_written ? GV_CAUSE_WRITTEN_BESIDE : GV_CAUSE_READ_BESIDE;
        note.a = at;
        note.b = (was_written ? byte->writer : byte->reader) & ~ATOMIC;
      }
      leave(writes ? &byte->writer : &byte->reader, self);
    }
    if (note.b) gv_checker_note(checker, &note);
  }
}
