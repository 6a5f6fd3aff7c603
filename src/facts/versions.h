// The versions of Metal's language.
#ifndef GALVAN_FACTS_VERSIONS_H
#define GALVAN_FACTS_VERSIONS_H

#include "galvan/library.h"

// "metal3.2", or NULL for the default and for what is no version.
const char* gv_std_name(galvan_std_t std);

// The lines that change stdlib/macros.h to suit a version.
const char* gv_std_macros(galvan_std_t std);

// These follow the user's defines. Defining __METAL_IOS__ compiles as for iOS.
#define GV_PLATFORM_MACROS "#ifdef __METAL_IOS__\n#undef __METAL_MACOS__\n#endif\n"

#endif  // GALVAN_FACTS_VERSIONS_H
