// Generated code becomes plain MSL, one source for each entry point, with notes (notes.h) on top.
// From there on it is a library like any other.
#ifndef GALVAN_SPIRV_LOWER_H
#define GALVAN_SPIRV_LOWER_H

#include "galvan/executable.h"
#include "spirv/module.h"

// Has SPIRV-Tools validate the module.
galvan_status_t gv_spirv_validate(const gv_spirv_module_t* module);

// Has SPIRV-Cross translate one entry point of a valid module.
galvan_status_t gv_spirv_lower(const gv_spirv_module_t* module, const gv_spirv_entry_t* entry,
                               galvan_blob_t* out_text);

// Rewrites the entry's kernel to take plain buffers, and leaves out the source's other kernels.
galvan_status_t gv_executable_lower(const galvan_executable_entry_t* entry,
                                    galvan_blob_t* out_text);

#endif  // GALVAN_SPIRV_LOWER_H
