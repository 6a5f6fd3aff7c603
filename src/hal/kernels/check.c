// Checking a library's whole source, as Apple's compiler does when it builds one.
#include "base/embedded.h"
#include "base/status.h"
#include "findings/findings.h"
#include "galvan/compiler.h"
#include "hal/kernels/library.h"
#include "library/cache/cache.h"
#include "library/client/client.h"

static galvan_status_t ask_compiler(void* request, galvan_blob_t* out_warnings) {
  return gv_compiler_run(request, out_warnings);
}

static galvan_status_t read_warnings(galvan_blob_t warnings, galvan_findings_t* findings) {
  gv_arena_t arena = {0};
  gv_reader_t reader = {&arena, warnings.data, warnings.size};
  galvan_status_t status = NULL;
  while (!status && reader.left && !reader.is_malformed && !reader.is_out_of_memory) {
    galvan_finding_site_t site = {""};
    galvan_finding_t finding = {gv_read_number(&reader, GV_FINDING_KIND_COUNT - 1),
                                GALVAN_LEVEL_WARNING, .kernel = "", .count = 1, .site = &site};
    site.line = gv_read_number(&reader, UINT32_MAX);
    site.column = gv_read_number(&reader, UINT32_MAX);
    site.file = gv_read_string(&reader);
    site.source = gv_read_string(&reader);
    finding.message = gv_read_string(&reader);
    finding.parameter = "";
    status = gv_findings_add(findings, &finding);
  }
  if (!status) status = gv_reader_finish(&reader, "the compiler's warnings");
  gv_arena_free(&arena);
  return status;
}

static galvan_status_t check_unit(const gv_unit_t* unit, galvan_findings_t* findings) {
  if (!unit->module) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "only the device's own compiler can read this library");
  }
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_string(&hash, findings ? "warn" : "check");
  gv_hash_string(&hash, gv_build_id);
  gv_hash_bytes(&hash, &unit->snapshot.digest, sizeof(gv_digest_t));
  gv_digest_t key = gv_hash_end(&hash);
  gv_request_t request = {.task = GV_TASK_CHECK, .source = unit->snapshot, .warns = findings};
  galvan_blob_t warnings;
  galvan_status_t status = gv_cache_get(&key, ask_compiler, &request, &warnings);
  if (!status && findings) status = read_warnings(warnings, findings);
  galvan_blob_free(&warnings);
  return status;
}

static galvan_status_t check(galvan_library_t* library, galvan_findings_t* findings) {
  galvan_status_t status = NULL;
  gv_compiler_retain();
  for (size_t i = 0; !status && i < library->unit_count; i++) {
    status = check_unit(&library->units[i], findings);
  }
  gv_compiler_release();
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
