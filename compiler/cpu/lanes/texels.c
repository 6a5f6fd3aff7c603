// Loads of texels at places that a kernel computed from floats. Those of a run mostly lie side by
// side, or nearly, which shows only when it runs.
//
//   any size, one after the other      as for a known pattern
//   words, within 128 bytes            two loads and a permutation
#include "cpu/lanes/access.h"

enum { WORD = 4, LINE = 64 };

// A run's first address, and each lane's bytes from that.
typedef struct spread_t {
  LLVMValueRef first, bytes;
} spread_t;

static spread_t spread_of(gv_program_t* p, const gv_lane_access_t* access, unsigned run) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef addresses =
      LLVMBuildFreeze(ir->b, gv_run_of(p, gv_lane_addresses(p, access), run), "");
  LLVMValueRef numbers = LLVMBuildPtrToInt(ir->b, addresses, LLVMVectorType(ir->i64, GV_RUN), "");
  LLVMValueRef firsts = gv_ir_shuffle(ir, numbers, NULL, (int[GV_RUN]){0}, GV_RUN);
  return (spread_t){LLVMBuildExtractElement(ir->b, addresses, gv_ir_i32(ir, 0), ""),
                    LLVMBuildSub(ir->b, numbers, firsts, "")};
}

static bool can_permute(const gv_program_t* p, const gv_lane_access_t* access) {
  return p->has_avx512 && access->count == 1 && access->unit_size == WORD;
}

static LLVMValueRef multiples(LLVMTypeRef type, int64_t first, int64_t step) {
  LLVMValueRef numbers[GV_RUN];
  for (int lane = 0; lane < GV_RUN; lane++)
    numbers[lane] = gv_ir_constant(type, first + lane * step);
  return LLVMConstVector(numbers, GV_RUN);
}

static LLVMValueRef of_last_lane(gv_ir_t* ir, LLVMValueRef run) {
  int lasts[GV_RUN];
  for (int lane = 0; lane < GV_RUN; lane++) lasts[lane] = GV_RUN - 1;
  return gv_ir_shuffle(ir, run, NULL, lasts, GV_RUN);
}

LLVMValueRef gv_are_texels_close(gv_program_t* p, const gv_lane_access_t* access) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef fits[GV_RUNS];
  for (unsigned run = 0; run < GV_RUNS; run++) {
    LLVMValueRef bytes = spread_of(p, access, run).bytes;
    fits[run] =
        can_permute(p, access)
            ? gv_ir_compare(ir, LLVMIntULT, bytes, 2 * (int64_t)LINE)
            : LLVMBuildICmp(ir->b, LLVMIntEQ, bytes,
                            multiples(ir->i64, 0, (int64_t)access->count * access->unit_size), "");
    if (!can_permute(p, access)) continue;
    // Only the bytes up to the last lane's are sure to exist.
    LLVMValueRef low = LLVMBuildTrunc(ir->b, bytes, LLVMVectorType(ir->i32, GV_RUN), "");
    fits[run] = LLVMBuildAnd(ir->b, fits[run],
                             LLVMBuildICmp(ir->b, LLVMIntULE, low, of_last_lane(ir, low), ""), "");
  }
  LLVMValueRef fitting = gv_mask_where(p, p->mask, gv_join_runs(p, fits[0], fits[1]));
  return gv_ir_compare(ir, LLVMIntEQ, gv_mask_bits(p, fitting), -1);
}

static LLVMValueRef load_permuted(gv_program_t* p, spread_t spread) {
  gv_ir_t* ir = p->ir;
  LLVMTypeRef type = LLVMVectorType(ir->i32, GV_RUN);
  LLVMValueRef bytes = LLVMBuildTrunc(ir->b, spread.bytes, type, ""), lines[2];
  for (int64_t i = 0; i < 2; i++) {
    LLVMValueRef exists = LLVMBuildICmp(ir->b, LLVMIntULE, multiples(ir->i32, i * LINE, WORD),
                                        of_last_lane(ir, bytes), "");
    lines[i] = gv_ir_intrinsic(ir, "llvm.masked.load", type,
                               GV_VALUES(gv_ir_offset(ir, spread.first, gv_ir_i64(ir, i * LINE)),
                                         exists, LLVMConstNull(type)));
  }
  return gv_permute_words(ir, lines[0], lines[1], gv_ir_apply(ir, LLVMLShr, bytes, 2));
}

gv_parts_t gv_load_close_texels(gv_program_t* p, const gv_lane_access_t* access) {
  spread_t spreads[GV_RUNS] = {spread_of(p, access, 0), spread_of(p, access, 1)};
  if (can_permute(p, access)) {
    LLVMValueRef low = load_permuted(p, spreads[0]), high = load_permuted(p, spreads[1]);
    return gv_unpack(
        p, LLVMBuildBitCast(p->ir->b, gv_join_runs(p, low, high), gv_wide_type(access->unit), ""),
        1);
  }
  gv_lane_address_t addresses[GV_LANES];
  for (int64_t lane = 0; lane < GV_LANES; lane++) {
    addresses[lane] = (gv_lane_address_t){spreads[lane / GV_RUN].first,
                                          lane % GV_RUN * access->count * access->unit_size};
  }
  return gv_move_runs(p, access, addresses);
}
