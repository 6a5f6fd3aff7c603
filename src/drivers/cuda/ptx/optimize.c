#include "drivers/cuda/ptx/optimize.h"

#include "base/memory.h"
#include "drivers/cuda/ptx/program.h"

static void (*const passes[])(gv_ptx_program_t*) = {
    gv_ptx_guard_extremes, gv_ptx_hide_negations,    gv_ptx_drop_votes,     gv_ptx_load_tiles,
    gv_ptx_join_products,  gv_ptx_widen_conversions, gv_ptx_widen_accesses, gv_ptx_spread_stores,
};

galvan_status_t gv_ptx_optimize(const char* ptx, int capability, galvan_blob_t* out_ptx,
                                bool* out_is_changed) {
  gv_ptx_program_t program = {.capability = capability};
  gv_ptx_read(&program, ptx);
  for (size_t i = 0; i < GV_COUNT(passes) && !program.failed; i++) passes[i](&program);
  *out_is_changed = program.is_changed;
  gv_text_t text = {.failed = program.failed};
  for (size_t i = 0; i < program.line_count; i++) {
    const gv_ptx_line_t* line = &program.lines[i];
    if (!line->text[0] && line->added.size == 0) continue;
    gv_text_format(&text, "%s%s\n", line->text, gv_text_get(&line->added));
  }
  gv_ptx_free(&program);
  return gv_text_finish(&text, out_ptx);
}
