// Tracing: the runtime's calls and each command's time on its device, in a file that Perfetto
// opens. Setting GALVAN_TRACE to a path traces a whole process. Both functions are thread-safe.
#ifndef GALVAN_TRACE_H
#define GALVAN_TRACE_H

#include "galvan/status.h"

// Starts writing to `path`. Returns FAILED_PRECONDITION if a trace is running.
GALVAN_API galvan_status_t galvan_trace_begin(const char* path);

// Completes the file. Work that has not ended by now is left out.
GALVAN_API galvan_status_t galvan_trace_end(void);

#endif  // GALVAN_TRACE_H
