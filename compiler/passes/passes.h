// The passes that do not depend on the target. Each one's file says what it does.
#ifndef GALVAN_COMPILER_PASSES_PASSES_H
#define GALVAN_COMPILER_PASSES_PASSES_H

#include "base/strings.h"
#include "ir/pipeline.h"
#include "ir/walk.h"

// From the front end's IR to inlined IR in SSA form, whose meaning LLVM's passes cannot change.
// Every back end starts with these.
extern const gv_step_t gv_common_steps[];

// The part of those that checks accesses for the sanitizer.
extern const gv_step_t gv_sanitize_steps[];

static inline bool gv_is_texture_operation(LLVMValueRef function) {
  return gv_starts_with(gv_ir_name(function), "metal.texture.");
}

void gv_pass_lower_textures(gv_ir_kernel_t* kernel);
void gv_pass_define_arithmetic(gv_ir_kernel_t* kernel);
void gv_pass_drop_assumptions(gv_ir_kernel_t* kernel);
void gv_pass_narrow_accesses(gv_ir_kernel_t* kernel);
void gv_pass_read_bools(gv_ir_kernel_t* kernel);
void gv_pass_resolve_objects(gv_ir_kernel_t* kernel);
void gv_pass_choose_products(gv_ir_kernel_t* kernel);
void gv_pass_direct_calls(gv_ir_kernel_t* kernel);
void gv_pass_inline(gv_ir_kernel_t* kernel);
void gv_pass_keep_variables(gv_ir_kernel_t* kernel);
void gv_pass_keep_turns(gv_ir_kernel_t* kernel);
void gv_pass_offer_shuffles(gv_ir_kernel_t* kernel);
void gv_pass_expand_copies(gv_ir_kernel_t* kernel);
void gv_pass_keep_lock_step(gv_ir_kernel_t* kernel);
void gv_pass_contain_stores(gv_ir_kernel_t* kernel);
void gv_pass_find_unused(gv_ir_kernel_t* kernel);
void gv_pass_keep_joins(gv_ir_kernel_t* kernel);
void gv_pass_describe_operations(gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_PASSES_PASSES_H
