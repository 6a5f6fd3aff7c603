// The limit on compiling.
#ifndef GALVAN_BASE_TIMEOUT_H
#define GALVAN_BASE_TIMEOUT_H

#include "galvan/status.h"

// How long compiling one kernel may take: GALVAN_COMPILE_TIMEOUT seconds, or 5 minutes.
uint64_t gv_compile_timeout_ns(void);

// Refuses a malformed GALVAN_COMPILE_TIMEOUT.
galvan_status_t gv_compile_timeout_check(void);

#endif  // GALVAN_BASE_TIMEOUT_H
