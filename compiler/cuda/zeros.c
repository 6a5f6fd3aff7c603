#include "cuda/zeros.h"

#include "base/memory.h"
#include "llvm/bridge.h"

typedef struct entry_t {
  LLVMValueRef value;
  gv_formula_t formula;
  unsigned count;
} entry_t;

static gv_formula_t formula_of(gv_joining_t joining, gv_values_t values, int shift) {
  gv_formula_t formula = {joining, 0, gv_ir_allocate(values.count + 1, sizeof(gv_term_t))};
  GV_EACH (value, values) formula.terms[formula.count++] = (gv_term_t){value, shift};
  return formula;
}

static gv_formula_t formula_of_address(gv_ir_t* ir, LLVMValueRef gep) {
  size_t most = (size_t)LLVMGetNumOperands(gep);
  gv_llvm_index_t* indices = gv_ir_allocate(most, sizeof *indices);
  int64_t constant;
  size_t count = gv_llvm_indices(gep, ir->module, indices, &constant);
  gv_formula_t formula = {GV_LEAST, 2, gv_ir_allocate(count + 2, sizeof(gv_term_t))};
  formula.terms[0].value = LLVMGetOperand(gep, 0);
  formula.terms[1].value = gv_ir_i64(ir, constant);
  for (size_t i = 0; i < count; i++) {
    if (!indices[i].scale) continue;
    formula.terms[formula.count++] =
        (gv_term_t){indices[i].value, __builtin_ctzll((uint64_t)indices[i].scale)};
  }
  return formula;
}

static gv_formula_t formula_of_parameter(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != parameter) index++;
  gv_values_t arguments = {0};
  GV_EACH (call, gv_ir_users(function)) {
    if (gv_ir_callee(call) == function) gv_values_add(&arguments, LLVMGetOperand(call, index));
  }
  return formula_of(GV_LEAST, arguments, 0);
}

static gv_formula_t formula_of_shift(LLVMValueRef value, int direction) {
  LLVMValueRef count = LLVMGetOperand(value, 1);
  if (!LLVMIsAConstantInt(count) && direction < 0) return (gv_formula_t){0};
  int shift = LLVMIsAConstantInt(count) ? (int)(LLVMConstIntGetZExtValue(count) % GV_ALL_ZEROS) : 0;
  return formula_of(GV_LEAST, GV_VALUES(LLVMGetOperand(value, 0)), direction * shift);
}

static bool picks_an_operand(LLVMValueRef call) {
  return gv_ir_called(call, "llvm.smin") || gv_ir_called(call, "llvm.smax") ||
         gv_ir_called(call, "llvm.umin") || gv_ir_called(call, "llvm.umax");
}

gv_formula_t gv_zeros_formula(gv_ir_t* ir, LLVMValueRef value) {
  if (LLVMIsAArgument(value)) return formula_of_parameter(value);
  LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : gv_ir_opcode(value);
  switch (opcode) {
    case LLVMGetElementPtr: return formula_of_address(ir, value);
    case LLVMShl: return formula_of_shift(value, 1);
    case LLVMLShr:
    case LLVMAShr: return formula_of_shift(value, -1);
    case LLVMMul: return formula_of(GV_SUM, gv_ir_operands(value), 0);
    case LLVMAnd: return formula_of(GV_MOST, gv_ir_operands(value), 0);
    case LLVMSelect:
      return formula_of(GV_LEAST, GV_VALUES(LLVMGetOperand(value, 1), LLVMGetOperand(value, 2)), 0);
    case LLVMCall:
      return picks_an_operand(value) ? formula_of(GV_LEAST, gv_ir_operands(value), 0)
                                     : (gv_formula_t){0};
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMXor:
    case LLVMURem:
    case LLVMSRem:
    case LLVMPHI:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return formula_of(GV_LEAST, gv_ir_operands(value), 0);
    default: return (gv_formula_t){0};
  }
}

static bool has_zeros(LLVMValueRef value) {
  return gv_ir_is(LLVMTypeOf(value), LLVMIntegerTypeKind) ||
         gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind);
}

static unsigned zeros_of_leaf(const gv_zeros_t* zeros, LLVMValueRef value) {
  if (LLVMIsUndef(value) || (LLVMIsAConstant(value) && LLVMIsNull(value))) return GV_ALL_ZEROS;
  if (!has_zeros(value)) return 0;
  uint64_t unknown = ~gv_llvm_known_zeros(value, zeros->ir->module);
  unsigned known = unknown ? (unsigned)__builtin_ctzll(unknown) : GV_ALL_ZEROS;
  unsigned granted = zeros->granted ? zeros->granted(zeros->context, value) : 0;
  return GV_MAX(known, granted);
}

static unsigned evaluate(const gv_zeros_t* zeros, gv_formula_t formula) {
  int count = formula.joining == GV_LEAST ? GV_ALL_ZEROS : 0;
  for (size_t i = 0; i < formula.count; i++) {
    int own = (int)gv_zeros_of(zeros, formula.terms[i].value);
    if (own < GV_ALL_ZEROS) own = GV_MAX(own + formula.terms[i].shift, 0);
    if (formula.joining == GV_LEAST) count = GV_MIN(count, own);
    if (formula.joining == GV_MOST) count = GV_MAX(count, own);
    // A long product must not pass for zero itself, which no shift changes.
    if (formula.joining == GV_SUM) count = GV_MIN(count + own, GV_ALL_ZEROS / 2);
  }
  return (unsigned)count;
}

unsigned gv_zeros_of(const gv_zeros_t* zeros, LLVMValueRef value) {
  const entry_t* entry = gv_table_get(&zeros->counts, value);
  if (entry) return entry->count;
  gv_formula_t formula =
      LLVMIsAConstantExpr(value) ? gv_zeros_formula(zeros->ir, value) : (gv_formula_t){0};
  return formula.count ? evaluate(zeros, formula) : zeros_of_leaf(zeros, value);
}

// Every computed value starts as zero, and loses zeros until all the formulas hold.
void gv_zeros_find(gv_zeros_t* zeros) {
  gv_values_t values = gv_ir_all_instructions(zeros->ir->module);
  GV_EACH (function, gv_ir_functions(zeros->ir->module)) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
      gv_values_add(&values, LLVMGetParam(function, i));
    }
  }
  entry_t *entries = gv_ir_allocate(values.count + 1, sizeof *entries), *end = entries;
  zeros->counts = (gv_map_t){0};
  GV_EACH (value, values) {
    if (!has_zeros(value)) continue;
    gv_formula_t formula = gv_zeros_formula(zeros->ir, value);
    *end = (entry_t){value, formula, formula.count ? GV_ALL_ZEROS : zeros_of_leaf(zeros, value)};
    gv_table_put(&zeros->counts, value, end++);
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (entry_t* entry = entries; entry < end; entry++) {
      unsigned count = entry->formula.count ? evaluate(zeros, entry->formula) : entry->count;
      has_changed |= count < entry->count;
      entry->count = GV_MIN(count, entry->count);
    }
  }
}
