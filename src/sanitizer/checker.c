// Setting a checker up for a dispatch, and taking it down.
#include "sanitizer/checker.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/status.h"
#include "sanitizer/crew.h"
#include "sanitizer/explain.h"
#include "sanitizer/fresh.h"
#include "sanitizer/pages.h"
#include "sanitizer/profile.h"
#include "sanitizer/taints.h"
#include "stdlib/texture/layout.h"

// Memory with no more than this for each thread is probably used throughout.
enum { DENSE_BYTES = 256 };

#define THREADS_SIZE (1024 * sizeof(gv_thread_t))

static size_t group_count(const gv_checker_t* checker) {
  return GV_MIN(checker->subject.group_count, SIZE_MAX / 2 / sizeof(gv_group_times_t));
}

// The stamps, and then the releases.
static size_t extent_of(const gv_shadow_t* shadow) {
  return gv_shadow_extent(shadow->size) + shadow->size;
}

void gv_checker_destroy(gv_checker_t* checker) {
  for (size_t i = 0; i < checker->shadow_count; i++) {
    gv_pages_release(checker->shadows[i].stamps, extent_of(&checker->shadows[i]));
  }
  gv_pages_release(checker->clocks.groups, group_count(checker) * sizeof(gv_group_times_t));
  gv_pages_release(checker->clocks.handover.nodes, GV_MAX_RELEASES * sizeof(gv_release_t));
  gv_pages_release(checker->threads, THREADS_SIZE);
  gv_arena_free(&checker->arena);
  gv_pages_release(checker, sizeof *checker);
}

static gv_permission_t permission_of(const galvan_parameter_t* parameter,
                                     const galvan_backend_argument_t* argument) {
  if (parameter->space == GALVAN_SPACE_CONSTANT) return GV_CONSTANT_MEMORY;
  if (argument->kind == GALVAN_ARGUMENT_BYTES) return GV_DECLARED_READ_ONLY;
  if (argument->span.access == GALVAN_ACCESS_READ) return GV_DECLARED_READ_ONLY;
  return parameter->is_const ? GV_DECLARED_CONST : GV_WRITABLE;
}

static void add_binding(gv_checker_t* checker, gv_binding_t binding) {
  checker->bindings[checker->binding_count++] = binding;
}

// A use that ends where an argument does lets the kernel go back to the use's start.
static uint64_t lead_of(const gv_subject_t* subject, galvan_backend_span_t span) {
  for (size_t i = 0; span.offset && i < subject->dispatch->use_count; i++) {
    galvan_backend_span_t use = galvan_backend_resolve(subject->work, subject->dispatch->uses[i]);
    if (use.memory == span.memory && use.offset < span.offset &&
        use.offset + use.length == span.offset + span.length) {
      return span.offset - use.offset;
    }
  }
  return 0;
}

static void list_arguments(gv_checker_t* checker, void* const* addresses) {
  const gv_subject_t* subject = &checker->subject;
  const galvan_backend_dispatch_t* dispatch = subject->dispatch;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    const galvan_parameter_t* parameter = subject->info->parameters[i];
    const galvan_backend_span_t span = argument->kind == GALVAN_ARGUMENT_BUFFER
                                           ? galvan_backend_resolve(subject->work, argument->span)
                                           : (galvan_backend_span_t){.length = argument->size};
    bool is_threadgroup = argument->kind == GALVAN_ARGUMENT_THREADGROUP;
    uint64_t lead = lead_of(subject, span);
    add_binding(checker,
                (gv_binding_t){(uintptr_t)addresses[i] - lead,
                               parameter->is_absent && !argument->bytes ? 0 : lead + span.length,
                               parameter->name, permission_of(parameter, argument),
                               is_threadgroup ? GV_SCOPE_THREADGROUP : GV_SCOPE_DEVICE,
                               .fresh = gv_fresh_find(span.memory), .lead = lead});
  }
}

