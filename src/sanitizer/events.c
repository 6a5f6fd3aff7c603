// What the checker does with each event, apart from accesses: faults, barriers and lanes.
#include <string.h>

#include "sanitizer/crew.h"
#include "sanitizer/taints.h"

enum {
  MEMORY_SCOPES = 1 << GV_SCOPE_DEVICE | 1 << GV_SCOPE_THREADGROUP | 1 << GV_SCOPE_TEXTURE,
  ALL_SCOPES = MEMORY_SCOPES | 1 << GV_SCOPE_EXECUTION,
};

gv_note_t* gv_checker_note(gv_checker_t* checker, const gv_note_t* note) {
  if (checker->levels[note->cause] == GALVAN_LEVEL_OFF) return NULL;
  gv_checker_give_up(checker);
  gv_site_state_t* site = &checker->sites[gv_stamp_site(note->stamp)];
  for (gv_note_t* kept = site->notes; kept; kept = kept->next) {
    if (kept->cause == note->cause && kept->binding == note->binding &&
        gv_stamp_site(kept->other) == gv_stamp_site(note->other)) {
      kept->count++;
      if (gv_cause_strays(note->cause)) checker->last_stray_read = kept;
      return kept;
    }
  }
  // However many warnings there are, errors still find room.
  bool is_error = checker->levels[note->cause] == GALVAN_LEVEL_ERROR;
  if (checker->note_count >= (is_error ? GV_MAX_NOTES : GV_MAX_NOTES / 2)) return NULL;
  gv_note_t* kept = &checker->notes[checker->note_count];
  *kept = *note;
  kept->count = 1;
  kept->next = site->notes;
  site->notes = kept;
  checker->note_count++;
  if (gv_cause_strays(note->cause)) checker->last_stray_read = kept;
  return kept;
}

static uint32_t first_of(uint32_t lanes) { return (uint32_t)__builtin_ctz(lanes); }

// Faults that the kernel found --------------------------------------------------------------------

static void note_lanes(gv_checker_t* checker, const gv_call_t* call, gv_cause_t cause,
                       uint32_t lanes) {
  GV_EACH_LANE(lane, lanes) {
    gv_checker_note(checker, &(gv_note_t){cause, gv_call_stamp(call, lane), .a = call->a[lane],
                                          .b = call->b[lane]});
  }
}

// Returns false for a write, which must not happen.
static bool note_stray(gv_checker_t* checker, const gv_call_t* call, gv_cause_t write,
                       gv_cause_t read) {
  if (call->site->flags & GV_SITE_WRITES) {
    note_lanes(checker, call, write, call->lanes & -call->lanes);
    return false;
  }
  GV_EACH_LANE(lane, call->lanes) {
    call->b[lane] = gv_taints_note(checker, &(gv_note_t){read, gv_call_stamp(call, lane),
                                                         .a = call->a[lane], .b = call->b[lane]});
  }
  return true;
}

static void note_misfits(gv_checker_t* checker, const gv_call_t* call) {
  GV_EACH_LANE(lane, call->lanes) {
    gv_note_t note = {GV_CAUSE_MISFIT, gv_call_stamp(call, lane), .a = call->a[lane]};
    for (size_t i = 0; i < checker->binding_count; i++) {
      const gv_binding_t* binding = &checker->bindings[i];
      if (binding->texture && binding->start == note.a) note.binding = binding;
    }
    gv_checker_note(checker, &note);
  }
}

// Synchronisation ---------------------------------------------------------------------------------

static void check_same_barrier(gv_checker_t* checker, gv_stamp_t stamp, gv_stamp_t other) {
  if (gv_stamp_site(stamp) == gv_stamp_site(other)) return;
  gv_checker_note(checker, &(gv_note_t){GV_CAUSE_OTHER_BARRIER, stamp, other});
}

