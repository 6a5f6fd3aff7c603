// The time, for progress and for benchmarks.
#ifndef GALVAN_CLI_SUPPORT_CLOCK_H
#define GALVAN_CLI_SUPPORT_CLOCK_H

#include <time.h>

// Seconds on the monotonic clock.
static inline double cli_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif  // GALVAN_CLI_SUPPORT_CLOCK_H
