// What the overhead programs share. Each takes a device URI and prints, for each of its rows,
// "NAME<TAB>PEER<TAB>galvan_seconds<TAB>peer_seconds": the medians of samples that alternate.
#ifndef GALVAN_BENCH_OVERHEAD_H
#define GALVAN_BENCH_OVERHEAD_H

#include <galvan/galvan.h>

// The exit status where the device or the peer is missing.
enum { EXIT_SKIPPED = 77 };

typedef struct row_t {
  const char* name;
  const char* peer;
  void (*ours)(void);
  void (*theirs)(void);
  uint32_t calls;  // In one sample.
  uint32_t samples;
  uint32_t additions;  // To the program's counters, by one call.
} row_t;

_Noreturn void fail(const char* message);
void ok(galvan_status_t status);
double now(void);

// Compiles the kernel `name` of `source`.
galvan_kernel_t* compile_kernel(galvan_device_t* device, const char* source, const char* name);

// After each sample, `check` waits for all work, and fails unless the counters have risen by
// `additions`. Neither that nor one call before the sample is timed.
void measure(const row_t* row, void (*check)(uint32_t additions));

#endif  // GALVAN_BENCH_OVERHEAD_H
