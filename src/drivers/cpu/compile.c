#include "drivers/cpu/compile.h"

#include <stdio.h>

#include "base/strings.h"

// Sets the request's checks, and gives the arch that the rest of `name` stands for.
static galvan_status_t read_arch(const gv_cpu_host_t* host, const char* name, gv_request_t* request,
                                 const gv_cpu_arch_t** out_arch) {
  if (!name) name = "native";
  request->checks_wrap = gv_ends_with(name, GV_CPU_CHECKED_FOR_WRAP);
  request->is_checked = request->checks_wrap || gv_ends_with(name, GV_CPU_CHECKED);
  request->has_lines = gv_ends_with(name, GV_CPU_WITH_LINES);
  if (!request->is_checked && !request->has_lines) return gv_cpu_arch_find(host, name, out_arch);
  char plain[64];
  snprintf(plain, sizeof plain, "%.*s", (int)strcspn(name, "+"), name);
  return gv_cpu_arch_find(host, plain, out_arch);
}

galvan_status_t gv_cpu_compile(const gv_cpu_host_t* host, gv_task_t task,
                               const galvan_backend_kernel_request_t* kernel,
                               galvan_blob_t* out_result) {
  gv_request_t request = gv_compiler_request(task, kernel);
  const gv_cpu_arch_t* arch;
  GALVAN_TRY(read_arch(host, kernel->arch, &request, &arch));
  request.target =
      (gv_compile_target_t){"cpu", arch->triple, arch->processor, arch->features, kernel->variant};
  return gv_compiler_run(&request, out_result);
}

// The compiler comes with this build of Galvan, so a warm cache needs no word from it.
galvan_status_t gv_cpu_compiler_identity(const gv_cpu_host_t* host, const char* arch,
                                         galvan_blob_t* out_text) {
  const gv_cpu_arch_t* found;
  GALVAN_TRY(read_arch(host, arch, &(gv_request_t){0}, &found));
  return galvan_blob_copy(found->name, strlen(found->name), out_text);
}
