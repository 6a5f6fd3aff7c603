// A scattered access is fastest written out for each lane, which takes LLVM long to compile.
#include "base/memory.h"
#include "cpu/lanes/plan.h"

enum { LINE = 64, WORD = 4, MOST_WORDS = 96 };

bool gv_is_scattered(gv_shape_t address, uint64_t size) {
  if (address.kind != GV_LINEAR) return address.kind != GV_UNIFORM;
  uint64_t lines = 0;
  for (int lane = 0; lane < GV_RUN; lane++) {
    bool is_first = true;
    for (int other = 0; other < lane; other++) {
      is_first &= address.offsets[other] / LINE != address.offsets[lane] / LINE;
    }
    lines += is_first;
  }
  return lines > GV_MAX(size * GV_RUN / LINE, GV_RUN / 2);
}

static uint64_t words_in(const gv_lane_plan_t* plan, const gv_lane_block_t* block) {
  uint64_t words = 0;
  GV_EACH (each, gv_ir_block_instructions(block->source)) {
    if (!gv_ir_address(each)) continue;
    uint64_t size = gv_ir_size(plan->ir, gv_ir_accessed_type(each));
    // A wide one needs little more than a narrow one.
    if (gv_is_scattered(gv_lane_plan_shape(plan, gv_ir_address(each)), size))
      words += 2 + size / WORD / 2;
  }
  return words;
}

void gv_lane_plan_long_code(gv_lane_plan_t* plan) {
  unsigned deepest = 0;
  for (size_t i = 0; i < plan->block_count; i++) deepest = GV_MAX(deepest, plan->blocks[i].depth);
  uint64_t left = MOST_WORDS;
  for (unsigned depth = deepest + 1; depth-- > 0;) {
    for (size_t i = 0; i < plan->block_count; i++) {
      gv_lane_block_t* block = &plan->blocks[i];
      uint64_t words = block->depth == depth ? words_in(plan, block) : UINT64_MAX;
      if (words > left) continue;
      block->affords_long_code = true;
      left -= words;
    }
  }
}
