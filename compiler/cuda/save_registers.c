// save-registers: keeps the assembler from spending registers on products that are split.
//
//   a kernel whose loops carry few values  ->  at most 128 registers a thread
//
// The pieces of neighbouring products do not depend on each other, so the assembler starts them all
// at once. More warps hide the same waits better.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cuda/machine.h"

enum { MOST_CARRIED = 72, REGISTERS = 128, REGISTERS_OF_A_MULTIPROCESSOR = 65536 };

static uint64_t most_words_carried(gv_ir_t* ir, LLVMValueRef function) {
  uint64_t most = 0;
  GV_EACH (block, gv_ir_blocks(function)) {
    uint64_t words = 0;
    GV_EACH (phi, gv_ir_phis(LLVMValueAsBasicBlock(block))) {
      words += (gv_ir_size(ir, LLVMTypeOf(phi)) + 3) / 4;
    }
    most = GV_MAX(most, words);
  }
  return most;
}

void gv_cuda_save_registers(gv_ir_kernel_t* kernel) {
  static const char bound[] = "nvvm.maxntid";
  const gv_cuda_build_t* build = gv_cuda_build(kernel);
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, build->description.symbol);
  if (!build->splits_floats || GV_CUDA_BOUND_OF(build->variant) > 0) return;
  uint64_t carried = most_words_carried(gv_ir_open(kernel->module), entry);
  if (!carried || carried > MOST_CARRIED) return;
  LLVMAttributeRef threads =
      LLVMGetStringAttributeAtIndex(entry, LLVMAttributeFunctionIndex, bound, strlen(bound));
  if (!threads) {
    gv_cuda_set_attribute(entry, "nvvm.maxnreg", gv_ir_format("%d", REGISTERS));
    return;
  }
  unsigned long count = strtoul(LLVMGetStringAttributeValue(threads, &(unsigned){0}), NULL, 10);
  unsigned long blocks = GV_MAX(REGISTERS_OF_A_MULTIPROCESSOR / REGISTERS / count, 1);
  gv_cuda_set_attribute(entry, "nvvm.minctasm", gv_ir_format("%lu", blocks));
}
