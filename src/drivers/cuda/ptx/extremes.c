// From sm_90 on, CUDA 13.0's assembler fuses an integer minimum or maximum with what reads it,
// wrongly:
//
//  - max(max(a, -b), c) loses the minus, also one that comes from a division.
//  - max(min(a, b), 0) == b takes the comparison's result from the inner step.
//  - min(a, b) == b in 16 bits takes it from the registers' other halves.
//
// It simplifies first, so no reader can be known to be safe, and this pass hides every such result.
// No fault is known for unsigned 32-bit integers, or for 64 bits.
#include "base/strings.h"
#include "drivers/cuda/ptx/program.h"

enum { FIRST_THAT_FUSES = 90 };

static bool could_be_fused(const gv_ptx_line_t* line) {
  return (line->operation == GV_PTX_MIN || line->operation == GV_PTX_MAX) &&
         (gv_ends_with(line->opcode, ".s32") || gv_ends_with(line->opcode, "16"));
}

void gv_ptx_guard_extremes(gv_ptx_program_t* program) {
  if (program->capability < FIRST_THAT_FUSES) return;
  for (gv_ptx_line_t* line = program->lines; line < program->lines + program->line_count; line++) {
    if (could_be_fused(line)) gv_ptx_hide_result(program, line);
  }
}
