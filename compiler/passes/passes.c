#include "passes/passes.h"

#include "sanitize/sanitize.h"

const gv_step_t gv_common_steps[] = {
    {"check-arithmetic", gv_sanitize_arithmetic, GV_IF_CHECKED},
    {"define-arithmetic", gv_pass_define_arithmetic},
    {"drop-assumptions", gv_pass_drop_assumptions},
    {"narrow-accesses", gv_pass_narrow_accesses},
    {"globaldce,function(sroa<preserve-cfg>)", NULL, GV_IF_FAST},
    {"keep-turns", gv_pass_keep_turns},
    {"direct-calls", gv_pass_direct_calls},
    {"inline", gv_pass_inline},
    {"globaldce,function(unreachableblockelim)"},
    {"sanitize-accesses", gv_sanitize_accesses, GV_IF_CHECKED},
    {"describe-operations", gv_pass_describe_operations},
    {"keep-variables", gv_pass_keep_variables, GV_IF_DEBUG},
    {"function(instsimplify)", NULL, GV_IF_DEBUG},  // Some operands must become constants.
    {"function(sroa<preserve-cfg>)", NULL, GV_UNLESS_DEBUG},
    {"offer-shuffles", gv_pass_offer_shuffles},
    {"expand-copies", gv_pass_expand_copies},
    {"describe-operations", gv_pass_describe_operations},
    {"function(early-cse)", NULL, GV_UNLESS_DEBUG},
    {0},
};
