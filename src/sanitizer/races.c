// Checking an access against those before it.
#include <string.h>

#include "base/memory.h"
#include "sanitizer/checker.h"

static const gv_cause_t causes[] = {
    [GV_ORDERED_WITHOUT_FENCE] = GV_CAUSE_NO_FENCE,
    [GV_ORDERED_WITHOUT_FLAG] = GV_CAUSE_NO_FLAG,
    [GV_ORDERED_BY_LOCK_STEP] = GV_CAUSE_LOCK_STEP,
    [GV_UNORDERED] = GV_CAUSE_RACE,
};

// One cell's part of an access.
typedef struct touch_t {
  gv_checker_t* checker;
  const gv_call_t* call;
  const gv_binding_t* binding;
  gv_stamp_t stamp;
  uintptr_t address;
  gv_cell_t cell;
} touch_t;

static gv_order_t order_of(const touch_t* touch, gv_stamp_t earlier) {
  return gv_clocks_order(&touch->checker->clocks, earlier, gv_stamp_thread(touch->stamp),
                         touch->binding->shadow->scope);
}

static bool are_both_atomic(const touch_t* touch, gv_stamp_t earlier) {
  return touch->stamp & earlier & GV_STAMP_ATOMIC;
}

static const gv_site_t* site_of(const touch_t* touch, gv_stamp_t stamp) {
  return &touch->checker->table->sites[gv_stamp_site(stamp)];
}

__attribute__((cold, noinline)) static void note(const touch_t* touch, gv_cause_t cause,
                                                 gv_stamp_t earlier) {
  gv_checker_note(touch->checker, &(gv_note_t){cause, touch->stamp, earlier, touch->binding,
                                               touch->address, touch->cell.size});
}

// No compiler reorders volatile accesses, so lock-step holds for them.
static void note_conflict(const touch_t* touch, gv_order_t order, gv_stamp_t earlier) {
  uint32_t shared_flags = touch->call->site->flags & site_of(touch, earlier)->flags;
  if (order != GV_ORDERED_BY_LOCK_STEP || !(shared_flags & GV_SITE_VOLATILE)) {
    note(touch, causes[order], earlier);
  }
}

// Apple's compiler may move an access past the thread's own write, if it takes the two not to
// alias.
static void check_aliasing(const touch_t* touch, gv_stamp_t write) {
  const gv_clocks_t* clocks = &touch->checker->clocks;
  uint32_t thread = gv_stamp_thread(touch->stamp);
  uint64_t met = GV_MAX(clocks->barrier[GV_SCOPE_EXECUTION],
                        clocks->simdgroup[thread / 32][GV_SCOPE_EXECUTION]);
  if (gv_stamp_thread(write) != thread || gv_stamp_time(write) < GV_MAX(met, clocks->group_start))
    return;
  const gv_site_t *site = touch->call->site, *other = site_of(touch, write);
  if (site->flags & other->flags & GV_SITE_VOLATILE || are_both_atomic(touch, write)) return;
  if (site->origin && other->origin && site->origin != other->origin) {
    note(touch, GV_CAUSE_BOUND_TWICE, write);
  } else if (site->type && other->type && site->type != other->type) {
    note(touch, GV_CAUSE_PUN, write);
  }
}

// What is settled without looking at the order in which the threads met: no access at all, one that
// a barrier covers, and the thread's own. An atomic is not, as others can have come before it.
typedef struct settled_t {
  gv_stamp_t first, length, group_start;
} settled_t;

static settled_t settled_in(const gv_clocks_t* clocks, const gv_shadow_t* shadow) {
  uint64_t end = GV_MAX(clocks->barrier[shadow->scope], clocks->group_start);
  uint64_t first = shadow->scope == GV_SCOPE_THREADGROUP ? 0 : clocks->group_start;
  return (settled_t){gv_stamp(first, 0, 0), gv_stamp(end - first, 0, 0),
                     shadow->is_mixed ? GV_STAMP_SPLIT : gv_stamp(clocks->group_start, 0, 0)};
}

static inline bool is_settled(settled_t settled, gv_stamp_t earlier, gv_stamp_t stamp) {
  bool is_own = !((earlier ^ stamp) & gv_stamp(0, 0, 1023)) & (earlier >= settled.group_start);
  bool is_plain = !(earlier & GV_STAMP_ATOMIC);  // Nor is GV_STAMP_SPLIT.
  return (earlier == 0) | (is_plain & ((earlier - settled.first < settled.length) | is_own));
}

