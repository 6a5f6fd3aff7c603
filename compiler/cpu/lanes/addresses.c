// Chooses how to move units at addresses that differ between lanes, by what is known of those.
//
//   a known pattern            wide accesses and shuffles, with masks if some lanes are idle
//   unknown                    an access for each lane, written out, unless nearby.c or texels.c
//                              can do better
//
// A pattern is checked when the kernel runs. Where it fails, and once a function has had its share
// of long code, a gather or a routine of the driver's does the work.
#include "base/memory.h"
#include "cpu/lanes/access.h"

enum { MOST_UNITS = 64 };

LLVMValueRef gv_lane_addresses(gv_program_t* p, const gv_lane_access_t* access) {
  return gv_ir_offset(p->ir, gv_wide(p, access->address), gv_ir_i64(p->ir, (int64_t)access->start));
}

gv_parts_t gv_move_by_call(gv_program_t* p, const gv_lane_access_t* access) {
  gv_ir_t* ir = p->ir;
  int64_t row = (int64_t)GV_LANES * access->unit_size;
  LLVMValueRef table = gv_scratch(p, 0, GV_LANES * sizeof(uint64_t));
  LLVMValueRef values = gv_scratch(p, 1, row * access->count);
  gv_store_at(p, gv_lane_addresses(p, access), table, 0);
  gv_values_t arguments = GV_VALUES(values, table, gv_mask_bits(p, p->mask),
                                    gv_ir_i32(ir, access->unit_size), gv_ir_i32(ir, access->count));
  gv_parts_t units = {0};
  if (access->stored.count) {
    for (unsigned i = 0; i < access->count; i++)
      gv_store_at(p, access->stored.items[i], values, i * row);
    GV_CALL_HOST(p, scatter, arguments);
  } else {
    GV_CALL_HOST(p, gather, arguments);
    for (unsigned i = 0; i < access->count; i++) {
      gv_values_add(&units, gv_load_at(p, gv_wide_type(access->unit), values, i * row));
    }
  }
  return units;
}

static gv_parts_t move_in_little_code(gv_program_t* p, const gv_lane_access_t* access) {
  if (!p->has_avx512 || access->unit_size < 4 || access->count > 1 || access->stored.count) {
    return gv_move_by_call(p, access);
  }
  LLVMTypeRef type = gv_wide_type(access->unit);
  gv_values_t operands = GV_VALUES(gv_lane_addresses(p, access), p->mask, LLVMConstNull(type));
  return gv_unpack(p, gv_ir_intrinsic(p->ir, "llvm.masked.gather", type, operands), 1);
}

gv_parts_t gv_move_runs(gv_program_t* p, const gv_lane_access_t* access,
                        const gv_lane_address_t addresses[GV_LANES]) {
  gv_parts_t runs[GV_RUNS] = {0}, units = {0};
  for (unsigned run = 0; run < GV_RUNS; run++, addresses += GV_RUN) {
    if (access->stored.count) {
      gv_store_run(p, access, addresses, run);
    } else {
      runs[run] = gv_load_run(p, access, addresses);
    }
  }
  for (size_t i = 0; i < runs[0].count; i++) {
    gv_values_add(&units, gv_join_runs(p, runs[0].items[i], runs[1].items[i]));
  }
  return units;
}

// Reading the addresses back from memory beats extracting them.
const gv_lane_address_t* gv_list_addresses(gv_program_t* p, LLVMValueRef wide, size_t size) {
  gv_ir_t* ir = p->ir;
  LLVMTypeRef pointer = LLVMGetElementType(LLVMTypeOf(wide));
  LLVMValueRef table = gv_scratch(p, 0, GV_LANES * sizeof(uint64_t));
  LLVMValueRef spare =
      gv_widen(p, LLVMBuildPointerCast(ir->b, gv_scratch(p, 1, size), pointer, ""));
  LLVMSetVolatile(gv_store_at(p, LLVMBuildSelect(ir->b, p->mask, wide, spare, ""), table, 0), true);
  gv_lane_address_t* addresses = gv_ir_allocate(GV_LANES, sizeof *addresses);
  for (int64_t lane = 0; lane < GV_LANES; lane++) {
    addresses[lane].base = gv_load_at(p, pointer, table, lane * (int64_t)sizeof(uint64_t));
  }
  return addresses;
}

gv_parts_t gv_move_either_way(gv_program_t* p, const gv_lane_access_t* access,
                              LLVMValueRef condition, gv_way_t usual, gv_way_t rare) {
  LLVMBuilderRef b = p->ir->b;
  if (LLVMIsAConstantInt(condition)) return (LLVMIsNull(condition) ? rare : usual)(p, access);
  LLVMBasicBlockRef after = gv_new_block(p), slow = gv_new_block(p), fast = gv_new_block(p);
  gv_expect_taken(p, LLVMBuildCondBr(b, condition, fast, slow));
  gv_parts_t units[2];
  LLVMBasicBlockRef ends[2];
  for (int is_slow = 0; is_slow < 2; is_slow++) {
    LLVMPositionBuilderAtEnd(b, is_slow ? slow : fast);
    units[is_slow] = (is_slow ? rare : usual)(p, access);
    ends[is_slow] = LLVMGetInsertBlock(b);
    gv_end_if(p, after);
  }
  for (size_t i = 0; i < GV_MIN(units[0].count, units[1].count); i++) {
    units[0].items[i] = gv_phi(p, units[0].items[i], units[1].items[i], ends);
  }
  return units[0];
}

static gv_parts_t move_any(gv_program_t* p, const gv_lane_access_t* access) {
  gv_shape_t shape = gv_lane_plan_shape(p->plan, access->address);
  size_t size = (size_t)access->count * access->unit_size;
  if (access->count > MOST_UNITS ||
      (gv_is_scattered(shape, size) && !p->block->affords_long_code) ||
      (gv_is_shuffled(shape, size) && !p->block->affords_shuffles)) {
    return move_in_little_code(p, access);
  }
  if (shape.kind == GV_LINEAR) return gv_move_pattern(p, *access);
  return gv_move_runs(p, access, gv_list_addresses(p, gv_lane_addresses(p, access), size));
}

gv_parts_t gv_move_lanes(gv_program_t* p, const gv_lane_access_t* access) {
  bool is_unknown = gv_lane_plan_shape(p->plan, access->address).kind == GV_VARYING;
  if (is_unknown && access->is_texel && !access->stored.count && p->block->affords_long_code) {
    return gv_move_either_way(p, access, gv_are_texels_close(p, access), gv_load_close_texels,
                              move_any);
  }
  if (!is_unknown || !p->block->affords_long_code || !gv_may_be_nearby(p, access))
    return move_any(p, access);
  return gv_move_either_way(p, access, gv_are_nearby(p, access), gv_move_nearby, move_any);
}
