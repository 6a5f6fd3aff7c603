// bind: takes the kernel's arguments and threadgroup variables from gv_cpu_shared_t, and exports
// the description that tells the driver what to put there.
//
//   %parameter1   ->  shared->arguments[1]
//   @variable0    ->  shared->variables[0]
#include <stddef.h>

#include "cpu/passes.h"
#include "drivers/cpu/abi.h"
#include "llvm/bridge.h"

static LLVMValueRef read_address(gv_ir_t* ir, LLVMValueRef function, size_t field, size_t index,
                                 LLVMTypeRef type) {
  gv_ir_at_start(ir, LLVMGetEntryBasicBlock(function));
  LLVMValueRef shared = gv_ir_call(ir, GV_CPU_SHARED, ir->pointer, GV_NO_VALUES);
  return gv_cpu_read(ir, shared, field + index * sizeof(uint64_t), type);
}

static void bind_variable(gv_ir_t* ir, LLVMValueRef variable, size_t index) {
  gv_llvm_expand_constant_users(variable);
  gv_map_t addresses = {0};
  GV_EACH (user, gv_ir_users(variable)) {
    if (!LLVMIsAInstruction(user)) continue;
    LLVMValueRef function = gv_ir_function_of(user);
    LLVMValueRef address = gv_table_get(&addresses, function);
    if (!address) {
      address = read_address(ir, function, offsetof(gv_cpu_shared_t, variables), index,
                             LLVMTypeOf(variable));
      gv_table_put(&addresses, function, address);
    }
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
      if (LLVMGetOperand(user, i) == variable) LLVMSetOperand(user, i, address);
    }
  }
}

static void export(gv_ir_t* ir, const char* name, LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
}

static LLVMValueRef record(const gv_ir_t* ir, gv_values_t fields) {
  return LLVMConstStructInContext(ir->context, fields.items, fields.count, false);
}

static LLVMValueRef describe_variable(gv_ir_t* ir, LLVMValueRef variable) {
  uint64_t size = LLVMABISizeOfType(ir->layout, LLVMGlobalGetValueType(variable));
  return record(ir, GV_VALUES(gv_ir_i32(ir, (int64_t)size),
                              gv_ir_i32(ir, LLVMPreferredAlignmentOfGlobal(ir->layout, variable))));
}

void gv_cpu_bind(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  for (unsigned i = 0; i < LLVMCountParams(entry); i++) {
    LLVMValueRef parameter = LLVMGetParam(entry, i);
    if (!LLVMGetFirstUse(parameter)) continue;
    LLVMReplaceAllUsesWith(parameter, read_address(ir, entry, offsetof(gv_cpu_shared_t, arguments),
                                                   i, LLVMTypeOf(parameter)));
  }
  gv_values_t variables = {0};
  GV_EACH (global, gv_ir_globals(kernel->module)) {
    if (gv_ir_space(global) != GV_IR_THREADGROUP) continue;
    bind_variable(ir, global, variables.count);
    gv_values_add(&variables, describe_variable(ir, global));
  }
  if (LLVMCountParams(entry) > GV_CPU_MAX_ARGUMENTS || variables.count > GV_CPU_MAX_VARIABLES) {
    gv_ir_refuse(kernel, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)),
                 "the cpu driver's limits are %d parameters and %d threadgroup variables",
                 GV_CPU_MAX_ARGUMENTS, GV_CPU_MAX_VARIABLES);
  }
  if (gv_ir_calls(kernel->module, "metal.barrier").count ||
      gv_ir_calls(kernel->module, GV_CPU_YIELD).count) {
    kernel->traits |= GV_CPU_WAITS | GV_CPU_SEES_GROUPS;
  }
  export(ir, GV_CPU_DESCRIPTION_NAME,
         record(ir, GV_VALUES(gv_ir_i32(ir, GV_CPU_ABI_VERSION), gv_ir_i32(ir, kernel->traits),
                              gv_ir_i32(ir, LLVMCountParams(entry)),
                              gv_ir_i32(ir, (int64_t)variables.count), record(ir, variables))));
}
