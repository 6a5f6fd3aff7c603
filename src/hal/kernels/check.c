// Checking a library's whole source, as Apple's compiler does when it builds one.
#include "hal/kernels/check.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/status.h"
#include "findings/findings.h"
#include "galvan/compiler.h"
#include "hal/kernels/library.h"
#include "library/cache/cache.h"
#include "library/client/client.h"

typedef struct remark_t {
  uint64_t kind;
  galvan_finding_site_t site;
  const char *message, *symbol;
  struct remark_t* next;
} remark_t;

typedef struct checker_t {
  galvan_findings_t* findings;  // NULL if no warnings are wanted.
  gv_arena_t arena;
  gv_map_t definitions;  // By symbol.
  remark_t *needs, **last_need;
  gv_text_t errors;
} checker_t;

static galvan_status_t run_compiler(void* request, galvan_blob_t* out_answer) {
  return gv_compiler_run(request, out_answer);
}

galvan_status_t gv_ask_compiler(gv_request_t* request, galvan_blob_t* out_answer) {
  gv_digest_t key = gv_request_key(request);
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_number(&hash, request->task);
  gv_hash_string(&hash, gv_build_id);
  gv_hash_bytes(&hash, &key, sizeof key);
  key = gv_hash_end(&hash);
  return gv_cache_get(&key, run_compiler, request, out_answer);
}

static void write_remark(gv_text_t* text, const remark_t* remark, const char* level,
                         const char* words) {
  const galvan_finding_site_t* site = &remark->site;
  gv_text_format(text, "%s%s:%u:%u: %s: '%s' %s\n  %s", text->size ? "\n" : "", site->file,
                 site->line, site->column, level, remark->message, words, site->source);
}

static galvan_status_t take_remark(checker_t* checker, remark_t* remark) {
  if (remark->kind == GV_REMARK_NEEDS) {
    *checker->last_need = remark;
    checker->last_need = &remark->next;
    return NULL;
  }
  if (remark->kind < GV_REMARK_DEFINES) {
    const galvan_finding_t finding = {remark->kind % GV_FINDING_KIND_COUNT,
                                      GALVAN_LEVEL_WARNING,
                                      "",
                                      remark->message,
                                      .parameter = "",
                                      .count = 1,
                                      .site = &remark->site};
    return checker->findings ? gv_findings_add(checker->findings, &finding) : NULL;
  }
  size_t length = strlen(remark->symbol);
  const remark_t* first = gv_map_get(&checker->definitions, remark->symbol, length);
  if (!first) {
    return gv_map_put(&checker->definitions, remark->symbol, length, remark) ? NULL
                                                                             : gv_out_of_memory();
  }
  if (remark->kind == GV_REMARK_OFFERS || first->kind == GV_REMARK_OFFERS) return NULL;
  write_remark(&checker->errors, remark, "error",
               "is defined in two files; make it static or inline");
  write_remark(&checker->errors, first, "note", "is first defined here");
  return NULL;
}

static galvan_status_t read_remarks(checker_t* checker, galvan_blob_t remarks) {
  gv_reader_t reader = {&checker->arena, remarks.data, remarks.size};
  while (reader.left && !reader.is_malformed && !reader.is_out_of_memory) {
    remark_t* remark = gv_arena_allocate(&checker->arena, sizeof *remark);
    if (!remark) return gv_out_of_memory();
    remark->kind = gv_read_number(&reader, GV_REMARK_NEEDS);
    remark->site.action = "";
    remark->site.line = gv_read_number(&reader, UINT32_MAX);
    remark->site.column = gv_read_number(&reader, UINT32_MAX);
    remark->site.file = gv_read_string(&reader);
    remark->site.source = gv_read_string(&reader);
    remark->message = gv_read_string(&reader);
    remark->symbol = gv_read_string(&reader);
    GALVAN_TRY(take_remark(checker, remark));
  }
  return gv_reader_finish(&reader, "the compiler's remarks");
}

static galvan_status_t check_unit(checker_t* checker, const gv_unit_t* unit) {
  if (unit->air) return NULL;
  if (!unit->module) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "only the device's own compiler can read this library");
  }
  gv_request_t request = {
      .task = GV_TASK_CHECK, .source = unit->snapshot, .warns = checker->findings};
  galvan_blob_t remarks;
  galvan_status_t status = gv_ask_compiler(&request, &remarks);
  // The units of SPIR-V are each a whole program.
  if (!status && !unit->notes.are_present) status = read_remarks(checker, remarks);
  galvan_blob_free(&remarks);
  return status;
}

// A file alone may be meant to be linked with others.
static galvan_status_t check_needs(checker_t* checker, const galvan_library_t* library) {
  for (const remark_t* need = checker->needs; need && library->unit_count > 1; need = need->next) {
    if (gv_map_get(&checker->definitions, need->symbol, strlen(need->symbol))) continue;
    write_remark(&checker->errors, need, "error", "is declared, and no file defines it");
  }
  GALVAN_TRY(gv_text_status(&checker->errors));
  if (!checker->errors.size) return NULL;
  return galvan_status_create(GALVAN_COMPILE_ERROR, "%s", gv_text_get(&checker->errors));
}

// Each file's errors are told, and not only the first file's.
static galvan_status_t add_errors(galvan_status_t earlier, galvan_status_t later) {
  if (!earlier || galvan_status_code(later) != GALVAN_COMPILE_ERROR)
    return gv_status_first(earlier, later);
  galvan_status_t both =
      galvan_status_create(galvan_status_code(earlier), "%s\n%s", galvan_status_message(earlier),
                           galvan_status_message(later));
  galvan_status_free(earlier);
  galvan_status_free(later);
  return both;
}

static galvan_status_t check(galvan_library_t* library, galvan_findings_t* findings) {
  checker_t checker = {findings, .last_need = &checker.needs};
  galvan_status_t status = NULL;
  gv_compiler_retain();
  for (size_t i = 0; i < library->unit_count; i++) {
    if (status && galvan_status_code(status) != GALVAN_COMPILE_ERROR) break;
    status = add_errors(status, check_unit(&checker, &library->units[i]));
  }
  gv_compiler_release();
  if (!status) status = check_needs(&checker, library);
  gv_text_free(&checker.errors);
  gv_map_free(&checker.definitions);
  gv_arena_free(&checker.arena);
  return status;
}

galvan_status_t galvan_library_check(galvan_library_t* library) {
  GV_REQUIRE(library);
  return check(library, NULL);
}

galvan_status_t galvan_library_find_faults(galvan_library_t* library,
                                           galvan_findings_t** out_findings) {
  GV_REQUIRE(out_findings);
  *out_findings = NULL;
  GV_REQUIRE(library);
  galvan_findings_t* findings;
  GALVAN_TRY(gv_findings_create(&findings));
  galvan_status_t status = check(library, findings);
  if (status) galvan_findings_release(findings);
  if (!status) *out_findings = findings;
  return status;
}
