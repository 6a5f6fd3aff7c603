// Accesses whose addresses are probably in a pattern that is known when compiling.
#include "cpu/lanes/access.h"

enum { LINE = 64, AHEAD = 2048, PAGE = 4096 };

static bool is_in_order(const gv_lane_access_t* access, const int64_t* offsets) {
  for (int lane = 0; lane < GV_LANES; lane++) {
    int place = lane % GV_RUN;
    if ((uint64_t)offsets[lane] - (uint64_t)offsets[lane - place] !=
        (uint64_t)place * access->unit_size)
      return false;
  }
  return access->count == 1;
}

static bool can_mask(const gv_program_t* p, const gv_lane_access_t* access) {
  return p->has_avx512 || (p->has_avx2 && access->unit_size >= 4);
}

static const gv_lane_address_t* list_pattern(gv_program_t* p, const gv_lane_access_t* access) {
  const int64_t* offsets = gv_lane_plan_shape(p->plan, access->address).offsets;
  gv_lane_address_t* addresses = gv_ir_allocate(GV_LANES, sizeof *addresses);
  for (int lane = 0; lane < GV_LANES; lane++) {
    addresses[lane] =
        (gv_lane_address_t){access->bases[lane / GV_RUN], (int64_t)(offsets[lane] + access->start)};
  }
  return addresses;
}

static gv_parts_t move_masked(gv_program_t* p, const gv_lane_access_t* access) {
  const gv_lane_address_t* addresses = list_pattern(p, access);
  gv_ir_t* ir = p->ir;
  LLVMTypeRef type = LLVMVectorType(access->unit, GV_RUN);
  LLVMValueRef runs[GV_RUNS];
  for (unsigned run = 0; run < GV_RUNS; run++, addresses += GV_RUN) {
    LLVMValueRef address = gv_ir_offset(ir, addresses->base, gv_ir_i64(ir, addresses->offset));
    LLVMValueRef mask = gv_run_of(p, p->mask, run);
    if (access->stored.count) {
      LLVMValueRef value = gv_run_of(p, access->stored.items[0], run);
      gv_ir_intrinsic(ir, "llvm.masked.store", ir->none, GV_VALUES(value, address, mask));
    } else {
      runs[run] = gv_ir_intrinsic(ir, "llvm.masked.load", type,
                                  GV_VALUES(address, mask, LLVMConstNull(type)));
    }
  }
  return access->stored.count ? GV_NO_VALUES : gv_unpack(p, gv_join_runs(p, runs[0], runs[1]), 1);
}

static gv_parts_t move_whole(gv_program_t* p, const gv_lane_access_t* access) {
  return gv_move_runs(p, access, list_pattern(p, access));
}

static gv_parts_t move_masked_if_it_holds(gv_program_t* p, const gv_lane_access_t* access) {
  return gv_move_either_way(p, access, gv_line(p, access->address).holds, move_masked,
                            gv_move_by_call);
}

static gv_parts_t store_active(gv_program_t* p, const gv_lane_access_t* access) {
  gv_lane_access_t masked = *access;
  masked.mask = p->mask;
  return move_whole(p, &masked);
}

static gv_parts_t store_active_if_it_holds(gv_program_t* p, const gv_lane_access_t* access) {
  return gv_move_either_way(p, access, gv_line(p, access->address).holds, store_active,
                            gv_move_by_call);
}

// A mask cannot say which of two lanes is to write a place that they share.
static bool are_apart(const gv_lane_access_t* access, const int64_t* offsets) {
  for (int a = 0; a < GV_LANES; a++) {
    for (int b = a - a % GV_RUN; b < a; b++) {
      uint64_t size = (uint64_t)access->count * access->unit_size;
      if ((uint64_t)offsets[a] - (uint64_t)offsets[b] + size - 1 < 2 * size - 1) return false;
    }
  }
  return true;
}

