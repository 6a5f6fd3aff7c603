// The library's side of the compiler, which is a program of its own. One serves the whole process.
// All functions are thread-safe, and a forked child gets a program of its own.
#ifndef GALVAN_LIBRARY_CLIENT_CLIENT_H
#define GALVAN_LIBRARY_CLIENT_CLIENT_H

#include "library/client/messages.h"

// The program starts with the first job, and ends with the last release.
void gv_compiler_retain(void);
void gv_compiler_release(void);

// The request for a task on the kernel that a backend was asked for. It still needs its target.
gv_request_t gv_compiler_request(gv_task_t task, const galvan_backend_kernel_request_t* kernel);

// Runs one job for a caller that has retained the compiler. Returns the job's own error, that of
// the thread's interrupt check, or:
//   UNAVAILABLE         the program is missing or damaged
//   DEADLINE_EXCEEDED   the job took longer than GALVAN_COMPILE_TIMEOUT
//   RESOURCE_EXHAUSTED  the job needed more than GV_COMPILER_MEMORY_GIB
//   INTERNAL            the job crashed
galvan_status_t gv_compiler_run(const gv_request_t* request, galvan_blob_t* out_result);

#endif  // GALVAN_LIBRARY_CLIENT_CLIENT_H