// The lanes of a run whose every word is settled in `stamps`, as one test.
static inline bool is_run_settled(settled_t settled, const gv_stamp_t* stamps, gv_stamp_t stamp,
                                  size_t words) {
  uint64_t all = true;
  for (size_t lane = 0; lane < 32; lane++) {
    for (size_t i = 0; i < words; i++) {
      all &= is_settled(settled, stamps[lane * words + i], stamp + gv_stamp(0, 0, lane));
    }
  }
  return all;
}

// Stamps a run of whole words in the array `to`, if the arrays that are not NULL are settled there.
GV_WIDE_LOOPS static bool try_run(settled_t settled, const gv_stamp_t* const tested[2],
                                  gv_stamp_t* to, gv_stamp_t stamp, size_t words) {
  for (size_t i = 0; i < 2; i++) {
    if (tested[i] && !(words == 1 ? is_run_settled(settled, tested[i], stamp, 1)
                                  : is_run_settled(settled, tested[i], stamp, words))) {
      return false;
    }
  }
  for (size_t lane = 0; words == 1 && lane < 32; lane++) to[lane] = stamp + gv_stamp(0, 0, lane);
  for (size_t lane = 0; words > 1 && lane < 32; lane++) {
    for (size_t i = 0; i < words; i++) to[lane * words + i] = stamp + gv_stamp(0, 0, lane);
  }
  return true;
}

static bool are_whole_words(uintptr_t address, size_t size) {
  return size && (address | size) % 4 == 0;
}

// A write stays of interest when the next did not have to be ordered after it, or is one that
// others need not be ordered with: a store of the same value, or an atomic.
static void displace(const touch_t* touch, gv_stamp_t write) {
  gv_shadow_t* shadow = touch->binding->shadow;
  gv_stamp_t* place = gv_shadow_displaced(shadow, touch->cell);
  if (shadow->last_displaced && order_of(touch, *place) == GV_UNORDERED) return;
  shadow->last_displaced = GV_MAX(shadow->last_displaced, gv_stamp_time(write));
  *place = write;
}

static gv_stamp_t displaced_write(const touch_t* touch) {
  const gv_shadow_t* shadow = touch->binding->shadow;
  return shadow->last_displaced ? *gv_shadow_displaced(shadow, touch->cell) : 0;
}

// Of the atomics before the last, one from another SIMD-group is kept, and by preference one from
// another threadgroup.
static inline void keep_earlier_atomic(const gv_clocks_t* clocks, const gv_shadow_t* shadow,
                                       gv_cell_t cell, gv_stamp_t next) {
  gv_stamp_t last = *cell.write, start = gv_stamp(clocks->group_start, 0, 0);
  if (last >= start && gv_stamp_thread(last) / 32 == gv_stamp_thread(next) / 32) return;
  gv_stamp_t* kept = gv_shadow_earlier_atomic(shadow, cell);
  if (last < start || !*kept || *kept >= start || shadow->scope == GV_SCOPE_THREADGROUP)
    *kept = last;
}

// A thread that acts on its atomic's result, as the last to take a ticket does, can know that the
// others are done. Returns whether it found a race.
static bool check_earlier_atomic(const touch_t* touch, gv_stamp_t last) {
  if (!(last & ~touch->stamp & GV_STAMP_ATOMIC) || site_of(touch, last)->flags & GV_SITE_DECIDES)
    return false;
  gv_stamp_t earlier = *gv_shadow_earlier_atomic(touch->binding->shadow, touch->cell);
  if (order_of(touch, earlier) != GV_UNORDERED) return false;
  note(touch, GV_CAUSE_RACE, earlier);
  return true;
}

// Reads -------------------------------------------------------------------------------------------

// Of the reads that are not ordered before this one, two are kept, and by preference from different
// SIMD-groups. A writer is hardly ever ordered after both but not after one that was dropped.
static gv_stamp_t* place_for_read(const touch_t* touch) {
  gv_stamp_t first = *touch->cell.first_read;
  if (first == touch->stamp) return NULL;
  gv_order_t order = order_of(touch, first);
  if (order == GV_ORDERED) return touch->cell.first_read;
  if (order == GV_UNORDERED || order_of(touch, *touch->cell.second_read) != GV_UNORDERED) {
    touch->binding->shadow->last_second_read = touch->checker->clocks.now;
    return touch->cell.second_read;
  }
  return NULL;
}

// A lane that reads what several lanes stored at once is taken to be one of them.
static gv_order_t order_of_write_read(const touch_t* touch, gv_stamp_t write) {
  if (are_both_atomic(touch, write)) return GV_ORDERED;
  gv_order_t order = order_of(touch, write);
  return order == GV_ORDERED_BY_LOCK_STEP && (write & GV_STAMP_REPEATED) ? GV_ORDERED : order;
}

