// Setting a checker up for a dispatch, and taking it down.
#include "sanitizer/checker.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/status.h"
#include "sanitizer/explain.h"
#include "sanitizer/pages.h"
#include "sanitizer/profile.h"
#include "stdlib/texture/layout.h"

static size_t group_count(const gv_checker_t* checker) {
  return GV_MIN(checker->subject.group_count, SIZE_MAX / sizeof(gv_cover_t));
}

static void destroy(gv_checker_t* checker) {
  for (size_t i = 0; i < checker->shadow_count; i++) {
    gv_pages_release(checker->shadows[i].stamps, gv_shadow_extent(checker->shadows[i].size));
  }
  gv_pages_release(checker->clocks.groups, group_count(checker) * sizeof(gv_group_times_t));
  gv_pages_release(checker->clocks.published_to_device, group_count(checker) * sizeof(gv_cover_t));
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

static void list_arguments(gv_checker_t* checker, void* const* addresses) {
  const gv_subject_t* subject = &checker->subject;
  const galvan_backend_dispatch_t* dispatch = subject->dispatch;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    const galvan_parameter_t* parameter = subject->info->parameters[i];
    size_t size = argument->kind == GALVAN_ARGUMENT_BUFFER
                      ? galvan_backend_resolve(subject->work, argument->span).length
                      : argument->size;
    bool is_threadgroup = argument->kind == GALVAN_ARGUMENT_THREADGROUP;
    add_binding(checker, (gv_binding_t){(uintptr_t)addresses[i],
                                        parameter->is_absent && !argument->bytes ? 0 : size,
                                        parameter->name, permission_of(parameter, argument),
                                        is_threadgroup ? GV_SCOPE_THREADGROUP : GV_SCOPE_DEVICE});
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
                             GV_SCOPE_DEVICE});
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
    }
    // A variable may turn out to start anywhere in a word.
    uintptr_t end = (binding->start ? binding->start : 3) + binding->size;
    shadow->size = GV_MAX(shadow->size, gv_align_up(end, 4) - shadow->start);
    shadow->is_written |= binding->permission == GV_WRITABLE;
    shadow->is_written |= shadow->scope == GV_SCOPE_THREADGROUP;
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
    shadow->stamps = gv_pages_reserve(gv_shadow_extent(shadow->size));
    if (!shadow->stamps) return gv_pages_exhausted();
  }
  return NULL;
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
    checker->levels[cause] = gv_sanitizer_level(checker->sanitizer, name, gv_cause_kind(cause));
  }
  checker->clocks.groups = gv_pages_reserve(group_count(checker) * sizeof(gv_group_times_t));
  checker->clocks.published_to_device = gv_pages_reserve(group_count(checker) * sizeof(gv_cover_t));
  if (!checker->clocks.groups || !checker->clocks.published_to_device) return gv_pages_exhausted();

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
  return map_shadows(checker);
}

galvan_status_t gv_checker_create(gv_sanitizer_t* sanitizer, const gv_subject_t* subject,
                                  void* const* arguments, gv_checker_t** out_checker) {
  gv_checker_t* checker = gv_pages_reserve(sizeof *checker);
  if (!checker) return gv_pages_exhausted();
  checker->subject = *subject;
  checker->table = subject->sites;
  checker->sanitizer = sanitizer;
  galvan_status_t status = prepare(checker, arguments);
  if (status) destroy(checker);
  *out_checker = status ? NULL : checker;
  return status;
}

static galvan_status_t publish(gv_checker_t* checker, const gv_note_t* fatal) {
  galvan_findings_t* findings;
  GALVAN_TRY(gv_findings_create(&findings));
  galvan_status_t status = gv_profile_check(checker->sanitizer, &checker->subject, findings);
  for (size_t i = 0; !status && i < checker->note_count; i++) {
    const gv_note_t* note = &checker->notes[i];
    galvan_finding_level_t level =
        note == fatal ? GALVAN_LEVEL_ERROR : checker->levels[note->cause];
    status = gv_explain_note(checker, note, level, findings);
  }
  if (!status) status = gv_sanitizer_publish(checker->sanitizer, findings);
  galvan_findings_release(findings);
  return status;
}

galvan_status_t gv_checker_finish(gv_checker_t* checker, galvan_status_t status, bool has_faulted) {
  if (!status) gv_checker_settle_group(checker);
  // A stray read is only a warning while the kernel survives it.
  galvan_status_t verdict = publish(checker, has_faulted ? checker->last_stray_read : NULL);
  destroy(checker);
  if (!verdict) return status;
  if (status) {
    verdict = galvan_status_annotate(verdict, "then %s", galvan_status_message(status));
  }
  galvan_status_free(status);
  return verdict;
}
