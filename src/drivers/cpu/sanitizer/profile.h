// Comparing a dispatch with what one of Apple's GPU families guarantees.
#ifndef GALVAN_DRIVERS_CPU_SANITIZER_PROFILE_H
#define GALVAN_DRIVERS_CPU_SANITIZER_PROFILE_H

#include "drivers/cpu/task.h"

// Adds a finding for each feature or limit that the sanitizer's profile, if it has one, lacks.
galvan_status_t gv_profile_check(const gv_sanitizer_t* sanitizer, const gv_cpu_task_t* task,
                                 galvan_findings_t* findings);

#endif  // GALVAN_DRIVERS_CPU_SANITIZER_PROFILE_H