__attribute__((flatten, noinline)) static void read_cells(touch_t touch, size_t size) {
  const gv_shadow_t* shadow = touch.binding->shadow;
  for (uintptr_t end = touch.address + size; touch.address < end;
       touch.address += touch.cell.size) {
    touch.cell = gv_shadow_cell(shadow, touch.address, end - touch.address);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a shadow in use has its stamps.
    gv_stamp_t write = *touch.cell.write;
    gv_order_t order = order_of_write_read(&touch, write);
    bool hides_race = order != GV_UNORDERED && check_earlier_atomic(&touch, write);
    if (order != GV_ORDERED && !hides_race) note_conflict(&touch, order, write);
    if (shadow->is_mixed) check_aliasing(&touch, write);
    gv_stamp_t* place = place_for_read(&touch);
    if (place) *place = touch.stamp;
  }
}

// Pages that have not been touched are not looked at, since each would cost a fault.
static bool try_whole_run(gv_checker_t* checker, const gv_accesses_t* accesses, bool writes) {
  gv_shadow_t* shadow = accesses->binding->shadow;
  size_t offset = accesses->addresses[0] - shadow->start;
  if (!accesses->is_run || !are_whole_words(offset, accesses->size)) return false;
  gv_cell_t cell = gv_shadow_cell_at(shadow, offset, 2);
  const gv_stamp_t* const tested[] = {offset < shadow->written_end ? cell.write : NULL,
                                      offset < shadow->read_end ? cell.first_read : NULL};
  return try_run(settled_in(&checker->clocks, shadow), tested,
                 writes ? cell.write : cell.first_read, accesses->call->stamp, accesses->size / 4);
}

static void note_extent(gv_shadow_t* shadow, size_t* end, uintptr_t address, size_t size) {
  *end = GV_MAX(*end, address - shadow->start + size);
}

// A narrow read splits a cell, which is marked among the writes.
static void remember_reads(gv_checker_t* checker, const gv_accesses_t* reads) {
  gv_shadow_t* shadow = reads->binding->shadow;
  shadow->last_read = checker->clocks.now;
  if (try_whole_run(checker, reads, false)) {
    return note_extent(shadow, &shadow->read_end, reads->addresses[31], reads->size);
  }
  GV_EACH_LANE(lane, reads->lanes) {
    uintptr_t address = reads->addresses[lane];
    note_extent(shadow, &shadow->read_end, address, reads->size);
    if (!are_whole_words(address, reads->size))
      note_extent(shadow, &shadow->written_end, address, reads->size);
    read_cells(
        (touch_t){checker, reads->call, reads->binding, gv_call_stamp(reads->call, lane), address},
        reads->size);
  }
}

void gv_checker_forget_waiting_reads(gv_checker_t* checker) {
  for (size_t i = 0; checker->waiting_read_count && i < checker->shadow_count; i++) {
    checker->shadows[i].has_waiting_reads = false;
  }
  checker->waiting_read_count = 0;
}

static void remember_waiting_reads(gv_checker_t* checker) {
  for (uint32_t i = 0; i < checker->waiting_read_count; i++) {
    const gv_waiting_read_t* read = &checker->waiting_reads[i];
    uint64_t addresses[32];
    bool is_run = read->lanes == UINT32_MAX;
    for (size_t lane = 0; lane < 32; lane++) {
      addresses[lane] = read->binding->shadow->start + read->offsets[lane];
      is_run &= read->offsets[lane] == read->offsets[0] + lane * read->size;
    }
    const gv_call_t call = {&checker->table->sites[gv_stamp_site(read->stamp)], read->stamp};
    remember_reads(checker, &(gv_accesses_t){&call, read->binding, read->lanes, addresses,
                                             read->size, is_run});
  }
  gv_checker_forget_waiting_reads(checker);
}

GV_WIDE_LOOPS static void narrow_addresses(uint16_t* restrict offsets, const uint64_t* addresses,
                                           uintptr_t start) {
  for (size_t lane = 0; lane < 32; lane++) offsets[lane] = (uint16_t)(addresses[lane] - start);
}

void gv_checker_read(gv_checker_t* checker, const gv_accesses_t* reads) {
  gv_shadow_t* shadow = reads->binding->shadow;
  if (shadow->scope != GV_SCOPE_THREADGROUP || shadow->size > UINT16_MAX ||
      shadow->last_write >= checker->clocks.barrier[GV_SCOPE_THREADGROUP]) {
    return remember_reads(checker, reads);
  }
  if (checker->waiting_read_count == GV_MAX_WAITING_READS) remember_waiting_reads(checker);
  gv_waiting_read_t* read = &checker->waiting_reads[checker->waiting_read_count++];
  read->stamp = reads->call->stamp;
  read->binding = reads->binding;
  read->lanes = reads->lanes;
  read->size = reads->size;
  narrow_addresses(read->offsets, reads->addresses, shadow->start);
  shadow->has_waiting_reads = true;
}

