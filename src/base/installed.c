#include "base/installed.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>
#endif

#include "base/memory.h"
#include "base/strings.h"

static char own_folder[PATH_MAX];  // Empty if it is unknown.

static bool is_in(const char* folder, const char* place, const char* name, char path[PATH_MAX]) {
  return snprintf(path, PATH_MAX, "%s%s/%s", folder, place, name) < PATH_MAX &&
         access(path, F_OK) == 0;
}

// The library can have been loaded by a relative path, so this cannot wait for a change of folder.
__attribute__((constructor)) static void find_own_folder(void) {
  Dl_info own;
  if (!dladdr(own_folder, &own) || !own.dli_fname) return;
#ifdef __linux__
  // For a program, that is only the name that it was started by.
  Dl_info program;
  if (dladdr((const void*)getauxval(AT_PHDR), &program) && program.dli_fbase == own.dli_fbase) {
    own.dli_fname = "/proc/self/exe";
  }
#endif
  char* end = realpath(own.dli_fname, own_folder) ? strrchr(own_folder, '/') : own_folder;
  *end = '\0';
}

static bool find_nearby(const char* name, char path[PATH_MAX]) {
  static const char* const places[] = {"", "/../lib", "/../lib64", "/.."};
  size_t count = gv_ends_with(own_folder, "/bin") ? GV_COUNT(places) : own_folder[0] != '\0';
  for (size_t i = 0; i < count; i++) {
    if (is_in(own_folder, places[i], name, path)) return true;
  }
  return false;
}

// Linking with the static library puts its folder in the run path of what holds this code.
static bool find_on_run_path(const char* name, char path[PATH_MAX]) {
  bool is_found = false;
#ifdef __GLIBC__
  void* own = NULL;
  Dl_serinfo size;
  if (!dladdr1(own_folder, &(Dl_info){0}, &own, RTLD_DL_LINKMAP)) return false;
  if (dlinfo(own, RTLD_DI_SERINFOSIZE, &size) != 0) return false;
  Dl_serinfo* folders = gv_allocate(size.dls_size);
  if (!folders) return false;
  folders->dls_size = size.dls_size;
  folders->dls_cnt = size.dls_cnt;
  const Dl_serpath* folder = folders->dls_serpath;
  size_t count = dlinfo(own, RTLD_DI_SERINFO, folders) == 0 ? folders->dls_cnt : 0;
  for (; count > 0 && !is_found; count--, folder++) {
    is_found = folder->dls_name[0] == '/' && is_in(folder->dls_name, "", name, path);
  }
  gv_free(folders);
#else
  (void)name;
  (void)path;
#endif
  return is_found;
}

bool gv_installed_find(const char* name, char out_path[PATH_MAX]) {
  if (find_nearby(name, out_path) || find_on_run_path(name, out_path)) return true;
#ifdef GV_INSTALL_FOLDER
  return is_in(GV_INSTALL_FOLDER, "", name, out_path);
#else
  return false;
#endif
}
