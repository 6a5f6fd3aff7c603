// A scattered access is fastest written out for each lane, which takes LLVM long to compile. So
// do the shuffles of wide ones, by the thousand.
#include "base/memory.h"
#include "cpu/lanes/plan.h"

enum { LINE = 64, WORD = 4, MOST_SCATTERED_WORDS = 96, MOST_SHUFFLED_WORDS = 640 };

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

bool gv_is_shuffled(gv_shape_t address, uint64_t size) {
  return address.kind == GV_LINEAR && size > 2 * (uint64_t)WORD && !gv_is_scattered(address, size);
}

typedef struct words_t {
  uint64_t scattered, shuffled;
} words_t;

static words_t words_in(const gv_lane_plan_t* plan, const gv_lane_block_t* block) {
  words_t words = {0};
  GV_EACH (each, gv_ir_block_instructions(block->source)) {
    if (!gv_ir_address(each)) continue;
    uint64_t size = gv_ir_size(plan->ir, gv_ir_accessed_type(each));
    gv_shape_t address = gv_lane_plan_shape(plan, gv_ir_address(each));
    // A wide one needs little more than a narrow one.
    if (gv_is_scattered(address, size)) words.scattered += 2 + size / WORD / 2;
    if (gv_is_shuffled(address, size)) words.shuffled += size / WORD;
  }
  return words;
}

static bool spend(uint64_t* left, uint64_t words) {
  if (words > *left) return false;
  *left -= words;
  return true;
}

void gv_lane_plan_long_code(gv_lane_plan_t* plan) {
  unsigned deepest = 0;
  for (size_t i = 0; i < plan->block_count; i++) deepest = GV_MAX(deepest, plan->blocks[i].depth);
  words_t left = {MOST_SCATTERED_WORDS, MOST_SHUFFLED_WORDS};
  for (unsigned depth = deepest + 1; depth-- > 0;) {
    for (size_t i = 0; i < plan->block_count; i++) {
      gv_lane_block_t* block = &plan->blocks[i];
      if (block->depth != depth) continue;
      words_t words = words_in(plan, block);
      block->affords_long_code = spend(&left.scattered, words.scattered);
      block->affords_shuffles = spend(&left.shuffled, words.shuffled);
    }
  }
}
