// check-accesses: tells the sanitizer of each access to memory that threads share, just before it.
//
//   store i32 %x, ptr addrspace(1) %p  ->  metal.check(site, true, %p, origin | %x << 32); store
//   ...
//
// It runs before anything is optimised, so the accesses are those that the source makes.
#include <llvm-c/DebugInfo.h>

#include "base/memory.h"
#include "sanitize/checks.h"

// How far back through its operands a value is followed.
enum { MAX_DEPTH = 6 };

typedef struct pass_t {
  gv_ir_t* ir;
  gv_map_t origins;
  LLVMMetadataRef last_read;  // Its source position.
} pass_t;

// What an access is for ---------------------------------------------------------------------------

static bool is_same_computation(LLVMValueRef a, LLVMValueRef b, int depth) {
  if (a == b) return true;
  if (!depth || !gv_ir_opcode(a) || gv_ir_opcode(a) != gv_ir_opcode(b)) return false;
  if (LLVMIsAPHINode(a) || LLVMGetNumOperands(a) != LLVMGetNumOperands(b)) return false;
  for (int i = 0; i < LLVMGetNumOperands(a); i++) {
    if (!is_same_computation(LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1)) return false;
  }
  return true;
}

static bool is_computed_from(LLVMValueRef value, LLVMValueRef pointer, int depth) {
  if (LLVMIsALoadInst(value)) return is_same_computation(gv_ir_address(value), pointer, MAX_DEPTH);
  if (!depth || !LLVMIsAInstruction(value) || LLVMIsAPHINode(value)) return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    if (is_computed_from(LLVMGetOperand(value, i), pointer, depth - 1)) return true;
  }
  return false;
}

static bool reaches_exchange(LLVMValueRef value, int depth) {
  GV_EACH (user, gv_ir_users(value)) {
    if (LLVMIsAAtomicCmpXchgInst(user) && LLVMGetOperand(user, 1) == value) return true;
    bool passes_on = LLVMIsAPHINode(user) || LLVMIsABitCastInst(user);
    if (depth && passes_on && reaches_exchange(user, depth - 1)) return true;
  }
  return false;
}

static bool is_only_stored(LLVMValueRef value) {
  GV_EACH (user, gv_ir_users(value)) {
    if (!LLVMIsAStoreInst(user) && !LLVMIsAPHINode(user)) return false;
  }
  return true;
}

// `sroa` cuts the copy of a struct into pieces, and its padding can be one. Those after the first
// are told by having the source position of the read before them.
static bool may_copy_padding(pass_t* pass, const gv_access_t* read) {
  LLVMMetadataRef position = LLVMInstructionGetDebugLoc(read->instruction);
  bool is_piece = position && position == pass->last_read;
  pass->last_read = position;
  LLVMTypeRef type = LLVMTypeOf(read->instruction);
  return is_piece && (gv_ir_is(type, LLVMVoidTypeKind) ||
                      (gv_ir_is(type, LLVMIntegerTypeKind) && is_only_stored(read->instruction)));
}

static uint32_t flags_of(pass_t* pass, const gv_access_t* access) {
  LLVMValueRef instruction = access->instruction;
  if (access->event == GV_ON_READ) return may_copy_padding(pass, access) ? GV_SITE_COPIES : 0;
  bool updates =
      access->event == GV_ON_ATOMIC_READ
          ? reaches_exchange(instruction, MAX_DEPTH)
          : LLVMIsAStoreInst(instruction) &&
                is_computed_from(LLVMGetOperand(instruction, 0), access->pointer, MAX_DEPTH);
  return updates ? GV_SITE_UPDATES : 0;
}

// A bit for each component of a vector that is used.
static uint64_t used_components(LLVMValueRef vector) {
  int count = (int)LLVMGetVectorSize(LLVMTypeOf(vector));
  uint64_t used = 0;
  GV_EACH (user, gv_ir_users(vector)) {
    if (LLVMIsAExtractElementInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 1))) {
      used |= (uint64_t)1 << LLVMConstIntGetZExtValue(LLVMGetOperand(user, 1)) % count;
    } else if (LLVMIsAShuffleVectorInst(user) && LLVMGetOperand(user, 1) != vector) {
      uint64_t taken = used_components(user);
      for (unsigned i = 0; i < LLVMGetNumMaskElements(user); i++) {
        int from = LLVMGetMaskValue(user, i);
        if (from >= 0 && from < count) used |= (taken >> i % 64 & 1) << from;
      }
    } else {
      return UINT64_MAX >> (64 - GV_MIN(count, 64));
    }
  }
  return used;
}