// Lanes that were left out of a barrier may have ended. They had not, if they reach another.
static void reach_barrier(gv_checker_t* checker, const gv_call_t* call) {
  uint32_t first = first_of(call->lanes);
  gv_arrival_t* last = &checker->arrivals[call->simdgroup];
  if (!checker->barrier) {
    checker->barrier = gv_call_stamp(call, first);
    checker->barrier_scopes = ALL_SCOPES;
  }
  bool is_usual =
      !last->absent_lanes && gv_stamp_site(call->stamp) == gv_stamp_site(checker->barrier);
  GV_EACH_LANE(lane, is_usual ? 0 : call->lanes) {
    bool is_late = last->absent_lanes >> lane & 1;
    check_same_barrier(checker, gv_call_stamp(call, lane),
                       is_late ? last->stamp : checker->barrier);
  }
  *last = (gv_arrival_t){gv_call_stamp(call, first), ~call->lanes};
  checker->barrier_scopes &= (uint32_t)call->a[first] | ~(uint32_t)MEMORY_SCOPES;
  checker->waiting_simdgroups |= 1u << call->simdgroup;
}

static void pass_barrier(gv_checker_t* checker) {
  gv_clocks_pass_barrier(&checker->clocks, checker->barrier_scopes);
  gv_checker_forget_waiting_reads(checker);
  checker->barrier = 0;
  checker->waiting_simdgroups = 0;
}

static void join_lanes(gv_checker_t* checker, const gv_call_t* call, uint64_t flags) {
  gv_clocks_join_lanes(&checker->clocks, call->simdgroup, call->lanes,
                       ((uint32_t)flags & MEMORY_SCOPES) | 1 << GV_SCOPE_EXECUTION);
}

static void check_shuffle(gv_checker_t* checker, const gv_call_t* call) {
  uint32_t unanswered = 0;
  GV_EACH_LANE(lane, call->lanes == UINT32_MAX ? 0 : call->lanes) {
    unanswered |= (~call->lanes >> call->a[lane] % 32 & 1) << lane;
  }
  note_lanes(checker, call, GV_CAUSE_INACTIVE_LANE, unanswered);
}

static void check_broadcast(gv_checker_t* checker, const gv_call_t* call) {
  uint32_t differing = 0;
  GV_EACH_LANE(lane, call->lanes) {
    uint32_t first = first_of(call->lanes & UINT32_MAX << (lane - lane % call->b[lane]));
    differing |= (uint32_t)(call->a[lane] != call->a[first]) << lane;
  }
  note_lanes(checker, call, GV_CAUSE_VARYING_LANE, differing);
}

static void check_matrix(gv_checker_t* checker, const gv_call_t* call) {
  if (call->lanes == UINT32_MAX) return;
  gv_checker_note(checker,
                  &(gv_note_t){GV_CAUSE_PARTIAL_MATRIX, gv_call_stamp(call, first_of(call->lanes)),
                               .a = (uint64_t)__builtin_popcount(call->lanes)});
}

// Starting ----------------------------------------------------------------------------------------

static void start(gv_checker_t* checker, uint64_t x_and_y, uint64_t z) {
  gv_clocks_t* clocks = &checker->clocks;
  const galvan_size_t groups = checker->subject.groups;
  uint64_t number = (z * groups.y + (x_and_y >> 32)) * groups.x + (uint32_t)x_and_y;
  gv_checker_forget_waiting_reads(checker);
  gv_taints_begin_group(checker);
  if (checker->barrier) pass_barrier(checker);
  memset(checker->arrivals, 0, sizeof checker->arrivals);
  gv_clocks_begin_group(clocks, number);
}

static void place_variable(gv_checker_t* checker, uint64_t address, uint64_t origin) {
  gv_binding_t* binding = &checker->bindings[origin - GV_FIRST_ORIGIN];
  binding->start = address;
  binding->shadow->start = address;
}

// Events ------------------------------------------------------------------------------------------

static void keep_value(gv_checker_t* checker, const gv_call_t* call) {
  for (size_t lane = 0; lane < 32; lane++) {
    const uint64_t halves[] = {call->a[lane], call->b[lane]};
    memcpy(checker->values[lane] + call->site->offset, halves, sizeof halves);
  }
}

