// A fault ends the process's use of the GPU, so it has a program of its own.
#include "cuda/support.h"

static void a_fault_names_its_kernel_and_loses_the_device(void** state) {
  (void)state;
  galvan_kernel_t* innocent = make_kernel(device, "mirror");
  galvan_kernel_t* stray = make_kernel(device, "stray");
  galvan_buffer_t* out = make_words(device, 64);
  galvan_dispatch_t* harmless = DISPATCH(.kernel = innocent, .grid = galvan_threads(64, 1, 1),
                                         ARGUMENTS(galvan_buffer_argument("out", out)));
  assert_ok(run(harmless));
  uint64_t distance = UINT64_C(1) << 45;
  assert_error(run(DISPATCH(.kernel = stray, .grid = galvan_threads(1, 1, 1),
                            ARGUMENTS(galvan_buffer_argument("out", out),
                                      galvan_bytes_argument("distance", &distance, 8)))),
               GALVAN_DEVICE_LOST, "in kernel 'stray';");
  assert_error(run(harmless), GALVAN_DEVICE_LOST, "stray");
  assert_error(run(harmless), GALVAN_DEVICE_LOST, "--sanitize");
  assert_error(galvan_buffer_read(out, 0, &distance, 8), GALVAN_DEVICE_LOST, "stray");
  galvan_buffer_release(out);
  galvan_kernel_release(stray);
  galvan_kernel_release(innocent);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_fault_names_its_kernel_and_loses_the_device)};
  if (!open_gpu()) return EXIT_SKIPPED;
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  galvan_device_release(device);
  return failures;
}
