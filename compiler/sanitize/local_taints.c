// The taints of a thread's own memory.
//
//   float a[4];  a[i] = x  ->  float a[2][4];  a[0][i] = x;  a[1][i] = the taints of x
//
// A pointer that does not lead back to one variable has its variable found as the kernel runs.
#include "base/memory.h"
#include "llvm/bridge.h"
#include "sanitize/follow.h"

// `exist` is false for memory that has no taints. `address` is then that of the memory itself.
typedef struct taints_t {
  LLVMValueRef address, exist;
} taints_t;

static bool is_direct(LLVMValueRef pointer) { return LLVMIsAAllocaInst(gv_llvm_object(pointer)); }

// Leaves the builder before `place`.
static taints_t taints_at(gv_follower_t* f, LLVMValueRef pointer, LLVMValueRef place) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef size;
  if (is_direct(pointer)) {
    size = gv_ir_i64(ir, (int64_t)gv_extent_size(ir, gv_llvm_object(pointer)));
    gv_ir_before(ir, place);
  } else {
    LLVMValueRef extent = gv_extent_of(ir, &f->extents, pointer);
    gv_ir_before(ir, place);
    size = gv_ir_apply(ir, LLVMLShr, extent, GV_EXTENT_SHIFT);
  }
  return (taints_t){gv_ir_offset(ir, pointer, size), gv_ir_compare(ir, LLVMIntNE, size, 0)};
}

static LLVMValueRef choose(gv_ir_t* ir, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b) {
  if (LLVMIsAConstantInt(condition)) return LLVMIsNull(condition) ? b : a;
  return LLVMBuildSelect(ir->b, condition, a, b, "");
}

static void fill(gv_ir_t* ir, taints_t taints, uint64_t offset, LLVMValueRef size,
                 LLVMValueRef taint) {
  size = choose(ir, taints.exist, gv_check_operand(ir, size), gv_ir_i64(ir, 0));
  LLVMBuildMemSet(ir->b, gv_ir_offset(ir, taints.address, gv_ir_i64(ir, (int64_t)offset)), taint,
                  size, 1);
}

// The integer that is as wide as an element, or NULL if the type has no elements of whole bytes.
static LLVMTypeRef unit_of(const gv_ir_t* ir, LLVMTypeRef type) {
  LLVMTypeRef scalar = gv_ir_scalar_type(type);
  uint64_t width = LLVMSizeOfTypeInBits(ir->layout, scalar);
  bool is_plain = !gv_ir_is(scalar, LLVMStructTypeKind) && !gv_ir_is(scalar, LLVMArrayTypeKind);
  return is_plain && width % 8 == 0 && width <= 64 ? LLVMIntTypeInContext(ir->context, width)
                                                   : NULL;
}

LLVMValueRef gv_follow_local_load(gv_follower_t* f, LLVMValueRef load, unsigned element) {
  gv_ir_t* ir = f->ir;
  LLVMTypeRef unit = unit_of(ir, LLVMTypeOf(load));
  if (gv_ir_space(gv_ir_address(load)) != GV_IR_THREAD || !unit) return NULL;
  taints_t taints = taints_at(f, gv_ir_address(load), load);
  LLVMValueRef offset = gv_ir_i64(ir, (int64_t)(element * gv_ir_size(ir, unit)));
  LLVMValueRef bytes = LLVMBuildLoad2(ir->b, unit, gv_ir_offset(ir, taints.address, offset), "");
  LLVMSetAlignment(bytes, GV_MIN(LLVMGetAlignment(load), LLVMGetAlignment(bytes)));
  return choose(ir, taints.exist, bytes, LLVMConstNull(unit));
}

