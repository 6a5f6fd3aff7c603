#include "sanitizer/profile.h"

#include <inttypes.h>

#include "base/text.h"

typedef struct comparison_t {
  const galvan_family_t* family;
  const gv_subject_t* subject;
  galvan_finding_level_t level;
  galvan_findings_t* findings;
} comparison_t;

GALVAN_PRINTF(3, 4)
static galvan_status_t add(const comparison_t* comparison, const char* parameter,
                           const char* format, ...) {
  gv_text_t message = {0};
  gv_text_format(&message, "%s: the family %s ", gv_finding_kinds[GALVAN_FINDING_PROFILE].title,
                 comparison->family->name);
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&message, format, arguments);
  va_end(arguments);
  const galvan_kernel_info_t* info = comparison->subject->info;
  const galvan_finding_site_t site = {
      .action = "", .file = info->file ? info->file : "", .line = info->line, .source = ""};
  const galvan_finding_t finding = {
      .kind = GALVAN_FINDING_PROFILE,
      .level = comparison->level,
      .kernel = info->name,
      .message = gv_text_get(&message),
      .parameter = parameter,
      .count = 1,
      .site = &site,
  };
  galvan_status_t status = gv_text_status(&message);
  if (!status) status = gv_findings_add(comparison->findings, &finding);
  gv_text_free(&message);
  return status;
}

static galvan_status_t compare_features(const comparison_t* comparison) {
  galvan_features_t needed = comparison->subject->info->features;
  if (comparison->subject->dispatch->grid_kind == GALVAN_GRID_THREADS) {
    needed |= GALVAN_FEATURE_NONUNIFORM_THREADGROUPS;
  }
  for (needed &= ~comparison->family->limits->features; needed; needed &= needed - 1) {
    GALVAN_TRY(add(comparison, "", "lacks the feature %s", galvan_feature_name(needed & -needed)));
  }
  return NULL;
}

static galvan_status_t compare_limit(const comparison_t* comparison, uint64_t used, uint32_t limit,
                                     const char* unit) {
  if (!limit || used <= limit) return NULL;
  return add(comparison, "", "allows %u %s, and this dispatch has %" PRIu64, limit, unit, used);
}

static galvan_status_t compare_arguments(const comparison_t* comparison) {
  const galvan_limits_t* limits = comparison->family->limits;
  const galvan_kernel_info_t* info = comparison->subject->info;
  const galvan_backend_dispatch_t* dispatch = comparison->subject->dispatch;
  uint64_t memory = info->static_threadgroup_memory;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    const galvan_parameter_t* parameter = info->parameters[i];
    if (argument->kind == GALVAN_ARGUMENT_THREADGROUP) memory += argument->size;
    if (argument->kind != GALVAN_ARGUMENT_BUFFER || parameter->space != GALVAN_SPACE_CONSTANT) {
      continue;
    }
    uint64_t offset = galvan_backend_resolve(comparison->subject->work, argument->span).offset;
    if (limits->constant_offset_alignment && offset % limits->constant_offset_alignment) {
      GALVAN_TRY(add(comparison, parameter->name,
                     "needs the offset of the constant argument '%s' to be a multiple of %u",
                     parameter->name, limits->constant_offset_alignment));
    }
  }
  return compare_limit(comparison, memory, limits->max_threadgroup_memory,
                       "bytes of threadgroup memory");
}

galvan_status_t gv_profile_check(const gv_sanitizer_t* sanitizer, const gv_subject_t* subject,
                                 galvan_findings_t* findings) {
  const comparison_t comparison = {
      gv_sanitizer_profile(sanitizer), subject,
      gv_sanitizer_level(sanitizer, subject->info->name, GALVAN_FINDING_PROFILE), findings};
  if (!comparison.family || comparison.level == GALVAN_LEVEL_OFF) return NULL;
  GALVAN_TRY(compare_features(&comparison));
  GALVAN_TRY(compare_limit(
      &comparison, (uint64_t)subject->group_size.x * subject->group_size.y * subject->group_size.z,
      comparison.family->limits->max_threads_per_threadgroup, "threads in a threadgroup"));
  return compare_arguments(&comparison);
}
