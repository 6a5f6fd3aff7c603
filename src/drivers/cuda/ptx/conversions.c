// Dequantising converts 8- and 16-bit integers to floats. From sm_86 on, converting a 32-bit
// integer is four times as fast, so this pass extends them first. Both conversions are exact.
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "drivers/cuda/ptx/program.h"

enum { FIRST_WITH_FAST_CONVERSION = 86, MIN_CONVERSIONS = 8 };

static const char start[] = "cvt.rn.f32.";
static const char* const narrow_types[] = {"u8", "s8", "u16", "s16"};

static const char* narrow_source(const gv_ptx_line_t* line) {
  if (!line->opcode || !gv_starts_with(line->opcode, start)) return NULL;
  for (size_t i = 0; i < GV_COUNT(narrow_types); i++) {
    if (strcmp(line->opcode + sizeof start - 1, narrow_types[i]) == 0) return narrow_types[i];
  }
  return NULL;
}

void gv_ptx_widen_conversions(gv_ptx_program_t* program) {
  if (program->capability < FIRST_WITH_FAST_CONVERSION) return;
  size_t count = 0;
  for (size_t i = 0; i < program->line_count; i++)
    count += narrow_source(&program->lines[i]) != NULL;
  if (count < MIN_CONVERSIONS) return;
  for (gv_ptx_line_t* line = program->lines; line < program->lines + program->line_count; line++) {
    const char* type = narrow_source(line);
    if (!type) continue;
    gv_text_t text = {0};
    gv_text_format(&text, "\t{ .reg .b32 wide; cvt.%c32.%s wide, %s; cvt.rn.f32.s32 %s, wide; }",
                   type[0], type, line->operands[1]->name, line->operands[0]->name);
    gv_ptx_replace(program, line, &text);
  }
}