static LLVMValueRef taints_of_element(gv_follower_t* f, LLVMValueRef store, LLVMTypeRef unit,
                                      uint64_t first) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef value = LLVMGetOperand(store, 0), bytes[8] = {0};
  uint64_t size = gv_ir_size(ir, unit), step = size;
  if (gv_ir_is(gv_ir_scalar_type(LLVMTypeOf(value)), LLVMIntegerTypeKind)) step = 1;
  bool are_alike = true;
  for (uint64_t i = 0; i < size; i += step) {
    bytes[i] = gv_follow_bits(f, value, 8 * (first + i), 8 * (first + i + step), store);
    are_alike &= bytes[i] == bytes[0];
  }
  LLVMValueRef all = LLVMBuildZExtOrBitCast(ir->b, bytes[0], unit, "");
  if (are_alike) return gv_ir_apply(ir, LLVMMul, all, 0x0101010101010101);
  for (uint64_t i = 1; i < size; i++) {
    LLVMValueRef byte = LLVMBuildZExt(ir->b, bytes[i], unit, "");
    all = LLVMBuildOr(ir->b, gv_ir_apply(ir, LLVMShl, byte, 8 * (int64_t)i), all, "");
  }
  return all;
}

static void follow_store(gv_follower_t* f, const gv_access_t* access) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef store = access->instruction, value = LLVMGetOperand(store, 0);
  LLVMTypeRef unit = unit_of(ir, LLVMTypeOf(value));
  taints_t taints = taints_at(f, access->pointer, store);
  if (LLVMIsNull(taints.exist)) return;
  if (!unit) return fill(ir, taints, 0, access->size, f->clean);
  if (taints.exist != LLVMConstAllOnes(ir->i1)) {
    taints.address =
        choose(ir, taints.exist, taints.address, gv_ir_variable(ir, LLVMTypeOf(value)));
  }
  for (uint64_t at = 0; at < gv_ir_size(ir, LLVMTypeOf(value)); at += gv_ir_size(ir, unit)) {
    LLVMValueRef bytes = taints_of_element(f, store, unit, at);
    LLVMValueRef own =
        LLVMBuildStore(ir->b, bytes, gv_ir_offset(ir, taints.address, gv_ir_i64(ir, (int64_t)at)));
    LLVMSetAlignment(own, GV_MIN(LLVMGetAlignment(store), LLVMGetAlignment(own)));
  }
}

static void follow_copy(gv_follower_t* f, const gv_access_t accesses[2]) {
  gv_ir_t* ir = f->ir;
  LLVMValueRef copy = accesses->instruction, size = gv_check_operand(ir, accesses->size);
  taints_t from = taints_at(f, accesses[0].pointer, copy);
  taints_t to = taints_at(f, accesses[1].pointer, copy);
  LLVMValueRef none = gv_ir_i64(ir, 0);
  if (from.exist != LLVMConstAllOnes(ir->i1)) {
    fill(ir, to, 0, choose(ir, from.exist, none, size), f->clean);
  }
  size = choose(ir, LLVMBuildAnd(ir->b, from.exist, to.exist, ""), size, none);
  (gv_ir_called(copy, "llvm.memmove") ? LLVMBuildMemMove : LLVMBuildMemCpy)(
      ir->b, to.address, accesses[1].alignment, from.address, accesses[0].alignment, size);
}

static void answer_call(gv_follower_t* f, LLVMValueRef call) {
  gv_ir_t* ir = f->ir;
  taints_t taints = taints_at(f, LLVMGetOperand(call, 0), call);
  LLVMValueRef size = LLVMGetOperand(call, 1);
  uint32_t granule = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
  if (gv_ir_called(call, GV_READ_TAINTS)) {
    gv_ir_replace(call, gv_check_ask(ir, (gv_check_t){GV_ON_LOCAL_TAINTS, .granule = granule},
                                     taints.exist, taints.address, size, 8));
    return;
  }
  LLVMValueRef given = LLVMGetOperand(call, 3);
  if (!granule) fill(ir, taints, 0, size, LLVMBuildTrunc(ir->b, given, ir->i8, ""));
  for (uint64_t at = 0; granule && at < LLVMConstIntGetZExtValue(size); at += granule) {
    uint64_t length = GV_MIN(granule, LLVMConstIntGetZExtValue(size) - at);
    fill(ir, taints, at, gv_ir_i64(ir, (int64_t)length), LLVMBuildTrunc(ir->b, given, ir->i8, ""));
    given = gv_ir_apply(ir, LLVMLShr, given, 8);
  }
  gv_ir_replace(call, NULL);
}

