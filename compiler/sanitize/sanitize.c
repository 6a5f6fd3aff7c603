#include "sanitize/sanitize.h"

#include <llvm-c/DebugInfo.h>

#include "passes/passes.h"

static void strip_debug_information(gv_ir_kernel_t* kernel) {
  LLVMStripModuleDebugInfo(kernel->module);
}

// Between the passes, LLVM only turns variables into values and deletes what is never used. Nothing
// here may merge, move or invent an access to shared memory.
const gv_step_t gv_sanitize_steps[] = {
    {"function(mem2reg)", NULL, GV_UNLESS_DEBUG},
    {"keep-variables", gv_pass_keep_variables, GV_IF_DEBUG},
    {"check-subscripts", gv_sanitize_subscripts},
    {"function(sroa<preserve-cfg>)", NULL, GV_UNLESS_DEBUG},
    {"function(sccp,adce),globaldce"},
    {"check-locals", gv_sanitize_locals},
    {"check-meetings", gv_sanitize_meetings},
    {"check-accesses", gv_sanitize_shared_accesses},
    {"write-sites", gv_sanitize_write_sites},
    {"strip-debug-information", strip_debug_information, GV_UNLESS_DEBUG},
    {0},
};

void gv_sanitize_accesses(gv_ir_kernel_t* kernel) { gv_ir_run_steps(kernel, gv_sanitize_steps); }
