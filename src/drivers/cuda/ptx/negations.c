// CUDA 13.0's assembler folds an integer's negation or absolute value into what reads it, wrongly:
//
//  - (-a >> 1) + (-a & 1) becomes -(a >> 1) + (-a & 1), which can be one too large.
//  - ulong(mulhi(a, b)) - c loses the carry of -c where c's low word is 0.
//  - min(z - a, b) becomes min(a - z, b) where it learns z late, as from a division.
//  - It takes abs(a) to be positive and -a to fit a short, though the least integer wraps.
//
// This pass sends each such result through a permutation of bytes, which the assembler does not see
// through. The permutation changes nothing, or extends a short's sign.
//
// The assembler also finds negations of its own, in z - a, m * a and m / a, where it learns z or m
// by folding a conversion or unrolling a loop. Those are hidden if such an instruction reads them,
// as is a product's high half that is widened.
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "drivers/cuda/ptx/program.h"

static const char short_ending[] = "prmt.b32 word, word, 0, 0x9910; cvt.u16.u32";
static const char int_ending[] = "prmt.b32 word, word, 0, 0x3210; mov.b32";

// The instructions that take the place of one: `start`, its source, `middle`, `ending`, its result.
static const struct {
  const char* opcode;
  const char* start;
  const char* middle;
  const char* ending;
} forms[] = {
    {"neg.s16", "cvt.s32.s16 word", "neg.s32 word, word;", short_ending},
    {"sub.s16", "cvt.s32.s16 word", "neg.s32 word, word;", short_ending},
    {"abs.s16", "cvt.s32.s16 word", "abs.s32 word, word;", short_ending},
    {"neg.s32", "neg.s32 word", "", int_ending},
    {"sub.s32", "neg.s32 word", "", int_ending},
    {"abs.s32", "abs.s32 word", "", int_ending},
};

static bool is_zero(const gv_ptx_operand_t* operand) {
  return operand->is_integer && operand->integer == 0;
}

static void write_narrow(gv_text_t* text, const gv_ptx_line_t* line) {
  for (size_t i = 0; i < GV_COUNT(forms); i++) {
    if (strcmp(line->opcode, forms[i].opcode) != 0) continue;
    gv_text_format(text, "\t{ .reg .b32 word; %s, %s; %s %s %s, word; }", forms[i].start,
                   line->operands[line->operand_count - 1]->name, forms[i].middle, forms[i].ending,
                   line->operands[0]->name);
  }
}

static void write_long_absolute(gv_text_t* text, const gv_ptx_line_t* line) {
  gv_text_format(text,
                 "\t{ .reg .b64 whole; .reg .b32 low, high; abs.s64 whole, %s; "
                 "mov.b64 {low, high}, whole; prmt.b32 high, high, 0, 0x3210; "
                 "mov.b64 %s, {low, high}; }",
                 line->operands[1]->name, line->operands[0]->name);
}

static void hide_negation(gv_ptx_program_t* program, gv_ptx_line_t* line) {
  bool subtracts_from_zero = line->operation == GV_PTX_SUBTRACT && is_zero(line->operands[1]);
  if (!line->opcode || (line->operand_count != 2 && !subtracts_from_zero)) return;
  gv_text_t text = {0};
  (strcmp(line->opcode, "abs.s64") == 0 ? write_long_absolute : write_narrow)(&text, line);
  if (text.size > 0 || text.failed) gv_ptx_replace(program, line, &text);
}

// Negations that only the assembler will see ------------------------------------------------------

// The kinds of instruction that read a value, directly or through copies.
enum { FOLDS_NEGATION = 1, WIDENS = 2 };

static bool multiplies_low(const gv_ptx_line_t* line) {
  return line->operation != GV_PTX_OTHER && strstr(line->opcode, ".lo.");
}

// A minimum, a maximum, a signed shift, or whatever needs a short's sign.
static bool would_fold_negation(const gv_ptx_line_t* line) {
  if (line->operation == GV_PTX_ADD || line->operation == GV_PTX_SUBTRACT) return false;
  if (line->operation == GV_PTX_MIN || line->operation == GV_PTX_MAX)
    return !gv_ends_with(line->opcode, "64");
  return strcmp(line->opcode, "shr.s32") == 0 ||
         (gv_ends_with(line->opcode, ".s16") && !multiplies_low(line));
}

static void mark_sources(const gv_ptx_line_t* line) {
  if (!line->opcode) return;
  unsigned readers = line->operation == GV_PTX_COPY ? line->operands[0]->readers : 0;
  if (would_fold_negation(line)) readers |= FOLDS_NEGATION;
  if (strcmp(line->opcode, "cvt.u64.u32") == 0) readers |= WIDENS;
  for (size_t i = 1; i < line->operand_count; i++) line->operands[i]->readers |= readers;
}

// Not a parameter, such as the grid's size, from which every kernel subtracts.
static bool may_become_constant(const gv_ptx_operand_t* operand) {
  return !operand->is_integer &&
         !(operand->writes == 1 && strstr(operand->writer->text, "ld.param."));
}

static bool may_become_negation(const gv_ptx_line_t* line) {
  if (line->operation == GV_PTX_OTHER || gv_ends_with(line->opcode, "64")) return false;
  if (line->operation == GV_PTX_DIVIDE || line->operation == GV_PTX_REMAINDER) return true;
  if (line->operation == GV_PTX_SUBTRACT) return may_become_constant(line->operands[1]);
  return multiplies_low(line) && !line->operands[1]->is_integer && !line->operands[2]->is_integer;
}

static bool is_at_risk(const gv_ptx_line_t* line) {
  if (!line->opcode) return false;
  unsigned readers = line->operands[0]->readers;
  if (gv_starts_with(line->opcode, "mul.hi.") && gv_ends_with(line->opcode, "32")) {
    return (readers & WIDENS) != 0;
  }
  return may_become_negation(line) && (readers & FOLDS_NEGATION);
}

void gv_ptx_hide_negations(gv_ptx_program_t* program) {
  // The second round carries the marks around loops.
  for (int round = 0; round < 2; round++) {
    for (size_t i = program->line_count; i > 0; i--) mark_sources(&program->lines[i - 1]);
  }
  for (gv_ptx_line_t* line = program->lines; line < program->lines + program->line_count; line++) {
    hide_negation(program, line);
    if (is_at_risk(line)) gv_ptx_hide_result(program, line);
  }
}
