// check-subscripts and check-locals: the bounds that are known when a kernel is compiled.
//
//   store x, gep [4 x i32] %a, 0, %i  ->  metal.check(site, %i >= 4, %i, 4); store ...
//   load (gep i32 %a, %i)             ->  metal.check(site, 4 * %i > 12, 4 * %i, 16); load ...
//
// A subscript is only checked where its element is read or written, so `&a[4]` is no fault.
// check-subscripts must run before `sroa`, which deletes accesses at stray constant offsets.
// check-locals runs after it, for the pointers that only `sroa` leads back to their variables.
#include "llvm/bridge.h"
#include "sanitize/taints.h"

#define CHECKED_FLAG "metal.in_bounds"

typedef struct bounds_t {
  gv_ir_t* ir;
  gv_map_t names;
  gv_access_t access;
  gv_map_t extents;
  LLVMValueRef object;  // What the access's pointer is made from, or NULL.
} bounds_t;

static bool is_gep(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static gv_check_t describe(const bounds_t* bounds, gv_event_t event) {
  return (gv_check_t){
      event, gv_event_writes(bounds->access.event) ? GV_SITE_WRITES : 0,
      .subject = bounds->object ? gv_names_get(&bounds->names, bounds->object) : ""};
}

// A stray read taints its value. That of a copy is not followed.
static void check_stray(const bounds_t* bounds, gv_check_t check, LLVMValueRef strays,
                        LLVMValueRef a, LLVMValueRef b) {
  gv_ir_t* ir = bounds->ir;
  LLVMValueRef instruction = bounds->access.instruction;
  if (check.flags & GV_SITE_WRITES || LLVMTypeOf(instruction) == ir->none) {
    check.flags |= GV_SITE_USES;
    gv_check_insert(ir, check, strays, a, b);
    return;
  }
  gv_taints_add(ir, instruction, gv_check_ask(ir, check, strays, a, b, 1), (gv_granules_t){0});
  gv_ir_before(ir, instruction);
}

static void check_index(const bounds_t* bounds, LLVMValueRef index, uint64_t length) {
  gv_ir_t* ir = bounds->ir;
  index = LLVMBuildSExtOrBitCast(ir->b, index, ir->i64, "");
  check_stray(bounds, describe(bounds, GV_ON_SUBSCRIPT),
              gv_ir_compare(ir, LLVMIntUGE, index, (int64_t)length), index,
              gv_ir_i64(ir, (int64_t)length));
}

// Subscripts --------------------------------------------------------------------------------------

// Whether `pointer` is a whole binding or variable, or the last member of a struct.
static bool is_at_end(LLVMValueRef pointer) {
  if (!is_gep(pointer)) return true;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  return gv_ir_is(type, LLVMStructTypeKind) && LLVMGetNumOperands(pointer) == 3 &&
         LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 2)) + 1 ==
             LLVMCountStructElementTypes(type);
}

// An array at the end of a buffer's struct often stands for as many elements as the buffer has. The
// checker knows the end of that and of every other shared memory.
static bool is_left_to_checker(LLVMValueRef array, LLVMTypeRef type) {
  if (gv_ir_space(array) == GV_IR_THREAD) return false;
  if (LLVMIsAGlobalVariable(array)) return LLVMGlobalGetValueType(array) == type;
  if (gv_ir_space(array) == GV_IR_THREADGROUP) return LLVMGetArrayLength2(type) <= 1;
  return is_at_end(array);
}

// Returns the type of the element.
static LLVMTypeRef check_indices(const bounds_t* bounds, LLVMValueRef gep) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  bool stays = LLVMIsNull(LLVMGetOperand(gep, 1));
  for (int i = 2; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    if (gv_ir_is(type, LLVMStructTypeKind)) {
      type = LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(index));
      continue;
    }
    if (gv_ir_is(type, LLVMVectorTypeKind)) {
      check_index(bounds, index, LLVMGetVectorSize(type));
    } else if (i > 2 || !stays || !is_left_to_checker(LLVMGetOperand(gep, 0), type)) {
      check_index(bounds, index, LLVMGetArrayLength2(type));
    }
    type = LLVMGetElementType(type);
  }
  return type;
}

