// Finding things in IR.
#ifndef GALVAN_COMPILER_IR_WALK_H
#define GALVAN_COMPILER_IR_WALK_H

#include "ir/containers.h"

// Those with a body.
gv_values_t gv_ir_functions(LLVMModuleRef module);
gv_values_t gv_ir_globals(LLVMModuleRef module);
gv_values_t gv_ir_instructions(LLVMValueRef function);
gv_values_t gv_ir_all_instructions(LLVMModuleRef module);
gv_values_t gv_ir_block_instructions(LLVMBasicBlockRef block);
gv_values_t gv_ir_phis(LLVMBasicBlockRef block);
// Each once.
gv_values_t gv_ir_users(LLVMValueRef value);
// A call's arguments, or all the operands of anything else.
gv_values_t gv_ir_operands(LLVMValueRef instruction);

// Blocks, as values.
gv_values_t gv_ir_blocks(LLVMValueRef function);
gv_values_t gv_ir_successors(LLVMBasicBlockRef block);
gv_values_t gv_ir_predecessors(LLVMBasicBlockRef block);

// The calls of every declared function whose name starts with `prefix`.
gv_values_t gv_ir_calls(LLVMModuleRef module, const char* prefix);

// The function that `value` calls directly, or NULL.
LLVMValueRef gv_ir_callee(LLVMValueRef value);

// If `value` calls a function whose name starts with `prefix`, the rest of that name. Or NULL.
const char* gv_ir_called(LLVMValueRef value, const char* prefix);

// Whether `value` is an operation whose result depends on which lanes are active.
bool gv_ir_joins_lanes(LLVMValueRef value);

// The address of a load, a store or an atomic instruction. Or NULL.
LLVMValueRef gv_ir_address(LLVMValueRef value);
// The type that such an instruction reads or writes.
LLVMTypeRef gv_ir_accessed_type(LLVMValueRef access);

// 0 for what is not an instruction.
LLVMOpcode gv_ir_opcode(LLVMValueRef value);
LLVMValueRef gv_ir_function_of(LLVMValueRef instruction);
const char* gv_ir_name(LLVMValueRef value);
unsigned gv_ir_space(LLVMValueRef pointer);
LLVMValueRef gv_ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);

// A vector's element, or the type itself.
LLVMTypeRef gv_ir_scalar_type(LLVMTypeRef type);
// `scalar`, or a vector of it that is as long as `shape`.
LLVMTypeRef gv_ir_type_like(LLVMTypeRef shape, LLVMTypeRef scalar);
bool gv_ir_is(LLVMTypeRef type, LLVMTypeKind kind);

#endif  // GALVAN_COMPILER_IR_WALK_H
