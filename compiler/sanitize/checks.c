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

static uint32_t add_to_list(const gv_ir_t* ir, gv_check_t check) {
  const char* subject = check.subject ? check.subject : "";
  LLVMValueRef fields[] = {
      gv_ir_i32(ir, check.event),     gv_ir_i32(ir, check.flags),
      gv_ir_i32(ir, check.size),      gv_ir_i32(ir, check.offset),
      gv_ir_i32(ir, check.alignment), LLVMMDStringInContext(ir->context, subject, strlen(subject)),
  };
  uint32_t index = LLVMGetNamedMetadataNumOperands(ir->module, LIST_NAME);
  LLVMAddNamedMetadataOperand(ir->module, LIST_NAME,
                              LLVMMDNodeInContext(ir->context, fields, GV_COUNT(fields)));
  return index;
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
    const char* subject = LLVMGetMDString(LLVMGetOperand(nodes[i], 5), &length);
    checks[i] = (gv_check_t){number_in(nodes[i], 0), number_in(nodes[i], 1),
                             number_in(nodes[i], 2), number_in(nodes[i], 3),
                             number_in(nodes[i], 4), gv_ir_format("%.*s", (int)length, subject)};
  }
  return checks;
}

void gv_check_insert(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition, LLVMValueRef a,
                     LLVMValueRef b) {
  if (!condition) condition = LLVMConstAllOnes(ir->i1);
  if (LLVMIsNull(condition)) return;
  a = gv_check_operand(ir, a);
  b = gv_check_operand(ir, b);
  LLVMValueRef site = gv_ir_i32(ir, add_to_list(ir, check));
  LLVMValueRef call = gv_ir_call(ir, "metal.check", ir->none, GV_VALUES(site, condition, a, b));
  gv_ir_add_attribute(gv_ir_callee(call), "convergent", 0);
  gv_ir_add_attribute(gv_ir_callee(call), "nomerge", 0);
  gv_ir_add_attribute(gv_ir_callee(call), "nounwind", 0);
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
