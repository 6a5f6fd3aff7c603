// narrow-stores: makes an assignment to a vector's components write only those components.
//
//   store (insertelement (load %p), %x, 1), %p  ->  store %x, (getelementptr %p, 0, 1)
//
// Clang rewrites the whole vector, which would undo what other threads store in the rest of it. In
// its own IR, nothing but such an assignment has this shape.
#include "ir/build.h"
#include "passes/passes.h"

static void store_component(gv_ir_t* ir, LLVMValueRef store, LLVMValueRef value,
                            LLVMValueRef index) {
  LLVMTypeRef vector = gv_ir_accessed_type(store);
  LLVMValueRef indices[] = {gv_ir_i32(ir, 0), index};
  LLVMValueRef address = LLVMBuildGEP2(ir->b, vector, gv_ir_address(store), indices, 2, "");
  LLVMValueRef narrow = LLVMBuildStore(ir->b, value, address);
  LLVMSetVolatile(narrow, LLVMGetVolatile(store));
  if (LLVMGetAlignment(store) < LLVMGetAlignment(narrow)) {
    LLVMSetAlignment(narrow, LLVMGetAlignment(store));
  }
}

static void store_swizzle(gv_ir_t* ir, LLVMValueRef store, LLVMValueRef shuffle) {
  int count = (int)LLVMGetNumMaskElements(shuffle);
  for (int i = 0; i < count; i++) {
    int from = LLVMGetMaskValue(shuffle, i) - count;
    if (from < 0) continue;
    LLVMValueRef value =
        LLVMBuildExtractElement(ir->b, LLVMGetOperand(shuffle, 1), gv_ir_i32(ir, from), "");
    store_component(ir, store, value, gv_ir_i32(ir, i));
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

void gv_pass_narrow_stores(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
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
      store_component(ir, store, LLVMGetOperand(changed, 1), LLVMGetOperand(changed, 2));
    } else {
      store_swizzle(ir, store, changed);
    }
    gv_ir_replace(store, NULL);
    erase_if_unused(changed);
    erase_if_unused(old);
  }
}
