#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "passes/passes.h"
#include "sanitize/sanitize.h"

static void strip_debug_information(gv_ir_kernel_t* kernel) {
  LLVMStripModuleDebugInfo(kernel->module);
}

// With a check at each access, what `#pragma unroll` asks for can take minutes to compile.
static void forget_unrolling(gv_ir_kernel_t* kernel) {
  unsigned kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(kernel->module), "llvm.loop", 9);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    if (LLVMIsATerminatorInst(instruction)) LLVMSetMetadata(instruction, kind, NULL);
  }
}

// Between the passes, LLVM only turns variables into values and deletes what is never used. Nothing
// here may merge, move or invent an access to shared memory.
const gv_step_t gv_sanitize_steps[] = {
    {"function(mem2reg)", NULL, GV_UNLESS_DEBUG},
    {"keep-variables", gv_pass_keep_variables, GV_IF_DEBUG},
    {"describe-operations", gv_pass_describe_operations},
    {"check-subscripts", gv_sanitize_subscripts},
    {"function(sroa<preserve-cfg>)", NULL, GV_UNLESS_DEBUG},
    {"function(sccp,adce),globaldce"},
    {"find-unused", gv_pass_find_unused},
    {"lower-textures", gv_pass_lower_textures},
    {"check-meetings", gv_sanitize_meetings},
    {"check-accesses", gv_sanitize_shared_accesses},
    {"check-locals", gv_sanitize_locals},
    {"follow-values", gv_sanitize_follow_values},
    {"function(sroa<preserve-cfg>,sccp,instsimplify)", NULL, GV_UNLESS_DEBUG},
    {"write-sites", gv_sanitize_write_sites},
    {"forget-unrolling", forget_unrolling},
    {"strip-debug-information", strip_debug_information, GV_UNLESS_DEBUG},
    {0},
};

static void sanitize_accesses(gv_ir_kernel_t* kernel) {
  gv_ir_run_steps(kernel, gv_sanitize_steps);
}

const gv_step_t gv_common_steps[] = {
    {"choose-products", gv_pass_choose_products},
    {"check-arithmetic", gv_sanitize_arithmetic, GV_IF_CHECKED},
    {"define-arithmetic", gv_pass_define_arithmetic},
    {"mark-unwritten", gv_sanitize_unwritten, GV_IF_CHECKED},
    {"drop-assumptions", gv_pass_drop_assumptions},
    {"narrow-accesses", gv_pass_narrow_accesses},
    {"globaldce,function(sroa<preserve-cfg>)", NULL, GV_IF_FAST},
    {"keep-turns", gv_pass_keep_turns},
    {"direct-calls", gv_pass_direct_calls},
    {"inline", gv_pass_inline},
    {"globaldce,function(unreachableblockelim)"},
    {"resolve-objects", gv_pass_resolve_objects},
    {"sanitize-accesses", sanitize_accesses, GV_IF_CHECKED},
    {"describe-operations", gv_pass_describe_operations},
    {"keep-variables", gv_pass_keep_variables, GV_IF_DEBUG},
    {"function(instsimplify)", NULL, GV_IF_DEBUG},  // Some operands must become constants.
    {"function(sroa<preserve-cfg>)", NULL, GV_UNLESS_DEBUG},
    {"read-bools", gv_pass_read_bools},
    {"find-unused", gv_pass_find_unused},
    {"lower-textures", gv_pass_lower_textures},
    {"offer-shuffles", gv_pass_offer_shuffles},
    {"expand-copies", gv_pass_expand_copies},
    {"describe-operations", gv_pass_describe_operations},
    {"function(early-cse)", NULL, GV_UNLESS_DEBUG},
    {0},
};
