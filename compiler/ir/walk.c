#include "ir/walk.h"

#include <string.h>

#include "base/memory.h"

gv_values_t gv_ir_functions(LLVMModuleRef module) {
  gv_values_t found = {0};
  for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each)) {
    if (!LLVMIsDeclaration(each)) gv_values_add(&found, each);
  }
  return found;
}

gv_values_t gv_ir_globals(LLVMModuleRef module) {
  gv_values_t found = {0};
  for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each)) {
    gv_values_add(&found, each);
  }
  return found;
}

gv_values_t gv_ir_blocks(LLVMValueRef function) {
  gv_values_t found = {0};
  for (LLVMBasicBlockRef each = LLVMGetFirstBasicBlock(function); each;
       each = LLVMGetNextBasicBlock(each)) {
    gv_values_add(&found, LLVMBasicBlockAsValue(each));
  }
  return found;
}

static void add_block(gv_values_t* found, LLVMBasicBlockRef block) {
  for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
       each = LLVMGetNextInstruction(each)) {
    gv_values_add(found, each);
  }
}

static void add_function(gv_values_t* found, LLVMValueRef function) {
  GV_EACH (block, gv_ir_blocks(function)) add_block(found, LLVMValueAsBasicBlock(block));
}

gv_values_t gv_ir_block_instructions(LLVMBasicBlockRef block) {
  gv_values_t found = {0};
  add_block(&found, block);
  return found;
}

gv_values_t gv_ir_instructions(LLVMValueRef function) {
  gv_values_t found = {0};
  add_function(&found, function);
  return found;
}

gv_values_t gv_ir_all_instructions(LLVMModuleRef module) {
  gv_values_t found = {0};
  GV_EACH (function, gv_ir_functions(module)) add_function(&found, function);
  return found;
}

gv_values_t gv_ir_phis(LLVMBasicBlockRef block) {
  gv_values_t found = {0};
  for (LLVMValueRef each = LLVMGetFirstInstruction(block); LLVMIsAPHINode(each);
       each = LLVMGetNextInstruction(each)) {
    gv_values_add(&found, each);
  }
  return found;
}

gv_values_t gv_ir_users(LLVMValueRef value) {
  gv_values_t found = {0};
  gv_map_t seen = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    if (gv_table_mark(&seen, LLVMGetUser(use))) gv_values_add(&found, LLVMGetUser(use));
  }
  gv_map_free(&seen);
  return found;
}

gv_values_t gv_ir_operands(LLVMValueRef instruction) {
  gv_values_t found = {0};
  int count = LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) ? 1 : 0);
  for (int i = 0; i < count; i++) gv_values_add(&found, LLVMGetOperand(instruction, i));
  return found;
}

gv_values_t gv_ir_successors(LLVMBasicBlockRef block) {
  gv_values_t found = {0};
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
    gv_values_add(&found, LLVMBasicBlockAsValue(LLVMGetSuccessor(end, i)));
  }
  return found;
}

gv_values_t gv_ir_predecessors(LLVMBasicBlockRef block) {
  gv_values_t found = {0};
  GV_EACH (user, gv_ir_users(LLVMBasicBlockAsValue(block))) {
    gv_values_add(&found, LLVMBasicBlockAsValue(LLVMGetInstructionParent(user)));
  }
  return found;
}

gv_values_t gv_ir_calls(LLVMModuleRef module, const char* prefix) {
  gv_values_t found = {0};
  for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each)) {
    if (!LLVMIsDeclaration(each) || strncmp(gv_ir_name(each), prefix, strlen(prefix)) != 0)
      continue;
    GV_EACH (user, gv_ir_users(each)) {
      if (gv_ir_callee(user) == each) gv_values_add(&found, user);
    }
  }
  return found;
}

LLVMValueRef gv_ir_callee(LLVMValueRef value) {
  return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

const char* gv_ir_called(LLVMValueRef value, const char* prefix) {
  LLVMValueRef callee = gv_ir_callee(value);
  if (!callee || strncmp(gv_ir_name(callee), prefix, strlen(prefix)) != 0) return NULL;
  return gv_ir_name(callee) + strlen(prefix);
}

bool gv_ir_joins_lanes(LLVMValueRef value) {
  static const char* const prefixes[] = {"metal.ballot",      "metal.shuffle", "metal.offer",
                                         "metal.reduce.",     "metal.scan.",   "metal.matrix.",
                                         "metal.simd_barrier"};
  for (size_t i = 0; i < GV_COUNT(prefixes); i++) {
    if (gv_ir_called(value, prefixes[i])) return true;
  }
  return false;
}

LLVMValueRef gv_ir_address(LLVMValueRef value) {
  switch (gv_ir_opcode(value)) {
    case LLVMStore: return LLVMGetOperand(value, 1);
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(value, 0);
    default: return NULL;
  }
}

LLVMTypeRef gv_ir_accessed_type(LLVMValueRef access) {
  if (LLVMIsALoadInst(access)) return LLVMTypeOf(access);
  return LLVMTypeOf(LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 0 : 1));
}

LLVMOpcode gv_ir_opcode(LLVMValueRef value) { return LLVMGetInstructionOpcode(value); }

LLVMValueRef gv_ir_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

const char* gv_ir_name(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

unsigned gv_ir_space(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

LLVMValueRef gv_ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  unsigned i = 0;
  while (LLVMGetIncomingBlock(phi, i) != from) i++;
  return LLVMGetIncomingValue(phi, i);
}

bool gv_ir_is(LLVMTypeRef type, LLVMTypeKind kind) { return LLVMGetTypeKind(type) == kind; }

LLVMTypeRef gv_ir_scalar_type(LLVMTypeRef type) {
  return gv_ir_is(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
}

LLVMTypeRef gv_ir_type_like(LLVMTypeRef shape, LLVMTypeRef scalar) {
  if (!gv_ir_is(shape, LLVMVectorTypeKind)) return scalar;
  return LLVMVectorType(scalar, LLVMGetVectorSize(shape));
}
