// The sanitizer's C interface, and what only it can set up: ranges, declared accesses, host memory.
#include <string.h>

#include "base/memory.h"
#include "support/check.h"

static const char source[] =
    "kernel void shift(device int* to, device const int* from, constant int& by,\n"
    "                  uint i [[thread_position_in_grid]]) {\n"
    "  to[i + by] = from[i] + 1;\n"
    "}\n";

typedef struct bench_t {
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  galvan_buffer_t* buffer;  // Wraps `values`.
  int values[256];
} bench_t;

static int set_up(void** state) {
  static bench_t bench;
  memset(&bench, 0, sizeof bench);
  assert_ok(galvan_device_open("cpu://?sanitize=1&sanitize_levels=out-of-bounds-read:warning", NULL,
                               &bench.device));
  assert_ok(galvan_library_create(bench.device, source, GALVAN_TEXT,
                                  GALVAN_OPTIONS(galvan_library_options_t, .path = "a b.metal"),
                                  &bench.library));
  assert_ok(galvan_kernel_create(bench.library, "shift", NULL, &bench.kernel));
  assert_ok(
      galvan_buffer_wrap(bench.device, bench.values, sizeof bench.values, NULL, &bench.buffer));
  *state = &bench;
  return 0;
}

static int tear_down(void** state) {
  bench_t* bench = *state;
  galvan_buffer_release(bench->buffer);
  galvan_kernel_release(bench->kernel);
  galvan_library_release(bench->library);
  galvan_device_release(bench->device);
  return 0;
}

static galvan_argument_t view(const bench_t* bench, const char* name, size_t first, size_t count) {
  return galvan_range_argument(
      name, galvan_range(bench->buffer, first * sizeof(int), count * sizeof(int)));
}

static galvan_status_t shift(const bench_t* bench, galvan_argument_t to, galvan_argument_t from,
                             int by) {
  const galvan_argument_t arguments[] = {to, from, galvan_bytes_argument("by", &by, sizeof by)};
  galvan_queue_t* queue = galvan_device_queue(bench->device);
  GALVAN_TRY(galvan_queue_dispatch(
      queue, GALVAN_OPTIONS(galvan_dispatch_t, .kernel = bench->kernel, .arguments = arguments,
                            .argument_count = GV_COUNT(arguments), .grid = galvan_groups(2, 1, 1),
                            .group_size = {32, 1, 1})));
  return galvan_queue_finish(queue, GALVAN_FOREVER);
}

static galvan_findings_t* take(const bench_t* bench, size_t count) {
  galvan_findings_t* findings;
  assert_ok(galvan_device_take_findings(bench->device, &findings));
  assert_int_equal(galvan_findings_count(findings), count);
  assert_null(galvan_findings_at(findings, count));
  return findings;
}

static void a_stray_write_never_reaches_memory(void** state) {
  bench_t* bench = *state;
  assert_error(shift(bench, view(bench, "to", 0, 64), view(bench, "from", 128, 64), 1),
               GALVAN_KERNEL_FAULT, "a b.metal:3:");
  assert_int_equal(bench->values[63], 1);
  assert_int_equal(bench->values[64], 0);

  galvan_findings_t* findings = take(bench, 1);
  const galvan_finding_t* finding = galvan_findings_at(findings, 0);
  assert_int_equal(finding->kind, GALVAN_FINDING_OUT_OF_BOUNDS_WRITE);
  assert_int_equal(finding->level, GALVAN_LEVEL_ERROR);
  assert_string_equal(finding->kernel, "shift");
  assert_string_equal(finding->parameter, "to");
  assert_int_equal(finding->offset, 256);
  assert_string_equal(finding->site->source, "  to[i + by] = from[i] + 1;");
  assert_int_equal(finding->site->thread.x, 31);
  assert_int_equal(finding->site->threadgroup.x, 1);
  assert_null(finding->other);

  galvan_blob_t sarif;
  assert_ok(galvan_findings_write_sarif(&findings, 1, &sarif));
  assert_contains(sarif.data, "\"uri\": \"a%20b.metal\"");
  galvan_blob_free(&sarif);
  galvan_findings_release(findings);
  galvan_findings_release(take(bench, 0));
}

static void warnings_fold_across_dispatches_and_fail_nothing(void** state) {
  bench_t* bench = *state;
  for (int i = 0; i < 3; i++) {
    assert_ok(shift(bench, view(bench, "to", 0, 64), view(bench, "from", 128, 60), 0));
  }
  galvan_findings_t* findings = take(bench, 1);
  const galvan_finding_t* finding = galvan_findings_at(findings, 0);
  assert_int_equal(finding->kind, GALVAN_FINDING_OUT_OF_BOUNDS_READ);
  assert_int_equal(finding->count, 12);
  assert_contains(finding->text, "12 times");
  galvan_findings_release(findings);
}

static void a_buffer_bound_twice_is_one_memory(void** state) {
  bench_t* bench = *state;
  assert_ok(shift(bench, view(bench, "to", 0, 64), view(bench, "from", 0, 64), 0));
  galvan_findings_release(take(bench, 0));
  assert_error(shift(bench, view(bench, "to", 32, 64), view(bench, "from", 0, 64), 0),
               GALVAN_KERNEL_FAULT, "data race");
}

static void what_is_declared_read_only_stays_unchanged(void** state) {
  bench_t* bench = *state;
  galvan_argument_t to = view(bench, "to", 0, 64);
  to.access = GALVAN_ACCESS_READ;
  assert_error(shift(bench, to, view(bench, "from", 128, 64), 0), GALVAN_KERNEL_FAULT,
               "read-only memory written at offset 0 of 'to'");

  galvan_buffer_t* sealed;
  assert_ok(galvan_buffer_wrap(bench->device, bench->values, 256,
                               GALVAN_OPTIONS(galvan_buffer_options_t, .read_only = true),
                               &sealed));
  assert_error(shift(bench, galvan_buffer_argument("to", sealed), view(bench, "from", 128, 64), 0),
               GALVAN_KERNEL_FAULT, "read-only");
  galvan_buffer_release(sealed);
  assert_int_equal(bench->values[0], 0);
}

static void other_devices_have_no_findings(void** state) {
  (void)state;
  bench_t bench = {0};
  assert_error(galvan_device_open("cpu://?sanitize_levels=wrap:error", NULL, &bench.device),
               GALVAN_INVALID_ARGUMENT, "needs sanitize=1");
  assert_ok(galvan_device_open("cpu://?sanitize=0", NULL, &bench.device));
  galvan_findings_release(take(&bench, 0));
  galvan_device_release(bench.device);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
#ifndef __linux__
  return EXIT_SKIPPED;
#endif
  const struct CMUnitTest tests[] = {
      TEST(a_stray_write_never_reaches_memory),
      TEST(warnings_fold_across_dispatches_and_fail_nothing),
      TEST(a_buffer_bound_twice_is_one_memory),
      TEST(what_is_declared_read_only_stays_unchanged),
      cmocka_unit_test(other_devices_have_no_findings),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