// Writes ------------------------------------------------------------------------------------------

static uint32_t lane_of(gv_stamp_t stamp) { return gv_stamp_thread(stamp) % 32; }

// What `lane` is about to store in the cell, or NULL if that is not known.
static const unsigned char* value_of(const touch_t* touch, uint32_t lane) {
  const unsigned char* value = gv_checker_value(touch->checker, touch->call, lane);
  return value ? value + (touch->address - touch->call->a[lane]) : NULL;
}

static bool stores(const touch_t* touch, const void* bytes) {
  const unsigned char* value = value_of(touch, lane_of(touch->stamp));
  return value && bytes && memcmp(value, bytes, touch->cell.size) == 0;
}

// Whether `write` is another lane's part of this very instruction, and so is not in memory yet.
static bool is_simultaneous(const touch_t* touch, gv_stamp_t write) {
  const gv_call_t* call = touch->call;
  uint32_t lane = lane_of(write);
  return (write & ~(gv_stamp_t)GV_STAMP_REPEATED) == gv_call_stamp(call, lane) &&
         lane < lane_of(touch->stamp) && (call->lanes >> lane & 1) &&
         touch->address - call->a[lane] < gv_call_size(call, lane);
}

// Threads may store the same value. Returns the stamp to keep.
__attribute__((noinline)) static gv_stamp_t check_against_write(const touch_t* touch,
                                                                gv_order_t order,
                                                                gv_stamp_t write) {
  bool changes_memory = !stores(touch, (const void*)touch->address);
  if (!is_simultaneous(touch, write)) {
    if (changes_memory) note_conflict(touch, order, write);
    return touch->stamp;
  }
  // Lock-step puts no order between these. Lanes that all add 1 agree, but only one addition
  // counts.
  bool loses_update = changes_memory && (touch->call->site->flags & GV_SITE_UPDATES);
  if (loses_update || !stores(touch, value_of(touch, lane_of(write)))) {
    note_conflict(touch, GV_UNORDERED, write);
  }
  return touch->stamp | GV_STAMP_REPEATED;
}

// Atomics never race, but a total that is loaded while others still add to it lacks a barrier.
static void check_for_early_load(const touch_t* touch, gv_stamp_t read) {
  const gv_site_t* site = site_of(touch, read);
  if (touch->binding->shadow->scope != GV_SCOPE_THREADGROUP || site->event != GV_ON_ATOMIC_READ ||
      (site->flags & GV_SITE_UPDATES) || order_of(touch, read) != GV_UNORDERED) {
    return;
  }
  gv_checker_note(touch->checker, &(gv_note_t){GV_CAUSE_EARLY_LOAD, read, touch->stamp,
                                               touch->binding, touch->address});
}

static void check_against_read(const touch_t* touch, gv_stamp_t read) {
  if (are_both_atomic(touch, read)) check_for_early_load(touch, read);
  gv_order_t order = are_both_atomic(touch, read) ? GV_ORDERED : order_of(touch, read);
  // A read has happened by the time of any barrier, whatever its flags.
  if (order == GV_ORDERED_BY_LOCK_STEP || order == GV_UNORDERED) note_conflict(touch, order, read);
}

static void check_against_displaced(const touch_t* touch) {
  gv_stamp_t write = displaced_write(touch);
  if (!write || are_both_atomic(touch, write)) return;
  gv_order_t order = order_of(touch, write);
  bool is_ordered = order == GV_ORDERED ||
                    (order == GV_ORDERED_BY_LOCK_STEP && !(touch->stamp & GV_STAMP_ATOMIC));
  if (!is_ordered && !stores(touch, (const void*)touch->address))
    note_conflict(touch, order, write);
}

