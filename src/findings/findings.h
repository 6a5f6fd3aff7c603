// Lists of findings, and what each kind of finding is called.
#ifndef GALVAN_SANITIZER_FINDINGS_H
#define GALVAN_SANITIZER_FINDINGS_H

#include "galvan/sanitizer.h"

enum { GV_FINDING_KIND_COUNT = GALVAN_FINDING_TEXTURE_TYPE + 1 };

typedef struct gv_finding_kind_info_t {
  const char* name;
  const char* title;  // How its messages begin.
  galvan_finding_level_t level;
  const char* description;
} gv_finding_kind_info_t;

extern const gv_finding_kind_info_t gv_finding_kinds[GV_FINDING_KIND_COUNT];

// Whether it is a bad read, which is only a warning if its value is dropped.
static inline bool gv_finding_can_be_dropped(galvan_finding_kind_t kind) {
  return kind == GALVAN_FINDING_OUT_OF_BOUNDS_READ || kind == GALVAN_FINDING_UNINITIALIZED;
}

// By galvan_finding_level_t.
extern const char* const gv_finding_level_names[3];

galvan_status_t gv_findings_create(galvan_findings_t** out_findings);

// Adds a copy of `finding`, whose `text` it ignores and writes itself. If the list has the same
// fault at the same lines, it adds to that one's count instead. Not thread-safe.
galvan_status_t gv_findings_add(galvan_findings_t* findings, const galvan_finding_t* finding);

#endif  // GALVAN_SANITIZER_FINDINGS_H
