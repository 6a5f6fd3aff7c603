// Finding races: what is remembered of each access, and which accesses are ordered.
//
// A checker's threadgroups run one after another, and a clock ticks whenever one starts or some
// threads synchronise. An access is remembered as a stamp: the time, the thread and the place in
// the code. Whether an earlier one is ordered before the present follows from comparing its time
// with when the two threads last met, so the order in which threads happened to run plays no part.
#ifndef GALVAN_SANITIZER_SHADOW_H
#define GALVAN_SANITIZER_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sanitizer/handover.h"

// From the high bits: the time (36), the site (16), the thread (10) and the flags (2). Zero is
// none.
typedef uint64_t gv_stamp_t;

enum {
  GV_STAMP_ATOMIC = 1,
  GV_STAMP_REPEATED = 2,  // A write that several lanes made at once, with the same value.
  GV_STAMP_TIME_SHIFT = 28,
  GV_MAX_SITES = 1 << 16,
};

static inline gv_stamp_t gv_stamp(uint64_t time, uint32_t site, uint32_t thread) {
  return time << GV_STAMP_TIME_SHIFT | (uint64_t)site << 12 | thread << 2;
}
static inline uint64_t gv_stamp_time(gv_stamp_t stamp) { return stamp >> GV_STAMP_TIME_SHIFT; }
static inline uint32_t gv_stamp_site(gv_stamp_t stamp) { return stamp >> 12 & 0xffff; }
static inline uint32_t gv_stamp_thread(gv_stamp_t stamp) { return stamp >> 2 & 0x3ff; }

// What a barrier orders. The first three are numbered as the bits of Metal's mem_flags.
typedef enum gv_scope_t {
  GV_SCOPE_DEVICE,
  GV_SCOPE_THREADGROUP,
  GV_SCOPE_TEXTURE,
  GV_SCOPE_EXECUTION,
  GV_SCOPE_COUNT,
} gv_scope_t;

typedef struct gv_group_times_t {
  uint64_t number;  // In the grid, with x varying fastest.
  uint64_t start;
} gv_group_times_t;

typedef struct gv_clocks_t {
  uint64_t now;
  uint64_t group_start;
  gv_group_times_t* groups;  // Those that have started.
  uint64_t group_count;
  // When the running threadgroup last did each of these.
  uint64_t fence;
  uint64_t barrier[GV_SCOPE_COUNT];
  uint64_t simdgroup[32][GV_SCOPE_COUNT];
  gv_handover_t handover;
  uint64_t lanes[GV_SCOPE_COUNT][1024][32];  // A thread with one lane, if not with them all.
} gv_clocks_t;

void gv_clocks_begin_group(gv_clocks_t* clocks, uint64_t number);

// `scopes` has a bit for each gv_scope_t.
void gv_clocks_pass_barrier(gv_clocks_t* clocks, uint32_t scopes);
void gv_clocks_join_lanes(gv_clocks_t* clocks, uint32_t simdgroup, uint32_t lanes, uint32_t scopes);

void gv_clocks_fence(gv_clocks_t* clocks, uint32_t simdgroup, uint32_t scopes, bool reaches_device);

// The threadgroup that was running at a stamp's time.
const gv_group_times_t* gv_clocks_group_at(const gv_clocks_t* clocks, gv_stamp_t stamp);

typedef enum gv_order_t {
  GV_ORDERED,
  GV_ORDERED_WITHOUT_FENCE,  // By a release that the thread has heard of, and not acquired.
  GV_ORDERED_WITHOUT_FLAG,   // By a barrier whose flags do not name this memory.
  GV_ORDERED_BY_LOCK_STEP,   // Lanes of one SIMD-group.
  GV_UNORDERED,
} gv_order_t;

gv_order_t gv_clocks_order_slowly(gv_clocks_t* clocks, gv_stamp_t earlier, uint32_t thread,
                                  gv_scope_t scope);

