#include "drivers/cuda/timing.h"

#include "base/memory.h"
#include "base/thread.h"

// CUDA gives intervals as floats, which lose precision as they grow, and the two clocks drift.
enum { CALIBRATION_LIFE_NS = 100000000 };

gv_cu_result_t gv_cuda_stopwatch_start(gv_cuda_stopwatch_t* watch, size_t command_count,
                                       gv_cu_stream_t stream) {
  if (!gv_reserve(&watch->events, &watch->capacity, command_count + 1, sizeof(gv_cu_event_t))) {
    return GV_CUDA_ERROR_OUT_OF_MEMORY;
  }
  for (; watch->created <= command_count; watch->created++) {
    gv_cu_result_t result = gv_cu.event_create(&watch->events[watch->created], 0);
    if (result != 0) return result;
  }
  watch->count = 0;
  watch->started_ns = gv_now_ns();
  return gv_cuda_stopwatch_lap(watch, stream);
}

gv_cu_result_t gv_cuda_stopwatch_lap(gv_cuda_stopwatch_t* watch, gv_cu_stream_t stream) {
  return gv_cu.event_record(watch->events[watch->count++], stream);
}

static gv_cu_result_t calibrate(gv_cuda_clock_t* clock) {
  if (clock->event_ns && gv_now_ns() - clock->event_ns < CALIBRATION_LIFE_NS) return 0;
  gv_cu_result_t result = 0;
  if (!clock->stream) result = gv_cu.stream_create(&clock->stream, GV_CU_STREAM_NON_BLOCKING);
  if (!result && !clock->event) result = gv_cu.event_create(&clock->event, 0);
  if (!result) result = gv_cu.event_record(clock->event, clock->stream);
  if (!result) result = gv_cu.event_synchronize(clock->event);
  clock->event_ns = result == 0 ? gv_now_ns() : 0;
  return result;
}

static gv_cu_result_t measure(gv_cu_event_t from, gv_cu_event_t to, int64_t* out_ns) {
  float milliseconds = 0;
  gv_cu_result_t result = gv_cu.event_elapsed(&milliseconds, from, to);
  *out_ns = (int64_t)((double)milliseconds * 1e6);
  return result;
}

gv_cu_result_t gv_cuda_stopwatch_read(const gv_cuda_stopwatch_t* watch, gv_cuda_clock_t* clock,
                                      galvan_timing_t* timings) {
  int64_t age = 0, duration = 0;
  gv_cu_result_t result = calibrate(clock);
  if (!result) result = measure(watch->events[0], clock->event, &age);
  if (!result) result = measure(watch->events[0], watch->events[watch->count - 1], &duration);
  // Calibration is off by a few microseconds, so keep the work within what the host saw.
  uint64_t now = gv_now_ns();
  uint64_t time = GV_MIN(clock->event_ns - (uint64_t)age, now - (uint64_t)duration);
  time = GV_MAX(time, GV_MAX(watch->started_ns, clock->last_end_ns));
  for (size_t i = 0; !result && i + 1 < watch->count; i++) {
    result = measure(watch->events[i], watch->events[i + 1], &duration);
    timings[i] = (galvan_timing_t){time, GV_MIN(time + (uint64_t)duration, now)};
    time = timings[i].end_ns;
  }
  clock->last_end_ns = time;
  return result;
}

void gv_cuda_stopwatch_free(gv_cuda_stopwatch_t* watch) {
  for (size_t i = 0; i < watch->created; i++) gv_cu.event_destroy(watch->events[i]);
  gv_free(watch->events);
}

void gv_cuda_clock_free(gv_cuda_clock_t* clock) {
  if (clock->event) gv_cu.event_destroy(clock->event);
  if (clock->stream) gv_cu.stream_destroy(clock->stream);
}
