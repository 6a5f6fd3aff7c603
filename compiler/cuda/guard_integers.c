// guard-integers: keeps CUDA 13.0's assembler from folding integer instructions that it gets wrong.
//
//   n = sub 0, a   ->   n = prmt(sub 0, a)     a permutation of bytes that changes nothing
//
// It does not see through the permutation. Seeded random expressions found these faults:
//
//  - (-a >> 1) + (-a & 1) becomes -(a >> 1) + (-a & 1), which can be one too large.
//  - It takes abs(a) to be positive and -a to fit a short, though the least integer wraps.
//  - min(z - a, b) becomes min(a - z, b) where it learns z late, as from a division. So a
//    difference, product or quotient is hidden too, if what reads it would fold a negation.
//  - ulong(mulhi(a, b)) - c loses the carry of -c where c's low word is 0.
//  - From sm_90 on, max(max(a, -b), c) loses the minus, and min(a, b) == b takes its result from
//    an inner step or from the registers' other halves. None is known for `uint` or 64 bits.
#include "base/memory.h"
#include "cuda/machine.h"
#include "llvm/bridge.h"

enum { FIRST_THAT_FUSES = 90, DEEPEST_COPY = 4 };

static unsigned width_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return gv_ir_is(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

static bool is_signed_extreme(LLVMValueRef value) {
  return gv_ir_called(value, "llvm.smin") || gv_ir_called(value, "llvm.smax");
}

static bool is_extreme(LLVMValueRef value) {
  return is_signed_extreme(value) || gv_ir_called(value, "llvm.umin") ||
         gv_ir_called(value, "llvm.umax");
}

// A minimum, a maximum, a signed shift, or whatever needs a short's sign.
static bool would_fold_negation(LLVMValueRef user, unsigned width) {
  if (is_extreme(user) || gv_ir_called(user, "llvm.sadd.sat") ||
      gv_ir_called(user, "llvm.ssub.sat")) {
    return true;
  }
  switch (gv_ir_opcode(user)) {
    case LLVMAShr:
    case LLVMSDiv:
    case LLVMSRem: return true;
    case LLVMSExt:
    case LLVMSIToFP:
    case LLVMICmp: return width < 32;
    default: return false;
  }
}

static bool has_folding_reader(LLVMValueRef value, int depth) {
  GV_EACH (user, gv_ir_users(value)) {
    bool is_copy = LLVMIsAPHINode(user) || LLVMIsAFreezeInst(user) || LLVMIsATruncInst(user);
    if (is_copy ? depth < DEEPEST_COPY && has_folding_reader(user, depth + 1)
                : would_fold_negation(user, width_of(value))) {
      return true;
    }
  }
  return false;
}

// Not a parameter, such as the grid's size, from which every kernel subtracts.
static bool may_become_constant(LLVMValueRef value) {
  return !LLVMIsAConstant(value) &&
         !(LLVMIsALoadInst(value) && LLVMIsAArgument(gv_llvm_object(gv_ir_address(value))));
}

static bool may_be_negative(LLVMValueRef value) {
  return !LLVMIsAConstantInt(value) || LLVMConstIntGetSExtValue(value) < 0;
}

static bool may_become_negation(LLVMValueRef value) {
  switch (gv_ir_opcode(value)) {
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMUDiv:
    case LLVMURem: return true;
    case LLVMSub: return may_become_constant(LLVMGetOperand(value, 0));
    case LLVMMul: return may_be_negative(LLVMGetOperand(value, 1));
    default: return false;
  }
}

static bool is_high_half_of_product(LLVMValueRef value) {
  LLVMOpcode opcode = gv_ir_opcode(value);
  return (opcode == LLVMLShr || opcode == LLVMAShr) &&
         gv_ir_opcode(LLVMGetOperand(value, 0)) == LLVMMul &&
         LLVMGetOperand(value, 1) == gv_ir_constant(LLVMTypeOf(value), 32);
}

static bool is_at_risk(const gv_cuda_build_t* build, LLVMValueRef value) {
  unsigned width = width_of(value);
  if (width < 8 || width > 64) return false;
  if (gv_ir_called(value, "llvm.abs")) return true;
  if (width > 32) return is_high_half_of_product(value);
  if (gv_ir_opcode(value) == LLVMSub && LLVMIsNull(LLVMGetOperand(value, 0))) return true;
  if (build->capability >= FIRST_THAT_FUSES &&
      (width < 32 ? is_extreme : is_signed_extreme)(value)) {
    return true;
  }
  return may_become_negation(value) && has_folding_reader(value, 0);
}

// By width, from 8 bits. A narrow one makes its own sign, and trusts no other bit of its register.
#define NARROW(bytes)                                                      \
  "{ .reg .b32 word; cvt.u32.u16 word, $1; prmt.b32 word, word, 0, " bytes \
  "; cvt.u16.u32 $0, word; }"
static const char* const permutations[] = {
    NARROW("0x8880"),
    NARROW("0x9910"),
    "prmt.b32 $0, $1, 0, 0x3210;",
    ("{ .reg .b32 low, high; mov.b64 {low, high}, $1; prmt.b32 low, low, 0, 0x3210; "
     "prmt.b32 high, high, 0, 0x3210; mov.b64 $0, {low, high}; }"),
};
static const char* const constraints[] = {"=h,h", "=h,h", "=r,r", "=l,l"};

static void hide(gv_ir_t* ir, LLVMValueRef value) {
  unsigned form = 0;
  while (8U << form < width_of(value)) form++;
  LLVMTypeRef type = LLVMIntTypeInContext(ir->context, form ? 8U << form : 16);
  gv_ir_before(ir, value);
  LLVMValueRef copy = LLVMInstructionClone(value);
  LLVMInsertIntoBuilder(ir->b, copy);
  LLVMValueRef hidden = gv_cuda_ptx(ir, permutations[form], constraints[form], GV_CUDA_PURE, type,
                                    GV_VALUES(LLVMBuildZExt(ir->b, copy, type, "")));
  gv_ir_replace(value, LLVMBuildTrunc(ir->b, hidden, LLVMTypeOf(value), ""));
}

static const struct saturation_t {
  const char* name;
  LLVMOpcode opcode;
  bool is_signed;
} saturations[] = {
    {"llvm.sadd.sat", LLVMAdd, true},
    {"llvm.ssub.sat", LLVMSub, true},
    {"llvm.uadd.sat", LLVMAdd, false},
    {"llvm.usub.sat", LLVMSub, false},
};

// LLVM would write these with a narrow negation or minimum, after this pass has looked for such.
static void widen_saturation(gv_ir_t* ir, LLVMValueRef call, const struct saturation_t* kind) {
  unsigned width = width_of(call);
  if (width == 0 || width >= 32) return;
  gv_ir_before(ir, call);
  LLVMValueRef a = LLVMBuildIntCast2(ir->b, LLVMGetOperand(call, 0), ir->i32, kind->is_signed, "");
  LLVMValueRef b = LLVMBuildIntCast2(ir->b, LLVMGetOperand(call, 1), ir->i32, kind->is_signed, "");
  LLVMValueRef exact = LLVMBuildBinOp(ir->b, kind->opcode, a, b, "");
  int64_t greatest = (INT64_C(1) << (width - kind->is_signed)) - 1;
  int64_t least = kind->is_signed ? -greatest - 1 : 0;
  exact = gv_ir_intrinsic(ir, "llvm.smin", ir->i32, GV_VALUES(exact, gv_ir_i32(ir, greatest)));
  exact = gv_ir_intrinsic(ir, "llvm.smax", ir->i32, GV_VALUES(exact, gv_ir_i32(ir, least)));
  gv_ir_replace(call, LLVMBuildTrunc(ir->b, exact, LLVMTypeOf(call), ""));
}

void gv_cuda_guard_integers(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  for (const struct saturation_t* kind = saturations; kind < saturations + GV_COUNT(saturations);
       kind++) {
    GV_EACH (call, gv_ir_calls(ir->module, kind->name)) widen_saturation(ir, call, kind);
  }
  gv_values_t at_risk = {0};
  GV_EACH (value, gv_ir_all_instructions(kernel->module)) {
    if (is_at_risk(gv_cuda_build(kernel), value)) gv_values_add(&at_risk, value);
  }
  GV_EACH (value, at_risk) hide(ir, value);
}
