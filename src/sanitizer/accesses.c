// Finding the binding that an access belongs to, and checking its bounds, alignment and permission.
#include <string.h>

#include "base/memory.h"
#include "sanitizer/checker.h"
#include "sanitizer/textures.h"

// Beyond this distance, an address is not taken for a miss of the nearest binding.
#define NEARBY ((uintptr_t)16 << 20)

static bool is_read(const gv_site_t* site) { return !gv_event_writes(site->event); }

static bool is_atomic(const gv_site_t* site) { return site->event >= GV_ON_ATOMIC_READ; }

const unsigned char* gv_checker_value(const gv_checker_t* checker, const gv_call_t* call,
                                      uint32_t lane) {
  const gv_site_t* site = call->site;
  if (!gv_has_value(site->event, site->size)) return NULL;
  return site->size <= 4 ? (const unsigned char*)&call->b[lane] + 4 : checker->values[lane];
}

// Bindings ----------------------------------------------------------------------------------------

static bool holds(const gv_binding_t* binding, uintptr_t address, size_t size) {
  return address - binding->start < binding->size &&
         size <= binding->size - (address - binding->start);
}

static uintptr_t distance(const gv_binding_t* binding, uintptr_t address, size_t size) {
  if (holds(binding, address, size)) return 0;
  if (address < binding->start) return binding->start - address;
  return address + size - (binding->start + binding->size);
}

// For a pointer of unknown origin: a binding that holds the access, or else the one that it was
// probably meant for, or NULL.
static const gv_binding_t* search(const gv_checker_t* checker, gv_site_state_t* state,
                                  uintptr_t address, size_t size) {
  const gv_binding_t* best = NULL;
  uintptr_t least = NEARBY;
  for (size_t i = 0; i < checker->binding_count; i++) {
    const gv_binding_t* binding = &checker->bindings[i];
    uintptr_t gap = distance(binding, address, size);
    if (gap > least || (best && gap == least && binding->permission >= best->permission)) continue;
    best = binding;
    least = gap;
  }
  if (least == 0) state->binding = best;
  return least >= size && state->binding ? state->binding : best;
}

static const gv_binding_t* binding_of(gv_checker_t* checker, const gv_call_t* call, uint32_t lane) {
  uint32_t origin = (uint32_t)call->b[lane];
  if (origin != GV_ORIGIN_UNKNOWN) return &checker->bindings[origin - GV_FIRST_ORIGIN];
  gv_site_state_t* state = &checker->sites[gv_stamp_site(call->stamp)];
  size_t size = gv_call_size(call, lane);
  if (state->binding && holds(state->binding, call->a[lane], size)) return state->binding;
  return search(checker, state, call->a[lane], size);
}

static void follow_marks(gv_checker_t* checker, const gv_accesses_t* accesses) {
  const gv_site_t* site = accesses->call->site;
  GV_EACH_LANE(lane, accesses->lanes) {
    uint64_t address = accesses->addresses[lane];
    unsigned char* mark = gv_texel_mark(accesses->binding->texture, address);
    if (!mark || *mark) continue;
    *mark = !is_read(site);
    if (!is_read(site) && site->event != GV_ON_ATOMIC_UPDATE) continue;
    gv_checker_note(checker,
                    &(gv_note_t){GV_CAUSE_UNWRITTEN_TEXEL, gv_call_stamp(accesses->call, lane), 0,
                                 accesses->binding, address});
  }
}

static void remember(gv_checker_t* checker, const gv_accesses_t* accesses) {
  const gv_site_t* site = accesses->call->site;
  if (accesses->binding->texture) follow_marks(checker, accesses);
  if (accesses->binding->footprints) gv_footprints_check(checker, accesses);
  if (!accesses->binding->shadow->is_written) return;
  // All that an update's read adds to its write is that it needs a value.
  bool needs_value =
      site->event == GV_ON_ATOMIC_UPDATE && accesses->binding->scope == GV_SCOPE_THREADGROUP;
  if (is_read(site) || needs_value) gv_checker_read(checker, accesses);
  if (!is_read(site)) gv_checker_write(checker, accesses);
}

// One lane ----------------------------------------------------------------------------------------

// Kernels update 8- and 16-bit values through the word around them, so a word that begins or ends
// in a binding is allowed. This cuts the access down to the part that is inside.
static void clip_word(gv_note_t* access) {
  uintptr_t start = GV_MAX(access->a, access->binding->start);
  uintptr_t end = GV_MIN(access->a + access->b, access->binding->start + access->binding->size);
  if (access->b != 4 || start >= end) return;
  access->a = start;
  access->b = end - start;
}

static gv_note_t* note_as(gv_checker_t* checker, gv_cause_t cause, gv_note_t note) {
  note.cause = cause;
  return gv_checker_note(checker, &note);
}

static bool is_error(const gv_checker_t* checker, gv_cause_t cause) {
  return checker->levels[cause] == GALVAN_LEVEL_ERROR;
}

