// The version of macOS, for choosing between kernels that need different versions of Metal. Both
// functions are thread-safe.
#ifndef GALVAN_OS_H
#define GALVAN_OS_H

#include "galvan/status.h"

typedef struct galvan_os_version_t {
  uint32_t major, minor, patch;
} galvan_os_version_t;

// Gives the true version, even to a program that macOS tells "10.16" or "16" because it was linked
// with an older SDK. On iOS it gives the macOS of the same year. Returns UNAVAILABLE elsewhere.
GALVAN_API galvan_status_t galvan_macos_version(galvan_os_version_t* out_version);

// Whether this is macOS `major`.`minor` or later. False on other systems.
GALVAN_API bool galvan_macos_at_least(uint32_t major, uint32_t minor);

#endif  // GALVAN_OS_H
