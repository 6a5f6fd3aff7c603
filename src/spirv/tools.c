#include "spirv/tools.h"

#include <stdatomic.h>

#include "base/dynamic_library.h"
#include "base/installed.h"
#include "base/strings.h"

#define FILE_NAME "libgalvan-spirv.so"
#define SPELL(name) #name
#define NAME_OF(name) SPELL(name)

static _Atomic(const gv_spirv_tools_t*) loaded;

static galvan_status_t open_module(void** out_library) {
  char found[PATH_MAX];
  const char* path = gv_environment("GALVAN_SPIRV_TOOLS");
  if (!path) path = gv_installed_find(FILE_NAME, found) ? found : FILE_NAME;
  return gv_dynamic_library_open((const char* const[]){path, NULL}, out_library);
}

galvan_status_t gv_spirv_tools_load(const gv_spirv_tools_t** out_tools) {
  static const gv_symbol_t symbol = {NAME_OF(GV_SPIRV_TOOLS_SYMBOL)};
  if ((*out_tools = atomic_load(&loaded))) return NULL;
  void* library;
  galvan_status_t cause = open_module(&library);
  if (!cause) cause = gv_dynamic_library_bind(library, &symbol, 1, (void*)out_tools);
  if (!cause) atomic_store(&loaded, *out_tools);
  if (galvan_status_code(cause) != GALVAN_UNAVAILABLE) return cause;
  galvan_status_t status =
      galvan_status_create(GALVAN_UNAVAILABLE,
                           "this Galvan cannot read SPIR-V: it takes " FILE_NAME
                           ", which is built where SPIRV-Tools and SPIRV-Cross are installed (%s)",
                           galvan_status_message(cause));
  galvan_status_free(cause);
  return status;
}
