// check-accesses: tells the sanitizer of each access to memory that threads share, just before it.
//
//   store i32 %x, ptr addrspace(1) %p  ->  metal.check(site, true, %p, origin | %x << 32); store
//   ...
//
// It runs before anything is optimised, so the accesses are those that the source makes. A read
// that can only be wrong by its address is tested in the kernel, and is told only if that fails.
#include <llvm-c/DebugInfo.h>

#include "base/memory.h"
#include "llvm/bridge.h"
#include "sanitize/taints.h"

// How far back through its operands a value is followed.
enum { MAX_DEPTH = 6 };

// Taints that a result gets once all accesses have been looked at.
typedef struct answer_t {
  LLVMValueRef result, taints;
  gv_granules_t granules;
  struct answer_t* earlier;
} answer_t;

typedef struct pass_t {
  const gv_ir_kernel_t* kernel;
  gv_ir_t* ir;
  answer_t* answers;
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

// Whether a value can reach a branch or an address, or other threads that could take it to one.
static bool can_decide(LLVMValueRef read) {
  gv_values_t values = {0};
  gv_map_t seen = {0};
  gv_values_add(&values, read);
  for (size_t i = 0; i < values.count; i++) {
    GV_EACH (user, gv_ir_users(values.items[i])) {
      if (gv_ir_called(user, "metal.check")) continue;
      LLVMValueRef address = gv_ir_address(user);
      bool is_call = gv_ir_callee(user) && !LLVMIsDeclaration(gv_ir_callee(user));
      if (LLVMIsATerminatorInst(user) || is_call || address == values.items[i] ||
          (address && gv_ir_space(address) != GV_IR_DEVICE)) {
        return true;
      }
      if (gv_table_mark(&seen, user)) gv_values_add(&values, user);
    }
  }
  return false;
}

static uint32_t flags_of_read(pass_t* pass, const gv_access_t* read) {
  uint32_t flags = may_copy_padding(pass, read) ? GV_SITE_COPIES : 0;
  LLVMTypeRef scalar = gv_ir_scalar_type(LLVMTypeOf(read->instruction));
  if (gv_ir_is(scalar, LLVMHalfTypeKind) || gv_ir_is(scalar, LLVMBFloatTypeKind))
    flags |= GV_SITE_NAN;
  return LLVMIsAMemIntrinsic(read->instruction) ? flags | GV_SITE_WHOLE : flags;
}

static uint32_t flags_of(pass_t* pass, const gv_access_t* access) {
  LLVMValueRef instruction = access->instruction;
  uint32_t flags = gv_ir_space(access->pointer) == GV_IR_THREADGROUP ? GV_SITE_THREADGROUP : 0;
  if (gv_ir_address(instruction) && LLVMGetVolatile(instruction)) flags |= GV_SITE_VOLATILE;
  if (access->event == GV_ON_READ) return flags | flags_of_read(pass, access);
  if (can_decide(instruction)) flags |= GV_SITE_DECIDES;
  bool updates =
      access->event == GV_ON_ATOMIC_READ
          ? reaches_exchange(instruction, MAX_DEPTH)
          : LLVMIsAStoreInst(instruction) &&
                is_computed_from(LLVMGetOperand(instruction, 0), access->pointer, MAX_DEPTH);
  return updates ? flags | GV_SITE_UPDATES : flags;
}

// A bit for each component of a vector that is used.
static uint64_t used_components(LLVMValueRef vector) {
  int count = (int)LLVMGetVectorSize(LLVMTypeOf(vector));
  uint64_t used = 0;
  GV_EACH (user, gv_ir_users(vector)) {
    if (gv_ir_called(user, GV_TAINTED)) {
      used |= used_components(user);
    } else if (LLVMIsAExtractElementInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 1))) {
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

static bool is_short_vector(LLVMTypeRef type) {
  return gv_ir_is(type, LLVMVectorTypeKind) && LLVMGetVectorSize(type) <= 64;
}

static const galvan_parameter_t* parameter_of(const pass_t* pass, uint32_t origin) {
  uint32_t index = origin - GV_FIRST_ORIGIN;
  return index < pass->kernel->info.parameter_count ? pass->kernel->info.parameters[index] : NULL;
}

// The checker says how many bytes of a parameter it need not hear of.
static LLVMValueRef needs_checker(const pass_t* pass, const gv_check_t* check, LLVMValueRef pointer,
                                  LLVMValueRef of_address) {
  gv_ir_t* ir = pass->ir;
  LLVMValueRef object = gv_llvm_object(pointer), size;
  if (check->event != GV_ON_READ || !check->size || !check->origin || !object ||
      check->flags & GV_SITE_THREADGROUP) {
    return NULL;
  }
  if (LLVMIsAGlobalVariable(object)) {
    size = gv_ir_i64(ir, (int64_t)LLVMABISizeOfType(ir->layout, LLVMGlobalGetValueType(object)));
  } else if (LLVMIsAArgument(object)) {
    size = gv_ir_call(ir, "metal.input.quiet_size", ir->i64,
                      GV_VALUES(gv_ir_i32(ir, check->origin - GV_FIRST_ORIGIN)));
  } else {
    return NULL;
  }
  LLVMValueRef limit = gv_ir_intrinsic(ir, "llvm.usub.sat", ir->i64,
                                       GV_VALUES(size, gv_ir_i64(ir, check->size - 1)));
  LLVMValueRef offset = LLVMBuildPtrDiff2(ir->b, ir->i8, pointer, object, "");
  LLVMValueRef whole = gv_ir_apply(ir, LLVMSub, gv_check_operand(ir, pointer), check->offset);
  LLVMValueRef faults =
      LLVMBuildOr(ir->b, gv_ir_apply(ir, LLVMAnd, whole, check->alignment - 1), of_address, "");
  return LLVMBuildOr(ir->b, LLVMBuildICmp(ir->b, LLVMIntUGE, offset, limit, ""),
                     gv_ir_compare(ir, LLVMIntNE, faults, 0), "");
}

// What goes into an access's second operand. Each can be NULL but the first two.
typedef struct details_t {
  LLVMValueRef origin, of_address, of_value, extra;
} details_t;

static LLVMValueRef second_operand(gv_ir_t* ir, const details_t* details) {
  LLVMValueRef low = gv_ir_apply(ir, LLVMShl, details->of_address, GV_ADDRESS_TAINT);
  low = LLVMBuildOr(ir->b, low, details->origin, "");
  if (details->of_value) {
    low = LLVMBuildOr(ir->b, gv_ir_apply(ir, LLVMShl, details->of_value, GV_VALUE_TAINT), low, "");
  }
  return gv_check_pair(ir, low, details->extra);
}

// Returns the taints of what is read. `result` gets them too, unless it is NULL.
static LLVMValueRef tell(pass_t* pass, gv_check_t check, LLVMValueRef pointer,
                         const details_t* details, LLVMValueRef result, uint32_t offset) {
  gv_ir_t* ir = pass->ir;
  LLVMValueRef condition = needs_checker(pass, &check, pointer, details->of_address);
  if (!gv_event_reads(check.event) || check.flags & GV_SITE_USES) {
    gv_check_insert(ir, check, condition, pointer, second_operand(ir, details));
    return gv_ir_i64(ir, 0);
  }
  const gv_granules_t granules = {offset, check.size, check.granule};
  LLVMValueRef taints = gv_check_ask(ir, check, condition, pointer, second_operand(ir, details),
                                     gv_granule_count(granules));
  if (result) {
    answer_t* answer = gv_ir_allocate(1, sizeof *answer);
    *answer = (answer_t){result, taints, granules, pass->answers};
    if (!check.granule && is_short_vector(LLVMTypeOf(result)))
      answer->granules.granule = check.size;
    pass->answers = answer;
  }
  return taints;
}

// Clang loads a whole vector for `v.x`, but the source reads only that component.
static void check_components(pass_t* pass, LLVMValueRef load, gv_check_t check,
                             const details_t* details) {
  gv_ir_t* ir = pass->ir;
  uint32_t width = (uint32_t)gv_ir_size(ir, LLVMGetElementType(LLVMTypeOf(load)));
  for (uint64_t rest = used_components(load); rest;) {
    uint64_t run = rest & ~(rest + (rest & -rest));
    rest &= ~run;
    check.offset = width * __builtin_ctzll(run);
    check.size = width * __builtin_popcountll(run);
    check.granule = GV_MAX(gv_granule_of(ir, NULL, check.size), width);
    tell(pass, check, gv_ir_offset(ir, gv_ir_address(load), gv_ir_i64(ir, check.offset)), details,
         load, check.offset);
  }
}

// A member of a kernel's `constant` reference is not followed, which spares every address that is
// computed from one.
static bool is_setting(const pass_t* pass, const gv_check_t* check, LLVMValueRef pointer) {
  const galvan_parameter_t* parameter = parameter_of(pass, check->origin);
  int64_t offset;
  return parameter && parameter->is_reference && !parameter->is_conditional &&
         gv_ir_space(pointer) == GV_IR_CONSTANT &&
         LLVMIsAArgument(gv_llvm_strip_offsets(pointer, pass->ir->module, &offset));
}

// The taints of what a write stores. `copied` has those that a copy has read from shared memory.
static LLVMValueRef taints_of_write(gv_ir_t* ir, LLVMValueRef write, uint32_t granule,
                                    LLVMValueRef copied) {
  gv_access_t accesses[2];
  if (copied) return copied;
  if (gv_accesses_of(ir, write, accesses) == 2) return gv_taints_read(ir, accesses, granule);
  LLVMValueRef taints = gv_taints_of(ir, LLVMGetOperand(write, !LLVMIsAStoreInst(write)), granule);
  if (!LLVMIsAAtomicCmpXchgInst(write)) return taints;
  return gv_ir_intrinsic(ir, "llvm.umax", ir->i64,
                         GV_VALUES(taints, gv_taints_of(ir, LLVMGetOperand(write, 2), 0)));
}

// Threadgroup memory keeps taints. For any other, one that is stored is a fault.
static LLVMValueRef tell_taints(gv_ir_t* ir, const gv_check_t* check, LLVMValueRef taints) {
  if (!check->granule) return taints;
  LLVMValueRef has_any = gv_ir_compare(ir, LLVMIntNE, taints, 0);
  gv_check_insert(ir, (gv_check_t){GV_ON_TAINTS}, has_any, NULL, taints);
  return gv_check_operand(ir, has_any);
}

// Of a copy, it is the same on both sides.
static uint32_t granule_of(const gv_ir_t* ir, const gv_access_t* access, uint32_t size) {
  LLVMValueRef instruction = access->instruction;
  bool is_copy = LLVMIsAMemIntrinsic(instruction) && !gv_ir_called(instruction, "llvm.memset");
  if (!is_copy && access->event != GV_ON_READ && access->event != GV_ON_WRITE) return 0;
  if (!is_copy && !gv_ir_address(instruction)) return 0;
  unsigned target = gv_ir_space(is_copy ? LLVMGetOperand(instruction, 0) : access->pointer);
  bool keeps_taints = target == GV_IR_THREAD || target == GV_IR_THREADGROUP;
  if (!keeps_taints && !LLVMIsALoadInst(instruction)) return 0;
  return gv_granule_of(ir, is_copy ? NULL : gv_ir_accessed_type(instruction), size);
}

static uint32_t constant_size(const gv_access_t* access) {
  return LLVMIsAConstantInt(access->size) ? (uint32_t)LLVMConstIntGetZExtValue(access->size) : 0;
}

// Returns the taints of what it reads, or NULL. `result` gets them from `offset` on.
static LLVMValueRef check_access(pass_t* pass, const gv_access_t* access, LLVMValueRef copied,
                                 LLVMValueRef result, uint32_t offset) {
  gv_ir_t* ir = pass->ir;
  if (gv_ir_space(access->pointer) == GV_IR_THREAD || LLVMIsNull(access->size)) return NULL;
  details_t details = {gv_origin_of(ir, &pass->origins, access->pointer)};
  gv_ir_before(ir, access->instruction);
  details.of_address = gv_taints_of(ir, access->pointer, 0);
  gv_check_t check = {access->event, flags_of(pass, access), constant_size(access),
                      .alignment = access->alignment, .type = gv_strict_type(access->instruction)};
  check.granule = granule_of(ir, access, check.size);
  if (LLVMIsAConstantInt(details.origin)) check.origin = LLVMConstIntGetZExtValue(details.origin);
  if (is_setting(pass, &check, access->pointer)) check.flags |= GV_SITE_USES;
  if (result == access->instruction && is_short_vector(LLVMTypeOf(result))) {
    check_components(pass, result, check, &details);
    return NULL;
  }
  if (gv_event_writes(check.event)) {
    details.of_value =
        tell_taints(ir, &check, taints_of_write(ir, access->instruction, check.granule, copied));
  }
  if (!check.size) details.extra = access->size;
  if (gv_has_value(check.event, check.size)) {
    details.extra = tell_value(ir, access->instruction, check.size);
  }
  return tell(pass, check, access->pointer, &details, result, offset);
}

static void check_instruction(pass_t* pass, LLVMValueRef instruction) {
  gv_ir_t* ir = pass->ir;
  gv_access_t accesses[2];
  size_t count = gv_accesses_of(ir, instruction, accesses);
  if (!count) return;
  LLVMValueRef result = LLVMTypeOf(instruction) == ir->none ? NULL : instruction;
  LLVMValueRef copied = check_access(pass, accesses, NULL, result, 0);
  if (count == 1) return;
  check_access(pass, accesses + 1, copied, NULL, 0);
  if (!copied || gv_ir_space(accesses[1].pointer) != GV_IR_THREAD) return;
  gv_ir_after(ir, instruction);
  gv_taints_write(ir, accesses + 1, granule_of(ir, accesses, constant_size(accesses)), copied);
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
      access.instruction =
          LLVMBuildLoad2(ir->b, are_neighbours ? LLVMTypeOf(pair) : element, pointer, "");
    }
    check_access(pass, &access, NULL, is_store ? NULL : call, i * width);
    gv_ir_replace(access.instruction, NULL);
    gv_ir_before(ir, call);
  }
}

void gv_sanitize_shared_accesses(gv_ir_kernel_t* kernel) {
  pass_t pass = {kernel, gv_ir_open(kernel->module)};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    check_instruction(&pass, instruction);
    if (gv_ir_called(instruction, "metal.matrix.load."))
      check_matrix_access(&pass, instruction, false);
    if (gv_ir_called(instruction, "metal.matrix.store."))
      check_matrix_access(&pass, instruction, true);
  }
  for (const answer_t* answer = pass.answers; answer; answer = answer->earlier) {
    gv_taints_add(pass.ir, answer->result, answer->taints, answer->granules);
  }
}
