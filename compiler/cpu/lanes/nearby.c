// Accesses to threadgroup memory whose pattern shows only when the kernel runs, as in a sorting
// network or a butterfly.
//
//   x = keys[t ^ step]    if a run's words lie in two cache lines: two loads and a permutation
//   keys[t ^ step] = x    if they are one line's, in such an order: a permutation and a store
#include "cpu/lanes/access.h"

enum { WORD = 4, LINE = 64, DEEPEST = 8 };

// The uniform pointer that an address is computed from, or NULL.
static LLVMValueRef root_of(const gv_program_t* p, LLVMValueRef address) {
  while (!gv_is_uniform(p, address)) {
    if (!LLVMIsAGetElementPtrInst(address)) return NULL;
    address = LLVMGetOperand(address, 0);
  }
  return address;
}

bool gv_may_be_nearby(const gv_program_t* p, const gv_lane_access_t* access) {
  return p->has_avx512 && access->unit_size == WORD && access->count == 1 &&
         gv_ir_space(access->address) == GV_IR_THREADGROUP && root_of(p, access->address);
}

// Threadgroup memory is small, so 32 bits of each distance from the root are enough.
static LLVMValueRef distance(gv_program_t* p, LLVMValueRef value, int depth) {
  gv_ir_t* ir = p->ir;
  LLVMOpcode opcode = gv_ir_opcode(value);
  bool is_pointer = gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind);
  if (is_pointer && gv_is_uniform(p, value)) return LLVMConstNull(gv_wide_type(ir->i32));
  bool shifts_little = opcode == LLVMShl && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
                       LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) < 32;
  if (is_pointer || (depth && (opcode == LLVMAdd || opcode == LLVMMul || shifts_little))) {
    return LLVMBuildBinOp(ir->b, is_pointer ? LLVMAdd : opcode,
                          distance(p, LLVMGetOperand(value, 0), depth - !is_pointer),
                          distance(p, LLVMGetOperand(value, 1), depth - !is_pointer), "");
  }
  bool extends = opcode == LLVMZExt || opcode == LLVMSExt;
  LLVMValueRef lanes = gv_wide(p, extends ? LLVMGetOperand(value, 0) : value);
  return LLVMBuildIntCast2(ir->b, lanes, gv_wide_type(ir->i32), opcode == LLVMSExt, "");
}

// The line of a run's first lane, and each lane's bytes from it.
typedef struct window_t {
  LLVMValueRef start, bytes, mask;
} window_t;

static window_t window_of(gv_program_t* p, const gv_lane_access_t* access, unsigned run) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef all =
      gv_ir_apply(ir, LLVMAdd, distance(p, access->address, DEEPEST), (int64_t)access->start);
  LLVMValueRef own = LLVMBuildFreeze(ir->b, gv_run_of(p, all, run), "");
  LLVMValueRef first = LLVMBuildExtractElement(ir->b, own, gv_ir_i32(ir, 0), "");
  LLVMValueRef start = gv_ir_apply(ir, LLVMAnd, first, -LINE);
  return (window_t){start, LLVMBuildSub(ir->b, own, gv_ir_splat(ir, start, GV_RUN), ""),
                    gv_run_of(p, p->mask, run)};
}

// Each lane's word, if its number is flipped as the first lane's is.
static LLVMValueRef flipped_words(gv_program_t* p, window_t window) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef numbers[GV_RUN];
  for (int lane = 0; lane < GV_RUN; lane++) numbers[lane] = gv_ir_i32(ir, lane);
  LLVMValueRef first = gv_ir_shuffle(ir, window.bytes, NULL, (int[GV_RUN]){0}, GV_RUN);
  return LLVMBuildXor(ir->b, gv_ir_apply(ir, LLVMLShr, first, 2), LLVMConstVector(numbers, GV_RUN),
                      "");
}

LLVMValueRef gv_are_nearby(gv_program_t* p, const gv_lane_access_t* access) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef misses[GV_RUNS];
  for (unsigned run = 0; run < GV_RUNS; run++) {
    window_t window = window_of(p, access, run);
    LLVMValueRef nearest = access->stored.count
                               ? gv_ir_apply(ir, LLVMMul, flipped_words(p, window), WORD)
                               : gv_ir_apply(ir, LLVMAnd, window.bytes, 2 * LINE - WORD);
    misses[run] = LLVMBuildICmp(ir->b, LLVMIntNE, window.bytes, nearest, "");
  }
  LLVMValueRef missing = gv_mask_where(p, p->mask, gv_join_runs(p, misses[0], misses[1]));
  return gv_ir_compare(ir, LLVMIntEQ, gv_mask_bits(p, missing), 0);
}

LLVMValueRef gv_permute_words(gv_ir_t* ir, LLVMValueRef low, LLVMValueRef high,
                              LLVMValueRef words) {
  LLVMValueRef arguments[] = {low, words, high};
  const char name[] = "llvm.x86.avx512.vpermi2var.d.512";
  return gv_ir_call(ir, name, LLVMTypeOf(words), (gv_values_t){arguments, 3});
}

// The driver leaves room round threadgroup memory, so whole lines can be read.
gv_parts_t gv_move_nearby(gv_program_t* p, const gv_lane_access_t* access) {
  gv_ir_t* ir = p->ir;
  LLVMTypeRef type = LLVMVectorType(ir->i32, GV_RUN);
  LLVMValueRef root = gv_scalar(p, root_of(p, access->address)), runs[GV_RUNS];
  for (unsigned run = 0; run < GV_RUNS; run++) {
    window_t window = window_of(p, access, run);
    LLVMValueRef is_idle =
        gv_ir_compare(ir, LLVMIntEQ, LLVMBuildBitCast(ir->b, window.mask, ir->i16, ""), 0);
    LLVMValueRef start = LLVMBuildSelect(ir->b, is_idle, gv_ir_i32(ir, 0), window.start, "");
    LLVMValueRef line = gv_ir_offset(ir, root, LLVMBuildSExt(ir->b, start, ir->i64, ""));
    if (!access->stored.count) {
      runs[run] =
          gv_permute_words(ir, gv_load_at(p, type, line, 0), gv_load_at(p, type, line, LINE),
                           gv_ir_apply(ir, LLVMLShr, window.bytes, 2));
      continue;
    }
    LLVMValueRef words = flipped_words(p, window);
    LLVMValueRef value = gv_run_of(p, access->stored.items[0], run);
    value = LLVMBuildBitCast(ir->b, value, type, "");
    LLVMValueRef flags = LLVMBuildSExt(ir->b, window.mask, type, "");
    gv_ir_intrinsic(
        ir, "llvm.masked.store", ir->none,
        GV_VALUES(gv_permute_words(ir, value, value, words), line,
                  gv_ir_compare(ir, LLVMIntSLT, gv_permute_words(ir, flags, flags, words), 0)));
  }
  if (access->stored.count) return GV_NO_VALUES;
  LLVMValueRef lanes = gv_join_runs(p, runs[0], runs[1]);
  return gv_unpack(p, LLVMBuildBitCast(ir->b, lanes, gv_wide_type(access->unit), ""), 1);
}
