// Finding the binding that an access belongs to, and checking its bounds, alignment and permission.
#include <string.h>

#include "base/memory.h"
#include "sanitizer/crew.h"
#include "sanitizer/taints.h"

// Beyond this distance, an address is not taken for a miss of the nearest binding.
#define NEARBY ((uintptr_t)16 << 20)

// Bits of an origin that was guessed from a pointer's value. One that is at the start of its
// binding may be the end of another.
enum { GUESSED = 1 << (GV_ORIGIN_BITS - 1), MAY_BE_END = GUESSED / 2 };

static bool is_read(const gv_site_t* site) { return !gv_event_writes(site->event); }

static bool is_atomic(const gv_site_t* site) { return site->event >= GV_ON_ATOMIC_READ; }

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

// Of two that both hold an address.
static bool is_likelier(const gv_binding_t* binding, const gv_binding_t* other) {
  return binding->permission != other->permission ? binding->permission < other->permission
                                                  : binding->start > other->start;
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
    if (gap > least || (best && gap == least && !is_likelier(binding, best))) continue;
    best = binding;
    least = gap;
  }
  if (least == 0) state->binding = best;
  return least >= size && state->binding ? state->binding : best;
}

uint64_t gv_checker_guess_origin(gv_checker_t* checker, const gv_call_t* call, uintptr_t pointer) {
  gv_site_state_t* state = &checker->sites[gv_stamp_site(call->stamp)];
  if (state->pointer == pointer) return state->origin;
  const gv_binding_t* best = NULL;
  uint64_t flags = GUESSED;
  for (size_t i = 0; i < GV_MIN(checker->binding_count, MAY_BE_END - GV_FIRST_ORIGIN); i++) {
    const gv_binding_t* binding = &checker->bindings[i];
    if (pointer == binding->start + binding->size) flags |= MAY_BE_END;
    if (holds(binding, pointer, 1) && (!best || is_likelier(binding, best))) best = binding;
  }
  state->pointer = pointer;
  state->origin = best ? flags | (GV_FIRST_ORIGIN + (uint64_t)(best - checker->bindings)) : 0;
  return state->origin;
}

static const gv_binding_t* binding_of(gv_checker_t* checker, const gv_call_t* call, uint32_t lane) {
  uint16_t origin = (uint16_t)call->b[lane];
  const gv_binding_t* named =
      origin ? &checker->bindings[origin % MAY_BE_END - GV_FIRST_ORIGIN] : NULL;
  uintptr_t address = call->a[lane];
  size_t size = gv_call_size(call, lane);
  if (named && (!(origin & GUESSED) || holds(named, address, size))) return named;
  gv_site_state_t* state = &checker->sites[gv_stamp_site(call->stamp)];
  const gv_binding_t* found = state->binding && holds(state->binding, address, size)
                                  ? state->binding
                                  : search(checker, state, address, size);
  if (!named || !found) return named ? named : found;
  // A pointer into bindings that overlap could have come from any.
  bool is_as_likely =
      found->shadow == named->shadow || (origin & MAY_BE_END && address < named->start);
  return is_as_likely && holds(found, address, size) ? found : named;
}

static void hand_over(gv_checker_t* checker, const gv_accesses_t* atomics) {
  const gv_call_t* call = atomics->call;
  const gv_shadow_t* shadow = atomics->binding->shadow;
  gv_handover_t* handover = &checker->clocks.handover;
  GV_EACH_LANE(lane, atomics->lanes) {
    uint32_t* place = &shadow->releases[(atomics->addresses[lane] - shadow->start) / 4];
    gv_handover_read(handover, call->simdgroup, place, shadow->scope == GV_SCOPE_THREADGROUP,
                     call->site->flags & GV_SITE_DECIDES);
    if (is_read(call->site)) continue;
    gv_handover_write(handover, call->simdgroup, place, call->site->event != GV_ON_ATOMIC_WRITE);
  }
}

static void remember(gv_checker_t* checker, const gv_accesses_t* accesses) {
  const gv_site_t* site = accesses->call->site;
  const gv_shadow_t* shadow = accesses->binding->shadow;
  if (shadow->undo) gv_crew_touch(checker, accesses);
  if (gv_event_reads(site->event)) gv_taints_read(checker, accesses);
  if (!is_read(site)) gv_taints_write(checker, accesses);
  if (accesses->binding->footprints) gv_footprints_check(checker, accesses);
  if (is_atomic(site) && checker->clocks.handover.count) hand_over(checker, accesses);
  if (shadow->is_written) (is_read(site) ? gv_checker_read : gv_checker_write)(checker, accesses);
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
  if (!write.binding->shadow->is_written) {
    write.binding->shadow->is_written = true;
    memset(checker->subject.quiet_sizes, 0,
           checker->subject.dispatch->argument_count * sizeof(uint64_t));
    gv_checker_give_up(checker);
  }
  if (write.binding->permission == GV_WRITABLE) return true;
  gv_cause_t cause = causes[write.binding->permission];
  note_as(checker, cause, write);
  return !is_error(checker, cause);
}