// Values ------------------------------------------------------------------------------------------

// A private copy of what a write is about to store. `sroa` turns it back into values.
static LLVMValueRef rehearse(gv_ir_t* ir, LLVMValueRef write, uint32_t size) {
  LLVMValueRef copy = gv_ir_variable(ir, LLVMArrayType2(ir->i8, size));
  LLVMValueRef source = LLVMGetOperand(write, LLVMIsAMemIntrinsic(write) ? 1 : 0);
  if (!LLVMIsAMemIntrinsic(write)) {
    LLVMSetAlignment(LLVMBuildStore(ir->b, LLVMBuildFreeze(ir->b, source, ""), copy), 1);
  } else if (gv_ir_is(LLVMTypeOf(source), LLVMPointerTypeKind)) {
    LLVMBuildMemCpy(ir->b, copy, 1, source, 1, gv_ir_i64(ir, size));
  } else {
    LLVMBuildMemSet(ir->b, copy, source, gv_ir_i64(ir, size), 1);
  }
  return copy;
}

// Up to 8 bytes of the copy.
static LLVMValueRef piece_at(gv_ir_t* ir, LLVMValueRef copy, uint32_t size, uint32_t offset) {
  if (offset >= size) return NULL;
  LLVMTypeRef type = LLVMIntTypeInContext(ir->context, 8 * GV_MIN(size - offset, 8));
  LLVMValueRef piece =
      LLVMBuildLoad2(ir->b, type, gv_ir_offset(ir, copy, gv_ir_i64(ir, offset)), "");
  LLVMSetAlignment(piece, 1);
  return LLVMBuildFreeze(ir->b, piece, "");
}

// Returns a value that fits in the write's own check, or else gives it checks of its own.
static LLVMValueRef tell_value(gv_ir_t* ir, LLVMValueRef write, uint32_t size) {
  LLVMValueRef copy = rehearse(ir, write, size);
  if (size <= 4) return piece_at(ir, copy, size, 0);
  for (uint32_t offset = 0; offset < size; offset += 16) {
    LLVMValueRef low = piece_at(ir, copy, size, offset);
    gv_check_insert(ir, (gv_check_t){GV_ON_VALUE, .offset = offset}, NULL, low,
                    piece_at(ir, copy, size, offset + 8));
  }
  return NULL;
}

// Accesses ----------------------------------------------------------------------------------------

// Clang loads a whole vector for `v.x`, but the source reads only that component.
static void check_components(gv_ir_t* ir, LLVMValueRef load, gv_check_t check,
                             LLVMValueRef origin) {
  uint32_t width = (uint32_t)gv_ir_size(ir, LLVMGetElementType(LLVMTypeOf(load)));
  for (uint64_t rest = used_components(load); rest;) {
    uint64_t run = rest & ~(rest + (rest & -rest));
    rest &= ~run;
    check.offset = width * __builtin_ctzll(run);
    check.size = width * __builtin_popcountll(run);
    gv_check_insert(ir, check, NULL,
                    gv_ir_offset(ir, gv_ir_address(load), gv_ir_i64(ir, check.offset)), origin);
  }
}

static bool is_short_vector(LLVMTypeRef type) {
  return gv_ir_is(type, LLVMVectorTypeKind) && LLVMGetVectorSize(type) <= 64;
}

static void check_access(pass_t* pass, const gv_access_t* access) {
  gv_ir_t* ir = pass->ir;
  if (gv_ir_space(access->pointer) == GV_IR_THREAD || LLVMIsNull(access->size)) return;
  LLVMValueRef origin = gv_origin_of(ir, &pass->origins, access->pointer);
  gv_ir_before(ir, access->instruction);
  gv_check_t check = {access->event, flags_of(pass, access), .alignment = access->alignment};
  if (access->event == GV_ON_READ && is_short_vector(LLVMTypeOf(access->instruction))) {
    check_components(ir, access->instruction, check, origin);
    return;
  }
  LLVMValueRef extra = access->size;
  if (LLVMIsAConstantInt(access->size)) {
    check.size = (uint32_t)LLVMConstIntGetZExtValue(access->size);
    extra = gv_has_value(check.event, check.size) ? tell_value(ir, access->instruction, check.size)
                                                  : NULL;
  }
  gv_check_insert(ir, check, NULL, access->pointer, gv_check_pair(ir, origin, extra));
}

