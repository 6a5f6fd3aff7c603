// How taints flow through a function's values.
//
// A taint is worked out only when it is asked for, and only for the bits that are asked for. So a
// word that is put together from good bytes is good, whatever it held before.
#include "base/memory.h"
#include "sanitize/follow.h"

#define ALL UINT64_MAX

// Past this many parts of one value, all of an element's bits are followed together.
enum { MOST_PARTS = 80 };

// Some bits of one element. What is neither a number of up to 64 bits nor a vector is one element.
typedef struct gv_part_t {
  LLVMValueRef value;
  unsigned element;
  uint64_t bits;
  LLVMValueRef taint;
  struct gv_part_t *earlier, *next_phi;
} part_t;

static LLVMValueRef follow(gv_follower_t* f, LLVMValueRef value, unsigned element, uint64_t bits);

static unsigned element_count(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return gv_ir_is(type, LLVMVectorTypeKind) ? LLVMGetVectorSize(type) : 1;
}

static uint64_t element_width(const gv_follower_t* f, LLVMValueRef value) {
  return LLVMSizeOfTypeInBits(f->ir->layout, gv_ir_scalar_type(LLVMTypeOf(value)));
}

static uint64_t low_bits(uint64_t count) { return count < 64 ? ~(ALL << count) : ALL; }

LLVMValueRef gv_follow_either(gv_follower_t* f, LLVMValueRef a, LLVMValueRef b) {
  if (a == b || b == f->clean) return a;
  return a == f->clean ? b : gv_ir_intrinsic(f->ir, "llvm.umax", f->ir->i8, GV_VALUES(a, b));
}

static LLVMValueRef either_before(gv_follower_t* f, LLVMValueRef place, LLVMValueRef a,
                                  LLVMValueRef b) {
  gv_ir_before(f->ir, place);
  return gv_follow_either(f, a, b);
}

// Whatever must be combined is combined before `place`.
static LLVMValueRef follow_range(gv_follower_t* f, LLVMValueRef value, uint64_t first, uint64_t end,
                                 LLVMValueRef place) {
  LLVMValueRef taint = f->clean;
  uint64_t width = element_width(f, value);
  for (uint64_t i = width ? first / width : 0; i < element_count(value) && i * width < end; i++) {
    uint64_t bits =
        low_bits(end - i * width) & ~low_bits(first > i * width ? first - i * width : 0);
    taint = either_before(f, place, taint, follow(f, value, i, width > 64 ? ALL : bits));
  }
  return taint;
}

// The bits from the lowest of a part to its highest, counted from the start of the value.
static void span_of(const gv_follower_t* f, const part_t* part, uint64_t* out_first,
                    uint64_t* out_end) {
  uint64_t width = element_width(f, part->value), start = part->element * width;
  *out_first = start + __builtin_ctzll(part->bits);
  *out_end = start + (width > 64 ? width : 64 - (uint64_t)__builtin_clzll(part->bits));
}

static LLVMValueRef operand(gv_follower_t* f, const part_t* part, unsigned index, uint64_t bits) {
  return follow(f, LLVMGetOperand(part->value, index), part->element, bits);
}

static LLVMValueRef byte_of(gv_ir_t* ir, LLVMValueRef taints, uint64_t index) {
  if (index) taints = gv_ir_apply(ir, LLVMLShr, taints, 8 * (int64_t)index);
  return LLVMBuildTruncOrBitCast(ir->b, taints, ir->i8, "");
}

// Instructions ------------------------------------------------------------------------------------

static LLVMValueRef of_all_operands(gv_follower_t* f, const part_t* part) {
  LLVMValueRef taint = f->clean;
  GV_EACH (each, gv_ir_operands(part->value)) {
    if (LLVMIsAConstant(each) || gv_ir_is(LLVMTypeOf(each), LLVMMetadataTypeKind)) continue;
    LLVMValueRef more = element_count(each) == element_count(part->value)
                            ? follow(f, each, part->element, ALL)
                            : follow_range(f, each, 0, ALL, part->value);
    taint = either_before(f, part->value, taint, more);
  }
  return taint;
}

static LLVMValueRef element_of(gv_ir_t* ir, LLVMValueRef value, unsigned element) {
  if (!gv_ir_is(LLVMTypeOf(value), LLVMVectorTypeKind)) return value;
  return LLVMBuildExtractElement(ir->b, value, gv_ir_i32(ir, element), "");
}

