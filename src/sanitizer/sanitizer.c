#include "sanitizer/sanitizer.h"

#include <fnmatch.h>
#include <pthread.h>
#include <string.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/text.h"

typedef struct rule_t {
  const struct rule_t* earlier;
  const char* kernels;
  uint32_t kinds;  // A bit for each.
  bool is_for_warnings;
  galvan_finding_level_t level;
} rule_t;

struct gv_sanitizer_t {
  gv_arena_t arena;
  const rule_t* last_rule;
  const galvan_family_t* profile;
  pthread_mutex_t mutex;
  galvan_findings_t* findings;
};

static galvan_status_t parse_kinds(const char* name, rule_t* rule) {
  rule->is_for_warnings = strcmp(name, "warnings") == 0;
  for (size_t i = 0; i < GV_FINDING_KIND_COUNT; i++) {
    bool is_warning = gv_finding_kinds[i].level == GALVAN_LEVEL_WARNING;
    if (strcmp(name, gv_finding_kinds[i].name) == 0 || (is_warning && rule->is_for_warnings)) {
      rule->kinds |= 1u << i;
    }
  }
  if (rule->kinds) return NULL;
  gv_text_t message = {0};
  gv_text_format(&message, "sanitize_levels: no kind of finding is named '%s'; choose from ", name);
  for (size_t i = 0; i < GV_FINDING_KIND_COUNT; i++) {
    gv_text_format(&message, "%s, ", gv_finding_kinds[i].name);
  }
  gv_text_string(&message, "warnings");
  return gv_text_to_error(&message, GALVAN_INVALID_ARGUMENT);
}

static bool parse_level(const char* name, galvan_finding_level_t* out_level) {
  for (size_t i = 0; i < GV_COUNT(gv_finding_level_names); i++) {
    *out_level = (galvan_finding_level_t)i;
    if (strcmp(name, gv_finding_level_names[i]) == 0) return true;
  }
  return false;
}

// Cuts `text` into its parts.
static galvan_status_t parse_rule(char* text, rule_t* rule) {
  char* colon = strrchr(text, ':');
  if (!colon || !parse_level(colon + 1, &rule->level)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "sanitize_levels: '%s' is not [KERNEL/]KIND:LEVEL, where LEVEL is "
                                "off, warning or error",
                                text);
  }
  *colon = 0;
  char* slash = strrchr(text, '/');
  if (slash) *slash = 0;
  rule->kernels = slash ? text : "*";
  GALVAN_TRY(parse_kinds(slash ? slash + 1 : text, rule));
  if (rule->kinds == 1u << GALVAN_FINDING_OUT_OF_BOUNDS_WRITE &&
      rule->level != GALVAN_LEVEL_ERROR) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "sanitize_levels: an out-of-bounds write is always an error, "
                                "because the kernel cannot go on without making it");
  }
  return NULL;
}

static galvan_status_t parse_rules(gv_sanitizer_t* sanitizer, const char* levels) {
  char* rest = gv_arena_string(&sanitizer->arena, levels);
  if (!rest) return gv_out_of_memory();
  for (char* text; (text = strsep(&rest, ","));) {
    if (!*text) continue;
    rule_t* rule = gv_arena_allocate(&sanitizer->arena, sizeof *rule);
    if (!rule) return gv_out_of_memory();
    GALVAN_TRY(parse_rule(text, rule));
    rule->earlier = sanitizer->last_rule;
    sanitizer->last_rule = rule;
  }
  return NULL;
}

galvan_status_t gv_sanitizer_create(const char* levels, const char* profile,
                                    gv_sanitizer_t** out_sanitizer) {
  gv_sanitizer_t* sanitizer = gv_allocate(sizeof *sanitizer);
  if (!sanitizer) return gv_out_of_memory();
  pthread_mutex_init(&sanitizer->mutex, NULL);
  galvan_status_t status = gv_findings_create(&sanitizer->findings);
  if (!status && levels) status = parse_rules(sanitizer, levels);
  if (!status && profile) status = galvan_family_find(profile, &sanitizer->profile);
  if (status) gv_sanitizer_destroy(sanitizer);
  *out_sanitizer = status ? NULL : sanitizer;
  return status;
}

void gv_sanitizer_destroy(gv_sanitizer_t* sanitizer) {
  if (!sanitizer) return;
  galvan_findings_release(sanitizer->findings);
  pthread_mutex_destroy(&sanitizer->mutex);
  gv_arena_free(&sanitizer->arena);
  gv_free(sanitizer);
}

static galvan_finding_level_t find_level(const gv_sanitizer_t* sanitizer, const char* kernel,
                                         galvan_finding_kind_t kind, bool is_dropped) {
  for (const rule_t* rule = sanitizer->last_rule; rule; rule = rule->earlier) {
    if (!(rule->kinds >> kind & 1) && !(is_dropped && rule->is_for_warnings)) continue;
    if (strcmp(rule->kernels, kernel) == 0 || fnmatch(rule->kernels, kernel, 0) == 0) {
      return rule->level;
    }
  }
  return is_dropped ? GALVAN_LEVEL_WARNING : gv_finding_kinds[kind].level;
}

galvan_finding_level_t gv_sanitizer_level(const gv_sanitizer_t* sanitizer, const char* kernel,
                                          galvan_finding_kind_t kind) {
  return find_level(sanitizer, kernel, kind, false);
}

galvan_finding_level_t gv_sanitizer_dropped_level(const gv_sanitizer_t* sanitizer,
                                                  const char* kernel, galvan_finding_kind_t kind) {
  return find_level(sanitizer, kernel, kind, gv_finding_can_be_dropped(kind));
}

bool gv_sanitizer_checks_wrap(const gv_sanitizer_t* sanitizer) {
  for (const rule_t* rule = sanitizer->last_rule; rule; rule = rule->earlier) {
    if ((rule->kinds >> GALVAN_FINDING_WRAP & 1) && rule->level != GALVAN_LEVEL_OFF) return true;
  }
  return false;
}

const galvan_family_t* gv_sanitizer_profile(const gv_sanitizer_t* sanitizer) {
  return sanitizer->profile;
}

galvan_status_t gv_sanitizer_publish(gv_sanitizer_t* sanitizer, const galvan_findings_t* findings) {
  galvan_status_t status = NULL;
  gv_text_t errors = {0};
  pthread_mutex_lock(&sanitizer->mutex);
  for (size_t i = 0; !status && i < galvan_findings_count(findings); i++) {
    const galvan_finding_t* finding = galvan_findings_at(findings, i);
    if (finding->level == GALVAN_LEVEL_ERROR) gv_text_string(&errors, finding->text);
    status = gv_findings_add(sanitizer->findings, finding);
  }
  pthread_mutex_unlock(&sanitizer->mutex);
  if (!status) status = gv_text_status(&errors);
  if (!status && errors.size) {
    status = galvan_status_create(GALVAN_KERNEL_FAULT, "%.*s", (int)errors.size - 1, errors.data);
  }
  gv_text_free(&errors);
  return status;
}

void gv_sanitizer_swap_findings(gv_sanitizer_t* sanitizer, galvan_findings_t** findings) {
  pthread_mutex_lock(&sanitizer->mutex);
  galvan_findings_t* taken = sanitizer->findings;
  sanitizer->findings = *findings;
  pthread_mutex_unlock(&sanitizer->mutex);
  *findings = taken;
}
