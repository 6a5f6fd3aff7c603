// The dispatch that the sanitizer checks, as a driver describes it.
#ifndef GALVAN_SANITIZER_SUBJECT_H
#define GALVAN_SANITIZER_SUBJECT_H

#include "sanitizer/footprints.h"
#include "sanitizer/sites.h"

typedef struct gv_subject_t {
  const galvan_backend_work_t* work;
  const galvan_backend_dispatch_t* dispatch;
  const galvan_kernel_info_t* info;
  const gv_site_table_t* sites;
  galvan_size_t threads;
  galvan_size_t groups;
  galvan_size_t group_size;
  uint64_t group_count;
  gv_footprints_t* footprints;  // Of the dispatches that run beside it, or NULL.
  struct gv_crew_t* crew;       // If other threads run some of the threadgroups.
  uint64_t* quiet_sizes;        // The checker fills in those of gv_cpu_shared_t.
} gv_subject_t;

#endif  // GALVAN_SANITIZER_SUBJECT_H
