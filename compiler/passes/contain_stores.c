// contain-stores: makes a store outside a local array harmless.
//
//   float a[4];  a[i] = x  ->  float a[5];  a[min(i, 4u)] = x
//
// On Apple GPUs such an array is in registers, so the store changes nothing, and shipping kernels
// have them. Here it would change another variable. This runs once the arrays that can be
// registers have become so. It follows indices, and not a pointer that a loop advances.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

typedef struct array_t {
  LLVMValueRef variable;
  gv_values_t stores;
  uint64_t spare_size;
} array_t;

static void find_stores(const gv_ir_t* ir, array_t* array, LLVMValueRef pointer, bool is_fixed) {
  GV_EACH (user, gv_ir_users(pointer)) {
    if (LLVMIsAGetElementPtrInst(user)) {
      int64_t offset;
      find_stores(ir, array, user,
                  gv_llvm_strip_offsets(user, ir->module, &offset) == array->variable);
    } else if (!is_fixed && LLVMIsAStoreInst(user) && gv_ir_address(user) == pointer) {
      gv_values_add(&array->stores, user);
      uint64_t size = gv_ir_size(ir, gv_ir_accessed_type(user));
      if (size > array->spare_size) array->spare_size = size;
    }
  }
}

static void contain(gv_ir_t* ir, const array_t* array) {
  enum { ALIGNMENT = 16 };
  LLVMValueRef variable = array->variable;
  uint64_t size = LLVMABISizeOfType(ir->layout, LLVMGetAllocatedType(variable));
  uint64_t spare = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  GV_EACH (store, array->stores) {
    gv_ir_before(ir, store);
    LLVMValueRef offset = gv_ir_i64(ir, 0);
    for (LLVMValueRef at = gv_ir_address(store); at != variable; at = LLVMGetOperand(at, 0)) {
      offset = LLVMBuildAdd(ir->b, offset, gv_llvm_offset(ir->b, at), "");
    }
    offset =
        gv_ir_intrinsic(ir, "llvm.umin", ir->i64, GV_VALUES(offset, gv_ir_i64(ir, (int64_t)spare)));
    LLVMSetOperand(store, 1, gv_ir_offset(ir, variable, offset));
  }
  gv_ir_before(ir, variable);
  uint64_t extra = (array->spare_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  LLVMValueRef larger = LLVMBuildAlloca(ir->b, LLVMArrayType2(ir->i8, spare + extra), "");
  LLVMSetAlignment(larger, LLVMGetAlignment(variable));
  gv_llvm_move_declarations(variable, larger);
  gv_ir_replace(variable, larger);
}

void gv_pass_contain_stores(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsAAllocaInst(instruction)) continue;
    LLVMValueRef count = LLVMGetOperand(instruction, 0);
    if (!LLVMIsAConstantInt(count) || LLVMConstIntGetZExtValue(count) != 1) continue;
    array_t array = {instruction};
    find_stores(ir, &array, instruction, true);
    if (array.stores.count) contain(ir, &array);
  }
}
