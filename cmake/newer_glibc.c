// What static libraries that were built with a newer glibc call, for a wheel that runs on 2.28.
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
char __libc_single_threaded;

// C23's differ only in that they read "0b".
#define FORWARD(type, name)                                     \
  type __isoc23_##name(const char* text, char** end, int base); \
  type __isoc23_##name(const char* text, char** end, int base) { return name(text, end, base); }
FORWARD(long, strtol)
FORWARD(long long, strtoll)
FORWARD(unsigned long, strtoul)
FORWARD(unsigned long long, strtoull)
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
