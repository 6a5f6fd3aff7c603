#include "base/options.h"

#include <string.h>

#include "base/memory.h"

// No options struct will ever be this large, so a larger size was never initialised.
enum { MAX_STRUCT_SIZE = 4096 };

static size_t declared_size(const void* options, size_t first_size) {
  size_t size;
  memcpy(&size, options, sizeof size);
  return size ? size : first_size;
}

galvan_status_t gv_options_read(const void* options, size_t first_size, void* out_options,
                                size_t size) {
  size_t given = options ? declared_size(options, first_size) : 0;
  if (options && given == size) {
    memcpy(out_options, options, size);
    return NULL;
  }
  memset(out_options, 0, size);
  if (!options) return NULL;
  if (given < first_size || given > MAX_STRUCT_SIZE || given % sizeof(size_t) != 0) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a struct_size of %zu is not valid; use GALVAN_OPTIONS", given);
  }
  for (size_t i = size; i < given; i++) {
    if (((const char*)options)[i] == 0) continue;
    return galvan_status_create(GALVAN_UNSUPPORTED, "an option is newer than this Galvan, %s",
                                galvan_version());
  }
  memcpy(out_options, options, GV_MIN(given, size));
  return NULL;
}

void gv_options_write(void* out_value, size_t first_size, const void* value, size_t size) {
  size_t wanted = GV_MIN(declared_size(out_value, first_size), size);
  if (wanted <= sizeof(size_t)) return;
  memcpy((char*)out_value + sizeof(size_t), (const char*)value + sizeof(size_t),
         wanted - sizeof(size_t));
}