// The kernel gives their addresses when it starts.
static void list_variables(gv_checker_t* checker) {
  for (size_t i = 0; i < checker->table->variable_count; i++) {
    const gv_site_t* site = &checker->table->sites[i];
    bool is_threadgroup = site->flags & GV_SITE_THREADGROUP;
    add_binding(checker, (gv_binding_t){0, site->size, gv_site_text(checker->table, site->subject),
                                        is_threadgroup ? GV_WRITABLE : GV_CONSTANT_MEMORY,
                                        is_threadgroup ? GV_SCOPE_THREADGROUP : GV_SCOPE_DEVICE});
  }
}

static void list_uses(gv_checker_t* checker) {
  const gv_subject_t* subject = &checker->subject;
  const galvan_backend_dispatch_t* dispatch = subject->dispatch;
  for (size_t i = 0; i < dispatch->use_count; i++) {
    galvan_backend_span_t use = galvan_backend_resolve(subject->work, dispatch->uses[i]);
    add_binding(checker, (gv_binding_t){
                             (uintptr_t)use.memory->contents + use.offset, use.length, "",
                             use.access == GALVAN_ACCESS_READ ? GV_DECLARED_READ_ONLY : GV_WRITABLE,
                             GV_SCOPE_DEVICE, .fresh = gv_fresh_find(use.memory)});
  }
}

// A texture that is reached through its id has a second binding, for the layout that is there.
static void list_textures(gv_checker_t* checker) {
  const galvan_backend_dispatch_t* dispatch = checker->subject.dispatch;
  for (size_t i = 0; i < dispatch->texture_count; i++) {
    const galvan_backend_texture_use_t* use = &dispatch->textures[i];
    galvan_backend_span_t span = use->texture->span;
    add_binding(checker, (gv_binding_t){(uintptr_t)span.memory->contents + span.offset, span.length,
                                        use->parameter ? use->parameter->name : "",
                                        use->access == GALVAN_ACCESS_READ ? GV_DECLARED_READ_ONLY
                                                                          : GV_WRITABLE,
                                        GV_SCOPE_TEXTURE, .texture = use->texture});
    if (use->parameter) continue;
    add_binding(checker,
                (gv_binding_t){use->id, sizeof(gv_texture_layout_t), "", GV_CONSTANT_MEMORY});
  }
}

static int compare_starts(const void* a, const void* b) {
  uintptr_t first = (*(gv_binding_t* const*)a)->start;
  uintptr_t second = (*(gv_binding_t* const*)b)->start;
  return (first > second) - (first < second);
}

// Bindings of the same bytes share a shadow, so that one buffer bound twice is one memory.
static void share_shadows(gv_checker_t* checker, gv_binding_t* const* by_address) {
  gv_shadow_t* shadow = NULL;
  for (size_t i = 0; i < checker->binding_count; i++) {
    gv_binding_t* binding = by_address[i];
    if (!shadow || !binding->start || binding->start >= shadow->start + shadow->size) {
      shadow = &checker->shadows[checker->shadow_count++];
      shadow->start = binding->start / 4 * 4;
      shadow->scope = binding->scope;
    } else {
      shadow->is_mixed = true;
    }
    shadow->used_size = GV_MAX(shadow->used_size, binding->start + binding->size - shadow->start);
    shadow->size = gv_align_up(shadow->used_size, 4);
    binding->shadow = shadow;
  }
}

static galvan_status_t map_shadows(gv_checker_t* checker) {
  size_t count = checker->binding_count;
  gv_binding_t** by_address = gv_arena_allocate_array(&checker->arena, count, sizeof *by_address);
  checker->shadows = gv_arena_allocate_array(&checker->arena, count, sizeof *checker->shadows);
  if (!by_address || !checker->shadows) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) by_address[i] = &checker->bindings[i];
  qsort(by_address, count, sizeof *by_address, compare_starts);
  share_shadows(checker, by_address);
  for (size_t i = 0; i < checker->shadow_count; i++) {
    gv_shadow_t* shadow = &checker->shadows[i];
    if (!shadow->size) continue;
    shadow->stamps = gv_pages_reserve(extent_of(shadow));
    if (!shadow->stamps) return gv_pages_exhausted();
    shadow->releases = (uint32_t*)((char*)shadow->stamps + gv_shadow_extent(shadow->size));
    const galvan_size_t threads = checker->subject.threads;
    if ((double)threads.x * threads.y * threads.z * DENSE_BYTES >= (double)shadow->size) {
      shadow->is_dense = true;
      gv_cell_t words = gv_shadow_cell_at(shadow, 0, 2);
      gv_pages_expect(words.write, shadow->size / 4 * sizeof(gv_stamp_t));
      gv_pages_expect(words.first_read, shadow->size / 4 * sizeof(gv_stamp_t));
    }
    if (shadow->scope != GV_SCOPE_THREADGROUP) continue;
    shadow->taints = gv_arena_allocate(&checker->arena, shadow->size + sizeof(uint64_t));
    if (!shadow->taints) return gv_out_of_memory();
  }
  return NULL;
}

