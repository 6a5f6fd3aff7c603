// move-constants: puts `constant` memory, for which PTX has no such space, among generic addresses.
//
//   load ptr addrspace(2) (gep %argument, 8)   ->   load ptr (gep %its_generic_form, 8)
//
// LLVM then works out which loads read the launch's parameters and which read device memory. A
// `constant` pointer that is kept in memory or passed to a function holds its generic address.
#include "cuda/machine.h"
#include "llvm/bridge.h"

typedef struct mover_t {
  gv_ir_t* ir;
  gv_map_t generic;
} mover_t;

static bool is_constant_pointer(LLVMValueRef value) {
  return gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind) && gv_ir_space(value) == GV_IR_CONSTANT;
}

static LLVMValueRef same_bits(gv_ir_t* ir, LLVMValueRef pointer, LLVMTypeRef type) {
  return LLVMBuildIntToPtr(ir->b, LLVMBuildPtrToInt(ir->b, pointer, ir->i64, ""), type, "");
}

static LLVMValueRef generic_form(mover_t* mover, LLVMValueRef pointer);

static LLVMValueRef copy_phi(mover_t* mover, LLVMValueRef phi) {
  gv_ir_before(mover->ir, phi);
  LLVMValueRef copy = LLVMBuildPhi(mover->ir->b, mover->ir->pointer, "");
  gv_table_put(&mover->generic, phi, copy);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = generic_form(mover, LLVMGetIncomingValue(phi, i));
    LLVMAddIncoming(copy, &value, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, i)}, 1);
  }
  return copy;
}

static LLVMValueRef copy(mover_t* mover, LLVMValueRef pointer) {
  gv_ir_t* ir = mover->ir;
  LLVMOpcode opcode = gv_ir_opcode(pointer);
  if (opcode == LLVMAddrSpaceCast && gv_ir_space(LLVMGetOperand(pointer, 0)) == GV_IR_THREAD) {
    return LLVMGetOperand(pointer, 0);
  }
  if (opcode == LLVMPHI) return copy_phi(mover, pointer);
  if (opcode == LLVMGetElementPtr || opcode == LLVMSelect) {
    gv_values_t operands = gv_ir_operands(pointer);
    for (size_t i = 0; i < operands.count; i++) {
      if (is_constant_pointer(operands.items[i])) {
        operands.items[i] = generic_form(mover, operands.items[i]);
      }
    }
    gv_ir_before(ir, pointer);
    return gv_ir_repeat(ir, pointer, ir->pointer, operands);
  }
  if (LLVMIsAConstant(pointer)) return same_bits(ir, pointer, ir->pointer);
  // LLVM would turn a plain round trip through an integer into a cast, which it cannot lower.
  gv_ir_after(ir, pointer);
  LLVMValueRef bits = gv_cuda_ptx(ir, "mov.b64 $0, $1;", "=l,l", GV_CUDA_PURE, ir->i64,
                                  GV_VALUES(LLVMBuildPtrToInt(ir->b, pointer, ir->i64, "")));
  return LLVMBuildIntToPtr(ir->b, bits, ir->pointer, "");
}

static LLVMValueRef generic_form(mover_t* mover, LLVMValueRef pointer) {
  LLVMValueRef known = gv_table_get(&mover->generic, pointer);
  if (!known) gv_table_put(&mover->generic, pointer, known = copy(mover, pointer));
  return known;
}

static void move_variable(mover_t* mover, LLVMValueRef old) {
  gv_ir_t* ir = mover->ir;
  LLVMValueRef variable = LLVMAddGlobalInAddressSpace(ir->module, LLVMGlobalGetValueType(old),
                                                      "constant", GV_IR_DEVICE);
  LLVMSetInitializer(variable, LLVMGetInitializer(old));
  LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  LLVMSetAlignment(variable, LLVMGetAlignment(old));
  gv_table_put(&mover->generic, old, LLVMConstAddrSpaceCast(variable, ir->pointer));
  gv_llvm_expand_constant_users(old);
}

void gv_cuda_move_constants(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  mover_t mover = {ir};
  gv_values_t variables = {0};
  GV_EACH (variable, gv_ir_globals(ir->module)) {
    if (gv_ir_space(variable) == GV_IR_CONSTANT) gv_values_add(&variables, variable);
  }
  GV_EACH (variable, variables) move_variable(&mover, variable);
  gv_values_t instructions = gv_ir_all_instructions(ir->module);
  GV_EACH (access, instructions) {
    LLVMValueRef address = gv_ir_address(access);
    if (!address || !is_constant_pointer(address)) continue;
    LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, generic_form(&mover, address));
    // The assembler may start such a load before the previous kernel's writes have landed.
    LLVMSetMetadata(access, gv_ir_metadata_kind(access, "invariant.load"), NULL);
  }
  GV_EACH (cast, instructions) {
    if (!LLVMIsAAddrSpaceCastInst(cast)) continue;
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (!is_constant_pointer(cast) && !is_constant_pointer(source)) continue;
    gv_ir_before(ir, cast);
    gv_ir_replace(cast, same_bits(ir, source, LLVMTypeOf(cast)));
  }
  GV_EACH (old, variables) {
    LLVMReplaceAllUsesWith(old, same_bits(ir, gv_table_get(&mover.generic, old), LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
  }
}
