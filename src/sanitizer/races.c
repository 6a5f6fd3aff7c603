// Checking an access against those before it: races, and reads of what nothing wrote.
//
// One question cannot be answered when the access happens. A read of unwritten memory may only have
// come too early, which is a race, so it waits for the next write or the end of the threadgroup.
#include <string.h>

#include "base/memory.h"
#include "sanitizer/checker.h"

static const gv_cause_t causes[] = {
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

__attribute__((cold, noinline)) static void note_conflict(const touch_t* touch, gv_order_t order,
                                                          gv_stamp_t earlier) {
  gv_checker_note(touch->checker, &(gv_note_t){causes[order], touch->stamp, earlier, touch->binding,
                                               touch->address, touch->cell.size});
}

// Threadgroup memory starts afresh with each threadgroup.
static bool is_current(const gv_checker_t* checker, gv_stamp_t stamp) {
  return gv_stamp_time(stamp) >= checker->clocks.group_start;
}

static bool are_whole_words(uintptr_t address, size_t size) {
  return size && (address | size) % 4 == 0;
}

// A write stays of interest when the next did not have to be ordered after it, or is one that
// others need not be ordered with: a store of the same value, or an atomic.
static void displace(const touch_t* touch, gv_stamp_t write) {
  gv_shadow_t* shadow = touch->binding->shadow;
  gv_stamp_t* place = gv_shadow_displaced(shadow, touch->cell);
  if (shadow->has_displaced && order_of(touch, *place) == GV_UNORDERED) return;
  shadow->has_displaced = true;
  *place = write;
}

static gv_stamp_t displaced_write(const touch_t* touch) {
  const gv_shadow_t* shadow = touch->binding->shadow;
  return shadow->has_displaced ? *gv_shadow_displaced(shadow, touch->cell) : 0;
}

// Reads -------------------------------------------------------------------------------------------

// A copy of a struct or a 3-vector takes its padding along, so one written byte is enough.
static bool is_blank(const gv_checker_t* checker, const gv_shadow_t* shadow, uintptr_t address,
                     size_t size) {
  for (uintptr_t end = address + size; address < end;) {
    gv_cell_t cell = gv_shadow_cell(shadow, address, end - address);
    if (is_current(checker, *cell.write)) return false;
    address += cell.size;
  }
  return true;
}

static bool is_blank_read(const gv_checker_t* checker, gv_stamp_t stamp) {
  return (stamp & GV_STAMP_BLANK) && is_current(checker, stamp);
}

static void remember_blank_read(const touch_t* touch, size_t size) {
  gv_checker_t* checker = touch->checker;
  if (is_blank_read(checker, *touch->cell.first_read)) return;
  *touch->cell.first_read = touch->stamp | GV_STAMP_BLANK;
  if (checker->blank_read_count == GV_MAX_BLANK_READS) return;
  checker->blank_reads[checker->blank_read_count++] =
      (gv_note_t){GV_CAUSE_UNINITIALIZED, touch->stamp, 0, touch->binding, touch->address, size};
}

// Of the reads that are not ordered before this one, two are kept, and by preference from different
// SIMD-groups. A writer is hardly ever ordered after both but not after one that was dropped.
static gv_stamp_t* place_for_read(const touch_t* touch) {
  gv_stamp_t first = *touch->cell.first_read;
  if ((first & ~(gv_stamp_t)GV_STAMP_BLANK) == touch->stamp) return NULL;
  gv_order_t order = order_of(touch, first);
  if (order == GV_ORDERED && !is_blank_read(touch->checker, first)) return touch->cell.first_read;
  if (order == GV_UNORDERED || order_of(touch, *touch->cell.second_read) != GV_UNORDERED) {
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
  const uintptr_t start = touch.address;
  bool needs_value =
      shadow->scope == GV_SCOPE_THREADGROUP && !(touch.call->site->flags & GV_SITE_COPIES);
  for (uintptr_t end = start + size; touch.address < end; touch.address += touch.cell.size) {
    touch.cell = gv_shadow_cell(shadow, touch.address, end - touch.address);
    gv_stamp_t write = *touch.cell.write;
    if (needs_value && !is_current(touch.checker, write) && touch.address == start &&
        is_blank(touch.checker, shadow, start, size)) {
      remember_blank_read(&touch, size);
    }
    gv_order_t order = order_of_write_read(&touch, write);
    if (order != GV_ORDERED) note_conflict(&touch, order, write);
    gv_stamp_t* place = place_for_read(&touch);
    if (place) *place = touch.stamp;
  }
}

static bool have_one_history(gv_cell_t cell, size_t count) {
  for (size_t i = 1; i < count; i++) {
    if (cell.write[i] != *cell.write || cell.first_read[i] != *cell.first_read) return false;
    if (*cell.first_read && cell.second_read[i] != *cell.second_read) return false;
  }
  return true;
}

// The usual read: of whole words that have been used alike, after their write. One stands for all.
static bool try_usual_read(const touch_t* touch, size_t count) {
  gv_stamp_t write = *touch->cell.write;
  bool is_threadgroup = touch->binding->shadow->scope == GV_SCOPE_THREADGROUP;
  if (write == GV_STAMP_SPLIT || (is_threadgroup && !is_current(touch->checker, write)))
    return false;
  if (order_of_write_read(touch, write) != GV_ORDERED) return false;
  if (!have_one_history(touch->cell, count)) return false;
  gv_stamp_t* place = place_for_read(touch);
  for (size_t i = 0; place && i < count; i++) place[i] = touch->stamp;
  return true;
}

// Flattened, because a checked run spends most of its time in this and in gv_checker_write.
__attribute__((flatten)) void gv_checker_read(gv_checker_t* checker, const gv_accesses_t* reads) {
  gv_shadow_t* shadow = reads->binding->shadow;
  shadow->has_reads = true;
  GV_EACH_LANE(lane, reads->lanes) {
    uintptr_t address = reads->addresses[lane];
    touch_t touch = {checker,        reads->call,
                     reads->binding, gv_call_stamp(reads->call, lane),
                     address,        gv_shadow_cell_at(shadow, address - shadow->start, 2)};
    if (are_whole_words(address, reads->size) && try_usual_read(&touch, reads->size / 4)) continue;
    read_cells(touch, reads->size);
  }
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
  const gv_site_t* site = &touch->checker->table->sites[gv_stamp_site(read)];
  if (touch->binding->shadow->scope != GV_SCOPE_THREADGROUP || site->event != GV_ON_ATOMIC_READ ||
      (site->flags & GV_SITE_UPDATES) || order_of(touch, read) != GV_UNORDERED) {
    return;
  }
  gv_note_t note = {GV_CAUSE_EARLY_LOAD, read, touch->stamp, touch->binding, touch->address};
  gv_checker_note(touch->checker, &note);
}

static void check_against_read(const touch_t* touch, gv_stamp_t read) {
  if (are_both_atomic(touch, read)) check_for_early_load(touch, read);
  gv_order_t order = are_both_atomic(touch, read) ? GV_ORDERED : order_of(touch, read);
  // A read has happened by the time of any barrier, whatever its flags.
  if (order == GV_ORDERED_BY_LOCK_STEP || order == GV_UNORDERED) {
    note_conflict(touch, order, read);
  } else if (is_blank_read(touch->checker, read)) {
    gv_note_t note = {GV_CAUSE_UNINITIALIZED, read,           0,
                      touch->binding,         touch->address, touch->cell.size};
    gv_checker_note(touch->checker, &note);
  }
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
  if (order == GV_ORDERED) {
    check_against_displaced(touch);
  } else {
    stamp = check_against_write(touch, order, write);
  }
  // If two stores race, that is the race to report. If their value is the same, reads saw that too.
  if (*touch->cell.first_read && order <= GV_ORDERED_WITHOUT_FLAG) {
    check_against_read(touch, *touch->cell.first_read);
    check_against_read(touch, *touch->cell.second_read);
    *touch->cell.first_read &= ~(gv_stamp_t)GV_STAMP_BLANK;
  }
  bool turns_atomic = (touch->stamp & ~write & GV_STAMP_ATOMIC) && write;
  if (order == GV_UNORDERED || turns_atomic) displace(touch, write);
  *touch->cell.write = stamp;
}

__attribute__((flatten, noinline)) static void write_cells(touch_t touch, size_t size) {
  for (uintptr_t end = touch.address + size; touch.address < end;
       touch.address += touch.cell.size) {
    touch.cell = gv_shadow_cell(touch.binding->shadow, touch.address, end - touch.address);
    write_cell(&touch);
  }
}

// The usual write: the first use of whole words of an output.
static bool try_usual_write(const gv_shadow_t* shadow, gv_stamp_t stamp, size_t offset,
                            size_t count) {
  if (shadow->has_reads) return false;
  gv_stamp_t* writes = gv_shadow_cell_at(shadow, offset, 2).write;
  for (size_t i = 0; offset < shadow->written_end && i < count; i++) {
    if (writes[i]) return false;
  }
  for (size_t i = 0; i < count; i++) writes[i] = stamp;
  return true;
}

void gv_checker_write(gv_checker_t* checker, const gv_accesses_t* writes) {
  gv_shadow_t* shadow = writes->binding->shadow;
  GV_EACH_LANE(lane, writes->lanes) {
    uintptr_t address = writes->addresses[lane];
    gv_stamp_t stamp = gv_call_stamp(writes->call, lane);
    size_t offset = address - shadow->start;
    bool is_done = are_whole_words(address, writes->size) &&
                   try_usual_write(shadow, stamp, offset, writes->size / 4);
    shadow->written_end = GV_MAX(shadow->written_end, offset + writes->size);
    if (!is_done)
      write_cells((touch_t){checker, writes->call, writes->binding, stamp, address}, writes->size);
  }
}

void gv_checker_settle_group(gv_checker_t* checker) {
  for (uint32_t i = 0; i < checker->blank_read_count; i++) {
    const gv_note_t* read = &checker->blank_reads[i];
    if (is_blank(checker, read->binding->shadow, read->a, 1)) gv_checker_note(checker, read);
  }
  checker->blank_read_count = 0;
}
