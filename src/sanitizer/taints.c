#include "sanitizer/taints.h"

#include <string.h>

#include "base/memory.h"
#include "sanitizer/fresh.h"
#include "sanitizer/textures.h"

// In threadgroup memory that nothing has written.
enum { BLANK = 255 };

#define EACH_BYTE UINT64_C(0x0101010101010101)

void gv_taints_prepare(gv_checker_t* checker) {
  for (uint32_t i = 0; i < checker->table->site_count; i++) {
    const gv_site_t* site = &checker->table->sites[i];
    if (site->event != GV_ON_UNWRITTEN) continue;
    checker->variable_sites[site->offset] = i;
    checker->variable_taint_count = GV_MAX(checker->variable_taint_count, site->offset);
  }
  checker->taint_count = checker->variable_taint_count;
}

void gv_taints_begin_group(gv_checker_t* checker) {
  for (size_t i = 0; i < checker->shadow_count; i++) {
    gv_shadow_t* shadow = &checker->shadows[i];
    if (!shadow->taints) continue;
    memset(shadow->taints, BLANK, shadow->used_size);
    shadow->clean_end = 0;
  }
}

// When the taints run out, a read counts as used at once.
uint64_t gv_taints_note(gv_checker_t* checker, const gv_note_t* read) {
  gv_note_t* note = gv_checker_note(checker, read);
  if (!note) return 0;
  if (!note->taint && checker->taint_count + 1 < BLANK) {
    note->taint = ++checker->taint_count;
    checker->tainted[note->taint] = note;
  }
  bool is_followed = !(checker->table->sites[gv_stamp_site(read->stamp)].flags & GV_SITE_USES);
  if ((!note->taint || !is_followed) && !note->use) note->use = GV_USED;
  return note->taint * EACH_BYTE;
}

static gv_note_t* note_variable(gv_checker_t* checker, uint8_t taint, gv_stamp_t use) {
  uint32_t site = checker->variable_sites[taint];
  bool is_result = checker->table->sites[site].flags & GV_SITE_RESULT;
  return gv_checker_note(checker,
                         &(gv_note_t){is_result ? GV_CAUSE_NO_RETURN : GV_CAUSE_VARIABLE,
                                      gv_stamp(gv_stamp_time(use), site, gv_stamp_thread(use))});
}

void gv_taints_use(gv_checker_t* checker, uint8_t taint, gv_use_t use, gv_stamp_t stamp) {
  if (!taint) return;
  gv_note_t* note = taint <= checker->variable_taint_count ? note_variable(checker, taint, stamp)
                                                           : checker->tainted[taint];
  if (!note || note->use) return;
  note->use = use;
  note->used_at = stamp;
}

// Reading -----------------------------------------------------------------------------------------

static bool has_taints(gv_shadow_t* shadow) {
  while (shadow->clean_end < shadow->used_size && !shadow->taints[shadow->clean_end]) {
    uint64_t next;
    memcpy(&next, shadow->taints + shadow->clean_end, sizeof next);
    shadow->clean_end += next ? 1 : sizeof next;
  }
  return shadow->clean_end < shadow->used_size;
}

static inline bool are_clean(const unsigned char* taints, size_t size) {
  uint32_t any = 0, word;
  for (size_t i = 0; i + sizeof word <= size; i += sizeof word) {
    memcpy(&word, taints + i, sizeof word);
    any |= word;
  }
  for (size_t i = size - size % sizeof word; i < size; i++) any |= taints[i];
  return !any;
}

static inline bool is_fresh(uintptr_t address, bool is_half) {
  return is_half ? *(const uint16_t*)(address & ~(uintptr_t)1) == GV_FRESH_HALF
                 : *(const uint32_t*)(address & ~(uintptr_t)3) == GV_FRESH_WORD;
}

