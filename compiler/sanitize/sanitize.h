// The sanitizer's passes. They insert calls of `metal.check`, and describe each in a table that
// src/drivers/cpu/sanitizer/sites.h lays out.
#ifndef GALVAN_COMPILER_SANITIZE_SANITIZE_H
#define GALVAN_COMPILER_SANITIZE_SANITIZE_H

#include "ir/pipeline.h"

// Checks integer arithmetic. It runs on the front end's own IR, before `define-arithmetic`.
void gv_sanitize_arithmetic(gv_ir_kernel_t* kernel);

// Checks accesses and synchronisation, and writes the table. It runs after inlining, and before
// anything is optimised.
void gv_sanitize_accesses(gv_ir_kernel_t* kernel);

// What gv_sanitize_accesses is made of.
extern const gv_step_t gv_sanitize_steps[];
void gv_sanitize_subscripts(gv_ir_kernel_t* kernel);
void gv_sanitize_locals(gv_ir_kernel_t* kernel);
void gv_sanitize_meetings(gv_ir_kernel_t* kernel);
void gv_sanitize_shared_accesses(gv_ir_kernel_t* kernel);
void gv_sanitize_write_sites(gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_SANITIZE_SANITIZE_H
