// What fences and atomics order.
//
// A fence makes a release, which covers what its SIMD-group did before, and what the threadgroup
// did before its last barrier. A write to an atomic leaves the SIMD-group's releases there. Whoever
// reads that atomic has heard of them, and has acquired them after a fence of its own.
//
// A set of releases is the number of a node, and stands for that node and all its ancestors. 0 is
// the empty set.
#ifndef GALVAN_SANITIZER_HANDOVER_H
#define GALVAN_SANITIZER_HANDOVER_H

#include <stdbool.h>
#include <stdint.h>

enum { GV_MAX_RELEASES = 1 << 25, GV_MEMORY_SCOPE_COUNT = 3 };

typedef struct gv_release_t {
  uint64_t time, barrier_time, group_start;
  uint32_t parents[2];
  uint32_t search;  // The last that reached it.
  uint8_t simdgroup;
  uint8_t scopes;  // A bit for each memory. A node that only joins two sets has none.
  bool reaches_device;
} gv_release_t;

// What one SIMD-group knows.
typedef struct gv_knowledge_t {
  uint32_t released, heard;
  uint32_t acquired[2][GV_MEMORY_SCOPE_COUNT];  // For its own threadgroup, and for others.
} gv_knowledge_t;

typedef struct gv_handover_t {
  gv_release_t* nodes;  // In the order of time. NULL if the kernel has no fence.
  uint32_t count;
  uint32_t count_before_group;
  bool is_full;
  gv_knowledge_t known[32];
  struct {
    const uint32_t* place;
    uint32_t released;
  } last_left[32];
  // A search marks the nodes of one set, from the newest down to `cursor`.
  uint32_t search, root, cursor;
} gv_handover_t;

void gv_handover_begin_group(gv_handover_t* handover);
void gv_handover_pass_barrier(gv_handover_t* handover);
void gv_handover_fence(gv_handover_t* handover, gv_release_t release);

// `place` has the set that an atomic holds. One in threadgroup memory does not outlive its group.
void gv_handover_read(gv_handover_t* handover, uint32_t simdgroup, uint32_t* place,
                      bool is_threadgroup, bool listens);
// An update keeps what was there.
void gv_handover_write(gv_handover_t* handover, uint32_t simdgroup, uint32_t* place, bool updates);

// An earlier access, and whether it was another threadgroup's.
typedef struct gv_handed_t {
  uint64_t time;
  uint32_t simdgroup, scope;
  bool is_far;
} gv_handed_t;

bool gv_handover_covers(gv_handover_t* handover, uint32_t set, gv_handed_t access);

#endif  // GALVAN_SANITIZER_HANDOVER_H
