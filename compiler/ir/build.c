#include "ir/build.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "llvm/bridge.h"

gv_ir_t* gv_ir_open(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  gv_ir_t* ir = gv_ir_allocate(1, sizeof *ir);
  *ir = (gv_ir_t){
      .b = LLVMCreateBuilderInContext(context),
      .module = module,
      .context = context,
      .layout = LLVMGetModuleDataLayout(module),
      .none = LLVMVoidTypeInContext(context),
      .i1 = LLVMInt1TypeInContext(context),
      .i8 = LLVMInt8TypeInContext(context),
      .i16 = LLVMInt16TypeInContext(context),
      .i32 = LLVMInt32TypeInContext(context),
      .i64 = LLVMInt64TypeInContext(context),
      .f32 = LLVMFloatTypeInContext(context),
      .pointer = LLVMPointerTypeInContext(context, 0),
  };
  return ir;
}

void gv_ir_before(gv_ir_t* ir, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(ir->b, instruction);
  LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(instruction));
}

void gv_ir_at_start(gv_ir_t* ir, LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
  if (first) {
    gv_ir_before(ir, first);
  } else {
    LLVMPositionBuilderAtEnd(ir->b, block);
  }
}

void gv_ir_after(gv_ir_t* ir, LLVMValueRef value) {
  if (LLVMIsAArgument(value)) {
    gv_ir_at_start(ir, LLVMGetEntryBasicBlock(LLVMGetParamParent(value)));
  } else if (LLVMIsAPHINode(value)) {
    gv_ir_at_start(ir, LLVMGetInstructionParent(value));
  } else {
    LLVMPositionBuilderBefore(ir->b, LLVMGetNextInstruction(value));
    LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(value));
  }
}

LLVMValueRef gv_ir_constant(LLVMTypeRef type, int64_t value) {
  return gv_llvm_integer(type, value);
}

LLVMValueRef gv_ir_float(LLVMTypeRef type, double value) { return LLVMConstReal(type, value); }
LLVMValueRef gv_ir_i32(const gv_ir_t* ir, int64_t value) { return gv_ir_constant(ir->i32, value); }
LLVMValueRef gv_ir_i64(const gv_ir_t* ir, int64_t value) { return gv_ir_constant(ir->i64, value); }

LLVMValueRef gv_ir_splat(gv_ir_t* ir, LLVMValueRef value, unsigned count) {
  LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), count));
  LLVMValueRef first = LLVMBuildInsertElement(ir->b, empty, value, gv_ir_i64(ir, 0), "");
  return LLVMBuildShuffleVector(ir->b, first, empty, LLVMConstNull(LLVMVectorType(ir->i32, count)),
                                "");
}

LLVMValueRef gv_ir_shuffle(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b, const int* indices,
                           unsigned count) {
  LLVMValueRef* mask = gv_ir_allocate(count, sizeof *mask);
  for (unsigned i = 0; i < count; i++) {
    mask[i] = indices[i] < 0 ? LLVMGetPoison(ir->i32) : gv_ir_i32(ir, indices[i]);
  }
  return LLVMBuildShuffleVector(ir->b, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                LLVMConstVector(mask, count), "");
}

LLVMValueRef gv_ir_apply(gv_ir_t* ir, LLVMOpcode opcode, LLVMValueRef a, int64_t constant) {
  return LLVMBuildBinOp(ir->b, opcode, a, gv_ir_constant(LLVMTypeOf(a), constant), "");
}

LLVMValueRef gv_ir_compare(gv_ir_t* ir, LLVMIntPredicate predicate, LLVMValueRef a,
                           int64_t constant) {
  return LLVMBuildICmp(ir->b, predicate, a, gv_ir_constant(LLVMTypeOf(a), constant), "");
}

LLVMValueRef gv_ir_offset(gv_ir_t* ir, LLVMValueRef pointer, LLVMValueRef bytes) {
  if (LLVMIsAConstantInt(bytes) && LLVMIsNull(bytes)) return pointer;
  return LLVMBuildGEP2(ir->b, ir->i8, pointer, &bytes, 1, "");
}

LLVMValueRef gv_ir_variable(gv_ir_t* ir, LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->b));
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
  LLVMDisposeBuilder(builder);
  return variable;
}