static bool check_permission(gv_checker_t* checker, gv_note_t write) {
  static const gv_cause_t causes[] = {
      [GV_DECLARED_CONST] = GV_CAUSE_CONST_WRITE,
      [GV_DECLARED_READ_ONLY] = GV_CAUSE_READ_ONLY_WRITE,
      [GV_CONSTANT_MEMORY] = GV_CAUSE_CONSTANT_WRITE,
  };
  if (write.binding->permission == GV_WRITABLE) return true;
  gv_cause_t cause = causes[write.binding->permission];
  note_as(checker, cause, write);
  write.binding->shadow->is_written = true;
  return !is_error(checker, cause);
}

static bool check_lane(gv_checker_t* checker, const gv_call_t* call, uint32_t lane) {
  const gv_site_t* site = call->site;
  gv_note_t access = {
      .stamp = gv_call_stamp(call, lane), .a = call->a[lane], .b = gv_call_size(call, lane)};
  if (access.b == 0) return true;
  access.binding = binding_of(checker, call, lane);
  if (access.binding && is_atomic(site)) clip_word(&access);
  if (!access.binding || !holds(access.binding, access.a, access.b)) {
    gv_note_t* kept =
        note_as(checker, is_read(site) ? GV_CAUSE_STRAY_READ : GV_CAUSE_STRAY_WRITE, access);
    if (is_read(site)) checker->last_stray_read = kept;
    return is_read(site);
  }
  if (!is_read(site) && !check_permission(checker, access)) return false;
  uint64_t whole = call->a[lane] - site->offset;
  if (whole % site->alignment) {
    gv_checker_note(checker, &(gv_note_t){GV_CAUSE_MISALIGNED, access.stamp, 0, access.binding,
                                          whole, site->alignment});
    // Which bytes a GPU would read is anyone's guess, so races on these would only be noise.
    if (is_read(site) && is_error(checker, GV_CAUSE_MISALIGNED)) return true;
  }
  uint64_t addresses[32];
  addresses[lane] = access.a;
  remember(checker, &(gv_accesses_t){call, access.binding, 1u << lane, addresses, access.b});
  return true;
}

// The kernel is stopped before the whole instruction, so the sound writes of the lanes below the
// faulty one are made for it: every thread before the one that is reported has got this far.
static void write_for_lanes(const gv_checker_t* checker, const gv_call_t* call, uint32_t lanes) {
  GV_EACH_LANE(lane, lanes) {
    const unsigned char* value = gv_checker_value(checker, call, lane);
    if (value) memcpy((void*)call->a[lane], value, call->site->size);
  }
}

// All lanes at once -------------------------------------------------------------------------------

// Whether every lane has the first one's origin, and is aligned and inside `binding`.
static bool are_all_sound(const gv_call_t* call, const gv_binding_t* binding, uint32_t first) {
  if (!binding || !call->site->size || call->site->size > binding->size) return false;
  if (!is_read(call->site) && binding->permission != GV_WRITABLE) return false;
  const uint64_t last = binding->start + binding->size - call->site->size;
  uint64_t margins = 0;
  uint64_t address_bits = 0;
  uint64_t other_origins = 0;
#define ADD_LANE(lane)                                                   \
  (margins |= (call->a[lane] - binding->start) | (last - call->a[lane]), \
   address_bits |= call->a[lane] - call->site->offset,                   \
   other_origins |= call->b[lane] ^ call->b[first])
  if (call->lanes == UINT32_MAX) {
    for (size_t lane = 0; lane < 32; lane++) ADD_LANE(lane);
  } else {
    GV_EACH_LANE(lane, call->lanes) ADD_LANE(lane);
  }
#undef ADD_LANE
  return !(margins >> 63) && !(address_bits & (call->site->alignment - 1)) &&
         !(uint32_t)other_origins;
}

bool gv_checker_access(gv_checker_t* checker, const gv_call_t* plain_call) {
  gv_call_t call = *plain_call;
  if (is_atomic(call.site)) {
    call.stamp |= GV_STAMP_ATOMIC;
    gv_clocks_t* clocks = &checker->clocks;
    if (call.site->event != GV_ON_ATOMIC_WRITE) clocks->atomic_read[call.simdgroup] = clocks->now;
    if (call.site->event != GV_ON_ATOMIC_READ) gv_clocks_write_atomic(clocks, call.simdgroup);
  }
  uint32_t first = (uint32_t)__builtin_ctz(call.lanes);
  const gv_binding_t* binding = binding_of(checker, &call, first);
  if (are_all_sound(&call, binding, first)) {
    remember(checker, &(gv_accesses_t){&call, binding, call.lanes, call.a, call.site->size});
    return true;
  }
  GV_EACH_LANE(lane, call.lanes) {
    if (check_lane(checker, &call, lane)) continue;
    write_for_lanes(checker, &call, call.lanes & ((1u << lane) - 1));
    return false;
  }
  return true;
}
