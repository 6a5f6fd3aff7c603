// From an entry point to a binary, by way of the compiler.
#ifndef GALVAN_DRIVERS_CPU_COMPILE_H
#define GALVAN_DRIVERS_CPU_COMPILE_H

#include "drivers/cpu/arch.h"
#include "library/client/client.h"

// An arch's name can end with one of these, which asks for a kernel built for the sanitizer.
#define GV_CPU_CHECKED "+checked"
#define GV_CPU_CHECKED_FOR_WRAP "+checked-wrap"
// Or with this, which asks for the source's lines, for a profiler.
#define GV_CPU_WITH_LINES "+lines"

// Does `task` for the kernel and its arch.
galvan_status_t gv_cpu_compile(const gv_cpu_host_t* host, gv_task_t task,
                               const galvan_backend_kernel_request_t* kernel,
                               galvan_blob_t* out_result);

// The backend's function of the same name.
galvan_status_t gv_cpu_compiler_identity(const gv_cpu_host_t* host, const char* arch,
                                         galvan_blob_t* out_text);

#endif  // GALVAN_DRIVERS_CPU_COMPILE_H
