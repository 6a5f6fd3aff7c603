// From an entry point to a shared object, by way of C++.
#ifndef GALVAN_DRIVERS_CPU_COMPILE_H
#define GALVAN_DRIVERS_CPU_COMPILE_H

#include "drivers/cpu/arch.h"
#include "msl/translate.h"

// The function that a compiled kernel exports; see stdlib/cpu/abi.h.
#define GV_CPU_ENTRY_NAME "galvan_cpu_enter"

typedef struct gv_cpu_compiler_t {
  gv_cpu_host_t host;
  gv_translator_t* translator;
} gv_cpu_compiler_t;

// The backend's functions of the same names.
galvan_status_t gv_cpu_compile(const gv_cpu_compiler_t* compiler,
                               const galvan_backend_kernel_request_t* request,
                               galvan_blob_t* out_binary);
galvan_status_t gv_cpu_translate(const gv_cpu_compiler_t* compiler,
                                 const galvan_backend_kernel_request_t* request,
                                 galvan_blob_t* out_text);
galvan_status_t gv_cpu_compiler_identity(const gv_cpu_compiler_t* compiler, const char* arch,
                                         galvan_blob_t* out_text);

#endif  // GALVAN_DRIVERS_CPU_COMPILE_H