// An operand as a number, if it is a constant.
static bool is_known(gv_follower_t* f, const part_t* part, unsigned index, uint64_t* out_number) {
  LLVMValueRef value = LLVMGetOperand(part->value, index);
  if (!LLVMIsAConstant(value) || element_width(f, value) > 64) return false;
  gv_ir_before(f->ir, part->value);
  value = LLVMIsAConstantInt(element_of(f->ir, value, part->element));
  if (value) *out_number = LLVMConstIntGetZExtValue(value);
  return value;
}

// A good operand decides alone if it is 0 in an `and` or a product, or all ones in an `or`.
static LLVMValueRef of_masking(gv_follower_t* f, const part_t* part, LLVMOpcode opcode) {
  gv_ir_t* ir = f->ir;
  uint64_t bits = opcode == LLVMMul ? ALL : part->bits, number;
  for (unsigned i = 0; i < 2 && opcode != LLVMMul; i++) {
    if (!is_known(f, part, i, &number)) continue;
    return operand(f, part, !i, bits & (opcode == LLVMAnd ? number : ~number));
  }
  LLVMValueRef taints[] = {operand(f, part, 0, bits), operand(f, part, 1, bits)};
  LLVMValueRef taint = either_before(f, part->value, taints[0], taints[1]);
  if (opcode == LLVMOr && element_width(f, part->value) > 1) return taint;
  for (unsigned i = 0; i < 2; i++) {
    if (taints[!i] == f->clean || is_known(f, part, i, &number)) continue;
    LLVMValueRef value = element_of(ir, LLVMGetOperand(part->value, i), part->element);
    if (opcode == LLVMAnd) value = gv_ir_apply(ir, LLVMAnd, value, (int64_t)bits);
    LLVMValueRef decides = gv_ir_compare(ir, LLVMIntEQ, value, opcode == LLVMOr ? -1 : 0);
    decides = LLVMBuildAnd(ir->b, decides, gv_ir_compare(ir, LLVMIntEQ, taints[i], 0), "");
    taint = LLVMBuildSelect(ir->b, decides, f->clean, taint, "");
  }
  return taint;
}

static uint64_t with_sign(uint64_t bits, uint64_t width, bool needs_sign) {
  return needs_sign ? bits | UINT64_C(1) << (width - 1) : bits;
}

static LLVMValueRef of_shift(gv_follower_t* f, const part_t* part, LLVMOpcode opcode) {
  uint64_t count, width = element_width(f, part->value);
  if (!is_known(f, part, 1, &count) || count >= width) return of_all_operands(f, part);
  if (opcode == LLVMShl) return operand(f, part, 0, part->bits >> count);
  bool needs_sign = opcode == LLVMAShr && part->bits & ~low_bits(width - count);
  return operand(f, part, 0, with_sign(part->bits << count, width, needs_sign));
}

static LLVMValueRef of_select(gv_follower_t* f, const part_t* part) {
  LLVMValueRef condition = LLVMGetOperand(part->value, 0);
  LLVMValueRef of_condition =
      follow(f, condition, element_count(condition) > 1 ? part->element : 0, ALL);
  LLVMValueRef taint = operand(f, part, 1, part->bits), other = operand(f, part, 2, part->bits);
  gv_ir_before(f->ir, part->value);
  if (taint != other) {
    taint =
        LLVMBuildSelect(f->ir->b, element_of(f->ir, condition, part->element), taint, other, "");
  }
  return gv_follow_either(f, taint, of_condition);
}

static LLVMValueRef of_extraction(gv_follower_t* f, const part_t* part) {
  LLVMValueRef vector = LLVMGetOperand(part->value, 0), index = LLVMGetOperand(part->value, 1);
  if (LLVMIsAConstantInt(index)) {
    uint64_t element = LLVMConstIntGetZExtValue(index);
    return element < element_count(vector) ? follow(f, vector, element, part->bits) : f->clean;
  }
  LLVMValueRef taint = f->clean;
  for (unsigned i = 0; i < element_count(vector); i++) {
    LLVMValueRef own = follow(f, vector, i, part->bits);
    if (own == f->clean) continue;
    gv_ir_before(f->ir, part->value);
    taint = LLVMBuildSelect(f->ir->b, gv_ir_compare(f->ir, LLVMIntEQ, index, i), own, taint, "");
  }
  return either_before(f, part->value, taint, follow(f, index, 0, ALL));
}

