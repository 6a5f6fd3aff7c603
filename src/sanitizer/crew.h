// Checking a dispatch on several threads, with the findings of one.
//
// Each thread runs some threadgroups, with a checker of its own. If none finds anything, and none
// has touched what another wrote, then one thread would have done just the same. Otherwise the crew
// gives up: what it wrote is put back, and the dispatch is run again on one thread.
#ifndef GALVAN_SANITIZER_CREW_H
#define GALVAN_SANITIZER_CREW_H

#include <pthread.h>
#include <stdatomic.h>

#include "sanitizer/checker.h"

typedef struct gv_crew_t {
  atomic_bool has_given_up;
  pthread_mutex_t mutex;
  struct gv_undo_t* undos;  // One for each memory that the kernel can write.
  gv_checker_t* members;
} gv_crew_t;

#define GV_CREW_INIT \
  { .mutex = PTHREAD_MUTEX_INITIALIZER }

// Whether a crew has a chance. Threadgroups that share atomics or texels' marks do not.
bool gv_crew_suits(const gv_site_table_t* sites, const galvan_backend_dispatch_t* dispatch);

// The crew takes the checker over, even if this fails. Thread-safe.
galvan_status_t gv_crew_join(gv_crew_t* crew, gv_checker_t* checker);

// Comes before each access to memory that has an `undo`.
void gv_crew_touch(gv_checker_t* checker, const gv_accesses_t* accesses);

static inline bool gv_crew_has_given_up(gv_crew_t* crew) {
  return atomic_load_explicit(&crew->has_given_up, memory_order_relaxed);
}

// Once all threads have stopped. Returns false if the dispatch must be run again.
bool gv_crew_finish(gv_crew_t* crew);

#endif  // GALVAN_SANITIZER_CREW_H
