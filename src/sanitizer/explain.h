// Turning a checker's notes into findings, with the user's lines and names.
#ifndef GALVAN_SANITIZER_EXPLAIN_H
#define GALVAN_SANITIZER_EXPLAIN_H

#include "sanitizer/checker.h"

galvan_finding_kind_t gv_cause_kind(gv_cause_t cause);

galvan_status_t gv_explain_note(const gv_checker_t* checker, const gv_note_t* note,
                                galvan_finding_level_t level, galvan_findings_t* findings);

#endif  // GALVAN_SANITIZER_EXPLAIN_H