static LLVMValueRef of_insertion(gv_follower_t* f, const part_t* part) {
  LLVMValueRef value = LLVMGetOperand(part->value, 1), index = LLVMGetOperand(part->value, 2);
  if (LLVMIsAConstantInt(index)) {
    return LLVMConstIntGetZExtValue(index) == part->element ? follow(f, value, 0, part->bits)
                                                            : operand(f, part, 0, part->bits);
  }
  LLVMValueRef old = operand(f, part, 0, part->bits), own = follow(f, value, 0, part->bits);
  LLVMValueRef of_index = follow(f, index, 0, ALL);
  gv_ir_before(f->ir, part->value);
  LLVMValueRef is_own = gv_ir_compare(f->ir, LLVMIntEQ, index, part->element);
  return gv_follow_either(f, LLVMBuildSelect(f->ir->b, is_own, own, old, ""), of_index);
}

static LLVMValueRef of_shuffle(gv_follower_t* f, const part_t* part) {
  int from = LLVMGetMaskValue(part->value, part->element);
  int count = (int)element_count(LLVMGetOperand(part->value, 0));
  if (from < 0) return f->clean;
  return follow(f, LLVMGetOperand(part->value, from >= count), from % count, part->bits);
}

// A float is taken to be written all at once.
static LLVMValueRef of_load(gv_follower_t* f, const part_t* part) {
  LLVMValueRef taints = gv_follow_local_load(f, part->value, part->element), taint = f->clean;
  bool is_integer = gv_ir_is(gv_ir_scalar_type(LLVMTypeOf(part->value)), LLVMIntegerTypeKind);
  for (uint64_t i = 0; taints && i < 8; i++) {
    if (!(part->bits >> 8 * i & 0xff)) continue;
    taint = gv_follow_either(f, taint, byte_of(f->ir, taints, i));
    if (!is_integer) break;
  }
  return taint;
}

static uint32_t number_in(LLVMValueRef call, unsigned index) {
  return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, index));
}

static LLVMValueRef of_tainted(gv_follower_t* f, const part_t* part) {
  LLVMValueRef call = part->value, taint = operand(f, part, 0, part->bits);
  const gv_granules_t granules = {number_in(call, 2), number_in(call, 3), number_in(call, 4)};
  uint64_t first, end;
  span_of(f, part, &first, &end);
  gv_ir_before(f->ir, call);
  for (uint64_t i = 0; i < gv_granule_count(granules); i++) {
    uint64_t start = 8 * (granules.offset + i * granules.granule);
    if (granules.granule && (start >= end || start + 8 * (uint64_t)granules.granule <= first))
      continue;
    taint = gv_follow_either(f, taint, byte_of(f->ir, LLVMGetOperand(call, 1), i));
  }
  return taint;
}

static LLVMValueRef of_unwritten(gv_follower_t* f, LLVMValueRef call) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef taint = gv_table_get(&f->variable_taints, LLVMGetOperand(call, 0));
  if (taint) return taint;
  gv_check_t check = f->checks[number_in(call, 0)];
  check.offset = GV_MIN(f->variable_count + 1, GV_LAST_VARIABLE_TAINT);
  if (check.offset == GV_LAST_VARIABLE_TAINT)
    check = (gv_check_t){check.event, .offset = check.offset};
  f->variable_count = check.offset;
  gv_ir_before(ir, call);
  gv_check_insert(ir, check, NULL, NULL, NULL);
  LLVMSetOperand(LLVMGetPreviousInstruction(call), 1, LLVMConstNull(ir->i1));
  taint = gv_ir_constant(ir->i8, check.offset);
  gv_table_put(&f->variable_taints, LLVMGetOperand(call, 0), taint);
  return taint;
}

static LLVMValueRef of_call(gv_follower_t* f, const part_t* part) {
  if (gv_ir_called(part->value, GV_TAINTED)) return of_tainted(f, part);
  if (gv_ir_called(part->value, GV_UNWRITTEN)) return of_unwritten(f, part->value);
  return gv_ir_called(part->value, "llvm.") ? of_all_operands(f, part) : f->clean;
}

