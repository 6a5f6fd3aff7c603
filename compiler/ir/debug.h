// Reading debug information.
#ifndef GALVAN_COMPILER_IR_DEBUG_H
#define GALVAN_COMPILER_IR_DEBUG_H

#include <llvm-c/Core.h>
#include <stdbool.h>

// Operands of a DILocalVariable or a DIGlobalVariable.
enum { GV_VARIABLE_NAME = 1, GV_VARIABLE_TYPE = 3, GV_GLOBAL_SHOWN_NAME = 4 };

enum { GV_FUNCTION_NAME = 2 };  // Of a DISubprogram.

// Whether it is a #dbg_declare.
bool gv_ir_declares(LLVMDbgRecordRef record);

// A global's metadata of this kind, or NULL.
LLVMMetadataRef gv_ir_global_metadata(LLVMValueRef global, const char* kind);

// The DISubprogram around a scope of `function`.
LLVMMetadataRef gv_ir_subprogram(LLVMValueRef function, LLVMMetadataRef scope);

#endif  // GALVAN_COMPILER_IR_DEBUG_H
