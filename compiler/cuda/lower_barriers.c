// lower-barriers: turns barriers and fences into the hardware's, and gives atomics their scope.
//
//   metal.barrier   ->  barrier.sync
//   metal.fence     ->  membar.cta, membar.gl or membar.sys
//   cuda.order      ->  a wait for the lanes that are here already, which only stops the assembler
//
// Clang's atomics are for the whole system, which is slower than Metal requires.
#include <string.h>

#include "cuda/machine.h"

enum { DEVICE_SCOPE = 2 };  // A metal::thread_scope.

static void lower_barrier(gv_ir_t* ir, const gv_cuda_build_t* build) {
  if (build->description.traits & GV_CUDA_LOOPS) {
    gv_cuda_meet_block(ir, true);
  } else {
    gv_ir_call(ir, "llvm.nvvm.barrier.cta.sync.all", ir->none, GV_VALUES(gv_ir_i32(ir, 0)));
  }
}

static void lower_fence(gv_ir_t* ir, LLVMValueRef scope) {
  uint64_t width = LLVMIsAConstantInt(scope) ? LLVMConstIntGetZExtValue(scope) : UINT64_MAX;
  const char* name = width < DEVICE_SCOPE ? "cta" : width == DEVICE_SCOPE ? "gl" : "sys";
  gv_ir_call(ir, gv_ir_format("llvm.nvvm.membar.%s", name), ir->none, GV_NO_VALUES);
}

static void narrow_scope(gv_ir_t* ir, LLVMValueRef access) {
  const char* scope = gv_ir_space(gv_ir_address(access)) == GV_IR_THREADGROUP ? "block" : "device";
  LLVMSetAtomicSyncScopeID(access, LLVMGetSyncScopeID(ir->context, scope, strlen(scope)));
}

// CUDA 13.0's assembler asks once in each block whether lanes are together, though they may return
// from a call apart. A loop that never repeats starts another block.
static void end_block_after(gv_ir_t* ir, LLVMValueRef call) {
  gv_ir_after(ir, call);
  gv_cuda_ptx(ir,
              "{ .reg .b32 here; .reg .pred none; again: activemask.b32 here; "
              "setp.eq.b32 none, here, 0; @none bra again; }",
              "~{memory}", GV_CUDA_STAYS, ir->none, GV_NO_VALUES);
}

void gv_cuda_lower_barriers(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (each, gv_ir_all_instructions(kernel->module)) {
    gv_ir_before(ir, each);
    if (gv_ir_called(each, "metal.barrier")) {
      lower_barrier(ir, gv_cuda_build(kernel));
    } else if (gv_ir_called(each, "metal.fence")) {
      lower_fence(ir, LLVMGetOperand(each, 1));
    } else if (gv_ir_called(each, "cuda.order")) {
      gv_cuda_ptx(ir, "{ .reg .b32 here; activemask.b32 here; bar.warp.sync here; }", "~{memory}",
                  GV_CUDA_STAYS, ir->none, GV_NO_VALUES);
    } else {
      if (gv_ir_address(each) && LLVMIsAtomic(each)) narrow_scope(ir, each);
      if (gv_cuda_is_call(each)) end_block_after(ir, each);
      continue;
    }
    gv_ir_replace(each, NULL);
  }
}
