// Finding Galvan's other files, which are installed beside the library.
#ifndef GALVAN_BASE_INSTALLED_H
#define GALVAN_BASE_INSTALLED_H

#include <limits.h>
#include <stdbool.h>

// Looks beside the library, or the program that it is linked into; near that program's `bin`
// folder; where the program looks for shared libraries; and where the build meant to install it.
bool gv_installed_find(const char* name, char out_path[PATH_MAX]);

#endif  // GALVAN_BASE_INSTALLED_H
