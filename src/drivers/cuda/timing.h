// When each command ran, from events between them. A context must be current.
#ifndef GALVAN_DRIVERS_CUDA_TIMING_H
#define GALVAN_DRIVERS_CUDA_TIMING_H

#include "drivers/cuda/driver.h"

// The events of one work. All zeros is empty, and one can be used again.
typedef struct gv_cuda_stopwatch_t {
  gv_cu_event_t* events;
  size_t created;
  size_t capacity;
  size_t count;
  uint64_t started_ns;
} gv_cuda_stopwatch_t;

// Ties one queue's events to the host's clock. All zeros is new.
typedef struct gv_cuda_clock_t {
  gv_cu_stream_t stream;
  gv_cu_event_t event;
  uint64_t event_ns;
  uint64_t last_end_ns;
} gv_cuda_clock_t;

// Makes room for `command_count` commands, and takes the time before the first.
gv_cu_result_t gv_cuda_stopwatch_start(gv_cuda_stopwatch_t* watch, size_t command_count,
                                       gv_cu_stream_t stream);

// Takes the time after a command.
gv_cu_result_t gv_cuda_stopwatch_lap(gv_cuda_stopwatch_t* watch, gv_cu_stream_t stream);

// Fills one timing for each lap, once they have all passed.
gv_cu_result_t gv_cuda_stopwatch_read(const gv_cuda_stopwatch_t* watch, gv_cuda_clock_t* clock,
                                      galvan_timing_t* timings);

void gv_cuda_stopwatch_free(gv_cuda_stopwatch_t* watch);
void gv_cuda_clock_free(gv_cuda_clock_t* clock);

#endif  // GALVAN_DRIVERS_CUDA_TIMING_H
