// The front end: MSL to kernel IR and reflection, through Clang.
//
// A process parses one source. It then forks for each call of gv_frontend_check or
// gv_frontend_emit, so those may use the parse up.
#ifndef GALVAN_COMPILER_FRONTEND_FRONTEND_H
#define GALVAN_COMPILER_FRONTEND_FRONTEND_H

#include "galvan/backend.h"
#include "galvan/sanitizer.h"
#include "ir/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct gv_preprocess_input_t;
typedef struct gv_frontend_t gv_frontend_t;

// `input` has its inclusions recorded, and outlives the result. An error that concerns only some
// kernels is kept for them.
gv_frontend_t* gv_frontend_parse(const struct gv_preprocess_input_t* input,
                                 const gv_ir_options_t* options);

// Reports what Apple's compiler would refuse in the whole source, uncalled functions included.
galvan_status_t gv_frontend_check(gv_frontend_t* source);

typedef struct gv_frontend_warning_t {
  galvan_finding_kind_t kind;
  uint32_t line, column;
  const char *file, *source, *message;
} gv_frontend_warning_t;

// After the check, for a source that was parsed with the option `warns`.
void gv_frontend_list_warnings(gv_frontend_t* source,
                               void (*visit)(void* user_data, const gv_frontend_warning_t* warning),
                               void* user_data);

// Gives the entry point `name`, with these values for its function constants.
galvan_status_t gv_frontend_emit(gv_frontend_t* source, const char* name,
                                 const galvan_backend_constant_t* constants, size_t constant_count,
                                 gv_ir_kernel_t* out_kernel);

#ifdef __cplusplus
}
#endif

#endif  // GALVAN_COMPILER_FRONTEND_FRONTEND_H