// Follows the pointer as far as each step goes to a part of what the one before gave. Returns
// whether those steps keep the access inside a local variable.
static bool check_subscripts(const bounds_t* bounds) {
  const gv_ir_t* ir = bounds->ir;
  LLVMValueRef pointer = bounds->access.pointer;
  LLVMValueRef size = bounds->access.size;
  uint64_t needed = LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : UINT64_MAX;
  bool fits = true;
  for (; is_gep(pointer); pointer = LLVMGetOperand(pointer, 0)) {
    LLVMTypeRef element = check_indices(bounds, pointer);
    if (!LLVMIsNull(LLVMGetOperand(pointer, 1))) return false;
    fits &= needed <= LLVMABISizeOfType(ir->layout, element);
    needed = LLVMABISizeOfType(ir->layout, LLVMGetGEPSourceElementType(pointer));
  }
  return fits && LLVMIsAAllocaInst(pointer) &&
         needed <= LLVMABISizeOfType(ir->layout, LLVMGetAllocatedType(pointer));
}

static void check_component(bounds_t* bounds, LLVMValueRef instruction) {
  bool writes = LLVMIsAInsertElementInst(instruction);
  LLVMValueRef vector = LLVMGetOperand(instruction, 0);
  bounds->access = (gv_access_t){instruction, .event = writes ? GV_ON_WRITE : GV_ON_READ};
  bounds->object = LLVMIsALoadInst(vector) ? gv_llvm_object(gv_ir_address(vector)) : NULL;
  check_index(bounds, LLVMGetOperand(instruction, writes ? 2 : 1),
              LLVMGetVectorSize(LLVMTypeOf(vector)));
}

// Local variables ---------------------------------------------------------------------------------

static LLVMValueRef offset_in_object(const bounds_t* bounds, LLVMValueRef pointer) {
  gv_ir_t* ir = bounds->ir;
  LLVMValueRef offset = gv_ir_i64(ir, 0);
  for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
    offset = LLVMBuildAdd(ir->b, offset, gv_llvm_offset(ir->b, pointer), "");
  }
  if (pointer == bounds->object) return offset;
  return LLVMBuildAdd(ir->b, offset, LLVMBuildPtrDiff2(ir->b, ir->i8, pointer, bounds->object, ""),
                      "");
}

// A pointer that is made from a struct's array stays in that array.
static void check_member(const bounds_t* bounds) {
  gv_ir_t* ir = bounds->ir;
  LLVMValueRef step = bounds->access.pointer;
  if (!LLVMIsAGetElementPtrInst(step) || LLVMGetNumOperands(step) != 2) return;
  LLVMValueRef first = LLVMGetOperand(step, 0);
  if (!LLVMIsAGetElementPtrInst(first) || LLVMGetNumOperands(first) != 3) return;
  LLVMTypeRef array = LLVMGetGEPSourceElementType(first);
  LLVMValueRef member = LLVMGetOperand(first, 0);
  if (!gv_ir_is(array, LLVMArrayTypeKind) || !LLVMIsAGetElementPtrInst(member) ||
      !gv_ir_is(LLVMGetGEPSourceElementType(member), LLVMStructTypeKind) ||
      LLVMGetElementType(array) != LLVMGetGEPSourceElementType(step) ||
      !LLVMIsNull(LLVMGetOperand(first, 1))) {
    return;
  }
  LLVMValueRef indices[] = {LLVMGetOperand(first, 2), LLVMGetOperand(step, 1)};
  for (size_t i = 0; i < 2; i++)
    indices[i] = LLVMBuildSExtOrBitCast(ir->b, indices[i], ir->i64, "");
  check_index(bounds, LLVMBuildAdd(ir->b, indices[0], indices[1], ""), LLVMGetArrayLength2(array));
}

// Returns false if the access is not known to be to a local variable.
static bool check_local(const bounds_t* bounds) {
  gv_ir_t* ir = bounds->ir;
  if (!LLVMIsAAllocaInst(bounds->object) || !LLVMIsAConstantInt(bounds->access.size)) return false;
  check_member(bounds);
  int64_t room = (int64_t)LLVMABISizeOfType(ir->layout, LLVMGetAllocatedType(bounds->object));
  gv_check_t check = describe(bounds, GV_ON_LOCAL_ACCESS);
  check.size = (uint32_t)LLVMConstIntGetZExtValue(bounds->access.size);
  LLVMValueRef offset = offset_in_object(bounds, bounds->access.pointer);
  LLVMValueRef strays =
      check.size > room ? NULL : gv_ir_compare(ir, LLVMIntUGT, offset, room - check.size);
  check_stray(bounds, check, strays, offset, gv_ir_i64(ir, room));
  return true;
}

