#include "overhead.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_SAMPLES = 51 };

void fail(const char* message) {
  (void)fprintf(stderr, "error: %s\n", message);
  exit(1);
}

void ok(galvan_status_t status) {
  if (status) fail(galvan_status_message(status));
}

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

galvan_kernel_t* compile_kernel(galvan_device_t* device, const char* source, const char* name) {
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  ok(galvan_library_create(device, source, GALVAN_TEXT, NULL, &library));
  ok(galvan_kernel_create(library, name, NULL, &kernel));
  galvan_library_release(library);
  return kernel;
}

static double sample(const row_t* row, void (*call)(void), void (*check)(uint32_t)) {
  call();
  double start = now();
  for (uint32_t i = 0; i < row->calls; i++) call();
  double seconds = (now() - start) / row->calls;
  check((row->calls + 1) * row->additions);
  return seconds;
}

static int compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static double median(double* values, size_t count) {
  qsort(values, count, sizeof *values, compare);
  return values[count / 2];
}

void measure(const row_t* row, void (*check)(uint32_t additions)) {
  double ours[MAX_SAMPLES] = {0};
  double theirs[MAX_SAMPLES] = {0};
  if (row->samples > MAX_SAMPLES) fail("too many samples");
  for (uint32_t i = 0; i < row->samples; i++) {
    ours[i] = sample(row, row->ours, check);
    theirs[i] = sample(row, row->theirs, check);
  }
  printf("%s\t%s\t%.4g\t%.4g\n", row->name, row->peer, median(ours, row->samples),
         median(theirs, row->samples));
}
