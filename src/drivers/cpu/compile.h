// From an entry point to a shared object, by way of C++.
#ifndef GALVAN_DRIVERS_CPU_COMPILE_H
#define GALVAN_DRIVERS_CPU_COMPILE_H

#include "drivers/cpu/arch.h"
#include "msl/translate.h"

// The function that a compiled kernel exports; see stdlib/cpu/abi.h.
#define GV_CPU_ENTRY_NAME "galvan_cpu_enter"

#define GV_CPU_USES_FIBERS (GV_USES_BARRIER | GV_USES_LANES | GV_USES_MATRIX)

// An arch's name can end with one of these, which asks for a kernel built for the sanitizer.
#define GV_CPU_CHECKED "+checked"
#define GV_CPU_CHECKED_FOR_WRAP "+checked-wrap"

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

// What gv_cpu_compile gives, or gave, to the C++ compiler.
galvan_status_t gv_cpu_translation(const gv_cpu_compiler_t* compiler,
                                   const galvan_backend_kernel_request_t* request,
                                   gv_translation_t* out_translation);

#endif  // GALVAN_DRIVERS_CPU_COMPILE_H
