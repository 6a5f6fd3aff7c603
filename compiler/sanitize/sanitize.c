#include "sanitize/sanitize.h"

#include <llvm-c/DebugInfo.h>

#include "ir/pipeline.h"

static void strip_debug_information(gv_ir_kernel_t* kernel) {
  LLVMStripModuleDebugInfo(kernel->module);
}

// Between the passes, LLVM only turns variables into values and deletes what is never used. Nothing
// here may merge, move or invent an access to shared memory.
static const gv_step_t steps[] = {
    {"function(mem2reg)"},
    {"check-subscripts", gv_sanitize_subscripts},
    {"function(sroa,sccp,adce),globaldce"},
    {"check-locals", gv_sanitize_locals},
    {"check-meetings", gv_sanitize_meetings},
    {"check-accesses", gv_sanitize_shared_accesses},
    {"write-sites", gv_sanitize_write_sites},
    {"strip-debug-information", strip_debug_information, GV_UNLESS_DEBUG},
    {"function(sroa)"},
    {0},
};

void gv_sanitize_accesses(gv_ir_kernel_t* kernel) { gv_ir_run_steps(kernel, steps); }