// An access of unknown origin is taken to write only what is declared so, until it does otherwise.
static void foresee_access(const gv_site_t* site, const gv_binding_t* binding) {
  gv_shadow_t* shadow = binding->shadow;
  bool is_threadgroup = site->flags & GV_SITE_THREADGROUP;
  if (is_threadgroup != (shadow->scope == GV_SCOPE_THREADGROUP)) return;
  shadow->is_written |=
      gv_event_writes(site->event) && (site->origin || binding->permission == GV_WRITABLE);
  if (!site->type) return;
  shadow->is_mixed |= shadow->type && shadow->type != site->type;
  shadow->type = site->type;
}

// Works out from the table what the kernel can do, and sets aside what that needs.
static galvan_status_t foresee(gv_checker_t* checker) {
  bool has_fences = false, needs_threads = false;
  for (uint32_t i = 0; i < checker->table->site_count; i++) {
    const gv_site_t* site = &checker->table->sites[i];
    has_fences |= site->event == GV_ON_FENCE;
    needs_threads |= site->event >= GV_ON_PASS && site->event <= GV_ON_LOCAL_POINTER;
    if (site->event > GV_ON_ATOMIC_UPDATE) continue;
    size_t first = site->origin ? site->origin - GV_FIRST_ORIGIN : 0;
    for (size_t j = first; j < (site->origin ? first + 1 : checker->binding_count); j++) {
      foresee_access(site, &checker->bindings[j]);
    }
  }
  for (size_t i = 0; i < checker->subject.dispatch->argument_count; i++) {
    const gv_binding_t* binding = &checker->bindings[i];
    bool is_quiet = !binding->shadow->is_written && !binding->fresh && !binding->footprints;
    checker->subject.quiet_sizes[i] = is_quiet ? binding->size - binding->lead : 0;
  }
  gv_taints_prepare(checker);
  gv_handover_t* handover = &checker->clocks.handover;
  if (has_fences) handover->nodes = gv_pages_reserve(GV_MAX_RELEASES * sizeof(gv_release_t));
  if (needs_threads) checker->threads = gv_pages_reserve(THREADS_SIZE);
  return has_fences != !!handover->nodes || needs_threads != !!checker->threads
             ? gv_pages_exhausted()
             : NULL;
}

static galvan_status_t prepare(gv_checker_t* checker, void* const* arguments) {
  const char* name = checker->subject.info->name;
  if (checker->table->site_count > GV_MAX_SITES) {
    return galvan_status_create(
        GALVAN_RESOURCE_EXHAUSTED,
        "kernel '%s' has %u places to check, and the sanitizer's limit is %d", name,
        checker->table->site_count, GV_MAX_SITES);
  }
  for (size_t cause = 0; cause < GV_CAUSE_COUNT; cause++) {
    galvan_finding_kind_t kind = gv_cause_kind(cause);
    checker->levels[cause] = gv_sanitizer_level(checker->sanitizer, name, kind);
    checker->dropped_levels[cause] = gv_sanitizer_dropped_level(checker->sanitizer, name, kind);
  }
  checker->clocks.groups = gv_pages_reserve(group_count(checker) * sizeof(gv_group_times_t));
  if (!checker->clocks.groups) return gv_pages_exhausted();

  const galvan_backend_dispatch_t* dispatch = checker->subject.dispatch;
  size_t count = dispatch->argument_count + checker->table->variable_count + dispatch->use_count +
                 2 * dispatch->texture_count;
  checker->bindings = gv_arena_allocate_array(&checker->arena, count, sizeof *checker->bindings);
  if (!checker->bindings) return gv_out_of_memory();
  list_arguments(checker, arguments);
  list_variables(checker);
  list_uses(checker);
  list_textures(checker);
  for (size_t i = 0; checker->subject.footprints && i < checker->binding_count; i++) {
    gv_binding_t* binding = &checker->bindings[i];
    if (!binding->start || binding->scope == GV_SCOPE_THREADGROUP) continue;
    GALVAN_TRY(gv_footprints_cover(checker->subject.footprints, binding));
  }
  GALVAN_TRY(map_shadows(checker));
  return foresee(checker);
}

