#include "spirv/tools.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "base/dynamic_library.h"
#include "base/memory.h"
#include "base/strings.h"

#define FILE_NAME "libgalvan-spirv.so"
#define SPELL(name) #name
#define NAME_OF(name) SPELL(name)

static _Atomic(const gv_spirv_tools_t*) loaded;

// The folder of the library or program that this code is in. Returns false if that is unknown.
static bool find_own_folder(char folder[PATH_MAX]) {
  Dl_info own;
  if (!dladdr((const void*)&loaded, &own) || !own.dli_fname) return false;
#ifdef __linux__
  // For a program, that is only the name that it was started by.
  Dl_info program;
  if (dladdr((const void*)getauxval(AT_PHDR), &program) && program.dli_fbase == own.dli_fbase) {
    own.dli_fname = "/proc/self/exe";
  }
#endif
  if (!realpath(own.dli_fname, folder)) return false;
  *strrchr(folder, '/') = '\0';
  return true;
}

// It lies beside the library, or near the `bin` folder of an installed program.
static bool find_module(char path[PATH_MAX]) {
  static const char* const places[] = {"", "/../lib", "/../lib64", "/.."};
  char folder[PATH_MAX];
  if (!find_own_folder(folder)) return false;
  for (size_t i = 0; i < (gv_ends_with(folder, "/bin") ? GV_COUNT(places) : 1); ++i) {
    bool fits = snprintf(path, PATH_MAX, "%s%s/" FILE_NAME, folder, places[i]) < PATH_MAX;
    if (fits && access(path, F_OK) == 0) return true;
  }
  return false;
}

static galvan_status_t open_module(void** out_library) {
  char found[PATH_MAX];
  const char* path = gv_environment("GALVAN_SPIRV_TOOLS");
  if (!path) path = find_module(found) ? found : FILE_NAME;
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