// How `earlier` stands to what `thread` does now, in the memory that `scope` names.
static inline gv_order_t gv_clocks_order(gv_clocks_t* clocks, gv_stamp_t earlier, uint32_t thread,
                                         gv_scope_t scope) {
  uint64_t time = gv_stamp_time(earlier);
  if (time < clocks->group_start) {
    if (!earlier || scope == GV_SCOPE_THREADGROUP) return GV_ORDERED;
  } else if (time < clocks->barrier[scope] || gv_stamp_thread(earlier) == thread) {
    return GV_ORDERED;
  } else if (time >= clocks->barrier[GV_SCOPE_EXECUTION] && time >= clocks->fence &&
             gv_stamp_thread(earlier) / 32 != thread / 32) {
    return GV_UNORDERED;
  }
  return gv_clocks_order_slowly(clocks, earlier, thread, scope);
}

// The stamps of a stretch of memory. A cell stands for 4 bytes until a narrower access splits it,
// into cells of 2 and then of 1. It has the last write, two reads, a write that the last did not
// make irrelevant, and an atomic that came before the last. Each is in an array of its own, so that
// only what is used takes memory.
typedef struct gv_shadow_t {
  uintptr_t start;  // A multiple of 4.
  size_t size;
  size_t used_size;  // Up to the end of its last binding.
  gv_scope_t scope;
  bool is_written;  // Reads are only remembered in memory that the kernel can write.
  bool is_mixed;    // It is reached as several types, or through several parameters.
  bool is_dense;    // It is probably used throughout.
  bool has_waiting_reads;
  uint32_t type;  // One of those.
  // These spare an access from looking at stamps that cannot matter. The first four are times, or
  // 0.
  uint64_t last_write, last_read, last_second_read, last_displaced;
  size_t written_end, read_end;  // The offsets beyond which there are none.
  gv_stamp_t* stamps;
  uint32_t* releases;  // For each word, if the kernel has fences.
  // Of threadgroup memory: a taint for each byte, and an offset before which all are 0.
  unsigned char* taints;
  size_t clean_end;
  // If other threads run some of the threadgroups: what they share, and the pages that this one has
  // touched.
  struct gv_undo_t* undo;
  unsigned char* touched;
} gv_shadow_t;

typedef struct gv_cell_t {
  gv_stamp_t* write;
  gv_stamp_t* first_read;
  gv_stamp_t* second_read;
  uint32_t size;
} gv_cell_t;

#define GV_STAMP_SPLIT UINT64_MAX

// The bytes of address space that `stamps` needs.
static inline size_t gv_shadow_extent(size_t size) { return size * 2 * 5 * sizeof(gv_stamp_t); }

// The cells of each size follow those of twice the size, like the levels of a binary heap.
static inline gv_cell_t gv_shadow_cell_at(const gv_shadow_t* shadow, size_t offset,
                                          unsigned shift) {
  gv_stamp_t* write = shadow->stamps + ((shadow->size + offset) >> shift);
  return (gv_cell_t){write, write + 2 * shadow->size, write + 4 * shadow->size, 1u << shift};
}

static inline gv_stamp_t* gv_shadow_displaced(const gv_shadow_t* shadow, gv_cell_t cell) {
  return cell.write + 6 * shadow->size;
}

static inline gv_stamp_t* gv_shadow_earlier_atomic(const gv_shadow_t* shadow, gv_cell_t cell) {
  return cell.write + 8 * shadow->size;
}

gv_cell_t gv_shadow_narrow_cell(const gv_shadow_t* shadow, size_t offset, size_t size);

// The cell that starts at `address`, of at most `size` bytes.
static inline gv_cell_t gv_shadow_cell(const gv_shadow_t* shadow, uintptr_t address, size_t size) {
  size_t offset = address - shadow->start;
  gv_cell_t cell = gv_shadow_cell_at(shadow, offset, 2);
  if (offset % 4 == 0 && size >= 4 && *cell.write != GV_STAMP_SPLIT) return cell;
  return gv_shadow_narrow_cell(shadow, offset, size);
}

#endif  // GALVAN_SANITIZER_SHADOW_H
