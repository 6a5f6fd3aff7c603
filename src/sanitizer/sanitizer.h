// A device's sanitizer: its settings, and the findings that nobody has taken yet. Thread-safe.
#ifndef GALVAN_SANITIZER_SANITIZER_H
#define GALVAN_SANITIZER_SANITIZER_H

#include "findings/findings.h"
#include "galvan/family.h"

typedef struct gv_sanitizer_t gv_sanitizer_t;

// Takes the texts of the device parameters, either of which may be NULL.
galvan_status_t gv_sanitizer_create(const char* levels, const char* profile,
                                    gv_sanitizer_t** out_sanitizer);
void gv_sanitizer_destroy(gv_sanitizer_t* sanitizer);

galvan_finding_level_t gv_sanitizer_level(const gv_sanitizer_t* sanitizer, const char* kernel,
                                          galvan_finding_kind_t kind);

// The same for a bad read whose value is dropped. For other kinds it makes no difference.
galvan_finding_level_t gv_sanitizer_dropped_level(const gv_sanitizer_t* sanitizer,
                                                  const char* kernel, galvan_finding_kind_t kind);

// Whether any kernel may be checked for GALVAN_FINDING_WRAP.
bool gv_sanitizer_checks_wrap(const gv_sanitizer_t* sanitizer);

// The family to compare with, or NULL.
const galvan_family_t* gv_sanitizer_profile(const gv_sanitizer_t* sanitizer);

// Keeps a copy of one dispatch's findings, and returns a KERNEL_FAULT if any is an error.
galvan_status_t gv_sanitizer_publish(gv_sanitizer_t* sanitizer, const galvan_findings_t* findings);

// Gives the findings so far, in exchange for an empty list.
void gv_sanitizer_swap_findings(gv_sanitizer_t* sanitizer, galvan_findings_t** findings);

#endif  // GALVAN_SANITIZER_SANITIZER_H
