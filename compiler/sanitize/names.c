// What the source calls its variables, by their debug information.
#include <llvm-c/DebugInfo.h>

#include "ir/debug.h"
#include "sanitize/checks.h"

static char* text_in(LLVMValueRef node, unsigned index) {
  unsigned length = 0;
  LLVMValueRef operand = LLVMGetOperand(node, index);
  const char* text = operand ? LLVMGetMDString(operand, &length) : "";
  return gv_ir_format("%.*s", (int)length, text);
}

char* gv_names_of_variable(LLVMContextRef context, LLVMMetadataRef variable) {
  return text_in(LLVMMetadataAsValue(context, variable), GV_VARIABLE_NAME);
}

static char* name_of_global(LLVMContextRef context, LLVMValueRef global) {
  LLVMMetadataRef node = gv_ir_global_metadata(global, "metal.name");
  if (node) return text_in(LLVMMetadataAsValue(context, node), 0);
  node = gv_ir_global_metadata(global, "dbg");
  return node ? gv_names_of_variable(context, LLVMDIGlobalVariableExpressionGetVariable(node))
              : NULL;
}

static void add_declared(gv_map_t* names, LLVMContextRef context, LLVMValueRef instruction) {
  for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
       record = LLVMGetNextDbgRecord(record)) {
    if (!gv_ir_declares(record)) continue;
    LLVMValueRef variable = LLVMDbgVariableRecordGetValue(record, 0);
    if (!variable || gv_table_get(names, variable)) continue;
    gv_table_put(names, variable,
                 gv_names_of_variable(context, LLVMDbgVariableRecordGetVariable(record)));
  }
}

gv_map_t gv_names_find(const gv_ir_kernel_t* kernel) {
  LLVMContextRef context = LLVMGetModuleContext(kernel->module);
  gv_map_t names = {0};
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  for (unsigned i = 0; i < kernel->info.parameter_count; i++) {
    gv_table_put(&names, LLVMGetParam(entry, i), (void*)kernel->info.parameters[i]->name);
  }
  GV_EACH (global, gv_ir_globals(kernel->module)) {
    gv_table_put(&names, global, name_of_global(context, global));
  }
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    add_declared(&names, context, instruction);
  }
  return names;
}

const char* gv_names_get(const gv_map_t* names, LLVMValueRef variable) {
  const char* name = gv_table_get(names, variable);
  return name ? name : "";
}
