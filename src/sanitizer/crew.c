#include "sanitizer/crew.h"

#include <string.h>

#include "base/memory.h"
#include "sanitizer/pages.h"

enum { PAGE_BYTES = 4096, SAVING = 1, SAVED = 2, READ = 1, WRITTEN = 2 };

// The bytes of one shadow's memory, as they were before the dispatch.
typedef struct gv_undo_t {
  struct gv_undo_t* next;
  uintptr_t start;
  size_t size;
  atomic_uchar* states;  // By page.
  char* bytes;
} undo_t;

static size_t page_count(size_t size) { return size / PAGE_BYTES + 1; }

bool gv_crew_suits(const gv_site_table_t* sites, const galvan_backend_dispatch_t* dispatch) {
  for (uint32_t i = 0; i < sites->site_count; i++) {
    const gv_site_t* site = &sites->sites[i];
    bool is_atomic = site->event >= GV_ON_ATOMIC_READ && site->event <= GV_ON_ATOMIC_UPDATE;
    if (is_atomic && !(site->flags & GV_SITE_THREADGROUP)) return false;
  }
  for (size_t i = 0; i < dispatch->texture_count; i++) {
    if (dispatch->textures[i].access != GALVAN_ACCESS_READ) return false;
  }
  return true;
}

static undo_t* find_undo(gv_crew_t* crew, const gv_shadow_t* shadow) {
  undo_t* undo = crew->undos;
  while (undo && undo->start != shadow->start) undo = undo->next;
  if (undo || !(undo = gv_allocate(sizeof *undo))) return undo;
  *undo = (undo_t){crew->undos, shadow->start, shadow->used_size,
                   gv_allocate(page_count(shadow->size)), gv_pages_reserve(shadow->size)};
  if (undo->bytes && shadow->is_dense) gv_pages_expect(undo->bytes, shadow->size);
  crew->undos = undo;
  return undo;
}

galvan_status_t gv_crew_join(gv_crew_t* crew, gv_checker_t* checker) {
  bool has_memory = true;
  pthread_mutex_lock(&crew->mutex);
  checker->next_member = crew->members;
  crew->members = checker;
  for (size_t i = 0; has_memory && i < checker->shadow_count; i++) {
    gv_shadow_t* shadow = &checker->shadows[i];
    if (!shadow->is_written || !shadow->size || shadow->scope == GV_SCOPE_THREADGROUP) continue;
    undo_t* undo = find_undo(crew, shadow);
    shadow->touched = gv_arena_allocate(&checker->arena, page_count(shadow->size));
    has_memory = undo && undo->states && undo->bytes && shadow->touched;
    if (has_memory) shadow->undo = undo;
  }
  pthread_mutex_unlock(&crew->mutex);
  return has_memory ? NULL : gv_pages_exhausted();
}

void gv_checker_give_up(gv_checker_t* checker) {
  if (checker->subject.crew) atomic_store(&checker->subject.crew->has_given_up, true);
}

// Other queues may be writing other bytes of the page. Those are never put back.
__attribute__((no_sanitize("thread", "address"))) static void copy_page(undo_t* undo, size_t page) {
  const uint32_t* from = (const uint32_t*)(undo->start + page * PAGE_BYTES);
  uint32_t* restrict to = (uint32_t*)(undo->bytes + page * PAGE_BYTES);
  size_t size = GV_MIN(undo->size - page * PAGE_BYTES, PAGE_BYTES);
  for (size_t i = 0; i < (size + 3) / 4; i++) to[i] = from[i];
}

static void save(gv_crew_t* crew, undo_t* undo, size_t page) {
  unsigned char state = 0;
  if (atomic_compare_exchange_strong(&undo->states[page], &state, SAVING)) {
    copy_page(undo, page);
    atomic_store(&undo->states[page], SAVED);
  }
  while (atomic_load(&undo->states[page]) != SAVED && !gv_crew_has_given_up(crew)) continue;
}