static void write_cell(const touch_t* touch) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): memory that can be written has a stamp.
  gv_stamp_t write = *touch->cell.write;
  gv_order_t order = are_both_atomic(touch, write) ? GV_ORDERED : order_of(touch, write);
  gv_stamp_t stamp = touch->stamp;
  if (touch->binding->shadow->is_mixed) check_aliasing(touch, write);
  if (are_both_atomic(touch, write)) {
    keep_earlier_atomic(&touch->checker->clocks, touch->binding->shadow, touch->cell, stamp);
  } else if (order != GV_UNORDERED && check_earlier_atomic(touch, write)) {
    order = GV_UNORDERED;
  } else if (order != GV_ORDERED) {
    stamp = check_against_write(touch, order, write);
  }
  if (order == GV_ORDERED) {
    check_against_displaced(touch);
  }
  // If two stores race, that is the race to report. If their value is the same, reads saw that too.
  if (*touch->cell.first_read && order <= GV_ORDERED_WITHOUT_FLAG) {
    check_against_read(touch, *touch->cell.first_read);
    check_against_read(touch, *touch->cell.second_read);
  }
  bool turns_atomic = (touch->stamp & ~write & GV_STAMP_ATOMIC) && write;
  if (order == GV_UNORDERED || turns_atomic) displace(touch, write);
  if (turns_atomic) *gv_shadow_earlier_atomic(touch->binding->shadow, touch->cell) = 0;
  *touch->cell.write = stamp;
}

__attribute__((flatten, noinline)) static void write_cells(touch_t touch, size_t size) {
  for (uintptr_t end = touch.address + size; touch.address < end;
       touch.address += touch.cell.size) {
    touch.cell = gv_shadow_cell(touch.binding->shadow, touch.address, end - touch.address);
    write_cell(&touch);
  }
}

// Whether the accesses of some kind that came up to this time can be left aside.
static bool is_past(const gv_clocks_t* clocks, const gv_shadow_t* shadow, uint64_t time) {
  return !time || (shadow->scope == GV_SCOPE_THREADGROUP &&
                   time < GV_MAX(clocks->barrier[GV_SCOPE_THREADGROUP], clocks->group_start));
}

// Stamps the cells of one lane's write if each is settled and has been read by nobody else.
static inline bool try_plain_write(const gv_shadow_t* shadow, settled_t settled, gv_stamp_t stamp,
                                   size_t offset, size_t size, bool has_reads) {
  if (!are_whole_words(offset, size)) return false;
  gv_cell_t cell = gv_shadow_cell_at(shadow, offset, 2);
  for (size_t i = 0; i < size / 4; i++) {
    if (offset < shadow->written_end && !is_settled(settled, cell.write[i], stamp)) return false;
    if (has_reads && !is_settled(settled, cell.first_read[i], stamp)) return false;
  }
  for (size_t i = 0; i < size / 4; i++) cell.write[i] = stamp;
  return true;
}

// Atomics conflict only with what is not atomic.
static inline bool try_atomic_write(const gv_clocks_t* clocks, const gv_shadow_t* shadow,
                                    gv_stamp_t stamp, size_t offset) {
  gv_cell_t cell = gv_shadow_cell_at(shadow, offset, 2);
  if (offset % 4 || *cell.write == GV_STAMP_SPLIT || !(*cell.write & GV_STAMP_ATOMIC)) return false;
  keep_earlier_atomic(clocks, shadow, cell, stamp);
  *cell.write = stamp;
  return true;
}

void gv_checker_write(gv_checker_t* checker, const gv_accesses_t* writes) {
  gv_shadow_t* shadow = writes->binding->shadow;
  const gv_clocks_t* clocks = &checker->clocks;
  if (shadow->has_waiting_reads) remember_waiting_reads(checker);
  shadow->last_write = clocks->now;
  bool is_atomic = writes->call->stamp & GV_STAMP_ATOMIC;
  bool has_reads = !is_past(clocks, shadow, shadow->last_read);
  bool is_simple = is_past(clocks, shadow, shadow->last_displaced) &&
                   is_past(clocks, shadow, shadow->last_second_read);
  if (is_simple && !is_atomic && try_whole_run(checker, writes, true)) {
    return note_extent(shadow, &shadow->written_end, writes->addresses[31], writes->size);
  }
  const settled_t settled = settled_in(clocks, shadow);
  GV_EACH_LANE(lane, writes->lanes) {
    uintptr_t address = writes->addresses[lane];
    gv_stamp_t stamp = gv_call_stamp(writes->call, lane);
    size_t offset = address - shadow->start;
    bool is_done =
        is_simple &&
        (is_atomic
             ? !has_reads && writes->size == 4 && try_atomic_write(clocks, shadow, stamp, offset)
             : try_plain_write(shadow, settled, stamp, offset, writes->size, has_reads));
    note_extent(shadow, &shadow->written_end, address, writes->size);
    if (is_done) continue;
    write_cells((touch_t){checker, writes->call, writes->binding, stamp, address}, writes->size);
    is_simple &= is_past(clocks, shadow, shadow->last_displaced);
  }
}