void gv_follow_local_access(gv_follower_t* f, LLVMValueRef instruction) {
  if (gv_ir_called(instruction, GV_READ_TAINTS) || gv_ir_called(instruction, GV_WRITE_TAINTS)) {
    return answer_call(f, instruction);
  }
  gv_access_t accesses[2];
  size_t count = gv_accesses_of(f->ir, instruction, accesses);
  if (!count || gv_ir_space(accesses[count - 1].pointer) != GV_IR_THREAD) return;
  if (LLVMIsAStoreInst(instruction)) {
    follow_store(f, accesses);
  } else if (gv_ir_called(instruction, "llvm.memset")) {
    LLVMValueRef taint = gv_follow_bits(f, LLVMGetOperand(instruction, 1), 0, 8, instruction);
    fill(f->ir, taints_at(f, accesses->pointer, instruction), 0, accesses->size, taint);
  } else if (count == 2 && gv_ir_space(accesses->pointer) == GV_IR_THREAD) {
    gv_ir_before(f->ir, instruction);
    follow_copy(f, accesses);
  }
}

// Variables ---------------------------------------------------------------------------------------

// Whether a pointer to it can turn up where its making is not in sight.
static bool escapes(LLVMValueRef variable) {
  gv_values_t pointers = {0};
  gv_map_t seen = {0};
  gv_values_add(&pointers, variable);
  for (size_t i = 0; i < pointers.count; i++) {
    GV_EACH (user, gv_ir_users(pointers.items[i])) {
      if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointers.items[i]) return true;
      if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user) ||
          gv_ir_called(user, GV_TAINTED)) {
        if (gv_table_mark(&seen, user)) gv_values_add(&pointers, user);
      } else if (!gv_ir_address(user) && !LLVMIsAICmpInst(user) && !gv_ir_called(user, "llvm.") &&
                 !gv_ir_called(user, "metal.")) {
        return true;
      }
    }
  }
  return false;
}

gv_values_t gv_follow_announce_variables(gv_follower_t* f, LLVMValueRef function) {
  gv_ir_t* ir = f->ir;
  gv_values_t instructions = gv_ir_instructions(function), variables = {0};
  uint32_t count = 0;
  GV_EACH (variable, instructions) {
    if (!LLVMIsAAllocaInst(variable) || !gv_extent_size(ir, variable)) continue;
    gv_values_add(&variables, variable);
    if (!escapes(variable)) continue;
    LLVMValueRef extent = gv_extent_of(ir, &f->extents, variable);
    gv_ir_after(ir, extent);
    gv_check_insert(ir, (gv_check_t){GV_ON_LOCAL}, NULL, extent, NULL);
    count++;
  }
  GV_EACH (exit, count ? instructions : GV_NO_VALUES) {
    if (!LLVMIsAReturnInst(exit)) continue;
    gv_ir_before(ir, exit);
    gv_check_insert(ir, (gv_check_t){GV_ON_LEAVE, .size = count}, NULL, NULL, NULL);
  }
  return variables;
}

void gv_follow_make_room(gv_follower_t* f, LLVMValueRef variable) {
  gv_ir_t* ir = f->ir;
  gv_ir_before(ir, variable);
  LLVMValueRef both = LLVMBuildAlloca(ir->b, LLVMArrayType2(LLVMGetAllocatedType(variable), 2), "");
  LLVMSetAlignment(both, LLVMGetAlignment(variable));
  gv_llvm_move_declarations(variable, both);
  gv_ir_after(ir, variable);
  LLVMValueRef size = gv_ir_i64(ir, (int64_t)gv_extent_size(ir, variable));
  LLVMBuildMemSet(ir->b, gv_ir_offset(ir, both, size), f->clean, size, 1);
  gv_ir_replace(variable, both);
}
