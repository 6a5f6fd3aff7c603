#include "findings/findings.h"

#include <inttypes.h>
#include <string.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/refcount.h"
#include "base/text.h"

const gv_finding_kind_info_t gv_finding_kinds[] = {
    {"out-of-bounds-write", "out-of-bounds write", GALVAN_LEVEL_ERROR,
     "A write outside a binding, a threadgroup array or a local array"},
    {"out-of-bounds-read", "out-of-bounds read", GALVAN_LEVEL_ERROR,
     "A read outside a binding, a threadgroup array or a local array"},
    {"data-race", "data race", GALVAN_LEVEL_ERROR, "Conflicting accesses that nothing orders"},
    {"uninitialized", "uninitialized read", GALVAN_LEVEL_ERROR,
     "A read of memory or of a variable that nothing wrote"},
    {"divergent", "divergent", GALVAN_LEVEL_ERROR,
     "Threads at different barriers, or a matrix operation by part of a SIMD-group"},
    {"misaligned", "misaligned access", GALVAN_LEVEL_ERROR, "An access less aligned than its type"},
    {"read-only", "read-only", GALVAN_LEVEL_ERROR,
     "A write to constant memory or to a binding declared read-only"},
    {"const-write", "read-only", GALVAN_LEVEL_WARNING,
     "A write to a parameter whose const was cast away"},
    {"non-portable", "non-portable", GALVAN_LEVEL_WARNING,
     "Something that works here but that Metal does not promise"},
    {"overflow", "overflow", GALVAN_LEVEL_WARNING, "Signed overflow or division by zero"},
    {"wrap", "overflow", GALVAN_LEVEL_OFF, "Unsigned wrap or implicit narrowing"},
    {"profile", "unsupported", GALVAN_LEVEL_ERROR, "A feature or limit that the family lacks"},
    {"texture-type", "wrong texture", GALVAN_LEVEL_ERROR,
     "A texture whose type or format is not what the kernel takes it for"},
};

const char* const gv_finding_level_names[] = {"off", "warning", "error"};

typedef struct entry_t {
  galvan_finding_t finding;
  galvan_finding_site_t sites[2];
  gv_text_t text;
} entry_t;

struct galvan_findings_t {
  gv_refcount_t references;
  gv_arena_t arena;
  entry_t** entries;
  size_t count;
  size_t capacity;
};

const char* galvan_finding_kind_name(galvan_finding_kind_t kind) {
  return (size_t)kind < GV_FINDING_KIND_COUNT ? gv_finding_kinds[kind].name : NULL;
}

galvan_status_t gv_findings_create(galvan_findings_t** out_findings) {
  *out_findings = gv_allocate(sizeof **out_findings);
  if (!*out_findings) return gv_out_of_memory();
  gv_refcount_init(&(*out_findings)->references);
  return NULL;
}

void galvan_findings_retain(galvan_findings_t* findings) {
  if (findings) gv_refcount_retain(&findings->references);
}

void galvan_findings_release(galvan_findings_t* findings) {
  if (!findings || !gv_refcount_release(&findings->references)) return;
  for (size_t i = 0; i < findings->count; i++) gv_text_free(&findings->entries[i]->text);
  gv_arena_free(&findings->arena);
  gv_free(findings->entries);
  gv_free(findings);
}

size_t galvan_findings_count(const galvan_findings_t* findings) {
  return findings ? findings->count : 0;
}

const galvan_finding_t* galvan_findings_at(const galvan_findings_t* findings, size_t index) {
  return index < galvan_findings_count(findings) ? &findings->entries[index]->finding : NULL;
}

// Text --------------------------------------------------------------------------------------------

static void write_position(gv_text_t* text, const galvan_finding_site_t* site) {
  if (!*site->file) return;
  gv_text_format(text, "%s:", site->file);
  if (site->line) gv_text_format(text, "%u:", site->line);
  if (site->column) gv_text_format(text, "%u:", site->column);
  gv_text_char(text, ' ');
}

static void write_source(gv_text_t* text, const galvan_finding_site_t* site) {
  if (!*site->source) return;
  gv_text_format(text, "%5u | %s\n", site->line, site->source);
  if (!site->column || site->column > strlen(site->source)) return;
  gv_text_string(text, "      | ");
  for (uint32_t i = 0; i + 1 < site->column; i++) {
    bool continues_character = (site->source[i] & 0xc0) == 0x80;
    if (!continues_character) gv_text_char(text, site->source[i] == '\t' ? '\t' : ' ');
  }
  gv_text_string(text, "^\n");
}

