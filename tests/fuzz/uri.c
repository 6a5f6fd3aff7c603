#include "base/uri.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gv_arena_t arena = {.block_size = 1};  // Each allocation apart, for the address sanitizer.
  gv_uri_t uri;
  galvan_status_t status = gv_uri_parse(&arena, gv_arena_copy(&arena, data, size), &uri);
  if (!status) {
    size_t length = strlen(uri.driver) + strlen(uri.path);
    for (size_t i = 0; i < uri.parameter_count; i++) {
      length += strlen(uri.parameters[i].key) + strlen(uri.parameters[i].value);
    }
    if (length > size || uri.parameter_count > GALVAN_MAX_DEVICE_PARAMETERS) __builtin_trap();
  }
  galvan_status_free(status);
  gv_arena_free(&arena);
  return 0;
}
