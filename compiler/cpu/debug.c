// describe-lanes: tells a debugger that a thread's variable has a copy for each lane.
//
//   #dbg_declare(%copies, x: float)  ->  #dbg_declare(%copies, x: float[32])
//
// describe-threadgroup: tells it where a `threadgroup` variable is, which the driver decides.
//
//   @tile, !dbg tile  ->  store @tile, %address;  #dbg_declare(%address, tile, DW_OP_deref)
#include "cpu/debug.h"

#include <llvm-c/DebugInfo.h>

#include "drivers/cpu/abi.h"
#include "ir/build.h"
#include "ir/debug.h"

enum { DW_OP_DEREF = 6 };

void gv_cpu_describe_lanes(gv_ir_kernel_t* kernel) {
  LLVMContextRef context = LLVMGetModuleContext(kernel->module);
  LLVMDIBuilderRef builder = LLVMCreateDIBuilderDisallowUnresolved(kernel->module);
  LLVMMetadataRef lanes = LLVMDIBuilderGetOrCreateSubrange(builder, 0, GV_CPU_LANES);
  LLVMMetadataRef in_place = LLVMDIBuilderCreateExpression(builder, NULL, 0);
  gv_map_t done = {0};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
      if (!gv_ir_declares(record) || LLVMDbgVariableRecordGetExpression(record) != in_place)
        continue;
      LLVMMetadataRef variable = LLVMDbgVariableRecordGetVariable(record);
      if (!gv_table_mark(&done, variable)) continue;
      LLVMValueRef node = LLVMMetadataAsValue(context, variable);
      LLVMMetadataRef type = LLVMValueAsMetadata(LLVMGetOperand(node, GV_VARIABLE_TYPE));
      LLVMReplaceMDNodeOperandWith(node, GV_VARIABLE_TYPE,
                                   LLVMDIBuilderCreateArrayType(builder, 0, 0, type, &lanes, 1));
    }
  }
  LLVMDisposeDIBuilder(builder);
}

// A position directly in `scope`, for each copy of it that was inlined into `function`.
static gv_values_t instructions_in(LLVMValueRef function, LLVMMetadataRef scope) {
  gv_values_t found = {0};
  gv_map_t copies = {0};
  GV_EACH (instruction, gv_ir_instructions(function)) {
    LLVMMetadataRef position = LLVMInstructionGetDebugLoc(instruction);
    if (!position || LLVMIsAPHINode(instruction)) continue;
    if (gv_ir_subprogram(function, LLVMDILocationGetScope(position)) != scope) continue;
    LLVMMetadataRef call = LLVMDILocationGetInlinedAt(position);
    if (gv_table_mark(&copies, call ? call : scope)) gv_values_add(&found, instruction);
  }
  return found;
}

static void describe(gv_ir_t* ir, LLVMDIBuilderRef builder, LLVMValueRef global,
                     LLVMMetadataRef variable) {
  LLVMValueRef entry = LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME);
  LLVMValueRef node = LLVMMetadataAsValue(ir->context, variable);
  LLVMMetadataRef scope = gv_ir_subprogram(entry, LLVMDIVariableGetScope(variable));
  unsigned length;
  const char* name = LLVMGetMDString(LLVMGetOperand(node, GV_VARIABLE_NAME), &length);
  GV_EACH (instruction, instructions_in(entry, scope)) {
    LLVMMetadataRef local = LLVMDIBuilderCreateAutoVariable(
        builder, scope, name, length, LLVMDIVariableGetFile(variable),
        LLVMDIVariableGetLine(variable),
        LLVMValueAsMetadata(LLVMGetOperand(node, GV_VARIABLE_TYPE)), false, LLVMDIFlagZero, 0);
    gv_ir_at_start(ir, LLVMGetEntryBasicBlock(entry));
    LLVMValueRef address = gv_ir_variable(ir, LLVMTypeOf(global));
    gv_ir_after(ir, address);
    LLVMBuildStore(ir->b, global, address);
    LLVMDIBuilderInsertDeclareRecordBefore(
        builder, address, local,
        LLVMDIBuilderCreateExpression(builder, (uint64_t[]){DW_OP_DEREF}, 1),
        LLVMInstructionGetDebugLoc(instruction), instruction);
  }
  // The global's own description has no address, and would hide this one.
  LLVMReplaceMDNodeOperandWith(node, GV_VARIABLE_NAME, NULL);
  LLVMReplaceMDNodeOperandWith(node, GV_GLOBAL_SHOWN_NAME, NULL);
}

void gv_cpu_describe_threadgroup(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  LLVMDIBuilderRef builder = LLVMCreateDIBuilderDisallowUnresolved(kernel->module);
  GV_EACH (global, gv_ir_globals(kernel->module)) {
    LLVMMetadataRef description = gv_ir_global_metadata(global, "dbg");
    if (gv_ir_space(global) != GV_IR_THREADGROUP || !description) continue;
    describe(ir, builder, global, LLVMDIGlobalVariableExpressionGetVariable(description));
  }
  LLVMDisposeDIBuilder(builder);
}
