// A module: one preprocessed source, split into declarations, with its entry points reflected.
// It is immutable, so any number of threads can read it.
#ifndef GALVAN_MSL_SCAN_MODULE_H
#define GALVAN_MSL_SCAN_MODULE_H

#include "msl/preprocess/preprocess.h"

typedef struct gv_module_t gv_module_t;

galvan_status_t gv_module_create(const gv_preprocess_input_t* input, gv_module_t** out_module);
void gv_module_destroy(gv_module_t* module);

const gv_preprocessed_t* gv_module_source(const gv_module_t* module);
const char* gv_module_warnings(const gv_module_t* module);

// Entry points and function constants, in source order. NULL past the last.
const galvan_kernel_info_t* gv_module_entry_at(const gv_module_t* module, size_t index);
const galvan_constant_info_t* gv_module_constant_at(const gv_module_t* module, size_t index);

// Finds, with no compiler, what the entry point `name` reaches: its function constants, in
// `arena`, and the features that it may need.
galvan_status_t gv_module_reach(const gv_module_t* module, const char* name, gv_arena_t* arena,
                                const galvan_constant_info_t* const** out_constants,
                                size_t* out_constant_count, galvan_features_t* out_features);

// Whether `other` defines, for other files to use, a name that `module` declares and never defines.
// It goes by names alone, so an overload or another namespace is enough.
bool gv_module_may_need(const gv_module_t* module, const gv_module_t* other);

#endif  // GALVAN_MSL_SCAN_MODULE_H
