// What the checker does with each event: bounds and permissions, barriers and lanes.
#include "base/memory.h"
#include "drivers/cpu/sanitizer/checker.h"

enum {
  GO_ON = 0,
  ASK_HOST = 1,
  MEMORY_SCOPES = 1 << GV_SCOPE_DEVICE | 1 << GV_SCOPE_THREADGROUP,
  ALL_SCOPES = MEMORY_SCOPES | 1 << GV_SCOPE_EXECUTION,
};

// Beyond this distance, an address is not taken for a miss of the nearest binding.
#define NEARBY ((uintptr_t)16 << 20)

gv_note_t* gv_checker_note(gv_checker_t* checker, const gv_note_t* note) {
  if (checker->levels[note->cause] == GALVAN_LEVEL_OFF) return NULL;
  gv_site_t* site = &checker->sites[gv_stamp_site(note->stamp)];
  for (gv_note_t* kept = site->notes; kept; kept = kept->next) {
    if (kept->cause == note->cause && kept->binding == note->binding &&
        gv_stamp_site(kept->other) == gv_stamp_site(note->other)) {
      kept->count++;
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
  return kept;
}

static int note_and_go_on(gv_checker_t* checker, gv_note_t note) {
  gv_checker_note(checker, &note);
  return GO_ON;
}

static int ask_host(gv_checker_t* checker, gv_note_t note) {
  checker->question = note;
  return ASK_HOST;
}

// Accesses ----------------------------------------------------------------------------------------

static bool holds(const gv_binding_t* binding, uintptr_t address, size_t size) {
  return address - binding->start < binding->size &&
         size <= binding->size - (address - binding->start);
}

static const gv_binding_t* find_binding(const gv_checker_t* checker, uintptr_t address,
                                        size_t size) {
  const gv_binding_t* best = NULL;
  for (size_t i = 0; i < checker->binding_count; i++) {
    const gv_binding_t* binding = &checker->bindings[i];
    if (!holds(binding, address, size)) continue;
    if (!best || binding->permission < best->permission) best = binding;
  }
  return best;
}

// The binding that a stray access was meant for, or NULL.
static const gv_binding_t* guess_binding(const gv_checker_t* checker, const gv_site_t* site,
                                         uintptr_t address) {
  if (site->binding) return site->binding;
  const gv_binding_t* nearest = NULL;
  uintptr_t least = NEARBY;
  for (size_t i = 0; i < checker->binding_count; i++) {
    const gv_binding_t* binding = &checker->bindings[i];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes an element's address for NULL.
    uintptr_t end = binding->start + binding->size;
    uintptr_t distance =
        address < binding->start ? binding->start - address : address - GV_MIN(address, end);
    if (distance >= least) continue;
    least = distance;
    nearest = binding;
  }
  return nearest;
}

// Kernels update 8- and 16-bit values through the word around them, so a word that begins or ends
// in a binding is allowed. This cuts the access down to the part that is inside.
static const gv_binding_t* find_around_word(const gv_checker_t* checker, gv_note_t* access) {
  for (size_t size = access->b - 1; size > 0 && access->b == 4; size--) {
    for (size_t skipped = 0; skipped + size <= 4; skipped++) {
      const gv_binding_t* binding = find_binding(checker, access->a + skipped, size);
      if (!binding) continue;
      access->a += skipped;
      access->b = size;
      return binding;
    }
  }
  return NULL;
}

// Fills in the access's binding. Returns false if it has none, and then that is a guess.
static bool locate(gv_checker_t* checker, gv_site_t* site, gv_note_t* access) {
  access->binding = find_binding(checker, access->a, access->b);
  if (!access->binding && (access->stamp & GV_STAMP_ATOMIC)) {
    access->binding = find_around_word(checker, access);
  }
  if (access->binding) {
    site->binding = access->binding;
    return true;
  }
  access->binding = guess_binding(checker, site, access->a);
  return false;
}

static int hear_any_read(gv_checker_t* checker, gv_site_t* site, gv_note_t access) {
  if (access.b == 0) return GO_ON;
  if (!locate(checker, site, &access)) {
    access.cause = GV_CAUSE_STRAY_READ;
    checker->last_stray_read = gv_checker_note(checker, &access);
  } else if (access.binding->shadow->is_written) {
    gv_checker_read(checker, access.binding, access.stamp, access.a, access.b);
  }
  return GO_ON;
}

static int hear_any_write(gv_checker_t* checker, gv_site_t* site, gv_note_t access) {
  static const gv_cause_t causes[] = {
      [GV_DECLARED_CONST] = GV_CAUSE_CONST_WRITE,
      [GV_DECLARED_READ_ONLY] = GV_CAUSE_READ_ONLY_WRITE,
      [GV_CONSTANT_MEMORY] = GV_CAUSE_CONSTANT_WRITE,
  };
  if (access.b == 0) return GO_ON;
  access.cause = GV_CAUSE_STRAY_WRITE;
  if (!locate(checker, site, &access)) return ask_host(checker, access);
  if (access.binding->permission != GV_WRITABLE) {
    access.cause = causes[access.binding->permission];
    if (checker->levels[access.cause] == GALVAN_LEVEL_ERROR) return ask_host(checker, access);
    gv_checker_note(checker, &access);
    access.binding->shadow->is_written = true;
  }
  gv_checker_write(checker, access.binding, access.stamp, access.a, access.b);
  return GO_ON;
}

static int hear_atomic(gv_checker_t* checker, gv_site_t* site, unsigned event, gv_note_t access) {
  access.stamp |= GV_STAMP_ATOMIC;
  if (event != GALVAN_CPU_ON_ATOMIC_WRITE) checker->clocks.atomic_read = checker->clocks.now;
  if (event == GALVAN_CPU_ON_ATOMIC_READ) return hear_any_read(checker, site, access);
  if (event == GALVAN_CPU_ON_ATOMIC_UPDATE && find_binding(checker, access.a, access.b)) {
    hear_any_read(checker, site, access);
  }
  return hear_any_write(checker, site, access);
}

static int hear_misaligned(gv_checker_t* checker, gv_note_t note) {
  note.cause = GV_CAUSE_MISALIGNED;
  note.binding = find_binding(checker, note.a, 1);
  // The processor may fault on a misaligned vector, which would hide the cause.
  bool is_error = checker->levels[note.cause] == GALVAN_LEVEL_ERROR;
  if (is_error && note.b > 8) return ask_host(checker, note);
  return note_and_go_on(checker, note);
}

// The compiler does not say what is done with the element, so the host reads the source to see.
static int hear_bad_index(gv_checker_t* checker, const gv_site_t* site, gv_note_t note) {
  note.cause = GV_CAUSE_SUBSCRIPT_READ;
  if (site->subscript_kind == GV_SUBSCRIPT_UNKNOWN) return ask_host(checker, note);
  if (site->subscript_kind == GV_SUBSCRIPT_READ) {
    checker->last_stray_read = gv_checker_note(checker, &note);
  }
  return GO_ON;
}

// Synchronisation ---------------------------------------------------------------------------------

static void reach_barrier(gv_checker_t* checker, gv_stamp_t stamp, uint32_t flags) {
  if (!checker->barrier) {
    checker->barrier = stamp;
    checker->barrier_scopes = ALL_SCOPES;
  }
  checker->barrier_scopes &= flags | ~(uint32_t)MEMORY_SCOPES;
  if (gv_stamp_site(stamp) == gv_stamp_site(checker->barrier)) return;
  note_and_go_on(checker, (gv_note_t){GV_CAUSE_OTHER_BARRIER, stamp, checker->barrier});
}

static void pass_barrier(gv_checker_t* checker) {
  if (checker->barrier) gv_clocks_pass_barrier(&checker->clocks, checker->barrier_scopes);
  checker->barrier = 0;
}

static void join_lanes(gv_checker_t* checker, uint32_t simdgroup, uint32_t lanes) {
  gv_wait_t* waits = checker->waits + (size_t)32 * simdgroup;
  const gv_wait_t first = waits[__builtin_ctz(lanes)];
  if (first.matrix && lanes != UINT32_MAX) {
    note_and_go_on(checker, (gv_note_t){GV_CAUSE_PARTIAL_MATRIX, first.matrix,
                                        .a = (uint64_t)__builtin_popcount(lanes)});
  }
  if (first.matrix || first.missing_scopes) {
    for (uint32_t rest = lanes; rest; rest &= rest - 1) waits[__builtin_ctz(rest)] = (gv_wait_t){0};
  }
  gv_clocks_join_lanes(&checker->clocks, simdgroup, lanes, ALL_SCOPES & ~first.missing_scopes);
  checker->released_lanes = lanes;
}

// Events ------------------------------------------------------------------------------------------

__attribute__((noinline)) static int hear_anything(gv_checker_t* checker, unsigned event,
                                                   gv_stamp_t stamp, uint64_t a, uint64_t b) {
  gv_site_t* site = &checker->sites[gv_stamp_site(stamp)];
  gv_wait_t* wait = &checker->waits[gv_stamp_thread(stamp)];
  gv_note_t note = {.stamp = stamp, .a = a, .b = b};
  switch (event) {
    case GALVAN_CPU_ON_READ: return hear_any_read(checker, site, note);
    case GALVAN_CPU_ON_WRITE: return hear_any_write(checker, site, note);
    case GALVAN_CPU_ON_MISALIGNED: return hear_misaligned(checker, note);
    case GALVAN_CPU_ON_BAD_INDEX: return hear_bad_index(checker, site, note);
    case GALVAN_CPU_ON_OVERFLOW: note.cause = GV_CAUSE_OVERFLOW; break;
    case GALVAN_CPU_ON_WRAP: note.cause = GV_CAUSE_WRAP; break;
    case GALVAN_CPU_ON_DIVISION_BY_ZERO: note.cause = GV_CAUSE_DIVISION_BY_ZERO; break;
    case GALVAN_CPU_ON_SHUFFLE:
      if (checker->released_lanes >> a & 1) return GO_ON;
      note.cause = GV_CAUSE_INACTIVE_LANE;
      break;
    case GALVAN_CPU_ON_GROUP:
      gv_checker_settle_group(checker);
      gv_clocks_begin_group(&checker->clocks);
      return GO_ON;
    case GALVAN_CPU_ON_FENCE: gv_clocks_fence(&checker->clocks, a); return GO_ON;
    case GALVAN_CPU_ON_BARRIER: reach_barrier(checker, stamp, (uint32_t)a); return GO_ON;
    case GALVAN_CPU_ON_ROUND: pass_barrier(checker); return GO_ON;
    case GALVAN_CPU_ON_LANE_BARRIER: wait->missing_scopes = MEMORY_SCOPES & ~a; return GO_ON;
    case GALVAN_CPU_ON_MATRIX: wait->matrix = stamp; return GO_ON;
    case GALVAN_CPU_ON_LANES: join_lanes(checker, (uint32_t)a, (uint32_t)b); return GO_ON;
    default: return hear_atomic(checker, site, event, note);
  }
  return note_and_go_on(checker, note);
}

// Sites beyond the limit share number 0, which has no position.
static uint32_t number_site(gv_checker_t* checker, size_t address, unsigned event) {
  if (checker->site_count == GV_MAX_SITES) return 0;
  checker->sites[checker->site_count].address = (uint32_t)address;
  checker->sites[checker->site_count].event = (uint16_t)event;
  checker->site_numbers[address] = (uint16_t)checker->site_count;
  return checker->site_count++;
}

__attribute__((noinline)) static void hear_update(gv_checker_t* checker,
                                                  const gv_binding_t* binding, gv_stamp_t stamp,
                                                  uintptr_t address, size_t size) {
  checker->clocks.atomic_read = checker->clocks.now;
  gv_checker_read(checker, binding, stamp | GV_STAMP_ATOMIC, address, size);
  gv_checker_write(checker, binding, stamp | GV_STAMP_ATOMIC, address, size);
}

int gv_checker_hear(void* state, unsigned event, unsigned thread, unsigned long a, unsigned long b,
                    const void* caller) {
  gv_checker_t* checker = state;
  // A copy reads and writes from one call, so the two count from different bytes of it.
  size_t address = (uintptr_t)caller - checker->object_start - 1 - (event == GALVAN_CPU_ON_WRITE);
  uint32_t number = checker->site_numbers[address];
  if (!number) number = number_site(checker, address, event);
  gv_stamp_t stamp = gv_stamp(checker->clocks.now, number, thread);

  // Nearly every event is an access to the same binding as its site's last.
  const gv_binding_t* binding = checker->sites[number].binding;
  if (binding && holds(binding, a, b)) {
    if (event == GALVAN_CPU_ON_READ) {
      if (binding->shadow->is_written) gv_checker_read(checker, binding, stamp, a, b);
      return GO_ON;
    }
    if (event == GALVAN_CPU_ON_WRITE && binding->permission == GV_WRITABLE) {
      gv_checker_write(checker, binding, stamp, a, b);
      return GO_ON;
    }
    if (event == GALVAN_CPU_ON_ATOMIC_UPDATE && binding->permission == GV_WRITABLE) {
      hear_update(checker, binding, stamp, a, b);
      return GO_ON;
    }
  }
  return hear_anything(checker, event, stamp, a, b);
}
