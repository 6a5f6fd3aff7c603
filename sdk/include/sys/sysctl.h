// Facts about the machine, by the names that macOS has for them.
#ifndef GALVAN_SDK_SYSCTL_H
#define GALVAN_SDK_SYSCTL_H

#include <galvan_sdk.h>

// Fails with ENOENT for a name that it does not know. Nothing can be set.
GALVAN_SDK_API int sysctlbyname(const char* name, void* value, size_t* size, void* new_value,
                                size_t new_size);

#endif  // GALVAN_SDK_SYSCTL_H
