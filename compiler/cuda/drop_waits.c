// drop-waits: removes a SIMD-group barrier that has only reads between it and its two neighbours.
//
//   barrier;  load;  simd_barrier;  load;  simd_barrier  ->  barrier;  load;  load;  simd_barrier
//
// Kernels use such barriers to steer Apple's scheduler. Here they would keep loads from starting
// early. The lanes came to the first barrier together, and the last still orders all those reads.
#include "cuda/passes.h"
#include "llvm/bridge.h"

static bool is_wait_for_all(LLVMValueRef value) {
  return gv_ir_called(value, "cuda.masked.simd_barrier") &&
         gv_ir_called(LLVMGetOperand(value, 1), "cuda.all_lanes");
}

void gv_cuda_drop_waits(gv_ir_kernel_t* kernel) {
  bool is_ordered = false;
  LLVMValueRef spare = NULL;
  GV_EACH (value, gv_ir_all_instructions(kernel->module)) {
    if (is_wait_for_all(value) || gv_ir_called(value, "metal.barrier")) {
      if (spare) gv_ir_replace(spare, NULL);
      spare = is_ordered && is_wait_for_all(value) ? value : NULL;
      is_ordered = true;
    } else if (LLVMIsATerminatorInst(value) || gv_llvm_writes_memory(value)) {
      is_ordered = false;
      spare = NULL;
    }
  }
}
