#include "galvan/sdk.h"

#include <string.h>

#include "base/installed.h"
#include "base/status.h"
#include "galvan/allocator.h"

galvan_status_t galvan_sdk_directory(galvan_blob_t* out_path) {
  GV_REQUIRE(out_path);
  *out_path = (galvan_blob_t){0};
  char path[PATH_MAX];
  if (gv_installed_find("galvan-sdk", path)) return galvan_blob_copy(path, strlen(path), out_path);
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "the folder galvan-sdk is not beside Galvan's library; only a build "
                              "for Linux has it");
}