galvan_status_t gv_checker_create(gv_sanitizer_t* sanitizer, const gv_subject_t* subject,
                                  void* const* arguments, gv_checker_t** out_checker) {
  gv_checker_t* checker = gv_pages_reserve(sizeof *checker);
  if (!checker) return gv_pages_exhausted();
  checker->subject = *subject;
  checker->table = subject->sites;
  checker->sanitizer = sanitizer;
  galvan_status_t status = prepare(checker, arguments);
  if (status) gv_checker_destroy(checker);
  if (!status && subject->crew) status = gv_crew_join(subject->crew, checker);
  *out_checker = status ? NULL : checker;
  return status;
}

// A read of what nothing had written may only have come too early. Then the race is the fault.
static bool came_too_early(const gv_checker_t* checker, const gv_note_t* read) {
  if (read->cause != GV_CAUSE_UNINITIALIZED && read->cause != GV_CAUSE_FRESH_BUFFER) return false;
  for (size_t i = 0; i < checker->note_count; i++) {
    const gv_note_t* race = &checker->notes[i];
    if (race->cause == GV_CAUSE_RACE && race->binding->shadow == read->binding->shadow &&
        gv_stamp_site(race->other) == gv_stamp_site(read->stamp)) {
      return checker->levels[GV_CAUSE_RACE] >= checker->levels[read->cause];
    }
  }
  return false;
}

static galvan_status_t check_limits(const gv_checker_t* checker) {
  if (!checker->clocks.handover.is_full && !checker->has_lost_locals) return NULL;
  return galvan_status_create(
      GALVAN_RESOURCE_EXHAUSTED,
      "kernel '%s' is past the sanitizer's limits: %d fences in a dispatch, "
      "and %d variables in a thread whose addresses are passed on",
      checker->subject.info->name, GV_MAX_RELEASES, GV_MAX_LOCALS);
}

static galvan_status_t publish(gv_checker_t* checker, const gv_note_t* fatal) {
  GALVAN_TRY(check_limits(checker));
  galvan_findings_t* findings;
  GALVAN_TRY(gv_findings_create(&findings));
  galvan_status_t status = gv_profile_check(checker->sanitizer, &checker->subject, findings);
  for (size_t i = 0; !status && i < checker->note_count; i++) {
    const gv_note_t* note = &checker->notes[i];
    galvan_finding_level_t level =
        note == fatal ? GALVAN_LEVEL_ERROR
                      : (note->use ? checker->levels : checker->dropped_levels)[note->cause];
    if (level == GALVAN_LEVEL_OFF || came_too_early(checker, note)) continue;
    status = gv_explain_note(checker, note, level, findings);
  }
  if (!status) status = gv_sanitizer_publish(checker->sanitizer, findings);
  galvan_findings_release(findings);
  return status;
}

galvan_status_t gv_checker_finish(gv_checker_t* checker, galvan_status_t status, bool has_faulted) {
  // A stray read that the kernel did not survive had no chance to be used.
  if (has_faulted && checker->last_stray_read && !checker->last_stray_read->use) {
    checker->last_stray_read->use = GV_USED;
  }
  galvan_status_t verdict = publish(checker, has_faulted ? checker->last_stray_read : NULL);
  gv_checker_destroy(checker);
  if (!verdict) return status;
  if (status) {
    verdict = galvan_status_annotate(verdict, "then %s", galvan_status_message(status));
  }
  galvan_status_free(status);
  return verdict;
}
