// The recording side of galvan/trace.h. While no trace runs, a zone costs one load and a branch.
#ifndef GALVAN_BASE_TRACE_H
#define GALVAN_BASE_TRACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "galvan/status.h"

// True only once GALVAN_TRACE has been read, and while no trace runs.
extern atomic_bool gv_trace_is_known_off;

bool gv_trace_check(void);

// Fails if GALVAN_TRACE names a file that could not be opened.
galvan_status_t gv_trace_check_environment(void);

static inline bool gv_trace_is_on(void) {
  return !atomic_load_explicit(&gv_trace_is_known_off, memory_order_relaxed) && gv_trace_check();
}

// A stretch of the calling thread's time.
typedef struct gv_zone_t {
  const char* name;  // NULL if no trace was running.
  uint64_t begin_ns;
} gv_zone_t;

gv_zone_t gv_zone_open(const char* name);
void gv_zone_close(gv_zone_t zone, const char* detail);

// `name` must live until the zone ends.
static inline gv_zone_t gv_zone_begin(const char* name) {
  return gv_trace_is_on() ? gv_zone_open(name) : (gv_zone_t){NULL, 0};
}

// `detail`, such as a kernel's name, may be NULL.
static inline void gv_zone_end(gv_zone_t zone, const char* detail) {
  if (zone.name) gv_zone_close(zone, detail);
}

// One queue's row in a trace. All zeros is a track that has not appeared yet.
typedef struct gv_track_t {
  uint64_t id;
  uint64_t trace;  // The last trace that was told its name.
} gv_track_t;

// Records that the command `name` ran on the queue `track` of `device`.
void gv_trace_command(gv_track_t* track, const char* device, const char* name, uint64_t begin_ns,
                      uint64_t end_ns);

#endif  // GALVAN_BASE_TRACE_H
