// keep-variables: puts values in registers as an optimised build does, and leaves copies of the
// source's variables in memory for a debugger.
//
//   store x, %v       ->  store x, %v;  store x, %v.shown      and then SROA removes %v
//
// The passes that follow must see the same values with and without --debug, or a shuffle would read
// something else. A variable whose address escapes stays in memory in either build.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

#define PIN "metal.pin"

// Collects the instructions that write through `pointer`. Returns false if it escapes.
static bool find_writes(LLVMValueRef pointer, gv_values_t* writes) {
  GV_EACH (user, gv_ir_users(pointer)) {
    if (LLVMIsAGetElementPtrInst(user)) {
      if (!find_writes(user, writes)) return false;
    } else if (LLVMIsAStoreInst(user)) {
      if (LLVMGetOperand(user, 0) == pointer) return false;
      gv_values_add(writes, user);
    } else if (gv_ir_called(user, "llvm.mem")) {
      if (LLVMGetOperand(user, 0) == pointer) gv_values_add(writes, user);
    } else if (!LLVMIsALoadInst(user) && !gv_ir_called(user, PIN)) {
      return false;
    }
  }
  return true;
}

// The same place as `pointer`, in `shown`.
static LLVMValueRef mirror(gv_ir_t* ir, LLVMValueRef pointer, LLVMValueRef shown) {
  if (LLVMIsAAllocaInst(pointer)) return shown;
  gv_values_t operands = gv_ir_operands(pointer);
  operands.items[0] = mirror(ir, operands.items[0], shown);
  return gv_ir_repeat(ir, pointer, ir->pointer, operands);
}

static void show_copy(gv_ir_t* ir, LLVMValueRef pin, gv_values_t writes) {
  LLVMValueRef variable = LLVMGetOperand(pin, 0);
  gv_ir_before(ir, pin);
  LLVMValueRef shown = gv_ir_variable(ir, LLVMGetAllocatedType(variable));
  gv_llvm_move_declarations(variable, shown);
  LLVMSetOperand(pin, 0, shown);
  GV_EACH (write, writes) {
    unsigned target = LLVMIsAStoreInst(write) ? 1 : 0;
    gv_ir_before(ir, write);
    LLVMValueRef copy = LLVMInstructionClone(write);
    LLVMSetOperand(copy, target, mirror(ir, LLVMGetOperand(write, target), shown));
    LLVMInsertIntoBuilder(ir->b, copy);
  }
}

void gv_pass_keep_variables(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t pins = {0};
  GV_EACH (variable, gv_ir_all_instructions(kernel->module)) {
    if (!LLVMIsAAllocaInst(variable) || !gv_llvm_is_declared(variable)) continue;
    gv_ir_after(ir, variable);
    gv_values_add(&pins, gv_ir_call(ir, PIN, ir->none, GV_VALUES(variable)));
  }
  // Promoting a reference can show that what it refers to does not escape.
  for (size_t before = SIZE_MAX; pins.count < before;) {
    before = pins.count;
    gv_ir_run_llvm(kernel, "function(sroa<preserve-cfg>)");
    gv_values_t escaping = {0};
    GV_EACH (pin, pins) {
      gv_values_t writes = {0};
      if (find_writes(LLVMGetOperand(pin, 0), &writes)) {
        show_copy(ir, pin, writes);
      } else {
        gv_values_add(&escaping, pin);
      }
    }
    pins = escaping;
  }
  GV_EACH (pin, gv_ir_calls(kernel->module, PIN)) gv_ir_replace(pin, NULL);
}
