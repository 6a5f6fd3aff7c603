#include "sanitizer/shadow.h"

void gv_clocks_begin_group(gv_clocks_t* clocks, uint64_t number) {
  clocks->group_start = ++clocks->now;
  clocks->groups[clocks->group_count++] = (gv_group_times_t){number, clocks->now};
  gv_handover_begin_group(&clocks->handover);
}

void gv_clocks_pass_barrier(gv_clocks_t* clocks, uint32_t scopes) {
  clocks->now++;
  for (size_t scope = 0; scope < GV_SCOPE_COUNT; scope++) {
    if (scopes >> scope & 1) clocks->barrier[scope] = clocks->now;
  }
  gv_handover_pass_barrier(&clocks->handover);
}

void gv_clocks_join_lanes(gv_clocks_t* clocks, uint32_t simdgroup, uint32_t lanes,
                          uint32_t scopes) {
  clocks->now++;
  for (size_t scope = 0; scope < GV_SCOPE_COUNT; scope++) {
    if (!(scopes >> scope & 1)) continue;
    if (lanes == UINT32_MAX) {
      clocks->simdgroup[simdgroup][scope] = clocks->now;
      continue;
    }
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
      uint64_t* met = clocks->lanes[scope][32 * simdgroup + (uint32_t)__builtin_ctz(rest)];
      for (uint32_t others = lanes; others; others &= others - 1) {
        met[__builtin_ctz(others)] = clocks->now;
      }
    }
  }
}

void gv_clocks_fence(gv_clocks_t* clocks, uint32_t simdgroup, uint32_t scopes,
                     bool reaches_device) {
  clocks->fence = ++clocks->now;
  gv_handover_fence(
      &clocks->handover,
      (gv_release_t){clocks->now, clocks->barrier[GV_SCOPE_EXECUTION], clocks->group_start,
                     .simdgroup = simdgroup, .scopes = scopes, .reaches_device = reaches_device});
}

const gv_group_times_t* gv_clocks_group_at(const gv_clocks_t* clocks, gv_stamp_t stamp) {
  uint64_t low = 0;
  for (uint64_t high = clocks->group_count; high - low > 1;) {
    uint64_t middle = low + (high - low) / 2;
    *(clocks->groups[middle].start <= gv_stamp_time(stamp) ? &low : &high) = middle;
  }
  return &clocks->groups[low];
}

static bool have_met(const gv_clocks_t* clocks, gv_stamp_t earlier, uint32_t thread,
                     gv_scope_t scope) {
  uint64_t time = gv_stamp_time(earlier);
  uint32_t other = gv_stamp_thread(earlier);
  if (time < clocks->barrier[scope]) return true;
  return other / 32 == thread / 32 && (time < clocks->simdgroup[thread / 32][scope] ||
                                       time < clocks->lanes[scope][thread][other % 32]);
}

gv_order_t gv_clocks_order_slowly(gv_clocks_t* clocks, gv_stamp_t earlier, uint32_t thread,
                                  gv_scope_t scope) {
  const gv_handed_t access = {gv_stamp_time(earlier), gv_stamp_thread(earlier) / 32, scope,
                              gv_stamp_time(earlier) < clocks->group_start};
  if (!access.is_far && have_met(clocks, earlier, thread, scope)) return GV_ORDERED;
  gv_handover_t* handover = &clocks->handover;
  const gv_knowledge_t* known = &handover->known[thread / 32];
  if (gv_handover_covers(handover, known->acquired[access.is_far][scope], access))
    return GV_ORDERED;
  if (gv_handover_covers(handover, known->heard, access)) return GV_ORDERED_WITHOUT_FENCE;
  if (access.is_far) return GV_UNORDERED;
  if (have_met(clocks, earlier, thread, GV_SCOPE_EXECUTION)) return GV_ORDERED_WITHOUT_FLAG;
  return access.simdgroup == thread / 32 ? GV_ORDERED_BY_LOCK_STEP : GV_UNORDERED;
}

static void split(const gv_shadow_t* shadow, size_t offset, unsigned shift) {
  gv_cell_t whole = gv_shadow_cell_at(shadow, offset, shift);
  gv_cell_t halves = gv_shadow_cell_at(shadow, offset >> shift << shift, shift - 1);
  if (*whole.write) halves.write[0] = halves.write[1] = *whole.write;
  if (*whole.first_read) {
    halves.first_read[0] = halves.first_read[1] = *whole.first_read;
    halves.second_read[0] = halves.second_read[1] = *whole.second_read;
  }
  if (shadow->last_displaced) {
    gv_stamp_t* displaced = gv_shadow_displaced(shadow, halves);
    displaced[0] = displaced[1] = *gv_shadow_displaced(shadow, whole);
  }
  if (*whole.write & GV_STAMP_ATOMIC) {
    gv_stamp_t* earlier = gv_shadow_earlier_atomic(shadow, halves);
    earlier[0] = earlier[1] = *gv_shadow_earlier_atomic(shadow, whole);
  }
  *whole.write = GV_STAMP_SPLIT;
}

gv_cell_t gv_shadow_narrow_cell(const gv_shadow_t* shadow, size_t offset, size_t size) {
  for (unsigned shift = 2; shift > 0; shift--) {
    gv_cell_t cell = gv_shadow_cell_at(shadow, offset, shift);
    if (*cell.write == GV_STAMP_SPLIT) continue;
    if (offset % cell.size == 0 && size >= cell.size) return cell;
    split(shadow, offset, shift);
  }
  return gv_shadow_cell_at(shadow, offset, 0);
}
