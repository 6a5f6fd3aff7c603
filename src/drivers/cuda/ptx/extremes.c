// From sm_90 on, CUDA 13.0's assembler makes max(min(a, b), 0) == b one instruction, which takes
// the comparison's result from the inner step. This pass sends the end of such a chain through a
// permutation of bytes that changes nothing, and that the assembler does not see through.
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "drivers/cuda/ptx/program.h"

enum { FIRST_THAT_FUSES = 90, CHAIN = 2 };

static bool is_extreme(const gv_ptx_line_t* line) {
  return (line->operation == GV_PTX_MIN || line->operation == GV_PTX_MAX) &&
         strstr(line->opcode, ".s") && !gv_ends_with(line->opcode, "64");
}

static void count_extremes(const gv_ptx_line_t* line) {
  gv_ptx_operand_t* const* operands = line->operands;
  unsigned count = 0;
  if (line->operation == GV_PTX_COPY) count = operands[1]->extremes;
  if (is_extreme(line)) count = 1 + GV_MAX(operands[1]->extremes, operands[2]->extremes);
  if (count) operands[0]->extremes = GV_MAX(operands[0]->extremes, count);
}

static bool compares_a_chain(const gv_ptx_line_t* line) {
  static const char* const types[] = {"s32", "u32", "b32", "s16", "u16", "b16"};
  if (!line->opcode || line->operand_count != 3 ||
      !(gv_starts_with(line->opcode, "setp.eq.") || gv_starts_with(line->opcode, "setp.ne."))) {
    return false;
  }
  for (size_t i = 0; i < GV_COUNT(types); i++) {
    if (strcmp(line->opcode + strlen("setp.eq."), types[i]) != 0) continue;
    return GV_MAX(line->operands[1]->extremes, line->operands[2]->extremes) >= CHAIN;
  }
  return false;
}

static void hide_chains(gv_ptx_program_t* program, gv_ptx_line_t* line) {
  int bits = gv_ends_with(line->opcode, "16") ? 16 : 32;
  const char* names[] = {line->operands[1]->name, line->operands[2]->name};
  gv_text_t text = {0};
  gv_text_format(&text, "\t{ .reg .b32 word; .reg .b%d hidden<2>;", bits);
  for (size_t i = 0; i < 2; i++) {
    if (line->operands[i + 1]->extremes < CHAIN) continue;
    gv_text_format(&text, " cvt.u32.u%d word, %s; prmt.b32 word, word, 0, 0x3210;", bits, names[i]);
    names[i] = i ? "hidden1" : "hidden0";
    gv_text_format(&text, " cvt.u%d.u32 %s, word;", bits, names[i]);
  }
  gv_text_format(&text, " %s %s, %s, %s; }", line->opcode, line->operands[0]->name, names[0],
                 names[1]);
  gv_ptx_replace(program, line, &text);
}

void gv_ptx_guard_extremes(gv_ptx_program_t* program) {
  if (program->capability < FIRST_THAT_FUSES) return;
  gv_ptx_line_t* end = program->lines + program->line_count;
  // The second round carries the counts around loops, which the assembler may unroll.
  for (int round = 0; round < 2; round++) {
    for (gv_ptx_line_t* line = program->lines; line < end; line++) count_extremes(line);
  }
  for (gv_ptx_line_t* line = program->lines; line < end; line++) {
    if (compares_a_chain(line)) hide_chains(program, line);
  }
}