static void write_action(gv_text_t* text, const galvan_finding_site_t* site) {
  gv_text_format(text, "%s by thread (%u,%u,%u) of threadgroup (%u,%u,%u)", site->action,
                 site->thread.x, site->thread.y, site->thread.z, site->threadgroup.x,
                 site->threadgroup.y, site->threadgroup.z);
}

static void write_finding(gv_text_t* text, const galvan_finding_t* finding) {
  write_position(text, finding->site);
  gv_text_format(text, "%s: %s [%s]\n", gv_finding_level_names[finding->level], finding->message,
                 gv_finding_kinds[finding->kind].name);
  write_source(text, finding->site);
  if (!*finding->kernel) return;
  gv_text_format(text, "  in kernel '%s'", finding->kernel);
  if (*finding->site->action) {
    gv_text_string(text, ": ");
    write_action(text, finding->site);
  }
  if (finding->count > 1) gv_text_format(text, "; %" PRIu64 " times in all", finding->count);
  gv_text_char(text, '\n');
  if (!finding->other) return;
  write_position(text, finding->other);
  gv_text_string(text, gv_finding_can_be_dropped(finding->kind) ? "note: its value reaches this "
                                                                : "note: the other side is this ");
  write_action(text, finding->other);
  gv_text_char(text, '\n');
  write_source(text, finding->other);
}

// Leaves the entry as it was if there is no memory.
static galvan_status_t set_count(entry_t* entry, uint64_t count) {
  galvan_finding_t finding = entry->finding;
  finding.count = count;
  gv_text_t text = {0};
  write_finding(&text, &finding);
  bool failed = text.failed;
  gv_text_free(failed ? &text : &entry->text);
  if (failed) return gv_out_of_memory();
  entry->text = text;
  entry->finding.count = count;
  entry->finding.text = text.data;
  return NULL;
}

// Adding ------------------------------------------------------------------------------------------

static bool is_same_line(const galvan_finding_site_t* a, const galvan_finding_site_t* b) {
  return a && b ? a->line == b->line && strcmp(a->file, b->file) == 0 &&
                      strcmp(a->source, b->source) == 0
                : a == b;
}

static bool is_same_fault(const galvan_finding_t* a, const galvan_finding_t* b) {
  if (a->kind != b->kind || a->level != b->level || strcmp(a->kernel, b->kernel) != 0) return false;
  if (strcmp(a->parameter, b->parameter) != 0) return false;
  if (a->kind == GALVAN_FINDING_PROFILE) return strcmp(a->message, b->message) == 0;
  if (!*a->kernel && strcmp(a->message, b->message) != 0) return false;
  return (is_same_line(a->site, b->site) && is_same_line(a->other, b->other)) ||
         (is_same_line(a->site, b->other) && is_same_line(a->other, b->site));
}

static bool keep(gv_arena_t* arena, const char** string) {
  *string = gv_arena_string(arena, *string);
  return *string;
}

static bool keep_site(gv_arena_t* arena, const galvan_finding_site_t** site,
                      galvan_finding_site_t* copy) {
  if (!*site) return true;
  *copy = **site;
  *site = copy;
  return keep(arena, &copy->action) && keep(arena, &copy->file) && keep(arena, &copy->source);
}

galvan_status_t gv_findings_add(galvan_findings_t* findings, const galvan_finding_t* finding) {
  for (size_t i = 0; i < findings->count; i++) {
    entry_t* entry = findings->entries[i];
    if (is_same_fault(&entry->finding, finding)) {
      return set_count(entry, entry->finding.count + finding->count);
    }
  }
  gv_arena_t* arena = &findings->arena;
  entry_t* entry = gv_arena_allocate(arena, sizeof *entry);
  if (!entry) return gv_out_of_memory();
  galvan_finding_t* copy = &entry->finding;
  *copy = *finding;
  if (!keep(arena, &copy->kernel) || !keep(arena, &copy->message) ||
      !keep(arena, &copy->parameter) || !keep_site(arena, &copy->site, &entry->sites[0]) ||
      !keep_site(arena, &copy->other, &entry->sites[1]) ||
      !gv_reserve(&findings->entries, &findings->capacity, findings->count + 1, sizeof entry)) {
    return gv_out_of_memory();
  }
  GALVAN_TRY(set_count(entry, finding->count));
  findings->entries[findings->count++] = entry;
  return NULL;
}
