// Tells someone at a terminal that a compile is taking long.
#ifndef GALVAN_LIBRARY_CLIENT_PROGRESS_H
#define GALVAN_LIBRARY_CLIENT_PROGRESS_H

#include "galvan/status.h"

// Counts the seconds on standard error until `channel` can be read or the deadline has passed, and
// erases the count. It returns at once with no terminal. `kernel` can be NULL.
galvan_status_t gv_progress_show(int channel, const char* kernel, uint64_t deadline_ns);

#endif  // GALVAN_LIBRARY_CLIENT_PROGRESS_H