void gv_crew_touch(gv_checker_t* checker, const gv_accesses_t* accesses) {
  const gv_shadow_t* shadow = accesses->binding->shadow;
  unsigned char use = gv_event_writes(accesses->call->site->event) ? WRITTEN : READ;
  size_t size = accesses->size * (accesses->is_run ? 32 : 1);
  GV_EACH_LANE(lane, accesses->is_run ? 1 : accesses->lanes) {
    size_t offset = accesses->addresses[lane] - shadow->start;
    for (size_t page = offset / PAGE_BYTES; page * PAGE_BYTES < offset + size; page++) {
      if (shadow->touched[page] & use) continue;
      if (use == WRITTEN) save(checker->subject.crew, shadow->undo, page);
      shadow->touched[page] |= use;
    }
  }
}

// Finishing ---------------------------------------------------------------------------------------

// A bit for each byte of a cell that was written, and four bits higher, for each that was read.
static unsigned uses_of(const gv_shadow_t* shadow, size_t offset, unsigned shift, bool has_reads) {
  gv_cell_t cell = gv_shadow_cell_at(shadow, offset, shift);
  if (*cell.write == GV_STAMP_SPLIT) {
    return uses_of(shadow, offset, shift - 1, has_reads) |
           uses_of(shadow, offset + cell.size / 2, shift - 1, has_reads) << cell.size / 2;
  }
  unsigned bytes = (1u << cell.size) - 1;
  return (*cell.write ? bytes : 0) | (has_reads && *cell.first_read ? bytes << 4 : 0);
}

static const gv_shadow_t* shadow_of(const gv_checker_t* member, const undo_t* undo) {
  for (size_t i = 0; i < member->shadow_count; i++) {
    if (member->shadows[i].undo == undo) return &member->shadows[i];
  }
  return NULL;
}

// Adds up the members' uses of each word of a page. Returns whether any two conflict.
static bool add_uses(const gv_crew_t* crew, const undo_t* undo, size_t page,
                     unsigned char uses[PAGE_BYTES / 4]) {
  size_t size = GV_MIN(undo->size - page * PAGE_BYTES, PAGE_BYTES);
  unsigned conflicts = 0;
  for (const gv_checker_t* member = crew->members; member; member = member->next_member) {
    const gv_shadow_t* shadow = shadow_of(member, undo);
    for (size_t i = 0; shadow && shadow->touched[page] && 4 * i < size; i++) {
      unsigned own = uses_of(shadow, page * PAGE_BYTES + 4 * i, 2, shadow->touched[page] & READ);
      conflicts |= (own & (uses[i] | uses[i] >> 4)) | (own >> 4 & uses[i]);
      uses[i] |= own;
    }
  }
  return conflicts & 0xf;
}

static bool has_conflict(const gv_crew_t* crew, const undo_t* undo) {
  for (size_t page = 0; page * PAGE_BYTES < undo->size; page++) {
    size_t users = 0;
    for (const gv_checker_t* member = crew->members;
         member && atomic_load(&undo->states[page]) == SAVED; member = member->next_member) {
      users += shadow_of(member, undo)->touched[page] != 0;
    }
    if (users > 1 && add_uses(crew, undo, page, (unsigned char[PAGE_BYTES / 4]){0})) return true;
  }
  return false;
}

static void put_back(const gv_crew_t* crew, const undo_t* undo) {
  for (size_t page = 0; undo->states && page * PAGE_BYTES < undo->size; page++) {
    if (atomic_load(&undo->states[page]) != SAVED) continue;
    unsigned char uses[PAGE_BYTES / 4] = {0};
    add_uses(crew, undo, page, uses);
    for (size_t i = 0, at = page * PAGE_BYTES; i < PAGE_BYTES; i++, at++) {
      if (uses[i / 4] >> i % 4 & 1) ((char*)undo->start)[at] = undo->bytes[at];
    }
  }
}

bool gv_crew_finish(gv_crew_t* crew) {
  bool is_sound = !gv_crew_has_given_up(crew);
  for (const undo_t* undo = crew->undos; is_sound && undo; undo = undo->next) {
    is_sound = !has_conflict(crew, undo);
  }
  for (undo_t *undo = crew->undos, *next; undo; undo = next) {
    if (!is_sound) put_back(crew, undo);
    next = undo->next;
    gv_free(undo->states);
    gv_pages_release(undo->bytes, gv_align_up(undo->size, 4));
    gv_free(undo);
  }
  for (gv_checker_t *member = crew->members, *next; member; member = next) {
    next = member->next_member;
    gv_checker_destroy(member);
  }
  pthread_mutex_destroy(&crew->mutex);
  return is_sound;
}