LLVMTypeRef gv_ir_function_type(LLVMTypeRef result, gv_values_t arguments) {
  LLVMTypeRef* types = gv_ir_allocate(arguments.count, sizeof *types);
  for (size_t i = 0; i < arguments.count; i++) types[i] = LLVMTypeOf(arguments.items[i]);
  return LLVMFunctionType(result, types, arguments.count, false);
}

LLVMValueRef gv_ir_call(gv_ir_t* ir, const char* name, LLVMTypeRef result, gv_values_t arguments) {
  LLVMTypeRef type = gv_ir_function_type(result, arguments);
  LLVMValueRef function = LLVMGetOrInsertFunction(ir->module, name, strlen(name), type);
  return LLVMBuildCall2(ir->b, type, function, arguments.items, arguments.count, "");
}

static LLVMValueRef call_intrinsic(gv_ir_t* ir, unsigned id, LLVMTypeRef result,
                                   gv_values_t arguments) {
  LLVMTypeRef type = gv_ir_function_type(result, arguments);
  LLVMValueRef function = gv_llvm_intrinsic(ir->module, id, type);
  return LLVMBuildCall2(ir->b, type, function, arguments.items, arguments.count, "");
}

LLVMValueRef gv_ir_intrinsic(gv_ir_t* ir, const char* name, LLVMTypeRef result,
                             gv_values_t arguments) {
  return call_intrinsic(ir, LLVMLookupIntrinsicID(name, strlen(name)), result, arguments);
}

static LLVMValueRef repeat(gv_ir_t* ir, LLVMValueRef instruction, LLVMTypeRef result,
                           gv_values_t operands) {
  const LLVMValueRef* in = operands.items;
  LLVMOpcode opcode = gv_ir_opcode(instruction);
  switch (opcode) {
    case LLVMCall:
      return call_intrinsic(ir, LLVMGetIntrinsicID(gv_ir_callee(instruction)), result, operands);
    case LLVMICmp: return LLVMBuildICmp(ir->b, LLVMGetICmpPredicate(instruction), in[0], in[1], "");
    case LLVMFCmp: return LLVMBuildFCmp(ir->b, LLVMGetFCmpPredicate(instruction), in[0], in[1], "");
    case LLVMSelect: return LLVMBuildSelect(ir->b, in[0], in[1], in[2], "");
    case LLVMFNeg: return LLVMBuildFNeg(ir->b, in[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(ir->b, in[0], "");
    case LLVMGetElementPtr:
      return LLVMBuildGEP2(ir->b, LLVMGetGEPSourceElementType(instruction), in[0],
                           operands.items + 1, operands.count - 1, "");
    default: break;
  }
  if (LLVMIsACastInst(instruction)) return LLVMBuildCast(ir->b, opcode, in[0], result, "");
  return LLVMBuildBinOp(ir->b, opcode, in[0], in[1], "");
}

LLVMValueRef gv_ir_repeat(gv_ir_t* ir, LLVMValueRef instruction, LLVMTypeRef result,
                          gv_values_t operands) {
  LLVMValueRef value = repeat(ir, instruction, result, operands);
  if (LLVMIsAInstruction(value) && !gv_values_have(&operands, value) &&
      LLVMCanValueUseFastMathFlags(value) && LLVMCanValueUseFastMathFlags(instruction)) {
    LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(instruction));
  }
  return value;
}

void gv_ir_replace(LLVMValueRef instruction, LLVMValueRef value) {
  if (value) LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

static unsigned attribute_kind(const char* name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void gv_ir_add_attribute(LLVMValueRef function, const char* name, uint64_t value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void gv_ir_remove_attribute(LLVMValueRef function, const char* name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

bool gv_ir_has_attribute(LLVMValueRef function, const char* name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

unsigned gv_ir_metadata_kind(LLVMValueRef value, const char* name) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), name, strlen(name));
}

void gv_ir_set_flag(LLVMValueRef instruction, const char* name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  LLVMSetMetadata(instruction, gv_ir_metadata_kind(instruction, name),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

bool gv_ir_has_flag(LLVMValueRef instruction, const char* name) {
  return LLVMGetMetadata(instruction, gv_ir_metadata_kind(instruction, name));
}

uint64_t gv_ir_size(const gv_ir_t* ir, LLVMTypeRef type) {
  return LLVMStoreSizeOfType(ir->layout, type);
}