// Only the bytes that are outside are bad.
static void read_stray(gv_checker_t* checker, gv_note_t read, uint32_t lane) {
  read.cause = GV_CAUSE_STRAY_READ;
  uint64_t taints = gv_taints_note(checker, &read);
  uint32_t granule = checker->table->sites[gv_stamp_site(read.stamp)].granule;
  for (uint64_t i = 0; read.binding && granule && i * granule < read.b; i++) {
    if (holds(read.binding, read.a + i * granule, granule)) taints &= ~(UINT64_C(0xff) << 8 * i);
  }
  checker->answers[lane] = taints;
  checker->answered_lanes |= 1u << lane;
}

static bool check_lane(gv_checker_t* checker, const gv_call_t* call, uint32_t lane) {
  const gv_site_t* site = call->site;
  gv_note_t access = {
      .stamp = gv_call_stamp(call, lane), .a = call->a[lane], .b = gv_call_size(call, lane)};
  if (access.b == 0) return true;
  gv_taints_use(checker, call->b[lane] >> GV_ADDRESS_TAINT, GV_IN_ADDRESS, access.stamp);
  access.binding = binding_of(checker, call, lane);
  if (access.binding && is_atomic(site)) clip_word(&access);
  if (!access.binding || !holds(access.binding, access.a, access.b)) {
    if (is_read(site)) read_stray(checker, access, lane);
    if (!is_read(site)) note_as(checker, GV_CAUSE_STRAY_WRITE, access);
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
  remember(checker, &(gv_accesses_t){
                        call, access.binding, 1u << lane, addresses, access.b,
                        .tainted_lanes = (uint32_t)((uint8_t)(call->b[lane] >> GV_VALUE_TAINT) != 0)
                                         << lane});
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

// Whether every lane has the first one's origin and no taint, and is aligned and inside the
// binding.
GV_WIDE_LOOPS static bool are_all_sound(gv_accesses_t* accesses, uint32_t first) {
  const gv_call_t* call = accesses->call;
  const gv_binding_t* binding = accesses->binding;
  const uint64_t size = accesses->size;
  if (!binding || !size || size > binding->size) return false;
  if (!is_read(call->site) &&
      (binding->permission != GV_WRITABLE || !binding->shadow->is_written)) {
    return false;
  }
  const uint64_t start = binding->start, last = start + binding->size - size;
  const uint64_t origin = (uint16_t)call->b[first], offset = call->site->offset;
  uint64_t margins = 0, address_bits = 0, others = 0, gaps = 0, next = call->a[0];
#define ADD_LANE(lane)                                          \
  (margins |= (call->a[lane] - start) | (last - call->a[lane]), \
   address_bits |= call->a[lane] - offset, others |= call->b[lane] ^ origin)
  if (call->lanes == UINT32_MAX) {
    for (size_t lane = 0; lane < 32; lane++, next += size) {
      ADD_LANE(lane);
      gaps |= call->a[lane] ^ next;
    }
    accesses->is_run = !gaps;
  } else {
    GV_EACH_LANE(lane, call->lanes) ADD_LANE(lane);
  }
#undef ADD_LANE
  return !(margins >> 63) && !(address_bits & (call->site->alignment - 1)) && !(uint32_t)others;
}

static bool check_lanes(gv_checker_t* checker, const gv_call_t* call) {
  uint32_t first = (uint32_t)__builtin_ctz(call->lanes);
  gv_accesses_t all = {call, binding_of(checker, call, first), call->lanes, call->a,
                       call->site->size};
  if (are_all_sound(&all, first)) {
    remember(checker, &all);
    return true;
  }
  GV_EACH_LANE(lane, call->lanes) {
    if (check_lane(checker, call, lane)) continue;
    if (!checker->subject.crew) write_for_lanes(checker, call, call->lanes & ((1u << lane) - 1));
    return false;
  }
  return true;
}

bool gv_checker_access(gv_checker_t* checker, gv_call_t* call) {
  if (is_atomic(call->site)) call->stamp |= GV_STAMP_ATOMIC;
  checker->answered_lanes = 0;
  if (!check_lanes(checker, call)) return false;
  if (!gv_event_reads(call->site->event)) return true;
  for (size_t lane = 0; lane < 32; lane++) call->b[lane] = 0;
  GV_EACH_LANE(lane, checker->answered_lanes) call->b[lane] = checker->answers[lane];
  return true;
}