static uint8_t taint_at(const gv_accesses_t* reads, uintptr_t address) {
  const gv_shadow_t* shadow = reads->binding->shadow;
  if (shadow->taints) return shadow->taints[address - shadow->start];
  return is_fresh(address, reads->call->site->flags & GV_SITE_NAN) ? BLANK : 0;
}

// A copy of a struct takes its padding along, so one written byte is enough.
static bool blanks_count(const gv_accesses_t* reads, uintptr_t address) {
  uint32_t flags = reads->call->site->flags;
  for (size_t i = 0; flags & GV_SITE_WHOLE && i < reads->size; i++) {
    if (taint_at(reads, address + i) != BLANK) return false;
  }
  return !(flags & GV_SITE_COPIES);
}

static uint64_t read_lane(gv_checker_t* checker, const gv_accesses_t* reads, uint32_t lane) {
  const gv_binding_t* binding = reads->binding;
  uintptr_t address = reads->addresses[lane];
  uint32_t granule = reads->call->site->granule;
  bool counts_blanks = blanks_count(reads, address);
  uint8_t taints[8] = {0}, blank = 0;
  for (size_t i = 0; i < reads->size; i++) {
    uint8_t taint = taint_at(reads, address + i);
    if (taint == BLANK && counts_blanks) {
      counts_blanks = false;
      blank = gv_taints_note(
          checker, &(gv_note_t){binding->fresh ? GV_CAUSE_FRESH_BUFFER : GV_CAUSE_UNINITIALIZED,
                                gv_call_stamp(reads->call, lane), 0, binding, address + i});
    }
    if (taint == BLANK) taint = blank;
    if (taint) taints[granule ? i / granule : 0] = taint;
  }
  uint64_t all;
  memcpy(&all, taints, sizeof all);
  return all;
}

static inline uint32_t suspect_lanes(const gv_accesses_t* reads, size_t size) {
  const gv_shadow_t* shadow = reads->binding->shadow;
  bool is_half = reads->call->site->flags & GV_SITE_NAN;
  uint32_t lanes = 0;
  GV_EACH_LANE(lane, reads->lanes) {
    uintptr_t address = reads->addresses[lane];
    bool is_suspect =
        shadow->taints && !are_clean(shadow->taints + (address - shadow->start), size);
    for (uintptr_t at = address; !shadow->taints && at < address + size; at = (at | 1) + 1) {
      is_suspect |= is_fresh(at, is_half);
    }
    lanes |= (uint32_t)is_suspect << lane;
  }
  return lanes;
}

static void read_texels(gv_checker_t* checker, const gv_accesses_t* reads) {
  GV_EACH_LANE(lane, reads->lanes) {
    const unsigned char* mark = gv_texel_mark(reads->binding->texture, reads->addresses[lane]);
    if (!mark || *mark) continue;
    checker->answers[lane] = gv_taints_note(
        checker, &(gv_note_t){GV_CAUSE_UNWRITTEN_TEXEL, gv_call_stamp(reads->call, lane), 0,
                              reads->binding, reads->addresses[lane]});
    checker->answered_lanes |= 1u << lane;
  }
}

void gv_taints_read(gv_checker_t* checker, const gv_accesses_t* reads) {
  const gv_binding_t* binding = reads->binding;
  if (binding->texture) return read_texels(checker, reads);
  if (binding->shadow->taints ? !has_taints(binding->shadow) : !binding->fresh) return;
  uint32_t lanes = reads->size == 4 ? suspect_lanes(reads, 4) : suspect_lanes(reads, reads->size);
  checker->answered_lanes |= lanes;
  GV_EACH_LANE(lane, lanes) checker->answers[lane] = read_lane(checker, reads, lane);
}

// Writing -----------------------------------------------------------------------------------------

// What an update stores depends on what it read.
static uint8_t stored_taint(const gv_checker_t* checker, const gv_call_t* call, uint32_t lane) {
  uint8_t taint = call->b[lane] >> GV_VALUE_TAINT;
  bool keeps_old = call->site->event == GV_ON_ATOMIC_UPDATE && checker->answered_lanes >> lane & 1;
  return keeps_old && !taint ? (uint8_t)checker->answers[lane] : taint;
}

