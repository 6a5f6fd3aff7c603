// The sanitizer's passes. They insert calls of `metal.check`, and describe each in a table that
// src/sanitizer/sites.h lays out.
#ifndef GALVAN_COMPILER_SANITIZE_SANITIZE_H
#define GALVAN_COMPILER_SANITIZE_SANITIZE_H

#include "ir/pipeline.h"

// Checks integer arithmetic. It runs on the front end's own IR, before `define-arithmetic`.
void gv_sanitize_arithmetic(gv_ir_kernel_t* kernel);

// Gives each variable a first value that is tainted. It runs on the front end's own IR too.
void gv_sanitize_unwritten(gv_ir_kernel_t* kernel);

// These check accesses and synchronisation, and write the table. They run after inlining, and
// before anything is optimised.
void gv_sanitize_subscripts(gv_ir_kernel_t* kernel);
void gv_sanitize_locals(gv_ir_kernel_t* kernel);
void gv_sanitize_meetings(gv_ir_kernel_t* kernel);
void gv_sanitize_shared_accesses(gv_ir_kernel_t* kernel);
void gv_sanitize_follow_values(gv_ir_kernel_t* kernel);
void gv_sanitize_write_sites(gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_SANITIZE_SANITIZE_H
