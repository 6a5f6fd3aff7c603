#include "galvan/base.h"

#define SPELL(number) #number
#define VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char* galvan_version(void) {
  return VERSION(GALVAN_VERSION_MAJOR, GALVAN_VERSION_MINOR, GALVAN_VERSION_PATCH);
}
