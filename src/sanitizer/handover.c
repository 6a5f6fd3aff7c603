#include "sanitizer/handover.h"

#include <string.h>

#include "base/memory.h"

static uint32_t add(gv_handover_t* handover, gv_release_t node) {
  handover->is_full = handover->count + 1 == GV_MAX_RELEASES;
  if (handover->is_full) return 0;
  handover->nodes[++handover->count] = node;
  return handover->count;
}

static uint32_t join(gv_handover_t* handover, uint32_t a, uint32_t b) {
  uint32_t older = GV_MIN(a, b), newer = GV_MAX(a, b);
  if (!older || older == newer) return newer;
  const uint32_t* parents = handover->nodes[newer].parents;
  if (parents[0] == older || parents[1] == older) return newer;
  const gv_release_t* last = &handover->nodes[handover->count];
  return add(handover, (gv_release_t){last->time, 0, last->group_start, {older, newer}});
}

void gv_handover_begin_group(gv_handover_t* handover) {
  if (!handover->nodes) return;
  handover->count_before_group = handover->count;
  memset(handover->known, 0, sizeof handover->known);
}

void gv_handover_pass_barrier(gv_handover_t* handover) {
  if (!handover->count) return;
  enum { SETS = sizeof(gv_knowledge_t) / sizeof(uint32_t) };
  uint32_t all[SETS] = {0}, last[SETS] = {0};
  for (size_t i = 0; i < 32; i++) {
    uint32_t own[SETS];
    memcpy(own, &handover->known[i], sizeof own);
    for (size_t set = 0; set < SETS; set++) {
      if (own[set] != last[set]) all[set] = join(handover, all[set], last[set] = own[set]);
    }
  }
  for (size_t i = 0; i < 32; i++) memcpy(&handover->known[i], all, sizeof all);
}

void gv_handover_fence(gv_handover_t* handover, gv_release_t release) {
  gv_knowledge_t* known = &handover->known[release.simdgroup];
  for (size_t scope = 0; scope < GV_MEMORY_SCOPE_COUNT; scope++) {
    if (!(release.scopes >> scope & 1)) continue;
    known->acquired[0][scope] = known->heard;
    if (release.reaches_device) known->acquired[1][scope] = known->heard;
  }
  release.parents[0] = known->released;
  release.parents[1] = known->heard;
  known->released = add(handover, release);
}

void gv_handover_read(gv_handover_t* handover, uint32_t simdgroup, uint32_t* place,
                      bool is_threadgroup, bool listens) {
  if (is_threadgroup && *place <= handover->count_before_group) *place = 0;
  gv_knowledge_t* known = &handover->known[simdgroup];
  if (listens) known->heard = join(handover, known->heard, *place);
}

void gv_handover_write(gv_handover_t* handover, uint32_t simdgroup, uint32_t* place, bool updates) {
  uint32_t released = handover->known[simdgroup].released;
  // A loop that spins on an atomic would otherwise add a node in each turn.
  bool repeats = handover->last_left[simdgroup].place == place &&
                 handover->last_left[simdgroup].released == released;
  if (!updates || !repeats) *place = join(handover, updates ? *place : 0, released);
  handover->last_left[simdgroup].place = place;
  handover->last_left[simdgroup].released = released;
}

static uint32_t first_after(const gv_handover_t* handover, uint64_t time) {
  uint32_t low = 1;
  for (uint32_t high = handover->count + 1; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (handover->nodes[middle].time > time) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

static void mark_down_to(gv_handover_t* handover, uint32_t set, uint32_t first) {
  gv_release_t* nodes = handover->nodes;
  if (handover->root != set) {
    handover->root = handover->cursor = set;
    nodes[set].search = ++handover->search;
  }
  for (; handover->cursor >= first; handover->cursor--) {
    const gv_release_t* node = &nodes[handover->cursor];
    if (node->search != handover->search) continue;
    nodes[node->parents[0]].search = nodes[node->parents[1]].search = handover->search;
  }
}

bool gv_handover_covers(gv_handover_t* handover, uint32_t set, gv_handed_t access) {
  if (!set) return false;
  uint32_t first = first_after(handover, access.time);
  mark_down_to(handover, set, first);
  for (uint32_t i = first; i <= set && handover->nodes[i].group_start <= access.time; i++) {
    const gv_release_t* node = &handover->nodes[i];
    if (node->search == handover->search && (node->scopes >> access.scope & 1) &&
        (node->reaches_device || !access.is_far) &&
        (node->simdgroup == access.simdgroup || access.time < node->barrier_time)) {
      return true;
    }
  }
  return false;
}
