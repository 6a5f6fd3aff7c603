#include "cuda/passes.h"
#include "passes/passes.h"

const gv_step_t gv_cuda_first_steps[] = {
    {"choose-arithmetic", gv_cuda_choose_arithmetic},
    {0},
};

// Up to add-cuda-entry, variants differ only if they are flat or careful, so all others make the
// same assumptions.
const gv_step_t gv_cuda_steps[] = {
    {"lower-texture-units", gv_cuda_lower_texture_units},
    {"describe-arguments", gv_cuda_describe_arguments},
    {"function(fix-irreducible,loop-simplify,lcssa)"},
    {"order-lanes", gv_cuda_order_lanes},
    {"find-masks", gv_cuda_find_masks},
    {"lower-offers", gv_cuda_lower_offers},
    {"describe-cuda-operations", gv_cuda_describe_operations},
    {"keep-prefetches", gv_cuda_keep_prefetches},
    {"lower-warpgroups", gv_cuda_lower_warpgroups},
    {"default<O3>", NULL, GV_UNLESS_DEBUG},
    {"find-unused", gv_pass_find_unused},
    {"contain-stores", gv_pass_contain_stores},
    {"expand-copies", gv_pass_expand_copies},
    {"function(separate-const-offset-from-gep,early-cse)", NULL, GV_UNLESS_DEBUG},
    {"narrow-operands", gv_cuda_narrow_operands},
    {"drop-waits", gv_cuda_drop_waits, GV_UNLESS_DEBUG},
    {"find-tiles", gv_cuda_find_tiles, GV_UNLESS_DEBUG},
    {"choose-numbering", gv_cuda_choose_numbering},
    {"join-products", gv_cuda_join_products},
    {"join-tile-loads", gv_cuda_join_tile_loads, GV_UNLESS_DEBUG},
    {"lower-matrices", gv_cuda_lower_matrices},
    {"prove-alignment", gv_cuda_prove_alignment},
    {"lower-reports", gv_cuda_lower_reports},
    {"hoist-loads", gv_cuda_hoist_loads, GV_UNLESS_DEBUG},

    {"add-cuda-entry", gv_cuda_add_entry},
    {"move-constants", gv_cuda_move_constants},
    {"function(scalarizer<min-bits=32>,infer-address-spaces,early-cse)", NULL, GV_UNLESS_DEBUG},
    {"lower-lanes", gv_cuda_lower_lanes},
    {"lower-barriers", gv_cuda_lower_barriers},
    {"function(sroa,instcombine<no-verify-fixpoint>,simplifycfg,early-cse)", NULL, GV_UNLESS_DEBUG},
    {"swizzle", gv_cuda_swizzle, GV_UNLESS_DEBUG},
    {"spread-stores", gv_cuda_spread_stores, GV_UNLESS_DEBUG},
    {"widen-accesses", gv_cuda_widen_accesses, GV_UNLESS_DEBUG},
    {"function(early-cse,loop-mssa(licm),scalarizer,adce)", NULL, GV_UNLESS_DEBUG},
    {"load-ahead", gv_cuda_load_ahead, GV_UNLESS_DEBUG},
    {"save-registers", gv_cuda_save_registers, GV_UNLESS_DEBUG},
    {"lower-conversions", gv_cuda_lower_conversions},
    {"guard-integers", gv_cuda_guard_integers, GV_UNLESS_DEBUG},
    {0},
};
