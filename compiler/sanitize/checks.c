#include "sanitize/checks.h"

#include <string.h>

#include "base/memory.h"

#define LIST_NAME "metal.checks"

LLVMValueRef gv_check_operand(gv_ir_t* ir, LLVMValueRef value) {
  if (!value) return gv_ir_i64(ir, 0);
  if (gv_ir_is(LLVMTypeOf(value), LLVMPointerTypeKind)) {
    return LLVMBuildPtrToInt(ir->b, value, ir->i64, "");
  }
  return LLVMBuildZExtOrBitCast(ir->b, value, ir->i64, "");
}

LLVMValueRef gv_check_pair(gv_ir_t* ir, LLVMValueRef low, LLVMValueRef high) {
  high = gv_ir_apply(ir, LLVMShl, gv_check_operand(ir, high), 32);
  return LLVMBuildOr(ir->b, high, gv_check_operand(ir, low), "");
}

LLVMValueRef gv_check_describe(const gv_ir_t* ir, gv_check_t check) {
  const char* subject = check.subject ? check.subject : "";
  LLVMValueRef fields[] = {
      gv_ir_i32(ir, check.event),
      gv_ir_i32(ir, check.flags),
      gv_ir_i32(ir, check.size),
      gv_ir_i32(ir, check.offset),
      gv_ir_i32(ir, check.alignment),
      gv_ir_i32(ir, check.granule),
      gv_ir_i32(ir, check.origin),
      gv_ir_i32(ir, check.type),
      LLVMMDStringInContext(ir->context, subject, strlen(subject)),
  };
  uint32_t index = LLVMGetNamedMetadataNumOperands(ir->module, LIST_NAME);
  LLVMAddNamedMetadataOperand(ir->module, LIST_NAME,
                              LLVMMDNodeInContext(ir->context, fields, GV_COUNT(fields)));
  return gv_ir_i32(ir, index);
}

static uint32_t number_in(LLVMValueRef node, unsigned index) {
  return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(node, index));
}

const gv_check_t* gv_check_list(const gv_ir_t* ir) {
  size_t count = LLVMGetNamedMetadataNumOperands(ir->module, LIST_NAME);
  LLVMValueRef* nodes = gv_ir_allocate(count, sizeof(LLVMValueRef));
  LLVMGetNamedMetadataOperands(ir->module, LIST_NAME, nodes);
  gv_check_t* checks = gv_ir_allocate(count, sizeof *checks);
  for (size_t i = 0; i < count; i++) {
    unsigned length;
    const char* subject = LLVMGetMDString(LLVMGetOperand(nodes[i], 8), &length);
    checks[i] = (gv_check_t){
        number_in(nodes[i], 0), number_in(nodes[i], 1), number_in(nodes[i], 2),
        number_in(nodes[i], 3), number_in(nodes[i], 4), number_in(nodes[i], 5),
        number_in(nodes[i], 6), number_in(nodes[i], 7), gv_ir_format("%.*s", (int)length, subject)};
  }
  return checks;
}

static LLVMValueRef call_checker(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition,
                                 LLVMValueRef a, LLVMValueRef b, unsigned answer_bits) {
  if (!condition) condition = LLVMConstAllOnes(ir->i1);
  if (LLVMIsNull(condition)) return NULL;
  a = gv_check_operand(ir, a);
  b = gv_check_operand(ir, b);
  LLVMValueRef call =
      gv_ir_call(ir, answer_bits ? gv_ir_format("metal.check.i%u", answer_bits) : "metal.check",
                 answer_bits ? LLVMIntTypeInContext(ir->context, answer_bits) : ir->none,
                 GV_VALUES(gv_check_describe(ir, check), condition, a, b));
  gv_ir_add_attribute(gv_ir_callee(call), "convergent", 0);
  gv_ir_add_attribute(gv_ir_callee(call), "nomerge", 0);
  gv_ir_add_attribute(gv_ir_callee(call), "nounwind", 0);
  return call;
}

void gv_check_insert(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition, LLVMValueRef a,
                     LLVMValueRef b) {
  call_checker(ir, check, condition, a, b, 0);
}

LLVMValueRef gv_check_ask(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition, LLVMValueRef a,
                          LLVMValueRef b, unsigned size) {
  unsigned bits = 8;
  while (bits < 8 * size) bits *= 2;
  return gv_check_operand(ir, call_checker(ir, check, condition, a, b, bits));
}

uint32_t gv_type_number(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type) > 8 ? LLVMGetIntTypeWidth(type) : 0;
    case LLVMHalfTypeKind: return 1;
    case LLVMBFloatTypeKind: return 2;
    case LLVMFloatTypeKind: return 3;
    default: return 0;
  }
}

uint32_t gv_strict_type(LLVMValueRef access) {
  return gv_ir_has_flag(access, GV_STRICT_FLAG) ? gv_type_number(gv_ir_accessed_type(access)) : 0;
}

static gv_event_t event_of(LLVMValueRef access) {
  switch (gv_ir_opcode(access)) {
    case LLVMLoad: return LLVMIsAtomic(access) ? GV_ON_ATOMIC_READ : GV_ON_READ;
    case LLVMStore: return LLVMIsAtomic(access) ? GV_ON_ATOMIC_WRITE : GV_ON_WRITE;
    case LLVMAtomicRMW:
      if (LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg) return GV_ON_ATOMIC_EXCHANGE;
      return GV_ON_ATOMIC_UPDATE;
    default: return GV_ON_ATOMIC_UPDATE;
  }
}

static gv_access_t access_of_argument(LLVMValueRef call, unsigned index, gv_event_t event) {
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
      call, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
  return (gv_access_t){call, LLVMGetOperand(call, index), LLVMGetOperand(call, 2),
                       alignment ? (uint32_t)LLVMGetEnumAttributeValue(alignment) : 1, event};
}

size_t gv_accesses_of(const gv_ir_t* ir, LLVMValueRef instruction, gv_access_t out_accesses[2]) {
  size_t count = 0;
  if (gv_ir_address(instruction)) {
    int64_t size = (int64_t)gv_ir_size(ir, gv_ir_accessed_type(instruction));
    out_accesses[count++] =
        (gv_access_t){instruction, gv_ir_address(instruction), gv_ir_i64(ir, size),
                      LLVMGetAlignment(instruction), event_of(instruction)};
  } else if (LLVMIsAMemIntrinsic(instruction)) {
    if (gv_ir_is(LLVMTypeOf(LLVMGetOperand(instruction, 1)), LLVMPointerTypeKind)) {
      out_accesses[count++] = access_of_argument(instruction, 1, GV_ON_READ);
    }
    out_accesses[count++] = access_of_argument(instruction, 0, GV_ON_WRITE);
  }
  return count;
}
