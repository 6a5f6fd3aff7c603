// check-meetings: tells the sanitizer where threads start, and where they meet or publish their
// writes, which is what orders their accesses.
//
//   metal.barrier(%flags)  ->  metal.check(site, true, %flags, 0); metal.barrier(%flags)
//
// This runs before any call is copied, so each barrier of the source, in each inlined call, is one
// site however the code is later arranged.
#include "base/memory.h"
#include "sanitize/taints.h"

enum { NO_OPERAND = -1, VARIABLE_ALIGNMENT = 16 };

static const struct {
  const char* prefix;
  gv_event_t event;
  int a, b;
} barriers[] = {
    {"metal.barrier", GV_ON_BARRIER, 0, NO_OPERAND},
    {"metal.simd_barrier", GV_ON_SIMD_BARRIER, 0, NO_OPERAND},
    {"metal.fence", GV_ON_FENCE, 0, 1},
};

static void check_barrier(gv_ir_t* ir, LLVMValueRef call) {
  for (size_t i = 0; i < GV_COUNT(barriers); i++) {
    if (!gv_ir_called(call, barriers[i].prefix)) continue;
    gv_check_insert(ir, (gv_check_t){barriers[i].event}, NULL, LLVMGetOperand(call, barriers[i].a),
                    barriers[i].b == NO_OPERAND ? NULL : LLVMGetOperand(call, barriers[i].b));
  }
}

// The checker moves the operands' taints between the lanes.
static void check_exchange(gv_ir_t* ir, LLVMValueRef call, gv_check_t check, LLVMValueRef a,
                           LLVMValueRef taints) {
  const gv_granules_t granules = {0, (uint32_t)gv_ir_size(ir, LLVMTypeOf(call)), check.granule};
  gv_taints_add(ir, call, gv_check_ask(ir, check, NULL, a, taints, gv_granule_count(granules)),
                granules);
}

static void check_product(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef taints = gv_ir_i64(ir, 0);
  for (unsigned i = 0; i < 3; i++) {
    LLVMValueRef pair = LLVMGetOperand(call, i);
    LLVMValueRef two = gv_taints_of(ir, pair, (uint32_t)gv_ir_size(ir, LLVMTypeOf(pair)) / 2);
    taints = LLVMBuildOr(ir->b, gv_ir_apply(ir, LLVMShl, two, 16 * (int64_t)i), taints, "");
  }
  check_exchange(ir, call, (gv_check_t){GV_ON_MATRIX, .granule = sizeof(float)}, NULL, taints);
}

static void check_simd_function(gv_ir_t* ir, LLVMValueRef call) {
  enum { LANES = 32 };
  bool is_scan = gv_ir_called(call, "metal.scan."), is_ballot = gv_ir_called(call, "metal.ballot");
  if (gv_ir_called(call, "metal.shuffle")) {
    LLVMValueRef lane = LLVMGetOperand(call, 1), of_lane = gv_taints_of(ir, lane, 0);
    check_exchange(ir, call, (gv_check_t){GV_ON_SHUFFLE, .granule = 1}, lane,
                   gv_taints_of(ir, LLVMGetOperand(call, 0), 1));
    gv_taints_add(ir, call, of_lane, (gv_granules_t){0});
  } else if (is_scan || is_ballot || gv_ir_called(call, "metal.reduce.")) {
    LLVMValueRef width = is_ballot ? NULL : LLVMIsAConstantInt(LLVMGetOperand(call, 1));
    const gv_check_t check = {is_scan ? GV_ON_SCAN : GV_ON_REDUCE,
                              .size = width ? (uint32_t)LLVMConstIntGetZExtValue(width) : LANES};
    check_exchange(ir, call, check, is_scan ? LLVMGetOperand(call, 2) : NULL,
                   gv_taints_of(ir, LLVMGetOperand(call, 0), 0));
  } else if (gv_ir_called(call, "metal.matrix.multiply")) {
    check_product(ir, call);
  } else if (gv_ir_called(call, "metal.matrix.")) {
    // The lanes make these accesses together, so they are ordered before what follows too.
    gv_check_insert(ir, (gv_check_t){GV_ON_MATRIX}, NULL, NULL, NULL);
    gv_ir_after(ir, call);
    gv_check_insert(ir, (gv_check_t){GV_ON_SIMD_BARRIER}, NULL, gv_ir_i64(ir, GV_ALL_MEMORY), NULL);
  }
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
  gv_check_insert(ir, (gv_check_t){GV_ON_TENSOR_INDEX, GV_SITE_USES},
                  LLVMBuildICmp(ir->b, LLVMIntUGE, index, extent, ""), index, extent);
  gv_ir_replace(call, NULL);
}

// The lane that a shuffle or a broadcast names, and the width of its group.
static void check_lane(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef lane = LLVMGetOperand(call, 0), width = LLVMGetOperand(call, 1);
  gv_ir_before(ir, call);
  gv_check_insert(ir, (gv_check_t){GV_ON_ABSENT_LANE},
                  LLVMBuildICmp(ir->b, LLVMIntUGE, lane, width, ""), lane, width);
  if (!LLVMIsAConstant(lane))
    gv_check_insert(ir, (gv_check_t){GV_ON_BROADCAST}, LLVMGetOperand(call, 2), lane, width);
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
  LLVMValueRef is_first = gv_ir_compare(
      ir, LLVMIntEQ,
      gv_ir_call(ir, "metal.input.thread_index_in_threadgroup", ir->i32, GV_NO_VALUES), 0);
  gv_check_insert(ir, (gv_check_t){GV_ON_START}, is_first, gv_check_pair(ir, group[0], group[1]),
                  group[2]);

  gv_map_t origins = {0};
  GV_EACH (variable, gv_origin_variables(ir->module)) {
    // Whether a cast pointer is aligned must not depend on where the linker puts the variable.
    LLVMSetAlignment(variable, GV_MAX(LLVMGetAlignment(variable), VARIABLE_ALIGNMENT));
    const gv_check_t check = {
        GV_ON_VARIABLE, gv_ir_space(variable) == GV_IR_THREADGROUP ? GV_SITE_THREADGROUP : 0,
        (uint32_t)LLVMABISizeOfType(ir->layout, LLVMGlobalGetValueType(variable)),
        .subject = gv_names_get(names, variable)};
    gv_check_insert(ir, check, is_first, variable, gv_origin_of(ir, &origins, variable));
  }
}

void gv_sanitize_meetings(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    gv_ir_before(ir, instruction);
    check_barrier(ir, instruction);
    check_simd_function(ir, instruction);
  }
  GV_EACH (call, gv_ir_calls(ir->module, "metal.texture_misfit")) check_misfit(ir, call);
  GV_EACH (call, gv_ir_calls(ir->module, "metal.check_index")) check_index(ir, call);
  GV_EACH (call, gv_ir_calls(ir->module, "metal.check_lane")) check_lane(ir, call);
  const gv_map_t names = gv_names_find(kernel);
  check_start(ir, &names);
}
