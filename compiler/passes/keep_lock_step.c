// keep-lock-step: stops LLVM from reordering accesses through which lanes can talk to each other.
//
//   s[i] += s[i + 16];  s[i] += s[i + 8];   ->  the same, with volatile accesses
//
// LLVM sees one thread, for which s[i + 8] does not depend on the store to s[i]. In a SIMD-group,
// whose lanes run in step, it does. The pass marks the accesses of each buffer or threadgroup
// variable that is both read and written, unless one block has them all, with one address that it
// computes.
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

typedef struct usage_t {
  LLVMValueRef last;
  bool is_read, is_written, has_other_addresses;
} usage_t;

static bool is_shared_access(LLVMValueRef instruction) {
  if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) return false;
  if (gv_ir_has_flag(instruction, GV_TEXEL_FLAG)) return false;
  unsigned space = gv_ir_space(gv_ir_address(instruction));
  return space == GV_IR_DEVICE || space == GV_IR_THREADGROUP;
}

// NULL stands for a pointer that could be to anything.
static LLVMValueRef object_of(LLVMValueRef access) {
  LLVMValueRef object = gv_llvm_object(gv_ir_address(access));
  if (LLVMIsAGlobalVariable(object)) return object;
  LLVMValueRef entry =
      LLVMGetNamedFunction(LLVMGetGlobalParent(gv_ir_function_of(access)), GV_IR_ENTRY_NAME);
  return LLVMIsAArgument(object) && LLVMGetParamParent(object) == entry ? object : NULL;
}

static void note(usage_t* usage, LLVMValueRef access) {
  usage->is_read |= LLVMIsALoadInst(access) != NULL;
  usage->is_written |= LLVMIsAStoreInst(access) != NULL;
  LLVMValueRef address = gv_ir_address(access), last = usage->last ? usage->last : access;
  usage->has_other_addresses |= LLVMIsAConstant(address) || gv_ir_address(last) != address ||
                                LLVMGetInstructionParent(last) != LLVMGetInstructionParent(access);
  usage->last = access;
}

static bool connects_lanes(const usage_t* usage, const usage_t* others) {
  return (usage->is_read || others->is_read) && (usage->is_written || others->is_written) &&
         (usage->has_other_addresses || others->last);
}

void gv_pass_keep_lock_step(gv_ir_kernel_t* kernel) {
  gv_values_t accesses = {0};
  gv_map_t usages = {0}, usage_by_access = {0};
  usage_t all[GV_IR_THREADGROUP + 1] = {0}, unknown[GV_IR_THREADGROUP + 1] = {0};
  GV_EACH (access, gv_ir_all_instructions(kernel->module)) {
    if (!is_shared_access(access)) continue;
    gv_values_add(&accesses, access);
    unsigned space = gv_ir_space(gv_ir_address(access));
    LLVMValueRef object = object_of(access);
    usage_t* usage = object ? gv_table_get(&usages, object) : &unknown[space];
    if (!usage) gv_table_put(&usages, object, usage = gv_ir_allocate(1, sizeof *usage));
    gv_table_put(&usage_by_access, access, object ? usage : &all[space]);
    note(usage, access);
    note(&all[space], access);
  }
  GV_EACH (access, accesses) {
    const usage_t* others = &unknown[gv_ir_space(gv_ir_address(access))];
    if (LLVMGetVolatile(access) || LLVMIsAtomic(access)) continue;
    if (!connects_lanes(gv_table_get(&usage_by_access, access), others)) continue;
    LLVMSetVolatile(access, true);
    gv_ir_set_flag(access, GV_LOCK_STEP_FLAG);
  }
}
