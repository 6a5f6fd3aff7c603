// share-stack: makes room in each private variable for all the lanes of a SIMD-group.
//
//   float a[8];  a[i]   ->  float a[8][32];  a[i][lane]
//   float a[8];  f(a)   ->  float a[32][8];  f(a[lane])
//
// In the first form, lanes that use the same index use one vector. It needs every access to be in
// sight, and cuts each into units that no access or index splits.
#include "cpu/passes.h"
#include "drivers/cpu/abi.h"
#include "llvm/bridge.h"

enum { VECTOR_ALIGNMENT = 64, WIDEST_UNIT = 8 };

typedef struct uses_t {
  gv_values_t accesses;
  uint64_t size_bits;  // Of all their sizes and offsets together.
} uses_t;

static bool is_plain(const gv_ir_t* ir, LLVMValueRef access) {
  LLVMTypeRef type = gv_ir_accessed_type(access);
  if (gv_ir_is(type, LLVMStructTypeKind) || gv_ir_is(type, LLVMArrayTypeKind)) return false;
  return !LLVMIsAtomic(access) &&
         LLVMSizeOfTypeInBits(ir->layout, gv_ir_scalar_type(type)) % 8 == 0;
}

// Returns false if the variable's address escapes.
static bool find_uses(const gv_ir_t* ir, LLVMValueRef variable, uses_t* uses) {
  gv_values_t pointers = {0};
  gv_map_t seen = {0};
  gv_values_add(&pointers, variable);
  for (size_t i = 0; i < pointers.count; i++) {
    GV_EACH (user, gv_ir_users(pointers.items[i])) {
      if (gv_ir_address(user) == pointers.items[i] && is_plain(ir, user)) {
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointers.items[i]) return false;
        gv_values_add(&uses->accesses, user);
        uses->size_bits |= gv_ir_size(ir, gv_ir_scalar_type(gv_ir_accessed_type(user)));
      } else if (LLVMIsAICmpInst(user)) {
        GV_EACH (operand, gv_ir_operands(user)) {
          if (gv_llvm_object(operand) != variable) return false;
        }
      } else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) ||
                 LLVMIsASelectInst(user)) {
        if (gv_llvm_object(user) != variable) return false;
        if (LLVMIsAGetElementPtrInst(user)) {
          uses->size_bits |= ~gv_llvm_known_zeros(LLVMGetOperand(user, 1), ir->module);
        }
        if (gv_table_mark(&seen, user)) gv_values_add(&pointers, user);
      } else {
        return false;
      }
    }
  }
  return true;
}

static LLVMValueRef convert(gv_ir_t* ir, LLVMValueRef value, LLVMTypeRef type) {
  if (LLVMTypeOf(value) == type) return value;
  if (gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind)) {
    value = LLVMBuildPtrToInt(ir->b, value, ir->i64, "");
  }
  if (!gv_ir_is(type, LLVMPointerTypeKind)) return LLVMBuildBitCast(ir->b, value, type, "");
  return LLVMBuildIntToPtr(ir->b, LLVMBuildBitCast(ir->b, value, ir->i64, ""), type, "");
}

// The access's pointer is by now an offset from null.
static void interleave(gv_ir_t* ir, LLVMValueRef access, LLVMValueRef own, unsigned unit_size) {
  gv_ir_before(ir, access);
  LLVMTypeRef type = gv_ir_accessed_type(access), unit = gv_ir_scalar_type(type);
  if (gv_ir_size(ir, unit) != unit_size) unit = LLVMIntTypeInContext(ir->context, 8 * unit_size);
  unsigned count = gv_ir_size(ir, type) / unit_size;
  LLVMTypeRef units_type = count == 1 ? unit : LLVMVectorType(unit, count);
  LLVMValueRef offset = LLVMBuildPtrToInt(ir->b, gv_ir_address(access), ir->i64, "");
  LLVMValueRef first = gv_ir_offset(ir, own, gv_ir_apply(ir, LLVMMul, offset, GV_CPU_LANES));
  bool is_store = LLVMIsAStoreInst(access);
  LLVMValueRef units =
      is_store ? convert(ir, LLVMGetOperand(access, 0), units_type) : LLVMGetPoison(units_type);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef address =
        gv_ir_offset(ir, first, gv_ir_i64(ir, (int64_t)i * GV_CPU_LANES * unit_size));
    LLVMValueRef index = gv_ir_i32(ir, i);
    if (is_store) {
      LLVMBuildStore(ir->b, count == 1 ? units : LLVMBuildExtractElement(ir->b, units, index, ""),
                     address);
    } else {
      LLVMValueRef value = LLVMBuildLoad2(ir->b, unit, address, "");
      units = count == 1 ? value : LLVMBuildInsertElement(ir->b, units, value, index, "");
    }
  }
  gv_ir_replace(access, is_store ? NULL : convert(ir, units, type));
}

static void share(gv_ir_t* ir, LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGetAllocatedType(variable);
  uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
  if (count != 1) type = LLVMArrayType2(type, count);
  uint64_t stride = LLVMABISizeOfType(ir->layout, type);
  uses_t uses = {.size_bits = WIDEST_UNIT | stride};
  bool is_interleaved = !gv_llvm_is_declared(variable) && find_uses(ir, variable, &uses);
  if (is_interleaved) stride = uses.size_bits & -uses.size_bits;

  gv_ir_before(ir, variable);
  LLVMValueRef all = gv_ir_variable(ir, LLVMArrayType2(type, GV_CPU_LANES));
  LLVMSetAlignment(all, VECTOR_ALIGNMENT);
  gv_llvm_move_declarations(variable, all);
  LLVMValueRef lane = gv_ir_call(ir, GV_CPU_LANE, ir->i32, GV_NO_VALUES);
  LLVMValueRef own = gv_ir_offset(
      ir, all, gv_ir_apply(ir, LLVMMul, LLVMBuildZExt(ir->b, lane, ir->i64, ""), (int64_t)stride));
  gv_ir_replace(variable, is_interleaved ? LLVMConstNull(ir->pointer) : own);
  GV_EACH (access, is_interleaved ? uses.accesses : GV_NO_VALUES) {
    interleave(ir, access, own, (unsigned)stride);
  }
}

void gv_cpu_share_stack(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t variables = {0};
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    if (LLVMIsAAllocaInst(instruction)) gv_values_add(&variables, instruction);
  }
  GV_EACH (variable, variables) {
    if (LLVMIsAConstantInt(LLVMGetOperand(variable, 0))) {
      share(ir, variable);
    } else {
      gv_ir_refuse(kernel, variable, "arrays of variable length are not supported");
    }
  }
}