static void keep_taints(gv_checker_t* checker, const gv_accesses_t* writes, uint32_t lane) {
  gv_shadow_t* shadow = writes->binding->shadow;
  uint32_t granule = writes->call->site->granule;
  size_t offset = writes->addresses[lane] - shadow->start;
  for (size_t i = 0; i < writes->size; i++) {
    shadow->taints[offset + i] = granule ? checker->taints[lane] >> 8 * (i / granule)
                                         : stored_taint(checker, writes->call, lane);
  }
  shadow->clean_end = GV_MIN(shadow->clean_end, offset);
}

static void clear_taints(const gv_accesses_t* writes) {
  gv_shadow_t* shadow = writes->binding->shadow;
  if (!has_taints(shadow)) return;
  GV_EACH_LANE(lane, writes->is_run ? 1 : writes->lanes) {
    unsigned char* taints = shadow->taints + (writes->addresses[lane] - shadow->start);
    if (writes->size == 4 && !writes->is_run) {
      memset(taints, 0, 4);
    } else {
      memset(taints, 0, writes->size * (writes->is_run ? 32 : 1));
    }
  }
}

static bool stores_pattern(const gv_checker_t* checker, const gv_accesses_t* writes) {
  const gv_call_t* call = writes->call;
  bool is_found = false;
  if (!gv_has_value(call->site->event, call->site->size)) return false;
  GV_EACH_LANE(lane, writes->lanes & ~writes->tainted_lanes) {
    const unsigned char* value = gv_checker_value(checker, call, lane);
    for (uint32_t i = 0, word; i + sizeof word <= writes->size; i += sizeof word) {
      memcpy(&word, value + i, sizeof word);
      is_found |= word == GV_FRESH_WORD;
    }
  }
  return is_found;
}

void gv_taints_write(gv_checker_t* checker, const gv_accesses_t* writes) {
  gv_binding_t* binding = (gv_binding_t*)writes->binding;
  if (binding->shadow->taints) clear_taints(writes);
  GV_EACH_LANE(lane, writes->lanes & (writes->tainted_lanes | checker->answered_lanes)) {
    uint8_t taint = stored_taint(checker, writes->call, lane);
    if (!binding->shadow->taints) {
      gv_taints_use(checker, taint, GV_STORED, gv_call_stamp(writes->call, lane));
    } else if (taint) {
      keep_taints(checker, writes, lane);
    }
  }
  GV_EACH_LANE(lane, binding->texture ? writes->lanes : 0) {
    unsigned char* mark = gv_texel_mark(binding->texture, writes->addresses[lane]);
    if (mark) *mark = true;
  }
  if (binding->fresh && stores_pattern(checker, writes)) {
    gv_fresh_retire(binding->fresh);
    binding->fresh = NULL;
    gv_checker_give_up(checker);
  }
}

// SIMD functions ----------------------------------------------------------------------------------

static uint64_t either(uint64_t a, uint64_t b) { return a ? a : b; }

// A lane has two neighbours in a row, as docs/kernel-ir.md lays them out.
static void multiply(const gv_call_t* call, const uint64_t given[32]) {
  enum { ROW_BITS = 0x16, COLUMN_BITS = 0x09 };
  uint8_t rows[32] = {0}, columns[32][2] = {0};
  GV_EACH_LANE(lane, call->lanes) {
    for (unsigned i = 0; i < 2; i++) {
      rows[lane & ROW_BITS] = either(rows[lane & ROW_BITS], (uint8_t)(given[lane] >> 8 * i));
      uint8_t* column = &columns[lane & COLUMN_BITS][i];
      *column = either(*column, (uint8_t)(given[lane] >> (16 + 8 * i)));
    }
  }
  GV_EACH_LANE(lane, call->lanes) {
    for (unsigned i = 0; i < 2; i++) {
      uint64_t of_factors = either(rows[lane & ROW_BITS], columns[lane & COLUMN_BITS][i]);
      call->b[lane] |= either((uint8_t)(given[lane] >> (32 + 8 * i)), of_factors) << 8 * i;
    }
  }
}

