// lower-inputs: computes the built-in inputs from the lane, the SIMD-group and gv_cpu_shared_t.
//
//   thread_index_in_threadgroup  ->  32 * simdgroup + lane
//   thread_position_in_grid      ->  shared->origin[axis] + position(axis)
//
// It also notes whether the kernel can tell how its threads are grouped.
#include <stddef.h>
#include <string.h>

#include "base/memory.h"
#include "cpu/passes.h"
#include "drivers/cpu/abi.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

#define FIELD(name) offsetof(gv_cpu_shared_t, name)

typedef struct input_t {
  const char* name;
  size_t field;  // 0 for none.
  bool adds_position;
  bool shows_groups;
} input_t;

static const input_t inputs[] = {
    {"thread_position_in_grid", FIELD(origin), true, false},
    {"threads_per_grid", FIELD(threads), false, false},
    {"thread_position_in_threadgroup", 0, true, true},
    {"threadgroup_position_in_grid", FIELD(group), false, true},
    {"threads_per_threadgroup", FIELD(size), false, true},
    {"dispatch_threads_per_threadgroup", FIELD(full_size), false, true},
    {"threadgroups_per_grid", FIELD(groups), false, true},
};

LLVMValueRef gv_cpu_read(gv_ir_t* ir, LLVMValueRef shared, size_t offset, LLVMTypeRef type) {
  LLVMValueRef address = gv_ir_offset(ir, shared, gv_ir_i64(ir, (int64_t)offset));
  LLVMValueRef load = LLVMBuildLoad2(ir->b, type, address, "");
  LLVMSetAlignment(load, sizeof(uint32_t));
  gv_ir_set_flag(load, "invariant.load");
  return load;
}

static LLVMValueRef lane(gv_ir_t* ir) {
  LLVMValueRef call = gv_ir_call(ir, GV_CPU_LANE, ir->i32, GV_NO_VALUES);
  gv_llvm_set_limit(call, GV_CPU_LANES);
  return call;
}

static LLVMValueRef thread_index(gv_ir_t* ir) {
  LLVMValueRef simdgroup = gv_ir_call(ir, GV_CPU_SIMDGROUP, ir->i32, GV_NO_VALUES);
  gv_llvm_set_limit(simdgroup, GV_CPU_MAX_THREADS / GV_CPU_LANES);
  return LLVMBuildAdd(ir->b, gv_ir_apply(ir, LLVMMul, simdgroup, GV_CPU_LANES), lane(ir), "");
}

// Nothing is guessed of these, as the lanes of a column are not in a row.
static LLVMValueRef position_in_column(gv_ir_t* ir, uint64_t axis) {
  if (!axis) return gv_ir_i32(ir, 0);
  LLVMValueRef shared = gv_ir_call(ir, GV_CPU_SHARED, ir->pointer, GV_NO_VALUES);
  LLVMValueRef index = LLVMBuildZExt(ir->b, thread_index(ir), ir->i64, "");
  return gv_cpu_read(ir,
                     gv_ir_offset(ir, shared, gv_ir_apply(ir, LLVMMul, index, sizeof(uint32_t))),
                     FIELD(positions) + axis * GV_CPU_MAX_THREADS * sizeof(uint32_t), ir->i32);
}

static LLVMValueRef compute(gv_ir_t* ir, const input_t* input, LLVMValueRef axis, bool is_column) {
  LLVMValueRef value = gv_ir_i32(ir, 0);
  if (input->field) {
    value = gv_cpu_read(ir, gv_ir_call(ir, GV_CPU_SHARED, ir->pointer, GV_NO_VALUES),
                        input->field + LLVMConstIntGetZExtValue(axis) * sizeof(uint32_t), ir->i32);
  }
  if (!input->adds_position) return value;
  if (is_column)
    return LLVMBuildAdd(ir->b, value, position_in_column(ir, LLVMConstIntGetZExtValue(axis)), "");
  LLVMValueRef position = gv_ir_call(ir, GV_CPU_POSITION, ir->i32, GV_VALUES(axis));
  gv_llvm_set_limit(position, GV_CPU_MAX_THREADS);
  return LLVMBuildAdd(ir->b, value, position, "");
}

// Returns whether the input shows how threads are grouped.
static bool lower(gv_ir_t* ir, LLVMValueRef call, bool is_column) {
  const char* name = gv_ir_called(call, "metal.input.");
  gv_ir_before(ir, call);
  if (strcmp(name, "quiet_size") == 0) {
    size_t index = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
    gv_ir_replace(call, gv_cpu_read(ir, gv_ir_call(ir, GV_CPU_SHARED, ir->pointer, GV_NO_VALUES),
                                    FIELD(quiet_sizes) + index * sizeof(uint64_t), ir->i64));
    return true;
  }
  for (size_t i = 0; i < GV_COUNT(inputs); i++) {
    if (strcmp(name, inputs[i].name) != 0) continue;
    gv_ir_replace(call, compute(ir, &inputs[i], LLVMGetOperand(call, 0), is_column));
    return inputs[i].shows_groups;
  }
  gv_ir_replace(call, gv_ir_called(call, GV_CPU_LANE) ? lane(ir) : thread_index(ir));
  return true;
}

static bool involves_neighbours(LLVMValueRef instruction) {
  LLVMValueRef address = gv_ir_address(instruction);
  if (address) {
    return gv_ir_space(address) == GV_IR_THREADGROUP ||
           gv_ir_has_flag(instruction, GV_LOCK_STEP_FLAG) ||
           (!LLVMIsAtomic(instruction) && LLVMGetVolatile(instruction));
  }
  return gv_ir_joins_lanes(instruction) || gv_ir_called(instruction, "metal.barrier") ||
         gv_ir_called(instruction, "metal.check");
}

void gv_cpu_lower_inputs(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) {
    bool sees_groups = gv_ir_called(instruction, "metal.input.")
                           ? lower(ir, instruction, kernel->traits & GV_CPU_IS_COLUMN)
                           : involves_neighbours(instruction);
    if (sees_groups) kernel->traits |= GV_CPU_SEES_GROUPS;
  }
  gv_pass_describe_operations(kernel);
}
