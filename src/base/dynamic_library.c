#include "base/dynamic_library.h"

#include <dlfcn.h>
#include <string.h>

#include "base/text.h"

galvan_status_t gv_dynamic_library_open(const char* const* names, void** out_library) {
  *out_library = NULL;
  // The first name is the preferred one, so its failure is the one worth reading.
  gv_text_t reason = {0};
  for (size_t i = 0; names[i] && !*out_library; i++) {
    *out_library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    const char* error = *out_library ? NULL : dlerror();
    if (i == 0) gv_text_string(&reason, error ? error : names[i]);
  }
  if (!*out_library) return gv_text_to_error(&reason, GALVAN_UNAVAILABLE);
  gv_text_free(&reason);
  return NULL;
}

galvan_status_t gv_dynamic_library_bind(void* library, const gv_symbol_t* symbols, size_t count,
                                        void* table) {
  for (size_t i = 0; i < count; i++) {
    void* address = dlsym(library, symbols[i].name);
    if (!address && !symbols[i].is_optional) {
      return galvan_status_create(GALVAN_UNAVAILABLE, "the library is too old: it lacks %s",
                                  symbols[i].name);
    }
    memcpy((char*)table + symbols[i].offset, &address, sizeof address);
  }
  return NULL;
}