static LLVMValueRef work_out(gv_follower_t* f, const part_t* part) {
  LLVMOpcode opcode = gv_ir_opcode(part->value);
  uint64_t first, end;
  switch (opcode) {
    case LLVMAnd:
      if (gv_ir_has_flag(part->value, GV_BIT_FIELD_FLAG)) return f->clean;
      // Fall through.
    case LLVMOr:
    case LLVMMul: return of_masking(f, part, opcode);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return of_shift(f, part, opcode);
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMZExt: return operand(f, part, 0, part->bits);
    case LLVMSExt:
      end = element_width(f, LLVMGetOperand(part->value, 0));
      return operand(f, part, 0, with_sign(part->bits, end, part->bits & ~low_bits(end)));
    case LLVMBitCast:
      span_of(f, part, &first, &end);
      return follow_range(f, LLVMGetOperand(part->value, 0), first, end, part->value);
    case LLVMSelect: return of_select(f, part);
    case LLVMExtractElement: return of_extraction(f, part);
    case LLVMInsertElement: return of_insertion(f, part);
    case LLVMShuffleVector: return of_shuffle(f, part);
    case LLVMLoad: return of_load(f, part);
    case LLVMCall: return of_call(f, part);
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return f->clean;
    default: return of_all_operands(f, part);
  }
}

static bool mixes_bits(LLVMValueRef value) {
  LLVMOpcode opcode = gv_ir_opcode(value);
  if (LLVMIsABinaryOperator(value)) return opcode < LLVMShl || opcode == LLVMXor;
  if (LLVMIsACastInst(value)) return opcode > LLVMSExt && opcode != LLVMBitCast;
  return opcode == LLVMGetElementPtr || gv_ir_called(value, "llvm.");
}

static LLVMValueRef follow(gv_follower_t* f, LLVMValueRef value, unsigned element, uint64_t bits) {
  if (!LLVMIsAInstruction(value)) return f->clean;
  uint64_t width = element_width(f, value);
  if (!(bits & low_bits(width))) return f->clean;
  part_t* last = gv_table_get(&f->found, value);
  size_t count = 0;
  for (const part_t* part = last; part; part = part->earlier) count++;
  if (width > 64 || count > MOST_PARTS || mixes_bits(value)) bits = ALL;
  bits &= low_bits(width);
  for (const part_t* part = last; part; part = part->earlier) {
    if (part->element == element && part->bits == bits) return part->taint;
  }
  part_t* part = gv_ir_allocate(1, sizeof *part);
  *part = (part_t){value, element, bits};
  if (LLVMIsAPHINode(value)) {
    gv_ir_before(f->ir, value);
    part->taint = LLVMBuildPhi(f->ir->b, f->ir->i8, "taint");
    part->next_phi = f->phis;
    f->phis = part;
  } else {
    part->taint = work_out(f, part);
  }
  part->earlier = gv_table_get(&f->found, value);
  gv_table_put(&f->found, value, part);
  return part->taint;
}

LLVMValueRef gv_follow_bits(gv_follower_t* f, LLVMValueRef value, uint64_t first, uint64_t end,
                            LLVMValueRef place) {
  LLVMValueRef taint = follow_range(f, value, first, end, place);
  gv_ir_before(f->ir, place);
  return taint;
}

bool gv_follow_next_phi(gv_follower_t* f) {
  const part_t* part = f->phis;
  if (!part) return false;
  f->phis = part->next_phi;
  LLVMValueRef choice = gv_table_get(&f->choices, LLVMGetInstructionParent(part->value));
  gv_map_t known = {0};
  for (unsigned i = 0; i < LLVMCountIncoming(part->value); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(part->value, i);
    LLVMValueRef taint = gv_table_get(&known, from);
    if (!taint) {
      taint = follow(f, LLVMGetIncomingValue(part->value, i), part->element, part->bits);
      gv_ir_before(f->ir, LLVMGetBasicBlockTerminator(from));
      if (choice)
        taint = gv_follow_either(f, taint, LLVMBuildLoad2(f->ir->b, f->ir->i8, choice, ""));
      gv_table_put(&known, from, taint);
    }
    LLVMAddIncoming(part->taint, &taint, &from, 1);
  }
  gv_map_free(&known);
  return true;
}
