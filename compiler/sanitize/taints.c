#include "sanitize/taints.h"

#include "base/memory.h"

static LLVMValueRef call_pure(gv_ir_t* ir, const char* prefix, LLVMTypeRef overload,
                              LLVMTypeRef result, gv_values_t arguments) {
  char* type = LLVMPrintTypeToString(overload);
  LLVMValueRef call = gv_ir_call(ir, gv_ir_format("%s%s", prefix, type), result, arguments);
  LLVMDisposeMessage(type);
  gv_ir_add_attribute(gv_ir_callee(call), "memory", 0);
  gv_ir_add_attribute(gv_ir_callee(call), "nounwind", 0);
  gv_ir_add_attribute(gv_ir_callee(call), "willreturn", 0);
  return call;
}

uint32_t gv_granule_of(const gv_ir_t* ir, LLVMTypeRef type, uint32_t size) {
  LLVMTypeRef scalar = type ? gv_ir_scalar_type(type) : ir->i8;
  bool is_float = gv_type_number(scalar) && !gv_ir_is(scalar, LLVMIntegerTypeKind);
  uint32_t granule =
      is_float || gv_ir_is(scalar, LLVMPointerTypeKind) ? (uint32_t)gv_ir_size(ir, scalar) : 1;
  while (8 * (uint64_t)granule < size) granule *= 2;
  return granule < size ? granule : 0;
}

unsigned gv_granule_count(gv_granules_t granules) {
  return granules.granule ? (granules.size + granules.granule - 1) / granules.granule : 1;
}

LLVMValueRef gv_taints_of(gv_ir_t* ir, LLVMValueRef value, uint32_t granule) {
  if (LLVMIsAConstant(value)) return gv_ir_i64(ir, 0);
  return call_pure(ir, GV_TAINTS_OF, LLVMTypeOf(value), ir->i64,
                   GV_VALUES(value, gv_ir_i32(ir, granule)));
}

void gv_taints_add(gv_ir_t* ir, LLVMValueRef value, LLVMValueRef taints, gv_granules_t granules) {
  if (LLVMIsNull(taints)) return;
  LLVMTypeRef type = LLVMTypeOf(value);
  gv_ir_after(ir, value);
  LLVMValueRef tainted =
      call_pure(ir, GV_TAINTED, type, type,
                GV_VALUES(LLVMGetPoison(type), taints, gv_ir_i32(ir, granules.offset),
                          gv_ir_i32(ir, granules.size), gv_ir_i32(ir, granules.granule)));
  LLVMReplaceAllUsesWith(value, tainted);
  LLVMSetOperand(tainted, 0, value);
}

LLVMValueRef gv_taints_read(gv_ir_t* ir, const gv_access_t* access, uint32_t granule) {
  return gv_ir_call(
      ir, GV_READ_TAINTS, ir->i64,
      GV_VALUES(access->pointer, gv_check_operand(ir, access->size), gv_ir_i32(ir, granule)));
}

void gv_taints_write(gv_ir_t* ir, const gv_access_t* access, uint32_t granule,
                     LLVMValueRef taints) {
  gv_ir_call(ir, GV_WRITE_TAINTS, ir->none,
             GV_VALUES(access->pointer, gv_check_operand(ir, access->size), gv_ir_i32(ir, granule),
                       taints));
}

LLVMValueRef gv_taints_unwritten(gv_ir_t* ir, LLVMTypeRef type, LLVMValueRef description) {
  return call_pure(ir, GV_UNWRITTEN, type, type, GV_VALUES(description));
}

bool gv_taints_is_call(LLVMValueRef value) {
  static const char* const prefixes[] = {GV_TAINTED,     GV_TAINTS_OF,    GV_UNWRITTEN,
                                         GV_READ_TAINTS, GV_WRITE_TAINTS, "metal.check"};
  for (size_t i = 0; i < GV_COUNT(prefixes); i++) {
    if (gv_ir_called(value, prefixes[i])) return true;
  }
  return false;
}