void gv_taints_exchange(const gv_call_t* call) {
  uint64_t given[32], any = 0;
  for (size_t lane = 0; lane < 32; lane++) any |= call->b[lane];
  if (!any) return;
  for (size_t lane = 0; lane < 32; lane++)
    given[lane] = call->lanes >> lane & 1 ? call->b[lane] : 0;
  memset(call->b, 0, sizeof given);
  const gv_site_t* site = call->site;
  if (site->event == GV_ON_MATRIX) return multiply(call, given);
  GV_EACH_LANE(lane, call->lanes) {
    if (site->event == GV_ON_SHUFFLE) {
      call->b[lane] = given[call->a[lane] % 32];
      continue;
    }
    uint32_t first = lane - lane % site->size;
    uint32_t end = site->event == GV_ON_SCAN ? lane + (uint32_t)call->a[lane] : first + site->size;
    for (uint32_t i = first; i < end; i++) call->b[lane] = either(call->b[lane], given[i]);
  }
}

// A thread's own values ---------------------------------------------------------------------------

static uint64_t gather_taints(const unsigned char* bytes, size_t size, uint32_t granule) {
  uint64_t taints = 0;
  for (size_t i = 0; i < size; i++) {
    unsigned shift = granule ? 8 * (i / granule) : 0;
    if (!(taints >> shift & 0xff)) taints |= (uint64_t)bytes[i] << shift;
  }
  return taints;
}

// A pointer a little past a variable is in its taints, and still finds it.
static uint64_t find_local(const gv_thread_t* thread, uint64_t pointer) {
  for (uint64_t i = GV_MIN(thread->local_count, GV_MAX_LOCALS); i-- > 0;) {
    uint64_t extent = thread->locals[i], size = extent >> GV_EXTENT_SHIFT;
    if (pointer - (extent - (size << GV_EXTENT_SHIFT)) < 2 * size) return extent;
  }
  return 0;
}

static void hear_from_thread(gv_checker_t* checker, const gv_call_t* call, uint32_t lane) {
  const gv_site_t* site = call->site;
  gv_thread_t* thread = &checker->threads[32 * call->simdgroup + lane];
  switch (site->event) {
    case GV_ON_PASS: thread->slots[site->offset] = call->b[lane]; break;
    case GV_ON_TAKE:
      call->b[lane] = thread->slots[site->offset];
      if (call->b[lane]) thread->slots[site->offset] = 0;
      break;
    case GV_ON_LOCAL:
      checker->has_lost_locals |= thread->local_count >= GV_MAX_LOCALS;
      if (thread->local_count++ < GV_MAX_LOCALS)
        thread->locals[thread->local_count - 1] = call->a[lane];
      break;
    case GV_ON_LEAVE: thread->local_count -= site->size; break;
    default: call->b[lane] = find_local(thread, call->a[lane]);
  }
}

void gv_taints_hear(gv_checker_t* checker, const gv_call_t* call) {
  const gv_site_t* site = call->site;
  GV_EACH_LANE(lane, call->lanes) {
    if (site->event == GV_ON_BRANCH || site->event == GV_ON_ADDRESS) {
      gv_taints_use(checker, call->a[lane],
                    site->event == GV_ON_BRANCH ? GV_BRANCHED_ON : GV_IN_ADDRESS,
                    gv_call_stamp(call, lane));
    } else if (site->event == GV_ON_LOCAL_TAINTS) {
      call->b[lane] = gather_taints((const void*)call->a[lane], call->b[lane], site->granule);
    } else {
      hear_from_thread(checker, call, lane);
    }
  }
}
