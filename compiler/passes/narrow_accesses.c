// narrow-accesses: makes a use of a vector's components touch only those components.
//
//   store (insertelement (load %p), %x, 1), %p  ->  store %x, (getelementptr %p, 0, 1)
//   extractelement (load %p), 1                 ->  load (getelementptr %p, 0, 1)
//
// Clang rewrites the whole vector, which would undo what other threads store in the rest of it. In
// its own IR, nothing but such an assignment has this shape.
#include "ir/build.h"
#include "passes/passes.h"

// Stores `value` in one component of what `whole` accesses, or loads that if `value` is NULL.
static LLVMValueRef access_component(gv_ir_t* ir, LLVMValueRef whole, LLVMValueRef value,
                                     LLVMValueRef index) {
  LLVMTypeRef vector = gv_ir_accessed_type(whole);
  LLVMValueRef indices[] = {gv_ir_i32(ir, 0), index};
  LLVMValueRef address = LLVMBuildGEP2(ir->b, vector, gv_ir_address(whole), indices, 2, "");
  LLVMValueRef narrow = value ? LLVMBuildStore(ir->b, value, address)
                              : LLVMBuildLoad2(ir->b, LLVMGetElementType(vector), address, "");
  LLVMSetVolatile(narrow, LLVMGetVolatile(whole));
  if (LLVMGetAlignment(whole) < LLVMGetAlignment(narrow)) {
    LLVMSetAlignment(narrow, LLVMGetAlignment(whole));
  }
  return narrow;
}

static void store_swizzle(gv_ir_t* ir, LLVMValueRef store, LLVMValueRef shuffle) {
  int count = (int)LLVMGetNumMaskElements(shuffle);
  for (int i = 0; i < count; i++) {
    int from = LLVMGetMaskValue(shuffle, i) - count;
    if (from < 0) continue;
    LLVMValueRef value =
        LLVMBuildExtractElement(ir->b, LLVMGetOperand(shuffle, 1), gv_ir_i32(ir, from), "");
    access_component(ir, store, value, gv_ir_i32(ir, i));
  }
}

static bool keeps_the_rest(LLVMValueRef shuffle) {
  int count = (int)LLVMGetNumMaskElements(shuffle);
  for (int i = 0; i < count; i++) {
    int from = LLVMGetMaskValue(shuffle, i);
    if (from != i && from < count) return false;
  }
  return true;
}

static bool assigns_components(LLVMValueRef store) {
  LLVMValueRef changed = LLVMGetOperand(store, 0);
  if (!LLVMIsAInsertElementInst(changed) &&
      !(LLVMIsAShuffleVectorInst(changed) && keeps_the_rest(changed))) {
    return false;
  }
  LLVMValueRef old = LLVMGetOperand(changed, 0);
  return LLVMIsALoadInst(old) && gv_ir_address(old) == gv_ir_address(store) &&
         LLVMTypeOf(old) == LLVMTypeOf(changed);
}

static void erase_if_unused(LLVMValueRef instruction) {
  if (!LLVMGetFirstUse(instruction)) gv_ir_replace(instruction, NULL);
}

// The index can be computed after the load, by code that stores nothing.
static void narrow_load(gv_ir_t* ir, LLVMValueRef load) {
  gv_values_t users = gv_ir_users(load);
  if (users.count != 1 || !LLVMIsAExtractElementInst(users.items[0])) return;
  if (LLVMGetOperand(users.items[0], 0) != load) return;
  for (LLVMValueRef each = load; each != users.items[0]; each = LLVMGetNextInstruction(each)) {
    if (!each || LLVMIsAStoreInst(each) || LLVMIsACallInst(each)) return;
  }
  gv_ir_before(ir, users.items[0]);
  gv_ir_replace(users.items[0],
                access_component(ir, load, NULL, LLVMGetOperand(users.items[0], 1)));
  gv_ir_replace(load, NULL);
}

void gv_pass_narrow_accesses(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t loads = {0};
  GV_EACH (load, gv_ir_all_instructions(kernel->module)) {
    if (LLVMIsALoadInst(load) && gv_ir_space(gv_ir_address(load)) != GV_IR_THREAD) {
      gv_values_add(&loads, load);
    }
  }
  GV_EACH (load, loads) narrow_load(ir, load);
  gv_values_t stores = {0};
  GV_EACH (store, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsAStoreInst(store) || gv_ir_space(gv_ir_address(store)) == GV_IR_THREAD) continue;
    if (assigns_components(store)) gv_values_add(&stores, store);
  }
  GV_EACH (store, stores) {
    LLVMValueRef changed = LLVMGetOperand(store, 0);
    LLVMValueRef old = LLVMGetOperand(changed, 0);
    gv_ir_before(ir, store);
    if (LLVMIsAInsertElementInst(changed)) {
      access_component(ir, store, LLVMGetOperand(changed, 1), LLVMGetOperand(changed, 2));
    } else {
      store_swizzle(ir, store, changed);
    }
    gv_ir_replace(store, NULL);
    erase_if_unused(changed);
    erase_if_unused(old);
  }
}
