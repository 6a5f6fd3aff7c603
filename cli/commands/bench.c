// galvan bench: one run as in `galvan run`, whose results count, and then timed runs on the same
// buffers. Times are the device's own, so compiling and transfers are not in them.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "launch/launch.h"
#include "support/clock.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

#define WARM_UP_SECONDS 0.05
#define BUDGET_SECONDS 0.5
enum { MIN_SAMPLES = 5 };
enum { MAX_SAMPLES = 10000 };
// Runs are queued in batches, so that a GPU is not idle before each.
enum { MAX_BATCH = 64 };
#define BATCH_SECONDS 0.02

typedef struct summary_t {
  size_t samples;
  double min_us, p10_us, median_us, p90_us, max_us;
  uint64_t buffer_bytes;
} summary_t;

static galvan_status_t warm_up(cli_launch_t* launch, double* out_seconds_each) {
  double start = cli_now(), elapsed = 0;
  size_t count = 0;
  for (; elapsed < WARM_UP_SECONDS; ++count) {
    GALVAN_TRY(cli_launch_run(launch, 1, NULL));
    elapsed = cli_now() - start;
  }
  *out_seconds_each = elapsed / (double)count;
  return NULL;
}

static size_t clamp(double count, size_t low, size_t high) {
  return count < (double)low ? low : count > (double)high ? high : (size_t)count;
}

static int compare_times(const void* a, const void* b) {
  double first = *(const double*)a, second = *(const double*)b;
  return (first > second) - (first < second);
}

static double quantile(const double* sorted, size_t count, double fraction) {
  double position = fraction * (double)(count - 1);
  size_t below = (size_t)position, above = below + 1 < count ? below + 1 : below;
  return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

static galvan_status_t measure(cli_launch_t* launch, summary_t* out_summary) {
  double seconds_each;
  GALVAN_TRY(warm_up(launch, &seconds_each));
  size_t count = launch->options->samples;
  if (count == 0) count = clamp(BUDGET_SECONDS / seconds_each, MIN_SAMPLES, MAX_SAMPLES);
  size_t batch = clamp(BATCH_SECONDS / seconds_each, 1, MAX_BATCH);
  galvan_timing_t* timings = cli_allocate(count, sizeof(*timings));
  for (size_t done = 0; done < count; done += batch) {
    GALVAN_TRY(cli_launch_run(launch, count - done < batch ? count - done : batch, timings + done));
  }
  double* times = cli_allocate(count, sizeof(*times));
  for (size_t i = 0; i < count; ++i) {
    times[i] = (double)(int64_t)(timings[i].end_ns - timings[i].begin_ns) / 1e3;
  }
  qsort(times, count, sizeof(*times), compare_times);
  *out_summary = (summary_t){.samples = count,
                             .min_us = times[0],
                             .p10_us = quantile(times, count, 0.1),
                             .median_us = quantile(times, count, 0.5),
                             .p90_us = quantile(times, count, 0.9),
                             .max_us = times[count - 1]};
  for (uint32_t i = 0; i < launch->info->parameter_count; ++i) {
    if (launch->bindings[i].buffer) out_summary->buffer_bytes += launch->bindings[i].value.size;
  }
  return NULL;
}

static void show(const cli_launch_t* launch, const summary_t* summary) {
  const galvan_device_info_t* device = galvan_device_info(launch->device);
  // The buffers' sizes say nothing of how much a kernel touches, or how often.
  double moved = (double)launch->options->bytes_moved;
  double rate = moved > 0 && summary->median_us > 0 ? moved / summary->median_us / 1e3 : NAN;
  if (!launch->options->json) {
    printf("%s on %s (%s)\n", launch->info->name, device->driver, device->name);
    printf("median %.2f us, spread %.2f to %.2f us (10th to 90th percentile of %zu runs)",
           summary->median_us, summary->p10_us, summary->p90_us, summary->samples);
    if (!isnan(rate)) printf(", %.4g GB/s", rate);
    putchar('\n');
    return;
  }
  cli_json_t json = {0};
  cli_json_open(&json, NULL, '{');
  cli_json_string(&json, "kernel", launch->info->name);
  cli_json_string(&json, "device", cli_uri_of(device));
  cli_json_string(&json, "device_name", device->name);
  cli_json_integer(&json, "samples", summary->samples);
  cli_json_real(&json, "median_us", summary->median_us);
  cli_json_real(&json, "spread_us", summary->p90_us - summary->p10_us);
  cli_json_real(&json, "min_us", summary->min_us);
  cli_json_real(&json, "p10_us", summary->p10_us);
  cli_json_real(&json, "p90_us", summary->p90_us);
  cli_json_real(&json, "max_us", summary->max_us);
  cli_json_integer(&json, "bytes", summary->buffer_bytes);
  cli_json_real(&json, "gb_per_s", rate);
  cli_json_close(&json, '}');
}

galvan_status_t cli_bench(const cli_options_t* options) {
  cli_launch_t launch;
  summary_t summary = {0};
  galvan_status_t status = cli_launch_prepare(options, &launch);
  if (!status) status = cli_launch_run(&launch, 1, NULL);
  if (!status) status = cli_launch_report(&launch);
  if (!status) status = measure(&launch, &summary);
  if (!status) show(&launch, &summary);
  if (!cli_leaves_work_running(status)) cli_launch_release(&launch);
  return status;
}