// Matrices ----------------------------------------------------------------------------------------

// Bit `from` of the lane, moved to bit `to`.
static LLVMValueRef lane_bit(gv_ir_t* ir, LLVMValueRef lane, int from, int to) {
  LLVMValueRef bit = gv_ir_apply(ir, LLVMAnd, gv_ir_apply(ir, LLVMLShr, lane, from), 1);
  return gv_ir_apply(ir, LLVMShl, bit, to);
}

// The index of the first element that a lane holds, in the layout of docs/kernel-ir.md.
static LLVMValueRef first_element(gv_ir_t* ir, LLVMValueRef row_step, LLVMValueRef column_step) {
  LLVMValueRef lane = gv_check_operand(
      ir, gv_ir_call(ir, "metal.input.thread_index_in_simdgroup", ir->i32, GV_NO_VALUES));
  LLVMValueRef row = gv_ir_apply(ir, LLVMAnd, gv_ir_apply(ir, LLVMLShr, lane, 1), 3);
  row = LLVMBuildOr(ir->b, row, lane_bit(ir, lane, 4, 2), "");
  LLVMValueRef column = lane_bit(ir, lane, 0, 1);
  column = LLVMBuildOr(ir->b, column, lane_bit(ir, lane, 3, 2), "");
  row = LLVMBuildMul(ir->b, row, row_step, "");
  return LLVMBuildAdd(ir->b, row, LLVMBuildMul(ir->b, column, column_step, ""), "");
}

// Each lane's share is written out as the load or store that it amounts to, for as long as it takes
// to check that.
static void check_matrix_access(pass_t* pass, LLVMValueRef call, bool is_store) {
  gv_ir_t* ir = pass->ir;
  LLVMValueRef corner = LLVMGetOperand(call, is_store);
  LLVMValueRef stride = LLVMGetOperand(call, is_store + 1);
  LLVMValueRef is_transposed = LLVMGetOperand(call, is_store + 2);
  LLVMValueRef pair = is_store ? LLVMGetOperand(call, 0) : call;
  LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(pair));
  gv_ir_before(ir, call);
  LLVMValueRef steps[] = {stride, gv_ir_i64(ir, 1)};
  bool are_neighbours = LLVMIsNull(is_transposed);
  if (!are_neighbours) {
    steps[0] = LLVMBuildSelect(ir->b, is_transposed, steps[1], stride, "");
    steps[1] = LLVMBuildSelect(ir->b, is_transposed, stride, steps[1], "");
  }
  LLVMValueRef index = first_element(ir, steps[0], steps[1]);
  for (int i = 0; i < (are_neighbours ? 1 : 2); i++) {
    if (i) index = LLVMBuildAdd(ir->b, index, steps[1], "");
    LLVMValueRef pointer = LLVMBuildGEP2(ir->b, element, corner, &index, 1, "");
    uint32_t width = (uint32_t)gv_ir_size(ir, element);
    gv_access_t access = {NULL, pointer, gv_ir_i64(ir, are_neighbours ? 2 * width : width), width,
                          is_store ? GV_ON_WRITE : GV_ON_READ};
    if (is_store) {
      LLVMValueRef value =
          are_neighbours ? pair : LLVMBuildExtractElement(ir->b, pair, gv_ir_i32(ir, i), "");
      access.instruction = LLVMBuildStore(ir->b, value, pointer);
    } else {
      access.instruction = LLVMBuildLoad2(ir->b, element, pointer, "");
    }
    check_access(pass, &access);
    gv_ir_replace(access.instruction, NULL);
    gv_ir_before(ir, call);
  }
}

void gv_sanitize_shared_accesses(gv_ir_kernel_t* kernel) {
  pass_t pass = {gv_ir_open(kernel->module)};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    gv_access_t accesses[2];
    size_t count = gv_accesses_of(pass.ir, instruction, accesses);
    for (size_t i = 0; i < count; i++) check_access(&pass, &accesses[i]);
    if (gv_ir_called(instruction, "metal.matrix.load."))
      check_matrix_access(&pass, instruction, false);
    if (gv_ir_called(instruction, "metal.matrix.store."))
      check_matrix_access(&pass, instruction, true);
  }
}
