// Checking a library's whole source, as Apple's compiler does when it builds one.
#include "base/embedded.h"
#include "base/status.h"
#include "galvan/compiler.h"
#include "hal/kernels/library.h"
#include "library/cache/cache.h"
#include "library/client/client.h"

static galvan_status_t ask_compiler(void* request, galvan_blob_t* out_nothing) {
  return gv_compiler_run(request, out_nothing);
}

static galvan_status_t check_unit(const gv_unit_t* unit) {
  if (!unit->module) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "only the device's own compiler can read this library");
  }
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_string(&hash, "check");
  gv_hash_string(&hash, gv_build_id);
  gv_hash_bytes(&hash, &unit->snapshot.digest, sizeof(gv_digest_t));
  gv_digest_t key = gv_hash_end(&hash);
  gv_request_t request = {.task = GV_TASK_CHECK, .source = unit->snapshot};
  galvan_blob_t nothing;
  galvan_status_t status = gv_cache_get(&key, ask_compiler, &request, &nothing);
  galvan_blob_free(&nothing);
  return status;
}

galvan_status_t galvan_library_check(galvan_library_t* library) {
  GV_REQUIRE(library);
  galvan_status_t status = NULL;
  gv_compiler_retain();
  for (size_t i = 0; !status && i < library->unit_count; i++) {
    status = check_unit(&library->units[i]);
  }
  gv_compiler_release();
  return status;
}
