// A parsed source and its kernels: what frontend.h does, on the caller's stack.
#ifndef GALVAN_COMPILER_FRONTEND_KERNELS_SOURCE_H
#define GALVAN_COMPILER_FRONTEND_KERNELS_SOURCE_H

#include "galvan/backend.h"
#include "ir/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct gv_frontend_t;
struct gv_preprocess_input_t;

struct gv_frontend_t* gv_source_parse(const struct gv_preprocess_input_t* input,
                                      const gv_ir_options_t* options);
galvan_status_t gv_source_check(struct gv_frontend_t* source);
galvan_status_t gv_source_emit(struct gv_frontend_t* source, const char* name,
                               const galvan_backend_constant_t* constants, size_t constant_count,
                               gv_ir_kernel_t* out_kernel);

#ifdef __cplusplus
}
#endif

#endif  // GALVAN_COMPILER_FRONTEND_KERNELS_SOURCE_H
