// On Apple's GPUs the lanes of a SIMD-group run in step, and shipping kernels lean on it (T31): all
// lanes read a slot of threadgroup memory, and with no barrier between, one lane overwrites it.
//
// Ordering every access would be too slow on a CPU. So only that shape is recognised, an `if` that
// picks a lane and stores to threadgroup memory, and it gets a SIMD-group barrier on either side.
#include "msl/rewrite.h"

enum { MAX_TOKENS = 256 };

static bool picks_lane(const gv_unit_t* unit, gv_range_t condition) {
  for (uint32_t at = condition.begin; at < condition.end && at < condition.begin + MAX_TOKENS;
       at++) {
    if (gv_spelled(unit, at, "==") || gv_spelled(unit, at, "simd_is_first")) return true;
  }
  return false;
}

static bool stores_to_threadgroup(const gv_rewriter_t* rewriter, uint32_t body) {
  const gv_unit_t* unit = rewriter->unit;
  uint32_t end = gv_word(unit, body) == GV_OPEN_BRACE ? unit->partners[body] : unit->count;
  for (uint32_t at = body; at < end && at < body + MAX_TOKENS; at++) {
    if (end == unit->count && gv_word(unit, at) == GV_SEMICOLON) break;
    if (!(*gv_facts(rewriter, at) & GV_FACT_THREADGROUP) || gv_is_member_name(unit, at)) continue;
    uint32_t after = at + 1;
    while (gv_word(unit, after) == GV_OPEN_BRACKET) after = gv_next(unit, after);
    if (gv_is_assignment(gv_word(unit, after))) return true;
  }
  return false;
}

bool gv_relies_on_lock_step(const gv_rewriter_t* rewriter, uint32_t at) {
  const gv_unit_t* unit = rewriter->unit;
  return gv_word(unit, at) == GV_IF && gv_word(unit, at + 1) == GV_OPEN_PAREN &&
         picks_lane(unit, gv_inside(unit, at + 1)) &&
         stores_to_threadgroup(rewriter, gv_next(unit, at + 1));
}

static bool is_barrier(const gv_unit_t* unit, uint32_t at) {
  at = gv_name_end(unit, at) - 1;
  return gv_spelled(unit, at, "threadgroup_barrier") || gv_spelled(unit, at, "simdgroup_barrier");
}

// Whether the statement before `at` ends with a call that orders the lanes anyway.
static bool follows_ordering(const gv_rewriter_t* rewriter, uint32_t at) {
  const gv_unit_t* unit = rewriter->unit;
  if (gv_word(unit, at - 1) != GV_SEMICOLON || gv_word(unit, at - 2) != GV_CLOSE_PAREN)
    return false;
  uint32_t callee = unit->partners[at - 2] - 1;
  return is_barrier(unit, callee) ||
         (rewriter->reach->user.names[gv_token(unit, callee)->atom->index] & GV_NAME_JOINS_LANES);
}

void gv_keep_lock_step(gv_rewriter_t* rewriter, gv_range_t statement) {
  gv_wrap(rewriter, statement,
          follows_ordering(rewriter, statement.begin) ? "{ " : "{ __galvan::lane_barrier(); ",
          is_barrier(rewriter->unit, statement.end) ? " }" : " __galvan::lane_barrier(); }");
}
