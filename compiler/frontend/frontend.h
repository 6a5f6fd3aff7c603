// The front end: MSL to kernel IR and reflection, through Clang.
//
// A process parses one source. It then forks for each call of gv_frontend_check or
// gv_frontend_emit, so those may use the parse up.
#ifndef GALVAN_COMPILER_FRONTEND_FRONTEND_H
#define GALVAN_COMPILER_FRONTEND_FRONTEND_H

#include "galvan/backend.h"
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

// The kinds of remark besides the warnings, which are numbered as galvan_finding_kind_t.
enum { GV_FRONTEND_DEFINES = 64, GV_FRONTEND_OFFERS, GV_FRONTEND_NEEDS };

typedef struct gv_frontend_remark_t {
  uint32_t kind, line, column;
  const char *file, *source, *message, *symbol;
} gv_frontend_remark_t;

// After the check. There are warnings only if the source was parsed with the option `warns`.
void gv_frontend_list_remarks(gv_frontend_t* source,
                              void (*visit)(void* user_data, const gv_frontend_remark_t* remark),
                              void* user_data);

// Adds a file whose definitions the kernels can use. It is parsed only if one needs them.
void gv_frontend_add_partner(gv_frontend_t* source, const struct gv_preprocess_input_t* input);

// Gives the entry point `name`, with these values for its function constants.
galvan_status_t gv_frontend_emit(gv_frontend_t* source, const char* name,
                                 const galvan_backend_constant_t* constants, size_t constant_count,
                                 gv_ir_kernel_t* out_kernel);

// Apple's compiled code ---------------------------------------------------------------------------

// The entry points of a module of AIR, each with its name, stage and function constants.
galvan_status_t gv_frontend_list_air(const struct gv_preprocess_input_t* input,
                                     const galvan_kernel_info_t** out_entries, size_t* out_count);

// `kernel` comes with its options.
galvan_status_t gv_frontend_emit_air(const struct gv_preprocess_input_t* input, const char* name,
                                     const galvan_backend_constant_t* constants,
                                     size_t constant_count, gv_ir_kernel_t* kernel);

#ifdef __cplusplus
}
#endif

#endif  // GALVAN_COMPILER_FRONTEND_FRONTEND_H
