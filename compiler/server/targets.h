// The back ends that a request can name.
#ifndef GALVAN_COMPILER_SERVER_TARGETS_H
#define GALVAN_COMPILER_SERVER_TARGETS_H

#include "ir/kernel.h"
#include "library/client/messages.h"

typedef struct gv_back_end_t {
  const char* name;
  // Lowers the kernel, and gives it as text.
  galvan_status_t (*translate)(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                               galvan_blob_t* out_text);
  // Lowers the kernel, and gives the code that the driver loads.
  galvan_status_t (*build)(gv_ir_kernel_t* kernel, const gv_compile_target_t* target,
                           galvan_blob_t* out_code);
} gv_back_end_t;

galvan_status_t gv_back_end_find(const char* name, const gv_back_end_t** out_back_end);

#endif  // GALVAN_COMPILER_SERVER_TARGETS_H