// Returns false if the kernel must not go on.
static bool hear(gv_checker_t* checker, gv_call_t* call) {
  if (call->site->event <= GV_ON_ATOMIC_UPDATE) return gv_checker_access(checker, call);
  const uint64_t a = call->a[first_of(call->lanes)];
  const uint64_t b = call->b[first_of(call->lanes)];
  switch (call->site->event) {
    case GV_ON_VALUE: keep_value(checker, call); break;
    case GV_ON_TAINTS: memcpy(checker->taints, call->b, sizeof checker->taints); break;
    case GV_ON_POINTER:
      GV_EACH_LANE(lane, call->lanes)
      call->b[lane] = gv_checker_guess_origin(checker, call, call->a[lane]);
      break;
    case GV_ON_LARGE_ANGLE: note_lanes(checker, call, GV_CAUSE_LARGE_ANGLE, call->lanes); break;
    case GV_ON_ABSENT_LANE: note_lanes(checker, call, GV_CAUSE_ABSENT_LANE, call->lanes); break;
    case GV_ON_BROADCAST: check_broadcast(checker, call); break;
    case GV_ON_PUN: note_lanes(checker, call, GV_CAUSE_LOCAL_PUN, call->lanes); break;
    case GV_ON_SUBSCRIPT:
      return note_stray(checker, call, GV_CAUSE_SUBSCRIPT_WRITE, GV_CAUSE_SUBSCRIPT_READ);
    case GV_ON_TENSOR_INDEX:
      return note_stray(checker, call, GV_CAUSE_TENSOR_INDEX, GV_CAUSE_TENSOR_INDEX);
    case GV_ON_LOCAL_ACCESS:
      return note_stray(checker, call, GV_CAUSE_LOCAL_WRITE, GV_CAUSE_LOCAL_READ);
    case GV_ON_OVERFLOW: note_lanes(checker, call, GV_CAUSE_OVERFLOW, call->lanes); break;
    case GV_ON_WRAP: note_lanes(checker, call, GV_CAUSE_WRAP, call->lanes); break;
    case GV_ON_DIVISION_BY_ZERO:
      note_lanes(checker, call, GV_CAUSE_DIVISION_BY_ZERO, call->lanes);
      break;
    case GV_ON_LARGE_TANH: note_lanes(checker, call, GV_CAUSE_LARGE_TANH, call->lanes); break;
    case GV_ON_MISFIT: note_misfits(checker, call); break;
    case GV_ON_FENCE:
      gv_clocks_fence(&checker->clocks, call->simdgroup, a & MEMORY_SCOPES,
                      b == GV_THREAD_SCOPE_DEVICE);
      break;
    case GV_ON_BARRIER: reach_barrier(checker, call); break;
    case GV_ON_SIMD_BARRIER: join_lanes(checker, call, a); break;
    case GV_ON_REDUCE:
    case GV_ON_SCAN:
    case GV_ON_SHUFFLE:
    case GV_ON_MATRIX:
      if (call->site->event == GV_ON_SHUFFLE) check_shuffle(checker, call);
      if (call->site->event == GV_ON_MATRIX) check_matrix(checker, call);
      gv_taints_exchange(call);
      join_lanes(checker, call, MEMORY_SCOPES);
      break;
    case GV_ON_START: start(checker, a, b); break;
    case GV_ON_VARIABLE: place_variable(checker, a, b); break;
    default: gv_taints_hear(checker, call);
  }
  return true;
}

int gv_checker_hear(void* state, uint32_t site, uint32_t simdgroup, uint32_t lanes,
                    const uint64_t a[32], uint64_t b[32]) {
  gv_checker_t* checker = state;
  // A SIMD-group that was waiting is only heard from again once all have arrived or ended.
  if (checker->waiting_simdgroups >> simdgroup & 1) pass_barrier(checker);
  gv_call_t call = {&checker->table->sites[site],
                    gv_stamp(checker->clocks.now, site, 32 * simdgroup),
                    simdgroup,
                    lanes,
                    a,
                    b};
  bool goes_on = hear(checker, &call);
  return !goes_on || (checker->subject.crew && gv_crew_has_given_up(checker->subject.crew));
}
