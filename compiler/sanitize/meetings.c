// check-meetings: tells the sanitizer where threads start, and where they meet or publish their
// writes, which is what orders their accesses.
//
//   metal.barrier(%flags)  ->  metal.check(site, true, %flags, 0); metal.barrier(%flags)
//
// This runs before any call is copied, so each barrier of the source, in each inlined call, is one
// site however the code is later arranged.
#include "base/memory.h"
#include "sanitize/checks.h"

enum { NO_OPERAND = -1, VARIABLE_ALIGNMENT = 16 };

static const struct {
  const char* prefix;
  gv_event_t event;
  int a, b;
} operations[] = {
    {"metal.barrier", GV_ON_BARRIER, 0, NO_OPERAND},
    {"metal.simd_barrier", GV_ON_SIMD_BARRIER, 0, NO_OPERAND},
    {"metal.fence", GV_ON_FENCE, 0, 1},
    {"metal.shuffle", GV_ON_SHUFFLE, 1, NO_OPERAND},
    {"metal.ballot", GV_ON_SIMD_FUNCTION, NO_OPERAND, NO_OPERAND},
    {"metal.reduce.", GV_ON_SIMD_FUNCTION, NO_OPERAND, NO_OPERAND},
    {"metal.scan.", GV_ON_SIMD_FUNCTION, NO_OPERAND, NO_OPERAND},
    {"metal.matrix.", GV_ON_MATRIX, NO_OPERAND, NO_OPERAND},
};

static LLVMValueRef operand(LLVMValueRef call, int index) {
  return index == NO_OPERAND ? NULL : LLVMGetOperand(call, index);
}

static void check_operation(gv_ir_t* ir, LLVMValueRef call) {
  for (size_t i = 0; i < GV_COUNT(operations); i++) {
    if (!gv_ir_called(call, operations[i].prefix)) continue;
    gv_ir_before(ir, call);
    gv_check_insert(ir, (gv_check_t){operations[i].event}, NULL, operand(call, operations[i].a),
                    operand(call, operations[i].b));
  }
  // The lanes make these accesses together, so they are ordered before what follows too.
  if (gv_ir_called(call, "metal.matrix.load.") || gv_ir_called(call, "metal.matrix.store.")) {
    gv_ir_after(ir, call);
    gv_check_insert(ir, (gv_check_t){GV_ON_SIMD_FUNCTION}, NULL, NULL, NULL);
  }
}

// An atomic that is not relaxed amounts to a fence as well.
static void check_ordering(gv_ir_t* ir, LLVMValueRef instruction) {
  if (!LLVMIsAtomic(instruction)) return;
  LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                    ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                    : LLVMGetOrdering(instruction);
  if (ordering <= LLVMAtomicOrderingMonotonic) return;
  gv_ir_before(ir, instruction);
  gv_check_insert(ir, (gv_check_t){GV_ON_FENCE}, NULL, gv_ir_i64(ir, GV_ALL_MEMORY),
                  gv_ir_i64(ir, GV_THREAD_SCOPE_DEVICE));
}

// The library has found that a texture is not what the kernel takes it for.
static void check_misfit(gv_ir_t* ir, LLVMValueRef call) {
  gv_ir_before(ir, call);
  gv_check_insert(ir, (gv_check_t){GV_ON_MISFIT}, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                  NULL);
  gv_ir_replace(call, NULL);
}

// The library knows a tensor's extents.
static void check_index(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef index = LLVMGetOperand(call, 0), extent = LLVMGetOperand(call, 1);
  gv_ir_before(ir, call);
  gv_check_insert(ir, (gv_check_t){GV_ON_TENSOR_INDEX},
                  LLVMBuildICmp(ir->b, LLVMIntUGE, index, extent, ""), index, extent);
  gv_ir_replace(call, NULL);
}

static void check_start(gv_ir_t* ir, const gv_map_t* names) {
  LLVMValueRef entry = LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME);
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry));
  while (LLVMIsAAllocaInst(first)) first = LLVMGetNextInstruction(first);
  gv_ir_before(ir, first);
  LLVMValueRef group[3];
  for (int axis = 0; axis < 3; axis++) {
    group[axis] = gv_ir_call(ir, "metal.input.threadgroup_position_in_grid", ir->i32,
                             GV_VALUES(gv_ir_i32(ir, axis)));
  }
  gv_check_insert(ir, (gv_check_t){GV_ON_START}, NULL, gv_check_pair(ir, group[0], group[1]),
                  group[2]);

  gv_map_t origins = {0};
  GV_EACH (variable, gv_origin_variables(ir->module)) {
    // Whether a cast pointer is aligned must not depend on where the linker puts the variable.
    LLVMSetAlignment(variable, GV_MAX(LLVMGetAlignment(variable), VARIABLE_ALIGNMENT));
    const gv_check_t check = {
        GV_ON_VARIABLE, gv_ir_space(variable) == GV_IR_THREADGROUP ? GV_SITE_THREADGROUP : 0,
        (uint32_t)LLVMABISizeOfType(ir->layout, LLVMGlobalGetValueType(variable)),
        .subject = gv_names_get(names, variable)};
    gv_check_insert(ir, check, NULL, variable, gv_origin_of(ir, &origins, variable));
  }
}

void gv_sanitize_meetings(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    check_operation(ir, instruction);
    check_ordering(ir, instruction);
  }
  GV_EACH (call, gv_ir_calls(ir->module, "metal.texture_misfit")) check_misfit(ir, call);
  GV_EACH (call, gv_ir_calls(ir->module, "metal.check_index")) check_index(ir, call);
  const gv_map_t names = gv_names_find(kernel);
  check_start(ir, &names);
}