// Idle lanes can load too, if their run lies in one page with an active lane. A run that has none
// reads `shared`. Returns whether the pattern holds and all can load.
static LLVMValueRef let_idle_lanes_load(gv_program_t* p, gv_lane_access_t* access,
                                        LLVMValueRef is_whole) {
  gv_ir_t* ir = p->ir;
  const int64_t* offsets = gv_lane_plan_shape(p->plan, access->address).offsets;
  LLVMBasicBlockRef ends[2] = {LLVMGetInsertBlock(ir->b)};
  LLVMBasicBlockRef after = gv_new_block(p), rare = gv_new_block(p);
  gv_expect_taken(p, LLVMBuildCondBr(ir->b, is_whole, after, rare));
  LLVMPositionBuilderAtEnd(ir->b, rare);
  LLVMValueRef is_safe = gv_line(p, access->address).holds, bases[GV_RUNS];
  for (int64_t run = 0; run < GV_RUNS; run++) {
    int64_t least, greatest;
    gv_offset_bounds(offsets + run * GV_RUN, GV_RUN, &least, &greatest);
    int64_t span = greatest - least + (int64_t)access->count * access->unit_size;
    LLVMValueRef from = gv_ir_i64(ir, least + (int64_t)access->start);
    LLVMValueRef spare = gv_ir_offset(ir, p->shared, LLVMConstNeg(from));
    LLVMValueRef lanes = gv_ir_apply(ir, LLVMAnd, gv_mask_bits(p, p->mask),
                                     ((INT64_C(1) << GV_RUN) - 1) << run * GV_RUN);
    LLVMValueRef is_idle = gv_ir_compare(ir, LLVMIntEQ, lanes, 0), base = access->bases[run];
    LLVMValueRef first = LLVMBuildPtrToInt(ir->b, gv_ir_offset(ir, base, from), ir->i64, "");
    LLVMValueRef fits =
        gv_ir_compare(ir, LLVMIntULE, gv_ir_apply(ir, LLVMAnd, first, PAGE - 1), PAGE - span);
    is_safe = gv_both(p, is_safe, LLVMBuildOr(ir->b, is_idle, fits, ""));
    spare = LLVMBuildPointerCast(ir->b, spare, LLVMTypeOf(base), "");
    bases[run] = LLVMBuildSelect(ir->b, is_idle, spare, base, "");
  }
  ends[1] = rare;
  gv_end_if(p, after);
  for (int run = 0; run < GV_RUNS; run++) {
    access->bases[run] = gv_phi(p, access->bases[run], bases[run], ends);
  }
  return gv_phi(p, gv_ir_constant(ir->i1, 1), is_safe, ends);
}

static bool is_compact(const gv_lane_access_t* access, const int64_t* offsets) {
  int64_t least, greatest;
  gv_offset_bounds(offsets, GV_LANES, &least, &greatest);
  return (uint64_t)greatest - (uint64_t)least <= PAGE / 4 && access->count <= GV_RUN;
}

static bool has_all_of_the_callers_lanes(const gv_lane_block_t* block) {
  while (block->twin) block = block->twin;
  return block->index == 0;
}

// Outside loops, later SIMD-groups will probably go on where this one ends. The processor sees that
// late, as so much else happens between their accesses.
static void fetch_ahead(gv_program_t* p, const gv_lane_access_t* access, const int64_t* offsets) {
  gv_ir_t* ir = p->ir;
  int64_t step = offsets[GV_RUN - 1] - offsets[0] + (int64_t)access->count * access->unit_size;
  if (p->block->depth || gv_ir_space(access->address) != GV_IR_DEVICE || step > PAGE / 16) return;
  for (int run = 0; run < (step < LINE ? 1 : GV_RUNS); run++) {
    for (int64_t at = 0; at < step; at += LINE) {
      LLVMValueRef bytes = gv_ir_i64(ir, offsets[(size_t)run * GV_RUN] + at + AHEAD);
      gv_ir_intrinsic(ir, "llvm.prefetch", ir->none,
                      GV_VALUES(gv_ir_offset(ir, access->bases[run], bytes), gv_ir_i32(ir, 0),
                                gv_ir_i32(ir, 3), gv_ir_i32(ir, 1)));
    }
  }
}

// Plain accesses beat masked ones, which processors neither prefetch nor forward well.
gv_parts_t gv_move_pattern(gv_program_t* p, gv_lane_access_t access) {
  const int64_t* offsets = gv_lane_plan_shape(p->plan, access.address).offsets;
  gv_line_t line = gv_line(p, access.address);
  for (int run = 0; run < GV_RUNS; run++) access.bases[run] = line.bases[run];
  if (is_compact(&access, offsets)) fetch_ahead(p, &access, offsets);
  bool has_mask = can_mask(p, &access) && is_in_order(&access, offsets);
  if (has_mask && p->has_avx512 && gv_ir_space(access.address) == GV_IR_THREADGROUP)
    return move_masked_if_it_holds(p, &access);

  LLVMValueRef is_whole = gv_both(p, line.holds, gv_all_are_active(p));
  gv_way_t otherwise = has_mask ? move_masked_if_it_holds : gv_move_by_call;
  if (!has_mask && is_compact(&access, offsets) && !has_all_of_the_callers_lanes(p->block) &&
      p->block->affords_long_code) {
    if (!access.stored.count) {
      is_whole = let_idle_lanes_load(p, &access, is_whole);
    } else if (can_mask(p, &access) && are_apart(&access, offsets)) {
      otherwise = store_active_if_it_holds;
    }
  }
  return gv_move_either_way(p, &access, is_whole, move_whole, otherwise);
}
