// Comparing a dispatch with what one of Apple's GPU families guarantees.
#ifndef GALVAN_SANITIZER_PROFILE_H
#define GALVAN_SANITIZER_PROFILE_H

#include "sanitizer/sanitizer.h"
#include "sanitizer/subject.h"

// Adds a finding for each feature or limit that the sanitizer's profile, if it has one, lacks.
galvan_status_t gv_profile_check(const gv_sanitizer_t* sanitizer, const gv_subject_t* subject,
                                 galvan_findings_t* findings);

#endif  // GALVAN_SANITIZER_PROFILE_H