// The variable is found as the kernel runs.
static void check_through_pointer(bounds_t* bounds) {
  gv_ir_t* ir = bounds->ir;
  LLVMValueRef extent = gv_extent_of(ir, &bounds->extents, bounds->access.pointer);
  gv_ir_before(ir, bounds->access.instruction);
  gv_check_t check = describe(bounds, GV_ON_LOCAL_ACCESS);
  check.size = (uint32_t)LLVMConstIntGetZExtValue(bounds->access.size);
  LLVMValueRef room = gv_ir_apply(ir, LLVMLShr, extent, GV_EXTENT_SHIFT);
  LLVMValueRef start = gv_ir_apply(ir, LLVMAnd, extent, (INT64_C(1) << GV_EXTENT_SHIFT) - 1);
  LLVMValueRef offset =
      LLVMBuildSub(ir->b, gv_check_operand(ir, bounds->access.pointer), start, "");
  LLVMValueRef limit =
      gv_ir_intrinsic(ir, "llvm.usub.sat", ir->i64, GV_VALUES(room, gv_ir_i64(ir, check.size - 1)));
  check_stray(bounds, check,
              LLVMBuildAnd(ir->b, gv_ir_compare(ir, LLVMIntNE, room, 0),
                           LLVMBuildICmp(ir->b, LLVMIntUGE, offset, limit, ""), ""),
              offset, room);
}

static void check_type(const bounds_t* bounds) {
  uint32_t type = gv_strict_type(bounds->access.instruction);
  if (!type || !LLVMIsAAllocaInst(bounds->object)) return;
  LLVMTypeRef declared = LLVMGetAllocatedType(bounds->object);
  while (gv_ir_is(declared, LLVMArrayTypeKind)) declared = LLVMGetElementType(declared);
  if (!gv_type_number(declared) || gv_type_number(declared) == type) return;
  gv_check_insert(bounds->ir, describe(bounds, GV_ON_PUN), NULL, NULL, NULL);
}

// The passes --------------------------------------------------------------------------------------

static void check_accesses(bounds_t* bounds, LLVMValueRef instruction, bool has_subscripts) {
  gv_access_t accesses[2];
  size_t count = gv_accesses_of(bounds->ir, instruction, accesses);
  bool is_checked = count > 0;
  for (size_t i = 0; i < count; i++) {
    bounds->access = accesses[i];
    bounds->object = gv_llvm_object(accesses[i].pointer);
    if (has_subscripts) check_type(bounds);
    if (has_subscripts && check_subscripts(bounds)) continue;
    if (gv_ir_space(accesses[i].pointer) != GV_IR_THREAD || check_local(bounds)) continue;
    is_checked = false;
    if (!has_subscripts && LLVMIsAConstantInt(accesses[i].size)) check_through_pointer(bounds);
  }
  if (is_checked && has_subscripts) gv_ir_set_flag(instruction, CHECKED_FLAG);
}

void gv_sanitize_subscripts(gv_ir_kernel_t* kernel) {
  bounds_t bounds = {gv_ir_open(kernel->module), gv_names_find(kernel)};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    gv_ir_before(bounds.ir, instruction);
    if (kernel->options.debug && LLVMIsAAllocaInst(instruction) &&
        gv_llvm_is_declared(instruction)) {
      gv_ir_set_flag(instruction, GV_SHOWN_FLAG);
    }
    check_accesses(&bounds, instruction, true);
    if (LLVMIsAInsertElementInst(instruction) || LLVMIsAExtractElementInst(instruction)) {
      check_component(&bounds, instruction);
    }
  }
}

void gv_sanitize_locals(gv_ir_kernel_t* kernel) {
  bounds_t bounds = {gv_ir_open(kernel->module), gv_names_find(kernel)};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    gv_ir_before(bounds.ir, instruction);
    if (!gv_ir_has_flag(instruction, CHECKED_FLAG)) check_accesses(&bounds, instruction, false);
  }
}
