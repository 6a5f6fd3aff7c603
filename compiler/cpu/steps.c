#include "cpu/debug.h"
#include "cpu/passes.h"
#include "passes/passes.h"

// None of these threads jumps or unswitches loops, which would keep lanes from rejoining.
#define SIMPLIFY "instcombine<no-verify-fixpoint>,simplifycfg"

const gv_step_t gv_cpu_steps[] = {
    {"describe-threadgroup", gv_cpu_describe_threadgroup, GV_IF_DEBUG},
    {"expand-matrices", gv_cpu_expand_matrices},
    {"keep-lock-step", gv_pass_keep_lock_step},
    {"keep-joins", gv_pass_keep_joins},
    {"lower-inputs", gv_cpu_lower_inputs},
    {"function(simplifycfg,early-cse<memssa>," SIMPLIFY ",loop-mssa(loop-rotate,licm),"
     "loop(loop-unroll-full),sroa<preserve-cfg>,early-cse<memssa>," SIMPLIFY
     ",loop-mssa(licm),speculative-execution,simplifycfg<bonus-inst-threshold=4>,adce)",
     NULL, GV_UNLESS_DEBUG},
    {"find-unused", gv_pass_find_unused},
    {"contain-stores", gv_pass_contain_stores},
    {"relax-spins", gv_cpu_relax_spins},
    {"keep-pace", gv_cpu_keep_pace},
    {"expand-intrinsics", gv_cpu_expand_intrinsics},
    {"fuse-narrow", gv_cpu_fuse_narrow},
    {"soften-floats", gv_cpu_soften_floats},
    {"bind", gv_cpu_bind},
    {"function(scalarizer,separate-const-offset-from-gep)", NULL, GV_UNLESS_DEBUG},
    {"flatten-addresses", gv_cpu_flatten_addresses},
    {"share-stack", gv_cpu_share_stack},
    {"function(early-cse,adce)", NULL, GV_UNLESS_DEBUG},
    {"function(lower-switch,unreachableblockelim)"},
    {"one-return", gv_cpu_one_return},
    {"globaldce,function(fix-irreducible,loop-simplify,lcssa)"},
    {"combine-atomics", gv_cpu_combine_atomics, GV_IF_FAST},
    {"serialize-loops", gv_cpu_serialize_loops, GV_IF_FAST},
    {"join-accesses", gv_cpu_join_accesses, GV_IF_FAST},
    {"vectorize", gv_cpu_vectorize},
    {"describe-lanes", gv_cpu_describe_lanes, GV_IF_DEBUG},
    {"function(mem2reg)"},
    {"add-entry", gv_cpu_add_entry},
    {"inline-serial", gv_cpu_inline_serial},
    {"globaldce,function(early-cse<memssa>," SIMPLIFY ",loop-mssa(licm),adce)", NULL,
     GV_UNLESS_DEBUG},
    {"cut-blocks", gv_cpu_cut_blocks, GV_UNLESS_DEBUG},
    {0},
};
